//! `lockstep run`: every app, on every set of devices, as often as asked.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::Exit;
use super::campaign::Campaign;
use super::devices::Choice;
use crate::app::{App, discover};
use crate::config::{self, Plan, Settings, is_package_name};
use crate::device::{Address, DeviceSpec};
use crate::journal::invocation::Entry;
use crate::run::cast::{Cast, Casting};
use crate::run::open::adb_server;
use crate::{cache, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub settings: Settings,
    /// The settings that flags leave open [default: config.toml]
    #[arg(long, value_name = "FILE", help_heading = None)]
    pub config: Option<PathBuf>,
    /// Print results.json instead of the summary
    #[arg(long, help_heading = None)]
    pub json: bool,
}

/// An app, and the runs of it that this command or shard performs.
struct Job {
    casts: Vec<Cast>,
    /// The number of each run, with the index of its cast.
    runs: Vec<(u32, usize)>,
}

pub async fn run(args: Args) -> Result<Exit> {
    run_with(args.settings.over(config::read_file(args.config.as_deref())?), args.json).await
}

pub async fn run_with(settings: Settings, json: bool) -> Result<Exit> {
    let mut campaign = Campaign::new(Plan::try_from(settings)?);
    perform_all(&mut campaign).await?;
    campaign.finish(json)
}

pub async fn perform_all(campaign: &mut Campaign) -> Result<()> {
    let plan = campaign.plan;
    ensure!(
        !plan.apps.is_empty(),
        "give an APK to test, as in `lockstep app.apk`. `lockstep demo` runs an example, and `lockstep --help` lists the rest"
    );
    let sources = sources(plan)?;
    ensure!(
        plan.save_graph.is_none() || sources.len() == 1,
        "--save-graph holds the graph of one app, not of {}",
        sources.len()
    );
    ensure!(
        plan.against.is_none() || sources.len() == 1,
        "--against compares two builds of one app, so give it one APP, not {}",
        sources.len()
    );
    let mut choice = Choice::make(plan, &campaign.progress).await?;
    let against = match &plan.against {
        Some(path) => Some(Arc::new(App::open(path).await?)),
        None => None,
    };
    let own_apps = own_apps(&plan.devices, &choice).await?;
    if against.is_some() && plan.mappings.len() == 1 {
        campaign.progress.message(
            "Only the old build has a --mapping, so a crash that both builds share may look like two. Give it twice.",
        );
    }

    // Everything is checked before any device is touched. Only a bad app within a folder lets the others go on.
    let (mut jobs, mut untested) = (Vec::new(), Vec::new());
    let mut turns = 0..;
    let mut work =
        vec![format!("{} {} {:?} {:?} {}", plan.runs, plan.seed, plan.steps, plan.time, plan.strategy.name())];
    for (source, is_in_folder) in &sources {
        let casts = async {
            let app = Arc::new(open_app(source, &choice).await?);
            let devices = choice.devices_for(
                plan,
                &[&app].into_iter().chain(&against).map(Arc::as_ref).collect_vec(),
                &campaign.progress,
            )?;
            let casting = Casting { plan, app, against: against.clone(), own_apps: &own_apps, phones: &choice.phones };
            let shards_for_each_run =
                plan.shard.map_or(1, |shard| shard.count as usize / (sources.len() * plan.runs as usize));
            let mut casts = casting
                .casts(&devices, choice.leader.as_ref())?
                .into_iter()
                .flat_map(|cast| cast.split(shards_for_each_run))
                .collect_vec();
            for cast in &mut casts {
                // Phones have other names on each machine, and probes another signature.
                work.push(cast.members.iter().map(|member| &member.app.build).dedup().join(" "));
                campaign.check(cast).await?;
                campaign.add_probes(cast).await?;
            }
            anyhow::Ok(casts)
        };
        let casts = casts.await;
        let mut is_ours =
            || turns.next().zip(plan.shard).is_none_or(|(turn, shard)| turn % shard.count + 1 == shard.index);
        match casts {
            Ok(casts) => {
                let runs = (0..).zip((0..plan.runs).flat_map(|_| 0..casts.len())).filter(|_| is_ours()).collect();
                jobs.push(Job { casts, runs });
            }
            Err(error) if *is_in_folder => untested.extend(
                is_ours().then(|| Entry::Untested { app: source.display().to_string(), summary: format!("{error:#}") }),
            ),
            Err(error) => return Err(error),
        }
    }
    campaign.work = plan.shard.map(|_| text::digest(work, 12));
    for job in &jobs {
        for &(_, cast) in &job.runs {
            campaign.prepare(&job.casts[cast]).await?;
        }
    }
    for entry in &untested {
        campaign.invocation()?.append(entry)?;
    }
    let mut runs_left: usize = jobs.iter().map(|job| job.runs.len()).sum();
    for job in jobs.iter().filter(|job| !job.runs.is_empty()) {
        if campaign.is_stopped() {
            break;
        }
        let folder = campaign.invocation()?.app_folder(&job.casts[0].members[0].app.package)?;
        for &(number, cast) in &job.runs {
            if !campaign.is_stopped() {
                campaign.perform(&job.casts[cast], &folder, number, None, runs_left).await?;
                runs_left -= 1;
            }
        }
    }
    Ok(())
}

