//! What each case of the `rules` app must do on each level, and a way to find out what it does.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::host::Host;
use crate::common::test_app;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Broken,
    Fixed,
    /// Declares no permission, and opts in to predictive back.
    Bare,
}

struct Case {
    name: &'static str,
    /// From the device's level and the app's target.
    fails: fn(u32, u32) -> bool,
    /// Part of what the app logs, or of the root exception that it dies of.
    outcome: &'static str,
    rule: &'static str,
}

const fn case(name: &'static str, fails: fn(u32, u32) -> bool, outcome: &'static str, rule: &'static str) -> Case {
    Case { name, fails, outcome, rule }
}

/// Both the level and the target are at least `N`.
const fn from<const N: u32>(level: u32, target: u32) -> bool {
    level >= N && target >= N
}

const fn always(_: u32, _: u32) -> bool {
    true
}

const fn never(_: u32, _: u32) -> bool {
    false
}

const fn below<const N: u32>(level: u32, _: u32) -> bool {
    level < N
}

#[rustfmt::skip]
const BROKEN: &[Case] = &[
    case("NewMethod", below::<30>, "NoSuchMethodError: No interface method getCurrentWindowMetrics()Landroid/view/WindowMetrics; in class Landroid/view/WindowManager; or its super classes", "missing-api"),
    case("NewInheritedMethod", below::<31>, "NoSuchMethodError: No virtual method getAttributionSource()Landroid/content/AttributionSource; in class Lorg/lockstep/rules/Cases;", "missing-api"),
    case("NewClass", below::<31>, "ClassNotFoundException: Didn't find class \"android.os.VibratorManager\"", "missing-api"),
    case("NewField", below::<31>, "NoSuchFieldError: No static field SOC_MODEL of type Ljava/lang/String; in class Landroid/os/Build;", "missing-api"),
    case("NewJavaMethod", below::<35>, "NoSuchMethodError: No interface method removeFirst()Ljava/lang/Object; in class Ljava/util/List;", "missing-api"),
    case("NewJavaClass", below::<26>, "ClassNotFoundException: Didn't find class \"java.time.LocalDate\"", "missing-api"),
    case("OldJavaMethods", never, "", ""),
    case("FilledField", never, "", ""),
    case("Proxy", never, "", ""),
    case("HostClasses", never, "", ""),
    case("Exemptions", never, "", ""),
    case("PendingIntent", from::<31>, "IllegalArgumentException: org.lockstep.rules: Targeting S+", "pending-intent-mutability"),
    case("MutableImplicit", from::<34>, "IllegalArgumentException: org.lockstep.rules: Targeting U+", "mutable-implicit-intent"),
    case("Receiver", from::<34>, "SecurityException: org.lockstep.rules: One of RECEIVER_EXPORTED", "receiver-export"),
    case("Orientation", |level, target| level == 26 && target > 26, "IllegalStateException: Only fullscreen opaque activities", "translucent-orientation"),
    case("RequestedOrientation", |level, target| level == 26 && target > 26, "IllegalStateException: Only fullscreen activities", "translucent-orientation"),
    case("EdgeToEdge", from::<35>, "under the navigation bar", "edge-to-edge"),
    case("Back", from::<36>, "left the draft", "predictive-back"),
    case("Visibility", from::<30>, "no browser", "package-visibility"),
    case("Storage", from::<33>, "denied", "storage-permissions"),
    case("LegacyStorage", from::<30>, "scoped", "scoped-storage"),
    case("Notification", from::<33>, "dropped", "notification-permission"),
    case("ExactAlarm", |level, target| level >= 34 && target >= 33, "SecurityException: Caller org.lockstep.rules needs to hold", "exact-alarms"),
    case("Service", from::<34>, "MissingForegroundServiceTypeException: Starting FGS without a type", "foreground-service-type"),
    case("TypedService", from::<34>, "SecurityException: Starting FGS with type dataSync", "foreground-service-type"),
    case("Brace", always, "PatternSyntaxException: Syntax error in regexp pattern near index 7", "icu-patterns"),
    case("UnicodePattern", never, "", ""),
    case("Upsert", below::<30>, "SQLiteException: near \"ON\": syntax error", "sqlite-version"),
    case("ApacheHttp", from::<28>, "ClassNotFoundException: Didn't find class \"org.apache.http", "apache-http"),
    case("NonSdk", from::<29>, "NoSuchFieldException: No field mConstructorArgs", "non-sdk-interfaces"),
    case("Provider", from::<28>, "NoSuchAlgorithmException: The BC provider no longer", "bouncy-castle"),
    case("ZipPath", from::<34>, "ZipException: Invalid zip entry path: a/../b", "zip-paths"),
    case("MediaLimit", from::<30>, "IllegalArgumentException: Invalid token LIMIT", "media-query-limit"),
    case("SensorRate", from::<31>, "SecurityException: To use the sampling rate of 0", "sensor-rate"),
    case("FileUri", always, "FileUriExposedException", "file-uri-exposure"),
    case("LaxPolicies", never, "", ""),
    case("MainThreadNetwork", always, "NetworkOnMainThreadException", "main-thread-network"),
    case("Cleartext", from::<28>, "Cleartext HTTP traffic to backend.invalid not permitted", "cleartext"),
    case("SavedState", always, "TransactionTooLargeException", "transaction-size"),
    case("LargeIntent", always, "TransactionTooLargeException", "transaction-size"),
    case("Overlay", from::<26>, "WindowManager$BadTokenException", "overlay-type"),
    case("Bluetooth", from::<31>, "SecurityException: Need android.permission.BLUETOOTH_CONNECT", "bluetooth-permissions"),
    case("NetworkType", from::<30>, "SecurityException: getNetworkType", "phone-state-permissions"),
    case("Imei", from::<29>, "SecurityException: getDeviceId", "device-identifiers"),
    case("SaveToDownloads", below::<30>, "not saved", "storage-write-permission"),
    case("SaveToTop", from::<30>, "not saved", "scoped-storage"),
    case("Capture", from::<34>, "SecurityException: Starting FGS with type mediaProjection", "media-projection-consent"),
    case("Unexported", from::<34>, "ActivityNotFoundException", "unexported-targets"),
    case("CloseDialogs", from::<31>, "SecurityException: Permission Denial: android.intent.action.CLOSE_SYSTEM_DIALOGS", "close-system-dialogs"),
    case("LaterService", from::<26>, "Not allowed to start service", "background-services"),
    case("LaterForegroundService", from::<31>, "ForegroundServiceStartNotAllowedException", "background-foreground-services"),
    case("LaterActivity", |level, _| level >= 29, "nothing", "background-activities"),
    case("LaterTrampoline", from::<31>, "nothing", "notification-trampolines"),
    case("Channel", from::<26>, "dropped", "notification-channels"),
    case("Promise", from::<26>, "RemoteServiceException: Context.startForegroundService() did not then call", "foreground-service-promise"),
    case("ImplicitBroadcast", from::<26>, "nothing", "implicit-broadcasts"),
    case("Pin", |level, _| level >= 26, "ok", "shortcut-broadcast"),
];

