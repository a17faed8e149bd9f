//! `lockstep instrument`: what it writes, and what it refuses.

mod common;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;

use common::{Workspace, shop, test_app};
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

fn entry(apk: impl AsRef<Path>, name: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    ZipArchive::new(File::open(apk).unwrap()).unwrap().by_name(name).ok()?.read_to_end(&mut bytes).unwrap();
    Some(bytes)
}

/// The shop's manifest and resources around other code.
fn shop_with_code(workspace: &Workspace, name: &str, dex: &[u8]) {
    let mut apk = ZipWriter::new(File::create(workspace.path(name)).unwrap());
    let kept = ["AndroidManifest.xml", "resources.arsc"].map(|name| (name, entry(shop(1), name).unwrap()));
    for (name, bytes) in kept.into_iter().chain([("classes.dex", dex.to_vec())]) {
        apk.start_file(name, SimpleFileOptions::default()).unwrap();
        apk.write_all(&bytes).unwrap();
    }
    apk.finish().unwrap();
}

#[track_caller]
fn assert_installable(apk: &Path) {
    for tool in [&["apksigner", "verify"][..], &["zipalign", "-c", "-p", "4"]] {
        assert!(Command::new(tool[0]).args(&tool[1..]).arg(apk).status().unwrap().success(), "{tool:?}");
    }
}

fn probed_classes(workspace: &Workspace, file: &str) -> Vec<String> {
    let locations: Value = serde_json::from_slice(&fs::read(workspace.path(file)).unwrap()).unwrap();
    let names = locations.as_object().unwrap().values().map(|method| method["fileName"].as_str().unwrap().to_owned());
    names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[test]
fn the_copy_is_signed_and_aligned_and_probes_only_the_chosen_classes() {
    let workspace = Workspace::new();
    let options = ["--include", "*.shop.C*Activity", "--exclude", "org.lockstep.shop.CartActivity"];
    workspace.run(["instrument", &shop(1), "--out", "out/probed.apk"].iter().chain(&options)).exits(0);
    assert_installable(&workspace.path("out/probed.apk"));
    assert_eq!(
        probed_classes(&workspace, "out/probed-locations.json"),
        ["CatalogActivity", "CatalogActivity$1", "CheckoutActivity"]
    );
    workspace.run(["instrument", "out/probed.apk", "--out", "twice.apk"]).exits(2).says("has probes already");
}

#[test]
fn a_dex_file_at_the_reference_limit_is_split() {
    const LIMIT: usize = 65_536;
    let workspace = Workspace::new();
    workspace.write("full/AndroidManifest.xml", r#"<manifest package="org.full"><application /></manifest>"#);
    // The other four are the constructors of A, B, R and Object.
    for (class, methods) in [("A", LIMIT / 2), ("B", LIMIT / 2 - 4)] {
        let body: String = (0..methods).map(|number| format!("static native void m{number}();\n")).collect();
        workspace.write(&format!("full/src/{class}.java"), format!("package org.full; class {class} {{ {body} }}"));
    }
    let references = |dex: Vec<u8>| u32::from_le_bytes(dex[88..92].try_into().unwrap()) as usize;
    let apk = test_app(workspace.path("full").to_str().unwrap(), &[]);
    assert_eq!(entry(&apk, "classes.dex").map(references), Some(LIMIT));

    workspace.run(["instrument", &apk, "--out", "probed.apk"]).exits(0).says("2 probed methods");
    let counts = ["classes.dex", "classes2.dex"].map(|name| entry(workspace.path("probed.apk"), name).map(references));
    // The probe takes the last place, and R moves out with its constructor and Object's.
    assert_eq!(counts, [Some(LIMIT), Some(2)]);

    // The same code under the shop's manifest is what a packer leaves: none of the activities is there.
    shop_with_code(&workspace, "packed.apk", &entry(&apk, "classes.dex").unwrap());
    workspace.run(["instrument", "packed.apk", "--out", "no.apk"]).exits(2).says("probably packed");
}

#[test]
fn a_refusal_names_its_cause_and_leaves_no_file() {
    let workspace = Workspace::new();
    let mut dex = entry(shop(1), "classes.dex").unwrap();
    shop_with_code(&workspace, "short.apk", &dex[..50]);
    dex[5000] ^= 1;
    shop_with_code(&workspace, "flipped.apk", &dex);
    fs::copy(shop(1), workspace.path("shop.apk")).unwrap();
    for (arguments, cause) in [
        ("short.apk --out out/a.apk", "classes.dex is damaged"),
        ("flipped.apk --out out/a.apk", "its checksum is wrong"),
        ("shop.apk --out out/a.apk --include com.other", "none of its classes is in com.other"),
        ("shop.apk --out ./shop.apk", "would overwrite the original"),
    ] {
        workspace.run(["instrument"].into_iter().chain(arguments.split(' '))).exits(2).says(cause);
        assert_eq!(workspace.path("out").read_dir().unwrap().count(), 0);
    }
    assert_eq!(fs::read(workspace.path("shop.apk")).unwrap(), fs::read(shop(1)).unwrap());
}

#[test]
fn splits_are_probed_and_signed_together() {
    let workspace = Workspace::new();
    let manifest = r#"<manifest package="org.lockstep.shop" split="gifts"><application /></manifest>"#;
    workspace.write("gifts/AndroidManifest.xml", manifest);
    workspace.write("gifts/src/Gift.java", "package org.lockstep.shop; class Gift {}");
    workspace.write("set/gifts.apk", fs::read(test_app(workspace.path("gifts").to_str().unwrap(), &[])).unwrap());
    workspace.write("set/base.apk", fs::read(shop(1)).unwrap());
    workspace.run(["instrument", "set", "--out", "probed", "--include", "*.Gift", "--include", "*.Cart"]).exits(0);
    assert_installable(&workspace.path("probed/base.apk"));
    assert_installable(&workspace.path("probed/gifts.apk"));
    assert_eq!(probed_classes(&workspace, "probed-locations.json"), ["Cart", "Gift"]);
}
