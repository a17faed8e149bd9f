//! Phones and emulators, through the user's adb server.

mod agent;
mod backend;
mod claim;
mod device;
mod dialogs;
mod furnish;
mod habits;
pub mod http;
mod input;
mod install;
mod link;
mod log;
mod observe;
mod open;
mod outside;
pub mod parse;
mod server;
mod settings;
pub mod web;
pub mod windows;

use std::path::PathBuf;

pub use device::AdbDevice;
pub use install::signers_agree;
pub use open::open_all;
pub use server::{Attached, Server, find_adb};

use super::{Notify, Permissions};

#[derive(Clone)]
pub struct Options {
    /// Whether to try the agent before the stock commands.
    pub agent: bool,
    pub agent_jar: Option<PathBuf>,
    pub permissions: Permissions,
    /// Never clears or removes an app.
    pub keep_installed: bool,
    pub reboot: bool,
    pub notify: Notify,
}
