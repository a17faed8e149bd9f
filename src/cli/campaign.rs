//! What `run` and `replay` share: getting devices ready, performing runs, stopping early, and the closing report.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::manual::Manual;
use super::progress::Progress;
use super::{Exit, devices, print};
use crate::config::Plan;
use crate::device::sim::{self, Jdk, Toolchain, confine};
use crate::device::{Address, DeviceError, Notice, adb};
use crate::journal::invocation::{Entry, Invocation, Origin};
use crate::journal::repro::Repro;
use crate::journal::saved_graph::SavedGraph;
use crate::report::results::{Results, Verdict};
use crate::report::{self, summary};
use crate::run::cast::Cast;
use crate::run::{Recall, Run};
use crate::{instrument, text};

/// Of the time that is left for a run under `--deadline`; the rest is for confirming.
const EXPLORING_SHARE: f64 = 0.6;

pub struct Campaign {
    pub plan: &'static Plan,
    pub progress: Progress,
    pub recall: Recall,
    /// The same in every shard of one command.
    pub work: Option<String>,
    /// Ends with the campaign.
    signal_watch: JoinSet<std::io::Result<()>>,
    /// Made with the first run, so that a command that is refused leaves no folder.
    invocation: Option<Invocation>,
    agreed: Vec<(Address, String)>,
    interrupted: CancellationToken,
    /// Also at the deadline.
    stop: CancellationToken,
    work_until: Option<Instant>,
}

