//! The verdict as a picture: evolution's generations fall round a landing, one after another, until one beats it.
//!
//! It has no clock of its own. Every `age_s` here counts from the touchdown.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::math::geometry::{Point, Rect, point, simplified, smoothstep};
use crate::scene::camera::Camera;
use crate::scene::ui::theme::{Theme, between_tones};
use crate::scene::world::lander;
use crate::sim::recording::Recording;
use crate::snapshot::scenery::Scenery;
use crate::snapshot::swarm::{Swarm, stage_of};
use crate::strokes::list::{TrailPoint, Trails};
use crate::strokes::{Canvas, Color, Pen};
use crate::words::grouped;

/// The camera draws back between these ages, and the first generation sets out at the second.
const DRAWING_BACK_S: [f64; 2] = [0.8, 2.5];
/// A usual ghost of the first generation falls in this long, and the others keep its pace.
const FALL_S: f64 = 1.1;
/// The winner sets out this long after its generation, and flies for this long.
const WINNER_WAIT_S: f64 = 0.7;
const WINNER_S: f64 = 2.0;
/// The last generation has this place along the theme's ramp, which leaves the ramp's cyan end to the winner.
const LAST_TONE: f64 = 2.55;
/// A shorter run uses only the first part of the ramp, so that neighbours keep like colours.
const FEWEST_GENERATIONS: u64 = 6;
/// The craft is strobed at up to so many even times.
const FLASHES: u32 = 40;

/// A flight that is drawn as a line of its own.
#[derive(Clone)]
pub struct NamedLine {
    pub name: String,
    pub flight: Arc<Recording>,
}

/// A sample of one generation's flights.
struct Generation {
    number: u64,
    start_s: f64,
    /// Each path has whether it ends on the ground.
    paths: Vec<(Vec<Point>, bool)>,
}

#[derive(Clone)]
pub struct Verdict {
    pub own: NamedLine,
    /// A flight that the landing was a race against.
    pub raced: Option<NamedLine>,
    /// The pilot that decided it for evolution.
    pub winner: Option<NamedLine>,
    generations: Vec<Arc<Generation>>,
    /// That of the latest swarm.
    identity: u64,
    points_per_s: f64,
}

/// One layer of trails for all the generations. Each trail waits at its first point until its generation sets out,
/// so a renderer only ever adds to what it has counted.
struct Cascade {
    /// The generation, the path's place in it, its tone and how many points it waits for.
    trails: Vec<(Arc<Generation>, usize, f32, usize)>,
}

impl Trails for Cascade {
    fn count(&self) -> usize {
        self.trails.len()
    }

    fn points(&self, trail: usize, range: Range<usize>, out: &mut Vec<TrailPoint>) {
        let (generation, place, tone, wait) = &self.trails[trail];
        let (path, _) = &generation.paths[*place];
        let steps = range.start..range.end.min(wait + path.len());
        out.extend(steps.map(|step| TrailPoint { at: path[step.saturating_sub(*wait)], tone: *tone }));
    }
}

impl Verdict {
    pub fn new(own: NamedLine, raced: Option<NamedLine>) -> Self {
        Self { own, raced, winner: None, generations: Vec::new(), identity: 0, points_per_s: 1.0 }
    }

    /// Adds the next generation, which has been flown by `age_s`. They come ever faster, since they differ ever less.
    pub fn add(&mut self, number: u64, swarm: &Swarm, age_s: f64) {
        let flights = swarm.ghosts.flights.iter().zip(&swarm.faded_after);
        let paths: Vec<(Vec<Point>, bool)> = flights
            .map(|(ghost, &length)| {
                let path = ghost.path.iter().take(length as usize).map(|sample| swarm.place(sample));
                (path.collect(), ghost.outcome.rank() > 0)
            })
            .collect();
        if self.generations.is_empty() {
            let mut lengths: Vec<usize> = paths.iter().map(|(path, _)| path.len()).collect();
            lengths.sort_unstable();
            let own = self.own.flight.duration_s() / swarm.sample_s();
            self.points_per_s = (lengths[lengths.len() / 2] as f64).max(0.5 * own).max(2.0) / FALL_S;
        }
        let start_s = (DRAWING_BACK_S[1] + (number as f64).ln()).max(age_s);
        self.generations.push(Arc::new(Generation { number, start_s, paths }));
        self.identity = swarm.identity;
    }

