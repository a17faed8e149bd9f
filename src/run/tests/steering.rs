//! The user's rules and hooks, and devices that explore alone.

use itertools::Itertools;

use super::{Lab, OLD_AND_NEW, Ran, Ui};
use crate::journal::NoteKind;
use crate::model::{Action, Intent};
use crate::support::text::short_class;
use crate::verdict::{Gap, Verdict};

/// On new levels, the cart has another total, the store's button is dead and the till crashes.
fn shop(ui: &mut Ui) {
    match ui.screen().as_str() {
        "Home" => ["Cart", "Store", "Till"].into_iter().for_each(|screen| ui.link(screen)),
        "Cart" => ui.text("total", if ui.is_new() { "12.51" } else { "12.50" }),
        "Store" if ui.button("Hours") && !ui.is_new() => ui.open("Hours"),
        "Till" if ui.button("Pay") && ui.is_new() => ui.crash("IllegalStateException"),
        screen => ui.text("title", screen.to_owned()),
    }
}

fn briefs(ran: &Ran) -> Vec<String> {
    let causes = ran.findings().into_iter().map(|finding| &finding.cause);
    causes.map(|cause| format!("{} {}", cause.kind.name(), short_class(&cause.activity))).sorted().collect()
}

#[test]
fn twins_share_their_crash_and_do_not_repeat_it() {
    let ran = Lab::new(shop).run("-d sim:35 -d sim:35 --strategy random");
    assert_eq!((ran.only_finding().devices.as_slice(), ran.times("Pay")), (&[0, 1][..], 1));
}

#[test]
fn a_random_walk_does_not_repeat_a_swipe_that_did_nothing() {
    let ran = Lab::new(|ui| ui.text("title", "Welcome")).run("-d sim:35 --strategy random --steps 200");
    let swipes = ran.record.steps.iter().map(|step| &step.step.description).filter(|it| it.starts_with("swiping"));
    let swipes = swipes.collect_vec();
    assert!(!swipes.is_empty() && swipes.iter().all_unique(), "{swipes:?}");
}

#[test]
fn without_follow_leader_each_device_explores_alone_and_only_crashes_count() {
    let lab = Lab::new(shop);
    assert_eq!(briefs(&lab.run(OLD_AND_NEW)), ["crash Till", "navigation Store", "text Cart"]);
    lab.file("config.toml", "Follow_Leader = false");
    assert_eq!(briefs(&lab.run(OLD_AND_NEW)), ["crash Till"]);
}

#[test]
fn denied_controls_are_not_pressed_and_ignored_ones_are_counted() {
    let lab = Lab::new(shop);
    lab.file("config.toml", "[[deny]]\ntext = 'hou*'\n[[ignore]]\nactivity = 'Cart'");
    let ran = lab.run(OLD_AND_NEW);
    assert_eq!((briefs(&ran), ran.times("Hours")), (vec!["crash Till".to_owned()], 0));
    assert!(ran.record.notes.iter().any(|note| note.kind == NoteKind::NotPressed && note.summary.contains("Hours")));
    let [tally] = ran.record.set_aside.as_slice() else { panic!("{:?}", ran.record.set_aside) };
    assert!(tally.rule == "ignore" && tally.count == 1 && tally.example.contains("12.51"), "{tally:?}");
}

#[test]
fn a_comparator_overrules_and_adds_and_a_difference_can_be_ignored() {
    let lab = Lab::new(shop);
    let script = r#"
        fn compare(leader, follower) {
            if leader.screen.activity.ends_with("Till") { fail(leader, "My own rule"); }
            if leader.screen.activity.ends_with("Cart") { return true; }
        }
        fn ignore(difference) { difference.kind == "navigation" }
    "#;
    let ran = lab.run(&format!("{OLD_AND_NEW} --hooks {}", lab.file("hooks.rhai", script)));
    assert_eq!(briefs(&ran), ["assertion Till", "crash Till"]);
}

