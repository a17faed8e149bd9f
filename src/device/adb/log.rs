//! The device's log as a stream, and what it says about the app: its lines, its crashes, its end.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::link::{Link, quote};
use super::outside;
use super::windows::Component;
use crate::device::{DeviceError, Result};
use crate::logcat::{Crash, CrashReader, Line};
use crate::text;

const MARK_TAG: &str = "Lockstep";
/// Per observation. Older lines give way.
const MAX_LINES: usize = 20_000;

/// What the log has said about the app since it was last stopped.
#[derive(Default)]
pub struct Story {
    package: String,
    /// The app's live processes, and whether the app ends with each.
    processes: HashMap<u32, bool>,
    reader: CrashReader,
    pub lines: VecDeque<String>,
    /// The app crashed, hung or died.
    pub ended: bool,
    /// The activity that was last opened or resumed.
    pub activity: Option<String>,
    /// The kind of the first other app that was opened.
    pub left_for: Option<&'static str>,
}

impl Story {
    pub fn of(package: &str) -> Story {
        Story { package: package.into(), ..Story::default() }
    }

    pub fn owns(&self, process: &str) -> bool {
        !self.package.is_empty() && process.split(':').next() == Some(&self.package)
    }

    pub fn main_pid(&self) -> Option<u32> {
        self.processes.iter().filter(|(_, vital)| **vital).map(|(pid, _)| *pid).max()
    }

    pub fn crashes(&mut self) -> Vec<Crash> {
        self.reader.finish().into_iter().filter(|crash| self.owns(&crash.package)).collect()
    }

    fn read(&mut self, text: &str, line: &Line) {
        self.reader.push(text);
        if line.tag.starts_with("am_") || line.tag.starts_with("wm_") {
            return self.read_event(line);
        }
        let from_system = matches!(line.tag, "ActivityManager" | "ActivityTaskManager");
        if from_system && let Some(intent) = line.message.strip_prefix("START ") {
            self.left_for = self.left_for.or(outside::kind(intent, &self.package));
        }
        // The `am_anr` event comes seconds before this report.
        let hung = line.message.strip_prefix("ANR in ").and_then(|rest| rest.split(' ').next());
        let hung = from_system && hung.is_some_and(|process| self.owns(process));
        self.ended |= hung;
        if hung || line.pid.is_some_and(|pid| self.processes.contains_key(&pid)) {
            if self.lines.len() == MAX_LINES {
                self.lines.pop_front();
            }
            self.lines.push_back(text.into());
        }
    }

    fn read_event(&mut self, line: &Line) {
        let fields: Vec<&str> = line.message.trim_matches(['[', ']']).split(',').collect();
        match (&line.tag[3..], &fields[..]) {
            ("proc_start", [_, pid, _, process, reason, ..]) if self.owns(process) => {
                let vital = *process == self.package || reason.contains("activity");
                self.processes.extend(pid.parse().ok().map(|pid: u32| (pid, vital)));
            }
            // An app's own handler can hide a crash, but not the death that follows.
            ("proc_died", [_, pid, ..]) => {
                self.ended |= pid.parse().ok().and_then(|pid| self.processes.remove(&pid)) == Some(true);
            }
            ("crash", [_, _, process, ..]) => self.ended |= self.owns(process),
            // After a crash Android brings back the activity below, which had no part in it.
            ("create_activity" | "resume_activity" | "set_resumed_activity", _) if !self.ended => {
                let own = fields.iter().filter_map(|field| Component::parse(field)).find(|c| c.package == self.package);
                self.activity = own.map(|component| component.class).or(self.activity.take());
            }
            _ => {}
        }
    }
}

pub struct Log {
    story: Arc<Mutex<Story>>,
    /// The last mark read. The sender goes when the stream ends.
    seen: watch::Receiver<u64>,
    written: u64,
    /// Tells this stream's marks from those of earlier ones.
    name: String,
    patience: Duration,
    _reader: JoinSet<()>,
}

impl Log {
    /// Returns once lines written from now on are sure to be read.
    pub async fn follow(link: &Link, package: &str) -> Result<Log> {
        let story = Arc::new(Mutex::new(Story::of(package)));
        let name = format!("mark-{}-", chrono::Utc::now().timestamp_micros());
        let (sender, seen) = watch::channel(0);
        let mut reader = JoinSet::new();
        reader.spawn(read(link.clone(), story.clone(), name.clone(), sender));
        let mut log = Log { story, seen, written: 0, name, patience: link.patience(), _reader: reader };
        // A mark written before logcat has attached is never read.
        for share in [64, 16, 4, 1] {
            link.shell(&log.mark()).await?;
            if let Ok(outcome) = timeout(log.patience / share, log.reach_mark()).await {
                return outcome.map(|()| log);
            }
        }
        Err(DeviceError::Refused(
            "its log is silent, so crashes would go unseen; turn on \"Logger buffer sizes\" in Developer options"
                .into(),
        ))
    }

