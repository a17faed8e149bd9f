//! What `dumpsys window` and `dumpsys activity` say is in front, and where the system's own windows lie. No I/O.

use std::sync::LazyLock;

use regex::Regex;

use crate::screen::Rect;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Component {
    pub package: String,
    /// In full.
    pub class: String,
}

impl Component {
    /// None for a dialog's title, even one such as "Import/Export".
    pub fn parse(text: &str) -> Option<Component> {
        let (package, class) = text.split_once('/').filter(|(_, class)| class.contains('.') && !text.contains(' '))?;
        let class = if class.starts_with('.') { format!("{package}{class}") } else { class.to_owned() };
        Some(Component { package: package.into(), class })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorDialog {
    Crash,
    Anr,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Windows {
    /// The title of the window with the focus. There is none during a transition.
    pub focus: Option<String>,
    pub foreground: Option<Component>,
    /// As rotated and overridden.
    pub display: Rect,
    pub density: u32,
    pub bars: Vec<Rect>,
    pub keyboard: Option<Rect>,
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

static TITLE: LazyLock<Regex> = LazyLock::new(|| regex(r"Window\{\w+ (?:u\d+ )?([^}]*?)(?: paused=\w+)?(?:\}|$)"));
/// Level 33 closes the brace once too often.
static RECORD: LazyLock<Regex> = LazyLock::new(|| regex(r"ActivityRecord\{\w+ (?:u\d+ )?([^ }]+)"));
static RECT: LazyLock<Regex> = LazyLock::new(|| regex(r"^\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]"));
/// The last density before `cur` is the one in force.
static DISPLAY: LazyLock<Regex> = LazyLock::new(|| regex(r"init=.* (\d+)dpi .*cur=(\d+)x(\d+)"));

/// Best first. A phone with several displays has a focused app on each, so that label comes last.
const ACTIVITY_LABELS: [&str; 5] =
    ["topResumedActivity=", "ResumedActivity:", "mResumedActivity:", "mFocusedActivity:", "mFocusedApp="];

impl Windows {
    pub fn parse(dumpsys: &str) -> Windows {
        let lines: Vec<&str> = dumpsys.lines().map(str::trim_start).collect();
        let labelled = |label: &'static str| lines.iter().filter_map(move |line| line.strip_prefix(label));
        let focus = labelled("mCurrentFocus=").find_map(title);
        let records = ACTIVITY_LABELS.into_iter().flat_map(labelled);
        let records: Vec<_> = records.filter_map(|line| Component::parse(&RECORD.captures(line)?[1])).collect();
        let shown: Vec<&str> = dumpsys.split("  Window #").skip(1).filter(|block| is_shown(block)).collect();

        // Services and floating players have windows with such titles too, but no record of being in front.
        let is_recorded = |front: &Component| records.is_empty() || records.iter().any(|r| r.package == front.package);
        let focus = focus.filter(|title| Component::parse(title).is_none_or(|front| is_recorded(&front)));
        let titles = focus.into_iter().chain(shown.iter().filter_map(|block| title(block)));
        let foreground = titles.filter_map(Component::parse).find(is_recorded).or_else(|| records.first().cloned());

        let mut windows = Windows { focus: focus.map(str::to_owned), foreground, ..Windows::default() };
        let default_display = dumpsys.find("Display: mDisplayId=0").map_or(dumpsys, |start| &dumpsys[start..]);
        if let Some(found) = DISPLAY.captures(default_display) {
            let number = |group: usize| found[group].parse().unwrap_or(0);
            (windows.density, windows.display) = (number(1) as u32, [0, 0, number(2), number(3)].into());
        }
        for block in shown {
            let Some(frame) = rect(block, "mFrame=").or_else(|| rect(block, " frame=")) else { continue };
            match title(block).unwrap_or_default().trim_end_matches('0') {
                // An open shade or a lock screen stretches the status bar's window over the display.
                "StatusBar" | "NavigationBar" | "Taskbar" if frame != windows.display => windows.bars.push(frame),
                "InputMethod" => {
                    // The keyboard's window is often taller than its keys.
                    let empty = rect(block, "mGivenContentInsets=").map_or(0, |insets| insets.top);
                    windows.keyboard = Some(Rect { top: frame.top + empty, ..frame }).filter(|keys| !keys.is_empty());
                }
                _ => {}
            }
        }
        windows
    }

    /// The dialog that has the focus, and the process that it is about.
    pub fn error_dialog(&self) -> Option<(ErrorDialog, &str)> {
        match self.focus.as_ref()?.split_once(": ")? {
            ("Application Error", process) => Some((ErrorDialog::Crash, process)),
            ("Application Not Responding", process) => Some((ErrorDialog::Anr, process)),
            _ => None,
        }
    }
}

fn title(text: &str) -> Option<&str> {
    Some(TITLE.captures(text.lines().next()?)?.get(1)?.as_str())
}

fn is_shown(block: &str) -> bool {
    block.contains("mViewVisibility=0x0") && block.contains("shown=true") && !block.contains("isOnScreen=false")
}

fn rect(block: &str, label: &str) -> Option<Rect> {
    let found = RECT.captures(block.split_once(label)?.1)?;
    Some([1, 2, 3, 4].map(|group| found[group].parse().unwrap_or(0)).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_override_is_the_size_and_density_in_force() {
        let windows = Windows::parse("  init=1080x1920 420dpi base=480x800 240dpi cur=800x480 app=800x444");
        assert_eq!((windows.display, windows.density), ([0, 0, 800, 480].into(), 240));
    }

    #[test]
    fn a_window_of_the_previous_app_does_not_count_as_focused() {
        let stale = "mCurrentFocus=Window{1 u0 a.b/a.b.Old}\nmFocusedApp=ActivityRecord{2 u0 c.d/.New} t12}";
        assert_eq!(Windows::parse(stale).focus, None);
    }

    #[test]
    fn under_a_dialog_or_a_vendors_overlay_the_activity_is_still_in_front() {
        let shown = |title| format!("  Window #1 Window{{1 u0 {title}}}:\n mViewVisibility=0x0 shown=true\n");
        let dumpsys = ["com.vendor/com.vendor.EdgePanel", "Import/Export", "a.b/a.b.Main"].map(shown).concat()
            + "mCurrentFocus=Window{1 u0 Import/Export}\nmFocusedApp=ActivityRecord{2 u0 a.b/.Main t3}";
        let Windows { focus, foreground, .. } = Windows::parse(&dumpsys);
        assert_eq!((focus.as_deref(), foreground), (Some("Import/Export"), Component::parse("a.b/.Main")));
    }
}
