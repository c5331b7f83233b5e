//! What the author of a scenario is unlikely to have meant, and shows only when flights are drawn from it.

use super::FlightSetup;
use super::sampler::FlightSampler;
use crate::math::geometry::Point;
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
        let flights: Vec<_> = (0..SAMPLES).filter_map(|seed| self.showcase(seed).ok()).take(count).collect();
        let found =
            [weak_engine, buried_gate].map(|lint| flights.iter().find_map(|flight| lint(flight, when)));
        self.scenario.members().flat_map(caves_left_out).chain(found.into_iter().flatten()).collect()
    }

    /// Whether the seed changes the flight.
    pub fn has_other_flights(&self) -> bool {
        !self.draws_alike([1, 2].map(Self::showcase_stream))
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
    let lasting = flight
        .scenario
        .failure
        .filter(|failure| failure.duration.is_none() && failure.time < flight.scenario.world.time_limit);
    if push >= gravity
        && lasting.is_some_and(|failure| failure.thrust * craft.thrust < craft.dry_mass * gravity)
    {
        return Some(format!(
            "{when}the engine cannot hold the craft up once it has failed: raise `failure.thrust`, or give `failure.duration`"
        ));
    }
    (push < gravity).then(|| format!("{when}the thrust is below the craft's weight, so it cannot hover with a full tank: {push:.2} m/s² against a gravity of {gravity:.2}"))
}

fn buried_gate(flight: &FlightSetup, when: &str) -> Option<String> {
    let ground = flight.flat_frame()?.ground();
    (1..).zip(&flight.scenario.stages).find_map(|(number, stage)| {
        let [a, b] = stage.gate?.map(Point::from);
        let (middle, ends) = (a.midpoint(b), ground.bounds());
        (!(ends.min.x..=ends.max.x).contains(&middle.x) || ground.is_rock(middle)).then(|| {
            format!("{when}the middle of stage {number}'s gate, which pilots make for, is in rock or past the end of the ground")
        })
    })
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_gate_is_warned_of_unless_its_middle_is_in_open_air() {
        for (gate, warnings) in
            [("[[50, -5], [50, 40]]", 0), ("[[50, -60], [50, 9]]", 1), ("[[300, 9], [300, 40]]", 1)]
        {
            let text = format!(
                "terrain = {{ points = [[-200, 0], [200, 0]], pads = [{{ x = 0 }}] }}\nstart = {{ x = 0, y = 50 }}\nstage = [{{ gate = {gate} }}]"
            );
            assert_eq!(
                crate::store::scenario::parse("gate", &text).unwrap().lints().len(),
                warnings,
                "{gate}"
            );
        }
    }
}
