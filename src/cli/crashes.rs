//! `lockstep crashes`: lists the crashes in a saved log.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::{Exit, print};
use crate::logcat::{self, Crash, CrashKind};
use crate::text;

const MAX_MEGABYTES: u64 = 1024;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A saved logcat in any format, a tombstone or the output of `dumpsys dropbox --print`
    log: PathBuf,
    /// Print the crashes as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let log = text::read(&args.log, MAX_MEGABYTES)?;
    // A log may hold a few damaged bytes. A file that is not text is full of them.
    let damaged = log.chars().filter(|&c| c == char::REPLACEMENT_CHARACTER).count();
    anyhow::ensure!(
        damaged * 20 <= log.len(),
        "{} is not a text file. Save a log with `adb logcat -d`",
        args.log.display()
    );
    // As `adb logcat -v color` writes them.
    let crashes = logcat::crashes(&console::strip_ansi_codes(&log));
    if args.json {
        print(&format!("{:#}", crashes.iter().map(as_json).collect::<serde_json::Value>()));
    } else if crashes.is_empty() {
        print(&format!("No crash in {}.", args.log.display()));
    } else {
        for line in crashes.iter().flat_map(as_lines) {
            print(&text::one_line(&text::shorten(&line, 240)));
        }
    }
    Ok(if crashes.is_empty() { Exit::Pass } else { Exit::Findings })
}

fn as_json(crash: &Crash) -> serde_json::Value {
    json!({
        "package": crash.package,
        "kind": crash.kind,
        "exception": crash.exception,
        "signal": crash.exception.as_ref().filter(|_| crash.kind == CrashKind::Native),
        "pid": crash.pid,
        "root_exception": crash.root_exception(),
        "message": crash.root_message(),
        "frame": crash.first_app_frame(&crash.package),
    })
}

fn as_lines(crash: &Crash) -> Vec<String> {
    let process = if crash.package.is_empty() { "An unnamed process" } else { &crash.package };
    let pid = crash.pid.map(|pid| format!(" (pid {pid})")).unwrap_or_default();
    let event = match crash.kind {
        CrashKind::Java => "crashed",
        CrashKind::Native => "crashed in native code",
        CrashKind::Anr => "stopped responding",
    };
    let cause: Vec<&str> = crash.root_exception().into_iter().chain(crash.root_message()).collect();
    let mut lines = vec![format!("{process}{pid} {event}")];
    lines.extend((!cause.is_empty()).then(|| format!("    {}", cause.join(": "))));
    lines.extend(crash.first_app_frame(&crash.package).map(|frame| format!("    at {frame}")));
    lines
}
