//! Pads: levelling the ground where they are asked for, and finding them where they are not.

use std::collections::VecDeque;

use super::chunked_line::ChunkedLine;
use super::ground::{Ground, Pad, clockwise};
use crate::math::geometry::{Point, Rect, height_on_line, point};
use crate::math::random::Random;
use crate::scenario::{PadSpec, ValidationError};

const LEAST_NATURAL_WIDTH_M: f64 = 10.0;
const CLEAR_OF_ENDS_M: f64 = 50.0;

/// A pad's place and width once they are drawn, before the ground is levelled for it.
#[derive(Debug, Clone, Copy)]
pub struct PadSite {
    pub x: f64,
    pub y: Option<f64>,
    pub width: f64,
    pub multiplier: f64,
}

impl PadSite {
    pub fn drawn(spec: &PadSpec, random: &mut Random) -> Self {
        Self {
            x: spec.x.sample(random),
            y: spec.y,
            width: spec.width.sample(random),
            multiplier: spec.multiplier,
        }
    }
}

/// Finishes a line of points and some islands into ground with at least one pad.
pub fn with_pads(
    mut points: Vec<Point>,
    islands: &[Vec<[f64; 2]>],
    mut wanted: Vec<PadSite>,
) -> Result<Ground, ValidationError> {
    points.dedup();
    let mut pads = if wanted.is_empty() { level_stretches(&points) } else { Vec::new() };
    if wanted.is_empty() && pads.is_empty() {
        wanted.push(flattest(&points)?);
    }
    let mut islands: Vec<_> =
        islands.iter().map(|island| clockwise(island.iter().copied().map(Point::from).collect())).collect();
    let homes = islands_under(&points, &islands, &wanted);
    let mut line = ChunkedLine::new(points);
    for (site, home) in wanted.iter().zip(homes) {
        let shoulders = [site.x - 2.0 * site.width, site.x + 2.0 * site.width];
        pads.push(match home {
            Some(island) => level(&mut islands[island], site)?,
            None => line.edit(shoulders, |points| level(points, site))?,
        });
    }
    let ground = Ground::with_islands(line.into_points(), islands.into_iter().map(clockwise).collect(), pads);
    // Levelling a later pad may have dug into an earlier one.
    let intact = |pad: &Pad| {
        let level = |side: f64| ground.below(pad.centre + point(side * pad.width, 1e-6)).map(|(_, y)| y);
        [-0.499, 0.0, 0.499].into_iter().all(|side| level(side) == Some(pad.centre.y))
    };
    match ground.pads().iter().find(|pad| !intact(pad)) {
        Some(pad) => Err(ValidationError::new(
            "terrain.pads",
            format!("has another pad overlapping the one at x = {}", pad.centre.x),
        )),
        None => Ok(ground),
    }
}

/// For each site, the island whose top is nearer to its `y` than any other ground, if there is one.
fn islands_under(line: &[Point], islands: &[Vec<Point>], sites: &[PadSite]) -> Vec<Option<usize>> {
    let gap = |outline: &[Point], x: f64, y: f64| {
        let tops = outline.array_windows().filter(|[a, b]| a.x <= x && x < b.x);
        tops.map(|&[a, b]| (height_on_line(a, b, x) - y).abs()).fold(f64::INFINITY, f64::min)
    };
    let bounds: Vec<Rect> = islands.iter().map(|island| Rect::around(island.iter().copied())).collect();
    let home = |site: &PadSite| {
        let (x, y) = (site.x, site.y?);
        let over =
            (0..islands.len()).filter(|&island| (bounds[island].min.x..bounds[island].max.x).contains(&x));
        let (island, least) =
            over.map(|island| (island, gap(&islands[island], x, y))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        (least < gap(line, x, y)).then_some(island)
    };
    sites.iter().map(home).collect()
}

fn level_stretches(points: &[Point]) -> Vec<Pad> {
    let stretches = points.chunk_by(|a, b| a.y == b.y && a.x < b.x).map(|run| (run[0], run[run.len() - 1]));
    let wide = stretches.filter(|(a, b)| b.x - a.x >= LEAST_NATURAL_WIDTH_M - 1e-9);
    wide.map(|(a, b)| Pad { centre: point((a.x + b.x) / 2.0, a.y), width: b.x - a.x, multiplier: 1.0 })
        .collect()
}

/// The pad-sized stretch with the least range of height, away from the ends where there is room.
fn flattest(points: &[Point]) -> Result<PadSite, ValidationError> {
    let width = PadSpec::usual_width();
    let (left, right) = (points[0].x, points[points.len() - 1].x);
    let margin = CLEAR_OF_ENDS_M.min((right - left - width) / 2.0).max(0.0);
    let runs = points.chunk_by(|a, b| a.x < b.x);
    let best = runs.filter_map(|run| flattest_in_run(run, left + margin, right - margin, width));
    let Some((_, x, y)) = best.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Err(ValidationError::new(
            "terrain.points",
            format!("has no {width} m of ground for a pad: give `pads`"),
        ));
    };
    // Where the stretch is not the lowest layer of ground, its height says which layer is meant.
    Ok(PadSite { x, y: (!points.is_sorted_by(|a, b| a.x <= b.x)).then_some(y), width, multiplier: 1.0 })
}

