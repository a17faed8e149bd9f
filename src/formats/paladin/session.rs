//! What Paladin's routes read and change: the graph so far, and what each device is doing.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::json;
use tokio::sync::mpsc::UnboundedSender;

use crate::journal::saved_graph::{self, SavedGraph};
use crate::journal::{FORMAT, PICTURES, Record};
use crate::model::Screen;
use crate::report::pages::{Pages, write_tests};
use crate::run::StopRequests;
use crate::support::{files, text};

/// Page tests that wait for a device.
pub struct Replay {
    pub device: usize,
    pub tests: Vec<PathBuf>,
}

pub struct Session {
    pub package: String,
    pub serials: Vec<String>,
    pub wants_pictures: bool,
    /// The result folder of the exploration.
    pub exploration: Option<PathBuf>,
    /// What ends a device's part in it. A request may come before it has begun.
    pub stop_requests: StopRequests,
    pub is_exploring: bool,
    /// Devices with a replay under way or waiting.
    pub replaying: HashSet<usize>,
    /// For each device, the result folder of what it did last.
    pub latest: BTreeMap<usize, PathBuf>,
    pub replays: UnboundedSender<Replay>,
}

impl Session {
    pub fn graph_file(&self) -> PathBuf {
        format!("graph-{}.json", text::file_name(&self.package)).into()
    }

    fn output(&self) -> PathBuf {
        Path::new("output").join(text::file_name(&self.package))
    }

    fn journal(&self) -> Option<PathBuf> {
        saved_graph::locate(self.exploration.as_ref()?).ok()
    }

    /// None before anything has been explored.
    pub fn graph(&self) -> Result<Option<SavedGraph>> {
        let file = self.journal().or(Some(self.graph_file()).filter(|file| file.exists()));
        file.map(|file| SavedGraph::find(&file)).transpose()
    }

    pub fn list(&self) -> Result<String> {
        let mut nodes: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for page in self.graph()?.iter().flat_map(|saved| Pages::of(saved).all) {
            nodes.entry(page.activity).or_default().push(page.hash.to_string());
        }
        Ok(json!({"nodes": nodes, "activity": nodes.len()}).to_string())
    }

    pub fn save(&self) -> Result<()> {
        let Some(journal) = self.journal() else { return Ok(()) };
        let saved = SavedGraph::find(&journal)?;
        saved.write(&self.graph_file())?;
        let pages = Pages::of(&saved);
        let trails = self.serials.iter().enumerate().map(|(device, serial)| (serial, pages.trail(device)));
        let stacks = json!({"format": FORMAT, "stacks": trails.collect::<BTreeMap<_, _>>()});
        files::replace(format!("stacks-{}.json", text::file_name(&self.package)).as_ref(), stacks.to_string())?;
        pages.write(&self.output(), self.wants_pictures.then(|| journal.with_file_name(PICTURES)).as_deref())
    }

    pub fn stop(&self, serial: &str) {
        self.stop_requests.add(serial);
    }

    fn is_recalled(&self, device: usize) -> bool {
        self.stop_requests.has(&self.serials[device])
    }

    pub fn is_busy(&self, device: usize) -> bool {
        self.replaying.contains(&device) || self.is_exploring && !self.is_recalled(device)
    }

    pub fn replay(&mut self, device: usize, pages: &[String]) -> Result<String> {
        let serial = &self.serials[device];
        if self.is_busy(device) {
            return Ok(format!("{serial} still running"));
        }
        // It was told to stop, and the run that holds it goes on for the others.
        if self.is_exploring && !(0..self.serials.len()).all(|other| self.is_recalled(other)) {
            return Ok(format!("{serial} still running?"));
        }
        let saved = self.graph()?.context("nothing has been explored yet")?;
        let folder = self.output().join("tests").join(text::file_name(serial));
        let tests = write_tests(&folder, &Pages::of(&saved).tests_for(pages)?)?;
        self.replays.send(Replay { device, tests }).ok().context("Lockstep is stopping")?;
        self.replaying.insert(device);
        Ok("replay start".into())
    }

    /// The last screen that the device was seen to show.
    pub fn screen(&self, device: usize) -> Result<Arc<Screen>> {
        let folder = self.latest.get(&device).context("the device has done nothing yet")?;
        let record = Record::read(&saved_graph::locate(folder)?)?;
        let outcomes = record.steps.iter().flat_map(|step| &step.outcomes).rev();
        let mut own = outcomes.filter(|outcome| record.name(outcome.device) == self.serials[device]);
        let id = own.find_map(|own| own.state.screen());
        record.screen(id.context("the device has shown no screen yet")?)
    }
}
