//! Whether the craft or its pod is within the limits of what it is about to meet: the SAFE light, and the speed beside it.

use super::backing;
use super::hud::cause_words;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::world::lander;
use crate::sim::mission::pods::HOOKING_SPEED;
use crate::snapshot::flight::Moment;
use crate::snapshot::mission::Errand;
use crate::strokes::{Canvas, Pen, TextStyle};

/// A touch is near within this gap, or this many seconds at the present velocity.
const NEAR_M: f64 = 5.0;
const NEAR_S: f64 = 4.0;
/// What climbs faster than this, in m/s, is leaving the ground.
const LEAVING_SPEED: f64 = 0.5;
/// A fall is alarming at any height this long before the last moment to burn.
const LAST_CHANCE_S: f64 = 1.0;
/// Under this height the light says SAFE when it is, and the speed stands beside the craft.
const LOW_M: f64 = 45.0;
/// It changes sides only for a target that is this far across, which a craft holding over it never is.
const SIDE_MARGIN_M: f64 = 12.0;

/// The limit that matters now: that of a hanging pod, of hooking one that is near, or else of a landing.
struct Limit {
    /// What has the speed, and the speed with its limit.
    at: Point,
    speed: f64,
    most: f64,
    /// The words of the light, for each case.
    safe: &'static str,
    fault: Option<String>,
    /// How far it is to what it will meet, and whether that is about to happen.
    gap_m: f64,
    is_near: bool,
}

/// Whether something is about to touch the rock below it or ahead of it. Its velocity is relative to that rock.
fn is_about_to_touch(moment: &Moment, at: Point, velocity: Point, gap_m: f64) -> bool {
    let sinking = -velocity.dot(moment.horizon.up);
    (sinking > -LEAVING_SPEED && gap_m < NEAR_M.max(sinking * NEAR_S))
        || (gap_m < velocity.length() * NEAR_S
            && moment.world.first_hit(at, at + velocity * NEAR_S).is_some())
}

impl Limit {
    fn of(moment: &Moment) -> Self {
        let at = moment.craft.position();
        let velocity = moment.level().velocity();
        if let Some((facts, pod)) = moment.hanging_load() {
            let speed = pod.velocity.length();
            let fault = (speed > facts.max_speed).then(|| "pod too fast".to_owned());
            let gap_m = moment.clearance_of(&pod);
            return Self {
                at: pod.at,
                speed,
                most: facts.max_speed,
                safe: "pod safe",
                fault,
                gap_m,
                is_near: is_about_to_touch(moment, pod.at, pod.velocity, gap_m)
                    && !moment.is_load_leaving_rock(),
            };
        }
        if let Some((facts, pod)) = moment.wanted_pod().filter(|(_, pod)| pod.loaded == 0.0)
            && let gap_m @ ..LOW_M = pod.at.distance(at) - facts.rope
        {
            let speed = velocity.distance(pod.velocity);
            let fault = (speed >= HOOKING_SPEED).then(|| "too fast to hook".to_owned());
            return Self {
                at,
                speed,
                most: HOOKING_SPEED,
                safe: "ready to hook",
                fault,
                gap_m,
                is_near: gap_m < NEAR_M.max(velocity.dot((pod.at - at).normalize_or_zero()) * NEAR_S),
            };
        }
        let limits = &moment.scenario.landing;
        let parts = [
            (velocity.length(), limits.max_speed),
            (velocity.y.abs(), limits.vertical_limit()),
            (velocity.x.abs(), limits.horizontal_limit()),
        ];
        let worse = |worst: (f64, f64), part: (f64, f64)| {
            if part.0 / part.1 > worst.0 / worst.1 { part } else { worst }
        };
        let (speed, most) = parts.into_iter().fold(parts[0], worse);
        let fault = moment.fault().map(cause_words);
        let gap_m = moment.altitude();
        let must_burn = moment
            .forecast
            .and_then(|forecast| forecast.burn_in_s)
            .is_some_and(|left_s| left_s < LAST_CHANCE_S);
        let is_near = (must_burn && speed >= most)
            || is_about_to_touch(moment, at, moment.horizon.whole(velocity), gap_m);
        Self { at, speed, most, safe: "safe", fault, gap_m, is_near }
    }
}

