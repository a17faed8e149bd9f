//! Relations between paired elements that hold on one side only. Positions and sizes are free to differ.

use std::collections::HashSet;

use itertools::Itertools;

use super::outline::{Family, Outline};
use super::{Comparison, Difference, Kind, SIDE_NAMES, by_side};
use crate::screen::{Direction, Rect};

/// A sweep looks no further than this for overlaps, so that a pile of elements costs linear time.
const NEIGHBOURS: usize = 200;

/// `known` holds the differences found so far, whose side effects are not reported again.
pub fn differences(comparison: &Comparison, known: &[Difference]) -> Vec<Difference> {
    let is_subject = |pair: &[usize; 2]| (0..2).all(|side| is_subject(&comparison.outlines[side], pair[side]));
    let pairs = comparison.shown_pairs().filter(is_subject).collect_vec();
    let mut found = reordered(comparison);
    for side in 0..2 {
        let covered = under_system_bars(comparison, side, &pairs);
        let is_measured = !comparison.expected.rough_text;
        let overlaps =
            if is_measured && covered.is_empty() { overlapping(comparison, side, &pairs) } else { Vec::new() };
        let ran_out_of_room = known.iter().any(|difference| difference.worse == Some(side));
        if is_measured && !ran_out_of_room && comparison.outlines[side].screen.keyboard.is_none() {
            found.extend(cut_short(comparison, side, &pairs));
        }
        found.extend(covered.into_iter().chain(overlaps));
    }
    found
}

/// Text and controls, as opposed to backgrounds and whole rows.
fn is_subject(outline: &Outline, index: usize) -> bool {
    let (node, element) = (&outline[index], &outline.tree[index]);
    let is_control = element.clickable || matches!(node.family, Family::Field | Family::Slider);
    node.content
        && (is_control || !node.text.is_empty())
        && element.bounds.area() * 2 < outline.window.area().max(outline.screen.display.area())
}

fn fault(
    comparison: &Comparison,
    attribute: &str,
    side: usize,
    pair: [usize; 2],
    problem: &str,
    others: usize,
) -> Difference {
    let more = if others == 0 {
        String::new()
    } else {
        format!(" The same goes for {}.", crate::text::count(others, "more element"))
    };
    Difference {
        worse: Some(side),
        summary: format!(
            "The {} {problem} on {}, but not on {}.{more}",
            comparison.describe(side, pair[side]),
            SIDE_NAMES[side],
            SIDE_NAMES[1 - side]
        ),
        ..comparison.difference(
            Kind::Layout,
            attribute,
            pair,
            by_side(side, attribute.replace('_', " "), "clear".to_owned()),
        )
    }
}

/// One difference for the screen: all its bars are covered for the same reason.
fn under_system_bars(comparison: &Comparison, side: usize, pairs: &[[usize; 2]]) -> Vec<Difference> {
    let covered = |side: usize, index: usize, share: f32| {
        let outline = &comparison.outlines[side];
        let bounds = outline.tree[index].bounds;
        outline.screen.bars.iter().any(|&bar| {
            let towards_the_bar = if bar.top <= outline.screen.display.top { Direction::Up } else { Direction::Down };
            let scrolls_clear = outline.scrollers(index).any(|scroller| {
                outline.tree[scroller].scrolls.as_ref().is_none_or(|sides| sides.contains(&towards_the_bar))
            });
            !scrolls_clear && covers(bar, bounds) > share
        })
    };
    let hidden = pairs
        .iter()
        .filter(|pair| covered(side, pair[side], 0.4) && !covered(1 - side, pair[1 - side], 0.1))
        .collect_vec();
    let control =
        hidden.iter().filter(|pair| comparison.outlines[side].tree[pair[side]].clickable).min_by_key(|pair| pair[side]);
    let head = control.or(hidden.iter().min_by_key(|pair| pair[side]));
    head.map(|&&pair| fault(comparison, "under_system_bar", side, pair, "lies under a system bar", hidden.len() - 1))
        .into_iter()
        .collect()
}

/// Clipped and squashed elements, one difference for those that share a parent.
fn cut_short(comparison: &Comparison, side: usize, pairs: &[[usize; 2]]) -> Vec<Difference> {
    let (outline, other) = (&comparison.outlines[side], &comparison.outlines[1 - side]);
    let visible_share = |outline: &Outline, index: usize| {
        let element = &outline.tree[index];
        element.full_bounds.map_or(1.0, |full| covers(element.bounds, full))
    };
    let size = |side: usize, index: usize| {
        let bounds = comparison.outlines[side].tree[index].bounds;
        [bounds.width(), bounds.height()].map(|pixels| pixels as f32 / comparison.expected.scales[side])
    };
    let problem = |pair: [usize; 2]| {
        let (index, partner) = (pair[side], pair[1 - side]);
        if outline.is_cut_by_scrolling(index) || other.is_cut_by_scrolling(partner) {
            return None;
        }
        let (own, theirs) = (size(side, index), size(1 - side, partner));
        // Too small to read or to hit. Other words need another width.
        let least = if outline.tree[index].clickable { 20.0 } else { 9.0 };
        let same_words = outline[index].text == other[partner].text;
        let squashed = (0..2).any(|axis| {
            own[axis] < least
                && own[axis] * 2.0 < theirs[axis]
                && (axis == 1 || same_words && outline[index].text.chars().count() != 1)
        });
        if visible_share(outline, index) < 0.7 && visible_share(other, partner) > 0.95 {
            Some(("clipped", "is partly cut off"))
        } else {
            squashed.then_some(("squashed", "is squashed"))
        }
    };
    let faults = pairs.iter().filter_map(|&pair| Some((pair, problem(pair)?))).sorted_by_key(|(pair, _)| pair[side]);
    let mut groups: Vec<(_, usize)> = Vec::new();
    for (pair, problem) in faults {
        let around = |(head, _): &([usize; 2], _)| {
            outline.tree.ancestors(head[side]).take(2).last().map_or(0..0, |around| outline.tree.subtree(around))
        };
        match groups.last_mut() {
            Some((head, others)) if around(head).contains(&pair[side]) => *others += 1,
            _ => groups.push(((pair, problem), 0)),
        }
    }
    groups
        .into_iter()
        .map(|((pair, (attribute, problem)), others)| fault(comparison, attribute, side, pair, problem, others))
        .collect()
}

