//! Gives a simulated device a disk of limited size, so that an app fills that one and not the host's.
//!
//! Only root can set a quota. So the folder is measured as the app runs, and while it is full the JVM's limit on the
//! size of a file is zero, which fails every write.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::task::JoinHandle;
use walkdir::WalkDir;

const CAPACITY: u64 = 512 << 20;
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
/// In bytes per second. While there is room, the next measurement waits until an app this fast could have filled it.
const FASTEST_WRITING: f64 = 2e9;
/// Measuring takes at most one part in this many of the time.
const PAUSE_PER_MEASUREMENT: u32 = 50;

pub struct StorageLimit {
    pid: u32,
    /// Held while the limit is set or lifted.
    turn: Arc<Mutex<()>>,
    watcher: JoinHandle<()>,
}

impl StorageLimit {
    pub fn watch(pid: u32, folder: PathBuf) -> StorageLimit {
        let turn = Arc::new(Mutex::new(()));
        let own_turn = turn.clone();
        let watcher = tokio::spawn(async move {
            loop {
                let turn = own_turn.lock().await;
                let began = Instant::now();
                let room = CAPACITY.saturating_sub(used(&folder));
                limit_files(pid, if room > 0 { CAPACITY } else { 0 });
                drop(turn);
                let until_full = Duration::from_secs_f64(room as f64 / FASTEST_WRITING);
                tokio::time::sleep(SHORTEST_PAUSE.max(until_full).max(began.elapsed() * PAUSE_PER_MEASUREMENT)).await;
            }
        });
        StorageLimit { pid, turn, watcher }
    }

    /// Lets the host write files of its own, however full the device is, until the guard is dropped.
    pub async fn lift(&self) -> OwnedMutexGuard<()> {
        let turn = self.turn.clone().lock_owned().await;
        limit_files(self.pid, CAPACITY);
        turn
    }

    /// Must come before the process is reaped, after which its id may be another's.
    pub fn end(&self) {
        self.watcher.abort();
    }
}

impl Drop for StorageLimit {
    fn drop(&mut self) {
        self.end();
    }
}

fn used(folder: &Path) -> u64 {
    WalkDir::new(folder).into_iter().flatten().flat_map(|entry| entry.metadata()).map(|file| file.len()).sum()
}

#[cfg(target_os = "linux")]
fn limit_files(pid: u32, bytes: u64) {
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: CAPACITY };
    // SAFETY: the call only reads `limit`. It fails if the JVM has ended or has a lower limit already, and neither matters.
    unsafe { libc::prlimit(pid as libc::pid_t, libc::RLIMIT_FSIZE, &raw const limit, std::ptr::null_mut()) };
}

#[cfg(not(target_os = "linux"))]
fn limit_files(_: u32, _: u64) {}
