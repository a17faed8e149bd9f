//! What runs an installed app: the simulated device, a recording, or a browser.

use std::sync::Arc;

use image::RgbaImage;
use lockstep::app::App;
use lockstep::device::environment::Item;
use lockstep::device::sim::{Boot, DeviceFolder, Host, Options};
use lockstep::device::{Input, Permissions, Result};
use lockstep::model::{Conditions, Rect, Tree, dump};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::recording::Executor;

/// An observation, as docs/host-protocol.md describes it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Report {
    pub state: String,
    pub activity: Option<String>,
    pub outside: Option<String>,
    pub hierarchy: Option<String>,
    #[serde(skip)]
    pub tree: Tree,
    pub size: [i32; 2],
    pub density: u32,
    pub rotation: u32,
    pub bars: [i32; 4],
    pub keyboard: Option<Rect>,
    pub settled: bool,
    pub pid: Option<u32>,
    pub log: Vec<String>,
    pub toasts: Vec<String>,
    pub exiting: bool,
    /// What only recorded screens do.
    #[serde(skip)]
    pub acts: Acts,
}

#[derive(Default)]
pub struct Acts {
    pub is_immersive: bool,
    pub is_secure: bool,
    /// It hangs while it handles the input, so the sender goes on waiting.
    pub blocks_input: bool,
    pub exit_status: Option<u8>,
    /// Another process of the app crashes: its user, if not the one in front, and its name.
    pub crashes_elsewhere: Option<(Option<u32>, String)>,
}

pub enum Runtime {
    Simulated(Box<Simulated>),
    Recorded(Box<Executor>),
    Browser(Box<Browser>),
}

pub struct Simulated {
    api: u32,
    app: App,
    conditions: Conditions,
    /// What the host has been given of the phone's data.
    items: Vec<Item>,
    host: Option<Host>,
    folder: DeviceFolder,
}

impl Simulated {
    pub fn new(api: u32, app: App) -> Simulated {
        let folder = DeviceFolder::new().expect("the cache can be written");
        Simulated { api, app, conditions: Conditions::default(), items: Vec::new(), host: None, folder }
    }

    /// Starts a host for this build, on whatever data the folder holds.
    pub async fn load(&mut self, app: App) -> Result<()> {
        self.shut_down().await;
        self.app = app;
        self.request(json!({"op": "stop"})).await.map(drop)
    }

    pub async fn shut_down(&mut self) {
        if let Some(host) = self.host.take() {
            host.shut_down().await;
        }
    }

    /// A host whose request fails or is abandoned midway is dropped, and the next request starts another.
    async fn request(&mut self, request: Value) -> Result<Value> {
        let mut host = match self.host.take() {
            Some(host) => host,
            None => {
                let Simulated { api, app, conditions, folder, .. } = self;
                let boot = Boot { api: *api, app, folder: folder.path(), target_sdk: None, conditions };
                let notify = Arc::new(drop);
                let options = Options { permissions: Permissions::Ask, confined: true, uplink: None, notify };
                let mut host = Host::boot(boot, &options).await?;
                host.seed_environment(&self.items).await?;
                host
            }
        };
        let answer = host.request(&request).await?;
        self.host = Some(host);
        Ok(answer)
    }

    async fn ask(&mut self, request: Value) -> Value {
        self.request(request).await.unwrap_or_else(|error| {
            eprintln!("adb-bench: the simulated device failed: {error}");
            json!({"state": "dead"})
        })
    }
}

impl Runtime {
    pub async fn perform(&mut self, input: &Input) {
        match self {
            Runtime::Simulated(device) => drop(device.ask(json!(input)).await),
            Runtime::Recorded(executor) => executor.perform(input),
            Runtime::Browser(browser) => browser.perform(input).await.expect("Chromium answers"),
        }
    }

    pub async fn stop(&mut self, clear: bool) {
        match self {
            Runtime::Simulated(device) => drop(device.ask(json!({"op": if clear { "clear" } else { "stop" }})).await),
            Runtime::Recorded(executor) => executor.stop(clear),
            Runtime::Browser(browser) => browser.stop(),
        }
    }

    pub async fn configure(&mut self, conditions: &Conditions) {
        match self {
            Runtime::Simulated(device) if device.conditions != *conditions => {
                device.conditions = conditions.clone();
                device.ask(json!({"op": "configure", "conditions": conditions})).await;
            }
            Runtime::Simulated(_) | Runtime::Browser(_) => {}
            Runtime::Recorded(executor) => executor.conditions = conditions.clone(),
        }
    }

    pub async fn seed_environment(&mut self, items: Vec<Item>) {
        if let Runtime::Simulated(device) = self
            && device.items != items
        {
            device.ask(json!({"op": "seed_environment", "items": items})).await;
            device.items = items;
        }
    }

    pub async fn observe(&mut self) -> Report {
        let device = match self {
            Runtime::Simulated(device) => device,
            Runtime::Recorded(executor) => return executor.observe(),
            Runtime::Browser(browser) => return browser.observe().await.expect("Chromium answers"),
        };
        let mut report: Report = serde_json::from_value(device.ask(json!({"op": "observe"})).await).unwrap();
        report.tree = report.hierarchy.take().and_then(|xml| dump::parse(&xml).ok()).unwrap_or_default();
        if report.exiting {
            device.shut_down().await;
        }
        report
    }

    /// None when nothing is really drawn.
    pub async fn screenshot(&mut self) -> Option<RgbaImage> {
        let device = match self {
            Runtime::Simulated(device) => device,
            Runtime::Recorded(_) => return None,
            Runtime::Browser(browser) => return browser.screenshot().await.ok(),
        };
        device.host.as_ref()?.greeting["pixels"].as_bool().filter(|&pixels| pixels)?;
        let size = device.ask(json!({"op": "screenshot"})).await;
        let pixels = std::fs::read(device.folder.path().join("screen.rgba")).ok()?;
        RgbaImage::from_raw(size["width"].as_u64()? as u32, size["height"].as_u64()? as u32, pixels)
    }
}
