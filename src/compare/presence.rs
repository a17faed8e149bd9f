//! Content that only one side shows.

use itertools::Itertools;

use super::outline::{Family, Outline, is_platform_id, union};
use super::{Comparison, Difference, Kind, SIDE_NAMES, by_side, naming};
use crate::screen::Rect;
use crate::screen::identity::is_popup;

/// Content of one side that the other lacks, with nothing that both have in between.
pub struct Absence {
    pub content: Vec<usize>,
    /// The nearest ancestor that the other side has too.
    container: Option<usize>,
    /// The nearest content before and after it that the other side has too.
    fences: [Option<usize>; 2],
    /// The container on the other side that scrolls, and would hold it.
    other_scroller: Option<usize>,
    /// It would lie past an edge at which that container has more to show.
    pub may_be_scrolled_away: bool,
}

pub fn differences(comparison: &Comparison) -> Vec<Difference> {
    let mut found = Vec::new();
    for side in 0..2 {
        let outline = &comparison.outlines[side];
        let unexpected =
            absences(comparison, side).into_iter().filter(|absence| !is_expected(comparison, side, absence));
        // Whatever fills a list is the one cause of all the rows that it lacks.
        let in_one_list = |a: &Absence, b: &Absence| {
            let is_list = a.container.is_some_and(|container| outline[container].family == Family::List);
            is_list && (a.container, a.other_scroller) == (b.container, b.other_scroller)
        };
        #[expect(clippy::result_large_err, reason = "this is how coalesce keeps two items apart")]
        let causes = unexpected.coalesce(|mut a, b| {
            // And so is a lack of room, of all that it pushes out.
            if !in_one_list(&a, &b) && ![&a, &b].iter().all(|absence| is_pushed_out(comparison, side, absence)) {
                return Err((a, b));
            }
            a.content.extend(b.content);
            Ok(a)
        });
        found.extend(causes.map(|absence| report(comparison, side, &absence)));
    }
    // On a page that has lost its room, an icon with no name is far more likely moved than gone.
    if found.iter().any(|difference| difference.worse.is_some()) {
        let is_named = |side: usize, index: usize| {
            let outline = &comparison.outlines[side];
            outline[index].unique_id || !outline.label(index).is_empty()
        };
        found.retain(|it| {
            it.worse.is_some() || (0..2).any(|side| it.elements[side].is_some_and(|index| is_named(side, index)))
        });
    }
    found
}

pub fn absences(comparison: &Comparison, side: usize) -> Vec<Absence> {
    let outline = &comparison.outlines[side];
    let shared = |index: usize| {
        comparison.matching.partner(side, index).is_some_and(|partner| comparison.outlines[1 - side][partner].shown)
    };
    let mut holds_shared = vec![false; outline.len()];
    for index in (0..outline.len()).rev() {
        holds_shared[index] |= outline[index].content && shared(index);
        if let Some(parent) = outline.tree[index].parent {
            holds_shared[parent] |= holds_shared[index];
        }
    }
    let mut absences: Vec<Absence> = Vec::new();
    let (mut fence, mut unfenced) = (None, 0);
    for index in (0..outline.len()).filter(|&index| outline[index].content) {
        if shared(index) {
            absences[unfenced..].iter_mut().for_each(|absence| absence.fences[1] = Some(index));
            (fence, unfenced) = (Some(index), absences.len());
            continue;
        }
        let container = outline.tree.ancestors(index).find(|&ancestor| shared(ancestor));
        let mere_wrapper = holds_shared[index] && outline[index].words().is_empty();
        if mere_wrapper || is_restyling(comparison, side, index, container) {
            continue;
        }
        let same_cause = |last: &Absence| {
            let previous = &outline[last.content[0]];
            (previous.scroller, previous.in_toolbar) == (outline[index].scroller, outline[index].in_toolbar)
                || last.container == container && previous.in_toolbar == outline[index].in_toolbar
        };
        match absences[unfenced..].last_mut() {
            Some(last)
                if same_cause(last)
                    && scope(comparison, side, last.container) == scope(comparison, side, container) =>
            {
                last.content.push(index);
            }
            _ => absences.push(Absence {
                content: vec![index],
                container,
                fences: [fence, None],
                other_scroller: None,
                may_be_scrolled_away: false,
            }),
        }
    }
    for absence in &mut absences {
        look_for_scrolling(comparison, side, absence);
    }
    absences
}

/// The container on the other side whose scrolling would matter to what is inside `container`.
fn scope(comparison: &Comparison, side: usize, container: Option<usize>) -> Option<usize> {
    comparison.outlines[1 - side].scrollers(comparison.matching.partner(side, container?)?).next()
}

