//! What a run leaves behind: the page, the files for CI, and coverage.

#[path = "../common/mod.rs"]
mod common;

mod ci;
mod coverage;
mod example;
mod formats;
mod page;
mod rebuild;
mod secrets;
mod sketch;
mod stories;
mod text;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use common::{Finished, Workspace, repository, shop};
use walkdir::WalkDir;

const SHOP_RUN: &str = "org.lockstep.shop/0";

/// One run of the example, which several tests read.
static EXAMPLE: LazyLock<Finished> = LazyLock::new(|| Workspace::new().run([&shop(1), "--coverage"]).exits(1));

/// Its two releases, with two of their three differences accepted by a file of format 1.
static RELEASES: LazyLock<Finished> = LazyLock::new(|| {
    let accepted = repository("tests/report/format1/accepted.toml");
    Workspace::new()
        .run([&shop(1), "--against", &shop(2), "-d", "sim:30", "--coverage", "--steps", "85", "--accepted", &accepted])
        .exits(1)
});

/// Relative to the folder.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let files =
        WalkDir::new(folder).sort_by_file_name().into_iter().flatten().filter(|file| file.file_type().is_file());
    files.map(|file| file.path().strip_prefix(folder).unwrap().to_owned()).collect()
}

fn copy_files(from: &Path, workspace: &Workspace, to: &str, wanted: impl Fn(&str) -> bool) {
    for file in files_in(from).iter().flat_map(|file| file.to_str()).filter(|file| wanted(file)) {
        workspace.write(&format!("{to}/{file}"), fs::read(from.join(file)).unwrap());
    }
}

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs a script of `tests/browser`, which uses a result folder's page in Chromium. `./test` installs its packages.
#[track_caller]
fn in_browser(script: &str, result_dir: &Path, args: &[&str]) -> String {
    output_of(Command::new("node").arg(repository(&format!("tests/browser/{script}"))).arg(result_dir).args(args))
}

/// A copy of the results in a folder whose name needs quoting, in a shell and in an address.
fn moved(run: &Finished) -> (Workspace, PathBuf) {
    let (elsewhere, name) = (Workspace::new(), "déplacé #1 100%");
    copy_files(&run.result_dir, &elsewhere, name, |_| true);
    let folder = elsewhere.path(name);
    (elsewhere, folder)
}

#[track_caller]
fn drive_page(run: &Finished, texts: &[&str]) {
    let (_elsewhere, folder) = moved(run);
    in_browser("drive.js", &folder, texts);
}
