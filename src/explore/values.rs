//! Sensible text for a field, judged by its input type and its name.

use crate::screen::Element;

const CLASS_MASK: u32 = 0xf;
const VARIATION_MASK: u32 = 0xff0;
const EMAIL: &str = "test@example.com";
/// From the range that is kept for fiction.
const PHONE: &str = "2025550142";
const LINK: &str = "https://example.com";

const BY_NAME: [(&[&str], &str); 8] = [
    (&["email", "mail"], EMAIL),
    (&["phone", "mobile", "tel"], PHONE),
    (&["url", "website", "link"], LINK),
    (&["zip", "postcode", "postal"], "12345"),
    (&["date", "birthday"], "2020-01-15"),
    (&["time"], "10:30"),
    (&["amount", "price", "quantity", "count", "number", "age", "port"], "42"),
    (&["name", "username"], "Test"),
];

pub fn for_field(field: &Element) -> String {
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
        let name = format!("{name} {} {}", field.hint, field.description).to_lowercase();
        let has = |keyword: &&str| name.split(|c: char| !c.is_alphabetic()).any(|word| word == *keyword);
        BY_NAME.iter().find(|(keywords, _)| keywords.iter().any(has)).map(|(_, value)| *value)
    };
    by_type.or_else(by_name).unwrap_or("Lockstep").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fields_type_outranks_its_name() {
        let field = |id: &str, input_type| Element { id: format!("app:id/{id}"), input_type, ..Element::default() };
        assert_eq!(for_field(&field("userEmail", None)), EMAIL);
        assert_eq!(for_field(&field("userEmail", Some(2))), "42");
        assert_eq!(for_field(&field("message", Some(1))), "Lockstep", "`age` is not a word of `message`");
    }
}
