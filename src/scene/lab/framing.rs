//! Where the camera looks at a swarm.

use crate::math::geometry::{Point, Rect, point};
use crate::math::vectors::bearing;
use crate::scene::camera::Camera;
use crate::snapshot::swarm::Swarm;

/// A flight over a round world that is longer than this, and this flat, is one line when it is seen whole.
const LONG_M: f64 = 20e3;
const FLAT: f64 = 0.35;
/// The view of a pack takes in this share of it, and is at least this wide.
const PACK_SHARE: f64 = 0.7;
const NARROWEST_M: f64 = 512.0;

/// The view that has the whole flight in an area of the page.
pub fn whole(swarm: &Swarm, area: Rect, page: Point) -> Camera {
    let kept = swarm.archive.as_ref().map(|_| swarm.extent());
    let mut extent = kept.into_iter().fold(swarm.scenery.extent, Rect::union);
    // Evolved worlds have deep valleys and caves, so room to spare goes to their floors before it goes to the sky.
    if let Some(ground) = swarm.scenery.ground().filter(|_| swarm.world.is_some()) {
        let under = ground.points().iter().filter(|at| (extent.min.x..=extent.max.x).contains(&at.x));
        let floor = under.map(|at| at.y).fold(extent.min.y, f64::min);
        let room_m = extent.size().x * area.size().y / area.size().x;
        extent.min.y = floor.max(extent.max.y - room_m).min(extent.min.y);
    }
    Camera::on_extent(&swarm.scenery, extent, area, page)
}

/// Whether the ghosts could not be told apart in the view of the whole flight.
pub fn is_too_long(swarm: &Swarm) -> bool {
    let size = swarm.scenery.extent.size();
    swarm.scenery.ground().is_none() && size.x > LONG_M && size.y < FLAT * size.x
}

/// The whole flight, unless that `is_too_long`. Then the view goes with the pack, and once the flights are over
/// it shows where they ended.
pub fn usual(swarm: &Swarm, time_s: Option<f64>, area: Rect, page: Point) -> Camera {
    let flights = &swarm.ghosts.flights;
    if !is_too_long(swarm) || flights.is_empty() {
        return whole(swarm, area, page);
    }
    let sample = flights.iter().step_by(flights.len() / 200 + 1);
    let places: Vec<Point> =
        sample.map(|ghost| swarm.pose(ghost, time_s.unwrap_or(f64::MAX)).position()).collect();
    let quantile = |share: f64, value: &dyn Fn(Point) -> f64| {
        let mut values: Vec<f64> = places.iter().map(|&at| value(at)).collect();
        values.sort_by(f64::total_cmp);
        values[(share * values.len() as f64) as usize]
    };
    let middle = time_s.map_or(swarm.origin, |_| point(quantile(0.5, &|at| at.x), quantile(0.5, &|at| at.y)));
    let width_m = (2.6 * quantile(PACK_SHARE, &|at| at.distance(middle))).max(NARROWEST_M);
    // Finished generations go by quickly, so their view changes only in large steps.
    let width_m = if time_s.is_some() { width_m } else { width_m.log2().ceil().exp2() };
    if width_m > swarm.scenery.extent.size().x {
        return whole(swarm, area, page);
    }
    let centres = swarm.scenery.world.bodies().iter().map(|body| body.at);
    let below = centres.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    let roll = below.map_or(0.0, |centre| bearing(middle - centre));
    let camera = Camera { centre: Point::ZERO, height_m: width_m * page.y / area.size().x, roll };
    camera.holding(middle, area.min + area.size() * point(0.5, 0.72), page)
}
