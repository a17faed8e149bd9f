//! The first run that a user makes.

use crate::EXAMPLE;
use crate::common::{SHOP_FINDINGS, SHOP_IDS};

#[test]
fn with_no_device_attached_it_names_the_planted_bugs_and_writes_every_output() {
    let run = EXAMPLE.clone().says("simulated ones: sim:28 and sim:35").says("FLAG_IMMUTABLE");
    let run = run.says("Android's rule (missing-api)");
    assert_eq!(run.findings(), SHOP_FINDINGS);
    let results = run.results();
    assert_eq!(run.ids(), SHOP_IDS);
    let first = &results["runs"][0];
    assert_eq!((&results["verdict"], &first["exhausted"]), (&"fail".into(), &true.into()));
    assert!(first["notes"].to_string().contains("Varies on one device too: The text #visitors"));
    for finding in first["findings"].as_array().unwrap() {
        assert_eq!(finding["confirmed"], true);
        assert_eq!(finding["actions"].as_array().unwrap().len(), 2, "each bug is two taps from the start");
        assert!(run.result_dir.join(finding["repro"].as_str().unwrap()).is_file());
    }
    assert!(run.read("results.log").contains("shop-1.apk FAILED (3) on sim:35, try: 0\n"));
    let file = |name: &str| run.read(&format!("org.lockstep.shop/0/{name}"));
    assert_eq!(file("uis_traversed.log").lines().count() as u64, first["steps"]);
    assert!(file("uis_traversed_sim_28.log").contains("\norg.lockstep.shop.CatalogActivity___button"));
    assert!(file("adb_logcat_sim_28.log").contains("E AndroidRuntime: FATAL EXCEPTION: main"));
    assert!(file("adb_logcat.log").contains("on sim:35: tapping button \"Remind me tomorrow\""));
    graphviz_rust::parse(&file("ui_graph.log")).unwrap();
    roxmltree::Document::parse(&file("ui_graph_sim_35.svg")).unwrap();
}
