//! Progress on stderr: a line per device on a terminal, and occasional plain lines elsewhere.

use std::collections::HashMap;
use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::support::text::one_line;
use crate::support::{Notice, Notify};

/// How often a log that is not a terminal gets a line of status, while the same kind of work goes on.
const PLAIN_INTERVAL: Duration = Duration::from_secs(10);
/// How long it may be left without word of another kind.
const LONGEST_SILENCE: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Progress(Arc<Shared>);

struct Shared {
    display: MultiProgress,
    lines: Mutex<HashMap<String, ProgressBar>>,
    plain: Mutex<PlainLog>,
    is_quiet: AtomicBool,
}

/// Decides when a log gets the current status.
struct PlainLog {
    /// The kind of work, which is the status' first word, and the line that tells of it.
    current: Option<(String, String)>,
    told_kind: String,
    told_at: Instant,
}

impl PlainLog {
    fn take_due(&mut self, now: Instant) -> Option<String> {
        let (kind, line) = self.current.as_ref()?;
        let pause = if *kind == self.told_kind { PLAIN_INTERVAL } else { LONGEST_SILENCE };
        (now >= self.told_at + pause).then(|| {
            (self.told_kind, self.told_at) = (kind.clone(), now);
            line.clone()
        })
    }
}

impl Progress {
    pub fn new() -> Progress {
        let progress = Progress(Arc::new(Shared {
            display: MultiProgress::new(),
            lines: Mutex::default(),
            plain: Mutex::new(PlainLog { current: None, told_kind: String::new(), told_at: Instant::now() }),
            is_quiet: AtomicBool::new(false),
        }));
        let shared = Arc::downgrade(&progress.0);
        // A wait sends no notice while it lasts, so it takes a clock to tell of it.
        std::thread::spawn(move || {
            while let Some(progress) = shared.upgrade().map(Progress) {
                let due = progress.0.plain.lock().take_due(Instant::now());
                due.iter().for_each(|line| progress.message(line));
                drop(progress);
                std::thread::sleep(TICK);
            }
        });
        progress
    }

    pub fn notifier(&self) -> Notify {
        let progress = self.clone();
        Arc::new(move |notice| match notice {
            Notice::Message(message) => progress.message(&message),
            Notice::Status(status) => progress.status("", &status),
            Notice::Device { name, status } => progress.status(&name, &status),
            Notice::Done => progress.clear(),
        })
    }

    pub fn message(&self, message: &str) {
        self.0.display.suspend(|| writeln!(std::io::stderr(), "{}", one_line(message)).ok());
    }

    pub fn hide_status(&self) {
        self.0.is_quiet.store(true, Ordering::Relaxed);
        self.0.plain.lock().current = None;
    }

    fn clear(&self) {
        self.0.plain.lock().current = None;
        self.0.lines.lock().drain().for_each(|(_, line)| line.finish_and_clear());
    }

    fn status(&self, name: &str, status: &str) {
        if self.0.is_quiet.load(Ordering::Relaxed) {
            return;
        }
        let kind = status.split(' ').next().unwrap_or_default().to_owned();
        let status = one_line(format!("{name}  {status}").trim_start());
        if !std::io::stderr().is_terminal() {
            self.0.plain.lock().current = Some((kind, status));
        } else {
            self.0.lines.lock().entry(name.to_owned()).or_insert_with(|| self.new_line()).set_message(status);
        }
    }

    fn new_line(&self) -> ProgressBar {
        let style = ProgressStyle::with_template("{spinner:.green} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let line = self.0.display.add(ProgressBar::new_spinner().with_style(style));
        line.enable_steady_tick(Duration::from_millis(150));
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_hears_of_a_new_wait_within_two_seconds_and_of_a_long_one_every_ten() {
        let start = Instant::now();
        let mut log = PlainLog { current: None, told_kind: String::new(), told_at: start };
        let mut told = Vec::new();
        for second in 0..30 {
            let kind = if second < 15 { "fetching" } else { "starting" };
            log.current = Some((kind.into(), kind.into()));
            told.extend(log.take_due(start + Duration::from_secs(second)).map(|_| second));
        }
        assert_eq!(told, [2, 12, 15, 25]);
    }
}
