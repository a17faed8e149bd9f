//! Where a finger goes for a swipe, which unlike a scroll nothing on the screen announces.

use itertools::Itertools;

use super::touch::{overlays, runs_sideways, visible_bounds};
use super::{Direction, Element, Point, Screen, Tree};

/// Across the stroke, in hundredths of the target, the likeliest first.
const LINES: [i32; 7] = [50, 35, 65, 25, 75, 15, 85];

pub fn is_slider(element: &Element) -> bool {
    matches!(element.short_class(), "SeekBar" | "RatingBar")
}

pub fn is_drawer(element: &Element) -> bool {
    element.short_class() == "DrawerLayout"
}

/// The panel and the page of a drawer, while it is open. They come in either order, and only the page has the full width.
pub fn open_drawer(tree: &Tree) -> Option<[usize; 2]> {
    let drawer = tree.iter().position(is_drawer)?;
    let shown = tree.children(drawer).filter(|&part| !tree[part].hidden && !tree[part].bounds.is_empty());
    let [panel, page] = shown.sorted_by_key(|&part| tree[part].bounds.width()).collect_array()?;
    let width = tree[drawer].bounds.width();
    (tree[panel].bounds.width() < width && tree[page].bounds.width() == width).then_some([panel, page])
}

/// None where every stroke would begin on another control, and work that instead.
pub fn stroke(screen: &Screen, target: usize, towards: Direction) -> Option<[Point; 2]> {
    let (tree, bounds) = (&screen.elements, visible_bounds(screen, target));
    let [start, end] = match () {
        _ if is_slider(&tree[target]) => [50, 100],
        _ if is_drawer(&tree[target]) => [0, 80],
        _ if towards.is_sideways() => [12, 88],
        _ => [25, 85],
    };
    let at = |along: i32, across: i32| {
        let along = if towards.is_forward() { along } else { 100 - along };
        let [x, y] = if towards.is_sideways() { [along, across] } else { [across, along] };
        let within = |length: i32, share: i32| (length * share / 100).clamp(1, (length - 2).max(1));
        Point { x: bounds.left + within(bounds.width(), x), y: bounds.top + within(bounds.height(), y) }
    };
    let takes_over = |element: &Element, [from, to]: [Point; 2]| {
        // A finger that leaves a button does not press it.
        // These lists press a row for it, and the row does not say so.
        let is_row = element.parent.is_some_and(|list| {
            tree[target].parent.is_none() && ["ListView", "GridView"].iter().any(|end| tree[list].class.ends_with(end))
        });
        let is_pressed = (element.clickable || element.long_clickable || is_row) && element.bounds.contains(to);
        let is_dragged = element.editable || element.checkable || is_slider(element) || runs_sideways(element);
        !element.hidden && element.bounds.contains(from) && (is_pressed || is_dragged)
    };
    let is_free = |&line: &[Point; 2]| {
        !overlays(screen).any(|overlay| overlay.contains(line[0]))
            && (is_drawer(&tree[target]) || !tree[target + 1..].iter().any(|element| takes_over(element, line)))
    };
    LINES.into_iter().map(|across| [at(start, across), at(end, across)]).find(is_free).filter(|_| !bounds.is_empty())
}
