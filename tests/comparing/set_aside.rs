//! Each rule sets aside what it is named for, and lets the bug beside it through.

use image::{Rgba, RgbaImage};
use itertools::Itertools;
use lockstep::compare::{self, Compared, Rule, Side};
use lockstep::model::{Screen, Selector};

use crate::cases::{builds, large_font, levels, list, on_one_clock, page, translated, twins, wide};
use crate::sketch::{screen, side};

/// The rules that applied, or None when something is reported.
fn outcome(compared: Compared) -> Option<Vec<Rule>> {
    compared.differences.is_empty().then(|| compared.set_aside.into_iter().map(|(rule, _)| rule).unique().collect())
}

fn judged(a: &Screen, b: &Screen, sides: &[Side; 2]) -> Option<Vec<Rule>> {
    let forwards = outcome(compare::hierarchies([a, b], sides.each_ref()));
    assert_eq!(forwards.is_some(), outcome(compare::hierarchies([b, a], [&sides[1], &sides[0]])).is_some());
    forwards
}

fn pages(a: &[&str], b: &[&str], sides: &[Side; 2]) -> Option<Vec<Rule>> {
    judged(&screen(&page(a)), &screen(&page(b)), sides)
}

fn label(words: &str) -> Screen {
    screen(&page(&[&format!("TextView #label \"{words}\"")]))
}

/// Each pair of texts with the rule that sets it aside, or None for one that is reported.
#[track_caller]
fn check_texts(sides: &[Side; 2], cases: &[(&str, &str, Option<Rule>)]) {
    for &(a, b, rule) in cases {
        assert_eq!(judged(&label(a), &label(b), sides), rule.map(|rule| vec![rule]), "{a} / {b}");
    }
}

fn saved(a: &Screen, b: &Screen) -> Option<Vec<Rule>> {
    outcome(compare::compare_dumps([a, b]).compared)
}

fn by(rule: Rule) -> Option<Vec<Rule>> {
    Some(vec![rule])
}

#[test]
fn the_docs_list_every_rule_in_order() {
    let section = include_str!("../../docs/comparing.md").split("\n## ").find(|it| it.starts_with("What is set aside"));
    let listed = section.unwrap().lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    assert_eq!(listed.collect_vec(), Rule::ALL.iter().map(|rule| rule.name()).collect_vec());
}

#[test]
fn capitals_spaces_and_damage() {
    check_texts(
        &levels(),
        &[
            ("Straße", "STRASSE", Some(Rule::LetterCase)),
            ("Ann Lee", "ann lee", None),
            ("10 kg", "10\u{a0}kg", Some(Rule::Spacing)),
            ("Done 🎉 today", "Done .. today", Some(Rule::DumpDamage)),
            ("Done 🎉", "Done 👎", None),
            ("caf\u{fffd} open", "café open", None),
            ("1.5", "15", None),
            ("Sure?", "Sure.", None),
        ],
    );
    check_texts(&on_one_clock(levels()), &[("Done 🎉 today", "Done ?? today", None)]);
    assert_eq!(saved(&label("caf\u{fffd} open"), &label("café open")), by(Rule::DumpDamage));
    assert_eq!(pages(&["EditText #code \"abc\""], &["EditText #code \"ABC\""], &levels()), None);
}

#[test]
fn a_time_is_set_aside_on_phones_and_judged_on_one_clock() {
    check_texts(
        &levels(),
        &[
            ("Saved at 9:41 AM", "Saved at 10:02\u{202f}PM", Some(Rule::TimeOfDay)),
            ("5 minutes ago", "just now", Some(Rule::TimeOfDay)),
            ("2 hours ago", "9 hours ago", None),
            ("Length 75:30", "Length 45:30", None),
        ],
    );
    check_texts(
        &on_one_clock(levels()),
        &[
            ("Leaves at 09:30", "Leaves at 21:30", None),
            ("9:30 AM", "9:30 PM", None),
            ("Length 3:45", "Length 3:46", None),
            ("5 minutes ago", "just now", None),
            ("Saved 10:00:58", "Saved 10:01:01", Some(Rule::ClockDrift)),
            ("Saved 10:00:58", "Lost 10:01:01", None),
            ("9:30 PM", "21:30", Some(Rule::DateWording)),
        ],
    );
}

