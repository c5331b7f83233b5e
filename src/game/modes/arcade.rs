//! One tank of fuel, spent across landings on ever harder ground.

use crate::error::Result;
use crate::game::flight::rules::{Assignment, FlightRules};
use crate::game::shell::mode::{Context, fresh_seed};
use crate::math::random::{Purpose, Random};
use crate::scenario::{Draw, Feature, PadSpec, Scenario};
use crate::scene::flight::result::Report;
use crate::scene::ui::widgets::points;
use crate::sim::mission::outcome::Outcome;
use crate::sim::recording::Recording;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::formats::persisted::ArcadeGame;
use crate::words::counted;

const TANK_KG: f64 = 2_500.0;
const MISHAP_KG: f64 = 200.0;
/// A landing on a pad earns the first for each of its multiplier, and the second if it is gentle: under
/// this share of the speed limit.
const BONUS_PER_MULTIPLIER_KG: f64 = 30.0;
const GENTLE_BONUS_KG: f64 = 50.0;
const GENTLE_SHARE: f64 = 0.5;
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
    /// The best of any game before this one, once it has had a flight.
    best_before: Option<f64>,
}

impl Arcade {
    pub fn new(seed: u64) -> Self {
        Self { seed, level: 1, flights: 0, fuel: TANK_KG, total: 0.0, assisted: false, best_before: None }
    }

    fn is_over(&self) -> bool {
        self.fuel < DREGS_KG
    }

    fn sum_up(&self, report: &mut Report, context: &mut Context) -> Result<()> {
        let (landings, best, mut place) = (self.level - 1, self.best_before.unwrap_or_default(), None);
        let game = ArcadeGame {
            points: self.total,
            landings: Some(landings),
            date: jiff::ZonedDateTime::now().date().to_string(),
        };
        let saved = context.scores.change(|scores| {
            // A best from before there was a table, or of a game that was left, keeps its place.
            if scores.arcade_games.first().map_or(0.0, |first| first.points) < best {
                scores.add_game(ArcadeGame { points: best, ..ArcadeGame::default() });
            }
            place = (!self.assisted && self.total > 0.0).then(|| scores.add_game(game)).flatten();
        });
        let row = |(index, game): (usize, &ArcadeGame)| {
            let landings = game.landings.map_or(String::new(), |count| format!("{count} landed"));
            (
                [format!("{}   {}", index + 1, points(game.points)), landings, game.date.clone()],
                place == Some(index),
            )
        };
        let verdict = match place {
            _ if self.assisted => " It was assisted, so it takes no place.",
            Some(0) => " Your best game yet!",
            _ => "",
        };
        *report = Report {
            headline: "GAME OVER".to_owned(),
            is_game_over: true,
            large: format!("{} points", points(self.total)),
            lines: vec![format!("{landings} of {} landed.{verdict}", counted(self.flights + 1, "flight"))],
            table: context.scores.arcade_games.iter().enumerate().map(row).collect(),
            ..Report::default()
        };
        saved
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
            "One tank for the whole game. Narrow pads multiply the score and give more fuel back, as does a gentle touchdown. Each landing makes the ground harder. A crash or a lost craft costs {MISHAP_KG} kg."
        );
        Ok(Assignment {
            briefing: Some(if self.flights == 0 {
                rules
            } else {
                format!("{:.0} kg of fuel left, and {} points so far.", self.fuel, points(self.total))
            }),
            has_opponent: false,
            notes: vec![format!("LEVEL {} · {} POINTS", self.level, points(self.total))],
            ..Assignment::new(
                FlightSampler::new(self.scenario()?)?.showcase(seed)?,
                seed,
                format!("Arcade, level {}", self.level),
            )
        })
    }

    fn conclude(&mut self, recording: &Recording, report: &mut Report, context: &mut Context) -> Result<()> {
        let ending = &recording.ending;
        let is_gentle = ending.speed() < GENTLE_SHARE * recording.scenario.landing.max_speed;
        let (change, line) = match ending.outcome {
            Outcome::Landed => {
                let bonus =
                    BONUS_PER_MULTIPLIER_KG * ending.multiplier + GENTLE_BONUS_KG * f64::from(is_gentle);
                (
                    bonus,
                    format!(
                        "{} earns {bonus:.0} kg of fuel.",
                        if is_gentle { "A gentle landing" } else { "The landing" }
                    ),
                )
            }
            Outcome::OffPad => (0.0, "Only a pad gives fuel.".to_owned()),
            _ => (-MISHAP_KG, format!("That costs {MISHAP_KG} kg, and adds no points.")),
        };
        self.fuel = (self.fuel - ending.craft.fuel_used + change).clamp(0.0, TANK_KG);
        // Otherwise falling twelve times would outscore flying.
        self.total += if ending.outcome.is_safe() { recording.score.total().round() } else { 0.0 };
        self.level += u32::from(ending.outcome == Outcome::Landed);
        self.assisted |= recording.assisted;
        self.best_before.get_or_insert(context.scores.arcade);
        report
            .lines
            .extend([line, format!("{} points so far, and {:.0} kg left.", points(self.total), self.fuel)]);
        let total = if self.assisted { 0.0 } else { self.total };
        let saved = context.scores.change(|scores| scores.arcade = scores.arcade.max(total));
        if self.is_over() { self.sum_up(report, context) } else { saved }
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
    use crate::store::disk::home::Home;

    #[test]
    fn a_safe_landing_off_the_pads_counts_toward_the_best_game() {
        let folder = tempfile::tempdir().unwrap();
        let (mut context, mut arcade) = (Context::new(Home::under(folder.path())), Arcade::new(5));
        let mut flight =
            Recording { assisted: false, ..Pilot::autopilot().fly(&arcade.assignment().unwrap().setup, 5) };
        flight.ending.outcome = Outcome::OffPad;
        arcade.conclude(&flight, &mut Report::default(), &mut context).unwrap();
        assert!(arcade.total > 0.0 && context.scores.arcade == arcade.total);
    }

    #[test]
    fn one_tank_lasts_for_several_landings_on_narrowing_pads_and_then_runs_out() {
        let folder = tempfile::tempdir().unwrap();
        let (mut context, mut arcade, mut widths) =
            (Context::new(Home::under(folder.path())), Arcade::new(5), Vec::new());
        let mut report = Report::default();
        context.scores.change(|scores| scores.arcade = 900.0).unwrap();
        loop {
            let (assignment, fuel) = (arcade.assignment().unwrap(), arcade.fuel);
            assert_eq!(assignment.setup.scenario.craft.fuel, fuel);
            widths.push(assignment.setup.landing_frame().unwrap().ground().pads()[0].width);
            let flight =
                Recording { assisted: false, ..Pilot::autopilot().fly(&assignment.setup, assignment.seed) };
            arcade.conclude(&flight, &mut report, &mut context).unwrap();
            assert!(flight.is_won() == (arcade.fuel > fuel - flight.ending.craft.fuel_used + 29.0));
            if arcade.is_over() {
                break;
            }
            arcade.advance().unwrap();
        }
        assert!(arcade.level > 5 && widths[0] > widths[widths.len() - 1] + 5.0, "{widths:?}");
        let table: Vec<_> =
            context.scores.arcade_games.iter().map(|game| (game.points, game.landings)).collect();
        assert_eq!(table, [(context.scores.arcade, Some(arcade.level - 1)), (900.0, None)]);
        assert!(context.scores.arcade > 10_000.0 && report.is_game_over && report.table[0].1);
    }
}