    pub fn story(&self) -> MutexGuard<'_, Story> {
        self.story.lock()
    }

    /// A command that writes a new mark to the log.
    pub fn mark(&mut self) -> String {
        self.written += 1;
        format!("log -p i -t {MARK_TAG} {}{}", self.name, self.written)
    }

    /// Waits until all that was logged before the last mark has been read.
    pub async fn catch_up(&mut self, link: &Link) -> Result<()> {
        if let Ok(outcome) = timeout(self.patience / 8, self.reach_mark()).await {
            return outcome;
        }
        // A busy log drops lines.
        link.shell(&self.mark()).await?;
        timeout(self.patience, self.reach_mark()).await.map_err(|_| DeviceError::Lost("its log has stalled".into()))?
    }

    async fn reach_mark(&mut self) -> Result<()> {
        let reached = self.seen.wait_for(|seen| *seen >= self.written).await;
        reached.map(drop).map_err(|_| DeviceError::Lost("its log was cut off".into()))
    }
}

/// Reads until the stream ends with nothing new. Android cuts off a reader that falls behind, so it is reopened.
async fn read(link: Link, story: Arc<Mutex<Story>>, name: String, seen: watch::Sender<u64>) {
    let mut since = "1".to_owned();
    // The lines stamped `since`, which a reopened stream repeats.
    let mut latest: Vec<String> = Vec::new();
    loop {
        let command = format!("shell:logcat -v threadtime -b main -b system -b crash -b events -T {}", quote(&since));
        let Ok(stream) = link.within(link.patience(), "logcat", link.open(&command)).await else { return };
        let mut lines = BufReader::new(stream).split(b'\n');
        let mut repeats = latest.clone();
        let mut progressed = false;
        while let Ok(Some(bytes)) = lines.next_segment().await {
            let text = text::decode(bytes.trim_ascii_end());
            let Some(line @ Line { time: Some(time), .. }) = Line::parse(&text) else { continue };
            if let Some(index) = repeats.iter().position(|repeat| *repeat == text) {
                repeats.swap_remove(index);
                continue;
            }
            progressed = true;
            match line.message.strip_prefix(&name).and_then(|number| number.trim().parse().ok()) {
                Some(number) if line.tag == MARK_TAG => drop(seen.send_replace(number)),
                _ => story.lock().read(&text, &line),
            }
            if since != time {
                since = time.to_owned();
                latest.clear();
            }
            latest.push(text);
        }
        if !progressed {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn story(lines: &[&str]) -> Story {
        let mut story = Story::of("org.app");
        for line in lines {
            let text = format!("01-02 03:04:05.678 {line}");
            story.read(&text, &Line::parse(&text).unwrap());
        }
        story
    }

    const START: &str = "500 500 I am_proc_start: [0,71,10100,org.app,top-activity,{org.app/org.app.Main}]";

    #[test]
    fn only_the_death_of_a_process_that_matters_ends_the_app() {
        let worker = "500 500 I am_proc_start: [0,72,10100,org.app:sync,service,{org.app/org.app.Sync}]";
        assert!(!story(&[START, worker, "500 500 I am_proc_died: [0,72,org.app:sync,900,10]"]).ended);
        assert!(!story(&[START, "500 500 I am_proc_died: [0,70,org.app]"]).ended, "that was an earlier process");
        assert!(story(&[START, "500 500 I am_proc_died: [0,71,org.app]"]).ended);
    }

    #[test]
    fn an_app_with_a_longer_name_is_another_app() {
        let mut story = story(&[
            START,
            "80 80 E AndroidRuntime: FATAL EXCEPTION: main",
            "80 80 E AndroidRuntime: Process: org.app.debug, PID: 80",
            "500 500 I am_crash: [80,0,org.app.debug,0,java.lang.Error,a, b,A.java,1]",
            "71 71 I Cart: hello",
        ]);
        assert_eq!((story.ended, story.crashes().len(), story.lines.len()), (false, 0, 1));
    }
}
