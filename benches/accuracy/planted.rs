//! The apps with planted bugs.

use anyhow::Result;

use crate::cases::{self, Score};
use crate::runs::Run;
use crate::{Options, Scores};

pub fn measure(options: &Options, scores: &mut Scores) -> Result<()> {
    for case in [
        cases::CONDITIONS,
        cases::OLD_DRAWABLES,
        cases::RESTYLED,
        cases::EVERY_LEVEL,
        cases::SLOWER,
        cases::SHOP_LEVELS,
        cases::SHOP_VERSIONS,
        cases::SHOP_UPGRADE,
    ] {
        let run = Run::make(case.name, case.args, options)?;
        let score = case.score(&serde_json::json!({ "runs": [run.result] }));
        let Score { missed, others, long_repros } = &score;
        let figure = format!(
            "{}: {} of {} bugs, {} other findings, {} long repros",
            case.name,
            case.planted() - missed.len(),
            case.planted(),
            others.len(),
            long_repros.len()
        );
        scores.goal(score == Score::default(), figure);
        missed.iter().for_each(|bug| println!("         not found: {bug}"));
        others.iter().for_each(|other| println!("         false: {other}"));
    }
    Ok(())
}
