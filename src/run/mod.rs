//! One run: explore, let the followers follow, confirm, and put all of it in the journal.
//!
//! Its state has five owners: `Devices`, `Explorer`, `Episode`, `Suspects` and `Recorder`. This file hands each what
//! it needs of the others.

mod confirm;
mod crashes;
mod devices;
mod disagreement;
mod environment;
mod episode;
mod executor;
mod explorer;
mod follow;
mod hooks;
mod judge;
pub mod lineup;
pub mod open;
mod page_test;
mod recorder;
mod replay;
mod requests;
mod secrets;
mod strategies;
mod suspects;
mod symptom;
mod task;
#[cfg(test)]
mod tests;
mod warm_up;
mod wiring;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use confirm::Confirmer;
use devices::{Devices, Opened};
use episode::Episode;
use explorer::{Bounds, Explorer, SharedGraph};
use futures::future::try_join_all;
use itertools::Itertools;
use lineup::Lineup;
use recorder::Recorder;
use replay::Subject;
pub use strategies::StopRequests;
use suspects::Suspects;
use tokio_util::sync::CancellationToken;
use warm_up::WarmUp;

use crate::config::Plan;
use crate::explore::{Graph, Strategy};
use crate::journal::repro::Repro;
use crate::journal::{Event, NoteKind, saved_graph};
use crate::model::DeviceSet;
use crate::support::{Notice, Notify, text};

/// Once a run is stopped: enough for a phone that is nearly ready, and so can be restored, and not for a reboot.
const GRACE_FOR_OPENING: Duration = Duration::from_secs(3);

pub struct Run<'a> {
    pub plan: &'static Plan,
    pub lineup: &'a Lineup,
    pub folder: &'a Path,
    pub number: u32,
    /// Replays this instead of exploring.
    pub repro: Option<&'a Repro>,
    /// Under a deadline: when exploring must give way to confirming.
    pub explore_until: Option<Instant>,
    pub notify: &'a Notify,
    /// Ends the run where it is, with its devices restored.
    pub stop: &'a CancellationToken,
    pub stop_requests: &'a StopRequests,
    /// Makes the `manual` strategy, which needs the terminal.
    pub person: &'a dyn Fn() -> Box<dyn Strategy>,
}

