//! A moment of a flight for a policy that learns from pixels: only what matters, drawn to be seen when tiny.

use crate::math::geometry::{Point, Rect};
use crate::scene::camera::Camera;
use crate::scene::ui::theme::Theme;
use crate::scene::world::{battle, lander, mission, terrain};
use crate::snapshot::flight::Moment;
use crate::strokes::Color;
use crate::strokes::list::DisplayList;

/// The page's shorter side in logical pixels. On it, the enlarged craft takes about a seventh of the frame.
const PAGE_SIDE: f64 = 210.0;
/// The edge of the page is kept free for a craft at the edge of the scenery's extent.
const BORDER: f64 = 14.0;

const THEME: Theme = Theme {
    space: Color::hex(0x000000),
    rock: Color::hex(0x505a70),
    edge: Color::hex(0x66728c),
    plain: true,
    glow: 0.0,
    weight: 1.8,
    ..Theme::DARK
};

/// With a span, the view follows the craft and is that many metres high. Without, it stands still, and shows
/// the start and the goal.
pub fn clean_picture(moment: &Moment, size: [u32; 2], span_m: Option<f64>) -> DisplayList {
    let pixels = Point::from(size.map(f64::from));
    let (page, scenery) = (pixels * PAGE_SIDE / pixels.min_element(), moment.scenery);
    let camera = match span_m {
        Some(height_m) => Camera { centre: moment.craft.position(), height_m, ..Camera::following(moment) },
        None => {
            let area = Rect { min: Point::ZERO, max: page }.grown(-BORDER);
            Camera::on_extent(scenery, scenery.extent, area, page)
        }
    };
    let mut canvas = THEME.canvas(page);
    terrain::draw_world_at(&mut canvas, scenery, &moment.world, &camera, &THEME, |canvas| {
        battle::draw(canvas, moment, &THEME);
        let hook = lander::raised(&moment.craft, lander::enlargement(canvas), canvas.up(), 0.0).position();
        mission::draw(canvas, moment, hook, &THEME);
        // The craft is filled with the colour of space, and here it is to be solid.
        lander::draw(canvas, None, &moment.craft, 1.0, THEME.hero, &Theme { space: THEME.hero, ..THEME });
    });
    canvas.finish()
}
