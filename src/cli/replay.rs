//! `lockstep replay`: looks for findings again. Exits 1 while one is there, and 0 once all are fixed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use walkdir::WalkDir;

use super::Exit;
use super::campaign::Campaign;
use super::devices::Choice;
use super::run::{open_app, own_apps};
use crate::config::environment::Environment;
use crate::config::setup::Setup;
use crate::config::{self, Plan, Settings, is_package_name};
use crate::device::DeviceSpec;
use crate::journal::repro::Repro;
use crate::report::read_run;
use crate::report::results::{RunResult, Verdict};
use crate::run::cast::{Cast, Casting};
use crate::run::hooks::HookScript;
use crate::text;

#[derive(Default, clap::Args)]
pub struct Args {
    /// A repro file, or a folder that is searched for them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Replay on these instead of the recorded devices. One alone stands in for the device that showed the problem
    #[arg(long = "device", short = 'd', value_name = "DEVICE")]
    devices: Vec<DeviceSpec>,
    /// A newer build to try, in place of the recorded one or, after --against, of the newer of the two
    #[arg(long, value_name = "APK")]
    apk: Option<PathBuf>,
    /// After --against: the older of the two builds, in place of the recorded one
    #[arg(long, value_name = "APK")]
    baseline: Option<PathBuf>,
    /// The folder that gains a result folder [default: log]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Use this set-up file instead of the recorded one
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,
    /// Use these hooks instead of the recorded ones
    #[arg(long, value_name = "FILE")]
    hooks: Option<PathBuf>,
    /// Use this environment instead of the recorded one
    #[arg(long, value_name = "POLICY|FILE")]
    env: Option<String>,
    /// R8's mapping.txt for the build
    #[arg(long, value_name = "FILE")]
    mapping: Vec<PathBuf>,
    /// Add probes to the app, and record the events that the repro causes
    #[arg(long)]
    coverage: bool,
    /// Agree to lose the data of an app that is installed already
    #[arg(long)]
    replace: bool,
    /// Never clear or remove the app
    #[arg(long)]
    keep_installed: bool,
    /// Use only uiautomator dump and input on phones
    #[arg(long)]
    no_agent: bool,
    /// Run the app with all of your own rights, where it cannot be confined
    #[arg(long)]
    unconfined: bool,
    /// Where the other settings for devices come from [default: config.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print results.json instead of the summary
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn on(files: Vec<PathBuf>, device: DeviceSpec, apk: PathBuf) -> Args {
        Args { files, devices: vec![device], apk: Some(apk), ..Args::default() }
    }
}

pub async fn run(args: Args) -> Result<Exit> {
    let flags = Settings {
        out: args.out.clone(),
        mapping: args.mapping.clone(),
        coverage: args.coverage.then_some(true),
        replace: args.replace.then_some(true),
        keep_installed: args.keep_installed.then_some(true),
        no_agent: args.no_agent.then_some(true),
        unconfined: args.unconfined.then_some(true),
        ..Settings::default()
    };
    let base = Plan::try_from(flags.over(config::read_file(args.config.as_deref())?.for_devices_only()))?;
    let mut campaign = Campaign::new(base);
    let verdicts = perform_all(&args, &mut campaign).await?;
    let (progress, exit) = (campaign.progress.clone(), campaign.finish(args.json)?);
    verdicts.iter().for_each(|verdict| progress.message(verdict));
    Ok(exit)
}

/// Returns a sentence for each repro.
pub async fn perform_all(args: &Args, campaign: &mut Campaign) -> Result<Vec<String>> {
    let files: Vec<PathBuf> = args.files.iter().map(|path| repro_files(path)).flatten_ok().try_collect()?;
    let repros: Vec<Repro> = files.iter().map(|file| Repro::read(file)).try_collect()?;
    // A replay is as long as its steps, and asks whether the bug is there, accepted or not.
    let base = Plan { time: None, accepted: Default::default(), ..campaign.plan.clone() };
    let mut replays = Vec::new();
    for repro in &repros {
        let setup =
            args.setup.as_ref().or(repro.setup.as_ref()).map(|path| Setup::read(path)).transpose()?.unwrap_or_default();
        let env = Environment::read(args.env.as_deref().or(repro.env.as_deref()))?;
        let hooks = args.hooks.as_ref().or(repro.hooks.as_ref()).map(|path| HookScript::read(path)).transpose()?;
        let (devices, upgrade) = (devices(args, repro)?, repro.upgrade_from.is_some());
        campaign.plan = Box::leak(Box::new(Plan {
            devices,
            setup,
            hooks,
            env,
            launcher: repro.launcher.clone(),
            upgrade,
            permissions: repro.permissions,
            ..base.clone()
        }));
        let plan = campaign.plan;
        let choice = Choice::make(plan, &campaign.progress).await?;
        let own_apps = own_apps(&plan.devices, &choice).await?;
        let app = match &repro.upgrade_from {
            Some(earlier) => Arc::new(open_app(args.baseline.as_ref().unwrap_or(earlier), &choice).await?),
            None => own_apps.values().next().context("the repro names no build")?.clone(),
        };
        for mut cast in (Casting { plan, app, against: None, own_apps: &own_apps, phones: &choice.phones })
            .casts(&plan.devices, None)?
        {
            check_baseline(args, repro, &cast)?;
            campaign.check(&cast).await?;
            campaign.add_probes(&mut cast).await?;
            campaign.prepare(&cast).await?;
            replays.push((repro, plan, cast));
        }
    }
    let mut verdicts = Vec::new();
    for (number, (repro, plan, cast)) in replays.iter().enumerate() {
        if !campaign.is_stopped() {
            campaign.plan = plan;
            let folder = campaign.invocation()?.app_folder(&repro.package)?;
            campaign.perform(cast, &folder, 0, Some(repro), replays.len() - number).await?;
            verdicts.push(verdict(repro, &RunResult::of(&read_run(&folder, "0")?, "")));
        }
    }
    Ok(verdicts)
}

