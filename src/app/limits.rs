//! Signs in an APK that the simulated device cannot run all of it.

use std::fs::File;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use zip::ZipArchive;

use super::App;
use super::open::entry_names;

const NATIVE_TOOLKITS: [(&str, &str); 7] = [
    ("libflutter.so", "Flutter"),
    ("libreactnativejni.so", "React Native"),
    ("libreactnative.so", "React Native"),
    ("libunity.so", "Unity"),
    ("libmonodroid.so", ".NET"),
    ("libgodot_android.so", "Godot"),
    ("libNativeScript.so", "NativeScript"),
];
const WEB_TOOLKITS: [(&str, &str); 2] =
    [("assets/www/cordova.js", "Cordova"), ("assets/capacitor.config.json", "Capacitor")];

pub(super) const PLAY_SERVICES: &str =
    "It uses Google Play services, of which only fonts and the position are simulated: try the rest on a real device.";

pub(super) fn in_files(apks: &[PathBuf]) -> Result<Vec<String>> {
    let mut entries = Vec::new();
    for apk in apks {
        entries.extend(entry_names(&ZipArchive::new(File::open(apk)?)?));
    }
    let libraries = entries.iter().filter(|entry| entry.starts_with("lib/") && entry.ends_with(".so"));
    let libraries = libraries.filter_map(|entry| entry.rsplit('/').next()).sorted().dedup().collect_vec();
    let mut limits = Vec::new();
    if let Some((_, toolkit)) = NATIVE_TOOLKITS.iter().find(|(library, _)| libraries.contains(library)) {
        limits.push(format!(
            "It is built with {toolkit}, whose native code the simulated device cannot run: use a real device over adb."
        ));
    } else if !libraries.is_empty() {
        limits.push(format!(
            "It has native libraries ({}). The simulated device runs all that does not call them; the rest needs a real device.",
            libraries.join(", ")
        ));
    }
    if let Some((_, toolkit)) = WEB_TOOLKITS.iter().find(|(file, _)| entries.iter().any(|entry| entry == file)) {
        limits.push(format!(
            "It is built with {toolkit}, and the simulated device does not render a WebView: use a real device over adb."
        ));
    }
    Ok(limits)
}

/// Reads all of the app's code, so it is kept out of `App::open`.
pub fn uses_web_view(app: &App) -> Result<bool> {
    // Libraries name WebView itself for a helper or two; only an app that shows one touches these.
    let sign = regex::bytes::Regex::new(
        "Landroid/webkit/(WebViewClient|WebSettings);|\x13loadDataWithBaseURL\0|\x07loadUrl\0",
    )?;
    app.any_dex(|code| sign.is_match(code))
}
