//! One small screen for each rule.

use image::{Rgba, RgbaImage};
use lockstep::compare::{self, Counterpart, Difference, Side};
use lockstep::model::{Kind, Screen, dump};

use crate::cases::{builds, large_font, levels, list, menu, page, translated, wide};
use crate::sketch::{screen, side};

fn differences(a: &Screen, b: &Screen, sides: [Side; 2]) -> Vec<Difference> {
    compare::differences([a, b], sides.each_ref())
}

/// Each difference as "kind attribute identity".
fn found(a: &str, b: &str, sides: [Side; 2]) -> Vec<String> {
    let brief = |it: Difference| format!("{:?} {} {}", it.kind, it.attribute, it.identity);
    differences(&screen(a), &screen(b), sides).into_iter().map(brief).collect()
}

fn counterpart(a: &str, b: &str, sides: [Side; 2], target: usize) -> Counterpart {
    compare::counterpart([&screen(a), &screen(b)], sides.each_ref(), target)
}

fn same_place(a: &str, b: &str) -> bool {
    compare::same_place([&screen(a), &screen(b)], levels().each_ref())
}

const NONE: [&str; 0] = [];

#[test]
fn the_platforms_restyling_is_no_difference() {
    let old = page(&["Button #save \"SAVE\" click", "Switch #wifi \"Wi-Fi OFF\" click off", "ProgressBar"]);
    let new =
        page(&["FrameLayout #android:wrapper", " Button #save \"Save\" click", "Switch #wifi \"Wi-Fi\" click off"]);
    assert_eq!(found(&old, &new, levels()), NONE);
}

#[test]
fn renamed_and_reshuffled_ids_are_no_difference() {
    let old = page(&["Button #a \"Save\" click", "Button #b \"Open\" click", "ImageButton #c click"]);
    let new = page(&["Button #b \"Save\" click", "Button #c \"Open\" click", "ImageButton #a click"]);
    assert_eq!(found(&old, &new, builds()), NONE);
    assert_eq!(counterpart(&old, &new, builds(), 2), Counterpart::Found(2));
}

#[test]
fn a_changed_value_keeps_its_identity() {
    let with = |value: &str| page(&["TextView \"Total\"", &format!("TextView \"{value}\""), "Button \"Pay\" click"]);
    assert_eq!(found(&with("twelve"), &with("nothing"), levels()), ["Text text #content text[1]"]);
    assert_eq!(found(&with("$3"), &with("$4"), builds()), ["Text text #content text[1]"]);
}

#[test]
fn a_vanished_group_is_one_difference() {
    let group = [
        "TextView \"Cart\"",
        "LinearLayout",
        " CheckBox #wrap \"Gift wrap\" click off",
        " TextView \"$2\"",
        "Button \"Pay\" click",
    ];
    assert_eq!(found(&page(&group), &page(&[group[0], group[4]]), builds()), ["Missing presence #wrap"]);
}

#[test]
fn another_choice_in_a_group_and_a_column_of_rows_are_one_difference_each() {
    let choice = |a, b| page(&[&format!("RadioButton #tea \"Tea\" {a}"), &format!("RadioButton #milk \"Milk\" {b}")]);
    assert_eq!(found(&choice("on", "off"), &choice("off", "on"), levels()), ["State checked #milk"]);
    let rooms = list(1..=5, "");
    assert_eq!(found(&rooms, &rooms.replace("off", "on"), levels()), ["State checked #rooms rows #light[0]"]);
}

#[test]
fn a_control_in_anothers_place_is_not_its_counterpart() {
    let with = |button| page(&["TextView #title \"Photo\"", button, "Button #close \"Close\" click"]);
    let (share, delete) = (with("Button #share \"Share\" click"), with("Button #delete \"Delete\" click"));
    assert_eq!(counterpart(&share, &delete, builds(), 2), Counterpart::Absent);
    assert_eq!(counterpart(&share, &with("Button #share \"Send\" click"), builds(), 2), Counterpart::Found(2));
}

#[test]
fn of_two_equal_candidates_neither_is_chosen() {
    let (one, two) = (page(&["Button \"Delete\" click"]), page(&["Button \"Delete\" click"; 2]));
    assert_eq!(counterpart(&one, &two, builds(), 1), Counterpart::Ambiguous);
    assert_eq!(counterpart(&two, &format!("{two}\n TextView \"New\""), builds(), 2), Counterpart::Found(2));
}

