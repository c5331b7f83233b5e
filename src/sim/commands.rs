//! The channels through which people, scripts and pilots all act.

use serde::{Deserialize, Serialize};

use crate::math::lanes::lane_struct;
use crate::scenario::Handling;

lane_struct! {
    pub struct Commands {
        throttle,
        turn,
        side,
        hold,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Throttle,
    Turn,
    Side,
    Hold,
}

impl Channel {
    pub const ALL: [Self; 4] = [Self::Throttle, Self::Turn, Self::Side, Self::Hold];

    pub fn used_by(handling: Handling) -> &'static [Self] {
        match handling {
            Handling::Direct => &[Self::Throttle, Self::Turn],
            Handling::Thrusters => &Self::ALL,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Throttle => "throttle",
            Self::Turn => "turn",
            Self::Side => "side",
            Self::Hold => "hold",
        }
    }

    /// Whether it has a left and a right.
    #[inline(always)]
    pub fn is_sided(self) -> bool {
        matches!(self, Self::Turn | Self::Side)
    }

    /// Every channel ends at 1.
    pub fn lowest(self) -> f32 {
        if self.is_sided() { -1.0 } else { 0.0 }
    }
}

impl<R: Copy> Commands<R> {
    #[inline(always)]
    pub fn channel_mut(&mut self, channel: Channel) -> &mut R {
        match channel {
            Channel::Throttle => &mut self.throttle,
            Channel::Turn => &mut self.turn,
            Channel::Side => &mut self.side,
            Channel::Hold => &mut self.hold,
        }
    }

    pub fn channel(mut self, channel: Channel) -> R {
        *self.channel_mut(channel)
    }
}

/// Commands that each hold from their tick until the next entry's.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script(pub Vec<(u32, Commands<f32>)>);

impl Script {
    pub fn at(&self, tick: u32) -> Commands<f32> {
        let begun = self.0.partition_point(|(from, _)| *from <= tick);
        begun.checked_sub(1).map_or_else(Commands::default, |index| self.0[index].1)
    }
}
