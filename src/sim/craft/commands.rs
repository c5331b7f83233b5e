//! The channels through which people, scripts and pilots all act.

use serde::{Deserialize, Serialize};

use crate::math::lanes::lane_struct;
use crate::scenario::{Handling, MAX_CARRIED, Scenario};

macro_rules! channels {
    ($($variant:ident: $field:ident = $name:literal,)*) => {
        lane_struct! {
            /// A value for every channel, for one tick.
            pub struct Commands { $($field,)* }
        }

        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Channel { $(#[serde(rename = $name)] $variant,)* }

        impl Channel {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }

        impl<R> Commands<R> {
            #[inline(always)]
            pub fn channel_mut(&mut self, channel: Channel) -> &mut R {
                match channel { $(Channel::$variant => &mut self.$field,)* }
            }
        }

        impl Commands {
            /// Each within its channel's range, and zero if it is not a number.
            pub fn clamped(self) -> Self {
                let clamp = |value: f32, [low, high]: [f32; 2]| if value.is_nan() { 0.0 } else { value.clamp(low, high) };
                Self { $($field: clamp(self.$field, Channel::$variant.range()),)* }
            }
        }
    };
}

channels! {
    Throttle: throttle = "throttle",
    Turn: turn = "turn",
    Side: side = "side",
    Hold: hold = "hold",
    Fire: fire = "fire",
    Weapon: weapon = "weapon",
    Walk: walk = "walk",
    Jump: jump = "jump",
    Use: r#use = "use",
}

impl Channel {
    pub fn steering(handling: Handling) -> &'static [Self] {
        match handling {
            Handling::Direct => &[Self::Throttle, Self::Turn],
            Handling::Thrusters => &[Self::Throttle, Self::Turn, Self::Side, Self::Hold],
        }
    }

    pub fn used_in(scenario: &Scenario) -> Vec<Self> {
        let mut channels = Self::steering(scenario.craft.handling).to_vec();
        if scenario.is_round() {
            channels.extend([Self::Walk, Self::Jump, Self::Use]);
        }
        if scenario.combat.as_ref().is_some_and(|combat| !combat.weapons.is_empty()) {
            channels.extend([Self::Fire, Self::Weapon]);
        }
        channels.extend((scenario.carrier().is_some() || !scenario.pods.is_empty()).then_some(Self::Use));
        channels
    }

    /// Whether it has a left and a right.
    #[inline(always)]
    pub fn is_sided(self) -> bool {
        matches!(self, Self::Turn | Self::Side | Self::Walk)
    }

    #[inline(always)]
    pub fn range(self) -> [f32; 2] {
        [
            if self.is_sided() { -1.0 } else { 0.0 },
            if self == Self::Weapon { (MAX_CARRIED - 1) as f32 } else { 1.0 },
        ]
    }
}

impl Commands {
    pub fn channel(mut self, channel: Channel) -> f32 {
        *self.channel_mut(channel)
    }

    /// Sets every other channel to zero.
    pub fn only(self, channels: &[Channel]) -> Self {
        let mut kept = Self::default();
        channels.iter().for_each(|&channel| *kept.channel_mut(channel) = self.channel(channel));
        kept
    }
}

/// Commands that each hold from their tick until the next entry's.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script(pub Vec<(u32, Commands)>);

impl Script {
    pub fn at(&self, tick: u32) -> Commands {
        let begun = self.0.partition_point(|(from, _)| *from <= tick);
        begun.checked_sub(1).map_or_else(Commands::default, |index| self.0[index].1)
    }
}
