//! Finds the apps in a folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use walkdir::WalkDir;

use super::manifest::Manifest;

/// Every app below `folder`, in name order: files, and folders that hold one app's splits.
pub fn discover(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut apps = Vec::new();
    let mut split_folders = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) if error.loop_ancestor().is_some() => continue,
            // A dangling link is reported later as a bad app if it is named like one; a closed folder may hide apps.
            Err(error) => match error.path() {
                Some(path) if !path.is_dir() => path.to_owned(),
                _ => return Err(error).with_context(|| format!("cannot search {}", folder.display())),
            },
        };
        if path.is_dir() {
            if holds_one_apps_splits(&path) {
                split_folders.push(path.clone());
                apps.push(path);
            }
        } else if has_extension(&path, &["apks", "xapk", "apkm", "aab"])
            || has_extension(&path, &["apk"]) && !split_folders.iter().any(|splits| path.parent() == Some(splits))
        {
            apps.push(path);
        }
    }
    Ok(apps)
}

fn holds_one_apps_splits(folder: &Path) -> bool {
    let apks = apks_in(folder).unwrap_or_default();
    let mut bases = 0;
    let mut packages = Vec::new();
    for apk in apks.iter().filter(|_| apks.len() > 1) {
        let Ok(manifest) = Manifest::read(apk) else { return false };
        bases += usize::from(!manifest.is_split);
        packages.push(manifest.app.package);
        if bases > 1 {
            return false;
        }
    }
    bases == 1 && packages.iter().all_equal()
}

pub(super) fn apks_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let paths: Vec<PathBuf> = entries.map_ok(|entry| entry.path()).try_collect()?;
    Ok(paths.into_iter().filter(|path| path.is_file() && has_extension(path, &["apk"])).sorted().collect())
}

/// In any letter case. macOS leaves a `._NAME` beside each file on a foreign disk, which is no app.
pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let is_fork = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    !is_fork && path.extension().is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}
