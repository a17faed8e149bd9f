//! Replays each suspect from a clean start. It counts when each device agrees with itself and differs from the other.

mod elsewhere;
mod levels;
mod paths;
mod resources;
mod shrink;
mod trial;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
pub use levels::complete_levels;
pub use resources::{Measured, compare_resources, measure_path};
use trial::{Question, Shown, Trial};

use super::stage::Stage;
use super::suspects::{Sighting, Suspect};
use crate::compare::Kind;
use crate::device::{Data, Notice, State};
use crate::explore::Crew;
use crate::journal::{Event, Finding, NoteKind, Status, View};
use crate::screen::Screen;
use crate::text;

const CRASH_ROUNDS: u64 = 2;
/// One more than a crash needs, since a coin that the app tosses lands the same way twice far too often.
const DIFFERENCE_ROUNDS: u64 = 3;
/// For a difference whose values are not the ones that were first seen.
const DOUBTFUL_ROUNDS: u64 = 5;
/// After this many in a row showed nothing, an activity's remaining suspects stay unconfirmed.
const FRUITLESS_TRIALS: u32 = 8;

/// Suspects that were seen at one step, which one replay serves.
struct Case {
    suspects: Vec<usize>,
    sighting: Sighting,
    devices: Crew,
    scan: Option<(Arc<Screen>, usize)>,
}

/// Confirms what the leader and these followers have seen. Returns whether every replay reached its last step.
pub async fn confirm(stage: &Stage<'_>, followers: Crew) -> Result<bool> {
    let mut fruitless: HashMap<String, u32> = HashMap::new();
    let mut went_through = true;
    while let Some(case) = next_case(stage, followers) {
        let activity = stage.suspects.borrow().all[case.suspects[0]].symptom.cause.activity.clone();
        let misses = fruitless.entry(activity).or_default();
        let is_crash = stage.suspects.borrow().all[case.suspects[0]].symptom.follower.is_none();
        if *misses >= FRUITLESS_TRIALS && !is_crash && case.scan.is_none() {
            continue;
        }
        let (found, reached) = try_case(stage, &case).await?;
        went_through &= reached;
        *misses = if found { 0 } else { *misses + u32::from(case.scan.is_none()) };
    }
    Ok(went_through)
}

fn next_case(stage: &Stage, followers: Crew) -> Option<Case> {
    let mut suspects = stage.suspects.borrow_mut();
    let available = followers.with(Crew::of(0)).without(stage.lost.get());
    // A crash is tried on every device, to say which have it; a difference on those that showed it.
    let due = |suspect: &Suspect| {
        let wanted = if suspect.symptom.follower.is_some() { suspect.followers } else { available };
        let is_accepted = suspect.finding.as_ref().is_some_and(|finding| finding.status == Status::Accepted);
        wanted
            .iter()
            .filter(|&device| available.has(device) && !suspect.replayed.has(device) && !is_accepted)
            .collect::<Crew>()
    };
    let waiting = (0..suspects.all.len()).filter(|&index| !due(&suspects.all[index]).is_empty()).collect_vec();
    let first = suspects.all[*waiting.first()?].clone();
    let goes_with = |other: &Suspect| {
        Arc::ptr_eq(&other.sighting.episode, &first.sighting.episode)
            && other.symptom.needs_scan == first.symptom.needs_scan
            && other.symptom.follower.is_some() == first.symptom.follower.is_some()
    };
    let together = waiting.iter().copied().filter(|&index| goes_with(&suspects.all[index])).collect_vec();
    let mut devices = together.iter().map(|&index| due(&suspects.all[index])).fold(Crew::default(), Crew::with);
    together.iter().for_each(|&index| suspects.all[index].replayed = suspects.all[index].replayed.with(devices));
    if first.symptom.follower.is_some() {
        devices = devices.with(Crew::of(0));
    }
    (stage.notify)(Notice::Status(format!("confirming: {} left", text::count(waiting.len(), "suspect"))));
    let scan = first.sighting.screen.clone().zip(first.symptom.needs_scan);
    Some(Case { suspects: together, sighting: first.sighting, devices, scan })
}

