//! Laying a scenario file's tables over what it extends.

use toml::{Table, Value};

use crate::scenario::{Member, Scenario, is_rangeable};

/// Setting the first of a table's keys drops the second from what is inherited, since it would win or clash.
const REPLACES: [(&str, &str, &str); 7] = [
    ("start", "y", "altitude"),
    ("start", "altitude", "y"),
    ("world", "ceiling", "headroom"),
    ("air", "density", "drag_to_weight"),
    ("craft", "thrust", "thrust_to_weight"),
    ("craft", "dry_mass", "mass"),
    ("craft", "fuel", "mass"),
];

pub fn lower_keys(table: Table) -> Table {
    fn lower(value: Value) -> Value {
        match value {
            Value::Table(table) => Value::Table(lower_keys(table)),
            Value::Array(items) => Value::Array(items.into_iter().map(lower).collect()),
            other => other,
        }
    }
    table.into_iter().map(|(key, value)| (key.to_lowercase(), lower(value))).collect()
}

/// Tables merge, and anything else replaces.
pub fn lay_over(base: &mut Table, over: Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => lay_over(base, over),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

/// Takes from a scenario whatever would keep the keys of a file that extends it from having their way.
pub fn forget_replaced(base: &mut Scenario, file: &Table, has_profile: bool) {
    let sets = |table: &str, key: &str| file.get(table).is_some_and(|table| table.get(key).is_some());
    let is_replaced = |table: &str, key: &str| {
        REPLACES.iter().any(|rule| (rule.0, rule.2) == (table, key) && sets(table, rule.1))
    };
    base.start.y.take_if(|_| is_replaced("start", "y"));
    base.start.altitude.take_if(|_| is_replaced("start", "altitude"));
    base.world.headroom.take_if(|_| is_replaced("world", "headroom"));
    base.air.drag_to_weight.take_if(|_| is_replaced("air", "drag_to_weight"));
    base.craft.thrust_to_weight.take_if(|_| is_replaced("craft", "thrust_to_weight"));
    base.craft.mass.take_if(|_| is_replaced("craft", "mass"));
    for overrides in base.sometimes.iter_mut().map(|variation| &mut variation.keys).chain([&mut base.ranges])
    {
        overrides.retain(|table, keys| {
            keys.retain(|key, _| !sets(table, key) && !is_replaced(table, key));
            !keys.is_empty()
        });
    }
    base.sometimes.retain(|variation| !variation.keys.is_empty());
    if has_profile || sets("terrain", "points") {
        (base.terrain.pads, base.terrain.landforms) = Default::default();
    }
    // A landform is built round one pad, and others would let the craft land beside it.
    if sets("terrain", "landforms") && base.terrain.landforms.is_empty() {
        (base.terrain.pads, base.terrain.points) = (None, None);
    }
    if file.contains_key("body") {
        base.stages.clear();
    }
    // Its medals were set for another flight.
    base.medals = None;
    base.description.clear();
}

/// Moves each range into `ranges`, and leaves its middle in its place.
pub fn with_ranges_apart(mut file: Table) -> Table {
    let mut ranges = Table::new();
    for (name, table) in file.iter_mut().filter_map(|(name, table)| Some((name, table.as_table_mut()?))) {
        let mut moved = Table::new();
        for (key, value) in table.iter_mut().filter(|(key, _)| is_rangeable(name, key)) {
            let Some(ends) = value.as_array() else { continue };
            let numbers =
                ends.iter().filter_map(|end| end.as_float().or(end.as_integer().map(|end| end as f64)));
            let middle = numbers.sum::<f64>() / 2.0;
            moved.insert(key.clone(), std::mem::replace(value, middle.into()));
        }
        ranges.extend((!moved.is_empty()).then(|| (name.clone(), moved.into())));
    }
    file.extend((!ranges.is_empty()).then(|| ("ranges".to_owned(), ranges.into())));
    file
}

/// The reverse of reading a file that extends nothing.
pub fn as_file(scenario: &Scenario) -> Result<Table, toml::ser::Error> {
    if !scenario.mix.is_empty() {
        let entry = |member: &Member| {
            let entries = [("weight", member.weight.into()), ("scenario", as_file(&member.scenario)?.into())];
            Ok::<_, toml::ser::Error>(Value::Table(
                entries.map(|(key, value)| (key.to_owned(), value)).into_iter().collect(),
            ))
        };
        let mix = scenario.mix.iter().map(entry).collect::<Result<Vec<_>, _>>()?;
        let entries = [
            ("name", scenario.name.as_str().into()),
            ("description", scenario.description.as_str().into()),
            ("mix", mix.into()),
        ];
        return Ok(entries.map(|(key, value)| (key.to_owned(), value)).into_iter().collect());
    }
    let mut whole = scenario.clone();
    // Otherwise generated ground would inherit the pads of the root when the file is read.
    whole.terrain.pads.get_or_insert_default();
    let ranges = Table::try_from(std::mem::take(&mut whole.ranges))?;
    let mut table = Table::try_from(whole)?;
    lay_over(&mut table, ranges);
    Ok(table)
}