#[test]
fn a_date_may_be_reworded_but_not_be_another() {
    check_texts(
        &on_one_clock(levels()),
        &[
            ("Due 4 Sep 2024, 10:00", "Due 4 Sept 2024 at 10:00", Some(Rule::DateWording)),
            ("Due March 5, 2027", "Due 5 March 2027", Some(Rule::DateWording)),
            ("Due 5 March 2027", "Due 5 April 2027", None),
            ("Mon, 5 March", "Tue, 5 March", None),
            ("03/05/2027", "05/03/2027", None),
            ("Due Sep 4, 2024", "Due Sep 4, 2025", None),
        ],
    );
    assert_eq!(saved(&label("Sunday, May 19"), &label("Thu, Aug 21")), by(Rule::OtherDay));
    assert_eq!(saved(&label("Version 1.2.3"), &label("Version 1.2.4")), None);
}

#[test]
fn a_number_is_a_version_only_where_something_calls_it_one() {
    let device =
        |words: [&str; 3]| Side { device_words: words.map(String::from), ..side(words[2].parse().unwrap(), "1") };
    check_texts(
        &[device(["Pixel 3", "9", "28"]), device(["Pixel 8", "15", "35"])],
        &[
            ("Android 9 (API 28), 15 notes", "Android 15 (API 35), 15 notes", Some(Rule::DeviceName)),
            ("Sent from Pixel 3", "Sent from Pixel 8", Some(Rule::DeviceName)),
            ("Saved 9 notes", "Saved 15 notes", None),
            ("Android 9, total 28", "Android 15, total 35", None),
            ("Android 19", "Android 115", None),
        ],
    );
    let builds = ["1", "2"].map(|code| Side { version_words: [format!("{code}.0"), code.into()], ..side(34, code) });
    check_texts(
        &builds,
        &[
            ("Version 1.0 (1)", "Version 2.0 (2)", Some(Rule::AppVersion)),
            ("v1.0", "v2.0", Some(Rule::AppVersion)),
            ("Quantity 1", "Quantity 2", None),
            ("1", "2", None),
            ("1.0 kg", "2.0 kg", None),
        ],
    );
    let about = |name| ["TextView \"Version\"", name];
    assert_eq!(pages(&about("TextView \"1.0\""), &about("TextView \"2.0\""), &builds), by(Rule::AppVersion));
}

#[test]
fn what_android_and_the_build_tools_print() {
    let events = ["KeyEvent { code=4, source=0 }", "KeyEvent { code=4, source=0, displayId=1 }"];
    check_texts(
        &levels(),
        &[
            (events[0], events[1], Some(Rule::PrintedObject)),
            ("Order { id=4, total=1 }", "Order { id=4, total=2 }", None),
            ("View: 400 x 800", "View: 800 x 400", None),
        ],
    );
    check_texts(
        &builds(),
        &[(events[0], events[1], None), ("Id 0x7f09013c", "Id 0x7f09013d", Some(Rule::ResourceNumber))],
    );
    let small = |words| Screen { display: [0, 0, 320, 800].into(), ..label(words) };
    assert_eq!(judged(&label("View: 400 x 700"), &small("View: 320 x 650"), &twins()), by(Rule::DisplaySize));
    assert_eq!(judged(&label("400 left"), &small("12 left"), &twins()), None);
}

#[test]
fn a_translation_keeps_its_amounts_and_fills_its_formats() {
    check_texts(
        &translated(),
        &[
            ("Save", "Speichern", Some(Rule::Translation)),
            ("1,250.75", "١٬٢٥٠٫٧٥", Some(Rule::Translation)),
            ("12", "१२", Some(Rule::Translation)),
            ("6/15/25", "15.06.25", Some(Rule::Translation)),
            ("$12.50", "$1.250,00", None),
            ("Hello Ann", "Hallo %1$s", None),
            ("Save", "", None),
        ],
    );
}

#[test]
fn words_that_a_platform_adds_moves_or_keeps_back() {
    let switch = |words| format!("Switch #wifi \"{words}\" click off");
    assert_eq!(pages(&[&switch("Wi-Fi Aus")], &[&switch("Wi-Fi")], &levels()), by(Rule::SwitchWord));
    assert_eq!(pages(&[&switch("Wi-Fi")], &[&switch("")], &builds()), None);
    let moved = pages(&["Button #add \"Add\" click"], &["Button #add description=Add click"], &builds());
    assert_eq!(moved, by(Rule::WordsMoved));
    let hints = pages(&["EditText #name \"Name\""], &["EditText #name \"Name\" hint=Name"], &levels());
    assert_eq!(hints, by(Rule::UnreportedValue));
    let described = |id: &str| {
        let [a, b] = ["Up", "Go_up"].map(|words| format!(" ImageButton {id} description={words} click"));
        pages(&["Toolbar", &a], &["Toolbar", &b], &levels())
    };
    assert_eq!((described(""), described("#send")), (by(Rule::PlatformDescription), None));
}

