//! `lockstep doctor --device`: tries each ability of one device on the example app.

use anyhow::{Result, bail, ensure};
use console::style;
use serde_json::json;

use super::housekeeping::EXAMPLE;
use super::progress::Progress;
use super::{Exit, print};
use crate::app::App;
use crate::device::contract::{self, Check, Outcome};
use crate::device::sim::{self, SimDevice};
use crate::device::{Address, Device, DeviceSpec, Permissions, adb};
use crate::run::open::adb_server;
use crate::text::one_line;

pub async fn run(spec: DeviceSpec, agent: bool, as_json: bool) -> Result<Exit> {
    let (folder, (name, apk)) = (tempfile::tempdir()?, EXAMPLE[0]);
    std::fs::write(folder.path().join(name), apk)?;
    let shop = App::open(&folder.path().join(name)).await?;
    let progress = Progress::new();
    let (permissions, notify) = (Permissions::Allow, progress.notifier());
    let mut device: Box<dyn Device> = match &spec.address {
        Address::Sim(api) => {
            Box::new(SimDevice::new(*api, None, sim::Options { permissions, confined: true, network: false, notify })?)
        }
        Address::AllSims => bail!("give one device"),
        Address::Adb { server, serial } => {
            let server = adb_server(server.as_deref())?;
            let is_there = server.is_installed(serial, &shop.package).await?;
            ensure!(!is_there, "the checks would wipe {0}; remove it first with `adb uninstall {0}`", shop.package);
            let options =
                adb::Options { agent, agent_jar: None, permissions, keep_installed: false, reboot: false, notify };
            Box::new(adb::open_all(&[(server, serial.clone())], &options).await.remove(0)?)
        }
    };
    drop(progress);

    let mut rows = Vec::new();
    let checks = contract::check(&mut *device, &shop, |Check { name, outcome }| {
        let (word, detail) = match outcome {
            Outcome::Works => ("works", String::new()),
            Outcome::Unavailable(reason) => ("unavailable", reason),
            Outcome::Fails(reason) => ("fails", reason),
        };
        if !as_json {
            let word = if word == "fails" { style(word).red() } else { style(word) };
            print(format!("{name:28} {word:11} {}", one_line(&detail)).trim_end());
        }
        rows.push(json!({"name": name, "outcome": word, "detail": detail}));
    });
    let interrupted = tokio::select! {
        () = checks => false,
        _ = tokio::signal::ctrl_c() => true,
    };
    if interrupted {
        device.close().await?;
        return Ok(Exit::Interrupted);
    }
    let ok = rows.iter().all(|row| row["outcome"] != "fails");
    if as_json {
        print(&format!("{:#}", json!({"ok": ok, "device": device.info(), "checks": rows})));
    }
    Ok(if ok { Exit::Pass } else { Exit::CouldNotTell })
}
