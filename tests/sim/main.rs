//! What ordinary apps rely on, on an old and a new level. A boot is slow, so each test checks several things.

#[path = "../common/mod.rs"]
mod common;
mod greedy;
mod java_units;
mod phone;

use std::fs;

use common::{Workspace, test_app};
use lockstep::logcat::Level;
use phone::{Phone, ordinary};
use serde_json::json;

fn common_calls_succeed(phone: &mut Phone) {
    assert_eq!(phone.run("Calls").said(), ["done"]);
}

fn components_are_reached(phone: &mut Phone) {
    let seen = phone.run("Components");
    assert_eq!(seen.said(), ["provider first: true", "column", "received news", "service started", "bound", "job 7"]);
    assert_eq!(seen.list("toasts"), ["Saved"]);
    assert_eq!(phone.run("Result").said(), ["result -1 answer"]);
    assert_eq!(phone.run("SingleTask").said(), ["new intent"]);
}

fn time_is_the_devices(phone: &mut Phone) {
    assert_eq!(phone.run("Background").said(), ["computed"]);
    assert!(phone.run("Timers").said().is_empty());
    let later = phone.act(json!({"op": "wait", "ms": 50_000}));
    assert_eq!(later.said(), ["timer at 20000", "executor at 30000", "timer at 45000"]);
}

fn a_new_process_keeps_only_stored_data(phone: &mut Phone) {
    assert_eq!(phone.run("Count").said(), ["static 1, stored 1"]);
    let crashed = phone.run("CountAndCrash");
    assert_eq!((crashed.text("state"), crashed.list("limits")), ("dead", vec![]));
    assert_eq!(phone.run("Count").said(), ["static 1, stored 3"]);
    phone.act(json!({"op": "clear"}));
    assert_eq!(phone.run("Count").said(), ["static 1, stored 1"]);
}

fn activities_are_recreated(phone: &mut Phone) {
    assert_eq!(phone.run("Recreate").said(), ["recreated with its state"]);
    for conditions in [json!({"rotation": 90}), json!({"night": true}), json!({})] {
        assert_eq!(
            phone.act(json!({"op": "configure", "conditions": conditions})).said(),
            ["recreated with its state"]
        );
    }
}

fn the_app_hears_that_a_bar_has_gone(phone: &mut Phone) {
    assert_eq!(phone.run("HideBars").said(), ["status bar hidden"]);
}

fn other_apps_have_stand_ins(phone: &mut Phone) {
    assert_eq!(phone.run("LaunchIcon").text("outside"), "settings");
    phone.back();
    for case in ["Browser", "Dialer", "Share", "Picker"] {
        assert_eq!(phone.run(case).text("outside"), case.to_lowercase());
        let back = phone.back();
        assert_eq!(back.text("state"), "in_app");
        assert_eq!(back.said(), if case == "Picker" { vec!["result 0"] } else { vec![] });
    }
    phone.run("Picker");
    assert_eq!(phone.act(json!({"op": "answer"})).said(), ["picked image/jpeg"]);
}

