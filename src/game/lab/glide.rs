//! The camera's way from one world to the next: up and away from the old, and down on the new.

use std::sync::Arc;

use crate::math::geometry::{point, smoothstep};
use crate::scene::camera::Camera;
use crate::scene::lab::ghosts;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::ui::theme::Theme;
use crate::scene::world::terrain;
use crate::snapshot::scenery::Scenery;
use crate::snapshot::swarm::Swarm;
use crate::strokes::Canvas;

/// The ghosts fade before the camera moves, since every move has them counted again.
const FADE_S: f64 = 0.4;
const MOVE_S: f64 = 2.2;
/// The worlds are swapped behind a veil, which is there for this share of the way on each side of the middle.
const VEILED: f64 = 0.22;

pub struct Glide {
    from: Arc<Swarm>,
    color_by: ColorBy,
    camera: Camera,
    age_s: f64,
}

impl Glide {
    pub fn new(from: Arc<Swarm>, color_by: ColorBy, camera: Camera) -> Self {
        Self { from, color_by, camera, age_s: 0.0 }
    }

    /// None once it has arrived.
    pub fn advanced(self, elapsed_s: f64) -> Option<Self> {
        Some(Self { age_s: self.age_s + elapsed_s, ..self }).filter(|glide| glide.age_s < FADE_S + MOVE_S)
    }

    /// `goal` is the view of the new world that it ends on.
    pub fn draw(&self, canvas: &mut Canvas, to: &Scenery, goal: Camera, theme: &Theme) {
        let (page, along) = (canvas.size(), smoothstep((self.age_s - FADE_S) / MOVE_S));
        let (scenery, camera, away) = match along < 0.5 {
            true => (&*self.from.scenery, self.camera, along),
            false => (to, goal, along - 1.0),
        };
        let camera = camera.shifted(point(1.4 * away, 2.0 * away * away) * page.y, page);
        terrain::draw_world(canvas, scenery, &camera, theme, |canvas| {
            canvas.faded(1.0 - self.age_s / FADE_S, |canvas| {
                ghosts::draw(canvas, &self.from, self.color_by, None, theme)
            })
        });
        canvas.faded(1.0 - smoothstep((along - 0.5).abs() / VEILED), |canvas| {
            canvas.fill(&canvas.bounds().corners(), theme.space)
        });
    }
}
