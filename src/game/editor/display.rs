//! What the editor puts on the page.

use glam::DAffine2;

use super::commands::Command;
use super::level::Level;
use super::sheets::Sheet;
use super::tools;
use super::tools::{Drag, Tool};
use super::{Editor, Gesture};
use crate::game::shell::mode::Context;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::scene::world::{lander, mission, terrain};
use crate::sim::craft::tick::Craft;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Pen, TextStyle};

/// The row of tools is this far over the row of commands.
const TOOLS_UP: f64 = 26.0;
/// A menu and its shade take this much of the left of the page.
const MENU_WIDTH: f64 = 560.0;
/// A thing whose menu is open is seen this much larger.
const CLOSE_UP: f64 = 2.5;

/// A level with its handles, as the editor and the lab both show it.
pub struct LevelView<'a> {
    pub level: &'a Level,
    pub drag: Option<&'a Drag>,
    pub tool: Tool,
}

impl LevelView<'_> {
    /// The world has to be drawn first.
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
        terrain::draw_world(canvas, scenery, camera, theme, |canvas| self.draw_craft(canvas, theme));
    }

    /// `draw_ground` with no words in it, to go behind a menu.
    fn draw_backdrop(&self, canvas: &mut Canvas, scenery: &Scenery, camera: &Camera, theme: &Theme) {
        terrain::draw_world_at(canvas, scenery, &scenery.world, camera, theme, |canvas| {
            mission::draw_at_start(canvas, scenery, theme);
            self.draw_craft(canvas, theme);
        });
    }

    fn draw_craft(&self, canvas: &mut Canvas, theme: &Theme) {
        let level = self.drag.map_or(self.level, |drag| &drag.level);
        let craft = Craft::default().moved(level.start(), level.velocity()).turned_to(level.start_angle());
        lander::draw(canvas, None, &craft, 0.6, theme.hero, theme);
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

/// Stages call pods and gates by their numbers, which are shown wherever there is room.
fn number_things(canvas: &mut Canvas, level: &Level, camera: &Camera, theme: &Theme) {
    let pods = (1..).zip(level.pods()).map(|(number, &at)| (format!("pod {number}"), at, theme.flame));
    let gates = (1..)
        .zip(level.gates())
        .map(|(number, (_, [a, b]))| (format!("gate {number}"), if a.y > b.y { a } else { b }, theme.landed));
    let mut taken: Vec<Point> = Vec::new();
    for (name, place, color) in pods.chain(gates) {
        let at = camera.on_page(place, canvas.size()) - point(0.0, 30.0);
        if canvas.bounds().grown(-30.0).contains(at) && taken.iter().all(|other| other.distance(at) > 48.0) {
            canvas.text(at, &name, theme.small().colored(color).centred());
            taken.push(at);
        }
    }
}

impl Editor {
    pub(super) fn draw_level(&self, canvas: &mut Canvas, context: &Context) {
        let (Some(camera), theme) = (&self.viewport.camera, context.theme()) else { return };
        let drag = if let Some(Gesture::Edit(drag)) = &self.gesture { Some(&**drag) } else { None };
        let view = LevelView { level: &self.level, drag, tool: self.tool };
        let lit = match self.sheets.last() {
            None => self.stage_list.row_at(context.input.pointer),
            Some(&(Sheet::Stage(stage), _)) => Some(stage),
            Some((Sheet::Stages, menu)) => menu.selected.checked_sub(1),
            Some(_) => return view.draw_backdrop(canvas, &self.scenery, camera, &theme),
        };
        view.draw_ground(canvas, &self.scenery, camera, &theme);
        if drag.is_none() {
            self.draw_route(canvas, camera, lit, &theme);
        }
        number_things(canvas, drag.map_or(&self.level, |drag| &drag.level), camera, &theme);
        if self.sheets.is_empty() {
            view.draw_handles(canvas, camera, context);
        }
    }

    /// A thread from each place of the mission to the next. The way of one stage may be lit.
    fn draw_route(&self, canvas: &mut Canvas, camera: &Camera, lit: Option<usize>, theme: &Theme) {
        let Ok(setup) = &self.setup else { return };
        let page = canvas.size();
        let mut from = camera.on_page(self.level.start(), page);
        for &(stage, waypoint) in &setup.itinerary.0 {
            let to = camera.on_page(waypoint.goal(), page);
            let pen = if lit == Some(stage) {
                Pen::new(theme.landed, 1.6)
            } else {
                Pen::new(theme.dim.faded(0.4), 1.0)
            };
            // It arches, so that the ways between pads do not all run along the ground.
            let top = from.midpoint(to) - Point::Y * 0.25 * (to.x - from.x).abs();
            let along = |step: u32| {
                let share = f64::from(step) / 40.0;
                from.lerp(top, share).lerp(top.lerp(to, share), share)
            };
            (2..38).step_by(2).for_each(|step| canvas.line(along(step), along(step + 1), pen));
            let way = (along(22) - along(20)).normalize_or_zero() * 6.0;
            canvas.path(
                [1.0, 0.0, -1.0].map(|side: f64| along(21) - way * side.abs() + way.perp() * side * 0.6),
                pen,
            );
            from = to;
        }
    }

    /// A view in which what the open menu is about is clear of it.
    pub(super) fn view_beside_menu(&self, page: Point) -> Option<Camera> {
        let beside = Rect { min: point(MENU_WIDTH, 90.0), max: page - point(20.0, 90.0) };
        match self.sheets.last()?.0 {
            Sheet::Level | Sheet::Weapons => None,
            Sheet::Stages | Sheet::Stage(_) => Some(self.framed_in(beside, page)),
            Sheet::Thing(thing) => {
                let close = self.viewport.chosen?.zoomed(CLOSE_UP, page / 2.0, page);
                Some(close.holding(self.level.place(thing), beside.centre(), page))
            }
        }
    }

    fn draw_problem(&self, canvas: &mut Canvas, camera: &Camera, theme: &Theme) {
        let problem = self.refusal.as_ref().or(self.setup.as_ref().err());
        let (Some(problem), None, page) = (problem, &self.gesture, canvas.size()) else { return };
        let (at, pen) = (camera.on_page(problem.at, page), Pen::new(theme.hostile, 2.2));
        let stroke = self.refused_stroke.iter().filter(|_| self.refusal.is_some());
        canvas.path(stroke.map(|&at| camera.on_page(at, page)), Pen::new(theme.hostile.faded(0.6), 1.3));
        canvas.circle(at, 20.0, pen);
        let style = TextStyle::new(11.0, theme.hostile);
        let label = (at - point(0.0, 52.0)).clamp(point(270.0, 130.0), page - point(270.0, 170.0));
        let label = self.stage_list.keep_off(label, widgets::banner_area(page, label, &problem.text, style));
        canvas.line(label + point(0.0, 14.0), at + (label - at).normalize_or_zero() * 20.0, pen.faded(0.6));
        widgets::banner(canvas, label, &problem.text, style, theme);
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
        let moved =
            if let Some(Gesture::Reorder { from, to, .. }) = self.gesture { Some([from, to]) } else { None };
        self.stage_list.draw(canvas, &self.level, moved, context);
        if let Some(camera) = &self.viewport.camera {
            scale_bar(canvas, camera, &theme);
            self.draw_problem(canvas, camera, &theme);
        }
        self.draw_toolbar(canvas, context);
    }

    /// What a press would do just now.
    fn hint(&self, context: &Context) -> &'static str {
        let page = context.page();
        let pointed = context.input.pointer.zip(self.viewport.camera).filter(|_| self.gesture.is_none());
        let ring = pointed.and_then(|(at, camera)| {
            tools::ring_hint(&self.level, self.tool, camera.in_world(at, page), 1.0 / camera.scale(page))
        });
        match self.stage_list.row_at(context.input.pointer) {
            Some(_) => "Drag a stage up or down to change the order, or click it for more.",
            None => ring.unwrap_or(self.tool.hint()),
        }
    }

    fn draw_toolbar(&mut self, canvas: &mut Canvas, context: &Context) {
        let theme = context.theme();
        let page = canvas.size();
        let height = 66.0 + TOOLS_UP;
        widgets::scrim(
            canvas,
            Rect::new(0.0, page.y - height, page.x, height),
            point(0.0, -30.0),
            0.8,
            &theme,
        );
        let hint_style = TextStyle::new(10.5, theme.text).centred();
        canvas.text(point(page.x / 2.0, page.y - 50.0 - TOOLS_UP), self.hint(context), hint_style);
        let others = [
            ("Z", "undo", Command::Undo),
            ("Y", "redo", Command::Redo),
            ("Enter", "fly", Command::Fly),
            ("E", "evolve", Command::Evolve),
            ("S", "save", Command::Save),
            ("L", "your levels", Command::Open),
            ("T", "stages", Command::Show(Sheet::Stages)),
            ("Tab", "name, world, craft", Command::Show(Sheet::Level)),
        ];
        let others = others.map(|(key, label, command)| (Button::new(key, label), command));
        let tools = Tool::buttons(self.tool).map(|(button, tool)| (button, Command::Tool(tool)));
        self.toolbar.clear();
        for (row, up) in [(tools.collect(), TOOLS_UP), (others.to_vec(), 0.0)] {
            let (buttons, commands): (Vec<_>, Vec<_>) = row.into_iter().unzip();
            let shift = point(0.0, -up);
            canvas.with(DAffine2::from_translation(shift), |canvas| {
                let areas =
                    widgets::toolbar(canvas, &buttons, context.input.pointer.map(|at| at - shift), &theme);
                let shifted = areas.into_iter().map(|area| Rect::centred(area.centre() + shift, area.size()));
                self.toolbar.extend(shifted.zip(commands));
            });
        }
    }
}
