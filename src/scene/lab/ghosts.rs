//! A swarm as light: every ghost a thread, with small craft at their heads and the champion on top.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::choice::choice;
use crate::math::geometry::{Point, Rect, point, simplified};
use crate::scene::camera::Camera;
use crate::scene::ui::theme::{Theme, between_tones};
use crate::scene::world::{cargo, lander, mission, terrain};
use crate::sim::craft::tick::Craft;
use crate::sim::mission::pods::POD_RADIUS_M;
use crate::snapshot::scenery::Scenery;
use crate::snapshot::swarm::{
    ASTRAY, CRASHED, GOLDEN_RATIO, LANDED, SHOT_DOWN, Swarm, outcome_class, stage_of,
};
use crate::strokes::list::{TrailPoint, Trails};
use crate::strokes::{Canvas, Color, Pen};
use crate::train::ghosts::{Ghost, Sample};

choice!(ColorBy {
    Outcome = "outcome",
    Fitness = "fitness",
    Throttle = "throttle",
    Generation = "generation",
    Founder = "founder",
    Measures = "measures",
});

/// Up to this many ghosts get a shape of their own; the rest of a larger swarm are points of light.
const MOST_SHAPES: usize = 1_200;
/// An outcome is picked out if no more than this share of the flights have it. Up to so many are drawn.
const RARE_SHARE: f64 = 0.1;
const MOST_PICKED_OUT: usize = 60;
/// A picture of whole flights shows the pods of up to this many ghosts, each at every so many logical pixels.
const MOST_STROBED: usize = 40;
const GHOST_STROBE_PX: f64 = 110.0;
/// The champion's pod is shown at every so many logical pixels of its way.
const STROBE_PX: f64 = 60.0;

struct GhostTrails {
    swarm: Arc<Swarm>,
    color_by: ColorBy,
    /// The ghosts after so many have no trail.
    shown: usize,
    fades_out: bool,
}

impl ColorBy {
    pub fn tones(self, swarm: &Swarm, theme: &Theme) -> Vec<Color> {
        let [warm, second, third, cool] = theme.ramp;
        match self {
            Self::Outcome => theme.outcomes()[..swarm.classes()].to_vec(),
            Self::Throttle => vec![cool, third, second, warm],
            Self::Founder => theme.families.to_vec(),
            Self::Fitness | Self::Generation | Self::Measures => theme.ramp.to_vec(),
        }
    }

    pub fn suits(self, swarm: &Swarm) -> bool {
        match self {
            Self::Founder => !swarm.families.is_empty(),
            Self::Measures => swarm.archive.is_some(),
            _ => true,
        }
    }

    /// What was asked for if that suits the swarm, or else what tells most about it.
    pub fn for_swarm(asked: Option<Self>, swarm: &Swarm) -> Self {
        asked.filter(|asked| asked.suits(swarm)).unwrap_or(match swarm.archive {
            Some(_) if swarm.counts[LANDED] == swarm.ghosts.flights.len() => Self::Measures,
            _ if swarm.is_exposure() => Self::Generation,
            _ => Self::Outcome,
        })
    }

    /// Its place along `tones`. Throttle changes along the way, so it has no one tone.
    fn tone(self, swarm: &Swarm, index: usize) -> Option<f32> {
        let ghost = &swarm.ghosts.flights[index];
        Some(match self {
            Self::Outcome => outcome_class(ghost.outcome) as f32,
            // By rank, so that one dreadful flight does not leave all the rest one colour.
            Self::Fitness => {
                3.0 * swarm.fitness_ranks.partition_point(|&other| other <= ghost.fitness) as f32
                    / swarm.fitness_ranks.len() as f32
            }
            Self::Generation if swarm.is_exposure() => {
                3.0 * stage_of(ghost.generation, [swarm.first_generation, swarm.row.generation]) as f32
            }
            Self::Generation => 3.0,
            Self::Founder => founder_tone(ghost.founder?),
            Self::Measures => 3.0 * swarm.archive.as_ref()?.pilots[index].rank,
            Self::Throttle => return None,
        })
    }

    pub fn of_ghost(self, swarm: &Swarm, index: usize, theme: &Theme) -> Color {
        self.tone(swarm, index)
            .map_or(theme.dim, |tone| between_tones(&self.tones(swarm, theme), tone.into()))
    }
}