#[rustfmt::skip]
const BARE: &[Case] = &[
    case("Back", |level, _| level >= 33, "left the draft", "predictive-back"),
    case("ExactAlarm", from::<31>, "SecurityException: Caller org.lockstep.rules needs to hold", "exact-alarms"),
    case("Service", from::<28>, "SecurityException: Permission Denial: startForeground", "foreground-service-permission"),
];

/// Runs every case on one device. Returns how many there were, and a line for each that went wrong.
pub fn check(build: Build, level: u32, target: u32) -> (usize, Vec<String>) {
    check_in_turn(&[&[]], build, level, target)
}

/// The same on one device with every rule, without all that can be suspended, and with every rule again.
pub fn check_switching(build: Build, level: u32, target: u32) -> (usize, Vec<String>) {
    let rules = BROKEN.iter().chain(BARE).map(|case| case.rule).filter(|rule| !["", "missing-api"].contains(rule));
    check_in_turn(&[&[], &rules.collect::<Vec<_>>(), &[]], build, level, target)
}

/// Each turn has the rules to suspend.
fn check_in_turn(turns: &[&[&str]], build: Build, level: u32, target: u32) -> (usize, Vec<String>) {
    let (variant, cases) = match build {
        Build::Broken => (None, BROKEN),
        Build::Fixed => (Some("fixed"), BROKEN),
        Build::Bare => (Some("bare"), BARE),
    };
    let (mut host, greeting) = boot(variant, level, target);
    assert!(greeting["release"].is_string(), "{greeting}");
    let switchable = greeting["switchable_rules"].as_array().unwrap();
    assert!(turns.concat().iter().all(|rule| switchable.contains(&json!(rule))), "{greeting}");
    let mut wrong = Vec::new();
    for (suspended, case) in turns.iter().cartesian_product(cases) {
        host.ask(json!({"op": "suspend_rules", "names": suspended}));
        let fails = build != Build::Fixed && (case.fails)(level, target) && !suspended.contains(&case.rule);
        let (outcome, rules) = if fails { (case.outcome, vec![case.rule]) } else { ("ok", vec![]) };
        let seen = run(&mut host, case.name);
        if !(if fails { seen.0.contains(outcome) } else { seen.0 == outcome }) || seen.1 != rules {
            let name = case.name;
            wrong.push(format!("{build:?} on {level}, target {target}: {name} gave {seen:?}, not {outcome} {rules:?}"));
        }
    }
    (turns.len() * cases.len(), wrong)
}