/// Whether it showed anything, and whether a replay reached its last step.
async fn try_case(stage: &Stage<'_>, case: &Case) -> Result<(bool, bool)> {
    let suspect = |index: usize| stage.suspects.borrow().all[index].clone();
    let is_noise =
        |index: usize| stage.suspects.borrow().is_noise(&suspect(index).symptom.cause) && case.scan.is_none();
    let mut open = case.suspects.clone();
    let (mut found, mut reached, mut fell_short) = (false, false, false);
    let earlier = suspect(case.suspects[0]).shortest;
    let paths = paths::to_sighting(&stage.graph.borrow(), &case.sighting, case.devices);
    for (path, is_direct) in earlier.map(|path| (path, true)).into_iter().chain(paths) {
        if open.iter().all(|&index| is_noise(index)) {
            reached = true;
            break;
        }
        let wanted = open.iter().map(|&index| suspect(index).symptom).collect_vec();
        let is_wanted =
            |shown: &Shown| shown.scanned || wanted.iter().any(|symptom| symptom.cause.id == shown.symptom.cause.id);
        let is_visual = wanted.iter().any(|symptom| symptom.cause.kind == Kind::Visual);
        let mut trial = Trial::new(stage, &path, case.devices, Question { scan: case.scan.clone(), is_visual });
        let rounds_for = |shown: &Shown| match shown.symptom.follower {
            None => CRASH_ROUNDS,
            Some(_) if stage.suspects.borrow().is_confirmed_elsewhere(&shown.symptom) => 1,
            Some(_) if shown.scanned || wanted.iter().any(|symptom| symptom.cause == shown.symptom.cause) => {
                DIFFERENCE_ROUNDS
            }
            Some(_) => DOUBTFUL_ROUNDS,
        };
        while trial.rounds == 0
            || trial.steady.iter().filter(|shown| is_wanted(shown)).any(|shown| trial.rounds < rounds_for(shown))
        {
            trial.play_round().await?;
        }
        reached |= trial.went_through();
        suspect_other_crashes(stage, &trial, &case.sighting)?;
        let held =
            trial.steady.iter().filter(|shown| is_wanted(shown)).into_group_map_by(|shown| &shown.symptom.cause.id);
        for (_, shown) in held.into_iter().sorted_by_key(|(id, _)| *id) {
            let index = establish(stage, case, &trial, &shown, is_direct).await?;
            open.retain(|&other| Some(other) != index);
            (found, reached) = (true, true);
        }
        if case.scan.is_some() && trial.went_through() {
            fell_short = trial.scan_fell_short();
            break;
        }
    }
    for index in open {
        let status = match suspect(index).symptom.cause.kind {
            // It did happen, and a crash that comes only sometimes is still one.
            Kind::Crash | Kind::Assertion
                if suspect(index).symptom.follower.is_none() && !suspect(index).devices.is_empty() =>
            {
                Status::Unconfirmed
            }
            _ if is_noise(index) => Status::Noise,
            _ => Status::NotReproduced,
        };
        if let Some(finding) = stage.suspects.borrow_mut().all[index]
            .finding
            .as_mut()
            .filter(|finding| finding.status == Status::Suspected)
        {
            finding.status = status;
            stage.journal.append(&Event::Finding(Box::new(finding.clone())))?;
        }
    }
    if let Some((screen, _)) = case.scan.as_ref().filter(|_| !reached || fell_short) {
        let why = if fell_short { "is too long, or its rows too alike" } else { "could not be reached again" };
        let summary =
            format!("A list in {} {why}, so it was not compared from end to end", text::short_class(&screen.activity));
        stage.journal.note(NoteKind::NotRun, summary)?;
    }
    Ok((found, reached))
}

/// A crash that a replay met on its way is a sighting like any other.
fn suspect_other_crashes(stage: &Stage, trial: &Trial, origin: &Sighting) -> Result<()> {
    for crash in trial.crashes.iter().filter(|crash| stage.is_news(&crash.symptom)) {
        let sighting =
            Sighting { step: origin.step, episode: trial.path[..crash.steps].into(), from: None, screen: None };
        stage.suspect(crash.symptom.clone(), &sighting, &[])?;
    }
    Ok(())
}

