//! Plays one path on several devices, round after round, and keeps the symptoms on which every round agrees.

use std::sync::Arc;

use anyhow::Result;
use futures::FutureExt;
use itertools::Itertools;

use crate::compare;
use crate::explore::Crew;
use crate::run::hooks::Effects;
use crate::run::judge::Symptom;
use crate::run::player::{Outcome, Play, Probe};
use crate::run::stage::Stage;
use crate::screen::{Screen, Step};

/// Moves the hour, minute and second between rounds, and stays within the day.
const CLOCK_SHIFT_MS: u64 = 3_661_000;
/// Shares no factor with the round periods that timers have.
const PAUSE_MS: u64 = 137;

/// A symptom in one round.
#[derive(Clone)]
pub struct Shown {
    pub symptom: Symptom,
    /// How many of the path's steps it took.
    pub steps: usize,
    /// It showed only when a scrollable was read from end to end.
    pub scanned: bool,
}

impl Shown {
    pub fn agrees_with(&self, other: &Symptom) -> bool {
        let own = &self.symptom;
        own.cause.id == other.cause.id
            && own.cause.values == other.cause.values
            && (own.device, own.follower) == (other.device, other.follower)
    }
}

/// What a trial must look at besides the hierarchy.
#[derive(Clone)]
pub struct Question {
    /// A scrollable to read from end to end.
    pub scan: Option<(Arc<Screen>, usize)>,
    pub is_visual: bool,
}

pub struct Trial<'a> {
    stage: &'a Stage<'a>,
    pub path: Arc<[Step]>,
    devices: Crew,
    pub question: Question,
    pub rounds: u64,
    /// Of the first round.
    pub plays: Vec<(usize, Play)>,
    /// What every round so far has shown.
    pub steady: Vec<Shown>,
    /// Crashes of any round.
    pub crashes: Vec<Shown>,
}

