//! Changes planted in the screens that a real run recorded, to show that the rules have not bought their silence.

use anyhow::Result;
use itertools::Itertools;
use lockstep::compare::{self, Side};
use lockstep::journal::{Record, ScreenId, Whereabouts};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::Scores;
use crate::changes::Change;

const CHANGES: usize = 100;

/// Each change is made on the follower's screen, and must show against the leader's, which is on another level.
pub fn measure(record: &Record, scores: &mut Scores) -> Result<()> {
    let sides = [0, 1].map(|device| Side { api: Some(record.header.devices[device].info.api), ..Side::default() });
    let shown = |state: &Whereabouts| match state {
        Whereabouts::InApp { screen, activity } => Some((*screen, activity.clone())),
        _ => None,
    };
    let steps = record.steps.iter().filter(|step| step.outcomes.len() == 2 && !step.outcomes[1].parted);
    let pairs = steps.filter_map(|step| Some((shown(&step.outcomes[0].state)?, shown(&step.outcomes[1].state)?.0)));
    // One screen of each activity, so that the app's menus do not make up most of the sample.
    let pairs: Vec<[ScreenId; 2]> =
        pairs.unique_by(|((_, activity), _)| activity.clone()).map(|((a, _), b)| [a, b]).collect();
    let pairs: Vec<_> =
        pairs.into_iter().map(|[a, b]| anyhow::Ok([record.screen(a)?, record.screen(b)?])).try_collect()?;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut found = 0;
    for change in Change::ALL.into_iter().cycle().take(CHANGES) {
        let suitable = pairs.iter().filter(|[_, follower]| !change.candidates(follower).is_empty()).collect_vec();
        let Some([leader, follower]) = suitable.choose(&mut random) else { continue };
        let index = *change.candidates(follower).choose(&mut random).expect("the screen is suitable");
        let before = compare::differences([leader, follower], sides.each_ref());
        let after = compare::differences([leader, &change.plant(follower, index)], sides.each_ref());
        let is_new = |difference: &&compare::Difference| !before.iter().any(|old| old.summary == difference.summary);
        if after.iter().filter(is_new).any(|difference| change.is_reported_by(difference)) {
            found += 1;
        } else {
            println!("       not found: {change:?} {} in {}", compare::describe(follower, index), follower.activity);
        }
    }
    scores.goal(
        found * 10 >= CHANGES * 9,
        format!("seeded: {found} of {CHANGES} changes found, on {} activities", pairs.len()),
    );
    Ok(())
}
