//! The parts of a screen that make up a form, and what the keyboard hides of them.

use serde::{Deserialize, Serialize};

use super::identity::{is_list, is_popup};
use super::{Direction, Element, Rect, Screen};

pub fn is_field(element: &Element) -> bool {
    element.editable && !element.hidden
}

pub fn focused_field(screen: &Screen) -> Option<usize> {
    screen.elements.iter().position(|element| is_field(element) && element.focused)
}

/// What can be tapped, fields apart.
pub fn controls(screen: &Screen) -> impl DoubleEndedIterator<Item = usize> {
    let tree = &screen.elements;
    (0..tree.len()).filter(move |&index| {
        let element = &tree[index];
        let is_row = element.parent.is_some_and(|parent| is_list(&tree[parent]));
        (element.clickable || is_row) && !element.hidden && !element.editable && !is_list(element)
    })
}

/// The positive button of the framework's dialog. Dialogs share its id, and nothing else.
pub fn dialogs_ok(screen: &Screen) -> Option<usize> {
    screen.elements.iter().position(|element| element.id == "android:id/button1")
}

/// The largest control below the fields. Among those as large, it is the first that follows all boxes and drop-downs, if
/// any does. A dialog confirms with its last.
pub fn submit_button(screen: &Screen) -> Option<usize> {
    let tree = &screen.elements;
    let fields_end = tree.iter().filter(|element| is_field(element)).map(|field| field.bounds.centre().y).max()?;
    let is_choice = |index: usize| tree[index].checkable || tree[index].class.ends_with("Spinner");
    let last_choice = controls(screen).rfind(|&index| is_choice(index));
    let mut below = controls(screen).filter(|&index| tree[index].bounds.top >= fields_end && !is_choice(index)).rev();
    let rank = |&index: &usize| (tree[index].bounds.area(), Some(index) > last_choice);
    if is_popup(screen) { below.next() } else { below.max_by_key(rank) }
}

/// What could be neither seen nor scrolled to while the keyboard was open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnderKeyboard {
    /// The one being typed into.
    pub field: bool,
    pub submit_button: bool,
}

impl UnderKeyboard {
    /// From one screen with its keyboard, and just after that has closed. None unless a field has the focus.
    pub fn of(open: &Screen, closed: &Screen) -> Option<UnderKeyboard> {
        let (keyboard, field) = (open.keyboard?, focused_field(closed).filter(|_| open.activity == closed.activity)?);
        let can_scroll = |element: &Element| match &element.scrolls {
            Some(sides) => sides.contains(&Direction::Down),
            None => element.scrollable,
        };
        // A phone cuts bounds off at the keyboard, so any part that shows counts.
        let shows = |bounds: Rect| !bounds.is_empty() && bounds.top < keyboard.top;
        let is_hidden = |index: usize| {
            let own = &closed.elements[index];
            let is_same = |other: usize| {
                let element = &open.elements[other];
                (&element.class, &element.id, element.focused) == (&own.class, &own.id, own.focused)
                    && open.elements.label(other) == closed.elements.label(index)
            };
            !open.elements.iter().any(can_scroll)
                && !(0..open.elements.len()).any(|other| is_same(other) && shows(open.elements[other].bounds))
        };
        Some(UnderKeyboard { field: is_hidden(field), submit_button: submit_button(closed).is_some_and(is_hidden) })
    }
}
