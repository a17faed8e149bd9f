//! The phone's shell. It runs only the commands in `commands`.

mod syntax;

use std::collections::HashMap;
use std::io::Cursor;
use std::mem::replace;
use std::sync::{Arc, Mutex};

use futures::future::BoxFuture;
use syntax::{Command, Joint, Part, Script, Word};
use tokio::io::AsyncRead;
use tokio::sync::mpsc::UnboundedSender;

use crate::{Phone, commands};

#[derive(Clone)]
pub enum Sink {
    /// With the shell protocol's number for the channel.
    Stream(u8, UnboundedSender<(u8, Vec<u8>)>),
    Buffer(Arc<Mutex<Vec<u8>>>),
}

impl Sink {
    pub fn write(&self, bytes: impl Into<Vec<u8>>) {
        match self {
            Sink::Stream(channel, sender) => drop(sender.send((*channel, bytes.into()))),
            Sink::Buffer(buffer) => buffer.lock().unwrap().extend(bytes.into()),
        }
    }

    fn buffer() -> Sink {
        Sink::Buffer(Arc::default())
    }

    fn contents(&self) -> Vec<u8> {
        match self {
            Sink::Buffer(buffer) => buffer.lock().unwrap().clone(),
            Sink::Stream(..) => Vec::new(),
        }
    }
}

type Stdin = Box<dyn AsyncRead + Unpin + Send + Sync>;

pub struct Process<'a> {
    pub phone: &'a Phone,
    pub api: u32,
    pub pid: u32,
    pub stdin: Stdin,
    pub out: Sink,
    pub err: Sink,
    pub variables: HashMap<String, String>,
    /// After `set -C`, `>` does not replace a file.
    pub keeps_files: bool,
    status: u8,
}

impl<'a> Process<'a> {
    pub fn new(phone: &'a Phone, stdin: Stdin, out: Sink, err: Sink) -> Process<'a> {
        let pid = phone.system().new_pid();
        Process {
            phone,
            api: phone.config.api,
            pid,
            stdin,
            out,
            err,
            variables: HashMap::new(),
            keeps_files: false,
            status: 0,
        }
    }

    /// Prints a line, and is the status of success.
    pub fn say(&self, line: impl AsRef<str>) -> u8 {
        self.out.write(format!("{}\n", line.as_ref()));
        0
    }

    /// Prints a line of error, and is the status of failure.
    pub fn fail(&self, line: impl AsRef<str>) -> u8 {
        self.err.write(format!("{}\n", line.as_ref()));
        1
    }

    pub async fn run_script(&mut self, text: &str) -> u8 {
        match syntax::parse(text) {
            Ok(script) => self.script(&script).await,
            Err(error) => self.fail(format!("/system/bin/sh: syntax error: {error}")),
        }
    }

    fn script<'s>(&'s mut self, script: &'s Script) -> BoxFuture<'s, u8> {
        Box::pin(async move {
            let mut piped = None;
            for (index, (joint, command)) in script.iter().enumerate() {
                if matches!((joint, self.status), (Joint::OnSuccess, 1..) | (Joint::OnFailure, 0)) {
                    continue;
                }
                let streams = (self.out.clone(), self.err.clone());
                let stdin =
                    piped.take().map(|pipe: Sink| replace(&mut self.stdin, Box::new(Cursor::new(pipe.contents()))));
                if script.get(index + 1).is_some_and(|(next, _)| *next == Joint::Pipe) {
                    self.out = piped.insert(Sink::buffer()).clone();
                }
                self.status = self.command(command).await;
                (self.out, self.err) = streams;
                if let Some(stdin) = stdin {
                    self.stdin = stdin;
                }
            }
            self.status
        })
    }

    async fn command(&mut self, command: &Command) -> u8 {
        let mut files = Vec::new();
        for (descriptor, target) in command.redirections.iter().filter(|(descriptor, _)| *descriptor != 0) {
            let sink = match self.expand(target).await.as_str() {
                "&1" => self.out.clone(),
                "&2" => self.err.clone(),
                "/dev/null" => Sink::buffer(),
                path => files.push_mut((path.to_owned(), Sink::buffer())).1.clone(),
            };
            *(if *descriptor == 1 { &mut self.out } else { &mut self.err }) = sink;
        }
        let mut words = Vec::new();
        for word in &command.words {
            let word = self.expand(word).await;
            match word.split_once('=').filter(|_| words.is_empty()) {
                Some((name, value)) => drop(self.variables.insert(name.into(), value.into())),
                None if words.is_empty() && matches!(word.as_str(), "exec" | "export") => {}
                None => words.push(word),
            }
        }
        let status = match &command.group {
            Some(script) => self.script(script).await,
            None if words.is_empty() => self.status,
            None => {
                self.phone.system().commands.push(words.clone());
                commands::run(self, &words.iter().map(String::as_str).collect::<Vec<_>>()).await
            }
        };
        for (path, sink) in files {
            let mut system = self.phone.system();
            let is_kept = self.keeps_files && system.files.contains_key(&path);
            if let Err(reason) = if is_kept { Err("File exists") } else { system.write(&path, sink.contents()) } {
                return self.fail(format!("/system/bin/sh: can't create {path}: {reason}"));
            }
        }
        status
    }

    async fn expand(&mut self, word: &Word) -> String {
        let mut text = String::new();
        for part in word {
            match part {
                Part::Text(c) => text.push(*c),
                Part::Variable(name) if name == "?" => text += &self.status.to_string(),
                Part::Variable(name) if name == "$" => text += &self.pid.to_string(),
                Part::Variable(name) => text += self.variables.get(name).map_or("", String::as_str),
                Part::Substitution(script) => {
                    let out = replace(&mut self.out, Sink::buffer());
                    self.script(script).await;
                    text += String::from_utf8_lossy(&replace(&mut self.out, out).contents()).trim_end();
                }
            }
        }
        text
    }
}
