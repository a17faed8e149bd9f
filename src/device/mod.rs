//! The seam between the engine and a device. Nothing above it knows which kind of device it drives.

pub mod adb;
pub mod contract;
pub mod environment;
#[cfg(test)]
pub mod fake;
mod input;
pub mod sim;
mod spec;

use async_trait::async_trait;
use environment::{Item, Refusal};
use image::RgbaImage;
pub use input::Input;
use serde::{Deserialize, Serialize};
pub use spec::{Address, DeviceSpec};

use crate::app::App;
use crate::model::{Conditions, Observation, Resources, StoredData};
use crate::network::Uplink;

pub type Result<T> = std::result::Result<T, DeviceError>;

/// None of these says anything about the app's behaviour, so none becomes a finding by itself.
#[derive(Clone, Debug, thiserror::Error)]
pub enum DeviceError {
    /// The device is gone or does not answer.
    #[error("{0}")]
    Lost(String),
    /// The link broke and was mended. An input under way may or may not have arrived, so it must not be sent again.
    #[error("{0}")]
    Disturbed(String),
    /// The device works, but will not do this. The text says what to do about it.
    #[error("{0}")]
    Refused(String),
    /// Android refuses to install the app because of the app's own manifest.
    #[error("{0}")]
    Malformed(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeviceKind {
    Sim,
    Adb,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeviceInfo {
    pub kind: DeviceKind,
    pub api: u32,
    /// The Android version, such as "14".
    pub release: String,
    pub model: String,
    /// The locale that applies when the conditions name none.
    pub locale: String,
    /// Whether it can take screenshots.
    pub pixels: bool,
}

impl DeviceInfo {
    /// Whether the system around the app can be seen and worked: its effects, the ways into it, pickers, the screen's
    /// edges and actions for screen readers.
    pub fn has_open_system(&self) -> bool {
        self.kind == DeviceKind::Sim
    }
}

/// What becomes of the app's stored data and grants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Data {
    Keep,
    Discard,
}

/// How permission dialogs are answered, on every device alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Permissions {
    #[default]
    Allow,
    Deny,
    /// Leaves the dialog on screen, for a client that answers it itself.
    #[value(hide = true)]
    Ask,
}

/// Every call has a deadline of its own.
#[async_trait]
pub trait Device: Send {
    fn info(&self) -> &DeviceInfo;

    /// Makes `app` the app under test, stopped. With `Data::Keep` over another build, this is an upgrade.
    async fn install(&mut self, app: &App, data: Data) -> Result<()>;

    /// Force-stops the app.
    async fn reset(&mut self, data: Data) -> Result<()>;

    /// Brings the device to exactly these conditions: an unset one returns to the device's own value.
    async fn configure(&mut self, conditions: &Conditions) -> Result<()>;

    /// Makes the device hold these items, in place of any given before, and again after each reset that discards data.
    async fn seed_environment(&mut self, items: &[Item]) -> Result<Vec<Refusal>>;

    /// Turns these platform rules off, and all others on. A reset must follow. False when the device cannot.
    async fn suspend_rules(&mut self, _names: &[String]) -> Result<bool> {
        Ok(false)
    }

    /// Has the backend answer the app's requests. A phone keeps its own network.
    fn connect(&mut self, _uplink: Uplink) {}

    async fn perform(&mut self, input: &Input) -> Result<()>;

    /// Waits until the screen settles or a bound passes. Permission and error dialogs are dealt with on the way.
    async fn observe(&mut self) -> Result<Observation>;

    /// None when the screen cannot be captured.
    async fn screenshot(&mut self) -> Result<Option<RgbaImage>>;

    async fn resources(&mut self) -> Result<Resources>;

    /// None when the device does not let the app's files be read.
    async fn stored_data(&mut self) -> Result<Option<StoredData>> {
        Ok(None)
    }

    /// Restores all that was changed on the device.
    async fn close(&mut self) -> Result<()>;
}
