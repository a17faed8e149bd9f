//! Takes steps on one device. Leader and follower, live and from a journal: all go through here.

mod baseline;
mod play;
mod search;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use play::{Play, Probe};
pub use search::WAITS_MS;

use super::album::{Album, Picture};
use super::cast::Member;
use super::secrets::{Secrets, usual_password};
use crate::app::App;
use crate::compare::Side;
use crate::config::setup::Setup;
use crate::device::{Data, Device, DeviceError, Input, Intent, Observation, Resources, Result, State};
use crate::explore::Guard;
use crate::journal::Reach;
use crate::screen::identity::{fingerprint, is_popup, structure};
use crate::screen::{Action, Gesture, Screen, Step, touch};

/// Beyond this many pictures of one structure, as on a screen with a counter, only every so many is taken.
const PICTURES_PER_STRUCTURE: u32 = 150;
const STEPS_PER_RESOURCE_SAMPLE: u64 = 20;

/// What is the same for every device of a run.
pub struct Briefing {
    pub data: Data,
    pub guard: Guard,
    pub setup: Setup,
    /// With `--upgrade`: what is done on the earlier build. Unset while it is being recorded.
    pub warm_up: OnceLock<Vec<Step>>,
    pub album: Album,
    /// Passes after each action, for apps that need longer than it takes their screen to settle.
    pub interval_ms: u64,
    /// A hook gets the figures with every step.
    pub samples_every_step: bool,
}

/// A step, and who takes it.
#[derive(Clone)]
pub struct Cue {
    pub member: Arc<Member>,
    /// The side whose screen the step was chosen on, and this member's own.
    pub sides: [Arc<Side>; 2],
}

#[derive(Clone, Default)]
pub struct Outcome {
    pub reach: Reach,
    /// The screen as the action found it, and the device's own counterpart of the target.
    pub before: Option<Arc<Screen>>,
    pub touched: Option<usize>,
    pub observation: Observation,
    pub picture: Option<Picture>,
    pub resources: Option<Resources>,
    pub busy: Duration,
}

impl Outcome {
    pub fn screen(&self) -> Option<&Arc<Screen>> {
        self.observation.screen().filter(|_| self.reach != Reach::Failed)
    }

    /// The simulator's own failure is no crash.
    pub fn hit_limit(&self) -> bool {
        self.observation.state == State::Dead && !self.observation.limits.is_empty()
    }

    pub fn crashed(&self) -> bool {
        !self.observation.crashes.is_empty() && !self.hit_limit()
    }

    pub fn is_eventful(&self) -> bool {
        self.screen() != self.before.as_ref() || !self.observation.toasts.is_empty()
    }

    /// Takes in a later look at the same step.
    pub fn update(&mut self, later: Outcome) {
        self.busy += later.busy;
        if later.reach == Reach::Failed {
            self.reach = Reach::Failed;
        }
        self.picture = later.picture;
        self.observation.absorb(later.observation);
    }
}

pub struct Player {
    pub device: Box<dyn Device>,
    briefing: Arc<Briefing>,
    /// The build on the device.
    installed: Option<String>,
    package: String,
    /// What was last seen, with all that was logged since the last outcome.
    seen: Observation,
    secrets: Secrets,
    pictures: HashMap<u64, Option<String>>,
    pictures_by_structure: HashMap<u64, u32>,
    steps: u64,
    /// Passes on a simulated clock before the next restart launches the app.
    head_start_ms: u64,
}

impl Player {
    pub fn new(device: Box<dyn Device>, briefing: Arc<Briefing>) -> Player {
        Player {
            device,
            secrets: Secrets::of(&briefing.setup),
            briefing,
            installed: None,
            package: String::new(),
            seen: Observation::default(),
            pictures: HashMap::new(),
            pictures_by_structure: HashMap::new(),
            steps: 0,
            head_start_ms: 0,
        }
    }

