use std::io::Write;
use std::process::Stdio;

use crate::common::{Workspace, shop};
use crate::{activities, in_doors, logged, steps_signed_in};

#[test]
fn deep_links_are_ways_in() {
    assert_eq!(activities(&in_doors(&Workspace::new(), &[]).exits(0)), ["Hall", "Linked"]);
}

#[test]
fn the_manifests_intents_and_broadcasts_reach_every_device() {
    let run = in_doors(&Workspace::new(), &["-d", "sim:34", "--steps", "30", "--strategy", "static"]).exits(0);
    assert_eq!(activities(&run), ["Hall", "Linked", "Shared"]);
    assert!(logged(&run, "sim_34").contains(&"rung".into()));
}

#[test]
fn a_follower_of_another_size_gets_the_monkeys_gestures_at_the_same_spots() {
    let small = "sim:30,size=480x800,density=240,name=small";
    let run = in_doors(&Workspace::new(), &["-d", small, "--strategy", "monkey", "--steps", "40"]).exits(0);
    let leader = logged(&run, "sim_30");
    assert!(["lifted left", "lifted right"].iter().all(|side| leader.contains(&side.to_string())), "{leader:?}");
    assert_eq!(leader, logged(&run, "small"));
}

#[test]
fn until_needs_an_activity_that_the_app_has() {
    Workspace::new()
        .run([&shop(1), "-d", "sim:30", "--until", "CartActivty"])
        .exits(2)
        .says("Did you mean `CartActivity`?");
}

#[test]
fn a_person_signs_in_at_the_prompt_and_saves_that_as_a_set_up_file() {
    let workspace = Workspace::new().env("LOCKSTEP_PASSWORD", "lockstep");
    let on_two = [&shop(1), "-d", "sim:30", "-d", "sim:34"];
    let answer = |devices: &[&str], answers: &str| {
        let mut command = workspace.command([devices, &["--strategy", "manual"]].concat());
        let mut lockstep = command.stdin(Stdio::piped()).spawn().unwrap();
        lockstep.stdin.take().unwrap().write_all(answers.as_bytes()).unwrap();
        workspace.finished(lockstep.wait_with_output().unwrap()).exits(0)
    };
    let listed = answer(&on_two[..3], "99\n").says("answer with NUMBER").stderr;
    let account = listed.lines().find(|line| line.contains("Account")).unwrap().split('.').next().unwrap();
    let by_hand =
        answer(&on_two, &format!("{account}\n1 demo\n2\nlockstep\n3\nsave mine.toml\nquit\n")).says("Saved 4 steps");
    assert_eq!(steps_signed_in(&by_hand), 1);
    assert!(!std::fs::read_to_string(workspace.path("mine.toml")).unwrap().contains("lockstep"));
    let again = workspace.run([&on_two[..], &["--setup", "mine.toml", "--steps", "1"]].concat()).exits(0);
    assert_eq!(steps_signed_in(&again), 1);
}
