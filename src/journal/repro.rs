//! A repro file: all that `lockstep replay` needs to look for one finding again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Cause, DeviceRecord, FORMAT, Finding, Record, StoredStep, check_format};
use crate::device::Permissions;
use crate::screen::{Action, Screen, Step};
use crate::text;

const LIMIT_MB: u64 = 256;

#[derive(Debug, Serialize, Deserialize)]
pub struct Repro {
    pub format: u32,
    #[serde(flatten)]
    pub cause: Cause,
    pub summary: String,
    pub package: String,
    /// The leader, and the follower that it is compared with. For a crash, the device that crashes.
    pub devices: Vec<DeviceRecord>,
    /// The index in `devices` of the one that shows the problem.
    pub shows: usize,
    /// With an upgrade: the build that is used first.
    pub upgrade_from: Option<PathBuf>,
    pub permissions: Permissions,
    pub setup: Option<PathBuf>,
    /// What is done after the app has started afresh.
    pub steps: Vec<ReproStep>,
    pub warm_up: Vec<ReproStep>,
    pub scan: Option<Scan>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ReproStep {
    pub description: String,
    #[serde(flatten)]
    pub step: Step,
}

/// A scrollable that must be read from end to end for the finding to show.
#[derive(Debug, Serialize, Deserialize)]
pub struct Scan {
    pub screen: Arc<Screen>,
    pub scrollable: usize,
}

impl Repro {
    pub fn of(record: &Record, finding: &Finding) -> Result<Repro> {
        let header = &record.header;
        let steps = |path: &[StoredStep]| -> Result<Vec<ReproStep>> {
            let after_start = path.iter().filter(|stored| stored.action != Action::Restart);
            after_start
                .map(|stored| Ok(ReproStep { description: stored.description.clone(), step: record.step(stored)? }))
                .try_collect()
        };
        let showing = finding.devices.first().copied().unwrap_or(0);
        let devices = finding.follower.map_or(vec![showing], |follower| vec![0, follower]);
        Ok(Repro {
            format: FORMAT,
            cause: finding.cause.clone(),
            summary: finding.summary.clone(),
            package: header.app.package.clone(),
            shows: devices.iter().rposition(|device| finding.devices.contains(device)).unwrap_or(0),
            devices: devices.iter().map(|&device| header.devices[device].clone()).collect(),
            upgrade_from: header.upgrade.then(|| header.devices[0].apk.clone()),
            permissions: header.permissions,
            setup: header.setup.clone(),
            steps: steps(&finding.path)?,
            warm_up: steps(&record.warm_up)?,
            scan: finding
                .scan
                .map(|(screen, scrollable)| record.screen(screen).map(|screen| Scan { screen, scrollable }))
                .transpose()?,
        })
    }

    pub fn read(path: &Path) -> Result<Repro> {
        let not_one =
            || format!("{} is not a repro file. Lockstep writes them to RESULT_DIR/PACKAGE/RUN/repro", path.display());
        let json: serde_json::Value = serde_json::from_str(&text::read(path, LIMIT_MB)?).with_context(not_one)?;
        check_format(json["format"].as_u64().and_then(|format| format.try_into().ok()).with_context(not_one)?, path)?;
        let repro: Repro = serde_json::from_value(json).with_context(not_one)?;
        let has_target = |step: &ReproStep| step.step.action.target().is_none() || step.step.target().is_some();
        let is_whole = repro.shows < repro.devices.len()
            && repro.steps.iter().chain(&repro.warm_up).all(has_target)
            && repro.scan.as_ref().is_none_or(|scan| scan.scrollable < scan.screen.elements.len());
        ensure!(is_whole, "{} is damaged: it names a device or an element that it does not hold", path.display());
        Ok(repro)
    }

    pub fn path(&self) -> Vec<Step> {
        [Step::anywhere(Action::Restart)].into_iter().chain(self.steps.iter().map(|step| step.step.clone())).collect()
    }

    /// False for a crash, which one device shows by itself.
    pub fn is_comparison(&self) -> bool {
        self.devices.len() > 1
    }
}
