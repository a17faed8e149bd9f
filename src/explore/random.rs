//! A seeded random walk that avoids what it knows to crash, part a follower or leave the app.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use super::offers::Offer;
use super::{Choice, Situation, Strategy};
use crate::screen::{Action, Gesture, Step};

pub struct Random {
    rng: ChaCha8Rng,
}

impl Random {
    pub fn new(seed: u64) -> Random {
        Random { rng: ChaCha8Rng::seed_from_u64(seed) }
    }
}

impl Strategy for Random {
    fn choose(&mut self, Situation { graph, here, present, .. }: Situation) -> Choice {
        let weight = |offer: &Offer| -> usize {
            let attempt = graph.attempt(here.place, offer.key);
            match &offer.action {
                _ if attempt.crashes || attempt.leaves_app || attempt.parted.meets(present) => 0,
                // About one step in six, however many controls the screen has.
                Action::Back => here.offers.len().max(3),
                Action::Menu | Action::Touch { gesture: Gesture::LongTap, .. } => 1,
                Action::Touch { gesture: Gesture::Scroll { .. }, .. } => 8,
                _ => 5,
            }
        };
        let chosen = here.offers.choose_weighted(&mut self.rng, |offer| weight(offer) as u32);
        Choice::Take(chosen.map_or(Step::anywhere(Action::Restart), |offer| here.step(offer.action.clone())))
    }
}