/// It is dark while there is nothing to do, and names what would go wrong once a touch is near.
pub(super) fn safe_light(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    let Limit { safe, fault, gap_m, is_near, .. } = Limit::of(moment);
    let is_passing = moment.target().is_some_and(|target| target.errand == Errand::Pass);
    let pulse = 0.5 + 0.5 * (moment.time_s * 11.0).sin();
    let (words, color, fill) = match fault {
        None if is_near || (gap_m < LOW_M && !is_passing) => {
            (safe.to_owned(), theme.landed.faded(1.15), theme.space.toward(theme.landed, 0.2))
        }
        Some(cause) if is_near => {
            (cause, theme.crashed.faded(1.2), theme.space.toward(theme.crashed, 0.2 + 0.2 * pulse))
        }
        _ => return,
    };
    let (words, style) = (words.to_uppercase(), TextStyle::new(13.0, color).spaced(0.24).centred());
    let area =
        Rect::centred(point(canvas.size().x / 2.0, MARGIN + 14.0), point(style.width(&words) + 40.0, 32.0));
    canvas.fill(&area.corners(), fill);
    canvas.outline(&area.corners(), Pen::new(color, if is_near { 2.0 } else { 1.2 }));
    canvas.text(area.centre(), &words, style);
}

/// Near the ground the eye cannot leave the craft, or its pod.
pub(super) fn speed_at_hand(canvas: &mut Canvas, moment: &Moment, camera: &Camera, theme: &Theme) {
    let page = canvas.size();
    let Limit { at, speed, most, gap_m, .. } = Limit::of(moment);
    // The words stand high enough for their backing to leave the pad in view.
    let rise = if moment.hanging_load().is_some() { 44.0 } else { 32.0 };
    // It keeps to the side that the arrow to the target is not on.
    let is_left = moment.target().is_some_and(|target| target.at.x > at.x + SIDE_MARGIN_M);
    let aside = lander::reach_px(camera.scale(page)) + 14.0;
    // A pod may swing to either side, so the words stand clear of both it and the craft.
    let [at, craft] = [at, moment.craft.position()].map(|at| camera.on_page(at, page));
    let at = point(if is_left { at.x.min(craft.x) - aside } else { at.x.max(craft.x) + aside }, at.y - rise);
    let sided = |style: TextStyle| if is_left { style.right() } else { style };
    let color = if speed < most { theme.landed } else { theme.crashed };
    let is_passing = moment.target().is_some_and(|target| target.errand == Errand::Pass);
    let room = Rect::centred(page / 2.0, page - point(600.0, 260.0));
    if room.contains(at) && (!is_left || room.contains(at - point(50.0, 0.0))) && !is_passing {
        canvas.faded((LOW_M - gap_m) / 8.0, |canvas| {
            backing::behind(canvas, backing::TIGHT, theme, |canvas| {
                canvas.text(at, &format!("{speed:.1} m/s"), sided(TextStyle::new(13.0, color)));
                canvas.text(at + point(0.0, 20.0), &format!("limit {most}"), sided(theme.small()));
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::recording::Recording;
    use crate::store::scenario::parse;

    #[test]
    fn the_light_alarms_only_when_a_touch_is_near() {
        for (start, shown) in [
            ("y = 340, vy = -3", None),
            ("y = 340, vy = 0", None),
            ("y = 30, vy = -3", None),
            ("y = 30, vy = -1", Some("SAFE")),
            ("y = 10, vy = -3", Some("TOO FAST")),
            ("y = 90, vy = -30", Some("TOO FAST")),
            ("y = 4, vy = 5", None),
            ("y = 15, vy = 0, vx = -20", None),
            ("y = 15, vy = 0, vx = 20", Some("TOO FAST")),
        ] {
            let across = if start.contains("vx") { "" } else { ", vx = 0" };
            let text = format!(
                "start = {{ x = 0, {start}{across} }}\n\
                 terrain = {{ points = [[-400, 0], [50, 0], [55, 60], [400, 60]], pads = [{{ x = 0 }}] }}"
            );
            let flight = Recording::coast(parse("test", &text).unwrap().showcase(0).unwrap().into(), 0, 0.1);
            let mut canvas = Theme::DARK.canvas(point(1280.0, 720.0));
            safe_light(&mut canvas, &flight.moment(&flight.scenery(), 0.0), &Theme::DARK);
            assert_eq!(canvas.labels.first().map(|(_, words)| words.as_str()), shown, "{start}");
        }
    }
}
