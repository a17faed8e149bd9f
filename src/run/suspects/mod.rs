//! What has been seen to be wrong, once for each cause, until it is confirmed or dismissed.

mod noise;
mod suspect;

use std::cell::{Ref, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
pub use noise::Noise;
pub use suspect::{Sighting, Suspect};

use super::executor::Outcome;
use super::judge::{Judge, Symptom};
use super::recorder::Recorder;
use crate::compare::{screen_name, tight_column};
use crate::config::Judging;
use crate::journal::{Event, Finding, Status};
use crate::model::identity::structure;
use crate::model::{DeviceSet, Kind, Screen, SetAside};
use crate::support::text;

/// A screen with more causes than this is full of noise that has a new name each time.
const SUSPECTS_PER_SCREEN: usize = 60;
const SUSPECTS_PER_ACTIVITY: usize = 600;

pub struct Suspects<'a> {
    judge: &'a Judge,
    recorder: &'a Recorder,
    settings: &'a Judging,
    /// By follower: the conditions in which it and the leader differ.
    conditions: Vec<String>,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    all: Vec<Suspect>,
    by_id: HashMap<String, usize>,
    /// For each cause, the screens that it was seen on.
    screens: HashMap<String, Vec<ScreenKey>>,
    accepted: HashMap<String, Finding>,
}

/// A title follows the content and a structure follows the state, so only a change of both makes another screen.
struct ScreenKey {
    name: String,
    structure: u64,
}

impl<'a> Suspects<'a> {
    pub fn new(judge: &'a Judge, recorder: &'a Recorder, settings: &'a Judging, conditions: Vec<String>) -> Self {
        Suspects { judge, recorder, settings, conditions, state: RefCell::default() }
    }

