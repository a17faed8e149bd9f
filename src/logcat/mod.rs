//! Android's log: its lines, the crashes in it, and what one device alone printed. No I/O.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CrashKind {
    Java,
    Native,
    Anr,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash {
    /// The process name, which may end in `:sub`.
    pub package: String,
    pub kind: CrashKind,
    /// The outermost exception's class, or the signal's name.
    pub exception: Option<String>,
    pub pid: Option<u32>,
    /// The report's lines, without their log prefixes.
    pub trace: Vec<String>,
}
