//! What pads do for a craft that stands on them: depots fill its tank, and crew walk to it and board.

use crate::math::geometry::{Point, point};
use crate::scenario::{MAX_CREW, Scenario};
use crate::sim::craft::tick::TICK_S;
use crate::sim::flat::flight::FlatFlight;
use crate::sim::recording::timeline::{EntityState, Event, EventKind, Pose, Role};
use crate::sim::terrain::ground::{Ground, Pad};

/// Each of the crew adds this to the craft, suit and all.
pub const CREW_KG: f64 = 100.0;
/// A depot would fill an empty tank in this long.
const FILLING_S: f64 = 5.0;
const WALKING_SPEED: f64 = 3.0;
/// Each sets out once the one ahead has gone this far.
const SPACING_M: f64 = 1.5;
/// Their shelter's door is this far in from the right end of the pad.
const DOOR_M: f64 = 1.0;

/// A pad that has fuel or crew.
#[derive(Debug, Clone)]
struct Station {
    index: usize,
    pad: Pad,
    /// None without a depot.
    fuel: Option<f64>,
    /// For each who has not boarded, their number and their x. None without a shelter.
    crew: Option<Vec<(usize, f64)>>,
}

#[derive(Debug, Clone, Default)]
pub struct Stations {
    list: Vec<Station>,
    /// Whether fuel flowed, or crew walked toward the craft, in the last tick.
    pub is_loading: bool,
}

pub fn shelter_door(pad: &Pad) -> Point {
    pad.centre + Point::X * (pad.width / 2.0 - DOOR_M).max(0.0)
}

impl Stations {
    pub fn new(scenario: &Scenario, ground: &Ground) -> Self {
        let pads = scenario.pad_specs().iter().zip(ground.pads()).enumerate();
        let list = pads.filter(|(_, (spec, _))| spec.fuel.is_some() || spec.crew.is_some()).map(
            |(index, (spec, &pad))| {
                let crew = spec
                    .crew
                    .map(|count| (0..count as usize).map(|number| (number, shelter_door(&pad).x)).collect());
                Station { index, pad, fuel: spec.fuel, crew }
            },
        );
        Self { list: list.collect(), is_loading: false }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// How many of a pad's crew have not boarded.
    pub fn waiting_at(&self, pad: usize) -> usize {
        let station = self.list.iter().find(|station| station.index == pad);
        station.and_then(|station| station.crew.as_ref()).map_or(0, Vec::len)
    }

    pub fn has_walkers(&self) -> bool {
        self.list
            .iter()
            .any(|station| station.crew.iter().flatten().any(|(_, x)| *x != shelter_door(&station.pad).x))
    }

    /// One tick, with the craft standing on this pad if on any.
    pub fn step(&mut self, standing_on: Option<usize>, flight: &mut FlatFlight, events: &mut Vec<Event>) {
        self.is_loading = false;
        for station in &mut self.list {
            let is_here = standing_on == Some(station.index);
            self.is_loading |= is_here && station.refuel(flight, events);
            self.is_loading |= station.walk(is_here, flight, events) && is_here;
        }
    }

    pub fn entities(&self, ticks: f64, mut visit: impl FnMut(EntityState)) {
        for Station { index, pad, fuel, crew } in &self.list {
            let mut show =
                |role, index, pose| visit(EntityState { role, index, pose: Pose { ticks, ..pose } });
            if let Some(fuel) = *fuel {
                show(Role::Depot, *index, Pose { at: pad.centre, loaded: fuel, ..Pose::default() });
            }
            let Some(crew) = crew else { continue };
            let door = shelter_door(pad);
            let inside = crew.iter().filter(|(_, x)| *x == door.x).count();
            show(Role::Shelter, *index, Pose { at: door, loaded: inside as f64, ..Pose::default() });
            for &(number, x) in crew.iter().filter(|(_, x)| *x != door.x) {
                let toward_craft = (x - door.x).signum();
                let facing = if self.is_loading { toward_craft } else { -toward_craft };
                let pose = Pose {
                    at: door.with_x(x),
                    velocity: point(facing * WALKING_SPEED, 0.0),
                    footing: 1.0,
                    facing,
                    ..Pose::default()
                };
                show(Role::Crew, index * MAX_CREW as usize + number, pose);
            }
        }
    }
}

impl Station {
    /// Returns whether any fuel flowed.
    fn refuel(&mut self, flight: &mut FlatFlight, events: &mut Vec<Event>) -> bool {
        let Some(left) = &mut self.fuel else { return false };
        let (craft, tank) = (flight.craft(), flight.frame.scenario.craft.fuel);
        let most = tank * TICK_S / FILLING_S;
        // A tank within rounding of full is full, and so is one that is only being topped up as the engine runs.
        let is_wanted = craft.fuel_lacking() > 1e-6 * (tank + craft.refuelled) && craft.thrust == 0.0;
        let given = if is_wanted { craft.fuel_lacking().min(*left).min(most) } else { 0.0 };
        if given <= 0.0 {
            return false;
        }
        *left -= given;
        flight.now.craft.refuelled = (craft.refuelled + given) as f32;
        flight.physics.engine.fuel = tank as f32 + flight.now.craft.refuelled;
        if given < most || *left == 0.0 {
            events.push(Event::new(EventKind::Refuelled, craft.ticks, craft.position()));
        }
        true
    }

    /// The crew walk to a craft that is here, and otherwise home. Returns whether any has yet to board.
    fn walk(&mut self, is_here: bool, flight: &mut FlatFlight, events: &mut Vec<Event>) -> bool {
        let Some(crew) = &mut self.crew else { return false };
        let (door, craft) = (shelter_door(&self.pad), flight.craft());
        let goal = if is_here { craft.x } else { door.x };
        let mut ahead = f64::INFINITY;
        for (_, x) in crew.iter_mut() {
            let stride =
                if !is_here || (ahead - *x).abs() > SPACING_M { WALKING_SPEED * TICK_S } else { 0.0 };
            *x = if (goal - *x).abs() <= stride { goal } else { *x + stride.copysign(goal - *x) };
            ahead = *x;
        }
        if is_here && crew.first().is_some_and(|(_, x)| *x == goal) {
            crew.remove(0);
            flight.physics.engine.dry_mass += CREW_KG as f32;
            events.push(Event::new(EventKind::Boarded, craft.ticks, craft.position()));
        }
        !crew.is_empty()
    }
}
