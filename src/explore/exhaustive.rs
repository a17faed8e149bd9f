//! Tries every action of every screen once, going by the shortest known path to the nearest untried one.
//!
//! "Nearest" also counts how little an action promises, so that a short run sees many screens before it finishes any.

use std::collections::VecDeque;

use itertools::Itertools;
use petgraph::stable_graph::EdgeReference;
use petgraph::visit::EdgeFiltered;

use super::candidates::CandidateAction;
use super::detours::Detours;
use super::graph::{Edge, Graph, StateId};
use super::tour::Tour;
use super::{Choice, Errands, Situation, Strategy, Transition};
use crate::model::identity::fingerprint;
use crate::model::{Action, DeviceSet, Gesture, Step};

// These bounds make exploration end on an app that never runs out of screens, rows or surprises.
const TRIES_PER_SCREEN: usize = 200;
const TRIES_PER_CONTROL: u32 = 8;
const TRIES_PER_ACTION: u32 = 3;
const MISSES_PER_PLACE: u32 = 5;
const SCROLLS_PER_SCREEN: usize = 25;

// In steps.
const RESTART_COST: u32 = 4;
const ROUND_COST: u32 = 16;
/// Up and Cancel wait for the rest of their screen.
const RETREAT_COST: u32 = 12;
/// For each try of an action's kin that has brought up nothing new.
const BARREN_COST: u32 = 3;
const BARREN_MINOR_COST: u32 = 12;
/// A field that many screens share, as a search box is, comes first on only so many of them.
const FILLS_PER_FIELD: u32 = 3;
/// A screen drops to the next round after this many fruitless tries, and again at three times as many.
const FIRST_ROUND: u32 = 4;

pub struct Exhaustive {
    seed: u64,
    /// The action to take at each place on the way, ending with the untried one.
    plan: VecDeque<(StateId, u64)>,
    /// What is left of the last tour, once every action has been tried. What it brings to light is tried first.
    tour: Option<Tour>,
    /// A resumed run that finds nothing left to try has had its tour.
    has_tried_any: bool,
    /// The leader that this is, among those that share the graph.
    sharer: Option<usize>,
    errands: Option<Errands>,
    detours: Detours,
}

struct Goal {
    cost: u32,
    place: StateId,
    candidate: u64,
}

impl Exhaustive {
    pub fn new(seed: u64) -> Exhaustive {
        Exhaustive {
            seed,
            plan: VecDeque::new(),
            tour: None,
            has_tried_any: false,
            sharer: None,
            errands: None,
            detours: Detours::default(),
        }
    }

    pub fn sharing_as(self, sharer: Option<usize>) -> Exhaustive {
        Exhaustive { sharer, ..self }
    }

    pub fn running(self, errands: Option<Errands>) -> Exhaustive {
        Exhaustive { errands, ..self }
    }

    /// The most promising action of a place that someone in `crew` has yet to try.
    fn best_at(&self, graph: &Graph, place: StateId, crew: DeviceSet) -> Option<Goal> {
        let is_free = |candidate: &CandidateAction| {
            graph.claims.values().all(|&claim| claim != (graph.places[place].known, candidate.key))
        };
        let candidates = graph.places[place].candidates.iter().enumerate().filter(|(_, candidate)| is_free(candidate));
        let priced = candidates.filter_map(|(position, candidate)| {
            // Ties go by position and seed, never by an element's words.
            Some((
                reluctance(graph, place, candidate, crew)?,
                fingerprint(&(self.seed, position as u64)),
                candidate.key,
            ))
        });
        priced.min().map(|(cost, _, candidate)| Goal { cost, place, candidate })
    }

