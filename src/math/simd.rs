//! SIMD lanes, with the instruction set chosen when the program runs.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use fearless_simd::{Level, f32x16, f64x8, mask32x16, mask64x8, prelude::*};

use super::lanes::{Lanes, LanesOf};
use super::real::Real;
use crate::error::{Error, Result};

/// Work written for any lanes. Arithmetic on lanes must be `#[inline(always)]` all the way up to `run` or to
/// `Lanes::vectorized`, or it is compiled without the wider instructions.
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

    /// The levels that this processor has, from the narrowest to the widest.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let wide = [
            ("sse2", best.as_sse2().map(Level::Sse2)),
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

    /// The widest, unless `PERILUNE_SIMD` names another.
    pub fn chosen() -> Result<Self> {
        Ok(match std::env::var("PERILUNE_SIMD") {
            Ok(name) if !name.is_empty() => {
                Self::available().into_iter().find(|level| level.name == name).ok_or_else(|| {
                    let names: Vec<_> = Self::available().iter().map(|level| level.name).collect();
                    Error::input(format!(
                        "PERILUNE_SIMD is `{name}`, but this processor has only {}",
                        names.join(", ")
                    ))
                })?
            }
            _ => Self::widest(),
        })
    }

    pub fn run<W: LaneWork>(self, work: W) -> W::Output {
        // Each level is another copy of all the lanes' code to compile, so there is none for SSE4.2.
        match self.level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Level::Sse2(simd)) => run_wide(simd, work),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Level::Avx2(simd)) => run_wide(simd, work),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Level::Avx512(simd)) => run_wide(simd, work),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            Some(level) => fearless_simd::dispatch!(level, simd => run_wide(simd, work)),
            _ => work.run(0f32),
        }
    }
}

fn run_wide<S: Simd, W: LaneWork>(simd: S, work: W) -> W::Output {
    simd.vectorize(
        #[inline(always)]
        || work.run(Wide(f32x16::splat(simd, 0.0))),
    )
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

impl<S: Simd> LanesOf<f32> for Wide<S> {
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

impl<S: Simd> Lanes for Wide<S> {
    type Double = Halves<f64x8<S>>;

    #[inline(always)]
    fn widened(self) -> Self::Double {
        let (low, high) = self.0.widen();
        Halves([low, high])
    }
    #[inline(always)]
    fn narrowed(Halves([low, high]): Self::Double) -> Self {
        Self(low.narrow(high))
    }
    #[inline(always)]
    fn vectorized<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.simd.vectorize(work)
    }
}

/// Sixteen lanes of `f64`, or their mask, take two of the widest vectors.
#[derive(Clone, Copy)]
struct Halves<T>([T; 2]);

/// Calls a method of each half, with the same half of any other operands.
macro_rules! by_halves {
    ($own:ident.$method:ident($($other:ident),*)) => {
        Halves([$own.0[0].$method($($other.0[0]),*), $own.0[1].$method($($other.0[1]),*)])
    };
}

macro_rules! halves_operators {
    ($($trait:ident::$method:ident($($other:ident)?)),*) => {$(
        impl<T: Copy + $trait<Output = T>> $trait for Halves<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self $(, $other: Self)?) -> Self {
                by_halves!(self.$method($($other)?))
            }
        }
    )*};
}
halves_operators!(Add::add(other), Sub::sub(other), Mul::mul(other), Div::div(other), Neg::neg());
halves_operators!(BitAnd::bitand(other), BitOr::bitor(other), Not::not());

impl<S: Simd> Real for Halves<f64x8<S>> {
    type Mask = Halves<mask64x8<S>>;

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self([f64x8::splat(self.0[0].simd, value); 2])
    }
    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        by_halves!(self.simd_lt(other))
    }
    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        by_halves!(mask.select(yes, no))
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        by_halves!(self.sqrt())
    }
    #[inline(always)]
    fn abs(self) -> Self {
        by_halves!(self.abs())
    }
    #[inline(always)]
    fn floor(self) -> Self {
        by_halves!(self.floor())
    }
    #[inline(always)]
    fn with_sign_of(self, sign: Self) -> Self {
        by_halves!(self.copysign(sign))
    }
}

impl<S: Simd> LanesOf<f64> for Halves<f64x8<S>> {
    const WIDTH: usize = 16;

    #[inline(always)]
    fn lane(&self, index: usize) -> f64 {
        self.0[index / 8 % 2].as_slice()[index % 8]
    }
    #[inline(always)]
    fn set_lane(&mut self, index: usize, value: f64) {
        self.0[index / 8 % 2].as_mut_slice()[index % 8] = value;
    }
    #[inline(always)]
    fn bits(Halves([low, high]): Self::Mask) -> u32 {
        (low.to_bitmask() | high.to_bitmask() << 8) as u32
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