#[test]
fn a_control_that_takes_no_taps_on_one_level_is_reported() {
    assert_eq!(pages(&["TextView \"Rent\" click"], &["TextView \"Rent\""], &levels()), None);
    assert_eq!(
        pages(&["TextView \"Terms\" click hold"], &["TextView \"Terms\""], &levels()),
        by(Rule::PlatformClickable)
    );
    let wrapped = ["FrameLayout click", " TextView #open \"Open\""];
    assert_eq!(pages(&["TextView #open \"Open\" click"], &wrapped, &builds()), by(Rule::ClickMoved));
    let photos = |state| screen(&format!("ListView up\n CheckBox click {state}"));
    assert_eq!(judged(&photos("on"), &photos("off"), &large_font()), by(Rule::WordlessRows));
}

#[test]
fn a_pickers_insides_are_set_aside_but_not_its_value() {
    let picker = |year: &str, more: &str| {
        screen(&format!("DatePicker\n TextView #android:date_picker_header_year \"{year}\"\n{more}"))
    };
    assert_eq!(
        judged(&picker("2027", ""), &picker("2027", " Button \"Next\" click"), &levels()),
        by(Rule::PlatformWidget)
    );
    assert_eq!(judged(&picker("2027", ""), &picker("1970", ""), &levels()), None);
}

#[test]
fn what_is_absent_at_no_loss() {
    let title = "TextView \"Mail\"";
    assert_eq!(pages(&[title, "ImageView 0,60,400,61"], &[title], &builds()), by(Rule::Decoration));
    assert_eq!(pages(&[title, "ProgressBar"], &[title], &levels()), by(Rule::Spinner));
    assert_eq!(pages(&[title, "ProgressBar"], &[title], &on_one_clock(levels())), None);
    let typing = Screen { keyboard: Some([0, 50, 400, 800].into()), ..screen(&page(&[title])) };
    assert_eq!(judged(&screen(&page(&[title, "Button \"Send\" click"])), &typing, &twins()), by(Rule::UnderKeyboard));
    let panes = wide(&page(&[title, "FrameLayout 200,0,400,800", " TextView \"Dear Sam\" 200,0,400,50"]));
    assert_eq!(judged(&screen(&page(&[title])), &panes, &twins()), by(Rule::SecondPane));
    let (pager, next) = (["View paged right", " TextView \"Today\""], " TextView \"Saved\" 370,0,400,50");
    assert_eq!(pages(&pager, &[pager[0], pager[1], next], &large_font()), by(Rule::NextPage));
    assert_eq!(saved(&screen(&list(1..=5, "down")), &screen(&list(11..=15, "up"))), by(Rule::ScrolledAway));
    let [a, b] = [vec![1, 2, 2, 3], vec![1, 2, 3]].map(|rows| screen(&list(rows, "")));
    assert_eq!(outcome(compare::scans([&a, &b], levels().each_ref())), by(Rule::LikeRows));
}

#[test]
fn a_page_that_one_side_cannot_read_is_set_aside() {
    let web = |content: &str| {
        let mut elements = Vec::from(screen(&format!("FrameLayout\n WebView 0,0,400,800\n{content}")).elements);
        elements[1].class = "android.webkit.WebView".into();
        Screen { elements: elements.try_into().unwrap(), ..label("") }
    };
    assert_eq!(judged(&web("  TextView \"Terms\""), &web(""), &levels()), by(Rule::UnreadPage));
}

#[test]
fn each_action_that_a_toolbar_lacks_must_be_looked_for_in_its_menu() {
    let more = " ImageButton description=More_options click 350,0,400,50";
    let roomy = ["Toolbar", " TextView \"Mail\"", " Button \"Archive\" click", " Button \"Send\" click"];
    let [a, b] = [screen(&page(&roomy)), screen(&page(&[roomy[0], roomy[1], more]))];
    let compared = compare::hierarchies([&a, &b], large_font().each_ref());
    assert_eq!(compared.differences.iter().map(|it| &it.identity).collect_vec(), ["\"archive\"", "\"send\""]);
    assert_eq!(compared.set_aside.iter().map(|it| it.0).collect_vec(), [Rule::ToolbarOverflow]);
    assert_eq!(compare::elsewhere::openers(&b), [(3, "the overflow menu")]);

    let (search, icon) = (" EditText #query 0,0,400,50", " Button #add click 350,0,400,50");
    assert_eq!(pages(&["Toolbar", search, roomy[1]], &["Toolbar", search], &large_font()), by(Rule::ToolbarTitle));
    assert_eq!(pages(&["Toolbar", roomy[1], icon], &["Toolbar", icon], &large_font()), None);
}

