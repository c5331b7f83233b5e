//! A pilot at the controls of one flight.

use std::sync::Arc;

use super::guidance::Law;
use super::surroundings::{Flights, Surroundings};
use super::view::{FlightConstants, View};
use super::{Design, Pilot, Policy, combat, crossing, navigator, turn_toward};
use crate::math::geometry::{Point, point};
use crate::math::vectors::signed_degrees;
use crate::sim::approach::Approach;
use crate::sim::commands::Commands;
use crate::sim::episode::{Episode, State};
use crate::sim::flat_flight::FlatFlight;
use crate::sim::globe::Spot;
use crate::sim::ground::Pad;
use crate::sim::round_flight::RoundFlight;
use crate::sim::round_setup::RoundTarget;
use crate::sim::round_world::apparent_gravity;
use crate::sim::setup::FlightSetup;
use crate::sim::tick::{Craft, Physics, TICK_S};
use crate::sim::world::World;

/// The craft turns toward a burn this long before it.
const TURN_AHEAD_S: f64 = 20.0;
/// The share of its error of heading that it closes a second, at most.
const TURN_GAIN: f64 = 4.0;
/// A burn is at full strength within this many degrees of its heading, and fades out over as many more.
const ALIGNED_DEGREES: f64 = 15.0;
/// A little throttle while it turns keeps a burn that has begun from being taken for over.
const LEAST_THROTTLE: f64 = 0.01;

/// It shows its pilot an `Episode` as the same `View` that lanes build, and holds each decision until the next.
#[derive(Debug, Clone)]
pub struct Controller {
    pub pilot: Arc<Pilot>,
    /// A network's inputs, hidden values and outputs at its last decision.
    pub neurons: Vec<f32>,
    /// As it last saw them.
    pub surroundings: Surroundings<f32>,
    /// Where it is bound on a round world.
    pub spot: Option<Spot>,
    /// None with nowhere to land.
    approach: Option<(Arc<Approach>, FlightConstants<f32>)>,
    held: Option<Commands>,
}

impl Controller {
    fn on(mut pilot: Arc<Pilot>, approach: Option<Arc<Approach>>, spot: Option<Spot>) -> Self {
        if let Some(design) = spot.and_then(|_| pilot.design.for_round_ground()) {
            Arc::make_mut(&mut pilot).design = design;
        }
        let approach = approach.map(|approach| (approach.clone(), FlightConstants::new(&approach)));
        Self {
            neurons: vec![0.0; pilot.design.neuron_count()],
            surroundings: Surroundings::filled(0.0),
            pilot,
            spot,
            approach,
            held: None,
        }
    }

    /// From the start of a flight, for its own target.
    pub fn new(pilot: Arc<Pilot>, setup: &FlightSetup) -> Self {
        Self::on(pilot, setup.approach().cloned(), setup.spot())
    }

    /// From the middle of a flight, for the mission's pad or the one that the craft is drifting toward.
    pub fn taking_over(pilot: Arc<Pilot>, episode: &Episode) -> Self {
        match &episode.state {
            State::Flat(flight) => Self::bound_for_pad(
                pilot,
                &flight.approach,
                flight.approach.world.natural_target(&episode.craft()),
            ),
            State::Round(flight) => match flight.world.goal(episode.stage(), flight.craft.position()) {
                Some(spot) => Self::bound_for_spot(pilot, flight, spot),
                None => Self::on(pilot, None, None),
            },
        }
    }

    pub fn bound_for_pad(pilot: Arc<Pilot>, approach: &Approach, pad: Pad) -> Self {
        Self::on(pilot, Some(Arc::new(approach.bound_for(pad))), None)
    }

    pub fn bound_for_spot(pilot: Arc<Pilot>, flight: &RoundFlight, spot: Spot) -> Self {
        let target = RoundTarget::new(flight.scenario.clone(), &flight.world, &flight.craft, spot);
        Self::on(pilot, Some(target.approach), Some(spot))
    }

    /// Where it is bound, in the flight's world at some instant.
    pub fn target_in(&self, world: &World) -> Option<Point> {
        let on_body = world.round().zip(self.spot).map(|(world, spot)| world.place(&spot));
        on_body.or(self.approach.as_ref().map(|(approach, _)| approach.target.centre))
    }

