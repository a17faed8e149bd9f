//! Maestro flows, as flows and as the set-up.

use itertools::Itertools;

use super::{Lab, OLD_AND_NEW, Ran, Ui};
use crate::config::maestro;
use crate::journal::{FILE_NAME, Status};
use crate::model::Kind;
use crate::verdict::{Gap, Verdict};

fn mail(ui: &mut Ui) {
    if ui.stored.contains_key("user") {
        let more = ui.button("Refresh").into();
        let mails = ui.count("mails", more);
        ui.text("count", format!("{mails} mails"));
        ui.text(
            "user",
            format!("{} {}", if ui.is_new() && ui.version == 2 { "Bye" } else { "Hello" }, ui.stored["user"]),
        );
        return;
    }
    let (user, password) = (ui.field("User", false), ui.field("Password", true));
    if ui.button("Sign in") && password == "s3cret${x}" {
        ui.stored.insert("user".into(), user);
    }
}

const SIGN_IN: &str = "
- launchApp: { clearState: true }
- tapOn: user
- inputText: 0042x
- eraseText: 1
- tapOn: { text: 'Pass.*', below: User }
- inputText: ${PASSWORD}
- hideKeyboard
- tapOn: Sign in
";

fn flow(lab: &Lab, name: &str, commands: &str) -> String {
    lab.file(name, &format!("appId: org.sample.fake\n---{commands}"))
}

fn play(lab: &Lab, commands: &str) -> Ran {
    flow(lab, "sign-in.yaml", SIGN_IN);
    let file = flow(lab, "main.yaml", &format!("\n- runFlow: sign-in.yaml{commands}"));
    lab.run(&format!("{OLD_AND_NEW} --flow {file} -e PASSWORD=s3cret${{x}}"))
}

#[test]
fn a_flow_is_played_with_its_loops_conditions_and_scripts_and_its_password_is_not_stored() {
    let lab = Lab::new(mail);
    lab.file("add.js", "output.total = output.total + Number(MORE)");
    let ran = play(
        &lab,
        "
- assertVisible: Hello 0042
- evalScript: ${output.total = 1}
- runScript: { file: add.js, env: { MORE: 2 } }
- repeat:
    times: ${output.total}
    commands: [ { tapOn: Refresh } ]
- repeat:
    while: { notVisible: 5 mails }
    commands: [ { tapOn: Refresh } ]
- retry:
    maxRetries: 2
    commands: [ { tapOn: Refresh }, { assertVisible: 7 mails } ]
- runFlow:
    when: { visible: Rate us }
    commands: [ { tapOn: Never } ]
- runFlow:
    when: { platform: iOS }
    commands: [ assertWithAI ]
- tapOn: { text: Advert, optional: true }
- copyTextFrom: { id: count }
- assertTrue: ${maestro.copiedText == '7 mails' && (MORE || 'gone') == 'gone'}
- launchApp
- assertVisible: 0 mails
- launchApp: { clearState: true }
- assertNotVisible: Refresh",
    )
    .is(Verdict::Pass);
    assert!(ran.record.flows[0].completed);
    assert_eq!(ran.record.steps.iter().filter(|step| step.step.description.contains("Refresh")).count(), 7);
    assert!(!std::fs::read_to_string(ran.record.folder().join(FILE_NAME)).unwrap().contains("s3cret"));
}

#[test]
fn a_failed_assertion_names_its_line_and_the_devices_that_fail_it() {
    let mut lab = Lab::new(mail);
    let everywhere = play(&lab, "\n- assertVisible: Welcome").is(Verdict::Fail);
    let finding = everywhere.only_finding();
    let told = "main.yaml:4: nothing with text \"Welcome\" showed. Home shows \"";
    assert!(finding.summary.contains(told), "{}", finding.summary);
    assert_eq!((finding.status, finding.devices.as_slice()), (Status::Confirmed, &[0, 1][..]));

    lab.version = 2;
    let ran = play(&lab, "\n- assertVisible: Hello .*");
    let found =
        ran.findings().iter().map(|finding| (finding.cause.kind, finding.devices.clone())).sorted().collect_vec();
    assert_eq!(found, [(Kind::Text, vec![1]), (Kind::Assertion, vec![1])]);
}

#[test]
fn an_assertion_is_put_to_a_follower_that_has_just_parted() {
    let lab = Lab::new(|ui| match ui.screen().as_str() {
        "Home" => ui.link("Fee"),
        _ if ui.is_new() => ["Log in", "Help", "Close"].into_iter().for_each(|label| _ = ui.button(label)),
        _ => ui.text("fee", "Forty"),
    });
    let ran =
        lab.run(&format!("{OLD_AND_NEW} --flow {}", flow(&lab, "a.yaml", "\n- tapOn: Fee\n- assertVisible: Forty")));
    let kinds = ran.findings().iter().map(|finding| finding.cause.kind).sorted().collect_vec();
    assert_eq!(kinds, [Kind::Navigation, Kind::Assertion]);
}

#[test]
fn a_flow_that_is_itself_at_fault_is_no_finding() {
    let endless = "\n- repeat: { while: { true: '${true}' }, commands: [] }";
    for (commands, words) in [
        ("\n- evalScript: ${for (;;);}", "script does not end"),
        ("\n- evalScript: ${a.b.c}", "script failed"),
        ("\n- inputText: ${PIN}", "${PIN} has no value"),
        (endless, "does not end within"),
    ] {
        let gap = play(&Lab::new(mail), commands).only_gap();
        assert!(
            matches!(&gap, Gap::Trouble(summary) if summary.contains(words) && summary.contains("line 4")),
            "{gap:?}"
        );
    }
}

#[test]
fn a_flow_can_be_the_set_up() {
    let lab = Lab::new(mail);
    let flags = format!("{OLD_AND_NEW} --setup {} -e PASSWORD=s3cret${{x}}", flow(&lab, "in.yaml", SIGN_IN));
    assert_eq!(lab.run(&flags).is(Verdict::Pass).ruling.blocked, []);
}

#[test]
fn what_cannot_be_played_is_refused_by_name() {
    let lab = Lab::new(mail);
    let bomb = (0..20)
        .map(|level| format!("\n- &a{} {{ runFlow: {{ commands: [*a{level}, *a{level}] }} }}", level + 1))
        .join("");
    for (commands, words) in [
        ("\n- back\n- assertWithAI: fine", "line 4: Lockstep cannot play `assertWithAI`"),
        ("\n- tapon: Go", "Did you mean `tapOn`?"),
        ("\n- tapOn: { css: a }", "cannot play `css`"),
        ("\n- launchApp: org.other", "another app (org.other)"),
        ("\n- runFlow: main.yaml", "includes itself"),
        ("\n- runFlow: absent.yaml", "cannot read"),
        ("\n- tapOn:\n  id: go", "Indent its settings"),
        ("\n- tapOn: [", "line 4"),
        (&format!("\n- &a0 back{bomb}"), "more than 20000 commands"),
    ] {
        let error = format!("{:#}", maestro::read(flow(&lab, "main.yaml", commands).as_ref(), &[]).unwrap_err());
        assert!(error.contains(words), "{error}");
    }
}
