//! What exploration has learnt: the places in the app, the ways between them, and who has tried what.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use petgraph::stable_graph::{EdgeReference, NodeIndex, StableDiGraph};
use petgraph::visit::{EdgeFiltered, EdgeRef};

use super::offers::{Offer, offers, untargeted};
use super::{Crew, Guard};
use crate::screen::identity::{fingerprint, moved, structure};
use crate::screen::{Action, Screen, Step, touch};

/// An app that keeps making new screens in one activity is not followed beyond this many.
const SCREENS_PER_ACTIVITY: usize = 200;
/// Coming back from another app is slow, so such a way counts as this many more steps for each return.
const RETURN_COST: u32 = 4;

const FAILURES_PER_ACTION: u32 = 3;

pub type PlaceId = NodeIndex;

/// A screen at one scroll position, with one set of controls.
pub struct Place {
    pub screen: Arc<Screen>,
    pub offers: Vec<Offer>,
    /// Index of the screen that it is a view of.
    pub known: usize,
    /// How often a way here has led elsewhere, since something was last tried here.
    pub misses: u32,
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
}

#[derive(Clone, Copy, Default)]
pub struct Attempt {
    pub count: u32,
    pub done: Crew,
    /// The followers that parted from the leader here.
    pub parted: Crew,
    /// Or cannot be done at all.
    pub crashes: bool,
    failures: u32,
    pub leaves_app: bool,
    /// It changed the screen without leaving it, as adding to a cart or typing does.
    pub changes_state: bool,
}

pub struct Way {
    pub offer: u64,
    /// What it took to come back, when the action left the app.
    returns: Vec<Action>,
    /// Expected rather than seen, as that Back undoes a step.
    presumed: bool,
}

impl Way {
    pub fn cost(&self) -> u32 {
        1 + RETURN_COST * self.returns.len() as u32
    }
}

/// Where one leader is.
#[derive(Default)]
pub struct Position {
    pub here: Option<Here>,
    /// The action that left the app, and the returns tried so far.
    away: Option<(PlaceId, Offer, Vec<Action>)>,
}

pub struct Here {
    pub place: PlaceId,
    pub screen: Arc<Screen>,
    /// With targets on `screen`, which may differ in its values from the place's own.
    pub offers: Vec<Offer>,
    key: u64,
    /// Scrolls that moved only content that offers nothing.
    depth: u32,
}

impl Here {
    /// Whatever text is typed, it is the same action.
    pub fn offer_of(&self, action: &Action) -> Option<&Offer> {
        let essence = |action: &Action| (action.verb(), action.target(), action.scroll_direction());
        let is_intent = matches!(action, Action::Start { .. } | Action::Broadcast { .. });
        self.offers
            .iter()
            .find(|offer| if is_intent { offer.action == *action } else { essence(&offer.action) == essence(action) })
    }

    pub fn step(&self, action: Action) -> Step {
        Step { action, screen: Some(self.screen.clone()) }
    }
}

/// What became of a step.
pub struct Lesson<'a> {
    pub step: &'a Step,
    /// None outside the app.
    pub arrival: Option<&'a Arc<Screen>>,
    pub crashed: bool,
    /// Whether anything could be seen to happen.
    pub is_eventful: bool,
    pub present: Crew,
    pub parted: Crew,
}

#[derive(Default)]
pub struct Graph {
    pub places: StableDiGraph<Place, Way>,
    pub known: Vec<KnownScreen>,
    /// Where the last restart led.
    pub start: Option<PlaceId>,
    /// How often each control has been tried anywhere in its activity.
    familiarity: HashMap<u64, u32>,
    by_key: HashMap<(u64, u32), PlaceId>,
    by_activity: HashMap<String, Vec<usize>>,
    pub guard: Guard,
    /// Intents that lead into the app, offered where it starts.
    entrances: Vec<Offer>,
    /// For each leader that shares this graph, the screen and action that it is on its way to try.
    pub claims: HashMap<usize, (usize, u64)>,
    /// The labels of the controls that the guard kept back.
    pub spared: BTreeSet<String>,
}

impl Graph {
    pub fn new(guard: Guard, entrances: Vec<Action>) -> Graph {
        Graph { guard, entrances: entrances.into_iter().map(untargeted).collect(), ..Graph::default() }
    }

    pub fn attempt(&self, place: PlaceId, offer: u64) -> Attempt {
        self.known[self.places[place].known].attempts.get(&offer).copied().unwrap_or_default()
    }

    pub fn familiarity(&self, place: PlaceId, offer: &Offer) -> u32 {
        self.familiarity.get(&self.control(place, offer)).copied().unwrap_or_default()
    }

    /// The actions of all screens that no device has tried.
    pub fn untried(&self) -> usize {
        let all = self.places.node_weights().flat_map(|place| place.offers.iter().map(|offer| (place.known, offer)));
        let untried = all.filter(|(known, offer)| !self.known[*known].attempts.contains_key(&offer.key));
        untried.map(|(known, offer)| (known, offer.key)).collect::<HashSet<_>>().len()
    }

