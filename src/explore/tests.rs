//! `exhaustive` on screens that the fake device cannot draw.

use std::sync::Arc;

use itertools::Itertools;

use super::answers::Answers;
use super::candidates::{candidates, controls};
use super::{Choice, Exhaustive, Graph, Guard, Position, Situation, Strategy, Transition};
use crate::model::{Action, DeviceSet, Element, Rect, Screen, Step, Tree};

const DISPLAY: [i32; 4] = [0, 0, 720, 1280];

fn element(parent: usize, class: &str, text: &str, bounds: [i32; 4]) -> Element {
    let (class, clickable) = (class.to_owned(), !text.is_empty());
    Element { parent: Some(parent), class, text: text.into(), clickable, bounds: bounds.into(), ..Element::default() }
}

fn screen(activity: &str, parts: impl IntoIterator<Item = Element>) -> Screen {
    let root = Element { parent: None, id: "android:id/content".into(), ..element(0, "FrameLayout", "", DISPLAY) };
    let elements = Tree::try_from([root].into_iter().chain(parts).collect_vec()).unwrap();
    Screen { activity: activity.into(), display: Rect::from(DISPLAY), density: 160, elements, ..Screen::default() }
}

fn buttons(activity: &str, labels: &[&str]) -> Screen {
    let button = |(top, label): (i32, &&str)| Element {
        id: if *label == "OK" { "android:id/button1".into() } else { String::new() },
        ..element(0, "Button", label, [0, top, 720, top + 100])
    };
    screen(activity, (0..).step_by(100).zip(labels).map(button))
}

/// The app gets each tap's label or else the action's verb, and answers with its screen, or with none from a picker.
fn explore(mut app: impl FnMut(&str) -> Option<Screen>) -> Vec<String> {
    let (mut graph, mut position, mut strategy) = (Graph::default(), Position::default(), Exhaustive::new(0));
    let (mut step, mut taken, present) = (Step::anywhere(Action::Restart), Vec::new(), DeviceSet::of(0));
    while taken.len() < 200 {
        let tapped = step.target().filter(|_| step.action.verb() == "tap");
        taken.push(tapped.map_or(step.action.verb(), |(screen, it)| screen.elements.label(it)).to_owned());
        let arrival = app(taken.last().unwrap()).map(Arc::new);
        let transition = Transition {
            step: &step,
            arrival: arrival.as_ref(),
            is_in_settings: false,
            crashed: false,
            is_eventful: arrival != step.screen,
            present,
            parted: DeviceSet::default(),
            toasts: &[],
            effects: &[],
        };
        graph.learn(&mut position, &transition);
        strategy.hear(&transition);
        let Some(here) = &position.here else {
            step = Step::anywhere(if graph.is_answer_due(&position) { Action::Answer } else { Action::Back });
            continue;
        };
        match strategy.choose(Situation { graph: &mut graph, here, everyone: present, present, has_restarted: false }) {
            Choice::Take(next) => step = next,
            _ => return taken,
        }
    }
    panic!("exploring never ends: {taken:?}")
}

#[test]
fn an_open_drawer_offers_its_rows_as_pages_and_nothing_behind_it() {
    let page = element(1, "Button", "Behind", [0, 0, 720, 100]);
    let panel = element(1, "RecyclerView", "", [0, 0, 560, 1280]);
    let row = |list| Element { checkable: true, ..element(list, "CheckedTextView", "Diary", [0, 200, 560, 300]) };
    for parts in [[page.clone(), panel.clone(), row(3)], [panel, row(2), page]] {
        let drawer = screen("Home", [element(0, "DrawerLayout", "", DISPLAY)].into_iter().chain(parts));
        let offered = candidates(&drawer, &Guard::default(), &Answers::default()).allowed;
        let taps = offered.iter().filter(|it| it.action.verb() == "tap");
        let taps = taps.map(|it| (drawer.elements.label(it.action.target().unwrap()), it.is_minor)).collect_vec();
        assert_eq!(taps, [("Diary", false)]);
        let named = controls(&drawer).into_iter().map(|(control, _)| drawer.elements.label(control));
        assert_eq!(named.sorted().collect_vec(), ["Behind", "Diary"], "a page's id comes from these");
    }
}

