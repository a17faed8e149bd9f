//! Brings a device to where every episode starts: a clean app, warmed up and upgraded if need be, and set up.

use std::sync::Arc;

use super::{Cue, Outcome, Player};
use crate::app::App;
use crate::config::setup::{Deed, SetupStep};
use crate::device::{Data, DeviceError, Input, Intent, Observation, Result, RuleHit};
use crate::logcat::{Crash, CrashKind};
use crate::screen::{Screen, Selector, touch};
use crate::text;

const POLL_MS: u64 = 500;

impl Player {
    pub(super) async fn restart(&mut self, cue: &Cue) -> Result<()> {
        let reached = self.reach_baseline(cue).await;
        [&cue.member.app].into_iter().chain(&cue.member.earlier_app).try_for_each(|app| check_unchanged(app))?;
        match reached {
            Err(DeviceError::Malformed(cause)) => self.seen = refusal(&cue.member.app, cause),
            done => done?,
        }
        Ok(())
    }

    async fn reach_baseline(&mut self, cue: &Cue) -> Result<()> {
        let (member, briefing) = (&cue.member, self.briefing.clone());
        let first_app = member.earlier_app.as_ref().unwrap_or(&member.app);
        let head_start_ms = std::mem::take(&mut self.head_start_ms);
        self.package.clone_from(&member.app.package);
        self.device.configure(&member.spec.conditions).await?;
        self.install(first_app, briefing.data).await?;
        if self.seen.clock.is_some() && head_start_ms > 0 {
            self.device.perform(&Input::Wait { ms: head_start_ms }).await?;
        }
        self.launch(first_app).await?;
        for (number, step) in (1..).zip(&briefing.setup.steps) {
            if !self.set_up(step, &member.name).await? && !step.optional && self.seen.crashes.is_empty() {
                return Err(DeviceError::Refused(self.setup_failure(number, step)));
            }
        }
        if let Some(warm_up) = briefing.warm_up.get().filter(|_| member.earlier_app.is_some()) {
            // Both sides are on the earlier build here, and what it does wrong is not this run's question.
            let earlier = Cue { sides: [cue.sides[0].clone(), cue.sides[0].clone()], ..cue.clone() };
            for step in warm_up {
                Box::pin(self.act(&earlier, step, None, &mut Outcome::default())).await?;
            }
            self.install(&member.app, Data::Keep).await?;
            self.seen = Observation::default();
            self.launch(&member.app).await?;
        }
        Ok(())
    }

    async fn install(&mut self, app: &App, data: Data) -> Result<()> {
        if self.installed.take().is_some_and(|build| build == app.build) {
            self.device.reset(data).await?;
        } else {
            self.device.install(app, data).await?;
        }
        self.installed = Some(app.build.clone());
        Ok(())
    }

    /// False when the step's element did not show. The guard does not apply: the user wrote these steps.
    async fn set_up(&mut self, step: &SetupStep, device: &str) -> Result<bool> {
        if self.is_dead() {
            return Ok(false);
        }
        let input = match &step.deed {
            Deed::Back => Input::BACK,
            Deed::Menu => Input::MENU,
            Deed::Open(link) => Input::Start { intent: Intent::link(link) },
            Deed::WaitFor(selector) | Deed::Assert(selector) => {
                return Ok(self.await_element(selector, step.patience_ms, false).await?.is_some());
            }
            Deed::Tap(selector) | Deed::LongTap(selector) | Deed::Type(selector, _) => {
                let found = self.await_element(selector, step.patience_ms, true).await?;
                let Some(at) = found.and_then(|(screen, target)| touch::free_point(&screen, target)) else {
                    return Ok(false);
                };
                match &step.deed {
                    Deed::Type(_, values) => {
                        let text = values.on(device).unwrap_or_default().to_owned();
                        let is_password = self.screen().is_some_and(|screen| {
                            touch::element_at(&screen, at).is_some_and(|field| screen.elements[field].password)
                        });
                        if values.secret || is_password {
                            self.secrets.add(&text);
                        }
                        Input::SetText { at, text }
                    }
                    Deed::LongTap(_) => Input::LongTap(at),
                    _ => Input::Tap(at),
                }
            }
        };
        self.perform(&input).await.map(|()| true)
    }

    async fn await_element(
        &mut self,
        selector: &Selector,
        patience_ms: u64,
        to_touch: bool,
    ) -> Result<Option<(Arc<Screen>, usize)>> {
        let locate = |screen: &Screen| {
            selector.find(screen).filter(|&target| !to_touch || touch::free_point(screen, target).is_some())
        };
        for poll in 0..=patience_ms.div_ceil(POLL_MS) {
            let mut found = self.screen().and_then(|screen| locate(&screen));
            // Soon, for a page that is there and long; and again for one that was slow to load.
            if found.is_none() && poll % 8 == 1 {
                found = self.scroll_for(None, locate).await?;
            }
            if found.is_some() || self.is_dead() {
                return Ok(self.screen().zip(found));
            }
            self.wait(POLL_MS).await?;
        }
        Ok(None)
    }

    fn setup_failure(&self, number: usize, step: &SetupStep) -> String {
        let wanted = match &step.deed {
            Deed::Tap(selector)
            | Deed::LongTap(selector)
            | Deed::Type(selector, _)
            | Deed::WaitFor(selector)
            | Deed::Assert(selector) => format!("nothing with {selector} showed"),
            Deed::Back | Deed::Menu | Deed::Open(_) => "the app had ended".to_owned(),
        };
        let shown = self.screen().map_or("The app is not in front".to_owned(), |screen| {
            let words = screen.elements.iter().map(|element| &element.text).filter(|text| !text.is_empty());
            let words: Vec<String> = words.take(8).map(|text| format!("\"{}\"", text::shorten(text, 40))).collect();
            format!("{} shows {}", text::short_class(&screen.activity), words.join(", "))
        });
        format!("set-up step {number} failed: {wanted}. {shown}")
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