#[test]
fn layouts_that_are_no_fault() {
    let title = |bounds: &str| screen(&page(&[&format!("TextView #title \"Personal\" {bounds}")]));
    let without_fonts = [side(30, "1"), Side { rough_text: true, ..side(24, "1") }];
    assert_eq!(judged(&title("0,0,80,20"), &title("0,0,4,20"), &without_fonts), by(Rule::NoFonts));
    let row = |bounds: &str| Screen {
        bars: vec![[0, 752, 400, 800].into()],
        ..screen(&format!("ScrollView down\n Button #pay \"Pay\" click {bounds}"))
    };
    assert_eq!(judged(&row("0,700,400,750"), &row("0,750,400,800"), &levels()), by(Rule::ScrollsClear));
    let feed = |bounds: &str| {
        screen(&page(&[
            "ScrollView down",
            &format!(" TextView \"News\" {bounds}"),
            "Button \"Add\" click 300,700,400,750",
        ]))
    };
    assert_eq!(
        judged(&feed("0,0,400,50"), &feed("0,700,400,750"), &large_font()).map(|it| it.contains(&Rule::FloatsOverList)),
        Some(true)
    );
    let pair = |holder: &str, [a, b]: [&str; 2]| format!("{holder}\n TextView \"{a}\"\n TextView \"{b}\"");
    let resized =
        |holder| judged(&screen(&pair(holder, ["Ant", "Bee"])), &wide(&pair(holder, ["Bee", "Ant"])), &twins());
    assert_eq!((resized("LinearLayout"), resized("ListView")), (by(Rule::ExpectedOrder), None));
}

#[test]
fn what_a_lack_of_room_also_clips_is_a_side_effect() {
    let roomy =
        screen(&page(&["TextView #terms \"Terms\" 0,0,400,300", "Button #agree \"Agree\" click 0,300,400,350"]));
    let tight = screen(&page(&["TextView #terms \"Terms\" 0,500,400,800 full=0,500,400,1200"]));
    let compared = compare::hierarchies([&roomy, &tight], large_font().each_ref());
    assert_eq!((compared.differences.len(), compared.set_aside[0].0), (1, Rule::SideEffect));
}

type Paint = fn(u32, u32) -> Option<[u8; 3]>;

/// What the pixels show of one element, which each side paints on white.
fn painted(screens: [&Screen; 2], sides: [Side; 2], paint: [Paint; 2]) -> Option<Vec<Rule>> {
    let [a, b] = paint.map(|paint| {
        RgbaImage::from_fn(400, 800, |x, y| {
            paint(x, y).map_or(Rgba([255; 4]), |[red, green, blue]| Rgba([red, green, blue, 255]))
        })
    });
    outcome(compare::pictures(screens, sides.each_ref(), [&a, &b]))
}

#[test]
fn colours_and_ellipses_that_are_no_fault() {
    fn letters(x: u32, y: u32, end: u32) -> bool {
        (15..35).contains(&y) && (20..end).contains(&x) && x.is_multiple_of(4)
    }
    let text = label("Hello");
    let recoloured: [Paint; 2] =
        [|x, y| letters(x, y, 300).then_some([200, 0, 0]), |x, y| letters(x, y, 300).then_some([0, 0, 200])];
    assert_eq!(painted([&text; 2], levels(), recoloured), by(Rule::ThemeColour));
    assert_eq!(painted([&text; 2], builds(), recoloured), None);
    assert_eq!(painted([&text; 2], builds(), [recoloured[0], |_, _| None]), by(Rule::NoPicture));
    let photo = screen(&page(&["ImageView #photo 0,0,50,50"]));
    let photos: [Paint; 2] = [|x, y| Some([x as u8, (y * 5) as u8, 0]), |x, y| Some([x as u8, (y * 5) as u8, 200])];
    assert_eq!(painted([&photo; 2], builds(), photos), by(Rule::Photograph));

    let shortened: [Paint; 2] = [
        |x, y| letters(x, y, 300).then_some([0; 3]),
        |x, y| (letters(x, y, 200) || y == 34 && [204, 208, 212].contains(&x)).then_some([0; 3]),
    ];
    let narrower = |screen: &Screen| painted([screen, &Screen { density: 200, ..screen.clone() }], twins(), shortened);
    assert_eq!((narrower(&text), narrower(&screen(&page(&["Button \"Hello\" click"])))), (by(Rule::Ellipsis), None));
}

