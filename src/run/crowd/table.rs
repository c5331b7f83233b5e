//! A crowd's results for other programs, with the best flight first.

use std::path::Path;

use serde_json::{Value, json};

use super::{Crowd, Member};
use crate::choice::Choice;
use crate::error::Result;
use crate::store::disk::files;
use crate::store::exports::spreadsheet::{text, write_row};

const COLUMNS: [&str; 12] = [
    "rank",
    "name",
    "succeeded",
    "fuel_used",
    "time",
    "verified",
    "outcome",
    "seed",
    "episode",
    "assisted",
    "problem",
    "file",
];

/// What an altered file claims is left out.
fn row(member: &Member) -> Value {
    let (result, summary) = (member.result(), member.summary.as_ref());
    let ending = result.map(|result| &result.ending);
    json!({
        "rank": member.standing.rank(),
        "name": member.name,
        "succeeded": ending.is_some_and(|ending| ending.succeeded()),
        "fuel_used": ending.map(|ending| ending.craft.fuel_used),
        "time": ending.map(|ending| ending.craft.time_s()),
        "verified": member.standing.is_verified(),
        "outcome": ending.map(|ending| ending.outcome.name()),
        "seed": summary.map(|summary| summary.seed),
        "episode": summary.and_then(|summary| summary.episode),
        "assisted": summary.map(|summary| summary.assisted),
        "problem": member.standing.problem().map(|(kind, reason)| format!("{kind}: {reason}")),
        "file": member.file.to_string_lossy(),
    })
}

pub fn to_json(crowd: &Crowd) -> Value {
    let scenario = &crowd.example.scenario;
    let flights: Vec<Value> = crowd.by_rank().into_iter().map(row).collect();
    json!({ "scenario": scenario.name, "judged_by": scenario.judged_by.name(), "flights": flights })
}

pub fn save(path: &Path, crowd: &Crowd) -> Result<()> {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::Bool(is_true) => u8::from(*is_true).to_string(),
        Value::String(words) => text(words),
        number => number.to_string(),
    };
    files::save(path, |out| {
        write_row(out, COLUMNS.map(str::to_owned))?;
        let mut rows = crowd.by_rank().into_iter().map(row);
        rows.try_for_each(|row| write_row(out, COLUMNS.map(|column| cell(&row[column]))))
    })
}
