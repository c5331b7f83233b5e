//! One go at a flight: the fixed tick under a free-running frame rate, and who has the controls.

use std::path::PathBuf;
use std::sync::Arc;

use super::controls::{Controls, ThrottleResponse, hands};
use super::warp::Warp;
use super::{debrief, destination};
use crate::error::Result;
use crate::game::shell::mode::{Context, Description};
use crate::math::geometry::Point;
use crate::math::vectors::bearing;
use crate::pictures::flights::flight_notes;
use crate::pilot::control::navigator;
use crate::pilot::control::navigator::Direction;
use crate::pilot::control::walking;
use crate::pilot::{Controller, Pilot};
use crate::scenario::Handling;
use crate::scene::camera::Camera;
use crate::scene::flight::hud::Cockpit;
use crate::scene::lab::senses::map_words;
use crate::scene::world::relics::Search;
use crate::sim::craft::commands::{Channel, Commands};
use crate::sim::craft::tick::TICK_S;
use crate::sim::episode::Episode;
use crate::sim::forecast::Forecast;
use crate::sim::recording::timeline::EventKind;
use crate::sim::recording::{FlightLog, Recording};
use crate::sim::setup::FlightSetup;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::sound::{Cue, cues_between};
use crate::store::formats::pilot::BuiltinPilot;

#[derive(Clone)]
pub struct Attempt {
    pub episode: Episode,
    pub controls: Controls,
    /// A machine at the controls, and what to call it.
    pub controller: Option<(Controller, &'static str)>,
    /// The bearing that the astronaut has been sent to.
    pub walk_goal: Option<f64>,
    /// A machine has flown, time has been slowed, or the flight has gone back.
    pub assisted: bool,
    /// The note of the machine that had the controls in the latest tick of flight, if one did.
    pub flown_by: Option<&'static str>,
    /// The keys belong to a menu.
    pub hands_off: bool,
    /// It runs on after the end.
    pub clock_s: f64,
    pub log: FlightLog,
    pub forecast: Forecast,
    /// What the navigator would do next.
    pub direction: Option<Direction>,
    channels: Vec<Channel>,
}

pub fn flying_note(pilot: BuiltinPilot) -> &'static str {
    if pilot == BuiltinPilot::Autopilot { "AUTOPILOT" } else { "CHAMPION FLYING" }
}

impl Attempt {
    pub fn new(setup: Arc<FlightSetup>) -> Self {
        Self::of(Episode::new(setup))
    }

    /// The episode must not have had its first tick.
    pub fn of(episode: Episode) -> Self {
        let channels = Channel::used_in(&episode.setup.scenario);
        let mut attempt = Self {
            log: FlightLog::new(&episode),
            episode,
            controls: Controls::default(),
            controller: None,
            walk_goal: None,
            assisted: false,
            flown_by: None,
            hands_off: false,
            clock_s: 0.0,
            forecast: Forecast::default(),
            direction: None,
            channels,
        };
        attempt.look_ahead(ThrottleResponse::Quick);
        attempt
    }

    /// A flight as it was at a moment before its end, found by flying its commands again. It counts as assisted.
    pub fn resumed(setup: Arc<FlightSetup>, flown: &FlightLog, time_s: f64) -> Self {
        let mut attempt = Self::new(setup);
        let until = ((time_s / TICK_S).round().min(flown.last.ticks.ceil() - 1.0)) as u32;
        let mut frames = flown.frames.iter().peekable();
        let mut commands = Commands::default();
        while attempt.episode.ticks() < until && !attempt.episode.is_over() {
            let tick = f64::from(attempt.episode.ticks());
            commands =
                frames.next_if(|frame| frame.craft.ticks <= tick).map_or(commands, |frame| frame.commands);
            attempt.log.step(&mut attempt.episode, commands);
        }
        attempt.clock_s = f64::from(attempt.episode.ticks()) * TICK_S;
        attempt.assisted = true;
        attempt.controls.weapon = commands.weapon.round() as usize;
        attempt.take_back();
        attempt.look_ahead(ThrottleResponse::Quick);
        attempt
    }

