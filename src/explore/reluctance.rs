//! The price that `exhaustive` puts on each action that it has yet to try.
//!
//! A price stands for the odds against a new screen. They are rounded from a logistic regression over 5,000 tries in 13 apps.

use super::candidates::CandidateAction;
use super::graph::{Graph, StateId};
use super::lessons::Record;
use crate::model::form::dialogs_ok;
use crate::model::{Action, DeviceSet, Gesture};

// These bounds make exploration end on an app that never runs out of screens, rows or surprises.
const TRIES_PER_SCREEN: usize = 200;
const TRIES_PER_CONTROL: u32 = 8;
const TRIES_PER_ACTION: u32 = 3;
const SCROLLS_PER_SCREEN: usize = 25;

/// For each step on the way. In real apps three trips in ten lead elsewhere, so a fair action here beats a good one far off.
pub const STEP_COST: u32 = 10;
/// What makes a new screen half as likely adds this much.
const HALVING: u32 = 16;
/// A first tap on a plain button, on the first screen of an activity.
const PLAIN: u32 = 2 * HALVING;
const BACK: u32 = 40;
/// Up and Cancel wait for the rest of their screen.
const RETREAT: u32 = 24;

// Each of these is paid whenever its count doubles.
const BY_FAMILIARITY: u32 = 12;
const BY_RECORD: u32 = 14;
const BY_BARREN_KIN: u32 = 8;
const BY_FRUITLESS_TRIES: u32 = 6;
const BY_EFFORT: u32 = 5;

/// A field that many screens share, as a search box is, comes first on only so many of them.
const FILLS_PER_FIELD: u32 = 3;

