//! The closing summary: what was found, how far the run got, and what to do next.

use std::collections::HashSet;
use std::path::Path;

use console::{Color, style};
use itertools::Itertools;

use super::coverage::LikelyPlace;
use super::results::{FindingResult, Results, RunResult};
use crate::device::DeviceKind;
use crate::journal::{FlowRecord, NoteKind, REPLAY, Stop};
use crate::model::{Kind, Severity};
use crate::support::text::{self, count, one_line, shell_word};
use crate::verdict::Verdict;

pub const CUT_SHORT: &str = "The command was stopped before its last run had ended";
const MOST_ACTIONS: usize = 8;
const FEWEST_FOLDED: usize = 4;
const MOST_VALUES: usize = 4;
const MOST_NOTES_OF_A_KIND: usize = 3;

pub fn summary(results: &Results, folder: &Path) -> String {
    let mut lines = Vec::new();
    let mut told = HashSet::new();
    for run in &results.runs {
        lines.extend([style(one_line(&heading(run))).bold().to_string(), reach(run), String::new()]);
        for finding in &run.findings {
            match told.insert(&finding.id) {
                true => lines.extend(finding_lines(finding, folder)),
                false => lines.extend([
                    one_line(&format!("{} again, on {}", finding.id, text::list(&finding.devices))),
                    String::new(),
                ]),
            }
        }
        lines.extend(
            run.incomplete
                .iter()
                .map(|gap| format!("{} {}", style("Could not tell:").yellow().bold(), several_lines(gap))),
        );
        let passed = run.flows.iter().filter(|flow| has_passed(flow)).count();
        lines
            .extend((!run.flows.is_empty()).then(|| format!("{passed} of {} passed.", count(run.flows.len(), "flow"))));
        lines.extend(run.flows.iter().filter(|own| !has_passed(own)).map(|own| one_line(&flow(own)) + "."));
        lines.extend(scope(run).map(|sentence| one_line(&text::sentence(sentence))));
        lines.extend(note_lines(run));
        lines.push(String::new());
    }
    lines.extend(
        results
            .untested
            .iter()
            .map(|untested| format!("{} {}", style("Not tested:").yellow().bold(), several_lines(&untested.summary))),
    );
    let verdict = style(results.verdict.name()).bold();
    let verdict = match results.verdict {
        Verdict::Fail => verdict.red(),
        Verdict::Incomplete => verdict.yellow(),
        Verdict::Pass => verdict.green(),
    };
    lines.push(format!("{verdict} {}", conclusion(results)));
    lines.push(one_line(&format!("Report: {}", folder.join("report.html").display())));
    if results.verdict == Verdict::Fail && results.runs.iter().any(|run| run.strategy != REPLAY) {
        lines.push(format!(
            "To accept what is intended: lockstep accept {} [ID...]",
            shell_word(&folder.to_string_lossy())
        ));
    }
    lines.into_iter().dedup().join("\n")
}

/// What follows the verdict, such as "4 findings".
pub fn conclusion(results: &Results) -> String {
    let findings =
        if results.causes.is_empty() { "no findings".into() } else { count(results.causes.len(), "finding") };
    match results.verdict {
        Verdict::Incomplete => format!("{findings}, but not everything could be tested"),
        Verdict::Pass if results.runs.is_empty() => "there was nothing to run in this shard".to_owned(),
        Verdict::Pass if !results.causes.is_empty() => {
            format!("{findings}, none that --fail-on names{}", extent(results))
        }
        Verdict::Pass => format!("{findings}{}", extent(results)),
        Verdict::Fail => {
            let all = results.runs.iter().flat_map(|run| &run.findings).unique_by(|finding| &finding.id);
            let by_severity = all.counts_by(|finding| finding.severity).into_iter().sorted();
            format!(
                "{findings} ({})",
                by_severity.map(|(severity, number)| format!("{number} {}", severity.name())).join(", ")
            )
        }
    }
}

/// How much a pass speaks for, such as ", on 6 screens in 3 of 9 activities". Of each app, its farthest run counts.
fn extent(results: &Results) -> String {
    let explored = results.runs.iter().filter(|run| run.strategy != REPLAY);
    let farthest = explored.into_grouping_map_by(|run| &run.package).max_by_key(|_, run| run.screens);
    let sum = |figure: fn(&RunResult) -> usize| farthest.values().map(|run| figure(run)).sum::<usize>();
    if farthest.is_empty() {
        return String::new();
    }
    let untried = Some(sum(|run| run.untried_actions.unwrap_or(0))).filter(|&untried| untried > 0);
    let is_in_part = farthest.values().any(|run| !run.blocked.is_empty());
    format!(
        ", on {} in {} of {}{}{}",
        count(sum(|run| run.screens), "screen"),
        sum(|run| run.activities.len()),
        count(sum(|run| run.activities_declared), "activity"),
        untried.map(|untried| format!(", with {} untried", count(untried, "action"))).unwrap_or_default(),
        if is_in_part { "; a part of the app was blocked" } else { "" }
    )
}

