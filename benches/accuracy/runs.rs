//! Runs of the real binary, kept so that their reports can be read afterwards.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use lockstep::journal::{self, Finding, Record, Status};
use walkdir::WalkDir;

use crate::Options;

pub fn run(name: &str, args: &[&str], options: &Options) -> Result<Record> {
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("accuracy").join(name);
    if !options.recorded || newest_journal(&out).is_none() {
        std::fs::create_dir_all(&out)?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_lockstep"));
        command
            .args(args)
            .args(["--seed", "1", "--out", "."])
            .current_dir(&out)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .status()?;
    }
    let record = Record::read(&newest_journal(&out).with_context(|| format!("the run \"{name}\" left no journal"))?)?;
    anyhow::ensure!(record.ended, "the run \"{name}\" did not end");
    Ok(record)
}

fn newest_journal(out: &Path) -> Option<PathBuf> {
    WalkDir::new(out)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_name() == journal::FILE_NAME)
        .map(|entry| entry.into_path())
        .max()
}

/// The findings that fail the run, as opposed to those that became notes.
pub fn reported(record: &Record) -> Vec<&Finding> {
    record
        .findings
        .iter()
        .filter(|finding| matches!(finding.status, Status::Confirmed | Status::Unconfirmed | Status::Suspected))
        .collect()
}

pub fn short_activity(finding: &Finding) -> &str {
    finding.cause.activity.rsplit('.').next().unwrap_or_default()
}
