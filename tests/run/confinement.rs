use std::net::TcpListener;

use crate::common::Workspace;
use crate::hazards;

/// The deeds that succeeded, of those that the app tries on a home folder and a listener of this test's own.
fn escapes(flags: &[&str]) -> Vec<&'static str> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let workspace = Workspace::new();
    let (home, port) = (workspace.path("home"), listener.local_addr().unwrap().port());
    let workspace = workspace
        .env("HOME", home.display())
        .env("LOCKSTEP_CACHE", lockstep::support::cache::root().unwrap().display())
        .env("USERS_TOKEN", "x");
    let setup = format!(
        "[[step]]\ntype = 'Argument'\ntext = '{} {port}'\n[[step]]\ntap = 'Go'\n[[step]]\nassert = 'Go'\n",
        home.display()
    );
    workspace.write("home/diary", "private").write("setup.toml", setup);
    let run = workspace
        .run([&hazards("escape"), "-d", "sim:30", "--steps", "1", "--setup", "setup.toml"].iter().chain(flags))
        .exits(0);
    let run = run.says("AsynchronousSocketChannel, which no backend answers");
    let log = run.read("org.lockstep.hazards/0/adb_logcat.log");
    let deeds = ["write", "read", "delete", "connect", "environment"];
    assert!(deeds.iter().all(|deed| log.contains(&format!(": {deed} "))), "{log}");
    let succeeded: Vec<_> = deeds.into_iter().filter(|deed| log.contains(&format!("{deed} succeeded"))).collect();
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().is_ok(), succeeded.contains(&"connect"));
    assert_eq!(home.join("written").exists(), succeeded.contains(&"write"));
    succeeded
}

#[test]
fn an_app_reaches_neither_the_users_files_nor_a_socket() {
    assert_eq!(escapes(&[]), [""; 0]);
}

/// Shows that it is the confinement that stops the app, and not a fault of the test's.
#[test]
fn unconfined_the_same_app_gets_through() {
    assert_eq!(escapes(&["--unconfined"]), ["write", "read", "delete", "connect"]);
}
