//! Compares what two builds cost on like devices. Only a gap that repeats beyond the measured spread is a finding.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::trial::play;
use crate::compare::Kind;
use crate::device::Resources;
use crate::explore::Crew;
use crate::journal::{Event, Record, Status};
use crate::run::judge::Symptom;
use crate::run::player::Probe;
use crate::run::stage::Stage;
use crate::screen::{Action, Step};

const ROUNDS: usize = 5;
const LEAST_RATIO: f64 = 1.5;

struct Measure {
    name: &'static str,
    unit: &'static str,
    /// A smaller gap is not worth anyone's time, however steady.
    least_gap: f64,
    read: fn(&Resources) -> Option<f64>,
}

const MEASURES: [Measure; 4] = [
    Measure { name: "memory", unit: "MB", least_gap: 20.0, read: |used| Some(used.memory_kb? as f64 / 1024.0) },
    Measure { name: "CPU time", unit: "ms", least_gap: 400.0, read: |used| Some(used.cpu_ms? as f64) },
    Measure { name: "start-up time", unit: "ms", least_gap: 400.0, read: |used| Some(used.startup_ms? as f64) },
    Measure { name: "jank", unit: "frames", least_gap: 20.0, read: |used| Some(used.janky_frames? as f64) },
];

impl Measure {
    fn is_worse(&self, old: f64, new: f64) -> bool {
        new > old * LEAST_RATIO && new - old > self.least_gap
    }
}

/// Replays, for each measure, the shortest episode in which exploration saw a wide gap.
pub async fn compare_resources(stage: &Stage<'_>, followers: Crew) -> Result<()> {
    let leader = &stage.members[0];
    let is_alike = |&device: &usize| {
        let own = &stage.members[device];
        own.app.build != leader.app.build
            && own.info == leader.info
            && own.spec.conditions == leader.spec.conditions
            && !own.spec.recreate
    };
    let Some(follower) = followers.without(stage.lost.get()).iter().find(is_alike) else { return Ok(()) };
    let record = Record::read(&stage.journal.path)?;
    for measure in &MEASURES {
        let gaps = record.steps.iter().enumerate().filter_map(|(index, step)| {
            let of = |device| {
                (measure.read)(step.outcomes.iter().find(|outcome| outcome.device == device)?.resources.as_ref()?)
            };
            let (old, new) = (of(0)?, of(follower)?);
            measure.is_worse(old, new).then_some((new - old, index))
        });
        let widest = gaps.clone().map(|(gap, _)| gap).fold(0.0, f64::max);
        let episodes = gaps.filter(|(gap, _)| gap * 2.0 >= widest).map(|(_, end)| {
            let start = record.steps[..=end].iter().rposition(|step| step.step.action == Action::Restart);
            &record.steps[start.unwrap_or(0)..=end]
        });
        let Some(steps @ [.., last]) = episodes.min_by_key(|steps| steps.len()) else { continue };
        let path = steps.iter().map(|step| record.step(&step.step)).try_collect()?;
        measure_path(stage, measure.name, path, follower, last.number).await?;
    }
    Ok(())
}

/// Returns whether both devices went through the path each time.
pub async fn measure_path(
    stage: &Stage<'_>,
    name: &str,
    path: Arc<[Step]>,
    follower: usize,
    step: u64,
) -> Result<bool> {
    let Some(measure) = MEASURES.iter().find(|measure| measure.name == name) else { return Ok(false) };
    let pair: Crew = [0, follower].into_iter().collect();
    let mut samples = [Vec::new(), Vec::new()];
    let mut last = Vec::new();
    // The first play warms caches, and is not counted.
    for round in 0..=ROUNDS {
        last = play(
            stage,
            &path,
            pair,
            Probe { measure: true, pictures: usize::from(round == ROUNDS), ..Probe::default() },
        )
        .await?;
        let figures =
            last.iter().filter_map(|(_, play)| play.end(&path).and((measure.read)(&play.resources))).collect_array();
        let Some([old, new]) = figures else { return Ok(false) };
        if round > 0 && !measure.is_worse(old, new) {
            return Ok(true);
        }
        samples.iter_mut().zip([old, new]).filter(|_| round > 0).for_each(|(samples, figure)| samples.push(figure));
    }
    let [old, new] = samples.map(|samples| samples.into_iter().sorted_by(f64::total_cmp).collect_vec());
    let spread = (old[ROUNDS - 1] - old[0]).max(new[ROUNDS - 1] - new[0]);
    if new[0] - old[ROUNDS - 1] <= spread {
        return Ok(true);
    }
    let judge = &stage.judge;
    let [old, new] = [old, new].map(|samples| format!("{:.0} {}", samples[ROUNDS / 2], measure.unit));
    let summary = format!(
        "The {name} is {new} on {}, against {old} on {} (medians of {ROUNDS} replays)",
        judge.names[follower], judge.names[0]
    );
    // The figures vary from run to run, so they are not values that an acceptance could hold.
    let mut cause = judge.cause(Kind::Resource, "", name.to_owned(), "", Default::default());
    let outcomes = last.iter().filter_map(|(device, play)| Some((*device, play.outcomes.last()?))).collect_vec();
    cause.activity = outcomes[0].1.screen().map(|screen| screen.activity.clone()).unwrap_or_default();
    for picture in outcomes.iter().filter_map(|(_, outcome)| outcome.picture.as_ref()) {
        stage.briefing.album.keep(picture).await;
    }
    let status = if stage.plan.accepted.covers(&cause) { Status::Accepted } else { Status::Confirmed };
    let mut finding =
        stage.finding(&Symptom::new(cause, summary, follower, Some(follower)), status, step, &path, &outcomes)?;
    finding.devices = vec![follower];
    stage.journal.append(&Event::Finding(Box::new(finding))).map(|()| true)
}
