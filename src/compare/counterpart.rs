//! Decides whether a pair is sure enough to act on.

use std::iter::{once, successors};

use super::outline::Outline;
use super::words::equivalent;
use super::{Comparison, Counterpart};

pub fn find(comparison: &Comparison, target: usize) -> Counterpart {
    let Some(partner) =
        partner_or_stand_in(comparison, target).filter(|&partner| comparison.outlines[1][partner].shown)
    else {
        return Counterpart::Absent;
    };
    if is_another_row(comparison, target) {
        Counterpart::Absent
    } else if comparison.matching.is_tied(0, target) || has_uncounted_twins(comparison, target) {
        Counterpart::Ambiguous
    } else {
        Counterpart::Found(partner)
    }
}

/// A wrapper that only one side has is tapped through the label that it holds.
fn partner_or_stand_in(comparison: &Comparison, target: usize) -> Option<usize> {
    let (outline, matching) = (&comparison.outlines[0], &comparison.matching);
    let label =
        outline[target].labelled_by.filter(|&label| outline.tree[target].clickable && !outline.tree[label].clickable);
    matching.partner(0, target).or_else(|| matching.partner(0, label?))
}

/// A row in the same place that reads differently is worth comparing, but the right one may be a scroll away.
fn is_another_row(comparison: &Comparison, target: usize) -> bool {
    let ([first, second], expected) = (&comparison.outlines, &comparison.expected);
    let Some(row) = first.row_around(target) else { return false };
    let Some(partner) = comparison.matching.partner(0, row) else { return false };
    let reads_the_same = second.tree.subtree(partner).any(|index| {
        [second[index].words(), &second[index].description]
            .iter()
            .any(|words| equivalent(first.label(row), words, expected))
    });
    let between_pairs = (0..2).all(|end| match (first[row].siblings[end], second[partner].siblings[end]) {
        (Some(a), Some(b)) => comparison.matching.partner(0, a) == Some(b) && first.label(a) == second.label(b),
        (None, None) => !first.may_hide_beside(row)[end] && !second.may_hide_beside(partner)[end],
        _ => false,
    });
    let renamed = expected.other_build && between_pairs;
    !(reads_the_same || renamed || expected.translated && second[partner].labelled_by.is_some())
}

/// Identical siblings can be told apart only by counting, which fails when the sides have different numbers of them.
fn has_uncounted_twins(comparison: &Comparison, target: usize) -> bool {
    once(target).chain(comparison.outlines[0].tree.ancestors(target)).any(|index| {
        let Some(partner) = comparison.matching.partner(0, index) else { return false };
        let pair = [index, partner];
        let runs = [0, 1].map(|side| twins(&comparison.outlines[side], pair[side], comparison.expected.translated));
        let counts = runs.map(|[before, after]| before.count + after.count);
        // Where one end of the run is out of view, counting from the other is still right.
        let counted_from = |end: usize| {
            runs[0][end].count == runs[1][end].count
                && runs.iter().any(|run| run[1 - end].open)
                && runs.iter().all(|run| !run[end].scrolled)
        };
        counts[0] != counts[1] && !counted_from(0) && !counted_from(1)
    })
}

#[derive(Clone, Copy)]
struct Twins {
    count: usize,
    /// The run may go on out of view.
    open: bool,
    /// The run goes on out of view, for all that is known of the device's scroll position.
    scrolled: bool,
}

/// The identical siblings directly before the element, and directly after it.
fn twins(outline: &Outline, index: usize, translated: bool) -> [Twins; 2] {
    let looks = |index: usize| if translated { outline[index].shape } else { outline[index].signature };
    [0, 1].map(|end| {
        let siblings = successors(Some(index), |&sibling| outline[sibling].siblings[end]);
        let run: Vec<usize> = siblings.take_while(|&sibling| looks(sibling) == looks(index)).collect();
        // A last row that is cut short has lost some of its children, and no longer looks like the others.
        let beyond = outline[run[run.len() - 1]].siblings[end];
        let open = outline.may_hide_beside(index)[end]
            && beyond.is_none_or(|next| translated || outline.is_cut_by_scrolling(next));
        let position_known = outline.scrollers(index).any(|scroller| outline.tree[scroller].scrolls.is_some());
        Twins { count: run.len() - 1, open, scrolled: open && (end == 1 || position_known && !translated) }
    })
}
