use crate::common::{Workspace, repository, shop};
use crate::{in_doors, logged, steps_signed_in};

#[test]
fn the_examples_hooks_sign_in_and_raise_an_assertion_when_that_fails() {
    let hooks = repository("example/sign-in.rhai");
    let run_with = |password: &str| {
        let workspace = Workspace::new().env("SHOP_PASSWORD", password);
        workspace.write("config.toml", "[[allow]]\nactivity = 'Catalog*'\n[[allow]]\nactivity = 'SignIn*'\n");
        workspace.run([&shop(1), "-d", "sim:30", "-d", "sim:30", "--steps", "30", "--hooks", &hooks])
    };
    assert!(steps_signed_in(&run_with("lockstep").exits(0)) > 0);
    let refused = run_with("hunter2-wrong").exits(1).says("The demo account was refused");
    assert_eq!(refused.findings(), ["assertion SignInActivity sim:30,sim:30#2"]);
    assert!(!refused.read("org.lockstep.shop/0/journal.jsonl").contains("hunter2"));
}

#[test]
fn hooks_see_every_device_and_their_assertion_is_confirmed_and_replays() {
    let workspace = Workspace::new();
    let script = r#"
        const WORD = "Shout";
        fn on_start(run) { this.steps = 0; print(`${run.package_name} on ${run.devices[1].api}`); }
        fn choose(screen) { if this.steps < 3 { tap(screen.find(["Knock", WORD][this.steps - 1])) } else { finish() } }
        fn after_step(step) {
            this.steps += 1;
            let last = step.devices[-1];
            if last.resources.cpu_ms != () && last.log.some(|line| line.contains("pressed Shout")) { fail(last, "It shouts"); }
        }
        fn on_finish(run) { print(`${this.steps} steps, ${run.findings.len()} finding`); }
    "#;
    workspace.write("hooks.rhai", script);
    let run = in_doors(&workspace, &["-d", "sim:34", "--hooks", "hooks.rhai"]).exits(1);
    assert_eq!(logged(&run, "sim_34"), ["pressed Knock", "pressed Shout"]);
    assert_eq!(run.findings(), ["assertion Hall sim:34"]);
    let first = &run.results()["runs"][0];
    assert_eq!(first["findings"][0]["confirmed"], true);
    let notes = first["notes"].to_string();
    assert!(notes.contains("org.lockstep.doors on 34") && notes.contains("3 steps, 1 finding"), "{notes}");
    let repro = run.result_dir.join(first["findings"][0]["repro"].as_str().unwrap());
    workspace.run(["replay", repro.to_str().unwrap()]).exits(1).says("It shouts");
}

#[test]
fn a_bad_hooks_file_is_refused_with_its_place_and_cause() {
    for (script, words) in [
        ("fn choose(screen) {\n  let = 1;\n}", "hooks.rhai: Expecting name of a variable (line 2"),
        ("fn choose() {}", "write the callback as `fn choose(screen)`"),
        ("fn after_stp(step) {}", "Did you mean `after_step`?"),
        (
            "fn choose(screen) {\n  secret(\"NO_SUCH_VARIABLE\");\n}",
            "line 2: the environment variable NO_SUCH_VARIABLE is not set",
        ),
        ("let a = 1;", "defines none of the callbacks"),
        ("import \"other\";\nfn choose(screen) {}", "line 1"),
        ("fn choose(screen) {}\nloop {}", "did not end within"),
    ] {
        let workspace = Workspace::new();
        workspace
            .write("hooks.rhai", script)
            .run([&shop(1), "-d", "sim:30", "--hooks", "hooks.rhai"])
            .exits(2)
            .says(words);
        assert!(!workspace.path("log").exists());
    }
}
