//! A DevTools session with one page.

use anyhow::{Context, Result, ensure};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{WebSocketStream, client_async};

/// Its calls have no deadline of their own.
pub struct Session {
    socket: WebSocketStream<TcpStream>,
    calls: u64,
}

impl Session {
    pub async fn open(stream: TcpStream, page_id: &str) -> Result<Session> {
        let (socket, _) = client_async(format!("ws://localhost/devtools/page/{page_id}"), stream).await?;
        Ok(Session { socket, calls: 0 })
    }

    pub async fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.calls += 1;
        let request = json!({"id": self.calls, "method": method, "params": params});
        self.socket.send(Message::text(request.to_string())).await?;
        loop {
            let Message::Text(text) = self.socket.next().await.context("the page has closed")?? else { continue };
            let mut answer: Value = serde_json::from_str(&text)?;
            if answer["id"] == self.calls {
                ensure!(answer["error"].is_null(), "{method} failed: {}", answer["error"]["message"]);
                return Ok(answer["result"].take());
            }
        }
    }

    /// The script also has the console's helpers, such as `getEventListeners`.
    pub async fn evaluate(&mut self, script: &str) -> Result<Value> {
        let params = json!({"expression": script, "returnByValue": true, "includeCommandLineAPI": true});
        let mut answer = self.call("Runtime.evaluate", params).await?;
        let has_thrown = !answer["exceptionDetails"].is_null() || answer["wasThrown"] == true;
        ensure!(!has_thrown, "the script failed: {}", answer["result"]["description"]);
        Ok(answer["result"]["value"].take())
    }
}
