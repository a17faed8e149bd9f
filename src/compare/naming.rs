//! Names for elements: those that people read, and those that findings are known by.

use std::iter::once;

use itertools::Itertools;
use similar::TextDiff;

use super::outline::{Family, Outline, is_platform_id};
use super::words::without_numbers;
use crate::model::{Action, Element, Entry, Gesture, Screen, Step, Tree, swipe};
use crate::support::text::{self, one_line, shorten};

const QUOTE_LENGTH: usize = 60;
/// How many elements before and after one are searched for words to name it by.
const NEARBY: usize = 30;

/// Such as `button "Save"`.
pub fn describe(screen: &Screen, index: usize) -> String {
    let (tree, element) = (&screen.elements, &screen.elements[index]);
    let is_row = element.parent.is_some_and(|parent| Family::of(&tree[parent]) == Family::List);
    let noun = match noun(element) {
        _ if is_row => "row",
        // Android says that a Spinner scrolls. `noun` is a part of ids, so it goes on calling it that.
        _ if element.class.ends_with("Spinner") => "drop-down",
        noun => noun,
    };
    let is_page = element.scrollable || Family::of(element) == Family::List;
    match (if is_page { &element.description } else { tree.label(index) }, element.short_id()) {
        ("", "") if is_page => noun.to_owned(),
        ("", "") => describe_by_place(screen, index, noun),
        ("", id) => format!("{noun} #{}", one_line(&shorten(id, QUOTE_LENGTH))),
        (label, _) => format!("{noun} {}", quote(label)),
    }
}

/// For an element with neither words nor an id: `switch beside "Wi-Fi"`, or `2nd button at the bottom`.
fn describe_by_place(screen: &Screen, index: usize, name: &str) -> String {
    let (tree, bounds) = (&screen.elements, screen.elements[index].bounds);
    let nearby = index.saturating_sub(NEARBY)..tree.len().min(index + NEARBY);
    let shares_the_line = |&other: &usize| {
        let theirs = tree[other].bounds;
        let overlap = theirs.bottom.min(bounds.bottom) - theirs.top.max(bounds.top);
        !tree[other].hidden
            && overlap * 2 > theirs.height().max(bounds.height()) / 2
            && !tree.subtree(other).contains(&index)
    };
    let line = nearby.filter(shares_the_line).collect_vec();
    let is_alike = |&&other: &&usize| {
        let element = &tree[other];
        element.clickable == tree[index].clickable
            && noun(element) == noun(&tree[index])
            && tree.label(other).is_empty()
            && !tree.subtree(index).contains(&other)
    };
    let alike = line.iter().filter(is_alike).collect_vec();
    let name = match alike.iter().filter(|&&&other| other < index).count() + 1 {
        _ if alike.is_empty() => name.to_owned(),
        1 => format!("1st {name}"),
        2 => format!("2nd {name}"),
        3 => format!("3rd {name}"),
        number => format!("{number}th {name}"),
    };
    // The words of another control would name that one.
    let is_free_text = |&&other: &&usize| {
        let owner = once(other).chain(tree.ancestors(other)).find(|&it| tree[it].clickable || tree[it].selected);
        !tree[other].text.is_empty()
            && !tree[other].editable
            && owner.is_none_or(|it| tree.subtree(it).contains(&index))
    };
    match line.iter().filter(is_free_text).min_by_key(|&&other| (other > index, other.abs_diff(index))) {
        Some(&text) => format!("{name} beside {}", quote(&tree[text].text)),
        None => {
            let (centre, display) = (bounds.centre(), screen.display);
            let third = |at: i32, length: i32| (i64::from(at) * 3 / i64::from(length.max(1))).clamp(0, 2) as usize;
            let places = [
                ["at the top left", "at the top", "at the top right"],
                ["on the left", "in the middle", "on the right"],
                ["at the bottom left", "at the bottom", "at the bottom right"],
            ];
            let column = if alike.is_empty() { third(centre.x, display.width()) } else { 1 };
            format!("{name} {}", places[third(centre.y, display.height())][column])
        }
    }
}

/// Follows a sentence about the first of these elements: ` In all, 11 buttons are affected.`
pub fn in_all(tree: &Tree, elements: impl Iterator<Item = usize>) -> String {
    let nouns = elements.map(|index| noun(&tree[index])).collect_vec();
    let noun = match nouns.iter().all_equal_value() {
        Ok(noun @ (&"button" | &"text" | &"field" | &"image")) => noun,
        _ => "element",
    };
    if nouns.len() > 1 { format!(" In all, {} are affected.", text::count(nouns.len(), noun)) } else { String::new() }
}

