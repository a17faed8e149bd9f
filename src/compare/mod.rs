//! Pairs the elements of two screens and says how they differ. Symmetric, and no I/O.

mod counterpart;
mod expected;
mod ink;
mod layout;
mod matching;
mod naming;
mod outline;
mod parting;
mod place;
mod presence;
mod stitch;
mod values;
mod visual;
mod words;

use image::RgbaImage;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::expected::Expected;
pub use self::matching::Matching;
pub use self::naming::{describe, tree_diff};
use self::outline::Outline;
pub use self::outline::{is_slider, is_toolbar_action, opens_overflow};
pub use self::parting::Parting;
pub use self::stitch::stitch;
use crate::device::Conditions;
use crate::screen::identity::row_of;
use crate::screen::{Direction, Screen};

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

impl Kind {
    /// As files and flags spell it. A finding's id hashes this, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Crash => "crash",
            Kind::Anr => "anr",
            Kind::Navigation => "navigation",
            Kind::Missing => "missing",
            Kind::Extra => "extra",
            Kind::Text => "text",
            Kind::State => "state",
            Kind::Layout => "layout",
            Kind::Visual => "visual",
            Kind::Resource => "resource",
            Kind::Assertion => "assertion",
        }
    }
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
    /// The device has no fonts and only guesses how wide a text is.
    #[serde(default)]
    pub rough_text: bool,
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

/// What the hierarchies show, one difference for each cause.
pub fn differences(screens: [&Screen; 2], sides: [&Side; 2]) -> Vec<Difference> {
    if screens[0] == screens[1] {
        return Vec::new();
    }
    Comparison::new(screens, Expected::between(screens, sides)).differences()
}

/// What one of two stitched screens lacks. Pages that repeat themselves cannot be joined exactly, so only a name that
/// the other side has nowhere counts, never a number of like elements.
pub fn absent_from_scan(screens: [&Screen; 2], sides: [&Side; 2]) -> Vec<Difference> {
    let comparison = Comparison::new(screens, Expected::between(screens, sides));
    let is_nowhere = |side: usize, index: usize| {
        let (node, other) = (&comparison.outlines[side][index], &comparison.outlines[1 - side]);
        let mut others = (0..other.len()).map(|index| &other[index]);
        match comparison.outlines[side].label(index) {
            words if words.is_empty() || comparison.expected.translated => {
                node.unique_id && others.all(|other| other.id != node.id)
            }
            words => others.all(|other| other.words() != words),
        }
    };
    let mut found = distinct(presence::differences(&comparison));
    found.retain(|it| (0..2).any(|side| it.elements[side].is_some_and(|index| is_nowhere(side, index))));
    found
}

/// What only the pixels show.
pub fn visual_differences(screens: [&Screen; 2], sides: [&Side; 2], pictures: [&RgbaImage; 2]) -> Vec<Difference> {
    if pictures[0] == pictures[1] {
        return Vec::new();
    }
    distinct(visual::differences(&Comparison::new(screens, Expected::between(screens, sides)), pictures))
}

/// Two saved dumps compared, with nothing known of where or when they were taken.
pub struct DumpComparison {
    pub matching: Matching,
    pub differences: Vec<Difference>,
    /// Text was set aside, because one side reads as a translation of the other.
    pub translated: bool,
}

pub fn compare_dumps(screens: [&Screen; 2]) -> DumpComparison {
    let mut comparison = Comparison::new(screens, Expected::of_dumps(screens, true));
    if !values::reads_as_translation(&comparison) {
        comparison = Comparison::new(screens, Expected::of_dumps(screens, false));
    }
    let differences = comparison.differences();
    DumpComparison { differences, translated: comparison.expected.translated, matching: comparison.matching }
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

    fn differences(&self) -> Vec<Difference> {
        let mut found = presence::differences(self);
        found.extend(values::differences(self));
        found.extend(layout::differences(self, &found));
        distinct(found)
    }

    /// The pairs that the user can see on both sides, less the parts of widgets that Android itself redesigns.
    fn shown_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.matching.pairs().filter(|pair| {
            (0..2).all(|side| self.outlines[side][pair[side]].shown && !self.is_platforms_own(side, pair[side]))
                && !self.is_guess(*pair)
        })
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

/// The placeholders that stand for the sides in a summary.
const SIDE_NAMES: [&str; 2] = ["{a}", "{b}"];

/// Puts `this` at the position of `side`, and `other` at the other.
fn by_side<T>(side: usize, this: T, other: T) -> [T; 2] {
    if side == 0 { [this, other] } else { [other, this] }
}

fn distinct(differences: Vec<Difference>) -> Vec<Difference> {
    let key = |found: &Difference| (found.kind, found.identity.clone(), found.attribute.clone(), found.needs_scan);
    differences.into_iter().unique_by(key).collect()
}
