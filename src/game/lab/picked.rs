//! One ghost, flown again tick by tick so that it can be followed and looked into.

use std::sync::Arc;

use crate::error::Result;
use crate::game::flight::Flight;
use crate::game::flight::practice::Practice;
use crate::game::flight::rivals::Rival;
use crate::game::shell::mode::{Context, Next};
use crate::math::geometry::{Point, Rect};
use crate::pilot::senses::combat::turrets_in_sight;
use crate::pilot::senses::surroundings::Surroundings;
use crate::pilot::{Controller, Pilot, Policy};
use crate::scene::camera::Camera;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::lab::inspector::Inspection;
use crate::scene::lab::senses::Sensed;
use crate::scene::lab::{ghosts, inspector, network, senses};
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::panel;
use crate::scene::world::{battle, effects, mission, terrain};
use crate::sim::craft::commands::Commands;
use crate::sim::episode::Episode;
use crate::sim::recording::Recording;
use crate::sim::setup::Destination;
use crate::snapshot::flight::Moment;
use crate::snapshot::swarm::Swarm;
use crate::strokes::{Canvas, placed};
use crate::words::grouped;

/// It stays where it ended for this long, and then flies again.
const REST_S: f64 = 2.5;
const CLEAR_OF_PANEL: f64 = 110.0;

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
        // The view looks ahead, which in a narrow window would put a craft that flies left under the panel.
        let covered = camera.on_page(self.position(), page).x - (page.x - inspector::WIDTH - CLEAR_OF_PANEL);
        Some(camera.shifted(Point::X * covered.max(50.0), page))
    }

    fn decision(&self) -> (Commands, &Decision) {
        let frames = self.recording.log.frames_until(self.time_s);
        let frame = frames[frames.len() - 1];
        (frame.commands, &self.decisions[frame.craft.ticks as usize / self.pilot.spec.decide_every as usize])
    }

    /// The world as it is at this moment of the flight, with the rest of the swarm faint in it.
    pub fn draw_world(
        &self,
        canvas: &mut Canvas,
        camera: &Camera,
        color_by: ColorBy,
        has_senses: bool,
        theme: &Theme,
    ) {
        let (swarm, mut labels) = (&self.swarm, Vec::new());
        let moment = self.recording.moment(&swarm.scenery, self.time_s);
        // Ghosts are measured from the target, which on a round world may have moved since they set out.
        let setup = swarm.source.as_ref().map(|source| &source.setup);
        let moved = setup.map_or(Point::ZERO, |setup| setup.target_in(&moment.world) - setup.target());
        terrain::draw_world_at(canvas, &swarm.scenery, &moment.world, camera, theme, |canvas| {
            battle::draw(canvas, &moment, theme);
            mission::draw(canvas, &moment, effects::shown(canvas, &moment, &moment.craft).position(), theme);

            let ghost = self.ghost.map_or(&swarm.champion, |index| &swarm.ghosts.flights[index]);
            if has_senses {
                labels = self.draw_senses(canvas, &moment, theme);
            }
            canvas.with(placed(moved, 1.0, 0.0), |canvas| {
                canvas.faded(0.45, |canvas| ghosts::draw(canvas, swarm, color_by, None, theme));
                let craft = moment.craft.moved(moment.craft.position() - moved, Point::ZERO);
                ghosts::draw_followed(canvas, swarm, ghost, &craft, theme);
            });
        });
        let page = canvas.size();
        let is_clear = |at: &Point| {
            (300.0..page.x - inspector::WIDTH - CLEAR_OF_PANEL).contains(&at.x)
                && (20.0..page.y - 104.0).contains(&at.y)
        };
        for (at, label) in labels.into_iter().filter(|(at, _)| is_clear(at)) {
            canvas.text(at, label, theme.small().centred());
        }
    }

    /// In the world's coordinates.
    fn draw_senses(&self, canvas: &mut Canvas, moment: &Moment, theme: &Theme) -> senses::Labels {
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

    fn inspection<'a>(&'a self, name: &'a str, pointer: Option<Point>) -> Inspection<'a> {
        let (commands, Decision { neurons, .. }) = self.decision();
        let (pilot, ending) = (&self.pilot, &self.recording.ending);
        Inspection { name, pilot, ending, parts: &self.parts, commands, neurons, pointer }
    }

    pub fn has_network(&self) -> bool {
        matches!(self.pilot.spec.policy, Policy::Network(_))
    }

    /// Only its network, if it has one, on a card.
    pub fn draw_network(&self, canvas: &mut Canvas, area: Rect, theme: &Theme) {
        if let Policy::Network(own) = &self.pilot.spec.policy {
            panel(canvas, area, theme);
            network::draw(canvas, area.grown(-18.0), own, &self.inspection("", None), theme);
        }
    }

    /// Returns the meaning of the sense that is pointed at.
    pub fn draw_panel(
        &self,
        canvas: &mut Canvas,
        pointer: Option<Point>,
        theme: &Theme,
    ) -> Option<&'static str> {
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
        inspector::draw(canvas, &self.inspection(&name, pointer), theme)
    }
}
