//! One simulated device, spoken to as docs/host-protocol.md describes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::Value;

use super::Workspace;

pub struct Host {
    process: Child,
    answers: BufReader<ChildStdout>,
    _workspace: Workspace,
}

impl Host {
    /// Returns the host and its greeting.
    pub fn boot(apk: &str, device: &str, options: &[&str]) -> (Host, Value) {
        let workspace = Workspace::new();
        let mut command = workspace.command(["sim-host", apk, "--device", device].iter().chain(options));
        let mut process = command.stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut host = Host { process, answers, _workspace: workspace };
        let greeting = host.answer();
        (host, greeting)
    }

    fn answer(&mut self) -> Value {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).expect("the host has gone")
    }

    pub fn ask(&mut self, request: Value) -> Value {
        writeln!(self.process.stdin.as_ref().unwrap(), "{request}").unwrap();
        let answer = self.answer();
        assert!(answer["error"].is_null(), "{request} gave {answer}");
        answer
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}