#[test]
fn a_control_in_a_row_is_found_by_its_row() {
    let (top, lower) = (list(1..=5, "down"), list(4..=8, "up down"));
    let switch_of_row = |position: usize| 2 + 3 * position;
    assert_eq!(counterpart(&top, &lower, levels(), switch_of_row(4)), Counterpart::Found(switch_of_row(1)));
    assert_eq!(counterpart(&top, &lower, levels(), switch_of_row(2)), Counterpart::Absent);
    assert_eq!(counterpart(&top, &list(11..=15, "up"), builds(), switch_of_row(1)), Counterpart::Absent);
}

#[test]
fn translated_rows_are_found_by_position_and_their_words_set_aside() {
    let (english, german) =
        (list(1..=5, "down"), list(1..=4, "down").replace("Room", "Zimmer").replace("House", "Haus"));
    assert_eq!(counterpart(&english, &german, translated(), 9), Counterpart::Found(9));
    assert!(differences(&screen(&english), &screen(&german), translated()).iter().all(|it| it.needs_scan.is_some()));
}

#[test]
fn a_list_is_the_same_place_at_any_scroll_position_but_not_with_other_rows() {
    assert!(same_place(&list(1..=5, "down"), &list(11..=15, "up")));
    assert!(!same_place(
        &list(1..=5, "down"),
        &list(1..=5, "down").replace("Room ", "Tool x").replace("#light", "#power")
    ));
}

#[test]
fn a_dialog_or_another_tab_is_another_place() {
    let tabs = [
        "Button #home \"Home\" click",
        "Button #news \"News\" click",
        "Button #me \"Me\" click",
        "FrameLayout #body 0,150,400,800",
    ];
    let with = |body: &[&str]| page(&[&tabs, body].concat());
    let home = with(&[" TextView #greeting \"Hello\""]);
    assert!(!same_place(&home, &with(&[" Button #refresh \"Refresh\" click"])));
    assert!(!same_place(&home, "FrameLayout 50,300,350,500\n Button #android:button1 \"Home\" click"));
    assert!(same_place(&home, &with(&[" TextView #greeting \"Good morning\"", " Button \"More\" click"])));
}

#[test]
fn a_compose_cell_at_a_grids_edge_may_hide_its_label() {
    let grid = |bottom: i32, labels: bool| {
        let mut lines = vec![format!("View down 0,0,400,{bottom}")];
        for (name, left) in [("Tea", 0), ("Milk", 200)] {
            lines.push(format!(" View {left},0,{},{}", left + 200, bottom.min(150)));
            lines.push(format!("  ImageView description={name} {left},20,{},80", left + 200));
            lines.extend(labels.then(|| format!("  TextView \"{name}\" {left},110,{},140", left + 200)));
        }
        screen(&page(&lines.iter().map(String::as_str).collect::<Vec<_>>()))
    };
    let awaits_a_scan = |bottom| {
        let found = differences(&grid(400, true), &grid(bottom, false), levels());
        let absent = found.iter().filter(|it| it.attribute == "presence");
        absent.map(|it| it.needs_scan.is_some()).collect::<Vec<_>>()
    };
    assert_eq!([awaits_a_scan(100), awaits_a_scan(400)], [[true; 2], [false; 2]]);
}

#[test]
fn a_scan_settles_what_scrolling_may_hide() {
    let tall = screen(&list(1..=7, ""));
    let pending = differences(&tall, &screen(&list(1..=3, "down")), levels());
    assert_eq!(pending.iter().map(|it| it.needs_scan).collect::<Vec<_>>(), [Some([2, 2])]);

    let scanned = |last: &[usize], end| {
        let pages = [list(1..=3, "down"), list(3..=5, "up down"), list(last.to_vec(), end)];
        let found = differences(&tall, &compare::stitch(&pages.map(|page| screen(&page)), 2), levels());
        found.into_iter().map(|it| (it.summary, it.needs_scan.is_some())).collect::<Vec<_>>()
    };
    assert_eq!(scanned(&[5, 6, 7], "up"), []);
    assert_eq!(scanned(&[4, 5, 7], "up"), [("The row \"Room 6\" is on {a} but not on {b}.".to_owned(), false)]);
    assert!(scanned(&[4, 5, 6], "up down")[0].1, "a scan that stopped short settles nothing");
    assert!(scanned(&[7], "up").iter().all(|it| it.1), "nor does one that jumped over a row");
}

#[test]
fn a_control_pushed_out_of_its_page_is_that_sides_fault() {
    let roomy =
        screen(&page(&["TextView #terms \"Terms\" 0,0,400,400", "Button #agree \"Agree\" click 0,400,400,450"]));
    let found = differences(&roomy, &screen(&page(&["TextView #terms \"Terms\" 0,0,400,800"])), large_font());
    assert_eq!(found.iter().map(|it| (it.identity.as_str(), it.worse)).collect::<Vec<_>>(), [("#agree", Some(1))]);
}

