//! Records the use that an app gets before it is upgraded, so that every device upgrades over the same data.

use std::sync::Arc;

use anyhow::Result;
use futures::FutureExt;
use itertools::Itertools;

use super::stage::Stage;
use crate::explore::{Choice, Crew, Exhaustive, Graph, Lesson, Position, Situation, Strategy};
use crate::journal::{Event, Reach};
use crate::screen::{Action, Step};

/// Every episode and every replay begins with these, so they are few.
const STEPS: usize = 60;

pub async fn record(stage: &Stage<'_>, seed: u64) -> Result<Vec<Step>> {
    let leader = Crew::of(0);
    let mut graph = Graph::new(stage.briefing.guard.clone(), Vec::new());
    let (mut strategy, mut position) = (Exhaustive::new(seed), Position::default());
    let mut path = Vec::new();
    let mut step = Step::anywhere(Action::Restart);
    stage.before_episode().await?;
    for number in 1..=STEPS {
        stage.status(0, format!("using the old build: step {number} of {STEPS}"));
        let sent = Arc::new(step.clone());
        let taken = stage.ask(leader, move |player, cue| {
            let step = sent.clone();
            async move { player.take(&cue, &step, None).await }.boxed()
        });
        let Some((_, outcome)) = taken.await?.pop() else { break };
        let crashed = outcome.crashed() || outcome.hit_limit() || outcome.reach != Reach::Done;
        graph.learn(
            &mut position,
            &Lesson {
                step: &step,
                arrival: outcome.screen(),
                is_eventful: outcome.is_eventful(),
                crashed,
                present: leader,
                parted: Crew::default(),
            },
        );
        if step.action != Action::Restart && !crashed {
            path.push(step);
        }
        // Nothing may clear the data that the warm-up is there to make.
        step = match position.here.as_ref().map(|here| {
            strategy.choose(Situation {
                graph: &mut graph,
                here,
                everyone: leader,
                present: leader,
                has_restarted: false,
            })
        }) {
            Some(Choice::Take(step)) if step.action != Action::Restart => step,
            Some(Choice::Exhausted | Choice::Finished) => break,
            _ => Step::anywhere(Action::Relaunch),
        };
    }
    Ok(path)
}

pub fn adopt(stage: &Stage, path: Vec<Step>) -> Result<()> {
    stage.journal.append(&Event::WarmUp { path: path.iter().map(|step| stage.stored(step)).try_collect()? })?;
    stage.briefing.warm_up.get_or_init(|| path);
    Ok(())
}
