//! Knows a screen by its visible structure, so that tabs, fragments and dialogs count and clocks do not.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::LazyLock;

use regex::Regex;
use xxhash_rust::xxh3::Xxh3Default;

use super::{Element, Screen, Tree};

const LISTS: [&str; 5] = ["ListView", "GridView", "RecyclerView", "ExpandableListView", "Gallery"];
/// The framework's dialogs share one structure, and only these tell them apart.
const DIALOG_WORDS: [&str; 2] = ["alertTitle", "message"];

/// For use within one process: it is never stored.
pub fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest()
}

/// The activity and the set of paths from the root to each visible element, so that the number of rows does not count.
pub fn structure(screen: &Screen) -> u64 {
    let mut paths = Vec::with_capacity(screen.elements.len());
    let mut visible = BTreeSet::new();
    for element in screen.elements.iter() {
        let words = DIALOG_WORDS.contains(&element.short_id()).then(|| without_numbers(&element.text));
        let path =
            fingerprint(&(element.parent.map(|parent| paths[parent]), &element.class, element.short_id(), words));
        paths.push(path);
        if !element.hidden {
            visible.insert(path);
        }
    }
    fingerprint(&(&screen.activity, visible))
}

pub fn is_list(element: &Element) -> bool {
    LISTS.contains(&element.short_class())
}

/// The row of a list that the element is, or lies in.
pub fn row_of(tree: &Tree, index: usize) -> Option<usize> {
    let mut upwards = std::iter::once(index).chain(tree.ancestors(index));
    upwards.find(|&candidate| tree[candidate].parent.is_some_and(|parent| is_list(&tree[parent])))
}

pub fn without_numbers(text: &str) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").expect("a valid pattern"));
    NUMBER.replace_all(text, "#").to_lowercase()
}

/// Masks times, dates, amounts and long numbers, and keeps the short ones that tell "Row 7" from "Row 8".
pub fn without_readings(text: &str) -> String {
    static READING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\d+([:.,/-]\d+)+|\d{4,}").expect("a valid pattern"));
    READING.replace_all(text, "#").to_lowercase()
}

pub fn is_small_window(screen: &Screen) -> bool {
    screen.elements.first().is_some_and(|root| root.bounds.area() * 10 < screen.display.area() * 9)
}

/// A menu or drop-down, as opposed to an activity or dialog, which always has the framework's content frame.
pub fn is_popup(screen: &Screen) -> bool {
    let tree = &screen.elements;
    // A menu's rows use that id too.
    is_small_window(screen)
        && (0..tree.len()).all(|index| tree[index].id != "android:id/content" || row_of(tree, index).is_some())
}

/// Whether a scroll moved anything. A ticking clock is no movement.
pub fn moved(before: &Screen, after: &Screen) -> bool {
    let layout = |screen: &Screen| {
        let tree = &screen.elements;
        let scrolled = (0..tree.len()).filter(|&index| tree.scrollable_around(index).is_some());
        let words = |index: usize| without_readings(&tree[index].text);
        scrolled.map(|index| (tree[index].bounds.top, tree[index].bounds.left, words(index))).collect::<Vec<_>>()
    };
    layout(before) != layout(after)
}

pub fn is_toolbar(element: &Element) -> bool {
    let class = element.view_class.as_ref().unwrap_or(&element.class);
    ["Toolbar", "ActionBarView", "ActionBarContextView", "ActionMenuView"].iter().any(|end| class.ends_with(end))
        || ["action_bar", "action_bar_container", "split_action_bar", "action_mode_bar", "action_context_bar"]
            .contains(&element.short_id())
        || element.short_id().ends_with("toolbar")
}
