//! The screen graph, and the strategies that choose the leader's next action. No I/O.

mod crew;
mod exhaustive;
mod graph;
mod guard;
mod offers;
mod random;
mod values;

pub use crew::Crew;
pub use exhaustive::Exhaustive;
pub use graph::{Graph, Here, Lesson, PlaceId, Position};
pub use guard::Guard;
pub use random::Random;

use crate::screen::Step;

/// All that a strategy may base its choice on.
pub struct Situation<'a> {
    pub graph: &'a mut Graph,
    pub here: &'a Here,
    /// The devices that an action must be tried on: the followers or, without any, the leader.
    pub everyone: Crew,
    /// Those of them that are still in this episode.
    pub present: Crew,
}

pub enum Choice {
    Take(Step),
    /// Nothing is left to do.
    Done,
}

/// The one interface of every explorer. Leaving the app and crashing are dealt with before it is asked.
pub trait Strategy: Send {
    fn choose(&mut self, situation: Situation) -> Choice;
}
