//! One JVM that runs one app on one level, spoken to as docs/host-protocol.md describes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::Context;
use itertools::Itertools;
use serde_json::{Value, json};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::time::timeout;

use super::Options;
use super::class_archive::class_archive;
use super::confine::{Allowance, confine};
use super::storage::StorageLimit;
use crate::app::App;
use crate::device::environment::Item;
use crate::device::{DeviceError, Result};
use crate::model::{Conditions, Effect};
use crate::network::Proxy;
use crate::support::{cache, process, text};
use crate::toolchain::Toolchain;

/// Long, for a busy machine. The host itself notices a hung app.
pub(super) const DEADLINE: Duration = Duration::from_mins(4);

/// A JVM keeps some memory of every process that it has run. Once it has grown by this much, it is replaced.
const RESTART_GROWTH_PERCENT: u64 = 12;
/// About 2,000 steps, after which a JVM has the size that its app needs.
const REQUESTS_TO_WARM_UP: u64 = 5000;

pub struct Boot<'a> {
    pub api: u32,
    pub app: &'a App,
    pub folder: &'a Path,
    pub target_sdk: Option<u32>,
    pub conditions: &'a Conditions,
}

/// A JVM either takes classes from the archive, or lists those that it loads, in this file of its folder, to make one.
#[derive(Clone, Copy)]
pub(super) enum Classes {
    FromArchive,
    ListedIn(&'static str),
}

pub struct Host {
    storage: StorageLimit,
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    proxy: Option<Proxy>,
    folder: PathBuf,
    class_lists: PathBuf,
    requests_made: u64,
    warm_bytes: Option<u64>,
    /// The answer to the boot line.
    pub greeting: Value,
}

impl Host {
    pub async fn boot(boot: Boot<'_>, options: &Options) -> Result<Host> {
        Host::boot_with(boot, options, Classes::FromArchive).await
    }

    pub(super) async fn boot_with(boot: Boot<'_>, options: &Options, classes: Classes) -> Result<Host> {
        let (mut host, description) =
            Host::spawn(&boot, options, classes).await.map_err(|error| DeviceError::Refused(format!("{error:#}")))?;
        host.greeting = host.request(&description).await?;
        match host.greeting["refused"].as_str() {
            Some(cause) => Err(DeviceError::Malformed(match host.greeting["rules"][0]["fix"].as_str() {
                Some(fix) => format!("{cause}. {fix}"),
                None => cause.to_owned(),
            })),
            None => Ok(host),
        }
    }