fn verdict(repro: &Repro, result: &RunResult) -> String {
    let ids = result.findings.iter().map(|finding| &finding.id).collect_vec();
    let state = match result.verdict {
        Verdict::Pass if repro.page_test.is_some() => return repro.summary.clone(),
        Verdict::Pass => "no longer shows".to_owned(),
        Verdict::Incomplete => "could not be judged".to_owned(),
        Verdict::Fail if ids.contains(&&repro.cause.id) => "still shows".to_owned(),
        Verdict::Fail => format!("fails as {}", text::list(ids)),
    };
    format!("{} {state}: {}", repro.cause.id, text::shorten(&repro.summary, 160))
}

/// Once the new build has been saved over the old one, both sides have the bug, and it would pass for fixed.
fn check_baseline(args: &Args, repro: &Repro, cast: &Cast) -> Result<()> {
    let (recorded, own) = (&repro.devices[0], &cast.members[0].app);
    let is_named = args.baseline.is_some() || args.devices.first().is_some_and(|spec| spec.apk.is_some());
    // A run with probes records the hash of its copy, so another hash alone proves nothing.
    let is_replaced = own.build != recorded.build
        && (own.version_name != recorded.version || cast.members.iter().all(|other| other.app.build == own.build));
    ensure!(
        is_named || !repro.has_two_builds() || !is_replaced,
        "{} is no longer the build that {} was recorded against. Name one that does not have the bug with --baseline",
        recorded.apk.display(),
        repro.cause.id
    );
    Ok(())
}

fn repro_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let all = WalkDir::new(path).sort_by_file_name().into_iter().flatten().map(walkdir::DirEntry::into_path);
    let (in_repro_folders, others): (Vec<_>, Vec<_>) = all
        .filter(|file| file.extension().is_some_and(|ending| ending == "json"))
        .partition(|file| file.parent().is_some_and(|folder| folder.ends_with("repro")));
    // A result folder has other JSON files too.
    let files = if path.join("results.json").exists() || path.join("journal.jsonl").exists() {
        in_repro_folders
    } else {
        [in_repro_folders, others].concat()
    };
    ensure!(!files.is_empty(), "there is no repro file in {}", path.display());
    Ok(files)
}

/// Each with the build that it is to run.
fn devices(args: &Args, repro: &Repro) -> Result<Vec<DeviceSpec>> {
    let recorded: Vec<DeviceSpec> = repro.devices.iter().map(|device| device.spec.parse()).try_collect()?;
    let mut devices = match args.devices.as_slice() {
        [] => recorded,
        [one] if repro.is_comparison() && one.address != crate::device::Address::AllSims => {
            let are_twins = repro.devices.iter().map(|device| &device.spec).all_equal();
            let stands_in = |(index, spec)| if are_twins || index == repro.shows { one.clone() } else { spec };
            recorded.into_iter().enumerate().map(stands_in).collect()
        }
        given => given.to_vec(),
    };
    for (index, spec) in devices.iter_mut().enumerate() {
        let recorded = &repro.devices[index.min(repro.devices.len() - 1)].apk;
        let (flag, named) =
            if index == 0 && repro.has_two_builds() { ("--baseline", &args.baseline) } else { ("--apk", &args.apk) };
        let apk = spec.apk.take().or(named.clone());
        ensure!(
            apk.is_some() || recorded.exists() || is_package_name(recorded),
            "the repro was recorded with {}, which is not there now. Name the build with {flag}",
            recorded.display()
        );
        spec.apk = Some(apk.unwrap_or_else(|| recorded.clone()));
    }
    Ok(devices)
}