    pub fn all(&self) -> Ref<'_, [Suspect]> {
        Ref::map(self.state.borrow(), |state| state.all.as_slice())
    }

    pub fn get(&self, index: usize) -> Suspect {
        self.all()[index].clone()
    }

    pub fn update<T>(&self, index: usize, change: impl FnOnce(&mut Suspect) -> T) -> T {
        change(&mut self.state.borrow_mut().all[index])
    }

    /// Puts a suspect's finding on record, under the suspect's id.
    pub fn save(&self, index: usize, mut finding: Finding) -> Result<()> {
        self.update(index, |suspect| {
            finding.cause.id.clone_from(&suspect.id);
            self.recorder.save(suspect.finding.insert(finding))
        })
    }

    /// Whether this cause has yet to be seen on this device, and is worth waiting to see it go away.
    pub fn is_news(&self, symptom: &Symptom) -> bool {
        let state = self.state.borrow();
        let mut same = state.all.iter().filter(|suspect| suspect.symptom.cause.id == symptom.cause.id);
        let is_known = same.any(|suspect| symptom.follower.is_none_or(|follower| suspect.followers.has(follower)))
            || state.accepted.get(&symptom.cause.id).is_some_and(|known| known.cause.values == symptom.cause.values);
        let is_crowded =
            state.all.iter().filter(|other| other.symptom.cause.activity == symptom.cause.activity).count()
                >= SUSPECTS_PER_ACTIVITY;
        symptom.needs_scan.is_none() && !is_known && !is_crowded && !self.is_ignored(symptom)
    }

    /// Which screen comes first, and so has the cause's own id, depends on the seed. An acceptance holds under both.
    pub fn is_accepted(&self, symptom: &Symptom, screen_name: &str) -> bool {
        let (cause, conditions) = (&symptom.cause, &self.conditions[symptom.follower.unwrap_or(0)]);
        let ids = [cause.id.clone(), id_on_screen(&cause.id, screen_name)];
        ids.iter().any(|id| self.settings.accepted.covers(id, &cause.values, conditions))
    }

    /// Whether the same element was confirmed to differ in the same way on another screen, as a shared toolbar does.
    pub fn is_confirmed_elsewhere(&self, symptom: &Symptom, own: &[usize]) -> bool {
        let all = self.all();
        let others = all.iter().enumerate().filter(|(index, _)| !own.contains(index));
        others.filter_map(|(_, suspect)| suspect.finding.as_ref()).any(|finding| {
            let (earlier, cause) = (&finding.cause, &symptom.cause);
            finding.status == Status::Confirmed
                && (&earlier.identity, &earlier.values) == (&cause.identity, &cause.values)
                && finding.summary == symptom.summary
        })
    }

    /// Whether a suspect is about a tight row, whose like is confirmed for its followers on another page of the list.
    pub fn is_confirmed_on_another_page(&self, index: usize) -> bool {
        let column = |suspect: &Suspect| {
            let (cause, screen) = (&suspect.symptom.cause, suspect.sighting.screen.as_ref()?);
            let column = tight_column(&cause.attribute, &screen.elements, suspect.symptom.elements[0]?)?;
            Some((column, cause.activity.clone(), suspect.screen_name.clone()))
        };
        let all = self.all();
        let (own, own_column) = (&all[index], column(&all[index]));
        let is_confirmed = |finding: &Finding| {
            finding.status == Status::Confirmed && own.followers.iter().all(|it| finding.followers.contains(&it))
        };
        let mut confirmed = all.iter().filter(|other| other.finding.as_ref().is_some_and(is_confirmed));
        own_column.is_some() && confirmed.any(|other| other.id != own.id && column(other) == own_column)
    }

    /// Puts a sighting on record at once, so that it outlives a kill. Returns its suspect, unless it needs no replay.
    pub fn add(&self, symptom: Symptom, sighting: &Sighting, outcomes: &[(usize, &Outcome)]) -> Result<Option<usize>> {
        if self.is_ignored(&symptom) {
            self.recorder.set_aside([SetAside { rule: "ignore-hook", example: symptom.summary }]);
            return Ok(None);
        }
        let (id, screen_name) = self.identify(&symptom, sighting);
        let evidence = || self.recorder.finding(&symptom, sighting.step, &sighting.episode, outcomes);
        if symptom.needs_scan.is_none() && self.is_accepted(&symptom, &screen_name) {
            return self.note_accepted(id, &symptom, evidence).map(|()| None);
        }
        let Some(index) = self.find_or_make(id, screen_name, &symptom, sighting)? else { return Ok(None) };
        let (is_another_device, has_new_values, earlier) = self.update(index, |suspect| {
            let is_another_device = !suspect.devices.has(symptom.device);
            suspect.devices = suspect.devices.with(DeviceSet::of(symptom.device));
            suspect.followers = suspect.followers.with(symptom.follower.into_iter().collect());
            let has_new_values = suspect.add_values(&symptom, sighting);
            (is_another_device, has_new_values, suspect.finding.clone().filter(|_| is_another_device || has_new_values))
        });
        if symptom.needs_scan.is_some() || !is_another_device && !has_new_values {
            return Ok(Some(index));
        }
        let status = if self.settings.confirm { Status::Suspected } else { Status::Unconfirmed };
        let mut finding = earlier.map_or_else(|| anyhow::Ok(Finding { status, ..evidence()? }), Ok)?;
        // Once a difference is settled, only another replay adds to it.
        if finding.status != Status::Confirmed || finding.cause.kind == Kind::Crash {
            finding.devices = finding.devices.iter().copied().chain([symptom.device]).sorted().dedup().collect();
            finding.followers = self.all()[index].followers.iter().collect();
            finding.other_values = self.all()[index].values[1..].to_vec();
            self.save(index, finding)?;
        }
        Ok(Some(index))
    }

    /// Adds what a replay asks about, which need not have been seen.
    pub fn add_question(&self, id: String, symptom: Symptom, sighting: Sighting, followers: DeviceSet) {
        let mut state = self.state.borrow_mut();
        let State { all, by_id, .. } = &mut *state;
        let index = *by_id.entry(id.clone()).or_insert_with(|| {
            all.push(Suspect::new(id, String::new(), symptom, sighting));
            all.len() - 1
        });
        all[index].followers = all[index].followers.with(followers);
    }

    fn is_ignored(&self, symptom: &Symptom) -> bool {
        symptom.follower.is_some() && self.judge.hooks.as_ref().is_some_and(|hooks| hooks.ignores(self.judge, symptom))
    }

    /// The id of the symptom's suspect, and the name of its screen. Sightings that one scan answers share a suspect,
    /// whatever rows they are about.
    fn identify(&self, symptom: &Symptom, sighting: &Sighting) -> (String, String) {
        let screen = match symptom.is_about_the_step() {
            true => sighting.episode.last().and_then(|step| step.screen.as_ref()),
            false => sighting.screen.as_ref(),
        };
        let Some(screen) = screen.filter(|_| symptom.follower.is_some()) else {
            return (symptom.cause.id.clone(), String::new());
        };
        if let Some(scrollable) = symptom.needs_scan.and_then(|scrollable| screen.elements.get(scrollable)) {
            let known = sighting.known.map_or(structure(screen), |known| known as u64);
            return (format!("scan {known} {} {}", scrollable.class, scrollable.id), screen_name(screen));
        }
        self.id_on(&symptom.cause.id, screen)
    }

    /// Whether a symptom on this screen would be that suspect's.
    pub fn is_on_screen_of(&self, index: usize, symptom: &Symptom, screen: Option<&Arc<Screen>>) -> bool {
        let (id, is_bound) = self.update(index, |suspect| (suspect.id.clone(), !suspect.screen_name.is_empty()));
        screen.filter(|_| is_bound).is_none_or(|screen| self.id_on(&symptom.cause.id, screen).0 == id)
    }

    fn id_on(&self, id: &str, screen: &Arc<Screen>) -> (String, String) {
        let key = ScreenKey { name: screen_name(screen), structure: structure(screen) };
        let mut state = self.state.borrow_mut();
        let screens = state.screens.entry(id.to_owned()).or_default();
        let place = screens.iter().position(|known| known.name == key.name || known.structure == key.structure);
        let place = place.unwrap_or_else(|| {
            screens.push(key);
            screens.len() - 1
        });
        let name = screens[place].name.clone();
        (if place == 0 { id.to_owned() } else { id_on_screen(id, &name) }, name)
    }

    /// An accepted value is told in a note, and leaves the way open for any other.
    fn note_accepted(&self, id: String, symptom: &Symptom, evidence: impl FnOnce() -> Result<Finding>) -> Result<()> {
        let mut state = self.state.borrow_mut();
        if !state.by_id.contains_key(&id) && !state.accepted.contains_key(&id) {
            let mut finding = Finding { status: Status::Accepted, devices: vec![symptom.device], ..evidence()? };
            finding.cause.id.clone_from(&id);
            self.recorder.save(&finding)?;
            state.accepted.insert(id, finding);
        }
        Ok(())
    }

    fn find_or_make(&self, id: String, name: String, symptom: &Symptom, sighting: &Sighting) -> Result<Option<usize>> {
        let mut state = self.state.borrow_mut();
        if let Some(&index) = state.by_id.get(&id) {
            return Ok(Some(index));
        }
        let neighbours = state.all.iter().filter(|other| other.symptom.cause.activity == symptom.cause.activity);
        let is_crowded = neighbours.clone().count() >= SUSPECTS_PER_ACTIVITY
            || neighbours.filter(|other| other.screen_name == name).count() >= SUSPECTS_PER_SCREEN;
        if is_crowded && symptom.follower.is_some() {
            return self.recorder.append(&Event::Unjudged { screen_name: name }).map(|()| None);
        }
        let index = state.all.len();
        state.by_id.insert(id.clone(), index);
        state.all.push(Suspect::new(id, name, symptom.clone(), sighting.clone()));
        Ok(Some(index))
    }
}

/// The id of a cause on any screen of its activity but the first that showed it.
fn id_on_screen(id: &str, screen_name: &str) -> String {
    text::digest([id, screen_name], 8)
}
