//! Builds what steers a leader: the chosen strategy, under a script and under hooks.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;

use super::Run;
use super::hooks::Hooked;
use super::stage::Stage;
use crate::config::StrategyName;
use crate::explore::{Exhaustive, Graph, Guard, Monkey, Random, ScriptPlayer, Scripted, Strategy, Watch};
use crate::screen::Action;

/// The names of the devices that have been told from outside to stop exploring.
#[derive(Clone, Default)]
pub struct Recall(Arc<Mutex<HashSet<String>>>);

impl Recall {
    pub fn add(&self, name: &str) {
        self.0.lock().insert(name.to_owned());
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.lock().contains(name)
    }
}

impl Run<'_> {
    pub(super) fn strategy(&self, stage: &Stage, leader: usize) -> Box<dyn Strategy> {
        if let Some(repro) = self.repro {
            return Box::new(Scripted::new(repro.path().into_iter().skip(1).collect()));
        }
        let plan = self.plan;
        // Leaders that share a graph would otherwise walk side by side.
        let seed = self.seed().wrapping_add(if plan.share_graph { (leader as u64) << 32 } else { 0 });
        let intents = || self.manifest_intents(&stage.briefing.guard, true);
        let mut strategy: Box<dyn Strategy> = match plan.strategy {
            StrategyName::Exhaustive | StrategyName::UtgDynamic => {
                Box::new(Exhaustive::new(seed).sharing_as(plan.share_graph.then_some(leader)))
            }
            StrategyName::Random => Box::new(Random::new(seed)),
            StrategyName::Static => Box::new(Random::new(seed).sending(intents())),
            StrategyName::Dynamic => Box::new(Random::new(seed).sending(intents()).curious()),
            StrategyName::Monkey => Box::new(Monkey::new(seed)),
            StrategyName::None => Box::new(Watch::new(plan.time)),
            StrategyName::Manual => (self.person)(),
        };
        if let Some(script) = &plan.script {
            let package = &stage.members[leader].app.package;
            strategy = Box::new(ScriptPlayer::new(script.clone(), package, seed, strategy));
        }
        match &stage.judge.hooks {
            Some(hooks) => Box::new(Hooked { hooks: hooks.clone(), otherwise: strategy }),
            None => strategy,
        }
    }

    /// With all that `--resume` knows.
    pub(super) fn new_graph(&self, guard: &Guard) -> Graph {
        let entrances = self.manifest_intents(guard, self.plan.strategy == StrategyName::UtgDynamic);
        let mut graph = Graph::new(guard.clone(), entrances);
        if let Some(saved) = &self.plan.resume {
            saved.teach(&mut graph, &self.cast.members.iter().map(|member| member.name.clone()).collect_vec());
        }
        graph
    }

    /// The deep links and, with `all`, every other intent and broadcast that the manifest asks for.
    fn manifest_intents(&self, guard: &Guard, all: bool) -> Vec<Action> {
        let app = &self.cast.members[0].app;
        let links = app.deep_links.iter().filter(|_| self.plan.deep_links);
        let starts = links.chain(app.activity_intents.iter().filter(|_| all)).filter(|intent| guard.admits(intent));
        let broadcasts = app.broadcasts.iter().filter(|_| all).cloned().map(|intent| Action::Broadcast { intent });
        starts.cloned().map(|intent| Action::Start { intent }).chain(broadcasts).unique().collect()
    }
}
