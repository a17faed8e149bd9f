//! A private adb server, and stand-in phones attached to it.

use std::ffi::OsStr;
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use adb_bench::{Bench, Config, Recording};
use lockstep::app::App;
use lockstep::device::adb::{self, AdbDevice, Server};
use lockstep::device::{Permissions, Result};
use lockstep::support::Notice;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use crate::common::{Finished, Workspace, api_demos, shop};

/// Long enough for a JVM to start on a busy machine.
const PATIENCE_SECONDS: u64 = 60;

/// Installed on first use.
static ADB: LazyLock<PathBuf> = LazyLock::new(|| {
    adb::find_adb().unwrap_or_else(|| {
        let install = "apt-get update -qq && apt-get install -qq -y adb";
        let script = format!("if [ $(id -u) = 0 ]; then {install}; else sudo -n sh -c '{install}'; fi");
        Command::new("sh").args(["-c", &script]).status().unwrap();
        adb::find_adb().expect("these tests need the adb program")
    })
});

pub static SHOP: LazyLock<App> = LazyLock::new(|| app(&shop(1)));
/// Installs on level 21.
pub static OLD_APP: LazyLock<App> = LazyLock::new(|| app(&api_demos("3.3.1")));

/// Held by a test that runs a JVM or a browser. Many of those at once would starve the tests that have deadlines.
pub async fn heavy_turn() -> SemaphorePermit<'static> {
    static TURNS: Semaphore = Semaphore::const_new(3);
    TURNS.acquire().await.unwrap()
}

pub fn app(apk: &str) -> App {
    App::from_apks(vec![apk.into()]).unwrap()
}

/// A phone that plays recorded screens.
pub fn playing(api: u32, recording: Recording) -> Config {
    Config { recording: Some(recording), ..running(api) }
}

/// A phone on which apps really run.
pub fn running(api: u32) -> Config {
    Config {
        api,
        latency: Duration::ZERO,
        stillness: Duration::from_millis(20),
        recording: None,
        web: None,
        quirks: Vec::new(),
        bundle: None,
    }
}

pub struct Lab {
    pub port: u16,
    /// What devices opened here have told the user.
    pub messages: Arc<Mutex<Vec<String>>>,
    workspace: Workspace,
}

/// Keeps a server from looking for anything that it was not given.
fn environment(port: u16) -> [(&'static str, String); 4] {
    [
        ("ANDROID_ADB_SERVER_PORT", port.to_string()),
        ("ADB_SERVER_SOCKET", format!("tcp:{port}")),
        ("ADB_MDNS", "0".into()),
        ("ADB_LOCAL_TRANSPORT_MAX_PORT", "0".into()),
    ]
}

fn command(program: impl AsRef<OsStr>, port: u16, workspace: &Workspace) -> Command {
    let mut command = Command::new(program);
    command.envs(environment(port)).env_remove("ANDROID_SERIAL").env("TMPDIR", workspace.path(""));
    command.stdin(Stdio::null());
    command
}

impl Lab {
    pub fn new() -> Lab {
        // Servers that start at once on a new machine race to make `~/.android`, and the losers abort.
        static STARTING: Mutex<()> = Mutex::new(());
        let _alone = STARTING.lock();
        // Another test may take a free port before the server has it.
        (0..5).find_map(|_| Lab::on_a_free_port()).expect("no adb server starts")
    }

    fn on_a_free_port() -> Option<Lab> {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let workspace = environment(port).into_iter().fold(Workspace::new(), |all, (name, value)| all.env(name, value));
        workspace.write("u2.jar", "the bench does not look inside");
        let mut adb = command(&*ADB, port, &workspace);
        let started = adb.arg("start-server").stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        started.success().then(|| Lab { port, messages: Arc::default(), workspace }.with_timeout(PATIENCE_SECONDS))
    }

    pub fn with_timeout(mut self, seconds: u64) -> Lab {
        self.workspace = std::mem::replace(&mut self.workspace, Workspace::new()).env("LOCKSTEP_ADB_TIMEOUT", seconds);
        self
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        command(program, self.port, &self.workspace)
    }

    pub async fn adb(&self, args: &[&str]) -> Output {
        tokio::process::Command::from(self.command(&*ADB)).args(args).output().await.unwrap()
    }

    pub async fn attach(&self, config: Config) -> Bench {
        let bench = Bench::start(config, 0).await.unwrap();
        let said = self.adb(&["connect", &bench.serial]).await.stdout;
        assert!(said.starts_with(b"connected"), "{}", String::from_utf8_lossy(&said));
        bench
    }

    pub fn server(&self) -> Server {
        Server::at(format!("127.0.0.1:{}", self.port)).with_timeout(Duration::from_secs(PATIENCE_SECONDS))
    }

    pub fn jar(&self) -> String {
        self.workspace.path("u2.jar").display().to_string()
    }

    pub fn folder(&self) -> PathBuf {
        self.workspace.path("")
    }

    pub fn options(&self, agent: bool) -> adb::Options {
        let messages = self.messages.clone();
        let notify = Arc::new(move |notice| {
            if let Notice::Message(message) = notice {
                messages.lock().unwrap().push(message);
            }
        });
        let (agent_jar, permissions) = (Some(self.jar().into()), Permissions::Allow);
        adb::Options { agent, agent_jar, permissions, keep_installed: false, reboot: false, notify }
    }

    pub async fn open(&self, bench: &Bench, options: &adb::Options) -> Result<AdbDevice> {
        adb::open_all(&[(self.server(), bench.serial.clone())], options).await.remove(0)
    }

    pub fn has_said(&self, words: &str) -> bool {
        self.messages.lock().unwrap().iter().any(|message| message.contains(words))
    }

    /// Runs the real binary. Its results last as long as the lab.
    pub async fn run(&self, args: &[&str]) -> Finished {
        let command = tokio::process::Command::from(self.workspace.command(args)).kill_on_drop(true).output();
        self.workspace.finished(timeout(Duration::from_mins(10), command).await.expect("the run hangs").unwrap())
    }

    /// Starts the real binary, whose output goes nowhere.
    pub fn spawn(&self, args: &[&str]) -> tokio::process::Child {
        let mut command = tokio::process::Command::from(self.workspace.command(args));
        command.stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap()
    }

    /// Each device is named after its level.
    pub async fn run_on(&self, benches: &[Bench], apk: &str, agent: bool, options: &str) -> Finished {
        let devices: Vec<_> = benches.iter().map(|b| format!("--device={},name={}", b.serial, b.phone.api())).collect();
        let backend = if agent { format!("--agent-jar={}", self.jar()) } else { "--no-agent".into() };
        let args = [apk, &backend].into_iter().chain(devices.iter().map(String::as_str)).chain(options.split(' '));
        self.run(&args.collect::<Vec<_>>()).await
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        if TcpStream::connect(("127.0.0.1", self.port)).is_ok() {
            self.command(&*ADB).arg("kill-server").output().unwrap();
        }
    }
}
