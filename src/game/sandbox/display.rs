//! What the sandbox puts on the page.

use super::cosmos::Member;
use super::{Command, Fling, Sandbox};
use crate::game::shell::bindings::Action;
use crate::game::shell::mode::Context;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::flight;
use crate::scene::flight::Aids;
use crate::scene::flight::{hud, result};
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::sim::round::gravity;
use crate::sim::round::gravity::Body;
use crate::strokes::{Canvas, Color, Pen, TextStyle};

/// How far ahead the way of a body that is about to be flung is shown, among a few others.
const PREVIEW_TICKS: usize = 4_000;

impl Sandbox {
    pub(super) fn draw_cosmos(&self, canvas: &mut Canvas, context: &Context) {
        let (moment, theme, camera) = (self.moment(), context.theme(), self.chase.camera);
        let preferences = &context.preferences;
        let aids = Aids {
            arrows: preferences.arrows,
            shake: !preferences.reduced_motion,
            destination: self.attempt.destination(&moment),
            ..Aids::default()
        };
        flight::draw(canvas, &moment, &camera, &aids, &theme, |canvas| {
            if moment.world.bodies().is_empty() {
                grid(canvas, &camera, &theme);
            }
            for ((member, body), color) in
                self.cosmos.members.iter().zip(moment.world.bodies()).zip(theme.ramp.iter().rev().cycle())
            {
                trail(canvas, member, body, *color);
            }
            if let Some(fling) = &self.fling {
                self.draw_fling(canvas, fling, &theme);
            }
        });
    }

    fn draw_fling(&self, canvas: &mut Canvas, fling: &Fling, theme: &Theme) {
        let flung = self.flung(fling).body();
        let others = self.cosmos.members.iter().enumerate().filter(|(index, _)| Some(*index) != fling.member);
        let mut bodies: Vec<Body> =
            [flung].into_iter().chain(others.map(|(_, member)| member.body())).collect();
        let mut last = flung.at;
        for _ in 0..PREVIEW_TICKS.min(100 * PREVIEW_TICKS / bodies.len().pow(2)) {
            gravity::advance(&mut bodies);
            let at = bodies[0].at;
            if bodies[1..].iter().any(|other| other.at.distance(at) < other.radius + flung.radius) {
                break;
            }
            if at.distance(last) * canvas.magnification() > 7.0 {
                canvas.dot(at, Pen::new(theme.landed.faded(0.8), 1.9));
                last = at;
            }
        }
        canvas.circle(flung.at, flung.radius, Pen::new(theme.hero, 1.5));
        canvas.arrow(flung.at, fling.to, Pen::new(theme.flame, 1.4));
    }

    pub(super) fn draw_instruments(&mut self, canvas: &mut Canvas, context: &Context) {
        let (moment, theme, page) = (self.moment(), context.theme(), canvas.size());
        hud::draw(
            canvas,
            &moment,
            &hud::Cockpit { all_readouts: self.all_readouts, ..self.attempt.cockpit(&self.warp) },
            &self.chase.camera,
            &theme,
        );
        let craft = self.chase.camera.on_page(moment.craft.position(), page);
        if !canvas.bounds().contains(craft) {
            let (frame, way) = (
                Rect::centred(page / 2.0, page - point(560.0, 250.0)),
                (craft - page / 2.0).normalize_or_zero(),
            );
            let at = (page / 2.0).lerp(craft, frame.clip(page / 2.0, craft).map_or(0.0, |(_, leave)| leave));
            canvas.arrow(at, at + way * 22.0, Pen::new(theme.hero, 1.4));
            canvas.text(at - way * point(26.0, 12.0), "craft", theme.small().centred());
        }
        let words = match (&self.fling, moment.ending.filter(|_| self.attempt.episode.is_over())) {
            (Some(fling), _) => {
                Some(format!("{:.1} m/s. Let go to fling it.", self.flung(fling).body().velocity.length()))
            }
            (_, Some(ending)) => Some(format!("{}. A new craft is on its way.", result::headline(&ending))),
            _ if !self.has_flung => Some(format!(
                "Drag to place a body and fling it. {} thrusts, and F1 lists the keys.",
                context.key_for(Action::Thrust)
            )),
            _ => crate::game::flight::guide::advice(&self.attempt, &moment, context),
        };
        if let Some(words) = words {
            widgets::banner(
                canvas,
                point(page.x / 2.0, page.y - 88.0),
                &words,
                TextStyle::new(11.0, theme.hero),
                &theme,
            );
        }
        let shown = [
            Command::Size,
            Command::Remove,
            Command::View,
            Command::Preset,
            Command::NewCraft,
            Command::Time,
            Command::Menu,
        ];
        let buttons = shown.map(|command| Button::new(command.key_name(context), self.short_label(command)));
        self.toolbar = widgets::toolbar(canvas, &buttons, context.input.pointer, &theme)
            .into_iter()
            .zip(shown)
            .collect();
    }
}

/// It fades with age, and stops at the body's edge.
fn trail(canvas: &mut Canvas, member: &Member, body: &Body, color: Color) {
    let count = member.trail.len() as f64;
    for (index, (&from, &to)) in member.trail.iter().zip(member.trail.iter().skip(1)).enumerate() {
        if from.distance(body.at).min(to.distance(body.at)) > body.radius {
            canvas.line(from, to, Pen::new(color.faded(0.15 + 0.75 * index as f64 / count), 1.4));
        }
    }
}

/// With nothing else in sight, dots at rest show that the craft is moving.
fn grid(canvas: &mut Canvas, camera: &Camera, theme: &Theme) {
    let (view, wanted): (Rect, f64) = (camera.view(canvas.size()), (camera.height_m / 9.0).log2());
    let step = wanted.floor().exp2();
    let [first, last] = [view.min, view.max].map(|corner: Point| (corner / step).round().as_i64vec2());
    for (x, y) in (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |y| (x, y))) {
        let strength = if x % 2 == 0 && y % 2 == 0 { 1.0 } else { 1.0 - (wanted - wanted.floor()) };
        canvas.dot(point(x as f64, y as f64) * step, Pen::new(theme.dim.faded(0.6 * strength), 2.2));
    }
}
