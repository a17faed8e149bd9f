use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::{Workspace, shop};

struct Paladin {
    lockstep: Child,
    address: String,
}

impl Paladin {
    fn start(workspace: &Workspace, flags: &[&str]) -> Paladin {
        let mut lockstep = workspace.command(["paladin"].iter().chain(flags)).spawn().unwrap();
        let mut lines = BufReader::new(lockstep.stderr.take().unwrap()).lines().map(Result::unwrap);
        let first = lines.next().unwrap();
        let address = first.strip_prefix("Listening on http://").expect(&first).split(". ").next().unwrap().into();
        std::thread::spawn(move || lines.for_each(|line| eprintln!("{line}")));
        Paladin { lockstep, address }
    }

    fn request(&self, path: &str, headers: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn get(&self, path: &str) -> String {
        let response = self.request(path, &format!("Host: {}", self.address));
        assert!(response.starts_with("HTTP/1.1 200"), "{response}");
        response.split_once("\r\n\r\n").unwrap().1.into()
    }

    fn wait_for(&self, serial: &str) {
        let started = Instant::now();
        while self.get(&format!("/finish?serial={serial}")) != "yes" {
            assert!(started.elapsed() < Duration::from_mins(10), "it never finished");
            sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for Paladin {
    fn drop(&mut self) {
        self.lockstep.kill().and_then(|()| self.lockstep.wait()).unwrap();
    }
}

fn config() -> Value {
    let devices = ["sim:30", "sim:34"].map(|serial| json!({"SERIAL": serial, "IP": "127.0.0.1", "PORT": 5701}));
    json!({"PACKAGE": shop(1), "DEFAULT_PORT": 0, "ADB_PATH": "/opt/sdk/", "BACKEND": "UIAutomator", "SCREENSHOT": true,
           "WEBVIEW": false, "DEEPLINK": false, "TARGET_ACTIVITY": "", "DEVICES": devices})
}

#[test]
fn it_explores_saves_and_replays_through_paladins_routes() {
    let workspace = Workspace::new();
    workspace.write("config.json", config().to_string());
    workspace.run(["paladin", "-p"]).exits(2).says("there is no graph-org.lockstep.shop.json");
    let exploring = Paladin::start(&workspace, &[]);
    for (path, reply) in [
        ("/", "hello!!!"),
        ("/replay?serial=sim:30&nodes=all", "sim:30 still running"),
        ("/stop?serial=sim:34", "stop"),
        ("/replay?serial=sim%3A34&nodes=all", "sim:34 still running?"),
        ("/stop?serial=nobody", "stop"),
        ("/stop", "format: stop?serial=xxx"),
        ("/finish?serial=sim:30", "no"),
        ("/getTree?serial=nobody", "unknown serial"),
        ("/other", "unknown command"),
    ] {
        assert_eq!(exploring.get(path), reply, "{path}");
    }
    let own = format!("Host: {}", exploring.address);
    for from_a_page in
        ["Host: rebound.test".into(), format!("{own}\r\nSec-Fetch-Site: cross-site"), format!("{own}\r\nOrigin: null")]
    {
        assert!(exploring.request("/stop?serial=sim:30", &from_a_page).starts_with("HTTP/1.1 403"));
    }
    exploring.wait_for("sim:30");
    assert_eq!(exploring.get("/save"), "save");
    assert!(workspace.path("stacks-org.lockstep.shop.json").exists());
    let list = exploring.get("/list");
    drop(exploring);

    let waiting = Paladin::start(&workspace, &["-p"]);
    assert_eq!(waiting.get("/list"), list);
    let list: Value = serde_json::from_str(&list).unwrap();
    assert_eq!(list["activity"], 6);
    let page = format!("CheckoutActivity_{}", list["nodes"]["CheckoutActivity"][0].as_str().unwrap());
    assert!(workspace.path(&format!("output/org.lockstep.shop/{page}.png")).exists());
    assert_eq!(waiting.get("/replay?serial=sim:34&nodes=Nowhere_1"), "error");
    assert_eq!(waiting.get(&format!("/replay?serial=sim:34&nodes={page}")), "replay start");
    waiting.wait_for("sim:34");
    let tree: Value = serde_json::from_str(&waiting.get("/getTree?serial=sim:34")).unwrap();
    assert_eq!(tree["activityName"], "CheckoutActivity");
    let xml = waiting.get("/getXML?serial=sim:34");
    assert_eq!(roxmltree::Document::parse(&xml).unwrap().descendants().count() - 2, tree["totalViewCount"]);
}

#[test]
fn a_bad_config_is_refused_with_its_cause() {
    for (key, value, words) in [
        ("BACKEND", json!("Xposed"), "cannot honour BACKEND `Xposed`"),
        ("DEVICES", json!([]), "DEVICES names no device"),
        ("SCREENSHOT", json!("yes"), "expected a boolean at line"),
        ("PAKAGE", json!(""), "unknown field `PAKAGE`"),
    ] {
        let mut config = config();
        config[key] = value;
        Workspace::new()
            .write("config.json", format!("{config:#}"))
            .run(["paladin"])
            .exits(2)
            .says("config.json")
            .says(words);
    }
}
