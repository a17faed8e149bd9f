//! The steps from one restart to the next: sends each to the devices, compares what comes back, and records it.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use futures::FutureExt;
use itertools::Itertools;
use parking_lot::Mutex;

use super::album::Picture;
use super::hooks::Effects;
use super::judge::{Symptom, describe_step};
use super::log_tags;
use super::player::{Outcome, WAITS_MS};
use super::stage::Stage;
use super::suspects::Sighting;
use crate::compare::{self, Kind};
use crate::explore::{Crew, PlaceId};
use crate::journal::{Event, NoteKind, OutcomeRecord, Reach, StepRecord};
use crate::screen::{Action, Gesture, Step, web};
use crate::text::short_class;

/// Symptoms that the image thread found, with the outcomes that they are about.
type Seen = Vec<(Vec<Symptom>, Sighting, [(usize, Outcome); 2])>;

pub struct Episodes<'a> {
    stage: &'a Stage<'a>,
    pub leader: usize,
    /// The followers that start each episode.
    pub followers: Crew,
    /// Those that have not parted in this one.
    pub present: Crew,
    pub path: Vec<Step>,
    /// The length of the path when the first follower parted.
    pub first_parting: Option<usize>,
    clock: Option<u64>,
    /// Followers on which the last step showed an element to be missing or out of reach.
    lacking: Crew,
    /// Those of them on which no scrolling will show it.
    lacking_for_good: Crew,
    compared_pictures: HashSet<[String; 2]>,
    seen_in_pictures: Arc<Mutex<Seen>>,
}

/// What became of a step.
pub struct Taken {
    /// With the leader's first, unless it was lost.
    pub outcomes: Vec<(usize, Outcome)>,
    /// Followers that the app sent another way.
    pub parted: Crew,
    /// Followers that left for a reason of their device's own.
    pub disturbed: Crew,
    symptoms: Vec<Symptom>,
    /// A sentence for each parting that was to be expected.
    excused: Vec<String>,
}

