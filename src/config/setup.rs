//! The set-up file: plain steps that every device takes after each clean start.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;

use super::toml_file;
use super::values::Span;
use crate::journal::{FORMAT, check_format};
use crate::screen::{Pattern, Selector};

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub path: Option<PathBuf>,
    /// A program and its arguments, run on this machine before each episode, in the file's folder.
    pub before_episode: Vec<String>,
    pub steps: Vec<SetupStep>,
}

#[derive(Clone, Debug)]
pub struct SetupStep {
    pub deed: Deed,
    /// How long to wait for the step's element.
    pub patience_ms: u64,
    /// Passed over when its element does not show.
    pub optional: bool,
}

#[derive(Clone, Debug)]
pub enum Deed {
    Tap(Selector),
    LongTap(Selector),
    Type(Selector, Values),
    WaitFor(Selector),
    Assert(Selector),
    Back,
    Open(String),
}

/// What to type on each device, by the device's name.
#[derive(Clone, Debug)]
pub struct Values {
    default: Option<String>,
    by_device: BTreeMap<String, String>,
    pub secret: bool,
}

impl Values {
    pub fn on(&self, device: &str) -> Option<&str> {
        self.by_device.get(device).or(self.default.as_ref()).map(String::as_str)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: Option<u32>,
    #[serde(default)]
    before_episode: Vec<String>,
    #[serde(default)]
    step: Vec<Checked>,
}

/// Checked while it is read, so that an error can name its line.
#[derive(Deserialize)]
#[serde(try_from = "Written")]
struct Checked(SetupStep);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    tap: Option<toml::Value>,
    long_tap: Option<toml::Value>,
    #[serde(rename = "type")]
    type_into: Option<toml::Value>,
    wait_for: Option<toml::Value>,
    assert: Option<toml::Value>,
    back: Option<bool>,
    open: Option<String>,
    text: Option<PerDevice>,
    /// The name of an environment variable.
    secret: Option<PerDevice>,
    timeout: Option<Span>,
    #[serde(default)]
    optional: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a text in quotes, or a table of them by device name")]
enum PerDevice {
    All(String),
    Each(BTreeMap<String, String>),
}

impl TryFrom<Written> for Checked {
    type Error = anyhow::Error;

    fn try_from(written: Written) -> Result<Checked> {
        let values = match (written.text, written.secret) {
            (Some(_), Some(_)) => bail!("a step has either `text` or `secret`"),
            (Some(text), None) => Some(values(text, false)?),
            (None, Some(variables)) => Some(values(variables, true)?),
            (None, None) => None,
        };
        ensure!(
            values.is_some() == written.type_into.is_some(),
            "`type` names the field, and needs `text` or `secret` beside it"
        );
        let deeds = [
            written.tap.map(|target| selector(target).map(Deed::Tap)),
            written.long_tap.map(|target| selector(target).map(Deed::LongTap)),
            written.type_into.zip(values).map(|(target, values)| Ok(Deed::Type(selector(target)?, values))),
            written.wait_for.map(|target| selector(target).map(Deed::WaitFor)),
            written.assert.map(|target| selector(target).map(Deed::Assert)),
            written.back.filter(|&back| back).map(|_| Ok(Deed::Back)),
            written.open.map(|link| Ok(Deed::Open(link))),
        ];
        let deed = deeds.into_iter().flatten().exactly_one().ok();
        let deed = deed.context("a step has exactly one of tap, long_tap, type, wait_for, assert, back and open")??;
        let usual_ms = if written.optional || matches!(deed, Deed::Assert(_)) { 2_000 } else { 15_000 };
        let patience_ms = written.timeout.map_or(usual_ms, |timeout| timeout.0.as_millis() as u64);
        Ok(Checked(SetupStep { deed, patience_ms, optional: written.optional }))
    }
}

fn selector(written: toml::Value) -> Result<Selector> {
    let selector = match written {
        toml::Value::String(text) => Selector { text: Some(Pattern::try_from(text)?), ..Selector::default() },
        table => table.try_into().map_err(|error: toml::de::Error| anyhow::anyhow!("{}", error.message()))?,
    };
    ensure!(!selector.is_empty(), "name an element by its id, text or class, or name an activity");
    Ok(selector)
}

fn values(written: PerDevice, secret: bool) -> Result<Values> {
    let mut by_device = match written {
        PerDevice::All(value) => BTreeMap::from([("default".to_owned(), value)]),
        PerDevice::Each(values) => values,
    };
    for value in by_device.values_mut().filter(|_| secret) {
        *value = std::env::var(&value).ok().with_context(|| format!("the environment variable {value} is not set"))?;
    }
    Ok(Values { default: by_device.remove("default"), by_device, secret })
}

impl Setup {
    pub fn read(path: &Path) -> Result<Setup> {
        let file: File = toml_file::read(path)?;
        check_format(file.format.unwrap_or(FORMAT), path)?;
        let steps = file.step.into_iter().map(|step| step.0).collect();
        Ok(Setup { path: Some(std::path::absolute(path)?), before_episode: file.before_episode, steps })
    }

    pub fn check_device(&self, name: &str) -> Result<()> {
        for (number, step) in (1..).zip(&self.steps) {
            if let Deed::Type(_, values) = &step.deed {
                ensure!(
                    values.on(name).is_some(),
                    "set-up step {number} has no value for {name}. Add one under that name, or a `default`"
                );
            }
        }
        Ok(())
    }
}
