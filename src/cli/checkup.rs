//! `lockstep doctor --device`: tries each ability of one device on the example app, and on a phone each thing
//! that the driver assumes.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use console::style;
use serde_json::json;

use super::progress::Progress;
use super::{Exit, print};
use crate::app::{App, example_apks};
use crate::device::contract::{self, Check, Outcome};
use crate::device::sim::{self, SimDevice};
use crate::device::{Address, Device, DeviceSpec, Permissions, adb};
use crate::run::open::adb_server;
use crate::support::text::one_line;

enum Subject {
    Simulated(Box<SimDevice>),
    Phone(Box<adb::AdbDevice>),
}

impl Subject {
    fn device(&mut self) -> &mut dyn Device {
        match self {
            Subject::Simulated(device) => &mut **device,
            Subject::Phone(device) => &mut **device,
        }
    }
}

pub async fn run(spec: DeviceSpec, agent: bool, save: Option<&Path>, as_json: bool) -> Result<Exit> {
    let [apk, _] = example_apks().await?;
    let shop = App::open(&apk).await?;
    let progress = Progress::new();
    let (permissions, notify) = (Permissions::Allow, progress.notifier());
    let mut subject = match &spec.address {
        Address::Sim(api) => {
            ensure!(save.is_none(), "--save keeps a phone's answers, and a simulated device gives none");
            let options = sim::Options { permissions, confined: true, uplink: None, notify };
            Subject::Simulated(Box::new(SimDevice::new(*api, None, options)?))
        }
        Address::AllSims => bail!("give one device"),
        Address::Adb { server, serial } => {
            let server = adb_server(server.as_deref())?;
            let is_there = server.is_installed(serial, &shop.package).await?;
            ensure!(
                !is_there,
                "the checks would wipe or replace {0}, which a user or work profile of this phone has. If nobody \
                 needs it, `adb -s {serial} uninstall {0}` removes it for all of them",
                shop.package
            );
            let options =
                adb::Options { agent, agent_jar: None, permissions, keep_installed: false, reboot: false, notify };
            Subject::Phone(Box::new(adb::open_all(&[(server, serial.clone())], &options).await.remove(0)?))
        }
    };
    drop(progress);

    let mut rows = Vec::new();
    let mut report = |Check { name, outcome }| {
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
    };
    let mut bundle = None;
    let checks = async {
        if let Subject::Phone(phone) = &mut subject {
            match phone.survey(&shop, &mut report).await {
                Ok(answers) => bundle = Some(answers),
                Err(error) => report(Check { name: "the phone's answers", outcome: Outcome::Fails(error.to_string()) }),
            }
        }
        contract::check(subject.device(), &shop, &mut report).await;
    };
    let interrupted = tokio::select! {
        () = checks => false,
        _ = tokio::signal::ctrl_c() => true,
    };
    if interrupted {
        subject.device().close().await?;
        return Ok(Exit::Interrupted);
    }
    let ok = rows.iter().all(|row| row["outcome"] != "fails");
    if as_json {
        print(&format!("{:#}", json!({"ok": ok, "device": subject.device().info(), "checks": rows})));
    }
    if let Some((path, bundle)) = save.zip(bundle) {
        let text = serde_json::to_string_pretty(&bundle)?;
        std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(if ok { Exit::Pass } else { Exit::CouldNotTell })
}
