//! A crowd of stored flights as a swarm, with the best of them named.

use std::sync::Arc;

use super::pilots::swarm_over;
use super::runs::figure_legend;
use super::{Framing, caption, speed_words};
use crate::choice::Choice;
use crate::math::geometry::{Point, Rect, point, simplified};
use crate::math::vectors::turned;
use crate::run::crowd::{Crowd, Member, Summary};
use crate::scene::camera::Camera;
use crate::scene::flight::result;
use crate::scene::lab;
use crate::scene::lab::ghosts;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets::entry;
use crate::scene::world::terrain;
use crate::sim::craft::tick::TICK_S;
use crate::snapshot::swarm::{ASTRAY, CRASHED, LANDED, OFF_PAD, SHOT_DOWN, Swarm};
use crate::strokes::list::DisplayList;
use crate::strokes::{Canvas, Pen, TextStyle};
use crate::train::ghosts::Ghosts;
use crate::words::{counted, grouped};

const MOST_NAMED: usize = 5;
const MOST_UNRANKED_DRAWN: usize = 40;
/// The names and the legend stand in a column of this width, at the left.
const COLUMN: f64 = 230.0;
const ROW: f64 = 19.0;

/// All that the pictures of a crowd need, so that a film works it out once.
pub struct CrowdView {
    /// It has the ranked flights, from the best down. If none is ranked, it has what the files claim.
    swarm: Arc<Swarm>,
    extent: Rect,
    scenario_name: String,
    line: String,
    /// These go with the swarm's first ghosts.
    leaders: Vec<Leader>,
    /// The paths of some flights without a rank, each with the seconds between its points.
    unranked_paths: Vec<(Vec<Point>, f64)>,
    /// How many flights are not ranked, for each reason.
    problems: Vec<(&'static str, usize)>,
}

struct Leader {
    rank: usize,
    name: String,
    result: String,
}

/// Such as "30 flights from seed 7, ranked by fuel".
pub fn crowd_words(crowd: &Crowd) -> String {
    let (flights, example) = (counted(crowd.members.len(), "flight"), &crowd.example);
    let judged_by = example.scenario.judged_by.name();
    match crowd.example_member().standing.rank() {
        None => format!("{flights} as their files have them, and none ranked"),
        Some(_) if crowd.has_one_start => {
            format!("{flights} on {}, ranked by {judged_by}", example.seed_words())
        }
        Some(_) => format!("{flights} from differing starts, ranked by {judged_by}"),
    }
}

impl CrowdView {
    pub fn new(crowd: &Crowd) -> Self {
        let is_any_ranked = crowd.example_member().standing.rank().is_some();
        let is_in_swarm = |member: &&Member| match is_any_ranked {
            true => member.standing.rank().is_some(),
            false => crowd.shares_ground(member),
        };
        let (members, others): (Vec<&Member>, Vec<&Member>) =
            crowd.by_rank().into_iter().partition(is_in_swarm);
        let flights: Vec<&Summary> = members.iter().filter_map(|member| member.summary.as_ref()).collect();
        let Summary { origin, ground, .. } = *flights[0];
        let ticks_per_sample = flights.iter().map(|flight| flight.ticks_per_sample).max().unwrap_or(1);
        let ghost = |flight: &&Summary| {
            // A flight over other ground stays measured from its own pad.
            let shift = if flight.ground == ground { flight.origin - origin } else { Point::ZERO };
            flight.thinned_ghost(shift, ticks_per_sample)
        };
        let ghosts = Ghosts { ticks_per_sample, flights: flights.iter().map(ghost).collect() };
        let swarm = swarm_over(crowd.example.scenery(), origin, ghosts);

        let leaders: Vec<Leader> =
            members.iter().take(MOST_NAMED).filter_map(|member| Leader::of(member, crowd)).collect();
        let leading = swarm.ghosts.flights[..leaders.len()].iter().filter(|ghost| ghost.outcome.is_safe());
        let starts = swarm.ghosts.flights.iter().map(|ghost| &ghost.path[0]);
        let samples = leading.flat_map(|ghost| &ghost.path).chain(starts);
        let reach = Rect::around(samples.map(|sample| turned(swarm.place(sample), -swarm.scenery.roll)));
        let mut line = crowd_words(crowd);
        if flights.iter().any(|flight| flight.ground != ground) {
            line += "; each is moved to the pad and the ground of the best";
        }
        let on_this_ground = others.iter().filter(|member| crowd.shares_ground(member));
        let mut problems: Vec<(&'static str, usize)> = Vec::new();
        for (kind, _) in crowd.unranked().filter_map(|member| member.standing.problem()) {
            match problems.iter_mut().find(|(other, _)| *other == kind) {
                Some((_, count)) => *count += 1,
                None => problems.push((kind, 1)),
            }
        }
        Self {
            extent: swarm.extent().union(reach),
            swarm: Arc::new(swarm),
            scenario_name: crowd.example.scenario.name.clone(),
            line,
            leaders,
            unranked_paths: on_this_ground
                .filter_map(|member| member.summary.as_ref())
                .take(MOST_UNRANKED_DRAWN)
                .map(timed_path)
                .collect(),
            problems,
        }
    }

    pub fn swarm(&self) -> &Swarm {
        &self.swarm
    }

    /// The time by which the named flights and all but a few stragglers are over.
    pub fn duration_s(&self) -> f64 {
        let leading = &self.swarm.ghosts.flights[..self.leaders.len()];
        leading.iter().map(|ghost| f64::from(ghost.duration_s)).fold(self.swarm.duration_s(), f64::max)
    }

    /// A film gives the `speed` at which it plays.
    pub fn picture(&self, framing: &Framing, speed: f64) -> DisplayList {
        let ((mut canvas, theme), swarm, time_s) = (framing.canvas(), &self.swarm, framing.time_s);
        let (page, color_by) = (canvas.size(), ColorBy::for_swarm(framing.color_by, swarm));
        let corner = if framing.interface { point(MARGIN + COLUMN + 30.0, 84.0) } else { Point::splat(16.0) };
        let area = Rect { min: corner, max: page - point(MARGIN, 56.0) };
        let camera = framing.camera_on(&swarm.scenery, self.extent, area, page);
        terrain::draw_world(&mut canvas, &swarm.scenery, &camera, &theme, |canvas| {
            self.draw_unranked(canvas, time_s, &theme);
            ghosts::draw(canvas, swarm, color_by, time_s, &theme);
            if color_by == ColorBy::Outcome {
                ghosts::pick_out(
                    canvas,
                    swarm,
                    &[ASTRAY, CRASHED, SHOT_DOWN, OFF_PAD, LANDED],
                    time_s,
                    &theme,
                );
            }
            if !self.leaders.is_empty() {
                ghosts::draw_hero(canvas, swarm, &swarm.champion, time_s, &theme);
            }
        });
        framing.draw_axes(&mut canvas, &camera);
        if framing.interface {
            self.annotate(&mut canvas, &camera, color_by, speed, framing);
        }
        canvas.finish()
    }

    fn draw_unranked(&self, canvas: &mut Canvas, time_s: Option<f64>, theme: &Theme) {
        for (path, sample_s) in &self.unranked_paths {
            let flown =
                time_s.map_or(path.len(), |time_s| ((time_s / sample_s) as usize + 1).min(path.len()));
            canvas.path(simplified(&path[..flown], 0.05 / canvas.magnification()), unranked_pen(theme));
        }
    }

    fn annotate(
        &self,
        canvas: &mut Canvas,
        camera: &Camera,
        color_by: ColorBy,
        speed: f64,
        framing: &Framing,
    ) {
        let (theme, time_s) = (framing.theme(), framing.time_s);
        let mut line = self.line.clone();
        line.extend((speed != 1.0).then(|| format!("; {}", speed_words(speed))));
        if framing.figure {
            let unranked: usize = self.problems.iter().map(|(_, count)| count).sum();
            line.extend(
                (unranked > 0).then(|| format!("; {} not ranked, in grey", grouped(unranked as u64))),
            );
            figure_legend(canvas, &self.swarm, color_by, &theme);
        } else {
            let rows = self.leaders.len() + self.problems.len();
            lab::corner_scrim(canvas, point(COLUMN - 30.0, 230.0 + ROW * rows as f64), &theme);
            let y = self.draw_leaders(canvas, time_s, &theme);
            let y = lab::legend_of(canvas, y, &self.swarm, self.swarm.tally(time_s).counts, color_by, &theme);
            self.draw_problems(canvas, y + 32.0, &theme);
        }
        self.name_best(canvas, camera, time_s, &theme);
        caption(canvas, &self.scenario_name, &line, &theme);
    }

    /// Each has its result once it has ended. Returns the height under which the legend begins.
    fn draw_leaders(&self, canvas: &mut Canvas, time_s: Option<f64>, theme: &Theme) -> f64 {
        let mut y = MARGIN + 60.0;
        for (place, (leader, ghost)) in self.leaders.iter().zip(&self.swarm.ghosts.flights).enumerate() {
            let has_ended = time_s.is_none_or(|time_s| time_s >= ghost.duration_s.into());
            let result = if has_ended { leader.result.as_str() } else { "" };
            if place == 0 {
                let large = TextStyle::new(17.0, theme.hero);
                canvas.text(point(MARGIN, y + 24.0), "BEST", theme.label());
                canvas.text(point(MARGIN, y + 50.0), &large.shortened(&leader.name, COLUMN), large);
                let color = theme.outcome(ghost.outcome);
                canvas.text(point(MARGIN, y + 77.0), result, theme.body().colored(color));
                y += 88.0;
            } else {
                y += ROW;
                canvas.text(point(MARGIN, y), &leader.rank.to_string(), theme.small());
                let room = COLUMN - 36.0 - theme.small().width(&leader.result);
                let name = theme.small().shortened(&leader.name, room);
                canvas.text(point(MARGIN + 24.0, y), &name, theme.small().colored(theme.text));
                canvas.text(point(MARGIN + COLUMN, y), result, theme.small().right());
            }
        }
        y + 14.0
    }

    fn draw_problems(&self, canvas: &mut Canvas, top: f64, theme: &Theme) {
        if self.problems.is_empty() {
            return;
        }
        let label_x = if self.unranked_paths.is_empty() { MARGIN } else { MARGIN + 24.0 };
        if !self.unranked_paths.is_empty() {
            canvas.line(point(MARGIN + 1.0, top), point(MARGIN + 15.0, top), Pen::new(theme.dim, 2.2));
        }
        canvas.text(point(label_x, top), "NOT RANKED", theme.label());
        for (row, (kind, count)) in self.problems.iter().enumerate() {
            let y = top + ROW * (row + 1) as f64;
            let sides = [label_x, MARGIN + lab::LEGEND_WIDTH];
            entry(canvas, sides, y, (kind, theme.small()), (&grouped(*count as u64), theme.small()));
        }
    }

    /// The name goes with the craft, or in a picture of whole flights beside the middle of its path.
    fn name_best(&self, canvas: &mut Canvas, camera: &Camera, time_s: Option<f64>, theme: &Theme) {
        let Some(Leader { name, .. }) = self.leaders.first() else { return };
        let (page, best, style) = (canvas.size(), &self.swarm.champion, theme.body().colored(theme.hero));
        let time_s = time_s.unwrap_or(0.5 * f64::from(best.duration_s));
        let at = camera.on_page(self.swarm.pose(best, time_s).position(), page);
        let name = style.shortened(name, 180.0);
        let size = point(style.width(&name) + 12.0, 20.0);
        let side = if at.x + 40.0 + size.x > page.x - MARGIN { -1.0 } else { 1.0 };
        let elbow = at + point(34.0 * side, -22.0);
        let area = Rect::centred(elbow + point(side * size.x / 2.0, 0.0), size);
        let free = Rect { min: point(MARGIN + COLUMN, MARGIN + 52.0), max: page };
        if free.contains(area.min) && free.contains(area.max) {
            canvas.line(at + 0.3 * (elbow - at), elbow, Pen::new(theme.hero.faded(0.8), 1.0));
            canvas.fill(&area.corners(), theme.space.faded(0.9));
            canvas.text(area.centre(), &name, style.centred());
        }
    }
}

impl Leader {
    fn of(member: &Member, crowd: &Crowd) -> Option<Self> {
        let (summary, unit) = (member.summary.as_ref()?, crowd.example.scenario.judged_by.unit());
        let result = match summary.ending.succeeded() {
            true if summary.assisted => format!("{:.1} {unit}, assisted", summary.cost),
            true => format!("{:.1} {unit}", summary.cost),
            false => result::headline(&summary.ending).to_lowercase(),
        };
        Some(Self { rank: member.standing.rank()?, name: member.name.clone(), result })
    }
}

fn unranked_pen(theme: &Theme) -> Pen {
    Pen::new(theme.dim.faded(0.6), 0.9)
}

fn timed_path(flight: &Summary) -> (Vec<Point>, f64) {
    let places =
        flight.ghost.path.iter().map(|sample| flight.origin + point(sample.x.into(), sample.y.into()));
    // An altered file may claim a place too far off for an `f32`.
    (places.take_while(|at| at.is_finite()).collect(), f64::from(flight.ticks_per_sample) * TICK_S)
}