/// What limits or bears out a run and does not decide its verdict: parts that were blocked, and what the checks did.
pub fn scope(run: &RunResult) -> impl Iterator<Item = &String> {
    let blocked = run.blocked.iter().filter(|blocked| !blocked.at_entrance).map(|blocked| &blocked.summary);
    blocked.chain(run.exercised.iter().filter(|check| check.took_place).map(|check| &check.summary))
}

fn several_lines(text: &str) -> String {
    text.lines().map(one_line).join("\n")
}

pub fn heading(run: &RunResult) -> String {
    let kinds = run.devices.iter().map(|device| device.kind).dedup().collect_vec();
    let kind = match kinds.as_slice() {
        [DeviceKind::Sim] => "simulated",
        [DeviceKind::Adb] => "over adb",
        _ => "simulated and over adb",
    };
    let versions = run.devices.iter().filter_map(|device| device.app_version.as_ref()).unique().join(" against ");
    let by_level = run.devices.iter().sorted_by_key(|device| (run.devices.len() > 2).then_some(device.api));
    let names = text::list(by_level.map(|device| &device.name));
    format!(
        "{} on {names} ({kind}), run {}, seed {}",
        format!("{} {versions}", run.package).trim_end(),
        run.run,
        run.seed
    )
}

/// How much of the app was seen, so that a shallow pass looks shallow.
pub fn reach(run: &RunResult) -> String {
    let untried = run
        .untried_actions
        .filter(|&untried| untried > 0)
        .map(|untried| format!(", with {} untried", count(untried, "action")));
    let stop = stop(run);
    format!(
        "{} in {:.1} s reached {} of {} and {}. {stop}{}.",
        count(run.steps as usize, "step"),
        run.explore_seconds,
        run.activities.len(),
        count(run.activities_declared, "activity"),
        count(run.screens, "screen"),
        untried.filter(|_| run.stopped != Some(Stop::Finished)).unwrap_or_default(),
    )
}

pub fn stop(run: &RunResult) -> &'static str {
    match run.stopped {
        Some(Stop::Exhausted) => "Nothing more could be reached",
        Some(Stop::Steps) => "Stopped at the step limit",
        Some(Stop::Time) => "Stopped at the time limit",
        Some(Stop::Finished) if run.strategy == REPLAY => "Replayed",
        Some(Stop::Finished) => "Stopped as planned",
        Some(Stop::NeverStarted) => "The app did not start",
        Some(Stop::NoFollower) => "No follower was left",
        Some(Stop::Trouble) => "The leader dropped out",
        None => "Cut short",
    }
}

pub fn why_untried(run: &RunResult) -> &'static str {
    match run.stopped {
        Some(Stop::Exhausted) => "Exploring passed these over, or could not get back to them.",
        Some(Stop::Steps) => "The step limit came first. Raise --steps.",
        Some(Stop::Time) => "The time limit came first. Raise --time.",
        Some(Stop::Finished) => "The run took only the steps that it was given.",
        _ => "The run ended early.",
    }
}

fn has_passed(flow: &FlowRecord) -> bool {
    flow.completed && flow.failed_at.is_none()
}

pub fn flow(flow: &FlowRecord) -> String {
    let outcome = match &flow.failed_at {
        _ if has_passed(flow) => "passed".to_owned(),
        Some(line) => format!("failed at {line}"),
        None => "did not come to its end".to_owned(),
    };
    format!("The flow {} {outcome}", flow.file.display())
}

/// Such as "12 differences set aside by 3 rules".
pub fn set_aside(run: &RunResult) -> Option<String> {
    let all = run.set_aside.iter().map(|tally| tally.count).sum();
    (all > 0).then(|| format!("{} set aside by {}", count(all, "difference"), count(run.set_aside.len(), "rule")))
}

/// Such as "crash in Cart on sim:28 and sim:29".
pub fn title(finding: &FindingResult) -> String {
    let devices = match &finding.level_range {
        _ if finding.shared && finding.devices.len() > 1 => "every device".to_owned(),
        Some(range) if finding.devices.len() > 2 && finding.devices.len() == finding.levels.len() => {
            format!("levels {range}")
        }
        _ => text::list(&finding.devices),
    };
    let screens = [&finding.screen_name].into_iter().chain(finding.also.iter().map(|repeat| &repeat.screen_name));
    let screens = screens.filter(|name| !name.is_empty()).unique().cloned().collect_vec();
    let place =
        if screens.is_empty() { "at start-up".to_owned() } else { format!("in {}", text::first_few(screens, 3)) };
    let remark = match &finding.untested {
        _ if !finding.confirmed => " (unconfirmed)".to_owned(),
        untested if untested.is_empty() => String::new(),
        untested => format!(" (could not tell on {})", text::list(untested)),
    };
    let kind = if finding.kind == Kind::Anr { "ANR" } else { finding.kind.name() };
    format!("{kind} {place} on {devices}{remark}")
}

