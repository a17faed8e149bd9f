//! What is typed into each field, and what to try next when the app refuses it. Nothing here knows a language.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::form::Form;
use super::{Transition, values};
use crate::model::form::submit_button;
use crate::model::identity::{fingerprint, without_numbers};
use crate::model::{Action, Gesture, Screen};

const VALUES_PER_FIELD: usize = 12;
const REFUSALS_PER_FORM: u32 = 40;
const NAMES_PER_SIGN_IN: u32 = 2;
const MOST_CODES: usize = 4;

#[derive(Default)]
pub struct Answers {
    fields: HashMap<u64, Tries>,
    forms: HashMap<u64, Dispute>,
    /// A field may lose its label as it is filled in, so its later keys lead to its first.
    aliases: HashMap<u64, u64>,
    /// From the last screens, the newest first.
    codes: Vec<String>,
}

#[derive(Default)]
struct Tries {
    /// The last is the one to type.
    values: Vec<String>,
    /// What the field showed when it was refused.
    refused: Option<String>,
    has_run_out: bool,
    /// Its value was changed on the chance that a complaint was about it.
    is_guessed: bool,
    /// The app has gone on to another complaint. Android leaves its error on the field all the same.
    is_accepted: bool,
}

#[derive(Default)]
struct Dispute {
    refusals: u32,
    /// Its values are left alone once they have been taken.
    is_settled: bool,
    complaint: Vec<String>,
    /// While the complaint names no field: the one whose values are being tried.
    suspect: usize,
}

/// Some of a form's fields have another value to try.
#[derive(Clone, Copy)]
pub struct Refusal {
    /// False when what the app said may as well be a result, such as a calculator's.
    pub is_certain: bool,
}

impl Answers {
    pub fn value(&self, screen: &Screen, field: usize) -> String {
        let tried = self.fields.get(&self.key(screen, field)).and_then(|tries| tries.values.last());
        tried.cloned().unwrap_or_else(|| values::for_field(&screen.elements, field))
    }

    pub fn shows_refused_value(&self, screen: &Screen, field: usize) -> bool {
        let refused = || self.fields.get(&self.key(screen, field))?.refused.as_ref();
        !self.fields.is_empty() && refused() == Some(&screen.elements[field].text)
    }

    fn key(&self, screen: &Screen, field: usize) -> u64 {
        let key = own_key(screen, field);
        self.aliases.get(&key).copied().unwrap_or(key)
    }

