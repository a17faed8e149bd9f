//! `settings`, `wm`, and the services behind dark mode and an app's locale.

use crate::Quirk;
use crate::shell::Process;

fn get(process: &Process<'_>, key: &str) -> Option<String> {
    process.phone.system().settings.get(key).cloned()
}

async fn set(process: &Process<'_>, key: String, value: Option<&str>) -> u8 {
    match value {
        Some(value) => process.phone.system().settings.insert(key, value.into()),
        None => process.phone.system().settings.remove(&key),
    };
    process.phone.reconfigure().await;
    0
}

pub async fn stored(process: &Process<'_>, args: &[&str]) -> u8 {
    match args {
        ["get", table, key] => process.say(get(process, &format!("{table} {key}")).unwrap_or("null".into())),
        ["put" | "delete", ..] if process.phone.has(Quirk::SettingsBlocked) => process
            .fail("java.lang.SecurityException: Permission denial: writing to settings requires WRITE_SECURE_SETTINGS"),
        ["put", table, key, value] => set(process, format!("{table} {key}"), Some(value)).await,
        ["delete", table, key] if process.api > 21 => {
            set(process, format!("{table} {key}"), None).await + process.say("Deleted 1 rows")
        }
        _ => process.fail(format!("Invalid command: {}", args.first().unwrap_or(&""))),
    }
}

pub async fn wm(process: &Process<'_>, args: &[&str]) -> u8 {
    match args {
        [name @ ("size" | "density"), value @ ..] => {
            let ([width, height], density) = process.phone.stage.lock().await.panel();
            let physical = if *name == "size" { format!("{width}x{height}") } else { density.to_string() };
            let key = format!("wm {name}");
            if let [value] = value {
                return set(process, key, Some(*value).filter(|value| *value != "reset" && *value != physical)).await;
            }
            process.say(format!("Physical {name}: {physical}"));
            get(process, &key).map_or(0, |value| process.say(format!("Override {name}: {value}")))
        }
        ["dismiss-keyguard"] if process.api >= 23 => {
            let mut system = process.phone.system();
            system.locked &= system.asleep || process.phone.has(Quirk::Locked);
            0
        }
        _ => process.fail(format!("Error: unknown command '{}'", args.first().unwrap_or(&""))),
    }
}

pub async fn night(process: &Process<'_>, args: &[&str]) -> u8 {
    if let [mode @ ("yes" | "no" | "auto")] = args {
        set(process, "night".into(), Some(mode)).await;
    }
    process.say(format!("Night mode: {}", get(process, "night").unwrap_or_default()))
}

pub async fn locale(process: &Process<'_>, args: &[&str]) -> u8 {
    let [verb, package, options @ ..] = args else { return process.fail("Error: no package specified") };
    if !process.phone.stage.lock().await.apps.contains_key(*package) {
        return process.say(format!("Unknown package {package} for userId 0"));
    }
    let key = format!("locale {package}");
    match (*verb, options) {
        ("get-app-locales", []) => {
            process.say(format!("Locales for {package} for user 0 are [{}]", get(process, &key).unwrap_or_default()))
        }
        ("set-app-locales", []) => set(process, key, None).await,
        ("set-app-locales", ["--locales", locales]) => set(process, key, Some(locales)).await,
        _ => process.fail(format!("Unknown command: {verb}")),
    }
}