    pub fn commands(&mut self, episode: &Episode) -> Commands {
        if let Some(held) =
            self.held.filter(|_| !episode.ticks().is_multiple_of(self.pilot.design.decide_every))
        {
            return held;
        }
        self.decide_now(episode)
    }

    /// Whether or not a decision is due.
    pub fn decide_now(&mut self, episode: &Episode) -> Commands {
        let commands = match (&episode.state, self.spot) {
            (State::Flat(flight), _) => self.decide_over_flat_ground(flight),
            (State::Round(flight), Some(spot)) => self.decide_among_bodies(flight, &spot),
            (State::Round(_), None) => Commands::default(),
        };
        *self.held.insert(commands)
    }

    fn decide(&mut self, craft: &Craft<f32>, physics: &Physics<f32>) -> Commands {
        let Some((approach, constants)) = &self.approach else { return Commands::default() };
        let Pilot { design, genes } = &*self.pilot;
        let ground_below = &design.ground_below(approach, constants, craft.x, craft.y);
        self.surroundings.look(
            design.sight(),
            &Flights { live: 1, craft, constants, physics, approach_of: |_| &**approach },
        );
        design
            .decide(
                genes,
                &View { craft, constants, ground_below, surroundings: &self.surroundings, physics },
                &mut self.neurons,
            )
            .into()
    }

    fn decide_over_flat_ground(
        &mut self,
        FlatFlight { craft, physics, battle, approach, .. }: &FlatFlight,
    ) -> Commands {
        let Some(battle) = battle else { return self.decide(craft, physics) };
        let craft = Craft { ticks: combat::pilots_clock(battle, craft.ticks), ..*craft };
        let own_approach = self.approach.as_ref().map_or(approach, |(own, _)| own);
        let steering =
            combat::steer_airship(battle, own_approach).unwrap_or_else(|| self.decide(&craft, physics));
        combat::work_guns(battle, approach, steering)
    }

    fn decide_among_bodies(&mut self, flight: &RoundFlight, spot: &Spot) -> Commands {
        let RoundFlight { craft, world, scenario, .. } = flight;
        let mut physics = Physics::new(scenario, 0f32);
        if let Some(commands) = self.pilot.design.navigate(flight, spot, &physics) {
            return commands;
        }
        let unrolled = world.unrolled(craft, spot);
        physics.gravity = apparent_gravity(&world.bodies, spot.body, craft.position(), unrolled.vx) as f32;
        self.decide(&unrolled.map(|value| value as f32), &physics)
    }
}

impl Design {
    /// What flies in its place on a round world, if it does not itself. Round ground has no roofs, and the
    /// weightlessness of orbit is not weak gravity.
    pub fn for_round_ground(&self) -> Option<Self> {
        (self.policy == Policy::Gains(Law::Routed))
            .then_some(Self { policy: Policy::Gains(Law::OpenSky), ..*self })
    }

    /// Whether it is brought to its approach from orbit, or from another body.
    pub fn has_navigator(&self) -> bool {
        matches!(self.policy, Policy::Gains(_))
    }

    /// None where the pilot flies by itself.
    pub fn navigate(&self, flight: &RoundFlight, spot: &Spot, physics: &Physics<f32>) -> Option<Commands> {
        let (heading, throttle) = self.has_navigator().then(|| orbital_guidance(flight, spot))??;
        let error = signed_degrees(point(flight.craft.sin, flight.craft.cos), heading);
        let gain = (1.0 / (TICK_S * f64::from(self.decide_every))).min(TURN_GAIN);
        let aligned = (2.0 - error.abs() / ALIGNED_DEGREES).clamp(LEAST_THROTTLE, 1.0);
        let (turn, hold) =
            (turn_toward(error as f32, gain as f32, physics), physics.thrusters.is_some().into());
        Some(Commands { throttle: (throttle * aligned) as f32, turn, hold, ..Commands::default() })
    }
}

/// The heading and throttle that bring the guidance law to where it can land. No heading is no turning.
fn orbital_guidance(flight: &RoundFlight, spot: &Spot) -> Option<(Point, f64)> {
    if navigator::is_needed(flight, spot) {
        let direction = navigator::direct(flight, spot)?;
        return Some((
            if direction.wait_s < TURN_AHEAD_S { direction.heading } else { Point::ZERO },
            direction.throttle,
        ));
    }
    crossing::thrust_toward(flight, spot)
        .map(|thrust| (thrust, (thrust.length() / flight.greatest_acceleration()).min(1.0)))
}
