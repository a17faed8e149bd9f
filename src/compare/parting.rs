//! Why two devices may be in different places after a step, through no fault of the app's.

use super::expected::Expected;
use super::outline::Family;
use super::{Comparison, Side};
use crate::screen::identity::is_popup;
use crate::screen::{Action, Element, Screen};

/// One action as two devices took it.
pub struct Parting<'a> {
    pub action: &'a Action,
    pub before: [&'a Screen; 2],
    /// The action's target on each of those.
    pub touched: Option<[usize; 2]>,
    /// None unless both are still in the app.
    pub after: Option<[&'a Screen; 2]>,
}

impl Parting<'_> {
    /// None when nothing excuses it.
    pub fn excuse(&self, sides: [&Side; 2]) -> Option<&'static str> {
        let expected = Expected::between(self.before, sides);
        let targets = self.touched.map(|touched| [0, 1].map(|side| &self.before[side].elements[touched[side]]));
        let has_one_menu = self.after.is_some_and(|[a, b]| is_popup(a) != is_popup(b));
        if *self.action == Action::Menu && expected.reflows() && has_one_menu {
            Some("one toolbar has room for every action, and so no menu")
        } else if *self.action == Action::Back
            && expected.resized
            && has_one_menu
            && self.before.into_iter().all(is_popup)
        {
            Some("a large screen keeps a menu open beside its submenu")
        } else if targets.is_some_and(|[a, b]| a.disabled != b.disabled) {
            Some("the control is disabled on one device, which is judged by itself")
        } else if targets.is_some_and(|both| both.into_iter().any(holds_links))
            && (expected.reflows() || expected.other_level)
        {
            Some("which link is under the finger depends on where the lines break")
        } else if expected.resized && self.after.is_some_and(|after| self.is_laid_out_anew(after, sides)) {
            Some("the app has another layout for that size")
        } else {
            None
        }
    }

    /// Both opened one activity, which shares some content, or the wider side shows in a pane what the other opened.
    fn is_laid_out_anew(&self, after: [&Screen; 2], sides: [&Side; 2]) -> bool {
        let comparison = Comparison::new(after, Expected::between(after, sides));
        let opened = [0, 1].map(|side| self.before[side].activity != after[side].activity);
        let share = |side: usize| {
            let outline = &comparison.outlines[side];
            let body = (0..outline.len()).filter(|&index| outline[index].content && !outline[index].in_toolbar);
            let is_shared = |&index: &usize| {
                let partner = comparison.matching.partner(side, index);
                partner.is_some_and(|partner| comparison.outlines[1 - side][partner].words() == outline[index].words())
            };
            body.clone().filter(is_shared).count() as f32 / body.count().max(1) as f32
        };
        let narrower = usize::from(comparison.width_in_dp(1) < comparison.width_in_dp(0));
        match opened {
            [true, true] => after[0].activity == after[1].activity && share(narrower) > 0.0,
            _ => opened[narrower] && share(narrower) > 0.7,
        }
    }
}

/// Android makes a text with links take both kinds of tap, though later versions no longer say so.
fn holds_links(element: &Element) -> bool {
    Family::of(element) == Family::Text && element.clickable && element.long_clickable && element.text.contains(' ')
}
