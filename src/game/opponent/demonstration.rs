//! "Show me how": a swarm learns one flight before the player's eyes.

use std::collections::VecDeque;
use std::sync::Arc;

use super::founder::Schedule;
use super::{POPULATION, Standing};
use crate::error::Result;
use crate::game::flight::rivals::Rival;
use crate::game::shell::job::Job;
use crate::math::geometry::{Rect, point};
use crate::pilot::Pilot;
use crate::scene::camera::Camera;
use crate::scene::lab::ghosts;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets;
use crate::scene::world::terrain;
use crate::scene::{flight, lab};
use crate::sim::setup::FlightSetup;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, TextStyle};
use crate::words::{counted, grouped};

/// It ends with the first of these from `Schedule::shown` on by which there has been a landing.
const SHOWN: [u64; 16] = [1, 3, 6, 11, 18, 28, 42, 60, 85, 120, 170, 200, 240, 320, 400, 500];
/// Each is flown in this long, and then seen whole for this long.
const FLIGHT_S: f64 = 0.75;
const HOLD_S: f64 = 0.5;
/// The winner's flight is shown over and over, at this many times its speed.
const WINNER_SPEED: f64 = 4.0;

pub struct Demonstration {
    opponent: Job<Standing>,
    scenery: Arc<Scenery>,
    waiting: VecDeque<Standing>,
    shown: Standing,
    age_s: f64,
}

impl Demonstration {
    pub fn start(setup: &Arc<FlightSetup>, seed: u64) -> Self {
        // The first pilot to finish a mission is too clumsy to learn from.
        let is_mission = setup.scenario.is_mission();
        let enough = Schedule::of(&setup.scenario).shown;
        let is_enough = move |standing: &Standing| {
            let proof = if is_mission { &standing.deciding } else { &standing.best };
            standing.generation >= enough && standing.swarm.is_some() && proof.is_some()
        };
        Self {
            opponent: super::start(
                setup,
                seed,
                |generation| POPULATION * usize::from(SHOWN.contains(&generation)),
                is_enough,
            ),
            scenery: Scenery::of(setup),
            waiting: VecDeque::new(),
            shown: Standing::default(),
            age_s: f64::MAX,
        }
    }

    pub fn is_over(&self) -> bool {
        self.opponent.is_over && self.waiting.is_empty() && self.age_s > FLIGHT_S
    }

    /// The best landing of the generations that have been shown.
    pub fn winner(&self) -> Option<&Rival> {
        self.shown.best.as_ref()
    }

    /// The pilot that flew it.
    pub fn winning_pilot(&self) -> Option<&Pilot> {
        self.shown.best_pilot.as_ref()
    }

    pub fn title(&self) -> String {
        match self.winner() {
            _ if !self.is_over() => "evolving".to_owned(),
            Some(winner) => format!("{} lands it", winner.name),
            None => "no landing was found".to_owned(),
        }
    }

    pub fn update(&mut self, elapsed_s: f64) -> Result<()> {
        while let Some(standing) = self.opponent.poll().transpose()? {
            self.waiting.extend(standing.swarm.is_some().then_some(standing));
        }
        self.age_s += elapsed_s;
        if let Some(next) = (self.age_s > FLIGHT_S + HOLD_S).then(|| self.waiting.pop_front()).flatten() {
            (self.shown, self.age_s) = (next, 0.0);
        }
        Ok(())
    }

    pub fn draw_world(&self, canvas: &mut Canvas, theme: &Theme) {
        let (page, scenery) = (canvas.size(), &self.scenery);
        let winner = self.winner().filter(|_| self.is_over());
        let extent = winner.map_or(scenery.extent, |winner| {
            let (whole, share) = (
                flight::extent(&winner.flight, scenery),
                crate::math::geometry::smoothstep(self.age_s - FLIGHT_S),
            );
            Rect {
                min: scenery.extent.min.lerp(whole.min, share),
                max: scenery.extent.max.lerp(whole.max, share),
            }
        });
        let camera = Camera::on_extent(
            scenery,
            extent,
            Rect { min: point(150.0, 30.0), max: page - point(40.0, 130.0) },
            page,
        );
        terrain::draw_world(canvas, scenery, &camera, theme, |canvas| {
            let Some(swarm) = &self.shown.swarm else { return };
            // Stragglers that hover for minutes would make the rest a blur.
            let length_s = swarm.duration_s().min(1.5 * f64::from(swarm.champion.duration_s));
            let time_s = (self.age_s < FLIGHT_S).then(|| length_s * self.age_s / FLIGHT_S);
            canvas.faded(if winner.is_some() { 0.45 } else { 1.0 }, |canvas| {
                ghosts::draw(canvas, swarm, ColorBy::Outcome, time_s, theme)
            });
            if let Some(Rival { flight, .. }) = winner {
                let time_s =
                    (self.age_s - FLIGHT_S) * WINNER_SPEED % (flight.duration_s() + 2.0 * WINNER_SPEED);
                flight::draw_ghost(canvas, &scenery.world, &flight.log, time_s, theme.hero, theme);
            }
        });
    }

    /// `next` says what the winner leads to.
    pub fn draw_interface(&self, canvas: &mut Canvas, next: &str, theme: &Theme) {
        let page = canvas.size();
        widgets::scrim(canvas, Rect::new(0.0, 0.0, 170.0, page.y), point(170.0, 0.0), 0.66, theme);
        widgets::scrim(canvas, Rect::new(0.0, page.y - 90.0, page.x, 90.0), point(0.0, -40.0), 0.75, theme);
        canvas.text(point(MARGIN, MARGIN + 4.0), "GENERATION", theme.label());
        canvas.text(
            point(MARGIN - 2.0, MARGIN + 42.0),
            &grouped(self.shown.generation.max(1)),
            TextStyle::new(38.0, theme.text),
        );
        if let Some(swarm) = &self.shown.swarm {
            lab::legend(canvas, MARGIN + 70.0, swarm, ColorBy::Outcome, theme);
        }
        let (large, small) = match (self.winner(), self.is_over()) {
            (Some(winner), true) => (format!("Landed {}", winner.flight.spending()), next.to_owned()),
            (None, true) => (
                "No landing was found".to_owned(),
                format!("{} tried. It may not be possible.", counted(self.shown.generation, "generation")),
            ),
            (Some(winner), false) => {
                (format!("Now {}", winner.flight.spending()), "The best become the parents.".to_owned())
            }
            (None, false) if self.shown.generation <= 1 => (
                format!("{POPULATION} pilots with random genes"),
                "None of them knows how to fly.".to_owned(),
            ),
            (None, false) => {
                ("Learning to fly it".to_owned(), "The least bad become the parents.".to_owned())
            }
        };
        if let Some(origin) = &self.shown.origin {
            canvas.text(point(page.x - MARGIN, MARGIN + 4.0), origin, theme.body().right());
        }
        if let Some(words) = self.shown.map_words {
            let at = point(page.x - MARGIN, MARGIN + if self.shown.origin.is_some() { 26.0 } else { 4.0 });
            canvas.text(at, &format!("These pilots are {words}."), theme.body().right());
        }
        let color = if self.winner().is_some() { theme.landed } else { theme.text };
        canvas.text(point(page.x / 2.0, page.y - 82.0), &large, TextStyle::new(19.0, color).centred());
        canvas.text(point(page.x / 2.0, page.y - 53.0), &small, TextStyle::new(10.5, theme.text).centred());
    }
}
