//! Several numbers side by side, each belonging to another flight.

use super::real::Real;

pub trait LanesOf<T>: Real {
    const WIDTH: usize;

    fn lane(&self, index: usize) -> T;
    fn set_lane(&mut self, index: usize, value: T);
    /// Bit `i` is lane `i` of the mask.
    fn bits(mask: Self::Mask) -> u32;
}

/// Lanes of `f32`, which pilots and flat flights work in.
pub trait Lanes: LanesOf<f32> + Send + Sync + 'static {
    /// The same number of lanes, of `f64`.
    type Double: LanesOf<f64> + Send + Sync;

    fn widened(self) -> Self::Double;
    fn narrowed(double: Self::Double) -> Self;
    /// Gives the wider instructions back to a function that is not inlined. The closure must be `#[inline(always)]`.
    fn vectorized<T>(self, work: impl FnOnce() -> T) -> T;
}

macro_rules! one_lane {
    ($float:ty) => {
        impl LanesOf<$float> for $float {
            const WIDTH: usize = 1;

            #[inline(always)]
            fn lane(&self, _: usize) -> Self {
                *self
            }
            #[inline(always)]
            fn set_lane(&mut self, _: usize, value: Self) {
                *self = value;
            }
            #[inline(always)]
            fn bits(mask: bool) -> u32 {
                mask.into()
            }
        }
    };
}
one_lane!(f32);
one_lane!(f64);

impl Lanes for f32 {
    type Double = f64;

    #[inline(always)]
    fn widened(self) -> f64 {
        self.into()
    }
    #[inline(always)]
    fn narrowed(double: f64) -> Self {
        double as f32
    }
    #[inline(always)]
    fn vectorized<T>(self, work: impl FnOnce() -> T) -> T {
        work()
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
        pub struct $name<R = f32> { $($(#[$field_meta])* pub $field: R,)* }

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
            pub fn lane<T>(&self, index: usize) -> $name<T> where R: $crate::math::lanes::LanesOf<T> {
                $name { $($field: self.$field.lane(index),)* }
            }

            #[inline(always)]
            pub fn set_lane<T: Copy>(&mut self, index: usize, value: &$name<T>)
            where
                R: $crate::math::lanes::LanesOf<T>,
            {
                $(self.$field.set_lane(index, value.$field);)*
            }
        }
    };
}
pub(crate) use lane_struct;
