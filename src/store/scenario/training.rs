//! A scenario file's `[training]` table. It is no part of the scenario: it gives flags to the commands that train.

use toml::Value;

use crate::scenario::ValidationError;
use crate::train::config::settings::TrainingFlags;

/// A value, as it would be written after the flag.
fn as_flag(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Boolean(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
        Value::Float(number) => number.to_string(),
        Value::Array(items) => items.iter().map(as_flag).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

pub(super) fn parse(table: Value) -> Result<TrainingFlags, ValidationError> {
    let Value::Table(table) = table else {
        return Err(ValidationError::new(
            "training",
            "must be a table, with keys such as `population = 100`",
        ));
    };
    let mut flags = TrainingFlags::default();
    for (key, value) in &table {
        flags
            .set(key, &as_flag(value))
            .map_err(|problem| ValidationError::new(&format!("training.{key}"), problem))?;
    }
    Ok(flags)
}
