use std::fs;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::common::{Workspace, repository, shop, test_app};

fn with_entries(mut archive: zip::ZipWriter<Cursor<Vec<u8>>>, entries: &[(&str, &[u8])]) -> Vec<u8> {
    for (name, content) in entries {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn archive(entries: &[(&str, &[u8])]) -> Vec<u8> {
    with_entries(zip::ZipWriter::new(Cursor::new(Vec::new())), entries)
}

#[test]
fn a_file_that_is_no_app_gets_one_message_and_no_result_folder() {
    let apk = fs::read(shop(1)).unwrap();
    let workspace = Workspace::new();
    workspace.write("cut.apk", &apk[..apk.len() / 2]).write("empty.apk", "").write("page.apk", "<html>Sign in</html>");
    workspace
        .write("photos.apk", archive(&[("cat.jpg", b"")]))
        .write("my app.aab", archive(&[("BundleConfig.pb", b"")]));
    workspace
        .write("garbled.apk", archive(&[("AndroidManifest.xml", b"\x03\0\x08\0\xff\xff")]))
        .write("nothing/notes.txt", "");
    for (file, words) in [
        ("gone.apk", "gone.apk does not exist"),
        ("cut.apk", "cut short or damaged"),
        ("empty.apk", "is empty"),
        ("page.apk", "is not an APK"),
        ("photos.apk", "neither an Android manifest nor APKs"),
        ("garbled.apk", "no readable manifest"),
        ("my app.aab", "without a base module"),
        ("nothing", "there is no APK in nothing"),
        ("true", "as in --matrix=true"),
        ("repaly", "Did you mean `replay`?"),
    ] {
        let run = workspace.run([file, "--device", "sim:30"]).exits(2).says(words);
        assert_eq!(run.stderr.matches("error:").count(), 1);
    }
    assert!(!workspace.path("log").exists());
    workspace.run(["crashes", &shop(1)]).exits(2).says("is not a text file");
    workspace.write("notes.txt", "No log.").run(["crashes", "notes.txt"]).exits(2).says("is not an Android log");
}

#[test]
fn inspect_opens_an_archive_of_splits_and_says_what_cannot_be_simulated() {
    let apk = zip::ZipWriter::new_append(Cursor::new(fs::read(shop(1)).unwrap())).unwrap();
    let flutter = with_entries(apk, &[("lib/arm64-v8a/libflutter.so", b"")]);
    let workspace = Workspace::new().env("LOCKSTEP_CACHE", "cache");
    workspace.write("shop.xapk", archive(&[("manifest.json", b"{}"), ("org.lockstep.shop.apk", &flutter)]));
    workspace
        .run(["inspect", "shop.xapk"])
        .exits(0)
        .says("org.lockstep.shop")
        .says("built with Flutter")
        .says("use a real device");
}

#[test]
fn a_wrong_device_says_what_would_be_right() {
    for (device, words) in [
        ("sim:23", "from 24 to 37"),
        ("sim:14", "from 24 to 37"),
        ("sim:30,nigth=on", "Did you mean `night`?"),
        ("sim:30,size=big", "WIDTHxHEIGHT"),
        ("sim:30,rotation=45", "0, 90, 180 or 270"),
        ("emulator-5554", "there is no device `emulator-5554`"),
        ("emulator-5554,target=36", "simulated devices only"),
    ] {
        Workspace::new().run([&shop(1), "--device", device]).exits(2).says(words);
    }
    Workspace::new().run([&shop(1), "-d", "sim:30", "--leader", "3"]).exits(2).says("a number from 1 to 1");
    let needs_30 = test_app("hazards", &["--min", "30"]);
    Workspace::new()
        .run([&needs_30, "-d", "sim:28"])
        .exits(2)
        .says("needs API level 30 (its minSdk), and sim:28 has 28");
}

#[test]
fn a_config_mistake_names_its_line_and_the_nearest_name() {
    for (config, words) in [
        (
            "\u{feff}random = true\r\n\r\nnum_rns = 2\r\n",
            "config.toml, line 3: unknown setting `num_rns`. Did you mean `num_runs`?",
        ),
        ("REBOOT = True", "line 1: TOML writes `true` and `false` in lower case"),
        ("reboot = true\nREBOOT = false", "`reboot` is set twice"),
        ("\ntesting_time = 'soon'", "line 2: `soon` is not a time"),
        ("strategy = 'randm'", "Did you mean `random`?"),
        ("devices = ['sim:99']", "line 1: there is no simulated level `99`"),
        ("[[ignore]]\ntxt = 'Advert'", "line 2: unknown setting `txt`. Did you mean `text`?"),
        ("[[ignore]]", "each [[ignore]] needs"),
        ("num_runs = 0", "line 1"),
    ] {
        Workspace::new().write("config.toml", config).run([&shop(1), "-d", "sim:30"]).exits(2).says(words);
    }
}

#[test]
fn a_set_up_mistake_is_refused_before_any_device_starts() {
    for (setup, words) in [
        ("[[step]]\ntap = 'A'\n\n[[step]]\ntype = 'B'", "setup.toml, step 2: `type` names the field"),
        ("[[step]]\ntype = 'B'\nsecret = 'NO_SUCH_VARIABLE'", "NO_SUCH_VARIABLE is not set"),
        ("[[step]]\ntype = 'B'\ntext = { 'sim:28' = 'x' }", "step 1 has no value for sim:30"),
        ("[[step]]\ntapp = 'A'", "Did you mean `tap`?"),
    ] {
        Workspace::new()
            .write("setup.toml", setup)
            .run([&shop(1), "-d", "sim:30", "--setup", "setup.toml"])
            .exits(2)
            .says(words);
    }
}

#[test]
fn a_missing_tool_or_a_failed_download_says_what_to_do() {
    let bare = || Workspace::new().env("LOCKSTEP_CACHE", "cache");
    let run = [&shop(1), "-d", "sim:30"];
    bare().env("LOCKSTEP_JDK", "nowhere").run(run).exits(2).says("no JDK 21 or later");

    // A mirror that hangs up on everyone.
    let mirror = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", mirror.local_addr().unwrap());
    std::thread::spawn(move || mirror.incoming().for_each(drop));
    let offline = bare().env("HOME", "home").env("NO_PROXY", "127.0.0.1");
    let mirror = format!("<mirror><id>own</id><mirrorOf>*</mirrorOf><url>{url}</url></mirror>");
    offline.write("home/.m2/settings.xml", format!("<settings><mirrors>{mirror}</mirrors></settings>"));
    let failed = offline.run(run).exits(3).says(&format!("did not arrive from {url}")).says("Check the network");
    assert_eq!(failed.stderr.matches("error:").count(), 1);
    offline.run(["doctor"]).says(&format!("from {url}"));
    offline.write("home/.m2/settings.xml", "<settings>").run(run).exits(3).says("cannot use Maven's settings");
}

#[test]
fn an_app_bundle_becomes_a_signed_apk_or_says_which_tool_is_missing() {
    let workspace = Workspace::new().env("LOCKSTEP_CACHE", "cache");
    let succeeds = |command: &mut std::process::Command| assert!(command.status().unwrap().success(), "{command:?}");
    let proto = workspace.path("proto.apk");
    succeeds(
        std::process::Command::new("aapt2").args(["convert", "--output-format", "proto", &shop(1), "-o"]).arg(&proto),
    );
    let mut proto = zip::ZipArchive::new(fs::File::open(proto).unwrap()).unwrap();
    let mut bundle = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in proto.file_names().map(|name| name.unwrap().to_string()).collect::<Vec<_>>() {
        let folder = match name.as_str() {
            "AndroidManifest.xml" => "manifest/",
            "classes.dex" => "dex/",
            _ if name.starts_with("META-INF") => continue,
            _ => "",
        };
        bundle.raw_copy_file_rename(proto.by_name(&name).unwrap(), format!("base/{folder}{name}")).unwrap();
    }
    let others: [(&str, &[u8]); 3] =
        [("BundleConfig.pb", b""), ("base/assets.pb", b""), ("maps/manifest/AndroidManifest.xml", b"")];
    workspace.write("app/build/outputs/bundle/release/my app.aab", with_entries(bundle, &others));
    let inspect = ["inspect", "app/build/outputs/bundle/release/my app.aab"];

    let mut without_tools = workspace.command(inspect);
    without_tools.envs(["PATH", "HOME", "ANDROID_HOME", "ANDROID_SDK_ROOT"].map(|name| (name, "nowhere")));
    workspace
        .finished(without_tools.output().unwrap())
        .exits(2)
        .says("aapt2 was not found")
        .says("bundletool build-apks");

    workspace.run(inspect).exits(0).says("org.lockstep.shop").says("without maps");
    let apk = workspace.path("cache").read_dir().unwrap().map(|entry| entry.unwrap().path().join("base.apk"));
    succeeds(std::process::Command::new("apksigner").arg("verify").args(apk.filter(|apk| apk.exists())));

    // With no APP, anywhere in the project. The lack of tools ends the run before any device starts.
    workspace.write("settings.gradle", "").write("notes/todo.txt", "");
    let mut inside = workspace.command(["run", "-d", "sim:30"]);
    inside.current_dir(workspace.path("notes")).env("PATH", "").env("HOME", "nowhere").env("LOCKSTEP_JDK", "nowhere");
    workspace.finished(inside.output().unwrap()).exits(2).says("cannot make an APK of ../app/build/outputs/bundle");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_exit_3_with_a_message() {
    let workspace = Workspace::new();
    let full = std::fs::File::create("/dev/full").unwrap();
    let inspected = workspace.command(["inspect", &shop(1)]).stdout(full).output().unwrap();
    workspace.finished(inspected).exits(3).says("cannot write to stdout");

    // A limit on the size of files fails a write as a full disk does.
    let journal = repository("tests/report/format1/journal.jsonl");
    let script = r#"mkdir -p result/app/0; cp "$1" result/app/0; trap '' XFSZ; ulimit -f 1; exec "$0" report result"#;
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_lockstep"), &journal]).current_dir(workspace.path(""));
    workspace.finished(limited.output().unwrap()).exits(3).says("cannot write");
}

#[test]
fn an_empty_set_up_file_and_a_flow_that_cannot_be_played_are_refused() {
    let workspace = Workspace::new();
    workspace.write("empty.toml", "").write("flow.yaml", "\u{feff}appId: a\r\n---\r\n- back\r\n- travel: {}\r\n");
    workspace.run([&shop(1), "--setup", "empty.toml"]).exits(2).says("has no [[step]]");
    workspace.run([&shop(1), "--flow", "flow.yaml"]).exits(2).says("flow.yaml: line 4: Lockstep cannot play `travel`");
    workspace.write("joined.yaml", "appId: a\n- back\n");
    workspace.run([&shop(1), "--flow", "joined.yaml"]).exits(2).says("then a line of `---`");
}
