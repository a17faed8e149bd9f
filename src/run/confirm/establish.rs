//! Makes a finding of a symptom that held in every round: its shortest path, its evidence and the rules behind it.

use anyhow::Result;
use itertools::Itertools;

use super::trial::{Shown, Trial};
use super::{Case, Confirmer, elsewhere};
use crate::device::Data;
use crate::journal::{ActionResult, Finding, Status, View};
use crate::model::{DeviceSet, Kind, Severity, State};
use crate::run::executor::Play;
use crate::run::suspects::Suspect;

const FIXED: &str = "Only in the old build: ";

impl Confirmer<'_> {
    /// `shown` has one cause, on one or more devices, and `own` is the case's suspect for it. Returns whether that
    /// suspect's sighting is settled.
    pub(super) async fn establish(
        &self,
        case: &Case,
        own: Option<usize>,
        trial: &Trial<'_>,
        shown: Vec<&Shown>,
        is_direct: bool,
    ) -> Result<bool> {
        let sighted = || self.suspects.add(shown[0].symptom.clone(), &case.sighting, &[]);
        let Some(index) = own.map_or_else(sighted, |own| Ok(Some(own)))? else { return Ok(false) };
        let earlier = self.suspects.get(index);
        let is_accepted = |shown: &&Shown| self.suspects.is_accepted(&shown.steady_symptom(), &earlier.screen_name);
        let (accepted, shown): (Vec<_>, Vec<_>) = shown.iter().copied().partition(is_accepted);
        let Some(&first) = shown.first() else {
            // A shorter path may show the accepted value, and that says nothing about the one that was seen.
            let is_the_sighting = accepted.iter().any(|shown| shown.fits(&earlier.symptom.cause.values));
            if is_the_sighting && earlier.shortest.is_none() && !self.suspects.update(index, Suspect::move_on) {
                let finding = self.evidence(trial, accepted[0], trial, case.sighting.step).await?;
                let devices = vec![accepted[0].symptom.device];
                self.suspects.save(index, Finding { status: Status::Accepted, devices, ..finding })?;
            }
            return Ok(is_the_sighting);
        };
        let mut finding = match earlier.finding.filter(|_| earlier.shortest.is_some()) {
            Some(finding) => finding,
            None => self.first_finding(case, index, trial, first, is_direct).await?,
        };
        let crashed = if first.symptom.follower.is_none() { earlier.devices } else { DeviceSet::default() };
        let showing = shown.iter().map(|shown| shown.symptom.device).chain(crashed.iter());
        finding.devices = finding.devices.iter().copied().chain(showing).sorted().dedup().collect();
        if first.symptom.follower.is_none() {
            self.weigh_crash(&mut finding, trial, first);
        }
        let followers = shown.iter().filter_map(|shown| shown.symptom.follower);
        finding.followers = finding.followers.iter().copied().chain(followers.clone()).sorted().dedup().collect();
        let is_explained = |values: &[String; 2]| shown.iter().any(|shown| shown.fits(values));
        let others = earlier.values.into_iter().filter(|values| !is_explained(values));
        let others = shown.iter().map(|shown| shown.steady_symptom().cause.values).chain(others);
        finding.other_values = others.filter(|values| *values != finding.cause.values).unique().collect();
        // Something else may have stopped a device on the long way to a crash. It gets another turn on the shortest.
        let is_shortened = earlier.shortest.is_none() && finding.path.len() < first.steps;
        let fell_short = trial.plays.iter().filter(|(device, play)| {
            let has_arrived = play.outcomes.get(first.steps - 1).is_some_and(|it| it.reach == ActionResult::Done);
            is_shortened && first.symptom.follower.is_none() && !has_arrived && !finding.devices.contains(device)
        });
        let fell_short: DeviceSet = fell_short.map(|(device, _)| *device).collect();
        self.suspects.update(index, |suspect| {
            suspect.replayed = suspect.replayed.with(case.devices).without(fell_short);
            suspect.followers = suspect.followers.with(followers.collect());
        });
        self.suspects.save(index, finding).map(|()| true)
    }

    /// A crash that a new build has lost is no reason to hold that build back.
    fn weigh_crash(&self, finding: &mut Finding, trial: &Trial<'_>, shown: &Shown) {
        let is_old = |device: usize| self.judge.sides[device].build == self.judge.sides[0].build;
        let has_come_through = |(device, play): &(usize, Play)| {
            let outcome = play.outcomes.get(shown.steps - 1);
            !is_old(*device)
                && outcome.is_some_and(|it| it.reach == ActionResult::Done && !it.crashed() && !it.hit_limit())
        };
        let is_fixed = finding.devices.iter().all(|&device| is_old(device)) && trial.plays.iter().any(has_come_through);
        if matches!(finding.cause.kind, Kind::Crash | Kind::Anr) {
            let summary = finding.summary.trim_start_matches(FIXED);
            finding.summary = format!("{}{summary}", if is_fixed { FIXED } else { "" });
            finding.severity = Some(if is_fixed { Severity::Changed } else { Severity::Broken });
        }
    }

    async fn first_finding(
        &self,
        case: &Case,
        index: usize,
        trial: &Trial<'_>,
        shown: &Shown,
        is_direct: bool,
    ) -> Result<Finding> {
        let elsewhere = if shown.scanned { None } else { elsewhere::find(self, trial, &shown.symptom).await? };
        let scan = case.scan.clone().filter(|_| shown.scanned);
        let shorter = match elsewhere {
            // The page that was confirmed first is the one that is told, with its path.
            None if !self.suspects.is_confirmed_on_another_page(index) => {
                self.shrink(index, shown, &trial.path[..shown.steps], scan.clone(), is_direct).await?
            }
            _ => None,
        };
        let (best, best_shown) = shorter.as_ref().map_or((trial, shown), |(trial, shown)| (trial, shown));
        let mut finding = self.evidence(best, best_shown, trial, case.sighting.step).await?;
        if shown.varies() {
            finding.cause.values = shown.steady_symptom().cause.values;
        }
        if let Some(place) = elsewhere {
            finding.summary += &format!("; it is in {place} there");
            finding.status = Status::Elsewhere;
        } else {
            finding.rules = self.rules_behind(best, best_shown).await?;
            finding.status =
                if self.devices.config.data == Data::Keep { Status::Unconfirmed } else { Status::Confirmed };
        }
        let shortest = best.path[..best_shown.steps].to_vec();
        self.suspects.update(index, |suspect| (suspect.shortest, suspect.scan) = (Some(shortest), scan));
        Ok(finding)
    }

    /// `whole` was played on all of the case's devices, and supplies the one that `trial` may have left out.
    async fn evidence(&self, trial: &Trial<'_>, shown: &Shown, whole: &Trial<'_>, step: u64) -> Result<Finding> {
        let recorder = self.recorder;
        let plays = trial.plays.iter().chain(&whole.plays).unique_by(|(device, _)| *device);
        let mut ends =
            plays.filter_map(|(device, play)| Some((*device, play, play.outcomes.last()?.clone()))).collect_vec();
        for (_, play, end) in &mut ends {
            if let Some(picture) = &end.picture {
                recorder.screenshots.keep(picture).await;
            }
            if let Some(scanned) = play.scanned.clone().filter(|_| shown.scanned) {
                end.observation.state = State::InApp(scanned);
            }
        }
        let outcomes = ends.iter().map(|(device, _, end)| (*device, end)).collect_vec();
        let mut finding = recorder.finding(&shown.steady_symptom(), step, &trial.path[..shown.steps], &outcomes)?;
        if let Some((screen, scrollable)) = trial.question.scan.as_ref().filter(|_| shown.scanned) {
            // The element lies on a page that the picture does not show.
            finding.views.iter_mut().for_each(|view| view.outline = None);
            finding.scan = Some((recorder.screen_id(screen)?, *scrollable));
        }
        let device = shown.symptom.device;
        for pair in trial.play_of(device).map_or(&[][..], |play| &play.outcomes).windows(2) {
            let touched = pair[1].before.as_ref().zip(pair[1].touched);
            let pictured = touched.filter(|(screen, _)| pair[0].screen() == Some(screen));
            let outline = pictured.map(|(screen, target)| screen.elements[target].bounds);
            finding.filmstrip.push(View { outline, ..recorder.view(device, &pair[0])? });
        }
        Ok(finding)
    }
}
