//! Forms that refuse.

use itertools::Itertools;

use super::Lab;
use crate::model::{Action, Gesture};

/// The texts that were typed, and whether the form was passed.
fn fill(has_password: bool, complaint: fn(&[String; 2]) -> Option<&'static str>) -> (Vec<String>, bool) {
    let lab = Lab::new(move |ui| {
        if ui.screen() == "Inside" {
            return ui.text("welcome", "Inside");
        }
        let said = ui.process.memory.get("said").cloned().unwrap_or_default();
        ui.text("status", said);
        let values = [ui.field("Nimi", false), ui.field("Koodi", has_password)];
        match ui.button("Jatka").then(|| complaint(&values)) {
            Some(Some(said)) => drop(ui.process.memory.insert("said".into(), said.into())),
            Some(None) => ui.open("Inside"),
            None => {}
        }
    });
    let steps = lab.run("-d sim:35").record.steps;
    let is_inside = |activity: &str| activity.ends_with("Inside");
    let was_passed = steps.iter().any(|step| step.outcomes[0].state.activity().is_some_and(is_inside));
    let typed = steps.into_iter().filter_map(|step| match step.step.action {
        Action::Touch { gesture: Gesture::Type { text }, .. } => Some(text),
        _ => None,
    });
    (typed.collect(), was_passed)
}

#[test]
fn a_complaint_that_names_its_field_is_answered_at_once() {
    let (typed, was_passed) = fill(false, |[_, code]| (code != "1234567").then_some("Koodi: 7 numeroa"));
    assert!(was_passed);
    assert_eq!(typed[2], "1234567");
}

#[test]
fn each_field_gets_its_turn_when_the_complaint_names_none() {
    assert!(
        fill(false, |values| (!values[0].starts_with("Lockstep") || !values[1].contains('@')).then_some("Virhe")).1
    );
}

#[test]
fn nothing_is_guessed_at_a_sign_in() {
    let complaints: [fn(&[String; 2]) -> _; 2] = [|_| Some("Virhe"), |_| Some("Väärä nimi tai koodi")];
    for (typed, was_passed) in complaints.map(|complaint| fill(true, complaint)) {
        assert!(!was_passed && !typed.is_empty() && typed.iter().all(|text| text == "Lockstep"), "{typed:?}");
    }
}

#[test]
fn a_sign_in_that_blames_its_name_alone_gets_two_others() {
    assert!(fill(true, |[name, _]| (!name.contains('@')).then_some("Nimi: esim. anna@example.com")).1);
    let (typed, _) = fill(true, |_| Some("Tuntematon nimi"));
    assert_eq!(typed.iter().unique().count(), 3, "{typed:?}");
}

#[test]
fn a_long_form_is_filled_in_and_sent_at_the_first_visit() {
    let lab = Lab::new(|ui| match ui.screen().as_str() {
        "Form" => {
            let values = ["A", "B", "C", "D", "E", "F", "G"].map(|hint| ui.field(hint, false));
            if ui.button("Jatka") && values.iter().all(|value| !value.is_empty()) {
                ui.open("Inside");
            }
        }
        title @ ("One" | "Two" | "Three" | "Inside") => ui.text("title", title),
        _ => ["Form", "One", "Two", "Three"].into_iter().for_each(|screen| ui.link(screen)),
    });
    let steps = lab.run("-d sim:35").record.steps;
    let first_in = |name: &str| {
        steps.iter().position(|step| step.outcomes[0].state.activity().is_some_and(|it| it.ends_with(name))).unwrap()
    };
    assert_eq!(first_in("Inside") - first_in("Form"), 8);
}
