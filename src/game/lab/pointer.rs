//! What the mouse does in the lab.

use super::Lab;
use super::picked::Picked;
use super::worker::Subject;
use crate::error::Result;
use crate::game::shell::input::Event;
use crate::game::shell::menu::Step;
use crate::game::shell::mode::{Context, Next};
use crate::game::shell::viewport;
use crate::math::geometry::Point;
use crate::scene::camera::Camera;
use crate::scene::lab::archive;
use crate::scene::ui::widgets;

/// In logical pixels: how near a ghost a click must be, and how far a press may move and still be a click.
const PICK_PX: f64 = 12.0;
const CLICK_PX: f64 = 5.0;

/// What the mouse is doing while its button is down.
pub enum Gesture {
    Undecided(Point),
    /// Holds this point of the world under the pointer.
    Pan(Point),
    Scrub,
}

impl Lab {
    /// The pilot at a point of the map or front, or else the ghost that passes there.
    fn pick(&self, at: Point, camera: Camera, context: &Context) -> Option<Picked> {
        let page = context.page();
        let on_show = self.player.swarm.as_ref()?;
        if let Some(view) =
            on_show.archive.as_ref().filter(|_| self.interface && archive::area(page).contains(at))
        {
            return Picked::new(on_show, Some(archive::ghost_at(view, at, page, &context.theme())?), 0.0);
        }
        let (reach_m, time_s) = (PICK_PX / camera.scale(page), self.player.time_s.unwrap_or(f64::MAX));
        let (ghost, time_s) = on_show.nearest(camera.in_world(at, page), reach_m, time_s)?;
        Picked::new(on_show, Some(ghost), time_s)
    }

    pub(super) fn zoom(&mut self, factor: f64, around: Point, page: Point) {
        match self.picked.as_mut().and_then(|picked| picked.following.as_mut()) {
            Some(closeness) => *closeness = (*closeness * factor).clamp(0.02, 8.0),
            None => self.viewport.set(|camera| camera.zoomed(factor, around, page)),
        }
    }

    pub(super) fn pan(&mut self, change: impl FnOnce(Camera) -> Camera) {
        self.viewport.set(change);
        self.picked.iter_mut().for_each(|picked| picked.following = None);
    }

    pub(super) fn point(
        &mut self,
        event: &Event,
        at: Point,
        camera: Camera,
        context: &mut Context,
    ) -> Result<Next> {
        let (page, track) = (context.page(), widgets::timeline_area(context.page()));
        let (world, metres_per_pixel) = (camera.in_world(at, page), 1.0 / camera.scale(page));
        match (event, self.gesture.take()) {
            (Event::Wheel(notches), gesture) => {
                self.gesture = gesture;
                self.zoom(viewport::ZOOM_PER_NOTCH.powf(*notches), at, page);
            }
            (Event::Press, _) => {
                match self.toolbar.iter().find(|(area, _)| self.interface && area.contains(at)) {
                    Some(&(_, command)) => return self.obey(command, Step::Accept, context),
                    None if self.interface && track.grown(3.0).contains(at) => {
                        self.gesture = Some(Gesture::Scrub)
                    }
                    None if let Some(editing) = &mut self.editing => {
                        editing.press(world, metres_per_pixel)?
                    }
                    None => self.gesture = Some(Gesture::Undecided(at)),
                }
            }
            (Event::Release, Some(Gesture::Undecided(_))) => self.picked = self.pick(at, camera, context),
            (Event::Release, None) => {
                let Some(seed) = self.source().ok().map(|source| source.showcase_seed) else {
                    return Ok(Next::Stay);
                };
                if let Some(scenario) =
                    self.editing.as_mut().map(|editing| editing.release(seed)).transpose()?.flatten()
                {
                    self.change_world(scenario, seed)?;
                    self.viewport.chosen = Some(camera);
                }
            }
            (Event::Pointer(_), Some(Gesture::Undecided(from))) if from.distance(at) > CLICK_PX => {
                self.gesture = Some(Gesture::Pan(camera.in_world(from, page)))
            }
            (Event::Pointer(_), gesture) => self.gesture = gesture,
            _ => {}
        }
        self.editing.iter_mut().for_each(|editing| editing.follow(world));
        match &mut self.gesture {
            Some(Gesture::Pan(held)) => {
                let held = *held;
                self.pan(|camera| camera.holding(held, at, page));
            }
            Some(Gesture::Scrub) => {
                let generation =
                    1.0 + (self.player.span() - 1) as f64 * (at.x - track.min.x) / track.size().x;
                self.player
                    .go_to(Subject::Generation((generation.round() as u64).clamp(1, self.player.span())));
                self.picked = None;
            }
            _ => {}
        }
        Ok(Next::Stay)
    }
}
