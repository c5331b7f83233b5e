//! The keys that a scenario may hold, but that make no difference to it.

use super::{Handling, Scenario};

const HILLS: [&str; 5] = ["heights", "roughness", "mountains", "craters", "caves"];

impl Scenario {
    /// For a dotted key, the rest of the sentence "it has no effect, since …". In a mix it has to hold of all.
    pub fn why_unused(&self, key: &str) -> Option<&'static str> {
        let (table, key) = key.split_once('.')?;
        let reasons: Option<Vec<_>> =
            self.members().map(|member| member.why_unused_here(table, key)).collect();
        reasons?.first().copied()
    }

    fn why_unused_here(&self, table: &str, key: &str) -> Option<&'static str> {
        let is_round = self.is_round();
        let shapes_ground = HILLS.contains(&key) || ["span", "segments", "landforms"].contains(&key);
        let is_airless = || !self.may_have(|flight| flight.air.density > 0.0);
        let has_wind = || self.may_have(|flight| flight.air.wind != 0.0 || flight.air.gusts > 0.0);
        let is_range = |key: &str| self.ranges.get(table).is_some_and(|keys| keys.contains_key(key));
        // A range is drawn last, so it beats a plain number of the key that would otherwise set it.
        let beats = |plain: &str, derived: &str| is_range(plain) && !is_range(derived);
        const NO_AIR: &str = "there is no air: `air.density` is 0";
        Some(match (table, key) {
            ("world", "gravity") if is_round => "the masses of its bodies set a round world's gravity",
            ("terrain", _) if is_round && key != "seed" => {
                "a round world's ground is in its `[[body]]` tables"
            }
            ("terrain", _) if shapes_ground && self.terrain.points.is_some() => {
                "the ground is given point by point"
            }
            ("terrain", _) if HILLS.contains(&key) && !self.terrain.landforms.is_empty() => {
                "`terrain.landforms` makes the ground"
            }
            ("craft", "thrust_to_weight") if beats("thrust", key) => {
                "the range of `craft.thrust` sets the thrust"
            }
            ("air", "drag_to_weight") if beats("density", key) => {
                "the range of `air.density` sets the density"
            }
            ("start", _) if self.carrier().is_some() => "`combat.helm` starts the craft under its airship",
            ("craft", "thrust")
                if self.craft.thrust_to_weight.is_some() && !beats(key, "thrust_to_weight") =>
            {
                "`craft.thrust_to_weight` sets the thrust"
            }
            ("air", "density") if self.air.drag_to_weight.is_some() && !beats(key, "drag_to_weight") => {
                "`air.drag_to_weight` sets the density"
            }
            ("world", "ceiling") if self.world.headroom.is_some() => "`world.headroom` sets the ceiling",
            ("air", "wind" | "gusts") if is_airless() && has_wind() && self.airships.is_empty() => NO_AIR,
            ("air", "wind" | "gusts")
                if has_wind() && self.craft.drag_area == 0.0 && self.airships.is_empty() =>
            {
                "`craft.drag_area` is 0"
            }
            ("start", _) if key != "pad" && self.start.pad.is_some() => {
                "the craft begins standing on `start.pad`"
            }
            ("craft", "drag_area") if is_airless() => NO_AIR,
            ("failure", _)
                if !is_range("time")
                    && self.sometimes.is_empty()
                    && self.failure?.time >= self.world.time_limit =>
            {
                "`failure.time` is past `world.time_limit`"
            }
            ("thrusters", _) if !self.may_have(|flight| flight.craft.handling == Handling::Thrusters) => {
                "`craft.handling` is not \"thrusters\""
            }
            _ => return None,
        })
    }
}
