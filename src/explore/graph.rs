//! What exploration has learnt: the places in the app, the ways between them, and who has tried what.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use petgraph::stable_graph::{EdgeReference, NodeIndex, StableDiGraph};
use petgraph::visit::{EdgeFiltered, EdgeRef};

use super::Guard;
use super::answers::{Answers, Refusal};
use super::candidates::{CandidateAction, Offers, candidates, untargeted};
use super::lessons::{Arrival, Lessons, Origin};
use crate::model::identity::{fingerprint, is_list, is_small_window, moved, structure, without_numbers};
use crate::model::{Action, DeviceSet, Direction, Effect, Gesture, Screen, Step, form, swipe, touch};

/// An app that keeps making new screens in one activity is not followed beyond this many.
const SCREENS_PER_ACTIVITY: usize = 200;
/// Coming back from another app is slow, so such a way counts as this many more steps for each return.
const RETURN_COST: u32 = 4;

const FAILURES_PER_ACTION: u32 = 3;
const IDLE_PAGE_SWIPES: u32 = 9;

/// An introduction shows page after page on one screen, with hardly more than Next and Skip.
const CONTROLS_OF_A_PAGE: usize = 3;
const PAGES_PER_SCREEN: usize = 10;

pub type StateId = NodeIndex;

/// A screen at one scroll position, with one set of controls and of fields filled in.
pub struct ScreenState {
    pub screen: Arc<Screen>,
    pub candidates: Vec<CandidateAction>,
    /// Index of the screen that it is a view of.
    pub known: usize,
    /// How often a way here has led elsewhere, since something was last tried here.
    pub misses: u32,
    /// The action that put this page in place of another, and so may bring up a further one.
    pub turned_by: Option<u64>,
}

/// What the user would call one screen. Its places share the record of what has been tried.
#[derive(Default)]
pub struct KnownScreen {
    structure: u64,
    likenesses: HashSet<u64>,
    pub attempts: HashMap<u64, Attempt>,
    /// Tries since one of them last opened a new activity.
    pub fruitless: u32,
    pub places: usize,
    /// One of its places has a form that is filled in whole.
    pub is_filled_in: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Attempt {
    pub count: u32,
    pub done: DeviceSet,
    /// The followers that parted from the leader here.
    pub parted: DeviceSet,
    /// Or cannot be done at all.
    pub crashes: bool,
    failures: u32,
    pub leaves_app: bool,
    /// It changed the screen without leaving it, as adding to a cart or typing does.
    pub changes_state: bool,
    /// The last try did nothing that could be seen.
    pub was_idle: bool,
    /// The form has another value to try, so this is worth doing again.
    pub reopened: Option<Refusal>,
    /// It opens a picker, in which something has been chosen.
    was_answered: bool,
    was_cancelled: bool,
}

impl Attempt {
    pub fn is_yet_to_be_cancelled(&self) -> bool {
        self.was_answered && !self.was_cancelled
    }
}

pub struct Edge {
    pub candidate: u64,
    /// What it took to come back, when the action left the app.
    returns: Vec<Action>,
    /// Expected rather than seen, as that Back undoes a step.
    presumed: bool,
}

impl Edge {
    pub fn cost(&self) -> u32 {
        1 + RETURN_COST * self.returns.len() as u32
    }
}

/// Where one leader is.
#[derive(Default)]
pub struct Position {
    pub here: Option<Here>,
    /// The action that left the app, and the returns tried so far.
    away: Option<(StateId, CandidateAction, Vec<Action>)>,
}

pub struct Here {
    pub place: StateId,
    pub screen: Arc<Screen>,
    /// With targets on `screen`, which may differ in its values from the place's own.
    pub candidates: Vec<CandidateAction>,
    key: u64,
    /// Scrolls that moved only content that offers nothing.
    depth: u32,
    /// Stands for its words, where they have replaced those that the screen came with. Else 0.
    page: u64,
}

impl Here {
    /// Whatever text is typed, it is the same action.
    pub fn candidate_of(&self, action: &Action) -> Option<&CandidateAction> {
        let essence = |action: &Action| (action.verb(), action.target(), action.scroll_direction(), action.link());
        let is_intent = matches!(action, Action::Start { .. } | Action::Broadcast { .. });
        let is_alike = |own: &&CandidateAction| !is_intent && !own.is_extra && essence(&own.action) == essence(action);
        self.candidates.iter().find(|own| own.action == *action).or_else(|| self.candidates.iter().find(is_alike))
    }

