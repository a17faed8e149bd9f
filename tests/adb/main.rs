//! Phones and emulators, played by tests/adb-bench behind a real adb server.

#[path = "../common/mod.rs"]
mod common;
mod contract;
mod corpus;
mod driver;
mod environment;
mod lab;
mod other_clients;
mod runs;
mod session;
mod sharing;
mod web;
