//! Runs the DEX rewriter in `jvm/`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};

use super::scope::{RENAMED, own_classes, own_packages};
use crate::app::App;
use crate::model::Method;
use crate::support::{Notice, Notify, cache, text};
use crate::toolchain::{KEY_PASSWORD, Toolchain, signing_key, source_version};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ProbeKind {
    /// Which methods ran
    Methods,
    /// Which event handlers ran, and on what
    Handlers,
    /// File, network, SMS, phone, location, contacts, clipboard, crypto and code-loading calls
    Calls,
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Probes {
    /// The kinds of probe to add [default: all]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "KINDS")]
    pub probes: Vec<ProbeKind>,
    /// A package or class to probe, in which * is any text [default: the app's own packages]
    #[arg(long, value_name = "PATTERN")]
    pub include: Vec<String>,
    /// A package or class to leave alone
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// Log every call of a method, not only the first in each process
    #[arg(long)]
    pub every_call: bool,
}

#[derive(Debug, Deserialize)]
pub struct Instrumented {
    /// In the order of the app's own APKs.
    #[serde(skip)]
    pub apks: Vec<PathBuf>,
    /// The log counts these from 1.
    pub methods: Vec<Method>,
    /// Methods that could not take all their probes.
    pub skipped: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Done(Instrumented),
    Refused(String),
}

/// Writes a signed copy of each of the app's APKs, with probes, into the empty `folder`.
///
/// A shrinker moves most of an app's classes out of its package. Without its `mapping`, all that it renamed counts.
pub async fn instrument(
    app: &App,
    probes: &Probes,
    mapping: Option<&str>,
    folder: &Path,
    notify: &Notify,
) -> Result<Instrumented> {
    let name = app.source.display();
    ensure!(!app.preinstalled, "{name} is an installed package, which cannot be given probes. Give its APK");
    let toolchain = Toolchain::prepare(notify).await?;
    notify(Notice::Status(format!("adding probes to {name}")));
    let kinds = [ProbeKind::Methods, ProbeKind::Handlers, ProbeKind::Calls];
    let classes = mapping.filter(|_| probes.include.is_empty()).map(|mapping| own_classes(app, mapping));
    let request = json!({
        "classes": classes.iter().flat_map(HashMap::keys).collect_vec(),
        "renamed": (probes.include.is_empty() && mapping.is_none()).then_some(RENAMED),
        "apks": app.apks,
        "min_sdk": app.min_sdk,
        "activities": app.activities,
        "include": if probes.include.is_empty() { own_packages(app) } else { probes.include.clone() },
        "exclude": probes.exclude,
        "probes": kinds.iter().filter(|kind| probes.probes.is_empty() || probes.probes.contains(kind)).collect_vec(),
        "every_call": probes.every_call,
        "key": signing_key(&toolchain.jdk).await?,
        "key_password": KEY_PASSWORD,
    });
    fs::write(folder.join("request.json"), request.to_string())?;
    let mut java = toolchain.jdk.command("java");
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]).arg(toolchain.class_path()?);
    let output = java.arg("lockstep.instrument.Main").arg(folder).output().await.context("cannot run java")?;
    ensure!(output.status.success(), "cannot add probes to {name}:\n{}", text::decode(&output.stderr));
    read_answer(app, folder)
}

/// The app with probes in it, which stays in the cache for the next run.
pub async fn probed(app: &App, probes: &Probes, mapping: Option<&str>, notify: &Notify) -> Result<App> {
    let inputs = [
        &app.build,
        &format!("{probes:?}"),
        mapping.unwrap_or_default(),
        &source_version(&["src/main/java/lockstep/instrument"]),
    ];
    let name = format!("probed-{}", text::digest(inputs, 20));
    let folder =
        cache::entry(name, async |folder| instrument(app, probes, mapping, folder, notify).await.map(drop)).await;
    notify(Notice::Done);
    let Instrumented { apks, mut methods, .. } = read_answer(app, &folder?)?;
    let real_names = mapping.map(|mapping| own_classes(app, mapping)).unwrap_or_default();
    for method in &mut methods {
        if let Some(&real) = real_names.get(method.owner.as_str()) {
            real.clone_into(&mut method.owner);
        }
    }
    Ok(App { source: app.source.clone(), probed_methods: Some(methods), ..App::from_apks(apks)? })
}

fn read_answer(app: &App, folder: &Path) -> Result<Instrumented> {
    match serde_json::from_slice(&fs::read(folder.join("answer.json"))?)? {
        Answer::Refused(reason) => bail!("cannot add probes to {}: {reason}", app.source.display()),
        Answer::Done(done) => Ok(Instrumented {
            apks: (0..app.apks.len()).map(|index| folder.join(format!("{index}.apk"))).collect(),
            ..done
        }),
    }
}

/// InstruAPK's locations file.
pub fn locations_json(methods: &[Method]) -> String {
    let location = |(index, method): (usize, &Method)| {
        let facts = json!({
            "mutationTypeID": "1",
            "mutationTypeName": "MethodEntry",
            "filePath": format!("{}.smali", method.owner.replace('.', "/")),
            "fileName": method.owner.rsplit('.').next(),
            "methodName": method.name,
            "methodParameters": method.parameters,
        });
        ((index + 1).to_string(), facts)
    };
    format!("{:#}\n", serde_json::Value::Object(methods.iter().enumerate().map(location).collect::<Map<_, _>>()))
}
