//! What the editor puts on the page.

use super::commands::Command;
use super::level::Level;
use super::tools;
use super::tools::{Drag, Tool};
use super::{Editor, Gesture};
use crate::game::shell::mode::Context;
use crate::math::geometry::{Rect, point};
use crate::scene::camera::Camera;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::scene::world::{lander, terrain};
use crate::sim::craft::tick::Craft;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Pen, TextStyle};

/// A level with its handles, as the editor and the lab both show it.
pub struct LevelView<'a> {
    pub level: &'a Level,
    pub drag: Option<&'a Drag>,
    pub tool: Tool,
}

impl LevelView<'_> {
    /// Over a world that has been drawn.
    pub fn draw_handles(&self, canvas: &mut Canvas, camera: &Camera, context: &Context) {
        let (page, theme, pointer) = (canvas.size(), context.theme(), context.input.pointer);
        canvas.with(camera.page_from_world(page), |canvas| {
            let pointed = pointer.filter(|_| self.drag.is_none()).map(|at| camera.in_world(at, page));
            tools::draw_handles(
                canvas,
                self.drag.map_or(self.level, |drag| &drag.level),
                self.tool,
                pointed,
                &theme,
            );
            self.drag.into_iter().for_each(|drag| drag.draw(canvas, &theme));
        });
        if let Some((text, at)) = self.drag.and_then(Drag::reading).zip(pointer) {
            canvas.text(at + point(20.0, -20.0), &text, TextStyle::new(11.0, theme.landed));
        }
    }

    pub fn draw_ground(&self, canvas: &mut Canvas, scenery: &Scenery, camera: &Camera, theme: &Theme) {
        let level = self.drag.map_or(self.level, |drag| &drag.level);
        let craft = Craft::default()
            .moved(level.start(), level.velocity())
            .turned_to(level.scenario.start.angle.middle());
        terrain::draw_world(canvas, scenery, camera, theme, |canvas| {
            lander::draw_smaller(canvas, &craft, 0.6, theme.hero, theme)
        });
    }
}

/// A round number of metres, at the top right.
fn scale_bar(canvas: &mut Canvas, camera: &Camera, theme: &Theme) {
    let (page, scale) = (canvas.size(), camera.scale(canvas.size()));
    let metres = 10f64.powf((200.0 / scale).log10().floor());
    let (right, (value, unit)) = (point(page.x - MARGIN, MARGIN + 26.0), widgets::length(metres));
    let (left, tick) = (right - point(metres * scale, 0.0), point(0.0, 5.0));
    canvas.path([left - tick, left, right, right - tick], Pen::new(theme.dim, 1.2));
    canvas.text(
        right - point(0.0, 18.0),
        &format!("{} {unit}", value.trim_end_matches(".0")),
        theme.small().right(),
    );
}

impl Editor {
    pub(super) fn draw_level(&self, canvas: &mut Canvas, context: &Context) {
        let (Some(camera), theme) = (&self.viewport.camera, context.theme()) else { return };
        let drag = if let Some(Gesture::Edit(drag)) = &self.gesture { Some(&**drag) } else { None };
        let view = LevelView { level: &self.level, drag, tool: self.tool };
        view.draw_ground(canvas, &self.scenery, camera, &theme);
        if self.menu.is_none() {
            view.draw_handles(canvas, camera, context);
        }
    }

    fn draw_problem(&self, canvas: &mut Canvas, camera: &Camera, theme: &Theme) {
        let (Err(problem), None, page) = (&self.setup, &self.gesture, canvas.size()) else { return };
        let (at, pen) = (camera.on_page(problem.at, page), Pen::new(theme.hostile, 2.2));
        canvas.circle(at, 20.0, pen);
        let label = (at - point(0.0, 52.0)).clamp(point(270.0, 130.0), page - point(270.0, 150.0));
        canvas.line(label + point(0.0, 14.0), at + (label - at).normalize_or_zero() * 20.0, pen.faded(0.6));
        widgets::banner(canvas, label, &problem.text, TextStyle::new(11.0, theme.hostile), theme);
    }

    pub(super) fn draw_instruments(&mut self, canvas: &mut Canvas, context: &Context) {
        let (theme, page) = (context.theme(), canvas.size());
        if let Some(demonstration) = &self.demonstration {
            demonstration.draw_interface(canvas, &self.medal_line(), &theme);
            let key = if demonstration.is_over() {
                Button::new("Enter", "back to drawing").lit(true)
            } else {
                Button::new("Esc", "stop")
            };
            widgets::toolbar(canvas, &[key], None, &theme);
            return;
        }
        let title = theme.heading();
        let width = canvas.text(
            point(MARGIN, MARGIN + 12.0),
            &title.shortened(&self.level.scenario.name.to_uppercase(), page.x - 320.0),
            title,
        );
        if !self.is_saved() {
            canvas.text(
                point(MARGIN + width + 14.0, MARGIN + 17.0),
                "not saved",
                theme.small().colored(theme.flame),
            );
        }
        canvas.text(point(MARGIN, MARGIN + 42.0), &self.medal_line(), theme.small());
        if let Some(camera) = &self.viewport.camera {
            scale_bar(canvas, camera, &theme);
            self.draw_problem(canvas, camera, &theme);
        }
        widgets::scrim(canvas, Rect::new(0.0, page.y - 66.0, page.x, 66.0), point(0.0, -30.0), 0.8, &theme);
        canvas.text(
            point(page.x / 2.0, page.y - 50.0),
            self.tool.hint(),
            TextStyle::new(10.5, theme.text).centred(),
        );
        let others = [
            ("Z", "undo", Command::Undo),
            ("Y", "redo", Command::Redo),
            ("Enter", "fly", Command::Fly),
            ("E", "evolve", Command::Evolve),
            ("S", "save", Command::Save),
            ("Tab", "name, world, craft", Command::Menu),
        ];
        let tools = Tool::buttons(self.tool).map(|(button, tool)| (button, Command::Tool(tool)));
        let (buttons, commands): (Vec<_>, Vec<_>) =
            tools.chain(others.map(|(key, label, command)| (Button::new(key, label), command))).unzip();
        self.toolbar = widgets::toolbar(canvas, &buttons, context.input.pointer, &theme)
            .into_iter()
            .zip(commands)
            .collect();
    }
}
