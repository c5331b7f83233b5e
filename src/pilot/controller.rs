//! A pilot at the controls of one flight.

use std::sync::Arc;

use super::view::{FlightConstants, View};
use super::{Pilot, Policy, combat, crossing, navigator, turn_toward};
use crate::math::geometry::{Point, point};
use crate::math::vectors::signed_degrees;
use crate::sim::commands::Commands;
use crate::sim::episode::{Episode, State};
use crate::sim::globe::Spot;
use crate::sim::ground::Pad;
use crate::sim::round_flight::RoundFlight;
use crate::sim::setup::FlightSetup;
use crate::sim::system::{System, unrolled};
use crate::sim::tick::{Craft, Physics, TICK_S};

/// The craft turns toward a burn this long before it.
const TURN_AHEAD_S: f64 = 20.0;

#[derive(Debug, Clone)]
pub struct Controller {
    pub pilot: Arc<Pilot>,
    /// On the site's ground.
    pub target: Pad,
    pub neurons: Vec<f32>,
    setup: Arc<FlightSetup>,
    constants: FlightConstants<f32>,
    held: Option<Commands>,
}

impl Controller {
    pub fn new(pilot: Arc<Pilot>, setup: &Arc<FlightSetup>, target: Pad) -> Self {
        let neurons = vec![0.0; pilot.design.neuron_count()];
        Self {
            pilot,
            target,
            neurons,
            setup: setup.clone(),
            constants: FlightConstants::new(setup, &target),
            held: None,
        }
    }

    /// From the middle of a voyage, with a chart of its own.
    pub fn bound_for(
        pilot: Arc<Pilot>,
        episode: &Episode,
        round_flight: &RoundFlight,
        target: Option<Spot>,
    ) -> Self {
        let system = System {
            globes: round_flight.globes.clone(),
            bodies: round_flight.bodies.clone(),
            craft: round_flight.craft,
            target,
        };
        let setup = Arc::new(FlightSetup::round(episode.setup.scenario.clone(), system));
        Self::new(pilot, &setup, setup.target)
    }

    /// Where it is bound on a round world.
    pub fn spot(&self) -> Option<Spot> {
        self.setup.system.as_ref()?.target
    }

    pub fn commands(&mut self, episode: &Episode) -> Commands {
        if let Some(held) =
            self.held.filter(|_| !episode.ticks().is_multiple_of(self.pilot.design.decide_every))
        {
            return held;
        }
        let commands = match (&episode.state, self.spot()) {
            (State::Flat(craft), _) => match &episode.battle {
                None => self.decide(craft, &episode.physics),
                Some(battle) => {
                    // A plan's clock starts when the craft is let go.
                    let craft = Craft { ticks: craft.ticks - battle.free_since as f32, ..*craft };
                    let at_helm = combat::steer_airship(battle, &episode.setup, self.target.centre);
                    combat::work_guns(
                        battle,
                        &episode.setup,
                        at_helm.unwrap_or_else(|| self.decide(&craft, &episode.physics)),
                    )
                }
            },
            (State::Round(round_flight), Some(spot)) => {
                self.decide_on_chart(round_flight, &spot, episode.physics)
            }
            (State::Round(_), None) => Commands::default(),
        };
        *self.held.insert(commands)
    }

    fn decide(&mut self, craft: &Craft<f32>, physics: &Physics<f32>) -> Commands {
        let Pilot { design, genes } = &*self.pilot;
        let ground_below = design.ground_below(&self.setup, &self.constants, craft.x, craft.y);
        let view = View { craft, constants: &self.constants, ground_below: &ground_below, physics };
        design.decide(genes, &view, &mut self.neurons).into()
    }

    fn decide_on_chart(
        &mut self,
        round_flight: &RoundFlight,
        spot: &Spot,
        mut physics: Physics<f32>,
    ) -> Commands {
        let (craft, design) = (&round_flight.craft, &self.pilot.design);
        if let Some((heading, throttle)) =
            (design.policy == Policy::Gains).then(|| far_out(round_flight, spot)).flatten()
        {
            let error = signed_degrees(point(craft.sin, craft.cos), heading);
            let gain = (1.0 / (TICK_S * f64::from(design.decide_every))).min(4.0);
            // A whisper of throttle while it turns keeps a burn that has begun from being taken for over.
            let aligned = (2.0 - error.abs() / 15.0).clamp(0.01, 1.0);
            let (turn, hold) =
                (turn_toward(error as f32, gain as f32, &physics), physics.thrusters.is_some().into());
            return Commands { throttle: (throttle * aligned) as f32, turn, hold, ..Commands::default() };
        }
        let (chart, offset) = (
            unrolled(craft, &round_flight.bodies[spot.body], spot),
            craft.position() - round_flight.bodies[spot.body].at,
        );
        let pull =
            -round_flight.pull_relative_to(spot.body, craft.position()).dot(offset.normalize_or_zero());
        physics.gravity = (pull - chart.vx * chart.vx / offset.length().max(1e-9)) as f32;
        self.decide(&chart.map(|value| value as f32), &physics)
    }
}

/// The heading and throttle that bring the guidance law to where it can land. No heading is no turning.
fn far_out(round_flight: &RoundFlight, spot: &Spot) -> Option<(Point, f64)> {
    if navigator::is_needed(round_flight, spot) {
        let direction = navigator::direct(round_flight, spot)?;
        return Some((
            if direction.wait_s < TURN_AHEAD_S { direction.heading } else { Point::ZERO },
            direction.throttle,
        ));
    }
    crossing::thrust_toward(round_flight, spot)
        .map(|thrust| (thrust, (thrust.length() / round_flight.push()).min(1.0)))
}
