//! One invocation: getting devices ready, performing runs, and stopping early.

mod apps;
mod devices;
mod replays;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

pub use self::devices::find_phones;
pub use self::replays::Replays;
use crate::app::project;
use crate::config::Plan;
use crate::device::sim::confine;
use crate::device::{Address, DeviceError, DeviceInfo, adb};
use crate::explore::Strategy;
use crate::instrument;
use crate::journal::invocation::{Entry, Invocation, Origin};
use crate::journal::repro::Repro;
use crate::journal::saved_graph::SavedGraph;
use crate::run::lineup::Lineup;
use crate::run::{Run, StopRequests, open};
use crate::support::{Notice, Notify, process, text};
use crate::toolchain::{Jdk, Toolchain};

/// Of the time that is left for a run under `--deadline`; the rest is for confirming.
const EXPLORING_SHARE: f64 = 0.6;

/// Whoever started the batch.
pub trait User: Send + Sync {
    fn notifier(&self) -> Notify;

    fn tell(&self, message: &str) {
        self.notifier()(Notice::Message(message.to_owned()));
    }

    /// False also when nobody is there to ask.
    fn agrees(&self, warning: &str) -> Result<bool>;

    /// The index of one of these named devices. None when nobody is there to ask.
    fn choose_leader(&self, devices: &[(&str, DeviceInfo)]) -> Result<Option<usize>>;

    /// The `manual` strategy.
    fn steer(&self, stop: CancellationToken) -> Box<dyn Strategy>;

    /// After a second Ctrl-C.
    fn leave_at_once(&self);
}

/// A result folder that is ready for its outputs.
pub struct Finished {
    pub folder: PathBuf,
    pub was_interrupted: bool,
}

pub struct Batch {
    pub plan: &'static Plan,
    user: Arc<dyn User>,
    pub stop_requests: StopRequests,
    /// The same in every shard of one command.
    work: Option<String>,
    /// Ends with the batch.
    signal_watch: JoinSet<std::io::Result<()>>,
    /// Made with the first run, so that a command that is refused leaves no folder.
    invocation: Option<Invocation>,
    agreed: Vec<(Address, String)>,
    interrupted: CancellationToken,
    /// Also at the deadline.
    stop: CancellationToken,
    work_until: Option<Instant>,
}

impl Batch {
    pub fn new(plan: Plan, user: Arc<dyn User>) -> Batch {
        let interrupted = CancellationToken::new();
        let stop = interrupted.child_token();
        // Devices must be restored and the report written within the deadline too.
        let work_until =
            plan.work.deadline.map(|deadline| Instant::now() + deadline - (deadline / 10).min(Duration::from_secs(30)));
        if let Some(end) = work_until {
            let stop = stop.clone();
            tokio::spawn(async move {
                tokio::time::sleep_until(end.into()).await;
                stop.cancel();
            });
        }
        // Device tasks borrow from the plan, which lives as long as the command anyway.
        Batch {
            plan: Box::leak(Box::new(plan)),
            user,
            stop_requests: StopRequests::default(),
            work: None,
            signal_watch: JoinSet::new(),
            invocation: None,
            agreed: Vec::new(),
            interrupted,
            stop,
            work_until,
        }
    }

    fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    pub fn invocation(&mut self) -> Result<&Invocation> {
        let invocation = match self.invocation.take() {
            Some(invocation) => invocation,
            None => {
                // Until now there was nothing to save, and Ctrl-C could simply end the process.
                self.signal_watch.spawn(watch_signals(self.interrupted.clone(), self.user.clone()));
                let shard = self.plan.work.shard.map(|shard| [shard.index, shard.count]);
                Invocation::create(&self.plan.work.out, Origin { shard, work: self.work.clone(), merged: false })?
            }
        };
        Ok(self.invocation.insert(invocation))
    }

