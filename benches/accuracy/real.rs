//! ApiDemos, whose findings were each read with their pictures and labelled in `labels.toml`.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use lockstep::compare::Kind;
use lockstep::journal::{Finding, Reach, Record};
use lockstep::report::results::is_reported;
use lockstep::text::short_class;
use serde::Deserialize;

use crate::common::api_demos;
use crate::runs::Run;
use crate::{Options, Scores, seeded};

/// Why each finding is real or false, by its id.
#[derive(Deserialize)]
struct Labels {
    real: HashMap<String, String>,
    r#false: HashMap<String, String>,
}

pub fn measure(options: &Options, scores: &mut Scores) -> Result<()> {
    let labels: Labels = toml::from_str(include_str!("labels.toml"))?;
    let (mut findings, mut doubtful) = (0, 0);
    for (name, leader, follower) in [
        ("identical", "sim:34", "sim:34"),
        ("levels", "sim:28", "sim:34"),
        ("sizes", "sim:34,name=phone", "sim:34,size=800x1280,density=160,name=tablet"),
        ("versions", "sim:34,name=old", "sim:34,name=new"),
    ] {
        let args = || {
            let apps = match name {
                "versions" => vec![api_demos("3.3.1"), "--against".into(), api_demos("5.0.0")],
                _ => vec![api_demos("5.0.0")],
            };
            let options = ["--device", leader, "--device", follower, "--steps", &options.steps.to_string()];
            [apps, options.map(String::from).to_vec()].concat()
        };
        let Run { record, result } = Run::make(name, args, options)?;
        let (shared, own): (Vec<_>, Vec<_>) = result
            .findings
            .iter()
            .partition(|finding| finding.shared && matches!(finding.kind, Kind::Crash | Kind::Anr));
        let not_real = own.iter().filter(|finding| !labels.real.contains_key(&finding.id)).collect_vec();
        println!(
            "       {name}: {} steps, {} activities, {} findings, {} false or not labelled, {} shared crashes, {} demoted to notes",
            result.steps,
            result.activities.len(),
            own.len(),
            not_real.len(),
            shared.len(),
            record.findings.iter().filter(|finding| !is_reported(finding)).count()
        );
        for finding in &not_real {
            let label = labels.r#false.get(&finding.id).map_or("not labelled", String::as_str);
            println!("         {} {}: {} ({label})", finding.id, short_class(&finding.activity), finding.summary);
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
    let findings = record.findings.iter().filter(|finding| is_reported(finding)).collect_vec();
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
