//! Scripts for what a policy leaves alone: the guns, an airship's helm, the way down from orbit, and waiting
//! on a pad.

use super::{crossing, navigator};
use crate::math::geometry::{Point, point};
use crate::math::vectors::signed_degrees;
use crate::pilot::turn_toward;
use crate::sim::battle::shot::Launcher;
use crate::sim::battle::{Battle, captain};
use crate::sim::craft::commands::{Channel, Commands};
use crate::sim::craft::tick::{Physics, TICK_S};
use crate::sim::episode::Episode;
use crate::sim::navigation::landing_frame::LandingFrame;
use crate::sim::round::flight::RoundFlight;
use crate::sim::round::globe::Spot;
use crate::sim::setup::Destination;

/// The craft turns toward a burn this long before it.
const TURN_AHEAD_S: f64 = 20.0;
/// The share of its error of heading that it closes a second, at most.
const TURN_GAIN: f64 = 4.0;
/// A burn is at full strength within this many degrees of its heading, and fades out over as many more.
const ALIGNED_DEGREES: f64 = 15.0;
/// A little throttle while it turns keeps a burn that has begun from being taken for over.
const LEAST_THROTTLE: f64 = 0.01;
/// The craft is let go within this of being over its pad.
const DROP_ZONE_M: f64 = 40.0;
/// The airship makes for this height over the pad.
const DROP_HEIGHT_M: f64 = 220.0;
/// A weapon is chosen only if it carries this many times as far as its target is.
const REACH_MARGIN: f64 = 1.2;

/// Which scripts a policy needs.
#[derive(Debug, Clone, Copy)]
pub struct Scripted {
    pub decide_every: u32,
    /// Whether it is brought to its approach from orbit, or from another body.
    pub has_navigator: bool,
    /// It takes the helm, and lets go of a pod that the mission does not want next.
    uses: bool,
    fires: bool,
    chooses_weapon: bool,
}

impl Scripted {
    /// For a policy that gives these commands itself.
    pub fn besides(own: &[Channel], decide_every: u32, has_navigator: bool) -> Self {
        let [uses, fires, chooses_weapon] =
            [Channel::Use, Channel::Fire, Channel::Weapon].map(|channel| !own.contains(&channel));
        Self { decide_every, has_navigator, uses, fires, chooses_weapon }
    }

    /// Whether the policy only steers.
    pub fn does_all(&self) -> bool {
        self.uses && self.fires && self.chooses_weapon
    }

    /// The policy's own commands, with the scripts' added.
    pub fn complete(
        &self,
        episode: &Episode,
        destination: Option<&Destination>,
        mut own: Commands,
    ) -> Commands {
        let Some(Destination { frame, spot }) = destination else { return own };
        let mission = &episode.mission;
        // A shut throttle arms the engine again, and keeps the craft down until all is aboard.
        if mission.stand.is_some_and(|stand| !stand.is_armed || mission.stations.is_loading) && spot.is_none()
        {
            own.throttle = 0.0;
        }
        if self.uses && mission.carries_unwanted_pod(&episode.setup.scenario) {
            own.r#use = 1.0;
        }
        let Some(battle) = &episode.battle else {
            return spot.and_then(|spot| self.navigate(episode, &spot)).unwrap_or(own);
        };
        let steering = self.uses.then(|| steer_airship(battle, frame)).flatten().unwrap_or(own);
        Commands {
            fire: if self.fires { battle.craft_gun().is_on_target.into() } else { own.fire },
            weapon: if self.chooses_weapon {
                best_weapon(battle, frame)
            } else {
                chosen_weapon(battle, own.weapon)
            } as f32,
            ..steering
        }
    }

    /// Flies for as long as the craft is slung, if that needs nothing of the policy. So this much of a flight need
    /// be flown only once for a whole population. `step` flies one tick.
    pub fn sail_to_drop(&self, episode: &mut Episode, mut step: impl FnMut(&mut Episode, Commands)) {
        while self.does_all() && episode.is_slung() && episode.ending.is_none() {
            let commands = self.complete(episode, episode.destination(), Commands::default());
            for _ in 0..self.decide_every {
                if episode.ending.is_none() {
                    step(episode, commands);
                }
            }
        }
    }

