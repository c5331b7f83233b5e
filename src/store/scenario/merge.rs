//! Laying a scenario file's tables over what it extends.

use toml::{Table, Value};

use crate::scenario::{Member, Scenario, ValidationError, is_rangeable};

/// Setting the first of a table's keys drops the second from what is inherited, since it would win or clash.
const REPLACES: [(&str, &str, &str); 9] = [
    ("start", "y", "altitude"),
    ("start", "altitude", "y"),
    ("world", "ceiling", "headroom"),
    ("air", "density", "drag_to_weight"),
    ("air", "drag_to_weight", "density"),
    ("craft", "thrust", "thrust_to_weight"),
    ("craft", "thrust_to_weight", "thrust"),
    ("craft", "dry_mass", "mass"),
    ("craft", "fuel", "mass"),
];

/// `craft.mass` multiplies each of these by its ratio to `dry_mass` plus `fuel`.
const SCALED_BY_MASS: [(&str, &str); 6] = [
    ("craft", "thrust"),
    ("craft", "dry_mass"),
    ("craft", "fuel"),
    ("craft", "drag_area"),
    ("thrusters", "attitude_thrust"),
    ("thrusters", "side_thrust"),
];

pub fn sets(file: &Table, table: &str, key: &str) -> bool {
    file.get(table).is_some_and(|table| table.get(key).is_some())
}

/// The keys of a file that an inherited key could change, where dropping that key would change more than was asked.
pub struct Written {
    /// A file that gives both masses says itself what `craft.mass` scales from, so it has none.
    scaled: Option<String>,
    /// These are its limits on one component of the speed, unless it gives `max_speed` too.
    speed_limits: [bool; 2],
}

impl Written {
    const SPEED_LIMITS: [&str; 2] = ["max_vertical_speed", "max_horizontal_speed"];

    pub fn in_file(file: &Table) -> Self {
        let variations = file.get("sometimes").and_then(Value::as_array).into_iter().flatten().enumerate();
        let variations =
            variations.filter_map(|(index, keys)| Some((format!("sometimes[{index}]."), keys.as_table()?)));
        let scaled = [(String::new(), file)].into_iter().chain(variations).find_map(|(prefix, keys)| {
            let (table, key) = SCALED_BY_MASS.iter().find(|(table, key)| sets(keys, table, key))?;
            Some(format!("{prefix}{table}.{key}"))
        });
        Self {
            scaled: scaled.filter(|_| !(sets(file, "craft", "dry_mass") && sets(file, "craft", "fuel"))),
            speed_limits: Self::SPEED_LIMITS
                .map(|key| sets(file, "landing", key) && !sets(file, "landing", "max_speed")),
        }
    }

    /// Refuses a key that would not be obeyed in the scenario that the file made.
    pub fn check(&self, made: &Scenario) -> Result<(), ValidationError> {
        let Scenario { craft, landing, sometimes, .. } = made;
        let has_mass = craft.mass.is_some()
            || sometimes
                .iter()
                .any(|variation| variation.keys.get("craft").is_some_and(|keys| keys.contains_key("mass")));
        if let Some(key) = self.scaled.as_ref().filter(|_| has_mass) {
            let problem = "would be rescaled by `craft.mass`. To have it as written, give `craft.dry_mass` and `craft.fuel`, and no `craft.mass`; with all three, it is scaled from their sum";
            return Err(ValidationError::new(key, problem));
        }
        let limits = [landing.max_vertical_speed, landing.max_horizontal_speed];
        match (0..2).find(|&index| self.speed_limits[index] && limits[index] > Some(landing.max_speed)) {
            Some(index) => Err(ValidationError::new(
                &format!("landing.{}", Self::SPEED_LIMITS[index]),
                format!(
                    "would be cut to the inherited `landing.max_speed` of {}: raise that too",
                    landing.max_speed
                ),
            )),
            None => Ok(()),
        }
    }
}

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
    let sets = |table: &str, key: &str| sets(file, table, key);
    let is_replaced = |table: &str, key: &str| {
        REPLACES.iter().any(|rule| (rule.0, rule.2) == (table, key) && sets(table, rule.1))
    };
    base.start.y.take_if(|_| is_replaced("start", "y"));
    base.start.altitude.take_if(|_| is_replaced("start", "altitude"));
    base.start.pad.take_if(|_| file.contains_key("start"));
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
