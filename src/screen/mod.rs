//! What a device shows, and what can be done to it. No I/O.

mod action;
pub mod dump;
mod element;
mod geometry;
pub mod identity;
pub mod keys;
mod selector;
pub mod touch;
mod tree;
pub mod web;

pub use action::{Action, Gesture, Step};
pub use element::Element;
pub use geometry::{Direction, Point, Rect};
pub use selector::{Pattern, Selector};
use serde::{Deserialize, Serialize};
pub use tree::Tree;

/// The app's focused window, and the display around it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    /// A full class name; empty when unknown, as for a dump read from a file.
    pub activity: String,
    pub display: Rect,
    /// Dots per inch; 0 when unknown.
    pub density: u32,
    pub bars: Vec<Rect>,
    pub keyboard: Option<Rect>,
    pub elements: Tree,
}
