//! Tries every action of every screen once, going by the shortest known path to the nearest untried one.
//!
//! "Nearest" also counts how little an action promises, so that a short run sees many screens before it finishes any.

use std::collections::VecDeque;

use itertools::Itertools;
use petgraph::stable_graph::EdgeReference;
use petgraph::visit::EdgeFiltered;

use super::candidates::CandidateAction;
use super::detours::Detours;
use super::graph::{Edge, Graph, Here, StateId};
use super::reluctance::{STEP_COST, reluctance, usual};
use super::tour::Tour;
use super::{Choice, Errands, Situation, Strategy, Transition};
use crate::model::identity::fingerprint;
use crate::model::{Action, DeviceSet, Step};

/// With those of `reluctance`, this makes exploration end on any app.
const MISSES_PER_PLACE: u32 = 5;

const RESTART_STEPS: u32 = 4;
const STEPS_WITHIN_REACH: u32 = 3;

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

    fn nearest(&self, graph: &Graph, from: StateId, travelled: u32, crew: DeviceSet) -> Option<Goal> {
        if let Some(goal) = self.best_at(graph, from, crew).filter(|goal| goal.cost <= STEP_COST) {
            return Some(Goal { cost: goal.cost + travelled * STEP_COST, ..goal });
        }
        let ways = EdgeFiltered::from_fn(&graph.places, |way: EdgeReference<Edge>| graph.keeps_together(way, crew));
        let distances = petgraph::algo::dijkstra(&ways, from, None, |way| way.weight().cost());
        let mut best: Option<Goal> = None;
        for (distance, place) in
            distances.into_iter().map(|(place, distance)| ((distance + travelled) * STEP_COST, place)).sorted()
        {
            if best.as_ref().is_some_and(|best| best.cost <= distance) {
                break;
            }
            let goal = self
                .best_at(graph, place, crew)
                .filter(|_| place == from || graph.places[place].misses < MISSES_PER_PLACE);
            // What is urgent where the leader is can wait like the rest of its screen once that has been left.
            let least = if distance > STEPS_WITHIN_REACH * STEP_COST { usual(graph, place) } else { 0 };
            let detours = if place == from { 0 } else { graph.places[place].misses * STEP_COST };
            let goal = goal.map(|goal| Goal { cost: goal.cost.max(least) + distance + detours, ..goal });
            best = best.into_iter().chain(goal).min_by_key(|goal| goal.cost);
        }
        best
    }

    /// Drops the part of the plan that lies behind, or all of it when the way has led elsewhere.
    fn keep_to_plan(&mut self, graph: &mut Graph, here: &Here) {
        let (Some(&(expected, _)), Some(&(goal, _))) = (self.plan.front(), self.plan.back()) else { return };
        if expected == here.place {
            return;
        }
        // A script may have gone a part of the way, and a form may have kept its values.
        let known = |place: StateId| graph.places[place].known;
        let can_go_on = |&(place, key): &(StateId, u64)| {
            known(place) == known(here.place) && here.candidates.iter().any(|candidate| candidate.key == key)
        };
        let ahead = self.plan.iter().position(|&(place, _)| place == here.place);
        let ahead = ahead.or_else(|| self.plan.iter().rposition(can_go_on));
        graph.places[goal].misses += u32::from(ahead.is_none());
        self.plan.drain(..ahead.unwrap_or(self.plan.len()));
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
            let onwards = (!still_here.is_empty()).then(|| self.nearest(graph, here.place, 0, still_here)).flatten();
            let onwards = onwards.map(|goal| (false, here.place, still_here, goal));
            let worth_a_look = onwards.as_ref().is_none_or(|(.., goal)| goal.cost > RESTART_STEPS * STEP_COST);
            let afresh = graph.start.filter(|_| worth_a_look).and_then(|start| {
                let goal = self.nearest(graph, start, RESTART_STEPS, crew)?;
                Some((true, start, crew, goal))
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
        self.keep_to_plan(situation.graph, here);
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
