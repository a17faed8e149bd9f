//! An app may ask for something first, in Settings or in a dialog. With that done, a person presses the same button again.

use std::collections::{HashMap, HashSet, VecDeque};

use super::Transition;
use super::graph::Here;
use crate::model::form::dialogs_ok;
use crate::model::identity::{fingerprint, structure};
use crate::model::{Action, Gesture, Screen};

#[derive(Default)]
pub struct Detours {
    due: VecDeque<u64>,
    /// What has been asked for since the last clean start, which takes the access away again.
    given: HashSet<u64>,
    /// The controls that have brought up each dialog. One that several bring up stands in the way of them all.
    openers: HashMap<u64, HashSet<u64>>,
}

impl Detours {
    pub fn hear(&mut self, Transition { step, arrival, is_in_settings, .. }: &Transition) {
        if step.action == Action::Restart {
            self.due.clear();
            self.given.clear();
        }
        let Some((screen, pressed)) = step.screen.as_deref().and_then(|it| Some((it, key(it, &step.action)?))) else {
            return;
        };
        if *is_in_settings && self.given.insert(pressed) {
            self.due = [pressed].into();
        } else if let Some((dialog, ok)) = arrival.and_then(|it| Some((it, notices_ok(it)?)))
            && dialogs_ok(screen).is_none()
        {
            let openers = self.openers.entry(structure(dialog)).or_default();
            openers.insert(pressed);
            if openers.len() > 1 && self.given.insert(structure(dialog)) {
                self.due = [ok, pressed].into();
            }
        }
    }

    pub fn take_due(&mut self, here: &Here) -> Option<Action> {
        let due = self.due.pop_front()?;
        let mut actions = here.candidates.iter().map(|candidate| &candidate.action);
        actions.find(|action| key(&here.screen, action) == Some(due)).cloned()
    }
}

/// For a dialog that has only words and buttons.
fn notices_ok(screen: &Screen) -> Option<u64> {
    let asks_for_more = screen.elements.iter().any(|it| it.editable || it.checkable);
    key(screen, &Action::Touch { target: dialogs_ok(screen).filter(|_| !asks_for_more)?, gesture: Gesture::Tap })
}

fn key(screen: &Screen, action: &Action) -> Option<u64> {
    let target = action.target()?;
    Some(fingerprint(&(&screen.activity, action.verb(), &screen.elements[target].id, screen.elements.label(target))))
}