    pub fn step(&self, action: Action) -> Step {
        Step { action, screen: Some(self.screen.clone()) }
    }
}

/// What became of a step.
pub struct Transition<'a> {
    pub step: &'a Step,
    /// None outside the app.
    pub arrival: Option<&'a Arc<Screen>>,
    /// It led into the system's Settings, where a user may give the app special access.
    pub is_in_settings: bool,
    pub crashed: bool,
    /// Whether anything could be seen to happen.
    pub is_eventful: bool,
    pub present: DeviceSet,
    pub parted: DeviceSet,
    pub toasts: &'a [String],
    pub effects: &'a [Effect],
}

#[derive(Default)]
pub struct Graph {
    pub places: StableDiGraph<ScreenState, Edge>,
    pub known: Vec<KnownScreen>,
    /// Where the last restart led.
    pub start: Option<StateId>,
    /// How often each control has been tried anywhere in its activity.
    familiarity: HashMap<u64, u32>,
    /// How many actions have been tried in each activity.
    effort: HashMap<String, u32>,
    /// The controls that have led out of the app from anywhere in their activity.
    exits: HashSet<u64>,
    pub lessons: Lessons,
    by_key: HashMap<(u64, u32, u64), StateId>,
    answers: Answers,
    by_activity: HashMap<String, Vec<usize>>,
    pub guard: Guard,
    /// Intents that lead into the app, offered where it starts.
    entrances: Vec<CandidateAction>,
    /// For each leader that shares this graph, the screen and action that it is on its way to try.
    pub claims: HashMap<usize, (usize, u64)>,
    /// The labels of the controls that the guard kept back.
    pub spared: BTreeSet<String>,
    /// Swipes across a page since one last did anything.
    idle_page_swipes: u32,
}

impl Graph {
    pub fn new(guard: Guard, entrances: Vec<Action>) -> Graph {
        Graph { guard, entrances: entrances.into_iter().map(untargeted).collect(), ..Graph::default() }
    }

    pub fn attempt(&self, place: StateId, candidate: u64) -> Attempt {
        self.known[self.places[place].known].attempts.get(&candidate).copied().unwrap_or_default()
    }

    pub fn familiarity(&self, place: StateId, candidate: &CandidateAction) -> u32 {
        self.familiarity.get(&self.control(place, candidate)).copied().unwrap_or_default()
    }

    pub fn effort(&self, place: StateId) -> u32 {
        self.effort.get(&self.places[place].screen.activity).copied().unwrap_or_default()
    }

    pub fn barren_kin(&self, place: StateId, candidate: &CandidateAction) -> u32 {
        self.lessons.barren_kin(self.origin(place), candidate)
    }

    fn origin(&self, place: StateId) -> Origin {
        let screen = self.places[place].known;
        Origin { screen, structure: self.known[screen].structure }
    }

    pub fn is_exit(&self, place: StateId, candidate: &CandidateAction) -> bool {
        self.exits.contains(&self.control(place, candidate))
    }

    /// The actions of all screens that no device has tried.
    pub fn untried(&self) -> usize {
        let all = self
            .places
            .node_weights()
            .flat_map(|place| place.candidates.iter().map(|candidate| (place.known, candidate)));
        let untried = all.filter(|(known, candidate)| self.is_untried(*known, candidate));
        untried.map(|(known, candidate)| (known, candidate.key)).collect::<HashSet<_>>().len()
    }

    /// A swipe across a page is a guess, and does not count as left undone.
    pub fn is_untried(&self, known: usize, candidate: &CandidateAction) -> bool {
        candidate.page_swipe().is_none() && !self.known[known].attempts.contains_key(&candidate.key)
    }

    /// The activities in which further screens were no longer told apart.
    pub fn crowded_activities(&self) -> BTreeSet<&str> {
        let crowded = self.by_activity.iter().filter(|(_, screens)| screens.len() >= SCREENS_PER_ACTIVITY);
        crowded.map(|(activity, _)| activity.as_str()).collect()
    }

