//! Judges a page test: whether every device still comes to each of its pages.

use std::sync::Arc;

use anyhow::Result;
use futures::FutureExt;
use itertools::Itertools;

use super::judge::{Symptom, describe_step};
use super::player::{Play, Probe};
use super::stage::Stage;
use crate::compare::{self, Kind};
use crate::explore::Crew;
use crate::journal::repro::{PageTest, Repro, Visit};
use crate::journal::{Event, Reach, Status};
use crate::screen::Step;
use crate::text::short_class;

pub async fn judge(stage: &Stage<'_>, repro: &Repro, test: &PageTest, devices: Crew) -> Result<()> {
    let walked = test.walked_path();
    let last = test.pages.last().map(|last| Visit { after: walked.len() - 1, ..last.clone() });
    // A short path may lack a step that left no trace on the screen, so the way that was really walked has the last word.
    let second =
        if test.walked.is_empty() { (repro.path(), test.pages.clone()) } else { (walked, Vec::from_iter(last)) };
    let (mut failing, mut misses) = (devices, Vec::new());
    for (path, pages) in [(repro.path(), test.pages.clone()), second] {
        let sent: Arc<[Step]> = path.as_slice().into();
        if !failing.is_empty() {
            stage.before_episode().await?;
        }
        let plays = stage.ask(failing, move |player, cue| {
            let path = sent.clone();
            async move { player.play(&cue, &path, &Probe::default()).await }.boxed()
        });
        let missed = |(device, play): (usize, Play)| {
            let page = pages.iter().find(|page| !shows(stage, device, &play, page))?;
            Some((device, play, page.clone(), path.clone()))
        };
        misses = plays.await?.into_iter().filter_map(missed).collect_vec();
        failing = misses.iter().map(|(device, ..)| *device).collect();
    }
    for (_, misses) in
        misses.iter().into_group_map_by(|(_, _, page, _)| &page.id).into_iter().sorted_by_key(|(id, _)| *id)
    {
        let (device, play, page, path) = misses[0];
        let taken = &path[..play.outcomes.len().min(page.after + 1)];
        let (Some(step), Some(end)) = (taken.last(), play.outcomes.get(taken.len().wrapping_sub(1))) else { continue };
        if end.reach == Reach::Failed || end.hit_limit() {
            let summary = format!("{} could not take the steps to {}", stage.members[*device].name, page.id);
            stage.journal.append(&Event::Trouble { device: None, summary })?;
            continue;
        }
        let place = end.screen().map_or("another app", |screen| short_class(&screen.activity));
        let why = match end.reach {
            _ if end.crashed() => format!("{} crashes the app", describe_step(step)),
            Reach::Done => format!("{} leads to another page, in {place}", describe_step(step)),
            _ => format!("{} is not possible in {place}", describe_step(step)),
        };
        let cause =
            stage.judge.cause(Kind::Assertion, &page.screen.activity, page.id.clone(), "page", Default::default());
        let symptom = Symptom::new(cause, format!("The page {} is not reached: {why}", page.id), *device, None);
        let mut finding =
            stage.finding(&symptom, Status::Confirmed, taken.len() as u64, &path[..=page.after], &[(*device, end)])?;
        finding.page = Some((page.after, stage.journal.screen_id(&page.screen)?));
        finding.devices = misses.iter().map(|(device, ..)| *device).collect();
        stage.journal.append(&Event::Finding(Box::new(finding)))?;
    }
    Ok(())
}

fn shows(stage: &Stage, device: usize, play: &Play, page: &Visit) -> bool {
    let Some(outcome) = play.outcomes.get(page.after).filter(|outcome| outcome.reach == Reach::Done) else {
        return false;
    };
    // A page that was slow to come was there when the next step found its target.
    let later = play.outcomes.get(page.after + 1).and_then(|next| next.before.as_ref());
    outcome
        .screen()
        .into_iter()
        .chain(later)
        .any(|screen| compare::same_place([&page.screen, screen], stage.judge.sides(device)))
}