    /// How many generations have set out.
    pub fn generations_by(&self, age_s: f64) -> u64 {
        self.generations.partition_point(|generation| generation.start_s <= age_s) as u64
    }

    /// When the first generation sets out.
    pub fn start_s(&self) -> f64 {
        DRAWING_BACK_S[1]
    }

    /// When the last generation so far has set out, and with it any winner.
    pub fn decided_s(&self) -> f64 {
        self.generations.last().map_or(self.start_s(), |last| last.start_s) + WINNER_WAIT_S
    }

    /// When the picture comes to rest.
    pub fn end_s(&self) -> f64 {
        let ends = self.generations.iter().flat_map(|generation| {
            generation
                .paths
                .iter()
                .map(|(path, _)| generation.start_s + path.len() as f64 / self.points_per_s)
        });
        ends.fold(self.decided_s() + WINNER_S, f64::max)
    }

    /// How far the camera has drawn back, from 0 to 1.
    pub fn drawn_back(age_s: f64) -> f64 {
        let [from, to] = DRAWING_BACK_S;
        smoothstep((age_s - from) / (to - from))
    }

    /// Shows the whole flight in an area of the page.
    pub fn camera(&self, scenery: &Scenery, area: Rect, page: Point) -> Camera {
        let log = &self.own.flight.log;
        let places =
            log.frames.iter().step_by(log.frames.len() / 200 + 1).map(|frame| frame.craft.position());
        // Most ghosts come down on the ground under the path, so that belongs in the picture.
        let floor = |at: Point| Some(at.with_y(scenery.ground()?.floor_and_roof(at, 1.0)[0]));
        let floors = places.clone().filter_map(floor).filter(|at| at.is_finite());
        let path = Rect::around(places.chain(floors)).including(log.last.position());
        let extent = match scenery.layout.has_errands() {
            true => super::extent(&self.own.flight, scenery),
            false => path.grown(0.05 * path.size().max_element().max(100.0)),
        };
        let camera = Camera::framing(extent, area, page);
        // A wide flight leaves room to spare, of which the sky needs only some.
        let spare = area.size().y - extent.size().y * camera.scale(page);
        camera.shifted(Point::NEG_Y * 0.12 * spare, page)
    }

    fn tone(&self, generation: u64) -> f64 {
        let last = self.generations.last().map_or(0, |last| last.number).max(FEWEST_GENERATIONS);
        LAST_TONE * stage_of(generation, [1, last])
    }

    /// In the world's coordinates.
    pub fn draw(&self, canvas: &mut Canvas, age_s: f64, theme: &Theme) {
        let age_s = age_s.min(self.end_s());
        if age_s > self.start_s() && !self.generations.is_empty() {
            self.draw_generations(canvas, age_s, theme);
        }
        canvas.faded(Self::drawn_back(age_s), |canvas| {
            if let Some(NamedLine { flight, .. }) = &self.raced {
                bold_line(canvas, flight, flight.duration_s(), Pen::new(theme.flame, 1.4), theme);
            }
            if let Some(NamedLine { flight, .. }) = self.winner.as_ref().filter(|_| age_s > self.decided_s())
            {
                let time_s = flight.duration_s() * ((age_s - self.decided_s()) / WINNER_S).min(1.0);
                bold_line(canvas, flight, time_s, Pen::new(theme.landed.faded(1.1), 1.7), theme);
                if age_s < self.decided_s() + WINNER_S {
                    lander::draw(canvas, None, &flight.log.craft_at(time_s), 0.7, theme.landed, theme);
                }
            }
            let own = &self.own.flight;
            bold_line(canvas, own, own.duration_s(), Pen::new(theme.hero.faded(1.15), 2.0), theme);
        });
        // Which flashes have room depends on the zoom, so they wait until the camera is nearly at rest.
        canvas.faded(smoothstep((age_s - DRAWING_BACK_S[1] + 0.2) / 0.5), |canvas| {
            self.draw_flashes(canvas, theme)
        });
    }

