//! The bounds within which a scenario can be flown with finite numbers.

use super::round::MAX_DISTANCE_M;
use super::{Draw, Medals, Scenario, Terrain, Weights, faults, forces, round, stage};

pub const MAX_POINTS: usize = 1_000_000;
const MAX_FLIGHT_S: f64 = 86_400.0;
const MAX_COORDINATE_M: f64 = 1e8;
const MAX_FEATURES: usize = 1_000;

/// What is wrong, and under which dotted key, so that a reader of files can find the line.
#[derive(Debug, Clone, PartialEq)]
pub struct ValidationError {
    pub key: String,
    pub problem: String,
}

impl ValidationError {
    pub fn new(key: &str, problem: impl Into<String>) -> Self {
        Self { key: key.to_owned(), problem: problem.into() }
    }
}

impl From<ValidationError> for crate::error::Error {
    fn from(invalid: ValidationError) -> Self {
        // An index is only for finding the line.
        let parts: Vec<&str> = invalid.key.split('.').filter_map(|part| part.split('[').next()).collect();
        Self::input(format!("`{}` {}", parts.join("."), invalid.problem))
    }
}

pub(super) type Checked = Result<(), ValidationError>;

pub(super) fn within(key: &str, value: f64, low: f64, high: f64) -> Checked {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    Err(ValidationError::new(key, format!("must be a number from {low} to {high}, not {value:?}")))
}

pub(super) fn given_within(key: &str, value: Option<f64>, low: f64, high: f64) -> Checked {
    value.map_or(Ok(()), |value| within(key, value, low, high))
}

pub(super) fn at_most(key: &str, count: usize, most: usize) -> Checked {
    if count > most {
        return Err(ValidationError::new(key, format!("may list at most {most}")));
    }
    Ok(())
}

pub(super) fn draw_within(key: &str, draw: Draw, low: f64, high: f64) -> Checked {
    let [min, max] = draw.ends();
    within(key, min, low, high)?;
    within(key, max, low, high)?;
    if min > max {
        return Err(ValidationError::new(key, format!("must give the smaller number first: [{max}, {min}]")));
    }
    Ok(())
}

pub(super) fn coordinate(key: &str, draw: Draw) -> Checked {
    draw_within(key, draw, -MAX_COORDINATE_M, MAX_COORDINATE_M)
}

impl Scenario {
    pub fn check(&self) -> Checked {
        self.check_family()?;
        self.check_numbers()?;
        self.check_shape_of_world()?;
        round::check_bodies(self.bodies.as_deref().unwrap_or_default())?;
        self.medals.as_ref().map_or(Ok(()), Medals::check)?;
        super::mission::check(self)?;
        stage::check(self)?;
        forces::check(self)?;
        self.terrain.check()
    }

    pub(super) fn check_numbers(&self) -> Checked {
        let Self { world, air, craft, thrusters, start, landing, .. } = self;
        let reach = if self.is_round() { MAX_DISTANCE_M } else { MAX_COORDINATE_M };
        let coordinate = |key: &str, draw: Draw| draw_within(key, draw, -reach, reach);
        let numbers = [
            ("world.gravity", Some(world.gravity), 0.0, 1e3),
            ("world.time_limit", Some(world.time_limit), 0.02, MAX_FLIGHT_S),
            ("world.ceiling", Some(world.ceiling), -reach, 1e3 * reach),
            ("world.headroom", world.headroom, 1.0, MAX_COORDINATE_M),
            ("air.drag_to_weight", air.drag_to_weight, 0.0, 100.0),
            ("craft.mass", craft.mass, 0.01, 1e12),
            ("craft.thrust_to_weight", craft.thrust_to_weight, 0.0, 1e3),
            ("world.speed_cap", world.speed_cap, 0.001, 1e6),
            ("world.damping", world.damping, 0.0, 10.0),
            ("air.density", Some(air.density), 0.0, 2e3),
            ("air.wind", Some(air.wind), -1e3, 1e3),
            ("air.gusts", Some(air.gusts), 0.0, 1e3),
            ("craft.dry_mass", Some(craft.dry_mass), 0.001, 1e12),
            ("craft.fuel", Some(craft.fuel), 0.0, 1e12),
            ("craft.thrust", Some(craft.thrust), 0.0, (craft.dry_mass * 1e6).max(1e5)),
            ("craft.isp", Some(craft.isp), 0.1, 1e12),
            ("craft.turn_rate", Some(craft.turn_rate), 0.0, 3_600.0),
            ("craft.throttle_rate", craft.throttle_rate, 0.001, 1e6),
            ("craft.drag_area", Some(craft.drag_area), 0.0, 1e6),
            ("thrusters.spin_acceleration", Some(thrusters.spin_acceleration), 0.1, 1e4),
            ("thrusters.attitude_thrust", Some(thrusters.attitude_thrust), 0.0, 1e12),
            ("thrusters.side_thrust", Some(thrusters.side_thrust), 0.0, (craft.dry_mass * 1e6).max(1e5)),
            ("thrusters.isp", Some(thrusters.isp), 0.1, 1e12),
            ("landing.max_speed", Some(landing.max_speed), 0.001, 1e6),
            ("landing.max_tilt", Some(landing.max_tilt), 0.001, 180.0),
            ("landing.max_slope", Some(landing.max_slope), 0.001, 90.0),
            ("landing.max_vertical_speed", landing.max_vertical_speed, 0.001, 1e6),
            ("landing.max_horizontal_speed", landing.max_horizontal_speed, 0.001, 1e6),
        ];
        for (key, value, low, high) in numbers {
            given_within(key, value, low, high)?;
        }
        faults::check(self)?;
        self.objective.unwrap_or_default().check()?;
        coordinate("start.x", start.x)?;
        match (start.y, start.altitude) {
            (Some(y), None) => coordinate("start.y", y)?,
            (None, Some(altitude)) => coordinate("start.altitude", altitude)?,
            _ => {
                return Err(ValidationError::new(
                    "start.altitude",
                    "and `start.y` both set the height: keep one",
                ));
            }
        }
        draw_within("start.vx", start.vx, -1e6, 1e6)?;
        draw_within("start.vy", start.vy, -1e6, 1e6)?;
        draw_within("start.angle", start.angle, -360.0, 360.0)
    }