/// A family keeps it from one generation to the next.
pub fn founder_tone(founder: u32) -> f32 {
    3.0 * (f64::from(founder) * GOLDEN_RATIO).fract() as f32
}

impl GhostTrails {
    fn new(swarm: &Arc<Swarm>, color_by: ColorBy, theme: &Theme) -> Self {
        Self { swarm: swarm.clone(), color_by, shown: swarm.ghosts.flights.len(), fades_out: !theme.plain }
    }

    /// How many of a ghost's samples are drawn, at most.
    fn length(&self, ghost: usize) -> usize {
        match self.fades_out {
            _ if ghost >= self.shown => 0,
            true => self.swarm.faded_after[ghost] as usize,
            false => usize::MAX,
        }
    }

    fn draw(self, canvas: &mut Canvas, revealed: usize, marks: Vec<[TrailPoint; 2]>, theme: &Theme) {
        let mut identity = DefaultHasher::new();
        (self.swarm.identity, self.color_by as u8, self.shown, self.fades_out).hash(&mut identity);
        let tones = self.color_by.tones(&self.swarm, theme);
        canvas.trails((Arc::new(self), identity.finish()), revealed, marks, &tones);
    }
}

impl Trails for GhostTrails {
    fn count(&self) -> usize {
        self.swarm.ghosts.flights.len()
    }

    fn points(&self, trail: usize, range: Range<usize>, out: &mut Vec<TrailPoint>) {
        let ghost = &self.swarm.ghosts.flights[trail];
        let tone = self.color_by.tone(&self.swarm, trail);
        let point = |sample: &Sample| TrailPoint {
            at: self.swarm.place(sample),
            tone: tone.unwrap_or(f32::from(sample.thrust) * 3.0 / 255.0),
        };
        out.extend(ghost.path.iter().take(range.end.min(self.length(trail))).skip(range.start).map(point));
        if self.fades_out && range.contains(&ghost.path.len()) && self.length(trail) > ghost.path.len() {
            out.extend(
                ghost.path.last().map(|end| TrailPoint { at: end_of(&self.swarm, ghost), ..point(end) }),
            );
        }
    }
}

/// Where a ghost's trail ends, which is on the ground if it came down.
fn end_of(swarm: &Swarm, ghost: &Ghost) -> Point {
    let ends = [2, 1].map(|back| swarm.place(&ghost.path[ghost.path.len().saturating_sub(back)]));
    if ghost.outcome.touched_ground() { swarm.scenery.touch_point(ends) } else { ends[1] }
}

/// In the world's coordinates. Without a time, every flight is whole.
pub fn draw(canvas: &mut Canvas, swarm: &Arc<Swarm>, color_by: ColorBy, time_s: Option<f64>, theme: &Theme) {
    if swarm.are_forebears {
        return draw_forebears(canvas, swarm, color_by, swarm.ghosts.flights.len(), time_s, theme);
    }
    let (trails, tones) = (GhostTrails::new(swarm, color_by, theme), color_by.tones(swarm, theme));
    let (flights, pixel) = (&swarm.ghosts.flights, 1.0 / canvas.magnification());
    let now_s = time_s.unwrap_or(f64::MAX);
    let mut marks = Vec::new();
    let mut shapes = Vec::new();
    let shaped_every = flights.len().div_ceil(MOST_SHAPES).max(1);
    for (index, ghost) in flights.iter().enumerate().step_by(if time_s.is_some() { 1 } else { shaped_every })
    {
        let flying = now_s < ghost.duration_s.into();
        let has_faded = now_s > trails.length(index) as f64 * swarm.sample_s();
        if (index % shaped_every == 0 || flying) && !(flying && has_faded) {
            let craft = swarm.pose(ghost, now_s.min(ghost.duration_s.into()));
            let craft =
                if flying || theme.plain { craft } else { craft.moved(end_of(swarm, ghost), Point::ZERO) };
            let tone = color_by.tone(swarm, index).unwrap_or(3.0 * craft.thrust as f32);

            if index % shaped_every == 0 {
                let pod = swarm.pod(ghost, now_s.min(ghost.duration_s.into()));
                shapes.push((craft, pod, tones[tone.round() as usize], flying, outcome_class(ghost.outcome)));
            } else {
                marks.push([-1.0, 1.0].map(|end| TrailPoint {
                    at: craft.position() + point(craft.sin, craft.cos) * end * pixel,
                    tone,
                }));
            }
        }
    }
    let revealed =
        time_s.map_or(usize::MAX, |time_s| ((time_s / swarm.sample_s()).round() as usize).saturating_add(1));
    trails.draw(canvas, revealed, marks, theme);
    if time_s.is_none() {
        draw_lanterns(canvas, swarm, color_by, flights.len(), theme);
    }
    for (craft, pod, color, flying, class) in shapes {
        match pod {
            Some((at, Some(_))) if flying => {
                lantern(canvas, [craft.position(), at], color.faded(0.8), 3.6, theme)
            }
            Some((at, _)) if !swarm.is_exposure() => canvas.dot(at, Pen::new(theme.flame.faded(0.8), 1.9)),
            _ => {}
        }
        if flying {
            dart(
                canvas,
                &craft,
                color,
                (11.0 / (flights.len() as f64).log2().max(3.0) * 3.0 * pixel).max(1.2),
                theme,
            );
        } else if class == SHOT_DOWN && !swarm.is_exposure() {
            // The shape tells it from a crash even where the colour does not.
            canvas.cross(craft.position(), 2.2 * pixel, Pen::new(color, 1.0));
        } else if class != ASTRAY && !swarm.is_exposure() {
            canvas.dot(craft.position(), Pen::new(color, 1.9));
        }
    }
}

