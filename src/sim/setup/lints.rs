//! What the author of a scenario is unlikely to have meant, and shows only when flights are drawn from it.

use super::FlightSetup;
use super::sampler::FlightSampler;
use crate::math::random::{Purpose, Random};
use crate::scenario::Scenario;
use crate::sim::terrain::midpoint_displacement;

/// Where flights differ, this many are looked at.
const SAMPLES: u64 = 16;

impl FlightSampler {
    pub fn lints(&self) -> Vec<String> {
        let varies =
            self.scenario.members().any(Scenario::has_numbers_to_draw) || !self.scenario.mix.is_empty();
        let (count, when) = if varies { (SAMPLES as usize, "on some flights ") } else { (1, "") };
        let mut flights = (0..SAMPLES).filter_map(|seed| self.showcase(seed).ok()).take(count);
        let weak = flights.find_map(|flight| weak_engine(&flight, when));
        self.scenario.members().flat_map(caves_left_out).chain(weak).collect()
    }

    /// Whether two streams give one and the same flight, as far as can be seen before it is flown.
    pub fn draws_alike(&self, streams: [Random; 2]) -> bool {
        let [Ok(first), Ok(second)] = streams.map(|stream| self.draw(stream, None)) else { return false };
        let parts = |setup: &FlightSetup| {
            (setup.world(), setup.first_craft(), setup.scenario.clone(), setup.pods.clone())
        };
        let air = first.scenario.air;
        parts(&first) == parts(&second)
            && air.gusts * air.density == 0.0
            && !first.scenario.sensors.has_noise()
    }
}

fn weak_engine(flight: &FlightSetup, when: &str) -> Option<String> {
    if flight.scenario.craft.fuel == 0.0 {
        return Some(format!("{when}the tank is empty, so the engine cannot fire"));
    }
    let (push, gravity) = (flight.scenario.craft.first_acceleration(), flight.landing_frame()?.world.gravity);
    let craft = &flight.scenario.craft;
    let mut pods = (1..).zip(&flight.pods);
    if let Some((number, _)) =
        pods.find(|(_, pod)| push >= gravity && craft.thrust < (craft.full_mass() + pod.mass) * gravity)
    {
        return Some(format!("{when}the engine cannot lift pod {number} with a full tank"));
    }
    let lasting = flight.scenario.failure.filter(|failure| failure.duration.is_none());
    if push >= gravity
        && lasting.is_some_and(|failure| failure.thrust * craft.thrust < craft.dry_mass * gravity)
    {
        return Some(format!(
            "{when}the engine cannot hold the craft up once it has failed: raise `failure.thrust`, or give `failure.duration`"
        ));
    }
    (push < gravity).then(|| format!("{when}the thrust is below the craft's weight, so it cannot hover with a full tank: {push:.2} m/s² against a gravity of {gravity:.2}"))
}

fn caves_left_out(scenario: &Scenario) -> Vec<String> {
    let terrain = &scenario.terrain;
    let is_generated = !scenario.is_round() && terrain.points.is_none() && terrain.landforms.is_empty();
    if !is_generated || terrain.caves.is_empty() {
        return Vec::new();
    }
    let seeds = terrain.seed.map_or(0..SAMPLES, |seed| seed.into()..u64::from(seed) + 1);
    let (mut counts, grounds) = (vec![0; terrain.caves.len()], seeds.end - seeds.start);
    for seed in seeds {
        let (_, left_out) =
            midpoint_displacement::generate(terrain, &mut Random::stream(seed, Purpose::Ground, 0, 0));
        left_out.into_iter().for_each(|cave| counts[cave] += 1);
    }
    let told = |(cave, count): (usize, u64)| {
        let extent = if count < grounds { " of some grounds" } else { "" };
        format!(
            "cave {cave} of `terrain.caves` is left out{extent}: with its shaft it overlaps another or an end of the ground, or `terrain.segments` is too small for it"
        )
    };
    (1..).zip(counts).filter(|(_, count)| *count > 0).map(told).collect()
}
