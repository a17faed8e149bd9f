//! Keeps passwords and other secrets out of all that a device reports, before anything is stored.

use std::sync::Arc;

use image::{Rgba, RgbaImage};

use crate::device::{Observation, State};
use crate::screen::{Element, Screen, Tree};

const MASK: &str = "•••••";
/// Masking anything shorter would garble the app's own words.
const SHORTEST: usize = 3;

/// What the explorer types into password fields, and a replay in place of the text that was not stored.
pub fn usual_password() -> String {
    std::env::var("LOCKSTEP_PASSWORD").unwrap_or_else(|_| "Xk7!mq2Rw9".into())
}

#[derive(Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        if secret.chars().count() >= SHORTEST && !self.0.iter().any(|known| known == secret) {
            self.0.push(secret.to_owned());
            // One secret may hold another.
            self.0.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        }
    }

    /// `package` stays whole where it appears, since a weak password may well be a part of it.
    pub fn scrub(&self, observation: &mut Observation, package: &str) {
        let scrub = |text: &mut String| {
            for secret in &self.0 {
                if text.contains(secret) {
                    let spared = if secret.contains(package) { "\0" } else { package };
                    *text = text.split(spared).map(|part| part.replace(secret, MASK)).collect::<Vec<_>>().join(spared);
                }
            }
        };
        let traces = observation.crashes.iter_mut().flat_map(|crash| &mut crash.trace);
        observation.log.iter_mut().chain(&mut observation.toasts).chain(traces).for_each(scrub);
        let State::InApp(screen) = &mut observation.state else { return };
        let holds_secret = |element: &Element| {
            self.0.iter().any(|secret| element.text.contains(secret) || element.description.contains(secret))
        };
        // A password field shows dots, and for a moment its last letter.
        let shows_password =
            |element: &Element| element.password && !element.text.is_empty() && element.text != element.hint;
        if screen.elements.iter().any(|element| holds_secret(element) || shows_password(element)) {
            let mut elements = screen.elements.to_vec();
            for element in &mut elements {
                if shows_password(element) {
                    element.text = MASK.into();
                }
                [&mut element.text, &mut element.description].into_iter().for_each(scrub);
            }
            Arc::make_mut(screen).elements = Tree::try_from(elements).unwrap_or_default();
        }
    }

    /// Paints over the elements of a scrubbed screen that showed a secret.
    pub fn cover(&self, picture: &mut RgbaImage, screen: &Screen) {
        for element in screen.elements.iter().filter(|element| !self.0.is_empty() && element.text.contains(MASK)) {
            let area = element.bounds.intersection([0, 0, picture.width() as i32, picture.height() as i32].into());
            for (y, x) in itertools::iproduct!(area.top..area.bottom, area.left..area.right) {
                picture.put_pixel(x as u32, y as u32, Rgba([128, 128, 128, 255]));
            }
        }
    }
}
