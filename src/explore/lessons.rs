//! What earlier tries say about the actions that have not been tried yet.

use std::collections::{HashMap, HashSet};

use super::candidates::CandidateAction;
use crate::model::identity::fingerprint;

/// The menus of a large app are lists within lists too, so that many tries go by before they count against each other.
const FREE_TRIES_PER_STRUCTURE: u32 = 8;

#[derive(Default)]
pub struct Lessons {
    /// The keys of the controls that have done what Back does, as Up and Cancel do on every screen.
    retreats: HashSet<u64>,
    /// For each control, on whichever screen.
    records: HashMap<u64, Record>,
    barren: HashMap<u64, u32>,
    /// For all screens of one structure together, such as the folders of a file browser.
    barren_by_structure: HashMap<u64, u32>,
}

#[derive(Clone, Copy, Default)]
pub struct Record {
    pub tries: u32,
    /// The tries that brought up a new screen.
    pub finds: u32,
}

/// The screen that an action is on.
#[derive(Clone, Copy)]
pub struct Origin {
    /// Its place in `Graph::known`.
    pub screen: usize,
    pub structure: u64,
}

/// Where the first try of an action led.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    NewStructure,
    /// To a new screen that is built like an earlier one.
    NewScreen,
    /// To the screen that Back leads to.
    Behind,
    Elsewhere,
}

impl Lessons {
    pub fn learn(&mut self, origin: Origin, candidate: &CandidateAction, arrival: Arrival) {
        let is_retreat = arrival == Arrival::Behind && !candidate.in_row && !candidate.sends_form;
        self.retreats.extend(is_retreat.then_some(candidate.key));
        let is_find = matches!(arrival, Arrival::NewStructure | Arrival::NewScreen);
        let record = self.records.entry(candidate.key).or_default();
        *record = Record { tries: record.tries + 1, finds: record.finds + u32::from(is_find) };
        let barren = self.barren.entry(kin(origin, candidate)).or_default();
        *barren = if is_find { 0 } else { *barren + 1 };
        let barren = self.barren_by_structure.entry(wider_kin(origin, candidate)).or_default();
        *barren = if arrival == Arrival::NewStructure { 0 } else { *barren + 1 };
    }

    pub fn record(&self, candidate: &CandidateAction) -> Record {
        self.records.get(&candidate.key).copied().unwrap_or_default()
    }

    pub fn is_retreat(&self, candidate: &CandidateAction) -> bool {
        self.retreats.contains(&candidate.key)
    }

    /// The tries of an action's kin since one of them last brought up something new.
    pub fn barren_kin(&self, origin: Origin, candidate: &CandidateAction) -> u32 {
        let own = self.barren.get(&kin(origin, candidate)).copied().unwrap_or_default();
        let wider = self.barren_by_structure.get(&wider_kin(origin, candidate)).copied().unwrap_or_default();
        own.max(wider.saturating_sub(FREE_TRIES_PER_STRUCTURE))
    }
}

/// One drop-down's options say as much about the next one's as about each other.
fn kin(origin: Origin, candidate: &CandidateAction) -> u64 {
    fingerprint(&((!candidate.is_minor).then_some(origin.screen), candidate.kin))
}

fn wider_kin(origin: Origin, candidate: &CandidateAction) -> u64 {
    fingerprint(&(origin.structure, candidate.kin))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explore::candidates::untargeted;
    use crate::model::Action;

    fn on(screen: usize) -> Origin {
        Origin { screen, structure: 1 }
    }

    fn action(key: u64, is_minor: bool) -> CandidateAction {
        CandidateAction { key, kin: 7, is_minor, ..untargeted(Action::Back) }
    }

    #[test]
    fn barren_rows_count_against_their_own_screen_and_barren_options_against_all() {
        for (is_minor, elsewhere) in [(false, 0), (true, 2)] {
            let mut lessons = Lessons::default();
            lessons.learn(on(0), &action(1, is_minor), Arrival::Elsewhere);
            lessons.learn(on(0), &action(2, is_minor), Arrival::Behind);
            let untried = action(3, is_minor);
            assert_eq!([0, 1].map(|screen| lessons.barren_kin(on(screen), &untried)), [2, elsewhere]);
            lessons.learn(on(0), &untried, Arrival::NewScreen);
            assert_eq!(lessons.barren_kin(on(0), &action(4, is_minor)), 0);
        }
    }

    #[test]
    fn folder_after_folder_counts_against_the_next_until_something_else_turns_up() {
        let (mut lessons, row) = (Lessons::default(), action(1, false));
        (0..10).for_each(|folder| lessons.learn(on(folder), &row, Arrival::NewScreen));
        assert_eq!(lessons.barren_kin(on(10), &row), 2);
        lessons.learn(on(10), &row, Arrival::NewStructure);
        assert_eq!(lessons.barren_kin(on(11), &row), 0);
    }

    #[test]
    fn a_button_that_sends_its_form_is_no_retreat() {
        let (cancel, save) = (action(1, false), CandidateAction { sends_form: true, ..action(2, false) });
        let mut lessons = Lessons::default();
        [&cancel, &save].into_iter().for_each(|button| lessons.learn(on(0), button, Arrival::Behind));
        assert_eq!([&cancel, &save].map(|button| lessons.is_retreat(button)), [true, false]);
    }
}