    /// None where the policy flies by itself.
    fn navigate(&self, episode: &Episode, spot: &Spot) -> Option<Commands> {
        let flight = episode.round_flight().filter(|_| self.has_navigator)?;
        let (heading, throttle) = orbital_guidance(flight, spot, episode.is_parked())?;
        let physics = Physics::new(&flight.scenario, 0f32);
        let error = signed_degrees(point(flight.craft.sin, flight.craft.cos), heading);
        let gain = (1.0 / (TICK_S * f64::from(self.decide_every))).min(TURN_GAIN);
        let aligned = (2.0 - error.abs() / ALIGNED_DEGREES).clamp(LEAST_THROTTLE, 1.0);
        let turn = turn_toward(error as f32, gain as f32, &physics);
        let hold = physics.thrusters.is_some().into();
        Some(Commands { throttle: (throttle * aligned) as f32, turn, hold, ..Commands::default() }.clamped())
    }
}

/// The heading and throttle that bring the guidance law to where it can land. No heading is no turning.
fn orbital_guidance(flight: &RoundFlight, spot: &Spot, is_parked: bool) -> Option<(Point, f64)> {
    if navigator::is_needed(flight, spot) {
        let direction = navigator::direct(flight, spot).filter(|_| !is_parked)?;
        return Some((
            if direction.wait_s < TURN_AHEAD_S { direction.heading } else { Point::ZERO },
            direction.throttle,
        ));
    }
    crossing::thrust_toward(flight, spot)
        .map(|thrust| (thrust, (thrust.length() / flight.greatest_acceleration()).min(1.0)))
}

/// A policy's choice runs from 0 to 1, and is shared evenly among the weapons that the craft carries.
fn chosen_weapon(battle: &Battle, choice: f32) -> usize {
    let count = battle.craft_gun().launchers.len();
    ((choice * count as f32) as usize).min(count.saturating_sub(1))
}

/// The place of the loaded weapon that does most, or else of the next to be loaded.
fn best_weapon(battle: &Battle, frame: &LandingFrame) -> usize {
    let (gun, weapons) = (battle.craft_gun(), &frame.scenario.weapons);
    if gun.launchers.len() < 2 {
        return 0;
    }
    let range_m =
        gun.tracked.and_then(|id| battle.motion_of(id)).map_or(0.0, |(at, _)| at.distance(gun.motion.0));
    let usable = gun.launchers.iter().enumerate().filter(|(_, own)| own.reach_m > REACH_MARGIN * range_m);
    let merit = |(_, launcher): &(usize, &Launcher)| {
        let spec = &weapons[launcher.weapon];
        if launcher.is_ready() { spec.damage * f64::from(spec.count) } else { -launcher.wait_s }
    };
    usable.max_by(|a, b| merit(a).total_cmp(&merit(b))).map_or(0, |(place, _)| place)
}

/// While the craft is slung: hunts each hostile airship as a captain would, then drops the craft over its pad.
fn steer_airship(battle: &Battle, frame: &LandingFrame) -> Option<Commands> {
    let pad = frame.target.centre;
    let (ship, spec) =
        battle.carrier.map(|index| (&battle.airships[index], &frame.scenario.airships[index]))?;
    let foes = battle.hostile_airships(&frame.scenario).filter_map(|(id, _)| Some(battle.motion_of(id)?.0));
    Some(match foes.min_by(|a, b| a.distance(ship.at).total_cmp(&b.distance(ship.at))) {
        Some(foe) => captain::orders(ship, spec, Some(foe), frame).into(),
        None if (pad.x - ship.at.x).abs() < DROP_ZONE_M => Commands { r#use: 1.0, ..Commands::default() },
        None => captain::steer(ship, spec, pad + Point::Y * DROP_HEIGHT_M - ship.at, frame).into(),
    })
}