/// The element's other values, the rules of Android that cause it, and the code that ran.
pub fn explanations(finding: &FindingResult) -> impl Iterator<Item = String> {
    let rules = finding.rules.iter();
    let pairs = finding
        .other_values
        .iter()
        .map(|[a, b]| format!("\"{}\" against \"{}\"", text::shorten(b, 60), text::shorten(a, 60)));
    let others = (!finding.other_values.is_empty())
        .then(|| format!("Also seen: {}", text::first_few(pairs.collect(), MOST_VALUES)));
    others
        .into_iter()
        .chain(
            rules.map(|rule| {
                format!("Android's rule ({}): {} Fix: {}", rule.name, text::sentence(&rule.effect), rule.fix)
            }),
        )
        .chain(finding.likely_place.iter().flat_map(LikelyPlace::sentences))
}

/// Tells a row of like actions as one, such as "scrolling the list down 17 times". Each has the index of its first.
pub fn folded(actions: &[String]) -> Vec<(usize, String)> {
    let numbered = actions.iter().enumerate().dedup_by_with_count(|a, b| a.1 == b.1);
    let told = numbered.flat_map(|(times, (first, action))| match times {
        ..FEWEST_FOLDED => (first..first + times).map(|index| (index, action.clone())).collect(),
        _ => vec![(first, format!("{action} {times} times"))],
    });
    told.collect()
}

pub fn actions(finding: &FindingResult) -> Vec<String> {
    folded(&finding.actions).into_iter().map(|(_, action)| action).collect()
}

fn finding_lines(finding: &FindingResult, folder: &Path) -> Vec<String> {
    let told = folded(&finding.actions);
    let last = &told[told.len().saturating_sub(MOST_ACTIONS)..];
    let skipped = last.first().map_or(0, |(index, _)| *index);
    let earlier = (skipped > 0).then(|| count(skipped, "earlier step"));
    let actions = [if finding.after_upgrade { "upgrading the used app" } else { "starting the app" }.to_owned()]
        .into_iter()
        .chain(earlier)
        .chain(last.iter().map(|(_, action)| action.clone()))
        .join(", ");
    let mut details = vec![finding.summary.clone(), format!("Shown by {actions}")];
    let pages = finding.also.iter().map(|repeat| &repeat.summary).unique().filter(|own| **own != finding.summary);
    let pages = Some(pages.count()).filter(|&pages| pages > 0);
    details.extend(pages.map(|pages| format!("Likewise on {} of the list", count(pages, "other page"))));
    details.extend(explanations(finding));
    details.push(format!("lockstep replay {}", shell_word(&folder.join(&finding.repro).to_string_lossy())));
    let colour = if finding.severity == Severity::Broken { Color::Red } else { Color::Yellow };
    let labels = style(format!("[{}] {}", finding.id, finding.severity.name())).dim();
    let title = format!("{} {labels}", style(one_line(&title(finding))).fg(colour).bold());
    [title]
        .into_iter()
        .chain(details.iter().map(|detail| format!("  {}", one_line(detail))))
        .chain([String::new()])
        .collect()
}

/// Notes that limit what the run shows are spelt out; the rest are counted.
fn note_lines(run: &RunResult) -> Vec<String> {
    let coverage = run.coverage.iter().flat_map(|coverage| coverage.sentences());
    let (mut lines, mut counted) = (coverage.map(|sentence| one_line(&sentence)).collect_vec(), Vec::new());
    for notes in run.notes.chunk_by(|a, b| a.kind == b.kind) {
        let noun = match notes[0].kind {
            NoteKind::NotFollowed => "unfollowed step",
            NoteKind::Unconfirmed => "unconfirmed difference",
            NoteKind::Accepted => "accepted difference",
            NoteKind::Noise => "noisy element",
            NoteKind::Elsewhere => "moved element",
            NoteKind::LogDelta => "log delta",
            _ => {
                lines.extend(
                    notes.iter().take(MOST_NOTES_OF_A_KIND).map(|note| format!("Note: {}", one_line(&note.summary))),
                );
                counted.extend(
                    (notes.len() > MOST_NOTES_OF_A_KIND)
                        .then(|| count(notes.len() - MOST_NOTES_OF_A_KIND, "further note")),
                );
                continue;
            }
        };
        counted.push(count(notes.len(), noun));
    }
    counted.extend(set_aside(run));
    lines.extend((!counted.is_empty()).then(|| format!("Also in the report: {}.", text::list(counted))));
    lines
}
