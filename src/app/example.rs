//! The example app, which every binary carries.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::support::{cache, text};

const RELEASES: [(&str, &[u8]); 2] = [
    ("shop-1.apk", include_bytes!("../../example/shop-1.apk")),
    ("shop-2.apk", include_bytes!("../../example/shop-2.apk")),
];

/// Its older and its newer release.
pub async fn example_apks() -> Result<[PathBuf; 2]> {
    let name = format!("example-{}", text::digest(RELEASES.map(|(_, apk)| apk), 12));
    let folder = cache::entry(name, async |folder| {
        Ok(RELEASES.iter().try_for_each(|(name, apk)| fs::write(folder.join(name), apk))?)
    })
    .await?;
    Ok(RELEASES.map(|(name, _)| folder.join(name)))
}
