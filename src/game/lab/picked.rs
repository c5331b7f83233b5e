//! One ghost, flown again tick by tick so that it can be followed and looked into.

use std::sync::Arc;

use crate::error::Result;
use crate::game::flight::Flight;
use crate::game::flight::practice::Practice;
use crate::game::flight::rivals::Rival;
use crate::game::shell::mode::{Context, Next};
use crate::math::geometry::Point;
use crate::pilot::senses::combat::turrets_in_sight;
use crate::pilot::senses::surroundings::Surroundings;
use crate::pilot::{Controller, Pilot};
use crate::scene::camera::Camera;
use crate::scene::lab::inspector;
use crate::scene::lab::inspector::Inspection;
use crate::scene::lab::senses;
use crate::scene::lab::senses::Sensed;
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::grouped;
use crate::sim::craft::commands::Commands;
use crate::sim::episode::Episode;
use crate::sim::recording::Recording;
use crate::sim::setup::Destination;
use crate::snapshot::flight::Moment;
use crate::snapshot::swarm::Swarm;
use crate::strokes::Canvas;

/// It stays where it ended for this long, and then flies again.
const REST_S: f64 = 2.5;

pub struct Picked {
    pub swarm: Arc<Swarm>,
    /// `None` is the champion.
    pub ghost: Option<usize>,
    pub time_s: f64,
    pub paused: bool,
    /// While the camera follows it, how much closer the viewer has zoomed.
    pub following: Option<f64>,
    pub recording: Recording,
    pilot: Arc<Pilot>,
    parts: Vec<(&'static str, f64)>,
    decisions: Vec<Decision>,
}

/// A network's neurons, what the pilot saw, and where it was bound.
struct Decision {
    neurons: Vec<f32>,
    surroundings: Surroundings<f32>,
    turrets: Vec<Point>,
    destination: Option<Destination>,
}

/// Where the turrets are that the pilot's senses tell it of.
fn turrets_seen(pilot: &Pilot, episode: &Episode) -> Vec<Point> {
    let battle =
        episode.battle.as_ref().filter(|_| pilot.spec.sight().combat).zip(episode.setup.flat_frame());
    let seen = battle.into_iter().flat_map(|(battle, frame)| turrets_in_sight(battle, frame));
    seen.flatten().map(|turret| turret.motion.0).collect()
}

impl Picked {
    /// `None` for a swarm that cannot be flown again.
    pub fn new(swarm: &Arc<Swarm>, ghost: Option<usize>, time_s: f64) -> Option<Self> {
        let source = swarm.source.as_ref()?;
        let (pilot, mut decisions) = (Arc::new(source.pilot(ghost)), Vec::new());
        let mut controller = Controller::new(pilot.clone(), &source.setup);
        let recording = Recording::fly_until(
            source.setup.clone(),
            source.showcase_seed,
            pilot.spec.sensors().until(),
            |episode| {
                let commands = controller.commands(episode);
                decisions.extend(episode.ticks().is_multiple_of(pilot.spec.decide_every).then(|| Decision {
                    neurons: controller.neurons.clone(),
                    surroundings: controller.sensors.surroundings,
                    turrets: turrets_seen(&pilot, episode),
                    destination: controller.destination.clone(),
                }));
                commands
            },
        );
        let parts = source.fitness.parts(&source.setup, &recording.ending);
        Some(Self {
            swarm: swarm.clone(),
            ghost,
            time_s,
            paused: false,
            following: Some(1.0),
            recording,
            pilot,
            parts,
            decisions,
        })
    }

    pub fn advance(&mut self, elapsed_s: f64) {
        if !self.paused {
            self.time_s = (self.time_s + elapsed_s) % (self.recording.duration_s() + REST_S);
        }
    }

    /// The viewer takes its controls, as practice.
    pub fn fly_on(&mut self, context: &Context) -> Result<Next> {
        let Some(source) = &self.swarm.source else { return Ok(Next::Stay) };
        let ghost = Rival::new("ghost", self.recording.clone());
        self.paused = true;
        Flight::new(Practice::from_moment(source.setup.clone(), ghost, self.time_s), context).map(Next::push)
    }

    pub fn position(&self) -> Point {
        self.recording.log.craft_at(self.time_s).position()
    }

    pub fn camera_goal(&self, page: Point) -> Option<Camera> {
        let close = Camera::following(&self.recording.moment(&self.swarm.scenery, self.time_s));
        let camera = close.zoomed(0.8 * self.following?, close.on_page(self.position(), page), page);
        Some(camera.shifted(Point::X * 50.0, page))
    }

    fn decision(&self) -> (Commands, &Decision) {
        let frames = self.recording.log.frames_until(self.time_s);
        let frame = frames[frames.len() - 1];
        (frame.commands, &self.decisions[frame.craft.ticks as usize / self.pilot.spec.decide_every as usize])
    }

    /// In the world's coordinates.
    pub fn draw_senses(&self, canvas: &mut Canvas, moment: &Moment, theme: &Theme) -> senses::Labels {
        let (_, Decision { surroundings, turrets, destination: Some(destination), .. }) = self.decision()
        else {
            return Vec::new();
        };
        let sensed = Sensed {
            sight: self.pilot.spec.sight(),
            surroundings,
            turrets,
            frame: destination.spot.is_none().then_some(&destination.frame),
            target: destination.place_in(&moment.world),
        };
        senses::draw(canvas, moment, &sensed, theme)
    }

    pub fn draw_panel(&self, canvas: &mut Canvas, theme: &Theme) {
        let (commands, Decision { neurons, .. }) = self.decision();
        let name = match self.ghost {
            Some(index)
                if let Some(id) = self.swarm.archive.as_ref().and_then(|view| view.pilots[index].id) =>
            {
                format!("KEPT PILOT #{id}")
            }
            Some(index) => format!(
                "PILOT {}, GENERATION {}",
                grouped(index as u64 + 1),
                grouped(self.swarm.ghosts.flights[index].generation)
            ),
            None => "THE CHAMPION".to_owned(),
        };
        let inspection = Inspection {
            name: &name,
            pilot: &self.pilot,
            ending: &self.recording.ending,
            parts: &self.parts,
            commands,
            neurons,
        };
        inspector::draw(canvas, &inspection, theme);
    }
}
