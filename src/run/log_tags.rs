//! Tells the app's own warnings from those that Android prints in its process, which differ by version and vendor.

use anyhow::Result;
use itertools::Itertools;

use super::stage::Stage;
use crate::journal::Event;
use crate::logcat::{Level, Line};

/// Android puts this tag on what an app prints.
const STANDARD_ERROR: &str = "System.err";

pub fn collect(stage: &Stage, log: &[String]) {
    let warnings = log.iter().filter_map(|line| Line::parse(line)).filter(|line| line.level >= Level::Warning);
    let tags = warnings.map(|line| line.tag).filter(|&tag| tag != STANDARD_ERROR);
    stage.warning_tags.borrow_mut().extend(tags.map(String::from));
}

pub fn record(stage: &Stage) -> Result<()> {
    // Without its code, nothing is known about which tags are an app's own.
    if stage.members.len() == 1 || stage.members.iter().any(|member| member.app.apks.is_empty()) {
        return Ok(());
    }
    let mut tags = stage.warning_tags.take();
    for app in stage.members.iter().map(|member| &member.app).unique_by(|app| &app.build) {
        if !tags.is_empty() {
            app.remove_own_names(&mut tags)?;
        }
    }
    stage.journal.append(&Event::PlatformTags { tags: tags.into_iter().collect() })
}
