//! The input files of CodinGame's Mars Lander puzzle: a count, that many points, and then the craft's state.

use crate::scenario::{Draw, Scenario};

pub struct Puzzle {
    pub points: Vec<[f64; 2]>,
    gravity: f64,
    /// x, y, vx, vy, fuel, the angle anticlockwise, and the power from 0 to 4.
    state: Option<[f64; 7]>,
}

fn numbers<const COUNT: usize>(line: &str) -> Option<[f64; COUNT]> {
    let numbers =
        line.split_whitespace().map(|word| word.parse().ok().filter(|value: &f64| value.is_finite()));
    numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()
}

/// Returns `None` for text in any other layout.
pub fn parse(text: &str) -> Option<Puzzle> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).peekable();
    // The puzzle's own test files begin with a line of its constants.
    let constants = lines.next_if(|line| numbers::<10>(line).is_some()).and_then(numbers::<10>);
    let gravity = constants.map_or(3.711, |constants| constants[2]);
    let count: usize = lines.next()?.trim().parse().ok()?;
    let points: Vec<[f64; 2]> = lines.by_ref().take(count).map(numbers).collect::<Option<_>>()?;
    let state = lines.next().map_or(Some(None), |line| numbers(line).map(Some))?;
    (points.len() == count && count > 1 && lines.next().is_none()).then_some(Puzzle {
        points,
        gravity,
        state,
    })
}

impl Puzzle {
    pub fn has_craft(&self) -> bool {
        self.state.is_some()
    }

    /// The puzzle's rules, laid over the defaults. Its craft is so heavy that fuel hardly changes its mass:
    /// full power gives 4 m/s² and burns 4 units a second.
    pub fn scenario(self, mut scenario: Scenario, warnings: &mut Vec<String>) -> Scenario {
        let [x, y, vx, vy, fuel, angle, power] = self.state.unwrap_or_default();
        if power != 0.0 {
            warnings.push(format!("starts with a power of {power}, but here an engine always starts shut"));
        }
        let Scenario { description, world, craft, start, terrain, landing, .. } = &mut scenario;
        *description = "A Mars Lander puzzle".to_owned();
        (world.gravity, world.time_limit, world.ceiling) = (self.gravity, 240.0, 3_000.0);
        (craft.dry_mass, craft.fuel, craft.thrust, craft.isp) = (1e6, fuel, 4e6, 101_972.0);
        (craft.turn_rate, craft.throttle_rate) = (15.0, Some(0.25));
        [start.x, start.vx, start.vy, start.angle] = [x, vx, vy, 0.0 - angle].map(Draw::Fixed);
        start.y = Some(Draw::Fixed(y));
        (terrain.points, terrain.pads) = (Some(self.points.into()), None);
        (landing.max_speed, landing.max_tilt) = (45.0, 2.0);
        (landing.max_vertical_speed, landing.max_horizontal_speed) = (Some(40.0), Some(20.0));
        scenario
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::setup::sampler::FlightSampler;
    use crate::store::scenario::root;

    #[test]
    fn a_puzzle_opens_whole_with_its_angle_turned_clockwise() {
        let puzzle = parse("4\n0 50\n2000 80\n3000 80\n6999 400\n500 2000 60 -5 750 -30 0\n").unwrap();
        let setup = FlightSampler::new(puzzle.scenario(root().unwrap(), &mut Vec::new()))
            .unwrap()
            .showcase(0)
            .unwrap();
        let (craft, pad) = (setup.first_craft(), setup.landing_frame().unwrap().target);
        assert_eq!([craft.x, craft.y, craft.vx, craft.vy, craft.angle], [500.0, 2000.0, 60.0, -5.0, 30.0]);
        assert_eq!((pad.centre.x, pad.width, setup.scenario.craft.fuel), (2500.0, 1000.0, 750.0));
        assert!(parse("3\n0 50\n2000 80\n").is_none() && parse("0 50\n2000 80\n").is_none());
    }
}
