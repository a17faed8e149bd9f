//! `lockstep doctor`: what this machine can do, and what to install for the rest.

use std::path::PathBuf;

use anyhow::{Context, Result};
use console::style;
use itertools::Itertools;
use serde_json::json;

use super::{Exit, checkup, print};
use crate::device::DeviceSpec;
use crate::device::adb::{Server, find_adb};
use crate::device::sim::{self, DeviceFolder, confine};
use crate::support::cache;
use crate::support::text::{count, one_line};
use crate::toolchain::{self, Jdk};

#[derive(clap::Args)]
pub struct Args {
    /// Try each ability of this device on the example app, which is installed and removed again
    #[arg(long)]
    device: Option<DeviceSpec>,
    /// Try the device without the uiautomator2 agent
    #[arg(long, requires = "device")]
    no_agent: bool,
    /// Save the phone's own answers, with nothing personal in them, to attach to a bug report
    #[arg(long, value_name = "FILE", requires = "device")]
    save: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Exits 0 when a run could start on one kind of device or the other.
pub async fn run(args: Args) -> Result<Exit> {
    if let Some(device) = args.device {
        return checkup::run(device, !args.no_agent, args.save.as_deref(), args.json).await;
    }
    let downloaded = (sim::OLDEST..=sim::NEWEST).filter(|&api| toolchain::is_downloaded(api)).join(", ");
    let levels = if downloaded.is_empty() {
        "no level downloaded yet".to_owned()
    } else {
        format!("levels {downloaded} downloaded")
    };
    let simulated: [(&str, Result<String>); 4] = [
        ("JDK", Jdk::find().map(|jdk| format!("{} in {}", jdk.version, jdk.home.display()))),
        (
            "Downloads",
            toolchain::download_sources().map(|sources| format!("would come from {}", sources.join(", then "))),
        ),
        (
            "Confinement",
            confine::available().map(|()| confine::MEANS.to_owned()).context("simulated devices need --unconfined"),
        ),
        ("Cache", DeviceFolder::new().and_then(|_| Ok(format!("{}, {levels}", cache::root()?.display())))),
    ];
    let attached = async { anyhow::Ok(Server::from_env()?.devices().await?) }.await;
    let ready = attached.iter().flatten().filter(|phone| phone.info.is_ok()).count();
    let unready = attached
        .iter()
        .flatten()
        .filter_map(|phone| Some(format!("{}: {}", phone.serial, phone.info.as_ref().err()?)))
        .join("; ");
    let adb = find_adb().map(|path| path.display().to_string());
    let phones = [
        (
            "adb",
            adb.context("not found. Only phones and emulators need it: `apt install adb`, or Android's platform-tools"),
        ),
        (
            "Phones",
            attached.and_then(|_| {
                if unready.is_empty() {
                    Ok(format!("{} attached", count(ready, "device")))
                } else {
                    Err(anyhow::anyhow!(unready))
                }
            }),
        ),
    ];
    let can_run = ready > 0 || simulated.iter().all(|(name, check)| check.is_ok() || *name == "Confinement");
    let checks = simulated
        .into_iter()
        .chain(phones)
        .map(|(name, check)| (name, check.is_ok(), check.unwrap_or_else(|error| format!("{error:#}"))));
    if args.json {
        let checks = checks.map(|(name, ok, detail)| json!({"name": name, "ok": ok, "detail": detail})).collect_vec();
        print(&format!("{:#}", json!({"ok": can_run, "checks": checks})));
    } else {
        for (name, ok, detail) in checks {
            print(&format!(
                "{} {name:12} {}",
                if ok { style("ok").green() } else { style("no").red() },
                one_line(&detail)
            ));
        }
    }
    Ok(if can_run { Exit::Pass } else { Exit::CouldNotTell })
}
