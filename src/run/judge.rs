//! Says what is wrong with the outcomes of a step. The leader is not assumed to be right.

use std::sync::Arc;

use image::RgbaImage;
use itertools::Itertools;
use proguard::ProguardMapper;

use super::hooks::Hooks;
use super::player::Outcome;
use crate::compare::{self, Difference, Kind, Side};
use crate::device::{RuleHit, State};
use crate::journal::Cause;
use crate::logcat::{Crash, CrashKind};
use crate::screen::identity::{is_popup, row_of, without_numbers};
use crate::screen::{Action, Gesture, Screen, Selector, Step};
use crate::text::{self, short_class};

/// One sighting of something wrong.
#[derive(Clone, Debug)]
pub struct Symptom {
    pub cause: Cause,
    pub summary: String,
    /// The device that shows the problem.
    pub device: usize,
    /// The follower that was compared with the leader. None for a crash, which needs no comparison.
    pub follower: Option<usize>,
    /// On the leader's screen, and on the follower's.
    pub elements: [Option<usize>; 2],
    /// The leader's scrollable that may be hiding the element.
    pub needs_scan: Option<usize>,
    pub trace: Vec<String>,
    pub rules: Vec<RuleHit>,
}

/// What judging needs to know about a run. The leader is device 0.
pub struct Judge {
    pub package: String,
    pub names: Vec<String>,
    pub sides: Vec<Arc<Side>>,
    /// Each device's own package, and the mapping that makes its stack traces readable.
    pub code: Vec<(String, Option<Arc<ProguardMapper<'static>>>)>,
    pub ignore: Vec<Selector>,
    pub hooks: Option<Arc<Hooks>>,
}

impl Judge {
    pub fn crashes(&self, device: usize, step: &Step, outcome: &Outcome) -> Vec<Symptom> {
        // Other threads often fail in the wake of the first.
        let first = outcome.observation.crashes.first().filter(|_| outcome.crashed());
        first.map(|crash| self.crash(device, step, outcome, crash.clone())).into_iter().collect()
    }

    fn crash(&self, device: usize, step: &Step, outcome: &Outcome, mut crash: Crash) -> Symptom {
        let (package, mapper) = &self.code[device];
        if let Some(readable) = mapper.as_ref().and_then(|mapper| mapper.remap_stacktrace(&crash.trace.join("\n")).ok())
        {
            crash.trace = readable.lines().map(String::from).collect();
        }
        let activity =
            outcome.observation.died_in.as_deref().or(outcome.before.as_ref().map(|screen| screen.activity.as_str()));
        let activity = activity.unwrap_or_default();
        let exception = crash.root_exception().unwrap_or("an unknown error");
        let frame = crash.first_app_frame(package);
        let place = frame
            .as_deref()
            .map(|frame| format!(" in {}", frame.rsplit('.').take(2).collect_vec().iter().rev().join(".")));
        let (place, after) = (place.unwrap_or_default(), describe_step(step));
        let message =
            crash.root_message().map(|message| format!(": {}", text::shorten(message, 160))).unwrap_or_default();
        let (kind, summary) = match crash.kind {
            CrashKind::Anr => (Kind::Anr, format!("After {after}, the app stops responding{place}")),
            _ if exception.starts_with("INSTALL_") => {
                (Kind::Crash, format!("Android refuses to install the app: {}", crash.trace.concat()))
            }
            _ => {
                (Kind::Crash, format!("After {after}, the app crashes with {}{place}{message}", short_class(exception)))
            }
        };
        // With no frame of the app's own, the activity is all that tells two such crashes apart.
        let identity = format!(
            "{} at {}",
            if kind == Kind::Anr { "ANR" } else { exception },
            frame.as_deref().unwrap_or(activity)
        );
        let mut cause = self.cause(kind, "", identity, "", Default::default());
        cause.activity = activity.to_owned();
        Symptom {
            trace: crash.trace.clone(),
            rules: outcome.observation.rules.clone(),
            ..Symptom::new(cause, summary, device, None)
        }
    }

