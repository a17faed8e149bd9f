//! All that one run shares: its devices, journal, graph and suspects.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures::future::{BoxFuture, join_all};
use itertools::Itertools;

use super::cast::Member;
use super::judge::{Judge, Symptom, describe_step};
use super::player::{Briefing, Cue, Outcome, Player};
use super::secrets::Secrets;
use super::strategies::Recall;
use super::suspects::{Sighting, Suspects};
use super::task::DeviceTask;
use crate::compare::Kind;
use crate::config::Plan;
use crate::device::{self, Notice, Notify, State};
use crate::explore::{Crew, Graph};
use crate::journal::{Event, Finding, Journal, NoteKind, Reach, Status, StoredStep, View, Whereabouts};
use crate::screen::identity::structure;
use crate::screen::{Action, Step};
use crate::{process, text};

const HOST_COMMAND_DEADLINE: Duration = Duration::from_mins(5);

pub struct Stage<'a> {
    pub plan: &'a Plan,
    pub members: Vec<Arc<Member>>,
    /// For each seat; None for a device that could not be opened.
    pub tasks: Vec<Option<DeviceTask>>,
    pub briefing: Arc<Briefing>,
    pub judge: Arc<Judge>,
    pub journal: Journal,
    /// The first device's, and that of every leader that shares it.
    pub graph: RefCell<Graph>,
    /// Wakes leaders that have nothing to do until another has found more.
    pub graph_changed: tokio::sync::Notify,
    pub recall: Recall,
    /// Steps that type a secret, by number, for followers that take them from the journal, which leaves it out.
    pub secret_steps: RefCell<HashMap<u64, Action>>,
    pub suspects: RefCell<Suspects>,
    /// The log tags of all warnings and errors so far.
    pub warning_tags: RefCell<BTreeSet<String>>,
    /// In a replay, the one cause that is asked about. Other differences are passed over.
    pub only: Option<String>,
    pub lost: Cell<Crew>,
    pub notify: Notify,
    pub started: Instant,
    pub explore_until: Option<Instant>,
}