/// Whether a receiver with a filter and no `exported` is refused just where it should be.
pub fn check_install(level: u32, target: u32) -> Option<String> {
    let (_, greeting) = boot(Some("unexported"), level, target);
    let refusal = "INSTALL_PARSE_FAILED_MANIFEST_MALFORMED: org.lockstep.rules.Receiver: Targeting S+";
    let right = match greeting["refused"].as_str() {
        Some(cause) => from::<31>(level, target) && cause.contains(refusal) && cause.contains("Set android:exported"),
        None => !from::<31>(level, target) && greeting["release"].is_string(),
    };
    (!right).then(|| format!("installing on {level}, target {target} gave {greeting}"))
}

/// Every build targets 29, so any other target also tries the device's `target` option.
fn boot(variant: Option<&str>, level: u32, target: u32) -> (Host, Value) {
    let options = ["--target", "29"].into_iter().chain(variant.into_iter().flat_map(|name| ["--variant", name]));
    let apk = test_app("rules", &options.collect::<Vec<_>>());
    let device = if target == 29 { format!("sim:{level}") } else { format!("sim:{level},target={target}") };
    Host::boot(&apk, &device, &[])
}

/// The case's outcome, and the names of the rules that were reported.
fn run(host: &mut Host, name: &str) -> (String, Vec<String>) {
    host.ask(json!({"op": "clear"}));
    host.ask(json!({"op": "start", "intent": {"component": "org.lockstep.rules.Cases", "extras": {"case": name}}}));
    let mut seen = vec![host.ask(json!({"op": "observe"}))];
    let then = match name {
        "Back" => vec![json!({"op": "key", "code": 4})],
        _ if name.starts_with("Later") => {
            vec![
                json!({"op": "key", "code": 3}),
                json!({"op": "wait", "ms": 100_000}),
                json!({"op": "enter", "entry": {"by": "notification"}}),
            ]
        }
        _ => Vec::new(),
    };
    if !then.is_empty() {
        then.into_iter().for_each(|request| drop(host.ask(request)));
        seen.push(host.ask(json!({"op": "observe"})));
    }
    let all = |field: &'static str| seen.iter().flat_map(move |seen| seen[field].as_array().into_iter().flatten());
    let log = || all("log").flat_map(Value::as_str).flat_map(lockstep::logcat::Line::parse);
    let mut thrown = log().filter(|line| line.tag == "AndroidRuntime").filter_map(|line| {
        let headline = line.message.trim_start_matches("Caused by: ");
        ["java.", "android."].iter().find_map(|package| headline.strip_prefix(package))
    });
    let outcome = thrown.next_back().or_else(|| log().find(|line| line.tag == "Case").map(|line| line.message));
    let outcome = outcome.map_or_else(|| format!("nothing {:?}", all("limits").collect::<Vec<_>>()), String::from);
    let mut rules: Vec<String> = all("rules").map(|rule| rule["name"].as_str().unwrap().to_owned()).collect();
    rules.dedup();
    (outcome, rules)
}
