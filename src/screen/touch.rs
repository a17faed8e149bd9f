//! Where a finger must go so that it reaches one element and nothing else.

use super::{Action, Direction, Element, Gesture, Point, Rect, Screen};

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

/// Where a point lies in an element, in thousandths of its width and height, which carries over to other screens.
fn spot_of(bounds: Rect, point: Point) -> [i32; 2] {
    let share = |offset: i32, length: i32| (i64::from(offset) * 1000 / i64::from(length.max(1))) as i32;
    [
        share(point.x.saturating_sub(bounds.left), bounds.width()),
        share(point.y.saturating_sub(bounds.top), bounds.height()),
    ]
}

/// The reverse of `spot_of`, kept on the display.
pub fn point_of(screen: &Screen, target: usize, spot: [i32; 2]) -> Point {
    let (bounds, display) = (screen.elements[target].bounds, screen.display);
    let along = |start: i32, length: i32, share: i32, end: i32| {
        (i64::from(start) + i64::from(length) * i64::from(share) / 1000).clamp(0, i64::from(end.max(1)) - 1) as i32
    };
    Point {
        x: along(bounds.left, bounds.width(), spot[0], display.right),
        y: along(bounds.top, bounds.height(), spot[1], display.bottom),
    }
}

/// Whether a touch at this point goes to this element.
pub fn reaches(screen: &Screen, point: Point, target: usize) -> bool {
    element_at(screen, point) == Some(target) && !overlays(screen).any(|overlay| overlay.contains(point))
}

pub fn tap_at(screen: &Screen, target: usize, point: Point) -> Action {
    Action::Touch { target, gesture: Gesture::TapAt { spot: spot_of(screen.elements[target].bounds, point) } }
}

/// Scrolls the element or what it lies in. Where nothing says that it scrolls, the finger is drawn across the element.
pub fn scroll_at(screen: &Screen, target: usize, direction: Direction) -> Action {
    let tree = &screen.elements;
    match Some(target).filter(|&target| tree[target].scrollable).or(tree.scrollable_around(target)) {
        Some(target) => Action::Touch { target, gesture: Gesture::Scroll { direction } },
        None => {
            let [from, to] = stroke(screen, target, direction).map(|[x, y]| Point { x, y });
            drag(screen, target, from, to)
        }
    }
}

/// Along a list it is a scroll, so that every device moves by a page of its own.
pub fn drag(screen: &Screen, target: usize, from: Point, to: Point) -> Action {
    let (tree, direction) = (&screen.elements, Direction::revealed_by(from, to));
    let scrolls_that_way = |&index: &usize| {
        scroll_directions(&tree[index]).iter().any(|&own| own == direction || own == direction.opposite())
    };
    match std::iter::once(target).chain(tree.ancestors(target)).find(scrolls_that_way) {
        Some(target) => Action::Touch { target, gesture: Gesture::Scroll { direction } },
        None => {
            let [from, to] = [from, to].map(|point| spot_of(tree[target].bounds, point));
            Action::Touch { target, gesture: Gesture::Drag { from, to } }
        }
    }
}