    /// The symptom of two devices being in different places, if they are.
    pub fn parting(&self, follower: usize, step: &Step, outcomes: [&Outcome; 2]) -> Option<Symptom> {
        let pair = [0, follower];
        let states = outcomes.map(|outcome| &outcome.observation.state);
        let together = match states {
            [State::InApp(a), State::InApp(b)] => compare::same_place([a, b], self.sides(follower)),
            [State::Outside(a), State::Outside(b)] => a == b,
            [State::InApp(_), _] | [_, State::InApp(_)] => false,
            [State::Outside(app), _] | [_, State::Outside(app)] => app == "home",
            _ => true,
        };
        if together {
            return None;
        }
        let values = [0, 1].map(|side| self.destination(pair[side], outcomes[side]));
        let acted_on = step.screen.as_ref().or(outcomes[0].screen()).or(outcomes[1].screen());
        let activity = acted_on.map(|screen| screen.activity.as_str()).unwrap_or_default();
        let dead = states.iter().position(|state| **state == State::Dead);
        let stuck = values.iter().position(|value| value == STAYS).filter(|_| step.action.target().is_some());
        let worse = dead
            .or(self.worse_by_rule(follower, outcomes))
            .or(stuck.filter(|_| !self.builds_differ(follower)))
            .unwrap_or(1);
        let [bad, good] = [worse, 1 - worse].map(|side| format!("{} {}", self.names[pair[side]], values[side]));
        let summary = match values[0] == values[1] {
            true => format!(
                "After {}, {bad}, and shows other content than {}",
                describe_step(step),
                self.names[pair[1 - worse]]
            ),
            false => format!("After {}, {bad}, but {good}", describe_step(step)),
        };
        // All rows of a list usually share their code, and so their fault.
        let is_row = step.target().is_some_and(|(screen, target)| row_of(&screen.elements, target).is_some());
        let identity = if is_row {
            format!("{} row {}", step.action.verb(), values.iter().sorted().join(" "))
        } else {
            step_identity(step)
        };
        // An app's own crash handler may leave no report.
        let kind = if dead.is_some() { Kind::Crash } else { Kind::Navigation };
        Some(self.between(follower, outcomes, worse, self.cause(kind, activity, identity, "place", values), summary))
    }

    /// Why a parting is no finding, if the user's rules or ours say so.
    pub fn excuse(&self, parting: &Symptom, step: &Step, outcomes: [&Outcome; 2]) -> Option<&'static str> {
        let follower = parting.follower.filter(|_| parting.cause.kind == Kind::Navigation)?;
        if self.ignores(&parting.cause.activity, step.target()) {
            return Some("an ignore rule covers it");
        }
        let parting = compare::Parting {
            action: &step.action,
            before: [step.screen.as_deref()?, outcomes[1].before.as_deref()?],
            touched: step.action.target().zip(outcomes[1].touched).map(Into::into),
            after: outcomes[0].screen().zip(outcomes[1].screen()).map(|(a, b)| [&**a, &**b]),
        };
        parting.excuse(self.sides(follower))
    }

    /// For two devices in the same place: what their hierarchies and toasts show.
    pub fn differences(&self, follower: usize, step: &Step, outcomes: [&Outcome; 2]) -> Vec<Symptom> {
        let [Some(a), Some(b)] = outcomes.map(Outcome::screen) else { return Vec::new() };
        let (are_equivalent, mut symptoms) = self.ask_comparator(follower, outcomes);
        if are_equivalent {
            return symptoms;
        }
        symptoms.extend(self.on_screens(
            follower,
            outcomes,
            [a, b],
            compare::differences([a, b], self.sides(follower)),
        ));
        let sides = self.sides(follower);
        let toasts = [0, 1].map(|side| {
            let toasts = outcomes[side].observation.toasts.iter().unique().join(" / ");
            let is_own = |word: &&String| word.len() > 1 && !sides[1 - side].own_words.contains(word);
            sides[side].own_words.iter().filter(is_own).fold(toasts, |toasts, word| toasts.replace(word, "…"))
        });
        if toasts[0] != toasts[1]
            && sides[0].conditions.locale == sides[1].conditions.locale
            && !self.ignores(&a.activity, None)
        {
            let shown = |side: usize| match toasts[side].as_str() {
                "" => "no toast".to_owned(),
                toast => format!("the toast \"{}\"", text::shorten(toast, 80)),
            };
            let summary = format!(
                "After {}, {} shows {}, but {} {}",
                describe_step(step),
                self.names[follower],
                shown(1),
                self.names[0],
                shown(0)
            );
            // One toast with other numbers in it is one cause, whichever control brings it up.
            let wording = toasts.iter().map(|toast| without_numbers(toast)).all_equal_value();
            let cause =
                self.cause(Kind::Text, &a.activity, wording.unwrap_or_else(|_| step_identity(step)), "toast", toasts);
            symptoms.push(self.between(
                follower,
                outcomes,
                self.worse_by_rule(follower, outcomes).unwrap_or(1),
                cause,
                summary,
            ));
        }
        symptoms
    }

