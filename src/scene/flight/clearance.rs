//! Keeps cards and hints from hiding what the player has to land on, or to fight.

use crate::math::geometry::{Point, Rect, point};
use crate::scenario::Side;
use crate::scene::camera::Camera;
use crate::sim::recording::timeline::{EntityState, Role};
use crate::snapshot::flight::Moment;
use crate::strokes::Canvas;

/// A turret takes this many logical pixels each way, with its barrel and the bar of its hull.
const TURRET_PX: f64 = 56.0;
/// A card that has nowhere else to go is this opaque over a foe.
const OVER_A_FOE: f64 = 0.4;

/// Where the targets are on the page.
pub struct Targets {
    pads: Vec<Rect>,
    foes: Vec<Rect>,
}

impl Targets {
    pub fn of(moment: &Moment, camera: &Camera, page: Point) -> Self {
        Self { pads: pad_areas(moment, camera, page), foes: foe_areas(moment, camera, page) }
    }

    /// Draws a card in the first of its places that hides least. A foe matters more than a pad, and shows through.
    pub fn draw_clear<T: Copy>(
        &self,
        canvas: &mut Canvas,
        places: &[T],
        area_of: impl Fn(T) -> Rect,
        draw: impl FnOnce(&mut Canvas, T),
    ) {
        let hides = |place: T| {
            [&self.foes, &self.pads]
                .map(|targets| targets.iter().any(|target| target.overlaps(area_of(place))))
        };
        if let Some(&place) = places.iter().min_by_key(|&&place| hides(place)) {
            canvas.faded(if hides(place)[0] { OVER_A_FOE } else { 1.0 }, |canvas| draw(canvas, place));
        }
    }
}

/// Where the pads are on the page, with room for their lights and names.
fn pad_areas(moment: &Moment, camera: &Camera, page: Point) -> Vec<Rect> {
    let flat = moment
        .scenery
        .ground()
        .into_iter()
        .flat_map(|ground| ground.pads())
        .map(|pad| (pad.centre, pad.width));
    let round = moment.goal().map(|(spot, at)| (at, spot.width));
    flat.chain(round)
        .map(|(at, width)| Rect::centred(camera.on_page(at, page), point(width * camera.scale(page), 24.0)))
        .map(|area| {
            if moment.scenario.is_mission() {
                area.union(Rect::centred(area.centre() + point(0.0, 36.0), point(130.0, 50.0)))
            } else {
                area
            }
        })
        .collect()
}

/// The hostile turrets and airships that are left.
fn foe_areas(moment: &Moment, camera: &Camera, page: Point) -> Vec<Rect> {
    let Some(forces) = &moment.scenery.forces else { return Vec::new() };
    let area = |EntityState { role, index, pose }: &EntityState| {
        let (side, size_m) = match role {
            Role::Turret => (forces.mounts.get(*index)?.side, Point::splat(12.0)),
            Role::Airship => forces
                .airships
                .get(*index)
                .map(|ship| (ship.side, point(ship.length, 3.0 * ship.radius())))?,
            _ => return None,
        };
        let size = (size_m * camera.scale(page)).max(Point::splat(TURRET_PX));
        (side == Side::Hostile && pose.health > 0.0)
            .then(|| Rect::centred(camera.on_page(pose.at, page), size))
    };
    moment.entities.iter().filter_map(area).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pilot::Pilot;
    use crate::scene::flight::hud;
    use crate::scene::ui::theme::Theme;
    use crate::store::scenario::builtin;

    #[test]
    fn the_card_of_a_stage_moves_aside_for_a_turret() {
        let flight = Pilot::autopilot().fly(&builtin("the-battery").unwrap().showcase(0).unwrap().into(), 0);
        let (scenery, page) = (flight.scenery(), point(1280.0, 720.0));
        let moment = flight.moment(&scenery, 1.0);
        let title_at = |turret_on_page: Point| {
            // So close a view has no other target in it.
            let close = Camera { centre: Point::ZERO, height_m: 12.0, roll: 0.0 };
            let camera = close.holding(moment.pose(Role::Turret, 0).unwrap().at, turret_on_page, page);
            let mut canvas = Theme::DARK.canvas(page);
            hud::draw(&mut canvas, &moment, &hud::Cockpit::default(), &camera, &Theme::DARK);
            canvas.labels.iter().find(|(_, text)| text.starts_with("1  ")).unwrap().0.centre()
        };
        let usual = title_at(point(-900.0, 0.0));
        assert!(usual.x > page.x / 2.0 && title_at(usual).x < page.x / 2.0);
    }

    #[test]
    fn a_card_that_cannot_avoid_a_foe_lets_it_show_through() {
        let (area, theme) = (Rect::new(0.0, 0.0, 50.0, 50.0), Theme::DARK);
        let cover = |targets: Targets| {
            let mut canvas = theme.canvas(area.max);
            targets.draw_clear(
                &mut canvas,
                &[area],
                |area| area,
                |canvas, area| canvas.fill(&area.corners(), theme.space),
            );
            canvas.finish().vertices[0].color[3]
        };
        assert_eq!(cover(Targets { pads: vec![area], foes: Vec::new() }), 1.0);
        assert!(cover(Targets { pads: Vec::new(), foes: vec![area] }) < 0.7);
    }
}