    fn draw_generations(&self, canvas: &mut Canvas, age_s: f64, theme: &Theme) {
        let step_at = |age_s: f64| ((age_s - self.start_s()) * self.points_per_s).round() as usize;
        let (step, mut trails, mut heads) = (step_at(age_s) + 1, Vec::new(), Vec::new());
        for generation in &self.generations {
            let (tone, wait) = (self.tone(generation.number), step_at(generation.start_s));
            let color = between_tones(&theme.ramp, tone);
            for (place, (path, is_down)) in generation.paths.iter().enumerate() {
                trails.push((generation.clone(), place, tone as f32, wait));
                heads.extend(match step.checked_sub(wait + 1) {
                    Some(flown) if flown + 2 < path.len() => {
                        Some((path[flown], Pen::new(color.toward(theme.hero, 0.55).faded(1.2), 2.2)))
                    }
                    Some(_) if *is_down => path.last().map(|&end| (end, Pen::new(color, 1.8))),
                    _ => None,
                });
            }
        }
        let mut identity = DefaultHasher::new();
        ("verdict", self.identity).hash(&mut identity);
        canvas.trails((Arc::new(Cascade { trails }), identity.finish()), step, Vec::new(), &theme.ramp);
        heads.into_iter().for_each(|(at, pen)| canvas.dot(at, pen));
    }

    /// The craft, strobed along the landing's line wherever it has room.
    fn draw_flashes(&self, canvas: &mut Canvas, theme: &Theme) {
        let flight = &self.own.flight;
        let (room, mut taken) = (74.0 / canvas.magnification(), vec![flight.log.last.position()]);
        for flash in 0..FLASHES {
            let craft = flight.log.craft_at(flight.duration_s() * f64::from(flash) / f64::from(FLASHES));
            if taken.iter().all(|other| other.distance(craft.position()) > room) {
                let size = (0.72 * lander::enlargement(canvas)).max(1.0);
                lander::draw_sized(canvas, None, &craft, size, theme.hero, theme);
                taken.push(craft.position());
            }
        }
    }

    /// A row that names the lines and the colours, from a point at its left end.
    pub fn draw_legend(&self, canvas: &mut Canvas, mut at: Point, age_s: f64, theme: &Theme) {
        const SWATCH: f64 = 22.0;
        let mut key = |canvas: &mut Canvas, words: &str, color_at: &dyn Fn(f64) -> Color| {
            for [from, to] in (0..8).map(|part| [part, part + 1].map(|end| f64::from(end) / 8.0)) {
                let [left, right] = [from, to].map(|share| at + point(SWATCH * share, 0.0));
                canvas.line(left, right, Pen::new(color_at((from + to) / 2.0), 2.2));
            }
            at.x += SWATCH + 34.0 + canvas.text(at + point(SWATCH + 9.0, 0.0), words, theme.small());
        };
        let words = |NamedLine { name, flight }: &NamedLine| match flight.is_won() {
            true => format!("{name}, {}", flight.scenario.judged_by.amount(flight.cost())),
            false => name.clone(),
        };
        key(canvas, &words(&self.own), &|_| theme.hero);
        if let Some(raced) = &self.raced {
            key(canvas, &words(raced), &|_| theme.flame);
        }
        if let count @ 1.. = self.generations_by(age_s) {
            let span = match count {
                1 => "generation 1".to_owned(),
                _ => format!("generations 1 to {}", grouped(count)),
            };
            key(canvas, &span, &|share| between_tones(&theme.ramp, share * self.tone(count)));
        }
        if let Some(winner) = self.winner.as_ref().filter(|_| age_s > self.decided_s()) {
            key(canvas, &words(winner), &|_| theme.landed);
        }
    }
}

/// A flight's path until a time. A line only adds light, so it lies on a dark bed to stand out of a bright swarm.
fn bold_line(canvas: &mut Canvas, flight: &Recording, time_s: f64, pen: Pen, theme: &Theme) {
    let (frames, pixel) = (flight.log.frames_until(time_s), 1.0 / canvas.magnification());
    let flown = frames.iter().step_by(frames.len() / 2_000 + 1).map(|frame| frame.craft.position());
    let path: Vec<Point> = flown.chain([flight.log.craft_at(time_s).position()]).collect();
    let path = simplified(&path, 0.05 * pixel);
    let (dark, clear) = (theme.space.faded(0.85), theme.space.faded(0.0));
    for &[from, to] in path.array_windows() {
        let across = (to - from).perp().normalize_or_zero() * 2.6 * pen.width * theme.weight * pixel;
        for aside in [across, -across] {
            canvas.shade(&[(from, dark), (to, dark), (to + aside, clear), (from + aside, clear)]);
        }
    }
    canvas.path(path, pen);
}
