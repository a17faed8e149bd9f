//! Runs the real binary, and provides the APKs that tests run it on.
#![allow(dead_code, reason = "each test file uses a part of this")]

pub mod host;

use std::ffi::OsStr;
use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, LazyLock, Mutex};

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

pub fn repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Written past the harness, which hides what a passing test prints.
pub fn say_skipped(absent: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("skipped {test}: {absent} is absent\n").as_bytes()).unwrap();
}

/// What differs in the example's first release between levels 28 and 35.
pub const SHOP_FINDINGS: [&str; 4] = [
    "crash ProductActivity sim:28",
    "crash StoreActivity sim:35",
    "layout CheckoutActivity sim:35",
    "navigation StoreActivity sim:35",
];

/// Users keep these in their accepted files.
pub const SHOP_IDS: [&str; 4] = ["0e27d05a", "22354afc", "6c69b5b8", "ab7d0408"];

pub fn shop(version: u32) -> String {
    repository(&format!("example/shop-{version}.apk"))
}

/// An app of `tests/apps`, or a folder like them, built with these options of `tests/apps/build`.
pub fn test_app(name: &str, options: &[&str]) -> String {
    let apk = format!("{}/{}{}.apk", env!("CARGO_TARGET_TMPDIR"), name.rsplit('/').next().unwrap(), options.concat());
    // Once only, since another test may be running it.
    static BUILT: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut built = BUILT.lock().unwrap();
    if !built.contains(&apk) {
        let build = Command::new(repository("tests/apps/build")).args([name, &apk]).args(options).output().unwrap();
        assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stderr));
        built.push(apk.clone());
    }
    apk
}

/// Fetched with npm on first use.
pub fn api_demos(version: &str) -> String {
    let apk = format!("{}/apidemos-{version}.apk", env!("CARGO_TARGET_TMPDIR"));
    static FETCHING: Mutex<()> = Mutex::new(());
    let _alone = FETCHING.lock();
    if !Path::new(&apk).exists() {
        let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let fetch = format!("tar xzf \"$(npm pack --silent android-apidemos@{version})\"");
        assert!(Command::new("sh").args(["-c", &fetch]).current_dir(&scratch).status().unwrap().success());
        fs::rename(scratch.path().join("package/apks/ApiDemos-debug.apk"), &apk).unwrap();
    }
    apk
}

/// The port of an adb server with no devices, so that no test finds the phone on someone's desk.
static EMPTY_ADB_SERVER: LazyLock<u16> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let answer = |mut client: TcpStream| {
        let mut request = [0; 256];
        let length = client.read(&mut request)?;
        client.write_all(if request[..length].ends_with(b"version") { b"OKAY00040029" } else { b"OKAY0000" })
    };
    std::thread::spawn(move || listener.incoming().flatten().for_each(|client| drop(answer(client))));
    port
});

/// An empty working folder, in which no device is attached unless a test sets one up.
pub struct Workspace {
    /// Shared with each finished run, whose results lie in it.
    folder: Arc<TempDir>,
    environment: Vec<(String, String)>,
}

impl Workspace {
    pub fn new() -> Workspace {
        Workspace { folder: Arc::new(tempfile::tempdir().unwrap()), environment: Vec::new() }
            .env("ANDROID_ADB_SERVER_PORT", *EMPTY_ADB_SERVER)
    }

    pub fn env(mut self, name: &str, value: impl ToString) -> Workspace {
        self.environment.push((name.into(), value.to_string()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Workspace {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn command<T: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = T>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lockstep"));
        command
            .args(args)
            .current_dir(self.folder.path())
            .env_remove("ADB_SERVER_SOCKET")
            .env_remove("ANDROID_SERIAL")
            .envs(self.environment.clone());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run<T: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = T>) -> Finished {
        self.finished(self.command(args).output().unwrap())
    }

    pub fn finished(&self, output: Output) -> Finished {
        let finished = Finished {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            _folder: self.folder.clone(),
            result_dir: self.newest_result_dir().unwrap_or_default(),
        };
        assert!(!finished.stderr.contains("panicked"), "{}", finished.stderr);
        finished
    }

    pub fn newest_result_dir(&self) -> Option<PathBuf> {
        let entries = self.path("log").read_dir().ok()?;
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.join("invocation.jsonl").exists()).max()
    }
}

#[derive(Clone)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    pub result_dir: PathBuf,
    _folder: Arc<TempDir>,
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Finished {
        assert_eq!(self.code, code, "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// On stdout or stderr.
    #[track_caller]
    pub fn says(self, words: &str) -> Finished {
        let (stdout, stderr) = (&self.stdout, &self.stderr);
        assert!(stdout.contains(words) || stderr.contains(words), "no {words:?} in\n{stdout}\n{stderr}");
        self
    }

    /// A file of the result folder.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.result_dir.join(name)).unwrap()
    }

    pub fn results(&self) -> Value {
        serde_json::from_str(&self.read("results.json")).unwrap()
    }

    /// Those of all findings, sorted.
    pub fn ids(&self) -> Vec<String> {
        let results = self.results();
        let causes = results["causes"].as_array().unwrap().iter();
        causes.map(|cause| cause["id"].as_str().unwrap().to_owned()).sorted().collect()
    }

    /// Each finding of the first run as "KIND SHORT_ACTIVITY DEVICE,DEVICE", sorted.
    pub fn findings(&self) -> Vec<String> {
        let results = self.results();
        let brief = |finding: &Value| {
            let activity = finding["activity"].as_str().unwrap().rsplit('.').next().unwrap();
            let devices: Vec<_> = finding["devices"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
            format!("{} {activity} {}", finding["kind"].as_str().unwrap(), devices.join(","))
        };
        let mut findings: Vec<_> = results["runs"][0]["findings"].as_array().unwrap().iter().map(brief).collect();
        findings.sort();
        findings
    }
}