    pub fn visual(&self, follower: usize, outcomes: [&Outcome; 2], pictures: [&RgbaImage; 2]) -> Vec<Symptom> {
        let [Some(a), Some(b)] = outcomes.map(Outcome::screen) else { return Vec::new() };
        if self.ask_comparator(follower, outcomes).0 {
            return Vec::new();
        }
        self.on_screens(follower, outcomes, [a, b], compare::visual_differences([a, b], self.sides(follower), pictures))
    }

    fn ask_comparator(&self, follower: usize, outcomes: [&Outcome; 2]) -> (bool, Vec<Symptom>) {
        self.hooks.as_ref().map(|hooks| hooks.compare(self, follower, outcomes)).unwrap_or_default()
    }

    pub fn on_screens(
        &self,
        follower: usize,
        outcomes: [&Outcome; 2],
        screens: [&Screen; 2],
        differences: Vec<Difference>,
    ) -> Vec<Symptom> {
        let is_ignored = |difference: &Difference| {
            (0..2).any(|side| {
                self.ignores(&screens[side].activity, difference.elements[side].map(|element| (screens[side], element)))
            })
        };
        let symptom = |difference: Difference| {
            let summary = difference.summary.replace("{a}", &self.names[0]).replace("{b}", &self.names[follower]);
            let cause = self.cause(
                difference.kind,
                &screens[0].activity,
                difference.identity,
                &difference.attribute,
                difference.values,
            );
            let worse =
                difference.worse.or(self.worse_by_rule(follower, outcomes).filter(|_| difference.kind != Kind::Extra));
            let needs_scan = difference.needs_scan.map(|scrollables| scrollables[0]);
            Symptom {
                elements: difference.elements,
                needs_scan,
                ..self.between(follower, outcomes, worse.unwrap_or(1), cause, summary)
            }
        };
        differences.into_iter().filter(|difference| !is_ignored(difference)).map(symptom).collect()
    }

    pub fn ignores(&self, activity: &str, element: Option<(&Screen, usize)>) -> bool {
        self.ignore.iter().any(|rule| match element {
            Some((screen, element)) if rule.names_elements() => rule.covers(screen, element),
            _ => !rule.names_elements() && rule.holds_in(activity),
        })
    }

    pub fn sides(&self, follower: usize) -> [&Side; 2] {
        [&self.sides[0], &self.sides[follower]]
    }

    /// The id leaves out the device, step, seed, bounds and values, so that one cause has one id in every run.
    pub fn cause(&self, kind: Kind, activity: &str, identity: String, attribute: &str, values: [String; 2]) -> Cause {
        let id = text::digest([kind.name(), &self.package, activity, &identity, attribute], 8);
        Cause { id, kind, activity: activity.to_owned(), identity, attribute: attribute.to_owned(), values }
    }

    fn between(
        &self,
        follower: usize,
        outcomes: [&Outcome; 2],
        worse: usize,
        cause: Cause,
        summary: String,
    ) -> Symptom {
        let rules = own_rules(outcomes, worse)
            .filter(|rule| cause.kind == Kind::Layout || !is_about_layout(rule))
            .cloned()
            .collect();
        Symptom { rules, ..Symptom::new(cause, summary, [0, follower][worse], Some(follower)) }
    }

    /// The side on which, alone, a platform rule refused something.
    fn worse_by_rule(&self, follower: usize, outcomes: [&Outcome; 2]) -> Option<usize> {
        let refused = |&side: &usize| own_rules(outcomes, side).any(|rule| !is_about_layout(rule));
        (0..2).filter(refused).exactly_one().ok().filter(|_| !self.builds_differ(follower))
    }

