//! What has been seen to be wrong, once for each cause, until it is confirmed or dismissed.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::judge::Symptom;
use crate::explore::{Crew, PlaceId};
use crate::journal::{Cause, Finding, Status};
use crate::screen::{Screen, Step};

/// An activity with more causes than this is full of noise that has a new name each time.
const SUSPECTS_PER_ACTIVITY: usize = 60;

/// Where and how a symptom was seen.
#[derive(Clone)]
pub struct Sighting {
    pub step: u64,
    /// All steps of the episode up to it.
    pub episode: Arc<[Step]>,
    /// Where the leader took the last of them.
    pub from: Option<PlaceId>,
    /// The leader's screen after it.
    pub screen: Option<Arc<Screen>>,
}

#[derive(Clone)]
pub struct Suspect {
    pub symptom: Symptom,
    pub sighting: Sighting,
    /// The devices that showed the problem.
    pub devices: Crew,
    /// The followers whose comparison showed it.
    pub followers: Crew,
    /// The devices that it has been replayed on.
    pub replayed: Crew,
    /// As the journal last recorded it. None for a question that only a scan can answer.
    pub finding: Option<Finding>,
    /// The shortest path that was seen to show it.
    pub shortest: Option<Vec<Step>>,
    /// The scrollable that must then be read from end to end.
    pub scan: Option<(Arc<Screen>, usize)>,
}

#[derive(Default)]
pub struct Suspects {
    pub all: Vec<Suspect>,
    by_key: HashMap<String, usize>,
    per_activity: HashMap<String, usize>,
    /// Attributes of elements about which a device disagreed with itself.
    noise: HashSet<(String, String, String)>,
}

impl Suspects {
    pub fn index(&self, key: &str) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    pub fn is_full(&self, activity: &str) -> bool {
        self.per_activity.get(activity).is_some_and(|&count| count >= SUSPECTS_PER_ACTIVITY)
    }

    pub fn add(&mut self, key: String, symptom: Symptom, sighting: Sighting) -> usize {
        *self.per_activity.entry(symptom.cause.activity.clone()).or_default() += 1;
        self.by_key.insert(key, self.all.len());
        let nobody = Crew::default();
        self.all.push(Suspect {
            symptom,
            sighting,
            devices: nobody,
            followers: nobody,
            replayed: nobody,
            finding: None,
            shortest: None,
            scan: None,
        });
        self.all.len() - 1
    }

    /// Whether the same element was confirmed to differ in the same way in another activity, as a shared toolbar does.
    pub fn is_confirmed_elsewhere(&self, symptom: &Symptom) -> bool {
        let confirmed = self.all.iter().filter_map(|suspect| suspect.finding.as_ref());
        confirmed.filter(|finding| finding.status == Status::Confirmed).any(|finding| {
            let (earlier, cause) = (&finding.cause, &symptom.cause);
            earlier.activity != cause.activity
                && (&earlier.identity, &earlier.values) == (&cause.identity, &cause.values)
                && finding.summary == symptom.summary
        })
    }

    pub fn mask(&mut self, activity: &str, identity: String, attribute: String) {
        self.noise.insert((activity.to_owned(), identity, attribute));
    }

    pub fn is_noise(&self, cause: &Cause) -> bool {
        self.noise.contains(&(cause.activity.clone(), cause.identity.clone(), cause.attribute.clone()))
    }
}
