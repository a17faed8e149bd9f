//! One phone or emulator as a `Device`, and what is done when the link to it breaks.

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use image::{ImageFormat, RgbaImage};
use tokio::time::Instant;

use super::agent::{self, Agent};
use super::backend::{self, Backend};
use super::claim::Claim;
use super::furnish::Furnishings;
use super::habits::Habits;
use super::input::Typed;
use super::link::{Build, Link, quote};
use super::log::{Log, Story};
use super::observe::Seen;
use super::settings::{RESTORE_SCRIPT, Settings};
use super::web::Pages;
use super::{Options, install, parse};
use crate::app::App;
use crate::device::environment::{Item, Refusal};
use crate::device::{Conditions, Data, Device, DeviceError, DeviceInfo, Input, Observation, Resources, Result};

/// Breaks with no good observation between them, after which a device is given up.
const MAX_BREAKS: u32 = 4;
const KEY_WAKE_UP: u32 = 224;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

pub struct AdbDevice {
    pub(super) link: Link,
    pub(super) build: Build,
    pub(super) options: Options,
    pub(super) log: Log,
    pub(super) agent: Option<Agent>,
    pub(super) pages: Pages,
    /// The app under test. Empty until one is installed.
    pub(super) package: String,
    pub(super) aliases: HashMap<String, String>,
    /// What the last observation showed.
    pub(super) seen: Option<Seen>,
    /// When the last input ended, if nothing has been observed since.
    pub(super) acted: Option<Instant>,
    /// That input, if it was the only one.
    pub(super) input: Option<Input>,
    pub(super) habits: Habits,
    pub(super) typed: Option<Typed>,
    pub(super) problems: Vec<String>,
    pub(super) startup_ms: Option<u64>,
    /// The hash of the build that this run installed last.
    installed: Option<String>,
    /// Packages that were not on the device before this run.
    added: BTreeSet<String>,
    settings: Settings,
    furnishings: Furnishings,
    conditions: Conditions,
    wants_agent: bool,
    breaks: u32,
    /// What each package had used when it was first measured.
    battery_mah: HashMap<String, f64>,
    claim: Claim,
}

/// Repeats work that is safe to repeat until the link holds for the whole of it.
macro_rules! persist {
    ($device:ident, $work:expr) => {
        loop {
            match $work.await {
                Err(DeviceError::Lost(cause)) => $device.mend(&cause).await?,
                outcome => break outcome,
            }
        }
    };
}

impl AdbDevice {
    pub(super) fn new(link: Link, build: Build, options: Options, log: Log, claim: Claim) -> AdbDevice {
        AdbDevice {
            pages: Pages::new(link.clone()),
            furnishings: Furnishings::new(link.clone(), build.info.api),
            link,
            build,
            options,
            log,
            agent: None,
            package: String::new(),
            aliases: HashMap::new(),
            seen: None,
            acted: None,
            input: None,
            habits: Habits::default(),
            typed: None,
            problems: Vec::new(),
            startup_ms: None,
            installed: None,
            added: BTreeSet::new(),
            settings: Settings::default(),
            conditions: Conditions::default(),
            wants_agent: false,
            breaks: 0,
            battery_mah: HashMap::new(),
            claim,
        }
    }

    pub fn uses_agent(&self) -> bool {
        self.wants_agent
    }