/// Each app to test, and whether it was found by searching a folder.
fn sources(plan: &Plan) -> Result<Vec<(PathBuf, bool)>> {
    let mut sources = Vec::new();
    for app in &plan.apps {
        if app.is_dir() {
            let found = discover(app)?;
            ensure!(!found.is_empty(), "there is no APK in {} or below it", app.display());
            sources.extend(found.into_iter().map(|source| (source.clone(), source != *app)));
        } else if app.exists() || is_package_name(app) {
            sources.push((app.clone(), false));
        } else if let Some(value @ ("true" | "false")) = app.to_str() {
            bail!("`{value}` is no app. A switch takes its value after an equals sign, as in --matrix={value}");
        } else {
            let commands = super::command_names();
            let as_command = if app.extension().is_none() {
                text::suggestion(&app.to_string_lossy(), commands.iter().map(String::as_str))
            } else {
                String::new()
            };
            bail!("{} does not exist.{as_command} Give the path of an APK, or of a folder of them", app.display());
        }
    }
    Ok(sources)
}

/// The builds that `apk=` options name.
pub async fn own_apps(devices: &[DeviceSpec], choice: &Choice) -> Result<HashMap<PathBuf, Arc<App>>> {
    let mut apps = HashMap::new();
    for path in devices.iter().filter_map(|spec| spec.apk.as_ref()).unique() {
        apps.insert(path.clone(), Arc::new(open_app(path, choice).await?));
    }
    Ok(apps)
}

/// An installed app is read from the first phone, for the facts in its manifest.
pub async fn open_app(source: &Path, choice: &Choice) -> Result<App> {
    if source.exists() || !is_package_name(source) {
        return App::open(source).await;
    }
    let package = source.to_string_lossy();
    let mut phones = Vec::new();
    for address in choice.phones.keys() {
        let Address::Adb { server, serial } = address else { continue };
        let server = adb_server(server.as_deref())?;
        ensure!(
            server.is_installed(serial, &package).await?,
            "there is no file {package}, and no such package is installed on {serial}"
        );
        phones.push((server, serial));
    }
    let first = phones.into_iter().min_by_key(|(_, serial)| *serial);
    let (server, serial) = first.with_context(|| {
        format!("{package} does not exist. Give the path of an APK; a package name needs a device over adb")
    })?;
    let folder = cache::root()?.join("pulled").join(text::file_name(&format!("{serial}-{package}")));
    std::fs::create_dir_all(&folder)?;
    Ok(App {
        source: source.to_owned(),
        preinstalled: true,
        ..App::from_apks(server.pull_app(serial, &package, &folder).await?)?
    })
}
