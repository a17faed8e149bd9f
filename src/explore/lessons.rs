//! What earlier tries say about the actions that have not been tried yet.

use std::collections::{HashMap, HashSet};

use super::candidates::CandidateAction;
use crate::model::identity::fingerprint;

/// Screens are given by their place in `Graph::known`.
#[derive(Default)]
pub struct Lessons {
    /// The keys of the controls that have done what Back does, as Up and Cancel do on every screen.
    retreats: HashSet<u64>,
    barren: HashMap<u64, u32>,
}

/// Where the first try of an action led.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    NewScreen,
    /// To the screen that Back leads to.
    Behind,
    Elsewhere,
}

impl Lessons {
    pub fn learn(&mut self, screen: usize, candidate: &CandidateAction, arrival: Arrival) {
        let is_retreat = arrival == Arrival::Behind && !candidate.in_row && !candidate.sends_form;
        self.retreats.extend(is_retreat.then_some(candidate.key));
        let barren = self.barren.entry(kin(screen, candidate)).or_default();
        *barren = if arrival == Arrival::NewScreen { 0 } else { *barren + 1 };
    }

    pub fn is_retreat(&self, candidate: &CandidateAction) -> bool {
        self.retreats.contains(&candidate.key)
    }

    /// The tries of an action's kin since one of them last brought up a new screen.
    pub fn barren_kin(&self, screen: usize, candidate: &CandidateAction) -> u32 {
        self.barren.get(&kin(screen, candidate)).copied().unwrap_or_default()
    }
}

/// One drop-down's options say as much about the next one's as about each other.
fn kin(screen: usize, candidate: &CandidateAction) -> u64 {
    fingerprint(&((!candidate.is_minor).then_some(screen), candidate.kin))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explore::candidates::untargeted;
    use crate::model::Action;

    fn action(key: u64, is_minor: bool) -> CandidateAction {
        CandidateAction { key, kin: 7, is_minor, ..untargeted(Action::Back) }
    }

    #[test]
    fn barren_rows_count_against_their_own_screen_and_barren_options_against_all() {
        for (is_minor, elsewhere) in [(false, 0), (true, 2)] {
            let mut lessons = Lessons::default();
            lessons.learn(0, &action(1, is_minor), Arrival::Elsewhere);
            lessons.learn(0, &action(2, is_minor), Arrival::Behind);
            let untried = action(3, is_minor);
            assert_eq!([0, 1].map(|screen| lessons.barren_kin(screen, &untried)), [2, elsewhere]);
            lessons.learn(0, &untried, Arrival::NewScreen);
            assert_eq!(lessons.barren_kin(0, &action(4, is_minor)), 0);
        }
    }

    #[test]
    fn a_button_that_sends_its_form_is_no_retreat() {
        let (cancel, save) = (action(1, false), CandidateAction { sends_form: true, ..action(2, false) });
        let mut lessons = Lessons::default();
        [&cancel, &save].into_iter().for_each(|button| lessons.learn(0, button, Arrival::Behind));
        assert_eq!([&cancel, &save].map(|button| lessons.is_retreat(button)), [true, false]);
    }
}
