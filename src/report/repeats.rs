//! Tells the findings that have one cause as one. Each keeps its own id, so that what was accepted stays so.

use std::hash::Hash;

use anyhow::Result;
use itertools::{Either, Itertools};

use crate::compare::tight_column;
use crate::journal::{Finding, Record};
use crate::model::Kind;

/// Keeps the order given, within each group and among the groups' first findings.
pub fn grouped<'a>(record: &Record, findings: Vec<&'a Finding>) -> Result<Vec<Vec<&'a Finding>>> {
    let by_element = groups(findings.into_iter().map(|finding| (element(finding), finding)));
    let by_column = by_element.into_iter().map(|group| {
        let key = column(record, group[0])?.map_or(Either::Right(&group[0].cause.id), Either::Left);
        anyhow::Ok((key, group))
    });
    Ok(groups(by_column.collect::<Result<Vec<_>>>()?).into_iter().map(|groups| groups.concat()).collect())
}

fn groups<K: Hash + Eq, T>(keyed: impl IntoIterator<Item = (K, T)>) -> Vec<Vec<T>> {
    let numbered = keyed.into_iter().enumerate().map(|(position, (key, item))| (key, (position, item)));
    let groups = numbered.into_group_map().into_values().sorted_by_key(|group| group[0].0);
    groups.map(|group| group.into_iter().map(|(_, item)| item).collect()).collect()
}

/// A toolbar or fragment that several screens share has one fault, not one in each.
fn element(finding: &Finding) -> impl Hash + Eq {
    let cause = &finding.cause;
    let is_portable = !matches!(cause.kind, Kind::Navigation | Kind::Crash) && cause.attribute != "toast";
    let scope = match finding.follower {
        Some(_) => (!is_portable).then_some(&cause.activity),
        None => Some(&cause.id),
    };
    (cause.kind, &cause.identity, &cause.attribute, &cause.values, &finding.summary, &finding.devices, scope)
}

fn column<'a>(record: &Record, finding: &'a Finding) -> Result<Option<impl Hash + Eq + use<'a>>> {
    let cause = &finding.cause;
    let marked = finding.views.first().and_then(|view| view.state.screen().zip(view.element));
    let Some((screen, index)) = marked else { return Ok(None) };
    let column = tight_column(&cause.attribute, &record.screen(screen)?.elements, index);
    Ok(column.map(|column| (column, &cause.activity, finding.screen_name(), &finding.devices)))
}
