//! The simulated device: an app's own code on Android's own framework, in a confined JVM.

mod class_archive;
pub mod confine;
mod folder;
mod host;
#[cfg(any(target_os = "macos", test))]
#[cfg_attr(not(target_os = "macos"), expect(dead_code, reason = "only its test runs here"))]
mod seatbelt;
mod storage;

use std::sync::Arc;

use async_trait::async_trait;
pub use folder::DeviceFolder;
pub use host::{Boot, Host};
use image::RgbaImage;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::environment::{Item, Refusal};
use super::{Data, Device, DeviceError, DeviceInfo, DeviceKind, Input, Permissions, Result};
use crate::app::App;
use crate::logcat;
use crate::model::{Conditions, Effect, Lack, Observation, Rect, Resources, RuleHit, Screen, State, StoredData, dump};
use crate::network::Uplink;
use crate::support::Notify;
pub use crate::toolchain::levels::{NEWEST, OLDEST, OLDEST_WITH_PIXELS, release};

#[derive(Clone)]
pub struct Options {
    pub permissions: Permissions,
    pub confined: bool,
    pub uplink: Option<Uplink>,
    pub notify: Notify,
}

pub struct SimDevice {
    info: DeviceInfo,
    options: Options,
    target_sdk: Option<u32>,
    conditions: Conditions,
    items: Vec<Item>,
    suspended_rules: Vec<String>,
    app: Option<App>,
    /// Absent until an app is installed, and after a host had to exit to end its app.
    host: Option<Host>,
    /// The host of the last build, with that build. An upgrade soon needs it again.
    parked: Option<(String, Host)>,
    folder: DeviceFolder,
}

pub fn info(api: u32) -> DeviceInfo {
    DeviceInfo {
        kind: DeviceKind::Sim,
        api,
        release: release(api).to_owned(),
        model: "simulated".to_owned(),
        locale: "en-US".to_owned(),
        pixels: api >= OLDEST_WITH_PIXELS,
    }
}

impl SimDevice {
    pub fn new(api: u32, target_sdk: Option<u32>, options: Options) -> Result<SimDevice> {
        let folder = DeviceFolder::new().map_err(|error| DeviceError::Refused(format!("{error:#}")))?;
        Ok(SimDevice {
            info: info(api),
            options,
            target_sdk,
            conditions: Conditions::default(),
            items: Vec::new(),
            suspended_rules: Vec::new(),
            app: None,
            host: None,
            parked: None,
            folder,
        })
    }

    async fn host(&mut self) -> Result<&mut Host> {
        let host = match self.host.take() {
            Some(host) => host,
            None => {
                let app = self.app.as_ref().ok_or_else(|| DeviceError::Refused("no app is installed".into()))?;
                let (api, folder, target_sdk) = (self.info.api, self.folder.path(), self.target_sdk);
                let boot = Boot { api, app, folder, target_sdk, conditions: &self.conditions };
                let mut host = Host::boot(boot, &self.options).await?;
                self.bring_up_to_date(&mut host).await?;
                host
            }
        };
        Ok(self.host.insert(host))
    }

    async fn bring_up_to_date(&mut self, host: &mut Host) -> Result<()> {
        host.seed_environment(&self.items).await?;
        host.suspend_rules(&self.suspended_rules).await
    }

    /// A host runs one build.
    async fn switch_to(&mut self, app: App) -> Result<()> {
        if self.host.is_some() {
            self.tell(json!({"op": "stop"})).await?;
        }
        let returning = self.parked.take_if(|(build, _)| *build == app.build);
        let leaving = self.app.replace(app).map(|app| app.build).zip(self.host.take());
        if let Some((_, host)) = leaving.and_then(|leaving| self.parked.replace(leaving)) {
            host.shut_down().await;
        }
        if let Some((_, mut host)) = returning {
            host.request(&json!({"op": "configure", "conditions": self.conditions})).await?;
            host.request(&json!({"op": "resume"})).await?;
            self.bring_up_to_date(&mut host).await?;
            self.host = Some(host);
        }
        Ok(())
    }

    async fn ask<T: DeserializeOwned>(&mut self, request: Value) -> Result<T> {
        let answer = self.host().await?.request(&request).await;
        if let Err(DeviceError::Disturbed(_)) = answer {
            // Nothing is known about the state of a host that failed, so the next request gets a new one.
            self.close().await?;
        }
        serde_json::from_value(answer?)
            .map_err(|error| DeviceError::Lost(format!("its answer cannot be read: {error}")))
    }

