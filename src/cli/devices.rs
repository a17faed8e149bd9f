//! `lockstep devices`, and the choice of devices and leader for a run.

use std::collections::HashMap;
use std::io::IsTerminal;

use anyhow::{Context, Result, bail};
use dialoguer::{Confirm, Input};
use itertools::Itertools;
use serde_json::json;

use super::progress::Progress;
use super::{Exit, print};
use crate::app::App;
use crate::config::{LeaderChoice, Plan};
use crate::device::adb::{Attached, Server};
use crate::device::{Address, DeviceError, DeviceInfo, DeviceSpec, sim};
use crate::run::cast::Cast;
use crate::run::open::adb_server;
use crate::text::{self, one_line};

/// The old level of a run with no device: the oldest that still has a real share of phones.
const USUAL_OLD_LEVEL: u32 = 28;
const USUAL_NEW_LEVEL: u32 = 35;

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args) -> Result<Exit> {
    let attached = Server::from_env()?.devices().await?;
    let levels = sim::OLDEST..=sim::NEWEST;
    if args.json {
        let phones = attached.iter().map(|phone| match &phone.info {
            Ok(info) => json!({"name": phone.serial, "kind": "adb", "ready": true, "api": info.api, "release": info.release, "model": info.model}),
            Err(problem) => json!({"name": phone.serial, "kind": "adb", "ready": false, "problem": problem}),
        });
        let sims = levels.map(|api| json!({"name": format!("sim:{api}"), "kind": "sim", "ready": true, "api": api, "release": sim::release(api), "downloaded": sim::is_downloaded(api)}));
        print(&format!("{:#}", phones.chain(sims).collect::<serde_json::Value>()));
        return Ok(Exit::Pass);
    }
    print(if attached.is_empty() { "No phone or emulator is attached." } else { "Attached over adb:" });
    for phone in &attached {
        print(&one_line(&format!(
            "  {:24} {}",
            phone.serial,
            phone.info.as_ref().map_or_else(String::clone, describe)
        )));
    }
    print("Simulated:");
    for api in levels {
        let remarks = [
            (!sim::is_downloaded(api)).then_some("downloaded on first use"),
            (api < sim::OLDEST_WITH_PIXELS).then_some("no pixels"),
        ];
        print(
            format!("  sim:{api}  Android {:4} {}", sim::release(api), remarks.into_iter().flatten().join(", "))
                .trim_end(),
        );
    }
    Ok(Exit::Pass)
}

fn describe(info: &DeviceInfo) -> String {
    format!("{}, Android {} (API {})", info.model, info.release, info.api)
}

fn is_interactive() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// The devices of a command, before it is known which app they run.
pub struct Choice {
    /// Empty when the usual simulated levels are to be used.
    devices: Vec<DeviceSpec>,
    pub leader: Option<LeaderChoice>,
    pub phones: HashMap<Address, DeviceInfo>,
}

impl Choice {
    pub async fn make(plan: &Plan, progress: &Progress) -> Result<Choice> {
        let mut choice = Choice { devices: plan.devices.clone(), leader: plan.leader.clone(), phones: HashMap::new() };
        if plan.devices.is_empty() {
            let (ready, unready): (Vec<Attached>, Vec<_>) =
                Server::from_env()?.devices().await?.into_iter().partition(|phone| phone.info.is_ok());
            let problems = unready
                .into_iter()
                .filter_map(|phone| Some(format!("{} cannot be used: {}", phone.serial, phone.info.err()?)))
                .collect_vec();
            if ready.is_empty() && !problems.is_empty() {
                bail!(DeviceError::Refused(format!(
                    "{}\nTo use simulated devices instead, give --device sim:28 --device sim:35",
                    problems.join("\n")
                )));
            }
            problems.iter().for_each(|problem| progress.message(problem));
            let only = std::env::var("ANDROID_SERIAL").ok().filter(|serial| !serial.is_empty());
            let serials =
                only.map_or_else(|| ready.into_iter().map(|phone| phone.serial).collect(), |serial| vec![serial]);
            choice.devices =
                serials.into_iter().map(|serial| DeviceSpec::plain(Address::Adb { server: None, serial })).collect();
        }
        choice.phones = find_phones(&choice.devices).await?;
        Ok(choice)
    }

