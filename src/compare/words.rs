//! When two texts say the same thing.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::expected::Expected;

/// Without letter case, kinds of space and invisible marks, all of which Android changes between versions.
pub fn normalise(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let invisible = |c| matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    // Upper case first, since that is what a button does: "ß" becomes "SS".
    text.replace(invisible, "").to_uppercase().to_lowercase().split_whitespace().join(" ")
}

/// Each number becomes `#`.
pub fn without_numbers(words: &str) -> String {
    let marked = words.chars().map(|c| if c.is_numeric() { '#' } else { c });
    marked.dedup_by(|&a, &b| a == '#' && b == '#').collect()
}

/// From 0 to 1, by the pairs of letters that their beginnings share.
pub fn similarity(a: &str, b: &str) -> f32 {
    let [a, b] = [a, b].map(|words| &words[..words.floor_char_boundary(160)]);
    strsim::sorensen_dice(a, b) as f32
}

/// Whether two normalised texts differ by no more than the clock, the device's name or the dump tool's damage.
pub fn equivalent(a: &str, b: &str, expected: &Expected) -> bool {
    if a == b || same_but_for_damage(a, b) {
        return true;
    }
    let [a, b] = [a, b].map(|words| without_times(&without_own_words(words, expected)));
    if a == b {
        return true;
    }
    if expected.other_level && without_objects(&a) == without_objects(&b) {
        return true;
    }
    if expected.other_build && without_resource_numbers(&a) == without_resource_numbers(&b) {
        return true;
    }
    let measures_the_display = |words: &str| {
        words.split(|c: char| !c.is_ascii_digit()).any(|number| expected.sizes.iter().any(|size| size == number))
    };
    if measures_the_display(&a) && measures_the_display(&b) && without_numbers(&a) == without_numbers(&b) {
        return true;
    }
    // Android words a date differently from one version to the next, so only its numbers are compared.
    let numbers = |words: &str| -> Vec<u64> {
        words.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).sorted().collect()
    };
    let reworded = expected.other_level && numbers(&a) == numbers(&b);
    (expected.saved || reworded) && without_dates(&a) == without_dates(&b)
}

fn without_own_words(words: &str, expected: &Expected) -> String {
    let mut words = words.to_owned();
    for own in &expected.own_words {
        let whole = |start: usize| {
            let (before, after) = (&words[..start], &words[start + own.len()..]);
            let in_number = before.strip_suffix('.').unwrap_or(before).ends_with(char::is_numeric)
                || after.strip_prefix('.').unwrap_or(after).starts_with(char::is_numeric);
            let in_word = own.starts_with(char::is_alphabetic) && before.ends_with(char::is_alphabetic);
            !in_number && !in_word && !after.starts_with(char::is_alphabetic)
        };
        let starts: Vec<usize> =
            words.match_indices(own).map(|(start, _)| start).filter(|&start| whole(start)).collect();
        for start in starts.into_iter().rev() {
            words.replace_range(start..start + own.len(), "\u{fffc}");
        }
    }
    words
}

fn without_times(words: &str) -> String {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        let clock = r"(?:,? at |, )?\d{1,2}:\d{2}(?::\d{2}(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?";
        let ago = r"\b\d+ ?(?:s|sec|second|m|min|minute|h|hr|hour)s?\.? ago\b|\bjust now\b";
        Regex::new(&format!(" ?(?:{clock}|{ago})")).expect("the pattern is valid")
    });
    TIME.replace_all(words, "\u{fffc}").into_owned()
}

/// Such as `KeyEvent { action=…, … }`, which each version of Android prints with other fields.
fn without_objects(words: &str) -> String {
    static OBJECT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\w) ?\{.*,.*\}").expect("the pattern is valid"));
    OBJECT.replace_all(words, "$1").into_owned()
}

/// The build tools number an app's resources afresh for each build, from 0x7f000000.
fn without_resource_numbers(words: &str) -> String {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(?:213[0-3][0-9]{6}|0x7f[0-9a-f]{6})\b").expect("the pattern is valid"));
    NUMBER.replace_all(words, "\u{fffc}").into_owned()
}