    pub(super) fn backend(&self) -> Backend<'_> {
        self.agent.as_ref().map_or(Backend::Stock(&self.link), Backend::Agent)
    }

    /// Finds out before the run what would spoil it, and steadies the screen.
    pub(super) async fn prepare(&mut self) -> Result<()> {
        self.wants_agent = self.agent.is_some();
        self.wake().await?;
        self.backend().read().await?;
        let refusals = self.settings.steady(&self.link, self.build.info.api).await?;
        let note = |reason| format!("animations, auto-rotation or the screen timeout are still on: {reason}");
        self.problems.extend(refusals.first().map(note));
        Ok(())
    }

    pub(super) async fn is_asleep(&self) -> Result<bool> {
        let output = self.link.shell("dumpsys power; dumpsys window policy; dumpsys activity activities").await?;
        Ok(parse::asleep_or_locked(&output))
    }

    /// The key goes to a waking device too, as the test of whether it takes injected input.
    pub(super) async fn wake(&self) -> Result<()> {
        backend::input(&self.link, &format!("keyevent {KEY_WAKE_UP}")).await?;
        // Before level 23 it is the menu key that dismisses a lock screen with no PIN.
        let dismiss = if self.build.info.api >= 23 { "wm dismiss-keyguard" } else { "input keyevent 82" };
        let deadline = Instant::now() + self.link.patience() / 4;
        while self.is_asleep().await? {
            if Instant::now() >= deadline {
                return Err(DeviceError::Refused("its screen is locked; unlock it, or remove its PIN".into()));
            }
            self.link.shell(dismiss).await?;
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        }
        Ok(())
    }

    /// Waits for the device to come back, and starts again what the break ended.
    async fn mend(&mut self, cause: &str) -> Result<()> {
        let deadline = Instant::now() + self.link.patience() * 3;
        while self.breaks < MAX_BREAKS {
            self.breaks += 1;
            match self.reconnect(deadline).await {
                Ok(()) => {
                    self.problems.push(format!("the link broke and was mended ({cause})"));
                    return Ok(());
                }
                Err(DeviceError::Lost(_)) if Instant::now() < deadline => {}
                Err(error) => {
                    self.breaks = MAX_BREAKS;
                    return Err(DeviceError::Lost(format!("{cause}; it did not come back ({error})")));
                }
            }
        }
        Err(DeviceError::Lost(format!("{cause}; the link keeps breaking")))
    }

    async fn reconnect(&mut self, deadline: Instant) -> Result<()> {
        self.link.await_boot(deadline).await?;
        if let Some(agent) = self.agent.take() {
            agent.stop().await;
        }
        self.log = Log::follow(&self.link, &self.package).await?;
        if self.wants_agent {
            self.agent = Some(Agent::start(&self.link).await?);
            self.settings.reassert(&self.link).await?;
        }
        self.wake().await
    }

    /// For work that must not be repeated, or whose result a break makes worthless.
    async fn once<T>(&mut self, outcome: Result<T>) -> Result<T> {
        let Err(DeviceError::Lost(cause)) = outcome else { return outcome };
        self.mend(&cause).await?;
        // The error says it.
        self.problems.pop();
        Err(DeviceError::Disturbed(cause))
    }

    async fn try_install(&mut self, app: &App, data: Data) -> Result<()> {
        if !self.package.is_empty() {
            self.stop_app().await?;
        }
        if self.package != app.package || self.installed.as_ref() != Some(&app.build) {
            self.installed = None;
            let present = !install::paths(&self.link, &app.package).await?.is_empty();
            if app.preinstalled && !present {
                return Err(DeviceError::Refused(format!("{} is not installed", app.package)));
            }
            if !app.preinstalled {
                if !present {
                    self.added.insert(app.package.clone());
                } else if data == Data::Discard && !self.options.keep_installed {
                    // That way neither another signer nor a higher version stands in the way.
                    self.settings.forget_locale(&app.package);
                    install::uninstall(&self.link, &app.package).await?;
                }
                install::install(&self.link, &self.build, app).await?;
            }
            (self.aliases, self.habits) = (install::aliases(app), Habits::default());
            (self.package, self.installed) = (app.package.clone(), Some(app.build.clone()));
        }
        self.try_reset(data).await
    }

    async fn try_reset(&mut self, data: Data) -> Result<()> {
        if data == Data::Discard && !self.options.keep_installed {
            install::clear(&self.link, &self.package).await?;
        }
        self.apply_locale().await?;
        self.stop_app().await?;
        if data == Data::Discard
            && let Some((item, reason)) = self.furnishings.replenish(&mut self.settings).await?.first()
        {
            return Err(DeviceError::Refused(format!("it has lost {}: {reason}", item.describe())));
        }
        self.backend().toast().await?;
        *self.log.story() = Story::of(&self.package);
        (self.seen, self.typed, self.startup_ms) = (None, None, None);
        Ok(())
    }

    pub(super) async fn stop_app(&mut self) -> Result<()> {
        self.link.shell(&format!("am force-stop {}; {}", quote(&self.package), self.log.mark())).await?;
        self.log.catch_up(&self.link).await
    }

    async fn try_configure(&mut self, conditions: &Conditions) -> Result<()> {
        self.settings.apply(&self.link, &self.build.info, conditions).await?;
        let locale_changes = self.conditions.locale != conditions.locale;
        let before = std::mem::replace(&mut self.conditions, conditions.clone());
        if locale_changes && let Err(error) = self.apply_locale().await {
            self.conditions = before;
            return Err(error);
        }
        (self.acted, self.input) = (Some(Instant::now()), None);
        Ok(())
    }

    async fn apply_locale(&mut self) -> Result<()> {
        if self.package.is_empty() || self.build.info.api < 33 {
            return Ok(());
        }
        self.settings.apply_locale(&self.link, &self.package, self.conditions.locale.clone()).await
    }

    async fn try_screenshot(&mut self) -> Result<Option<RgbaImage>> {
        // A picture that arrives damaged gets one more try.
        for _ in 0..2 {
            let output = self.link.bytes(self.link.patience(), "screencap -p").await?;
            if let Ok(Some(image)) = tokio::task::spawn_blocking(move || decode_png(&output)).await {
                // A secure window comes out black on some levels, and as no picture on others.
                let is_black = image.as_raw().chunks(4).all(|pixel| pixel[..3] == [0; 3]);
                return Ok((!is_black).then_some(image));
            }
        }
        Ok(None)
    }

    async fn try_resources(&mut self) -> Result<Resources> {
        let Some(pid) = self.log.story().main_pid() else { return Ok(Resources::default()) };
        let commands =
            [format!("dumpsys meminfo {pid}"), format!("dumpsys gfxinfo {pid}"), format!("cat /proc/{pid}/stat")];
        let [memory, graphics, stat] = commands.each_ref().map(|command| self.link.shell(command));
        let (memory, graphics, stat, battery) =
            tokio::try_join!(memory, graphics, stat, self.link.shell("dumpsys battery"))?;
        // The pid may have passed to another process.
        if !parse::reported_process(&memory).is_some_and(|process| self.log.story().owns(process)) {
            return Ok(Resources::default());
        }
        let (frames, janky_frames) = parse::frames(&graphics);
        Ok(Resources {
            memory_kb: parse::total_pss_kb(&memory),
            cpu_ms: parse::cpu_ms(&stat),
            startup_ms: self.startup_ms,
            frames,
            janky_frames,
            battery_mah: if parse::on_battery(&battery) { self.battery_use().await? } else { None },
        })
    }

    /// Since it was first measured, because resetting the statistics would lose the owner's.
    async fn battery_use(&mut self) -> Result<Option<f64>> {
        let statistics = self.link.shell(&format!("dumpsys batterystats -c {}", quote(&self.package))).await?;
        let since_first =
            |total: f64| (total - *self.battery_mah.entry(self.package.clone()).or_insert(total)).max(0.0);
        Ok(parse::battery_mah(&statistics, &self.package).map(since_first))
    }

    async fn try_close(&mut self) -> Result<()> {
        if let Some(agent) = self.agent.take() {
            agent.stop().await;
        }
        if !self.package.is_empty() {
            self.link.shell(&format!("am force-stop {}", quote(&self.package))).await?;
        }
        while let Some(package) = self.added.first().filter(|_| !self.options.keep_installed) {
            self.settings.forget_locale(package);
            install::uninstall(&self.link, package).await?;
            self.added.pop_first();
        }
        self.link.shell(&format!("rm -f {} {}", agent::JAR_ON_DEVICE, backend::DUMP_ON_DEVICE)).await?;
        let removed = self.furnishings.remove(&mut self.settings, |_| true).await;
        if matches!(removed, Err(DeviceError::Lost(_))) {
            return removed;
        }
        removed.and(self.settings.restore(&self.link).await)?;
        self.claim.release(&self.link).await
    }
}

