//! Judges a repro's own cause, and the crashes on the way to it. Other differences are not its question.

use std::sync::Arc;

use anyhow::Result;

use super::confirm::{self, Measured};
use super::judge::Symptom;
use super::page_test;
use super::stage::Stage;
use super::suspects::Sighting;
use crate::compare::Kind;
use crate::explore::Crew;
use crate::journal::Event;
use crate::journal::repro::Repro;

pub async fn judge(stage: &Stage<'_>, repro: &Repro, followers: Crew) -> Result<()> {
    if let Some(test) = &repro.page_test {
        return page_test::judge(stage, repro, test, followers.with(Crew::of(0))).await;
    }
    let path: Arc<[_]> = repro.path().into();
    let went_through = if repro.cause.kind == Kind::Resource {
        let Some(follower) = followers.iter().next() else { return Ok(()) };
        confirm::measure_path(stage, &repro.cause.identity, &path, follower, path.len() as u64).await?
            != Measured::CouldNotTell
    } else {
        let follower = followers.iter().next().filter(|_| repro.is_comparison());
        if follower.is_none() && repro.is_comparison() {
            return Ok(());
        }
        let needs_scan = repro.scan.as_ref().map(|scan| scan.scrollable);
        let symptom = Symptom {
            needs_scan,
            ..Symptom::new(repro.cause.clone(), repro.summary.clone(), follower.unwrap_or(0), follower)
        };
        let sighting = Sighting {
            step: path.len() as u64,
            episode: path.clone(),
            from: None,
            screen: repro.scan.as_ref().map(|scan| scan.screen.clone()),
        };
        {
            let mut suspects = stage.suspects.borrow_mut();
            let index = suspects
                .index(&repro.cause.id)
                .unwrap_or_else(|| suspects.add(repro.cause.id.clone(), symptom, sighting));
            suspects.all[index].followers = suspects.all[index].followers.with(followers);
        }
        confirm::confirm(stage, followers).await?
    };
    let summary = "The replay could not reach its last step, so it cannot tell whether the bug is still there. uis_traversed.log shows where it stopped".into();
    if went_through { Ok(()) } else { stage.journal.append(&Event::Trouble { device: None, summary }) }
}
