//! Followers that could not run beside the leader take its steps later, from the journal.

use anyhow::Result;

use super::album::Picture;
use super::episode::Episodes;
use super::player::Outcome;
use super::stage::Stage;
use crate::device::{Observation, State};
use crate::explore::Crew;
use crate::journal::{OutcomeRecord, Reach, Record, Whereabouts};
use crate::screen::{Action, Step};

pub async fn follow_journal(stage: &Stage<'_>, followers: Crew) -> Result<()> {
    let record = Record::read(&stage.journal.path)?;
    let mut episodes = Episodes::new(stage, 0, followers);
    for recorded in &record.steps {
        let is_sitting_out = episodes.present.is_empty() && recorded.step.action != Action::Restart;
        let Some(leader) = recorded.outcomes.first().filter(|_| !is_sitting_out && !episodes.followers.is_empty())
        else {
            continue;
        };
        let mut step = record.step(&recorded.step)?;
        step.action = stage.secret_steps.borrow().get(&recorded.number).cloned().unwrap_or(step.action);
        let Some(taken) = episodes.take(&step, Some(outcome(&record, &step, leader)?)).await? else { break };
        let from = step.screen.as_ref().and_then(|screen| stage.graph.borrow().place_of(screen));
        episodes.record(recorded.number, &taken, from, [recorded.from, recorded.to], false).await?;
        followers.iter().for_each(|device| {
            stage.status(device, format!("following step {} of {}", recorded.number, record.steps.len()))
        });
    }
    episodes.finish().await
}

/// The leader's crash is on record already, so here it only leaves nothing to compare with.
fn outcome(record: &Record, step: &Step, leader: &OutcomeRecord) -> Result<Outcome> {
    let state = match &leader.state {
        Whereabouts::InApp { screen, .. } => State::InApp(record.screen(*screen)?),
        Whereabouts::Outside(app) => State::Outside(app.clone()),
        Whereabouts::Dead | Whereabouts::Unknown => State::Dead,
    };
    let OutcomeRecord { settled, clock, toasts, rules, limits, picture, .. } = leader.clone();
    Ok(Outcome {
        reach: if leader.crashed { Reach::Failed } else { leader.reach },
        before: step.screen.clone(),
        observation: Observation { state, settled, clock, toasts, rules, limits, ..Observation::default() },
        picture: picture.map(Picture::stored),
        ..Outcome::default()
    })
}
