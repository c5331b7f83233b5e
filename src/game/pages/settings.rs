//! The player's settings, and their keys. Every change is saved at once.

use crate::choice::{Choice, choice};
use crate::error::{Result, refuse};
use crate::game::flight::controls::ThrottleResponse;
use crate::game::shell::bindings::{Action, RESERVED};
use crate::game::shell::key::Key;
use crate::game::shell::menu::{Item, Page, PageMode, Step};
use crate::game::shell::mode::{Context, Next};
use crate::store::formats::persisted::Preferences;

struct Settings;

choice!(QualitySetting { Auto = "auto", High = "high", Low = "low", });

impl QualitySetting {
    fn of(preferences: &Preferences) -> Self {
        Self::named(&preferences.quality).unwrap_or(Self::Auto)
    }
}

enum Row {
    Keys,
    Throttle,
    Volume,
    Quality,
    Glow,
    Scale,
    Theme,
    ReducedMotion,
    Fullscreen,
    Vsync,
    Arrows,
    Rivals,
}

pub fn open() -> Next {
    PageMode::open(Settings, 0)
}

impl Page for Settings {
    type Action = Row;

    fn name(&self) -> &'static str {
        "settings"
    }

    fn heading(&self, _context: &Context) -> [String; 2] {
        ["SETTINGS", "Changes are kept at once."].map(str::to_owned)
    }

    fn items(&self, context: &Context) -> Vec<Item<Row>> {
        let (preferences, percent) = (&context.preferences, |value: f64| format!("{:.0}%", 100.0 * value));
        vec![
            Item::new(Row::Volume, "Volume", "").adjustable(percent(preferences.volume)),
            Item::new(
                Row::Throttle,
                "Throttle",
                "How soon the key reaches full thrust: quick in 0.3 s, gradual in 2 s.",
            )
            .adjustable(ThrottleResponse::of(preferences).name()),
            Item::new(
                Row::Quality,
                "Quality",
                "low is much faster, and has no glow. auto takes it when frames are slow.",
            )
            .adjustable(QualitySetting::of(preferences).name()),
            Item::new(Row::Glow, "Glow", "The soft light around every line, at high quality.")
                .adjustable(percent(preferences.glow)),
            Item::new(Row::Scale, "Interface scale", "It grows only as far as the window has room.")
                .adjustable(percent(preferences.interface_scale)),
            Item::new(Row::Theme, "Theme", "paper is for print; projector has thick lines and large text.")
                .adjustable(context.theme_name().name()),
            Item::new(
                Row::ReducedMotion,
                "Reduced motion",
                "No camera shake, no fades, and a still title screen.",
            )
            .switch(preferences.reduced_motion),
            Item::new(Row::Fullscreen, "Full screen", "F11 or Alt+Enter does this anywhere.")
                .switch(context.fullscreen),
            Item::new(Row::Vsync, "Vsync", "Off answers a little sooner, but the picture may tear.")
                .switch(preferences.vsync),
            Item::new(
                Row::Arrows,
                "Arrows",
                "Velocity, thrust, gravity and their net effect, drawn on the craft.",
            )
            .switch(preferences.arrows),
            Item::new(Row::Rivals, "Ghosts to race", "Your best flight and an evolved one fly beside you.")
                .switch(preferences.rivals),
            Item::new(Row::Keys, "Keys", "They go by their place on the keyboard, so any layout works."),
        ]
    }

    fn choose(&mut self, row: Row, step: Step, context: &mut Context) -> Result<Next> {
        let theme = step.cycle(context.theme_name());
        match row {
            Row::Keys => return Ok(PageMode::open(Keys { waiting: None }, 0)),
            Row::Fullscreen => return context.toggle_fullscreen().map(|()| Next::Stay),
            _ => {}
        }
        context.preferences.change(|preferences| match row {
            Row::Volume => {
                preferences.volume =
                    step.climb(preferences.volume, &[0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0])
            }
            Row::Glow => preferences.glow = step.climb(preferences.glow, &[0.0, 0.5, 1.0, 1.5, 2.0]),
            Row::Scale => {
                preferences.interface_scale =
                    step.climb(preferences.interface_scale, &[0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2])
            }
            Row::Throttle => {
                preferences.throttle = step.cycle(ThrottleResponse::of(preferences)).name().to_owned()
            }
            Row::Quality => {
                preferences.quality = step.cycle(QualitySetting::of(preferences)).name().to_owned()
            }
            Row::Theme => preferences.theme = theme.name().to_owned(),
            Row::ReducedMotion => preferences.reduced_motion ^= true,
            Row::Vsync => preferences.vsync ^= true,
            Row::Arrows => preferences.arrows ^= true,
            Row::Rivals => preferences.rivals ^= true,
            Row::Keys | Row::Fullscreen => {}
        })?;
        Ok(Next::Stay)
    }
}

struct Keys {
    waiting: Option<Action>,
}

impl Page for Keys {
    /// `None` restores them all.
    type Action = Option<Action>;

    fn name(&self) -> &'static str {
        "keys"
    }

    fn heading(&self, _context: &Context) -> [String; 2] {
        ["KEYS", "Choose one, then press its new key."].map(str::to_owned)
    }

    fn items(&self, context: &Context) -> Vec<Item<Option<Action>>> {
        let item = |&action: &Action| match self.waiting == Some(action) {
            true => Item::new(Some(action), action.label(), "Esc leaves it as it is.").showing("press a key"),
            false => Item::new(Some(action), action.label(), "").showing(context.keys_for(action)),
        };
        Action::ALL.iter().map(item).chain([Item::new(None, "Restore the usual keys", "")]).collect()
    }

    fn choose(&mut self, action: Option<Action>, _step: Step, context: &mut Context) -> Result<Next> {
        self.waiting = action;
        if action.is_none() {
            context.preferences.change(|preferences| preferences.keys.clear())?;
        }
        Ok(Next::Stay)
    }

    fn is_capturing(&self) -> bool {
        self.waiting.is_some()
    }

    fn capture(&mut self, key: Key, context: &mut Context) -> Result<()> {
        match self.waiting.take().filter(|_| key != Key::Escape && !key.is_on_gamepad()) {
            Some(_) if RESERVED.contains(&key) || key.is_alt() => {
                refuse!("{} has the same job everywhere: choose another key.", context.input.key_name(key))
            }
            Some(action) => context.preferences.change(|preferences| action.bind(key, preferences)),
            None => Ok(()),
        }
    }
}