#[test]
fn a_button_that_opens_its_picker_only_once_is_not_pressed_for_ever() {
    let mut has_opened = false;
    let taken = explore(|action| {
        let opens = action == "Export" && !std::mem::replace(&mut has_opened, true);
        (!opens).then(|| buttons("Home", &["Export"]))
    });
    assert_eq!(taken.iter().filter(|action| *action == "Export").count(), 2, "{taken:?}");
}

#[test]
fn what_a_notice_stood_in_the_way_of_is_pressed_again_after_its_ok() {
    let (mut page, mut is_allowed) = ("Home", false);
    let taken = explore(|action| {
        is_allowed = action != "restart" && (is_allowed || action == "OK" && page == "Notice");
        page = match action {
            "Notes" | "Photos" | "Music" if !is_allowed => "Notice",
            "Notes" | "Photos" | "Music" => "Inside",
            "restart" | "back" | "OK" => "Home",
            _ => page,
        };
        // The access is given for one use.
        is_allowed &= page != "Inside";
        Some(match page {
            "Home" => buttons("Home", &["Notes", "Photos", "Music"]),
            "Notice" => buttons("Home", &["OK"]),
            _ => buttons(page, &[]),
        })
    });
    let is_repeated = |(first, ok, again): (&String, &String, &String)| ok == "OK" && first == again;
    assert!(taken.iter().tuple_windows().any(is_repeated), "{taken:?}");
}

/// A page with two buttons, under a toolbar with this title and one action.
fn under_toolbar(title: &str) -> Screen {
    let bar = [
        element(0, "Toolbar", "", [0, 0, 720, 100]),
        Element { clickable: false, ..element(1, "TextView", title, [0, 0, 500, 100]) },
        element(1, "Button", "Search", [620, 0, 720, 100]),
    ];
    let page = [("One", 200), ("Two", 300)].map(|(label, top)| element(0, "Button", label, [0, top, 720, top + 100]));
    screen("Home", bar.into_iter().chain(page))
}

#[test]
fn a_toolbars_action_comes_before_the_pages_buttons() {
    assert_eq!(explore(|_| Some(under_toolbar("Notes")))[1], "Search");
}

#[test]
fn a_toolbar_that_shows_what_was_typed_is_no_row_to_swipe() {
    let offered = candidates(&under_toolbar("Lockstep"), &Guard::default(), &Answers::default()).allowed;
    assert!(offered.iter().filter(|it| it.action.verb() == "swipe").all(|it| it.page_swipe().is_some()));
}

#[test]
fn a_pages_only_button_is_pressed_on_the_first_visit_though_it_did_nothing_on_other_pages() {
    let pages = ["A", "B", "C", "D", "E", "F", "G", "H"];
    let mut page = "Home";
    let taken = explore(|action| {
        page = pages.into_iter().find(|page| *page == action).unwrap_or(if action == "Go" { page } else { "Home" });
        Some(if page == "Home" { buttons(page, &pages) } else { buttons(page, &["Go"]) })
    });
    let after_first_visit = |page| &taken[taken.iter().position(|action| action == page).unwrap() + 1];
    assert!(pages.into_iter().all(|page| after_first_visit(page) == "Go"), "{taken:?}");
}

#[test]
fn a_ticking_clock_does_not_keep_the_swipes_coming() {
    let (pages, mut page, mut seconds) = (["A", "B", "C", "D", "E"], "Home", 0);
    let taken = explore(|action| {
        page = pages.into_iter().find(|page| *page == action).unwrap_or(if action == "back" { "Home" } else { page });
        seconds += 1;
        let clock = format!("10:{seconds}");
        Some(if page == "Home" { buttons(page, &pages) } else { buttons(page, &[&clock]) })
    });
    assert_eq!(taken.iter().filter(|action| *action == "swipe").count(), 9, "{taken:?}");
}