    /// There is one while the astronaut is out on a stage's walk round a body.
    pub fn search(&self) -> Option<Search> {
        let stage = self.episode.stage().filter(|stage| stage.walk.is_some())?;
        self.episode.walker().filter(|walker| walker.body == stage.body_index()).as_ref().map(Search::of)
    }

    fn look_ahead(&mut self, response: ThrottleResponse) {
        let is_flying = self.episode.ending.is_none();
        self.forecast =
            if is_flying { Forecast::of(&self.episode, response.rise_s()) } else { Forecast::default() };
        let own_spot =
            self.controller.as_ref().and_then(|(controller, _)| controller.destination.as_ref()?.spot);
        self.direction = self.episode.round_flight().filter(|_| is_flying).and_then(|flight| {
            let spot =
                own_spot.or_else(|| flight.world.goal(self.episode.stage(), flight.craft.position()))?;
            navigator::direct(flight, &spot)
        });
    }

    /// Flies every tick that has begun by the new time, but stops as a stage is done.
    pub fn advance(&mut self, elapsed_s: f64, context: &mut Context) {
        let (was_s, ticks, stages_done) =
            (self.clock_s, self.episode.ticks(), self.episode.mission.stages_done);
        let found = self.search().map(|search| search.found);
        self.clock_s += elapsed_s;
        // The tolerance keeps rounding in the clock from moving a tick across a frame's edge.
        while !self.episode.is_over() && f64::from(self.episode.ticks()) * TICK_S < self.clock_s - 1e-7 {
            let (commands, was_flying) =
                (self.commands(context).only(&self.channels), self.episode.ending.is_none());
            context.input.forget_taps();
            if self.log.step(&mut self.episode, commands).is_some() && was_flying {
                let is_stop = self.episode.round_flight().is_none() && !self.episode.is_over();
                self.controller.take_if(|(controller, _)| !(is_stop && controller.flies_on()));
                self.controls.shut_throttle();
            }
            if self.episode.events.iter().any(|event| event.what == EventKind::Dropped) {
                self.controls.shut_throttle();
            }
            if self.episode.mission.stages_done != stages_done {
                self.clock_s = f64::from(self.episode.ticks()) * TICK_S;
            }
        }
        if self.episode.ticks() != ticks {
            self.look_ahead(ThrottleResponse::of(&context.preferences));
        }
        let has_found_more = found.zip(self.search()).is_some_and(|(before, now)| now.found > before);
        context.cues.extend(has_found_more.then_some(Cue::Chime));
        context.cues.extend(cues_between(&self.episode.setup.scenario, &self.log, [was_s, self.clock_s]));
    }

    fn commands(&mut self, context: &Context) -> Commands {
        if self.hands_off {
            return Commands::default();
        }
        if let Some(walker) = self.episode.walker() {
            let own = self.controls.on_foot(&hands(context));
            let sent =
                self.walk_goal.filter(|_| own.walk == 0.0).and_then(|goal| walking::toward(&walker, goal));
            self.walk_goal.take_if(|_| sent.is_none());
            return Commands { walk: sent.unwrap_or(own.walk), ..own };
        }
        self.walk_goal = None;
        let player = self.controls.tick(&self.episode, &hands(context));
        if self.episode.ending.is_none() {
            self.flown_by = self.controller.as_ref().map(|(_, note)| *note);
        }
        let Some((controller, _)) = &mut self.controller else { return player };
        self.assisted = true;
        // The player can still add throttle, and a pilot that knows no stability hold gets it.
        let (own, knows_hold) =
            (controller.commands(&self.episode), controller.pilot.spec.channels().contains(&Channel::Hold));
        Commands {
            throttle: own.throttle.max(player.throttle),
            hold: if knows_hold { own.hold } else { 1.0 },
            ..own
        }
    }

    pub fn moment<'a>(&'a self, scenery: &'a Scenery, seed: u64) -> Moment<'a> {
        let moment = Moment::new(&self.episode.setup.scenario, seed, scenery, &self.log, self.clock_s);
        Moment { forecast: Some(&self.forecast), ..moment }
    }