    /// A key that the world would ignore is refused.
    pub(super) fn check_shape_of_world(&self) -> Checked {
        let Self { world, air, terrain, .. } = self;
        let for_round = [
            ("world.speed_cap", world.speed_cap.is_some()),
            ("world.damping", world.damping.is_some()),
            ("world.sandbox", world.sandbox),
        ];
        let for_flat = [
            ("air.density", air.density > 0.0),
            ("terrain.points", terrain.points.is_some()),
            ("terrain.landforms", !terrain.landforms.is_empty()),
            ("world.headroom", world.headroom.is_some()),
            ("world.evolves", world.evolves),
            ("air.drag_to_weight", air.drag_to_weight.is_some()),
            ("craft.thrust_to_weight", self.craft.thrust_to_weight.is_some()),
            ("start.room_to_stop", self.start.room_to_stop),
            ("terrain.islands", !terrain.islands.is_empty()),
            ("start.pad", self.start.pad.is_some()),
            ("pod", !self.pods.is_empty()),
            ("combat", self.combat.is_some()),
            ("turret", !self.turrets.is_empty()),
            ("airship", !self.airships.is_empty()),
        ];
        let (keys, problem): (&[_], _) = if self.is_round() {
            (&for_flat, "is for flat ground, and this world has `[[body]]` tables")
        } else {
            (&for_round, "is for round worlds: add a `[[body]]`, or `body = []` for empty space")
        };
        keys.iter()
            .find(|(_, given)| *given)
            .map_or(Ok(()), |(key, _)| Err(ValidationError::new(key, problem)))
    }
}

impl Weights {
    pub fn check(&self) -> Checked {
        let weights = [
            ("objective.fuel", self.fuel),
            ("objective.time", self.time),
            ("objective.precision", self.precision),
        ];
        weights.into_iter().try_for_each(|(key, weight)| within(key, weight, 0.0, 100.0))
    }
}

impl Terrain {
    fn check(&self) -> Checked {
        coordinate("terrain.span", Draw::Uniform(self.span))?;
        if self.span[1] - self.span[0] < 1.0 {
            return Err(ValidationError::new("terrain.span", "must be at least 1 m long"));
        }
        coordinate("terrain.heights", Draw::Uniform(self.heights))?;
        within("terrain.segments", self.segments as f64, 1.0, (MAX_POINTS - 1) as f64)?;
        within("terrain.roughness", self.roughness, 0.0, 1.0)?;
        let pads = self.pads.as_deref().unwrap_or_default();
        let kinds = [("mountains", &self.mountains), ("craters", &self.craters), ("caves", &self.caves)];
        for (kind, count) in kinds
            .iter()
            .map(|(kind, list)| (*kind, list.len()))
            .chain([("pads", pads.len()), ("landforms", self.landforms.len())])
        {
            at_most(&format!("terrain.{kind}"), count, MAX_FEATURES)?;
        }
        for (kind, features) in kinds {
            for feature in features {
                coordinate(&format!("terrain.{kind}.x"), feature.x)?;
                draw_within(&format!("terrain.{kind}.width"), feature.width, 10.0, 1e6)?;
                draw_within(&format!("terrain.{kind}.height"), feature.height, 1.0, 1e6)?;
            }
        }
        for (index, landform) in self.landforms.iter().enumerate() {
            let key = |name: &str| format!("terrain.landforms[{index}].{name}");
            draw_within(&key("width"), landform.width, 10.0, 1e5)?;
            draw_within(&key("height"), landform.height, 10.0, 1e4)?;
            match (landform.kind.has_shaft(), landform.shaft) {
                (true, Some(shaft)) => draw_within(&key("shaft"), shaft, 10.0, 1e4)?,
                (true, None) => return Err(ValidationError::new(&key("shaft"), "is needed for a cave")),
                (false, Some(_)) => return Err(ValidationError::new(&key("shaft"), "is only for a cave")),
                (false, None) => {}
            }
        }
        for pad in pads {
            coordinate("terrain.pads.x", pad.x)?;
            coordinate("terrain.pads.y", Draw::Fixed(pad.y.unwrap_or(0.0)))?;
            draw_within("terrain.pads.width", pad.width, 0.1, MAX_COORDINATE_M)?;
            within("terrain.pads.multiplier", pad.multiplier, 0.0, 1e6)?;
        }
        self.points.as_deref().map_or(Ok(()), check_points)
    }
}

fn check_points(points: &[[f64; 2]]) -> Checked {
    const KEY: &str = "terrain.points";
    if !(2..=MAX_POINTS).contains(&points.len()) {
        return Err(ValidationError::new(
            KEY,
            format!("needs from 2 to {MAX_POINTS} points, not {}", points.len()),
        ));
    }
    points.iter().flatten().try_for_each(|&value| coordinate(KEY, Draw::Fixed(value)))?;
    let (left, right) = (points[0][0], points[points.len() - 1][0]);
    if left >= right {
        return Err(ValidationError::new(KEY, "must run from the left end to the right end"));
    }
    match points.iter().find(|[x, _]| !(left..=right).contains(x)) {
        Some(outside) => {
            Err(ValidationError::new(KEY, format!("has {outside:?} beyond its first or last point")))
        }
        None => Ok(()),
    }
}
