//! One run: explore, let the followers follow, confirm, and put all of it in the journal.

mod album;
pub mod cast;
mod confirm;
mod episode;
mod follow;
mod furnish;
pub mod hooks;
mod judge;
mod lead;
mod log_tags;
pub mod open;
mod page_test;
mod player;
mod replay;
mod secrets;
mod stage;
mod strategies;
mod suspects;
mod task;
mod warm_up;

use std::cell::RefCell;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use album::Album;
use anyhow::Result;
use cast::Cast;
use futures::future::{join_all, try_join_all};
use hooks::Hooks;
use itertools::Itertools;
use judge::Judge;
pub use judge::describe_step;
use lead::Lead;
use player::{Briefing, Player};
use proguard::{ProguardMapper, ProguardMapping};
use stage::Stage;
pub use strategies::Recall;
use task::DeviceTask;
use tokio_util::sync::CancellationToken;

use crate::config::Plan;
use crate::device::{Data, Notice, Notify};
use crate::explore::{Crew, Guard, Strategy};
use crate::journal::repro::Repro;
use crate::journal::saved_graph;
use crate::journal::{self, DeviceRecord, Event, Header, Journal, NoteKind};
use crate::text;

/// Once a run is stopped: enough for a phone that is nearly ready, and so can be restored, and not for a reboot.
const GRACE_FOR_OPENING: Duration = Duration::from_secs(3);

pub struct Run<'a> {
    pub plan: &'static Plan,
    pub cast: &'a Cast,
    pub folder: &'a Path,
    pub number: u32,
    /// Replays this instead of exploring.
    pub repro: Option<&'a Repro>,
    /// Under a deadline: when exploring must give way to confirming.
    pub explore_until: Option<Instant>,
    pub notify: &'a Notify,
    /// Ends the run where it is, with its devices restored.
    pub stop: &'a CancellationToken,
    pub recall: &'a Recall,
    /// Makes the `manual` strategy, which needs the terminal.
    pub person: &'a dyn Fn() -> Box<dyn Strategy>,
}

