//! The little that the graph and the timeline need of each screen, read from the journal once.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;

use super::pictures::Area;
use crate::compare;
use crate::explore::controls;
use crate::journal::{Record, ScreenId};

pub struct Control {
    pub element: usize,
    /// The same on every screen that shows this control.
    pub key: u64,
    pub label: String,
    pub area: Option<Area>,
}

pub struct Screens<'a> {
    record: &'a Record,
    read: HashMap<ScreenId, Vec<Control>>,
}

impl<'a> Screens<'a> {
    pub fn of(record: &'a Record) -> Self {
        Screens { record, read: HashMap::new() }
    }

    pub fn controls(&mut self, id: ScreenId) -> Result<&[Control]> {
        Ok(match self.read.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let screen = self.record.screen(id)?;
                let control = |(element, key): (usize, u64)| Control {
                    element,
                    key,
                    label: compare::describe(&screen, element),
                    area: Area::of(screen.elements[element].bounds, screen.display),
                };
                place.insert(controls(&screen).into_iter().map(control).collect())
            }
        })
    }

    pub fn control(&mut self, (screen, element): (ScreenId, usize)) -> Result<Option<&Control>> {
        Ok(self.controls(screen)?.iter().find(|control| control.element == element))
    }
}
