use std::fs;

use serde_json::Value;

use crate::common::{Workspace, test_app};
use crate::files_in;

const SETUP: &str = r#"
[[step]]
type = "Token"
secret = { a = "TOKEN_A", b = "TOKEN_B" }

[[step]]
type = "Password"
text = { a = "walrus-one", b = "walrus-two" }
"#;

#[test]
fn an_app_that_repeats_its_secrets_everywhere_gets_none_into_any_output() {
    let workspace =
        Workspace::new().env("TOKEN_A", "walrus/a b").env("TOKEN_B", "walrus&\"c").env("LOCKSTEP_PASSWORD", "walrus#9");
    workspace.write("setup.toml", SETUP);
    let app = test_app("leaky", &[]);
    let run =
        workspace.run([&app, "-d", "sim:30,name=a", "-d", "sim:30,name=b", "--setup", "setup.toml", "--coverage"]);
    let run = run.exits(1).says("•••••");
    assert_eq!(run.findings(), ["crash MainActivity a,b"]);
    assert!(run.read("org.lockstep.leaky/0/uis_traversed.log").contains("password into"), "the explorer typed one too");

    let files = files_in(&run.result_dir).into_iter();
    let files = files.map(|file| (file.display().to_string(), fs::read(run.result_dir.join(file)).unwrap()));
    for (name, bytes) in files.chain([("the terminal".into(), format!("{}{}", run.stdout, run.stderr).into())]) {
        assert!(!String::from_utf8_lossy(&bytes).to_lowercase().contains("walrus"), "{name} holds a secret");
    }

    // A picture is named after its pixels. Those of two devices with different secrets agree, so they show none.
    let journal = run.read("org.lockstep.leaky/0/journal.jsonl");
    let events = journal.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let pictures = events.map(|step| [0, 1].map(|device| step["outcomes"][device]["picture"].clone()));
    let pictures: Vec<_> = pictures.filter(|[a, _]| a.is_string()).collect();
    assert!(pictures.len() >= 3 && pictures.iter().all(|[a, b]| a == b), "{pictures:?}");
}
