//! Pairs the elements of two screens and says how they differ. Symmetric, and no I/O.

use serde::{Deserialize, Serialize};

use crate::device::Conditions;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Crash,
    Anr,
    Navigation,
    Missing,
    Extra,
    Text,
    State,
    Layout,
    Visual,
    Resource,
    Assertion,
}

/// What is known about one side of a comparison, and so which differences are to be expected.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub api: Option<u32>,
    /// Tells two builds of an app apart.
    pub build: String,
    pub conditions: Conditions,
    /// Words that an app may print about where it runs: the model, the Android version, its own version name.
    pub own_words: Vec<String>,
}

/// One attribute of one element that differs. Pairs are in the order of the screens given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// `Missing` is on the first screen alone, and `Extra` on the second alone.
    pub kind: Kind,
    /// Such as `presence`, `text`, `checked`, `overlap` or `contrast`.
    pub attribute: String,
    /// Names the element within its activity. The same whichever side leads, and free of bounds and changing values.
    pub identity: String,
    pub elements: [Option<usize>; 2],
    pub values: [String; 2],
    /// The side that is plainly the worse one, as when only it cuts text off. None when they merely differ.
    pub worse: Option<usize>,
    /// For an element that may only be scrolled out of view: the scrollable on each side that would show it.
    pub needs_scan: Option<[usize; 2]>,
    /// One plain sentence, in which `{a}` and `{b}` stand for the two sides' names.
    pub summary: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counterpart {
    Found(usize),
    /// Two candidates are equally good, so neither may be touched.
    Ambiguous,
    Absent,
}