impl Stage<'_> {
    /// Runs a job on several devices at once. One that fails is lost to the run, and gives no answer.
    pub async fn ask<T: Send + 'static>(
        &self,
        devices: Crew,
        job: impl for<'p> Fn(&'p mut Player, Cue) -> BoxFuture<'p, device::Result<T>> + Clone + Send + 'static,
    ) -> Result<Vec<(usize, T)>> {
        let asked = devices.without(self.lost.get()).iter().filter_map(|device| {
            let member = self.members[device].clone();
            let task = self.tasks[member.seat].as_ref()?;
            let (job, cue) =
                (job.clone(), Cue { member, sides: [0, device].map(|side| self.judge.sides[side].clone()) });
            Some(async move { (device, task.ask(move |player| job(player, cue)).await) })
        });
        let mut answers = Vec::new();
        for (device, answer) in join_all(asked).await {
            match answer {
                Ok(answer) => answers.push((device, answer)),
                Err(error) => self.lose(device, &error.to_string())?,
            }
        }
        Ok(answers)
    }

    pub fn lose(&self, device: usize, cause: &str) -> Result<()> {
        self.lost.set(self.lost.get().with(Crew::of(device)));
        let summary = format!("{} dropped out: {cause}", self.members[device].name);
        self.status(device, "dropped out".into());
        self.journal.append(&Event::Trouble { device: Some(device), summary })
    }

    pub fn status(&self, device: usize, status: String) {
        (self.notify)(Notice::Device { name: self.members[device].name.clone(), status });
    }

    /// Frees the memory of simulated devices, which start again when they are next asked for something.
    pub async fn rest(&self, devices: Crew) -> Result<()> {
        let simulated = devices.iter().filter(|&device| self.members[device].spec.is_sim()).collect();
        self.ask(simulated, |player, _| player.device.close()).await?;
        devices.iter().for_each(|device| self.status(device, "done".into()));
        Ok(())
    }

    /// Lets the user reset a backend that the devices share.
    pub async fn before_episode(&self) -> Result<()> {
        let setup = &self.plan.setup;
        let (Some((program, arguments)), Some(folder)) =
            (setup.before_episode.split_first(), setup.path.as_ref().and_then(|path| path.parent()))
        else {
            return Ok(());
        };
        let beside = folder.join(program);
        let mut command =
            process::command(if program.contains(['/', '\\']) { beside.as_os_str() } else { program.as_ref() });
        let output =
            tokio::time::timeout(HOST_COMMAND_DEADLINE, command.args(arguments).current_dir(folder).output()).await;
        let output = output.context("the set-up's before_episode command took over 5 minutes")?;
        let output = output.with_context(|| format!("cannot run the set-up's before_episode command `{program}`"))?;
        let said = text::shorten(&Secrets::of(setup).masked(text::decode(&output.stderr).trim(), ""), 400);
        ensure!(output.status.success(), "the set-up's before_episode command failed ({}): {said}", output.status);
        Ok(())
    }

    /// Sightings that one scan answers share a key, whatever rows they are about.
    pub fn suspect_key(&self, symptom: &Symptom, sighting: &Sighting) -> String {
        match symptom.needs_scan.zip(sighting.screen.as_ref()) {
            Some((scrollable, screen)) => {
                let known = self.graph.borrow().known_as(screen).map_or(structure(screen), |known| known as u64);
                format!("scan {known} {} {}", screen.elements[scrollable].class, screen.elements[scrollable].id)
            }
            None => symptom.cause.id.clone(),
        }
    }

    /// Whether this cause has yet to be seen on this device.
    pub fn is_news(&self, symptom: &Symptom) -> bool {
        let suspects = self.suspects.borrow();
        let is_known = suspects
            .index(&symptom.cause.id)
            .is_some_and(|index| symptom.follower.is_none_or(|follower| suspects.all[index].followers.has(follower)));
        symptom.needs_scan.is_none()
            && !is_known
            && !self.is_beside_the_point(symptom)
            && !suspects.is_full(&symptom.cause.activity)
    }

    fn is_beside_the_point(&self, symptom: &Symptom) -> bool {
        let is_other = |id: &String| *id != symptom.cause.id || symptom.needs_scan.is_some();
        let is_ignored = || self.judge.hooks.as_ref().is_some_and(|hooks| hooks.ignores(&self.judge, symptom));
        symptom.follower.is_some() && (self.only.as_ref().is_some_and(is_other) || is_ignored())
    }

    /// Puts a sighting on record at once, so that it outlives a kill. Returns its suspect's index.
    pub fn suspect(
        &self,
        symptom: Symptom,
        sighting: &Sighting,
        outcomes: &[(usize, &Outcome)],
    ) -> Result<Option<usize>> {
        if self.is_beside_the_point(&symptom) {
            return Ok(None);
        }
        let key = self.suspect_key(&symptom, sighting);
        let mut suspects = self.suspects.borrow_mut();
        let activity = &symptom.cause.activity;
        let index = match suspects.index(&key) {
            Some(index) => index,
            None if symptom.follower.is_some() && suspects.is_full(activity) => {
                let summary = format!(
                    "{} has too many differences to replay each one, so later ones were not judged",
                    text::short_class(activity)
                );
                return self.journal.note(NoteKind::NotRun, summary).map(|()| None);
            }
            None => suspects.add(key, symptom.clone(), sighting.clone()),
        };
        let suspect = &mut suspects.all[index];
        let is_another_device = !suspect.devices.has(symptom.device);
        suspect.devices = suspect.devices.with(Crew::of(symptom.device));
        suspect.followers = suspect.followers.with(symptom.follower.into_iter().collect());
        if symptom.needs_scan.is_none() && is_another_device {
            let finding = match &mut suspect.finding {
                Some(finding) => finding,
                None => {
                    let status = match self.plan.confirm {
                        _ if self.plan.accepted.covers(&symptom.cause) => Status::Accepted,
                        true => Status::Suspected,
                        false => Status::Unconfirmed,
                    };
                    suspect.finding.insert(self.finding(
                        &symptom,
                        status,
                        sighting.step,
                        &sighting.episode,
                        outcomes,
                    )?)
                }
            };
            // Once a difference is settled, only another replay adds a device to it.
            if finding.status != Status::Confirmed || finding.cause.kind == Kind::Crash {
                finding.devices = finding.devices.iter().copied().chain([symptom.device]).sorted().dedup().collect();
                self.journal.append(&Event::Finding(Box::new(finding.clone())))?;
            }
        }
        Ok(Some(index))
    }

    /// `outcomes` are those of the path's last step.
    pub fn finding(
        &self,
        symptom: &Symptom,
        status: Status,
        step: u64,
        path: &[Step],
        outcomes: &[(usize, &Outcome)],
    ) -> Result<Finding> {
        let outcome_of = |device: usize| outcomes.iter().find(|(own, _)| *own == device).copied();
        // A crash is shown beside a device that came through, if one did.
        let survivor =
            || outcomes.iter().find(|(_, outcome)| !outcome.crashed() && outcome.reach == Reach::Done).copied();
        let pair = match symptom.follower {
            Some(follower) => [outcome_of(0), outcome_of(follower)],
            None if symptom.device == 0 => [outcome_of(0), survivor()],
            None => [survivor(), outcome_of(symptom.device)],
        };
        let mut views = Vec::new();
        for ((device, outcome), element) in
            pair.into_iter().zip(symptom.elements).filter_map(|(side, element)| Some((side?, element)))
        {
            let outline =
                outcome.screen().zip(element).and_then(|(screen, element)| Some(screen.elements.get(element)?.bounds));
            views.push(View { element, outline, ..self.view(device, outcome)? });
        }
        Ok(Finding {
            cause: symptom.cause.clone(),
            status,
            summary: symptom.summary.clone(),
            devices: Vec::new(),
            untested: Vec::new(),
            follower: symptom.follower,
            scan: None,
            page: None,
            step,
            path: path.iter().map(|step| self.stored(step)).try_collect()?,
            views,
            filmstrip: Vec::new(),
            trace: symptom.trace.clone(),
            rules: symptom.rules.iter().unique_by(|rule| &rule.name).cloned().collect(),
        })
    }

    pub fn view(&self, device: usize, outcome: &Outcome) -> Result<View> {
        let state = match &outcome.observation.state {
            _ if outcome.reach == Reach::Failed => Whereabouts::Unknown,
            State::InApp(screen) => {
                Whereabouts::InApp { screen: self.journal.screen_id(screen)?, activity: screen.activity.clone() }
            }
            State::Outside(app) => Whereabouts::Outside(app.clone()),
            State::Dead => Whereabouts::Dead,
        };
        Ok(View {
            device,
            state,
            picture: outcome.picture.as_ref().map(|picture| picture.id.clone()),
            element: None,
            outline: None,
        })
    }

    pub fn stored(&self, step: &Step) -> Result<StoredStep> {
        let screen = step.screen.as_ref().map(|screen| self.journal.screen_id(screen)).transpose()?;
        Ok(StoredStep { action: step.action.clone(), screen, description: describe_step(step) })
    }
}
