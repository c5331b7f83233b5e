//! The arithmetic that the tick and the pilots are written in, once, for `f32`, `f64` and SIMD lanes.
//!
//! It holds only operations that IEEE 754 rounds the same way everywhere. Fused multiply-add, reciprocal
//! estimates and the standard library's transcendentals are left out because they differ between CPUs.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

pub trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    /// A constant of the same kind as `self`, which carries the proof that its SIMD level exists.
    fn constant(self, value: f64) -> Self;
    fn below(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    fn floor(self) -> Self;
    fn with_sign_of(self, sign: Self) -> Self;

    #[inline(always)]
    fn above(self, other: Self) -> Self::Mask {
        other.below(self)
    }

    /// Compare and select, because native `min` treats signed zeros differently between CPUs.
    #[inline(always)]
    fn at_most(self, bound: Self) -> Self {
        Self::select(self.below(bound), self, bound)
    }

    #[inline(always)]
    fn at_least(self, bound: Self) -> Self {
        Self::select(self.above(bound), self, bound)
    }

    /// Clamped to `±bound`.
    #[inline(always)]
    fn within(self, bound: Self) -> Self {
        self.at_most(bound).at_least(-bound)
    }

    #[inline(always)]
    fn clamped(self, low: f64, high: f64) -> Self {
        self.at_most(self.constant(high)).at_least(self.constant(low))
    }

    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        self * self.constant(factor)
    }

    #[inline(always)]
    fn plus(self, term: f64) -> Self {
        self + self.constant(term)
    }

    #[inline(always)]
    fn signed_sqrt(self) -> Self {
        self.abs().sqrt().with_sign_of(self)
    }

    /// Brings an angle that is at most one turn out back into ±180°.
    #[inline(always)]
    fn wrapped_degrees(self) -> Self {
        let out = self.abs().above(self.constant(180.0));
        Self::select(out, self - self.constant(360.0).with_sign_of(self), self)
    }

    /// Sine and cosine of an angle in ±180°, by Taylor series on the nearer half turn. Good to 3e-7.
    #[inline(always)]
    fn sin_cos_degrees(self) -> (Self, Self) {
        let flipped = self.abs().above(self.constant(90.0));
        let folded = Self::select(flipped, self.constant(180.0).with_sign_of(self) - self, self);
        let x = folded.times(std::f64::consts::PI / 180.0);
        let x2 = x * x;
        let x4 = x2 * x2;
        // Pairs of terms are independent, which halves the chain of dependent operations.
        let sin_high = x2.times(1.0 / 362_880.0).plus(-1.0 / 5_040.0) + x4.times(-1.0 / 39_916_800.0);
        let sin = x + x * x2 * (x2.times(1.0 / 120.0).plus(-1.0 / 6.0) + x4 * sin_high);
        let cos_high = x2.times(1.0 / 479_001_600.0).plus(-1.0 / 3_628_800.0);
        let cos_middle = x2.times(1.0 / 40_320.0).plus(-1.0 / 720.0) + x4 * cos_high;
        let cos = (x2 * (x2.times(1.0 / 24.0).plus(-0.5) + x4 * cos_middle)).plus(1.0);
        (sin, Self::select(flipped, -cos, cos))
    }

    #[inline(always)]
    fn softsign(self) -> Self {
        self / self.abs().plus(1.0)
    }
}

macro_rules! scalar_real {
    ($float:ty) => {
        impl Real for $float {
            type Mask = bool;

            #[inline(always)]
            fn constant(self, value: f64) -> Self {
                value as $float
            }
            #[inline(always)]
            fn below(self, other: Self) -> bool {
                self < other
            }
            #[inline(always)]
            fn select(mask: bool, yes: Self, no: Self) -> Self {
                if mask { yes } else { no }
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                <$float>::sqrt(self)
            }
            #[inline(always)]
            fn abs(self) -> Self {
                <$float>::abs(self)
            }
            #[inline(always)]
            fn floor(self) -> Self {
                <$float>::floor(self)
            }
            #[inline(always)]
            fn with_sign_of(self, sign: Self) -> Self {
                self.copysign(sign)
            }
        }
    };
}
scalar_real!(f32);
scalar_real!(f64);

/// The (7, 6) Padé approximant of each value, clamped where it reaches one. Good to 1e-4. The values go through
/// each step together, since one alone would keep the processor waiting for the step before.
#[inline(always)]
pub fn tanh_pade<R: Real, const N: usize>(mut xs: [R; N]) -> [R; N] {
    let (mut squares, mut numerators, mut denominators) = (xs, xs, xs);
    for index in 0..N {
        xs[index] = xs[index].clamped(-4.97, 4.97);
        squares[index] = xs[index] * xs[index];
    }
    for index in 0..N {
        numerators[index] = squares[index].plus(378.0);
        denominators[index] = squares[index].times(28.0).plus(3_150.0);
    }
    for (above, below) in [(17_325.0, 62_370.0), (135_135.0, 135_135.0)] {
        for index in 0..N {
            numerators[index] = (squares[index] * numerators[index]).plus(above);
            denominators[index] = (squares[index] * denominators[index]).plus(below);
        }
    }
    for index in 0..N {
        xs[index] = xs[index] * numerators[index] / denominators[index];
    }
    xs
}

/// Brings any angle into ±180°.
#[inline]
pub fn normal_degrees(angle: f64) -> f64 {
    // The remainder is slow, and seldom needed.
    #[cold]
    fn after_whole_turns(angle: f64) -> f64 {
        (angle % 360.0).wrapped_degrees()
    }
    match angle.abs() {
        ..=180.0 => angle,
        ..360.0 => angle.wrapped_degrees(),
        _ => after_whole_turns(angle),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sine_and_cosine_match_the_library_all_the_way_round() {
        for tenth in -1800..=1800 {
            let angle = tenth as f32 / 10.0;
            let (sin, cos) = angle.sin_cos_degrees();
            let (true_sin, true_cos) = f64::from(angle).to_radians().sin_cos();
            assert!((f64::from(sin) - true_sin).abs() < 3e-7, "sin {angle}");
            assert!((f64::from(cos) - true_cos).abs() < 3e-7, "cos {angle}");
        }
        assert_eq!(0f32.sin_cos_degrees(), (0.0, 1.0));
    }

    #[test]
    fn tanh_is_close_and_never_passes_one() {
        for step in -2000..=2000 {
            let x = step as f32 / 100.0;
            let [tanh] = tanh_pade([x]);
            assert!((tanh - x.tanh()).abs() < 1.1e-4 && tanh.abs() <= 1.0, "{x}");
        }
    }

    #[test]
    fn angles_wrap_to_the_shorter_side() {
        assert_eq!([190.0, -190.0, 725.0, 180.0].map(normal_degrees), [-170.0, 170.0, 5.0, 180.0]);
    }
}
