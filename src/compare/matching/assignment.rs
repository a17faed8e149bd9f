//! Pairs what is left, so that the total evidence is greatest.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;
use petgraph::unionfind::UnionFind;

use super::Matcher;
use super::evidence::{Evidence, Score};

/// Candidates are scored all against all up to this many a side.
const BLOCK: usize = 160;
/// On a screen with more unpaired elements than that, only this many near each other are, which keeps time linear.
const SMALL_BLOCK: usize = 12;
/// Candidates whose evidence is closer than this are equally good.
const TIE: f32 = 0.2;

struct Candidate {
    pair: [usize; 2],
    score: Score,
}

impl Matcher<'_> {
    /// Returns whether anything was paired.
    pub(super) fn link_by_assignment(&mut self, least_score: f32) -> bool {
        let evidence = Evidence::gather(self);
        let mut candidates = Vec::new();
        for [first, second] in self.blocks() {
            for (&a, &b) in iproduct!(&first, &second) {
                let score = evidence.score([a, b]).filter(|score| score.total() >= least_score);
                candidates.extend(score.map(|score| Candidate { pair: [a, b], score }));
            }
        }
        let any = !candidates.is_empty();
        let offset = self.outlines[0].len();
        let mut rivals = UnionFind::new(offset + self.outlines[1].len());
        for candidate in &candidates {
            rivals.union(candidate.pair[0], offset + candidate.pair[1]);
        }
        for group in candidates.into_iter().into_group_map_by(|candidate| rivals.find(candidate.pair[0])).into_values()
        {
            self.assign(&group);
        }
        any
    }

    fn blocks(&self) -> Vec<[Vec<usize>; 2]> {
        let free = [0, 1].map(|side| self.matching.unpaired(side).collect::<Vec<_>>());
        if free[0].len() * free[1].len() <= BLOCK * BLOCK {
            return vec![free];
        }
        let mut by_container: BTreeMap<Option<usize>, [Vec<usize>; 2]> = BTreeMap::new();
        for (side, free) in free.into_iter().enumerate() {
            for index in free {
                let container = self.outlines[side].tree.ancestors(index).find_map(|ancestor| {
                    self.matching.partner(side, ancestor).map(|partner| if side == 0 { ancestor } else { partner })
                });
                by_container.entry(container).or_default()[side].push(index);
            }
        }
        let mut blocks = Vec::new();
        for [first, second] in by_container.into_values() {
            let parts = (first.len() * second.len()).isqrt().div_ceil(SMALL_BLOCK);
            let part = |all: &[usize], at: usize| all[all.len() * at / parts..all.len() * (at + 1) / parts].to_vec();
            blocks.extend((0..parts).map(|at| [part(&first, at), part(&second, at)]));
        }
        blocks
    }

    /// Solves one group of candidates that compete with each other.
    fn assign(&mut self, candidates: &[Candidate]) {
        let members = [0, 1].map(|side| candidates.iter().map(|it| it.pair[side]).sorted().dedup().collect::<Vec<_>>());
        let (rows, columns) = if members[0].len() <= members[1].len() { (0, 1) } else { (1, 0) };
        let cell = |pair: [usize; 2]| {
            let position = |side: usize| members[side].partition_point(|&member| member < pair[side]);
            (position(rows), position(columns))
        };
        let mut weights = Matrix::new(members[rows].len(), members[columns].len(), 0i64);
        for candidate in candidates {
            // Squared, so that one good pair is not given up for two poor ones.
            weights[cell(candidate.pair)] = (candidate.score.total().powi(2) * 1000.0) as i64;
        }
        let (_, chosen) = kuhn_munkres(&weights);
        let winners: Vec<_> = candidates.iter().filter(|it| chosen[cell(it.pair).0] == cell(it.pair).1).collect();
        for winner in &winners {
            self.matching.link(winner.pair[0], winner.pair[1]);
        }
        for (winner, rival) in iproduct!(&winners, candidates) {
            let left_out = (0..2).any(|side| {
                rival.pair[side] == winner.pair[side] && self.matching.is_free(1 - side, rival.pair[1 - side])
            });
            if left_out && rival.score.meaning > winner.score.meaning - TIE {
                (0..2).for_each(|side| self.matching.tied[side][winner.pair[side]] = true);
            }
        }
    }
}
