use std::process::Command;

use itertools::Itertools;

use crate::common::{Finished, Workspace, repository, test_app};
use crate::{EXAMPLE, output_of};

/// What became of each test case, in order.
fn junit_outcomes(run: &Finished) -> Vec<String> {
    let xml = run.read("junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    cases.map(|case| case.first_element_child().map_or("passed", |child| child.tag_name().name()).to_owned()).collect()
}

fn crashing_run(options: &str) -> Finished {
    let app = test_app("hazards", &["--variant", "worker"]);
    Workspace::new().run([&app, "-d", "sim:30", "--steps", "4", "--no-confirm"].into_iter().chain(options.split(' ')))
}

#[test]
fn junit_and_markdown_state_each_finding_once() {
    assert_eq!(junit_outcomes(&EXAMPLE), ["passed", "failure", "failure", "failure", "failure"]);
    let summary = EXAMPLE.read("summary.md");
    assert!(
        summary.starts_with("## Lockstep: FAIL, 4 findings (4 broken)\n") && summary.contains("6 of 7 activities"),
        "{summary}"
    );
    for cause in EXAMPLE.results()["causes"].as_array().unwrap() {
        let id = cause["id"].as_str().unwrap();
        assert_eq!(
            (summary.matches(id).count(), EXAMPLE.read("junit.xml").matches(&format!("[{id}]")).count()),
            (1, 1)
        );
    }
}

#[test]
fn a_kind_that_fail_on_leaves_out_is_reported_and_passes() {
    let run = crashing_run("--fail-on text,layout --min-activities 1").exits(0).says("none that --fail-on names");
    assert_eq!(run.findings(), ["crash MainActivity sim:30"]);
    assert_eq!(junit_outcomes(&run), ["passed", "skipped", "skipped"]);
    assert!(run.read("results.log").contains("SUCCESS"));
    crashing_run("--fail-on crahs").exits(2).says("'crash'");
}

#[test]
fn too_few_activities_mean_could_not_tell() {
    let run =
        crashing_run("--fail-on text --min-activities 2").exits(3).says("reached 1 activity, and --min-activities");
    assert_eq!(junit_outcomes(&run)[0], "error");
    assert!(run.read("report.html").contains("<title>Incomplete"));
}

#[test]
fn a_deadline_ends_endless_runs_and_leaves_a_report() {
    let app = test_app("hazards", &[]);
    let endless = [&app, "-d", "sim:30", "--strategy", "random", "--time", "10h", "--runs", "50", "--deadline", "3s"];
    let run = Workspace::new().run(endless).exits(3).says("The deadline passed");
    assert_eq!(run.results()["cut_short"], true);
    assert!(junit_outcomes(&run).contains(&"error".into()));
    assert!(run.read("report.html").contains("The deadline passed"));
}

#[test]
fn a_run_whose_exploring_a_deadline_cuts_never_passes() {
    let app = test_app("maze", &[]);
    let endless = [&app, "-d", "sim:30", "--strategy", "random", "--time", "10h", "--deadline", "15s"];
    assert_eq!(Workspace::new().run(endless).exits(3).results()["verdict"], "incomplete");
}

#[test]
fn sarif_has_each_finding_with_its_id_and_a_file() {
    let sarif: serde_json::Value = serde_json::from_str(&EXAMPLE.read("results.sarif")).unwrap();
    let (results, expected) = (sarif["runs"][0]["results"].as_array().unwrap(), EXAMPLE.results());
    let ids = results.iter().map(|result| &result["partialFingerprints"]["lockstepFindingId/v1"]).collect_vec();
    assert_eq!(ids, expected["causes"].as_array().unwrap().iter().map(|cause| &cause["id"]).collect_vec());
    let file = results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
    assert!(file.ends_with("example/shop-1.apk") && results[0]["level"] == "error", "{}", results[0]);
}

#[test]
fn the_workflow_in_the_docs_uses_flags_that_exist() {
    let workflow = std::fs::read_to_string(repository("docs/ci/lockstep.yml")).unwrap();
    let help = output_of(Command::new(env!("CARGO_BIN_EXE_lockstep")).args(["run", "--help"]));
    let (_, command) = workflow.split_once("args:").unwrap();
    let flags = command.split_whitespace().filter(|word| word.starts_with("--"));
    let flags = flags.collect_vec();
    assert!(flags.len() > 3 && flags.iter().all(|flag| help.contains(&format!("{flag} "))), "{flags:?}");
}
