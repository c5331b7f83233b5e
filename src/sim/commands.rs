//! The channels through which people, scripts and pilots all act.

use serde::{Deserialize, Serialize};

use crate::math::lanes::lane_struct;
use crate::scenario::{Handling, MAX_CARRIED, Scenario, WorldKind};

lane_struct! {
    /// The channels that move a craft, which are all that the tick and the lanes need.
    pub struct Steering {
        throttle,
        turn,
        side,
        hold,
    }
}

macro_rules! channels {
    ($($variant:ident: $field:ident = $name:literal,)*) => {
        /// A value for every channel, for one tick.
        #[derive(Debug, Clone, Copy, Default, PartialEq)]
        pub struct Commands { $(pub $field: f32,)* }

        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Channel { $(#[serde(rename = $name)] $variant,)* }

        impl Channel {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }

        impl Commands {
            pub fn channel_mut(&mut self, channel: Channel) -> &mut f32 {
                match channel { $(Channel::$variant => &mut self.$field,)* }
            }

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
        if scenario.kind() == WorldKind::Round {
            channels.extend([Self::Walk, Self::Jump, Self::Use]);
        }
        if scenario.combat.as_ref().is_some_and(|combat| !combat.weapons.is_empty()) {
            channels.extend([Self::Fire, Self::Weapon]);
        }
        channels.extend(scenario.carrier().map(|_| Self::Use));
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

impl<R> Steering<R> {
    /// None for a channel that does not steer.
    #[inline(always)]
    pub fn channel_mut(&mut self, channel: Channel) -> Option<&mut R> {
        match channel {
            Channel::Throttle => Some(&mut self.throttle),
            Channel::Turn => Some(&mut self.turn),
            Channel::Side => Some(&mut self.side),
            Channel::Hold => Some(&mut self.hold),
            _ => None,
        }
    }
}

impl From<Steering<f32>> for Commands {
    fn from(Steering { throttle, turn, side, hold }: Steering<f32>) -> Self {
        Self { throttle, turn, side, hold, ..Self::default() }
    }
}

impl Commands {
    pub fn channel(mut self, channel: Channel) -> f32 {
        *self.channel_mut(channel)
    }

    pub fn steering(&self) -> Steering<f32> {
        Steering { throttle: self.throttle, turn: self.turn, side: self.side, hold: self.hold }
    }

    /// With every other channel at zero.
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
