//! Finds a JDK that is new enough.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

const OLDEST_VERSION: u32 = 21;

#[derive(Clone, Debug)]
pub struct Jdk {
    pub home: PathBuf,
    pub version: u32,
}

impl Jdk {
    /// `LOCKSTEP_JDK` names the only one to try.
    pub fn find() -> Result<Jdk> {
        if let Some(home) = env::var_os("LOCKSTEP_JDK") {
            return match Jdk::at(home.as_ref()) {
                Some(jdk) if jdk.version >= OLDEST_VERSION => Ok(jdk),
                _ => bail!(
                    "LOCKSTEP_JDK names {}, which is no JDK {OLDEST_VERSION} or later. Correct or unset it",
                    home.display()
                ),
            };
        }
        let mut too_old = Vec::new();
        for jdk in candidates().iter().filter_map(|home| Jdk::at(home)) {
            if jdk.version >= OLDEST_VERSION {
                return Ok(jdk);
            }
            too_old.push(format!("{} in {}", jdk.version, jdk.home.display()));
        }
        let found =
            if too_old.is_empty() { "none".to_owned() } else { format!("only {}", too_old.iter().unique().join(", ")) };
        bail!(
            "simulated devices need a JDK {OLDEST_VERSION} or later, and Lockstep found {found}. Install one (such as \
             `apt install openjdk-21-jdk-headless` or `brew install openjdk`), or set JAVA_HOME to one"
        )
    }

    pub fn command(&self, tool: &str) -> tokio::process::Command {
        let mut command = crate::support::process::command(self.tool(tool));
        // With no locale, as in a container, a JVM cannot open a path that is not ASCII.
        command.env("LC_ALL", "C.UTF-8");
        command
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name).with_extension(env::consts::EXE_EXTENSION)
    }

    fn at(home: &Path) -> Option<Jdk> {
        let release = std::fs::read_to_string(home.join("release")).ok()?;
        let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
        let version = version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        // On Windows a canonical path begins with `\\?\`, which scripts and the JDK's launcher do not expect.
        let home = if cfg!(windows) { std::path::absolute(home) } else { home.canonicalize() };
        Some(Jdk { home: home.ok()?, version }).filter(|jdk| jdk.tool("javac").is_file())
    }
}

/// In order of preference: JAVA_HOME, PATH, Android Studio's, then the folders that installers use.
fn candidates() -> Vec<PathBuf> {
    let user = dirs::home_dir().unwrap_or_default();
    let on_path = which::which_all("javac").into_iter().flatten();
    let on_path = on_path.filter_map(|javac| {
        let javac = if cfg!(windows) { javac } else { javac.canonicalize().ok()? };
        Some(javac.parent()?.parent()?.to_owned())
    });
    let studios = [
        "/opt/android-studio/jbr",
        "/usr/local/android-studio/jbr",
        "/snap/android-studio/current/jbr",
        "android-studio/jbr",
        ".local/share/JetBrains/Toolbox/apps/android-studio/jbr",
        "/Applications/Android Studio.app/Contents/jbr/Contents/Home",
        "Applications/Android Studio.app/Contents/jbr/Contents/Home",
        r"C:\Program Files\Android\Android Studio\jbr",
    ];
    let collections = [
        "/usr/lib/jvm",
        "/usr/lib64/jvm",
        "/Library/Java/JavaVirtualMachines",
        "Library/Java/JavaVirtualMachines",
        "/opt/homebrew/opt/openjdk/libexec",
        "/opt/homebrew/opt/openjdk@21/libexec",
        "/usr/local/opt/openjdk/libexec",
        "/usr/local/opt/openjdk@21/libexec",
        r"C:\Program Files\Java",
        r"C:\Program Files\Eclipse Adoptium",
        r"C:\Program Files\Microsoft",
        ".sdkman/candidates/java",
        ".jdks",
        ".gradle/jdks",
    ];
    let installed = collections.iter().filter_map(|folder| user.join(folder).read_dir().ok());
    let installed = installed.flat_map(|entries| entries.flatten().map(|entry| entry.path()).sorted().rev());
    let installed = installed.flat_map(|home| [home.join("Contents/Home"), home]);
    let named = env::var_os("JAVA_HOME").map(PathBuf::from);
    // GitHub's runners name each of their JDKs, as in JAVA_HOME_21_X64.
    let on_runner = env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("JAVA_HOME_"));
    let installed = installed.chain(on_runner.sorted().map(|(_, home)| home.into()));
    named.into_iter().chain(on_path).chain(studios.map(|studio| user.join(studio))).chain(installed).collect()
}