    async fn tell(&mut self, request: Value) -> Result<()> {
        self.ask::<Value>(request).await.map(drop)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    state: String,
    activity: Option<String>,
    outside: Option<String>,
    hierarchy: Option<String>,
    size: [i32; 2],
    density: u32,
    /// How far they reach in from the left, top, right and bottom edge.
    bars: [i32; 4],
    keyboard: Option<Rect>,
    settled: bool,
    clock: u64,
    log: Vec<String>,
    toasts: Vec<String>,
    effects: Vec<Effect>,
    rules: Vec<RuleHit>,
    limits: Vec<String>,
    lacks: Vec<Lack>,
    died_of_limit: bool,
    dropped_log_lines: u64,
    exiting: bool,
}

/// The rectangles of bars that are this thick at each edge.
pub fn bars([width, height]: [i32; 2], [left, top, right, bottom]: [i32; 4]) -> Vec<Rect> {
    let bars = [
        [0, 0, left, height],
        [0, 0, width, top],
        [width - right, 0, width, height],
        [0, height - bottom, width, height],
    ];
    bars.into_iter().map(Rect::from).filter(|bar| !bar.is_empty()).collect()
}

#[async_trait]
impl Device for SimDevice {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    async fn install(&mut self, app: &App, data: Data) -> Result<()> {
        if self.app.as_ref().is_none_or(|installed| installed.build != app.build) {
            if self.host.is_some() {
                self.reset(data).await?;
            }
            self.switch_to(app.clone()).await?;
        }
        self.reset(data).await?;
        if let Some(model) = self.host().await?.greeting["model"].as_str().map(String::from) {
            self.info.model = model;
        }
        Ok(())
    }

    async fn reset(&mut self, data: Data) -> Result<()> {
        // Only clearing sets the clock back, as a new host does.
        if data == Data::Discard && self.host.as_mut().is_some_and(Host::needs_restart) {
            self.close().await?;
        }
        self.tell(json!({"op": if data == Data::Keep { "stop" } else { "clear" }})).await
    }

    async fn configure(&mut self, conditions: &Conditions) -> Result<()> {
        if std::mem::replace(&mut self.conditions, conditions.clone()) != *conditions && self.host.is_some() {
            self.tell(json!({"op": "configure", "conditions": conditions})).await?;
        }
        Ok(())
    }

    async fn seed_environment(&mut self, items: &[Item]) -> Result<Vec<Refusal>> {
        self.items = items.to_vec();
        if let Some(host) = &mut self.host {
            host.seed_environment(items).await?;
        }
        Ok(Vec::new())
    }

    async fn suspend_rules(&mut self, names: &[String]) -> Result<bool> {
        for name in names {
            let switchable = self.host().await?.greeting["switchable_rules"].as_array();
            if !switchable.is_some_and(|rules| rules.contains(&json!(name))) {
                return Ok(false);
            }
        }
        self.suspended_rules = names.to_vec();
        if let Some(host) = &mut self.host {
            host.suspend_rules(names).await?;
        }
        Ok(true)
    }

    fn connect(&mut self, uplink: Uplink) {
        self.options.uplink = Some(uplink);
    }

    async fn perform(&mut self, input: &Input) -> Result<()> {
        self.tell(json!(input)).await
    }

    async fn observe(&mut self) -> Result<Observation> {
        let mut answer: Answer = self.ask(json!({"op": "observe"})).await?;
        answer.effects.extend(self.host.iter_mut().flat_map(Host::take_requests));
        if answer.exiting {
            self.close().await?;
        }
        let state = match answer.state.as_str() {
            "in_app" => State::InApp(Arc::new(Screen {
                activity: answer.activity.clone().unwrap_or_default(),
                display: Rect::from([0, 0, answer.size[0], answer.size[1]]),
                density: answer.density,
                bars: bars(answer.size, answer.bars),
                keyboard: answer.keyboard,
                elements: dump::parse(&answer.hierarchy.unwrap_or_default())
                    .map_err(|error| DeviceError::Disturbed(format!("its screen cannot be read: {error}")))?,
            })),
            "outside" => State::Outside(answer.outside.unwrap_or_else(|| "other".into())),
            _ => State::Dead,
        };
        let dead = state == State::Dead;
        Ok(Observation {
            state,
            settled: answer.settled,
            // An app may log a crash report of its own and live on.
            crashes: if dead { logcat::crashes(&answer.log.join("\n")) } else { Vec::new() },
            died_in: answer.activity.filter(|_| dead),
            log: answer.log,
            toasts: answer.toasts,
            effects: answer.effects,
            rules: answer.rules,
            died_of_limit: answer.died_of_limit,
            limits: answer.limits,
            lacks: answer.lacks,
            dropped_log_lines: answer.dropped_log_lines,
            clock: Some(answer.clock),
            ..Observation::default()
        })
    }

    async fn screenshot(&mut self) -> Result<Option<RgbaImage>> {
        #[derive(Deserialize)]
        struct Size {
            width: Option<u32>,
            height: Option<u32>,
        }
        if !self.info.pixels {
            return Ok(None);
        }
        let size: Size = self.ask(json!({"op": "screenshot"})).await?;
        let read = || {
            RgbaImage::from_raw(size.width?, size.height?, std::fs::read(self.folder.path().join("screen.rgba")).ok()?)
        };
        Ok(read())
    }

    async fn resources(&mut self) -> Result<Resources> {
        self.ask(json!({"op": "resources"})).await
    }

    async fn stored_data(&mut self) -> Result<Option<StoredData>> {
        self.ask(json!({"op": "stored_data"})).await
    }

    async fn close(&mut self) -> Result<()> {
        for host in self.host.take().into_iter().chain(self.parked.take().map(|(_, host)| host)) {
            host.shut_down().await;
        }
        Ok(())
    }
}