    pub fn learn(&mut self, position: &mut Position, transition: &Transition) {
        let from = position.here.take();
        let action = &transition.step.action;
        let taken = from
            .as_ref()
            .filter(|here| transition.step.screen.as_ref() == Some(&here.screen))
            .and_then(|here| Some((here.place, here.candidate_of(action)?.clone())));
        let (activities, screens) = (self.by_activity.len(), self.known.len());
        let refusal = self.answers.hear(transition);
        position.here = transition.arrival.map(|screen| self.locate(screen, from.as_ref(), action));
        let arrival = position.here.as_ref().map(|here| here.place);
        let away = position.away.take();

        if *action == Action::Restart {
            self.start = arrival.or(self.start);
        } else if let Some((place, candidate)) = taken {
            if self.attempt(place, candidate.key).count == 0 && !candidate.fills_form {
                let arrival = self.kind_of_arrival(place, arrival, self.known.len() > screens);
                self.lessons.learn(self.origin(place), &candidate, arrival);
            }
            self.count_attempt(
                place,
                &candidate,
                transition,
                self.by_activity.len() > activities,
                self.known.len() > screens,
            );
            let stayed = arrival.is_some_and(|arrival| self.places[arrival].known == self.places[place].known);
            if let Some(attempt) =
                self.known[self.places[place].known].attempts.get_mut(&candidate.key).filter(|_| stayed)
            {
                attempt.changes_state |= action.target().is_some()
                    && action.scroll_direction().is_none()
                    && candidate.page_swipe().is_none()
                    && transition.is_eventful;
            }
            match arrival {
                Some(arrival) => self.connect(place, &candidate, Vec::new(), arrival),
                None if self.attempt(place, candidate.key).was_answered => {}
                None => self.disconnect(place, candidate.key),
            }
            if let Some((refusal, here)) = refusal.zip(position.here.as_ref()) {
                self.reopen_form([place, here.place], here, candidate.key, refusal);
            }
            if arrival.is_none() && !transition.crashed {
                position.away = Some((place, candidate, Vec::new()));
            }
        } else if let Some((place, candidate, mut returns)) = away {
            returns.push(action.clone());
            let attempt = self.known[self.places[place].known].attempts.entry(candidate.key).or_default();
            let is_cancelled = attempt.was_answered && returns[0] != Action::Answer;
            attempt.was_answered |= *action == Action::Answer;
            attempt.was_cancelled |= is_cancelled;
            match arrival {
                _ if transition.crashed => {}
                // The way that routes take is the one with an answer.
                Some(_) if is_cancelled => {}
                Some(arrival) => self.connect(place, &candidate, returns, arrival),
                None => position.away = Some((place, candidate, returns)),
            }
        }
    }

    /// For a leader that has just opened a picker: it chooses something, and cancels the second time.
    pub fn is_answer_due(&self, position: &Position) -> bool {
        position.away.as_ref().is_some_and(|(place, candidate, returns)| {
            returns.is_empty() && !self.attempt(*place, candidate.key).is_yet_to_be_cancelled()
        })
    }

    /// Has the refused fields filled in again, with their new values, and the form sent again.
    fn reopen_form(&mut self, places: [StateId; 2], here: &Here, sender: u64, refusal: Refusal) {
        let screens = places.map(|place| self.places[place].known);
        let fillers = here.candidates.iter().filter(|candidate| candidate.fills_form).map(|candidate| candidate.key);
        for (key, known) in fillers.chain([sender]).cartesian_product(screens) {
            self.known[known].attempts.entry(key).or_default().reopened = Some(refusal);
        }
        for place in self.places.node_weights_mut() {
            for candidate in place.candidates.iter_mut().filter(|candidate| !candidate.is_extra) {
                if let Action::Touch { target, gesture: Gesture::Type { text } } = &mut candidate.action {
                    *text = self.answers.value(&place.screen, *target);
                }
            }
        }
    }

    /// After a step that the leader's device could not take. A few of those, and the action is left alone.
    pub fn give_up(&mut self, position: &mut Position, action: &Action) {
        let Some(here) = std::mem::take(position).here else { return };
        if let Some(candidate) = here.candidate_of(action) {
            let attempt = self.known[self.places[here.place].known].attempts.entry(candidate.key).or_default();
            attempt.failures += 1;
            attempt.crashes |= attempt.failures >= FAILURES_PER_ACTION;
        }
    }