impl<'a> Trial<'a> {
    pub fn new(stage: &'a Stage<'a>, path: &[Step], devices: Crew, question: Question) -> Trial<'a> {
        Trial {
            stage,
            path: path.into(),
            devices,
            question,
            rounds: 0,
            plays: Vec::new(),
            steady: Vec::new(),
            crashes: Vec::new(),
        }
    }

    pub async fn play_round(&mut self) -> Result<()> {
        let probe = Probe {
            head_start_ms: self.rounds * CLOCK_SHIFT_MS,
            pause_ms: self.rounds * PAUSE_MS,
            scan: self.question.scan.clone(),
            // The first round's picture is the evidence, and a second one shows what moves by itself.
            pictures: usize::from(self.rounds == 0) + usize::from(self.question.is_visual),
            measure: false,
        };
        let plays = play(self.stage, &self.path, self.devices, probe).await?;
        let shown = self.symptoms(&plays);
        self.crashes.extend(shown.iter().filter(|shown| shown.symptom.follower.is_none()).cloned());
        if self.rounds == 0 {
            (self.steady, self.plays) = (shown, plays);
            self.learn_noise(&self.plays, true);
        } else {
            self.steady.retain(|earlier| shown.iter().any(|again| again.agrees_with(&earlier.symptom)));
            self.learn_noise(&plays, false);
        }
        let suspects = self.stage.suspects.borrow();
        self.steady.retain(|shown| !suspects.is_noise(&shown.symptom.cause));
        self.rounds += 1;
        Ok(())
    }

    pub fn play_of(&self, device: usize) -> Option<&Play> {
        self.plays.iter().find(|(own, _)| *own == device).map(|(_, play)| play)
    }

    /// Whether every device took every step.
    pub fn went_through(&self) -> bool {
        self.devices.iter().all(|device| self.play_of(device).is_some_and(|play| play.end(&self.path).is_some()))
    }

    /// Whether a list was too long to read, or its pages could not be joined, so that some of it is still in doubt.
    pub fn scan_fell_short(&self) -> bool {
        let Some(leader) = self.play_of(0).and_then(|play| play.scanned.as_ref()) else { return false };
        let scanned = self.plays.iter().filter_map(|(device, play)| Some((*device, play.scanned.as_ref()?)));
        let mut differences =
            scanned.flat_map(|(device, own)| compare::differences([leader, own], self.stage.judge.sides(device)));
        differences.any(|difference| difference.needs_scan.is_some())
    }

    fn symptoms(&self, plays: &[(usize, Play)]) -> Vec<Shown> {
        let judge = &self.stage.judge;
        let mut shown = Vec::new();
        for (device, play) in plays {
            let crashes =
                play.outcomes.last().map(|last| judge.crashes(*device, &self.path[play.outcomes.len() - 1], last));
            shown.extend(crashes.into_iter().flatten().map(|symptom| Shown {
                symptom,
                steps: play.outcomes.len(),
                scanned: false,
            }));
        }
        let ends = plays
            .iter()
            .filter_map(|(device, play)| Some((*device, play, play.end(&self.path).filter(|end| !end.crashed())?)))
            .collect_vec();
        if let Some((hooks, step)) = judge.hooks.as_ref().zip(self.path.last()) {
            let (steps, outcomes) =
                (self.path.len(), ends.iter().map(|(device, _, end)| (*device, *end)).collect_vec());
            let failed = hooks.after_step(judge, steps as u64, step, &outcomes, Effects::Discard);
            shown.extend(failed.into_iter().map(|symptom| Shown { symptom, steps, scanned: false }));
        }
        let (Some(((0, leader_play, leader), followers)), Some(step)) = (ends.split_first(), self.path.last()) else {
            return shown;
        };
        for &(device, play, follower) in followers.iter().filter(|_| self.stage.plan.follow_leader) {
            let outcomes = [*leader, follower];
            let mut add = |symptoms: Vec<Symptom>, scanned| {
                let certain = symptoms.into_iter().filter(|symptom| symptom.needs_scan.is_none());
                shown.extend(certain.map(|symptom| Shown { symptom, steps: self.path.len(), scanned }));
            };
            if let Some(parting) = judge.parting(device, step, outcomes) {
                add(vec![parting], false);
                continue;
            }
            add(judge.differences(device, step, outcomes), false);
            if self.question.is_visual
                && let [Some(a), Some(b)] =
                    outcomes.map(|outcome| self.stage.briefing.album.pixels(outcome.picture.as_ref()?))
            {
                add(judge.visual(device, outcomes, [&a, &b]), false);
            }
            if let [Some(a), Some(b)] = [&leader_play.scanned, &play.scanned] {
                let differences = compare::absent_from_scan([a, b], judge.sides(device));
                add(judge.on_screens(device, outcomes, [a, b], differences), true);
            }
        }
        shown
    }

    /// Masks what a device disagrees with itself about: a moment later in the first round, or from round to round.
    fn learn_noise(&self, plays: &[(usize, Play)], is_first: bool) {
        let album = &self.stage.briefing.album;
        let mut suspects = self.stage.suspects.borrow_mut();
        for (device, play) in plays {
            let look = |end: &Outcome| Some((end.screen()?.clone(), end.picture.clone()));
            let first = self.play_of(*device);
            let other = if is_first { play.later.clone() } else { play.end(&self.path).and_then(look) };
            let Some((a, b)) = first.and_then(|first| look(first.end(&self.path)?)).zip(other) else { continue };
            let sides = [&*self.stage.judge.sides[*device]; 2];
            if !compare::same_place([&a.0, &b.0], sides) {
                continue;
            }
            let mut noise = compare::differences([&a.0, &b.0], sides);
            if self.question.is_visual
                && let [Some(first_pixels), Some(pixels)] = [&a.1, &b.1].map(|picture| album.pixels(picture.as_ref()?))
            {
                noise.extend(compare::visual_differences([&a.0, &b.0], sides, [&first_pixels, &pixels]));
            }
            if let Some((first, again)) = first.and_then(|first| first.scanned.as_ref()).zip(play.scanned.as_ref()) {
                noise.extend(compare::differences([first, again], sides));
            }
            noise
                .into_iter()
                .for_each(|difference| suspects.mask(&a.0.activity, difference.identity, difference.attribute));
        }
    }
}

pub async fn play(stage: &Stage<'_>, path: &Arc<[Step]>, devices: Crew, probe: Probe) -> Result<Vec<(usize, Play)>> {
    stage.before_episode().await?;
    let path = path.clone();
    let plays = stage.ask(devices, move |player, cue| {
        let (path, probe) = (path.clone(), probe.clone());
        async move { player.play(&cue, &path, &probe).await }.boxed()
    });
    plays.await
}
