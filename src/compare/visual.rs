//! Faults that only the pixels show, judged element by element.

use image::RgbaImage;
use itertools::Itertools;

use super::layout::{LEAST_TO_READ, is_squashed};
use super::outline::{Family, Outline, hash, is_platform_id};
use super::pixel_stats::{Colour, PixelStats, distance, hex};
use super::{Compared, Comparison, Difference, Rule, SIDE_NAMES, by_side, naming};
use crate::model::{Kind, Rect};

/// Contrast ratios: text below the first cannot be read, and text above the second can.
const UNREADABLE: f32 = 1.7;
const READABLE: f32 = 3.0;
/// Colours further apart than this in some channel are different colours, not shades of one.
const OTHER_COLOUR: u8 = 64;
/// This many elements of a list that change colour alike are known by their colours.
const ROWS_OF_A_STYLE: usize = 3;

struct Fault {
    attribute: &'static str,
    pair: [usize; 2],
    worse: Option<usize>,
    values: [String; 2],
    /// Completes "The button …".
    predicate: String,
    /// The rule that sets it aside.
    rule: Option<Rule>,
}

pub fn compare(comparison: &Comparison, pictures: [&RgbaImage; 2]) -> Compared {
    let mut found = Compared::default();
    if let Some(side) = (0..2).find(|&side| !is_picture_of(pictures[side], &comparison.outlines[side])) {
        let example = format!("The screenshot of {} is blank, or not of the display's size.", SIDE_NAMES[side]);
        found.set_aside.push((Rule::NoPicture, example));
        return found;
    }
    let faults = comparison.shown_pairs().filter_map(|pair| inspect(comparison, pair, pictures)).collect_vec();
    // One style or one row layout is behind all the elements that go wrong in the same way.
    let cause = |fault: &Fault| {
        let outline = &comparison.outlines[0];
        let likeness = match fault.attribute {
            // Which colour counts as an icon's turns on its shape, and the rows of a list have one style.
            "colour" if outline.tree.scrollable_around(fault.pair[0]).is_some() && fault.rule.is_none() => {
                hash((naming::noun(&outline.tree[fault.pair[0]]), &fault.values[comparison.expected.base]))
            }
            "colour" | "contrast" if fault.rule.is_none() => hash(&fault.values),
            "blank" | "padding" => outline[fault.pair[0]].shape,
            _ => hash(naming::noun(&outline.tree[fault.pair[0]])),
        };
        (fault.attribute, fault.worse, fault.rule, likeness)
    };
    for first in faults.iter().unique_by(|fault| cause(fault)) {
        let group = || faults.iter().filter(|fault| cause(fault) == cause(first));
        let commonness = |fault: &&Fault| group().filter(|other| other.values == fault.values).count();
        let first = group().rev().max_by_key(commonness).filter(|_| first.attribute == "colour").unwrap_or(first);
        let side = first.worse.unwrap_or_default();
        let alike = group().map(|fault| fault.pair[side]);
        let (tree, alike) = (comparison.outlines[side].tree, alike.collect_vec());
        let in_all = naming::in_all(tree, alike.iter().copied());
        let mut difference = Difference {
            worse: first.worse,
            summary: format!("The {} {}.{in_all}", comparison.describe(side, first.pair[side]), first.predicate),
            ..comparison.difference(Kind::Visual, first.attribute, first.pair, first.values.clone())
        };
        // Each page of a list has another row first, and the same style behind it.
        let scrolling = alike.iter().filter(|&&element| tree.scrollable_around(element).is_some());
        if first.attribute == "colour" && scrolling.count() >= ROWS_OF_A_STYLE {
            difference.identity = format!("rows in {}", first.values.iter().sorted().join(" or "));
        }
        found.add(difference, first.rule);
    }
    found
}

/// A secure window is captured as one flat colour, and a picture of another size was taken before a rotation.
fn is_picture_of(picture: &RgbaImage, outline: &Outline) -> bool {
    let display = outline.screen.display;
    let fits =
        display.is_empty() || (picture.width() as i32, picture.height() as i32) == (display.width(), display.height());
    fits && !picture.as_raw().as_chunks::<4>().0.iter().all_equal()
}

