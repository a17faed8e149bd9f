//! Lockstep is a command-line tool. Its commands and files are public; the modules of this library are not.
#![doc(hidden)]

pub mod app;
pub mod cache;
pub mod cli;
pub mod compare;
pub mod config;
pub mod device;
pub mod explore;
pub mod files;
pub mod instrument;
pub mod journal;
pub mod logcat;
pub mod process;
pub mod report;
pub mod run;
pub mod screen;
pub mod text;