    /// `clock` is the latest simulated clock in the group, which this device then catches up with.
    pub async fn take(&mut self, cue: &Cue, step: &Step, clock: Option<u64>) -> Result<Outcome> {
        let started = Instant::now();
        let mut outcome = Outcome { before: self.screen(), ..Outcome::default() };
        let taken = async {
            self.act(cue, step, clock, &mut outcome).await?;
            if cue.member.spec.recreate && outcome.reach == Reach::Done {
                self.recreate(&cue.member).await?;
            }
            let is_sampled = self.briefing.samples_every_step || self.steps.is_multiple_of(STEPS_PER_RESOURCE_SAMPLE);
            if is_sampled && self.screen().is_some() {
                outcome.resources = Some(self.device.resources().await?);
            }
            self.steps += 1;
            self.usual_picture(&cue.member).await
        };
        let picture = taken.await;
        self.conclude(outcome, picture, started)
    }

    /// Lets time pass, and looks again.
    pub async fn linger(&mut self, member: &Member, ms: u64) -> Result<Outcome> {
        let started = Instant::now();
        let picture = async {
            self.wait(ms).await?;
            self.usual_picture(member).await
        };
        let picture = picture.await;
        self.conclude(Outcome::default(), picture, started)
    }

    fn conclude(
        &mut self,
        mut outcome: Outcome,
        picture: Result<Option<Picture>>,
        started: Instant,
    ) -> Result<Outcome> {
        match picture {
            Ok(picture) => outcome.picture = picture,
            Err(DeviceError::Disturbed(problem)) => {
                outcome.reach = Reach::Failed;
                self.seen.problems.push(problem);
            }
            Err(error) => return Err(error),
        }
        let kept = Observation {
            state: self.seen.state.clone(),
            settled: self.seen.settled,
            clock: self.seen.clock,
            ..Observation::default()
        };
        outcome.observation = std::mem::replace(&mut self.seen, kept);
        outcome.busy = started.elapsed();
        Ok(outcome)
    }

    async fn act(&mut self, cue: &Cue, step: &Step, clock: Option<u64>, outcome: &mut Outcome) -> Result<()> {
        let lag = clock.zip(self.seen.clock).map_or(0, |(latest, own)| latest.saturating_sub(own));
        let input = match &step.action {
            Action::Restart => return self.restart(cue).await,
            Action::Relaunch => return self.relaunch(&cue.member.app).await,
            Action::Touch { gesture, .. } => {
                let found = self.find_target(cue, step).await?;
                outcome.before = self.screen().or(outcome.before.take());
                let aimed = found.and_then(|target| {
                    outcome.touched = Some(target);
                    self.aim(target, gesture)
                });
                match aimed {
                    Ok(input) => input,
                    // A larger screen may show it all, and have nothing to scroll.
                    Err(_) if step.action.scroll_direction().is_some() => return Ok(()),
                    Err(reach) => {
                        outcome.reach = reach;
                        return Ok(());
                    }
                }
            }
            Action::Back => Input::BACK,
            Action::Menu => Input::MENU,
            Action::Key { code } => Input::Key { code: *code },
            Action::Start { intent } => Input::Start { intent: intent.clone() },
            Action::Broadcast { intent } => Input::Broadcast { intent: intent.clone() },
            Action::Wait { ms } => Input::Wait { ms: *ms },
        };
        match self.device.perform(&input).await {
            Err(DeviceError::Refused(problem)) => return Err(DeviceError::Disturbed(problem)),
            performed => performed?,
        }
        if lag + self.briefing.interval_ms > 0 {
            self.device.perform(&Input::Wait { ms: lag + self.briefing.interval_ms }).await?;
        }
        self.look().await
    }

