//! Pairs that need no context, because something about them is unique on both sides.

use std::collections::HashMap;

use super::Matcher;
use super::evidence::compatible;
use crate::compare::outline::{Outline, hash, is_platform_id};
use crate::compare::words::without_numbers;

impl Matcher<'_> {
    pub(super) fn link_anchors(&mut self) {
        // Whole subtrees that read the same. The item around one counts, since "On" says little without its row.
        let subtrees = unique_pairs(self.outlines, |outline, index| {
            let named = outline[index].labelled_by.is_some() || outline.tree[index].parent.is_none();
            named.then(|| hash((outline[index].signature, item_label(outline, index))))
        });
        for [a, b] in subtrees {
            if self.matching.is_free(0, a) && self.matching.is_free(1, b) {
                self.link_subtrees(a, b);
            }
        }
        let ids_renamed = self.ids_renamed;
        self.link_unique(|outline, index| {
            let trusted = !outline[index].id.is_empty() && (!ids_renamed || is_platform_id(&outline.tree[index]));
            // In a list, an id is unique only until the next row that has it scrolls in.
            let row = outline.row_around(index).map(|row| outline.label(row));
            trusted.then(|| hash((outline[index].id, row)))
        });
        self.link_unique(|outline, index| Some(hash((own_words(outline, index)?, item_label(outline, index)))));
        self.link_unique(|outline, index| {
            let heads_its_item = outline[index].within_item.is_none_or(|item| outline[item].labelled_by == Some(index));
            Some(hash(own_words(outline, index)?)).filter(|_| heads_its_item)
        });
        self.link_unique(|outline, index| {
            let words = own_words(outline, index).filter(|words| words.contains(char::is_alphabetic))?;
            let in_item = outline[index].within_item.is_some_and(|item| item != index);
            (!in_item && outline[index].scroller.is_none()).then(|| hash(without_numbers(words)))
        });
    }

    fn link_unique(&mut self, key: impl Fn(&Outline, usize) -> Option<u64>) {
        if (0..2).any(|side| self.matching.unpaired(side).next().is_none()) {
            return;
        }
        for [a, b] in unique_pairs(self.outlines, key) {
            let nodes = [&self.outlines[0][a], &self.outlines[1][b]];
            if nodes[0].system == nodes[1].system && compatible(nodes[0].family, nodes[1].family) {
                self.matching.link(a, b);
            }
        }
    }
}

/// True when most elements that kept their words changed their id, or when no control kept its id.
pub(super) fn ids_were_renamed(outlines: [&Outline; 2]) -> bool {
    let has_id =
        |outline: &Outline, index: usize| !outline[index].id.is_empty() && !is_platform_id(&outline.tree[index]);
    let same_words =
        unique_pairs(outlines, |outline, index| own_words(outline, index).filter(|_| has_id(outline, index)).map(hash));
    let renamed = same_words.iter().filter(|&&[a, b]| outlines[0][a].id != outlines[1][b].id).count();
    let [a, b] = outlines.map(|outline| {
        let controls = (0..outline.len()).filter(|&index| outline[index].content && has_id(outline, index));
        controls.map(|index| outline[index].id).collect::<std::collections::HashSet<_>>()
    });
    renamed >= 2 && renamed * 2 > same_words.len() || a.len().min(b.len()) >= 2 && a.is_disjoint(&b)
}

fn own_words<'a>(outline: &'a Outline, index: usize) -> Option<&'a str> {
    Some(outline[index].words()).filter(|words| !words.is_empty())
}

fn item_label<'a>(outline: &'a Outline, index: usize) -> &'a str {
    outline.label(outline[index].within_item.unwrap_or(index))
}

/// The pairs whose key occurs exactly once on each side, in the first side's order.
fn unique_pairs(outlines: [&Outline; 2], key: impl Fn(&Outline, usize) -> Option<u64>) -> Vec<[usize; 2]> {
    let mut seen: HashMap<u64, ([usize; 2], [usize; 2])> = HashMap::new();
    for (side, outline) in outlines.into_iter().enumerate() {
        for index in 0..outline.len() {
            if let Some(key) = key(outline, index) {
                let (counts, pair) = seen.entry(key).or_default();
                counts[side] += 1;
                pair[side] = index;
            }
        }
    }
    let mut pairs: Vec<_> = seen.into_values().filter(|(counts, _)| *counts == [1, 1]).map(|(_, pair)| pair).collect();
    pairs.sort_unstable();
    pairs
}