/// Puts one cause that held in every round on record, with its shortest path. Returns its suspect's index.
async fn establish(
    stage: &Stage<'_>,
    case: &Case,
    trial: &Trial<'_>,
    shown: &[&Shown],
    is_direct: bool,
) -> Result<Option<usize>> {
    let Some(index) = stage.suspect(shown[0].symptom.clone(), &case.sighting, &[])? else { return Ok(None) };
    let earlier = stage.suspects.borrow().all[index].clone();
    let mut finding = match earlier.finding.filter(|_| earlier.shortest.is_some()) {
        Some(finding) => finding,
        None => {
            let elsewhere =
                if shown[0].scanned { None } else { elsewhere::find(stage, trial, &shown[0].symptom).await? };
            let path = &trial.path[..shown[0].steps];
            let scan = case.scan.clone().filter(|_| shown[0].scanned);
            let shorter = if elsewhere.is_none() {
                shrink::shrink(stage, &shown[0].symptom, path, scan.clone(), is_direct).await?
            } else {
                None
            };
            let again = shorter.as_ref().and_then(|shorter| {
                let is_same = |again: &&Shown| {
                    again.symptom.cause.id == shown[0].symptom.cause.id
                        && again.symptom.device == shown[0].symptom.device
                };
                shorter.steady.iter().find(is_same).map(|again| (shorter, again))
            });
            let (best, best_shown) = again.unwrap_or((trial, shown[0]));
            let mut finding = evidence(stage, best, best_shown, trial, case.sighting.step).await?;
            finding.status = match elsewhere {
                Some(place) => {
                    finding.summary += &format!("; it is in {place} there");
                    Status::Elsewhere
                }
                None if stage.plan.accepted.covers(&finding.cause) => Status::Accepted,
                None if stage.briefing.data == Data::Keep => Status::Unconfirmed,
                None => Status::Confirmed,
            };
            let suspect = &mut stage.suspects.borrow_mut().all[index];
            (suspect.shortest, suspect.scan) = (Some(best.path[..best_shown.steps].to_vec()), scan);
            finding
        }
    };
    let crashed = if shown[0].symptom.follower.is_none() { earlier.devices } else { Crew::default() };
    let showing = shown.iter().map(|shown| shown.symptom.device).chain(crashed.iter());
    finding.devices = finding.devices.iter().copied().chain(showing).sorted().dedup().collect();
    stage.journal.append(&Event::Finding(Box::new(finding.clone())))?;
    let suspect = &mut stage.suspects.borrow_mut().all[index];
    suspect.replayed = suspect.replayed.with(case.devices);
    suspect.followers = suspect.followers.with(shown.iter().filter_map(|shown| shown.symptom.follower).collect());
    suspect.finding = Some(finding);
    Ok(Some(index))
}

/// `whole` was played on all of the case's devices, and supplies the one that `trial` may have left out.
async fn evidence(
    stage: &Stage<'_>,
    trial: &Trial<'_>,
    shown: &Shown,
    whole: &Trial<'_>,
    step: u64,
) -> Result<Finding> {
    let plays = trial.plays.iter().chain(&whole.plays).unique_by(|(device, _)| *device);
    let mut ends =
        plays.filter_map(|(device, play)| Some((*device, play, play.outcomes.last()?.clone()))).collect_vec();
    for (_, play, end) in &mut ends {
        if let Some(picture) = &end.picture {
            stage.briefing.album.keep(picture).await;
        }
        if let Some(scanned) = play.scanned.clone().filter(|_| shown.scanned) {
            end.observation.state = State::InApp(scanned);
        }
    }
    let outcomes = ends.iter().map(|(device, _, end)| (*device, end)).collect_vec();
    let mut finding = stage.finding(&shown.symptom, Status::Confirmed, step, &trial.path[..shown.steps], &outcomes)?;
    if shown.scanned {
        // The element lies on a page that the picture does not show.
        finding.views.iter_mut().for_each(|view| view.outline = None);
        let scan = trial.question.scan.as_ref();
        finding.scan = scan
            .map(|(screen, scrollable)| stage.journal.screen_id(screen).map(|screen| (screen, *scrollable)))
            .transpose()?;
    }
    let device = shown.symptom.device;
    for pair in trial.play_of(device).map_or(&[][..], |play| &play.outcomes).windows(2) {
        let is_pictured = pair[0].screen() == pair[1].before.as_ref();
        let outline = pair[1]
            .before
            .as_ref()
            .zip(pair[1].touched)
            .filter(|_| is_pictured)
            .map(|(screen, target)| screen.elements[target].bounds);
        finding.filmstrip.push(View { outline, ..stage.view(device, &pair[0])? });
    }
    Ok(finding)
}
