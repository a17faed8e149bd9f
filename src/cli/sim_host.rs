//! `lockstep sim-host`, for contributors: a confined host whose protocol lines pass through stdin and stdout.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader, stdin};

use super::Exit;
use super::progress::Progress;
use crate::app::App;
use crate::device::sim::{Boot, DeviceFolder, Host, Options};
use crate::device::{Address, DeviceError, DeviceSpec, Permissions};

#[derive(clap::Args)]
pub struct Args {
    apk: PathBuf,
    #[arg(long)]
    device: DeviceSpec,
    #[arg(long, value_enum, default_value_t)]
    permissions: Permissions,
    /// The device's folder, to keep its data, screen.rgba and host.log
    #[arg(long)]
    folder: Option<PathBuf>,
}

pub async fn run(args: Args) -> Result<Exit> {
    let Address::Sim(api) = args.device.address else { bail!("give one simulated level") };
    let app = App::open(&args.apk).await?;
    let own_folder = DeviceFolder::new()?;
    let folder = std::path::absolute(args.folder.as_deref().unwrap_or(own_folder.path()))?;
    let options =
        Options { permissions: args.permissions, confined: true, uplink: None, notify: Progress::new().notifier() };
    let boot = Boot {
        api,
        app: &app,
        folder: &folder,
        target_sdk: args.device.target_sdk,
        conditions: &args.device.conditions,
    };
    let mut host = match Host::boot(boot, &options).await {
        Err(DeviceError::Malformed(cause)) => {
            println!("{}", json!({"refused": cause}));
            return Ok(Exit::Findings);
        }
        host => host?,
    };
    println!("{}", host.greeting);
    let mut lines = BufReader::new(stdin()).lines();
    while let Some(line) = lines.next_line().await? {
        match host.request(&serde_json::from_str(&line).context("a request must be JSON")?).await {
            Err(DeviceError::Disturbed(error)) => println!("{}", json!({"error": error})),
            answer => println!("{}", answer?),
        }
    }
    host.shut_down().await;
    Ok(Exit::Pass)
}
