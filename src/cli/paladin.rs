//! `lockstep paladin`: explores by Paladin's `config.json`, and serves its routes until it is interrupted.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use tokio::net::TcpListener;

use super::progress::Progress;
use super::{Exit, terminal};
use crate::app::App;
use crate::batch::{Batch, Replays};
use crate::config::{Plan, Settings, is_package_name};
use crate::formats::paladin::{Config, Replay, Session, router};
use crate::support::process::signalled;
use crate::support::text::one_line;

#[derive(clap::Args)]
pub struct Args {
    /// Do not explore: only wait for replay requests, on the saved graph
    #[arg(short = 'p')]
    replay_only: bool,
    #[arg(long, value_name = "FILE", default_value = "config.json")]
    config: PathBuf,
    /// Agree to lose the data of an app that is installed already, where PACKAGE names an APK
    #[arg(long)]
    replace: bool,
    /// Run the app with all of your own rights, where it cannot be confined
    #[arg(long)]
    unconfined: bool,
}

pub async fn run(args: Args) -> Result<Exit> {
    let config = Config::read(&args.config)?;
    let settings = Settings { replace: Some(args.replace), unconfined: Some(args.unconfined), ..config.settings() };
    let package = match &config.package {
        name if !name.exists() && is_package_name(name) => name.display().to_string(),
        apk => App::open(apk).await?.package,
    };
    let (replays, mut requests) = tokio::sync::mpsc::unbounded_channel();
    let shared = Arc::new(Mutex::new(Session {
        package,
        serials: config.serials(),
        wants_pictures: config.screenshot,
        exploration: None,
        stop_requests: Default::default(),
        is_exploring: !args.replay_only,
        replaying: Default::default(),
        latest: Default::default(),
        replays,
    }));
    let session = || shared.lock();
    let graph_file = session().graph_file();
    ensure!(
        session().graph()?.is_some() || !args.replay_only,
        "there is no {} to replay from. Run `lockstep paladin` first",
        graph_file.display()
    );
    let progress = Progress::new();
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, config.default_port)).await;
    let listener = listener.with_context(|| format!("cannot listen on DEFAULT_PORT {}", config.default_port))?;
    eprintln!("Listening on http://{}. Ctrl-C saves and stops.", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, router(shared.clone(), progress.notifier())).into_future());
    if config.has_passwords() {
        eprintln!("PASSWORD is not used: unlock each phone yourself.");
    }

    if !args.replay_only {
        let resume = Some(graph_file).filter(|file| file.exists());
        let mut plan = Plan::try_from(Settings { resume, ..settings.clone() })?;
        plan.exploring.time = None;
        let mut batch = Batch::new(plan, Arc::new(progress.clone()));
        let folder = batch.invocation()?.folder.clone();
        session().latest = (0..config.serials().len()).map(|device| (device, folder.clone())).collect();
        session().exploration = Some(folder);
        batch.stop_requests = session().stop_requests.clone();
        batch.test_apps(&[]).await?;
        session().save()?;
        if terminal::finish(batch, false)? == Exit::Interrupted {
            return Ok(Exit::Interrupted);
        }
    }
    let mut signal = std::pin::pin!(signalled()?);
    session().is_exploring = false;
    loop {
        let request = tokio::select! { () = &mut signal => None, request = requests.recv() => request };
        let Some(Replay { device, tests }) = request else {
            return Ok(Exit::Interrupted);
        };
        let replayed = async {
            let mut batch = terminal::new_batch(settings.clone().for_devices_only(), &progress)?;
            session().latest.insert(device, batch.invocation()?.folder.clone());
            let (devices, apk) = (vec![config.devices().swap_remove(device)], Some(config.package.clone()));
            batch.replay(&Replays { files: tests, devices, apk, ..Replays::default() }).await?;
            terminal::finish(batch, false)
        };
        if let Err(error) = replayed.await {
            eprintln!("{}", one_line(&format!("The replay failed: {error:#}")));
        }
        session().replaying.remove(&device);
    }
}
