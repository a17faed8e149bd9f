//! `--env`, on both kinds of device.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use adb_bench::Recording;
use lockstep::config::environment::Environment;
use lockstep::device::environment::Item;
use lockstep::device::{Data, Device};
use lockstep::journal::Record;
use serde_json::json;

use crate::common::{Finished, Workspace, repository, shop, test_app};
use crate::lab::{Lab, SHOP, heavy_turn, playing, running};

/// Built once, since a second build would replace the file under a running test.
static PERSONAL: LazyLock<String> = LazyLock::new(|| test_app("personal", &[]));
const AWKWARD: &str = r#"12:30, it's "$(id)"; a\b 你好"#;

/// Writes an environment with every type of entry, and returns its path.
fn everything(folder: &Path) -> String {
    std::fs::create_dir_all(folder.join("files/Documents")).unwrap();
    std::fs::write(folder.join("files/Documents/it's a plan.txt"), "12345").unwrap();
    let entries = json!([
        {"env_type": "contact", "name": "Zoë O'Hara", "phone": "+1 202 555 0101", "email": "zoe@example.com"},
        {"env_type": "contact", "name": "Abe", "phone": 2025550102, "email": null},
        {"env_type": "smslog", "phone": "2025550103", "sms_in": true, "content": AWKWARD},
        {"env_type": "smslog", "phone": "2025550103", "sms_in": false, "content": "not in the inbox"},
        {"env_type": "calllog", "phone": "2025550104", "call_in": true, "accepted": false},
        {"env_type": "calllog", "phone": "2025550105", "call_in": false},
        {"env_type": "gps", "center_x": -70.25, "center_y": 43.5, "delta_x": 1, "delta_y": 1},
        {"env_type": "settings", "table_name": "system", "name": "screen_brightness", "value": 77},
        {"env_type": "dummy_files", "dummy_files_dir": "files"},
    ]);
    std::fs::write(folder.join("env.json"), entries.to_string()).unwrap();
    folder.join("env.json").display().to_string()
}

fn everything_shown() -> Vec<String> {
    let lines = [
        "Contact Abe, 2025550102",
        "Contact Zoë O'Hara, +1 202 555 0101, zoe@example.com",
        &format!("Message from 2025550103: {AWKWARD}"),
        "Call to 2025550105",
        "Missed call from 2025550104",
        "Brightness 77",
        "Document it's a plan.txt, 5 bytes",
        "Position 43.5, -70.25",
        "Fused 43.5, -70.25",
    ];
    lines.map(String::from).into()
}

/// The lines below the app's title, which must be the same on every device at every step.
fn shown(finished: &Finished) -> Vec<String> {
    let record = Record::read(&finished.result_dir.join("org.lockstep.personal/0/journal.jsonl")).unwrap();
    let lines = |id| {
        let screen = record.screen(id).unwrap();
        let texts = screen.elements.iter().map(|element| element.text.clone());
        texts.filter(|text| !["", "Personal"].contains(&text.as_str())).collect::<Vec<_>>()
    };
    let outcomes = record.steps.iter().flat_map(|step| &step.outcomes);
    let screens = outcomes.filter_map(|outcome| match outcome.state {
        lockstep::journal::AppLocation::InApp { screen, .. } => Some(lines(screen)),
        _ => None,
    });
    let mut distinct: BTreeSet<_> = screens.collect();
    assert_eq!(distinct.len(), 1, "{distinct:#?}");
    distinct.pop_first().unwrap()
}

#[tokio::test]
async fn an_app_on_simulated_devices_shows_what_the_file_holds() {
    let _turn = heavy_turn().await;
    let workspace = Workspace::new();
    everything(&workspace.path("settings"));
    workspace.write("settings/config.toml", "env = 'env.json'\ndevices = ['sim:28', 'sim:35']\nsteps = 3");
    let finished = workspace.run([PERSONAL.as_str(), "--config", "settings/config.toml"]).exits(0);
    assert_eq!(shown(&finished), everything_shown());
}

