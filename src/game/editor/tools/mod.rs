//! Changing a level with the mouse, in the editor and in the lab.

mod drag;
mod handles;
mod outlines;
#[cfg(test)]
mod tests;

pub use drag::Drag;
pub use handles::{draw_handles, ring_hint};

use crate::choice::{Choice, choice};
use crate::game::shell::key::Key;
use crate::scene::ui::widgets::Button;

/// A press must be this near a handle.
const GRIP_PX: f64 = 13.0;

// They are in the order of the keys from 1 to 0.
choice!(Tool {
    Draw = "draw",
    Pull = "pull",
    Pad = "pad",
    Turret = "turret",
    Erase = "erase",
    Pod = "pod",
    Depot = "depot",
    Crew = "crew",
    Gate = "gate",
    Island = "island",
});

impl Tool {
    pub fn of(key: Key) -> Option<Self> {
        Self::ALL.get((usize::from(key.digit()?) + 9) % 10).copied()
    }

    /// Whether what it places comes with a stage.
    pub fn adds_stage(self) -> bool {
        matches!(self, Self::Pod | Self::Depot | Self::Crew | Self::Gate)
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Draw => {
                "Draw a line, and it becomes the ground. Double back for a cave, or close it for an island."
            }
            Self::Pull => "Take hold of the ground or an island and pull it, sideways too.",
            Self::Pad => "Click to add a pad. Drag its middle to move it, and its end to size it.",
            Self::Turret => "Click to add a turret. Drag the ring in its cone to aim it and set its range.",
            Self::Erase => "Click a ring to remove what it marks.",
            Self::Pod => "Click to put down a pod, which is to be hooked and carried to a pad.",
            Self::Depot => "Click a pad to give it fuel, or bare ground for a new pad that has some.",
            Self::Crew => "Click a pad or bare ground, and a crew waits there to be fetched.",
            Self::Gate => "Drag from one post to the other, or click for an upright gate.",
            Self::Island => "Draw round an island in the open air. Pads, pods and turrets can stand on it.",
        }
    }

    pub fn buttons(chosen: Self) -> impl Iterator<Item = (Button, Self)> {
        (1..).zip(Self::ALL).map(move |(place, &tool)| {
            (Button::new(format!("{}", place % 10), tool.name()).lit(tool == chosen), tool)
        })
    }
}
