//! DroidBot's scripts and recorded events.

use serde_json::{Value, json};

use super::{Lab, Ran};

fn play(script: &Value, steps: u32) -> Ran {
    let lab = Lab::new(|ui| _ = ["Knock", "Shout"].map(|label| ui.button(label)));
    lab.run(&format!("-d sim:30 --steps {steps} --script {}", lab.file("script.json", &script.to_string())))
}

#[test]
fn the_new_form_draws_by_probability_and_leaves_the_rest_to_the_policy() {
    let touch = |view| json!([{"event_type": "touch", "target_view": view}]);
    let script = json!({
        "views": {"knock": {"text": "(?i)kno(?=ck)"}, "shout": {"class": ".*Button", "text": "(?i)sh"}},
        "states": {"home": {"views": ["knock"]}},
        "operations": {"a": touch("knock"), "b": touch("shout")},
        "main": {"home": [{"op_id": "a", "prob": 0.6}, {"op_id": "b", "prob": 0.15}]},
        "default_policy": "none",
    });
    let ran = play(&script, 101);
    let (knocks, shouts) = (ran.times("Knock"), ran.times("Shout"));
    assert!((45..=75).contains(&knocks) && (5..=25).contains(&shouts), "{knocks} {shouts}");
    assert_eq!(ran.times("waiting"), 100 - knocks - shouts);
}

#[test]
fn a_recorded_event_is_never_played_on_another_view() {
    let touch = |text| {
        let view = json!({"class": "android.widget.Button", "text": text, "bounds": [[0, 100], [720, 200]]});
        json!({"event_type": "touch", "view": view})
    };
    let ran = play(&json!([touch("Pay"), touch("Shout")]), 50);
    assert_eq!((ran.times("Knock"), ran.times("Shout")), (0, 1));
    assert!(ran.record.notes.iter().any(|note| note.summary.contains("the recorded view `Pay` was not on")));
}