fn inspect(comparison: &Comparison, pair: [usize; 2], pictures: [&RgbaImage; 2]) -> Option<Fault> {
    let nodes = [0, 1].map(|side| &comparison.outlines[side][pair[side]]);
    let is_text = nodes.iter().all(|node| node.text.contains(char::is_alphanumeric));
    let is_image = (0..2).all(|side| comparison.outlines[side].tree[pair[side]].short_class().starts_with("Image"));
    if !(is_text || is_image) || (0..2).any(|side| !is_in_plain_view(&comparison.outlines[side], pair[side])) {
        return None;
    }
    // A sliver shows no letters, whatever their colour. `layout` tells that it is squashed.
    let height = |side: usize| {
        comparison.outlines[side].tree[pair[side]].bounds.height() as f32 / comparison.expected.scales[side]
    };
    if is_text && (0..2).any(|side| is_squashed(height(side), height(1 - side), LEAST_TO_READ)) {
        return None;
    }
    let read = |side: usize| {
        PixelStats::read(
            pictures[side],
            region(&comparison.outlines[side], pair[side], comparison.expected.scales[side]),
        )
    };
    let inks = [read(0)?, read(1)?];
    let one_sided = |attribute, side: usize, problem: &str, values| Fault {
        attribute,
        pair,
        worse: Some(side),
        values,
        predicate: format!("{problem} on {}, but not on {}", SIDE_NAMES[side], SIDE_NAMES[1 - side]),
        rule: None,
    };
    let state = |side: usize| {
        let (tree, own) = (comparison.outlines[side].tree, pair[side]);
        // A button's label and icon take on its disabled look.
        let is_disabled = tree.ancestors(own).chain([own]).any(|around| tree[around].disabled);
        (is_disabled, tree[own].checked, tree[own].selected, tree[own].focused)
    };
    let same_state = state(0) == state(1);
    for side in 0..2 {
        let (own, other) = (&inks[side], &inks[1 - side]);
        let vanished = own.contrast < UNREADABLE && other.contrast >= READABLE && same_state;
        if is_text && vanished && distance(own.colour, own.background) < 96 {
            let values = by_side(side, format!("unreadable on {}", hex(own.background)), "readable".to_owned());
            return Some(one_sided("contrast", side, "is too close to the colour of its background to read", values));
        }
        if is_image && same_state && own.plainness > 0.999 && other.plainness < 0.97 && other.contrast > UNREADABLE {
            return Some(one_sided("blank", side, "is blank", by_side(side, "blank".to_owned(), "drawn".to_owned())));
        }
    }
    let cut_off = (0..2).filter(|&side| is_text && is_cut_off(comparison, side, pair, &inks)).map(|side| {
        let values = by_side(side, "cut off".to_owned(), "whole".to_owned());
        Fault {
            rule: excuse_cut(comparison, side, pair, &inks[side]),
            ..one_sided("cut_off", side, "has its text cut off", values)
        }
    });
    let recoloured = recoloured(comparison, pair, &inks, is_image).filter(|_| same_state);
    let padded = (same_state && is_image && !comparison.expected.other_theme).then(|| padded(comparison, pair, &inks));
    cut_off.chain(recoloured).chain(padded.flatten()).min_by_key(|fault| fault.rule.is_some())
}

/// Whole on the screen, with nothing of its own or of another's drawn over it.
fn is_in_plain_view(outline: &Outline, index: usize) -> bool {
    let (element, screen) = (&outline.tree[index], outline.screen);
    let meets = |other: Rect| !other.intersection(element.bounds).is_empty();
    outline.tree.subtree(index).len() == 1
        && element.full_bounds.is_none()
        && !outline.is_cut_by_scrolling(index)
        && !screen.bars.iter().copied().chain(screen.keyboard).any(meets)
        && !(index + 1..outline.len()).any(|later| outline[later].content && meets(outline.tree[later].bounds))
}

