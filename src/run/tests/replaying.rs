//! A replay says that a bug is gone only when it is.

use itertools::Itertools;

use super::{Lab, OLD_AND_NEW};
use crate::device::DeviceSpec;
use crate::journal::repro::Repro;
use crate::verdict::{Gap, Verdict};

#[test]
fn a_bug_that_has_become_another_is_not_gone() {
    let mut lab = Lab::new(|ui| match (ui.screen().as_str(), ui.is_new().then_some(ui.version)) {
        ("Home", Some(4)) => _ = ui.button("Cart"),
        ("Home", Some(6)) => ui.text("closed", "Closed"),
        ("Home", _) => ui.link("Cart"),
        (_, version) => {
            ui.text("title", "Your cart");
            ui.text("footer", if version == Some(5) { "Prices may change" } else { "Prices include tax" });
            match version {
                Some(1) => ui.text("total", "Total 12.51"),
                Some(2) => ui.text("total", "Total 0.00"),
                Some(3) => {}
                _ => ui.text("total", "Total 12.50"),
            }
        }
    });
    let repro = lab.run(OLD_AND_NEW).repro();
    for (version, verdict) in
        [(1, Verdict::Fail), (2, Verdict::Fail), (3, Verdict::Fail), (4, Verdict::Fail), (5, Verdict::Pass)]
    {
        lab.version = version;
        lab.replay(&repro).is(verdict);
    }
    lab.version = 6;
    assert!(matches!(lab.replay(&repro).only_gap(), Gap::Trouble(_)));
}

#[test]
fn each_kind_of_difference_between_releases_replays() {
    let lab = Lab::new(|ui| match (ui.screen().as_str(), ui.version == 1) {
        ("Home", _) => ["Cart", "Store", "Product"].into_iter().for_each(|screen| ui.link(screen)),
        ("Cart", is_old) => ui.text("total", if is_old { "Total 12.50" } else { "Total 12.51" }),
        ("Store", is_old) if ui.button("Hours") && is_old => ui.open("Hours"),
        ("Product", is_old) => {
            ui.text("name", "Tea");
            ui.button("Add");
            _ = is_old && ui.button("Gift wrap");
        }
        (screen, _) => ui.text("title", screen.to_owned()),
    });
    let flags = "-d sim:30 --against new.apk";
    let ran = lab.run(flags);
    let kinds = ran.findings().into_iter().map(|finding| finding.cause.kind.name());
    assert_eq!(kinds.sorted().collect_vec(), ["missing", "navigation", "text"]);
    for finding in ran.findings() {
        let again = lab.perform(flags, Some(&Repro::of(&ran.record, finding).unwrap())).is(Verdict::Fail);
        assert_eq!(again.only_finding().cause.id, finding.cause.id);
    }
}

#[test]
fn a_stand_in_keeps_the_conditions_that_it_does_not_name() {
    let stand_in = |given: &str, recorded: &str| {
        given.parse::<DeviceSpec>().unwrap().standing_in_for(&recorded.parse().unwrap()).unwrap().text
    };
    assert_eq!(stand_in("sim:35", "sim:34,recreate=on,name=turning"), "sim:35,recreate=on");
    assert_eq!(stand_in("sim:35,night=off", "sim:34,night=on,font=2,target=36"), "sim:35,night=off,font=2.0,target=36");
    assert_eq!(stand_in("R5CT", "sim:34,night=on,target=36"), "R5CT,night=on");
    assert_eq!(stand_in("sim:35", "sim:28"), "sim:35");
}
