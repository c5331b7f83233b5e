//! The name under which a player's best flight of a scenario is kept.
//!
//! It holds a checksum, so that a record does not pass to a scenario that was edited under the same name.
//! What is summed is frozen: the keys of format 1 in their order, as JSON. A later key counts only where it
//! differs from `classic`, so adding one orphans no record.

use serde_json::Value;

use crate::scenario::Scenario;
use crate::store::formats::scenario::{FORMAT_1, keys_of};

pub fn of(scenario: &Scenario, seed: u64) -> String {
    let defaults = super::root().ok().and_then(|root| serde_json::to_value(root).ok()).unwrap_or_default();
    let checksum = checksum(&serde_json::to_value(scenario).unwrap_or_default(), &defaults);
    format!("{} seed {seed} ({checksum:08x})", scenario.name)
}

fn checksum(scenario: &Value, defaults: &Value) -> u32 {
    crc32fast::hash(frozen_json("", scenario, defaults).as_bytes())
}

fn frozen_json(key: &str, value: &Value, defaults: &Value) -> String {
    match value {
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| frozen_json(key, item, &defaults[0])).collect();
            format!("[{}]", items.join(","))
        }
        Value::Object(table) => {
            let known = keys_of(&FORMAT_1, key);
            let is_later = |name: &&str| !known.contains(name) && table[*name] != defaults[name];
            let names = known.iter().copied().chain(table.keys().map(String::as_str).filter(is_later));
            let entry = |name: &str| {
                Some(format!("\"{name}\":{}", frozen_json(name, table.get(name)?, &defaults[name])))
            };
            format!("{{{}}}", names.filter_map(entry).collect::<Vec<_>>().join(","))
        }
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::store::scenario::load;

    #[test]
    fn records_of_the_first_release_keep_their_names() {
        let stored = |name: &str| format!("{}/tests/formats/1/{name}", env!("CARGO_MANIFEST_DIR"));
        let released = [
            ("first-landing".to_owned(), "first-landing seed 7 (6e106922)"),
            ("the-cave".to_owned(), "the-cave seed 7 (6bc3777c)"),
            ("tiny-moon".to_owned(), "tiny-moon seed 7 (2a829663)"),
            ("orbit".to_owned(), "orbit seed 7 (d0c26475)"),
            ("titan".to_owned(), "titan seed 7 (6852a271)"),
            ("the-helm".to_owned(), "the-helm seed 7 (9183fc14)"),
            (stored("flat.toml"), "flat seed 7 (bf01dc7e)"),
            (stored("round.toml"), "round seed 7 (27475b3a)"),
            (stored("battle.toml"), "battle seed 7 (baae78a1)"),
            (stored("profile.csv"), "profile seed 7 (2cf03dc8)"),
        ];
        for (scenario, key) in released {
            assert_eq!(of(&load(scenario).unwrap().scenario, 7), key);
        }
    }

    #[test]
    fn a_later_key_counts_only_where_it_is_used() {
        let sum = |world: Value| checksum(&json!({ "world": world }), &json!({ "world": { "tides": 0 } }));
        assert_eq!(sum(json!({ "gravity": 2, "tides": 0 })), sum(json!({ "gravity": 2 })));
        assert_ne!(sum(json!({ "gravity": 2, "tides": 1 })), sum(json!({ "gravity": 2 })));
    }
}
