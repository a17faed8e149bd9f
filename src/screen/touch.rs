//! Where a finger must go so that it reaches one element and nothing else.

use super::{Direction, Element, Point, Rect, Screen};

/// Eighths of an element's width or height, nearest to its centre first.
const PROBES: [i32; 7] = [4, 3, 5, 2, 6, 1, 7];

/// A point of the element that no other control, system bar or keyboard lies over.
pub fn free_point(screen: &Screen, target: usize) -> Option<Point> {
    let tree = &screen.elements;
    let bounds = visible_bounds(screen, target);
    if bounds.is_empty() || tree[target].hidden {
        return None;
    }
    // Later elements are drawn over earlier ones, and a child takes a touch before its parent.
    let takes_touch = |element: &&Element| !element.hidden && (element.clickable || element.long_clickable);
    let controls = tree[target + 1..].iter().filter(takes_touch).map(|element| element.bounds);
    let covers: Vec<Rect> =
        controls.chain(overlays(screen)).filter(|cover| !cover.intersection(bounds).is_empty()).collect();
    let mut points = PROBES.iter().flat_map(|row| {
        PROBES.map(|column| Point {
            x: bounds.left + bounds.width() * column / 8,
            y: bounds.top + bounds.height() * row / 8,
        })
    });
    points.find(|&point| !covers.iter().any(|cover| cover.contains(point)))
}

/// The innermost control under a point or, failing that, the innermost element.
pub fn element_at(screen: &Screen, point: Point) -> Option<usize> {
    let tree = &screen.elements;
    let under = |index: &usize| !tree[*index].hidden && tree[*index].bounds.contains(point);
    let topmost = || (0..tree.len()).rev().filter(under);
    topmost().find(|&index| tree[index].clickable || tree[index].editable).or_else(|| topmost().next())
}

/// A stroke across most of a scrollable, short enough that one page overlaps the next and no edge gesture starts.
pub fn stroke(screen: &Screen, scrollable: usize, reveal: Direction) -> [[i32; 2]; 2] {
    let mut bounds = visible_bounds(screen, scrollable);
    for overlay in overlays(screen).filter(|overlay| overlay.width() > overlay.height()) {
        if overlay.centre().y < bounds.centre().y {
            bounds.top = bounds.top.max(overlay.bottom);
        } else {
            bounds.bottom = bounds.bottom.min(overlay.top);
        }
    }
    let at = |x: i32, y: i32| [bounds.left + bounds.width() * x / 100, bounds.top + bounds.height() * y / 100];
    match reveal {
        Direction::Down => [at(50, 85), at(50, 15)],
        Direction::Up => [at(50, 15), at(50, 85)],
        Direction::Right => [at(85, 50), at(15, 50)],
        Direction::Left => [at(15, 50), at(85, 50)],
    }
}

/// The sides that a scrollable has, or may have, more content on.
pub fn scroll_directions(element: &Element) -> Vec<Direction> {
    let class = element.short_class();
    let flat = element.bounds.width() > element.bounds.height() * 3;
    match &element.scrolls {
        // A Spinner calls itself scrollable, and a stroke merely opens it.
        _ if !element.scrollable || class == "Spinner" => Vec::new(),
        Some(directions) => directions.clone(),
        None if flat || is_pager(element) || matches!(class, "HorizontalScrollView" | "Gallery") => {
            vec![Direction::Right, Direction::Left]
        }
        None => vec![Direction::Down, Direction::Up],
    }
}

/// Scrolling one of these changes the app's state, so it is no way to look for an element.
pub fn is_pager(element: &Element) -> bool {
    matches!(element.short_class(), "ViewPager" | "ViewPager2" | "NumberPicker" | "Spinner" | "StackView")
}

fn visible_bounds(screen: &Screen, index: usize) -> Rect {
    let bounds = screen.elements[index].bounds;
    if screen.display.is_empty() { bounds } else { bounds.intersection(screen.display) }
}

fn overlays(screen: &Screen) -> impl Iterator<Item = Rect> {
    screen.bars.iter().copied().chain(screen.keyboard)
}
