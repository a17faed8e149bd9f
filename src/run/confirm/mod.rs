//! Replays each suspect from a clean start. It counts when each device agrees with itself and differs from the other.

mod elsewhere;
mod establish;
mod levels;
mod paths;
mod resources;
mod rules;
mod shrink;
mod trial;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
pub use resources::Measured;
use trial::{Question, Shown, Trial};

use super::devices::Devices;
use super::explorer::SharedGraph;
use super::judge::Judge;
use super::recorder::Recorder;
use super::replay::Subject;
use super::suspects::{Noise, Sighting, Suspect, Suspects};
use crate::compare::screen_name;
use crate::journal::{Finding, NoteKind, Status};
use crate::model::{DeviceSet, Kind, Screen};
use crate::support::{Notice, text};

const CRASH_ROUNDS: u64 = 2;
/// One more than a crash needs, since a coin that the app tosses lands the same way twice far too often.
const DIFFERENCE_ROUNDS: u64 = 3;
/// For a difference whose values vary, or are not the ones that were first seen.
const DOUBTFUL_ROUNDS: u64 = 5;
/// After this many in a row showed nothing, a screen's remaining suspects are left unjudged.
const FRUITLESS_TRIALS: u32 = 24;

pub struct Confirmer<'a> {
    pub devices: &'a Devices<'a>,
    pub judge: &'a Judge,
    pub recorder: &'a Recorder,
    pub suspects: &'a Suspects<'a>,
    pub graph: &'a SharedGraph,
    /// False when each device explores alone.
    pub compares: bool,
    /// In a replay: what it asks about.
    pub subject: Option<&'a Subject>,
    pub noise: RefCell<Noise>,
}

/// Suspects that were seen at one step, which one replay serves.
struct Case {
    suspects: Vec<usize>,
    sighting: Sighting,
    devices: DeviceSet,
    scan: Option<(Arc<Screen>, usize)>,
}

/// What the replays of a case came to, in rising order of what is known.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tried {
    NotReached,
    NothingShown,
    Shown,
}

