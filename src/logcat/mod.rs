//! Android's log: its lines, the crashes in it, and what one device alone printed. No I/O.

mod crash;
mod line;
mod reader;

pub use crash::{Crash, CrashKind};
pub use line::{Level, Line, signature};
pub use reader::{CrashReader, crashes};
