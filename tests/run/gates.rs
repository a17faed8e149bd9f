//! Forms, gestures and pickers.

use crate::common::{Workspace, test_app};

#[test]
fn every_kind_of_gate_is_passed_alike_on_an_old_level_and_a_new_one() {
    let run =
        Workspace::new().run([&test_app("gates", &[]), "-d", "sim:28", "-d", "sim:35", "--until", "Gestures$Done"]);
    let first = &run.exits(0).says("in 19 of 19 activities").results()["runs"][0];
    assert_eq!(first["stopped"], "finished");
    assert_eq!(first["devices"][1]["steps_followed"], first["steps"]);
}
