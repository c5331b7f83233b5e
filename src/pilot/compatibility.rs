//! What a pilot lacks for a scenario.

use super::policies::guidance::Law;
use super::senses::Sense;
use super::{PilotSpec, Policy};
use crate::scenario::{Handling, Scenario};
use crate::sim::craft::commands::Channel;
use crate::sim::setup::FlightSetup;

impl PilotSpec {
    /// Each completes the sentence "the pilot …". `example` is any flight of the scenario.
    pub fn incompatibilities(&self, scenario: &Scenario, example: &FlightSetup) -> Vec<&'static str> {
        let is_wild = scenario.members().any(|member| !member.terrain.landforms.is_empty());
        let is_blind = !(self.sight().route || self.sight().rays)
            && (is_wild || example.landing_frame().is_some_and(|frame| frame.is_roofed()));
        let is_mission = scenario.members().any(Scenario::is_mission);
        let network = match &self.policy {
            Policy::Network(network) => network,
            Policy::Gains(Law::OpenSky) if is_blind => {
                return vec![
                    "flies only under open sky, and the pad may be under rock: train with `--senses route`",
                ];
            }
            Policy::Gains(Law::OpenSky | Law::Routed) if is_mission => {
                return vec!["flies only plain landings: train with `--senses route,mission`"];
            }
            Policy::Gains(_) | Policy::Plan(_) => return Vec::new(),
        };
        let senses_any = |senses: &[Sense]| senses.iter().any(|sense| network.senses().contains(sense));
        let is_round = scenario.is_round();
        let is_for_orbit = senses_any(&[Sense::LackAlong, Sense::LackAcross])
            && !senses_any(&[Sense::PadAcross, Sense::RouteAcross, Sense::BeaconAcross]);
        let has_thrusters = scenario.may_have(|flight| flight.craft.handling == Handling::Thrusters);
        let has_wind = scenario
            .may_have(|flight| flight.air.density > 0.0 && flight.air.wind.abs() + flight.air.gusts > 0.0);
        let incompatibilities = [
            (is_round && !is_for_orbit, "was made for flat ground, and this world is round"),
            (!is_round && is_for_orbit, "was made for a round world, and this ground is flat"),
            (
                scenario.has_battle() && !self.sight().combat,
                "senses no turrets or shots: add `combat` to its `--senses`",
            ),
            (
                is_mission && !senses_any(&[Sense::Laden, Sense::Hovering]),
                "senses nothing of a mission but where to go next: train with `--senses route,mission`",
            ),
            (
                is_blind,
                "senses no walls, and the pad may be behind or under rock: train with `--senses route`",
            ),
            (
                has_thrusters && !network.commands().contains(&Channel::Hold),
                "has no commands for thrusters, which this craft turns by",
            ),
            (has_wind && !senses_any(&[Sense::Wind, Sense::AirPush]), "does not sense the wind"),
            (
                scenario.may_have(|flight| flight.craft.throttle_rate.is_some())
                    && !senses_any(&[Sense::Valve]),
                "does not sense that the engine lags",
            ),
        ];
        incompatibilities.into_iter().filter(|(applies, _)| *applies).map(|(_, words)| words).collect()
    }
}
