//! The leader plays flows, and the followers follow. What a flow asserts must hold on them too.

use std::time::Instant;

use anyhow::Result;
use itertools::Itertools;

use super::Explorer;
use crate::compare::what_shows;
use crate::explore::flow::{Failure, FlowPlayer, Move};
use crate::journal::{ActionResult, Event, Finding, FlowRecord, Status, Stop};
use crate::model::{Action, Flow, Kind, Lack, Step};
use crate::run::executor::Outcome;
use crate::run::judge::Symptom;

/// A command that failed on one device.
struct Failed {
    failure: Failure,
    device: usize,
    step: u64,
    path: Vec<Step>,
    outcomes: Vec<(usize, Outcome)>,
}

/// One pass through a flow.
#[derive(Default)]
struct Played {
    failed: Vec<Failed>,
    /// The leader came to its end.
    is_complete: bool,
    /// Nothing more can be played.
    stop: Option<Stop>,
}

impl Explorer<'_> {
    pub(super) async fn play_flows(&mut self, flows: &[Flow]) -> Result<Stop> {
        for flow in flows {
            let first = self.play(flow).await?;
            let again =
                if first.failed.is_empty() || first.stop.is_some() { None } else { Some(self.play(flow).await?) };
            self.record_flow(flow, &first, again.as_ref())?;
            if let Some(stop) = first.stop.or(again.and_then(|again| again.stop)) {
                return Ok(stop);
            }
        }
        Ok(Stop::Finished)
    }

    async fn play(&mut self, flow: &Flow) -> Result<Played> {
        let (recorder, leader) = (self.episode.recorder, &self.episode.devices.all[self.episode.leader]);
        let mut player = FlowPlayer::new(flow, &leader.name, leader.app.launcher.as_deref().unwrap_or_default());
        let (mut played, mut step, mut was_limited) = (Played::default(), Step::anywhere(Action::Restart), false);
        loop {
            if self.bounds.until.is_some_and(|end| Instant::now() >= end) {
                return Ok(Played { stop: Some(Stop::Time), ..played });
            }
            let Some(taken) = self.take(&step).await? else {
                return Ok(Played { stop: Some(Stop::Trouble), ..played });
            };
            let own = &taken.outcomes[0].1;
            was_limited |= own.observation.lacks.iter().any(|lack| *lack != Lack::Other);
            let could_not_tell = |Failure { origin, reason }: &Failure| {
                recorder.trouble(format!(
                    "{}, line {}, could not be played: {reason}",
                    origin.file.display(),
                    origin.line
                ))
            };
            if own.crashed() || own.hit_limit() || own.reach != ActionResult::Done {
                // A crash is a finding by itself, and a replay has its own way to say that it fell short.
                if flow.file.is_some() && !own.crashed() {
                    could_not_tell(&Failure { origin: player.origin, reason: why_not(own).into() })?;
                }
                return Ok(played);
            }
            step = loop {
                let mut fail = |device, failure| {
                    let (path, outcomes) = (self.episode.path.clone(), taken.outcomes.clone());
                    if played.failed.iter().all(|earlier| earlier.device != device) {
                        played.failed.push(Failed { failure, device, step: self.steps, path, outcomes });
                    }
                };
                match player.next(own.screen()) {
                    Move::Take(step) => break step,
                    Move::ScrollFor(_) => {}
                    Move::Held(assertion) => {
                        // One that has just parted over what this same activity shows is asked too.
                        let is_along = |(device, outcome): &&(usize, Outcome)| {
                            let has_arrived = outcome.reach == ActionResult::Done && !outcome.hit_limit();
                            let activities = [own, outcome].map(|it| it.screen().map(|screen| &screen.activity));
                            self.is_like_leader(*device)
                                && (self.episode.present.has(*device) || has_arrived && activities[0] == activities[1])
                        };
                        for (device, outcome) in taken.outcomes[1..].iter().filter(is_along) {
                            assertion
                                .failure_on(outcome.screen().map(|screen| &**screen))
                                .into_iter()
                                .for_each(|it| fail(*device, it));
                        }
                    }
                    Move::Failed(Failure { origin, reason }) if was_limited => {
                        let reason = format!("{reason}, and the app needed something that the device lacks");
                        return could_not_tell(&Failure { origin, reason }).map(|()| played);
                    }
                    Move::Failed(failure) => {
                        // Those that show the same have the same fault.
                        let alike = taken.outcomes.iter().filter(|(_, other)| texts(other) == texts(own));
                        alike.for_each(|(device, _)| fail(*device, failure.clone()));
                        return Ok(played);
                    }
                    Move::Invalid(failure) => return could_not_tell(&failure).map(|()| played),
                    Move::Done => return Ok(Played { is_complete: true, ..played }),
                }
            };
        }
    }

    /// Another language has other words, and another size shows another part of a list.
    fn is_like_leader(&self, follower: usize) -> bool {
        let [own, leader] = [follower, self.episode.leader].map(|device| &self.episode.devices.all[device]);
        let (a, b) = (&own.spec.conditions, &leader.spec.conditions);
        (&own.info.model, &own.info.locale) == (&leader.info.model, &leader.info.locale)
            && (a.font, &a.locale, a.size, a.density, a.rotation) == (b.font, &b.locale, b.size, b.density, b.rotation)
    }

    fn record_flow(&self, flow: &Flow, first: &Played, again: Option<&Played>) -> Result<()> {
        let Some(file) = flow.file.clone() else { return Ok(()) };
        let (judge, recorder) = (self.episode.judge, self.episode.recorder);
        let (mut findings, mut failed_at) = (Vec::new(), None);
        for Failed { failure, device, step, path, outcomes } in
            first.failed.iter().unique_by(|failed| &failed.failure.origin)
        {
            let devices = |played: &Played| {
                let alike = played.failed.iter().filter(|other| other.failure.origin == failure.origin);
                alike.map(|other| other.device).sorted().collect_vec()
            };
            let Failure { origin, reason } = failure;
            let name = origin.file.file_name().unwrap_or_default().to_string_lossy();
            let activity = outcomes[0].1.screen().map_or("", |screen| &screen.activity);
            // Not by its line, which any edit above it moves.
            let cause = judge.cause(Kind::Assertion, activity, format!("{name} {reason}"), "flow", Default::default());
            let place = format!("{}:{}", origin.file.display(), origin.line);
            let shown = outcomes.iter().find(|(own, _)| own == device).and_then(|(_, outcome)| outcome.screen());
            let shown = what_shows(shown.map(|screen| &**screen));
            let symptom = Symptom::new(cause, format!("The flow fails at {place}: {reason}. {shown}"), *device, None);
            let status = match again.map(devices).unwrap_or_default() {
                _ if self.episode.suspects.is_accepted(&symptom, "") => Status::Accepted,
                again if !again.is_empty() => Status::Confirmed,
                _ if *device == self.episode.leader => Status::Unconfirmed,
                _ => Status::NotReproduced,
            };
            let outcomes = outcomes.iter().map(|(device, outcome)| (*device, outcome)).collect_vec();
            let finding = recorder.finding(&symptom, *step, path, &outcomes)?;
            let finding = Finding { status, devices: devices(first), flow: Some(file.clone()), ..finding };
            recorder.save(&finding)?;
            if finding.is_reported() {
                failed_at.get_or_insert(place);
                findings.push(finding.cause.id);
            }
        }
        recorder.append(&Event::Flow(FlowRecord { file, completed: first.is_complete, failed_at, findings }))
    }
}

fn texts(outcome: &Outcome) -> Option<Vec<&String>> {
    outcome
        .screen()
        .map(|screen| screen.elements.iter().map(|element| &element.text).filter(|text| !text.is_empty()).collect())
}

fn why_not(outcome: &Outcome) -> &'static str {
    match outcome.reach {
        ActionResult::Forbidden => "its control must not be pressed. An [[allow]] rule or --press-risky lets it be",
        ActionResult::Done => "the app needed something that the device lacks",
        _ => "the device could not take the step",
    }
}
