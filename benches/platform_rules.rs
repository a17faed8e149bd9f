//! Every platform rule on every level, and on the newest level with every target that starts a rule.
//!
//!     cargo bench --profile dev --bench platform_rules [-- LEVEL...]

#[path = "../tests/platform_rules/cases.rs"]
mod cases;
#[path = "../tests/common/mod.rs"]
mod common;

use std::process::ExitCode;

use cases::{Build, check, check_install, check_switching};
use lockstep::device::sim::{NEWEST, OLDEST};

fn main() -> ExitCode {
    let levels: Vec<u32> = std::env::args().flat_map(|level| level.parse()).collect();
    let by_level = (OLDEST..=NEWEST).map(|level| (level, NEWEST));
    let by_target = (29..NEWEST).map(|target| (NEWEST, target));
    let (mut total, mut mistakes) = (0, 0);
    for (level, target) in by_level.chain(by_target).filter(|(level, _)| levels.is_empty() || levels.contains(level)) {
        let mut wrong = Vec::from_iter(check_install(level, target));
        let mut checks = 1;
        let builds = [Build::Broken, Build::Bare].map(|build| check_switching(build, level, target));
        for (cases, failures) in builds.into_iter().chain([check(Build::Fixed, level, target)]) {
            checks += cases;
            wrong.extend(failures);
        }
        println!("level {level}, target {target}: {} of {checks} as expected", checks - wrong.len());
        wrong.iter().for_each(|line| println!("  {line}"));
        total += checks;
        mistakes += wrong.len();
    }
    println!("{} of {total} as expected", total - mistakes);
    ExitCode::from(u8::from(mistakes > 0))
}
