//! Relations between paired elements that hold on one side only. Positions and sizes are free to differ.

use std::collections::HashSet;

use itertools::Itertools;

use super::outline::{Family, Item, Outline};
use super::{Compared, Comparison, Difference, Rule, SIDE_NAMES, by_side, naming};
use crate::model::{Direction, Kind, Rect};

/// A sweep looks no further than this for overlaps, so that a pile of elements costs linear time.
const NEIGHBOURS: usize = 200;

/// The side effects of what has been found so far are not reported again.
pub fn compare(comparison: &Comparison, found: &mut Compared) {
    let is_subject = |pair: &[usize; 2]| (0..2).all(|side| is_subject(&comparison.outlines[side], pair[side]));
    let pairs = comparison.shown_pairs().filter(is_subject).collect_vec();
    let ran_out_of_room =
        [0, 1].map(|side| found.differences.iter().any(|it| it.worse == Some(side) && it.kind != Kind::State));
    let unmeasured = comparison.expected.rough_text.then_some(Rule::NoFonts);
    reordered(comparison, found);
    for (side, ran_out_of_room) in ran_out_of_room.into_iter().enumerate() {
        let under_keyboard = comparison.outlines[side].screen.keyboard.map(|_| Rule::UnderKeyboard);
        for difference in cut_short(comparison, side, &pairs) {
            found.add(difference, unmeasured.or(under_keyboard).or(ran_out_of_room.then_some(Rule::SideEffect)));
        }
        let is_covered = under_system_bars(comparison, side, &pairs, found);
        for (difference, rule) in overlapping(comparison, side, &pairs) {
            found.add(difference, rule.or(unmeasured).or(is_covered.then_some(Rule::SideEffect)));
        }
    }
}

/// Text and controls, as opposed to backgrounds and whole rows.
fn is_subject(outline: &Outline, index: usize) -> bool {
    let (node, element) = (&outline[index], &outline.tree[index]);
    let is_control = element.clickable || matches!(node.family, Family::Field | Family::Slider);
    node.content
        && (is_control || !node.text.is_empty())
        && element.bounds.area() * 2 < outline.window.area().max(outline.screen.display.area())
}

/// For elements with one cause. It is named after the first.
fn fault(comparison: &Comparison, attribute: &str, side: usize, pairs: &[[usize; 2]], problem: &str) -> Difference {
    let values = by_side(side, attribute.replace('_', " "), "clear".to_owned());
    Difference {
        worse: Some(side),
        summary: format!(
            "The {} {problem} on {}, but not on {}.{}",
            comparison.describe(side, pairs[0][side]),
            SIDE_NAMES[side],
            SIDE_NAMES[1 - side],
            naming::in_all(comparison.outlines[side].tree, pairs.iter().map(|pair| pair[side]))
        ),
        ..comparison.difference(Kind::Layout, attribute, pairs[0], values)
    }
}

/// One difference for the screen: all its bars are covered for the same reason. Returns whether there is one.
fn under_system_bars(comparison: &Comparison, side: usize, pairs: &[[usize; 2]], found: &mut Compared) -> bool {
    // None when it is clear of the bars, and else whether scrolling would clear it.
    let covered = |side: usize, index: usize, share: f32| {
        let outline = &comparison.outlines[side];
        let bar = outline.screen.bars.iter().find(|&&bar| covers(bar, outline.tree[index].bounds) > share)?;
        let towards_the_bar = if bar.top <= outline.screen.display.top { Direction::Up } else { Direction::Down };
        Some(outline.scrollers(index).any(|scroller| {
            outline.tree[scroller].scrolls.as_ref().is_none_or(|sides| sides.contains(&towards_the_bar))
        }))
    };
    let hidden = |scrolls_clear: bool| {
        let is_hidden = |pair: &[usize; 2]| {
            let other = covered(1 - side, pair[1 - side], 0.1);
            covered(side, pair[side], 0.4) == Some(scrolls_clear) && other.is_none_or(|theirs| theirs && !scrolls_clear)
        };
        let controls_first = |pair: &[usize; 2]| (!comparison.outlines[side].tree[pair[side]].clickable, pair[side]);
        let pairs = pairs.iter().copied().filter(is_hidden).sorted_by_key(controls_first).collect_vec();
        (!pairs.is_empty()).then(|| fault(comparison, "under_system_bar", side, &pairs, "lies under a system bar"))
    };
    if let Some(difference) = hidden(true) {
        found.add(difference, Some(Rule::ScrollsClear));
    }
    hidden(false).map(|difference| found.add(difference, None)).is_some()
}