    /// In an app that has ignored several, a page is swiped only if it has no control, or a list that may refresh.
    pub fn is_hopeless_swipe(&self, place: StateId, candidate: &CandidateAction) -> bool {
        let screen = &self.places[place].screen;
        let has_list = || screen.elements.iter().any(|element| is_list(element) || element.scrollable);
        candidate.page_swipe().is_some_and(|towards| {
            self.idle_page_swipes >= IDLE_PAGE_SWIPES
                && form::controls(screen).next().is_some()
                && !(towards == Direction::Down && has_list())
        })
    }

    pub fn place_of(&self, screen: &Screen) -> Option<StateId> {
        self.by_key.get(&(place_key(structure(screen), &candidates(screen, &self.guard, &self.answers)), 0, 0)).copied()
    }

    pub fn known_as(&self, screen: &Screen) -> Option<usize> {
        self.place_of(screen).map(|place| self.places[place].known)
    }

    /// The fewest steps from a restart to a place, by ways that were seen to work and that part none of `crew`.
    pub fn path_from_start(&self, goal: StateId, crew: DeviceSet) -> Option<Vec<Step>> {
        let usable = |way: EdgeReference<Edge>| !way.weight().presumed && self.keeps_together(way, crew);
        let mut steps = Vec::new();
        for (place, way) in self.route(self.start?, goal, usable)? {
            let place = &self.places[place];
            let candidate = place.candidates.iter().find(|candidate| candidate.key == way.candidate)?;
            steps.push(Step { action: candidate.action.clone(), screen: Some(place.screen.clone()) });
            steps.extend(way.returns.iter().cloned().map(Step::anywhere));
        }
        Some(steps)
    }

    pub fn keeps_together(&self, way: EdgeReference<Edge>, crew: DeviceSet) -> bool {
        !self.attempt(way.source(), way.weight().candidate).parted.meets(crew)
    }

    /// Each place on the cheapest route, with the way to take from it.
    pub fn route(
        &self,
        from: StateId,
        goal: StateId,
        usable: impl Fn(EdgeReference<Edge>) -> bool,
    ) -> Option<Vec<(StateId, &Edge)>> {
        let ways = EdgeFiltered::from_fn(&self.places, &usable);
        let (_, places) = petgraph::algo::astar(&ways, from, |place| place == goal, |way| way.weight().cost(), |_| 0)?;
        let hop = |pair: &[StateId]| {
            let ways = self.places.edges_connecting(pair[0], pair[1]).filter(|way| usable(*way));
            Some((pair[0], ways.map(|way| way.weight()).min_by_key(|way| (way.cost(), way.presumed))?))
        };
        places.windows(2).map(hop).collect()
    }

    fn control(&self, place: StateId, candidate: &CandidateAction) -> u64 {
        fingerprint(&(&self.places[place].screen.activity, candidate.key, candidate.above))
    }

    fn kind_of_arrival(&self, from: StateId, to: Option<StateId>, is_new: bool) -> Arrival {
        let known = |place: StateId| self.places[place].known;
        let behind = self.way(from, fingerprint(&Action::Back)).map(|way| known(way.target()));
        match to.map(known) {
            Some(to) if is_new && self.known[..to].iter().all(|old| old.structure != self.known[to].structure) => {
                Arrival::NewStructure
            }
            Some(_) if is_new => Arrival::NewScreen,
            Some(to) if to != known(from) && Some(to) == behind => Arrival::Behind,
            _ => Arrival::Elsewhere,
        }
    }

