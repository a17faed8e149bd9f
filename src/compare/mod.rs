//! Pairs the elements of two screens and says how they differ. Symmetric, and no I/O.

mod absence;
mod counterpart;
mod difference;
mod divergence;
mod effects;
pub mod elsewhere;
mod expected;
mod keyboard;
mod layout;
mod matching;
mod meaning;
mod moments;
mod naming;
mod outline;
mod own_words;
mod pixel_stats;
mod place;
mod presence;
mod room;
mod rule;
mod screen_name;
mod severity;
mod states;
mod step;
mod stitch;
mod texts;
mod values;
mod varying;
mod visual;
mod words;

use image::RgbaImage;

pub use self::difference::{Compared, Difference};
use self::difference::{SIDE_NAMES, by_side};
use self::expected::Expected;
pub use self::matching::Matching;
pub use self::meaning::as_meant;
pub use self::naming::{describe, describe_step, tree_diff, what_shows};
use self::outline::Outline;
pub use self::outline::{is_toolbar_action, opens_overflow};
pub use self::room::tight_column;
pub use self::rule::Rule;
pub use self::screen_name::screen_name;
pub use self::step::{AfterStep, Parting, StepComparison, Taken};
pub use self::stitch::stitch;
pub use self::varying::Template;
use crate::model::identity::row_of;
use crate::model::{Conditions, Direction, Kind, Screen};

/// What is known about one side of a comparison, and so which differences are to be expected.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Side {
    pub api: Option<u32>,
    /// Tells two builds of an app apart.
    pub build: String,
    pub conditions: Conditions,
    /// What an app may print about where it runs: the model, the Android version and the level.
    pub device_words: [String; 3],
    /// And about itself: its version's name and code.
    pub version_words: [String; 2],
    /// The device has no fonts and only guesses how wide a text is.
    pub rough_text: bool,
    /// Its clock starts with those of the run's other such devices, and keeps step with them.
    pub shares_clock: bool,
    /// It sees what the app does off its screen.
    pub tells_effects: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counterpart {
    Found(usize),
    /// Two candidates are equally good, so neither may be touched.
    Ambiguous,
    Absent,
}

pub fn pair(screens: [&Screen; 2], sides: [&Side; 2]) -> Matching {
    Comparison::new(screens, Expected::between(screens, sides)).matching
}

/// The element of the second screen that stands for `target` of the first. Never a guess.
pub fn counterpart(screens: [&Screen; 2], sides: [&Side; 2], target: usize) -> Counterpart {
    if screens[0].elements == screens[1].elements {
        return Counterpart::Found(target);
    }
    // A page's buttons have the same words however it was read.
    let expected = Expected { unlike_pages: false, ..Expected::between(screens, sides) };
    counterpart::find(&Comparison::new(screens, expected), target)
}

/// Whether both show the same part of the app, however it is scrolled and whatever details differ.
pub fn same_place(screens: [&Screen; 2], sides: [&Side; 2]) -> bool {
    place::same_activity(screens)
        && (screens[0].elements == screens[1].elements
            || place::same_content(&Comparison::new(screens, Expected::between(screens, sides))))
}

/// What the hierarchies show.
pub fn hierarchies(screens: [&Screen; 2], sides: [&Side; 2]) -> Compared {
    if screens[0] == screens[1] {
        return Compared::default();
    }
    Comparison::new(screens, Expected::between(screens, sides)).hierarchies()
}

/// As `hierarchies`, without what was set aside.
pub fn differences(screens: [&Screen; 2], sides: [&Side; 2]) -> Vec<Difference> {
    hierarchies(screens, sides).differences
}

/// What one of two stitched screens lacks.
pub fn scans(screens: [&Screen; 2], sides: [&Side; 2]) -> Compared {
    presence::after_scan(&Comparison::new(screens, Expected::between(screens, sides)))
}

/// What only the pixels show.
pub fn pictures(screens: [&Screen; 2], sides: [&Side; 2], pictures: [&RgbaImage; 2]) -> Compared {
    if pictures[0] == pictures[1] {
        return Compared::default();
    }
    visual::compare(&Comparison::new(screens, Expected::between(screens, sides)), pictures).distinct()
}

