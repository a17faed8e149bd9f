//! The actions that a screen offers, each with a key that finds it again when the screen's values have changed.

use std::collections::HashMap;

use itertools::Itertools;

use super::answers::Answers;
use super::extras::extras;
use super::form::Form;
use super::{Guard, values};
use crate::model::form::{dialogs_ok, submit_button};
use crate::model::identity::{fingerprint, is_list, is_popup, is_toolbar, row_of, without_numbers, without_readings};
use crate::model::{Action, Direction, Gesture, Screen, Tree, swipe, touch};

/// Long enough for a splash screen to give way.
const IDLE_WAIT_MS: u64 = 3000;
/// A row cut thinner than this, in dp, by the edge of its list is left until it has been scrolled into view.
const SLIVER_DP: i32 = 24;

#[derive(Clone, Debug)]
pub struct CandidateAction {
    pub action: Action,
    pub key: u64,
    /// Like `key`, with every number masked.
    pub likeness: u64,
    pub in_row: bool,
    /// The key of the same action on the row before. It tells one list from another that has a row of the same name.
    pub above: Option<u64>,
    /// Shared by the actions of a screen that are much the same, as the taps on a list's rows or on a keypad's keys.
    pub kin: u64,
    /// It sets an option, follows a link, holds a button or presses Menu, which seldom leads to more of the app.
    pub is_minor: bool,
    /// It is a tap in a toolbar, menu or drawer, which is where an app keeps the ways to its other parts.
    pub is_signpost: bool,
    /// It fills in more of a form.
    pub fills_form: bool,
    /// It is the main button of a form that is filled in whole, or of a dialog that asks for a date or time.
    pub sends_form: bool,
    /// Its target shows or sends what exploring typed, which the next restart will undo.
    pub is_own_work: bool,
    /// Nothing on the screen asks for it.
    pub is_extra: bool,
}

impl CandidateAction {
    /// The direction of a swipe across the whole screen, which is a mere guess.
    pub fn page_swipe(&self) -> Option<Direction> {
        if let Action::Touch { target: 0, gesture: Gesture::Swipe { towards } } = self.action {
            Some(towards)
        } else {
            None
        }
    }
}

#[derive(Default)]
pub struct Offers {
    pub allowed: Vec<CandidateAction>,
    /// Targets that the guard kept back.
    pub forbidden: Vec<usize>,
    /// Which parts of the screen's form have been filled in.
    pub progress: Vec<bool>,
    /// Which of the odd texts it holds.
    pub oddness: Option<usize>,
}

pub fn untargeted(action: Action) -> CandidateAction {
    let key = fingerprint(&action);
    CandidateAction {
        is_minor: action == Action::Menu,
        action,
        key,
        likeness: key,
        in_row: false,
        above: None,
        kin: key,
        is_signpost: false,
        fills_form: false,
        sends_form: false,
        is_own_work: false,
        is_extra: false,
    }
}

/// A button of a form that is filled in whole is another action than that button of an empty one. So is
/// its main button, after each choice in the form.
pub fn candidates(screen: &Screen, guard: &Guard, answers: &Answers) -> Offers {
    let (tree, form) = (&screen.elements, Form::of(screen));
    let (progress, oddness) = (form.progress(screen, answers), form.oddness(screen));
    let mut offers = Offers { progress, oddness, ..plain_actions(screen, guard, answers) };
    if !guard.shuns(&screen.activity) {
        let extras = extras(screen, guard, &form, answers).into_iter();
        // The keyboard's key may do what a spared button does.
        let is_allowed = |(target, gesture): &(usize, Gesture)| match gesture {
            Gesture::Swipe { .. } if tree[*target].parent.is_none() || swipe::is_drawer(&tree[*target]) => true,
            Gesture::ActionKey if !offers.forbidden.is_empty() => false,
            _ => !guard.forbids(screen, *target),
        };
        let extras = extras.filter(is_allowed).map(|(target, gesture)| extra(tree, target, gesture)).collect_vec();
        offers.allowed.extend(extras.into_iter().unique_by(|candidate| candidate.key));
    }
    // A touch on the page beside an open drawer only closes the drawer. `controls` keeps that page: stored page ids hash it.
    if let Some(page) = swipe::open_drawer(tree).map(|[_, page]| tree.subtree(page)) {
        offers.allowed.retain(|candidate| candidate.action.target().is_none_or(|target| !page.contains(&target)));
    }
    let (is_whole, submit) = (form.is_whole(screen, answers), submit_button(screen));
    for candidate in &mut offers.allowed {
        let Action::Touch { target, gesture } = &candidate.action else { continue };
        let is_tap = *gesture == Gesture::Tap;
        candidate.fills_form =
            (gesture.is_typing() || is_tap) && !candidate.is_extra && form.wants(screen, *target, answers);
        if is_whole && is_tap && form.may_be_sent_by(tree, *target) {
            candidate.key = fingerprint(&(candidate.key, "whole"));
        }
        candidate.is_own_work |= *gesture == Gesture::ActionKey && submit.is_none();
        candidate.sends_form = is_whole && is_tap && submit == Some(*target);
        if candidate.sends_form {
            candidate.key = fingerprint(&(candidate.key, form.choices(tree, *target)));
        }
        candidate.sends_form |= is_tap && confirms_a_date_or_time(screen, *target);
        if oddness.is_some() && is_whole && is_tap && form.is_sent_by(screen, *target) {
            (candidate.key, candidate.is_own_work) = (fingerprint(&(candidate.key, oddness)), true);
        }
    }
    offers
}

