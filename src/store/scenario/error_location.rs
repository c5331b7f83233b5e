//! Tracing a mistake in a scenario back to the file and the line that hold it, in words a person can use.

use std::path::PathBuf;

use toml::de::{DeTable, DeValue};

use crate::error::{Error, nearest_name};
use crate::scenario::ValidationError;
use crate::store::disk::files::is_garbled;
use crate::store::imports::table::SAVE_AS_UTF8;

/// Keys that say how to build the scenario, and are not part of it.
const FILE_KEYS: [&str; 3] = ["format", "extends", "training"];

/// One file or built-in in a chain of `extends`.
#[derive(Clone)]
pub struct Layer {
    pub label: String,
    pub text: String,
    pub is_builtin: bool,
    /// This is the same path however the file was reached.
    pub file: Option<PathBuf>,
}

/// Names the nearest file that sets the key, or else the one that was opened. A built-in is never at fault,
/// but may be where a key that no longer fits came from.
pub fn locate(layers: &[Layer], invalid: ValidationError) -> Error {
    let setter = layers.iter().find_map(|layer| Some((layer, line_of(&layer.text, &invalid.key)?)));
    let opened = layers.first().map_or("", |layer| &layer.label);
    Error::from(invalid).at(match setter {
        Some((layer, line)) if layer.text.lines().nth(line - 1).is_some_and(is_garbled) => {
            format!("{}: {SAVE_AS_UTF8}: line {line}", layer.label)
        }
        Some((layer, line)) if !layer.is_builtin => format!("{}: line {line}", layer.label),
        Some((layer, _)) if layer.label != opened => format!("{opened}: inherited from `{}`", layer.label),
        _ => opened.to_owned(),
    })
}

pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The line of a dotted key. Inside an array, that of the item if the key gives its index.
pub fn line_of(text: &str, key: &str) -> Option<usize> {
    let root = DeTable::parse(text).ok()?;
    let (mut table, mut offset, mut is_in_item) = (root.get_ref(), 0, false);
    for part in key.split('.') {
        let (part, index) = part.split_once('[').unwrap_or((part, ""));
        let found = table.iter().find(|(name, _)| name.get_ref().eq_ignore_ascii_case(part));
        // Arrays are not merged, so what an item lacks is that item's fault.
        let Some((name, value)) = found else { return is_in_item.then(|| line_at(text, offset)) };
        offset = name.span().start;
        let item = value
            .get_ref()
            .as_array()
            .and_then(|items| items.get(index.trim_end_matches(']').parse::<usize>().ok()?));
        is_in_item |= item.is_some();
        offset = item.map_or(offset, |item| item.span().start);
        match item.unwrap_or(value).get_ref() {
            DeValue::Table(inner) => table = inner,
            _ => break,
        }
    }
    Some(line_at(text, offset))
}

/// Turns serde's message into the rest of a sentence that begins with the key.
pub fn explain(key: &str, message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown =
        ["field", "variant"].into_iter().find(|what| message.starts_with(&format!("unknown {what}")));
    match (unknown, quoted.next()) {
        (Some("field"), Some(typed)) => {
            let more: &[&str] = match key.rsplit_once('.') {
                None => &FILE_KEYS,
                Some(("terrain", _)) => &["file", "columns", "units", "radius"],
                Some(_) => &[],
            };
            let known: Vec<&str> =
                quoted.filter(|known| *known != "ranges").chain(more.iter().copied()).collect();
            match nearest_name(typed, known.iter().copied()) {
                Some(name) => format!("is not a known key: did you mean `{name}`?"),
                None => format!("is not a known key. Those that can stand there are {}", known.join(", ")),
            }
        }
        (Some(_), Some(typed)) => {
            format!("is `{typed}`, but must be one of: {}", quoted.collect::<Vec<_>>().join(", "))
        }
        _ if message.contains("map, expected a sequence") => format!("is a list: write each as `[[{key}]]`"),
        _ => format!(
            "is wrong: {}",
            message
                .replace("f64", "a number")
                .replace("usize", "a whole number")
                .replace("u32", "a whole number")
        ),
    }
}