/// As `pictures`, without what was set aside.
pub fn visual_differences(screens: [&Screen; 2], sides: [&Side; 2], pixels: [&RgbaImage; 2]) -> Vec<Difference> {
    pictures(screens, sides, pixels).differences
}

/// Two saved dumps compared, with nothing known of where or when they were taken.
pub struct DumpComparison {
    pub matching: Matching,
    pub compared: Compared,
    /// Text was set aside, because one side reads as a translation of the other.
    pub translated: bool,
}

pub fn compare_dumps(screens: [&Screen; 2]) -> DumpComparison {
    let mut comparison = Comparison::new(screens, Expected::of_dumps(screens, true));
    if !texts::reads_as_translation(&comparison) {
        comparison = Comparison::new(screens, Expected::of_dumps(screens, false));
    }
    let compared = comparison.hierarchies();
    DumpComparison { compared, translated: comparison.expected.translated, matching: comparison.matching }
}

/// Two screens with their elements paired, which every check starts from.
struct Comparison<'a> {
    outlines: [Outline<'a>; 2],
    expected: Expected,
    matching: Matching,
}

impl<'a> Comparison<'a> {
    fn new(screens: [&'a Screen; 2], expected: Expected) -> Self {
        let outlines = screens.map(|screen| Outline::new(screen, expected.unlike_pages));
        let matching = matching::pair(&outlines, &expected);
        Comparison { outlines, expected, matching }
    }

    fn hierarchies(&self) -> Compared {
        let mut found = Compared::default();
        presence::compare(self, &mut found);
        values::compare(self, &mut found);
        layout::compare(self, &mut found);
        room::excuse_long_input(self, &mut found);
        found.distinct()
    }

    /// The pairs that the user can see on both sides.
    fn visible_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.matching.pairs().filter(|pair| (0..2).all(|side| self.outlines[side][pair[side]].shown))
    }

    /// Those of them whose look can be judged.
    fn shown_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.visible_pairs().filter(|&pair| self.unjudged(pair).is_none())
    }

    /// The rule that sets aside whatever differs about this pair.
    fn unjudged(&self, pair: [usize; 2]) -> Option<Rule> {
        if (0..2).any(|side| self.is_platforms_own(side, pair[side])) {
            Some(Rule::PlatformWidget)
        } else {
            self.is_guess(pair).then_some(Rule::WordlessRows)
        }
    }

    /// A stroke scrolls another distance on another size, and nothing then says which row is which if none has words.
    fn is_guess(&self, pair: [usize; 2]) -> bool {
        let is_adrift = |side: usize| {
            let outline = &self.outlines[side];
            let row = row_of(outline.tree, pair[side]).filter(|&row| outline[row].labelled_by.is_none());
            let scrolls = row.and_then(|row| outline.tree[outline.tree[row].parent?].scrolls.as_ref());
            scrolls.is_some_and(|sides| sides.contains(&Direction::Up) || sides.contains(&Direction::Left))
        };
        self.expected.reflows() && (0..2).any(is_adrift)
    }

    fn width_in_dp(&self, side: usize) -> f32 {
        self.outlines[side].window.width() as f32 / self.expected.scales[side]
    }

    fn is_platforms_own(&self, side: usize, index: usize) -> bool {
        self.outlines[side][index].in_platform_widget && (self.expected.other_level || self.expected.resized)
    }

    /// A difference in one attribute of a pair, with the parts that only some differences have left empty.
    fn difference(&self, kind: Kind, attribute: &str, pair: [usize; 2], values: [String; 2]) -> Difference {
        let by_words = kind != Kind::Text && !self.expected.translated;
        let [a, b] = [0, 1].map(|side| naming::identity(&self.outlines[side], pair[side], by_words));
        Difference {
            kind,
            attribute: attribute.to_owned(),
            identity: a.min(b),
            elements: pair.map(Some),
            severity: severity::of_pair(self, kind, attribute, pair, &values),
            values,
            worse: None,
            needs_scan: None,
            summary: String::new(),
        }
    }

    /// For a summary, in which braces are reserved for the sides' names.
    fn describe(&self, side: usize, index: usize) -> String {
        naming::without_placeholders(&describe(self.outlines[side].screen, index))
    }
}
