//! A pilot at the controls of one flight.

use std::sync::Arc;

use super::scripted::Scripted;
use crate::pilot::Pilot;
use crate::pilot::senses::sensors::Sensors;
use crate::sim::craft::commands::Commands;
use crate::sim::episode::{Episode, Until};
use crate::sim::setup::{Destination, FlightSetup};

/// It senses an `Episode`, asks its pilot, and holds each decision until the next.
#[derive(Debug, Clone)]
pub struct Controller {
    pub pilot: Arc<Pilot>,
    /// A network's inputs, hidden values and outputs at its last decision.
    pub neurons: Vec<f32>,
    pub sensors: Sensors<f32>,
    /// There is none with nowhere to land.
    pub destination: Option<Destination>,
    /// Whether its destination moves on with the flight's own.
    follows_mission: bool,
    scripted: Scripted,
    held: Option<Commands>,
}

impl Controller {
    /// From the start of a flight, for its own destinations.
    pub fn new(pilot: Arc<Pilot>, setup: &FlightSetup) -> Self {
        Self { follows_mission: true, ..Self::bound_for(pilot, setup.destination.clone()) }
    }

    /// From the middle of a flight, for the mission's pad or the one that the craft is drifting toward.
    pub fn taking_over(pilot: Arc<Pilot>, episode: &Episode) -> Self {
        match episode.setup.scenario.is_mission() {
            true => Self::new(pilot, &episode.setup),
            false => Self::bound_for(pilot, episode.destination_from_here()),
        }
    }

    pub fn bound_for(mut pilot: Arc<Pilot>, destination: Option<Destination>) -> Self {
        let spot = destination.as_ref().and_then(|destination| destination.spot);
        if let Some(spec) = spot.and_then(|_| pilot.spec.for_round_ground()) {
            Arc::make_mut(&mut pilot).spec = spec;
        }
        Self {
            neurons: vec![0.0; pilot.spec.neuron_count()],
            sensors: Sensors::new(pilot.spec.sensors(), 0.0),
            scripted: pilot.spec.scripted(),
            pilot,
            destination,
            follows_mission: false,
            held: None,
        }
    }

    /// Whether it goes on by itself after a landing that leaves stages to do.
    pub fn flies_on(&self) -> bool {
        self.follows_mission && self.pilot.spec.sensors().until() == Until::LastStage
    }

    pub fn commands(&mut self, episode: &Episode) -> Commands {
        let Pilot { spec, genes } = &*self.pilot;
        if let Some(held) = self.held.filter(|_| !episode.ticks().is_multiple_of(spec.decide_every)) {
            return held;
        }
        if self.follows_mission {
            self.destination = episode.destination().cloned();
        }
        let Some(destination) = &self.destination else { return Commands::default() };
        let own = self.sensors.read(episode, destination, |view| spec.decide(genes, view, &mut self.neurons));
        *self.held.insert(self.scripted.complete(episode, Some(destination), own))
    }
}