    async fn spawn(boot: &Boot<'_>, options: &Options, classes: Classes) -> anyhow::Result<(Host, Value)> {
        let toolchain = Toolchain::prepare(&options.notify).await?;
        let framework = toolchain.framework(boot.api, &options.notify).await?;
        let runtime = toolchain.native_runtime(boot.api, &framework).await?;
        let class_lists = cache::root()?.join("classes");
        let temporary = boot.folder.join("tmp");
        fs::create_dir_all(&class_lists)?;
        fs::remove_dir_all(&temporary).ok();
        fs::create_dir_all(&temporary)?;
        let api_versions = api_versions();

        let mut java = process::command(toolchain.jdk.tool("java"));
        java.arg(toolchain.java_options());
        java.arg(format!("-Djava.io.tmpdir={}", temporary.display()))
            .arg(format!("-Duser.home={}", boot.folder.display()));
        java.arg(format!("-Xmx{}m", heap_mb(boot.app)?));
        let archive = match classes {
            Classes::FromArchive => class_archive(boot.api, &toolchain, options).await?,
            Classes::ListedIn(file) => {
                java.arg(format!("-XX:DumpLoadedClassList={file}"));
                None
            }
        };
        java.args(archive.iter().map(|file| format!("-XX:SharedArchiveFile={}", file.display())));
        java.arg("-cp").arg(toolchain.class_path()?).arg("lockstep.sim.Main");
        java.current_dir(boot.folder).env_clear().env("LANG", "C.UTF-8");
        // The GNU C library would otherwise hoard freed memory for each thread.
        java.env("MALLOC_ARENA_MAX", "2");
        // Windows cannot load a library without it.
        java.envs(std::env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)));
        if options.confined {
            let own = [&toolchain.libraries, &toolchain.build, &framework, &class_lists].into_iter().chain(&archive);
            let readable = own.chain(&runtime).chain(&boot.app.apks).chain(&api_versions).cloned().collect();
            let allowance = Allowance { jdk: &toolchain.jdk.home, readable, writable: boot.folder };
            confine(&mut java, &allowance)?;
        }
        // After confining, which may replace the command.
        java.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(boot.folder.join("host.log"))?);
        let mut child = java.spawn().context("cannot start the JVM")?;
        let proxy = options.uplink.clone().map(Proxy::new);
        let description = json!({
            "api": boot.api,
            "framework": framework.to_string_lossy(),
            "runtime": runtime.iter().map(|folder| folder.to_string_lossy()).collect_vec(),
            "apks": boot.app.apks.iter().map(|apk| apk.to_string_lossy()).collect_vec(),
            "package": boot.app.package,
            "target_sdk": boot.target_sdk.unwrap_or(boot.app.target_sdk),
            "folder": boot.folder.to_string_lossy(),
            "class_lists": class_lists.to_string_lossy(),
            "api_versions": api_versions.as_deref().map(Path::to_string_lossy),
            "permissions": options.permissions,
            "authority": proxy.as_ref().map(Proxy::certificate),
            "conditions": boot.conditions,
        });
        let requests = child.stdin.take().context("the JVM has no input")?;
        let answers = BufReader::new(child.stdout.take().context("the JVM has no output")?);
        let storage = StorageLimit::watch(child.id().context("the JVM has ended")?, boot.folder.to_owned());
        Ok((
            Host {
                storage,
                child,
                requests,
                answers,
                proxy,
                folder: boot.folder.to_owned(),
                class_lists,
                requests_made: 0,
                warm_bytes: None,
                greeting: Value::Null,
            },
            description,
        ))
    }

    pub async fn request(&mut self, request: &Value) -> Result<Value> {
        self.requests_made += 1;
        let host_writes = matches!(request["op"].as_str(), Some("screenshot" | "clear" | "seed_environment"));
        let _lifted = if host_writes { Some(self.storage.lift().await) } else { None };
        let answer = timeout(DEADLINE, self.exchange(request)).await;
        if !matches!(answer, Ok(Some(_))) {
            self.storage.end();
        }
        let cause = match answer {
            Ok(Some(answer)) => match answer["error"].as_str() {
                None => return Ok(answer),
                Some(error) => return Err(DeviceError::Disturbed(format!("the simulator failed: {error}"))),
            },
            Ok(None) => match timeout(Duration::from_secs(2), self.child.wait()).await {
                Ok(Ok(status)) if status.code().is_none() => format!("its JVM was ended ({status})"),
                Ok(Ok(status)) => format!("its JVM ended ({status}){}", self.last_words()),
                _ => "its JVM gave an answer that cannot be read".to_owned(),
            },
            Err(_) => format!("its JVM gave no answer for {} s", DEADLINE.as_secs()),
        };
        self.child.start_kill().ok();
        Err(DeviceError::Lost(cause))
    }

    /// Until it answers, the host may call on us with what the app has written to a socket.
    async fn exchange(&mut self, request: &Value) -> Option<Value> {
        self.requests.write_all(format!("{request}\n").as_bytes()).await.ok()?;
        loop {
            let mut line = Vec::new();
            self.answers.read_until(b'\n', &mut line).await.ok().filter(|&length| length > 0)?;
            // The JVM prints its own warnings to stdout.
            if !line.starts_with(b"{") {
                continue;
            }
            let mut answer: Value = serde_json::from_slice(&line).ok()?;
            let Some(call) = answer.get_mut("call") else { return Some(answer) };
            let reply = json!({"reply": self.proxy.as_mut()?.reply(call.take()).await?});
            self.requests.write_all(format!("{reply}\n").as_bytes()).await.ok()?;
        }
    }

    pub async fn seed_environment(&mut self, items: &[Item]) -> Result<()> {
        self.request(&json!({"op": "seed_environment", "items": items})).await.map(drop)
    }

    pub async fn suspend_rules(&mut self, names: &[String]) -> Result<()> {
        self.request(&json!({"op": "suspend_rules", "names": names})).await.map(drop)
    }

    /// The requests since the last call that may have changed something.
    pub fn take_requests(&mut self) -> Vec<Effect> {
        self.proxy.as_mut().map(|proxy| std::mem::take(&mut proxy.effects)).unwrap_or_default()
    }

    pub fn needs_restart(&mut self) -> bool {
        let Some(pid) = self.child.id().map(Pid::from_u32).filter(|_| self.requests_made >= REQUESTS_TO_WARM_UP) else {
            return false;
        };
        let Ok(mut system) = System::new() else { return false };
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        let Some(bytes) = system.process(pid).map(sysinfo::Process::memory) else { return false };
        bytes * 100 > *self.warm_bytes.get_or_insert(bytes) * (100 + RESTART_GROWTH_PERCENT)
    }

    /// Ends the JVM, and keeps its list of the classes that a start needs.
    pub async fn shut_down(mut self) {
        self.storage.end();
        self.child.kill().await.ok();
        for class in self.folder.join("classes").read_dir().into_iter().flatten().flatten() {
            fs::rename(class.path(), self.class_lists.join(class.file_name())).ok();
        }
    }

    fn last_words(&self) -> String {
        let log = text::read(&self.folder.join("host.log"), 64).unwrap_or_default();
        let causes = log.lines().filter(|line| !line.starts_with(['\t', ' ']) && !line.is_empty());
        causes.tail(3).map(|line| format!("\n  {}", text::shorten(line, 300))).collect()
    }
}

/// A phone's largest heap for the app, and room for the framework and for translating the app's code.
fn heap_mb(app: &App) -> anyhow::Result<u64> {
    const APP_MB: u64 = 512;
    const FRAMEWORK_MB: u64 = 64;
    const HEAP_PER_DEX_BYTE: u64 = 8;
    let mut code_bytes = 0;
    for apk in &app.apks {
        let mut archive = zip::ZipArchive::new(File::open(apk)?)?;
        let names = std::iter::once("classes.dex".to_owned()).chain((2..).map(|number| format!("classes{number}.dex")));
        code_bytes += names.map_while(|name| Some(archive.by_name(&name).ok()?.size())).sum::<u64>();
    }
    Ok(APP_MB + FRAMEWORK_MB + ((code_bytes * HEAP_PER_DEX_BYTE) >> 20))
}

/// The newest installed SDK's exact record of which level added each class and method.
fn api_versions() -> Option<PathBuf> {
    let sdk = std::env::var_os("ANDROID_HOME").or_else(|| std::env::var_os("ANDROID_SDK_ROOT"))?;
    let record = |api| Path::new(&sdk).join(format!("platforms/android-{api}/data/api-versions.xml"));
    // An older platform would not know what came after it.
    (super::NEWEST - 2..=super::NEWEST).rev().map(record).find(|path| path.is_file())
}
