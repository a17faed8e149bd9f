//! Exploration: the leader picks each step, and the live followers take it with it.

use std::cell::RefCell;
use std::time::Instant;

use anyhow::Result;

use super::episode::{Episodes, Taken};
use super::stage::Stage;
use crate::device::State;
use crate::explore::{Choice, Crew, Graph, Lesson, Position, Situation, Strategy};
use crate::journal::{Event, Exploration, NoteKind, Reach, Stop};
use crate::screen::{Action, Step};
use crate::text::{self, short_class};

/// An episode ends this many steps after a follower first parts, to bring it back.
const STEPS_AFTER_PARTING: usize = 20;
/// Bounds the path that confirming may have to replay.
const LONGEST_EPISODE: usize = 200;
/// Followers that come later cannot ask for a restart when they part, so they get one often.
const LONGEST_RECORDED_EPISODE: usize = 40;
const FAILED_STARTS: u32 = 3;
/// Back is tried this often in another app before the app under test is launched again.
const BACKS_OUTSIDE: usize = 2;

pub struct Lead<'a> {
    stage: &'a Stage<'a>,
    episodes: Episodes<'a>,
    strategy: Box<dyn Strategy + 'a>,
    graph: &'a RefCell<Graph>,
    position: Position,
    has_restarted: bool,
    has_followers: bool,
    longest_episode: usize,
    /// For each device, the restarts in a row that did not bring it into the app with the leader.
    failed_starts: Vec<u32>,
}