impl<'a> Episodes<'a> {
    pub fn new(stage: &'a Stage<'a>, leader: usize, followers: Crew) -> Episodes<'a> {
        Episodes {
            stage,
            leader,
            followers,
            present: followers,
            path: Vec::new(),
            first_parting: None,
            clock: None,
            lacking: Crew::default(),
            lacking_for_good: Crew::default(),
            compared_pictures: HashSet::new(),
            seen_in_pictures: Arc::default(),
        }
    }

    /// With `recorded`, the leader took this step earlier. None when the leader is lost.
    pub async fn take(&mut self, step: &Step, recorded: Option<Outcome>) -> Result<Option<Taken>> {
        if step.action == Action::Restart {
            self.stage.before_episode().await?;
            (self.present, self.first_parting, self.clock) = (self.followers, None, None);
            self.path.clear();
        }
        self.path.push(step.clone());
        let live = if recorded.is_some() { self.present } else { self.present.with(Crew::of(self.leader)) };
        let (sent, clock) = (Arc::new(step.clone()), self.clock);
        let mut outcomes = self
            .stage
            .ask(live, move |player, cue| {
                let step = sent.clone();
                async move { player.take(&cue, &step, clock).await }.boxed()
            })
            .await?;
        outcomes.splice(0..0, recorded.map(|outcome| (self.leader, outcome)));
        if outcomes.first().is_none_or(|(device, _)| *device != self.leader) {
            return Ok(None);
        }
        let mut taken = self.judge(step, outcomes);
        // What is new may only be late.
        for ms in WAITS_MS {
            if !taken.symptoms.iter().any(|symptom| symptom.follower.is_some() && self.stage.is_news(symptom)) {
                break;
            }
            let followed =
                taken.outcomes.iter().filter(|(device, outcome)| live.has(*device) && outcome.reach == Reach::Done);
            let looks = self.stage.ask(followed.map(|(device, _)| *device).collect(), move |player, cue| {
                async move { player.linger(&cue.member, ms).await }.boxed()
            });
            for (device, look) in looks.await? {
                taken
                    .outcomes
                    .iter_mut()
                    .filter(|(own, _)| *own == device)
                    .for_each(|(_, outcome)| outcome.update(look.clone()));
            }
            taken = self.judge(step, taken.outcomes);
        }
        let lost = self.stage.lost.get();
        taken.disturbed = taken.disturbed.with(self.present.iter().filter(|&device| lost.has(device)).collect());
        self.followers = self.followers.without(lost);
        self.present = self.present.without(taken.parted).without(taken.disturbed);
        if self.present != self.followers {
            self.first_parting.get_or_insert(self.path.len());
        }
        self.clock = taken.outcomes.iter().filter_map(|(_, outcome)| outcome.observation.clock).max();
        Ok(Some(taken))
    }

    fn judge(&self, step: &Step, outcomes: Vec<(usize, Outcome)>) -> Taken {
        let judge = &self.stage.judge;
        let mut symptoms =
            outcomes.iter().flat_map(|(device, outcome)| judge.crashes(*device, step, outcome)).collect_vec();
        let (mut parted, mut disturbed) = (Crew::default(), Crew::default());
        let mut excused = Vec::new();
        let leader = &outcomes[0].1;
        for (device, follower) in &outcomes[1..] {
            let is_cut_short =
                |outcome: &Outcome| outcome.reach != Reach::Done || outcome.crashed() || outcome.hit_limit();
            if follower.reach == Reach::Failed {
                disturbed = disturbed.with(Crew::of(*device));
            } else if is_cut_short(follower) {
                parted = parted.with(Crew::of(*device));
            } else if is_cut_short(leader) {
                // The episode is over, and there is nothing to compare with.
            } else if let Some(reason) = self.why_incomparable(*device, step, [leader, follower]) {
                excused.push(format!("After {}, {} {reason}", describe_step(step), judge.names[*device]));
                parted = parted.with(Crew::of(*device));
            } else if let Some(parting) = judge.parting(*device, step, [leader, follower]) {
                match judge.excuse(&parting, step, [leader, follower]) {
                    Some(excuse) => excused.push(format!(
                        "{} ({}). That is no finding: {excuse}",
                        parting.summary,
                        short_class(&parting.cause.activity)
                    )),
                    None => symptoms.push(parting),
                }
                parted = parted.with(Crew::of(*device));
            } else {
                symptoms.extend(judge.differences(*device, step, [leader, follower]));
            }
        }
        Taken { outcomes, parted, disturbed, symptoms, excused }
    }

    /// Why the same gesture may have left a follower in another state, so that what differs from here on says nothing.
    fn why_incomparable(&self, device: usize, step: &Step, [leader, follower]: [&Outcome; 2]) -> Option<&'static str> {
        let ((screen, target), own) = step.target().zip(follower.before.as_ref())?;
        let is_scroll = step.action.scroll_direction().is_some();
        let is_resized = (screen.display, screen.density) != (own.display, own.density);
        // On these, the length of a stroke or the place of a tap chooses a value.
        let is_wheel = is_scroll && matches!(screen.elements[target].short_class(), "NumberPicker" | "Gallery");
        let is_slider = compare::is_slider(&screen.elements[target]);
        if is_resized && (is_wheel || is_slider && (leader.is_eventful() || follower.is_eventful())) {
            Some("may be at another value: its screen has another size")
        } else if is_scroll && self.lacking_for_good.has(device) && leader.is_eventful() && !follower.is_eventful() {
            Some("stays behind, on a page that lacks content and does not scroll")
        } else {
            None
        }
    }

    /// `from` is where the leader took the step, and `screens` the explorer's numbers for where it was and is.
    pub async fn record(
        &mut self,
        number: u64,
        taken: &Taken,
        from: Option<PlaceId>,
        screens: [Option<usize>; 2],
        is_live: bool,
    ) -> Result<()> {
        let (stage, Some(step)) = (self.stage, self.path.last().cloned()) else { return Ok(()) };
        let own = &taken.outcomes[usize::from(!is_live)..];
        let outcomes = own.iter().map(|(device, outcome)| self.outcome_record(*device, outcome)).try_collect()?;
        let (seconds, [from_screen, to]) = (stage.started.elapsed().as_secs_f64(), screens);
        let record = StepRecord {
            number,
            leader: self.leader,
            step: stage.stored(&step)?,
            from: from_screen,
            to,
            seconds,
            outcomes,
        };
        stage.journal.append(&Event::Step(Box::new(record)))?;
        for (device, outcome) in own {
            log_tags::collect(stage, &outcome.observation.log);
            self.note_mishaps(*device, &step, outcome)?;
        }
        for excused in &taken.excused {
            stage.journal.note(NoteKind::NotFollowed, excused.clone())?;
        }
        let lacks = taken.symptoms.iter().filter(|symptom| matches!(symptom.cause.kind, Kind::Missing | Kind::Layout));
        self.lacking = lacks.clone().filter_map(|symptom| symptom.follower).collect();
        let for_good = lacks.filter(|symptom| symptom.cause.kind == Kind::Missing && symptom.needs_scan.is_none());
        self.lacking_for_good = for_good.filter_map(|symptom| symptom.follower).collect();

        let leader = &taken.outcomes[0].1;
        for (device, follower) in &taken.outcomes[1..] {
            if let Some((a, b)) = leader.screen().zip(follower.screen())
                && !web::read_alike([&a.elements, &b.elements])
            {
                let (activity, name) = (short_class(&a.activity), &stage.members[*device].name);
                let summary = format!(
                    "The web page in {activity} was not compared on {name}, which reads it in another way than the leader does, or not at all"
                );
                stage.journal.note(NoteKind::NotRun, summary)?;
            }
        }
        let sighting =
            || Sighting { step: number, episode: self.path.as_slice().into(), from, screen: leader.screen().cloned() };
        let outcomes = taken.outcomes.iter().map(|(device, outcome)| (*device, outcome)).collect_vec();
        let mut symptoms = taken.symptoms.clone();
        if let Some(hooks) = &stage.judge.hooks {
            symptoms.extend(hooks.after_step(&stage.judge, number, &step, &outcomes, Effects::Keep));
        }
        if !symptoms.is_empty() {
            let sighting = sighting();
            for symptom in symptoms {
                stage.suspect(symptom, &sighting, &outcomes)?;
            }
        }
        if let Action::Touch { gesture: Gesture::TypePassword { text: Some(_) }, .. } = step.action {
            stage.secret_steps.borrow_mut().insert(number, step.action.clone());
        }
        for (device, follower) in taken.outcomes[1..].iter().filter(|(device, _)| self.present.has(*device)) {
            if let [Some(a), Some(b)] = [&leader.picture, &follower.picture]
                && a.id != b.id
                && self.compared_pictures.insert([a.id.clone(), b.id.clone()])
            {
                self.compare_pictures_later([(0, leader.clone()), (*device, follower.clone())], sighting()).await;
            }
        }
        Ok(())
    }

    async fn compare_pictures_later(&self, mut pair: [(usize, Outcome); 2], sighting: Sighting) {
        let (judge, album, seen) =
            (self.stage.judge.clone(), self.stage.briefing.album.clone(), self.seen_in_pictures.clone());
        let compare = move || {
            let pixels = pair.each_ref().map(|(_, outcome)| album.pixels(outcome.picture.as_ref()?));
            let [Some(a), Some(b)] = &pixels else { return };
            let mut symptoms = judge.visual(pair[1].0, [&pair[0].1, &pair[1].1], [a, b]);
            let mut seen = seen.lock();
            let is_same = |a: &Symptom, b: &Symptom| a.cause.id == b.cause.id && a.follower == b.follower;
            symptoms.retain(|new| seen.iter().flat_map(|(earlier, ..)| earlier).all(|earlier| !is_same(earlier, new)));
            if !symptoms.is_empty() {
                pair.iter_mut().for_each(|(_, outcome)| {
                    outcome.picture = outcome.picture.take().map(|picture| Picture::stored(picture.id))
                });
                seen.push((symptoms, sighting, pair));
            }
        };
        self.stage.briefing.album.later(compare).await;
    }

    /// Waits for the image thread, and puts what it saw on record.
    pub async fn finish(self) -> Result<()> {
        self.stage.briefing.album.finish_queued().await;
        let seen = std::mem::take(&mut *self.seen_in_pictures.lock());
        for (symptoms, sighting, pair) in seen {
            for symptom in symptoms {
                self.stage.suspect(symptom, &sighting, &pair.each_ref().map(|(device, outcome)| (*device, outcome)))?;
            }
        }
        Ok(())
    }

    fn outcome_record(&self, device: usize, outcome: &Outcome) -> Result<OutcomeRecord> {
        let view = self.stage.view(device, outcome)?;
        let touched = outcome.before.as_ref().zip(outcome.touched);
        let observation = &outcome.observation;
        Ok(OutcomeRecord {
            device,
            reach: outcome.reach,
            touched: touched
                .map(|(screen, target)| self.stage.journal.screen_id(screen).map(|screen| (screen, target)))
                .transpose()?,
            state: view.state,
            settled: observation.settled,
            crashed: outcome.crashed(),
            parted: device != self.leader && !self.present.has(device),
            picture: view.picture,
            busy_ms: (outcome.busy.as_secs_f64() * 1e4).round() / 10.0,
            clock: observation.clock,
            log: observation.log.clone(),
            toasts: observation.toasts.clone(),
            rules: observation.rules.clone(),
            limits: observation.limits.clone(),
            resources: outcome.resources.clone(),
        })
    }

    fn note_mishaps(&self, device: usize, step: &Step, outcome: &Outcome) -> Result<()> {
        let (journal, name) = (&self.stage.journal, &self.stage.members[device].name);
        for limit in &outcome.observation.limits {
            journal.note(NoteKind::SimulatorLimit, limit.clone())?;
        }
        for problem in &outcome.observation.problems {
            journal.note(NoteKind::DeviceProblem, format!("{name}: {problem}"))?;
        }
        let reason = match outcome.reach {
            Reach::Done | Reach::Failed => return Ok(()),
            // The difference itself says so.
            Reach::Absent | Reach::Covered if self.lacking.has(device) || outcome.crashed() => return Ok(()),
            Reach::Absent => "it found no counterpart",
            Reach::Ambiguous => "two elements were equally good counterparts, so neither was touched",
            Reach::Covered => "its counterpart lies under something else",
            Reach::Forbidden => "its counterpart must not be pressed",
        };
        let activity = step.screen.as_ref().map_or("", |screen| short_class(&screen.activity));
        journal.note(
            NoteKind::NotFollowed,
            format!("{name} did not follow in {} in {activity}: {reason}", describe_step(step)),
        )
    }
}
