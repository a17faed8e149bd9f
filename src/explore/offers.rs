//! The actions that a screen offers, each with a key that finds it again when the screen's values have changed.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Guard, values};
use crate::screen::identity::{fingerprint, is_list, row_of, without_numbers, without_readings};
use crate::screen::{Action, Gesture, Screen, touch};

/// Long enough for a splash screen to give way.
const IDLE_WAIT_MS: u64 = 3000;
/// A row cut thinner than this, in dp, by the edge of its list is left until it has been scrolled into view.
const SLIVER_DP: i32 = 24;

#[derive(Clone, Debug)]
pub struct Offer {
    pub action: Action,
    pub key: u64,
    /// Like `key`, with every number masked.
    pub likeness: u64,
    pub in_row: bool,
}

#[derive(Default)]
pub struct Offers {
    pub allowed: Vec<Offer>,
    /// Targets that the guard kept back.
    pub forbidden: Vec<usize>,
}

pub fn untargeted(action: Action) -> Offer {
    let key = fingerprint(&action);
    Offer { action, key, likeness: key, in_row: false }
}

pub fn offers(screen: &Screen, guard: &Guard) -> Offers {
    if guard.shuns(&screen.activity) {
        return Offers { allowed: vec![untargeted(Action::Back)], forbidden: Vec::new() };
    }
    let tree = &screen.elements;
    let id_counts = tree.iter().map(|element| element.id.as_str()).counts();
    let mut seen: HashMap<u64, u32> = HashMap::new();
    let mut numbered = |key: u64| fingerprint(&(key, *seen.entry(key).and_modify(|count| *count += 1).or_default()));
    let mut offers = Offers::default();
    for (target, element) in tree.iter().enumerate() {
        let row = row_of(tree, target);
        for gesture in gestures(screen, target) {
            let action = Action::Touch { target, gesture };
            let scrolls = action.scroll_direction();
            if scrolls.is_none() && guard.forbids(screen, target) {
                offers.forbidden.push(target);
                continue;
            }
            // Words name an element only where nothing steadier does.
            let label = match row {
                _ if scrolls.is_some() => "",
                Some(row) => tree.label(row),
                None if element.id.is_empty() || id_counts[element.id.as_str()] > 1 => tree.label(target),
                None => "",
            };
            let is_repeated = row.is_some() || tree.scrollable_around(target).is_some();
            let words = if is_repeated { without_readings(label) } else { without_numbers(label) };
            let kind = (action.verb(), scrolls, &element.class, element.short_id());
            let (key, likeness) = (numbered(fingerprint(&(kind, words))), fingerprint(&(kind, without_numbers(label))));
            offers.allowed.push(Offer { action, key, likeness, in_row: row.is_some() });
        }
    }
    if offers.allowed.is_empty() {
        offers.allowed.push(untargeted(Action::Wait { ms: IDLE_WAIT_MS }));
    }
    offers.allowed.extend([Action::Menu, Action::Back].map(untargeted));
    offers
}

/// Each element that offers anything, with a key that it keeps from screen to screen.
pub fn controls(screen: &Screen) -> Vec<(usize, u64)> {
    let offers = offers(screen, &Guard::default()).allowed;
    let key = |offer: &Offer, target: usize| match offer.action.scroll_direction() {
        // Which way it can scroll changes as it does.
        Some(_) => fingerprint(&(&screen.elements[target].class, &screen.elements[target].id)),
        None => offer.key,
    };
    offers
        .iter()
        .filter_map(|offer| offer.action.target().map(|target| (target, key(offer, target))))
        .unique_by(|(target, _)| *target)
        .collect()
}

fn gestures(screen: &Screen, target: usize) -> Vec<Gesture> {
    let tree = &screen.elements;
    let element = &tree[target];
    if element.hidden || element.disabled || element.bounds.is_empty() {
        return Vec::new();
    }
    let mut gestures = Vec::new();
    // A framework list takes its rows' taps itself, so it is the list that says whether they can be tapped.
    let list = element.parent.map(|parent| &tree[parent]).filter(|parent| is_list(parent));
    let is_adapter_row = list.is_some_and(|list| list.short_class() != "RecyclerView");
    if element.editable && element.password {
        gestures.push(Gesture::TypePassword { text: None });
    } else if element.editable {
        gestures.push(Gesture::Type { text: values::for_field(element) });
    } else if !is_list(element) {
        let is_slider = matches!(element.short_class(), "SeekBar" | "RatingBar");
        gestures.extend((element.clickable || is_adapter_row || is_slider).then_some(Gesture::Tap));
        gestures.extend(
            (element.long_clickable || list.is_some_and(|list| list.long_clickable)).then_some(Gesture::LongTap),
        );
    }
    if !gestures.is_empty() && (is_sliver(screen, target) || touch::free_point(screen, target).is_none()) {
        gestures.clear();
    }
    gestures.extend(touch::scroll_directions(element).into_iter().map(|direction| Gesture::Scroll { direction }));
    gestures
}

fn is_sliver(screen: &Screen, target: usize) -> bool {
    let tree = &screen.elements;
    let Some(around) = tree.scrollable_around(target).map(|scrollable| tree[scrollable].bounds) else { return false };
    let element = &tree[target];
    let at_edge = element.bounds.top <= around.top || element.bounds.bottom >= around.bottom;
    let is_thin = element.bounds.height() * 160 < SLIVER_DP * screen.density as i32;
    let lost_its_label =
        element.full_bounds.is_some_and(|full| full != element.bounds) && tree.label(target).is_empty();
    at_edge && (is_thin || lost_its_label)
}