/// The part of the bounds that holds the text or picture, without a button's edge, a field's line or a toggle's mark.
fn region(outline: &Outline, index: usize, scale: f32) -> Rect {
    let element = &outline.tree[index];
    let [left, top, right, bottom] = match outline[index].family {
        Family::Button => [8.0, 8.0, 8.0, 8.0],
        Family::Field => [4.0, 4.0, 4.0, 11.0],
        Family::Toggle if element.class.contains("Toggle") => [8.0, 8.0, 8.0, 12.0],
        Family::Toggle if element.class.contains("Switch") => [0.0, 0.0, 52.0, 0.0],
        Family::Toggle => [32.0, 0.0, 0.0, 0.0],
        _ => [0.0; 4],
    }
    .map(|dp| (dp * scale) as i32);
    let bounds = element.bounds;
    Rect {
        left: bounds.left + left,
        top: bounds.top + top,
        right: bounds.right - right,
        bottom: bounds.bottom - bottom,
    }
}

fn is_cut_off(comparison: &Comparison, side: usize, pair: [usize; 2], inks: &[PixelStats; 2]) -> bool {
    let (expected, outline) = (&comparison.expected, &comparison.outlines[side]);
    let (node, partner) = (&outline[pair[side]], &comparison.outlines[1 - side][pair[1 - side]]);
    // A field scrolls its text.
    let may_scroll = node.family == Family::Field || outline.tree[pair[side]].scrollable;
    // Through a text as large as the page, whatever lies behind it shows.
    let is_page = outline.tree[pair[side]].bounds.area() * 2 > outline.screen.display.area().max(outline.window.area());
    if may_scroll || is_page || inks.iter().any(|ink| ink.plainness < 0.5 || ink.contrast < UNREADABLE) {
        return false;
    }
    let (own, other) = (&inks[side], &inks[1 - side]);
    let same_words = node.text == partner.text;
    if !same_words && !expected.translated {
        return false;
    }
    let sliced = |ink: &PixelStats| {
        let busiest = (0..ink.height).map(|y| ink.strokes(y)).max().unwrap_or_default();
        [0, ink.height - 1].into_iter().any(|y| ink.strokes(y) >= 3 && ink.strokes(y) * 3 >= busiest)
    };
    let room =
        |ink: &PixelStats, side: usize| [ink.width, ink.height].map(|pixels| pixels as f32 / expected.scales[side]);
    let has_the_room = (0..2).all(|axis| room(own, side)[axis] * 1.1 >= room(other, 1 - side)[axis]);
    // Thin strokes merge or fade at a low density, so the text must have become shorter as well, for want of room.
    let lost_strokes = same_words
        && !(has_the_room && expected.scales[side] < expected.scales[1 - side] && !expected.other_font)
        && own.strokes_in_all() * 10 < other.strokes_in_all() * 7
        && other.strokes_in_all() >= 12
        && own.length() < other.length() * 0.8;
    let ellipsis = own.ends_in_dots(3) && !other.ends_in_dots(3) && !node.text.ends_with(['.', '…']);
    sliced(own)
        && !sliced(other)
        && !(expected.translated && node.family == Family::Button && own.lines().len() == 1 && !ellipsis)
        || ellipsis
        || lost_strokes
}

/// Android shortens a toolbar's title by design, and a narrower screen any text that the app lets it. Nobody wants that
/// of a button. Old themes end such a text in two dots.
fn excuse_cut(comparison: &Comparison, side: usize, pair: [usize; 2], ink: &PixelStats) -> Option<Rule> {
    let (expected, node) = (&comparison.expected, &comparison.outlines[side][pair[side]]);
    let is_narrower = expected.resized && !expected.other_font && node.family != Family::Button;
    if node.in_toolbar {
        Some(Rule::ToolbarTitle)
    } else {
        (is_narrower && ink.ends_in_dots(2)).then_some(Rule::Ellipsis)
    }
}

