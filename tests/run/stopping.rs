use std::fs;
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::common::Workspace;
use crate::hazards;

const JOURNAL: &str = "org.lockstep.hazards/0/journal.jsonl";

fn wait_until(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_mins(10), "it never happened");
        sleep(Duration::from_millis(50));
    }
}

/// An endless run that has taken some steps, and its JVMs.
fn under_way(workspace: &Workspace, devices: usize) -> (Child, Vec<i32>) {
    fs::copy(hazards(""), workspace.path("app.apk")).unwrap();
    let lockstep = workspace
        .command(["app.apk", "--strategy", "random", "--time", "1h"])
        .args(["-d", "sim:30"].repeat(devices))
        .spawn()
        .unwrap();
    let journal = || fs::read_to_string(workspace.newest_result_dir()?.join(JOURNAL)).ok();
    wait_until(|| journal().is_some_and(|journal| journal.contains(r#""number":12,"#)));
    let pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let jvms: Vec<i32> =
        pids.filter(|&pid| state_and_parent(pid).is_some_and(|(_, parent)| parent == lockstep.id())).collect();
    assert_eq!(jvms.len(), devices);
    (lockstep, jvms)
}

fn state_and_parent(pid: i32) -> Option<(String, u32)> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.to_owned(), fields.next()?.parse().ok()?))
}

fn is_gone(pid: &i32) -> bool {
    state_and_parent(*pid).is_none_or(|(state, _)| state == "Z")
}

fn signal(pid: i32, signal: i32) {
    // SAFETY: a plain system call, on a process that this test started.
    assert_eq!(unsafe { libc::kill(pid, signal) }, 0);
}

#[test]
fn ctrl_c_leaves_complete_outputs_and_no_process() {
    let workspace = Workspace::new();
    let (lockstep, jvms) = under_way(&workspace, 2);
    signal(lockstep.id() as i32, libc::SIGINT);
    let run = workspace.finished(lockstep.wait_with_output().unwrap()).exits(130);
    assert!(jvms.iter().all(is_gone));
    let results = run.results();
    assert_eq!(results["verdict"], "incomplete");
    assert!(results["runs"][0]["steps"].as_u64().unwrap() >= 12);
    assert_eq!(
        run.read("org.lockstep.hazards/0/uis_traversed.log").lines().count() as u64,
        results["runs"][0]["steps"]
    );
}

#[test]
fn after_a_kill_no_jvm_survives_and_the_journal_gives_the_outputs() {
    let workspace = Workspace::new();
    let (mut lockstep, jvms) = under_way(&workspace, 1);
    lockstep.kill().unwrap();
    lockstep.wait().unwrap();
    wait_until(|| jvms.iter().all(is_gone));
    let folder = workspace.newest_result_dir().unwrap();
    let journal = fs::read(folder.join(JOURNAL)).unwrap();
    fs::write(folder.join(JOURNAL), &journal[..journal.len() - 20]).unwrap();
    let rebuilt = workspace.run(["report", folder.to_str().unwrap()]).exits(3).says("cut short");
    assert!(rebuilt.results()["runs"][0]["steps"].as_u64().unwrap() >= 11);
}

#[test]
fn a_killed_jvm_is_no_finding() {
    let workspace = Workspace::new();
    let (lockstep, jvms) = under_way(&workspace, 2);
    signal(jvms[0], libc::SIGKILL);
    let run = workspace.finished(lockstep.wait_with_output().unwrap()).exits(3).says("dropped out: its JVM was ended");
    assert_eq!(run.findings(), [""; 0]);
    assert!(run.read("results.log").contains("FAILED (1)"));
}

#[test]
fn an_apk_that_is_rebuilt_during_a_run_is_no_finding() {
    let workspace = Workspace::new();
    let (lockstep, jvms) = under_way(&workspace, 1);
    // A JVM that cannot use the class archive says nothing, and boots more slowly.
    assert!(fs::read_to_string(format!("/proc/{}/maps", jvms[0])).unwrap().contains("/classes-"));
    fs::rename(workspace.write("half.apk", "PK").path("half.apk"), workspace.path("app.apk")).unwrap();
    let run = workspace.finished(lockstep.wait_with_output().unwrap()).exits(3).says("app.apk was changed or removed");
    assert_eq!(run.findings(), [""; 0]);
}