fn a_field_brings_up_the_keyboard(phone: &mut Phone) {
    assert!(phone.run("Paths").0["keyboard"].is_null());
    assert!(phone.act(json!({"op": "tap", "x": 300, "y": 700})).0["keyboard"].is_array());
    let typed = phone.act(json!({"op": "set_text", "x": 300, "y": 700, "text": "typed"}));
    assert!(typed.text("hierarchy").contains(r#"text="typed""#));
    let closed = phone.back();
    assert!(closed.0["keyboard"].is_null() && closed.text("state") == "in_app");
}

fn what_cannot_run_is_a_limit(phone: &mut Phone) {
    assert_eq!(phone.run("LoadLibrary").said(), ["loaded"]);
    for (case, dies, lack, words) in [
        ("CallLibrary", true, "native", "Needs.decode"),
        ("WithoutLibrary", false, "native", "Needs.decode"),
        ("NativeActivity", true, "native", "NativeActivity"),
        ("DexLoader", true, "other", "class loader"),
        ("Visualizer", true, "other", "Visualizer"),
        ("Acceleration", true, "other", "hardware-accelerated"),
        ("PlayServices", true, "other", "Play services"),
        ("PlayClient", true, "other", "Play services"),
        ("Name", false, "network", "backend.invalid"),
        ("Name", false, "network", "backend.invalid"),
        ("Address", true, "network", "127.0.0.1"),
        ("WebView", false, "web_view", "WebView"),
    ] {
        let seen = phone.run(case);
        assert_eq!((seen.text("state") == "dead", seen.died_of_limit()), (dies, dies), "{case}: {:?}", seen.crashes());
        assert_eq!(seen.list("lacks"), [lack], "{case}");
        assert!(seen.list("limits")[0].contains(words), "{case}: {:?}", seen.list("limits"));
        assert_eq!(seen.crashes(), []);
    }
    assert_eq!(phone.act(json!({"op": "wait", "ms": 1})).list("lacks"), ["web_view"], "it is still on screen");
    assert!(phone.back().list("lacks").is_empty());
}

fn a_crash_is_the_apps_wherever_it_happens_and_whatever_it_says(phone: &mut Phone) {
    for case in ["CrashOverWebView", "LogNothing"] {
        let seen = phone.run(case);
        assert_eq!((seen.died_of_limit(), seen.crashes().len()), (false, 1), "{case}");
    }
}

fn only_an_exit_with_a_failure_status_is_a_crash(phone: &mut Phone) {
    for (case, fails) in [("Exit", false), ("Kill", false), ("FailureExit", true), ("FailureHalt", true)] {
        let seen = phone.run(case);
        assert_eq!((seen.text("state"), seen.died_of_limit()), ("dead", false));
        let frames: Vec<_> = seen.crashes().iter().flat_map(|crash| crash.first_app_frame(&crash.package)).collect();
        assert_eq!(frames, Vec::from_iter(fails.then(|| format!("org.lockstep.ordinary.Needs.try{case}"))));
    }
}

fn a_downloadable_font_arrives(phone: &mut Phone) {
    if phone.level >= 26 {
        let seen = phone.run("Font");
        assert_eq!(seen.said(), ["typeface true", "trusted true"], "{:?} {:?}", seen.list("log"), seen.list("limits"));
    }
}

fn the_log_is_the_apps_own(phone: &mut Phone) {
    let seen = phone.run("Trace");
    let own: Vec<_> = seen.log().filter(|line| line.level >= Level::Warning).collect();
    assert!(own[1].message.contains("at org.lockstep.ordinary.Cases.tryTrace(Cases.java:"), "{}", own[1].message);
    for line in own {
        let foreign = ["/", "$$robo", "lockstep.sim"].iter().any(|sign| line.message.contains(sign));
        assert!(line.tag == "System.err" && !foreign, "{}: {}", line.tag, line.message);
    }
}

fn runs_an_ordinary_app(device: &str) {
    let phone = &mut Phone::new(device);
    the_log_is_the_apps_own(phone);
    common_calls_succeed(phone);
    components_are_reached(phone);
    time_is_the_devices(phone);
    a_new_process_keeps_only_stored_data(phone);
    activities_are_recreated(phone);
    the_app_hears_that_a_bar_has_gone(phone);
    other_apps_have_stand_ins(phone);
    a_field_brings_up_the_keyboard(phone);
    what_cannot_run_is_a_limit(phone);
    a_crash_is_the_apps_wherever_it_happens_and_whatever_it_says(phone);
    only_an_exit_with_a_failure_status_is_a_crash(phone);
    a_downloadable_font_arrives(phone);
}

#[test]
fn an_old_level_runs_an_ordinary_app() {
    runs_an_ordinary_app("sim:28");
}

#[test]
fn a_new_level_runs_an_ordinary_app() {
    runs_an_ordinary_app("sim:36");
}

#[test]
#[ignore = "downloads every level"]
fn every_level_runs_an_ordinary_app() {
    (24..=37).for_each(|level| runs_an_ordinary_app(&format!("sim:{level}")));
}

#[test]
fn device_options_and_the_permission_dialog_reach_the_app() {
    let device = "sim:34,font=2.0,night=on,locale=ar-EG,size=480x800,density=240,rotation=90";
    let mut phone = Phone::with(&ordinary(), device, &["--permissions", "ask"]);
    let seen = phone.run("Conditions");
    assert_eq!(seen.said(), ["مرحبا night ar_EG", "font 2.0, 240 dpi, orientation 2"]);
    assert_eq!(seen.0["size"], json!([800, 480]));

    let dialog = phone.run("Permission");
    assert!(dialog.text("outside") == "permission" && dialog.text("hierarchy").contains("permission_allow_button"));
    assert_eq!(phone.act(json!({"op": "tap", "x": 400, "y": 240})).said(), ["permission 0"]);
}

#[test]
fn an_upgrade_keeps_data_and_a_split_brings_its_own_activity() {
    let workspace = Workspace::new();
    let manifest = r#"<manifest xmlns:android="http://schemas.android.com/apk/res/android"
        package="org.lockstep.ordinary" split="gifts"><application><activity android:name=".Gift" /></application></manifest>"#;
    workspace.write("gifts/AndroidManifest.xml", manifest);
    workspace.write(
        "gifts/src/Gift.java",
        "package org.lockstep.ordinary; public class Gift extends android.app.Activity {}",
    );
    workspace.write("set/gifts.apk", fs::read(test_app(workspace.path("gifts").to_str().unwrap(), &[])).unwrap());
    workspace.write("set/base.apk", fs::read(ordinary()).unwrap());
    let (set, folder) = (workspace.path("set"), workspace.path("device"));
    let options = ["--folder", folder.to_str().unwrap()];

    assert_eq!(Phone::with(&ordinary(), "sim:34", &options).run("Count").said(), ["static 1, stored 1"]);
    let mut phone = Phone::with(set.to_str().unwrap(), "sim:34", &options);
    assert_eq!(phone.run("Count").said(), ["static 1, stored 2"]);
    let seen = phone.act(json!({"op": "start", "intent": {"component": "org.lockstep.ordinary.Gift"}}));
    assert_eq!((seen.text("state"), seen.text("activity")), ("in_app", "org.lockstep.ordinary.Gift"));
    if cfg!(target_os = "linux") {
        assert!(!phone.run("Paths").said()[0].contains(options[1]), "an app's paths must be the same on every device");
    }
}

#[test]
fn inspect_names_what_needs_a_real_device() {
    let workspace = Workspace::new();
    workspace.write("flutter.apk", fs::read(ordinary()).unwrap());
    let file = fs::File::options().read(true).write(true).open(workspace.path("flutter.apk")).unwrap();
    let mut apk = zip::ZipWriter::new_append(file).unwrap();
    apk.start_file("lib/arm64-v8a/libflutter.so", zip::write::SimpleFileOptions::default()).unwrap();
    apk.finish().unwrap();
    workspace.run(["inspect", "flutter.apk"]).exits(0).says("built with Flutter").says("WebView").says("real device");
}
