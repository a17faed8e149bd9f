//! `lockstep score`: how near a run came to the events that reproduce a bug.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::json;

use super::{Exit, print};
use crate::instrument::{Trace, read_signature, score};
use crate::text::{self, count, one_line};

#[derive(clap::Args)]
pub struct Args {
    /// The pivot events: an event_signature file, such as `replay --coverage` writes
    signature: PathBuf,
    /// The log of an instrumented app, such as a run's adb_logcat_NAME.log
    log: PathBuf,
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let pivots = read_signature(&text::read(&args.signature, 16)?)
        .with_context(|| format!("{} is not an event signature", args.signature.display()))?;
    let log = text::read(&args.log, 1024)?;
    let trace = Trace::read(&[], log.lines().map(|line| (0, line)));
    let processes = trace.events().into_iter().map(|events| events.into_iter().map(|(_, event)| event).collect());
    let processes = processes.collect_vec();
    ensure!(!processes.is_empty(), "{} holds no events. Give the log of a run with --coverage", args.log.display());
    let score = score(&pivots, &processes);
    if args.json {
        print(&format!("{:#}", json!(score)));
        return Ok(Exit::Pass);
    }
    for (index, pivot) in pivots.iter().enumerate() {
        let times = count(score.pivots[index], "time");
        let detail = pivot.detail.as_deref().unwrap_or_default();
        print(one_line(&format!("{:3}  {times:12}{}  {detail}", index + 1, pivot.handler)).trim_end());
    }
    print(&format!(
        "Reached {} of {} and {} of {}. At its nearest, one process ran the first {} in order.",
        score.pivots.iter().filter(|&&runs| runs > 0).count(),
        count(pivots.len(), "pivot"),
        score.pairs.iter().filter(|&&reached| reached).count(),
        count(score.pairs.len(), "pair"),
        score.nearest,
    ));
    Ok(Exit::Pass)
}
