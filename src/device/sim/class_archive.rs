//! The JVM's archive of the JDK's and our libraries' classes, which saves a tenth of every boot.
//!
//! It holds what one boot of the example app has loaded. Every device trusts it, so no user's app has a part in making
//! it. The framework's classes stay out: they would save little more, and the JVM would verify them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Result, ensure};
use serde_json::json;
use tokio::time::timeout;

use super::host::{Classes, DEADLINE};
use super::{Boot, DeviceFolder, Host, Options};
use crate::app::{App, example_apks};
use crate::device::Input;
use crate::model::{Conditions, Intent};
use crate::support::{Notice, cache, text};
use crate::toolchain::Toolchain;

const ARCHIVE: &str = "classes.jsa";

/// One serves all levels, and is made on the first that is wanted. None where it could not be made.
pub async fn class_archive(api: u32, toolchain: &Toolchain, options: &Options) -> Result<Option<PathBuf>> {
    let folder = cache::entry(format!("classes-{}", version(toolchain)?), async |folder| {
        (options.notify)(Notice::Status("preparing the simulated device".into()));
        if let Err(error) = Box::pin(make(api, toolchain, options, folder)).await {
            tracing::warn!("simulated devices will boot without a class archive: {error:#}");
        }
        (options.notify)(Notice::Done);
        Ok(())
    });
    Ok(Some(folder.await?.join(ARCHIVE)).filter(|archive| archive.is_file()))
}

/// A JVM ignores an archive once the JDK or a jar has another path or time.
fn version(toolchain: &Toolchain) -> Result<String> {
    let stamp = |file: PathBuf| {
        let seconds = fs::metadata(&file)?.modified()?.duration_since(UNIX_EPOCH)?.as_secs();
        anyhow::Ok(format!("{} {seconds}", file.display()))
    };
    let class_path = toolchain.class_path()?;
    let files = std::env::split_paths(&class_path).chain([toolchain.jdk.home.join("lib/modules")]);
    Ok(text::digest(files.map(stamp).collect::<Result<Vec<_>>>()?, 12))
}

async fn make(api: u32, toolchain: &Toolchain, options: &Options, kept: &Path) -> Result<()> {
    let [apk, _] = example_apks().await?;
    let (app, device) = (App::from_apks(vec![apk])?, DeviceFolder::new()?);
    let boot = Boot { api, app: &app, folder: device.path(), target_sdk: None, conditions: &Conditions::default() };
    let offline = Options { uplink: None, ..options.clone() };
    let mut host = Host::boot_with(boot, &offline, Classes::ListedIn("loaded")).await?;
    let start = Input::Start { intent: Intent::launcher(app.launcher.as_deref().unwrap_or_default()) };
    for request in [json!(start), json!({"op": "observe"}), json!({"op": "clear"})] {
        host.request(&request).await?;
    }
    host.shut_down().await;

    let mut java = toolchain.jdk.command("java");
    java.arg(toolchain.java_options()).current_dir(device.path());
    java.args(["-Xshare:dump", "-XX:SharedClassListFile=loaded", &format!("-XX:SharedArchiveFile={ARCHIVE}")]);
    let output = timeout(DEADLINE, java.arg("-cp").arg(toolchain.class_path()?).output()).await??;
    ensure!(output.status.success(), "{}", text::decode(&output.stderr));
    Ok(fs::rename(device.path().join(ARCHIVE), kept.join(ARCHIVE))?)
}
