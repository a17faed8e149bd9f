//! Pairs the elements of two screens, from the surest evidence to the weakest.
//!
//! Keys that are unique on both sides give the first pairs (`anchors`). Those settle the containers around them and
//! the like siblings between them (`structure`). What is left is scored and solved as an assignment (`assignment`),
//! in rounds, so that each round's pairs are context for the next.

mod anchors;
mod assignment;
mod evidence;
mod structure;

use std::cell::RefCell;
use std::collections::HashMap;

use itertools::Itertools;

use super::expected::Expected;
use super::outline::{Outline, hash};

/// The least score that each round accepts.
const ROUNDS: [f32; 6] = [7.0, 5.5, 4.5, 3.5, 3.5, 3.5];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matching {
    partners: [Vec<Option<usize>>; 2],
    /// Elements that were paired although another candidate was as good.
    tied: [Vec<bool>; 2],
}

impl Matching {
    /// The element of the other screen that is paired with element `index` of screen `side`.
    pub fn partner(&self, side: usize, index: usize) -> Option<usize> {
        self.partners[side][index]
    }

    /// In the first screen's order.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.partners[0].iter().enumerate().filter_map(|(a, b)| Some([a, (*b)?]))
    }

    pub fn unpaired(&self, side: usize) -> impl Iterator<Item = usize> {
        (0..self.partners[side].len()).filter(move |&index| self.is_free(side, index))
    }

    pub(super) fn is_tied(&self, side: usize, index: usize) -> bool {
        self.tied[side][index]
    }

    pub(super) fn is_free(&self, side: usize, index: usize) -> bool {
        self.partners[side][index].is_none()
    }

    fn link(&mut self, a: usize, b: usize) {
        if self.is_free(0, a) && self.is_free(1, b) {
            (self.partners[0][a], self.partners[1][b]) = (Some(b), Some(a));
        }
    }
}

pub(super) fn pair(outlines: &[Outline; 2], expected: &Expected) -> Matching {
    // Ties are broken by order, so the sides are put in an order of their own: then it cannot matter which leads.
    let [a, b] = outlines.each_ref();
    let swapped = hash(a.screen) > hash(b.screen);
    let mut matching = Matcher::new(if swapped { [b, a] } else { [a, b] }, expected).run();
    if swapped {
        matching.partners.reverse();
        matching.tied.reverse();
    }
    matching
}

struct Matcher<'a> {
    outlines: [&'a Outline<'a>; 2],
    expected: &'a Expected,
    /// The app's ids were renamed or obfuscated anew, so that an equal id means nothing.
    ids_renamed: bool,
    /// Every round asks how alike the same words are.
    similarities: RefCell<HashMap<u64, f32>>,
    matching: Matching,
}

impl<'a> Matcher<'a> {
    fn new(outlines: [&'a Outline<'a>; 2], expected: &'a Expected) -> Self {
        let matching = Matching {
            partners: outlines.map(|outline| vec![None; outline.len()]),
            tied: outlines.map(|outline| vec![false; outline.len()]),
        };
        Matcher {
            outlines,
            expected,
            ids_renamed: expected.other_build && anchors::ids_were_renamed(outlines),
            similarities: RefCell::default(),
            matching,
        }
    }

    fn run(mut self) -> Matching {
        self.link_anchors();
        let windows =
            self.outlines.map(|outline| outline.tree.roots().filter(|&root| !outline[root].system).exactly_one().ok());
        if let [Some(a), Some(b)] = windows
            && !self.outlines[0][a].content
            && !self.outlines[1][b].content
        {
            self.matching.link(a, b);
        }
        let mut changed = true;
        let mut last_round = f32::INFINITY;
        for least_score in ROUNDS {
            if (0..2).any(|side| self.matching.unpaired(side).next().is_none()) || !changed && least_score == last_round
            {
                break;
            }
            if changed {
                self.link_containers();
                self.link_siblings();
            }
            changed = self.link_by_assignment(least_score);
            last_round = least_score;
        }
        if changed {
            self.link_siblings();
        }
        self.matching
    }

    /// For two subtrees of one shape.
    fn link_subtrees(&mut self, a: usize, b: usize) {
        for (a, b) in self.outlines[0].tree.subtree(a).zip(self.outlines[1].tree.subtree(b)) {
            self.matching.link(a, b);
        }
    }
}