fn without_dates(words: &str) -> String {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let weekday = r"(?:\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?";
        let month = r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?";
        let day = r"[0-9]{1,2}(?:st|nd|rd|th)?";
        let named = format!(r"(?:\b{month} {day}\b|\b{day} {month})(?:,? [0-9]{{4}})?|\b{month} [0-9]{{4}}");
        let numeric = r"\b(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}|[0-9]{2}\.[0-9]{2}\.[0-9]{2})\b";
        let east_asian = r"(?:[0-9]{4}[年년] ?)?[0-9]{1,2}[月월] ?[0-9]{1,2}[日일]";
        Regex::new(&format!("{weekday}(?:{named}|{numeric}|{east_asian})")).expect("the pattern is valid")
    });
    DATE.replace_all(words, "\u{fffc}").into_owned()
}

/// Dump tools write dots or question marks for emoji and control characters, and a wrong encoding leaves U+FFFD.
fn same_but_for_damage(a: &str, b: &str) -> bool {
    let fragile = |c: char| c > '\u{ffff}' || c.is_control();
    let misread = a.contains('\u{fffd}') || b.contains('\u{fffd}');
    if !misread && a.contains(fragile) == b.contains(fragile) {
        return false;
    }
    let lost =
        |c: char| fragile(c) || matches!(c, '.' | '?' | '\u{200d}' | '\u{fe0f}') || misread && !c.is_ascii_graphic();
    let pieces = |words| str::split(words, lost).filter(|piece| !piece.is_empty());
    let marked = |words: &str| words.contains(lost);
    (misread || marked(a) && marked(b)) && pieces(a).eq(pieces(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(a: &str, b: &str, expected: &Expected) -> bool {
        equivalent(&normalise(a), &normalise(b), expected)
    }

    #[test]
    fn case_clocks_and_damage_are_not_changes() {
        for (a, b) in [
            ("Straße", "STRASSE"),
            ("Saved at 9:41 AM", "Saved at 10:02\u{202f}PM"),
            ("Done 🎉 today", "Done .. today"),
            ("caf\u{fffd} open", "café open"),
            ("5 minutes ago", "just now"),
        ] {
            assert!(same(a, b, &Expected::default()), "{a} / {b}");
        }
        for (a, b) in [("1.5", "15"), ("Done 🎉", "Done 👎"), ("Done 🎉", "Done"), ("Sure?", "Sure."), ("$12", "$13")]
        {
            assert!(!same(a, b, &Expected::default()), "{a} / {b}");
        }
    }

    #[test]
    fn another_date_is_a_change_except_between_saved_dumps() {
        let levels = Expected { other_level: true, ..Expected::default() };
        let saved = Expected { saved: true, ..Expected::default() };
        assert!(same("Due 4 Sep 2024, 10:00", "Due 4 Sept 2024 at 10:00", &levels));
        assert!(!same("Due Sep 4, 2024", "Due Sep 4, 2025", &levels));
        assert!(same("Sunday, May 19", "Thu, Aug 21", &saved));
        assert!(!same("Version 1.2.3", "Version 1.2.4", &saved));
    }

    #[test]
    fn what_android_says_about_itself_is_set_aside_only_where_it_is_expected_to_differ() {
        let levels = Expected { other_level: true, ..Expected::default() };
        let sizes = Expected { sizes: vec!["720".into(), "800".into()], ..Expected::default() };
        let events = ["KeyEvent { code=4, source=0 }", "KeyEvent { code=4, source=0, displayId=1 }"];
        assert!(same(events[0], events[1], &levels) && !same(events[0], events[1], &sizes));
        assert!(same("View: 720 x 1336", "View: 800 x 1208", &sizes));
        assert!(!same("720 left", "12 left", &sizes) && !same("View: 720 x 1336", "View: 800 x 1208", &levels));
    }

    #[test]
    fn a_sides_own_name_is_masked_only_as_a_whole_word() {
        let expected = Expected { own_words: vec!["14".into(), "9".into()], ..Expected::default() };
        assert!(same("Android 9.", "Android 14.", &expected));
        assert!(!same("$9.50", "$14.50", &expected));
        assert!(!same("19 left", "114 left", &expected));
    }
}