fn confirms_a_date_or_time(screen: &Screen, target: usize) -> bool {
    dialogs_ok(screen) == Some(target)
        && screen.elements.iter().any(|it| matches!(it.short_class(), "DatePicker" | "TimePicker"))
}

fn extra(tree: &Tree, target: usize, gesture: Gesture) -> CandidateAction {
    let element = &tree[target];
    let is_page = element.parent.is_none() || swipe::is_drawer(element);
    let is_own_work = !is_page && values::shows_typed_text(tree, target);
    // Which row comes first changes as a list scrolls.
    let is_named = !is_page && (is_own_work || !matches!(gesture, Gesture::Swipe { .. }) || swipe::is_slider(element));
    let label = if is_named && !element.editable { without_numbers(tree.label(target)) } else { String::new() };
    let key = fingerprint(&(&gesture, &element.class, element.short_id(), label));
    CandidateAction { key, likeness: key, is_own_work, is_extra: true, ..untargeted(Action::Touch { target, gesture }) }
}

fn plain_actions(screen: &Screen, guard: &Guard, answers: &Answers) -> Offers {
    if guard.shuns(&screen.activity) {
        return Offers { allowed: vec![untargeted(Action::Back)], ..Offers::default() };
    }
    let tree = &screen.elements;
    let id_counts = tree.iter().map(|element| element.id.as_str()).counts();
    let mut seen: HashMap<u64, u32> = HashMap::new();
    let mut numbered = |key: u64| fingerprint(&(key, *seen.entry(key).and_modify(|count| *count += 1).or_default()));
    let mut candidates = Offers::default();
    let drawer = swipe::open_drawer(tree).map(|[panel, _]| tree.subtree(panel));
    let is_menu = is_popup(screen);
    let mut row_above: HashMap<u64, u64> = HashMap::new();
    for (target, element) in tree.iter().enumerate() {
        let row = row_of(tree, target);
        for gesture in gestures(screen, target, answers) {
            let is_hold = gesture == Gesture::LongTap;
            let action = Action::Touch { target, gesture };
            let scrolls = action.scroll_direction();
            if scrolls.is_none() && guard.forbids(screen, target) {
                candidates.forbidden.push(target);
                continue;
            }
            // Words name an element only where nothing steadier does.
            let link = action.link().and_then(|link| element.link_words(link));
            let label = match row {
                _ if scrolls.is_some() || element.class.ends_with("Spinner") => "",
                Some(row) => tree.label(row),
                None if element.id.is_empty() || id_counts[element.id.as_str()] > 1 => tree.label(target),
                None => "",
            };
            let label = link.as_deref().unwrap_or(label);
            let is_repeated = row.is_some() || tree.scrollable_around(target).is_some();
            let words = if is_repeated { without_readings(label) } else { without_numbers(label) };
            let kind = (action.verb(), scrolls, &element.class, element.short_id());
            let (key, likeness) = (numbered(fingerprint(&(kind, words))), fingerprint(&(kind, without_numbers(label))));
            let is_own_work = scrolls.is_none() && values::shows_typed_text(tree, target);
            let in_row = row.is_some();
            let in_drawer = drawer.as_ref().is_some_and(|drawer| drawer.contains(&target));
            // A drawer ticks the page that is showing.
            let is_option = tree[tree.subtree(target)].iter().any(|part| part.checkable) && !in_drawer;
            let is_minor = scrolls.is_none() && (is_option || link.is_some() || is_hold && row.is_none());
            let is_signpost = !is_minor
                && !is_hold
                && (is_menu || in_drawer || tree.ancestors(target).any(|around| is_toolbar(&tree[around])));
            let around = element.parent.map(|parent| (&tree[parent].class, &tree[parent].id));
            let kin = fingerprint(&(action.verb(), scrolls, &element.class, around, is_minor));
            let above = if in_row { row_above.insert(kin, key) } else { None };
            let plain = CandidateAction { key, likeness, above, ..untargeted(action) };
            candidates.allowed.push(CandidateAction { in_row, kin, is_minor, is_signpost, is_own_work, ..plain });
        }
    }
    if candidates.allowed.is_empty() {
        candidates.allowed.push(untargeted(Action::Wait { ms: IDLE_WAIT_MS }));
    }
    candidates.allowed.extend([Action::Menu, Action::Back].map(untargeted));
    candidates
}