impl Campaign {
    pub fn new(plan: Plan) -> Campaign {
        let interrupted = CancellationToken::new();
        let stop = interrupted.child_token();
        // Devices must be restored and the report written within the deadline too.
        let work_until =
            plan.deadline.map(|deadline| Instant::now() + deadline - (deadline / 10).min(Duration::from_secs(30)));
        if let Some(end) = work_until {
            let stop = stop.clone();
            tokio::spawn(async move {
                tokio::time::sleep_until(end.into()).await;
                stop.cancel();
            });
        }
        // Device tasks borrow from the plan, which lives as long as the command anyway.
        Campaign {
            plan: Box::leak(Box::new(plan)),
            progress: Progress::new(),
            recall: Recall::default(),
            work: None,
            signal_watch: JoinSet::new(),
            invocation: None,
            agreed: Vec::new(),
            interrupted,
            stop,
            work_until,
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    pub fn invocation(&mut self) -> Result<&Invocation> {
        let invocation = match self.invocation.take() {
            Some(invocation) => invocation,
            None => {
                // Until now there was nothing to save, and Ctrl-C could simply end the process.
                self.signal_watch.spawn(watch_signals(self.interrupted.clone(), self.progress.clone()));
                let shard = self.plan.shard.map(|shard| [shard.index, shard.count]);
                Invocation::create(&self.plan.out, Origin { shard, work: self.work.clone(), merged: false })?
            }
        };
        Ok(self.invocation.insert(invocation))
    }

    /// Checks what would otherwise fail on a device, and asks what must be asked.
    pub async fn check(&mut self, cast: &Cast) -> Result<()> {
        let app = &cast.members[0].app;
        if let Some(goal) = &self.plan.until {
            let names = app.activities.iter().map(|activity| text::short_class(activity));
            ensure!(
                app.activities.iter().any(|activity| goal.matches_class(activity)),
                "{} has no activity `{}` to stop at.{}",
                app.package,
                goal.as_str(),
                text::suggestion(text::short_class(goal.as_str()), names)
            );
        }
        let is_stranger = |other: &&String| !other.starts_with(&app.package) && !app.package.starts_with(*other);
        for other in cast.members.iter().map(|member| &member.app.package).filter(is_stranger).unique() {
            self.progress.message(&format!(
                "{other} is another package than {}. If it is another app, expect everything to differ.",
                app.package
            ));
        }
        if let Some(saved) = &self.plan.resume {
            let (earlier, package) = (&saved.header.app.package, &cast.members[0].app.package);
            ensure!(earlier == package, "the graph to resume from is of {earlier}, and this app is {package}");
        }
        for member in &cast.members {
            let Some(earlier) = member.earlier_app.as_ref().filter(|earlier| earlier.build != member.app.build) else {
                continue;
            };
            let (old, new) = (earlier.source.display(), member.app.source.display());
            ensure!(
                earlier.package == member.app.package,
                "{new} is another package than {old}, so it cannot upgrade it"
            );
            ensure!(
                adb::signers_agree(earlier, &member.app)?,
                "{old} and {new} are signed with different keys, so Android refuses the upgrade. Sign both with one key"
            );
        }
        devices::agree_to_replace(cast, self.plan, &mut self.agreed).await
    }

    /// With `--coverage`, gives each device a copy of its build with probes in it.
    pub async fn add_probes(&self, cast: &mut Cast) -> Result<()> {
        let Some(probes) = &self.plan.probes else { return Ok(()) };
        for member in cast.members.iter_mut().map(Arc::make_mut) {
            for app in [&mut member.app].into_iter().chain(&mut member.earlier_app) {
                let notify = self.progress.notifier();
                let Some(probed) = self.stop.run_until_cancelled(instrument::probed(app, probes, &notify)).await else {
                    return Ok(());
                };
                *app = Arc::new(probed?);
            }
        }
        Ok(())
    }

    /// Downloads and builds what the simulated devices need.
    pub async fn prepare(&self, cast: &Cast) -> Result<()> {
        let levels = cast
            .members
            .iter()
            .filter(|member| member.spec.is_sim())
            .map(|member| member.info.api)
            .unique()
            .collect_vec();
        if levels.is_empty() {
            return Ok(());
        }
        if self.plan.confined {
            confine::available().context(
                "the app cannot be confined here, and under random taps it could change your files or use the network. If you \
                 trust it, give --unconfined",
            )?;
        }
        Jdk::find()?;
        if !levels.iter().all(|&api| sim::is_downloaded(api)) {
            sim::maven::find()?;
        }
        let notify = self.progress.notifier();
        let fetch = async {
            let toolchain = Toolchain::prepare(&notify).await?;
            for api in levels {
                toolchain.framework(api, &notify).await?;
            }
            anyhow::Ok(())
        };
        let fetched = self.stop.run_until_cancelled(fetch).await.unwrap_or(Ok(()));
        notify(Notice::Done);
        Ok(fetched.map_err(|error| DeviceError::Refused(format!("{error:#}")))?)
    }

    /// `runs_left` counts this one, and shares out the time under a deadline.
    pub async fn perform(
        &mut self,
        cast: &Cast,
        app_folder: &Path,
        number: u32,
        repro: Option<&Repro>,
        runs_left: usize,
    ) -> Result<()> {
        let folder = self.invocation()?.run_folder(app_folder, number)?;
        let share = |end: Instant| {
            end.saturating_duration_since(Instant::now()).mul_f64(EXPLORING_SHARE / runs_left.max(1) as f64)
        };
        let explore_until = self.work_until.map(|end| Instant::now() + share(end));
        let notify = self.progress.notifier();
        let Campaign { plan, stop, recall, progress, .. } = &*self;
        let person = || Box::new(Manual { progress: progress.clone(), stop: stop.clone(), steps: Vec::new() }) as _;
        Run {
            plan,
            cast,
            folder: &folder,
            number,
            repro,
            explore_until,
            notify: &notify,
            stop,
            recall,
            person: &person,
        }
        .perform()
        .await?;
        plan.save_graph.iter().try_for_each(|file| SavedGraph::find(&folder)?.write(file))
    }

    pub fn finish(mut self, json: bool) -> Result<Exit> {
        let (is_stopped, is_interrupted) = (self.is_stopped(), self.interrupted.is_cancelled());
        let invocation = self.invocation()?;
        if is_stopped && !is_interrupted {
            let summary =
                "The deadline passed before all the work was done. Raise --deadline, or lower --steps or --time".into();
            invocation.append(&Entry::Untested { app: "deadline".into(), summary })?;
        }
        if !is_stopped {
            invocation.append(&Entry::End)?;
        }
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // The C library keeps the screenshots' freed memory for the threads that used it, and the report would add to that.
        // SAFETY: this only hands free pages back to the system.
        unsafe {
            libc::malloc_trim(0);
        }
        let exit = conclude(&invocation.folder, json)?;
        Ok(if is_interrupted { Exit::Interrupted } else { exit })
    }
}

/// Writes the outputs of a result folder, and prints its summary.
pub fn conclude(folder: &Path, json: bool) -> Result<Exit> {
    let results: Results = report::write_all(folder)?;
    print(&if json { serde_json::to_string_pretty(&results)? } else { summary::summary(&results, folder) });
    Ok(match results.verdict {
        Verdict::Pass => Exit::Pass,
        Verdict::Incomplete => Exit::CouldNotTell,
        Verdict::Fail => Exit::Findings,
    })
}

/// Ctrl-C, or a request to terminate. It listens from this call on.
pub fn signalled() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        Ok(async move {
            tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        })
    }
    #[cfg(windows)]
    {
        let mut interrupt = tokio::signal::windows::ctrl_c()?;
        Ok(async move { interrupt.recv().await.unwrap_or_default() })
    }
}

async fn watch_signals(interrupted: CancellationToken, progress: Progress) -> std::io::Result<()> {
    loop {
        signalled()?.await;
        if interrupted.is_cancelled() {
            std::process::exit(Exit::Interrupted as i32);
        }
        progress
            .message("Stopping: restoring the devices and writing the report. Press Ctrl-C again to leave at once.");
        interrupted.cancel();
    }
}
