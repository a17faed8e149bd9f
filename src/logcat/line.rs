//! One line of the log, in the formats that `logcat -v` and Android Studio write.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Verbose,
    Debug,
    Info,
    Warning,
    Error,
    Fatal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// As printed, in the device's own zone.
    pub time: Option<&'a str>,
    pub pid: Option<u32>,
    pub tid: Option<u32>,
    /// Only Android Studio prints the process name.
    pub process: Option<&'a str>,
    pub level: Level,
    pub tag: &'a str,
    pub message: &'a str,
}

/// What stands before the message, most common format first.
static PREFIXES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let time = r"(?<time>(?:[0-9]{4}-)?[0-9]{2}-[0-9]{2} [0-9:]{8}[.:][0-9]+(?: [+-][0-9]{4})?|[0-9]+\.[0-9]+)";
    let (pid, tid, level) = ("(?<pid>[0-9]+)", "(?<tid>[0-9]+)", "(?<level>[VDIWEFA])");
    [
        // threadtime, with or without a uid
        format!(r"{time} +(?:[a-z0-9_]+:? +)?{pid} +{tid} {level} (?<tag>.*?) *:(?: |$)"),
        // time and brief
        format!(r"(?:{time}:? +)?{level}/(?<tag>[^(:]*?) *\( *{pid}\):(?: |$)"),
        // Android Studio until 2022, and tag
        format!(r"(?:{time} +)?(?:{pid}-{tid}/(?<process>[^ ]+) )?{level}/(?<tag>.*?) *[:﹕](?: |$)"),
        // Android Studio since
        format!(r"{time} +{pid}-{tid} +(?<tag>[^ ].*?) +(?<process>[^ ]+) +{level}(?:  |$)"),
        // long, whose message follows on lines of its own
        format!(r"\[ {time} +{pid}: *{tid} {level}/(?<tag>.*?) *\]$"),
        // threadtime, as people trim it for a bug report
        format!(r"{level} (?<tag>[^ :]+) *:(?: |$)"),
    ]
    .iter()
    .map(|prefix| Regex::new(&format!("^ *{prefix}")).expect("the pattern is valid"))
    .collect()
});

impl<'a> Line<'a> {
    /// None for a line with no log prefix, such as `--------- beginning of main`.
    pub fn parse(line: &'a str) -> Option<Line<'a>> {
        let line = line.trim_end_matches(['\r', '\n']);
        let prefix = PREFIXES.iter().find_map(|prefix| prefix.captures(line))?;
        let field = |name| prefix.name(name).map(|field| field.as_str());
        Some(Line {
            time: field("time"),
            pid: field("pid").and_then(|pid| pid.parse().ok()),
            tid: field("tid").and_then(|tid| tid.parse().ok()),
            process: field("process").filter(|&name| name != "?" && !name.contains("...") && !name.starts_with("pid-")),
            level: match field("level")? {
                "V" => Level::Verbose,
                "D" => Level::Debug,
                "I" => Level::Info,
                "W" => Level::Warning,
                "E" => Level::Error,
                _ => Level::Fatal,
            },
            tag: field("tag")?,
            message: &line[prefix.get(0)?.end()..],
        })
    }
}

/// A warning or error without what changes from run to run, so that equal signatures mean the same complaint.
/// None for other lines, and for stack frames, which only repeat the line above them.
pub fn signature(line: &str) -> Option<String> {
    static VARYING: LazyLock<Regex> = LazyLock::new(|| {
        let install_folder = r"/data/app/[^ /]+(?:/[^ /]+==)?";
        let uuid = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";
        let hash = r"0x[0-9a-fA-F]+|[@{][0-9a-f]{4,}\b|\b[a-f]*[0-9][0-9a-f]*\b";
        Regex::new(&format!(r"{install_folder}|{uuid}|-?(?:{hash}|\d+)(?:[-.,:/](?:\d+))*"))
            .expect("the pattern is valid")
    });
    let line = Line::parse(line).filter(|line| line.level >= Level::Warning)?;
    let message = line.message.trim();
    if message.is_empty() || message.starts_with("at ") || message.starts_with("... ") {
        return None;
    }
    let level = if line.level == Level::Warning { 'W' } else { 'E' };
    Some(format!("{level} {}", VARYING.replace_all(&format!("{}: {message}", line.tag), "#")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_gives_the_same_tag_and_message() {
        for prefix in [
            "01-13 01:51:43.694  1666  1686 E Cart    : ",
            "2024-01-13 01:51:43.694123 +0100 u0_a12  1666  1686 E Cart: ",
            "  1705107103.694 10123  1666  1686 E Cart: ",
            "01-13 01:51:43.694 E/Cart    ( 1666): ",
            "E/Cart( 1666): ",
            "2024-01-13 01:51:43.694 1666-1686/org.sample E/Cart: ",
            "2024-01-13 01:51:43.694  1666-1686  Cart      org.sample      E  ",
        ] {
            let text = format!("{prefix}total: f(1): 3\r");
            let line = Line::parse(&text).expect(prefix);
            assert_eq!((line.pid, line.level, line.tag), (Some(1666), Level::Error, "Cart"), "{prefix}");
            assert_eq!(line.message, "total: f(1): 3", "{prefix}");
        }
        assert_eq!(Line::parse("--------- beginning of crash"), None);
    }

    #[test]
    fn a_signature_keeps_the_complaint_and_drops_what_varies() {
        let of = |level: char, message: &str| signature(&format!("01-13 01:51:43.694  1  2 {level} Cart: {message}"));
        assert_eq!(
            of('W', "Item@1f3a9c took 12.5ms at 10:31:02 (0x7f01), job 123e4567-e89b-12d3-a456-426614174000"),
            of('W', "Item@beefcafe took 7ms at 09:00:00 (0xff), job aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee")
        );
        assert_eq!(of('E', "no price for item 12").as_deref(), Some("E Cart: no price for item #"));
        assert_eq!(of('I', "no price"), None);
        assert_eq!(of('W', "\tat org.sample.Cart.total(Cart.java:3)"), None);
    }
}