    fn count_attempt(
        &mut self,
        place: StateId,
        candidate: &CandidateAction,
        transition: &Transition,
        new_activity: bool,
        new_screen: bool,
    ) {
        let (control, known) = (self.control(place, candidate), self.places[place].known);
        let attempt = self.known[known].attempts.entry(candidate.key).or_default();
        let is_first = attempt.count == 0;
        attempt.count += u32::from(!attempt.done.includes(transition.present));
        attempt.done = attempt.done.with(transition.present);
        attempt.parted = attempt.parted.with(transition.parted);
        attempt.crashes |= transition.crashed;
        attempt.reopened = None;
        // It may open its picker only in a state that cannot be seen, such as with rows chosen.
        attempt.was_cancelled |= attempt.was_answered && transition.arrival.is_some();
        attempt.was_idle = !transition.is_eventful;
        attempt.leaves_app = transition.arrival.is_none();
        if !is_first
            || matches!(candidate.action, Action::Back | Action::Wait { .. })
            || candidate.action.scroll_direction().is_some()
        {
            return;
        }
        if candidate.page_swipe().is_some() {
            let [before, after] =
                [transition.step.screen.as_ref(), transition.arrival].map(|it| it.map(|it| wording(it)));
            let is_idle = before == after && transition.toasts.is_empty();
            self.idle_page_swipes = if is_idle { self.idle_page_swipes + 1 } else { 0 };
        }
        *self.effort.entry(self.places[place].screen.activity.clone()).or_default() += 1;
        *self.familiarity.entry(control).or_default() += 1;
        self.exits.extend(transition.arrival.is_none().then_some(control));
        if candidate.fills_form {
            return;
        }
        // A row that opens another list leads on like a new activity. A dialog is as promising as the screen under it.
        // An app of one activity has only new pages to go by.
        let is_page = transition.arrival.and_then(|screen| Some(screen.elements.first()?.bounds == screen.display));
        let leads_on = new_activity
            || new_screen && (candidate.is_own_work || self.by_activity.len() == 1 && is_page == Some(true))
            || new_screen
                && candidate.in_row
                && self.known.last().is_some_and(|new| new.structure == self.known[known].structure);
        let fruitless = if leads_on { 0 } else { self.known[known].fruitless + u32::from(!candidate.is_extra) };
        self.known[known].fruitless = fruitless;
        if let Some(new) = self.known.last_mut().filter(|_| new_screen) {
            new.fruitless = fruitless;
        }
    }

    fn locate(&mut self, screen: &Arc<Screen>, from: Option<&Here>, action: &Action) -> Here {
        let mut found = candidates(screen, &self.guard, &self.answers);
        self.spared.extend(found.forbidden.iter().map(|&target| {
            let label = screen.elements.label(target);
            if label.is_empty() { screen.elements[target].short_id() } else { label }.to_owned()
        }));
        let structure = structure(screen);
        let key = place_key(structure, &found);
        let scrolled =
            from.filter(|from| action.scroll_direction().is_some() && from.screen.activity == screen.activity);
        let depth = match from.filter(|from| from.key == key) {
            Some(from) if scrolled.is_some() && moved(&from.screen, screen) => match action.scroll_direction() {
                Some(direction) if direction.is_forward() => from.depth + 1,
                _ => from.depth.saturating_sub(1),
            },
            Some(from) => from.depth,
            None => 0,
        };
        let page = from.filter(|from| from.key == key).map_or(0, |from| self.page_after(from, action, screen));
        let place = match self.by_key.get(&(key, depth, page)) {
            Some(&place) => place,
            None => {
                let turned_page =
                    |from: &&Here| action.target().is_some_and(|target| touch::is_pager(&from.screen.elements, target));
                let known = match scrolled.filter(|from| !turned_page(from)) {
                    Some(from) => self.places[from.place].known,
                    None => self.recognise(screen, structure, &found.allowed),
                };
                let place = self.places.add_node(ScreenState {
                    screen: screen.clone(),
                    candidates: found.allowed.clone(),
                    known,
                    misses: 0,
                    turned_by: from.filter(|_| page != 0).and_then(|from| from.candidate_of(action)).map(|it| it.key),
                });
                self.by_key.insert((key, depth, page), place);
                self.known[known].places += 1;
                self.known[known].is_filled_in |= !found.progress.is_empty() && !found.progress.contains(&false);
                if let Some(from) = from {
                    self.presume_way_back(place, from.place, action);
                }
                place
            }
        };
        let own = &mut self.places[place].candidates;
        let has_entrances =
            own.last().map(|candidate| candidate.key) == self.entrances.last().map(|candidate| candidate.key);
        if *action == Action::Restart && !has_entrances {
            own.extend(self.entrances.iter().cloned());
        }
        if *action == Action::Restart || has_entrances {
            found.allowed.extend(self.entrances.iter().cloned());
        }
        Here { place, screen: screen.clone(), candidates: found.allowed, key, depth, page }
    }