/// The craft and its hooked pod, each time that the pod has gone `step_m`, and first after `first_m`.
fn strobed(swarm: &Swarm, ghost: &Ghost, first_m: f64, step_m: f64) -> Vec<[Point; 2]> {
    let samples = ghost.path[ghost.path.len() - ghost.pod.len()..].iter().zip(&ghost.pod);
    let hooked = samples.filter(|(_, pod)| pod.is_hooked());
    let mut ropes =
        hooked.map(|(sample, pod)| [swarm.place(sample), swarm.place(sample) + pod.offset.as_dvec2()]);
    let Some([_, mut last]) = ropes.next() else { return Vec::new() };
    let mut gap_m = first_m;
    ropes
        .filter(|[_, pod]| {
            let is_due = pod.distance(last) > gap_m;
            if is_due {
                (last, gap_m) = (*pod, step_m);
            }
            is_due
        })
        .collect()
}

/// Lights pods along the ways of the first so many ghosts. Each has its own beat, so together they hang from the
/// swarm's river like lanterns.
fn draw_lanterns(canvas: &mut Canvas, swarm: &Swarm, color_by: ColorBy, shown: usize, theme: &Theme) {
    let step_m = GHOST_STROBE_PX / canvas.magnification();
    let laden: Vec<_> =
        swarm.ghosts.flights.iter().enumerate().filter(|(_, ghost)| !ghost.pod.is_empty()).collect();
    let chosen = laden
        .iter()
        .step_by(laden.len().div_ceil(MOST_STROBED).max(1))
        .take_while(|(index, _)| *index < shown);
    for (place, &(index, ghost)) in chosen.enumerate() {
        let first_m = step_m * (place as f64 * GOLDEN_RATIO).fract();
        for rope in strobed(swarm, ghost, first_m, step_m) {
            lantern(canvas, rope, color_by.of_ghost(swarm, index, theme).faded(0.55), 2.8, theme);
        }
    }
}

fn lantern(canvas: &mut Canvas, [craft, pod]: [Point; 2], rope: Color, least_px: f64, theme: &Theme) {
    let size = (1.2 * POD_RADIUS_M * canvas.magnification()).clamp(least_px, 2.0 * least_px);
    // A light keeps its colour on a bright swarm only if it has a dark bed.
    canvas.disc(pod, 0.75 * size / canvas.magnification(), theme.space);
    canvas.line(craft, pod, Pen::new(rope, 0.7));
    canvas.dot(pod, Pen::new(theme.flame.toward(theme.crashed, 0.25), size));
}

/// So many of a long exposure's flights, whole, each as bright as it will be among them all.
pub fn draw_first(canvas: &mut Canvas, swarm: &Arc<Swarm>, color_by: ColorBy, shown: usize, theme: &Theme) {
    if swarm.are_forebears {
        return draw_forebears(canvas, swarm, color_by, shown, None, theme);
    }
    GhostTrails { shown, ..GhostTrails::new(swarm, color_by, theme) }.draw(
        canvas,
        usize::MAX,
        Vec::new(),
        theme,
    );
    draw_lanterns(canvas, swarm, color_by, shown, theme);
}

