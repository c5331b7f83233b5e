//! Whether a stage of a mission is done.

use super::battle::Battle;
use super::episode::Episode;
use super::orbit::Orbit;
use super::outcome::{Damage, Outcome};
use super::round_flight::RoundFlight;
use crate::scenario::{Scenario, StageSpec};

pub fn is_done(stage: &StageSpec, episode: &Episode) -> bool {
    let outcome = episode.ending.map(|ending| ending.outcome);
    if outcome.is_some_and(|outcome| !outcome.is_safe()) || (stage.landed && outcome != Some(Outcome::Landed))
    {
        return false;
    }
    if episode
        .battle
        .as_ref()
        .is_some_and(|battle| foes(battle, &episode.setup.scenario, stage.silenced, stage.sunk) > 0.0)
    {
        return false;
    }
    let (mut craft, body) = (episode.craft(), stage.body_index());
    let round_flight = episode.round_flight().filter(|round_flight| body < round_flight.bodies.len());
    let is_near = |within: f64| match round_flight {
        Some(round_flight) => {
            let offset = craft.position() - round_flight.bodies[body].at;
            round_flight.globes[body].pads.iter().any(|pad| pad.offset().distance(offset) <= within)
        }
        None => episode.setup.ground.pads().iter().any(|pad| pad.centre.distance(craft.position()) <= within),
    };
    if !stage.within.is_none_or(is_near) {
        return false;
    }
    if let Some(round_flight) = round_flight {
        craft = craft.moved(craft.position(), craft.velocity() - round_flight.bodies[body].velocity);
    }
    stage.slower.is_none_or(|limit| craft.velocity().length() < limit)
        && round_flight.is_none_or(|round_flight| holds_on_a_round_world(stage, round_flight))
}

fn foes(battle: &Battle, scenario: &Scenario, turrets: bool, airships: bool) -> f64 {
    let (on_ground, aloft) = (battle.ground_turrets(scenario), battle.hostile_airships(scenario));
    on_ground.filter(|_| turrets).chain(aloft.filter(|_| airships)).map(|(_, hull)| hull).sum()
}

pub fn damage(battle: &Battle, scenario: &Scenario) -> Damage {
    let asks = |what: fn(&StageSpec) -> bool| scenario.stages.iter().any(what);
    let full = battle.mounts[battle.mounts.len() - 1].spec.hull;
    Damage {
        damage: full - battle.craft().hull.max(0.0),
        foes: foes(battle, scenario, asks(|stage| stage.silenced), asks(|stage| stage.sunk)),
    }
}

fn holds_on_a_round_world(stage: &StageSpec, round_flight: &RoundFlight) -> bool {
    let (body, craft) = (stage.body_index(), &round_flight.craft);
    let is_in_orbit = || {
        let orbit = Orbit::new(&round_flight.bodies[body], craft.position(), craft.velocity());
        let fits = |range: Option<[f64; 2]>, height: f64| {
            range.is_none_or(|[least, most]| (least..=most).contains(&height))
        };
        craft.thrust == 0.0
            && fits(stage.low, orbit.low())
            && orbit.high().is_some_and(|high| fits(stage.high, high))
    };
    let walked =
        round_flight.walker.filter(|walker| walker.body == body).map_or(0.0, |walker| walker.travelled.abs());
    (!stage.is_orbital() || is_in_orbit())
        && (!stage.landed || round_flight.parked.is_some_and(|resting| resting.body == body))
        && (!stage.flag || round_flight.flags.iter().any(|flag| flag.body == body))
        && (!stage.aboard || round_flight.walker.is_none())
        && stage.walk.is_none_or(|degrees| walked >= degrees)
}