/// The element is gone, but the user loses nothing.
fn is_restyling(comparison: &Comparison, side: usize, index: usize, container: Option<usize>) -> bool {
    let (outline, other) = (&comparison.outlines[side], &comparison.outlines[1 - side]);
    let (node, element) = (&outline[index], &outline.tree[index]);
    if comparison.is_platforms_own(side, index) {
        return true;
    }
    if node.words().is_empty() {
        let is_line =
            element.bounds.width().min(element.bounds.height()) as f32 <= 4.0 * comparison.expected.scales[side];
        let platforms = (comparison.expected.other_level || comparison.expected.saved) && is_platform_id(element);
        return is_line && !element.bounds.is_empty()
            || node.family == Family::Image && !element.clickable && platforms;
    }
    // The words moved between an element and the one around it.
    let partner = container.and_then(|container| comparison.matching.partner(side, container));
    !element.clickable && partner.is_some_and(|partner| other[partner].words() == node.words())
}

fn look_for_scrolling(comparison: &Comparison, side: usize, absence: &mut Absence) {
    let (outline, other) = (&comparison.outlines[side], &comparison.outlines[1 - side]);
    let partner = |index: usize| comparison.matching.partner(side, index);
    // A page may scroll only where it does not fit, so a scroller can be known just from the neighbours in it.
    let of_neighbours =
        absence.fences.into_iter().flatten().filter_map(partner).flat_map(|neighbour| other.scrollers(neighbour));
    let unpaired = of_neighbours.filter(|&scroller| comparison.matching.is_free(1 - side, scroller));
    let around =
        absence.container.and_then(partner).into_iter().flat_map(|container| other.scrollers_of_content(container));
    for scroller in around.chain(unpaired).filter(|&scroller| other.hides(scroller) != [false; 2]) {
        let within = other.tree.subtree(scroller);
        let fenced = absence
            .fences
            .map(|fence| fence.and_then(partner).is_some_and(|fence| fence != scroller && within.contains(&fence)));
        let (theirs, ours) =
            (other.hides(scroller), absence.container.map_or([false; 2], |container| outline.may_hide(container)));
        let past_an_edge = match fenced {
            // With nothing in common, one side must be able to scroll towards the other.
            [false, false] if !within.clone().skip(1).any(|index| other[index].content) => false,
            [false, false] => theirs[0] && ours[1] || theirs[1] && ours[0] || theirs[0] && theirs[1],
            [false, true] => theirs[0],
            [true, false] => theirs[1] && !has_room_left(other, scroller),
            // Columns side by side each run out at the edge.
            [true, true] => absence.container.and_then(partner).is_some_and(|container| {
                container != scroller && other.is_cut_by_scrolling(container) && lies_past_the_rest(outline, absence)
            }),
        };
        let past_an_edge = past_an_edge && !would_be_in_view(comparison, side, absence, scroller);
        if past_an_edge || absence.other_scroller.is_none() {
            (absence.other_scroller, absence.may_be_scrolled_away) = (Some(scroller), past_an_edge);
        }
        if past_an_edge {
            return;
        }
    }
}

/// Whether the absence begins or ends its container.
fn lies_past_the_rest(outline: &Outline, absence: &Absence) -> bool {
    let Some(container) = absence.container else { return false };
    absence
        .fences
        .iter()
        .any(|fence| fence.is_none_or(|fence| fence == container || !outline.tree.subtree(container).contains(&fence)))
}

/// For a device that does not say which way a list can scroll: rows that end early are its last.
fn has_room_left(outline: &Outline, scroller: usize) -> bool {
    let view = outline.tree[scroller].bounds;
    let rows = outline.tree.children(scroller).map(|row| outline.tree[row].bounds).collect_vec();
    let (Some(&last), Some(all)) = (rows.last(), rows.iter().copied().reduce(union)) else { return true };
    let sideways = rows.len() > 1 && rows.iter().all(|row| row.top < last.bottom && last.top < row.bottom);
    let room = if sideways {
        view.right - all.right > last.width()
    } else {
        view.bottom - all.bottom > last.height().max(view.height() / 5)
    };
    outline.tree[scroller].scrolls.is_none() && room
}

