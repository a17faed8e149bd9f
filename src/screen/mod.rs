//! What a device shows, and what can be done to it. No I/O.

pub mod dump;
mod element;
mod geometry;
mod tree;

pub use element::Element;
pub use geometry::{Direction, Point, Rect};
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
