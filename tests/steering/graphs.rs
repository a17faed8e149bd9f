use std::fs;

use serde_json::Value;

use crate::common::{Finished, Workspace, repository, shop, test_app};
use crate::{SCRIPTED, activities};

fn first(run: &Finished, field: &str) -> Value {
    run.results()["runs"][0][field].clone()
}

#[test]
fn a_resumed_run_repeats_no_finished_work_even_after_a_kill() {
    let workspace = Workspace::new();
    let explore = |flags: &[&str]| workspace.run([&shop(1), "-d", "sim:30"].iter().chain(flags));
    let half = explore(&["--steps", "20"]).exits(0);
    let journal = half.result_dir.join("org.lockstep.shop/0/journal.jsonl");
    let whole = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, &whole[..whole.find("{\"event\":\"explored\"").unwrap() + 5]).unwrap();

    let rest = explore(&["--resume", half.result_dir.to_str().unwrap(), "--save-graph", "shop.json"]).exits(0);
    assert_eq!((first(&rest, "exhausted"), first(&rest, "untried_actions")), (true.into(), 0.into()));
    let nothing = explore(&["--resume", "shop.json"]).exits(0).says("This run resumes from");
    assert_eq!((first(&nothing, "steps"), first(&nothing, "exhausted")), (1.into(), true.into()));

    workspace
        .run([&test_app("doors", &[]), "-d", "sim:30", "--resume", "shop.json"])
        .exits(2)
        .says("is of org.lockstep.shop");
    workspace
        .write("other.json", "{}")
        .run([&shop(1), "--resume", "other.json"])
        .exits(2)
        .says("not a graph that Lockstep saved");
}

#[test]
fn devices_that_share_a_graph_each_do_a_part_of_it() {
    let run = Workspace::new().run([&shop(1), "-d", "sim:30", "-d", "sim:30", "--share-graph"]).exits(0);
    assert_eq!((first(&run, "exhausted"), first(&run, "untried_actions")), (true.into(), 0.into()));
    assert_eq!(activities(&run).len(), 6);
    // Nothing lies behind this button, so no device needs it on its way to anywhere.
    assert_eq!(run.read("org.lockstep.shop/0/uis_traversed.log").matches("\"Remind me tomorrow\"").count(), 1);
}

#[test]
fn page_tests_pass_on_the_app_and_fail_where_a_page_is_gone() {
    let workspace = Workspace::new().env("LOCKSTEP_PASSWORD", "lockstep");
    let run = &*SCRIPTED;
    let pages = |flags: &[&str]| workspace.run(["pages", run.result_dir.to_str().unwrap()].iter().chain(flags));
    let listed = pages(&["--out", "pages"]).exits(0).stdout;
    assert_eq!(listed.lines().count() as u64, first(run, "screens"));
    for id in listed.lines() {
        let tree: Value =
            serde_json::from_slice(&fs::read(workspace.path(&format!("pages/{id}.json"))).unwrap()).unwrap();
        assert_eq!(format!("{}_{}", tree["activityName"].as_str().unwrap(), tree["treeStructureHash"]), id);
        assert!(image::open(workspace.path(&format!("pages/{id}.png"))).is_ok());
    }
    let page = |activity: &str| listed.lines().find(|id| id.starts_with(activity)).unwrap();
    pages(&["--reach", "Nowhere_1"]).exits(2).says("there is no page `Nowhere_1`");
    // The account's shortest path leaves out the typing, so this also tries the way that was really walked.
    pages(&["--reach", page("Checkout"), "--reach", page("Account"), "--out", "two"]).exits(0).says("(2 steps)");
    workspace.run(["replay", "two", "-d", "sim:34"]).exits(0);

    let covering = pages(&["--reach", "all", "--out", "all"]).exits(0).stdout;
    assert!(covering.lines().count() <= 3, "{covering}");
    let tests: String = workspace
        .path("all")
        .read_dir()
        .unwrap()
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    assert!(listed.lines().all(|id| tests.contains(id)));
    workspace.run(["replay", "all"]).exits(0);
    workspace.run(["replay", "all", "--apk", &shop(2)]).exits(1).says("is not reached");
}

/// These files are never written again: a failure here means that users' files broke too.
#[test]
fn a_graph_and_a_page_test_of_format_1_still_open() {
    let (workspace, app) = (Workspace::new(), test_app("doors", &[]));
    let [graph, page_test] =
        ["graph", "page_test"].map(|name| repository(&format!("tests/steering/format1/{name}.json")));
    let resumed = workspace.run([&app, "-d", "sim:30", "--resume", &graph]).exits(0).says("from 13 earlier steps");
    // The graph has every tap, and no swipe.
    assert!(!resumed.read("org.lockstep.doors/0/uis_traversed.log").contains("\ttap\t"));
    workspace.run(["pages", &graph, "--out", "pages"]).exits(0).says("Hall_Linked_-1048587643");
    workspace.run(["replay", &page_test, "--apk", &app]).exits(0);
}
