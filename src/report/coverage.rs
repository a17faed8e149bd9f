//! What the probes of `--coverage` add to a run's outputs.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Serialize;

use crate::instrument::{Call, Share, Trace, event_log, locations_json, signature_json};
use crate::journal::{Finding, Record};
use crate::text::count;

/// How many lines of each device's own code stand beside a finding.
const MOST_ONLY_ON: usize = 8;

type ByDevice<T> = BTreeMap<String, T>;

#[derive(Debug, Serialize)]
pub struct Coverage {
    /// In the leader's build.
    pub methods_total: usize,
    pub methods_hit: ByDevice<usize>,
    pub devices: ByDevice<DeviceCoverage>,
    /// Sensitive calls that another build made and the leader's never did.
    pub new_calls: Vec<Call>,
}

#[derive(Debug, Serialize)]
pub struct DeviceCoverage {
    pub methods: Share,
    pub packages: BTreeMap<String, Share>,
    pub classes: BTreeMap<String, Share>,
    /// Pairs of a step and the methods reached by its end.
    pub over_time: Vec<(u64, usize)>,
    pub calls: Vec<CallSteps>,
}

#[derive(Debug, Serialize)]
pub struct CallSteps {
    #[serde(flatten)]
    pub call: Call,
    pub steps: BTreeSet<u64>,
}

/// A trace for each device of a run.
pub struct Traces<'a> {
    record: &'a Record,
    traces: Vec<Trace<'a>>,
}

impl<'a> Traces<'a> {
    /// None for a run without probes.
    pub fn of(record: &'a Record) -> Option<Traces<'a>> {
        let trace = |device: usize| {
            let log = record.steps.iter().flat_map(|step| {
                let own = step.outcomes.iter().filter(move |outcome| outcome.device == device);
                own.flat_map(|outcome| &outcome.log).map(|line| (step.number, line.as_str()))
            });
            Some(Trace::read(record.probed.get(&record.header.devices[device].build)?, log))
        };
        Some(Traces { record, traces: (0..record.header.devices.len()).map(trace).collect::<Option<_>>()? })
    }

    pub fn coverage(&self) -> Coverage {
        let devices = &self.record.header.devices;
        let named = || devices.iter().map(|device| device.name.clone()).zip(&self.traces);
        let calls_of = |leaders_build: bool| {
            let traces = self.traces.iter().zip(devices);
            let traces = traces.filter(move |(_, device)| (device.build == devices[0].build) == leaders_build);
            traces.flat_map(|(trace, _)| trace.calls().into_keys())
        };
        // Not by caller, which a refactoring or R8 renames.
        let known: BTreeSet<&str> = calls_of(true).map(|call| call.called.as_str()).collect();
        let new_calls = calls_of(false).filter(|call| !known.contains(call.called.as_str()));
        Coverage {
            methods_total: self.traces[0].coverage().total,
            methods_hit: named().map(|(name, trace)| (name, trace.coverage().hit)).collect(),
            devices: named().map(|(name, trace)| (name, device_coverage(trace))).collect(),
            new_calls: new_calls.unique().cloned().collect(),
        }
    }

    /// For the two devices that a finding compares: what each alone ran at its step.
    pub fn only_on(&self, finding: &Finding) -> ByDevice<Vec<String>> {
        let Some(follower) = finding.follower else { return ByDevice::new() };
        let only = |(here, other): (usize, usize)| {
            let mut code = self.traces[here].only_here(&self.traces[other], finding.step);
            code.truncate(MOST_ONLY_ON);
            (!code.is_empty()).then(|| (self.record.name(here).to_owned(), code))
        };
        [(0, follower), (follower, 0)].into_iter().filter_map(only).collect()
    }

    /// The name and content of each of a device's files, where `name` is its part of a file name.
    pub fn files(&self, device: usize, name: &str) -> [(String, String); 3] {
        let events = self.traces[device].events().concat();
        [
            (format!("locations_{name}.json"), locations_json(self.traces[device].methods())),
            (format!("event_signature_{name}.json"), signature_json(events.iter().map(|(_, event)| *event))),
            (format!("coverage_{name}.txt"), event_log(events)),
        ]
    }
}

fn device_coverage(trace: &Trace) -> DeviceCoverage {
    let owned = |shares: BTreeMap<&str, Share>| shares.into_iter().map(|(name, share)| (name.into(), share)).collect();
    DeviceCoverage {
        methods: trace.coverage(),
        packages: owned(trace.by_package()),
        classes: owned(trace.by_class()),
        over_time: trace.over_time(),
        calls: trace.calls().into_iter().map(|(call, steps)| CallSteps { call: call.clone(), steps }).collect(),
    }
}

impl Coverage {
    /// For the closing summary.
    pub fn sentences(&self) -> Vec<String> {
        let probed = self.devices.iter().filter(|(_, device)| device.methods.total > 0);
        let reached = probed.map(|(name, device)| {
            let Share { hit, total } = device.methods;
            format!("Coverage on {name}: {hit} of {} ({}%).", count(total, "method"), hit * 100 / total)
        });
        let calls = self.devices.values().flat_map(|device| &device.calls).map(|made| &made.call).unique();
        let kinds = calls.counts_by(|call| &call.kind).into_iter().sorted();
        let kinds = kinds.map(|(kind, number)| format!("{number} {kind}")).join(", ");
        let new = (self.new_calls.iter())
            .map(|Call { kind, called, caller }| format!("New in this version: {kind} call {called} in {caller}."));
        reached.chain((!kinds.is_empty()).then(|| format!("Sensitive calls: {kinds}."))).chain(new).collect()
    }
}
