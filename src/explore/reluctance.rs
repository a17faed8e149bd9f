//! The price that `exhaustive` puts on each action that it has yet to try.

use super::candidates::CandidateAction;
use super::graph::{Graph, StateId};
use crate::model::form::dialogs_ok;
use crate::model::{Action, DeviceSet, Gesture};

// These bounds make exploration end on an app that never runs out of screens, rows or surprises.
const TRIES_PER_SCREEN: usize = 200;
const TRIES_PER_CONTROL: u32 = 8;
const TRIES_PER_ACTION: u32 = 3;
const SCROLLS_PER_SCREEN: usize = 25;

/// For each step on the way. In real apps three trips in ten lead elsewhere, so a fair action here beats a good one far off.
pub const STEP_COST: u32 = 8;
const ROUND_COST: u32 = 16;
const SCROLL_COST: u32 = 10;
/// Up and Cancel wait for the rest of their screen.
const RETREAT_COST: u32 = 12;
/// For each try of an action's kin that has brought up nothing new.
const BARREN_COST: u32 = 10;
const BARREN_MINOR_COST: u32 = 12;
/// A field that many screens share, as a search box is, comes first on only so many of them.
const FILLS_PER_FIELD: u32 = 3;
/// A screen drops to the next round after this many fruitless tries, and again at three times as many.
const FIRST_ROUND: u32 = 4;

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
        return (candidate.fills_form || !is_typing).then_some(if refusal.is_certain {
            0
        } else {
            ROUND_COST + round(graph, place)
        });
    }
    let turns_on = graph.places[place].turned_by == Some(candidate.key) && graph.way(place, candidate.key).is_none();
    if turns_on && !attempt.parted.meets(crew) && !attempt.leaves_app {
        return Some(1);
    }
    let round = round(graph, place);
    if let Some(direction) = candidate.action.scroll_direction() {
        // Each scroll position may have more after it, so scrolling on is tried once at each.
        // A long form is filled in as far as it shows before it is scrolled.
        let is_unfinished = known.is_filled_in && graph.places[place].candidates.iter().any(|other| other.fills_form);
        let is_safe = !attempt.parted.meets(crew) && !attempt.leaves_app;
        let is_new = graph.way(place, candidate.key).is_none() && is_safe && !is_unfinished;
        return match direction.is_forward() {
            true => (is_due || is_new && known.places < SCROLLS_PER_SCREEN)
                .then(|| round + SCROLL_COST + known.places as u32 / 8 + by_rows(graph, place, candidate)),
            false => is_due.then_some(round + ROUND_COST),
        };
    }
    let confirms = dialogs_ok(&graph.places[place].screen).is_some_and(|ok| candidate.action.target() == Some(ok));
    // The same control was already tried on another of this activity's screens.
    let familiarity = if attempt.count == 0 && !confirms { graph.familiarity(place, candidate) } else { 0 };
    let by_kin = by_kin(graph, place, candidate);
    let own = match &candidate.action {
        _ if attempt.is_yet_to_be_cancelled() && !attempt.parted.meets(crew) => ROUND_COST,
        _ if !is_due => return None,
        Action::Back => ROUND_COST * 2,
        // At most what a swipe costs, so that one visit serves for both.
        Action::Menu => ROUND_COST + familiarity.min(2) * ROUND_COST + by_kin.min(ROUND_COST),
        Action::Wait { .. } => 0,
        Action::Start { .. } | Action::Broadcast { .. } => return Some(ROUND_COST / 2),
        _ if graph.is_hopeless_swipe(place, candidate) => return None,
        _ if familiarity >= TRIES_PER_CONTROL => return None,
        Action::Touch { gesture, .. } if candidate.is_extra => match gesture {
            Gesture::ActionKey if candidate.is_own_work => return Some(1),
            _ if candidate.is_own_work => ROUND_COST / 2,
            Gesture::ActionKey | Gesture::Custom { .. } => ROUND_COST / 2 + familiarity.min(2) * ROUND_COST,
            _ => ROUND_COST * 2 + familiarity.min(2) * ROUND_COST,
        },
        // What was made may be gone after the next restart.
        Action::Touch { gesture: Gesture::Tap, .. } if candidate.is_own_work && familiarity == 0 => return Some(0),
        Action::Touch { gesture: Gesture::LongTap, .. } if candidate.is_own_work && familiarity == 0 => return Some(2),
        // A form that is left half way has to be begun again.
        Action::Touch { .. } if candidate.fills_form && familiarity < FILLS_PER_FIELD => return Some(0),
        Action::Touch { .. } if candidate.sends_form && familiarity == 0 => return Some(0),
        Action::Touch { .. } if candidate.fills_form => 0,
        Action::Touch { gesture, target } => {
            let by_gesture = match gesture {
                // It is what a drop-down shows already, which is often no choice at all.
                Gesture::Tap if candidate.in_row && graph.places[place].screen.elements[*target].checked => ROUND_COST,
                // The value that a field came with is more likely to be accepted.
                Gesture::Type { .. } | Gesture::TypePassword { .. } => ROUND_COST,
                Gesture::LongTap => ROUND_COST,
                Gesture::Tap if !confirms && graph.lessons.is_retreat(candidate) => RETREAT_COST,
                _ => 1,
            };
            let by_exit =
                if attempt.count == 0 && !confirms && graph.is_exit(place, candidate) { ROUND_COST * 3 } else { 0 };
            let is_first_row = candidate.in_row && candidate.above.is_none();
            by_gesture + by_kin + by_exit + if is_first_row { 0 } else { familiarity.min(4) * ROUND_COST }
        }
        _ => 1,
    };
    Some(round + own)
}

/// What every action of a screen costs for the tries there that have led nowhere.
pub fn round(graph: &Graph, place: StateId) -> u32 {
    let fruitless = graph.known[graph.places[place].known].fruitless;
    ROUND_COST * (fruitless / FIRST_ROUND * 3).checked_ilog(3).unwrap_or(0)
}

fn by_kin(graph: &Graph, place: StateId, candidate: &CandidateAction) -> u32 {
    let per_barren_try = if candidate.is_minor { BARREN_MINOR_COST } else { BARREN_COST };
    (graph.barren_kin(place, candidate) * per_barren_try).min(ROUND_COST * 3)
}

/// The rows that a scroll brings up promise no more than the best of those that show.
fn by_rows(graph: &Graph, place: StateId, scroll: &CandidateAction) -> u32 {
    let state = &graph.places[place];
    let inside = scroll.action.target().map(|list| state.screen.elements.subtree(list)).unwrap_or_default();
    let is_row = |row: &&CandidateAction| matches!(row.action, Action::Touch { target, gesture: Gesture::Tap } if row.in_row && inside.contains(&target));
    state.candidates.iter().filter(is_row).map(|row| by_kin(graph, place, row)).min().unwrap_or_default()
}