/// Between Android versions only the app's own pictures are held to their colours: the rest follows the theme.
fn recoloured(comparison: &Comparison, pair: [usize; 2], inks: &[PixelStats; 2], is_image: bool) -> Option<Fault> {
    let expected = &comparison.expected;
    let is_apps_choice =
        if is_image { is_apps_own(comparison, pair) } else { expected.other_build && !expected.other_level };
    let rule = if expected.other_theme || !is_apps_choice {
        Some(Rule::ThemeColour)
    } else {
        inks.iter()
            .any(|ink| if is_image { is_photograph(ink) } else { ink.plainness < 0.25 })
            .then_some(Rule::Photograph)
    };
    // At a lower density, a hairline blends into its background.
    if expected.scales[0] != expected.scales[1] && inks.iter().any(|ink| ink.plainness > 0.85) {
        return None;
    }
    let [a, b] = inks.each_ref().map(|ink| [ink.background, ink.colour]);
    let differ = |a: Colour, b: Colour| distance(a, b) > OTHER_COLOUR;
    // Which colour is the commonest may turn on a few pixels, so one must be all but absent from the other side.
    let is_own = |side: usize, colour: Colour| inks[1 - side].share_of(colour) * 4.0 < inks[side].share_of(colour);
    let is_swapped = !differ(a[0], b[1]) && !differ(a[1], b[0]);
    let is_replaced = |&part: &usize| differ(a[part], b[part]) && (is_own(0, a[part]) || is_own(1, b[part]));
    let part = (0..2).find(is_replaced).filter(|_| !is_swapped)?;
    let values = [hex(a[part]), hex(b[part])];
    let verb = if part == 0 && !is_image { "has the background" } else { "is drawn in" };
    let predicate = if is_image && inks[0].has_other_shape(&inks[1]) {
        "shows another picture on {b} than on {a}".to_owned()
    } else {
        format!("{verb} {} on {{a}} and {} on {{b}}", values[0], values[1])
    };
    Some(Fault { attribute: "colour", pair, worse: None, values, predicate, rule })
}

/// A picture that fills another part of the same bounds.
fn padded(comparison: &Comparison, pair: [usize; 2], inks: &[PixelStats; 2]) -> Option<Fault> {
    let scales = comparison.expected.scales;
    let in_dp = |side: usize, [width, height]: [i32; 2]| [width, height].map(|pixels| pixels as f32 / scales[side]);
    let [a, b] = [0, 1].map(|side| in_dp(side, [inks[side].width as i32, inks[side].height as i32]));
    let same_bounds = (0..2).all(|axis| (a[axis] - b[axis]).abs() <= 1.0);
    if !same_bounds
        || inks.iter().any(is_photograph)
        || !is_apps_own(comparison, pair)
        || distance(inks[0].background, inks[1].background) > OTHER_COLOUR
            && distance(inks[0].background, inks[1].colour) > OTHER_COLOUR
    {
        return None;
    }
    let drawn = |side: usize| inks[side].extent().map(|extent| in_dp(side, [extent.width(), extent.height()]));
    let [a, b] = [drawn(0)?, drawn(1)?];
    // The page shows in the corners of a round button, and is no part of its picture.
    let has_corners = |side: usize| {
        inks[side].plainness > 0.85
            && inks[side].extent().is_some_and(|extent| extent.area() == (inks[side].width * inks[side].height) as i64)
    };
    if (0..2).any(has_corners) {
        return None;
    }
    let resized = (0..2).any(|axis| (a[axis] - b[axis]).abs() > (0.25 * a[axis].max(b[axis])).max(4.0));
    let values = [a, b].map(|[width, height]| format!("{width:.0}x{height:.0} dp"));
    let predicate = format!("is drawn {} on {{a}} and {} on {{b}}, within the same bounds", values[0], values[1]);
    resized.then_some(Fault { attribute: "padding", pair, worse: None, values, predicate, rule: None })
}

/// It has no one background, or many colours on it, and so no colour or outline of its own.
fn is_photograph(ink: &PixelStats) -> bool {
    ink.plainness < 0.25 || ink.share_of(ink.colour) * 2.0 < 1.0 - ink.plainness
}

fn is_apps_own(comparison: &Comparison, pair: [usize; 2]) -> bool {
    let may_be_platforms = |side: usize| {
        is_platform_id(&comparison.outlines[side].tree[pair[side]]) || comparison.outlines[side][pair[side]].in_toolbar
    };
    !(comparison.expected.other_level || comparison.expected.resized) || !may_be_platforms(0) && !may_be_platforms(1)
}
