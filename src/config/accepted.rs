//! The file of differences that someone has looked at and accepted.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::toml_file;
use crate::compare::Kind;
use crate::journal::{Cause, FORMAT, check_format};
use crate::text;

pub const DEFAULT_FILE: &str = "lockstep-accepted.toml";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    format: u32,
    #[serde(default)]
    accepted: Vec<Entry>,
}

/// Only `id` and `values` are matched; the rest is for whoever reviews the file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    id: String,
    kind: Option<Kind>,
    activity: Option<String>,
    summary: Option<String>,
    reason: Option<String>,
    values: [String; 2],
}

impl Accepted {
    pub fn read(path: &Path) -> Result<Accepted> {
        let file: Accepted = toml_file::read(path)?;
        check_format(file.format, path)?;
        Ok(file)
    }

    /// An entry lapses when either value changes.
    pub fn covers(&self, cause: &Cause) -> bool {
        let [first, second] = &cause.values;
        let same = |entry: &Entry| entry.values == cause.values || entry.values == [second.as_str(), first.as_str()];
        self.accepted.iter().any(|entry| entry.id == cause.id && same(entry))
    }

    /// Adds the causes that are new, after what the file holds, so that its comments stay. Returns how many were.
    pub fn append(path: &Path, causes: &[(&Cause, &str)]) -> Result<usize> {
        let (mut known, mut content) = match path.exists() {
            true => (Accepted::read(path)?, text::read(path, 16)?),
            false => (
                Accepted::default(),
                format!(
                    "# Differences that do not fail a Lockstep run. Each lapses when either value changes.\nformat = {FORMAT}\n"
                ),
            ),
        };
        let before = known.accepted.len();
        let newline = if content.contains("\r\n") { "\r\n" } else { "\n" };
        for &(cause, summary) in causes {
            if !known.covers(cause) {
                let (kind, activity, summary) =
                    (Some(cause.kind), Some(cause.activity.clone()), Some(text::one_line(summary)));
                let entry =
                    Entry { id: cause.id.clone(), kind, activity, summary, reason: None, values: cause.values.clone() };
                content += &format!("\n[[accepted]]\n{}", toml::to_string(&entry)?).replace('\n', newline);
                known.accepted.push(entry);
            }
        }
        crate::files::replace(path, content).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(known.accepted.len() - before)
    }
}
