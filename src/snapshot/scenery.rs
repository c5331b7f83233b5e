//! The ground of a flight, prepared for drawing at any zoom.

use std::sync::{Arc, OnceLock};

use crate::math::geometry::{Point, Rect, height_on_line, point, simplified};
use crate::sim::ground::Ground;
use crate::sim::site::Site;

/// Ground with no more points than this is always drawn whole.
const FEW_POINTS: usize = 1_500;
const FINEST_TOLERANCE_M: f64 = 0.01;

pub struct Scenery {
    pub ground: Arc<Ground>,
    pub start: Point,
    /// The part of the world where the flight takes place.
    pub stage: Rect,
    /// The mean height of the ground there, on which distant hills stand.
    pub horizon: f64,
    pub has_air: bool,
    /// Each is four times coarser than the one before, and is made when first seen.
    outlines: [OnceLock<Outline>; 12],
}

/// The ground at one level of detail.
pub struct Outline {
    pub line: Ground,
    /// From left to right.
    slabs: Vec<Slab>,
}

/// Rock between two vertical lines, under one segment and over another, or over nothing.
pub struct Slab {
    pub top: [Point; 2],
    pub bottom: Option<[f64; 2]>,
}

impl Scenery {
    pub fn of(site: &Site) -> Arc<Self> {
        Self::new(
            site.ground.clone(),
            site.start_position(),
            site.target.centre,
            site.scenario.air.density > 0.0,
        )
    }

    pub fn new(ground: Arc<Ground>, start: Point, goal: Point, has_air: bool) -> Arc<Self> {
        let mut stage = Rect::around([start, goal]);
        let reach = stage.size().max_element().max(30.0);
        let across = |step: u32| stage.centre().x + reach * (f64::from(step) / 16.0 - 0.5) * 1.4;
        let surface: Vec<f64> = (0..=16).map(|step| ground.surface(across(step))).collect();
        let horizon = surface.iter().sum::<f64>() / 17.0;
        stage.max.y = stage.max.y.max(ground.highest_between(stage.min.x, stage.max.x));
        stage.min.y = stage.min.y.min(horizon);
        let margin = point(0.25 * reach, 0.0);
        let stage = Rect {
            min: stage.min - margin - point(0.0, 0.04 * reach),
            max: stage.max + margin + point(0.0, 0.16 * reach),
        };
        Arc::new(Self { ground, start, stage, horizon, has_air, outlines: Default::default() })
    }

    /// Within about `tolerance_m` of the true ground.
    pub fn outline(&self, tolerance_m: f64) -> &Outline {
        let level = if self.ground.points().len() <= FEW_POINTS {
            0.0
        } else {
            (tolerance_m / FINEST_TOLERANCE_M).log(4.0)
        };
        let level = (level.max(0.0) as usize).min(self.outlines.len() - 1);
        self.outlines[level].get_or_init(|| {
            let tolerance = if level == 0 { 0.0 } else { FINEST_TOLERANCE_M * 4f64.powi(level as i32) };
            Outline::new(simplified(self.ground.points(), tolerance))
        })
    }
}

impl Outline {
    fn new(points: Vec<Point>) -> Self {
        let line = Ground::new(points, Vec::new());
        let mut slabs = Vec::new();
        let mut left = line.bounds().min.x;
        while let Some([_, right]) = line.column(left) {
            let middle = (left + right) / 2.0;
            let mut layers = Vec::new();
            line.segments_in(
                Rect { min: point(middle, f64::MIN), max: point(middle, f64::MAX) },
                |_, a, b| {
                    layers.extend((a.x != b.x).then(|| [left, right].map(|x| height_on_line(a, b, x))));
                },
            );
            // From the sky down, the layers are in turn the top and the bottom of rock.
            layers.sort_by(|a, b| (b[0] + b[1]).total_cmp(&(a[0] + a[1])));
            let slab = |pair: &[[f64; 2]]| Slab {
                top: [point(left, pair[0][0]), point(right, pair[0][1])],
                bottom: pair.get(1).copied(),
            };
            slabs.extend(layers.chunks(2).map(slab));
            left = right;
        }
        Self { line, slabs }
    }

    pub fn slabs_between(&self, left: f64, right: f64) -> &[Slab] {
        let slabs = &self.slabs[self.slabs.partition_point(|slab| slab.top[1].x < left)..];
        &slabs[..slabs.partition_point(|slab| slab.top[0].x <= right)]
    }
}
