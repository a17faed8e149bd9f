//! Whole runs of the real binary on stand-in phones.

use adb_bench::{Bench, Fault, Recording};
use clap::ValueEnum;
use futures::{StreamExt, stream};
use lockstep::device::{Device, Input};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::{api_demos, shop, test_app};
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
    // Some mishaps are over only when a deadline has passed.
    let hangs = [Fault::HungShell, Fault::HungAgent].map(Mishap::Phone).contains(&trial.mishap);
    let lab = Lab::new().with_timeout(if hangs || is_fatal(trial.mishap, trial.agent) { 8 } else { 20 });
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
    if !is_fatal(trial.mishap, trial.agent) {
        // Only the step that was struck may go uncompared.
        assert!(run["devices"][1]["steps_followed"].as_u64().unwrap() >= STEPS as u64 - 1, "{context}");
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
        lab.open(victim, &lab.options(false)).await.unwrap().close().await.unwrap();
    }
    for bench in &benches {
        assert_eq!(bench.phone.footprint().await, untouched, "{context}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_fault_causes_a_hang_a_finding_a_repeated_tap_or_a_changed_setting() {
    let seed = std::env::var("LOCKSTEP_FAULT_SEED").map_or(1, |seed| seed.parse().unwrap());
    // They spend their time waiting, so many go at once.
    stream::iter(trials(seed)).for_each_concurrent(12, survives).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn what_buys_or_signs_out_is_listed_and_pressed_only_on_request() {
    let lab = Lab::new();
    let benches = [lab.attach(playing(31, Recording::of(&[("main", &["buy", "sign_out", "toast"])]))).await];
    let pressed = |rows: std::ops::Range<i32>| {
        inputs(&benches[0]).iter().any(|input| matches!(input, Input::Tap(at) if rows.contains(&(at.y / 40))))
    };
    lab.run_on(&benches, &shop(1), true, "--steps 8").await.exits(0).says("Not pressed: \"buy\", \"sign out\"");
    assert!(pressed(3..4) && !pressed(1..3));
    lab.run_on(&benches, &shop(1), true, "--steps 8 --press-risky").await.exits(0);
    assert!(pressed(1..2) && pressed(2..3));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_app_that_was_there_is_wiped_only_by_agreement_and_can_be_named_by_its_package() {
    let lab = Lab::new();
    let benches = [lab.attach(playing(29, Recording::sample())).await];
    lab.adb(&["install", &shop(1)]).await;
    let untouched = benches[0].phone.footprint().await;
    let was_wiped = || benches[0].phone.commands().iter().flatten().any(|word| word == "clear" || word == "uninstall");
    for app in [&shop(2), "org.lockstep.shop"] {
        lab.run_on(&benches, app, true, "--steps 3").await.exits(2).says("Give --replace");
    }
    lab.run_on(&benches, &shop(2), true, "--steps 3 --keep-installed").await.exits(2).says("Give --replace");
    lab.run_on(&benches, "org.lockstep.shop", true, "--steps 3 --keep-installed").await.exits(0);
    assert!(!was_wiped() && !inputs(&benches[0]).is_empty());
    assert_eq!(benches[0].phone.footprint().await, untouched);
    lab.run_on(&benches, &shop(1), true, "--steps 1 --keep-installed").await.exits(0);
    lab.run_on(&benches, &shop(2), true, "--steps 3 --replace").await.exits(0);
    assert!(was_wiped());
}

#[tokio::test(flavor = "multi_thread")]
async fn one_phone_plays_each_condition_and_each_build_in_turn() {
    let lab = Lab::new();
    let bench = lab.attach(playing(33, Recording::sample())).await;
    let untouched = bench.phone.footprint().await;
    let (old, new, dark) = (shop(1), shop(2), format!("{},night=on", bench.serial));
    let common = [&old, "--agent-jar", &lab.jar(), "--no-confirm", "--steps", "5", "--device", &bench.serial];
    for more in [&["--device", &dark][..], &["--against", &new]] {
        let before = inputs(&bench).len();
        let results = lab.run(&[&common, more].concat()).await.exits(0).results();
        assert_eq!(results["runs"][0]["devices"][1]["steps_followed"], 5);
        let inputs = &inputs(&bench)[before..];
        let (led, followed) = inputs.split_at(inputs.len() / 2);
        assert!(led == followed && led.len() >= 4, "{inputs:?}");
    }
    assert!(bench.phone.commands().contains(&["cmd", "uimode", "night", "yes"].map(String::from).to_vec()));
    assert_eq!(bench.phone.footprint().await, untouched);
}

#[tokio::test(flavor = "multi_thread")]
async fn unlike_phones_each_compare_the_two_builds_alone() {
    let lab = Lab::new();
    let benches =
        [lab.attach(playing(26, Recording::sample())).await, lab.attach(playing(34, Recording::sample())).await];
    let (apk, options) = (shop(1), format!("--steps 2 --against {}", shop(2)));
    let results = lab.run_on(&benches, &apk, true, &options).await.exits(0).results();
    let levels = |run: usize| [0, 1].map(|device| results["runs"][run]["devices"][device]["api"].clone());
    assert_eq!([levels(0), levels(1)], [[26, 26], [34, 34]]);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_activity_can_be_chosen_to_start_from() {
    let lab = Lab::new();
    let benches = [lab.attach(playing(30, Recording::sample())).await];
    lab.run_on(&benches, &shop(1), true, "--launcher CartActivty").await.exits(2).says("Did you mean `CartActivity`?");
    lab.run_on(&benches, &shop(1), true, "--launcher .CartActivity --steps 1").await.exits(0);
    let commands = benches[0].phone.commands().concat();
    let started: Vec<_> = commands.iter().filter(|word| word.ends_with("Activity")).collect();
    assert_eq!(started, ["org.lockstep.shop/org.lockstep.shop.CartActivity"]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes, since a phone's waits are real"]
async fn an_upgrade_on_one_phone_shows_the_missing_migration() {
    let lab = Lab::new();
    let benches = [lab.attach(running(30)).await];
    let config = "[[allow]]\nactivity = 'CatalogActivity'\n[[allow]]\nactivity = 'Cart*'\n";
    std::fs::write(lab.folder().join("config.toml"), config).unwrap();
    let (apk, options) = (shop(1), format!("--against {} --upgrade --steps 12", shop(2)));
    let mut findings = lab.run_on(&benches, &apk, true, &options).await.exits(1).findings();
    // Version 2 also lacks "Gift wrap", which so short a run may or may not pass by.
    findings.retain(|finding| finding != "missing ProductActivity 30#new");
    assert_eq!(findings, ["crash CartActivity 30#new"]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes, since a phone's waits are real"]
async fn turning_a_phone_shows_state_that_is_lost() {
    let lab = Lab::new();
    let benches = [lab.attach(running(34)).await];
    let apk = test_app("looks", &["--target", "34"]);
    let options = format!("--launcher Counter --steps 3 --device {},recreate=on,name=turned", benches[0].serial);
    assert_eq!(lab.run_on(&benches, &apk, true, &options).await.exits(1).findings(), ["text Counter turned"]);
}

async fn finds_the_examples_bugs(agent: bool) {
    let lab = Lab::new();
    let benches = [lab.attach(running(28)).await, lab.attach(running(35)).await];
    let simulated = lab.run(&[&shop(1), "-d", "sim:28,name=28", "-d", "sim:35,name=35", "--steps", "120"]).await;
    let expected = simulated.exits(1).findings();
    assert_eq!(expected.len(), 4, "{expected:?}");
    let finished = lab.run_on(&benches, &shop(1), agent, "--steps 120").await.exits(1).says("another app (browser)");
    eprintln!("{}", finished.stdout);
    assert_eq!(finished.findings(), expected);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes, since a phone's waits are real"]
async fn the_example_gives_the_same_findings_by_agent_as_on_simulated_devices() {
    finds_the_examples_bugs(true).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes, since a phone's waits are real"]
async fn the_example_gives_the_same_findings_by_fallback_as_on_simulated_devices() {
    finds_the_examples_bugs(false).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes minutes, since a phone's waits are real"]
async fn api_demos_runs_300_steps() {
    let lab = Lab::new();
    let benches = [lab.attach(running(34)).await, lab.attach(running(34)).await];
    let finished = lab.run_on(&benches, &api_demos("5.0.0"), true, "--strategy random --steps 300 --no-confirm").await;
    eprintln!("{}", finished.stdout);
    let run = &finished.results()["runs"][0];
    assert_eq!(run["steps"], 300);
    assert!(run["devices"][1]["steps_followed"].as_u64().unwrap() >= 270 && finished.code <= 1);
}
