//! Finds what Gradle has built in an Android project.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::discover::has_extension;

/// Below a project: nested modules, `build/outputs/apk`, a flavour, a build type and the file.
const DEEPEST: usize = 10;

#[derive(Debug, PartialEq)]
pub struct Build {
    /// An APK or an App Bundle.
    pub app: PathBuf,
    pub mapping: Option<PathBuf>,
}

pub fn is_project(folder: &Path) -> bool {
    ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"]
        .iter()
        .any(|name| folder.join(name).is_file())
}

/// The nearest project that the working folder is in, as a relative path.
pub fn enclosing() -> Option<PathBuf> {
    let depth = std::env::current_dir().ok()?.ancestors().position(is_project)?;
    Some(if depth == 0 { ".".into() } else { std::iter::repeat_n("..", depth).collect() })
}

/// None for a file that is not among Gradle's outputs.
pub fn age_of_build(app: &Path) -> Option<Duration> {
    app.ancestors().find(|folder| folder.ends_with("build/outputs"))?;
    app.metadata().ok()?.modified().ok()?.elapsed().ok()
}

pub fn newest_build(project: &Path) -> Result<Build> {
    let may_hold_it = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !name.starts_with('.') && !["src", "intermediates", "node_modules", "androidTest"].contains(&&*name)
    };
    let files = WalkDir::new(project).max_depth(DEEPEST).into_iter().filter_entry(may_hold_it).flatten();
    let builds = files.filter(|entry| has_extension(entry.path(), &["apk", "aab"])).filter_map(|entry| {
        let variant = entry.path().parent()?;
        let holds_builds =
            |folder: &&Path| folder.ends_with("build/outputs/apk") || folder.ends_with("build/outputs/bundle");
        let outputs = variant.ancestors().find(holds_builds)?;
        // Such as `free/release`, whose mapping is in `freeRelease`.
        let name: String = variant.strip_prefix(outputs).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        let mut variants = outputs.with_file_name("mapping").read_dir().into_iter().flatten().flatten();
        let own = variants.find(|folder| folder.file_name().eq_ignore_ascii_case(&name));
        let mapping = own.map(|folder| folder.path().join("mapping.txt")).filter(|file| file.is_file());
        Some((entry.metadata().ok()?.modified().ok()?, Build { app: entry.into_path(), mapping }))
    });
    builds.max_by_key(|(written, _)| *written).map(|(_, build)| build).with_context(|| {
        format!(
            "{} is an Android project with no APK yet. Build one, as with ./gradlew assembleDebug",
            project.display()
        )
    })
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};
    use std::time::UNIX_EPOCH;

    use super::*;

    #[test]
    fn the_newest_build_that_is_no_test_is_taken_with_its_own_mapping() {
        let project = tempfile::tempdir().unwrap();
        assert!(newest_build(project.path()).unwrap_err().to_string().contains("no APK yet"));
        let files = [
            "apk/free/debug/app.apk",
            "mapping/paidRelease/mapping.txt",
            "mapping/freeRelease/mapping.txt",
            "apk/free/release/app.apk",
            "apk/androidTest/free/debug/app.apk",
        ];
        let files = files.map(|file| project.path().join("app/build/outputs").join(file));
        for (day, file) in (1..).zip(&files) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            File::create(file).unwrap().set_modified(UNIX_EPOCH + Duration::from_hours(24 * day)).unwrap();
        }
        let [_, paid_mapping, mapping, apk, _] = files;
        assert!(age_of_build(&apk) > Some(Duration::from_hours(24)) && age_of_build(project.path()).is_none());
        assert_eq!(newest_build(project.path()).unwrap(), Build { app: apk, mapping: Some(mapping) });

        let bundle = project.path().join("app/build/outputs/bundle/paidRelease/app.aab");
        fs::create_dir_all(bundle.parent().unwrap()).unwrap();
        File::create(&bundle).unwrap();
        assert_eq!(newest_build(project.path()).unwrap(), Build { app: bundle, mapping: Some(paid_mapping) });
    }
}