    /// Asks for the leader, once, where the user named neither it nor the devices.
    pub fn devices_for(&mut self, plan: &Plan, apps: &[&App], progress: &Progress) -> Result<Vec<DeviceSpec>> {
        let mut devices = self.devices.clone();
        if devices.is_empty() {
            let oldest = apps.iter().map(|app| app.min_sdk).fold(USUAL_OLD_LEVEL, u32::max).min(sim::NEWEST);
            let newest =
                apps.iter().map(|app| app.target_sdk).fold(USUAL_NEW_LEVEL.max(oldest + 1), u32::max).min(sim::NEWEST);
            // Two levels would confound two builds, or the conditions.
            let levels = if plan.against.is_some() || plan.matrix { vec![newest] } else { vec![oldest, newest] };
            devices = levels.into_iter().map(|api| DeviceSpec::plain(Address::Sim(api))).collect();
            progress.message(&format!(
                "No device is attached, so this runs on simulated ones: {}.",
                text::list(devices.iter().map(DeviceSpec::name))
            ));
        }
        if self.leader.is_none()
            && plan.devices.is_empty()
            && devices.len() > 1
            && plan.follow_leader
            && is_interactive()
        {
            self.leader = Some(self.ask_for_leader(&devices)?);
        }
        Ok(devices)
    }

    fn ask_for_leader(&self, devices: &[DeviceSpec]) -> Result<LeaderChoice> {
        for (number, spec) in (1..).zip(devices) {
            let info = if let Address::Sim(api) = spec.address { &sim::info(api) } else { &self.phones[&spec.address] };
            eprintln!("{}", one_line(&format!("  {number}. {:24} {}", spec.name(), describe(info))));
        }
        let number_of = |answer: &str| {
            let by_number = || answer.trim().parse().ok().filter(|number| (1..=devices.len()).contains(number));
            devices.iter().position(|spec| spec.name() == answer.trim()).map(|index| index + 1).or_else(by_number)
        };
        let check = |answer: &String| {
            number_of(answer)
                .map(drop)
                .ok_or(format!("give a number from 1 to {}, or a serial from the list", devices.len()))
        };
        let question = Input::new().with_prompt("Which device leads? (number or serial)").default("1".to_owned());
        let answer: String = question.validate_with(check).interact_text().context("no leader was chosen")?;
        Ok(LeaderChoice(number_of(&answer).unwrap_or(1).to_string()))
    }
}

pub async fn find_phones(devices: &[DeviceSpec]) -> Result<HashMap<Address, DeviceInfo>> {
    let mut phones = HashMap::new();
    let mut lists: HashMap<&Option<String>, Vec<Attached>> = HashMap::new();
    for spec in devices {
        let Address::Adb { server, serial } = &spec.address else { continue };
        if !lists.contains_key(server) {
            lists.insert(server, adb_server(server.as_deref())?.devices().await?);
        }
        let serials = lists[server].iter().map(|phone| phone.serial.as_str()).collect_vec();
        let Some(phone) = lists[server].iter().find(|phone| phone.serial == *serial) else {
            let attached = if serials.is_empty() {
                "None is attached".to_owned()
            } else {
                format!("Attached: {}", text::list(serials))
            };
            bail!("there is no device `{serial}`. {attached}. A simulated device is written like sim:35");
        };
        let info = phone
            .info
            .clone()
            .map_err(|problem| DeviceError::Refused(format!("{serial} cannot be used: {problem}")))?;
        phones.insert(spec.address.clone(), info);
    }
    Ok(phones)
}

/// Never wipes an app that was there before the run, unless the user agrees. `agreed` remembers the answers.
pub async fn agree_to_replace(cast: &Cast, plan: &Plan, agreed: &mut Vec<(Address, String)>) -> Result<()> {
    for member in cast.members.iter().filter(|_| !plan.replace && !plan.keep_installed) {
        let Address::Adb { server, serial } = &member.spec.address else { continue };
        for package in [&member.app].into_iter().chain(&member.earlier_app).map(|app| &app.package) {
            let key = (member.spec.address.clone(), package.clone());
            if !agreed.contains(&key) && adb_server(server.as_deref())?.is_installed(serial, package).await? {
                // The app may be there only because another run has put it there.
                adb_server(server.as_deref())?.check_free(serial).await?;
                let warning =
                    one_line(&format!("{package} is already installed on {serial}, and a run erases its data"));
                if !is_interactive()
                    || !Confirm::new().with_prompt(format!("{warning}. Go on?")).default(false).interact()?
                {
                    bail!("{warning}. Give --replace to agree, or --keep-installed to test it without clearing it");
                }
            }
            agreed.push(key);
        }
    }
    Ok(())
}
