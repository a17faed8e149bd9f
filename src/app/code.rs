//! Looks for names in an app's DEX files, without parsing them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;

use anyhow::Result;
use itertools::Itertools;
use zip::ZipArchive;

use super::App;
use super::open::entry_names;

const DEX_LIMIT: u64 = 256 << 20;
const PLATFORM_CLASSES: [&str; 4] = ["Landroid/", "Lcom/android/internal/", "Ldalvik/", "Ljava/"];

impl App {
    /// Stops at the first DEX file that passes the test.
    pub(super) fn any_dex(&self, mut test: impl FnMut(&[u8]) -> bool) -> Result<bool> {
        for apk in &self.apks {
            let mut archive = ZipArchive::new(File::open(apk)?)?;
            for entry in entry_names(&archive).filter(|entry| entry.ends_with(".dex")).collect_vec() {
                let mut code = Vec::new();
                archive.by_name(&entry)?.take(DEX_LIMIT).read_to_end(&mut code)?;
                if test(&code) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Removes the words that the code holds as a string, or as the name of a class of its own.
    pub fn remove_own_names(&self, words: &mut BTreeSet<String>) -> Result<()> {
        let strike_out = |code: &[u8]| {
            // A short string is stored as its length, its text and a zero.
            let strings = code.split(|&byte| byte == 0).filter_map(|piece| {
                let (&length, text) = piece.split_first()?;
                str::from_utf8(text).ok().filter(|text| text.len() == usize::from(length))
            });
            for string in strings.filter(|string| !PLATFORM_CLASSES.iter().any(|start| string.starts_with(start))) {
                words.remove(
                    string.strip_suffix(';').and_then(|class| class.rsplit(['/', '$']).next()).unwrap_or(string),
                );
            }
            words.is_empty()
        };
        self.any_dex(strike_out).map(drop)
    }
}
