//! The first flight's lessons. Each waits for the player, so nothing is lost by reading it.

use crate::game::flight::controls::ThrottleResponse;
use crate::game::flight::rules::Hint;
use crate::game::shell::bindings::Action;
use crate::game::shell::mode::Context;
use crate::sim::terrain::ground::Pad;
use crate::snapshot::flight::Moment;

/// Past this share of the landing's limits on speed or tilt, even a lesson that has been learned waits.
const ALARM_SHARE: f64 = 0.85;
/// The first burn lasts this long, so that its flame and its effect are seen.
const FIRST_BURN_S: f64 = 0.5;

/// What the player has done so far when asked to.
#[derive(Default)]
pub struct Lessons(Vec<Advice>);

impl Lessons {
    pub fn hint(&mut self, moment: &Moment, pad: Pad, context: &Context) -> Hint {
        let is_first =
            moment.time_s < FIRST_BURN_S && self.0.iter().all(|learned| *learned == Advice::Thrust);
        let advice = if is_first {
            Advice::Thrust
        } else {
            advice(moment, pad, ThrottleResponse::of(&context.preferences))
        };
        let input = &context.input;
        let is_held = |action: Action| action.is_active(input, &context.preferences);
        let is_thrusting = is_held(Action::Thrust) || input.trigger > 0.1;
        let is_obeyed = match advice {
            Advice::Thrust => is_thrusting,
            Advice::LetGo => !is_thrusting,
            Advice::Lean(turn) | Advice::Straighten(turn) => is_held(turn) || input.stick.x.abs() > 0.3,
            Advice::Hold => true,
        };
        let is_new =
            !self.0.iter().any(|learned| std::mem::discriminant(learned) == std::mem::discriminant(&advice));
        self.0.extend((is_new && is_obeyed).then_some(advice));
        let is_alarming = matches!(advice, Advice::Thrust | Advice::LetGo)
            && moment.craft.vy.abs() > ALARM_SHARE * moment.scenario.landing.max_speed;
        let is_alarming =
            is_alarming || moment.craft.angle.abs() > ALARM_SHARE * moment.scenario.landing.max_tilt;
        let text = if is_first {
            format!("Hold {} to fire the engine.", context.key_for(Action::Thrust))
        } else {
            advice.words(context)
        };
        Hint { text, waits: !is_obeyed && (is_new || is_alarming) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Advice {
    Thrust,
    LetGo,
    Lean(Action),
    Straighten(Action),
    Hold,
}

/// The one thing that a beginner should do now.
fn advice(moment: &Moment, pad: Pad, response: ThrottleResponse) -> Advice {
    let (craft, altitude) = (&moment.craft, moment.altitude());
    let across = pad.centre.x - craft.x;
    let to_go = (across.abs() - 0.25 * pad.width).max(0.0).copysign(across);
    let wanted_lean = if altitude < 2.5 {
        0.0
    } else {
        (((0.2 * to_go).clamp(-2.5, 2.5) - craft.vx) * 9.0).clamp(-15.0, 15.0)
    };
    let wanted_sink = if across.abs() > 0.45 * pad.width && altitude < 10.0 {
        0.0
    } else {
        (0.9 + 0.09 * altitude).min(3.0)
    };
    // The throttle takes a moment to answer, so the advice looks that far ahead.
    let sink = -(craft.vy + (0.2 + 0.3 * response.rise_s()) * moment.acceleration().y);
    let turn = if wanted_lean > craft.angle { Action::TurnRight } else { Action::TurnLeft };
    match () {
        () if craft.angle.abs() > ALARM_SHARE * moment.scenario.landing.max_tilt => Advice::Straighten(turn),
        () if sink > wanted_sink + 0.4 => Advice::Thrust,
        () if craft.vy > 1.0 && craft.thrust > 0.1 => Advice::LetGo,
        () if (wanted_lean - craft.angle).abs() > 8.0 && wanted_lean.abs() > craft.angle.abs() => {
            Advice::Lean(turn)
        }
        () if (wanted_lean - craft.angle).abs() > 8.0 => Advice::Straighten(turn),
        () if sink < wanted_sink - 0.8 && craft.thrust > 0.1 => Advice::LetGo,
        () => Advice::Hold,
    }
}

impl Advice {
    fn words(self, context: &Context) -> String {
        let side = |turn: Action| if turn == Action::TurnRight { "right" } else { "left" };
        match self {
            Self::Thrust => format!("Hold {} to slow your fall.", context.key_for(Action::Thrust)),
            Self::LetGo => format!("Let go of {} and sink gently.", context.key_for(Action::Thrust)),
            Self::Lean(turn) => format!(
                "Tap {} to lean {}: the engine then pushes you that way.",
                context.key_for(turn),
                side(turn)
            ),
            Self::Straighten(turn) => format!("Tap {} to straighten up.", context.key_for(turn)),
            Self::Hold => "Good. Meet the pad with SAFE lit.".to_owned(),
        }
    }
}
