//! Sensible text for a field, judged by its input type and its name.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use crate::model::{Element, Tree};

const CLASS_MASK: u32 = 0xf;
const VARIATION_MASK: u32 = 0xff0;
const EMAIL: &str = "test@example.com";
/// From the range that is kept for fiction.
const PHONE: &str = "2025550142";
const WORD: &str = "Lockstep";
const NAME: &str = "Test";
const LINK: &str = "https://example.com";

const FOREIGN: &str = "Пример 例子 مثال Lockstep";
const WORDS_OF_A_LONG_TEXT: usize = 20;
const DIGITS: &str = "12345678901234567890";
/// What to try in a field that has refused its first value, when nothing says what it wants.
const OTHER_TEXTS: [&str; 9] =
    [EMAIL, "42", "Lockstep Test", "123456", "lockstep42", PHONE, "2000-01-15", "01/12/2000", LINK];
const OTHER_NUMBERS: [&str; 7] = ["1", "1234", "12345", "123456", "2000", "12345678", PHONE];

const BY_NAME: [(&[&str], &str); 8] = [
    (&["email", "mail"], EMAIL),
    (&["phone", "mobile", "tel"], PHONE),
    (&["url", "website", "link"], LINK),
    (&["zip", "postcode", "postal"], "12345"),
    (&["date", "birthday"], "2020-01-15"),
    (&["time"], "10:30"),
    (&["amount", "price", "quantity", "count", "number", "age", "port"], "42"),
    (&["name", "username"], NAME),
];

pub fn for_field(tree: &Tree, index: usize) -> String {
    let field = &tree[index];
    // The values are those of Android's InputType.
    let by_type = field.input_type.and_then(|bits| match (bits & CLASS_MASK, bits & VARIATION_MASK) {
        (1, 0x20 | 0xd0) => Some(EMAIL),
        (1, 0x10) => Some(LINK),
        (2, _) => Some("42"),
        (3, _) => Some(PHONE),
        (4, 0x20) => Some("10:30"),
        (4, _) => Some("2020-01-15"),
        _ => None,
    });
    let by_name = || {
        let mut name = String::new();
        for (before, letter) in " ".chars().chain(field.short_id().chars()).zip(field.short_id().chars()) {
            name.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
            name.push(letter);
        }
        let name = format!("{name} {} {} {}", field.hint, field.description, caption(tree, index)).to_lowercase();
        let has = |keyword: &&str| name.split(|c: char| !c.is_alphabetic()).any(|word| word == *keyword);
        BY_NAME.iter().find(|(keywords, _)| keywords.iter().any(has)).map(|(_, value)| *value)
    };
    let usual = by_type.or_else(by_name).unwrap_or(WORD);
    let length = field.max_length.map(|length| length as usize);
    match (by_example(field).or_else(|| by_example_in(caption(tree, index))), length) {
        (Some(example), _) => example,
        // A short limit on a number is the length of a code.
        (_, Some(length @ 4..=10)) if field.takes_numbers() => DIGITS[..length].to_owned(),
        _ => usual.chars().take(length.unwrap_or(usize::MAX)).collect(),
    }
}

fn by_example(field: &Element) -> Option<String> {
    by_example_in(&field.hint).or_else(|| by_example_in(&field.description))
}

/// A pattern for a date, such as `DD.MM.YYYY` or `jj/mm/aaaa`, or a sample address, reads alike in any language.
fn by_example_in(words: &str) -> Option<String> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(\p{L}{2}|\p{L}{4})([./-])(\p{L}{2})(?:([./-])(\p{L}{2}|\p{L}{4}))?\b").expect("a valid pattern")
    });
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w@\w|@\w+\.\w").expect("a valid pattern"));
    let is_pattern = |found: &Captures| {
        [1, 3, 5].into_iter().filter_map(|part| found.get(part)).all(|part| part.as_str().chars().all_equal())
    };
    let date = DATE.captures_iter(words).find(is_pattern).map(|found| {
        let is_expiry = found.get(5).is_none();
        let part = |(place, part): (usize, regex::Match)| match part.as_str().chars().count() {
            1 => part.as_str().to_owned(),
            4 => if is_expiry { "2030" } else { "2000" }.to_owned(),
            _ => if is_expiry && place == 2 { "30" } else { "12" }.to_owned(),
        };
        found.iter().skip(1).flatten().enumerate().map(part).collect()
    });
    date.or_else(|| ADDRESS.is_match(words).then(|| EMAIL.to_owned()))
}

