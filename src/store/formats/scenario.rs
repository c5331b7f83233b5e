//! A scenario as a run stores it: JSON with the keys that are listed here, and no others.
//!
//! A listed key is never renamed, removed or given another type. A new one is optional, is left out when it is
//! unused, and joins `LATER`.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::scenario::Scenario;

/// The keys of each table, by the key that holds the table or the list of them. Their order is frozen
/// too, since the names of records hold a checksum of it.
pub const FORMAT_1: [(&[&str], &str); 17] = [
    (
        &["", "scenario"],
        "name description world air craft thrusters start terrain landing objective body stage combat weapon turret airship",
    ),
    (&["world"], "gravity time_limit ceiling speed_cap damping sandbox"),
    (&["air"], "density wind gusts"),
    (&["craft"], "dry_mass fuel thrust isp turn_rate throttle_rate drag_area handling"),
    (&["thrusters"], "spin_acceleration attitude_thrust side_thrust isp"),
    (&["start"], "x y altitude vx vy angle"),
    (&["terrain"], "span segments heights roughness seed mountains craters caves points pads"),
    (&["mountains", "craters", "caves"], "x width height"),
    (&["pads"], "x y angle width multiplier"),
    (&["landing"], "max_speed max_tilt max_slope max_vertical_speed max_horizontal_speed"),
    (&["objective"], "fuel time precision"),
    (&["body"], "name mass radius x y vx vy relief pads"),
    (&["stage"], "name goal body low high within slower walk landed flag aboard silenced sunk"),
    (&["combat"], "hull weapons range helm"),
    (
        &["weapon"],
        "name look speed lifetime damage reload count interval spread acceleration drag weight homing ricochet",
    ),
    (&["turret", "turrets"], "weapon x y facing arc turn_rate sweep range cone hull"),
    (
        &["airship"],
        "side x y heading length mass thrust drag turning turn_rate hull radar stand_off dead_band turrets",
    ),
];

const LATER: [(&[&str], &str); 17] = [
    (&["", "scenario"], "judged_by medals ranges sometimes mix pod sensors failure"),
    (&["sensors"], "delay position velocity angle range"),
    (&["failure"], "time thrust duration"),
    (&["world"], "headroom evolves"),
    (&["air"], "drag_to_weight"),
    (&["craft"], "mass thrust_to_weight"),
    (&["start"], "room_to_stop pad"),
    (&["terrain"], "landforms islands"),
    (&["landforms"], "kind width height shaft"),
    (&["pads"], "name fuel crew"),
    (&["medals"], "silver gold platinum"),
    (&["body"], "seed"),
    (&["pod"], "x y mass rope max_speed"),
    (&["stage"], "gate rescue deliver pad"),
    (&["ranges", "sometimes"], "world air craft thrusters start sensors failure"),
    (&["sometimes"], "name chance"),
    (&["mix"], "weight scenario"),
];

pub fn keys_of(tables: &[(&[&str], &'static str)], holder: &str) -> Vec<&'static str> {
    let own = tables.iter().filter(|(holders, _)| holders.contains(&holder));
    own.flat_map(|(_, keys)| keys.split(' ')).collect()
}

/// It refuses to be written if `Scenario` has come to have a key that the format lacks.
#[derive(Deserialize)]
pub struct StoredScenario(pub Scenario);

impl Serialize for StoredScenario {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut outline = self.0.clone();
        // The points may be millions, and hold no keys.
        outline.terrain.points = outline.terrain.points.map(|_| Default::default());
        let value = serde_json::to_value(outline).map_err(serde::ser::Error::custom)?;
        match unlisted_key("", &value) {
            Some(key) => Err(serde::ser::Error::custom(format!("`{key}` is no key of a stored scenario"))),
            None => self.0.serialize(out),
        }
    }
}

fn unlisted_key<'a>(holder: &str, value: &'a Value) -> Option<&'a str> {
    if let Value::Array(items) = value {
        return items.iter().find_map(|item| unlisted_key(holder, item));
    }
    let table = value.as_object()?;
    let listed = [keys_of(&FORMAT_1, holder), keys_of(&LATER, holder)].concat();
    table.iter().find_map(|(key, inner)| match listed.contains(&key.as_str()) {
        true => unlisted_key(key, inner),
        false => Some(key),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::disk::files::read_json;

    /// It has one of every table, and every key in each. It is no scenario that could be flown.
    fn every_key() -> Value {
        serde_json::from_str(include_str!("../../../tests/formats/2/every-key.json")).unwrap()
    }

    fn read(value: &Value) -> serde_json::Result<StoredScenario> {
        read_json(&mut value.to_string().as_bytes())
    }

    #[test]
    fn every_stored_key_is_read_and_written_back_as_it_was() {
        assert_eq!(serde_json::to_value(read(&every_key()).unwrap()).unwrap(), every_key());
        let mut changed = read(&every_key()).unwrap();
        changed.0.ranges.insert("tides".to_owned(), Default::default());
        assert!(serde_json::to_value(changed).unwrap_err().to_string().contains("`tides` is no key"));
    }

    /// A reader that meets an unknown key names all those that its struct has.
    #[test]
    fn the_live_structs_have_no_key_that_is_not_listed() {
        let mut places = vec![(String::new(), String::new())];
        while let Some((pointer, holder)) = places.pop() {
            let mut whole = every_key();
            match whole.pointer_mut(&pointer).unwrap() {
                Value::Array(_) => places.push((format!("{pointer}/0"), holder)),
                Value::Object(table) if !["ranges", "sometimes"].contains(&holder.as_str()) => {
                    places.extend(table.keys().map(|key| (format!("{pointer}/{key}"), key.clone())));
                    table.insert("unknown".to_owned(), Value::Null);
                    let message = read(&whole).err().unwrap().to_string();
                    let names = message.split_once("expected").unwrap().1.split('`').skip(1).step_by(2);
                    // `depth` is another name for `height`, and is only read.
                    let live = names.filter(|name| *name != "depth").map(|name| (name, Value::Null));
                    assert_eq!(unlisted_key(&holder, &live.collect()), None, "in `{holder}`");
                }
                _ => {}
            }
        }
    }
}
