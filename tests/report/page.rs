use std::collections::HashSet;
use std::fs;

use serde_json::json;

use crate::common::{Workspace, api_demos};
use crate::{EXAMPLE, SHOP_RUN, drive_page, files_in, in_browser, moved};

#[test]
fn the_page_of_the_example_works_in_a_browser() {
    drive_page(&EXAMPLE, &[]);
}

#[test]
fn the_commands_that_the_page_offers_run_from_disk_and_from_a_server() {
    for place in ["disk", "served"] {
        let (workspace, folder) = moved(&EXAMPLE);
        let copied: Vec<(String, [String; 2])> =
            serde_json::from_str(&in_browser("copy.js", &folder, &[place])).unwrap();
        // A served page cannot know where its folder lies, and says to run them in it.
        let directory = if place == "served" { folder } else { workspace.path("") };
        let words = |command: &str| shlex::split(command.strip_prefix("lockstep ").unwrap()).unwrap();
        let run =
            |command| workspace.finished(workspace.command(words(command)).current_dir(&directory).output().unwrap());
        assert_eq!(copied.len(), 4);
        for (id, [replay, accept]) in &copied {
            assert!(fs::read_to_string(directory.join(&words(replay)[1])).unwrap().contains(id), "{replay}");
            run(accept).exits(0).says("Added 1 finding");
            assert!(fs::read_to_string(directory.join("lockstep-accepted.toml")).unwrap().contains(id));
        }
        // The others differ from it in their file alone, and each would start a device.
        let (id, [replay, _]) = &copied[0];
        run(replay).exits(1).says(&format!("{id} still shows"));
    }
}

#[test]
fn a_finding_is_named_after_the_screen_that_its_shortest_steps_lead_to() {
    let results = EXAMPLE.results();
    let mut findings = results["runs"][0]["findings"].as_array().unwrap().iter();
    // Every product has this crash, and it is first seen on another than the first.
    let crash = findings.find(|finding| finding["activity"] == "org.lockstep.shop.ProductActivity").unwrap();
    assert_eq!(crash["actions"][0], format!("tapping button {}", crash["screen_name"]));
}

#[test]
fn api_demos_does_not_differ_from_its_instrumented_twin_and_its_page_works() {
    let (workspace, app) = (Workspace::new(), api_demos("5.0.0"));
    workspace.run(["instrument", &app, "--out", "twin.apk"]).exits(0);
    let run = workspace.run([&app, "--against", "twin.apk", "-d", "sim:34", "--steps", "100"]);
    let first = &run.results()["runs"][0];
    let findings = first["findings"].as_array().unwrap();
    // A crash that both have is the app's own.
    assert!(findings.iter().all(|finding| finding["shared"] == true), "{}", run.stdout);
    assert_eq!((&first["incomplete"], &first["devices"][1]["steps_followed"]), (&json!([]), &json!(100)));
    let log = run.read("io.appium.android.apis/0/adb_logcat_sim_34_new.log");
    assert!(log.matches("InstruAPK;;").count() > 100, "the twin's probes ran");
    drive_page(&run, &[]);
}

#[test]
fn each_distinct_screenshot_is_stored_once() {
    let folder = EXAMPLE.result_dir.join(SHOP_RUN).join("screens");
    let pictures: Vec<_> = files_in(&folder).iter().map(|file| fs::read(folder.join(file)).unwrap()).collect();
    assert!(pictures.len() >= 14, "seven screens on two devices");
    assert_eq!(pictures.iter().collect::<HashSet<_>>().len(), pictures.len());
}
