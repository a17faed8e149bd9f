//! Pairs of real devices' dumps, against their labels.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use serde::Deserialize;

use crate::Scores;
use crate::common::{Workspace, repository};

#[derive(Deserialize)]
struct Labels {
    pairs: BTreeMap<String, Answer>,
}

/// The labels and `lockstep diff --json` have these fields in common.
#[derive(Deserialize)]
struct Answer {
    verdict: String,
    matches: Vec<[usize; 2]>,
    only_a: Vec<usize>,
    only_b: Vec<usize>,
    matches_by: Option<String>,
}

pub fn measure(scores: &mut Scores) -> Result<()> {
    let folder = repository("../shared/corpus");
    let Ok(labels) = fs::read_to_string(format!("{folder}/expected.json")) else {
        println!("skipped: no corpus in {folder}");
        return Ok(());
    };
    let pairs = serde_json::from_str::<Labels>(&labels)?.pairs;
    let (mut labelled, mut found, mut wrong, mut verdicts) = (0, 0, 0, 0);
    for (name, label) in &pairs {
        let [a, b] = ["a", "b"].map(|side| format!("{folder}/{name}/{side}.xml"));
        let answer: Answer = serde_json::from_str(&Workspace::new().run(["diff", &a, &b, "--json"]).stdout)?;
        verdicts += usize::from(answer.verdict == label.verdict);
        let contradicts = |&&[a, b]: &&[usize; 2]| {
            label.only_a.contains(&a)
                || label.only_b.contains(&b)
                || label.matches.iter().any(|pair| (pair[0] == a) != (pair[1] == b))
        };
        wrong += answer.matches.iter().filter(contradicts).count();
        if label.matches_by.as_deref() == Some("read") {
            labelled += label.matches.len();
            found += label.matches.iter().filter(|pair| answer.matches.contains(pair)).count();
        }
    }
    scores.goal(found * 100 >= labelled * 97, format!("corpus: {found} of {labelled} pairs of elements found"));
    scores.goal(wrong == 0, format!("corpus: {wrong} pairs contradict a label"));
    scores.goal(verdicts + 2 >= pairs.len(), format!("corpus: {verdicts} of {} verdicts", pairs.len()));
    Ok(())
}