/// They are few, so each is a bold line, which ends in the colour of its outcome.
fn draw_forebears(
    canvas: &mut Canvas,
    swarm: &Swarm,
    color_by: ColorBy,
    shown: usize,
    time_s: Option<f64>,
    theme: &Theme,
) {
    for (index, ghost) in swarm.ghosts.flights.iter().enumerate().take(shown) {
        let (until_s, color) =
            (time_s.unwrap_or(f64::MAX).min(ghost.duration_s.into()), color_by.of_ghost(swarm, index, theme));
        let path = trail_until(canvas, swarm, ghost, until_s, theme);
        let head = path[path.len() - 1];
        canvas.path(path, Pen::new(color.faded(0.85), 1.3));
        let end = if until_s < ghost.duration_s.into() { color } else { theme.outcome(ghost.outcome) };
        canvas.dot(head, Pen::new(end, 4.5));
    }
}

/// The way that a ghost has come by a time, with no more points than show.
pub fn path_until(canvas: &Canvas, swarm: &Swarm, ghost: &Ghost, time_s: f64) -> Vec<Point> {
    let flown =
        ghost.path.iter().take((time_s / swarm.sample_s()) as usize + 1).map(|sample| swarm.place(sample));
    let path: Vec<Point> = flown.chain([swarm.pose(ghost, time_s).position()]).collect();
    simplified(&path, 0.05 / canvas.magnification())
}

/// The path of a ghost that has no craft drawn on it. A figure has axes, so there it stays the path of the centre.
fn trail_until(canvas: &Canvas, swarm: &Swarm, ghost: &Ghost, time_s: f64, theme: &Theme) -> Vec<Point> {
    let mut path = path_until(canvas, swarm, ghost, time_s);
    let is_down = time_s >= ghost.duration_s.into() && ghost.outcome.touched_ground();
    path.extend((is_down && !theme.plain).then(|| end_of(swarm, ghost)));
    path
}

/// Draws the flights of some outcomes over the rest, which would otherwise hide them, if they are rare.
pub fn pick_out(canvas: &mut Canvas, swarm: &Swarm, outcomes: &[usize], time_s: Option<f64>, theme: &Theme) {
    let (flights, pixel) = (&swarm.ghosts.flights, 1.0 / canvas.magnification());
    for &class in outcomes {
        let count = swarm.counts[class];
        if count == 0 || count as f64 > RARE_SHARE * flights.len() as f64 {
            continue;
        }
        let own = flights.iter().filter(|ghost| outcome_class(ghost.outcome) == class);
        let paths: Vec<(Vec<Point>, bool)> = own
            .step_by(count.div_ceil(MOST_PICKED_OUT))
            .map(|ghost| {
                let until_s = time_s.unwrap_or(f64::MAX).min(ghost.duration_s.into());
                (trail_until(canvas, swarm, ghost, until_s, theme), until_s == f64::from(ghost.duration_s))
            })
            .collect();
        // A line only adds light, so it needs a dark bed to keep its colour over a bright swarm.
        for &[from, to] in paths.iter().flat_map(|(path, _)| path.array_windows()) {
            let aside = (to - from).perp().normalize_or_zero() * 0.8 * theme.weight * pixel;
            canvas.fill(&[from + aside, to + aside, to - aside, from - aside], theme.space);
        }
        let pen = Pen::new(theme.outcomes()[class], if count > 12 { 0.8 } else { 1.2 });
        for (path, has_ended) in paths {
            let end = path[path.len() - 1];
            canvas.path(path, pen);
            if has_ended && matches!(class, CRASHED | SHOT_DOWN) {
                canvas.cross(end, 4.0 * pixel, Pen::new(pen.color, 1.5));
            }
        }
    }
}

/// Faint and grey, under the swarm.
pub fn draw_backdrop(canvas: &mut Canvas, swarm: &Swarm, theme: &Theme) {
    for ghost in &swarm.backdrop {
        let path: Vec<Point> = ghost.path.iter().map(|sample| swarm.place(sample)).collect();
        canvas.path(simplified(&path, 0.05 / canvas.magnification()), Pen::new(backdrop_color(theme), 0.7));
    }
}

