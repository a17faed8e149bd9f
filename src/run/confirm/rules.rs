//! Finds which of Android's rules cause a finding. That one was at work nearby proves nothing.

use anyhow::Result;
use itertools::Itertools;

use super::Confirmer;
use super::trial::{Shown, Trial};
use crate::model::{DeviceSet, RuleHit};

/// Each costs a replay.
const MOST_TRIED: usize = 6;
const MOST_TOGETHER: usize = 2;
/// It cannot be switched off, and a device names it only for the very error that the app died of.
const MISSING_API: &str = "missing-api";

impl Confirmer<'_> {
    /// The rules without which the symptom does not show.
    pub(super) async fn rules_behind(&self, trial: &Trial<'_>, shown: &Shown) -> Result<Vec<RuleHit>> {
        let symptom = &shown.symptom;
        if symptom.is_refused_install() {
            // Android's own message names the rule.
            return Ok(symptom.rules.clone());
        }
        let hits_on = |device| {
            let outcomes = trial.play_of(device).into_iter().flat_map(|play| &play.outcomes);
            outcomes.rev().flat_map(|outcome| &outcome.observation.rules)
        };
        // A rule that was at work on both sides is not why they differ.
        let other = symptom.follower.map(|follower| if symptom.device == 0 { follower } else { 0 });
        let is_shared = |rule: &&RuleHit| other.into_iter().flat_map(hits_on).any(|other| other == *rule);
        let candidates = symptom.rules.iter().chain(hits_on(symptom.device).filter(|rule| !is_shared(rule)));
        let devices: DeviceSet = other.into_iter().chain([symptom.device]).collect();
        let is_crash = symptom.follower.is_none();
        let mut proved =
            symptom.rules.iter().filter(|rule| is_crash && rule.name == MISSING_API).cloned().collect_vec();
        for rule in candidates.unique_by(|rule| &rule.name).take(MOST_TRIED) {
            // Another rule may stand behind this one, and get its turn only now.
            let mut suspended = vec![rule.clone()];
            while suspended.len() <= MOST_TOGETHER && !proved.contains(rule) {
                let names = suspended.iter().map(|rule| rule.name.clone()).collect();
                if !self.devices.suspend_rules(symptom.device, names).await? {
                    break;
                }
                let mut without = Trial::new(self, &trial.path[..shown.steps], devices, trial.question.clone());
                without.play_round().await?;
                self.devices.suspend_rules(symptom.device, Vec::new()).await?;
                let Some(again) = without.steady.iter().find(|again| again.is_like(symptom)) else {
                    proved.extend(suspended.into_iter().filter(|_| without.went_through()));
                    break;
                };
                let is_new = |next: &&RuleHit| !suspended.contains(next) && !hits_on(symptom.device).contains(*next);
                let Some(next) = again.symptom.rules.iter().find(is_new) else { break };
                suspended.push(next.clone());
            }
        }
        Ok(proved)
    }
}
