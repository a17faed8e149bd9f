//! APKs and splits: finding them, and the facts in their manifests.

mod bundle;
mod code;
mod discover;
mod example;
mod languages;
mod limits;
mod manifest;
mod open;
pub mod project;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use discover::discover;
pub use example::example_apks;
pub use languages::languages;
pub use limits::uses_web_view;
use serde::{Deserialize, Serialize};

use crate::model::{Intent, Method};

/// One build of one app.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct App {
    /// As the user named it.
    pub source: PathBuf,
    /// The base APK and then its splits, each an absolute path.
    pub apks: Vec<PathBuf>,
    /// When each of them had been written, as they were opened.
    #[serde(skip)]
    pub written: Vec<(PathBuf, Option<SystemTime>)>,
    /// A hash of all the APKs.
    pub build: String,
    pub package: String,
    pub label: Option<String>,
    pub version_name: Option<String>,
    pub version_code: Option<u64>,
    pub min_sdk: u32,
    pub target_sdk: u32,
    pub debuggable: bool,
    pub test_only: bool,
    /// The full class name of the activity or alias that starts the app.
    pub launcher: Option<String>,
    pub activities: Vec<String>,
    pub permissions: Vec<String>,
    /// One address for each kind of link that opens the app.
    pub deep_links: Vec<Intent>,
    /// The other intents that its exported activities ask for.
    pub activity_intents: Vec<Intent>,
    /// The broadcasts that its receivers ask for.
    pub broadcasts: Vec<Intent>,
    /// What it holds that the simulated device cannot run, a sentence each.
    pub simulator_limits: Vec<String>,
    /// It was named by its package and is on the devices already, so it is never installed or removed.
    pub preinstalled: bool,
    /// In a copy with probes: the methods that have one.
    #[serde(skip)]
    pub probed_methods: Option<Vec<Method>>,
}

impl App {
    pub fn has_changed(&self) -> bool {
        self.written.iter().any(|(apk, then)| time_written(apk) != *then)
    }
}

fn time_written(apk: &Path) -> Option<SystemTime> {
    apk.metadata().and_then(|facts| facts.modified()).ok()
}
