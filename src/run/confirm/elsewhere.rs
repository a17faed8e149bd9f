//! Looks for a missing element in overflow menus, drawers and tabs. Opening them changes state, so live followers do not.

use anyhow::Result;

use super::trial::{Trial, play};
use crate::compare::{self, Kind};
use crate::explore::Crew;
use crate::run::judge::Symptom;
use crate::run::player::Probe;
use crate::run::stage::Stage;
use crate::screen::{Action, Gesture, Screen, Step};

const OPENERS_TRIED: usize = 5;

/// Where the device that seemed to lack the element keeps it, if it does.
pub async fn find(stage: &Stage<'_>, trial: &Trial<'_>, symptom: &Symptom) -> Result<Option<String>> {
    let (Some(follower), Kind::Missing | Kind::Extra) = (symptom.follower, symptom.cause.kind) else { return Ok(None) };
    let having = usize::from(symptom.cause.kind == Kind::Extra);
    let pair = [0, follower];
    let [Some(with), Some(without)] = [having, 1 - having].map(|side| trial.play_of(pair[side])?.end(&trial.path))
    else {
        return Ok(None);
    };
    let (Some(screen), Some(lacking), Some(element)) = (with.screen(), without.screen(), symptom.elements[having])
    else {
        return Ok(None);
    };
    let label = screen.elements.label(element).to_lowercase();
    let is_control = screen
        .elements
        .subtree(element)
        .chain(screen.elements.ancestors(element).take(3))
        .any(|part| screen.elements[part].clickable);
    let shows = |screen: &Screen| {
        let mut visible = screen.elements.iter().filter(|element| !element.hidden);
        visible.any(|element| element.text.to_lowercase() == label || element.description.to_lowercase() == label)
    };
    if label.is_empty() || !is_control || shows(lacking) {
        return Ok(None);
    }
    // An item of one device's open menu may be a button of the other's toolbar.
    if crate::screen::identity::is_popup(screen) && without.before.as_deref().is_some_and(shows) {
        return Ok(Some("the toolbar".into()));
    }
    for (opener, place) in openers(lacking).take(OPENERS_TRIED) {
        let open =
            Step { action: Action::Touch { target: opener, gesture: Gesture::Tap }, screen: Some(lacking.clone()) };
        let path = trial.path.iter().cloned().chain([open]).collect();
        let plays = play(stage, &path, Crew::of(pair[1 - having]), Probe::default()).await?;
        if plays
            .first()
            .and_then(|(_, play)| play.end(&path)?.screen())
            .is_some_and(|opened| opened.activity == lacking.activity && shows(opened))
        {
            return Ok(Some(place.into()));
        }
    }
    Ok(None)
}

fn openers(screen: &Screen) -> impl Iterator<Item = (usize, &'static str)> {
    let tree = &screen.elements;
    let has_drawer = tree.iter().any(|element| element.short_class() == "DrawerLayout");
    tree.iter().enumerate().filter(|(_, element)| element.clickable && !element.hidden).filter_map(
        move |(index, element)| {
            let (description, class) =
                (element.description.to_lowercase(), element.view_class.as_deref().unwrap_or(&element.class));
            let in_toolbar = tree
                .ancestors(index)
                .any(|ancestor| ["toolbar", "action_bar"].iter().any(|name| tree[ancestor].short_id().contains(name)));
            let place = if compare::opens_overflow(element) {
                "the overflow menu"
            } else if description.contains("drawer") || has_drawer && in_toolbar && element.id.is_empty() {
                "the drawer"
            } else if !element.selected
                && (class.contains("Tab")
                    || tree.ancestors(index).take(2).any(|parent| tree[parent].short_class() == "TabWidget"))
            {
                "another tab"
            } else {
                return None;
            };
            Some((index, place))
        },
    )
}
