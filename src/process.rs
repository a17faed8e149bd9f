//! Child processes that never outlive Lockstep.

use std::ffi::OsStr;
use std::process::Stdio;

use tokio::process::Command;

/// A command that is killed when its handle is dropped and, on Linux, when Lockstep is killed.
///
/// It gets a process group of its own, so that Ctrl-C reaches Lockstep alone, which then stops it in order.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.kill_on_drop(true).stdin(Stdio::null());
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(target_os = "linux")]
    // SAFETY: prctl is a bare system call, which is allowed between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    command
}
