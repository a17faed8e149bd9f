//! What a stream can be opened to: the three kinds of shell, file transfer, the agent's port, DevTools, and reboot.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, DuplexStream, duplex, split};
use tokio::sync::mpsc::unbounded_channel;

use crate::shell::{Process, Sink};
use crate::{Fault, Phone, agent, browser};

pub enum Service {
    Shell(Framing, String),
    Sync,
    Agent,
    DevTools(u16),
    Reboot,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    /// Output and errors together, and no exit code.
    Raw,
    /// The same, with every LF turned into CRLF.
    Terminal,
    /// Version 2 of the shell protocol.
    Packets,
}

impl Service {
    pub async fn named(name: &str, phone: &Phone) -> Option<Service> {
        let (kind, argument) = name.split_once(':')?;
        let is_old = phone.config.api < 24;
        let shell = |framing| Some(Service::Shell(framing, argument.into()));
        match kind {
            "shell" if is_old => shell(Framing::Terminal),
            "shell" | "exec" => shell(Framing::Raw),
            _ if kind.starts_with("shell,") && !is_old => {
                shell(if kind.contains(",v2") { Framing::Packets } else { Framing::Raw })
            }
            "sync" => Some(Service::Sync),
            "tcp" => phone.agent.borrow().filter(|(_, port)| argument.parse() == Ok(*port)).map(|_| Service::Agent),
            "localabstract" => {
                let pid = argument.strip_prefix("webview_devtools_remote_")?.parse().ok()?;
                phone.stage.lock().await.devtools_port(pid).map(Service::DevTools)
            }
            "reboot" => Some(Service::Reboot),
            _ => None,
        }
    }

    pub async fn run(self, phone: &Phone, stream: DuplexStream) {
        // An error means that the other end has gone.
        let _ = match self {
            Service::Shell(framing, script) => shell(phone, framing, &script, stream).await,
            Service::Sync => sync(phone, stream).await,
            Service::Agent => agent::serve(phone, stream).await,
            Service::DevTools(port) => browser::serve(port, stream).await,
            Service::Reboot => {
                // The old boot goes on answering for a while.
                tokio::time::sleep(Duration::from_millis(300)).await;
                return phone.reboot().await;
            }
        };
    }
}

async fn shell(phone: &Phone, framing: Framing, script: &str, stream: DuplexStream) -> io::Result<()> {
    if phone.system().spend(Fault::HungShell) {
        std::future::pending::<()>().await;
    }
    let is_cut = phone.system().spend(Fault::CutOutput);
    let (mut reader, mut writer) = split(stream);
    let (mut keyboard, stdin) = duplex(1 << 16);
    let feed = async move {
        if framing != Framing::Packets {
            tokio::io::copy(&mut reader, &mut keyboard).await?;
        }
        while let (id @ (0 | 5), data) = (reader.read_u8().await?, read_counted(&mut reader).await?) {
            keyboard.write_all(if id == 0 { &data } else { &[] }).await?;
        }
        io::Result::Ok(())
    };
    let (sender, mut printed) = unbounded_channel();
    let run = async move {
        let [out, err] = [1, 2].map(|channel| Sink::Stream(channel, sender.clone()));
        let status = Process::new(phone, Box::new(stdin), out, err).run_script(script).await;
        let _ = sender.send((3, vec![status]));
    };
    let print = async {
        while let Some((channel, mut data)) = printed.recv().await {
            data.truncate(if is_cut { data.len() / 2 } else { data.len() });
            let bytes = match framing {
                Framing::Packets => [&[channel][..], &(data.len() as u32).to_le_bytes(), &data].concat(),
                _ if channel == 3 => break,
                Framing::Raw => data,
                Framing::Terminal => data.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]),
            };
            writer.write_all(&bytes).await?;
            if is_cut {
                break;
            }
        }
        Ok(())
    };
    tokio::select! {
        outcome = print => outcome,
        _ = async { tokio::join!(feed, run, std::future::pending::<()>()) } => Ok(()),
    }
}

async fn read_counted(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
    let length = stream.read_u32_le().await?;
    let mut data = vec![0; length.min(1 << 20) as usize];
    stream.read_exact(&mut data).await?;
    Ok(data)
}

async fn sync(phone: &Phone, mut stream: DuplexStream) -> io::Result<()> {
    let counted = |id: &[u8; 4], data: &[u8]| [id, &(data.len() as u32).to_le_bytes()[..], data].concat();
    loop {
        let id = stream.read_u32().await?.to_be_bytes();
        let argument = String::from_utf8_lossy(&read_counted(&mut stream).await?).into_owned();
        let reply = match &id {
            b"STAT" => {
                let is_folder = ["/data/local/tmp", "/sdcard"].contains(&argument.trim_end_matches('/'));
                let file = phone.system().files.get(&argument).map(|bytes| [0o100644, bytes.len() as u32, 1]);
                let fields = file.unwrap_or(if is_folder { [0o40771, 4096, 1] } else { [0; 3] });
                [b"STAT", fields.map(u32::to_le_bytes).as_flattened()].concat()
            }
            b"SEND" => {
                let mut bytes = Vec::new();
                while &stream.read_u32().await?.to_be_bytes() == b"DATA" {
                    bytes.extend(read_counted(&mut stream).await?);
                }
                let _modified = stream.read_u32().await?;
                let path = argument.rsplit_once(',').map_or(&*argument, |(path, _mode)| path);
                let written = phone.system().write(path, bytes);
                written.map_or_else(|reason| counted(b"FAIL", reason.as_bytes()), |()| counted(b"OKAY", &[]))
            }
            b"RECV" => match phone.system().files.get(&argument) {
                Some(bytes) => {
                    let chunks = bytes.chunks(64 << 10).map(|chunk| counted(b"DATA", chunk));
                    chunks.chain([counted(b"DONE", &[])]).collect::<Vec<_>>().concat()
                }
                None => counted(b"FAIL", b"No such file or directory"),
            },
            _ => return Ok(()),
        };
        stream.write_all(&reply).await?;
    }
}