#[test]
fn a_button_pushed_out_under_a_top_bar_that_comes_last_is_one_finding() {
    let with = |parts: &[&str]| screen(&page(&[parts, &["TextView \"Shapes\" 0,0,400,50"]].concat()));
    let roomy = with(&["TextView \"Terms\" 0,50,400,400", "Button \"Reset\" click 0,400,400,500"]);
    let tight = with(&["TextView \"Terms\" 0,50,400,780", "View click 0,780,400,800"]);
    let found = differences(&roomy, &tight, large_font());
    assert_eq!(found.iter().map(|it| (it.kind, it.worse)).collect::<Vec<_>>(), [(Kind::Missing, Some(1))]);
}

#[test]
fn tight_rows_share_a_key_on_every_page_of_their_list() {
    let [first, later] = [1..4, 7..10].map(|rows| screen(&list(rows, "down")).elements);
    let (title, name, light) = (1, 4, 5);
    let key = compare::tight_column("cut_off", &first, name);
    assert!(key.is_some() && key == compare::tight_column("cut_off", &later, name + 3));
    assert_ne!(key, compare::tight_column("cut_off", &first, light));
    assert_eq!(
        [compare::tight_column("cut_off", &first, title), compare::tight_column("text", &first, name)],
        [None; 2]
    );
}

#[test]
fn layout_is_judged_by_relations_and_not_by_positions() {
    let with =
        |bounds: &str| page(&["TextView #item \"Tea\" 0,0,100,50", &format!("Button #pay \"Pay\" click {bounds}")]);
    let judged = |bounds| found(&with("300,0,400,50"), &with(bounds), large_font());
    assert_eq!(judged("100,200,390,300"), NONE);
    assert_eq!(judged("50,0,150,50"), ["Layout overlap #item"]);
    assert_eq!(judged("390,0,400,50"), ["Layout squashed #pay"]);
    assert_eq!(judged("350,0,400,50 full=350,0,450,50"), ["Layout clipped #pay"]);
}

#[test]
fn a_control_under_a_system_bar_is_a_fault_unless_it_scrolls_clear() {
    let with = |scrolls: &str, bounds: &str| Screen {
        bars: vec![[0, 752, 400, 800].into()],
        ..screen(&format!("ScrollView {scrolls}\n Button #pay \"Pay\" click {bounds}"))
    };
    let attributes = |b| {
        differences(&with("", "0,700,400,750"), &b, levels()).into_iter().map(|it| it.attribute).collect::<Vec<_>>()
    };
    assert_eq!(attributes(with("", "0,750,400,800")), ["under_system_bar"]);
    assert_eq!(attributes(with("down", "0,750,400,800")), NONE);
}

#[test]
fn a_reordered_list_is_one_difference_named_after_the_list() {
    let rows =
        |names: [&str; 4]| format!("ListView #feed\n{}", names.map(|name| format!(" TextView \"{name}\"\n")).concat());
    let (sorted, shuffled) = (rows(["Ant", "Bee", "Cat", "Dog"]), rows(["Dog", "Ant", "Cat", "Bee"]));
    assert_eq!(found(&sorted, &shuffled, builds()), ["Layout order #feed"]);
}

#[test]
fn a_wider_screen_may_have_a_shorter_menu_and_a_title_beside_its_search_field() {
    let alike = || [side(34, "1"), side(34, "1")];
    assert_eq!(differences(&screen(&menu(&["Add", "Sort"])), &wide(&menu(&["Add"])), alike()), []);
    assert_eq!(found(&menu(&["Add", "Sort"]), &menu(&["Add"]), builds()), ["Missing presence \"sort\""]);
    let bar = |title| page(&["ViewGroup #android:action_bar", " EditText #query", title]);
    assert_eq!(differences(&screen(&bar("")), &wide(&bar(" TextView \"Mail\"")), alike()), []);
}

#[test]
fn a_menu_is_not_the_page_whose_toolbar_has_its_actions() {
    let toolbar = screen(&page(&["ViewGroup #android:action_bar", " Button \"Add\" click"]));
    assert!(!compare::same_place([&toolbar, &screen(&menu(&["Add"]))], large_font().each_ref()));
}

