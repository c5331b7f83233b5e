//! The networks that most training uses, compiled for their own senses and sizes. They give the same bits as
//! any other network's code would, without its loops and bounds checks.

use super::layers::Layers;
use super::network::Wiring;
use crate::math::real::Real;
use crate::pilot::senses::Sense;
use crate::pilot::senses::view::View;
use crate::sim::craft::commands::{Channel, Commands};

const COMMANDS: [Channel; 2] = [Channel::Throttle, Channel::Turn];

/// A row is: name = senses, hidden neurons, wiring.
macro_rules! unrolled {
    ($($name:ident = [$($sense:ident),*], $hidden:literal, $wiring:ident;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub enum Unrolled { $($name,)* }

        impl Unrolled {
            pub fn matching(senses: &[Sense], layers: Layers) -> Option<Self> {
                $(if senses == [$(Sense::$sense),*] && layers == Self::$name.layers() {
                    return Some(Self::$name);
                })*
                None
            }

            #[inline(always)]
            fn layers(self) -> Layers<'static> {
                match self {
                    $(Self::$name => Layers {
                        unsided: 0 $(+ usize::from(!Sense::$sense.is_sided()))*,
                        shape: const { &[[$(Sense::$sense),*].len(), $hidden, COMMANDS.len()] },
                        commands: &COMMANDS,
                        wiring: Wiring::$wiring,
                    },)*
                }
            }

            #[inline(always)]
            pub fn decide<R: Real>(self, genes: &[R], view: &View<R>, neurons: &mut [R]) -> Commands<R> {
                match self {
                    $(Self::$name => {
                        let senses = [$(Sense::$sense.read(view)),*];
                        let neurons = &mut neurons[..senses.len() + $hidden + COMMANDS.len()];
                        neurons[..senses.len()].copy_from_slice(&senses);
                        Self::$name.layers().commands(genes, neurons)
                    })*
                }
            }
        }
    };
}

unrolled! {
    Basic = [PadBelow, Climb, ClimbFine, GroundNear, PadAcross, PadAcrossFine, Drift, DriftFine, Sin], 8, Mirrored;
    Textbook = [Y500, Vy20, Vx20, Sin, Cos, Fuel, Ray100, Normal100], 12, Plain;
}
