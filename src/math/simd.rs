//! SIMD lanes, with the instruction set chosen when the program runs.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::{Level, dispatch, f32x16, mask32x16, prelude::*};

use super::{lanes::Lanes, real::Real};

/// Work written for any lanes. `run` and all that it calls on lanes must be `#[inline(always)]`, or it
/// is compiled without the wider instructions.
pub trait LaneWork {
    type Output;
    fn run<L: Lanes>(self, zero: L) -> Self::Output;
}

/// An instruction set that this CPU has. Every one gives the same bits.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel {
    pub name: &'static str,
    level: Option<Level>,
}

impl SimdLevel {
    pub const SCALAR: Self = Self { name: "scalar", level: None };

    /// From the narrowest to the widest.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let wide = [
            ("sse2", best.as_sse2().map(Level::Sse2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("avx512", best.as_avx512().map(Level::Avx512)),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let wide = [(if cfg!(target_arch = "aarch64") { "neon" } else { "portable" }, Some(best))];
        let present = wide.into_iter().filter(|(_, level)| level.is_some());
        std::iter::once(Self::SCALAR).chain(present.map(|(name, level)| Self { name, level })).collect()
    }

    pub fn widest() -> Self {
        Self::available().pop().unwrap_or(Self::SCALAR)
    }

    pub fn run<W: LaneWork>(self, work: W) -> W::Output {
        match self.level {
            None => work.run(0f32),
            Some(level) => dispatch!(level, simd => work.run(Wide(f32x16::splat(simd, 0.0)))),
        }
    }
}

#[derive(Clone, Copy)]
struct Wide<S: Simd>(f32x16<S>);

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl<S: Simd> $trait for Wide<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    };
}
operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl<S: Simd> Neg for Wide<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Real for Wide<S> {
    type Mask = mask32x16<S>;

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self(f32x16::splat(self.0.simd, value as f32))
    }
    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        self.0.simd_lt(other.0)
    }
    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }
    #[inline(always)]
    fn floor(self) -> Self {
        Self(self.0.floor())
    }
    #[inline(always)]
    fn with_sign_of(self, sign: Self) -> Self {
        Self(self.0.copysign(sign.0))
    }
    // On x86 these instructions are defined as exactly the compare and select that they replace.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_most(self, bound: Self) -> Self {
        Self(self.0.min(bound.0))
    }
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_least(self, bound: Self) -> Self {
        Self(self.0.max(bound.0))
    }
}

impl<S: Simd> Lanes for Wide<S> {
    const WIDTH: usize = 16;

    #[inline(always)]
    fn lane(&self, index: usize) -> f32 {
        self.0.as_slice()[index % Self::WIDTH]
    }
    #[inline(always)]
    fn set_lane(&mut self, index: usize, value: f32) {
        self.0.as_mut_slice()[index % Self::WIDTH] = value;
    }
    #[inline(always)]
    fn bits(mask: Self::Mask) -> u32 {
        mask.to_bitmask() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Bounds(f32, f32);

    impl LaneWork for Bounds {
        type Output = [u32; 2];
        #[inline(always)]
        fn run<L: Lanes>(self, zero: L) -> [u32; 2] {
            let (a, b) = (zero.constant(self.0.into()), zero.constant(self.1.into()));
            [a.at_most(b).lane(0).to_bits(), a.at_least(b).lane(0).to_bits()]
        }
    }

    #[test]
    fn every_level_breaks_ties_between_zeros_like_the_scalar() {
        for level in SimdLevel::available() {
            for (a, b) in [(0.0, -0.0), (-0.0, 0.0), (1.0, 2.0), (f32::NAN, 1.0)] {
                let [a, b] = std::hint::black_box([a, b]);
                assert_eq!(level.run(Bounds(a, b)), SimdLevel::SCALAR.run(Bounds(a, b)), "{}", level.name);
            }
        }
    }
}
