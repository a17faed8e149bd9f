use std::collections::HashSet;
use std::fs;

use serde_json::json;

use crate::common::{Workspace, api_demos};
use crate::{EXAMPLE, SHOP_RUN, drive_page, files_in};

#[test]
fn the_page_of_the_example_works_in_a_browser() {
    drive_page(&EXAMPLE, &[]);
}

#[test]
fn api_demos_does_not_differ_from_its_instrumented_twin_and_its_page_works() {
    let (workspace, app) = (Workspace::new(), api_demos("5.0.0"));
    workspace.run(["instrument", &app, "--out", "twin.apk"]).exits(0);
    let run = workspace.run([&app, "--against", "twin.apk", "-d", "sim:34", "--steps", "500"]);
    let first = &run.results()["runs"][0];
    let findings = first["findings"].as_array().unwrap();
    // A crash that both have is the app's own.
    assert!(findings.iter().all(|finding| finding["shared"] == true), "{}", run.stdout);
    assert_eq!((&first["incomplete"], &first["devices"][1]["steps_followed"]), (&json!([]), &json!(500)));
    let log = run.read("io.appium.android.apis/0/adb_logcat_sim_34_new.log");
    assert!(log.matches("InstruAPK;;").count() > 500, "the twin's probes ran");
    drive_page(&run, &[]);
}

#[test]
fn each_distinct_screenshot_is_stored_once() {
    let folder = EXAMPLE.result_dir.join(SHOP_RUN).join("screens");
    let pictures: Vec<_> = files_in(&folder).iter().map(|file| fs::read(folder.join(file)).unwrap()).collect();
    assert!(pictures.len() >= 14, "seven screens on two devices");
    assert_eq!(pictures.iter().collect::<HashSet<_>>().len(), pictures.len());
}
