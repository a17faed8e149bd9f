//! Coverage as tables with a column for each device.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use crate::instrument::{Call, Share};
use crate::report::coverage::DeviceCoverage;

/// results.json has them all.
const MOST_CLASSES: usize = 3000;

#[derive(Serialize)]
pub struct Tables {
    packages: Vec<Package>,
    classes_left_out: usize,
    calls: Vec<CallRow>,
}

#[derive(Serialize)]
struct Package {
    all: Row,
    classes: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    /// None on a device whose build has no such package or class.
    shares: Vec<Option<Share>>,
}

#[derive(Serialize)]
struct CallRow {
    call: Call,
    /// For each device: the first step that made it, and how many did.
    made: Vec<Option<(u64, usize)>>,
}

impl Tables {
    pub fn of(devices: &[&DeviceCoverage]) -> Tables {
        let rows = |table: fn(&DeviceCoverage) -> &BTreeMap<String, Share>| {
            let names = devices.iter().flat_map(|device| table(device).keys()).sorted().dedup();
            let shares = |name| devices.iter().map(|device| table(device).get(name).copied()).collect();
            names.map(|name| Row { name: name.clone(), shares: shares(name) }).collect_vec()
        };
        let mut classes = rows(|device| &device.classes);
        let classes_left_out = classes.len().saturating_sub(MOST_CLASSES);
        if classes_left_out > 0 {
            classes.sort_by_key(|class| class.shares.iter().flatten().all(|share| share.hit == 0));
            classes.truncate(MOST_CLASSES);
        }
        let package_of = |class: &Row| class.name.rsplit_once('.').map_or("", |(package, _)| package).to_owned();
        let mut classes = classes.into_iter().into_group_map_by(package_of);
        let package = |all: Row| Package { classes: classes.remove(&all.name).unwrap_or_default(), all };
        let calls = devices.iter().flat_map(|device| &device.calls).map(|made| &made.call).sorted().dedup();
        let call_row = |call: &Call| {
            let made = devices.iter().map(|device| {
                let steps = &device.calls.iter().find(|made| made.call == *call)?.steps;
                Some((*steps.first()?, steps.len()))
            });
            CallRow { call: call.clone(), made: made.collect() }
        };
        Tables {
            packages: rows(|device| &device.packages).into_iter().map(package).collect(),
            classes_left_out,
            calls: calls.map(call_row).collect(),
        }
    }
}
