//! Each platform rule on both sides of its boundary. benches/platform_rules.rs tries every level.

mod cases;
#[path = "../common/mod.rs"]
mod common;

use cases::{Build, check, check_install, check_switching};

#[track_caller]
fn holds(build: Build, level: u32, target: u32) {
    let (_, wrong) = check(build, level, target);
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Also, with its rule suspended each case works, and then fails again.
#[track_caller]
fn holds_and_switches(build: Build, level: u32, target: u32) {
    let (_, wrong) = check_switching(build, level, target);
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn android_8_lacks_newer_apis_and_refuses_a_translucent_activitys_orientation() {
    holds_and_switches(Build::Broken, 26, 36);
}

#[test]
fn an_old_level_has_none_of_the_newer_rules_whatever_the_target() {
    holds(Build::Broken, 28, 36);
}

#[test]
fn android_11_has_its_own_rules_and_needs_no_autofill_service() {
    holds(Build::Broken, 30, 36);
}

#[test]
fn a_new_level_spares_an_app_with_an_old_target() {
    holds(Build::Broken, 36, 29);
}

#[test]
fn a_target_in_between_gets_the_rules_up_to_it() {
    holds(Build::Broken, 34, 33);
}

#[test]
fn raising_the_target_brings_every_rule_to_the_same_apk() {
    holds_and_switches(Build::Broken, 36, 36);
}

#[test]
fn the_corrected_twin_is_clean_where_every_rule_applies() {
    holds(Build::Fixed, 36, 36);
}

#[test]
fn undeclared_permissions_are_refused_and_predictive_back_can_be_chosen() {
    holds_and_switches(Build::Bare, 34, 31);
}

#[test]
fn a_filter_without_exported_stops_the_install_from_target_31() {
    assert_eq!(check_install(34, 30), None);
    assert_eq!(check_install(34, 31), None);
}