fn overlapping(comparison: &Comparison, side: usize, pairs: &[[usize; 2]]) -> Vec<Difference> {
    let (outline, other) = (&comparison.outlines[side], &comparison.outlines[1 - side]);
    let bounds = |pair: &[usize; 2]| outline.tree[pair[side]].bounds;
    let from_the_top = pairs.iter().sorted_by_key(|pair| (bounds(pair).top, pair[side])).collect_vec();
    let least = 4.0 * comparison.expected.scales[side];
    let mut collisions = Vec::new();
    for (position, &upper) in from_the_top.iter().enumerate() {
        let below = from_the_top[position + 1..]
            .iter()
            .take(NEIGHBOURS)
            .take_while(|lower| bounds(lower).top < bounds(upper).bottom);
        for &lower in below {
            let common = bounds(upper).intersection(bounds(lower));
            if (common.width().min(common.height()) as f32) < least
                || common.area() * 8 < bounds(upper).area().min(bounds(lower).area())
            {
                continue;
            }
            let [first, second] = if upper[side] < lower[side] { [*upper, *lower] } else { [*lower, *upper] };
            let nested = outline.tree.subtree(first[side]).contains(&second[side]);
            // What floats above a list covers other rows at every scroll position.
            let move_together = (0..2).all(|side| {
                comparison.outlines[side][first[side]].scroller == comparison.outlines[side][second[side]].scroller
            });
            let apart = other.tree[first[1 - side]].bounds.intersection(other.tree[second[1 - side]].bounds).is_empty();
            if !nested && move_together && apart {
                collisions.push([first, second]);
            }
        }
    }
    collisions.sort_by_key(|collision| collision.map(|pair| pair[side]));
    // Collisions that share an element, or repeat in every row, have one cause.
    let (mut seen, mut shapes) = (HashSet::new(), HashSet::new());
    collisions.retain(|collision| {
        let new_elements = collision.map(|pair| seen.insert(pair[side])) == [true; 2];
        let repeats = outline[collision[0][side]].within_item.is_some()
            && !shapes.insert(collision.map(|pair| outline[pair[side]].shape));
        new_elements && !repeats
    });
    let report = |[first, second]: [[usize; 2]; 2]| {
        fault(
            comparison,
            "overlap",
            side,
            first,
            &format!("overlaps the {}", comparison.describe(side, second[side])),
            0,
        )
    };
    collisions.into_iter().map(report).collect()
}

/// Siblings that changed places. It is named after their parent, so that a shuffled list is one piece of noise.
fn reordered(comparison: &Comparison) -> Vec<Difference> {
    let ([first, second], expected) = (&comparison.outlines, &comparison.expected);
    if expected.translated || expected.resized || expected.saved {
        return Vec::new();
    }
    let precedes = |a: Rect, b: Rect| [a.bottom <= b.top, a.right <= b.left && a.top < b.bottom && b.top < a.bottom];
    let swapped = |[a, b]: &[[usize; 2]; 2]| {
        let here = precedes(first.tree[a[0]].bounds, first.tree[b[0]].bounds);
        let there = precedes(second.tree[b[1]].bounds, second.tree[a[1]].bounds);
        here[0] && there[0] || here[1] && there[1]
    };
    let mut found = Vec::new();
    for parents in comparison.shown_pairs() {
        let children =
            first.tree.children(parents[0]).filter_map(|child| Some([child, comparison.matching.partner(0, child)?]));
        let named = children.filter(|&[a, b]| {
            second.tree[b].parent == Some(parents[1])
                && first[a].shown
                && second[b].shown
                && !first.label(a).is_empty()
                && first.label(a) == second.label(b)
        });
        let named = named.collect_vec();
        let neighbours = (0..2).flat_map(|side| {
            let position = |pair: &&[usize; 2]| {
                let bounds = comparison.outlines[side].tree[pair[side]].bounds;
                (bounds.top, bounds.left)
            };
            named.iter().sorted_by_key(position).tuple_windows().flat_map(|(&a, &b)| [[a, b], [b, a]])
        });
        if let Some([a, b]) = neighbours.into_iter().find(swapped) {
            let names = [a, b].map(|pair| comparison.describe(0, pair[0]));
            found.push(Difference {
                summary: format!("The {} comes before the {} on {{a}}, and after it on {{b}}.", names[0], names[1]),
                // Named as for text, by nothing that the order changes.
                kind: Kind::Layout,
                ..comparison.difference(Kind::Text, "order", parents, names.map(|name| format!("{name} first")))
            });
        }
    }
    found
}

/// The share of `inner` that lies within `outer`.
pub fn covers(outer: Rect, inner: Rect) -> f32 {
    outer.intersection(inner).area() as f32 / inner.area().max(1) as f32
}
