//! adbd's end of the transport: packets, and the streams that share one connection.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader, duplex, split};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::{AbortHandle, JoinSet};

use crate::Phone;
use crate::services::Service;

struct Packet {
    command: [u8; 4],
    /// For a stream: the sender's id of it, then the receiver's.
    args: [u32; 2],
    data: Vec<u8>,
}

impl Packet {
    async fn read(from: &mut (impl AsyncRead + Unpin), limit: usize) -> std::io::Result<Packet> {
        let mut command = [0; 4];
        from.read_exact(&mut command).await?;
        let args = [from.read_u32_le().await?, from.read_u32_le().await?];
        let length = from.read_u32_le().await? as usize;
        let (_checksum, magic) = (from.read_u32_le().await?, from.read_u32_le().await?);
        if length > limit || magic != !u32::from_le_bytes(command) {
            return Err(std::io::ErrorKind::InvalidData.into());
        }
        let mut data = vec![0; length];
        from.read_exact(&mut data).await?;
        Ok(Packet { command, args, data })
    }
}

#[derive(Clone)]
struct Outbox(UnboundedSender<Vec<u8>>);

impl Outbox {
    fn send(&self, command: &[u8; 4], args: [u32; 2], data: &[u8]) {
        let command = u32::from_le_bytes(*command);
        let checksum = data.iter().map(|&byte| u32::from(byte)).sum();
        let header = [command, args[0], args[1], data.len() as u32, checksum, !command].map(u32::to_le_bytes);
        let _ = self.0.send([header.as_flattened(), data].concat());
    }
}

struct Stream {
    incoming: UnboundedSender<Vec<u8>>,
    acknowledged: Arc<Notify>,
    task: AbortHandle,
}

pub async fn serve(listener: TcpListener, phone: Arc<Phone>) {
    let mut connections = JoinSet::new();
    while let Ok((socket, _)) = listener.accept().await {
        if phone.system().is_plugged_in() && socket.set_nodelay(true).is_ok() {
            connections.spawn(connection(socket, phone.clone()));
        }
    }
}

fn payload_limit(api: u32) -> usize {
    match api {
        ..24 => 4096,
        24..28 => 256 << 10,
        _ => 1 << 20,
    }
}

async fn connection(mut socket: TcpStream, phone: Arc<Phone>) {
    let (reader, mut writer) = socket.split();
    let (outbox, mut outgoing) = unbounded_channel::<Vec<u8>>();
    let write = async {
        while let Some(packet) = outgoing.recv().await
            && writer.write_all(&packet).await.is_ok()
        {}
    };
    let mut cable = phone.cable.subscribe();
    tokio::select! {
        _ = cable.changed() => {}
        () = write => {}
        () = dispatch(BufReader::new(reader), Outbox(outbox), &phone) => {}
    }
}

async fn dispatch(mut reader: impl AsyncRead + Unpin, outbox: Outbox, phone: &Arc<Phone>) {
    let api = phone.config.api;
    let mut streams: HashMap<u32, Stream> = HashMap::new();
    let mut tasks = JoinSet::new();
    let mut last_id = 0;
    while let Ok(Packet { command, args: [remote, local], data }) = Packet::read(&mut reader, payload_limit(api)).await
    {
        match (&command, streams.get(&local)) {
            (b"CNXN", _) => {
                let features = if api >= 24 { "features=shell_v2,cmd" } else { "" };
                let banner =
                    format!("device::ro.product.name=bench;ro.product.model=Bench;ro.product.device=bench;{features}");
                let version = 0x0100_0000 + u32::from(api >= 28);
                outbox.send(b"CNXN", [version, payload_limit(api) as u32], banner.as_bytes());
            }
            (b"OPEN", _) => {
                last_id += 1;
                while tasks.try_join_next().is_some() {}
                streams.retain(|_, stream| !stream.task.is_finished());
                let name = String::from_utf8_lossy(&data).trim_end_matches('\0').to_owned();
                let (incoming, received) = unbounded_channel();
                let acknowledged = Arc::new(Notify::new());
                let run =
                    stream(phone.clone(), name, [last_id, remote], outbox.clone(), received, acknowledged.clone());
                streams.insert(last_id, Stream { incoming, acknowledged, task: tasks.spawn(run) });
            }
            (b"WRTE", Some(stream)) => drop(stream.incoming.send(data)),
            (b"OKAY", Some(stream)) => stream.acknowledged.notify_one(),
            // This is the hang-up that ends a stream's process.
            (b"CLSE", Some(stream)) => stream.task.abort(),
            _ => {}
        }
    }
}

async fn stream(
    phone: Arc<Phone>,
    name: String,
    ids: [u32; 2],
    outbox: Outbox,
    mut received: UnboundedReceiver<Vec<u8>>,
    acknowledged: Arc<Notify>,
) {
    if !phone.config.latency.is_zero() {
        tokio::time::sleep(phone.config.latency).await;
    }
    let Some(service) = Service::named(&name, &phone).await else {
        return outbox.send(b"CLSE", [0, ids[1]], &[]);
    };
    outbox.send(b"OKAY", ids, &[]);
    let (near, far) = duplex(1 << 20);
    let (mut reader, mut writer) = split(near);
    let inwards = async {
        while let Some(data) = received.recv().await {
            let _ = writer.write_all(&data).await;
            outbox.send(b"OKAY", ids, &[]);
        }
    };
    let outwards = async {
        let mut chunk = vec![0; payload_limit(phone.config.api).min(64 << 10)];
        while let Ok(length @ 1..) = reader.read(&mut chunk).await {
            outbox.send(b"WRTE", ids, &chunk[..length]);
            acknowledged.notified().await;
        }
    };
    tokio::select! {
        () = inwards => {}
        _ = async { tokio::join!(service.run(&phone, far), outwards) } => {}
    }
    outbox.send(b"CLSE", ids, &[]);
}
