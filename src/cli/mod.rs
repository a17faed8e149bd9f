//! Arguments, prompts and progress: the only code that touches the terminal.

mod crashes;
mod diff;
mod inspect;
mod instrument;
mod progress;
mod sim_host;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use console::style;

use crate::device::DeviceError;
use crate::text::one_line;

/// The exit codes, which scripts rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Pass = 0,
    Findings = 1,
    BadInput = 2,
    CouldNotTell = 3,
    Interrupted = 130,
}

/// Finds where an Android app differs between Android versions, devices or its own releases.
#[derive(Parser)]
#[command(name = "lockstep", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show what an APK says about itself, and whether simulated devices can run it
    Inspect(inspect::Args),
    /// Compare two saved UI dumps
    Diff(diff::Args),
    /// Write a copy of an APK that logs its methods, event handlers and sensitive calls
    Instrument(instrument::Args),
    /// List the crashes and ANRs in a saved logcat
    Crashes(crashes::Args),
    #[command(hide = true)]
    SimHost(sim_host::Args),
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let outcome = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(dispatch(command));
        // A prompt that is still reading stdin must not hold up the exit.
        runtime.shutdown_background();
        outcome
    });
    let exit = outcome.unwrap_or_else(|error| {
        let lines: Vec<String> = format!("{error:#}").lines().map(one_line).collect();
        writeln!(std::io::stderr(), "{} {}", style("error:").for_stderr().red().bold(), lines.join("\n")).ok();
        if error.is::<DeviceError>() { Exit::CouldNotTell } else { Exit::BadInput }
    });
    ExitCode::from(exit as u8)
}

async fn dispatch(command: Command) -> Result<Exit> {
    match command {
        Command::Inspect(args) => inspect::run(args).await,
        Command::Diff(args) => diff::run(args),
        Command::Instrument(args) => instrument::run(args).await,
        Command::Crashes(args) => crashes::run(args),
        Command::SimHost(args) => sim_host::run(args).await,
    }
}

/// Unlike `println!`, does not panic when the reader has gone, as under `| head`.
fn print(line: &str) {
    writeln!(std::io::stdout(), "{line}").ok();
}