/// Each element that offers anything, with a key that it keeps from screen to screen.
pub fn controls(screen: &Screen) -> Vec<(usize, u64)> {
    let candidates = plain_actions(screen, &Guard::default(), &Answers::default()).allowed;
    let key = |candidate: &CandidateAction, target: usize| match candidate.action.scroll_direction() {
        // Which way it can scroll changes as it does.
        Some(_) => fingerprint(&(&screen.elements[target].class, &screen.elements[target].id)),
        None => candidate.key,
    };
    candidates
        .iter()
        .filter_map(|candidate| candidate.action.target().map(|target| (target, key(candidate, target))))
        .unique_by(|(target, _)| *target)
        .collect()
}

fn gestures(screen: &Screen, target: usize, answers: &Answers) -> Vec<Gesture> {
    let tree = &screen.elements;
    let element = &tree[target];
    if element.hidden || element.disabled || element.bounds.is_empty() || is_spare_part_of_calendar(tree, target) {
        return Vec::new();
    }
    let mut gestures = Vec::new();
    // A framework list takes its rows' taps itself, so it is the list that says whether they can be tapped.
    let list = element.parent.map(|parent| &tree[parent]).filter(|parent| is_list(parent));
    let is_adapter_row = list.is_some_and(|list| list.short_class() != "RecyclerView");
    if element.editable && element.password {
        gestures.push(Gesture::TypePassword { text: None });
    } else if element.editable {
        gestures.push(Gesture::Type { text: answers.value(screen, target) });
    } else if !is_list(element) && !is_tapped_for_its_links(tree, target) {
        gestures.extend((element.clickable || is_adapter_row || swipe::is_slider(element)).then_some(Gesture::Tap));
        gestures.extend(
            (element.long_clickable || list.is_some_and(|list| list.long_clickable)).then_some(Gesture::LongTap),
        );
    }
    if !gestures.is_empty() && (is_sliver(screen, target) || touch::free_point(screen, target).is_none()) {
        gestures.clear();
    }
    let links = (0..element.links.len()).map(|link| Gesture::TapLink { link });
    gestures.extend(links.filter(|link| touch::landing_point(screen, target, link).is_some()));
    gestures.extend(touch::scroll_directions(element).into_iter().map(|direction| Gesture::Scroll { direction }));
    gestures
}

/// Its days, months and years never end, and none of them is the app's. The control in its middle stands for all.
fn is_spare_part_of_calendar(tree: &Tree, target: usize) -> bool {
    let calendar = tree.ancestors(target).find(|&it| matches!(tree[it].short_class(), "DatePicker" | "CalendarView"));
    calendar.is_some_and(|calendar| {
        let controls = tree.subtree(calendar).filter(|&it| tree[it].clickable && !tree[it].disabled).collect_vec();
        !tree[target].editable && controls.get(controls.len() / 2) != Some(&target)
    })
}

/// Old levels say that a text with links takes both kinds of tap, and Compose gives it a wordless control for each.
fn is_tapped_for_its_links(tree: &Tree, target: usize) -> bool {
    let element = &tree[target];
    !element.links.is_empty() && element.clickable && element.long_clickable
        || element.parent.is_some_and(|text| !tree[text].links.is_empty()) && tree.label(target).is_empty()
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
