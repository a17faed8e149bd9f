//! What the known differences between two sides are expected to change.

use itertools::Itertools;

use super::Side;
use crate::screen::{Screen, web};

#[derive(Clone, Debug, Default)]
pub struct Expected {
    /// Another locale: words, formats, reading direction and sort order change.
    pub translated: bool,
    /// Another size, density or rotation: the app may lay itself out anew.
    pub resized: bool,
    pub other_font: bool,
    /// One side only guesses how wide its texts are.
    pub rough_text: bool,
    /// Day against night: every colour changes.
    pub other_theme: bool,
    /// Another Android version: the platform's own widgets are restyled.
    pub other_level: bool,
    /// Another version of the app: ids may be renamed.
    pub other_build: bool,
    /// Saved dumps: they may be from different days, and cannot be scrolled.
    pub saved: bool,
    /// A web page was read in two ways, or on one side alone: its elements say nothing about the app.
    pub unlike_pages: bool,
    /// Pixels to a density-independent pixel on each side.
    pub scales: [f32; 2],
    /// The displays' widths and heights in pixels, where they differ.
    pub sizes: Vec<String>,
    /// Words with which the app may name one side and not the other.
    pub own_words: Vec<String>,
}

impl Expected {
    pub fn between(screens: [&Screen; 2], sides: [&Side; 2]) -> Expected {
        let [a, b] = sides.map(|side| &side.conditions);
        let mut own_words: Vec<String> = (0..2)
            .flat_map(|side| sides[side].own_words.iter().filter(move |word| !sides[1 - side].own_words.contains(word)))
            .map(|word| super::words::normalise(word))
            .filter(|word| !word.is_empty())
            .collect();
        // A longer word may contain a shorter one.
        own_words.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        Expected {
            translated: a.locale != b.locale,
            other_font: a.font.unwrap_or(1.0) != b.font.unwrap_or(1.0),
            other_theme: a.night.unwrap_or(false) != b.night.unwrap_or(false),
            rough_text: sides.iter().any(|side| side.rough_text),
            other_level: sides[0].api != sides[1].api,
            other_build: sides[0].build != sides[1].build,
            unlike_pages: !web::read_alike(screens.map(|screen| &screen.elements)),
            own_words,
            ..Expected::of_displays(screens)
        }
    }

    pub fn of_dumps(screens: [&Screen; 2], translated: bool) -> Expected {
        Expected { translated, other_build: true, saved: true, ..Expected::of_displays(screens) }
    }

    pub fn of_displays(screens: [&Screen; 2]) -> Expected {
        let [a, b] = screens.map(|screen| (screen.display, screen.density));
        let sizes = [a.0, b.0].into_iter().filter(|_| a != b).flat_map(|display| [display.width(), display.height()]);
        let sizes = sizes.map(|pixels| pixels.to_string()).sorted().collect();
        Expected { resized: a != b, sizes, scales: screens.map(scale), ..Expected::default() }
    }

    /// Whether content may take more of the screen on one side.
    pub fn reflows(&self) -> bool {
        self.resized || self.other_font || self.translated || self.rough_text
    }
}

/// Without a density, the screen is taken to be a phone's, 400 dp across.
fn scale(screen: &Screen) -> f32 {
    match screen.density {
        0 => (screen.display.width().min(screen.display.height()) as f32 / 400.0).max(1.0),
        density => density as f32 / 160.0,
    }
}