    /// The activities in which further screens were no longer told apart.
    pub fn crowded_activities(&self) -> BTreeSet<&str> {
        let crowded = self.by_activity.iter().filter(|(_, screens)| screens.len() >= SCREENS_PER_ACTIVITY);
        crowded.map(|(activity, _)| activity.as_str()).collect()
    }

    pub fn learn(&mut self, position: &mut Position, lesson: &Lesson) {
        let from = position.here.take();
        let action = &lesson.step.action;
        let taken = from
            .as_ref()
            .filter(|here| lesson.step.screen.as_ref() == Some(&here.screen))
            .and_then(|here| Some((here.place, here.offer_of(action)?.clone())));
        let (activities, screens) = (self.by_activity.len(), self.known.len());
        position.here = lesson.arrival.map(|screen| self.locate(screen, from.as_ref(), action));
        let arrival = position.here.as_ref().map(|here| here.place);
        let away = position.away.take().filter(|_| !lesson.crashed);

        if *action == Action::Restart {
            self.start = arrival.or(self.start);
        } else if let Some((place, offer)) = taken {
            self.count_attempt(place, &offer, lesson, self.by_activity.len() > activities, self.known.len() > screens);
            let stayed = arrival.is_some_and(|arrival| self.places[arrival].known == self.places[place].known);
            if let Some(attempt) = self.known[self.places[place].known].attempts.get_mut(&offer.key).filter(|_| stayed)
            {
                attempt.changes_state |=
                    action.target().is_some() && action.scroll_direction().is_none() && lesson.is_eventful;
            }
            match arrival {
                Some(arrival) => self.connect(place, &offer, Vec::new(), arrival),
                None => self.disconnect(place, offer.key),
            }
            if arrival.is_none() && !lesson.crashed {
                position.away = Some((place, offer, Vec::new()));
            }
        } else if let Some((place, offer, mut returns)) = away {
            returns.push(action.clone());
            match arrival {
                Some(arrival) => self.connect(place, &offer, returns, arrival),
                None => position.away = Some((place, offer, returns)),
            }
        }
    }

    /// After a step that the leader's device could not take. A few of those, and the action is left alone.
    pub fn give_up(&mut self, position: &mut Position, action: &Action) {
        let Some(here) = std::mem::take(position).here else { return };
        if let Some(offer) = here.offer_of(action) {
            let attempt = self.known[self.places[here.place].known].attempts.entry(offer.key).or_default();
            attempt.failures += 1;
            attempt.crashes |= attempt.failures >= FAILURES_PER_ACTION;
        }
    }

    pub fn place_of(&self, screen: &Screen) -> Option<PlaceId> {
        self.by_key.get(&(place_key(structure(screen), &offers(screen, &self.guard).allowed), 0)).copied()
    }

    pub fn known_as(&self, screen: &Screen) -> Option<usize> {
        self.place_of(screen).map(|place| self.places[place].known)
    }

    /// The fewest steps from a restart to a place, by ways that were seen to work and that part none of `crew`.
    pub fn path_from_start(&self, goal: PlaceId, crew: Crew) -> Option<Vec<Step>> {
        let usable = |way: EdgeReference<Way>| !way.weight().presumed && self.keeps_together(way, crew);
        let mut steps = Vec::new();
        for (place, way) in self.route(self.start?, goal, usable)? {
            let place = &self.places[place];
            let offer = place.offers.iter().find(|offer| offer.key == way.offer)?;
            steps.push(Step { action: offer.action.clone(), screen: Some(place.screen.clone()) });
            steps.extend(way.returns.iter().cloned().map(Step::anywhere));
        }
        Some(steps)
    }

    pub fn keeps_together(&self, way: EdgeReference<Way>, crew: Crew) -> bool {
        !self.attempt(way.source(), way.weight().offer).parted.meets(crew)
    }

    /// Each place on the cheapest route, with the way to take from it.
    pub fn route(
        &self,
        from: PlaceId,
        goal: PlaceId,
        usable: impl Fn(EdgeReference<Way>) -> bool,
    ) -> Option<Vec<(PlaceId, &Way)>> {
        let ways = EdgeFiltered::from_fn(&self.places, &usable);
        let (_, places) = petgraph::algo::astar(&ways, from, |place| place == goal, |way| way.weight().cost(), |_| 0)?;
        let hop = |pair: &[PlaceId]| {
            let ways = self.places.edges_connecting(pair[0], pair[1]).filter(|way| usable(*way));
            Some((pair[0], ways.map(|way| way.weight()).min_by_key(|way| (way.cost(), way.presumed))?))
        };
        places.windows(2).map(hop).collect()
    }

    fn control(&self, place: PlaceId, offer: &Offer) -> u64 {
        fingerprint(&(&self.places[place].screen.activity, offer.key))
    }

