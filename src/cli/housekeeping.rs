//! Small commands around the main job: `demo`, `init`, `cache` and `completions`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::CommandFactory;
use indicatif::HumanBytes;
use itertools::Itertools;
use walkdir::WalkDir;

use super::{Cli, Exit, print, run};
use crate::app::example_apks;
use crate::config;
use crate::device::sim::DeviceFolder;
use crate::support::{cache, text};

#[derive(clap::Args)]
pub struct DemoArgs {
    /// Compare the example's two releases, instead of two Android versions
    #[arg(long)]
    releases: bool,
    #[command(flatten)]
    run: run::Args,
}

/// Always on simulated devices unless others are named, so that a first try touches no phone.
pub async fn demo(DemoArgs { releases, mut run }: DemoArgs) -> Result<Exit> {
    ensure!(run.settings.apps.is_empty(), "the demo brings its own app. To test yours, leave `demo` out");
    let [old, new] = example_apks().await?;
    run.settings.apps = vec![old];
    run.settings.against = releases.then_some(new);
    if run.settings.devices.is_empty() {
        let levels: &[&str] = if releases { &["sim:35"] } else { &["sim:28", "sim:35"] };
        run.settings.devices = levels.iter().map(|level| level.parse()).try_collect()?;
    }
    // A config.toml that happens to lie here is about another app.
    let file = run.config.as_deref().map(|path| config::read_file(Some(path))).transpose()?.unwrap_or_default();
    run::run_with(run.settings.over(file), run.json).await
}

pub fn init() -> Result<Exit> {
    let name = config::DEFAULT_FILE;
    ensure!(!Path::new(name).exists(), "{name} exists already, and was left as it is");
    File::create_new(name)
        .and_then(|mut file| file.write_all(config::TEMPLATE.as_bytes()))
        .with_context(|| format!("cannot write {name}"))?;
    print(&format!("Wrote {name}. Its comments explain each setting."));
    Ok(Exit::Pass)
}

#[derive(clap::Args)]
pub struct CacheArgs {
    #[command(subcommand)]
    deed: Option<CacheDeed>,
}

#[derive(clap::Subcommand)]
enum CacheDeed {
    /// Remove all downloads and builds; they come back when they are needed
    Clear,
}

/// What Lockstep puts into its cache and can make again. A phone's saved settings and the signing key are not among them.
const DISPOSABLE: [&str; 12] = [
    "jars",
    "bundle-",
    "android-",
    "libraries-",
    "jvm-",
    "classes",
    "splits-",
    "example-",
    "pulled",
    "agent",
    "probed-",
    "unpacked-",
];

pub fn cache(args: CacheArgs) -> Result<Exit> {
    let root = cache::root()?;
    let size = |path: &Path| {
        WalkDir::new(path)
            .into_iter()
            .flatten()
            .filter_map(|file| file.metadata().ok())
            .map(|file| file.len())
            .sum::<u64>()
    };
    let entries = root.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    let entries =
        entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path())).sorted().collect_vec();
    if args.deed.is_none() {
        entries.iter().for_each(|(name, path)| {
            print(&text::one_line(&format!("{:>11}  {name}", HumanBytes(size(path)).to_string())))
        });
        print(&format!("{:>11}  in {}", HumanBytes(size(&root)).to_string(), root.display()));
        return Ok(Exit::Pass);
    }
    ensure!(!DeviceFolder::any_in_use()?, "a run is using the cache. Clear it when that has ended");
    let mut freed = 0;
    // LOCKSTEP_CACHE may name a folder that holds other things too.
    for (_, path) in entries.iter().filter(|(name, _)| DISPOSABLE.iter().any(|prefix| name.starts_with(prefix))) {
        freed += size(path);
        fs::remove_dir_all(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    print(&format!("Freed {} in {}.", HumanBytes(freed), root.display()));
    Ok(Exit::Pass)
}

#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn completions(args: CompletionsArgs) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "lockstep", &mut script);
    print(&text::decode(&script));
    Ok(Exit::Pass)
}
