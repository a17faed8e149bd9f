//! Probes inside an app: adding them to its APKs, and reading what they logged.

mod rewrite;

pub use rewrite::{Instrumented, Method, ProbeKind, Probes, instrument, locations_json};
