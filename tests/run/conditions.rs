//! Process death, split screen, time zones and the app's own languages.

use crate::common::{Workspace, test_app};

#[test]
fn each_condition_finds_its_own_fault_and_blames_no_right_page() {
    let options = ["locale=all", "locale=tr-TR", "killed=on", "window=split", "timezone=america/los_angeles"];
    let devices = options.map(|option| format!("--device=sim:34,{option}"));
    let args = [test_app("conditions", &[]), "--steps=60".into()].into_iter().chain(devices);
    let run = Workspace::new().run(args).exits(1).says("reached 7 of 7 activities");
    let expected = [
        "crash Home$Account sim:34,locale=ta",
        "crash Home$Columns sim:34,locale=tr-TR",
        "crash Home$Meeting sim:34,killed=on",
        "extra Home$Viewer sim:34,killed=on,sim:34,window=split",
        "text Home$Payday sim:34,timezone=america/los_angeles",
    ];
    assert_eq!(run.findings(), expected);
}