    fn nearest(&self, graph: &Graph, from: StateId, crew: DeviceSet) -> Option<Goal> {
        if let Some(goal) = self.best_at(graph, from, crew).filter(|goal| goal.cost <= 1) {
            return Some(goal);
        }
        let ways = EdgeFiltered::from_fn(&graph.places, |way: EdgeReference<Edge>| graph.keeps_together(way, crew));
        let distances = petgraph::algo::dijkstra(&ways, from, None, |way| way.weight().cost());
        let mut best: Option<Goal> = None;
        for (distance, place) in distances.into_iter().map(|(place, distance)| (distance, place)).sorted() {
            if best.as_ref().is_some_and(|best| best.cost <= distance) {
                break;
            }
            let goal = self
                .best_at(graph, place, crew)
                .filter(|_| distance == 0 || graph.places[place].misses < MISSES_PER_PLACE);
            let goal = goal.map(|goal| Goal { cost: goal.cost + distance, ..goal });
            best = best.into_iter().chain(goal).min_by_key(|goal| goal.cost);
        }
        best
    }

    fn go_on_tour(&mut self, situation: Situation) -> Choice {
        let next =
            self.tour.get_or_insert_with(|| Tour::new(situation.graph, situation.everyone)).next_step(&situation);
        next.map_or(Choice::Exhausted, Choice::Take)
    }

    /// Fills the plan, and says whether it begins with a restart. None when nothing is left.
    fn make_plan(&mut self, Situation { graph, here, everyone, present, .. }: &Situation) -> Option<bool> {
        // First what keeps all followers together, then what lies behind the places where some of them part.
        let alone = everyone.iter().map(DeviceSet::of).filter(|crew| crew != everyone);
        let (restarts, from, crew, goal) = [*everyone].into_iter().chain(alone).find_map(|crew| {
            let still_here = crew.without(everyone.without(*present));
            let onwards = (!still_here.is_empty()).then(|| self.nearest(graph, here.place, still_here)).flatten();
            let onwards = onwards.map(|goal| (false, here.place, still_here, goal));
            let worth_a_look = onwards.as_ref().is_none_or(|(.., goal)| goal.cost > RESTART_COST);
            let afresh = graph.start.filter(|_| worth_a_look).and_then(|start| {
                let goal = self.nearest(graph, start, crew)?;
                Some((true, start, crew, Goal { cost: goal.cost + RESTART_COST, ..goal }))
            });
            onwards.into_iter().chain(afresh).min_by_key(|(.., goal)| goal.cost)
        })?;
        let route = graph.route(from, goal.place, |way| graph.keeps_together(way, crew))?;
        self.plan = route
            .into_iter()
            .map(|(place, way)| (place, way.candidate))
            .chain([(goal.place, goal.candidate)])
            .collect();
        Some(restarts)
    }
}

impl Strategy for Exhaustive {
    fn choose(&mut self, situation: Situation) -> Choice {
        let here = situation.here;
        if let Some(again) = self.detours.take_due(here) {
            return Choice::Take(here.step(again));
        }
        if let Some(errand) = self.errands.as_mut().and_then(|errands| errands.take_due(situation.present)) {
            self.plan.clear();
            return Choice::Take(here.step(errand));
        }
        if let (Some(&(expected, _)), Some(&(goal, _))) = (self.plan.front(), self.plan.back())
            && expected != here.place
        {
            // A script may have gone a part of the way.
            let ahead = self.plan.iter().position(|&(place, _)| place == here.place);
            situation.graph.places[goal].misses += u32::from(ahead.is_none());
            self.plan.drain(..ahead.unwrap_or(self.plan.len()));
        }
        if self.plan.is_empty() {
            self.sharer.and_then(|sharer| situation.graph.claims.remove(&sharer));
            let restarts = match self.make_plan(&situation) {
                Some(restarts) => restarts,
                None if !situation.graph.claims.is_empty() => return Choice::Idle,
                None if self.has_tried_any && self.sharer.is_none() => return self.go_on_tour(situation),
                None => return Choice::Exhausted,
            };
            if let Some((sharer, &(goal, candidate))) = self.sharer.zip(self.plan.back()) {
                situation.graph.claims.insert(sharer, (situation.graph.places[goal].known, candidate));
            }
            if restarts {
                return Choice::Take(Step::anywhere(Action::Restart));
            }
        }
        let candidate =
            self.plan.pop_front().and_then(|(_, key)| here.candidates.iter().find(|candidate| candidate.key == key));
        if self.plan.is_empty() {
            self.has_tried_any = true;
            situation.graph.places[here.place].misses = 0;
        }
        candidate.map_or(Choice::Finished, |candidate| Choice::Take(here.step(candidate.action.clone())))
    }

