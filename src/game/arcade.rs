//! One tank of fuel, spent across landings on ever harder ground.

use super::flight::rules::{Assignment, FlightRules};
use super::mode::{Context, fresh_seed};
use crate::error::Result;
use crate::math::random::{Purpose, Random};
use crate::scenario::{Draw, Feature, PadSpec, Scenario};
use crate::sim::outcome::Outcome;
use crate::sim::recording::Recording;
use crate::sim::sampler::FlightSampler;
use crate::store;

const TANK_KG: f64 = 2_500.0;
const MISHAP_KG: f64 = 200.0;
/// With less than this there is no landing to be had, and the game is over.
const DREGS_KG: f64 = 60.0;

pub struct Arcade {
    seed: u64,
    /// Rises with each landing on a pad.
    level: u32,
    flights: u64,
    fuel: f64,
    total: f64,
    assisted: bool,
}

impl Arcade {
    pub fn new(seed: u64) -> Self {
        Self { seed, level: 1, flights: 0, fuel: TANK_KG, total: 0.0, assisted: false }
    }

    fn is_over(&self) -> bool {
        self.fuel < DREGS_KG
    }

    fn scenario(&self) -> Result<Scenario> {
        let mut scenario = Scenario::clone(&store::scenario::builtin("classic")?.scenario);
        let hardness = 1.0 - 0.8f64.powi(self.level as i32 - 1);
        let mut random = Random::stream(self.seed, Purpose::Ground, 2, self.flights);
        // The narrower a pad the more it pays, and the roughest ground lies around the narrowest.
        let first = random.index(3);
        let pads = [(28.0, 1.0), (18.0, 2.0), (11.0, 5.0)].into_iter().enumerate().map(
            |(index, (width, multiplier))| {
                let x = 150.0 * (((first + index) % 3) as f64 - 1.0) + random.range(-20.0, 20.0);
                PadSpec {
                    width: Draw::Fixed((width * (1.0 - 0.45 * hardness)).round()),
                    multiplier,
                    ..PadSpec::at(x)
                }
            },
        );
        let pads: Vec<PadSpec> = pads.collect();
        let feature = |x: f64, width: f64, height: f64| Feature {
            x: Draw::Fixed(x),
            width: Draw::Fixed(width),
            height: Draw::Uniform([0.6 * height + 1.0, height + 1.0]),
        };
        scenario.terrain.craters = vec![feature(pads[2].x.middle(), 120.0, 55.0 * hardness)];
        scenario.terrain.mountains =
            [-260.0, -75.0, 75.0, 260.0].map(|x| feature(x, 110.0, 100.0 * hardness)).to_vec();
        (scenario.terrain.segments, scenario.terrain.roughness, scenario.terrain.pads) =
            (160, 0.5 + 0.15 * hardness, Some(pads));
        let drift = 3.0 + 7.0 * hardness;
        (scenario.start.x, scenario.start.vx) =
            (Draw::Uniform([-120.0, 120.0]), Draw::Uniform([-drift, drift]));
        scenario.start.y = Some(Draw::Fixed(160.0 + 90.0 * hardness));
        (scenario.name, scenario.craft.dry_mass, scenario.craft.fuel) =
            ("arcade".to_owned(), 12_500.0, self.fuel);
        Ok(scenario)
    }
}

impl FlightRules for Arcade {
    fn assignment(&self) -> Result<Assignment> {
        let seed = self.seed + self.flights;
        let rules = format!(
            "One tank for the whole game. Narrow pads multiply the score, and each landing makes the ground harder. A crash or a lost craft costs {MISHAP_KG} kg."
        );
        Ok(Assignment {
            briefing: Some(if self.flights == 0 {
                rules
            } else {
                format!("{:.0} kg of fuel left, and {:.0} points so far.", self.fuel, self.total)
            }),
            notes: vec![format!("LEVEL {} · {:.0} POINTS", self.level, self.total)],
            ..Assignment::new(
                FlightSampler::new(self.scenario()?)?.showcase(seed)?,
                seed,
                format!("Arcade, level {}", self.level),
            )
        })
    }

    fn conclude(&mut self, recording: &Recording, context: &mut Context) -> Result<Vec<String>> {
        let outcome = recording.ending.outcome;
        self.fuel =
            (self.fuel - recording.ending.craft.fuel_used - if outcome.is_safe() { 0.0 } else { MISHAP_KG })
                .max(0.0);
        // Otherwise falling twelve times would outscore flying.
        self.total += if outcome.is_safe() { recording.score.total() } else { 0.0 };
        self.level += u32::from(outcome == Outcome::Landed);
        self.assisted |= recording.assisted;
        let (total, best) = (self.total, context.scores.arcade);
        if outcome.is_safe() && !self.assisted {
            context.scores.change(|scores| scores.arcade = scores.arcade.max(total))?;
        }
        let mut remarks = vec![match self.is_over() {
            true => format!("GAME OVER with {total:.0} points."),
            false => format!("{total:.0} points so far, and {:.0} kg left.", self.fuel),
        }];
        remarks.extend((context.scores.arcade > best).then(|| "Your best game yet.".to_owned()));
        remarks
            .extend((!outcome.is_safe()).then(|| format!("That costs {MISHAP_KG} kg, and adds no points.")));
        Ok(remarks)
    }

    fn can_retry(&self) -> bool {
        false
    }

    fn onward(&self, is_over: bool, _context: &Context) -> Option<&'static str> {
        is_over.then_some(if self.is_over() { "New game" } else { "Fly on" })
    }

    fn advance(&mut self) -> Result<()> {
        self.flights += 1;
        if self.is_over() {
            *self = Self::new(fresh_seed());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pilot::Pilot;
    use crate::store::home::Home;

    #[test]
    fn a_safe_landing_off_the_pads_counts_toward_the_best_game() {
        let folder = tempfile::tempdir().unwrap();
        let (mut context, mut arcade) = (Context::new(Home::under(folder.path())), Arcade::new(5));
        let mut flight =
            Recording { assisted: false, ..Pilot::autopilot().fly(&arcade.assignment().unwrap().setup, 5) };
        flight.ending.outcome = Outcome::OffPad;
        arcade.conclude(&flight, &mut context).unwrap();
        assert!(arcade.total > 0.0 && context.scores.arcade == arcade.total);
    }

    #[test]
    fn one_tank_lasts_for_several_landings_on_narrowing_pads_and_then_runs_out() {
        let folder = tempfile::tempdir().unwrap();
        let (mut context, mut arcade, mut widths) =
            (Context::new(Home::under(folder.path())), Arcade::new(5), Vec::new());
        loop {
            let (assignment, fuel) = (arcade.assignment().unwrap(), arcade.fuel);
            assert_eq!(assignment.setup.scenario.craft.fuel, fuel);
            widths.push(assignment.setup.approach().unwrap().ground().pads()[0].width);
            let flight =
                Recording { assisted: false, ..Pilot::autopilot().fly(&assignment.setup, assignment.seed) };
            arcade.conclude(&flight, &mut context).unwrap();
            assert!(arcade.fuel < fuel);
            if arcade.is_over() {
                break;
            }
            arcade.advance().unwrap();
        }
        assert!(arcade.level > 5 && widths[0] > widths[widths.len() - 1] + 5.0, "{widths:?}");
        assert!(context.scores.arcade > 10_000.0);
    }
}
