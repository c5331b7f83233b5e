//! Whether a stage of a mission is done.

use super::battle::Battle;
use super::episode::Episode;
use super::orbit::Orbit;
use super::outcome::{Outcome, Toll};
use super::voyage::Voyage;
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
        .is_some_and(|battle| foes(battle, &episode.site.scenario, stage.silenced, stage.sunk) > 0.0)
    {
        return false;
    }
    let (mut craft, body) = (episode.craft(), stage.body_index());
    let voyage = episode.voyage().filter(|voyage| body < voyage.bodies.len());
    let is_near = |within: f64| match voyage {
        Some(voyage) => {
            let offset = craft.position() - voyage.bodies[body].at;
            voyage.globes[body].pads.iter().any(|pad| pad.offset().distance(offset) <= within)
        }
        None => episode.site.ground.pads().iter().any(|pad| pad.centre.distance(craft.position()) <= within),
    };
    if !stage.within.is_none_or(is_near) {
        return false;
    }
    if let Some(voyage) = voyage {
        craft = craft.moved(craft.position(), craft.velocity() - voyage.bodies[body].velocity);
    }
    stage.slower.is_none_or(|limit| craft.velocity().length() < limit)
        && voyage.is_none_or(|voyage| holds_on_a_round_world(stage, voyage))
}

fn foes(battle: &Battle, scenario: &Scenario, turrets: bool, airships: bool) -> f64 {
    let (on_ground, aloft) = (battle.ground_turrets(scenario), battle.hostile_airships(scenario));
    on_ground.filter(|_| turrets).chain(aloft.filter(|_| airships)).map(|(_, hull)| hull).sum()
}

pub fn toll(battle: &Battle, scenario: &Scenario) -> Toll {
    let asks = |what: fn(&StageSpec) -> bool| scenario.stages.iter().any(what);
    let full = battle.mounts[battle.mounts.len() - 1].spec.hull;
    Toll {
        damage: full - battle.craft().hull.max(0.0),
        foes: foes(battle, scenario, asks(|stage| stage.silenced), asks(|stage| stage.sunk)),
    }
}

fn holds_on_a_round_world(stage: &StageSpec, voyage: &Voyage) -> bool {
    let (body, craft) = (stage.body_index(), &voyage.craft);
    let is_in_orbit = || {
        let orbit = Orbit::new(&voyage.bodies[body], craft.position(), craft.velocity());
        let fits = |range: Option<[f64; 2]>, height: f64| {
            range.is_none_or(|[least, most]| (least..=most).contains(&height))
        };
        craft.thrust == 0.0
            && fits(stage.low, orbit.low())
            && orbit.high().is_some_and(|high| fits(stage.high, high))
    };
    let walked =
        voyage.walker.filter(|walker| walker.body == body).map_or(0.0, |walker| walker.travelled.abs());
    (!stage.is_orbital() || is_in_orbit())
        && (!stage.landed || voyage.parked.is_some_and(|berth| berth.body == body))
        && (!stage.flag || voyage.flags.iter().any(|flag| flag.body == body))
        && (!stage.aboard || voyage.walker.is_none())
        && stage.walk.is_none_or(|degrees| walked >= degrees)
}
