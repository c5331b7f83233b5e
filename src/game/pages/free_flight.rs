//! Setting up a free flight: the scenario, its seed and who flies.

use std::path::PathBuf;

use super::scenario_picker::ScenarioPicker;
use crate::error::Result;
use crate::game::lab::Lab;
use crate::game::shell::menu::{Item, Page, PageMode, Step};
use crate::game::shell::mode::{Context, Next, fresh_seed};
use crate::game::shell::opening;
use crate::store;
use crate::store::disk::listing;
use crate::store::formats::pilot::OwnFlight;
use crate::strokes::Canvas;
use crate::train::config::RunConfig;
use crate::train::config::settings::Request;
use crate::train::execution::executor::Executor;

struct Setup {
    scenario: ScenarioPicker,
    seed: u64,
    /// The first is the player.
    pilots: Vec<PathBuf>,
    pilot: usize,
    /// The chosen pilot is no use on any other flight. Choosing a seed forgets this.
    own_flight: Option<OwnFlight>,
}

enum Row {
    Fly,
    Scenario,
    Seed,
    Pilot,
    Evolve,
}

pub fn open(context: &Context) -> Next {
    let stored = [context.home.pilots(), context.home.runs()].map(|folder| listing::newest_first(&folder));
    let pilots = ["you", "champion", "explorer", "fighter", "specialist", "autopilot"]
        .map(PathBuf::from)
        .into_iter()
        .chain(stored.concat())
        .collect();
    PageMode::open(
        Setup {
            scenario: ScenarioPicker::new(None, context),
            seed: fresh_seed(),
            pilots,
            pilot: 0,
            own_flight: None,
        },
        0,
    )
}

impl Setup {
    fn seed(&self) -> u64 {
        let name = self.scenario.sampler.as_ref().map(|sampler| &sampler.scenario.name).ok();
        self.own_flight.as_ref().filter(|own| Some(&own.scenario) == name).map_or(self.seed, |own| own.seed)
    }
}

impl Page for Setup {
    type Action = Row;

    fn name(&self) -> &'static str {
        "free flight"
    }

    fn heading(&self, _context: &Context) -> [String; 2] {
        ["FREE FLIGHT", "Or drop a scenario or a profile on the window."].map(str::to_owned)
    }

    fn items(&self, _context: &Context) -> Vec<Item<Row>> {
        let pilot_hint = match &self.own_flight {
            Some(OwnFlight { scenario, seed }) => {
                format!("It was evolved for one flight: {scenario}, seed {seed}.")
            }
            None => "You can take the controls from any of them in flight.".to_owned(),
        };
        vec![
            Item::new(Row::Fly, "Fly", ""),
            self.scenario.item(Row::Scenario),
            Item::new(Row::Seed, "Seed", "Chooses the ground and the start. Type one, or Enter draws one.")
                .adjustable(self.seed()),
            Item::new(Row::Pilot, "Pilot", pilot_hint)
                .adjustable(self.pilots[self.pilot].file_stem().unwrap_or_default().display()),
            Item::new(Row::Evolve, "Watch evolution on it", ""),
        ]
    }

    fn choose(&mut self, row: Row, step: Step, context: &mut Context) -> Result<Next> {
        match row {
            Row::Scenario => self.scenario.step(step),
            Row::Seed => (self.seed, self.own_flight) = (step.seed(self.seed()), None),
            Row::Pilot => {
                self.pilot = step.around(self.pilot, self.pilots.len());
                // A pilot that cannot be read says why when it is flown.
                let saved = store::formats::pilot::open(&self.pilots[self.pilot]).ok();
                self.own_flight = saved.filter(|_| self.pilot > 0).and_then(|saved| saved.own_flight);
            }
            Row::Fly => {
                let pilot = (self.pilot > 0)
                    .then(|| store::formats::pilot::load(&self.pilots[self.pilot]))
                    .transpose()?;
                return opening::fly(self.scenario.sampler.clone()?, self.seed(), pilot, context)
                    .map(Next::Push);
            }
            Row::Evolve => {
                let config = RunConfig::new(
                    &self.scenario.sampler.clone()?.scenario,
                    &Request { seed: Some(self.seed()), ..Request::default() },
                )?;
                return Ok(Next::push(Lab::start(
                    config,
                    Default::default(),
                    None,
                    Executor::new(None)?,
                    context,
                )?));
            }
        }
        Ok(Next::Stay)
    }

    fn draw_aside(&mut self, _row: Row, canvas: &mut Canvas, context: &Context) {
        self.scenario.draw(self.seed(), canvas, context);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::disk::home;
    use crate::store::formats::pilot::SavedPilot;

    #[test]
    fn a_plan_brings_its_own_seed_until_another_is_chosen() {
        let folder = tempfile::tempdir().unwrap();
        let mut context = Context::new(home::Home::under(folder.path()));
        let own_flight = Some(OwnFlight { scenario: "scatter".to_owned(), seed: 7 });
        let saved = SavedPilot { own_flight, ..store::formats::pilot::open("specialist").unwrap() };
        let pilots = vec!["you".into(), folder.path().join("plan.json")];
        std::fs::write(&pilots[1], saved.to_json()).unwrap();
        let scenario = ScenarioPicker::new(store::scenario::builtin("scatter").ok(), &context);
        let mut setup = Setup { scenario, seed: 50, pilots, pilot: 0, own_flight: None };
        let seeds = [Row::Pilot, Row::Pilot, Row::Pilot, Row::Seed].map(|row| {
            setup.choose(row, Step::More, &mut context).unwrap();
            setup.seed()
        });
        assert_eq!(seeds, [7, 50, 7, 8]);
    }
}