/// How little an action promises, on the scale of `STEP_COST`. None when the action is not to be tried.
pub fn reluctance(graph: &Graph, place: StateId, candidate: &CandidateAction, crew: DeviceSet) -> Option<u32> {
    let known = &graph.known[graph.places[place].known];
    let attempt = graph.attempt(place, candidate.key);
    let is_due = !attempt.done.includes(crew) && attempt.count < TRIES_PER_ACTION && !attempt.parted.meets(crew);
    if attempt.crashes || known.attempts.len() >= TRIES_PER_SCREEN {
        return None;
    }
    let is_typing = matches!(&candidate.action, Action::Touch { gesture, .. } if gesture.is_typing());
    if let Some(refusal) = attempt.reopened.filter(|_| !attempt.parted.meets(crew)) {
        // What would replace an accepted value is not to be typed.
        let cost = if refusal.is_certain { 0 } else { usual(graph, place) + HALVING };
        return (candidate.fills_form || !is_typing).then_some(cost);
    }
    let turns_on = graph.places[place].turned_by == Some(candidate.key) && graph.way(place, candidate.key).is_none();
    if turns_on && !attempt.parted.meets(crew) && !attempt.leaves_app {
        return Some(1);
    }
    let usual = usual(graph, place);
    if let Some(direction) = candidate.action.scroll_direction() {
        // Each scroll position may have more after it, so scrolling on is tried once at each.
        // A long form is filled in as far as it shows before it is scrolled.
        let is_unfinished = known.is_filled_in && graph.places[place].candidates.iter().any(|other| other.fills_form);
        let is_safe = !attempt.parted.meets(crew) && !attempt.leaves_app;
        let is_new = graph.way(place, candidate.key).is_none() && is_safe && !is_unfinished;
        return match direction.is_forward() {
            true => (is_due || is_new && known.places < SCROLLS_PER_SCREEN)
                .then(|| usual + known.places as u32 / 8 + by_rows(graph, place, candidate)),
            false => is_due.then_some(usual + HALVING),
        };
    }
    let confirms = dialogs_ok(&graph.places[place].screen).is_some_and(|ok| candidate.action.target() == Some(ok));
    // The same control was already tried on another of this activity's screens.
    let familiarity = if attempt.count == 0 && !confirms { graph.familiarity(place, candidate) } else { 0 };
    let is_first_row = candidate.in_row && candidate.above.is_none();
    let by_familiarity = if is_first_row { 0 } else { by_doublings(1 + familiarity, BY_FAMILIARITY) };
    let own = match &candidate.action {
        _ if attempt.is_yet_to_be_cancelled() && !attempt.parted.meets(crew) => return Some(usual + HALVING),
        _ if !is_due => return None,
        Action::Back => return Some(usual + BACK),
        Action::Menu => 0,
        Action::Wait { .. } => return Some(usual - PLAIN),
        Action::Start { .. } | Action::Broadcast { .. } => return Some(PLAIN),
        _ if graph.is_hopeless_swipe(place, candidate) => return None,
        _ if familiarity >= TRIES_PER_CONTROL => return None,
        Action::Touch { gesture, .. } if candidate.is_extra => match gesture {
            Gesture::ActionKey if candidate.is_own_work && familiarity == 0 => return Some(1),
            _ if candidate.is_own_work => HALVING / 2,
            Gesture::ActionKey | Gesture::Custom { .. } => HALVING / 2,
            _ => 2 * HALVING,
        },
        // What was made may be gone after the next restart.
        Action::Touch { gesture: Gesture::Tap, .. } if candidate.is_own_work && familiarity == 0 => return Some(0),
        Action::Touch { gesture: Gesture::LongTap, .. } if candidate.is_own_work && familiarity == 0 => return Some(2),
        // A form that is left half way has to be begun again.
        Action::Touch { .. } if candidate.fills_form && familiarity < FILLS_PER_FIELD => return Some(0),
        Action::Touch { .. } if candidate.sends_form && familiarity == 0 => return Some(0),
        Action::Touch { .. } if candidate.fills_form => return Some(usual),
        Action::Touch { gesture, target } => {
            let by_gesture = match gesture {
                // It is what a drop-down shows already, which is often no choice at all.
                Gesture::Tap if candidate.in_row && graph.places[place].screen.elements[*target].checked => HALVING,
                // The value that a field came with is more likely to be accepted.
                Gesture::Type { .. } | Gesture::TypePassword { .. } => HALVING,
                Gesture::LongTap => HALVING / 2,
                Gesture::Tap if !confirms && graph.lessons.is_retreat(candidate) => RETREAT,
                _ => 0,
            };
            let leads_out = attempt.count == 0 && !confirms && graph.is_exit(place, candidate);
            by_gesture + if leads_out { 3 * HALVING } else { 0 }
        }
        _ => 0,
    };
    let against = own + by_familiarity + by_kin(graph, place, candidate);
    // Until its own record says otherwise, one try in five of a control is a find. A poor record is not held against
    // it: a button that opens nothing may still be what its page is for.
    let Record { tries, finds } = if confirms { Record::default() } else { graph.lessons.record(candidate) };
    let by_record = by_doublings(2 + 5 * finds, BY_RECORD).saturating_sub(by_doublings(2 + tries, BY_RECORD));
    let in_favour = by_record + if candidate.is_signpost { HALVING } else { 0 };
    Some((usual + against).saturating_sub(in_favour).max(1))
}

/// What a plain tap costs at a place. It rises with the tries in its activity, and with those there that led nowhere.
pub fn usual(graph: &Graph, place: StateId) -> u32 {
    let fruitless = graph.known[graph.places[place].known].fruitless;
    PLAIN + by_doublings(1 + fruitless, BY_FRUITLESS_TRIES) + by_doublings(1 + graph.effort(place) / 4, BY_EFFORT)
}

fn by_kin(graph: &Graph, place: StateId, candidate: &CandidateAction) -> u32 {
    by_doublings(1 + graph.barren_kin(place, candidate), BY_BARREN_KIN)
        + if candidate.is_minor { 2 * HALVING } else { 0 }
}

/// `cost` times the binary logarithm of `count`. In whole numbers, so that every machine chooses alike.
fn by_doublings(count: u32, cost: u32) -> u32 {
    u128::from(count.min(u16::MAX.into())).pow(8).ilog2() * cost / 8
}

/// The rows that a scroll brings up promise no more than the best of those that show.
fn by_rows(graph: &Graph, place: StateId, scroll: &CandidateAction) -> u32 {
    let state = &graph.places[place];
    let inside = scroll.action.target().map(|list| state.screen.elements.subtree(list)).unwrap_or_default();
    let is_row = |row: &&CandidateAction| matches!(row.action, Action::Touch { target, gesture: Gesture::Tap } if row.in_row && inside.contains(&target));
    state.candidates.iter().filter(is_row).map(|row| by_kin(graph, place, row)).min().unwrap_or_default()
}
