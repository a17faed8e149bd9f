//! What a fake app is written against. An app is one function, which draws its current screen and reacts to a touch
//! in the same pass: `if ui.button("Pay") { ui.open("Receipt") }`.

use std::collections::BTreeMap;

use crate::model::{Conditions, Crash, CrashKind, Effect, EffectKind, Element, Lack, Observation, Rect, RuleHit};

pub const PACKAGE: &str = "org.sample.fake";
const ROW_HEIGHT: i32 = 100;

/// All that lives only as long as the app's process.
#[derive(Default)]
pub struct Process {
    /// The short names of the open activities.
    pub stack: Vec<String>,
    pub memory: BTreeMap<String, String>,
    /// Whether Android has recreated the activity on top.
    pub was_recreated: bool,
}

pub struct Ui<'a> {
    pub api: u32,
    pub version: u64,
    pub conditions: &'a Conditions,
    pub process: &'a mut Process,
    /// Outlives the process, and an upgrade.
    pub stored: &'a mut BTreeMap<String, String>,
    /// Another number after every start, on every device.
    pub random: u64,
    pub(super) suspended_rules: &'a [String],
    pub(super) news: &'a mut Observation,
    pub(super) display: Rect,
    pub(super) elements: Vec<Element>,
    /// The element being tapped or, with a text, typed into.
    pub(super) touch: Option<(usize, Option<String>)>,
    pub(super) is_locked: bool,
}

impl Ui<'_> {
    pub fn screen(&self) -> String {
        self.process.stack.last().cloned().unwrap_or_default()
    }

    pub fn is_new(&self) -> bool {
        self.api >= 33
    }

    pub fn text(&mut self, id: &str, text: impl ToString) {
        self.add(
            "TextView",
            Element { id: format!("{PACKAGE}:id/{id}"), text: text.to_string(), ..Element::default() },
        );
    }

    /// True while it is being tapped.
    pub fn button(&mut self, label: &str) -> bool {
        self.add("Button", Element { text: label.into(), clickable: true, ..Element::default() }).is_some()
    }

    /// A button that opens the screen of the same name.
    pub fn link(&mut self, screen: &str) {
        if self.button(screen) {
            self.open(screen);
        }
    }

    /// Returns what has been typed into it.
    pub fn field(&mut self, hint: &str, password: bool) -> String {
        let text = self.process.memory.get(hint).cloned().unwrap_or_default();
        let field = Element {
            hint: hint.into(),
            text: text.clone(),
            editable: true,
            clickable: true,
            password,
            ..Element::default()
        };
        if let Some(Some(typed)) = self.add("EditText", field) {
            self.process.memory.insert(hint.into(), typed);
        }
        text
    }

    pub fn web_view(&mut self) {
        self.add("WebView", Element::default());
        self.elements.last_mut().into_iter().for_each(|page| page.bounds.bottom = self.display.bottom);
        self.lack(Lack::WebView);
    }

    pub fn open(&mut self, screen: &str) {
        self.process.stack.push(screen.into());
        self.process.was_recreated = false;
    }

    /// A number in memory, after adding `more` to it.
    pub fn count(&mut self, name: &str, more: u32) -> u32 {
        let count = self.process.memory.get(name).and_then(|count| count.parse().ok()).unwrap_or(0) + more;
        self.process.memory.insert(name.into(), count.to_string());
        count
    }

    pub fn lock_orientation(&mut self) {
        self.is_locked = true;
    }

    pub fn log(&mut self, line: String) {
        self.news.log.push(line);
    }

    pub fn effect(&mut self, kind: EffectKind, text: &str) {
        self.news.effects.push(Effect { kind, text: text.into(), entries: Vec::new() });
    }

    pub fn crash(&mut self, exception: &str) {
        let exception = format!("java.lang.{exception}");
        let trace = vec![exception.clone(), format!("\tat {PACKAGE}.{}.run(Unknown Source)", self.screen())];
        self.news.died_in = Some(format!("{PACKAGE}.{}", self.screen()));
        self.news.crashes.push(Crash {
            package: PACKAGE.into(),
            kind: CrashKind::Java,
            exception: Some(exception),
            pid: None,
            trace,
        });
    }

    pub fn hang(&mut self) {
        self.crash("Thread");
        self.news.crashes.iter_mut().for_each(|crash| (crash.kind, crash.exception) = (CrashKind::Anr, None));
    }

    pub fn lack(&mut self, lack: Lack) {
        self.news.lacks.push(lack);
        self.news.limits.push(format!("The app needs {lack:?}"));
        self.news.died_of_limit |= lack == Lack::Native;
    }

    /// Whether a rule that Android has from level 33 refuses something now.
    pub fn is_refused_by(&mut self, rule: &str) -> bool {
        let refuses = self.is_new() && !self.suspended_rules.iter().any(|name| name == rule);
        self.news.rules.extend(refuses.then(|| RuleHit {
            name: rule.into(),
            effect: "Refused".into(),
            fix: "Ask".into(),
        }));
        refuses
    }

    /// Adds a row, and returns the touch that is on it.
    fn add(&mut self, class: &str, element: Element) -> Option<Option<String>> {
        let (index, class) = (self.elements.len(), format!("android.widget.{class}"));
        let top = index as i32 * ROW_HEIGHT;
        let bounds = Rect::from([0, top, self.display.right, top + ROW_HEIGHT]);
        self.elements.push(Element { parent: Some(0), class, bounds, package: PACKAGE.into(), ..element });
        self.touch.take_if(|(touched, _)| *touched == index).map(|(_, typed)| typed)
    }
}
