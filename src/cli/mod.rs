//! Arguments, prompts and progress: the only code that touches the terminal.

pub mod crashes;

use std::process::ExitCode;

/// The exit codes, which scripts rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Pass = 0,
    Findings = 1,
    BadInput = 2,
    CouldNotTell = 3,
    Interrupted = 130,
}

pub fn main() -> ExitCode {
    ExitCode::from(Exit::BadInput as u8)
}