#[test]
fn a_hook_that_loops_or_throws_ends_the_run() {
    let lab = Lab::new(shop);
    for (body, words) in
        [("loop {}", "did not end within"), ("throw \"no\"", "no (line 1"), ("sleep(99)", "cannot sleep")]
    {
        let hooks = lab.file("hooks.rhai", &format!("fn after_step(step) {{ if step.number == 3 {{ {body} }} }}"));
        let ran = lab.run(&format!("-d sim:28 --hooks {hooks}"));
        assert_eq!(ran.ruling.extent.steps, 3);
        assert!(
            matches!(ran.only_gap(), Gap::Trouble(summary) if summary.contains("`after_step`") && summary.contains(words))
        );
    }
}

#[test]
fn the_strategy_none_only_watches() {
    let ran = Lab::new(shop).run("-d sim:28 --strategy none --steps 4").is(Verdict::Pass);
    assert_eq!(ran.times("waiting 1 s"), 3);
}

#[test]
fn until_ends_the_exploration_at_an_activity() {
    let ran = Lab::new(shop).run("-d sim:28 --until Store");
    assert!(ran.record.steps.last().unwrap().step.description.contains("Store") && ran.times("Hours") == 0);
}

#[test]
fn too_few_activities_mean_could_not_tell_unless_a_finding_fails_the_run() {
    let run = |kinds: &str| Lab::new(shop).run(&format!("-d sim:35 --min-activities 9 --fail-on {kinds}"));
    assert!(matches!(run("text").only_gap(), Gap::TooFewActivities { wanted: 9 }));
    run("anr,crash").is(Verdict::Fail);
}

#[test]
fn a_resumed_run_knows_what_is_left_to_try() {
    let lab = Lab::new(shop);
    let resume =
        |earlier: &Ran, flags: &str| lab.run(&format!("-d sim:28 --resume {}{flags}", earlier.folder.path().display()));
    let half = lab.run("-d sim:28 --steps 5");
    let resumed = resume(&half, " --steps 1");
    let untried = |ran: &Ran| ran.record.explorations[0].untried;
    assert!(untried(&half) > 0 && untried(&resumed) == untried(&half));
    let rest = resume(&resumed, "");
    assert_eq!((untried(&rest), half.times("Hours") + rest.times("Hours") > 0), (0, true));
}

#[test]
fn a_hooks_assertion_replays_until_the_hook_no_longer_fails() {
    let lab = Lab::new(shop);
    let hooks = |text: &str| {
        let script = format!(
            r#"fn after_step(step) {{ if step.devices[0].screen?.has("{text}") == true {{ fail(step.devices[0], "No"); }} }}"#
        );
        format!("-d sim:28 --hooks {}", lab.file("hooks.rhai", &script))
    };
    let repro = lab.run(&hooks("12.50")).repro();
    lab.perform(&hooks("12.50"), Some(&repro)).is(Verdict::Fail);
    lab.perform(&hooks("never"), Some(&repro)).is(Verdict::Pass);
}

#[test]
fn a_strategy_sends_the_manifests_intents_that_it_is_meant_to() {
    let mut lab = Lab::new(shop);
    let to = |activity: &str| Intent { component: Some(activity.into()), ..Intent::link("shop://door") };
    lab.declared.deep_links = vec![to("Linked")];
    lab.declared.activity_intents = vec![to("Shared")];
    lab.declared.broadcasts = vec![to("Bell")];
    for (flags, expected) in [
        ("exhaustive", &["Linked"][..]),
        ("exhaustive --no-deep-links", &[]),
        ("static", &["Bell", "Linked", "Shared"]),
        ("dynamic", &["Bell", "Linked", "Shared"]),
        ("utg_dynamic", &["Bell", "Linked", "Shared"]),
    ] {
        let ran = lab.run(&format!("-d sim:28 --steps 60 --strategy {flags}"));
        let sent = ran.record.steps.iter().filter_map(|step| match &step.step.action {
            Action::Start { intent } | Action::Broadcast { intent } => intent.component.as_deref(),
            _ => None,
        });
        assert_eq!(sent.unique().sorted().collect_vec(), expected, "{flags}");
    }
}
