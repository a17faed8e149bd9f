//! Content that one side lacks because it has less room, by Android's design or for want of one.

use super::absence::{Absence, lies_past_the_rest};
use super::outline::{Family, Outline};
use super::{Compared, Comparison, Rule};
use crate::model::identity::{fingerprint, is_popup};
use crate::model::touch::is_pager;
use crate::model::{Element, Kind, Rect, Tree};

/// The rule that sets all of an absence aside.
pub fn excuse(comparison: &Comparison, side: usize, absence: &Absence) -> Option<Rule> {
    let (outline, other, expected) = (&comparison.outlines[side], &comparison.outlines[1 - side], &comparison.expected);
    let under_keyboard = other.screen.keyboard.is_some()
        && other.screen.keyboard != outline.screen.keyboard
        && absence.matched_neighbours.contains(&None);
    if expected.saved && absence.may_be_scrolled_away {
        Some(Rule::ScrolledAway)
    } else if under_keyboard {
        Some(Rule::UnderKeyboard)
    } else if expected.resized && is_second_pane(comparison, side, absence) {
        Some(Rule::SecondPane)
    } else {
        (expected.reflows() && absence.content.iter().all(|&index| peeps_in(outline, index))).then_some(Rule::NextPage)
    }
}

/// Whether Android may have shared out this content between toolbar and menu in another way on each side.
pub fn is_shared_out(comparison: &Comparison, side: usize, absence: &Absence) -> bool {
    let (outlines, expected) = (&comparison.outlines, &comparison.expected);
    expected.reflows()
        && (outlines[side][absence.content[0]].in_toolbar || !expected.saved && outlines.iter().all(is_menu))
}

/// For one element of such content. An action that is not set aside is looked for in the menu while it is confirmed.
pub fn excuse_shared_out(comparison: &Comparison, side: usize, index: usize) -> Option<Rule> {
    let (outline, other, expected) = (&comparison.outlines[side], &comparison.outlines[1 - side], &comparison.expected);
    if !outline[index].in_toolbar {
        return is_on_other_toolbar(comparison, side, index).then_some(Rule::ToolbarOverflow);
    }
    if expected.saved {
        return comparison.outlines.iter().any(has_overflow_button).then_some(Rule::ToolbarOverflow);
    }
    let within = outline.tree.ancestors(index).take_while(|&around| outline[around].in_toolbar);
    if !within.chain([index]).any(|part| outline.tree[part].clickable) {
        return (expected.resized || is_crowded(other)).then_some(Rule::ToolbarTitle);
    }
    let cannot_be_looked_for = expected.translated || outline.label(index).is_empty();
    (outline[index].opens_overflow || cannot_be_looked_for && has_overflow_button(other))
        .then_some(Rule::ToolbarOverflow)
}

/// For an item of an open menu. In another language, the actions can only be counted.
fn is_on_other_toolbar(comparison: &Comparison, side: usize, index: usize) -> bool {
    let Some(toolbars) = &comparison.expected.toolbars else { return true };
    let total = |side: usize| toolbars[side].len() + menu_items(&comparison.outlines[side]).count();
    let label = comparison.outlines[side].label(index);
    if comparison.expected.translated || label.is_empty() {
        total(1 - side) >= total(side)
    } else {
        toolbars[1 - side].iter().any(|action| action == label)
    }
}

/// The names of the controls in a screen's toolbars, other than the button of the menu.
pub fn toolbar_actions(outline: &Outline) -> Vec<String> {
    let is_action =
        |&index: &usize| outline[index].in_toolbar && outline.tree[index].clickable && !outline[index].opens_overflow;
    (0..outline.len()).filter(is_action).map(|index| outline.label(index).to_owned()).collect()
}

pub fn menu_items<'a>(outline: &'a Outline) -> impl Iterator<Item = &'a str> {
    (0..outline.len()).map(|index| outline[index].words()).filter(|words| !words.is_empty())
}

fn has_overflow_button(outline: &Outline) -> bool {
    (0..outline.len()).any(|index| outline[index].opens_overflow)
}

/// Android drops a toolbar's title and icon to make room for its controls.
fn is_crowded(outline: &Outline) -> bool {
    let in_toolbar = (0..outline.len()).filter(|&index| outline[index].in_toolbar && outline[index].content);
    let controls = in_toolbar.filter(|&index| outline.tree[index].clickable || outline[index].family == Family::Field);
    controls.map(|index| i64::from(outline.tree[index].bounds.width())).sum::<i64>() * 2
        > i64::from(outline.window.width())
}

