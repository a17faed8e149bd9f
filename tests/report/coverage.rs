//! `--coverage` and `lockstep score`.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Finished, Workspace, test_app};
use crate::{EXAMPLE, RELEASES, SHOP_RUN};

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// Such as `Cart.add`.
fn name(code: &Value) -> String {
    format!("{}.{}", code["class"].as_str().unwrap().rsplit('.').next().unwrap(), code["method"].as_str().unwrap())
}

fn finding(run: &Finished, kind: &str, activity: &str) -> Value {
    let is_it = |finding: &&Value| finding["kind"] == kind && finding["activity"].as_str().unwrap().ends_with(activity);
    items(&run.results()["runs"][0]["findings"]).find(is_it).unwrap().clone()
}

/// The fields of each line with this tag.
fn logged(log: &str, tag: &str) -> Vec<Vec<String>> {
    let messages = log.lines().filter_map(|line| line.split_once(&format!(" I {tag}: ")));
    messages.map(|(_, message)| message.split(";;").map(String::from).collect()).collect()
}

#[test]
fn a_known_path_runs_exactly_the_expected_code_and_other_runs_are_scored_against_it() {
    let workspace = Workspace::new();
    let repro = EXAMPLE.result_dir.join(finding(&EXAMPLE, "crash", "StoreActivity")["repro"].as_str().unwrap());
    let replay = workspace.run(["replay", repro.to_str().unwrap(), "--coverage"]).exits(1);
    let file = |name: &str| replay.read(&format!("{SHOP_RUN}/{name}"));
    let log = file("adb_logcat_sim_35.log");

    // The app starts, "Our store" is tapped, and then "Remind me tomorrow".
    let expected = "CatalogActivity.<init> ShopActivity.<init> Cart.<init> CatalogActivity.onCreate ShopActivity.setText \
        Product.<clinit> Product.<init> Product.values Product.showIn Product.money CatalogActivity$1.<init> \
        CatalogActivity.onResume Cart.size Cart.onCreate CatalogActivity.openStore ShopActivity.open \
        StoreActivity.<init> StoreActivity.onCreate StoreActivity.remindMe";
    let methods = logged(&log, "InstruAPK");
    assert_eq!(methods.iter().map(|line| format!("{}.{}", line[2], line[3])).join(" "), expected);
    let locations: Value = serde_json::from_str(&file("locations_sim_35.json")).unwrap();
    assert!(methods.iter().all(|line| line.len() == 7 && locations[&line[1]]["methodName"] == line[3]));
    let signature: Value = serde_json::from_str(&file("event_signature_sim_35.json")).unwrap();
    let handlers = signature.as_object().unwrap().values().map(|lines| items(lines).last().unwrap().as_str().unwrap());
    assert_eq!(
        handlers.map(|handler| handler.strip_prefix("org/lockstep/shop/").unwrap()).collect_vec(),
        ["CatalogActivity/onCreate", "CatalogActivity/openStore", "StoreActivity/onCreate", "StoreActivity/remindMe"]
    );
    let coverage = &replay.results()["runs"][0]["coverage"];
    assert_eq!((&coverage["methods_hit"], &coverage["methods_total"]), (&json!({"sim:35": 19}), &json!(58)));
    let device = &coverage["devices"]["sim:35"];
    assert_eq!(device["over_time"], json!([[1, 14], [2, 18], [3, 19]]));
    assert_eq!(device["classes"]["org.lockstep.shop.StoreActivity"], json!({"hit": 3, "total": 5}));
    assert_eq!(
        device["calls"],
        json!([{"kind": "file", "called": "org.lockstep.shop.Cart.getReadableDatabase", "caller": "org.lockstep.shop.Cart.size", "steps": [1]}])
    );

    let pivots = replay.result_dir.join(SHOP_RUN).join("event_signature_sim_35.json");
    let score = |run: &str| workspace.run(["score", pivots.to_str().unwrap(), run, "--json"]);
    let scores = |run: &str| serde_json::from_str::<Value>(&score(run).exits(0).stdout).unwrap();
    let explored = scores(EXAMPLE.result_dir.to_str().unwrap());
    assert_eq!((&explored[0]["device"], &explored[0]["nearest"]), (&"sim:28".into(), &4.into()));
    workspace.write("near.log", log.replace("StoreActivity/onCreate", "CartActivity/onCreate").replace('\n', " \r"));
    let near = &scores("near.log")[0];
    assert_eq!(json!([near["pivots"], near["pairs"], near["nearest"]]), json!([[1, 1, 0, 1], [true, false, false], 2]));
    workspace.write("empty.log", "");
    score("empty.log").exits(2).says("holds no events");
}

#[test]
fn a_branch_on_the_android_version_is_named_although_no_screen_shows_it() {
    let results = EXAMPLE.results();
    let differences = items(&results["runs"][0]["coverage"]["differences"]);
    assert_eq!(
        differences.map(|difference| format!("{} {}", name(difference), difference["on"])).collect_vec(),
        [r#"ProductActivity.buzzLikeKey ["sim:28"]"#, r#"ProductActivity.buzzToConfirm ["sim:35"]"#]
    );
    let place = &finding(&EXAMPLE, "navigation", "StoreActivity")["likely_place"];
    assert_eq!(items(&place["handlers"]).map(name).collect_vec(), ["StoreActivity.openWebsite"]);
}

#[test]
fn between_releases_a_finding_names_its_code_and_a_new_call_is_told() {
    let run = &*RELEASES;
    let only_on = &finding(run, "navigation", "StoreActivity")["likely_place"]["only_on"];
    assert_eq!(only_on.as_object().unwrap().keys().collect_vec(), ["sim:30"]);
    assert_eq!(
        items(&only_on["sim:30"]).map(name).collect_vec(),
        ["StoreActivity$Hours.<init>", "StoreActivity$Hours.onCreateDialog"]
    );
    assert_eq!(
        run.results()["runs"][0]["coverage"]["new_calls"],
        json!([{"kind": "clipboard", "called": "android.content.ClipboardManager.getPrimaryClip", "caller": "org.lockstep.shop.CheckoutActivity.onCreate"}])
    );
    let page = run.read("report.html");
    assert!(page.contains(">StoreActivity$Hours.onCreateDialog</code>") && page.contains(">new</span>"));
}

#[test]
fn each_kind_of_sensitive_call_is_logged_without_its_payload() {
    let app = test_app("hazards", &["--variant", "nosy"]);
    let run = Workspace::new().run([&app, "-d", "sim:30", "--probes", "calls,handlers"]).exits(0);
    let log = run.read("org.lockstep.hazards/0/adb_logcat_sim_30.log");
    assert_eq!(
        logged(&log, "LockstepCall").iter().map(|call| &call[0]).unique().join(" "),
        "file network sms phone location contacts clipboard crypto code"
    );
    assert!(!log.contains("the-payload") && !log.contains("InstruAPK"), "{log}");
    assert!(log.contains("org/lockstep/hazards/Hazard/onCheckedChanged"), "a listener is known by its interface");
}
