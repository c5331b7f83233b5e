//! The warnings under the SAFE light: seen, a failing engine, fuel, and the last moment to burn.

use super::clearance::Targets;
use super::hud::Cockpit;
use crate::math::geometry::point;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets::{banner, banner_area};
use crate::scene::world::battle;
use crate::snapshot::flight::{FuelWarning, Moment};
use crate::strokes::{Canvas, TextStyle};

/// The cue to burn shows from this many seconds before the last moment.
const BURN_NOTICE_S: f64 = 5.0;
/// The warning of a failure flashes for this long, and a recovery is announced for as long.
pub const ENGINE_NOTICE_S: f64 = 4.0;

pub fn draw(canvas: &mut Canvas, moment: &Moment, cockpit: &Cockpit, targets: &Targets, theme: &Theme) {
    let style = TextStyle::new(13.0, theme.crashed).spaced(0.22);
    let pulse = style.colored(theme.crashed.faded(0.85 + 0.25 * (moment.time_s * 7.0).sin()));
    let is_news = moment.since_engine_change_s().is_some_and(|age_s| age_s < ENGINE_NOTICE_S);
    let engine = match moment.thrust_left() {
        Some(0.0) => Some(("ENGINE OUT".to_owned(), pulse)),
        Some(share) => {
            Some((format!("ENGINE FAILING: {:.0}% LEFT", 100.0 * share), if is_news { pulse } else { style }))
        }
        None => is_news.then(|| ("ENGINE RECOVERED".to_owned(), style.colored(theme.landed))),
    };
    let fuel = moment.fuel_warning().map(|warning| {
        (if warning == FuelWarning::Low { "LOW FUEL" } else { "TANK EMPTY" }.to_owned(), pulse)
    });
    let burn_in = moment
        .forecast
        .and_then(|forecast| forecast.burn_in_s)
        .filter(|_| moment.fuel_warning() != Some(FuelWarning::Empty) && moment.thrust_left() != Some(0.0));
    let (safe_sink, height_m) = match moment.hanging_load() {
        Some((facts, pod)) => (facts.max_speed, moment.height_of(&pod)),
        None => (moment.scenario.landing.vertical_limit(), moment.altitude()),
    };
    let burn = match burn_in {
        // Low or slow, the last moment is always near, and the SAFE light says all that is needed.
        _ if cockpit.direction.is_some() => None,
        _ if moment.level().vy > -1.5 * safe_sink => None,
        _ if height_m < 12.0 || moment.craft.valve > 0.95 => None,
        Some(..0.5) => Some(("BURN NOW".to_owned(), pulse)),
        Some(seconds @ ..BURN_NOTICE_S) => Some((
            format!("BURN WITHIN {seconds:.1} s"),
            TextStyle { size: 11.0, ..style.colored(theme.text) },
        )),
        _ => None,
    };
    let seen = battle::is_seen(moment).then(|| {
        ("SEEN".to_owned(), TextStyle { color: theme.hostile.faded(pulse.color.alpha.into()), ..pulse })
    });
    for (row, (text, style)) in seen.into_iter().chain(engine).chain(fuel).chain(burn).enumerate() {
        let page = canvas.size();
        targets.draw_clear(
            canvas,
            &[point(page.x / 2.0, MARGIN + 74.0 + 36.0 * row as f64)],
            |at| banner_area(page, at, &text, style),
            |canvas, at| _ = banner(canvas, at, &text, style, theme),
        );
    }
}
