//! The sandbox: bodies to place and fling, and a craft to fly among them.

mod commands;
mod cosmos;
mod display;

use std::sync::Arc;

use commands::{Command, RADII_M};
use cosmos::{Cosmos, Member};

use super::flight::attempt::Attempt;
use super::flight::warp::Warp;
use super::shell::bindings::Action;
use super::shell::chase::Chase;
use super::shell::input::{Event, Nav};
use super::shell::menu::{Menu, Step};
use super::shell::mode::{Context, Description, Mode, Next, fresh_seed};
use super::sound::{Mix, sound_of};
use crate::error::Result;
use crate::math::geometry::{Point, Rect, point};
use crate::pilot::Pilot;
use crate::scene::camera::Camera;
use crate::scene::ui::widgets::Button;
use crate::sim::setup::sampler::FlightSampler;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::store::formats::pilot::BuiltinPilot;
use crate::strokes::Canvas;

/// A flung body would cover the drag in this long.
const FLING_S: f64 = 25.0;
/// Enough for a body of the figure eight to meet its own tail.
const TRAIL_POINTS: usize = 1_400;
/// A trail gets a point each time that its body has gone this share of its radius.
const TRAIL_STEP: f64 = 0.06;
/// A wreck is left to be seen for this long.
const MOURNING_S: f64 = 2.5;
/// The flight is begun afresh this often, so that its log cannot grow without end.
const LONGEST_LOG_S: f64 = 1_800.0;

struct Fling {
    /// The body that is being flung anew, if it is not a new one.
    member: Option<usize>,
    from: Point,
    to: Point,
}

pub struct Sandbox {
    cosmos: Cosmos,
    seed: u64,
    scenery: Arc<Scenery>,
    attempt: Attempt,
    chase: Chase,
    /// A view that stands still. Without it the camera follows the craft.
    overview: Option<Camera>,
    warp: Warp,
    radius_m: f64,
    /// While there is one, time stands still.
    fling: Option<Fling>,
    has_flung: bool,
    all_readouts: bool,
    menu: Option<Menu>,
    toolbar: Vec<(Rect, Command)>,
}

impl Sandbox {
    pub fn new(sampler: FlightSampler, seed: u64) -> Result<Self> {
        let setup = Arc::new(sampler.showcase(seed)?);
        let (cosmos, scenery, attempt) = (Cosmos::of(&setup), Scenery::of(&setup), Attempt::new(setup));
        let mut sandbox = Self {
            chase: Chase::new(&attempt.moment(&scenery, seed)),
            cosmos,
            seed,
            scenery,
            attempt,
            overview: None,
            warp: Warp::default(),
            radius_m: RADII_M[1],
            fling: None,
            has_flung: false,
            all_readouts: false,
            menu: None,
            toolbar: Vec::new(),
        };
        if !sandbox.cosmos.members.is_empty() {
            sandbox.chase.camera = *sandbox.overview.insert(sandbox.whole_view(point(16.0, 9.0)));
            sandbox.warp.chosen = 10.0;
        }
        Ok(sandbox)
    }

