//! Leading, following, confirming and shrinking.

use std::sync::atomic::{AtomicU32, Ordering};

use itertools::Itertools;

use super::{Lab, OLD_AND_NEW, Ui};
use crate::journal::{NoteKind, Status};
use crate::model::{Kind, Lack, Severity};
use crate::verdict::{Gap, Verdict};

fn shop(ui: &mut Ui) {
    match ui.screen().as_str() {
        "Home" => ["About", "Cart"].into_iter().for_each(|screen| ui.link(screen)),
        "Cart" => {
            let more = ui.button("Add").into();
            let items = ui.count("items", more);
            ui.text("total", format!("Total {}.50", items * if ui.is_new() { 13 } else { 12 }));
        }
        _ => ui.text("about", "A shop"),
    }
}

#[test]
fn like_devices_pass_and_say_how_much_was_covered() {
    let ran = Lab::new(shop).run("-d sim:28 -d sim:30").is(Verdict::Pass);
    assert_eq!((ran.ruling.extent.screens, ran.ruling.extent.untried_actions), (3, Some(0)));
}

#[test]
fn a_difference_is_confirmed_once_with_its_shortest_path_and_a_lasting_id() {
    for flags in ["--strategy random --seed 3", "--batch 2 -d sim:34"] {
        let ran = Lab::new(shop).run(&format!("{OLD_AND_NEW} {flags}")).is(Verdict::Fail);
        let finding = ran.only_finding();
        assert_eq!((finding.status, finding.cause.id.as_str()), (Status::Confirmed, "a78cc9cd"));
        let steps = finding.path.iter().map(|step| &step.description).collect_vec();
        assert_eq!(steps, ["starting the app", r#"tapping button "Cart""#, r#"tapping button "Add""#]);
        assert_eq!(finding.devices.len(), ran.record.header.devices.len() - 1);
    }
}

#[test]
fn the_same_seed_gives_the_same_actions() {
    let actions = |seed: u32| {
        let ran = Lab::new(shop).run(&format!("-d sim:35 --strategy random --seed {seed}"));
        ran.record.steps.into_iter().map(|step| step.step.description).collect_vec()
    };
    assert_eq!(actions(1), actions(1));
    assert_ne!(actions(1), actions(2));
}

#[test]
fn a_steady_failure_shows_beside_a_random_number_and_the_number_alone_is_noise() {
    let lab = Lab::new(|ui| {
        ui.text("order", format!("Order {} {}", ui.random % 90_000, if ui.is_new() { "failed" } else { "placed" }))
    });
    let ran = lab.run(OLD_AND_NEW).is(Verdict::Fail);
    assert_eq!(ran.only_finding().cause.values, ["Order … placed", "Order … failed"]);
    assert!(ran.only_finding().other_values.is_empty());
    lab.run(&format!("{OLD_AND_NEW} {}", lab.accept(&ran))).is(Verdict::Pass);
    let twins = lab.run("-d sim:35 -d sim:35").is(Verdict::Pass);
    assert_eq!(twins.record.findings[0].status, Status::Noise);
}

#[test]
fn random_words_are_noise() {
    let tips = ["Drink water", "Sleep well", "Drink less coffee", "Walk", "Read a book", "Sleep early", "Call home"];
    Lab::new(move |ui| ui.text("tip", format!("Tip: {}", tips[ui.random as usize % tips.len()])))
        .run(OLD_AND_NEW)
        .is(Verdict::Pass);
}

#[test]
fn a_first_sighting_that_does_not_come_back_hides_no_later_value() {
    let draws = AtomicU32::new(0);
    let lab = Lab::new(move |ui| {
        let more = ui.button("Pay").into();
        let is_cold = ui.is_new() && draws.fetch_add(1, Ordering::Relaxed) < 8;
        let state = match ui.count("paid", more) {
            0 if is_cold => "Warming up",
            0 => "Ready",
            _ if ui.is_new() => "Declined",
            _ => "Paid",
        };
        ui.text("state", state);
    });
    let ran = lab.run(OLD_AND_NEW);
    assert_eq!(ran.only_finding().cause.values, ["Paid", "Declined"]);
    assert!(ran.record.steps.iter().any(|step| step.number == 1 && step.outcomes[0].state != step.outcomes[1].state));
}

#[test]
fn one_element_on_two_screens_of_one_activity_is_two_findings() {
    let lab = Lab::new(|ui| {
        let is_second = ui.count("page", 0) > 0;
        ui.text("title", if is_second { "Receipt" } else { "Basket" });
        ui.text(
            "amount",
            [["Sum: four", "Sum: five"], ["Paid in full", "Paid in part"]][usize::from(is_second)]
                [usize::from(ui.is_new())],
        );
        if is_second {
            ui.text("thanks", "Thank you");
        } else if ui.button("Pay") {
            ui.count("page", 1);
        }
    });
    let ran = lab.run(OLD_AND_NEW);
    let found =
        ran.findings().iter().map(|finding| (finding.screen_name(), finding.cause.values[1].as_str())).collect_vec();
    assert_eq!(found, [("Basket", "Sum: five"), ("Receipt", "Paid in part")]);
}

#[test]
fn a_crash_beside_a_limit_is_a_crash_and_a_death_by_a_limit_is_none() {
    let lab = Lab::new(|ui| match ui.screen().as_str() {
        "Home" => ["Help", "Game", "About"].into_iter().for_each(|screen| ui.link(screen)),
        "Help" => {
            ui.web_view();
            ui.crash("NullPointerException");
        }
        "Game" => {
            ui.lack(Lack::Native);
            ui.crash("UnsatisfiedLinkError");
        }
        _ => ui.text("about", "A shop"),
    });
    let ran = lab.run(OLD_AND_NEW).is(Verdict::Fail);
    assert!(ran.only_finding().summary.contains("NullPointerException"));
    assert_eq!(ran.only_finding().devices, [0, 1]);
}

#[test]
fn a_rule_is_named_only_when_the_finding_goes_away_without_it() {
    let lab = Lab::new(|ui| {
        if ui.button("Scan") && (ui.is_refused_by("bystander") | ui.is_new()) && ui.is_refused_by("culprit") {
            ui.crash("SecurityException");
        }
    });
    let ran = lab.run(OLD_AND_NEW);
    assert_eq!(ran.only_finding().rules.iter().map(|rule| &rule.name).collect_vec(), ["culprit"]);
}

#[test]
fn a_suspect_that_no_replay_reaches_keeps_the_run_from_passing() {
    let taps = AtomicU32::new(0);
    let lab = Lab::new(move |ui| match ui.screen().as_str() {
        // As a voucher does that a backend takes once.
        "Home" if taps.load(Ordering::Relaxed) < 2 => {
            if ui.button("Redeem") {
                taps.fetch_add(1, Ordering::Relaxed);
                ui.open("Prize");
            }
        }
        "Home" => ui.text("used", "Used up"),
        _ => ui.text("prize", if ui.is_new() { "A pen" } else { "A car" }),
    });
    assert!(matches!(lab.run(OLD_AND_NEW).only_gap(), Gap::Unjudged { suspects: 1, .. }));
}

#[test]
fn fail_on_broken_passes_what_has_only_changed() {
    let lab = Lab::new(|ui| {
        ui.text("title", "Settings");
        ui.text("sound", "Sound");
        if ui.is_new() {
            ui.text("colour", "Dynamic colour");
        }
    });
    assert_eq!(lab.run(OLD_AND_NEW).is(Verdict::Fail).only_finding().cause.kind, Kind::Extra);
    lab.run(&format!("{OLD_AND_NEW} --fail-on broken")).is(Verdict::Pass);
    Lab::new(|ui| ui.crash("Error")).run(&format!("{OLD_AND_NEW} --fail-on text,broken")).is(Verdict::Fail);
}

#[test]
fn dropped_log_lines_are_counted_in_a_note() {
    let lab = Lab::new(|ui| {
        if ui.button("Go") {
            (0..1000).for_each(|_| ui.log(format!("I Chatty: {}", "x".repeat(1014))));
        }
    });
    let ran = lab.run("-d sim:35 --steps 2").is(Verdict::Pass);
    let is_it = |note: &&crate::journal::Note| note.kind == NoteKind::NotRun && note.summary.contains("744 log lines");
    assert_eq!(ran.record.notes.iter().filter(is_it).count(), 1, "{:?}", ran.record.notes);
}

#[test]
fn a_crash_that_the_new_build_has_lost_is_changed_and_one_that_it_has_gained_is_broken() {
    let severity = |crashing: u64| {
        let lab = Lab::new(move |ui| {
            if ui.button("Pay") && ui.version == crashing {
                ui.crash("IllegalStateException");
            }
        });
        lab.run("-d sim:35 --against new.apk").only_finding().severity()
    };
    assert_eq!([severity(1), severity(2)], [Severity::Changed, Severity::Broken]);
}

#[test]
fn a_finding_names_every_level_that_has_it_whichever_leads_and_in_any_batch() {
    let lab = Lab::new(|ui| {
        if ui.button("Buzz") && ui.api < 30 {
            ui.crash("NoSuchMethodError");
        }
        if ui.button("Remind") && ui.is_new() {
            ui.crash("IllegalArgumentException");
        }
    });
    for levels in ["30 35 25 28 36", "36 35 28 25 30"] {
        let ran = lab.run(&format!("-d sim:{} --batch 2", levels.replace(' ', " -d sim:")));
        let level = |&device: &usize| ran.record.header.devices[device].info.api;
        let levels = ran.findings().into_iter().map(|it| it.devices.iter().map(level).sorted().collect_vec());
        assert_eq!(levels.sorted().collect_vec(), [[25, 28], [35, 36]]);
    }
}

#[test]
fn a_level_that_has_the_leaders_own_fault_is_in_its_range() {
    let lab = Lab::new(|ui| match ui.screen().as_str() {
        "Home" if ui.is_new() => _ = ui.button("Website"),
        "Home" => ui.link("Website"),
        _ => ui.text("page", "Opening hours"),
    });
    assert_eq!(lab.run("-d sim:36 -d sim:35 -d sim:28").only_finding().devices, [0, 1]);
}

#[test]
fn a_crash_is_tried_by_its_shortest_path_on_a_device_that_never_got_that_far() {
    let lab = Lab::new(|ui| {
        if ui.button("Back up") && ui.is_new() {
            ui.crash("SecurityException");
        }
        // No shortcut through the graph leads here, since the first tap changes nothing on the screen.
        let taps = ui.button("Float").into();
        if ui.count("taps", taps) == 2 {
            ui.crash("BadTokenException");
        }
    });
    let flow = lab.file("a.yaml", "appId: a\n---\n- tapOn: Back up\n- tapOn: Float\n- tapOn: Float");
    let ran = lab.run(&format!("{OLD_AND_NEW} --flow {flow}"));
    let devices = ran.findings().into_iter().map(|finding| finding.devices.clone());
    assert_eq!(devices.sorted().collect_vec(), [vec![0, 1], vec![1]]);
}

#[test]
fn a_hang_is_confirmed_as_a_crash_is() {
    let ran = Lab::new(|ui| {
        if ui.button("Go") {
            ui.hang();
        }
    })
    .run("-d sim:30");
    assert_eq!((ran.only_finding().cause.kind.name(), ran.only_finding().status), ("anr", Status::Confirmed));
}
