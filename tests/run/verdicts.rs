//! A pass means that the app was tested, and a finding means that it differs.

use serde_json::{Value, json};

use crate::common::{Finished, Workspace, test_app};

fn app(version: u32) -> String {
    test_app("verdicts", &["--version", &version.to_string()])
}

fn run(workspace: &Workspace, flags: &str) -> Finished {
    workspace.run([app(1).as_str()].into_iter().chain(flags.split(' ')))
}

fn finding(run: &Finished, page: &str) -> Value {
    let results = run.results();
    let mut findings = results["runs"][0]["findings"].as_array().unwrap().iter();
    findings.find(|finding| finding["activity"].as_str().unwrap().ends_with(page)).unwrap().clone()
}

#[test]
fn across_levels_each_fault_is_found_and_no_right_page_is_blamed() {
    let workspace = Workspace::new();
    let all = run(&workspace, "-d sim:28 -d sim:35 --steps 300").exits(1);
    let (copied, broken): (Vec<_>, Vec<_>) = all.findings().into_iter().partition(|finding| finding.contains("Share"));
    assert!(copied.is_empty() || finding(&all, "Share")["severity"] == "changed");
    let expected = [
        "crash Export sim:28,sim:35",
        "crash Wallet sim:35",
        "navigation Inbox sim:35",
        "navigation Terms sim:35",
        "text Invoice sim:35",
        "text Order sim:35",
        "text Ticket sim:35",
        "text Total sim:35",
    ];
    assert_eq!(broken, expected);
    assert_eq!(finding(&all, "Order")["values"], json!(["Order … placed", "Order … failed"]));
    let blocked = &all.results()["runs"][0]["blocked"];
    assert_eq!((&blocked[0]["kind"], &blocked[0]["at_entrance"]), (&json!("web_view"), &json!(false)));

    // What a later build makes of a repro and of an accepted file is tested on the fake device.
    workspace.run(["accept", all.result_dir.to_str().unwrap()]).exits(0);
    let accepted = run(&workspace, "-d sim:28 -d sim:35 --launcher Total --steps 1");
    accepted.exits(0).says("on 1 screen in 1 of 25 activities");
}

#[test]
fn under_conditions_each_fault_is_found_and_no_right_page_is_blamed() {
    let workspace = Workspace::new();
    let followers =
        "-d sim:35,recreate=on -d sim:35,font=2.0 -d sim:35,locale=ar-EG -d sim:35,size=480x800,density=240";
    let all = run(&workspace, &format!("--launcher Conditions --steps 100 -d sim:35 {followers}")).exits(1);
    let expected = [
        "crash Help sim:35,recreate=on",
        "crash Turn sim:35,recreate=on",
        "missing Editor sim:35,font=2.0",
        "navigation Pages sim:35,recreate=on",
    ];
    assert_eq!(all.findings(), expected);
    assert_eq!(finding(&all, "Turn")["actions"], json!(["tapping button \"TURN\"", "rotating the device and back"]));
    workspace.run(["replay", finding(&all, "Turn")["id"].as_str().unwrap(), "-d", "sim:35"]).exits(1);
}

#[test]
fn an_upgrade_is_made_over_the_note_and_says_so() {
    let flags = ["--against", &app(2), "--upgrade", "-d", "sim:35", "--launcher", "Releases"];
    let run = Workspace::new().run([app(1).as_str()].into_iter().chain(flags)).exits(1);
    let run = run.says("carried over databases/history (2 records) and shared_prefs/notes.xml (1 record)");
    assert_eq!(run.findings(), ["crash Notes sim:35#new", "text Basket sim:35#new"]);
}

#[test]
fn a_run_that_did_not_get_in_or_checked_nothing_does_not_pass() {
    let workspace = Workspace::new();
    for (launcher, kind, next_step) in [("SignIn", "sign_in", "--setup"), ("NativeActivity", "native", "phone")] {
        let results = run(&workspace, &format!("-d sim:35 --launcher {launcher}")).exits(3).results();
        let blocked = &results["runs"][0]["blocked"][0];
        assert!(blocked["kind"] == kind && blocked["summary"].as_str().unwrap().contains(next_step), "{blocked}");
    }
    run(&workspace, "-d sim:35,rotation=90 --launcher Upright").exits(3).says("nothing was rotated");
}
