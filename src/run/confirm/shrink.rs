//! Shortens the path to a confirmed finding, by leaving out steps for as long as it still shows.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::paths::without_searching;
use super::trial::{Question, Trial};
use crate::compare::Kind;
use crate::explore::Crew;
use crate::run::judge::Symptom;
use crate::run::stage::Stage;
use crate::screen::identity::structure;
use crate::screen::{Screen, Step};

/// Each try is a restart and a replay.
const TRIES: usize = 60;
/// In all tries together, so that one long path does not hold up the other suspects.
const STEPS: usize = 1200;

/// The trial of the shortest path found, if that is shorter than `path`.
pub async fn shrink<'a>(
    stage: &'a Stage<'a>,
    symptom: &Symptom,
    path: &[Step],
    scan: Option<(Arc<Screen>, usize)>,
    is_direct: bool,
) -> Result<Option<Trial<'a>>> {
    let devices = symptom.follower.map_or(Crew::of(symptom.device), |follower| [0, follower].into_iter().collect());
    let question = Question { scan, is_visual: symptom.cause.kind == Kind::Visual };
    let mut best: Option<Trial> = None;
    let mut failed: Vec<Vec<Step>> = Vec::new();
    let mut steps_left = STEPS;
    for _ in 0..TRIES {
        let current = best.as_ref().map_or(path, |trial| &trial.path);
        let Some(shorter) = shorter_paths(current, is_direct).find(|shorter| !failed.contains(shorter)) else { break };
        let Some(left) = steps_left.checked_sub(shorter.len()) else { break };
        steps_left = left;
        let mut trial = Trial::new(stage, &shorter, devices, question.clone());
        trial.play_round().await?;
        // A shorter path may leave other values, as a smaller total that is still wrong.
        let shown = trial
            .steady
            .iter()
            .find(|shown| shown.symptom.cause.id == symptom.cause.id && shown.symptom.device == symptom.device);
        match shown.map(|shown| shown.steps) {
            Some(steps) => {
                trial.path = shorter[..steps].into();
                best = Some(trial);
            }
            None => failed.push(shorter),
        }
    }
    Ok(best)
}

/// The most promising first. On a direct path through the graph, only scrolls can be spare.
fn shorter_paths(path: &[Step], is_direct: bool) -> impl Iterator<Item = Vec<Step>> {
    let last = path.len().saturating_sub(1);
    let unscrolled = Some(without_searching(path)).filter(|shorter| shorter.len() < path.len());

    // A stretch that ends on the screen where it began can go without breaking the path.
    let places = path.iter().map(|step| step.screen.as_deref().map(structure)).collect_vec();
    let is_loop = |&(start, end): &(usize, usize)| places[start].is_some() && places[start] == places[end];
    let loops = (1..=last)
        .array_combinations()
        .map(|[start, end]| (start, end))
        .filter(is_loop)
        .filter(|_| !is_direct)
        .collect_vec();
    // The longest loop of each halving of length, in each stretch of the path, so that a few tries remove most of it.
    let by_promise = loops.into_iter().sorted_by_key(|(start, end)| std::cmp::Reverse(end - start));
    let cuts = by_promise.unique_by(|(start, end)| ((end - start).ilog2(), start >> (end - start).ilog2()));
    // A crash may come late, from a step before the last.
    let ends = (1..path.len()).rev().take(if is_direct { 0 } else { 2 }).map(move |end| (end, path.len()));
    let singles = (1..last).filter(move |_| !is_direct && last < 12).map(|start| (start, start + 1));
    let cut = move |(start, end): (usize, usize)| [&path[..start], &path[end..]].concat();
    unscrolled.into_iter().chain(cuts.chain(ends).chain(singles).map(cut))
}