impl<'a> Lead<'a> {
    pub fn new(
        stage: &'a Stage<'a>,
        leader: usize,
        followers: Crew,
        graph: &'a RefCell<Graph>,
        strategy: Box<dyn Strategy + 'a>,
        is_recorded: bool,
    ) -> Lead<'a> {
        Lead {
            stage,
            episodes: Episodes::new(stage, leader, followers),
            strategy,
            graph,
            position: Position::default(),
            has_restarted: false,
            has_followers: !followers.is_empty(),
            longest_episode: if is_recorded { LONGEST_RECORDED_EPISODE } else { LONGEST_EPISODE },
            failed_starts: vec![0; stage.members.len()],
        }
    }

    pub async fn explore(mut self) -> Result<()> {
        let (stage, leader) = (self.stage, self.episodes.leader);
        // The time to explore begins once the devices have started.
        let mut started = None;
        let mut step = Step::anywhere(Action::Restart);
        let mut number = 0;
        let stop = loop {
            number += 1;
            let present = self.crew(self.episodes.present);
            let Some(taken) = self.episodes.take(&step, None).await? else { break Stop::Trouble };
            // Confirming looks for short paths in the stage's graph alone.
            let is_mapped = step.screen.is_some() && std::ptr::eq(self.graph, &stage.graph);
            let from = self.position.here.as_ref().map(|here| here.place).filter(|_| is_mapped);
            let screens = self.learn(&step, &taken, present);
            self.episodes.record(number, &taken, from, screens, true).await?;
            self.show_progress(number, &taken);
            let elapsed = started.get_or_insert_with(Instant::now).elapsed();
            let is_late = stage.plan.time.is_some_and(|time| elapsed >= time)
                || stage.explore_until.is_some_and(|end| Instant::now() >= end);
            let bound = stage
                .plan
                .steps
                .filter(|&steps| number >= steps)
                .map(|_| Stop::Steps)
                .or(is_late.then_some(Stop::Time));
            let next = match self.forced_step(&step, &taken) {
                Err(stop) => Err(stop),
                Ok(_) if self.is_called_off() => Err(Stop::Finished),
                Ok(forced) => match (bound, forced) {
                    (Some(bound), _) => Err(bound),
                    (None, Some(action)) => Ok(Step::anywhere(action)),
                    (None, None) => self.chosen_step().await,
                },
            };
            self.strategy.take_notes().into_iter().try_for_each(|note| stage.journal.note(NoteKind::NotRun, note))?;
            stage.judge.hooks.iter().try_for_each(|hooks| hooks.check(stage))?;
            match next {
                Ok(next) => step = next,
                Err(stop) => break stop,
            }
        };
        self.graph.borrow_mut().claims.remove(&leader);
        stage.graph_changed.notify_waiters();
        let is_bound = matches!(stop, Stop::Steps | Stop::Time);
        let stop = if is_bound && self.strategy.has_tried_everything() { Stop::Exhausted } else { stop };
        let explored = started.map(|started| started.elapsed()).unwrap_or_default();
        if stop == Stop::Time && stage.plan.time.is_none_or(|time| explored < time) {
            let steps = text::count(number as usize, "step");
            let summary = format!(
                "--deadline ended the exploration after {steps}, before all that was asked for. Raise it, or lower --steps or --time"
            );
            stage.journal.append(&Event::Trouble { device: None, summary })?;
        }
        let seconds = explored.as_secs_f64();
        for activity in self.graph.borrow().crowded_activities() {
            let summary =
                format!("{} keeps making new screens, so later ones were not explored", short_class(activity));
            stage.journal.note(NoteKind::NotRun, summary)?;
        }
        let untried = self.graph.borrow().untried();
        stage.journal.append(&Event::Explored(Exploration { leader, seconds, untried, stop }))?;
        self.episodes.finish().await
    }

    /// Those whose tries count: the followers or, without any, the leader. Leaders that share a graph count as one.
    fn crew(&self, followers: Crew) -> Crew {
        match self.has_followers {
            true => followers,
            false => Crew::of(0),
        }
    }

    /// Returns the numbers of the screens that the leader left and reached.
    fn learn(&mut self, step: &Step, taken: &Taken, present: Crew) -> [Option<usize>; 2] {
        self.has_restarted |= step.action == Action::Restart;
        self.stage.graph_changed.notify_waiters();
        let mut graph = self.graph.borrow_mut();
        let leader = &taken.outcomes[0].1;
        let left = self
            .position
            .here
            .as_ref()
            .map(|here| graph.places[here.place].known)
            .filter(|_| step.action != Action::Restart);
        if leader.reach == Reach::Failed {
            graph.give_up(&mut self.position, &step.action);
        } else {
            let crashed = leader.crashed() || leader.hit_limit();
            let lesson = Lesson {
                step,
                arrival: leader.screen(),
                is_eventful: leader.is_eventful(),
                crashed,
                present: present.without(taken.disturbed),
                parted: taken.parted,
            };
            graph.learn(&mut self.position, &lesson);
        }
        [left, self.position.here.as_ref().map(|here| graph.places[here.place].known)]
    }

    fn is_called_off(&self) -> bool {
        let goal = self.stage.plan.until.as_ref().zip(self.position.here.as_ref());
        if goal.is_some_and(|(goal, here)| goal.matches_class(&here.screen.activity)) {
            // Leaders that share a graph share the goal too.
            let sharers = self.stage.members.iter().filter(|_| self.stage.plan.share_graph);
            sharers.for_each(|member| self.stage.recall.add(&member.name));
            return true;
        }
        self.stage.recall.has(&self.stage.members[self.episodes.leader].name)
    }

    async fn chosen_step(&mut self) -> Result<Step, Stop> {
        let (everyone, present) = (self.crew(self.episodes.followers), self.crew(self.episodes.present));
        while let Some(here) = self.position.here.as_ref().filter(|_| !self.is_called_off()) {
            let has_restarted = std::mem::take(&mut self.has_restarted);
            let choice = self.strategy.choose(Situation {
                graph: &mut self.graph.borrow_mut(),
                here,
                everyone,
                present,
                has_restarted,
            });
            match choice {
                Choice::Take(step) => return Ok(step),
                Choice::Exhausted => return Err(Stop::Exhausted),
                Choice::Finished => break,
                Choice::Idle => self.stage.graph_changed.notified().await,
            }
        }
        Err(Stop::Finished)
    }

    /// What ends an episode or leads back into the app. None when the strategy is free to choose.
    fn forced_step(&mut self, last: &Step, taken: &Taken) -> Result<Option<Action>, Stop> {
        let (episodes, leader) = (&mut self.episodes, &taken.outcomes[0].1);
        if last.action == Action::Restart {
            let leader_started = leader.screen().is_some();
            for device in episodes.followers.with(Crew::of(episodes.leader)).iter() {
                let is_with_leader = leader_started && (device == episodes.leader || episodes.present.has(device));
                self.failed_starts[device] = if is_with_leader { 0 } else { self.failed_starts[device] + 1 };
            }
            if self.failed_starts[episodes.leader] >= FAILED_STARTS {
                return Err(Stop::NeverStarted);
            }
            episodes.followers =
                episodes.followers.iter().filter(|&device| self.failed_starts[device] < FAILED_STARTS).collect();
        }
        if self.has_followers && episodes.followers.is_empty() {
            return Err(Stop::NoFollower);
        }
        let returns = episodes.path.iter().rev().take_while(|step| step.screen.is_none()).map(|step| &step.action);
        let has_relaunched = returns.clone().any(|action| matches!(action, Action::Relaunch | Action::Restart));
        let is_over = leader.reach == Reach::Failed
            || leader.crashed()
            || leader.hit_limit()
            || self.has_followers && episodes.present.is_empty()
            || episodes.first_parting.is_some_and(|first| episodes.path.len() >= first + STEPS_AFTER_PARTING)
            // A follower that is back from trouble of its device's own would miss every step until the next start.
            || taken.disturbed.iter().any(|device| episodes.followers.has(device)) && self.strategy.may_restart()
            || episodes.path.len() >= self.longest_episode && self.strategy.may_restart();
        let action = match (&leader.observation.state, &self.position.here) {
            _ if is_over && self.strategy.may_restart() => Action::Restart,
            _ if is_over => return Err(Stop::Finished),
            (_, Some(_)) => return Ok(None),
            (State::Outside(app), _)
                if app != "home" && returns.filter(|action| **action == Action::Back).count() < BACKS_OUTSIDE =>
            {
                Action::Back
            }
            _ if has_relaunched => Action::Restart,
            // From Android 12 on, Back out of an app keeps its activity alive, so all devices force-stop it.
            _ => Action::Relaunch,
        };
        Ok(Some(action))
    }

    fn show_progress(&self, number: u64, taken: &Taken) {
        let stage = self.stage;
        for (device, outcome) in &taken.outcomes {
            let place = outcome.screen().map_or("outside the app", |screen| short_class(&screen.activity));
            stage.status(
                *device,
                match *device == self.episodes.leader {
                    true => {
                        format!("step {number}, {}, in {place}", text::count(self.graph.borrow().known.len(), "screen"))
                    }
                    false if self.episodes.present.has(*device) => format!("following, in {place}"),
                    false => format!("parted at step {number}, and waits for the next start"),
                },
            );
        }
    }
}