// In dp.
pub const LEAST_TO_READ: f32 = 9.0;
const LEAST_TO_HIT: f32 = 20.0;

/// For an element's width or height on the two sides.
pub fn is_squashed(own: f32, theirs: f32, least: f32) -> bool {
    own < least && own * 2.0 < theirs
}

/// Clipped and squashed elements, one difference for those that lie together or are of one kind.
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
        let least = if outline.tree[index].clickable { LEAST_TO_HIT } else { LEAST_TO_READ };
        // Other words need another width.
        let same_words = outline[index].text == other[partner].text;
        let squashed = (0..2).any(|axis| {
            is_squashed(own[axis], theirs[axis], least)
                && (axis == 1 || same_words && outline[index].text.chars().count() != 1)
        });
        if visible_share(outline, index) < 0.7 && visible_share(other, partner) > 0.95 {
            Some(("clipped", "is partly cut off"))
        } else {
            squashed.then_some(("squashed", "is squashed"))
        }
    };
    let faults = pairs.iter().filter_map(|&pair| Some((pair, problem(pair)?))).sorted_by_key(|(pair, _)| pair[side]);
    let mut groups: Vec<(Vec<[usize; 2]>, _)> = Vec::new();
    for (pair, problem) in faults {
        let has_one_cause = |head: usize| {
            let around = outline.tree.ancestors(head).take(2).last();
            around.is_some_and(|around| outline.tree.subtree(around).contains(&pair[side]))
                || naming::noun(&outline.tree[head]) == naming::noun(&outline.tree[pair[side]])
        };
        match groups.iter_mut().find(|(members, _)| has_one_cause(members[0][side])) {
            Some((members, _)) => members.push(pair),
            None => groups.push((vec![pair], problem)),
        }
    }
    groups
        .into_iter()
        .map(|(pairs, (attribute, problem))| fault(comparison, attribute, side, &pairs, problem))
        .collect()
}

fn overlapping(comparison: &Comparison, side: usize, pairs: &[[usize; 2]]) -> Vec<(Difference, Option<Rule>)> {
    let (outline, other) = (&comparison.outlines[side], &comparison.outlines[1 - side]);
    let bounds = |pair: &[usize; 2]| outline.tree[pair[side]].bounds;
    let from_the_top = pairs.iter().sorted_by_key(|pair| (bounds(pair).top, pair[side])).collect_vec();
    let least = 4.0 * comparison.expected.scales[side];
    let (mut collisions, mut floating) = (Vec::new(), None);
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
            } else if !nested && apart {
                floating.get_or_insert([first, second]);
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
            &[first],
            &format!("overlaps the {}", comparison.describe(side, second[side])),
        )
    };
    let floating = floating.map(|collision| (report(collision), Some(Rule::FloatsOverList)));
    collisions.into_iter().map(|collision| (report(collision), None)).chain(floating).collect()
}

/// Siblings that changed places. It is named after their parent, so that a shuffled list is one piece of noise.
fn reordered(comparison: &Comparison, found: &mut Compared) {
    let ([first, second], expected) = (&comparison.outlines, &comparison.expected);
    let precedes = |a: Rect, b: Rect| [a.bottom <= b.top, a.right <= b.left && a.top < b.bottom && b.top < a.bottom];
    let swapped = |[a, b]: &[[usize; 2]; 2]| {
        let here = precedes(first.tree[a[0]].bounds, first.tree[b[0]].bounds);
        let there = precedes(second.tree[b[1]].bounds, second.tree[a[1]].bounds);
        here[0] && there[0] || here[1] && there[1]
    };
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
            // Another size may rearrange a page, but not the rows of a column.
            let in_a_column = (0..2).all(|side| {
                let outline = &comparison.outlines[side];
                outline[a[side]].item == Some(Item::Row)
                    && named.iter().map(|row| outline.tree[row[side]].bounds.left).all_equal()
            });
            let is_expected = expected.translated || expected.saved || expected.resized && !in_a_column;
            let difference = Difference {
                summary: format!("The {} comes before the {} on {{a}}, and after it on {{b}}.", names[0], names[1]),
                // Named as for text, by nothing that the order changes.
                kind: Kind::Layout,
                ..comparison.difference(Kind::Text, "order", parents, names.map(|name| format!("{name} first")))
            };
            found.add(difference, is_expected.then_some(Rule::ExpectedOrder));
        }
    }
}

/// The share of `inner` that lies within `outer`.
pub fn covers(outer: Rect, inner: Rect) -> f32 {
    outer.intersection(inner).area() as f32 / inner.area().max(1) as f32
}
