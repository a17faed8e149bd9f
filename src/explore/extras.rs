//! The actions that nothing on a screen asks for, and that a person tries once the plain ones are used up.

use super::answers::Answers;
use super::form::Form;
use super::{Guard, values};
use crate::model::identity::{is_list, is_popup, is_toolbar};
use crate::model::{Direction, Gesture, Screen, Tree, swipe, touch};

/// Of Android's `InputType`.
const MULTI_LINE: u32 = 0x2_0000;
/// Every row of a list has the same ones.
const ROWS_WITH_CUSTOM_ACTIONS: usize = 3;

/// Each with its target.
pub fn extras(screen: &Screen, guard: &Guard, form: &Form, answers: &Answers) -> Vec<(usize, Gesture)> {
    let tree = &screen.elements;
    let usable = || (0..tree.len()).filter(|&index| !tree[index].hidden && !tree[index].disabled);
    let mut swipes = if is_popup(screen) { Vec::new() } else { page_swipes(screen, guard) };
    swipes.extend(usable().filter(|&index| swipe::is_slider(&tree[index])).map(|index| (index, Direction::Right)));
    for row in dismissable_rows(screen) {
        swipes.extend([Direction::Left, Direction::Right].map(|towards| (row, towards)));
    }
    swipes.retain(|&(target, towards)| swipe::stroke(screen, target, towards).is_some());
    let mut extras: Vec<_> = swipes.into_iter().map(|(target, towards)| (target, Gesture::Swipe { towards })).collect();

    let with_actions = usable().filter(|&index| !guard.spares_system && !tree[index].custom_actions.is_empty());
    for (place, target) in with_actions.enumerate() {
        if place < ROWS_WITH_CUSTOM_ACTIONS || values::shows_typed_text(tree, target) {
            extras.extend((0..tree[target].custom_actions.len()).map(|action| (target, Gesture::Custom { action })));
        }
    }

    let is_free = |&&field: &&usize| touch::free_point(screen, field).is_some();
    if form.is_whole(screen, answers) {
        let has_key = |&&field: &&usize| tree[field].input_type.is_none_or(|bits| bits & MULTI_LINE == 0);
        extras.extend(form.fields.last().filter(has_key).filter(is_free).map(|&field| (field, Gesture::ActionKey)));
        let takes_words =
            |&&field: &&usize| !tree[field].password && values::is_plain_word(&answers.value(screen, field));
        let has_password = form.fields.iter().any(|&field| tree[field].password);
        if let Some(&field) = form.fields.iter().filter(is_free).find(takes_words).filter(|_| !has_password) {
            extras.extend(values::odd_texts().map(|text| (field, Gesture::Type { text })));
        }
    }
    extras
}

/// To the next page of an introduction, to open a drawer, and to refresh.
fn page_swipes(screen: &Screen, guard: &Guard) -> Vec<(usize, Direction)> {
    let tree = &screen.elements;
    if tree.first().is_none_or(|root| root.bounds.area() * 10 < screen.display.area() * 4) {
        return Vec::new();
    }
    // On a phone, a swipe from the edge may be Back.
    let drawer = tree.iter().position(swipe::is_drawer).filter(|_| !guard.spares_system);
    let mut swipes = Vec::from_iter(drawer.map(|drawer| (drawer, Direction::Right)));
    if !tree.iter().any(touch::runs_sideways) {
        swipes.push((0, Direction::Left));
        swipes.extend(drawer.is_none().then_some((0, Direction::Right)));
    }
    let is_scrolled = tree.iter().any(|it| it.scrolls.as_ref().is_some_and(|sides| sides.contains(&Direction::Up)));
    // On a wheel, the length of a stroke chooses a value.
    let has_wheel = tree.iter().any(|element| element.short_class() == "NumberPicker");
    swipes.extend((!is_scrolled && !has_wheel).then_some((0, Direction::Down)));
    swipes
}

/// The first wide row of a list that may take a swipe, and the first that shows what exploring typed.
fn dismissable_rows(screen: &Screen) -> Vec<usize> {
    let tree = &screen.elements;
    let is_wide = |&index: &usize| {
        let bounds = tree[index].bounds;
        bounds.width() * 10 >= screen.display.width() * 7 && bounds.height() * 3 <= screen.display.height()
    };
    let in_pager = |index: usize| tree.ancestors(index).any(|around| touch::runs_sideways(&tree[around]));
    let rows = || (0..tree.len()).filter(is_wide).filter(|&row| !tree.label(row).is_empty() && !in_pager(row));
    // A page may take what was typed for its title.
    let has_toolbar = |row: usize| tree.subtree(row).chain(tree.ancestors(row)).any(|it| is_toolbar(&tree[it]));
    let own = rows().find(|&row| values::shows_typed_text(tree, row) && !has_field(tree, row) && !has_toolbar(row));
    let first = rows().find(|&row| tree[row].parent.is_some_and(|list| may_dismiss_rows(tree, list)));
    first.into_iter().chain(own.filter(|&own| Some(own) != first)).collect()
}

/// The framework's own lists cannot. One of Compose is a plain view that scrolls.
fn may_dismiss_rows(tree: &Tree, list: usize) -> bool {
    let element = &tree[list];
    is_list(element) && element.short_class() == "RecyclerView" || element.scrollable && element.short_class() == "View"
}

fn has_field(tree: &Tree, index: usize) -> bool {
    tree[tree.subtree(index)].iter().any(|element| element.editable)
}
