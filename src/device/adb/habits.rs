//! Which steps have shown their final screen at the first reading, so that next time one reading will do. No I/O.

use std::collections::HashMap;

use crate::device::Input;
use crate::screen::Screen;
use crate::screen::identity::{fingerprint, structure};

/// An input, on one kind of screen, after which another kind of screen was the first to be read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Transition(u64);

impl Transition {
    pub fn new(from: &Screen, input: &Input, first_read: &Screen) -> Transition {
        Transition(fingerprint(&(structure(from), input, structure(first_read))))
    }
}

#[derive(Default)]
pub struct Habits {
    was_final: HashMap<Transition, bool>,
}

impl Habits {
    pub fn trusts(&self, transition: Transition) -> bool {
        self.was_final.get(&transition) == Some(&true)
    }

    /// One that has moved on after its first reading is never trusted again.
    pub fn learn(&mut self, transition: Transition, was_final: bool) {
        *self.was_final.entry(transition).or_insert(true) &= was_final;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_step_that_has_always_been_final_is_trusted() {
        let on = |activity: &str| Screen { activity: activity.into(), ..Screen::default() };
        let [opens, by_key] = [Input::MENU, Input::BACK].map(|input| Transition::new(&on("A"), &input, &on("B")));
        let mut habits = Habits::default();
        habits.learn(opens, true);
        assert!(habits.trusts(opens) && !habits.trusts(by_key));
        habits.learn(opens, false);
        habits.learn(opens, true);
        assert!(!habits.trusts(opens));
    }
}
