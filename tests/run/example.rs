use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::actions;
use crate::common::{SHOP_FINDINGS, SHOP_IDS, Workspace, repository, shop};

#[test]
fn the_prompt_asks_again_and_the_other_leader_finds_the_same_bugs() {
    let workspace = Workspace::new();
    let lockstep = workspace.command([&shop(1), "--steps", "80"]);
    let words = [lockstep.get_program()].into_iter().chain(lockstep.get_args()).map(|word| word.to_str().unwrap());
    let mut terminal = Command::new("script");
    terminal.args(["-qec", &shlex::try_join(words).unwrap(), "/dev/null"]).current_dir(workspace.path(""));
    terminal.envs(lockstep.get_envs().map(|(name, value)| (name, value.unwrap_or_default())));
    let mut terminal = terminal.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut shown = Vec::new();
    for (context, answer) in [("Which device leads?", "7\n"), ("give a number from 1 to 2", "sim:35\n")] {
        while !String::from_utf8_lossy(&shown).contains(context) {
            let mut byte = [0];
            terminal.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
            shown.push(byte[0]);
        }
        terminal.stdin.as_mut().unwrap().write_all(answer.as_bytes()).unwrap();
    }
    assert!(String::from_utf8_lossy(&shown).contains("Android 15 (API 35)"));
    let _keyboard = terminal.stdin.take();
    let run = workspace.finished(terminal.wait_with_output().unwrap()).exits(1);
    assert_eq!(run.results()["runs"][0]["devices"][0]["name"], "sim:35");
    assert_eq!(run.findings(), SHOP_FINDINGS);
    assert_eq!(run.ids(), SHOP_IDS);
}

#[test]
fn a_seed_repeats_its_actions() {
    let walk = || {
        let workspace = Workspace::new();
        workspace.write("config.toml", "\u{feff}RANDOM = true\r\nSteps = 40\r\n");
        let run = workspace.run([&shop(1), "-d", "sim:30", "--seed", "3"]).exits(0);
        assert_eq!(run.results()["runs"][0]["strategy"], "random");
        actions(&run, "org.lockstep.shop/0")
    };
    let first = walk();
    assert_eq!((first.len(), &first), (40, &walk()));
}

#[test]
fn two_releases_differ_until_that_is_accepted_or_fixed() {
    let workspace = Workspace::new();
    let compare = [&shop(1), "--against", &shop(2), "--device", "sim:30", "--steps", "85"];
    let run = workspace.run(compare).exits(1);
    let planted =
        ["missing ProductActivity sim:30#new", "navigation StoreActivity sim:30#new", "text CartActivity sim:30#new"];
    assert_eq!(run.findings(), planted);
    assert!(run.read("org.lockstep.shop/0/ui_graph_sim_30_new.log").contains("fillcolor=teal"));

    let repros = run.result_dir.join("org.lockstep.shop/0/repro");
    workspace
        .run(["replay", repros.to_str().unwrap(), &run.ids()[0], "--apk", &shop(1)])
        .exits(0)
        .says("no longer shows");

    // The old build's file now holds the new build, as when a pipeline refreshes its baseline.
    let repro = std::fs::read_to_string(repros.read_dir().unwrap().next().unwrap().unwrap().path()).unwrap();
    workspace.write("stale.json", repro.replace("shop-1.apk", "shop-2.apk"));
    workspace.run(["replay", "stale.json"]).exits(2).says("--baseline");
    workspace.run(["replay", "stale.json", "--baseline", &shop(1)]).exits(1).says("still shows");

    let result_dir = run.result_dir.to_str().unwrap();
    workspace.run(["accept", result_dir, "00000000"]).exits(2).says("has no finding `00000000`");
    workspace.run(["accept", result_dir]).exits(0).says("Added 3 findings");
    workspace.run(["accept", result_dir]).exits(0).says("Added 0 findings");
}

#[test]
fn an_upgrade_over_used_data_shows_the_missing_migration() {
    let workspace = Workspace::new();
    workspace.write("config.toml", "[[allow]]\nactivity = 'CatalogActivity'\n[[allow]]\nactivity = 'Cart*'\n");
    let run = workspace
        .run([
            &shop(1),
            "--against",
            &shop(2),
            "--upgrade",
            "--device",
            "sim:30",
            "--until",
            "CartActivity",
            "--no-confirm",
        ])
        .exits(1);
    assert!(run.findings().contains(&"crash CartActivity sim:30#new".into()), "{}", run.stdout);
    assert!(
        !actions(&run, "org.lockstep.shop/0").concat().contains("Add to cart"),
        "only the allowed activities are explored"
    );
}

#[test]
fn a_set_up_file_signs_every_device_in_and_keeps_its_secret() {
    let args = [&shop(1), "--steps", "1", "--setup", &repository("example/sign-in.toml"), "-d", "sim:28"];
    let run_with = |password: &str, followers: &[&str]| {
        Workspace::new().env("SHOP_PASSWORD", password).run([&args, followers].concat())
    };
    let signed_in = run_with("lockstep", &["-d", "sim:30"]).exits(0);
    assert_eq!(signed_in.read("org.lockstep.shop/0/uis_traversed.log").matches("AccountActivity").count(), 2);
    let refused = run_with("hunter2-wrong", &[]).exits(3).says("set-up step 5 failed");
    assert!(!refused.read("org.lockstep.shop/0/journal.jsonl").contains("hunter2"));
}

#[test]
fn a_maestro_flow_signs_in_and_its_failed_assertion_replays() {
    let workspace = Workspace::new();
    let flow = repository("example/sign-in.yaml");
    let refused =
        workspace.run([&shop(1), "-d", "sim:30", "-d", "sim:30", "--flow", &flow, "-e", "PASSWORD=hunter2"]).exits(1);
    let refused = refused.says("sign-in.yaml:12: something with text");
    assert_eq!(refused.findings(), ["assertion SignInActivity sim:30,sim:30#2"]);
    assert!(!refused.read("org.lockstep.shop/0/journal.jsonl").contains("hunter2"));
    workspace.run(["replay", &refused.ids()[0], "-e", "PASSWORD=lockstep"]).exits(0).says("1 of 1 flow passed");
}
