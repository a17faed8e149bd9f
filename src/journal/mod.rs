//! The append-only record of a run, from which every output is made.

mod event;
pub mod invocation;
mod lines;
mod record;
pub mod repro;
pub mod saved_graph;
mod writer;

pub use event::*;
pub use record::Record;
pub use writer::Journal;

pub const FORMAT: u32 = 1;
pub const FILE_NAME: &str = "journal.jsonl";
/// The folder beside a journal that holds its pictures.
pub const PICTURES: &str = "screens";

/// Refuses what a later Lockstep wrote, rather than misread it.
pub fn check_format(format: u32, path: &std::path::Path) -> anyhow::Result<()> {
    anyhow::ensure!(
        (1..=FORMAT).contains(&format),
        "{} has format {format}, and this Lockstep reads format {FORMAT}. Use a newer Lockstep",
        path.display()
    );
    Ok(())
}
