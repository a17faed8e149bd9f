//! Strategies, scripts, hooks, saved graphs, and the commands that stand in for DroidBot and Paladin.

#[path = "../common/mod.rs"]
mod common;

mod droidbot;
mod graphs;
mod hooks;
mod paladin;
mod strategies;

use std::sync::LazyLock;

use common::{Finished, Workspace, repository, shop, test_app};

/// The whole example, explored by two devices that its DroidBot script signs in.
static SCRIPTED: LazyLock<Finished> = LazyLock::new(|| {
    let flags = ["-d", "sim:30", "-d", "sim:34", "--batch", "1", "--script", &repository("example/sign-in.json")];
    Workspace::new().run([shop(1).as_str()].into_iter().chain(flags)).exits(1)
});

/// Explores the app with hidden ways in, on one device unless `flags` name more.
fn in_doors(workspace: &Workspace, flags: &[&str]) -> Finished {
    workspace.run([&test_app("doors", &[]), "-d", "sim:30"].iter().chain(flags))
}

/// What that app has logged on one device.
fn logged(run: &Finished, device: &str) -> Vec<String> {
    let log = run.read(&format!("org.lockstep.doors/0/adb_logcat_{device}.log"));
    log.lines().filter(|line| line.contains(" Doors")).map(|line| line.rsplit(": ").next().unwrap().into()).collect()
}

fn activities(run: &Finished) -> Vec<String> {
    let results = run.results();
    let all = results["runs"][0]["activities"].as_array().unwrap().iter();
    all.map(|activity| activity.as_str().unwrap().rsplit(['.', '$']).next().unwrap().into()).collect()
}

/// The steps after which both devices show the example's account.
fn steps_signed_in(run: &Finished) -> usize {
    let traversal = run.read("org.lockstep.shop/0/uis_traversed.log");
    let outcomes = traversal.lines().map(|line| line.splitn(4, '\t').last().unwrap());
    outcomes.filter(|outcomes| outcomes.matches("AccountActivity").count() == 2).count()
}