    fn builds_differ(&self, follower: usize) -> bool {
        self.sides[0].build != self.sides[follower].build
    }

    fn destination(&self, device: usize, outcome: &Outcome) -> String {
        let side = &*self.sides[device];
        match (&outcome.observation.state, &outcome.before) {
            (State::InApp(after), Some(before)) if compare::same_place([before, after], [side, side]) => {
                STAYS.to_owned()
            }
            (State::InApp(after), Some(before)) if before.activity == after.activity => {
                let is_whole =
                    after.elements.first().is_some_and(|root| root.bounds.area() * 10 > after.display.area() * 8);
                let what = if is_popup(after) {
                    "a menu"
                } else if is_whole {
                    "another page"
                } else {
                    "a dialog"
                };
                format!("shows {what} of {}", short_class(&after.activity))
            }
            (State::InApp(after), _) => format!("goes to {}", short_class(&after.activity)),
            (State::Outside(app), _) if app == "home" => "leaves the app".to_owned(),
            (State::Outside(app), _) => format!("opens another app ({app})"),
            (State::Dead, _) => "loses the app's process with no crash report".to_owned(),
        }
    }
}

const STAYS: &str = "stays where it is";

impl Symptom {
    pub fn new(cause: Cause, summary: String, device: usize, follower: Option<usize>) -> Symptom {
        Symptom {
            cause,
            summary,
            device,
            follower,
            elements: [None; 2],
            needs_scan: None,
            trace: Vec::new(),
            rules: Vec::new(),
        }
    }
}

fn own_rules(outcomes: [&Outcome; 2], side: usize) -> impl Iterator<Item = &RuleHit> {
    let others = &outcomes[1 - side].observation.rules;
    outcomes[side].observation.rules.iter().filter(|rule| others.iter().all(|other| other.name != rule.name))
}

/// This rule acts on every window, so it explains nothing but a layout.
fn is_about_layout(rule: &RuleHit) -> bool {
    rule.name.to_lowercase().contains("edge")
}

fn step_identity(step: &Step) -> String {
    let target = match (&step.action, step.target()) {
        (_, Some((screen, target))) => {
            let element = &screen.elements[target];
            let has_own_id =
                !element.id.is_empty() && screen.elements.iter().filter(|other| other.id == element.id).count() == 1;
            if has_own_id { format!("#{}", element.short_id()) } else { without_numbers(screen.elements.label(target)) }
        }
        (Action::Start { .. } | Action::Broadcast { .. } | Action::Key { .. }, _) => describe_step(step),
        _ => String::new(),
    };
    format!("{} {target}", step.action.verb())
}

/// Such as `tapping button "Save"`.
pub fn describe_step(step: &Step) -> String {
    let target = step.target().map(|(screen, target)| compare::describe(screen, target)).unwrap_or_default();
    let address = |intent: &crate::device::Intent| {
        intent.data.clone().or(intent.action.clone()).or(intent.component.clone()).unwrap_or_default()
    };
    match &step.action {
        Action::Restart => "starting the app".to_owned(),
        Action::Relaunch => "launching the app again".to_owned(),
        Action::Touch { gesture: Gesture::Tap | Gesture::TapAt { .. }, .. } => format!("tapping {target}"),
        Action::Touch { gesture: Gesture::Drag { .. }, .. } => format!("dragging across {target}"),
        Action::Touch { gesture: Gesture::LongTap, .. } => format!("holding {target}"),
        Action::Touch { gesture: Gesture::Type { text }, .. } => {
            format!("typing \"{}\" into {target}", text::shorten(text, 40))
        }
        Action::Touch { gesture: Gesture::TypePassword { .. }, .. } => format!("typing a password into {target}"),
        Action::Touch { gesture: Gesture::Scroll { direction }, .. } => {
            format!("scrolling {target} {}", format!("{direction:?}").to_lowercase())
        }
        Action::Back => "pressing Back".to_owned(),
        Action::Menu => "pressing Menu".to_owned(),
        Action::Key { code } => format!("pressing key {code}"),
        Action::Start { intent } => format!("opening {}", address(intent)),
        Action::Broadcast { intent } => format!("broadcasting {}", address(intent)),
        Action::Wait { ms } => format!("waiting {} s", *ms as f64 / 1000.0),
    }
}
