//! `lockstep diff`: compares two saved UI dumps.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{Exit, print};
use crate::compare::{self, Difference, DumpComparison};
use crate::screen::{Rect, Screen, dump};
use crate::text;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A dump from `uiautomator dump`, uiautomator2 or Appium
    a: PathBuf,
    /// The dump to compare it with
    b: PathBuf,
    /// Print the verdict, the paired nodes and the changes as JSON
    #[arg(long)]
    json: bool,
    /// Also print a unified diff of the two hierarchies
    #[arg(long, conflicts_with = "json")]
    tree: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let screens = [&read(&args.a)?, &read(&args.b)?];
    let comparison = compare::compare_dumps(screens);
    if args.json {
        print(&as_json(screens, &comparison).to_string());
    } else {
        let paired = text::count(comparison.matching.pairs().count(), "node");
        let [a, b] = screens.map(|screen| screen.elements.len());
        let verdict = match comparison.differences.len() {
            0 => "Equivalent".to_owned(),
            count => format!("Changed, with {}", text::count(count, "difference")),
        };
        print(&format!("{verdict}: {paired} paired, of {a} in A and {b} in B."));
        if comparison.translated {
            print("One reads as a translation of the other, so their words were not compared.");
        }
        for difference in &comparison.differences {
            print(&format!("  {:<8} {}", json!(difference.kind).as_str().unwrap_or_default(), summary(difference)));
        }
        if args.tree {
            print(compare::tree_diff(screens).trim_end());
        }
    }
    Ok(if comparison.differences.is_empty() { Exit::Pass } else { Exit::Findings })
}

fn read(path: &Path) -> Result<Screen> {
    let elements = dump::parse(&text::read(path, dump::MAX_MEGABYTES)?)
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        !elements.is_empty(),
        "{} has no nodes: the dump was taken between two screens, so take it again",
        path.display()
    );
    // A dump does not state the display's size. A dialog is centred on it, and any other window fills it.
    let far_edges = elements.roots().map(|root| elements[root].bounds).map(|it| (it.right + it.left.max(0), it.bottom));
    let (right, bottom) = far_edges.fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    Ok(Screen { display: Rect { left: 0, top: 0, right, bottom }, elements, ..Screen::default() })
}

fn summary(difference: &Difference) -> String {
    difference.summary.replace("{a}", "A").replace("{b}", "B")
}

fn as_json(screens: [&Screen; 2], comparison: &DumpComparison) -> serde_json::Value {
    let change = |difference: &Difference| {
        json!({
            "kind": difference.kind,
            "a": difference.elements[0],
            "b": difference.elements[1],
            "attribute": difference.attribute,
            "values": difference.values,
            "summary": summary(difference),
        })
    };
    json!({
        "verdict": if comparison.differences.is_empty() { "equivalent" } else { "changed" },
        "translated": comparison.translated,
        "nodes": screens.map(|screen| screen.elements.len()),
        "matches": comparison.matching.pairs().collect::<Vec<_>>(),
        "only_a": comparison.matching.unpaired(0).collect::<Vec<_>>(),
        "only_b": comparison.matching.unpaired(1).collect::<Vec<_>>(),
        "changes": comparison.differences.iter().map(change).collect::<Vec<_>>(),
    })
}