/// The least range of height in a sliding window, with that window's middle and mean height.
fn flattest_in_run(run: &[Point], left: f64, right: f64, width: f64) -> Option<(f64, f64, f64)> {
    let (first, last) = (left.max(run[0].x), right.min(run[run.len() - 1].x) - width);
    if first > last {
        return None;
    }
    // The range changes course only where an end of the window meets a point.
    let aligned = run.iter().flat_map(|at| [at.x, at.x - width]);
    let middles = run.windows(2).map(|ends| (ends[0].x + ends[1].x - width) / 2.0);
    let mut starts: Vec<f64> = aligned.chain(middles).map(|x| x.clamp(first, last)).collect();
    starts.sort_by(f64::total_cmp);
    let (mut peaks, mut dips) = (VecDeque::<Point>::new(), VecDeque::<Point>::new());
    let mut ahead = run.iter().peekable();
    let mut best = (f64::INFINITY, first);
    for start in starts {
        while let Some(&at) = ahead.next_if(|at| at.x <= start + width) {
            for (queue, sign) in [(&mut peaks, 1.0), (&mut dips, -1.0)] {
                while queue.pop_back_if(|other| sign * other.y <= sign * at.y).is_some() {}
                queue.push_back(at);
            }
        }
        for queue in [&mut peaks, &mut dips] {
            while queue.pop_front_if(|at| at.x < start).is_some() {}
        }
        let (a, b) = (height_in_run(run, start), height_in_run(run, start + width));
        let range = peaks.front().map_or(a, |at| at.y).max(a.max(b))
            - dips.front().map_or(a, |at| at.y).min(a.min(b));
        // On an even slope every window ties; the pad belongs in the middle, not against an end.
        let centred = (start - (first + last) / 2.0).abs() < (best.1 - (first + last) / 2.0).abs();
        if range < best.0 - 1e-9 || (range <= best.0 + 1e-9 && centred) {
            best = (range, start);
        }
    }
    Some((best.0, best.1 + width / 2.0, mean_height(run, best.1, best.1 + width)))
}

fn height_in_run(run: &[Point], x: f64) -> f64 {
    let next = run.partition_point(|at| at.x <= x).clamp(1, run.len() - 1);
    height_on_line(run[next - 1], run[next], x)
}

fn mean_height(run: &[Point], left: f64, right: f64) -> f64 {
    // Measured from one end, so that ground that is level already keeps its height exactly.
    let base = height_in_run(run, left);
    let area = run.windows(2).map(|ends| {
        let (from, to) = (ends[0].x.max(left), ends[1].x.min(right));
        if from < to {
            (to - from) * (height_on_line(ends[0], ends[1], (from + to) / 2.0) - base)
        } else {
            0.0
        }
    });
    base + area.sum::<f64>() / (right - left)
}

fn level(points: &mut Vec<Point>, site: &PadSite) -> Result<Pad, ValidationError> {
    let (left, right) = (site.x - site.width / 2.0, site.x + site.width / 2.0);
    let mut offset = 0;
    let runs = points.chunk_by(|a, b| a.x <= b.x).map(|run| {
        offset += run.len();
        (offset - run.len(), run)
    });
    let rank =
        |run: &[Point]| site.y.map_or(height_in_run(run, site.x), |y| (height_in_run(run, site.x) - y).abs());
    let wide_enough = runs.filter(|(_, run)| run[0].x <= left + 1e-9 && right - 1e-9 <= run[run.len() - 1].x);
    let Some((offset, run)) = wide_enough.min_by(|a, b| rank(a.1).total_cmp(&rank(b.1))) else {
        return Err(ValidationError::new(
            "terrain.pads",
            format!("has a pad from x = {left} to {right}, where the ground does not reach"),
        ));
    };
    let y = site.y.unwrap_or_else(|| mean_height(run, left, right));
    let (mut from, mut to) = (run.partition_point(|at| at.x < left), run.partition_point(|at| at.x <= right));
    // A point on the pad's very edge stays if it belongs to a wall or a level stretch beside the pad.
    let is_neighbours = |edge: usize, inner: Option<&Point>, outer: Option<&Point>| {
        inner.is_some_and(|inner| inner.x == run[edge].x)
            || outer.is_some_and(|outer| outer.y == run[edge].y && outer.y != y)
    };
    while from < to && run[from].x == left && is_neighbours(from, run.get(from + 1), run[..from].last()) {
        from += 1;
    }
    while from < to && run[to - 1].x == right && is_neighbours(to - 1, run[..to - 1].last(), run.get(to)) {
        to -= 1;
    }
    // Shoulders keep the change local where the neighbouring points are far away.
    let shoulder = |x: f64| point(x, height_in_run(run, x));
    let (before, after) = (left - site.width / 2.0, right + site.width / 2.0);
    let mut levelled = Vec::new();
    levelled.extend(
        (from > 0 && run[from - 1].x < before && height_in_run(run, left) != y).then(|| shoulder(before)),
    );
    levelled.extend([point(left, y), point(right, y)]);
    levelled.extend(
        (to < run.len() && run[to].x > after && height_in_run(run, right) != y).then(|| shoulder(after)),
    );
    points.splice(offset + from..offset + to, levelled);
    Ok(Pad { centre: point(site.x, y), width: site.width, multiplier: site.multiplier })
}