    fn hear(&mut self, transition: &Transition) {
        self.detours.hear(transition);
        self.errands.iter_mut().for_each(|errands| errands.hear(transition));
    }

    fn has_tried_everything(&self) -> bool {
        self.tour.is_some() && self.plan.is_empty()
    }
}

/// How many steps of travel it is worth to try something else first. None when the action is not to be tried.
fn reluctance(graph: &Graph, place: StateId, candidate: &CandidateAction, crew: DeviceSet) -> Option<u32> {
    let known = &graph.known[graph.places[place].known];
    let attempt = graph.attempt(place, candidate.key);
    let is_due = !attempt.done.includes(crew) && attempt.count < TRIES_PER_ACTION && !attempt.parted.meets(crew);
    if attempt.crashes || known.attempts.len() >= TRIES_PER_SCREEN {
        return None;
    }
    let is_typing = matches!(&candidate.action, Action::Touch { gesture, .. } if gesture.is_typing());
    if let Some(refusal) = attempt.reopened.filter(|_| !attempt.parted.meets(crew)) {
        // What would replace an accepted value is not to be typed.
        return (candidate.fills_form || !is_typing).then_some(if refusal.is_certain { 0 } else { ROUND_COST });
    }
    let turns_on = graph.places[place].turned_by == Some(candidate.key) && graph.way(place, candidate.key).is_none();
    if turns_on && !attempt.parted.meets(crew) && !attempt.leaves_app {
        return Some(1);
    }
    let round = ROUND_COST * (known.fruitless / FIRST_ROUND * 3).checked_ilog(3).unwrap_or(0);
    if let Some(direction) = candidate.action.scroll_direction() {
        // Each scroll position may have more after it, so scrolling on is tried once at each.
        // A long form is filled in as far as it shows before it is scrolled.
        let is_unfinished = known.is_filled_in && graph.places[place].candidates.iter().any(|other| other.fills_form);
        let is_safe = !attempt.parted.meets(crew) && !attempt.leaves_app;
        let is_new = graph.way(place, candidate.key).is_none() && is_safe && !is_unfinished;
        return match direction.is_forward() {
            true => {
                (is_due || is_new && known.places < SCROLLS_PER_SCREEN).then_some(round + 2 + known.places as u32 / 8)
            }
            false => is_due.then_some(round + ROUND_COST),
        };
    }
    // Dialogs share the id of their OK, and nothing else.
    let tree = &graph.places[place].screen.elements;
    let confirms = candidate.action.target().is_some_and(|target| tree[target].id == "android:id/button1");
    // The same control was already tried on another of this activity's screens.
    let familiarity = if attempt.count == 0 && !confirms { graph.familiarity(place, candidate) } else { 0 };
    let per_barren_try = if candidate.is_minor { BARREN_MINOR_COST } else { BARREN_COST };
    let by_kin = (graph.lessons.barren_kin(graph.places[place].known, candidate) * per_barren_try).min(ROUND_COST * 3);
    let own = match &candidate.action {
        _ if attempt.is_yet_to_be_cancelled() && !attempt.parted.meets(crew) => ROUND_COST,
        _ if !is_due => return None,
        Action::Back => ROUND_COST * 2,
        Action::Menu => ROUND_COST + familiarity.min(2) * ROUND_COST + by_kin,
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
            by_gesture + by_kin + by_exit + if candidate.in_row { 0 } else { familiarity.min(3) * ROUND_COST / 2 }
        }
        _ => 1,
    };
    Some(round + own)
}
