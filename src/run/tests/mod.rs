//! Whole runs on fake devices.

mod accepting;
mod blocked;
mod checks;
mod effects;
mod findings;
mod flows;
mod forms;
mod replaying;
mod scripts;
mod steering;

use std::collections::HashMap;
use std::sync::Arc;

use clap::Parser;
use itertools::Itertools;
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::lineup::LineupBuilder;
use super::{Run, StopRequests};
use crate::app::App;
use crate::config::accepted::{Accepted, Entry};
use crate::config::{self, Plan, Settings};
use crate::device::fake::{FakeApp, FakeDevice, PACKAGE, Ui};
use crate::device::{Address, DeviceInfo, DeviceKind, sim};
use crate::journal::repro::Repro;
use crate::journal::{FILE_NAME, Finding, Record};
use crate::support::Notify;
use crate::verdict::{Gap, Ruling, Verdict};

/// A fake app, and a folder for the files that a user would keep beside it.
struct Lab {
    app: FakeApp,
    folder: TempDir,
    /// Those that its manifest declares.
    activities: Vec<&'static str>,
    /// The rest of its manifest.
    declared: App,
    version: u64,
    hides_files: bool,
}

struct Ran {
    record: Record,
    ruling: Ruling,
    folder: TempDir,
}

const OLD_AND_NEW: &str = "-d sim:28 -d sim:35";
/// It says that it is on level 35, and behaves as on 28.
const ODD_PHONE: &str = "phone";

impl Lab {
    fn new(app: impl Fn(&mut Ui) + Send + Sync + 'static) -> Lab {
        Lab {
            app: Arc::new(app),
            folder: tempfile::tempdir().unwrap(),
            activities: vec!["Home"],
            declared: App::default(),
            version: 1,
            hides_files: false,
        }
    }

    /// Returns its path, for the flags.
    fn file(&self, name: &str, content: &str) -> String {
        let path = self.folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        path.display().to_string()
    }

    /// With `--against`, the followers get the next version.
    fn run(&self, flags: &str) -> Ran {
        self.perform(flags, None)
    }

    fn replay(&self, repro: &Repro) -> Ran {
        self.perform(&repro.devices.iter().map(|device| format!("-d {}", device.spec)).join(" "), Some(repro))
    }

    fn perform(&self, flags: &str, repro: Option<&Repro>) -> Ran {
        #[derive(Parser)]
        struct Flags {
            #[command(flatten)]
            settings: Settings,
        }
        let mut settings = Flags::parse_from(["lockstep"].into_iter().chain(flags.split(' '))).settings;
        let file = self.folder.path().join(config::DEFAULT_FILE);
        if file.exists() {
            settings = settings.over(config::read_file(Some(&file)).unwrap());
        }
        settings.steps = settings.steps.or(300.try_into().ok().filter(|_| settings.flow.is_empty()));
        settings.batch = settings.batch.or(8.try_into().ok());
        let plan = &*Box::leak(Box::new(Plan::try_from(settings).unwrap()));
        let against = plan.work.against.as_ref().map(|_| self.build(self.version + 1));
        let odd_phone = DeviceInfo { kind: DeviceKind::Adb, ..sim::info(35) };
        let builder = LineupBuilder {
            plan,
            app: self.build(self.version),
            against,
            own_apps: &HashMap::new(),
            phones: &HashMap::from([(Address::Adb { server: None, serial: ODD_PHONE.into() }, odd_phone)]),
        };
        let lineup = builder.lineups(&plan.devices, None).unwrap().remove(0);
        let opened = (0..).zip(&lineup.devices).map(|(seed, device)| {
            let api = if device.spec.is_sim() { device.info.api } else { 28 };
            let mut fake = FakeDevice::new(self.app.clone(), api, seed);
            fake.hides_files = self.hides_files;
            Some(Ok(Box::new(fake) as _))
        });
        let (folder, notify): (_, Notify) = (tempfile::tempdir().unwrap(), Arc::new(drop));
        let run = Run {
            plan,
            lineup: &lineup,
            folder: folder.path(),
            number: 0,
            repro,
            explore_until: None,
            notify: &notify,
            stop: &CancellationToken::new(),
            stop_requests: &StopRequests::default(),
            person: &|| unreachable!(),
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(run.perform(async { Ok(opened.collect()) })).unwrap();
        let record = Record::read(&folder.path().join(FILE_NAME)).unwrap();
        Ran { ruling: Ruling::of(&record).unwrap(), record, folder }
    }

    fn build(&self, version: u64) -> Arc<App> {
        let activities = self.activities.iter().map(|name| format!("{PACKAGE}.{name}")).collect_vec();
        Arc::new(App {
            build: format!("build-{version}"),
            package: PACKAGE.into(),
            version_code: Some(version),
            target_sdk: 34,
            launcher: activities.first().cloned(),
            activities,
            ..self.declared.clone()
        })
    }

    /// Returns the flag that reads the accepted file.
    fn accept(&self, ran: &Ran) -> String {
        let path = self.folder.path().join("accepted.toml");
        let entries = ran.findings().into_iter().flat_map(|finding| Entry::all_for(finding, &ran.record.header));
        Accepted::append(&path, entries.collect()).unwrap();
        format!("--accepted {}", path.display())
    }
}

impl Ran {
    fn findings(&self) -> Vec<&Finding> {
        self.record.findings.iter().filter(|finding| finding.is_reported()).collect()
    }

    #[track_caller]
    fn only_finding(&self) -> &Finding {
        assert_eq!(self.findings().len(), 1, "{}", self.story());
        self.findings()[0]
    }

    /// How many steps have these words in their description.
    fn times(&self, words: &str) -> usize {
        self.record.steps.iter().filter(|step| step.step.description.contains(words)).count()
    }

    fn repro(&self) -> Repro {
        Repro::of(&self.record, self.only_finding()).unwrap()
    }

    #[track_caller]
    fn is(self, verdict: Verdict) -> Ran {
        assert_eq!(self.ruling.verdict, verdict, "{}", self.story());
        self
    }

    /// The one reason why it could not tell.
    #[track_caller]
    fn only_gap(self) -> Gap {
        let mut ran = self.is(Verdict::Incomplete);
        assert_eq!(ran.ruling.gaps.len(), 1, "{}", ran.story());
        ran.ruling.gaps.remove(0)
    }

    fn story(&self) -> String {
        let findings = self.record.findings.iter().map(|finding| format!("{:?}: {}", finding.status, finding.summary));
        findings.chain(self.ruling.gaps.iter().map(|gap| format!("{gap:?}"))).join("\n")
    }
}