/// Such as `tapping button "Save"`.
pub fn describe_step(step: &Step) -> String {
    let target = step.target().map(|(screen, target)| describe(screen, target)).unwrap_or_default();
    let address = |intent: &crate::model::Intent| {
        intent.data.clone().or(intent.action.clone()).or(intent.component.clone()).unwrap_or_default()
    };
    match &step.action {
        Action::Restart => "starting the app".to_owned(),
        Action::Stop { clear: false } => "stopping the app".to_owned(),
        Action::Stop { clear: true } => "clearing the app's data".to_owned(),
        Action::Relaunch => "launching the app again".to_owned(),
        Action::Touch { gesture: Gesture::Tap | Gesture::TapAt { .. }, .. } => format!("tapping {target}"),
        Action::Touch { gesture: Gesture::TapLink { link }, .. } => {
            match step.target().and_then(|(screen, target)| screen.elements[target].link_words(*link)) {
                Some(words) => format!("tapping link {}", quote(&words)),
                None => format!("tapping a link in {target}"),
            }
        }
        Action::Touch { gesture: Gesture::Drag { .. }, .. } => format!("dragging across {target}"),
        Action::Touch { gesture: Gesture::LongTap, .. } => format!("holding {target}"),
        Action::Touch { gesture: Gesture::Type { text }, .. } => {
            format!("typing \"{}\" into {target}", text::shorten(text, 40))
        }
        Action::Touch { gesture: Gesture::TypePassword { .. }, .. } => format!("typing a password into {target}"),
        Action::Touch { gesture: Gesture::Scroll { direction }, .. } => {
            let target = target.strip_prefix("scrolling ").map_or(target.clone(), |area| format!("the {area}"));
            format!("scrolling {target} {}", format!("{direction:?}").to_lowercase())
        }
        Action::Touch { gesture: Gesture::Swipe { towards }, .. } => {
            let towards = format!("{towards:?}").to_lowercase();
            match step.target().map(|(screen, target)| &screen.elements[target]) {
                Some(element) if swipe::is_slider(element) => format!("dragging {target} all the way {towards}"),
                Some(element) if swipe::is_drawer(element) => format!("swiping {towards} from the edge"),
                Some(element) if element.parent.is_some() => format!("swiping {target} {towards}"),
                _ => format!("swiping {towards}"),
            }
        }
        Action::Touch { gesture: Gesture::ActionKey, .. } => format!("pressing the keyboard's action key in {target}"),
        Action::Touch { gesture: Gesture::Custom { action }, .. } => {
            let label = step.target().and_then(|(screen, target)| screen.elements[target].custom_actions.get(*action));
            format!("choosing the action {} of {target}", quote(label.map_or("", String::as_str)))
        }
        Action::Answer => "choosing something in the other app".to_owned(),
        Action::Enter { entry } => match entry {
            Entry::Notification { button: None } => "tapping the notification from the home screen".to_owned(),
            Entry::Notification { button: Some(button) } => format!("tapping the notification's button {}", button + 1),
            Entry::Shortcut { id } => format!("opening the shortcut {}", quote(id)),
            Entry::Tile { component } => format!("tapping the quick settings tile {}", text::short_class(component)),
            Entry::Widget { component } => {
                format!("adding the widget {} to the home screen", text::short_class(component))
            }
            Entry::Background => "leaving the app for a day, in which its alarms and jobs come due".to_owned(),
            Entry::Reboot => "restarting the device".to_owned(),
        },
        Action::Back => "pressing Back".to_owned(),
        Action::Menu => "pressing Menu".to_owned(),
        Action::Key { code } => format!("pressing key {code}"),
        Action::Start { intent } => format!("opening {}", address(intent)),
        Action::Broadcast { intent } => format!("broadcasting {}", address(intent)),
        Action::Wait { ms } => format!("waiting {} s", *ms as f64 / 1000.0),
    }
}

/// For a sentence that quotes the element's words itself.
pub fn describe_without_words(outline: &Outline, index: usize) -> String {
    let mut name = noun(&outline.tree[index]).to_owned();
    if !outline[index].id.is_empty() {
        name += &format!(" #{}", one_line(&shorten(outline[index].id, QUOTE_LENGTH)));
    }
    if let Some(item) = item_named_by_another(outline, index) {
        name += &format!(" beside {}", quote(outline.tree.label(item)));
    }
    name
}

/// A screen's texts, for someone whose script did not find what it looked for.
pub fn what_shows(screen: Option<&Screen>) -> String {
    let Some(screen) = screen else { return "The app is not in front".to_owned() };
    let texts = screen.elements.iter().map(|element| &element.text).filter(|text| !text.is_empty());
    let texts = text::first_few(texts.map(|text| format!("\"{}\"", shorten(text, 30))).unique().collect(), 20);
    format!("{} shows {}", text::short_class(&screen.activity), if texts.is_empty() { "no text" } else { &texts })
}

pub fn noun(element: &Element) -> &'static str {
    match Family::of(element) {
        Family::Toggle if element.class.contains("Radio") => "radio button",
        Family::Toggle if element.class.contains("CheckBox") => "check box",
        Family::Toggle => "switch",
        Family::Field => "field",
        Family::Slider => "slider",
        Family::Progress => "progress bar",
        Family::List => "list",
        Family::Web => "web page",
        _ if element.scrollable => "scrolling area",
        _ if element.class.ends_with("Spinner") => "drop-down",
        _ if element.checkable => "option",
        Family::Button => "button",
        _ if element.clickable => "button",
        Family::Text => "text",
        Family::Image => "image",
        Family::Group => "view",
    }
}

