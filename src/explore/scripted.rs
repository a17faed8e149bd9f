//! Takes a fixed list of steps, as a replay does.

use super::{Choice, Situation, Strategy};
use crate::screen::Step;

pub struct Scripted(std::vec::IntoIter<Step>);

impl Scripted {
    pub fn new(steps: Vec<Step>) -> Scripted {
        // The engine comes back into the app by itself.
        Scripted(steps.into_iter().filter(|step| step.screen.is_some()).collect::<Vec<_>>().into_iter())
    }
}

impl Strategy for Scripted {
    fn choose(&mut self, _: Situation) -> Choice {
        self.0.next().map_or(Choice::Finished, Choice::Take)
    }

    fn may_restart(&self) -> bool {
        false
    }
}