/// What else a field may want, the likeliest first. `complaint` is what the app said, and `seen` what it has shown.
pub fn alternatives(field: &Element, complaint: &str, seen: &[String]) -> Vec<String> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+").expect("a valid pattern"));
    let numbers = NUMBER.find_iter(complaint).filter_map(|number| number.as_str().parse::<usize>().ok()).take(3);
    let numbers = numbers.collect_vec();
    let between = numbers.iter().tuple_windows().map(|(low, high)| low.midpoint(*high).to_string());
    // A number in a complaint is a length or a bound.
    let of_length = |&length: &usize| {
        let letters = (length <= 500).then(|| WORD.chars().cycle().take(length).collect());
        let digits = DIGITS.get(..length).map(String::from);
        digits.into_iter().chain(letters).chain([length.to_string(), length.saturating_add(1).to_string()])
    };
    let usual = if field.takes_numbers() { &OTHER_NUMBERS[..] } else { &OTHER_TEXTS };
    let fits = |value: &String| {
        !value.is_empty()
            && field.max_length.is_none_or(|length| value.chars().count() <= length as usize)
            && (!field.takes_numbers() || value.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let told = by_example_in(complaint).into_iter().chain(between).chain(codes_in(complaint));
    let guessed = numbers.iter().flat_map(of_length).chain(seen.iter().cloned());
    told.chain(guessed).chain(usual.iter().map(|&value| value.to_owned())).filter(fits).unique().collect()
}

/// The words of a text that look as if they were there to be typed: codes, samples and what is quoted.
pub fn codes_in(text: &str) -> impl Iterator<Item = String> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"["“„«「]\s?([^"“”„«»「」]{2,30}?)\s?["”“»」]|(?-u:\b)([A-Z0-9][A-Z0-9-]{2,18}[A-Z0-9])(?-u:\b)"#)
            .expect("a valid pattern")
    });
    CODE.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().to_owned()))
}

/// Texts that a field for words should cope with.
pub fn odd_texts() -> [String; 2] {
    [[WORD; WORDS_OF_A_LONG_TEXT].join(" "), FOREIGN.to_owned()]
}

pub fn is_plain_word(value: &str) -> bool {
    value == WORD || value == NAME
}

/// Compose puts a field's label inside it. Elsewhere, a field without a hint is named by the text just before it.
pub fn caption(tree: &Tree, field: usize) -> &str {
    let before = field.checked_sub(1).filter(|&text| tree[text].parent == tree[field].parent && !tree[text].editable);
    match tree.label(field) {
        "" => before.map_or("", |text| &tree[text].text),
        label => label,
    }
}

pub fn shows_typed_text(tree: &Tree, index: usize) -> bool {
    let is_typed = |text: &str| text.contains(WORD) || text == NAME;
    tree[tree.subtree(index)].iter().any(|element| !element.editable && is_typed(&element.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fields_type_outranks_its_name() {
        let value = |id: &str, input_type| {
            let field = Element { id: format!("app:id/{id}"), input_type, ..Element::default() };
            for_field(&vec![field].try_into().unwrap(), 0)
        };
        assert_eq!(value("userEmail", None), EMAIL);
        assert_eq!(value("userEmail", Some(2)), "42");
        assert_eq!(value("message", Some(1)), WORD, "`age` is not a word of `message`");
    }

    #[test]
    fn a_pattern_or_a_length_is_followed_in_any_language() {
        let value = |hint: &str, input_type, max_length| {
            let field = Element { hint: hint.into(), editable: true, input_type, max_length, ..Element::default() };
            for_field(&vec![field].try_into().unwrap(), 0)
        };
        assert_eq!(value("Geburtstag (TT.MM.JJJJ)", None, None), "12.12.2000");
        assert_eq!(value("ГГГГ-ММ-ДД", None, None), "2000-12-12");
        assert_eq!(value("MM/AA", None, None), "12/30");
        assert_eq!([value("nom@domaine", None, None), value("@pseudo", None, None)], [EMAIL, WORD]);
        assert_eq!(value("on/by", None, None), WORD);
        assert_eq!(value("認証コード", Some(2), Some(6)), "123456");
        assert_eq!(value("", None, Some(3)), "Loc");
    }

    #[test]
    fn a_complaint_leads_the_alternatives() {
        let first = |complaint| alternatives(&Element::default(), complaint, &[]).remove(0);
        assert_eq!(first("Entre 50 y 70"), "60");
        assert_eq!(first("5桁で入力してください"), "12345");
        assert_eq!(first("Tapez « oui merci »"), "oui merci");
        assert_eq!(first("z. B. AB-1234"), "AB-1234");
        assert_eq!(first("99999999999999999999999 or 18446744073709551615"), "18446744073709551615");
    }

    #[test]
    fn a_field_is_named_by_the_label_inside_it_or_before_it() {
        let field = Element { editable: true, ..Element::default() };
        let label = |parent| Element { parent, text: "Phone".into(), ..Element::default() };
        assert_eq!(for_field(&vec![field.clone(), label(Some(0))].try_into().unwrap(), 0), PHONE);
        assert_eq!(for_field(&vec![label(None), field].try_into().unwrap(), 1), PHONE);
    }
}
