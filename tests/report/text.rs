//! An app's words stay words in every format.

use std::process::Command;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::common::{Workspace, test_app};
use crate::{drive_page, files_in, output_of};

const MARKUP: &str = r#"</script><b x="'">&lt;]]>\N"#;
/// As they are shown, with what cannot be printed spelt out.
const CONTROLS: &str = r"\u{202e}😀*[a](b)`c`";
/// Android's dump turns these into question marks, so they come in through crashes and a device's name.
const ESCAPE: &str = r"\u{1b}[2J";

#[track_caller]
fn assert_shows_all(text: &str) {
    assert!([MARKUP, CONTROLS, ESCAPE].iter().all(|awkward| text.contains(awkward)), "{text}");
}

fn xml_text(xml: &str) -> String {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(xml, options).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("b")));
    document.descendants().filter(|node| node.is_text()).flat_map(|node| node.text()).collect()
}

#[test]
fn markup_and_control_characters_stay_text_in_every_output() {
    let name = "\u{1b}[2J</b>";
    let follower = format!("sim:30,name={name}");
    let run = Workspace::new().run([&test_app("awkward", &[]), "-d", "sim:28", "-d", &follower, "--coverage"]).exits(1);
    assert_eq!(run.findings(), ["crash", "crash", "text"].map(|kind| format!("{kind} MainActivity {name}")));
    assert_shows_all(&run.stdout);
    drive_page(&run, &[MARKUP, CONTROLS]);

    assert_shows_all(&xml_text(&run.read("junit.xml")));
    assert_shows_all(&xml_text(&run.read("org.lockstep.awkward/0/ui_graph.svg")));
    let dot = run.result_dir.join("org.lockstep.awkward/0/ui_graph.log");
    assert_shows_all(&xml_text(&output_of(Command::new("dot").arg("-Tsvg").arg(dot))));

    let mut shown = String::new();
    for event in Parser::new_ext(&run.read("summary.md"), Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES) {
        match event {
            Event::Text(text) => shown += &text,
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Emphasis) => {
                panic!("{event:?}")
            }
            _ => {}
        }
    }
    assert_shows_all(&shown);

    let files = files_in(&run.result_dir);
    let for_people = files.iter().flat_map(|file| file.to_str());
    let for_people = for_people.filter(|file| ![".png", ".json", ".jsonl"].iter().any(|ending| file.ends_with(ending)));
    let terminal = [("stdout", run.stdout.clone()), ("stderr", run.stderr.clone())];
    for (name, text) in for_people.map(|file| (file, run.read(file))).chain(terminal) {
        assert!(!text.contains(['\u{1b}', '\0', '\u{202e}']), "{name} holds a raw control character");
    }
}
