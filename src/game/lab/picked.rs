//! One ghost, flown again tick by tick so that it can be followed and looked into.

use std::sync::Arc;

use crate::math::geometry::Point;
use crate::pilot::{Controller, Pilot};
use crate::scene::camera::Camera;
use crate::scene::inspector::{self, Inspection};
use crate::scene::theme::Theme;
use crate::scene::widgets::grouped;
use crate::sim::recording::Recording;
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
    /// A network's neurons at each decision.
    neurons: Vec<Vec<f32>>,
}

impl Picked {
    /// `None` for a swarm that cannot be flown again.
    pub fn new(swarm: &Arc<Swarm>, ghost: Option<usize>, time_s: f64) -> Option<Self> {
        let source = swarm.source.as_ref()?;
        let (pilot, mut neurons) = (Arc::new(source.pilot(ghost)), Vec::new());
        let mut controller = Controller::new(pilot.clone(), &source.setup);
        let recording = Recording::fly(source.setup.clone(), source.showcase_seed, |episode| {
            let commands = controller.commands(episode);
            neurons.extend(
                episode.ticks().is_multiple_of(pilot.design.decide_every).then(|| controller.neurons.clone()),
            );
            commands
        });
        let parts = source.fitness.parts(&source.setup, &recording.ending).collect();
        Some(Self {
            swarm: swarm.clone(),
            ghost,
            time_s,
            paused: false,
            following: Some(1.0),
            recording,
            pilot,
            parts,
            neurons,
        })
    }

    pub fn advance(&mut self, elapsed_s: f64) {
        if !self.paused {
            self.time_s = (self.time_s + elapsed_s) % (self.recording.duration_s() + REST_S);
        }
    }

    pub fn position(&self) -> Point {
        self.recording.log.craft_at(self.time_s).position()
    }

    pub fn camera_goal(&self, page: Point) -> Option<Camera> {
        let close = Camera::following(&self.recording.moment(&self.swarm.scenery, self.time_s));
        let camera = close.zoomed(0.8 * self.following?, close.on_page(self.position(), page), page);
        Some(camera.shifted(Point::X * 50.0, page))
    }

    pub fn draw_panel(&self, canvas: &mut Canvas, theme: &Theme) {
        let frames = self.recording.log.frames_until(self.time_s);
        let frame = frames[frames.len() - 1];
        let name = match self.ghost {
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
            commands: frame.commands,
            neurons: &self.neurons[frame.craft.ticks as usize / self.pilot.design.decide_every as usize],
        };
        inspector::draw(canvas, &inspection, theme);
    }
}