impl Run<'_> {
    /// Fails only when the journal cannot be written. All else that goes wrong is in the journal.
    pub async fn perform(&self) -> Result<()> {
        let mut stage = self.set_stage().await?;
        let worked = self.stop.run_until_cancelled(self.work(&stage)).await;
        let closed = join_all(std::mem::take(&mut stage.tasks).into_iter().flatten().map(DeviceTask::close)).await;
        stage.briefing.album.finish_queued().await;
        (self.notify)(Notice::Done);
        for error in closed.into_iter().filter_map(Result::err) {
            (self.notify)(Notice::Message(error.to_string()));
            stage.journal.note(NoteKind::DeviceProblem, error.to_string())?;
        }
        let spared = &stage.graph.borrow().spared;
        if !spared.is_empty() {
            let how = if stage.briefing.guard.spare_risky {
                " (--press-risky or an [[allow]] rule presses those that buy, send, call or sign out)"
            } else {
                ""
            };
            stage.journal.note(
                NoteKind::NotPressed,
                format!("Not pressed: {}{how}", spared.iter().map(|label| format!("\"{label}\"")).join(", ")),
            )?;
        }
        match worked {
            Some(Ok(())) => stage.journal.append(&Event::End),
            Some(Err(error)) => {
                stage.journal.append(&Event::Trouble { device: None, summary: format!("{error:#}") })?;
                stage.journal.append(&Event::End)
            }
            None => Ok(()),
        }
    }

    fn seed(&self) -> u64 {
        self.plan.seed.wrapping_add(self.number.into())
    }

    async fn set_stage(&self) -> Result<Stage<'static>> {
        let (plan, members) = (self.plan, &self.cast.members);
        let spare_risky = !plan.press_risky && members.iter().any(|member| !member.spec.is_sim());
        let guard = Guard { deny: plan.deny.clone(), allow: plan.allow.clone(), spare_risky };
        let briefing = Arc::new(Briefing {
            data: if plan.keep_installed { Data::Keep } else { Data::Discard },
            guard: guard.clone(),
            setup: plan.setup.clone(),
            warm_up: OnceLock::new(),
            interval_ms: plan.interval.as_millis() as u64,
            samples_every_step: plan.hooks.as_ref().is_some_and(|hooks| hooks.defines("after_step")),
            album: Album::create(self.folder.join(journal::PICTURES))?,
        });
        let mappers = plan
            .mappings
            .iter()
            .map(|mapping| Arc::new(ProguardMapper::new(ProguardMapping::new(mapping.as_bytes()))))
            .collect_vec();
        let mapper_of = |build: &str| mappers.get(usize::from(build != members[0].app.build)).cloned();
        let judge = Judge {
            package: members[0].app.package.clone(),
            names: members.iter().map(|member| member.name.clone()).collect(),
            sides: members.iter().map(|member| Arc::new(member.side())).collect(),
            code: members.iter().map(|member| (member.app.package.clone(), mapper_of(&member.app.build))).collect(),
            ignore: plan.ignore.clone(),
            hooks: plan.hooks.as_ref().map(|script| Arc::new(Hooks::new(script))),
        };
        let mut stage = Stage {
            plan,
            members: members.clone(),
            tasks: Vec::new(),
            briefing,
            judge: Arc::new(judge),
            journal: Journal::create(self.folder, self.header())?,
            graph: RefCell::new(self.new_graph(&guard)),
            graph_changed: Default::default(),
            recall: self.recall.clone(),
            secret_steps: RefCell::default(),
            suspects: RefCell::default(),
            warning_tags: RefCell::default(),
            only: self.repro.map(|repro| repro.cause.id.clone()),
            lost: Default::default(),
            notify: self.notify.clone(),
            started: Instant::now(),
            explore_until: self.explore_until,
        };
        for app in members.iter().map(|member| &member.app).unique_by(|app| &app.build) {
            if let Some(methods) = app.probed_methods.clone() {
                stage.journal.append(&Event::Probed { build: app.build.clone(), methods })?;
            }
        }
        let gave_up = async {
            self.stop.cancelled().await;
            tokio::time::sleep(GRACE_FOR_OPENING).await;
        };
        let devices = tokio::select! {
            devices = open::open(self.cast, plan, self.notify) => devices?,
            () = gave_up => Vec::new(),
        };
        for (seat, device) in devices.into_iter().enumerate() {
            if let Some(Err(error)) = &device {
                members
                    .iter()
                    .positions(|member| member.seat == seat)
                    .try_for_each(|member| stage.lose(member, &error.to_string()))?;
            }
            stage.tasks.push(
                device
                    .and_then(Result::ok)
                    .map(|device| DeviceTask::spawn(Player::new(device, stage.briefing.clone()))),
            );
        }
        Ok(stage)
    }

    fn header(&self) -> Header {
        let plan = self.plan;
        let device = |member: &Arc<cast::Member>| DeviceRecord {
            name: member.name.clone(),
            spec: member.spec.without(&["apk"]),
            info: member.info.clone(),
            apk: if member.app.preinstalled {
                member.app.source.clone()
            } else {
                std::path::absolute(&member.app.source).unwrap_or_default()
            },
            build: member.app.build.clone(),
            version: member.app.version_name.clone(),
        };
        Header {
            format: journal::FORMAT,
            lockstep: env!("CARGO_PKG_VERSION").into(),
            started: chrono::Local::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, false),
            app: self.cast.members[0].app.as_ref().clone(),
            run: self.number,
            seed: self.seed(),
            strategy: if self.repro.is_some() { "replay".into() } else { plan.strategy.name() },
            follow_leader: plan.follow_leader,
            upgrade: plan.upgrade,
            permissions: plan.permissions,
            setup: plan.setup.path.clone(),
            hooks: plan.hooks.as_ref().map(|hooks| hooks.path.clone()),
            env: plan.env.source.clone(),
            launcher: plan.launcher.clone(),
            devices: self.cast.members.iter().map(device).collect(),
            fail_on: plan.fail_on.clone(),
            min_activities: plan.min_activities,
        }
    }

    async fn work(&self, stage: &Stage<'_>) -> Result<()> {
        let plan = self.plan;
        self.note_what_cannot_be_checked(stage)?;
        (0..stage.members.len()).for_each(|device| stage.status(device, "starting".into()));
        if let Some(saved) = &plan.resume {
            saved.write(&self.folder.join(saved_graph::RESUMED_FILE))?;
            let earlier = text::count(saved.moves.len(), "earlier step");
            let summary =
                format!("This run resumes from {earlier}. What those tried, and what they found, is not repeated here");
            stage.journal.note(NoteKind::NotRun, summary)?;
        }
        stage.judge.hooks.iter().try_for_each(|hooks| hooks.on_start(stage, self.seed()))?;
        furnish::furnish(stage).await?;
        if plan.upgrade {
            let path = match self.repro {
                Some(repro) => repro.warm_up.iter().map(|step| step.step.clone()).collect(),
                None => warm_up::record(stage, self.seed()).await?,
            };
            warm_up::adopt(stage, path)?;
        }
        let batches = self.cast.batches(plan.batch.unwrap_or_else(open::sims_that_fit));
        for (number, &batch) in batches.iter().enumerate() {
            if !plan.follow_leader {
                let alone = if number == 0 { batch.with(Crew::of(0)) } else { batch };
                try_join_all(alone.iter().map(|device| self.explore_alone(stage, device))).await?;
            } else if number == 0 {
                Lead::new(stage, 0, batch, &stage.graph, self.strategy(stage, 0), batches.len() > 1).explore().await?;
            } else {
                follow::follow_journal(stage, batch).await?;
            }
            if let Some(repro) = self.repro {
                replay::judge(stage, repro, batch).await?;
            } else if plan.confirm {
                confirm::confirm(stage, batch).await?;
                confirm::compare_resources(stage, batch).await?;
            }
            if number + 1 < batches.len() {
                stage.rest(batch).await?;
            }
        }
        if plan.confirm && plan.follow_leader && self.repro.is_none() {
            confirm::complete_levels(stage, &batches).await?;
        }
        if !plan.confirm && stage.suspects.borrow().all.iter().any(|suspect| suspect.symptom.needs_scan.is_some()) {
            stage.journal.note(
                NoteKind::NotRun,
                "Lists were not compared from end to end, which is part of confirming".into(),
            )?;
        }
        log_tags::record(stage)?;
        match &stage.judge.hooks {
            Some(hooks) if self.repro.is_none_or(|repro| repro.cause.activity.is_empty()) => hooks.on_finish(stage),
            hooks => hooks.iter().try_for_each(|hooks| hooks.check(stage)),
        }
    }

    async fn explore_alone(&self, stage: &Stage<'_>, device: usize) -> Result<()> {
        let own = (device > 0 && !self.plan.share_graph).then(|| RefCell::new(self.new_graph(&stage.briefing.guard)));
        let graph = own.as_ref().unwrap_or(&stage.graph);
        Lead::new(stage, device, Crew::default(), graph, self.strategy(stage, device), false).explore().await
    }

    fn note_what_cannot_be_checked(&self, stage: &Stage) -> Result<()> {
        let say = |kind, summary: String| {
            (self.notify)(Notice::Message(summary.clone()));
            stage.journal.note(kind, summary)
        };
        let blind = stage.members.iter().filter(|member| !member.info.pixels).map(|member| &member.name).collect_vec();
        if !blind.is_empty() {
            say(
                NoteKind::NotRun,
                format!("There are no pixels below level 26, so on {} only trees are compared.", text::list(blind)),
            )?;
        }
        if stage.members.len() == 1 && self.repro.is_none() {
            say(NoteKind::NotRun, "With one device there is nothing to compare, so only crashes are judged.".into())?;
        }
        let simulated = stage.members.iter().filter(|member| member.spec.is_sim());
        simulated
            .flat_map(|member| &member.app.simulator_limits)
            .unique()
            .try_for_each(|limit| say(NoteKind::SimulatorLimit, limit.clone()))
    }
}
