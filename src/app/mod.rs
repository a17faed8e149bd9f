//! APKs and splits: finding them, and the facts in their manifests.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// One build of one app.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct App {
    /// As the user named it.
    pub source: PathBuf,
    /// The base APK and then its splits, each an absolute path.
    pub apks: Vec<PathBuf>,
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
    /// It was named by its package and is on the devices already, so it is never installed or removed.
    pub preinstalled: bool,
}