#[test]
fn a_list_that_cuts_its_last_row_scrolls_whatever_it_says() {
    let scrolls = |last: u32| {
        let rows = format!(r#"<node bounds="[0,100][400,150]"/><node bounds="[0,150][400,{last}]"/>"#);
        let list = format!(r#"<node class="android.widget.ListView" bounds="[0,100][400,{last}]">{rows}</node>"#);
        dump::parse(&format!("<hierarchy>{list}</hierarchy>")).unwrap()[0].scrollable
    };
    assert!(scrolls(170) && !scrolls(200));
}

#[test]
fn a_row_is_found_although_one_side_has_another_wrapper_in_it() {
    let plain = menu(&["Jump", "Dive"]);
    let wrapped = plain.replace("    TextView", "    RelativeLayout 200,0,400,100\n     TextView");
    assert_eq!(counterpart(&wrapped, &plain, levels(), 2), Counterpart::Found(2));
}

/// What the pixels show of a 100 x 50 picture, which each side paints by position.
fn painted(paint: [fn(u32, u32) -> [u8; 3]; 2]) -> Vec<String> {
    let screen = screen(&page(&["ImageView #logo 0,0,100,50"]));
    let [a, b] = paint.map(|paint| {
        RgbaImage::from_fn(400, 800, |x, y| {
            let is_drawn = (25..75).contains(&x) && (10..40).contains(&y);
            let [red, green, blue] = if is_drawn { paint(x, y) } else { [255; 3] };
            Rgba([red, green, blue, 255])
        })
    });
    let found = compare::visual_differences([&screen; 2], builds().each_ref(), [&a, &b]);
    found.into_iter().map(|difference| difference.attribute).collect()
}

#[test]
fn a_picture_is_recoloured_only_when_its_colour_is_gone() {
    const RED: [u8; 3] = [200, 0, 0];
    const BLUE: [u8; 3] = [0, 0, 200];
    assert_eq!(painted([|_, _| RED, |_, _| BLUE]), ["colour"]);
    assert_eq!(painted([|x, _| if x < 51 { RED } else { BLUE }, |x, _| if x < 49 { RED } else { BLUE }]), NONE);
    assert_eq!(painted([|x, y| [(x * 3) as u8, (y * 5) as u8, 0], |x, y| [0, (x * 3) as u8, (y * 5) as u8]]), NONE);
}

#[test]
fn a_recoloured_list_is_one_difference_on_all_of_its_pages() {
    let [red, blue] = [[200, 0, 0, 255], [0, 0, 200, 255]]
        .map(|colour| image::RgbaImage::from_fn(400, 800, |x, _| image::Rgba(if x < 200 { colour } else { [255; 4] })));
    let identities = |names: [&str; 3]| {
        let rows = names.map(|name| format!(" ImageView description={name}")).join("\n");
        let list = screen(&format!("GridView down 0,0,400,800\n{rows}"));
        let found = lockstep::compare::visual_differences([&list; 2], builds().each_ref(), [&red, &blue]);
        found.into_iter().map(|difference| difference.identity).collect::<Vec<_>>()
    };
    assert_eq!(identities(["Anchor", "Apple", "Arrow"]).len(), 1);
    assert_eq!(identities(["Anchor", "Apple", "Arrow"]), identities(["Beer", "Bone", "Bow"]));
}

#[test]
fn rows_without_words_are_not_compared_once_unlike_screens_have_scrolled() {
    let photos = |scrolls, states: [&str; 2]| {
        format!("ListView {scrolls}\n CheckBox click {}\n CheckBox click {}", states[0], states[1])
    };
    let judged = |scrolls| found(&photos(scrolls, ["on", "off"]), &photos(scrolls, ["off", "off"]), large_font());
    assert_eq!((judged("down").len(), judged("up").len()), (1, 0));
}

#[test]
fn a_device_without_fonts_squashes_nothing() {
    let title = |bounds| page(&[&format!("TextView #title \"Personal\" {bounds}")]);
    let judged = |rough_text| {
        found(&title("0,0,80,20"), &title("0,0,4,20"), [side(30, "1"), Side { rough_text, ..side(24, "1") }])
    };
    assert_eq!((judged(false).len(), judged(true).len()), (1, 0));
}

#[test]
fn a_scan_counts_names_and_not_how_many_rows_are_alike() {
    let absent = |a: &[usize], b: &[usize]| {
        let [a, b] = [a, b].map(|rows| screen(&list(rows.to_vec(), "")));
        compare::scans([&a, &b], levels().each_ref()).differences.len()
    };
    assert_eq!((absent(&[1, 2, 3], &[1, 3]), absent(&[1, 2, 2, 3], &[1, 2, 3])), (1, 0));
}

#[test]
fn a_printed_resource_number_may_change_with_the_build() {
    let judged = |a: u32, b: u32| {
        let [a, b] = [a, b].map(|number| page(&[&format!("TextView #choice \"Selected: {number}\"")]));
        found(&a, &b, builds()).len()
    };
    assert_eq!((judged(0x7f09_013c, 0x7f09_013d), judged(1572, 1573)), (0, 1));
}

/// What the pixels show of one element, given where each side has ink.
fn inked(element: &str, ink: [fn(u32, u32) -> bool; 2]) -> Vec<String> {
    let screen = screen(&page(&[element]));
    let [a, b] = ink.map(|ink| RgbaImage::from_fn(400, 800, |x, y| Rgba([if ink(x, y) { 0 } else { 255 }; 4])));
    let found = compare::visual_differences([&screen; 2], large_font().each_ref(), [&a, &b]);
    found.into_iter().map(|difference| difference.attribute).collect()
}

#[test]
fn a_mark_beside_a_text_that_wraps_does_not_make_it_look_cut_off() {
    fn line(x: u32, y: u32, top: u32, end: u32) -> bool {
        (top..top + 12).contains(&y) && (40..end).contains(&x) && x.is_multiple_of(4)
    }
    fn mark(x: u32, y: u32) -> bool {
        x == 10 && (15..35).contains(&y)
    }
    let row = "CheckedTextView \"English, United States\"";
    let whole = |x, y| mark(x, y) || line(x, y, 19, 360);
    assert_eq!(inked(row, [whole, |x, y| mark(x, y) || line(x, y, 8, 200) || line(x, y, 30, 200)]), NONE);
    assert_eq!(inked(row, [whole, |x, y| mark(x, y) || line(x, y, 19, 200)]), ["cut_off"]);
    // A ring whose outline has faded into specks.
    let specks = |x: u32, y: u32| {
        line(x, y, 19, 72) || [12, 14, 35, 37].contains(&y) && (300..340).contains(&x) && x.is_multiple_of(10)
    };
    assert_eq!(inked(row, [specks, |x, y| line(x, y, 19, 72) || x == 300 && (10..40).contains(&y)]), NONE);
}

#[test]
fn the_corners_of_a_round_button_are_no_part_of_its_picture() {
    fn icon(x: u32, y: u32, reach: u32) -> bool {
        x.abs_diff(28) <= reach && y.abs_diff(28) <= reach
    }
    let button = "ImageButton #add click 0,0,56,56";
    let with_corners = |x, y| icon(x, y, 5) || [8, 47].contains(&x) && [8, 47].contains(&y);
    assert_eq!(inked(button, [|x, y| icon(x, y, 5), with_corners]), NONE);
    assert_eq!(inked(button, [|x, y| icon(x, y, 5), |x, y| icon(x, y, 10)]), ["padding"]);
}

#[test]
fn eleven_clipped_buttons_are_one_difference_that_says_eleven() {
    let keys = |overhang: usize| {
        let key = |at: usize| {
            let [top, bottom] = [at * 50, at * 50 + 50];
            format!(
                " FrameLayout\n  FrameLayout\n   Button \"Key {at}\" click 0,{top},400,{bottom} full=0,{top},{},{bottom}\n",
                400 + overhang
            )
        };
        screen(&format!("FrameLayout\n{}", (0..11).map(key).collect::<String>()))
    };
    let summaries = differences(&keys(0), &keys(400), large_font()).into_iter().map(|it| it.summary);
    assert_eq!(
        summaries.collect::<Vec<_>>(),
        ["The button \"Key 0\" is partly cut off on {b}, but not on {a}. In all, 11 buttons are affected."]
    );
}

#[test]
fn another_page_of_a_pager_is_not_a_part_of_this_one_that_is_scrolled_away() {
    let pager = |more: &str| screen(&format!("View paged left right\n TextView \"Today\"\n{more}"));
    let found = differences(&pager(" Button \"Add\" click"), &pager(""), levels());
    assert_eq!(found.iter().map(|it| it.needs_scan).collect::<Vec<_>>(), [None]);
}

#[test]
fn a_button_that_moved_and_was_reworded_is_one_difference() {
    let rest = ["View click", " TextView \"Made by Ann\"", "View", " TextView \"Settings\""];
    let old = page(&[&["View", " TextView \"Saved\"", " View click", "  TextView \"Delete all\""], &rest[..]].concat());
    let new = page(&[&["View click", " TextView \"Delete all songs\""], &rest[..]].concat());
    let kinds = differences(&screen(&old), &screen(&new), builds()).into_iter().map(|it| it.kind);
    assert_eq!(kinds.collect::<Vec<_>>(), [Kind::Missing, Kind::Text]);
}