/// Whether the element is on a page that shows only as a strip at a pager's edge.
fn peeps_in(outline: &Outline, index: usize) -> bool {
    let tree = outline.tree;
    std::iter::once(index).chain(tree.ancestors(index)).any(|page| {
        tree[page].parent.filter(|&parent| is_pager(tree, parent)).is_some_and(|pager| {
            let (page, pager) = (tree[page].bounds, tree[pager].bounds);
            page.right < pager.centre().x && page.left <= pager.left
                || page.left > pager.centre().x && page.right >= pager.right
        })
    })
}

fn is_menu(outline: &Outline) -> bool {
    let mut content = (0..outline.len()).filter(|&index| !outline[index].words().is_empty());
    is_popup(outline.screen) && content.all(|index| outline[index].id == "title")
}

/// A wide screen may show beside a page what a narrow one shows after it.
fn is_second_pane(comparison: &Comparison, side: usize, absence: &Absence) -> bool {
    let outline = &comparison.outlines[side];
    let first = absence.content[0];
    let pane = outline
        .tree
        .ancestors(first)
        .take_while(|&ancestor| Some(ancestor) != absence.container)
        .last()
        .unwrap_or(first);
    let (pane, window) = (outline.tree[pane].bounds, outline.window);
    comparison.width_in_dp(side) > comparison.width_in_dp(1 - side)
        && pane.height() * 3 > window.height() * 2
        && pane.width() * 6 < window.width() * 5
}

/// Whether the other side simply ran out of room before it.
pub fn is_pushed_out(comparison: &Comparison, side: usize, absence: &Absence) -> bool {
    let (outline, other) = (&comparison.outlines[side], &comparison.outlines[1 - side]);
    let partner = |index: Option<usize>| comparison.matching.partner(side, index?);
    let (Some(before), Some(container)) = (partner(absence.matched_neighbours[0]), partner(absence.container)) else {
        return false;
    };
    let reaches_the_end = |inner: Rect, outer: Rect| {
        let (own, previous) = (
            outline.tree[absence.content[0]].bounds,
            outline.tree[absence.matched_neighbours[0].unwrap_or_default()].bounds,
        );
        if own.top >= previous.bottom {
            outer.bottom - inner.bottom < own.bottom - previous.bottom
        } else {
            own.left >= previous.right && outer.right - inner.right < own.right - previous.right
        }
    };
    let room = other
        .tree
        .ancestors(container)
        .chain([container])
        .map(|index| other.tree[index].bounds)
        .reduce(Rect::intersection);
    comparison.expected.reflows()
        && !comparison.expected.saved
        && outline.tree[absence.content[0]].bounds.area() * 2 < outline.window.area()
        && absence.other_scroller.is_none()
        && other.scrollers(container).next().is_none()
        && (lies_past_the_rest(outline, absence) || lies_below_the_rest(comparison, side, absence))
        && reaches_the_end(other.tree[before].bounds, room.unwrap_or_default())
}

/// The tree's order need not be the screen's: Compose's `Scaffold` lists its top bar after the page.
fn lies_below_the_rest(comparison: &Comparison, side: usize, absence: &Absence) -> bool {
    let outline = &comparison.outlines[side];
    let top = outline.tree[absence.content[0]].bounds.top;
    let within = absence.container.map_or(0..0, |container| outline.tree.subtree(container));
    let mut shared =
        within.skip(1).filter(|&index| outline[index].content && !comparison.matching.is_free(side, index));
    shared.all(|index| outline.tree[index].bounds.bottom <= top)
}

/// The faults of an element that has too little room for what it shows.
const WANT_OF_ROOM: [&str; 3] = ["cut_off", "clipped", "squashed"];

/// A key that such a fault in a list shares with its like in every other row: rows have one layout, whichever page
/// shows them.
pub fn tight_column(attribute: &str, tree: &Tree, element: usize) -> Option<u64> {
    let list = tree.get(element).and_then(|_| tree.scrollable_around(element))?;
    let names = [list, element].map(|part| (&tree[part].class, &tree[part].id));
    WANT_OF_ROOM.contains(&attribute).then(|| fingerprint(&(attribute, names)))
}

/// A field that holds this many characters takes several lines more where there is less room.
const LONG_INPUT: usize = 150;

/// Sets aside what such a field crowds out, unless that is a control.
pub fn excuse_long_input(comparison: &Comparison, found: &mut Compared) {
    let trees = comparison.outlines.each_ref().map(|outline| outline.tree);
    let is_long = |element: &Element| element.editable && element.text.chars().count() >= LONG_INPUT;
    if comparison.expected.reflows() && trees.iter().all(|tree| tree.iter().any(is_long)) {
        found.set_aside_where(Rule::LongInput, |difference| {
            let is_control = |side: usize| {
                let parts = difference.elements[side].map_or(0..0, |element| trees[side].subtree(element));
                trees[side][parts].iter().any(|part| part.clickable && !part.editable)
            };
            matches!(difference.kind, Kind::Missing | Kind::Extra | Kind::Layout) && !(0..2).any(is_control)
        });
    }
}
