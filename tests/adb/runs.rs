//! Whole runs of the real binary on stand-in phones.

use adb_bench::{Bench, Fault, Recording};
use clap::ValueEnum;
use futures::{StreamExt, stream};
use lockstep::device::Input;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::shop;
use crate::lab::{Lab, playing, running};

const STEPS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mishap {
    Phone(Fault),
    ServerRestarted,
}

#[derive(Debug)]
struct Trial {
    mishap: Mishap,
    agent: bool,
    /// 0 is the leader.
    victim: usize,
    at: usize,
    seed: u64,
}

/// Each mishap with each backend that it can befall, on a seeded device and step.
fn trials(seed: u64) -> Vec<Trial> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mishaps = Fault::value_variants().iter().map(|&fault| Mishap::Phone(fault)).chain([Mishap::ServerRestarted]);
    let pairs = mishaps.flat_map(|mishap| [(mishap, true), (mishap, false)]);
    let of_the_agent = [Fault::HungAgent, Fault::AgentKilled, Fault::AgentDisconnected].map(Mishap::Phone);
    let trial = |(mishap, agent)| {
        let victim = if is_fatal(mishap, agent) { 1 } else { random.random_range(0..2) };
        Trial { mishap, agent, victim, at: random.random_range(1..STEPS / 2), seed: random.random_range(0..1000) }
    };
    pairs.filter(|(mishap, agent)| *agent || !of_the_agent.contains(mishap)).map(trial).collect()
}

/// With its storage full, `uiautomator` cannot write a dump.
fn is_fatal(mishap: Mishap, agent: bool) -> bool {
    mishap == Mishap::Phone(Fault::UnpluggedForGood) || (mishap == Mishap::Phone(Fault::FullStorage) && !agent)
}

fn inputs(bench: &Bench) -> Vec<Input> {
    bench.phone.inputs().borrow().clone()
}

/// Whether `part` is `whole` with one stretch left out, as for a device that sat out the rest of an episode.
fn lacks_one_stretch(part: &[Input], whole: &[Input]) -> bool {
    let shared = part.iter().zip(whole).take_while(|(a, b)| a == b).count();
    whole[shared..].ends_with(&part[shared..])
}

async fn survives(trial: Trial) {
    let lab = Lab::new().with_patience(6);
    let mut benches = Vec::new();
    for api in [26, 33, 30] {
        benches.push(lab.attach(playing(api, Recording::sample())).await);
    }
    let (victim, untouched) = (&benches[trial.victim], benches[0].phone.footprint().await);
    let options = format!("--strategy random --seed {} --steps {STEPS}", trial.seed);
    let apk = shop(1);
    let run = lab.run_on(&benches, &apk, trial.agent, &options);
    let strike = async {
        match trial.mishap {
            Mishap::Phone(fault) => victim.phone.schedule(fault, trial.at),
            Mishap::ServerRestarted => {
                drop(victim.phone.inputs().wait_for(|inputs| inputs.len() >= trial.at).await);
                lab.adb(&["kill-server"]).await;
            }
        }
    };
    let (finished, ()) = tokio::join!(run, strike);
    let context = format!("{trial:?}\n{}\n{}", finished.stdout, finished.stderr);
    let run = &finished.results()["runs"][0];
    assert!(inputs(victim).len() >= trial.at, "it never struck: {context}");
    assert_eq!((finished.findings(), &run["steps"]), (vec![], &STEPS.into()), "{context}");
    assert_eq!(finished.code, if is_fatal(trial.mishap, trial.agent) { 3 } else { 0 }, "{context}");
    if trial.victim == 1 && trial.mishap != Mishap::ServerRestarted {
        assert_eq!(run["devices"][2]["steps_followed"], STEPS, "{context}");
    }
    let most = benches.iter().map(inputs).max_by_key(Vec::len).unwrap();
    assert!(
        most.len() <= 3 * STEPS && benches.iter().all(|bench| lacks_one_stretch(&inputs(bench), &most)),
        "{context}"
    );

    if trial.mishap == Mishap::Phone(Fault::UnpluggedForGood) {
        assert!(finished.stderr.contains("lockstep-restore.sh"), "{context}");
        victim.phone.plug_in();
        lab.adb(&["disconnect", &victim.serial]).await;
        lab.adb(&["connect", &victim.serial]).await;
        lab.adb(&["-s", &victim.serial, "shell", "sh /data/local/tmp/lockstep-restore.sh"]).await;
        lab.adb(&["-s", &victim.serial, "uninstall", "org.lockstep.shop"]).await;
    }
    for bench in &benches {
        assert_eq!(bench.phone.footprint().await, untouched, "{context}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_fault_causes_a_hang_a_finding_a_repeated_tap_or_a_changed_setting() {
    let seed = std::env::var("LOCKSTEP_FAULT_SEED").map_or(1, |seed| seed.parse().unwrap());
    // They spend their time waiting, so many go at once.
    stream::iter(trials(seed)).for_each_concurrent(8, survives).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn phones_behind_two_servers_join_one_run() {
    let (near, far) = (Lab::new(), Lab::new());
    let leader = near.attach(playing(28, Recording::sample())).await;
    let without_counter = Recording::of(&[("main", &["shelf", "form", "about"])]);
    let follower = far.attach(playing(34, without_counter)).await;
    let remote = format!("127.0.0.1:{}/{},name=far", far.port, follower.serial);
    let args = [&shop(1), "--device", &leader.serial, "--device", &remote, "--agent-jar", &near.jar(), "--steps", "2"];
    let findings = near.run(&args).await.exits(1).findings();
    assert!(findings.contains(&"missing CatalogActivity far".into()), "{findings:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_example_gives_the_same_findings_as_on_simulated_devices() {
    let lab = Lab::new();
    let benches = [lab.attach(running(28)).await, lab.attach(running(35)).await];
    let expected = [
        "crash ProductActivity 28",
        "crash StoreActivity 35",
        "layout CheckoutActivity 35",
        "navigation StoreActivity 35",
    ];
    assert_eq!(lab.run_on(&benches, &shop(1), true, "--steps 120").await.exits(1).findings(), expected);
}