    fn count_attempt(&mut self, place: PlaceId, offer: &Offer, lesson: &Lesson, new_activity: bool, new_screen: bool) {
        let (control, known) = (self.control(place, offer), self.places[place].known);
        let attempt = self.known[known].attempts.entry(offer.key).or_default();
        let is_first = attempt.count == 0;
        attempt.count += u32::from(!attempt.done.includes(lesson.present));
        attempt.done = attempt.done.with(lesson.present);
        attempt.parted = attempt.parted.with(lesson.parted);
        attempt.crashes |= lesson.crashed;
        attempt.leaves_app = lesson.arrival.is_none();
        if !is_first
            || matches!(offer.action, Action::Back | Action::Wait { .. })
            || offer.action.scroll_direction().is_some()
        {
            return;
        }
        *self.familiarity.entry(control).or_default() += 1;
        // A row that opens another list leads on like a new activity. A dialog is as promising as the screen under it.
        let leads_on = new_activity
            || new_screen
                && offer.in_row
                && self.known.last().is_some_and(|new| new.structure == self.known[known].structure);
        let fruitless = if leads_on { 0 } else { self.known[known].fruitless + 1 };
        self.known[known].fruitless = fruitless;
        if let Some(new) = self.known.last_mut().filter(|_| new_screen) {
            new.fruitless = fruitless;
        }
    }

    fn locate(&mut self, screen: &Arc<Screen>, from: Option<&Here>, action: &Action) -> Here {
        let mut found = offers(screen, &self.guard);
        self.spared.extend(found.forbidden.iter().map(|&target| {
            let label = screen.elements.label(target);
            if label.is_empty() { screen.elements[target].short_id() } else { label }.to_owned()
        }));
        let structure = structure(screen);
        let key = place_key(structure, &found.allowed);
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
        let place = match self.by_key.get(&(key, depth)) {
            Some(&place) => place,
            None => {
                let turned_page =
                    |from: &&Here| action.target().is_some_and(|target| touch::is_pager(&from.screen.elements[target]));
                let known = match scrolled.filter(|from| !turned_page(from)) {
                    Some(from) => self.places[from.place].known,
                    None => self.recognise(screen, structure, &found.allowed),
                };
                let place = self.places.add_node(Place {
                    screen: screen.clone(),
                    offers: found.allowed.clone(),
                    known,
                    misses: 0,
                });
                self.by_key.insert((key, depth), place);
                self.known[known].places += 1;
                if let Some(from) = from {
                    self.presume_way_back(place, from.place, action);
                }
                place
            }
        };
        let own = &mut self.places[place].offers;
        let has_entrances = own.last().map(|offer| offer.key) == self.entrances.last().map(|offer| offer.key);
        if *action == Action::Restart && !has_entrances {
            own.extend(self.entrances.iter().cloned());
        }
        if *action == Action::Restart || has_entrances {
            found.allowed.extend(self.entrances.iter().cloned());
        }
        Here { place, screen: screen.clone(), offers: found.allowed, key, depth }
    }

    /// The known screen with this structure and mostly these controls, or a new one.
    fn recognise(&mut self, screen: &Screen, structure: u64, offers: &[Offer]) -> usize {
        let is_control = |offer: &&Offer| offer.action.target().is_some() && offer.action.scroll_direction().is_none();
        let likenesses: HashSet<u64> = offers.iter().filter(is_control).map(|offer| offer.likeness).collect();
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
    fn presume_way_back(&mut self, place: PlaceId, from: PlaceId, action: &Action) {
        let back = fingerprint(&Action::Back);
        let mut presumed = Vec::new();
        if self.places[place].known == self.places[from].known {
            presumed.extend(
                self.way(from, back).filter(|way| way.weight().returns.is_empty()).map(|way| (back, way.target())),
            );
        } else if action.target().is_some() || *action == Action::Menu {
            presumed.push((back, from));
        }
        if let Some(direction) = action.scroll_direction() {
            let mut offers = self.places[place].offers.iter();
            presumed.extend(
                offers
                    .find(|offer| offer.action.scroll_direction() == Some(direction.opposite()))
                    .map(|offer| (offer.key, from)),
            );
        }
        for (offer, to) in presumed {
            self.places.add_edge(place, to, Way { offer, returns: Vec::new(), presumed: true });
        }
    }

    pub fn way(&self, place: PlaceId, offer: u64) -> Option<EdgeReference<'_, Way>> {
        self.places.edges(place).find(|way| way.weight().offer == offer)
    }

    /// The newest result of an action replaces the older one.
    fn connect(&mut self, from: PlaceId, offer: &Offer, returns: Vec<Action>, to: PlaceId) {
        self.disconnect(from, offer.key);
        self.places.add_edge(from, to, Way { offer: offer.key, returns, presumed: false });
    }

    fn disconnect(&mut self, from: PlaceId, offer: u64) {
        if let Some(way) = self.way(from, offer).map(|way| way.id()) {
            self.places.remove_edge(way);
        }
    }
}

fn place_key(structure: u64, offers: &[Offer]) -> u64 {
    fingerprint(&(structure, offers.iter().map(|offer| offer.key).collect::<BTreeSet<_>>()))
}