    /// Checks what would otherwise fail on a device, and asks what must be asked.
    async fn check(&mut self, lineup: &Lineup) -> Result<()> {
        let app = &lineup.devices[0].app;
        // A project has several builds of one version, and its newest may be older than the user thinks.
        if let Some(age) = project::age_of_build(&app.source) {
            let minutes = humantime::format_duration(Duration::from_mins((age.as_secs() / 60).max(1)));
            self.user.tell(&format!("Testing {}, built {minutes} ago.", app.source.display()));
        }
        if let Some(goal) = &self.plan.exploring.until {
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
        for other in lineup.devices.iter().map(|device| &device.app.package).filter(is_stranger).unique() {
            self.user.tell(&format!(
                "{other} is another package than {}. If it is another app, expect everything to differ.",
                app.package
            ));
        }
        if let Some(saved) = &self.plan.exploring.resume {
            let (earlier, package) = (&saved.header.app.package, &lineup.devices[0].app.package);
            ensure!(earlier == package, "the graph to resume from is of {earlier}, and this app is {package}");
        }
        for device in &lineup.devices {
            let Some(earlier) = device.earlier_app.as_ref().filter(|earlier| earlier.build != device.app.build) else {
                continue;
            };
            let (old, new) = (earlier.source.display(), device.app.source.display());
            ensure!(
                earlier.package == device.app.package,
                "{new} is another package than {old}, so it cannot upgrade it"
            );
            ensure!(
                adb::signers_agree(earlier, &device.app)?,
                "{old} and {new} are signed with different keys, so Android refuses the upgrade. Sign both with one key"
            );
        }
        devices::agree_to_replace(lineup, self.plan, &*self.user, &mut self.agreed).await
    }

    /// With `--coverage`, gives each device a copy of its build with probes in it.
    async fn add_probes(&self, lineup: &mut Lineup) -> Result<()> {
        let Some(probes) = &self.plan.work.probes else { return Ok(()) };
        let first_build = lineup.devices[0].app.build.clone();
        for device in lineup.devices.iter_mut().map(Arc::make_mut) {
            for app in [&mut device.app].into_iter().chain(&mut device.earlier_app) {
                let mapping = self.plan.judging.mappings.get(usize::from(app.build != first_build)).map(String::as_str);
                let notify = self.user.notifier();
                let Some(probed) =
                    self.stop.run_until_cancelled(instrument::probed(app, probes, mapping, &notify)).await
                else {
                    return Ok(());
                };
                *app = Arc::new(probed?);
            }
        }
        Ok(())
    }

    /// Downloads and builds what the simulated devices need.
    async fn prepare(&self, lineup: &Lineup) -> Result<()> {
        let levels = lineup
            .devices
            .iter()
            .filter(|device| device.spec.is_sim())
            .map(|device| device.info.api)
            .unique()
            .collect_vec();
        if levels.is_empty() {
            return Ok(());
        }
        if self.plan.simulated.confined {
            confine::available().context(
                "the app cannot be confined here, and under random taps it could change your files or use the network. If you \
                 trust it, give --unconfined",
            )?;
        }
        Jdk::find()?;
        let notify = self.user.notifier();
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
    async fn perform(
        &mut self,
        lineup: &Lineup,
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
        let notify = self.user.notifier();
        let Batch { plan, stop, stop_requests, user, .. } = &*self;
        let person = || user.steer(stop.clone());
        Run {
            plan,
            lineup,
            folder: &folder,
            number,
            repro,
            explore_until,
            notify: &notify,
            stop,
            stop_requests,
            person: &person,
        }
        .perform(open::open(lineup, plan, &notify))
        .await?;
        plan.work.save_graph.iter().try_for_each(|file| SavedGraph::find(&folder)?.write(file))
    }

    pub fn finish(mut self) -> Result<Finished> {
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
        Ok(Finished { folder: invocation.folder.clone(), was_interrupted: is_interrupted })
    }
}

async fn watch_signals(interrupted: CancellationToken, user: Arc<dyn User>) -> std::io::Result<()> {
    loop {
        process::signalled()?.await;
        if interrupted.is_cancelled() {
            user.leave_at_once();
        }
        user.tell("Stopping: restoring the devices and writing the report. Press Ctrl-C again to leave at once.");
        interrupted.cancel();
    }
}
