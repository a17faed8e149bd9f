//! `lockstep report`.

use std::fs;

use crate::common::Workspace;
use crate::{EXAMPLE, SHOP_RUN, copy_files, files_in};

#[test]
fn every_output_is_rebuilt_from_the_journals_byte_for_byte() {
    let (workspace, original) = (Workspace::new(), &EXAMPLE.result_dir);
    copy_files(original, &workspace, "log/copy", |file| file.ends_with(".jsonl") || file.ends_with(".png"));
    let rebuilt = workspace.run(["report", "log/copy"]).exits(1).result_dir;
    assert_eq!(files_in(&rebuilt), files_in(original));
    for file in files_in(original) {
        assert!(fs::read(rebuilt.join(&file)).unwrap() == fs::read(original.join(&file)).unwrap(), "{file:?} differs");
    }
}

#[test]
fn a_journal_cut_off_anywhere_gives_a_report_that_does_not_pass() {
    let name = format!("{SHOP_RUN}/journal.jsonl");
    let journal = EXAMPLE.read(&name);
    let header = journal.find('\n').unwrap();
    for cut in (header..journal.len() - 3).step_by(journal.len() / 12).chain([journal.len() - 3]) {
        let workspace = Workspace::new();
        workspace.write(&format!("log/cut/{name}"), &journal.as_bytes()[..cut]);
        workspace.write("log/cut/invocation.jsonl", EXAMPLE.read("invocation.jsonl").trim_end_matches(['}', '\n']));
        let run = workspace.run(["report", "log/cut"]).says("cut short");
        assert_eq!(run.code, if run.findings().is_empty() { 3 } else { 1 }, "cut at {cut}");
        let whole_lines = journal.as_bytes()[..cut].split(|&byte| byte == b'\n').rev().skip(1);
        let steps = whole_lines.filter(|line| line.starts_with(br#"{"event":"step""#)).count();
        assert!(run.results()["runs"][0]["steps"].as_u64().unwrap() >= steps as u64, "cut at {cut}");
        assert!(run.read("report.html").ends_with("</html>"));
    }
}

#[test]
fn a_journal_cut_off_in_its_first_line_does_not_cost_the_other_runs_their_report() {
    let workspace = Workspace::new();
    copy_files(&EXAMPLE.result_dir, &workspace, "log/copy", |file| file.ends_with(".jsonl"));
    workspace.write("log/copy/org.lockstep.shop/1/journal.jsonl", r#"{"event":"sta"#);
    let run = workspace.run(["report", "log/copy"]).exits(1).says("org.lockstep.shop/1 was cut short");
    assert_eq!(run.findings().len(), 4);
}

#[test]
fn a_damaged_or_later_journal_is_refused_with_its_cause() {
    let journal = EXAMPLE.read(&format!("{SHOP_RUN}/journal.jsonl"));
    for (from, to, cause) in [
        (r#""format":1"#, r#""format":2"#, "Use a newer Lockstep"),
        (r#"{"event":"step""#, r#"{"event":step""#, "cannot read line"),
        (r#"{"device":1,"#, r#"{"device":9,"#, "unknown device"),
    ] {
        let workspace = Workspace::new();
        workspace.write(&format!("bad/{SHOP_RUN}/journal.jsonl"), journal.replacen(from, to, 1));
        workspace.run(["report", "bad"]).exits(2).says(cause);
    }
}
