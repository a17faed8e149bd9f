//! Each kind of bug is found once, at its own screen, and nothing harmless is reported.

#[allow(dead_code, reason = "tests/run covers the example app, and the benchmark every level")]
mod cases;
#[path = "../common/mod.rs"]
mod common;

use cases::{Case, Score};
use common::{Finished, Workspace};

/// Enough to use each page of the `looks` app. The accuracy benchmark goes on until nothing is left.
const EVERY_PAGE: [&str; 2] = ["--steps", "90"];

#[track_caller]
fn holds(case: &Case, bound: &[&str]) -> Finished {
    let run = Workspace::new().run((case.args)().iter().map(String::as_str).chain(bound.iter().copied())).exits(1);
    assert_eq!(case.score(&run.results()), Score::default());
    run
}

#[track_caller]
fn holds_on_every_page(case: &Case) {
    holds(case, &EVERY_PAGE).says("reached 14 of 14 activities");
}

fn notes(run: &Finished, kind: &str) -> Vec<String> {
    let results = run.results();
    let notes = results["runs"][0]["notes"].as_array().unwrap().iter().filter(|note| note["kind"] == kind);
    notes.map(|note| note["summary"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_matrix_finds_what_each_condition_breaks() {
    holds_on_every_page(&cases::CONDITIONS);
}

#[test]
fn pictures_drawn_differently_on_an_old_level_are_found_and_its_restyling_is_not() {
    holds_on_every_page(&cases::OLD_DRAWABLES);
}

#[test]
fn a_new_versions_colours_and_blank_pictures_are_found() {
    holds_on_every_page(&cases::RESTYLED);
}

#[test]
fn platform_changes_are_found_on_their_own_levels_with_the_apps_own_warnings() {
    let run = holds(&cases::PLATFORM, &[]);
    assert!(run.results()["runs"][0]["findings"].to_string().contains(r#""level_range":"26 and 28""#));
    assert_eq!(notes(&run, "log_delta"), ["Only sim:36 logged, at step 1: W Account: No photo for user #"]);
}

#[test]
fn a_build_that_costs_more_is_a_resource_finding() {
    let results = holds(&cases::SLOWER, &[]).results();
    let [old, new] = [0, 1].map(|device| results["runs"][0]["devices"][device]["resources"]["cpu_ms"].as_u64());
    assert!(old.unwrap() < new.unwrap());
}
