//! A flight file as a challenge: to be raced on its own ground, once it has been seen to be a real flight.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result, refuse};
use crate::game::flight::rivals::Rival;
use crate::game::flight::rules::{Assignment, FlightRules};
use crate::run::verification::fly_again;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::store;

pub struct Challenge {
    setup: Arc<FlightSetup>,
    rival: Rival,
}

impl Challenge {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(&store::formats::flight::load(path)?).map_err(|error| error.at(path.display()))
    }

    /// Flies its commands again, and refuses it unless they give the same flight.
    pub fn new(claimed: &Recording) -> Result<Self> {
        let altered = |how: String| {
            Error::input(format!(
                "cannot be raced, since it has been altered or was flown with other physics: {how}"
            ))
        };
        if claimed.scenario.world.sandbox {
            refuse!("cannot be raced, since it is from the sandbox");
        }
        let (setup, flown) = fly_again(claimed).map_err(altered)?;
        Ok(Self { setup, rival: Rival::new("challenger", flown) })
    }
}

impl FlightRules for Challenge {
    fn assignment(&self) -> Result<Assignment> {
        let (flight, scenario) = (&self.rival.flight, &self.setup.scenario);
        let who = if flight.assisted { "With help, the challenger" } else { "The challenger" };
        let task = match flight.is_won() {
            true if scenario.is_mission() => {
                format!("{who} finished {}. Finish {}.", flight.spending(), scenario.judged_by.better())
            }
            false if scenario.is_mission() => format!("{who} did not finish the mission. Finish it to win."),
            true => format!("{who} landed {}. Land {}.", flight.spending(), scenario.judged_by.better()),
            false => format!("{who} did not land it. Any landing wins."),
        };
        Ok(Assignment {
            briefing: Some(format!("{task}\nThat flight was checked by flying its commands again.")),
            record: flight.episode.is_none().then(|| store::scenario::record_key::of(scenario, flight.seed)),
            rival: Some(self.rival.clone().raced_in("CHALLENGE")),
            ..Assignment::new(self.setup.clone(), flight.seed, format!("Challenge: {}", scenario.name))
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::pilot::Pilot;
    use crate::run::verification::stream_of;
    use crate::store::scenario::builtin;

    fn opened(flight: &Recording, change: impl FnOnce(&mut Value)) -> Result<Challenge> {
        let (folder, mut bytes) = (tempfile::tempdir().unwrap(), Vec::new());
        store::formats::flight::write(&mut bytes, flight).unwrap();
        let mut file = serde_json::from_slice(&bytes).unwrap();
        change(&mut file);
        std::fs::write(folder.path().join("a.flight"), file.to_string()).unwrap();
        Challenge::open(&folder.path().join("a.flight"))
    }

    #[test]
    fn real_flights_of_every_kind_are_accepted_and_so_are_the_releases() {
        for name in ["wilds", "mars-gale", "scatter", "the-helm", "tiny-moon"] {
            for episode in [None, Some(3)] {
                let mut setup = builtin(name).unwrap().draw(stream_of(4, episode), None).unwrap();
                setup.traits.episode = episode;
                let flight = Pilot::autopilot().fly(&Arc::new(setup), 4);
                assert_eq!(opened(&flight, |_| {}).unwrap().rival.flight.ending, flight.ending, "{name}");
            }
        }
        for name in ["flat", "round", "battle"] {
            Challenge::open(Path::new(&format!(
                "{}/tests/formats/1/{name}.flight",
                env!("CARGO_MANIFEST_DIR")
            )))
            .unwrap();
        }
    }

    #[test]
    fn an_altered_flight_is_refused_with_what_gave_it_away() {
        let flight = Pilot::autopilot().fly(&Arc::new(builtin("crosswise").unwrap().showcase(0).unwrap()), 0);
        for (pointer, value, said) in [
            ("/legs/0/score/1", 999.0, "but its commands give landed"),
            ("/legs/0/craft/rows/0/7", 1.0, "it says landed on 1.00 kg"),
            ("/scenario/craft/thrust", 5e4, "but its commands give"),
            ("/craft/rows/300/2", 0.0, "from 6.00 s on"),
            ("/ground/flat/points/3/1", 77.0, "its ground is not"),
        ] {
            let error = opened(&flight, |file| *file.pointer_mut(pointer).unwrap() = value.into())
                .err()
                .unwrap()
                .to_string();
            assert!(error.contains("a.flight: cannot be raced") && error.contains(said), "{error}");
        }
    }
}