/// Whether the place that it has beside a neighbour is in view on the other side too.
fn would_be_in_view(comparison: &Comparison, side: usize, absence: &Absence, scroller: usize) -> bool {
    let (tree, other) = (comparison.outlines[side].tree, comparison.outlines[1 - side].tree);
    let view = other[scroller].bounds;
    let neighbours = absence.fences.into_iter().zip([absence.content.first(), absence.content.last()]);
    neighbours
        .filter_map(|(fence, own)| Some((fence?, comparison.matching.partner(side, fence?)?, tree[*own?].bounds)))
        .any(|(fence, partner, own)| {
            let (here, there) = (tree[fence].bounds, other[partner].bounds);
            let place = own.moved(there.left - here.left, there.top - here.top);
            let same_size = (here.width(), here.height()) == (there.width(), there.height());
            // What continues a line is in view wherever that line is, at any size.
            let continues_the_line = (own.top, own.bottom) == (here.top, here.bottom)
                && view.top < there.top
                && there.bottom < view.bottom
                && view.left <= place.left
                && place.right < view.right - own.width();
            partner != scroller
                && other.subtree(scroller).contains(&partner)
                && !comparison.expected.other_font
                && (same_size && place.intersection(view) == place || continues_the_line)
        })
}

fn is_expected(comparison: &Comparison, side: usize, absence: &Absence) -> bool {
    let (outline, other, expected) = (&comparison.outlines[side], &comparison.outlines[1 - side], &comparison.expected);
    let first = absence.content[0];
    let under_keyboard = other.screen.keyboard.is_some()
        && other.screen.keyboard != outline.screen.keyboard
        && absence.fences.contains(&None);
    // Android moves actions between a toolbar and its overflow menu as the room for them changes.
    let overflowed = expected.reflows()
        && (outline[first].in_toolbar && comparison.outlines.iter().any(has_overflow_button)
            || !expected.saved && is_menu(outline) && is_menu(other));
    // It also drops a toolbar's title or icon.
    let is_decoration = |&index: &usize| outline[index].in_toolbar && !outline.tree[index].clickable;
    expected.saved && absence.may_be_scrolled_away
        || expected.reflows() && !expected.saved && absence.content.iter().all(is_decoration)
        || under_keyboard
        || overflowed
        || expected.resized && is_second_pane(comparison, side, absence)
}

fn has_overflow_button(outline: &Outline) -> bool {
    (0..outline.len()).any(|index| outline[index].opens_overflow)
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
fn is_pushed_out(comparison: &Comparison, side: usize, absence: &Absence) -> bool {
    let (outline, other) = (&comparison.outlines[side], &comparison.outlines[1 - side]);
    let partner = |index: Option<usize>| comparison.matching.partner(side, index?);
    let (Some(before), Some(container)) = (partner(absence.fences[0]), partner(absence.container)) else {
        return false;
    };
    let reaches_the_end = |inner: Rect, outer: Rect| {
        let (own, previous) =
            (outline.tree[absence.content[0]].bounds, outline.tree[absence.fences[0].unwrap_or_default()].bounds);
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
        && lies_past_the_rest(outline, absence)
        && reaches_the_end(other.tree[before].bounds, room.unwrap_or_default())
}

fn report(comparison: &Comparison, side: usize, absence: &Absence) -> Difference {
    let outline = &comparison.outlines[side];
    let named = |index: &&usize| outline[**index].labelled_by.is_some() || outline[**index].unique_id;
    let head = *absence.content.iter().find(named).unwrap_or(&absence.content[0]);
    // A row that is absent as a whole counts once, and so does a control with all that it holds.
    let whole =
        |index: usize| outline.row_around(index).filter(|&row| comparison.matching.is_free(side, row)).unwrap_or(index);
    let parts = absence.content.iter().map(|&index| whole(index));
    let parts =
        parts.coalesce(
            |outer, inner| if outline.tree.subtree(outer).contains(&inner) { Ok(outer) } else { Err((outer, inner)) },
        );
    let name = comparison.describe(side, whole(head));
    let subject = match parts.count() - 1 {
        0 => format!("The {name} is"),
        more => format!("The {name} and {more} more beside it are"),
    };
    let pushed_out = is_pushed_out(comparison, side, absence);
    let (here, there) = (SIDE_NAMES[side], SIDE_NAMES[1 - side]);
    let own_scroller = |theirs: usize| {
        comparison
            .matching
            .partner(1 - side, theirs)
            .or(outline[head].scroller)
            .or(absence.container)
            .unwrap_or_default()
    };
    Difference {
        kind: [Kind::Missing, Kind::Extra][side],
        attribute: "presence".to_owned(),
        identity: naming::identity(outline, head, true),
        elements: by_side(side, Some(head), None),
        values: by_side(side, "present".to_owned(), "absent".to_owned()),
        worse: pushed_out.then_some(1 - side),
        needs_scan: absence
            .other_scroller
            .filter(|_| !comparison.expected.saved)
            .map(|theirs| by_side(side, own_scroller(theirs), theirs)),
        summary: if pushed_out {
            format!("{subject} shown on {here}, but on {there} pushed out of a page that does not scroll.")
        } else {
            format!("{subject} on {here} but not on {there}.")
        },
    }
}