pub fn backdrop_color(theme: &Theme) -> Color {
    theme.ridge.faded(if theme.paper { 0.8 } else { 0.9 })
}

fn dart(canvas: &mut Canvas, craft: &Craft<f64>, color: Color, size: f64, theme: &Theme) {
    let at = |x: f64, y: f64| craft.place(point(x, y) * size);
    canvas.path([at(-0.8, -0.9), at(0.0, 1.0), at(0.8, -0.9)], Pen::new(color.toward(theme.hero, 0.25), 1.0));
    if craft.thrust > 0.1 {
        canvas.line(at(0.0, -0.5), at(0.0, -0.5 - 1.7 * craft.thrust), Pen::new(theme.flame.faded(0.8), 0.9));
    }
}

/// One ghost picked out as a bright line, with a lander on it.
pub fn draw_hero(canvas: &mut Canvas, swarm: &Swarm, ghost: &Ghost, time_s: Option<f64>, theme: &Theme) {
    if time_s.is_none() {
        let step_m = STROBE_PX / canvas.magnification();
        for rope in strobed(swarm, ghost, step_m, step_m) {
            lantern(canvas, rope, theme.hero, 4.5, theme);
        }
    }
    let time_s = time_s.unwrap_or(f64::MAX).min(ghost.duration_s.into());
    canvas.path(path_until(canvas, swarm, ghost, time_s), Pen::new(theme.hero.faded(1.1), 1.5));
    draw_load(canvas, swarm, ghost, time_s, theme);
    lander::draw(canvas, Some(&swarm.scenery.world), &swarm.pose(ghost, time_s), 0.7, theme.hero, theme);
}

fn draw_load(canvas: &mut Canvas, swarm: &Swarm, ghost: &Ghost, time_s: f64, theme: &Theme) {
    let hook = swarm.pose(ghost, time_s).position();
    match swarm.pod(ghost, time_s) {
        Some((at, Some(slack_m))) => {
            cargo::slung(canvas, [hook, at], slack_m, swarm.scenery.ground(), theme.flame, theme)
        }
        Some((at, None)) => cargo::pod(canvas, at, 0.0, theme.flame, theme),
        None => {}
    }
}

/// A ghost that is being followed: its whole path, and the craft exactly as it flew.
pub fn draw_followed(canvas: &mut Canvas, swarm: &Swarm, ghost: &Ghost, craft: &Craft<f64>, theme: &Theme) {
    canvas.path(
        ghost.path.iter().map(|sample| swarm.place(sample)),
        Pen::new(theme.outcome(ghost.outcome), 1.6),
    );
    let thrust = if craft.time_s() < f64::from(ghost.duration_s) - 1e-3 { craft.thrust } else { 0.0 };
    lander::draw(canvas, Some(&swarm.scenery.world), &Craft { thrust, ..*craft }, 1.0, theme.hero, theme);
}

/// A small picture of a place and some paths through it, in a frame.
pub fn thumbnail(
    canvas: &mut Canvas,
    area: Rect,
    scenery: &Scenery,
    paths: &[(Vec<Point>, Color)],
    theme: &Theme,
) {
    let page = canvas.size();
    let camera =
        Camera::on_extent(scenery, scenery.extent, area.grown(-(0.09 * area.size().y).min(22.0)), page);
    canvas.fill(&area.corners(), theme.space);
    crate::scene::ui::widgets::panel(canvas, area, theme);
    canvas.clipped(area.grown(-3.0), |canvas| {
        canvas.with(camera.page_from_world(page), |canvas| {
            if let Some(ground) = scenery.ground() {
                terrain::rock(
                    canvas,
                    scenery,
                    ground,
                    Rect::around(area.corners().map(|corner| camera.in_world(corner, page))),
                    theme,
                );
            }
            paths.iter().for_each(|(path, color)| canvas.path(path.iter().copied(), Pen::new(*color, 1.0)));
            terrain::edges(canvas, scenery, &scenery.world, &camera, false, theme);
            mission::draw_at_start(canvas, scenery, theme);
            let start = Craft::default().moved(scenery.start, Point::ZERO).turned_to(camera.roll);
            lander::draw(canvas, None, &start, (area.size().y / 260.0).clamp(0.28, 0.7), theme.hero, theme);
        });
    });
}
