//! Settles which Android versions have a confirmed difference. Exploration alone cannot: a follower may have been
//! sitting out, and one that has the leader's own fault shows no difference.

use anyhow::Result;
use itertools::Itertools;

use super::trial::{Question, Shown, Trial};
use super::{DIFFERENCE_ROUNDS, confirm};
use crate::compare::Kind;
use crate::explore::Crew;
use crate::journal::{Event, Status};
use crate::run::stage::Stage;
use crate::run::suspects::Suspect;

/// What a later batch found has yet to be tried on the earlier ones. The last batch comes first, since it is running.
pub async fn complete_levels(stage: &Stage<'_>, batches: &[Crew]) -> Result<()> {
    let other_levels = other_levels(stage);
    for &batch in batches.iter().rev().filter(|batch| batch.meets(other_levels)) {
        confirm(stage, batch).await?;
        find_levels(stage, batch.iter().filter(|&device| other_levels.has(device)).collect()).await?;
        stage.rest(batch).await?;
    }
    Ok(())
}

/// The followers that differ from the leader in their level alone, if there is more than one such level.
fn other_levels(stage: &Stage) -> Crew {
    let leader = &stage.members[0];
    let others = stage.members.iter().positions(|own| {
        own.info.api != leader.info.api && own.app.build == leader.app.build && own.spec.has_conditions_of(&leader.spec)
    });
    let others: Crew = others.collect();
    if others.iter().map(|device| stage.members[device].info.api).all_equal() { Crew::default() } else { others }
}

/// Replays each confirmed difference on those of `followers` that have not shown it.
async fn find_levels(stage: &Stage<'_>, followers: Crew) -> Result<()> {
    let count = stage.suspects.borrow().all.len();
    for index in 0..count {
        let Suspect { finding, shortest, scan, followers: differing, .. } = stage.suspects.borrow().all[index].clone();
        let (Some(mut finding), Some(path)) = (finding, shortest) else { continue };
        let open = followers.without(differing).without(stage.lost.get());
        if finding.status != Status::Confirmed || finding.follower.is_none() || open.is_empty() {
            continue;
        }
        let kind = finding.cause.kind;
        let question = Question { scan, is_visual: kind == Kind::Visual };
        let mut trial = Trial::new(stage, &path, open.with(Crew::of(0)), question);
        let is_it = |shown: &&Shown| shown.symptom.cause.id == finding.cause.id;
        while trial.rounds == 0 || trial.rounds < DIFFERENCE_ROUNDS && trial.steady.iter().any(|shown| is_it(&shown)) {
            trial.play_round().await?;
        }
        let is_the_leaders = finding.devices.contains(&0);
        for device in open.iter() {
            let differs = trial.steady.iter().filter(is_it).any(|shown| shown.symptom.follower == Some(device));
            let has_ended =
                |device| trial.play_of(device).and_then(|play| play.end(&path)).is_some_and(|end| !end.crashed());
            let is_blind = matches!(kind, Kind::Visual | Kind::Layout) && !stage.members[device].info.pixels;
            if !differs && (is_blind || !has_ended(device) || !has_ended(0)) {
                finding.untested.push(device);
            } else if differs != is_the_leaders {
                finding.devices.push(device);
            }
        }
        finding.devices = finding.devices.iter().copied().sorted().dedup().collect();
        stage.journal.append(&Event::Finding(Box::new(finding.clone())))?;
        stage.suspects.borrow_mut().all[index].finding = Some(finding);
    }
    Ok(())
}
