//! What the editor does with the mouse.

use super::commands::Command;
use super::level::Thing;
use super::sheets::Sheet;
use super::tools::Drag;
use super::{Editor, SEED};
use crate::error::Result;
use crate::game::shell::input::Event;
use crate::game::shell::key::Key;
use crate::game::shell::menu::Step;
use crate::game::shell::mode::{Context, Next};
use crate::game::shell::viewport::ZOOM_PER_NOTCH;
use crate::math::geometry::Point;
use crate::scene::camera::Camera;

pub enum Gesture {
    /// Holds this point of the world under the pointer.
    Pan(Point),
    Edit(Box<Drag>),
    /// Drags a stage along the list. One that never leaves its row is clicked.
    Reorder {
        from: usize,
        to: usize,
        has_moved: bool,
    },
}

impl Editor {
    pub(super) fn point(
        &mut self,
        event: &Event,
        at: Point,
        camera: Camera,
        context: &mut Context,
    ) -> Result<Next> {
        let page = context.page();
        let world = camera.in_world(at, page);
        match (event, &mut self.gesture) {
            (Event::Wheel(notches), _) => {
                self.viewport.set(|camera| camera.zoomed(ZOOM_PER_NOTCH.powf(*notches), at, page))
            }
            (Event::Press, _) => return self.press(at, camera, context),
            (Event::Pointer(_), &mut Some(Gesture::Pan(held))) => {
                self.viewport.set(|camera| camera.holding(held, at, page))
            }
            (Event::Pointer(_), Some(Gesture::Edit(drag))) => {
                drag.follow(world);
                self.scenery = drag.level.scenery();
            }
            (Event::Pointer(_), Some(Gesture::Reorder { from, to, has_moved })) => {
                *to = self.stage_list.row_nearest(at);
                *has_moved |= to != from;
            }
            (Event::Release, _) => return self.release(context),
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn press(&mut self, at: Point, camera: Camera, context: &mut Context) -> Result<Next> {
        let page = context.page();
        let world = camera.in_world(at, page);
        if let Some(&(_, command)) = self.toolbar.iter().find(|(area, _)| area.contains(at)) {
            return self.obey(command, Step::Accept, context);
        }
        if let Some(row) =
            self.stage_list.row_at(Some(at)).filter(|&row| row < self.level.scenario.stages.len())
        {
            self.gesture = Some(Gesture::Reorder { from: row, to: row, has_moved: false });
        } else if self.stage_list.covers(at) {
            return self.obey(Command::Show(Sheet::Stages), Step::Accept, context);
        } else if context.input.is_held(Key::Space) {
            self.gesture = Some(Gesture::Pan(world));
        } else {
            match Drag::begin(&self.level, self.tool, world, 1.0 / camera.scale(page)) {
                Ok(drag) => {
                    self.scenery = drag.level.scenery();
                    self.gesture = Some(Gesture::Edit(Box::new(drag)));
                }
                Err(problem) => {
                    self.refusal = Some(problem);
                    self.refused_stroke.clear();
                }
            }
        }
        Ok(Next::Stay)
    }

    fn release(&mut self, context: &mut Context) -> Result<Next> {
        let mut clicked = None;
        match self.gesture.take() {
            Some(Gesture::Edit(drag)) => {
                clicked = drag.clicked().map(|thing| match thing {
                    Thing::Gate(stage) => Sheet::Stage(stage),
                    _ => Sheet::Thing(thing),
                });
                self.refused_stroke = drag.stroke().to_vec();
                match drag.finish(SEED) {
                    Ok(level) => self.change_flight(level)?,
                    Err(problem) => {
                        self.refusal = Some(problem);
                        self.scenery = self.level.scenery();
                    }
                }
            }
            Some(Gesture::Reorder { from, has_moved: false, .. }) => clicked = Some(Sheet::Stage(from)),
            Some(Gesture::Reorder { from, to, .. }) if to != from => {
                let mut level = self.level.clone();
                level.move_stage(from, to.min(level.scenario.stages.len() - 1));
                self.change_flight(level)?;
            }
            _ => {}
        }
        clicked.map_or(Ok(Next::Stay), |sheet| self.obey(Command::Show(sheet), Step::Accept, context))
    }
}
