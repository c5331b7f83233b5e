//! Several `f32` values side by side, each belonging to another flight.

use super::real::Real;

pub trait Lanes: Real {
    const WIDTH: usize;

    fn lane(&self, index: usize) -> f32;
    fn set_lane(&mut self, index: usize, value: f32);
    /// Bit `i` is lane `i` of the mask.
    fn bits(mask: Self::Mask) -> u32;
}

impl Lanes for f32 {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn lane(&self, _: usize) -> f32 {
        *self
    }
    #[inline(always)]
    fn set_lane(&mut self, _: usize, value: f32) {
        *self = value;
    }
    #[inline(always)]
    fn bits(mask: bool) -> u32 {
        mask.into()
    }
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub fn each_lane(mut bits: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Declares a struct whose fields are all one `Real`, with the means to move one lane in and out.
macro_rules! lane_struct {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* $field:ident,)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, Default, PartialEq)]
        pub struct $name<R> { $($(#[$field_meta])* pub $field: R,)* }

        #[allow(dead_code, reason = "no one struct needs every accessor")]
        impl<R: Copy> $name<R> {
            #[inline(always)]
            pub fn filled(value: R) -> Self {
                Self { $($field: value,)* }
            }

            #[inline(always)]
            pub fn map<T>(&self, convert: impl Fn(R) -> T) -> $name<T> {
                $name { $($field: convert(self.$field),)* }
            }

            #[inline(always)]
            pub fn zip(&self, other: &Self, combine: impl Fn(R, R) -> R) -> Self {
                Self { $($field: combine(self.$field, other.$field),)* }
            }

            #[inline(always)]
            pub fn lane(&self, index: usize) -> $name<f32> where R: $crate::math::lanes::Lanes {
                $name { $($field: self.$field.lane(index),)* }
            }

            #[inline(always)]
            pub fn set_lane(&mut self, index: usize, value: &$name<f32>) where R: $crate::math::lanes::Lanes {
                $(self.$field.set_lane(index, value.$field);)*
            }
        }
    };
}
pub(crate) use lane_struct;