    pub fn cockpit(&self, warp: &Warp) -> Cockpit {
        let has_thrusters = self.episode.setup.scenario.craft.handling == Handling::Thrusters;
        let hold = has_thrusters
            .then(|| format!("STABILITY HOLD {}", if self.controls.stability_hold { "ON" } else { "OFF" }));
        let flier = self.controller.as_ref().map(|(_, name)| *name).or(self.assisted.then_some("ASSISTED"));
        let map = self.controller.as_ref().and_then(|(controller, _)| map_words(&controller.pilot.spec));
        let flier = flier.into_iter().chain(map).map(str::to_uppercase);
        let notes = hold.into_iter().chain(warp.note()).chain(flier).collect();
        Cockpit {
            held_throttle: self.controls.held_throttle,
            notes,
            carries_on: true,
            direction: self.direction,
            way: self.way_round_rock(),
            ..Cockpit::default()
        }
    }

    /// The direction of the route that machine pilots follow, where a mission's target is behind rock.
    fn way_round_rock(&self) -> Option<Point> {
        const AHEAD_M: usize = 25;
        let frame = &self.episode.destination().filter(|_| self.episode.setup.scenario.is_mission())?.frame;
        let from = self.episode.craft().position();
        frame.ground().first_hit(from, frame.goal() + Point::Y)?;
        Some(*frame.route_from(from).iter().take(AHEAD_M).next_back()? - from)
    }

    pub fn into_recording(self, seed: u64) -> Recording {
        Recording { assisted: self.assisted, ..self.log.into_recording(self.episode, seed) }
    }

    /// A picture of a flight that has no file yet gets one, so that it can be drawn again.
    pub fn describe(
        &self,
        seed: u64,
        file: Option<PathBuf>,
        camera: &Camera,
        size: [u32; 2],
        context: &Context,
    ) -> Description {
        let framing = context.framing(camera, size, self.clock_s);
        let (attempt, folder) = (self.clone(), context.home.photographed_flights());
        Box::new(move || {
            let recording = attempt.into_recording(seed);
            Ok(flight_notes(
                &file.map_or_else(|| debrief::save(&folder, &recording), Ok)?,
                &recording,
                &framing,
            ))
        })
    }

    pub fn hand_over(&mut self, pilot: Arc<Pilot>, name: &'static str) {
        self.give(Controller::taking_over(pilot, &self.episode), name);
    }

    fn give(&mut self, controller: Controller, name: &'static str) {
        if self.episode.walker().is_some() {
            return;
        }
        self.controller = Some((controller, name));
        self.controls.shut_throttle();
    }

    /// The engine stays as the machine left it, and answers the keys from there.
    pub fn take_back(&mut self) {
        self.controller = None;
        self.controls.throttle = self.episode.craft().valve;
    }

    /// Sends the astronaut, or else the autopilot, to the pad or the spot of ground at or under a point.
    pub fn send_to(&mut self, at: Point, metres_per_pixel: f64, preferred: BuiltinPilot) -> Result<()> {
        match self.episode.walker() {
            Some(walker) => {
                self.walk_goal = Some(bearing(at - self.episode.world().bodies()[walker.body].at))
            }
            None => {
                let (controller, pilot) =
                    destination::pilot_to(&self.episode, at, metres_per_pixel, preferred)?;
                self.give(controller, flying_note(pilot))
            }
        }
        Ok(())
    }

    /// As if `use` had been pressed, unless the astronaut is out already.
    pub fn step_out(&mut self) {
        if self.episode.is_parked() && self.episode.walker().is_none() {
            self.log.step(&mut self.episode, Commands { r#use: 1.0, ..Commands::default() });
        }
    }

    /// Where the autopilot or the astronaut is bound.
    pub fn destination(&self, moment: &Moment) -> Option<Point> {
        if let Some((goal, globe)) = self.walk_goal.zip(moment.globe()) {
            return Some(moment.horizon.centre + globe.surface(goal));
        }
        let (controller, _) = self.controller.as_ref().filter(|_| moment.altitude() > 6.0)?;
        Some(controller.destination.as_ref()?.place_in(&moment.world))
    }
}
