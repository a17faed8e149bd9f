//! Phones and emulators, played by tests/adb-bench behind a real adb server.

#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod driver;
mod lab;
mod other_clients;
