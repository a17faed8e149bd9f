//! `cmd location` and `dumpsys location`.

use std::collections::BTreeMap;

use itertools::Itertools;
use lockstep::device::environment::Item;

use crate::phone::System;
use crate::shell::Process;

/// By name: whether each is enabled, and its latitude and longitude.
pub type TestProviders = BTreeMap<String, (bool, Option<(f64, f64)>)>;

pub fn run(process: &Process<'_>, args: &[&str]) -> u8 {
    let mut system = process.phone.system();
    match args {
        ["is-location-enabled"] => process.say(&system.settings["location"]),
        ["set-location-enabled", state @ ("true" | "false")] => {
            system.settings.insert("location".into(), state.to_string());
            0
        }
        ["providers", ..] if system.settings.get("appop MOCK_LOCATION").is_none_or(|mode| mode != "allow") => {
            process.fail("java.lang.SecurityException: android from uid 2000 not allowed to perform MOCK_LOCATION")
        }
        ["providers", verb, name, options @ ..] => {
            let providers = &mut system.test_providers;
            match (*verb, options, providers.get_mut(*name)) {
                ("add-test-provider", [], _) => drop(providers.insert(name.to_string(), (false, None))),
                ("remove-test-provider", [], _) => drop(providers.remove(*name)),
                ("set-test-provider-enabled", [state], Some((enabled, _))) => *enabled = *state == "true",
                ("set-test-provider-location", ["--location", degrees], Some((_, place))) => {
                    *place = degrees.split(',').filter_map(|degrees| degrees.parse().ok()).collect_tuple();
                }
                _ => return process.fail(format!("java.lang.IllegalArgumentException: {name} is not a test provider")),
            }
            0
        }
        _ => process.fail(format!("Unknown command: {}", args.first().unwrap_or(&""))),
    }
}

pub fn dump(system: &System) -> String {
    let providers = system.test_providers.iter().map(|(name, (_, place))| {
        let fix = |(north, east)| format!("Location[{name} {north:.6},{east:.6} hAcc=100.0 et=+2m4s mock]");
        format!("\n    {name} provider [mock]:\n      last mock location={}", place.map_or("null".into(), fix))
    });
    format!("Location Manager State:{}", providers.format(""))
}

/// Where an app would find itself.
pub fn position(system: &System) -> Option<Item> {
    let (true, Some((latitude, longitude))) = *system.test_providers.get("gps")? else { return None };
    (system.settings["location"] == "true").then_some(Item::Position { latitude, longitude })
}