    pub fn hear(&mut self, transition: &Transition) -> Option<Refusal> {
        let (before, after) = (transition.step.screen.as_deref()?, transition.arrival?);
        self.note_codes(before);
        let Action::Touch { target, gesture } = &transition.step.action else { return None };
        let [was, is] = [before, after].map(Form::of);
        let first = self.key(before, *was.fields.first()?);
        let ids = |screen: &'_ Screen, form: &Form| {
            form.fields.iter().map(|&it| screen.elements[it].id.clone()).collect_vec()
        };
        let texts = |screen: &Screen, form: &Form| {
            form.fields
                .iter()
                .filter(|&&it| !screen.elements[it].password)
                .map(|&it| screen.elements[it].text.clone())
                .collect_vec()
        };
        let has_stayed = before.activity == after.activity
            && ids(before, &was) == ids(after, &is)
            && (gesture.is_typing() || texts(before, &was) == texts(after, &is));
        if has_stayed {
            for (&earlier, &later) in was.fields.iter().zip(&is.fields) {
                self.aliases.insert(own_key(after, later), self.key(before, earlier));
            }
        }
        let is_sent = was.is_whole(before, self)
            && (*gesture == Gesture::ActionKey || *gesture == Gesture::Tap && was.is_sent_by(before, *target));
        let is_held_back =
            is.is_whole(after, self) && submit_button(after).is_some_and(|it| after.elements[it].disabled);
        let has_errors = is.fields.iter().any(|&field| after.elements[field].error.is_some());
        // A mark may be left over from the last try, so it says nothing until the form is sent.
        let is_judged = is_sent || is_held_back && !was.is_whole(before, self);
        if was.oddness(before).or(is.oddness(after)).is_some() || !is_judged {
            return None;
        }
        let dispute = self.forms.entry(first).or_default();
        dispute.is_settled |= is_sent && !has_stayed;
        let words = |screen: &Screen| -> HashSet<String> {
            screen.elements.iter().filter(|it| !it.editable && !it.text.is_empty()).map(|it| it.text.clone()).collect()
        };
        let earlier = words(before);
        let said = words(after).into_iter().filter(|it| !earlier.contains(it) || dispute.complaint.contains(it));
        let complaint = said.sorted().chain(transition.toasts.iter().cloned()).collect_vec();
        if dispute.is_settled || !has_stayed || complaint.is_empty() && !has_errors && !is_held_back {
            return None;
        }
        dispute.refusals += 1;
        if dispute.refusals > REFUSALS_PER_FORM {
            return None;
        }
        // Another complaint means that the last change was right.
        let masked = |lines: &[String]| lines.iter().map(|line| without_numbers(line)).collect_vec();
        let is_another = dispute.refusals > 1 && masked(&complaint) != masked(&dispute.complaint);
        dispute.suspect += usize::from(is_another);
        dispute.complaint.clone_from(&complaint);
        let marks = |screen: &Screen| screen.elements.iter().filter_map(|it| it.error.clone()).collect_vec();
        if is_another && !complaint.is_empty() && marks(before) == marks(after) {
            for &field in is.fields.iter().filter(|&&field| after.elements[field].error.is_some()) {
                self.fields.entry(self.key(after, field)).or_default().is_accepted = true;
            }
        }
        self.try_others(first, after, &is, &complaint)
    }

    fn try_others(&mut self, dispute: u64, screen: &Screen, form: &Form, complaint: &[String]) -> Option<Refusal> {
        let tree = &screen.elements;
        let (passwords, fields): (Vec<usize>, Vec<usize>) = form.fields.iter().partition(|&&it| tree[it].password);
        let is_open = |&field: &usize| self.fields.get(&self.key(screen, field)).is_none_or(|tries| !tries.is_accepted);
        let marked = fields.iter().copied().filter(|&field| tree[field].error.is_some()).filter(is_open).collect_vec();
        let is_named = |&field: &usize| {
            let label = values::caption(tree, field).to_lowercase();
            let label = label.split(['(', ':', '*']).next().unwrap_or_default().trim();
            !label.is_empty()
                && complaint.iter().any(|line| line.to_lowercase().contains(label) && line.len() > label.len() + 2)
        };
        let blamed = if marked.is_empty() { fields.iter().copied().filter(is_named).collect() } else { marked };
        // Guessing at a sign-in gets nowhere, and may lock an account. Only the form of its one name is worth mending.
        if let ([password], [_]) = (&passwords[..], &fields[..])
            && (is_named(password)
                || tree[*password].error.is_some()
                || self.forms[&dispute].refusals > NAMES_PER_SIGN_IN)
        {
            return None;
        }
        if !blamed.is_empty() {
            let changed = blamed.iter().filter(|&&field| self.try_another(screen, form, field, complaint)).count();
            return (changed > 0).then_some(Refusal { is_certain: true });
        }
        // With one password, it may be a sign-in still.
        while passwords.len() != 1 {
            let suspect = *fields.get(self.forms[&dispute].suspect)?;
            if self.try_another(screen, form, suspect, complaint) {
                self.fields.get_mut(&self.key(screen, suspect))?.is_guessed = true;
                return Some(Refusal { is_certain: false });
            }
            self.forms.get_mut(&dispute)?.suspect += 1;
        }
        None
    }

    /// When nothing is left to try, the field has its first value again. False unless the form is worth sending again.
    fn try_another(&mut self, screen: &Screen, form: &Form, field: usize, complaint: &[String]) -> bool {
        let (tree, first) = (&screen.elements, values::for_field(&screen.elements, field));
        let said = tree[field].error.iter().chain(complaint).join(" ");
        // A field may have to repeat another, or a code that was shown.
        let others = form.fields.iter().filter(|&&other| other < field && !tree[other].password);
        let shown = codes_on(screen).chain(self.codes.iter().cloned()).take(MOST_CODES);
        let seen = shown.chain(others.rev().take(1).map(|&other| tree[other].text.clone())).collect_vec();
        let tries = self.fields.entry(self.key(screen, field)).or_default();
        if tries.has_run_out || tries.is_accepted {
            return false;
        }
        let mut others = values::alternatives(&tree[field], &said, &seen).into_iter();
        let next = others.find(|value| *value != first && *value != tree[field].text && !tries.values.contains(value));
        let was_better_before = tries.is_guessed && tree[field].error.is_some();
        let next = next.filter(|_| tries.values.len() < VALUES_PER_FIELD && !was_better_before);
        tries.has_run_out = next.is_none();
        tries.refused = Some(tree[field].text.clone()).filter(|shown| *shown != first || next.is_some());
        tries.values.push(next.unwrap_or(first));
        !tries.has_run_out || was_better_before
    }

    fn note_codes(&mut self, screen: &Screen) {
        self.codes = codes_on(screen).chain(self.codes.drain(..)).unique().take(MOST_CODES).collect();
    }
}

fn own_key(screen: &Screen, field: usize) -> u64 {
    let tree = &screen.elements;
    let place = tree[..field].iter().filter(|other| other.editable && other.id == tree[field].id).count();
    fingerprint(&(&screen.activity, &tree[field].id, place, without_numbers(values::caption(tree, field))))
}

/// A button's words may be in capitals too.
fn codes_on(screen: &Screen) -> impl Iterator<Item = String> {
    let texts = screen.elements.iter().filter(|element| !element.clickable && !element.editable);
    texts.flat_map(|element| values::codes_in(&element.text))
}
