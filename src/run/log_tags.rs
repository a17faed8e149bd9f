//! Tells the app's own warnings from those that Android prints in its process, which differ by version and vendor.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::stage::Stage;
use crate::journal::{Event, Record};
use crate::logcat::{Level, Line};

/// Android puts this tag on what an app prints.
const STANDARD_ERROR: &str = "System.err";

pub fn record(stage: &Stage) -> Result<()> {
    // Without its code, nothing is known about which tags are an app's own.
    if stage.members.len() == 1 || stage.members.iter().any(|member| member.app.apks.is_empty()) {
        return Ok(());
    }
    let record = Record::read(&stage.journal.path)?;
    let lines = record.steps.iter().flat_map(|step| &step.outcomes).flat_map(|outcome| &outcome.log);
    let warnings = lines.filter_map(|line| Line::parse(line)).filter(|line| line.level >= Level::Warning);
    let mut tags: BTreeSet<String> =
        warnings.map(|line| line.tag).filter(|&tag| tag != STANDARD_ERROR).map(String::from).collect();
    for app in stage.members.iter().map(|member| &member.app).unique_by(|app| &app.build) {
        if !tags.is_empty() {
            app.remove_own_names(&mut tags)?;
        }
    }
    stage.journal.append(&Event::PlatformTags { tags: tags.into_iter().collect() })
}