    fn moment(&self) -> Moment<'_> {
        self.attempt.moment(&self.scenery, self.seed)
    }

    /// A view round the centre of mass, with room for everything to go round it.
    fn whole_view(&self, page: Point) -> Camera {
        let bodies = self.cosmos.members.iter().map(Member::body);
        let mass: f64 = bodies.clone().map(|body| body.mu).sum();
        let centre = if mass > 0.0 {
            bodies.clone().map(|body| body.at * body.mu / mass).sum()
        } else {
            self.cosmos.craft.position()
        };
        // A craft far out is let leave the top and bottom of the page, or the bodies would be specks.
        let craft_m = 0.55 * self.cosmos.craft.position().distance(centre);
        let reach = bodies.map(|body| body.at.distance(centre) + body.radius).fold(craft_m, f64::max);
        Camera::showing(Rect::around([centre]).grown(1.15 * reach.max(400.0)), page)
    }

    /// Changes the world, and flies on from there. If the result cannot be flown, nothing changes.
    fn change(&mut self, change: impl FnOnce(&mut Cosmos) -> Result<()>) -> Result<()> {
        let mut cosmos = self.cosmos.clone();
        change(&mut cosmos)?;
        let episode = cosmos.next_episode(&self.attempt.episode)?;
        let controls = self.attempt.controls.clone();
        (self.cosmos, self.scenery, self.attempt) =
            (cosmos, Scenery::of(&episode.setup), Attempt::of(episode));
        self.attempt.controls = controls;
        Ok(())
    }

    fn replace_craft(&mut self) -> Result<()> {
        self.change(|cosmos| {
            cosmos.new_craft();
            Ok(())
        })?;
        self.attempt.controls.shut_throttle();
        if self.overview.is_none() {
            self.chase = Chase::new(&self.moment());
        }
        Ok(())
    }

    fn flung(&self, fling: &Fling) -> Member {
        let velocity = (fling.to - fling.from) / FLING_S;
        let old = fling.member.and_then(|index| self.cosmos.members.get(index)).cloned();
        let mut member =
            old.unwrap_or_else(|| Member::new(fling.from, velocity, self.radius_m, fresh_seed()));
        member.set(fling.from, velocity);
        member
    }

    fn point(&mut self, event: &Event, at: Point, context: &mut Context) -> Result<Next> {
        let (camera, page) = (self.chase.camera, context.page());
        let (world, is_on_foot) = (camera.in_world(at, page), self.moment().walker().is_some());
        match (event, &mut self.fling, self.toolbar.iter().find(|(area, _)| area.contains(at))) {
            (Event::Press, _, Some(&(_, command))) => return self.obey(command, Step::Accept, context),
            (Event::Press, ..) if is_on_foot => self.attempt.send_to(world, 0.0, BuiltinPilot::Autopilot)?,
            (Event::Press, ..) => {
                let member = self.cosmos.member_at(world, 0.0);
                let from = member.map_or(world, |index| self.cosmos.members[index].body().at);
                self.fling = Some(Fling { member, from, to: world });
            }
            (Event::Pointer(_), Some(fling), _) => fling.to = world,
            (Event::Release, ..) => {
                let Some(fling) = self.fling.take() else { return Ok(Next::Stay) };
                let flung = self.flung(&fling);
                self.has_flung = true;
                self.change(|cosmos| match fling.member.and_then(|index| cosmos.members.get_mut(index)) {
                    Some(member) => {
                        *member = flung;
                        Ok(())
                    }
                    None => cosmos.add(flung),
                })?;
            }
            (Event::Wheel(notches), ..) => {
                self.overview = self.overview.map(|view| view.zoomed(1.3f64.powf(*notches), at, page))
            }
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn keep_up(&mut self) -> Result<()> {
        self.cosmos.catch_up(&self.attempt.episode);
        for member in &mut self.cosmos.members {
            let body = member.body();
            if member
                .trail
                .back()
                .is_none_or(|last| last.distance(body.at) > TRAIL_STEP * body.radius.max(100.0))
            {
                member.trail.push_back(body.at);
                member.trail.drain(..member.trail.len().saturating_sub(TRAIL_POINTS));
            }
        }
        let episode = &self.attempt.episode;
        if episode.is_over() {
            let has_mourned = self.attempt.clock_s > episode.craft().time_s() + MOURNING_S;
            return if has_mourned { self.replace_craft() } else { Ok(()) };
        }
        let is_stale = self.attempt.clock_s > LONGEST_LOG_S
            && episode.ending.is_none()
            && self.attempt.controller.is_none();
        if self.cosmos.merge() || is_stale {
            // Merging has changed the bodies already, so a world that cannot be flown starts afresh.
            self.change(|_| Ok(())).inspect_err(|_| self.cosmos = Cosmos::of(&self.attempt.episode.setup))?;
        }
        Ok(())
    }
}

impl Mode for Sandbox {
    fn title(&self) -> String {
        let paused = if self.menu.is_some() { " - paused" } else { "" };
        let count = self.cosmos.members.len();
        let noun = if count == 1 { "body" } else { "bodies" };
        format!("sandbox - {} - {count} {noun}{paused}", self.preset_name())
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        if event.nav() == Some(Nav::Back) {
            return if self.fling.take().is_some() {
                Ok(Next::Stay)
            } else {
                self.obey(Command::Menu, Step::Accept, context)
            };
        }
        if let Some(mut menu) = self.menu.take() {
            let chosen = menu.handle(event, self.menu_items(), context);
            self.menu = Some(menu);
            return chosen.map_or(Ok(Next::Stay), |(command, step)| self.obey(command, step, context));
        }
        let Some(key) = event.pressed().filter(|_| self.fling.is_none()) else {
            if self.overview.is_none() {
                self.chase.handle(event, &self.attempt.moment(&self.scenery, self.seed), context);
            }
            return context.input.pointer.map_or(Ok(Next::Stay), |at| self.point(event, at, context));
        };
        let action = Action::of(key, &context.preferences);
        match action {
            Some(Action::HandOver | Action::Autopilot) if self.attempt.controller.is_some() => {
                self.attempt.take_back()
            }
            Some(Action::HandOver | Action::Autopilot) => {
                self.attempt.hand_over(Arc::new(Pilot::autopilot()), "AUTOPILOT")
            }
            Some(Action::Readouts) => self.all_readouts ^= true,
            Some(Action::Arrows) => context.preferences.change(|preferences| preferences.arrows ^= true)?,
            // Flying by hand wants real time.
            Some(Action::Thrust | Action::TurnLeft | Action::TurnRight) => {
                self.warp.chosen = self.warp.chosen.min(1.0)
            }
            _ => {}
        }
        Command::of(key, action).map_or(Ok(Next::Stay), |(command, step)| self.obey(command, step, context))
    }

    fn update(&mut self, elapsed_s: f64, context: &mut Context) -> Result<()> {
        if !self.is_moving(context) {
            return Ok(());
        }
        let flown_s =
            elapsed_s * if self.attempt.episode.is_over() { 1.0 } else { self.warp.scale(&self.attempt) };
        self.attempt.advance(flown_s, context);
        let kept_up = self.keep_up();
        let (before, moment) = (self.chase.camera, self.attempt.moment(&self.scenery, self.seed));
        self.chase.follow(&moment, [elapsed_s, flown_s], 0.0, context);
        if let Some(view) = &mut self.overview {
            view.height_m /= Chase::zoom_by_keys(elapsed_s, context);
            self.chase.camera = before;
            self.chase.camera.ease_toward(*view, elapsed_s, 0.2);
        }
        kept_up
    }

    fn has_world(&self) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        self.draw_cosmos(canvas, context);
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        let Some(mut menu) = self.menu.take() else { return self.draw_instruments(canvas, context) };
        menu.draw(canvas, ["SANDBOX", self.preset_name()], self.menu_items(), false, context);
        self.menu = Some(menu);
    }

    fn is_moving(&self, _context: &Context) -> bool {
        self.menu.is_none() && self.fling.is_none()
    }

    fn interrupt(&mut self) {
        self.fling = None;
        self.menu.get_or_insert_default();
    }

    fn keys(&self, context: &Context) -> Vec<Button> {
        use Action::*;
        let flying = [
            Thrust,
            TurnLeft,
            TurnRight,
            ThrottleUp,
            ThrottleDown,
            Autopilot,
            Use,
            Arrows,
            Readouts,
            Slower,
            Faster,
            ZoomIn,
            ZoomOut,
        ];
        let own = [
            (Command::Size, "The size of new bodies"),
            (Command::Remove, "Remove the body pointed at"),
            (Command::View, "See everything, or follow the craft"),
            (Command::Preset, "The next preset"),
            (Command::NewCraft, "A new craft"),
        ];
        let own = own.map(|(command, label)| Button::new(command.key_name(context), label));
        let flying = flying.map(|action| Button::new(context.keys_for(action), action.label()));
        [Button::new("Drag", "Place and fling a body")].into_iter().chain(own).chain(flying).collect()
    }

    fn sound(&self) -> Mix {
        if self.menu.is_none() && self.fling.is_none() { sound_of(&self.moment()) } else { Mix::default() }
    }

    fn describe(&self, size: [u32; 2], context: &Context) -> Description {
        self.attempt.describe(self.seed, None, &self.chase.camera, size, context)
    }
}