#[test]
fn a_squashed_text_is_not_also_called_faint() {
    let faint: [Paint; 2] =
        [|x, y| ((15..35).contains(&y) && x.is_multiple_of(4)).then_some([0; 3]), |_, y| (y > 700).then_some([0; 3])];
    let faults = |bounds: &str| {
        let screens = ["0,0,400,50", bounds].map(|it| screen(&page(&[&format!("TextView #note \"Hello\" {it}")])));
        let pictures = faint
            .map(|paint| RgbaImage::from_fn(400, 800, |x, y| Rgba(paint(x, y).map_or([255; 4], |_| [0, 0, 0, 255]))));
        compare::pictures(screens.each_ref(), large_font().each_ref(), pictures.each_ref()).differences.len()
    };
    assert_eq!((faults("0,0,400,50"), faults("0,0,400,7")), (1, 0));
}

#[test]
fn the_users_ignore_rules_are_counted_too() {
    let (a, b) = (label("Tea"), label("Milk"));
    let ignoring = |id: &str| {
        let rule = Selector { id: Some(id.to_owned().try_into().unwrap()), ..Selector::default() };
        compare::hierarchies([&a, &b], levels().each_ref()).ignoring(&[rule], [&a, &b]).set_aside
    };
    assert_eq!(ignoring("label"), [(Rule::Ignore, "The text #label reads \"Tea\" on {a} and \"Milk\" on {b}.".into())]);
    assert_eq!(ignoring("other"), []);
}

#[test]
fn a_long_input_may_crowd_out_a_text_but_no_button() {
    let field = format!("EditText #query \"{}\" click", "word ".repeat(40));
    let lacks = |line: &str| {
        let [roomy, tight] = [page(&[&field, line]), page(&[&field])].map(|lines| screen(&lines));
        let found = lockstep::compare::hierarchies([&roomy, &tight], large_font().each_ref());
        (found.differences.len(), found.set_aside.iter().any(|(rule, _)| *rule == Rule::LongInput))
    };
    assert_eq!([lacks("TextView #hint \"Nothing yet\""), lacks("Button #go \"Go\" click")], [(0, true), (1, false)]);
}

#[test]
fn a_replaced_icon_is_not_called_a_change_of_colour() {
    let icon = screen(&page(&["ImageView #icon 0,0,48,48"]));
    let corner: fn(u32, u32) -> bool = |x, y| [x, y].iter().all(|at| (8..40).contains(at)) && x.min(y) < 14;
    let cross: fn(u32, u32) -> bool = |x, y| [x, y].iter().all(|at| (8..40).contains(at)) && x.abs_diff(y) < 5;
    let summary = |shapes: [fn(u32, u32) -> bool; 2]| {
        let [a, b] = [(shapes[0], [200, 0, 0, 255]), (shapes[1], [0, 0, 200, 255])]
            .map(|(shape, ink)| RgbaImage::from_fn(400, 800, |x, y| Rgba(if shape(x, y) { ink } else { [255; 4] })));
        compare::pictures([&icon; 2], builds().each_ref(), [&a, &b]).differences.remove(0).summary
    };
    assert!(summary([corner, corner]).contains("is drawn in #"));
    assert!(summary([corner, cross]).contains("shows another picture"));
}

#[test]
fn the_look_of_a_disabled_buttons_icon_is_no_finding_of_its_own() {
    let button = |state: &str| screen(&page(&[&format!("View click {state} 0,0,96,96"), " ImageView #icon 0,0,48,48"]));
    let inks: [Paint; 2] =
        [|x, y| (x.max(y) < 30).then_some([200, 0, 0]), |x, y| (x.max(y) < 30).then_some([90, 90, 90])];
    assert_eq!(painted([&button(""); 2], builds(), inks), None);
    assert_eq!(painted([&button(""), &button("disabled")], builds(), inks), Some(vec![]));
}
