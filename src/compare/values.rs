//! Paired elements whose text or state differs.

use std::collections::HashSet;

use itertools::Itertools;

use super::outline::{Family, is_platform_id};
use super::words::{equivalent, similarity};
use super::{Comparison, Difference, Kind, naming};
use crate::screen::Element;

/// This many rows that differ in the same element have one cause.
const MANY_ROWS: usize = 3;

struct State {
    attribute: &'static str,
    read: fn(&Element) -> bool,
    /// What to call it when false, and when true.
    words: [&'static str; 2],
}

const STATES: [State; 5] = [
    State { attribute: "checked", read: |element| element.checked, words: ["unchecked", "checked"] },
    State { attribute: "enabled", read: |element| !element.disabled, words: ["disabled", "enabled"] },
    State { attribute: "selected", read: |element| element.selected, words: ["not selected", "selected"] },
    State { attribute: "password", read: |element| element.password, words: ["shown in clear", "masked"] },
    State { attribute: "clickable", read: |element| element.clickable, words: ["not clickable", "clickable"] },
];

pub fn differences(comparison: &Comparison) -> Vec<Difference> {
    let mut found: Vec<Difference> = STATES.iter().flat_map(|state| state_differences(comparison, state)).collect();
    // A toggle's text follows its state.
    let toggled: HashSet<_> = found.iter().filter(|it| it.attribute == "checked").map(|it| it.elements).collect();
    let pairs = comparison.shown_pairs().filter(|pair| !toggled.contains(&pair.map(Some)));
    found.extend(pairs.filter_map(|pair| text_difference(comparison, pair)));
    merge_rows(comparison, found)
}

fn text_difference(comparison: &Comparison, pair: [usize; 2]) -> Option<Difference> {
    let ([a, b], expected) = ([0, 1].map(|side| &comparison.outlines[side][pair[side]]), &comparison.expected);
    let elements = [0, 1].map(|side| &comparison.outlines[side].tree[pair[side]]);
    let differ =
        |a: &str, b: &str| if expected.translated { a.is_empty() != b.is_empty() } else { !equivalent(a, b, expected) };
    // Words may move between text and description, and only some devices tell a hint from a value.
    let moved = |side: usize| {
        let (words, other) = ([a, b][side].words(), &comparison.outlines[1 - side]);
        [a, b][1 - side].text.is_empty() && !words.is_empty() && !differ(words, other.label(pair[1 - side]))
    };
    let is_value_of_unknown_hint =
        |side: usize| [a, b][side].hint.is_empty() && !differ(&[a, b][side].text, &[a, b][1 - side].hint);
    let text_is_comparable = match a.family {
        Family::Field => {
            !(elements[0].password
                || elements[1].password
                || (0..2).any(|side| [a, b][1 - side].text.is_empty() && is_value_of_unknown_hint(side)))
        }
        // Until Android 11, a switch adds the app's word for its state to its text.
        Family::Toggle if elements[0].class.contains("Switch") && (expected.other_level || expected.saved) => {
            !a.text.starts_with(&b.text) && !b.text.starts_with(&a.text)
        }
        Family::Slider => !a.text.is_empty() && !b.text.is_empty(),
        _ => !moved(0) && !moved(1),
    };
    let described_by_platform = expected.other_level
        && (is_platform_id(elements[0]) || is_platform_id(elements[1]) || a.in_toolbar || b.in_toolbar);
    let repeats_text = |side: usize| {
        [a, b][1 - side].description.is_empty()
            && !differ(&[a, b][side].description, comparison.outlines[1 - side].label(pair[1 - side]))
    };
    let (attribute, values) = if text_is_comparable && differ(&a.text, &b.text) {
        ("text", [0, 1].map(|side| if [a, b][side].text.is_empty() { "" } else { &elements[side].text }))
    } else if differ(&a.description, &b.description) && !described_by_platform && !repeats_text(0) && !repeats_text(1) {
        ("description", elements.map(|element| element.description.as_str()))
    } else if !a.hint.is_empty() && !b.hint.is_empty() && differ(&a.hint, &b.hint) {
        ("hint", elements.map(|element| element.hint.as_str()))
    } else {
        return None;
    };
    let [first, second] = naming::quote_both(values);
    let subject = naming::without_placeholders(&naming::describe_without_words(&comparison.outlines[0], pair[0]));
    let verb = if attribute == "text" { "reads".to_owned() } else { format!("has the {attribute}") };
    Some(Difference {
        summary: format!("The {subject} {verb} {first} on {{a}} and {second} on {{b}}."),
        ..comparison.difference(Kind::Text, attribute, pair, values.map(String::from))
    })
}

fn state_differences(comparison: &Comparison, state: &State) -> Vec<Difference> {
    let [first, second] = &comparison.outlines;
    let values = |pair: [usize; 2]| [(state.read)(&first.tree[pair[0]]), (state.read)(&second.tree[pair[1]])];
    let differing =
        comparison.shown_pairs().filter(|&pair| values(pair)[0] != values(pair)[1] && matters(comparison, state, pair));
    let differing = differing.collect_vec();
    let members = [0, 1].map(|side| differing.iter().map(|pair| pair[side]).collect::<HashSet<_>>());
    // A view hands its state down to its children.
    let inherited = |pair: &[usize; 2]| {
        (0..2).any(|side| {
            comparison.outlines[side].tree.ancestors(pair[side]).any(|ancestor| members[side].contains(&ancestor))
        })
    };
    let found = differing.iter().filter(|pair| !inherited(pair)).map(|&pair| {
        let [a, b] = values(pair).map(|value| state.words[usize::from(value)]);
        Difference {
            summary: format!("The {} is {a} on {{a}} and {b} on {{b}}.", comparison.describe(0, pair[0])),
            ..comparison.difference(Kind::State, state.attribute, pair, [a.to_owned(), b.to_owned()])
        }
    });
    // Choosing another option of a group changes two elements.
    let group = |found: &Difference| {
        let pair = found.elements.map(Option::unwrap_or_default);
        let is_option = state.attribute == "selected"
            || ["RadioButton", "CheckedTextView"].contains(&first.tree[pair[0]].short_class());
        let parents = [0, 1].map(|side| comparison.outlines[side].tree[pair[side]].parent);
        if is_option && state.attribute != "enabled" { (parents, true) } else { (found.elements, false) }
    };
    found.sorted_by(|a, b| a.identity.cmp(&b.identity)).unique_by(group).collect()
}

fn matters(comparison: &Comparison, state: &State, pair: [usize; 2]) -> bool {
    let side_has = |test: &dyn Fn(usize, usize) -> bool| (0..2).any(|side| test(side, pair[side]));
    let outlines = &comparison.outlines;
    let holds_content =
        side_has(&|side, index| outlines[side].tree.subtree(index).any(|inner| outlines[side][inner].content));
    match state.attribute {
        "clickable" => {
            // Whether rows and fields count as clickable depends on the Android version and the dump tool.
            let up_to_platform = side_has(&|side, index| {
                let (outline, node) = (&outlines[side], &outlines[side][index]);
                let in_adapter =
                    outline.tree[index].parent.is_some_and(|parent| outline[parent].family == Family::List);
                in_adapter
                    || !matches!(
                        node.family,
                        Family::Button | Family::Toggle | Family::Text | Family::Image | Family::Group
                    )
                    || outline.tree[index].scrollable
            });
            // Compose takes the click away from the selected tab, and a new layout may move it to a wrapper.
            let explained = side_has(&|side, index| {
                let tree = outlines[side].tree;
                let stands_in = |other: usize| {
                    tree[other].clickable
                        && comparison
                            .matching
                            .partner(side, other)
                            .is_none_or(|partner| !outlines[1 - side].tree[partner].clickable)
                };
                !tree[index].clickable
                    && (tree[index].selected
                        || tree[index].checked
                        || tree[index].disabled
                        || tree.ancestors(index).chain(tree.subtree(index)).any(stands_in))
            });
            holds_content && !comparison.expected.other_level && !up_to_platform && !explained
        }
        "checked" => {
            (0..2).all(|side| outlines[side].tree[pair[side]].checkable)
                || outlines[0][pair[0]].family == outlines[1][pair[1]].family
        }
        "enabled" => side_has(&|side, index| outlines[side][index].content),
        _ => holds_content,
    }
}

/// The same element differing in many rows is one difference, named without its row.
fn merge_rows(comparison: &Comparison, mut found: Vec<Difference>) -> Vec<Difference> {
    let column = |difference: &Difference| {
        let names = (0..2).map(|side| naming::column_identity(&comparison.outlines[side], difference.elements[side]?));
        Some((names.min()??, difference.attribute.clone()))
    };
    let counts = found.iter().filter_map(column).counts();
    for difference in &mut found {
        if let Some(key) = column(difference).filter(|key| counts[key] >= MANY_ROWS) {
            difference.summary = format!(
                "{}, and {} more rows differ likewise.",
                difference.summary.trim_end_matches('.'),
                counts[&key] - 1
            );
            difference.identity = key.0;
        }
    }
    found
}

/// For screens paired without regard to words: nearly everything is reworded, and nothing else has changed much.
pub fn reads_as_translation(comparison: &Comparison) -> bool {
    let [first, second] = &comparison.outlines;
    let has_letters = |words: &str| words.chars().filter(|c| c.is_alphabetic()).count() >= 2;
    let worded = comparison
        .shown_pairs()
        .filter(|&[a, b]| has_letters(first[a].words()) && has_letters(second[b].words()))
        .collect_vec();
    let words = |&[a, b]: &[usize; 2]| [first[a].words(), second[b].words()];
    let reworded = |pair: &&[usize; 2]| {
        !equivalent(words(pair)[0], words(pair)[1], &comparison.expected)
            && similarity(words(pair)[0], words(pair)[1]) < 0.9
    };
    let other_scripts = worded.iter().map(|pair| words(pair).map(script)).filter(|[a, b]| a != b).counts();
    // Other data in the same template leaves the controls around it as they were.
    let is_control =
        |index: usize| first.tree.ancestors(index).take(2).chain([index]).any(|around| first.tree[around].clickable);
    let controls = worded.iter().filter(|&&[a, _]| first.row_around(a).is_none() && is_control(a)).collect_vec();
    let mostly = |pairs: &[&[usize; 2]]| pairs.iter().copied().filter(reworded).count() * 3 >= pairs.len() * 2;
    let content = (0..2).map(|side| {
        (0..comparison.outlines[side].len())
            .filter(|&index| {
                has_letters(comparison.outlines[side][index].words()) && comparison.outlines[side][index].shown
            })
            .count()
    });
    let same_ids = worded.iter().all(|&[a, b]| first[a].id == second[b].id);
    let same_structure = same_ids && worded.len() * 5 >= content.min().unwrap_or_default() * 4;
    let by_script = worded.len() >= 2 && other_scripts.values().any(|count| count * 5 >= worded.len() * 2);
    same_structure
        && (by_script
            || worded.len() >= 3 && !controls.is_empty() && mostly(&controls) && mostly(&worded.iter().collect_vec()))
}

/// A rough number for the writing system: 0 for Latin, else the Unicode block of the first other letter.
fn script(words: &str) -> u32 {
    let is_other = |c: &char| c.is_alphabetic() && !matches!(c, '\0'..='\u{2af}' | '\u{1e00}'..='\u{1eff}');
    // Chinese and Japanese mix many blocks.
    words.chars().find(is_other).map_or(0, |c| if matches!(c, '\u{3000}'..='\u{9fff}') { 1 } else { c as u32 >> 7 })
}