/// A device with several displays prints a warning before the picture.
fn decode_png(output: &[u8]) -> Option<RgbaImage> {
    let start = output.windows(PNG_SIGNATURE.len()).position(|bytes| bytes == PNG_SIGNATURE)?;
    Some(image::load_from_memory_with_format(&output[start..], ImageFormat::Png).ok()?.into_rgba8())
}

#[async_trait]
impl Device for AdbDevice {
    fn info(&self) -> &DeviceInfo {
        &self.build.info
    }

    async fn install(&mut self, app: &App, data: Data) -> Result<()> {
        persist!(self, self.try_install(app, data))
    }

    async fn reset(&mut self, data: Data) -> Result<()> {
        persist!(self, self.try_reset(data))
    }

    async fn configure(&mut self, conditions: &Conditions) -> Result<()> {
        persist!(self, self.try_configure(conditions))
    }

    async fn furnish(&mut self, items: &[Item]) -> Result<Vec<Refusal>> {
        persist!(self, self.furnishings.set(&mut self.settings, items))
    }

    async fn perform(&mut self, input: &Input) -> Result<()> {
        let outcome = self.try_perform(input).await;
        self.once(outcome).await
    }

    async fn observe(&mut self) -> Result<Observation> {
        let outcome = self.try_observe().await;
        if outcome.is_ok() {
            self.breaks = 0;
        }
        self.once(outcome).await
    }

    async fn screenshot(&mut self) -> Result<Option<RgbaImage>> {
        let outcome = self.try_screenshot().await;
        self.once(outcome).await
    }

    async fn resources(&mut self) -> Result<Resources> {
        let outcome = self.try_resources().await;
        self.once(outcome).await
    }

    async fn close(&mut self) -> Result<()> {
        let mut outcome = self.try_close().await;
        if matches!(outcome, Err(DeviceError::Lost(_))) {
            // A device that was given up is not waited for again.
            let wait = self.link.patience() * u32::from(self.breaks < MAX_BREAKS);
            if self.link.await_boot(Instant::now() + wait).await.is_ok() {
                outcome = self.try_close().await;
            }
        }
        outcome.map_err(|error| {
            DeviceError::Lost(format!(
                "its settings could not be restored ({error}); the next run will do it, or `adb shell sh {RESTORE_SCRIPT}`"
            ))
        })
    }
}
