//! Brings a device to where every episode starts: a clean app, warmed up and upgraded if need be, and set up.

use super::{Executor, Outcome, StepContext};
use crate::app::App;
use crate::compare::what_shows;
use crate::config::setup::Setup;
use crate::device::{Data, DeviceError, Input, Result};
use crate::explore::flow::{Failure, FlowPlayer, Move};
use crate::journal::ActionResult;
use crate::model::{Crash, CrashKind, Observation, RuleHit, Screen, touch};

impl Executor {
    pub(super) async fn restart(&mut self, context: &StepContext) -> Result<()> {
        self.seen.earlier_effects.clear();
        let reached = self.reach_baseline(context).await;
        [&context.device.app]
            .into_iter()
            .chain(&context.device.earlier_app)
            .try_for_each(|app| check_unchanged(app))?;
        match reached {
            Err(DeviceError::Malformed(cause)) => self.seen = refusal(&context.device.app, cause),
            done => done?,
        }
        Ok(())
    }

    async fn reach_baseline(&mut self, context: &StepContext) -> Result<()> {
        let (device, config) = (&context.device, self.config.clone());
        let first_app = device.earlier_app.as_ref().unwrap_or(&device.app);
        let head_start_ms = std::mem::take(&mut self.head_start_ms);
        self.package.clone_from(&device.app.package);
        self.device.configure(&device.spec.conditions).await?;
        self.install(first_app, config.data).await?;
        if self.seen.clock.is_some() && head_start_ms > 0 {
            self.device.perform(&Input::Wait { ms: head_start_ms }).await?;
        }
        self.launch(first_app).await?;
        self.is_setting_up = true;
        let set_up = self.set_up(context, first_app).await;
        self.is_setting_up = false;
        set_up?;
        if let Some(warm_up) = config.warm_up.get().filter(|_| device.earlier_app.is_some()) {
            // Both sides are on the earlier build here, and what it does wrong is not this run's question.
            let earlier =
                StepContext { sides: [context.sides[0].clone(), context.sides[0].clone()], ..context.clone() };
            for step in warm_up {
                Box::pin(self.act(&earlier, step, None, &mut Outcome::default())).await?;
            }
            self.install(&device.app, Data::Keep).await?;
            self.seen = Observation::default();
            self.launch(&device.app).await?;
        }
        Ok(())
    }

    async fn install(&mut self, app: &App, data: Data) -> Result<()> {
        tracing::debug!(?data, "installing or resetting {}", app.package);
        if self.installed.take().is_some_and(|build| build == app.build) {
            self.device.reset(data).await?;
        } else {
            self.device.install(app, data).await?;
        }
        self.installed = Some(app.build.clone());
        Ok(())
    }

    async fn set_up(&mut self, context: &StepContext, app: &App) -> Result<()> {
        // The steps are chosen on this device's own screens.
        let own = StepContext { sides: [context.sides[1].clone(), context.sides[1].clone()], ..context.clone() };
        let launcher = app.launcher.as_deref().unwrap_or_default();
        let mut player = FlowPlayer::new(&self.config.setup.flow, &context.device.name, launcher);
        // A crash must reach the coordinator, as what it is.
        while self.seen.crashes.is_empty() && !self.seen.died_of_limit {
            let failure = match player.next(self.screen().as_ref()) {
                Move::Take(step) => {
                    tracing::debug!(line = player.origin.line, "set-up: {}", step.action.verb());
                    let mut outcome = Outcome::default();
                    Box::pin(self.act(&own, &step, None, &mut outcome)).await?;
                    let reason = "its element could not be touched".to_owned();
                    (outcome.reach != ActionResult::Done).then(|| Failure { origin: player.origin.clone(), reason })
                }
                Move::ScrollFor(selector) => {
                    let locate =
                        |screen: &Screen| selector.find(screen).filter(|&it| touch::free_point(screen, it).is_some());
                    self.scroll_for(None, locate).await.map(|_| None)?
                }
                Move::Held(_) => None,
                Move::Failed(failure) | Move::Invalid(failure) => Some(failure),
                Move::Done => break,
            };
            if let Some(failure) = failure.filter(|_| self.seen.crashes.is_empty()) {
                return Err(DeviceError::Refused(self.setup_failure(&failure).await?));
            }
        }
        Ok(())
    }

    async fn setup_failure(&mut self, failure: &Failure) -> Result<String> {
        let mut shown = what_shows(self.screen().as_deref());
        if let Some(picture) = self.fresh_picture().await? {
            self.config.screenshots.keep(&picture).await;
            shown += &format!(". Screenshot: {}", self.config.screenshots.path(&picture).display());
        }
        let reason = self.secrets.masked(&failure.reason, &self.package);
        Ok(format!("set-up {} failed: {reason}. {shown}", Setup::place_of(&failure.origin)))
    }
}

/// A device may read the APK again at any restart, and would then run another build or fail on half of one.
fn check_unchanged(app: &App) -> Result<()> {
    if app.has_changed() {
        let apk = app.source.display();
        return Err(DeviceError::Lost(format!("{apk} was changed or removed during the run. Test a copy of it")));
    }
    Ok(())
}

/// An app that Android will not install has failed on that device as surely as one that crashes.
fn refusal(app: &App, cause: String) -> Observation {
    let code = cause.split(':').next().unwrap_or_default().to_owned();
    let rules = cause.contains("android:exported").then(|| RuleHit {
        name: "exported".into(),
        effect: "Android 12 and later refuse an app that targets 31 or later and has an intent filter without android:exported".into(),
        fix: "Set android:exported on every activity, alias, service and receiver that has an intent filter".into(),
    });
    let crash = Crash {
        package: app.package.clone(),
        kind: CrashKind::Java,
        exception: Some(code),
        pid: None,
        trace: vec![cause],
    };
    Observation {
        crashes: vec![crash],
        died_in: app.launcher.clone(),
        rules: rules.into_iter().collect(),
        settled: true,
        ..Observation::default()
    }
}
