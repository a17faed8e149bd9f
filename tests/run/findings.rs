use crate::common::{Workspace, shop};
use crate::hazards;

#[test]
fn an_app_that_hangs_is_an_anr() {
    let run = Workspace::new()
        .run([&hazards("hang"), "--device", "sim:30", "--steps", "4", "--no-confirm"])
        .exits(1)
        .says("Hazard.setOff");
    assert_eq!(run.findings(), ["anr MainActivity sim:30"]);
    // The last step starts the app again.
    assert!(run.read("org.lockstep.hazards/0/uis_traversed.log").trim_end().ends_with("MainActivity"));
}

#[test]
fn a_crash_that_needs_state_is_shrunk_and_replays_until_it_is_fixed() {
    let workspace = Workspace::new();
    let run = workspace
        .run([&hazards("worker"), "--device", "sim:30", "--strategy", "random", "--seed", "5", "--steps", "25"])
        .exits(1);
    let finding = &run.results()["runs"][0]["findings"][0];
    assert_eq!(
        finding["actions"],
        serde_json::json!(["typing \"Lockstep\" into field \"Argument\"", "tapping button \"GO\""])
    );
    let repro = run.result_dir.join(finding["repro"].as_str().unwrap());
    let repro = repro.to_str().unwrap();
    let elsewhere = workspace.run(["replay", repro, "--device", "sim:28"]).exits(1);
    assert_eq!(elsewhere.results()["runs"][0]["findings"][0]["id"], finding["id"]);
    workspace.run(["replay", repro, "--apk", &hazards("")]).exits(0).says("no longer shows");
    workspace.run(["replay", repro, "--apk", &shop(1)]).exits(3).says("could not reach its last step");
}

#[test]
fn a_mapping_makes_a_stack_trace_readable() {
    let workspace = Workspace::new();
    workspace.write("mapping.txt", "org.sample.Saver -> org.lockstep.hazards.Hazard$1:\r\n    void store() -> run\r\n");
    workspace
        .run([&hazards("worker"), "-d", "sim:30", "--steps", "3", "--no-confirm", "--mapping", "mapping.txt"])
        .exits(1)
        .says("in Saver.store")
        .says("(unconfirmed)");
}
