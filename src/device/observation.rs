//! What a device answers once it has settled.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::logcat::Crash;
use crate::screen::Screen;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum State {
    InApp(Arc<Screen>),
    /// Another app is in front: `home`, `browser`, `dialer`, `share`, `picker`, `camera`, `mail`, `settings` or `other`.
    Outside(String),
    /// The app's process ended since the last observation.
    #[default]
    Dead,
}

/// Lists hold what is new since the last observation.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub state: State,
    /// False when the screen was still changing as the bound passed.
    pub settled: bool,
    /// The app's own crashes and ANRs.
    pub crashes: Vec<Crash>,
    /// With `Dead`: the activity that was on top or opening, if the device can tell.
    pub died_in: Option<String>,
    /// The app's lines, in `threadtime` format.
    pub log: Vec<String>,
    pub toasts: Vec<String>,
    pub rules: Vec<RuleHit>,
    /// What the app needed and the simulator lacks. With `Dead`, the death is the simulator's fault.
    pub limits: Vec<String>,
    /// Trouble with the device that was dealt with, such as another app's error dialog.
    pub problems: Vec<String>,
    /// Milliseconds on a simulated clock.
    pub clock: Option<u64>,
}

impl Observation {
    /// Takes a later observation's state, and adds its news to these.
    pub fn absorb(&mut self, later: Observation) {
        (self.state, self.settled, self.clock, self.died_in) = (later.state, later.settled, later.clock, later.died_in);
        self.crashes.extend(later.crashes);
        self.log.extend(later.log);
        self.toasts.extend(later.toasts);
        self.rules.extend(later.rules);
        self.limits.extend(later.limits);
        self.problems.extend(later.problems);
    }

    pub fn screen(&self) -> Option<&Arc<Screen>> {
        match &self.state {
            State::InApp(screen) => Some(screen),
            _ => None,
        }
    }
}

/// A version-dependent rule of Android's that refused or changed something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleHit {
    pub name: String,
    pub effect: String,
    pub fix: String,
}

/// Figures for the app's process since it started, each None where the device cannot tell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resources {
    pub memory_kb: Option<u64>,
    pub cpu_ms: Option<u64>,
    pub startup_ms: Option<u64>,
    pub frames: Option<u64>,
    pub janky_frames: Option<u64>,
    pub battery_mah: Option<f64>,
}
