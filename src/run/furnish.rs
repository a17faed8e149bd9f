//! Gives every device the run's environment.

use std::sync::Arc;

use anyhow::Result;
use futures::FutureExt;
use itertools::Itertools;

use super::stage::Stage;
use crate::device::Notice;
use crate::device::environment::{Item, Refusal};
use crate::journal::NoteKind;
use crate::text;

const NAMED_PER_REASON: usize = 5;

/// What one device refuses is taken from the others too, or it would pass for a difference in the app.
pub async fn furnish(stage: &Stage<'_>) -> Result<()> {
    let mut items = stage.plan.env.items(stage.members.iter().flat_map(|member| &member.app.permissions));
    if items.is_empty() {
        return Ok(());
    }
    loop {
        let refusals = offer(stage, items.as_slice().into()).await?;
        for (device, refusals) in &refusals {
            report(stage, *device, refusals, &items)?;
        }
        let refused = refusals.iter().flat_map(|(_, refusals)| refusals).map(|(index, _)| *index).collect_vec();
        if refused.is_empty() {
            return Ok(());
        }
        items = (0..).zip(items).filter(|(index, _)| !refused.contains(index)).map(|(_, item)| item).collect();
    }
}

async fn offer(stage: &Stage<'_>, items: Arc<[Item]>) -> Result<Vec<(usize, Vec<Refusal>)>> {
    let seated = (0..stage.members.len()).filter(|&device| stage.members[device].seat == device).collect();
    let answers = stage.ask(seated, move |player, _| {
        let items = items.clone();
        async move { player.device.furnish(&items).await }.boxed()
    });
    answers.await
}

fn report(stage: &Stage<'_>, device: usize, refusals: &[Refusal], items: &[Item]) -> Result<()> {
    for reason in refusals.iter().map(|(_, reason)| reason).unique() {
        let refused = refusals.iter().filter(|(_, own)| own == reason);
        let mut names = refused.map(|(index, _)| items[*index].describe()).collect_vec();
        if names.len() > NAMED_PER_REASON {
            let more = names.split_off(NAMED_PER_REASON).len();
            names.push(format!("{more} more"));
        }
        let summary =
            format!("No device has {}, which {} refused: {reason}", text::list(names), stage.members[device].name);
        (stage.notify)(Notice::Message(summary.clone()));
        stage.journal.note(NoteKind::NotRun, summary)?;
    }
    Ok(())
}
