//! An app that signs in over HTTPS through OkHttp, and a server of this test's own whose data changes at every call.

use std::sync::{Arc, Mutex};

use axum::http::{Method, Uri};
use itertools::Itertools;
use serde_json::Value;
use walkdir::WalkDir;

use crate::common::{Finished, Workspace, test_app};

const PASSWORD: &str = "tr0ub4dor&3";
const TOKEN: &str = "c2VjcmV0LXRva2Vu";

/// Returns the value for `--backend`, and the requests that the server has seen.
fn server(runtime: &tokio::runtime::Runtime) -> (String, Arc<Mutex<Vec<String>>>) {
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let (choice, seen) =
        (format!("api.orders.test=http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Vec<_>>>::default());
    let log = seen.clone();
    let answer = move |method: Method, uri: Uri| async move {
        let mut log = log.lock().unwrap();
        log.push(format!("{method} {}", uri.path()));
        match uri.path() {
            "/sign-in" => format!(r#"{{"access_token": "{TOKEN}"}}"#),
            path => format!("Answer {} to {path}", log.len()),
        }
    };
    runtime.spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
    (choice, seen)
}

fn workspace() -> Workspace {
    let workspace = Workspace::new().env("ORDERS_PASSWORD", PASSWORD);
    workspace
        .write("setup.toml", "[[step]]\ntype = 'Password'\nsecret = 'ORDERS_PASSWORD'\n[[step]]\ntap = 'Sign in'\n");
    workspace
}

fn times_taken(run: &Finished, action: &str) -> usize {
    let journal = run.read("org.lockstep.orders/0/journal.jsonl");
    let steps =
        journal.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).filter(|line| line["event"] == "step");
    let steps = steps.filter(|step| step["description"].as_str().unwrap().to_lowercase().contains(action));
    steps.map(|step| step["number"].clone()).unique().count()
}

#[test]
fn every_device_gets_the_leaders_answers_and_no_secret_is_stored() {
    let (runtime, workspace) = (tokio::runtime::Runtime::new().unwrap(), workspace());
    let (backend, seen) = server(&runtime);
    let flags = "-d sim:28 -d sim:30 -d sim:35 --batch 2 --steps 10 --setup setup.toml --backend".split(' ');
    let run = workspace.run([test_app("orders", &[]).as_str()].into_iter().chain(flags).chain([&*backend])).exits(0);

    let calls = seen.lock().unwrap().iter().cloned().counts();
    assert_eq!(calls["POST /orders"], times_taken(&run, "\"order\""));
    assert_eq!(calls["GET /menu"], calls["POST /sign-in"]);
    assert!(run.read("org.lockstep.orders/0/journal.jsonl").contains(" to /hours"));
    let result = &run.results()["runs"][0];
    assert_eq!(result["requests"].as_array().unwrap().len(), 4, "{result}");
    assert!(result["notes"].to_string().contains("own certificates for bank.orders.test"), "{result}");
    assert_eq!(result["blocked"][0]["kind"], "network");
    for file in WalkDir::new(workspace.path("log")).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let content = String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).into_owned();
        assert!(!content.contains(TOKEN) && !content.contains(&PASSWORD[..9]), "{}", file.path().display());
    }
}

#[test]
fn a_finding_is_confirmed_and_replayed_from_the_recording() {
    let (runtime, workspace) = (tokio::runtime::Runtime::new().unwrap(), workspace());
    let (backend, seen) = server(&runtime);
    let app = test_app("orders", &["--version", "2"]);
    let flags = "-d sim:30 -d sim:35 --steps 6 --setup setup.toml --backend".split(' ');
    let run = workspace.run([app.as_str()].into_iter().chain(flags).chain([&*backend])).exits(1);
    assert_eq!(run.findings(), ["text Menu sim:35"]);
    let calls = seen.lock().unwrap().iter().cloned().counts();
    assert_eq!(calls["GET /hours"], times_taken(&run, "\"hours\""));

    drop(runtime);
    let found = &run.results()["runs"][0]["findings"][0];
    let replay = workspace.run(["replay", found["id"].as_str().unwrap()]).exits(1);
    assert_eq!(replay.results()["runs"][0]["findings"][0]["values"], found["values"]);
}

#[test]
fn ktors_own_engine_is_answered_and_its_crash_for_want_of_an_answer_is_no_finding() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let (backend, seen) = server(&runtime);
    let app = test_app("ktor", &["--min", "26"]);
    let run = Workspace::new().run([&app, "-d", "sim:35", "--steps", "8", "--backend", &backend]).exits(0);
    let run = run.says("https://bank.orders.test/balance got no answer");
    let journal = run.read("org.lockstep.ktor/0/journal.jsonl");
    assert!([" to /menu", " to /orders", " to /hours"].iter().all(|answer| journal.contains(answer)));
    assert_eq!(seen.lock().unwrap().iter().filter(|call| *call == "POST /orders").count(), 1);
}

#[test]
fn with_no_backend_the_app_is_told_that_it_is_offline() {
    let run = Workspace::new().run([&test_app("orders", &[]), "-d", "sim:35"]).exits(3).says("--backend");
    assert!(run.read("org.lockstep.orders/0/journal.jsonl").contains("You are offline"));
}