pub fn quote(words: &str) -> String {
    format!("\"{}\"", one_line(&shorten(&words.split_whitespace().join(" "), QUOTE_LENGTH)))
}

/// Long texts are quoted from just before the point where they part.
pub fn quote_both(texts: [&str; 2]) -> [String; 2] {
    let common = texts[0].chars().zip(texts[1].chars()).take_while(|(a, b)| a == b).count();
    let skipped = if common > QUOTE_LENGTH * 2 / 3 { common - QUOTE_LENGTH / 3 } else { 0 };
    texts.map(|text| {
        let rest: String = "…".chars().take(skipped).chain(text.chars().skip(skipped)).collect();
        without_placeholders(&quote(&rest))
    })
}

/// Keeps an app's own text from being taken for a side's name.
pub fn without_placeholders(text: &str) -> String {
    text.replace("{a}", "{ a }").replace("{b}", "{ b }")
}

/// Names an element from its own screen alone, so that the name does not depend on what it is compared with.
///
/// Its id comes first, then its words without their numbers where `by_words` allows, and last its position among its
/// like in the nearest container that has a name. An element of a row is named with the row.
pub fn identity(outline: &Outline, index: usize, by_words: bool) -> String {
    let node = &outline[index];
    if node.unique_id && outline.row_around(index).is_none() {
        return format!("#{}", node.id);
    }
    let words = |index| format!("\"{}\"", shorten(&without_numbers(outline.label(index)), QUOTE_LENGTH));
    let is_value = node.family == Family::Field && node.words() == node.text;
    match item_named_by_another(outline, index) {
        Some(item) => format!("{} {}", words(item), position(outline, index, Some(item))),
        None if by_words && node.labelled_by.is_some() && !is_value => words(index),
        None => {
            let is_landmark = |&ancestor: &usize| {
                let element = &outline.tree[ancestor];
                // Android's wrappers come and go between versions, but these two stay.
                outline[ancestor].unique_id
                    && (!is_platform_id(element) || matches!(element.short_id(), "content" | "list"))
            };
            let landmark = outline.tree.ancestors(index).find(is_landmark);
            format!("#{} {}", landmark.map_or("", |landmark| outline[landmark].id), position(outline, index, landmark))
        }
    }
}

/// One name for the same element of every row. None outside a list.
pub fn column_identity(outline: &Outline, index: usize) -> Option<String> {
    let row = outline.row_around(index)?;
    Some(format!("#{} rows {}", outline[outline.tree[row].parent?].id, position(outline, index, Some(row))))
}

fn item_named_by_another(outline: &Outline, index: usize) -> Option<usize> {
    outline[index].within_item.filter(|&item| item != index && outline[item].labelled_by != Some(index))
}

/// Such as `#price[0]` or `text[2]`.
fn position(outline: &Outline, index: usize, container: Option<usize>) -> String {
    let number = outline.count_alike(index, container.unwrap_or_default());
    match outline[index].id {
        "" => format!("{:?}[{number}]", outline[index].family).to_lowercase(),
        id => format!("#{id}[{number}]"),
    }
}

/// A unified diff of the two hierarchies, without bounds. Empty when they read the same.
pub fn tree_diff(screens: [&Screen; 2]) -> String {
    let [a, b] = screens.map(as_text);
    TextDiff::from_lines(&a, &b).unified_diff().context_radius(3).to_string()
}

/// Wrappers with nothing to say are left out, since one more of them would indent, and so change, every line.
fn as_text(screen: &Screen) -> String {
    let outline = Outline::of(screen);
    let is_listed = |index: usize| {
        let (node, element) = (&outline[index], &outline.tree[index]);
        node.content || node.shown && (node.family == Family::List || !node.id.is_empty() && !is_platform_id(element))
    };
    let line = |index: usize| {
        let element = &outline.tree[index];
        let indent = "  ".repeat(outline.tree.ancestors(index).filter(|&ancestor| is_listed(ancestor)).count());
        let fields = [("#", element.short_id()), ("text=", &element.text), ("description=", &element.description)];
        let fields = fields.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| match name {
            "#" => format!("#{value}"),
            _ => format!("{name}\"{}\"", shorten(value, 200)),
        });
        let flags = [(element.checked, "checked"), (element.disabled, "disabled"), (element.selected, "selected")];
        let flags = flags.into_iter().filter(|(set, _)| *set).map(|(_, name)| name.to_owned());
        format!("{indent}{}\n", one_line(&once(element.short_class().to_owned()).chain(fields).chain(flags).join(" ")))
    };
    (0..outline.len()).filter(|&index| is_listed(index)).map(line).collect()
}