    /// For a step that left the structure and the controls as they were.
    fn page_after(&self, from: &Here, action: &Action, screen: &Screen) -> u64 {
        let controls =
            from.candidates.iter().filter(|candidate| !candidate.is_extra && candidate.action.target().is_some());
        let may_turn = matches!(action, Action::Touch { gesture: Gesture::Tap | Gesture::Swipe { .. }, .. })
            && controls.count() <= CONTROLS_OF_A_PAGE
            && !screen.elements.iter().any(|element| element.editable || element.checkable);
        if !may_turn || wording(screen) == wording(&from.screen) {
            return from.page;
        }
        let (page, first) = (wording(screen), self.by_key.get(&(from.key, from.depth, 0)));
        let has_room = self.known[self.places[from.place].known].places < PAGES_PER_SCREEN;
        match first {
            Some(&first) if wording(&self.places[first].screen) == page => 0,
            _ if has_room || self.by_key.contains_key(&(from.key, from.depth, page)) => page,
            _ => from.page,
        }
    }

    /// The known screen with this structure and mostly these controls, or a new one.
    fn recognise(&mut self, screen: &Screen, structure: u64, candidates: &[CandidateAction]) -> usize {
        let is_control = |candidate: &&CandidateAction| {
            candidate.action.target().is_some() && candidate.action.scroll_direction().is_none() && !candidate.is_extra
        };
        let likenesses: HashSet<u64> =
            candidates.iter().filter(is_control).map(|candidate| candidate.likeness).collect();
        let siblings = self.by_activity.entry(screen.activity.clone()).or_default();
        let is_alike = |known: &KnownScreen| {
            let shared = known.likenesses.intersection(&likenesses).count();
            known.structure == structure && shared * 2 >= known.likenesses.len() + likenesses.len() - shared
        };
        let alike = siblings.iter().find(|&&known| is_alike(&self.known[known]));
        if let Some(&known) = alike.or(siblings.get(SCREENS_PER_ACTIVITY - 1)) {
            return known;
        }
        siblings.push(self.known.len());
        self.known.push(KnownScreen { structure, likenesses, ..KnownScreen::default() });
        self.known.len() - 1
    }

    /// Without these, every new place would look like a dead end until its own Back had been tried.
    fn presume_way_back(&mut self, place: StateId, from: StateId, action: &Action) {
        let back = fingerprint(&Action::Back);
        let mut presumed = Vec::new();
        // A menu or dialog has closed by the time that what it opened shows.
        if self.places[place].known == self.places[from].known || is_floating(&self.places[from].screen) {
            presumed.extend(
                self.way(from, back).filter(|way| way.weight().returns.is_empty()).map(|way| (back, way.target())),
            );
        } else if action.target().is_some() || *action == Action::Menu {
            presumed.push((back, from));
        }
        if let Some(direction) = action.scroll_direction() {
            let mut candidates = self.places[place].candidates.iter();
            presumed.extend(
                candidates
                    .find(|candidate| candidate.action.scroll_direction() == Some(direction.opposite()))
                    .map(|candidate| (candidate.key, from)),
            );
        }
        for (candidate, to) in presumed {
            self.places.add_edge(place, to, Edge { candidate, returns: Vec::new(), presumed: true });
        }
    }

    pub fn way(&self, place: StateId, candidate: u64) -> Option<EdgeReference<'_, Edge>> {
        self.places.edges(place).find(|way| way.weight().candidate == candidate)
    }

    /// The newest result of an action replaces the older one.
    fn connect(&mut self, from: StateId, candidate: &CandidateAction, returns: Vec<Action>, to: StateId) {
        self.disconnect(from, candidate.key);
        self.places.add_edge(from, to, Edge { candidate: candidate.key, returns, presumed: false });
    }

    fn disconnect(&mut self, from: StateId, candidate: u64) {
        if let Some(way) = self.way(from, candidate).map(|way| way.id()) {
            self.places.remove_edge(way);
        }
    }
}

/// Stays the same while a clock ticks.
fn wording(screen: &Screen) -> u64 {
    fingerprint(&screen.elements.iter().map(|element| without_numbers(&element.text)).collect_vec())
}

/// A menu, dialog or drawer.
fn is_floating(screen: &Screen) -> bool {
    is_small_window(screen) || swipe::open_drawer(&screen.elements).is_some()
}

/// Filling in a form leads from place to place, so that every route to what lies behind it fills it in again.
fn place_key(structure: u64, offers: &Offers) -> u64 {
    let keys: BTreeSet<u64> = offers.allowed.iter().map(|candidate| candidate.key).collect();
    fingerprint(&(structure, keys, &offers.progress, offers.oddness))
}