    /// The input that performs a gesture on an element of the current screen, if it may and can be touched.
    fn aim(&mut self, target: usize, gesture: &Gesture) -> std::result::Result<Input, Reach> {
        let screen = self.screen().ok_or(Reach::Absent)?;
        let point = || {
            let at = touch::free_point(&screen, target).ok_or(Reach::Covered)?;
            let forbidden = [Some(target), touch::element_at(&screen, at)]
                .into_iter()
                .flatten()
                .any(|touched| self.briefing.guard.forbids(&screen, touched));
            if forbidden { Err(Reach::Forbidden) } else { Ok(at) }
        };
        // On this device's layout, the same spot may lie under another control.
        let near = |spot| {
            let at = touch::point_of(&screen, target, spot);
            point().map(|free| if touch::reaches(&screen, at, target) { at } else { free })
        };
        Ok(match gesture {
            Gesture::Tap => Input::Tap(point()?),
            Gesture::LongTap => Input::LongTap(point()?),
            Gesture::TapAt { spot } => Input::Tap(near(*spot)?),
            Gesture::Drag { from, to } => {
                let [from, to] = [near(*from)?, touch::point_of(&screen, target, *to)].map(|point| [point.x, point.y]);
                Input::Swipe { from, to, fling: false }
            }
            Gesture::Type { text } => Input::SetText { at: point()?, text: text.clone() },
            Gesture::TypePassword { text } => {
                let (at, text) = (point()?, text.clone().unwrap_or_else(usual_password));
                self.secrets.add(&text);
                Input::SetText { at, text }
            }
            Gesture::Scroll { .. } if !screen.elements[target].scrollable => return Err(Reach::Absent),
            Gesture::Scroll { direction } => {
                let [from, to] = touch::stroke(&screen, target, *direction);
                Input::Swipe { from, to, fling: touch::is_pager(&screen.elements[target]) }
            }
        })
    }

    async fn relaunch(&mut self, app: &App) -> Result<()> {
        self.device.reset(Data::Keep).await?;
        self.launch(app).await
    }

    async fn launch(&mut self, app: &App) -> Result<()> {
        self.perform(&Input::Start { intent: Intent::launcher(app.launcher.as_deref().unwrap_or_default()) }).await
    }

    /// Android closes menus and drop-downs when it rotates, which is no fault of the app's.
    async fn recreate(&mut self, member: &Member) -> Result<()> {
        if self.screen().is_none_or(|screen| is_popup(&screen)) {
            return Ok(());
        }
        let mut turned = member.spec.conditions.clone();
        turned.rotation = Some((turned.rotation.unwrap_or(0) + 90) % 180);
        for conditions in [&turned, &member.spec.conditions] {
            self.device.configure(conditions).await?;
            if !self.is_dead() {
                self.look().await?;
            }
        }
        Ok(())
    }

    fn screen(&self) -> Option<Arc<Screen>> {
        self.seen.screen().cloned()
    }

    fn is_dead(&self) -> bool {
        self.seen.state == State::Dead
    }

    async fn perform(&mut self, input: &Input) -> Result<()> {
        self.device.perform(input).await?;
        self.look().await
    }

    /// A death must reach the coordinator, so nothing looks past one.
    async fn wait(&mut self, ms: u64) -> Result<()> {
        if self.is_dead() { Ok(()) } else { self.perform(&Input::Wait { ms }).await }
    }

    /// Keyboards differ from device to device and cover controls, so none is left open.
    async fn look(&mut self) -> Result<()> {
        for _ in 0..2 {
            let mut observation = self.device.observe().await?;
            self.secrets.scrub(&mut observation, &self.package);
            self.seen.absorb(observation);
            if self.seen.screen().is_none_or(|screen| screen.keyboard.is_none()) {
                break;
            }
            self.device.perform(&Input::HideKeyboard).await?;
        }
        Ok(())
    }

    /// One picture for each distinct screen.
    async fn usual_picture(&mut self, member: &Member) -> Result<Option<Picture>> {
        let Some(screen) = self.screen() else { return Ok(None) };
        let key = fingerprint(&(&member.name, &screen));
        if let Some(id) = self.pictures.get(&key) {
            return Ok(id.clone().map(Picture::stored));
        }
        let count = self.pictures_by_structure.entry(fingerprint(&(&member.name, structure(&screen)))).or_default();
        *count += 1;
        if *count > PICTURES_PER_STRUCTURE && !count.is_multiple_of(10) {
            return Ok(None);
        }
        let picture = self.fresh_picture().await?;
        if let Some(picture) = &picture {
            self.briefing.album.keep(picture).await;
        }
        self.pictures.insert(key, picture.as_ref().map(|picture| picture.id.clone()));
        Ok(picture)
    }

    async fn fresh_picture(&mut self) -> Result<Option<Picture>> {
        let Some(screen) = self.screen().filter(|_| !self.secrets.forbids_pictures()) else { return Ok(None) };
        let mut pixels = self.device.screenshot().await?;
        pixels.iter_mut().for_each(|pixels| self.secrets.cover(pixels, &screen));
        Ok(pixels.map(Picture::new))
    }
}
