//! Numbers and lists as a report spells them.

use super::rounding;
use crate::Belief;
use bo_core::{Aim, Output, Parameter};
use bo_io::{format_number, format_value};
use bo_report::interval;

/// The most items in one sentence.
pub(super) const LISTED: usize = 12;

/// A tried setting, to about a thousandth of its range. Its line has every digit.
pub(super) fn setting(parameter: &Parameter, value: f64) -> String {
    format_value(parameter, rounding::setting(parameter, value, 1))
}

/// A measured result, to seven digits.
pub(super) fn result(value: f64) -> String {
    format_number(format!("{value:.6e}").parse().unwrap_or(value))
}

pub(super) fn spelt(belief: Belief) -> String {
    if belief.low < belief.high {
        interval(belief.mean, belief.low, belief.high)
    } else {
        result(belief.mean)
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// A chance is rounded down, so that one that falls short of a threshold never reads as meeting it.
pub(super) fn chance(chance: f64) -> String {
    format!("{}%", (100.0 * chance + 1e-9).floor())
}

pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.len().checked_sub(LISTED) {
        None | Some(0) => items.join(", "),
        Some(more) => format!("{} and {more} more", items[..LISTED].join(", ")),
    }
}

/// Such as `at most 1`.
pub(super) fn limit(output: &Output) -> Option<String> {
    match (output.at_least.map(format_number), output.at_most.map(format_number)) {
        (Some(low), Some(high)) => Some(format!("from {low} to {high}")),
        (Some(low), None) => Some(format!("at least {low}")),
        (None, high) => high.map(|high| format!("at most {high}")),
    }
}

/// Such as `target 7.4`.
pub(super) fn target(output: &Output) -> Option<String> {
    let Some(Aim::Match(target)) = output.aim else { return None };
    Some(format!("target {}", format_number(target)))
}

/// Such as `maximising yield`.
pub(super) fn aim(output: &Output) -> Option<String> {
    let name = &output.name;
    Some(match output.aim? {
        Aim::Minimize => format!("minimising {name}"),
        Aim::Maximize => format!("maximising {name}"),
        Aim::Match(target) => format!("matching {name} to {}", format_number(target)),
    })
}
