use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::{Workspace, repository, shop, test_app};
use crate::{SCRIPTED, activities, in_doors, logged, steps_signed_in};

#[test]
fn the_examples_script_gets_every_device_past_the_sign_in() {
    assert!(steps_signed_in(&SCRIPTED) > 0, "{}", SCRIPTED.stdout);
    assert_eq!(SCRIPTED.results()["runs"][0]["exhausted"], true);
}

#[test]
fn every_sample_of_the_corpus_loads() {
    let Ok(samples) = Path::new(&repository("../shared/corpus/droidbot")).read_dir() else {
        return crate::common::say_skipped("../shared/corpus");
    };
    for sample in samples.map(|sample| sample.unwrap().path()) {
        // The files are read before the app is looked for.
        Workspace::new()
            .run(["gone.apk", "--script", sample.to_str().unwrap()])
            .exits(2)
            .says("gone.apk does not exist");
    }
}

fn doors_script(operations: Value, main: Value) -> String {
    let views = json!({"knock": {"text": "(?i)kno(?=ck)"}, "canvas": {"text": "Canvas"}});
    let states = json!({"hall": {"activity": "org.lockstep.doors/.Hall$", "views": ["knock"]}});
    json!({"views": views, "states": states, "operations": operations, "main": {"hall": main}, "default_policy": "none"}).to_string()
}

#[test]
fn the_old_form_takes_its_operations_in_rotation() {
    let custom = |event| json!({"operation_type": "custom", "events": [event]});
    let operations = json!({
        "a": custom(json!({"event_type": "touch", "target_view": "knock"})),
        "b": custom(json!({"event_type": "swipe", "target_view": "canvas", "direction": "LEFT"})),
        "c": custom(json!({"event_type": "intent", "intent": "am broadcast -a org.lockstep.doors.RING"})),
    });
    let workspace = Workspace::new();
    workspace.write("old.json", format!("\u{feff}{}", doors_script(operations, json!(["a", "b", "c"]))));
    let run = in_doors(&workspace, &["--script", "old.json", "--steps", "5"]).exits(0);
    assert_eq!(logged(&run, "sim_30"), ["pressed Knock", "lifted left", "rung", "pressed Knock"]);
}

#[test]
fn a_bad_script_is_refused_with_its_place_and_cause() {
    let touch = json!({"a": [{"event_type": "touch", "target_view": "knock"}]});
    let event = |event: Value| doors_script(json!({"a": [event]}), json!(["a"]));
    for (script, words) in [
        ("{\n\"main\": {},\n}".to_owned(), "bad.json: trailing comma at line 3"),
        ("{\"main\": {},\n\"views\": {\"v\": {\"txt\": \"a\"}}}".into(), "unknown field `txt`"),
        ("{\"main\": {},\n\"views\": {\"v\": {\"text\": \"(\"}}}".into(), "`(` is not a regular expression"),
        (event(json!({"event_type": "tuch"})), "Did you mean `touch`?"),
        (event(json!({"event_type": "touch"})), "needs `target_view`, or `x` and `y` at line 1"),
        (event(json!({"event_type": "touch", "target_view": "knok"})), "operations.a[0]: there is no view `knok`"),
        (event(json!({"event_type": "intent", "intent": "reboot"})), "is not an `am` command line"),
        (doors_script(touch.clone(), json!(["b"])), "main.hall: there is no operation `b`"),
        (doors_script(touch, json!([{"op_id": "a", "prob": 0.7}, {"op_id": "a", "prob": 0.4}])), "add up to 1.10"),
        ("[".repeat(100_000), "bad.json"),
    ] {
        let workspace = Workspace::new();
        workspace
            .write("bad.json", script)
            .run([&shop(1), "-d", "sim:30", "--script", "bad.json"])
            .exits(2)
            .says(words);
        assert!(!workspace.path("log").exists());
    }
}

#[test]
fn the_old_command_line_writes_states_and_events_that_play_again() {
    let (workspace, app) = (Workspace::new(), test_app("doors", &[]));
    let droidbot =
        |line: &str| workspace.run(["droidbot", "-a", &app, "-d", "sim:30"].into_iter().chain(line.split(' ')));
    droidbot("-d sim:34 -o out -event static -count 12 -interval 1 -duration 600 -q").exits(0).says("sim:34");
    let read = |part: &str| {
        let mut files: Vec<_> = workspace.path(part).read_dir().unwrap().map(|file| file.unwrap().path()).collect();
        files.sort();
        let json = files.iter().filter(|file| file.extension().unwrap() == "json");
        (
            files.len(),
            json.map(|file| serde_json::from_slice(&fs::read(file).unwrap()).unwrap()).collect::<Vec<Value>>(),
        )
    };
    let ((files, states), (_, events)) = (read("out/states"), read("out/events"));
    assert_eq!((events.len(), files), (12, states.len() * 2), "each state has a picture");
    assert_eq!(states[0]["foreground_activity"], "org.lockstep.doors/.Hall");
    assert_eq!(events[1]["start_state"], states[0]["state_str"]);

    droidbot("-o log -event out/droidbot_event.json").exits(0);
    let done = |log: &str| {
        let log = fs::read_to_string(workspace.path(log)).unwrap();
        log.lines()
            .filter(|line| line.contains(" Doors"))
            .map(|line| line.rsplit(": ").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert!(!done("out/logcat.log").is_empty());
    assert_eq!(done("out/logcat.log"), done("log/logcat.log"));

    let probed =
        Workspace::new().run(["droidbot", "-a", &app, "-d", "sim:30", "-o", "log", "-droidbox", "-count", "2"]);
    assert!(probed.results()["runs"][0]["coverage"].is_object(), "{}", probed.stdout);
    assert_eq!(activities(&probed), ["Hall"]);
    droidbot("-humanoid localhost:1").exits(2).says("cannot honour -humanoid");
    droidbot("-policy llm_guided").exits(2).says("cannot honour the policy `llm_guided`");
    droidbot("-frobnicate").exits(2).says("frobnicate");
}
