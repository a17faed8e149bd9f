//! Puts the JVM host, its libraries and the framework of each level into the cache.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rust_embed::Embed;
use tokio::process::Command;

use super::jdk::Jdk;
use super::repositories::{Repositories, Server};
use super::{download, levels, pins};
use crate::support::{Notice, Notify, cache, text};

#[derive(Embed)]
#[folder = "jvm"]
#[include = "jars.lock"]
#[include = "*-options"]
#[include = "src/main/**"]
struct Sources;

/// A release holds the host compiled. Any other build compiles it on first use.
#[cfg(feature = "prebuilt-host")]
const PREBUILT_HOST: Option<&[u8]> = Some(include_bytes!(env!("LOCKSTEP_HOST_JAR")));
#[cfg(not(feature = "prebuilt-host"))]
const PREBUILT_HOST: Option<&[u8]> = None;

/// Changes when any embedded file under one of `prefixes` does.
pub fn source_version(prefixes: &[&str]) -> String {
    let counts = |name: &str| name == "jars.lock" || prefixes.iter().any(|prefix| name.starts_with(prefix));
    let names = Sources::iter().filter(|name| counts(name)).sorted();
    text::digest(names.filter_map(|name| Sources::get(&name)).map(|file| file.metadata.sha256_hash()), 12)
}

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub jdk: Jdk,
    /// Holds every pinned jar that has been fetched.
    pub libraries: PathBuf,
    /// Holds `lockstep.jar` and `java-options`.
    pub build: PathBuf,
}

impl Toolchain {
    pub async fn prepare(notify: &Notify) -> Result<Toolchain> {
        let jdk = Jdk::find()?;
        let libraries = jar_folder()?;
        let what = "the simulated device's libraries";
        download::fetch(what, &pins::LIBRARIES, &libraries, Repositories::of_user, notify).await?;
        let build = cache::entry(format!("jvm-{}", source_version(&[""])), async |folder| {
            fs::write(
                folder.join("java-options"),
                Sources::get("java-options").context("no options are embedded")?.data,
            )?;
            if let Some(jar) = PREBUILT_HOST {
                return Ok(fs::write(folder.join("lockstep.jar"), jar)?);
            }
            notify(Notice::Status("building the simulated device".into()));
            compile(&jdk, &libraries, folder).await
        })
        .await?;
        Ok(Toolchain { jdk, libraries, build })
    }

    pub async fn framework(&self, api: u32, notify: &Notify) -> Result<PathBuf> {
        let pin = pins::framework(api).with_context(|| format!("no framework is pinned for level {api}"))?;
        let what = format!("Android {} for sim:{api}", levels::release(api));
        download::fetch(&what, std::slice::from_ref(&pin), &self.libraries, Repositories::of_user, notify).await?;
        Ok(self.libraries.join(pin.file_name()))
    }

    /// Android's native libraries, fonts and text data for a level, unpacked once so that no boot has to copy them.
    pub async fn native_runtime(&self, api: u32, framework: &Path) -> Result<Vec<PathBuf>> {
        let is_runtime = |jar: &PathBuf| jar.to_string_lossy().contains("nativeruntime-dist-compat");
        let shared = jars(&self.libraries).find(is_runtime).context("the native runtime is missing")?;
        let mut folders = Vec::new();
        // From level 35 a framework brings its own, all but the fonts.
        for jar in (api >= 35).then_some(framework).into_iter().chain([shared.as_path()]) {
            let name = jar.file_stem().unwrap_or_default().to_string_lossy();
            folders.push(cache::entry(format!("unpacked-{name}"), async |folder| unpack_runtime(jar, folder)).await?);
        }
        Ok(folders)
    }

    /// The argument that has `java` read the simulated device's flags.
    pub fn java_options(&self) -> String {
        format!("@{}", self.build.join("java-options").display())
    }

    pub fn class_path(&self) -> Result<OsString> {
        Ok(std::env::join_paths([self.build.join("lockstep.jar")].into_iter().chain(jars(&self.libraries)))?)
    }
}

pub fn is_downloaded(api: u32) -> bool {
    jar_folder().is_ok_and(|folder| pins::framework(api).is_some_and(|pin| download::is_present(&folder, &pin)))
}

/// The folders and servers that a missing jar is looked for in, in order.
pub fn download_sources() -> Result<Vec<String>> {
    let Repositories { folders, servers } = Repositories::of_user()?;
    let route = |server: &Server| match &server.proxy {
        Some(proxy) if !server.url.parse().is_ok_and(|url| proxy.is_no_proxy(&url)) => {
            format!("{} through {}:{}", server.name(), proxy.host(), proxy.port())
        }
        _ => server.name(),
    };
    let folders = folders.iter().filter(|folder| folder.is_dir()).map(|folder| folder.display().to_string());
    Ok(folders.chain(servers.iter().map(route)).collect())
}

fn jar_folder() -> Result<PathBuf> {
    Ok(cache::root()?.join("jars"))
}

fn jars(folder: &Path) -> impl Iterator<Item = PathBuf> {
    pins::LIBRARIES.iter().map(|pin| folder.join(pin.file_name()))
}

fn unpack_runtime(jar: &Path, folder: &Path) -> Result<()> {
    let system = if cfg!(target_os = "macos") { "mac" } else { std::env::consts::OS };
    let own_libraries = format!("native/{system}/{}", std::env::consts::ARCH);
    let mut archive = zip::ZipArchive::new(fs::File::open(jar)?)?;
    for name in archive.file_names().map(|name| Ok(name?.into_owned())).collect::<Result<Vec<String>>>()? {
        let part = match name.rsplit_once('/') {
            Some((_, "")) | None => continue,
            Some((part @ ("fonts" | "hyphen-data" | "icu"), _)) => part,
            Some((part, _)) if part == own_libraries => "native",
            Some(_) => continue,
        };
        let path = folder.join(part).join(Path::new(&name).file_name().unwrap_or_default());
        fs::create_dir_all(folder.join(part))?;
        std::io::copy(&mut archive.by_name(&name)?, &mut fs::File::create(path)?)?;
    }
    Ok(())
}

async fn compile(jdk: &Jdk, libraries: &Path, folder: &Path) -> Result<()> {
    let scratch = tempfile::tempdir_in(folder)?;
    let mut java_files = Vec::new();
    for name in Sources::iter() {
        let path = match name.strip_prefix("src/main/resources/") {
            Some(resource) => scratch.path().join("classes").join(resource),
            None => scratch.path().join(&*name),
        };
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, Sources::get(&name).context("an embedded file is missing")?.data)?;
        java_files.extend(name.ends_with(".java").then_some(name));
    }
    fs::write(scratch.path().join("sources"), java_files.join("\n"))?;
    let mut javac = jdk.command("javac");
    javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "@javac-options", "-d", "classes", "@sources"]);
    javac.arg("-cp").arg(std::env::join_paths(jars(libraries))?);
    succeed(javac.current_dir(&scratch)).await?;
    let mut jar = jdk.command("jar");
    succeed(jar.args(["--create", "--file", "../lockstep.jar", "-C", "classes", "."]).current_dir(&scratch)).await
}

async fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output().await.context("cannot run the JDK's tools")?;
    ensure!(output.status.success(), "the simulated device did not build:\n{}", text::decode(&output.stderr));
    Ok(())
}