impl Confirmer<'_> {
    /// Confirms what the leader and these followers have seen. Returns whether every replay reached its last step.
    pub async fn confirm(&self, followers: DeviceSet) -> Result<bool> {
        let mut fruitless: HashMap<(String, String), u32> = HashMap::new();
        let mut went_through = true;
        while let Some(case) = self.next_case(followers) {
            let first = self.suspects.get(case.suspects[0]);
            let is_plain_difference = first.is_comparison() && case.scan.is_none();
            let misses = fruitless.entry((first.symptom.cause.activity, first.screen_name)).or_default();
            let tried = match is_plain_difference {
                true if self.is_all_noise(&case.suspects) => {
                    case.suspects.iter().try_for_each(|&index| self.dismiss(index))?;
                    continue;
                }
                true if *misses >= FRUITLESS_TRIALS => continue,
                _ => self.try_case(&case).await?,
            };
            went_through &= tried != Tried::NotReached;
            *misses = if tried == Tried::Shown { 0 } else { *misses + u32::from(is_plain_difference) };
        }
        Ok(went_through)
    }

    fn next_case(&self, followers: DeviceSet) -> Option<Case> {
        let available = followers.with(DeviceSet::of(0)).without(self.devices.lost());
        // A crash is tried on every device, to say which have it; a difference on those that showed it.
        let due = |suspect: &Suspect| -> DeviceSet {
            let wanted = if suspect.is_comparison() { suspect.followers } else { available };
            wanted.without(suspect.replayed).iter().filter(|&device| available.has(device)).collect()
        };
        let all = self.suspects.all();
        let waiting = all.iter().positions(|suspect| !due(suspect).is_empty()).collect_vec();
        let first = all[*waiting.first()?].clone();
        let goes_with = |other: &Suspect| {
            Arc::ptr_eq(&other.sighting.episode, &first.sighting.episode)
                && other.symptom.needs_scan == first.symptom.needs_scan
                && other.is_comparison() == first.is_comparison()
        };
        let together = waiting.iter().copied().filter(|&index| goes_with(&all[index])).collect_vec();
        let mut devices = together.iter().map(|&index| due(&all[index])).fold(DeviceSet::default(), DeviceSet::with);
        drop(all);
        for &index in &together {
            self.suspects.update(index, |suspect| suspect.replayed = suspect.replayed.with(devices));
        }
        if first.is_comparison() {
            devices = devices.with(DeviceSet::of(0));
        }
        self.devices.show(Notice::Status(format!("confirming: {} left", text::count(waiting.len(), "suspect"))));
        let scan = first.sighting.screen.clone().zip(first.symptom.needs_scan);
        Some(Case { suspects: together, sighting: first.sighting, devices, scan })
    }

    async fn try_case(&self, case: &Case) -> Result<Tried> {
        self.devices.replay_episode_of(case.sighting.step);
        let mut open = case.suspects.clone();
        let (mut tried, mut fell_short) = (Tried::NotReached, false);
        let earlier = self.suspects.get(case.suspects[0]).shortest;
        let paths = paths::to_sighting(&self.graph.borrow(), &case.sighting, case.devices);
        for (path, is_direct) in earlier.map(|path| (path, true)).into_iter().chain(paths) {
            if open.is_empty() || case.scan.is_none() && tried != Tried::NotReached && self.is_all_noise(&open) {
                break;
            }
            let wanted = open.iter().map(|&index| self.suspects.get(index).symptom).collect_vec();
            let is_visual = wanted.iter().any(|symptom| symptom.cause.kind == Kind::Visual);
            let mut trial = Trial::new(self, &path, case.devices, Question { scan: case.scan.clone(), is_visual });
            let suspect_of = |trial: &Trial, shown: &Shown| {
                let mut alike =
                    open.iter().zip(&wanted).filter(|(_, symptom)| symptom.cause.id == shown.symptom.cause.id);
                alike.find_map(|(&index, _)| {
                    self.suspects.is_on_screen_of(index, &shown.symptom, trial.screen_of(shown)).then_some(index)
                })
            };
            let is_wanted = |trial: &Trial, shown: &Shown| {
                shown.scanned
                    || suspect_of(trial, shown).is_some()
                    || self.subject.zip(shown.symptom.follower).is_some_and(|(subject, follower)| {
                        subject.covers(&shown.symptom, [0, follower].map(|device| trial.end_of(device)?.screen()))
                    })
            };
            let rounds_for = |trial: &Trial, shown: &Shown| match shown.symptom.follower {
                None => CRASH_ROUNDS,
                Some(_) if shown.varies() => DOUBTFUL_ROUNDS,
                Some(_) if self.suspects.is_confirmed_elsewhere(&shown.symptom, &case.suspects) => 1,
                Some(_)
                    if suspect_of(trial, shown).is_some_and(|it| self.suspects.is_confirmed_on_another_page(it)) =>
                {
                    1
                }
                Some(_) if shown.scanned || wanted.iter().any(|symptom| symptom.cause == shown.symptom.cause) => {
                    DIFFERENCE_ROUNDS
                }
                Some(_) => DOUBTFUL_ROUNDS,
            };
            while trial.rounds == 0
                || trial.steady.iter().any(|shown| is_wanted(&trial, shown) && trial.rounds < rounds_for(&trial, shown))
            {
                trial.play_round().await?;
            }
            if tried == Tried::NotReached && (trial.went_through() || !trial.crashes.is_empty()) {
                tried = Tried::NothingShown;
            }
            self.suspect_other_crashes(&trial, &case.sighting)?;
            let mut settled = Vec::new();
            let held = trial.steady.iter().filter(|shown| is_wanted(&trial, shown));
            for (_, shown) in
                held.into_group_map_by(|shown| &shown.symptom.cause.id).into_iter().sorted_by_key(|it| it.0)
            {
                let own = suspect_of(&trial, shown[0]);
                if self.establish(case, own, &trial, shown, is_direct).await? {
                    settled.extend(own);
                    tried = Tried::Shown;
                }
            }
            open.retain(|index| !settled.contains(index));
            if case.scan.is_some() && trial.went_through() {
                fell_short = trial.scan_fell_short();
                break;
            }
        }
        for index in open {
            // A difference that no replay came back to stays suspected, which keeps the run from passing.
            if tried != Tried::NotReached || !self.suspects.get(index).is_comparison() {
                self.dismiss(index)?;
            }
        }
        if let Some((screen, _)) = case.scan.as_ref().filter(|_| tried == Tried::NotReached || fell_short) {
            let why = if fell_short { "is too long, or its rows too alike" } else { "could not be reached again" };
            let summary = format!("A list in {} {why}, so it was not compared from end to end", screen_name(screen));
            self.recorder.note(NoteKind::NotRun, summary)?;
        }
        Ok(tried)
    }

    fn is_all_noise(&self, suspects: &[usize]) -> bool {
        suspects.iter().all(|&index| self.noise.borrow().explains(&self.suspects.all()[index].symptom.cause))
    }

    /// For a suspect that its replays did not show.
    fn dismiss(&self, index: usize) -> Result<()> {
        let suspect = self.suspects.get(index);
        if suspect.shortest.is_some() || self.suspects.update(index, Suspect::move_on) {
            return Ok(());
        }
        let status = match suspect.symptom.cause.kind {
            // It did happen, and a crash that comes only sometimes is still one.
            Kind::Crash | Kind::Assertion if !suspect.is_comparison() && !suspect.devices.is_empty() => {
                Status::Unconfirmed
            }
            _ if self.noise.borrow().touches(&suspect.symptom.cause) => Status::Noise,
            _ => Status::NotReproduced,
        };
        match suspect.finding.filter(|finding| finding.status == Status::Suspected) {
            Some(finding) => self.suspects.save(index, Finding { status, ..finding }),
            None => Ok(()),
        }
    }

    /// A crash that a replay met on its way is a sighting like any other.
    fn suspect_other_crashes(&self, trial: &Trial, origin: &Sighting) -> Result<()> {
        for crash in trial.crashes.iter().filter(|crash| self.suspects.is_news(&crash.symptom)) {
            let episode = trial.path[..crash.steps].into();
            let sighting = Sighting { step: origin.step, episode, from: None, screen: None, known: None };
            self.suspects.add(crash.symptom.clone(), &sighting, &[])?;
        }
        Ok(())
    }
}
