//! A request and its answer.

use std::fmt;

use anyhow::{Context, Result};
use hyper::body::Bytes;
use hyper::{HeaderMap, Method, StatusCode, Uri};

/// What a request is for, apart from its query and body, which may hold a timestamp or a nonce.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Endpoint {
    pub method: Method,
    pub is_secure: bool,
    /// In lower case, with its port unless that is the usual one.
    pub host: String,
    pub path: String,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub endpoint: Endpoint,
    /// Empty, or from its `?` on.
    pub query: String,
    pub headers: HeaderMap,
    pub body: Bytes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// Not compressed.
    pub body: Bytes,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("no --backend has an answer for it")]
    NoSource,
    #[error("the server gave no whole answer in {} s", super::upstream::DEADLINE.as_secs())]
    Hangs,
    #[error("the server could not be reached ({0})")]
    Unreachable(String),
    #[error("it, or its answer, is larger than {} MB", super::BODY_LIMIT_MB)]
    TooLarge,
    #[error("it asks to leave HTTP, as a WebSocket does")]
    Upgrade,
}

pub type Answer = Result<Response, Failure>;

#[derive(Debug)]
pub struct Exchange {
    /// The step at which its episode began.
    pub step: u64,
    pub request: Request,
    pub answer: Answer,
}

impl Endpoint {
    pub fn url(&self) -> String {
        format!("{}://{}{}", if self.is_secure { "https" } else { "http" }, self.host, self.path)
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.method, self.url())
    }
}

impl Request {
    pub fn new(method: Method, url: &str, headers: HeaderMap, body: Bytes) -> Result<Request> {
        // Browsers record a query as it was typed, which a strict parser may refuse.
        let url = url.split('#').next().unwrap_or_default();
        let (address, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let address: Uri = address.parse()?;
        let is_secure = address.scheme_str().context("it has no scheme")? == "https";
        let name = address.host().context("it has no host")?.to_lowercase();
        let port = address.port_u16().filter(|&port| port != if is_secure { 443 } else { 80 });
        let host = port.map_or(name.clone(), |port| format!("{name}:{port}"));
        let endpoint = Endpoint { method, is_secure, host, path: address.path().to_owned() };
        Ok(Request { endpoint, query: query.to_owned(), headers, body })
    }

    pub fn url(&self) -> String {
        format!("{}{}", self.endpoint.url(), self.query)
    }

    pub fn may_change_something(&self) -> bool {
        !self.endpoint.method.is_safe()
    }
}

/// Drops the headers that are about one connection, or about how a body was packed for it.
pub fn end_to_end(mut headers: HeaderMap) -> HeaderMap {
    let of_the_connection = ["connection", "keep-alive", "proxy-connection", "te", "trailer", "host", "expect"];
    let of_the_packing = ["transfer-encoding", "content-length", "content-encoding", "accept-encoding"];
    for name in of_the_connection.into_iter().chain(of_the_packing) {
        headers.remove(name);
    }
    headers
}