impl Run<'_> {
    /// Fails only when the journal cannot be written. All else that goes wrong is in the journal.
    pub async fn perform(&self, opening: impl Future<Output = Result<Opened>>) -> Result<()> {
        let all = &self.lineup.devices;
        let recorder = Recorder::create(self.folder, self.header())?;
        for app in all.iter().map(|device| &device.app).unique_by(|app| &app.build) {
            if let Some(methods) = app.probed_methods.clone() {
                recorder.append(&Event::Probed { build: app.build.clone(), methods })?;
            }
        }
        let gave_up = async {
            self.stop.cancelled().await;
            tokio::time::sleep(GRACE_FOR_OPENING).await;
        };
        let opened = tokio::select! {
            opened = opening => opened?,
            () = gave_up => Vec::new(),
        };
        let config = self.executor_config(recorder.screenshots.clone())?;
        let backend = config.backend.clone();
        let graph = SharedGraph::new(self.new_graph(&config.guard));
        let devices = Devices::start(all, opened, config, &recorder, self.notify)?;
        let worked = self.stop.run_until_cancelled(self.work(&devices, &recorder, &graph)).await;
        devices.close().await?;
        if let Some(backend) = &backend {
            requests::record(backend, &self.plan.baseline.setup, self.folder, &recorder)?;
        }
        recorder.finish(all).await?;
        note_spared_controls(&recorder, &graph.borrow())?;
        // A journal without its end is that of a run that was stopped.
        let Some(worked) = worked else { return Ok(()) };
        worked.or_else(|error| recorder.trouble(format!("{error:#}")))?;
        recorder.append(&Event::End)
    }

    fn seed(&self) -> u64 {
        self.plan.exploring.seed.wrapping_add(self.number.into())
    }

    async fn work(&self, devices: &Devices<'_>, recorder: &Recorder, graph: &SharedGraph) -> Result<()> {
        let (plan, header, judge) = (self.plan, self.header(), Arc::new(self.judge()));
        let conditions = (0..devices.all.len()).map(|follower| header.conditions(follower)).collect();
        let suspects = Suspects::new(&judge, recorder, &plan.judging, conditions);
        let subject = self.repro.map(|repro| Subject::of(repro, &judge));
        let (subject, compares) = (subject.as_ref(), plan.follow_leader);
        let confirmer = Confirmer {
            devices,
            judge: &judge,
            recorder,
            suspects: &suspects,
            graph,
            compares,
            subject,
            noise: Default::default(),
        };
        let batches = self.lineup.batches(plan.simulated.batch.unwrap_or_else(open::sims_that_fit));
        let episode =
            |leader, followers| Episode::new(devices, &judge, recorder, &suspects, subject, leader, followers);
        let flows = match self.repro {
            Some(repro) if repro.flow.is_none() => vec![repro.recorded_flow()],
            _ => plan.exploring.flows.clone(),
        };
        let explore = async |leader: usize, followers| {
            let guard = &devices.config.guard;
            let own = (leader > 0 && !plan.exploring.share_graph).then(|| SharedGraph::new(self.new_graph(guard)));
            let bounds = Bounds {
                settings: &plan.exploring,
                until: self.explore_until,
                stop_requests: self.stop_requests,
                has_later_followers: compares && batches.len() > 1,
                explores: self.repro.is_none() && plan.exploring.explores(),
            };
            let strategy = self.strategy(&judge, guard, leader);
            Explorer::new(episode(leader, followers), own.as_ref().unwrap_or(graph), strategy, bounds)
                .explore(&flows)
                .await
        };

        self.note_what_cannot_be_checked(recorder)?;
        judge.hooks.iter().try_for_each(|hooks| hooks.on_start(devices.all, recorder, self.seed()))?;
        self.prepare(devices, recorder).await?;
        let mut secret_steps = HashMap::new();
        for (number, &batch) in batches.iter().enumerate() {
            tracing::info!(batch = number + 1, of = batches.len(), "exploring");
            if !compares {
                let alone = if number == 0 { batch.with(DeviceSet::of(0)) } else { batch };
                try_join_all(alone.iter().map(|device| explore(device, DeviceSet::default()))).await?;
            } else if number == 0 {
                secret_steps = explore(0, batch).await?;
            } else {
                follow::follow_journal(episode(0, batch), graph, &secret_steps).await?;
            }
            tracing::info!(suspects = suspects.all().len(), "confirming");
            if let Some((repro, subject)) = self.repro.zip(subject) {
                replay::judge(&confirmer, repro, subject, batch).await?;
            } else if plan.judging.confirm {
                confirmer.confirm(batch).await?;
                confirmer.compare_resources(batch).await?;
            }
            if number + 1 < batches.len() {
                devices.rest(batch).await?;
            }
        }
        if plan.judging.confirm && compares && self.repro.is_none() {
            confirmer.complete_levels(&batches).await?;
        }
        for summary in disagreement::between_phones_and_sims(devices.all, &suspects.all()) {
            recorder.note(NoteKind::SimulatorLimit, summary)?;
        }
        if !plan.judging.confirm && suspects.all().iter().any(|suspect| suspect.symptom.needs_scan.is_some()) {
            let summary = "Lists were not compared from end to end, which is part of confirming";
            recorder.note(NoteKind::NotRun, summary.into())?;
        }
        match &judge.hooks {
            Some(hooks) if self.repro.is_none_or(|repro| repro.cause.activity.is_empty()) => {
                hooks.on_finish(&judge, recorder, &suspects, &graph.borrow())
            }
            hooks => hooks.iter().try_for_each(|hooks| hooks.check(recorder)),
        }
    }

    /// All that comes before the first episode.
    async fn prepare(&self, devices: &Devices<'_>, recorder: &Recorder) -> Result<()> {
        (0..devices.all.len()).for_each(|device| devices.show_status(device, "starting".into()));
        if let Some(saved) = &self.plan.exploring.resume {
            saved.write(&self.folder.join(saved_graph::RESUMED_FILE))?;
            let earlier = text::count(saved.moves.len(), "earlier step");
            let summary = format!(
                "This run resumes from {earlier}. What those tried is not tried again, so their findings may be missing here."
            );
            recorder.note(NoteKind::NotRun, summary)?;
        }
        environment::seed(devices, recorder, &self.plan.baseline.env).await?;
        let warm_up = match self.repro {
            _ if !self.plan.baseline.upgrade => return Ok(()),
            Some(repro) => WarmUp { path: repro.warm_up.iter().map(|step| step.step.clone()).collect(), carried: None },
            None => WarmUp::record(devices, self.seed()).await?,
        };
        warm_up.adopt(devices, recorder)
    }

    fn note_what_cannot_be_checked(&self, recorder: &Recorder) -> Result<()> {
        let devices = &self.lineup.devices;
        let say = |kind, summary: String| {
            (self.notify)(Notice::Message(summary.clone()));
            recorder.note(kind, summary)
        };
        let blind = devices.iter().filter(|device| !device.info.pixels).map(|device| &device.name).collect_vec();
        if !blind.is_empty() {
            let summary =
                format!("There are no pixels below level 26, so on {} only trees are compared.", text::list(blind));
            say(NoteKind::NotRun, summary)?;
        }
        if devices.len() == 1 && self.repro.is_none() {
            say(NoteKind::NotRun, "With one device there is nothing to compare, so only crashes are judged.".into())?;
        }
        let closed =
            devices.iter().filter(|device| !device.info.has_open_system()).map(|device| &device.name).collect_vec();
        if !closed.is_empty() {
            let summary = format!(
                "On {}, effects such as notifications are not compared. So this run leaves out notifications, shortcuts, \
                 alarms, reboots, custom actions and swipes from the edge, and cancels every picker.",
                text::list(closed)
            );
            say(NoteKind::NotRun, summary)?;
        }
        let simulated = devices.iter().filter(|device| device.spec.is_sim());
        let mut limits = simulated.flat_map(|device| &device.app.simulator_limits).unique();
        limits.try_for_each(|limit| say(NoteKind::SimulatorLimit, limit.clone()))
    }
}

fn note_spared_controls(recorder: &Recorder, graph: &Graph) -> Result<()> {
    if graph.spared.is_empty() {
        return Ok(());
    }
    let labels = graph.spared.iter().map(|label| format!("\"{label}\"")).join(", ");
    let how = " (--press-risky or an [[allow]] rule presses those that buy, send, call or sign out)";
    recorder
        .note(NoteKind::NotPressed, format!("Not pressed: {labels}{}", if graph.guard.spare_risky { how } else { "" }))
}
