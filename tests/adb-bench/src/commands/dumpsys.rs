//! `dumpsys`, with each label only on the levels that print it.

use itertools::Itertools;
use lockstep::screen::Rect;

use super::{location, screen};
use crate::shell::Process;
use crate::view::View;

pub async fn run(process: &Process<'_>, args: &[&str]) -> u8 {
    let (phone, api) = (process.phone, process.api);
    let view = screen::view(phone).await;
    let panel = phone.stage.lock().await.panel();
    let asleep = phone.system().asleep;
    let locked = phone.system().locked;
    process.say(match args {
        ["window"] => [policy(locked, api), displays(&view, panel, api), windows(&view, api)].join("\n"),
        ["window", "policy"] => policy(locked, api),
        ["window", "displays"] => displays(&view, panel, api),
        ["window", "windows"] => windows(&view, api),
        ["activity", "activities"] => activities(&view, locked, api),
        ["power"] => format!("Power Manager State:\n  mWakefulness={}", if asleep { "Asleep" } else { "Awake" }),
        ["input_method"] => format!("Current Input Method Manager state:\n  mInputShown={}", view.keyboard.is_some()),
        ["location"] => location::dump(&phone.system()),
        ["battery"] => "Current Battery Service state:\n  USB powered: true\n  level: 80\n  scale: 100".into(),
        [report @ ("meminfo" | "gfxinfo"), wanted] => {
            let stage = phone.stage.lock().await;
            let running = stage.pid.zip(stage.current.as_ref());
            match running.filter(|(pid, package)| wanted == package || *wanted == pid.to_string()) {
                Some((pid, package)) => figures(report, &format!("pid {pid} [{package}]"), api),
                None => format!("No process found for: {wanted}"),
            }
        }
        _ => return process.fail(format!("Can't find service: {}", args.join(" "))) - 1,
    })
}

/// The numbers are made up: only their form is a phone's.
fn figures(report: &str, process: &str, api: u32) -> String {
    let summary = match api {
        ..23 => "",
        23..30 => "\n App Summary\n           Java Heap:     9000\n               TOTAL:    41000",
        _ => "\n App Summary\n           Java Heap:     9000\n           TOTAL PSS:    41000   TOTAL RSS:    99000",
    };
    let frames = if api >= 23 { "Total frames rendered: 120\nJanky frames: 3 (2.50%)" } else { "" };
    match report {
        "meminfo" => format!("** MEMINFO in {process} **\n        TOTAL    41000    30000        8        0{summary}"),
        _ => format!("** Graphics info for {process} **\n\n{frames}"),
    }
}

fn record(view: &View, api: u32) -> String {
    let package = view.package();
    let short = view.activity.replace(&format!("/{package}."), "/.");
    format!("ActivityRecord{{6b3c2a0 u0 {short}{} t12}}", if api == 33 { "}" } else { "" })
}

fn focus(view: &View, api: u32) -> String {
    let window = view.focus.as_ref().map_or("null".into(), |title| format!("Window{{3b8f918 u0 {title}}}"));
    let app = match api {
        ..30 => format!("AppWindowToken{{8f1e210 token=Token{{98c758b {}}}}}", record(view, api)),
        _ => record(view, api),
    };
    format!("\n  mCurrentFocus={window}\n  mFocusedApp={app}")
}

fn policy(locked: bool, api: u32) -> String {
    let state = match api {
        ..26 => format!("mShowingLockscreen={locked}"),
        _ => format!("showing={locked}"),
    };
    format!("WINDOW MANAGER POLICY STATE (dumpsys window policy)\n    {state}")
}

fn displays(view: &View, ([width, height], density): ([i32; 2], u32), api: u32) -> String {
    let mut base = view.size;
    base.rotate_left(view.rotation as usize % 2);
    let is_overridden = (base, view.density) != ([width, height], density);
    let base = if is_overridden { format!(" base={}x{} {}dpi", base[0], base[1], view.density) } else { String::new() };
    let current = view.size.iter().join("x");
    format!(
        "WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)\n  Display: mDisplayId=0\n    \
         init={width}x{height} {density}dpi{base} cur={current} app={current}{}",
        if api >= 29 { focus(view, api) } else { String::new() }
    )
}

fn windows(view: &View, api: u32) -> String {
    let whole: Rect = [0, 0, view.size[0], view.size[1]].into();
    let navigation = if api >= 29 { "NavigationBar0" } else { "NavigationBar" };
    let bars = view
        .bars
        .iter()
        .map(|&bar| (if bar.top == 0 && bar.left == 0 { "StatusBar" } else { navigation }, bar, 0, true));
    // The keyboard's window is as tall as the display, and stays in the list when it is hidden.
    let keyboard = ("InputMethod", whole, view.keyboard.map_or(0, |keys| keys.top), view.keyboard.is_some());
    let all = bars.chain([keyboard, (&*view.activity, whole, 0, view.focus.is_some())]);
    let blocks = all.enumerate().map(|(index, (title, Rect { left, top, right, bottom }, inset, shown))| {
        let frame = format!("[{left},{top}][{right},{bottom}]");
        let frame = if api >= 33 { format!("Frames: parent={frame} frame={frame}") } else { format!("mFrame={frame}") };
        format!(
            "\n  Window #{index} Window{{a11ac6d u0 {title}}}:\n    mViewVisibility=0x{} mHaveFrame=true\n    \
             mGivenContentInsets=[0,{inset}][0,0]\n    {frame} last=[0,0][0,0]\n      Surface: shown={shown}",
            if shown { 0 } else { 8 }
        )
    });
    let focus = if api < 29 { focus(view, api) } else { String::new() };
    format!("WINDOW MANAGER WINDOWS (dumpsys window windows){}{focus}", blocks.collect::<String>())
}

fn activities(view: &View, locked: bool, api: u32) -> String {
    let labels = [
        ("mFocusedActivity: ", 21..=25),
        ("mResumedActivity: ", 21..=31),
        ("ResumedActivity: ", 26..=36),
        ("topResumedActivity=", 32..=36),
    ];
    let labels = labels.into_iter().filter(|(_, levels)| levels.contains(&api));
    let lines = labels.map(|(label, _)| format!("\n  {label}{}", record(view, api))).join("");
    let keyguard = if api >= 26 { format!("\n    mKeyguardShowing={locked}") } else { String::new() };
    format!("ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities){lines}{keyguard}")
}
