//! Flights on lanes with their sensors and scripts. Training and the vector environment both fly through this, and
//! differ only in who gives the commands.

use super::scripted::Scripted;
use crate::math::lanes::{Lanes, each_lane};
use crate::pilot::senses::sensors::{SensorSpec, Sensors};
use crate::pilot::senses::view::View;
use crate::sim::craft::commands::Commands;
use crate::sim::episode::Episode;
use crate::sim::lanes::{FlightLanes, Layout};

pub struct PilotedLanes<L: Lanes> {
    pub flights: FlightLanes<L>,
    sensors: Sensors<L>,
    scripted: Scripted,
    /// Whether any lane may be steered by the navigator.
    is_navigated: bool,
    /// A bit for each lane whose flight has a mission or a battle, which can change what its sensors follow.
    changeable: u32,
    /// The script's first choice of weapon, which holds until a battle's lull is over.
    first_weapon: L,
}

impl<L: Lanes> PilotedLanes<L> {
    pub fn new(layout: Layout, spec: SensorSpec, scripted: Scripted, zero: L) -> Self {
        Self {
            flights: FlightLanes::new(layout, spec.until(), zero),
            sensors: Sensors::new(spec, zero),
            is_navigated: scripted.has_navigator && layout != Layout::Flat,
            changeable: 0,
            first_weapon: zero,
            scripted,
        }
    }

    pub fn begin(&mut self, lane: usize, start: &Episode) {
        self.flights.begin(lane, start);
        let is_changeable = start.battle.is_some() || !start.setup.itinerary.0.is_empty();
        self.changeable = self.changeable & !(1 << lane) | u32::from(is_changeable) << lane;
        if start.battle.is_some() {
            let first = self.scripted.complete(start, start.destination(), Commands::default());
            self.first_weapon.set_lane(lane, first.weapon);
        }
        self.sensors.begin(lane, start);
        if let Some(destination) = start.destination() {
            self.sensors.follow(lane, start, destination);
        }
    }

    /// Moves a lane on to a later moment of its flight. Late senses still tell of what it was shown before.
    pub fn skip_to(&mut self, lane: usize, later: &Episode) {
        self.flights.begin(lane, later);
        self.sensors.forget(lane);
        if let Some(destination) = later.destination() {
            self.sensors.follow(lane, later, destination);
        }
    }

    /// The view from the lanes whose bits are set. Each must have somewhere to land.
    #[inline(always)]
    pub fn view(&mut self, lanes: u32) -> View<'_, L> {
        let local = self.flights.local(lanes, self.sensors.spec.reads_angle);
        self.sensors.look(lanes, local)
    }

    /// Holds the policy's commands for one decision, and returns the lanes whose flight got its result.
    #[inline]
    pub fn fly(&mut self) -> u32 {
        let flights = &mut self.flights;
        if self.changeable != 0 && self.scripted.does_all() {
            flights.commands.weapon = self.first_weapon;
        }
        for lane in each_lane(if self.is_navigated { flights.live } else { flights.eventful() }) {
            let own = flights.commands.lane(lane);
            let episode = flights.episode(lane);
            let all = self.scripted.complete(episode, episode.destination(), own);
            flights.commands.set_lane(lane, &all);
        }
        let finished = flights.fly(self.scripted.decide_every);
        for lane in each_lane(flights.stepped & self.changeable) {
            let episode = flights.episode(lane);
            if let Some(destination) = episode.destination() {
                self.sensors.follow(lane, episode, destination);
            }
        }
        // A craft may have passed into rock, where what was remembered of the ground no longer holds.
        each_lane(finished).for_each(|lane| self.sensors.forget(lane));
        finished
    }
}
