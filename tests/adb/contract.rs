//! One contract, on both kinds of device.

use std::sync::Arc;

use lockstep::device::contract::{self, Outcome};
use lockstep::device::sim::{self, SimDevice};
use lockstep::device::{Device, Permissions};

use crate::lab::{Lab, SHOP, running};

/// The checks that the device says it cannot serve. None may fail.
async fn unavailable(device: &mut dyn Device) -> Vec<&'static str> {
    let mut checks = Vec::new();
    contract::check(device, &SHOP, |check| eprintln!("{:?}", checks.push_mut(check))).await;
    assert!(checks.iter().all(|check| !matches!(check.outcome, Outcome::Fails(_))), "{checks:#?}");
    checks.iter().filter(|check| check.outcome != Outcome::Works).map(|check| check.name).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_simulated_device_keeps_the_contract() {
    let options =
        sim::Options { permissions: Permissions::Allow, confined: true, network: false, notify: Arc::new(drop) };
    assert_eq!(unavailable(&mut SimDevice::new(35, None, options).unwrap()).await, ["memory figures"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_older_phone_with_no_agent_keeps_the_contract_and_says_what_it_cannot_do() {
    let lab = Lab::new();
    let bench = lab.attach(running(28)).await;
    let untouched = bench.phone.footprint().await;
    let mut device = lab.open(&bench, &lab.options(false)).await.unwrap();
    assert_eq!(unavailable(&mut device).await, ["type any language", "locale"]);
    assert_eq!(bench.phone.footprint().await, untouched);
}

#[tokio::test(flavor = "multi_thread")]
async fn doctor_runs_the_contract_on_a_phone_with_the_pinned_agent() {
    let lab = Lab::new();
    let bench = lab.attach(running(35)).await;
    let report = lab.run(&["doctor", "--device", &bench.serial]).await.exits(0).says("keeps port 9018 open");
    assert_eq!(report.stdout.matches("works").count(), 18, "{}", report.stdout);
}