#[tokio::test(flavor = "multi_thread")]
async fn an_app_on_a_phone_shows_what_the_file_holds_and_nothing_stays() {
    let _turn = heavy_turn().await;
    let lab = Lab::new();
    let benches = [lab.attach(running(35)).await];
    let untouched = benches[0].phone.footprint().await;
    let options = format!("--steps 1 --env {}", everything(&lab.folder()));
    let finished = lab.run_on(&benches, &PERSONAL, true, &options).await.exits(0);
    assert_eq!(shown(&finished), everything_shown());
    assert_eq!(benches[0].phone.footprint().await, untouched);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_policy_gives_a_phone_its_own_share() {
    let lab = Lab::new();
    let (rows, rest) = (["raw_contacts", "sms", "calls"], ["set-test-provider-location", "md5sum"]);
    let all = [&rows[..], &rest, &["screen_brightness"]].concat();
    for (apk, policy, expected) in [
        (&*PERSONAL, "none", &[][..]),
        (&*PERSONAL, "static", &all[..5]),
        (&shop(1), "static", &[]),
        (&shop(1), "dummy", &all),
    ] {
        let benches = [lab.attach(playing(34, Recording::sample())).await];
        let untouched = benches[0].phone.footprint().await;
        let finished = lab.run_on(&benches, apk, true, &format!("--steps 1 --env {policy}")).await.exits(0);
        let words = benches[0].phone.commands().concat();
        let given: Vec<_> = all.iter().copied().filter(|sign| words.iter().any(|word| word.ends_with(sign))).collect();
        assert_eq!(given, expected, "{policy}");
        assert!(!finished.stderr.contains("refused"), "{}", finished.stderr);
        assert_eq!(benches[0].phone.footprint().await, untouched);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn what_one_phone_refuses_is_named_and_no_device_keeps_it() {
    let lab = Lab::new();
    let benches =
        [lab.attach(playing(34, Recording::sample())).await, lab.attach(playing(28, Recording::sample())).await];
    lab.adb(&["-s", &benches[0].serial, "shell", "echo mine > /sdcard/Download/lockstep-table.csv"]).await;
    let untouched = [benches[0].phone.footprint().await, benches[1].phone.footprint().await];
    let (apk, mut inputs) = (shop(1), benches[0].phone.inputs());
    let during = async {
        drop(inputs.wait_for(|inputs| !inputs.is_empty()).await);
        benches[0].phone.footprint().await.join("\n")
    };
    let (finished, held) = tokio::join!(lab.run_on(&benches, &apk, true, "--steps 4 --env dummy"), during);
    let finished = finished.exits(0);
    for refusal in [
        "the call from 2025550142, which 28 refused: java.lang.SecurityException",
        "the message from 2025550142, which 28 refused",
        "the position, which 28 refused: a position cannot be set over adb before level 31",
        "the file Download/lockstep-table.csv, which 34 refused: it has a file of that name",
    ] {
        assert!(finished.results()["runs"][0]["notes"].to_string().contains(refusal), "{}", finished.stderr);
    }
    assert!(held.contains("Robin Sample") && held.contains("lockstep-note.txt"), "{held}");
    assert!(!held.contains("number") && !held.contains("noon") && !held.contains("gps"), "{held}");
    assert_eq!([benches[0].phone.footprint().await, benches[1].phone.footprint().await], untouched);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_clean_start_puts_back_what_went_and_the_next_run_removes_what_a_killed_one_left() {
    let lab = Lab::new();
    let bench = lab.attach(playing(33, Recording::sample())).await;
    lab.adb(&["install", &shop(1)]).await;
    let own_call =
        "content insert --uri content://call_log/calls --bind number:s:2025550104 --bind date:l:1700000000000";
    lab.adb(&["shell", own_call]).await;
    let untouched = bench.phone.footprint().await;
    let items: Vec<Item> = Environment::read(Some(&everything(&lab.folder()))).unwrap().items([]);
    let mut device = lab.open(&bench, &lab.options(false)).await.unwrap();
    assert_eq!(device.seed_environment(&items).await.unwrap(), []);
    device.install(&SHOP, Data::Discard).await.unwrap();
    let furnished = bench.phone.footprint().await.len();

    let meddle = "content delete --uri content://com.android.contacts/raw_contacts; echo x > \"/sdcard/Documents/it's a plan.txt\"";
    lab.adb(&["shell", meddle]).await;
    assert_ne!(bench.phone.footprint().await.len(), furnished);
    device.reset(Data::Discard).await.unwrap();
    assert_eq!(bench.phone.footprint().await.len(), furnished);
    assert_eq!(lab.adb(&["shell", "cat \"/sdcard/Documents/it's a plan.txt\""]).await.stdout, b"12345");

    drop(device);
    lab.open(&bench, &lab.options(false)).await.unwrap().close().await.unwrap();
    assert_eq!(bench.phone.footprint().await, untouched);
    assert!(bench.phone.commands().iter().all(|words| words[0] != "id"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_file_is_refused_with_its_place_and_cause_before_any_device_is_touched() {
    let lab = Lab::new();
    let benches = [lab.attach(playing(34, Recording::sample())).await];
    let second = |entry: &str| format!(r#"[{{"env_type": "gps", "center_x": 1, "center_y": 2}}, {entry}]"#);
    let many: Vec<_> = (0..=1000).map(|number| json!({"env_type": "contact", "phone": number})).collect();
    for (content, message) in [
        ("[\n{\"env_type\": \"gps\",}]".into(), "bad.json: trailing comma at line 2 column 20"),
        ("[".repeat(9999), "recursion limit"),
        ("{}".into(), "bad.json: it must hold a list"),
        (second("7"), "bad.json: entry 2: expected an object"),
        (second(r#"{"env_type": "sms"}"#), "entry 2: unknown env_type `sms`. Did you mean `smslog`?"),
        (second(r#"{"env_type": "contact", "phones": "1"}"#), "unknown field `phones`. Did you mean `phone`?"),
        (second(r#"{"env_type": "calllog"}"#), "entry 2: `phone` is missing"),
        (second(r#"{"env_type": "calllog", "phone": "1", "call_in": "no"}"#), "`call_in` must be true or false"),
        (second(r#"{"env_type": "gps", "center_x": 1, "center_y": 91}"#), "`center_y` must be a latitude"),
        (second(r#"{"env_type": "gps", "center_x": 3, "center_y": 4}"#), "the position is given twice"),
        (second(r#"{"env_type": "settings", "table_name": "x"}"#), "must be system, secure or global"),
        (second(r#"{"env_type": "dummy_files", "dummy_files_dir": "gone"}"#), "gone, which is not a folder"),
        (json!(many).to_string(), "entry 1001: this is more than the limit of 1000"),
    ] {
        std::fs::write(lab.folder().join("bad.json"), content).unwrap();
        lab.run_on(&benches, &shop(1), true, "--env bad.json").await.exits(2).says(message);
    }
    lab.run_on(&benches, &shop(1), true, "--env dumy").await.exits(2).says("Did you mean `dummy`?");
    assert!(benches[0].phone.commands().is_empty());
}

#[test]
fn droidbots_own_sample_loads() {
    let sample = repository("../shared/corpus/droidbot/droidbot_env.json");
    if !Path::new(&sample).exists() {
        return crate::common::say_skipped(&sample);
    }
    assert_eq!(Environment::read(Some(&sample)).unwrap().items([]), []);
}
