//! ApiDemos, whose findings were each read with their pictures and labelled in `labels.toml`.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use lockstep::journal::{Finding, Reach, Record};
use serde::Deserialize;

use crate::common::api_demos;
use crate::runs::{reported, run, short_activity};
use crate::{Options, Scores, seeded};

/// Why each finding is real or false, by its id.
#[derive(Deserialize)]
struct Labels {
    real: HashMap<String, String>,
    r#false: HashMap<String, String>,
}

pub fn measure(options: &Options, scores: &mut Scores) -> Result<()> {
    let labels: Labels = toml::from_str(include_str!("labels.toml"))?;
    let (old, new, steps) = (api_demos("3.3.1"), api_demos("5.0.0"), options.steps.to_string());
    let (mut findings, mut doubtful) = (0, 0);
    for (name, args) in [
        ("identical", [&new, "--device", "sim:34", "--device", "sim:34"]),
        ("levels", [&new, "--device", "sim:28", "--device", "sim:34"]),
        ("sizes", [&new, "--device", "sim:34", "--device", "sim:34,size=800x1280,density=160,name=tablet"]),
        ("versions", [&old, "--against", &new, "--device", "sim:34"]),
    ] {
        let record = run(name, &[&args[..], &["--steps", &steps]].concat(), options)?;
        let (shared, own): (Vec<&Finding>, Vec<&Finding>) = reported(&record)
            .into_iter()
            .partition(|finding| finding.devices.len() == record.header.devices.len() && !finding.trace.is_empty());
        let not_real = own.iter().filter(|finding| !labels.real.contains_key(&finding.cause.id)).collect_vec();
        let demoted = record.findings.len() - own.len() - shared.len();
        println!(
            "       {name}: {} steps, {} findings, {} false or not labelled, {} shared crashes, {demoted} demoted to notes",
            record.steps.len(),
            own.len(),
            not_real.len(),
            shared.len()
        );
        for finding in &not_real {
            let label = labels.r#false.get(&finding.cause.id).map_or("not labelled", String::as_str);
            println!("         {} {}: {} ({label})", finding.cause.id, short_activity(finding), finding.summary);
        }
        let (followed, possible) = steps_followed(&record)?;
        scores.goal(
            followed * 100 >= possible * 98,
            format!("{name}: {followed} of {possible} steps with a target were followed"),
        );
        match name {
            "identical" => {
                scores.goal(own.is_empty(), format!("identical: {} findings besides shared crashes", own.len()))
            }
            _ => (findings, doubtful) = (findings + own.len(), doubtful + not_real.len()),
        }
        if name == "levels" {
            seeded::measure(&record, scores)?;
        }
    }
    scores.goal(doubtful * 50 < findings, format!("real: {doubtful} of {findings} findings are false or not labelled"));
    Ok(())
}

/// A target counts as existing unless the follower found none and a reported finding says that it is missing there.
fn steps_followed(record: &Record) -> Result<(usize, usize)> {
    let findings = reported(record);
    let (mut followed, mut possible) = (0, 0);
    for step in record.steps.iter().filter(|step| step.outcomes[0].reach == Reach::Done) {
        let (Some(outcome), Some((screen, _))) = (step.outcomes.get(1), step.outcomes[0].touched) else { continue };
        let activity = &record.screen(screen)?.activity;
        let is_missing =
            |finding: &&Finding| finding.cause.attribute == "presence" && finding.cause.activity == *activity;
        followed += usize::from(outcome.reach == Reach::Done);
        possible += usize::from(outcome.reach != Reach::Absent || !findings.iter().any(is_missing));
    }
    Ok((followed, possible))
}
