//! The screen graph, and the strategies that choose the leader's next action. No I/O.

mod answers;
mod candidates;
mod detours;
mod droidbot;
mod errands;
mod exhaustive;
mod extras;
pub mod flow;
mod form;
mod graph;
mod guard;
mod lessons;
mod monkey;
mod random;
mod reluctance;
mod strategy_name;
#[cfg(test)]
mod tests;
mod tour;
mod values;
mod watch;

pub use candidates::controls;
pub use droidbot::{Script, ScriptPlayer};
pub use errands::Errands;
pub use exhaustive::Exhaustive;
pub use graph::{Graph, Here, Position, StateId, Transition};
pub use guard::Guard;
pub use monkey::Monkey;
pub use random::Random;
pub use strategy_name::StrategyName;
pub use watch::Watch;

use crate::model::{DeviceSet, Step};

/// All that a strategy may base its choice on.
pub struct Situation<'a> {
    pub graph: &'a mut Graph,
    pub here: &'a Here,
    /// The devices that an action must be tried on: the followers or, without any, the leader.
    pub everyone: DeviceSet,
    /// Those of them that are still in this episode.
    pub present: DeviceSet,
    /// Whether the app has started afresh since the last choice.
    pub has_restarted: bool,
}

pub enum Choice {
    Take(Step),
    /// Every action that can be reached has been tried.
    Exhausted,
    /// The strategy has done what it was asked to.
    Finished,
    /// Nothing is left, unless another leader finds more.
    Idle,
}

/// The one interface of every explorer. Leaving the app and crashing are dealt with before it is asked.
pub trait Strategy {
    fn choose(&mut self, situation: Situation) -> Choice;

    /// What came of the step that was last taken, whoever chose it.
    fn hear(&mut self, _transition: &Transition) {}

    /// True when what is left is only a second look.
    fn has_tried_everything(&self) -> bool {
        false
    }

    /// What the user should know about its choices since it was last asked.
    fn take_notes(&mut self) -> Vec<String> {
        Vec::new()
    }
}
