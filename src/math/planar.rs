//! Vectors in the plane whose parts are any `Real`, so that one formula serves a `Point` and lanes of them.

use std::ops::{Add, Div, Mul, Sub};

use super::geometry::{Point, point};
use super::lanes::LanesOf;
use super::real::Real;

/// Each method gives the same bits as the `Point`'s own of that name.
pub trait Vector:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Self::Real, Output = Self>
    + Div<Self::Real, Output = Self>
{
    type Real: Real;

    fn new(x: Self::Real, y: Self::Real) -> Self;
    fn x(self) -> Self::Real;
    fn y(self) -> Self::Real;

    /// A constant of the same kind as `self`.
    #[inline(always)]
    fn constant(self, value: Point) -> Self {
        Self::new(self.x().constant(value.x), self.x().constant(value.y))
    }

    #[inline(always)]
    fn select(mask: <Self::Real as Real>::Mask, yes: Self, no: Self) -> Self {
        Self::new(Real::select(mask, yes.x(), no.x()), Real::select(mask, yes.y(), no.y()))
    }

    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        self * self.x().constant(factor)
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Self::Real {
        self.x() * other.x() + self.y() * other.y()
    }

    #[inline(always)]
    fn perp_dot(self, other: Self) -> Self::Real {
        self.x() * other.y() - self.y() * other.x()
    }

    #[inline(always)]
    fn length_squared(self) -> Self::Real {
        self.dot(self)
    }

    #[inline(always)]
    fn length(self) -> Self::Real {
        self.length_squared().sqrt()
    }

    #[inline(always)]
    fn normalize_or(self, fallback: Point) -> Self {
        let scale = self.x().constant(1.0) / self.length();
        let is_sound = scale.above(scale.constant(0.0)) & scale.below(scale.constant(f64::INFINITY));
        Self::select(is_sound, self * scale, self.constant(fallback))
    }

    #[inline(always)]
    fn clamp_length_max(self, most: Self::Real) -> Self {
        Self::select(self.length_squared().above(most * most), self / self.length() * most, self)
    }
}

impl Vector for Point {
    type Real = f64;

    #[inline(always)]
    fn new(x: f64, y: f64) -> Self {
        point(x, y)
    }
    #[inline(always)]
    fn x(self) -> f64 {
        self.x
    }
    #[inline(always)]
    fn y(self) -> f64 {
        self.y
    }
}

/// A point on each lane.
#[derive(Debug, Clone, Copy)]
pub struct Points<D>(pub D, pub D);

impl<D: LanesOf<f64>> Points<D> {
    #[inline(always)]
    pub fn lane(&self, index: usize) -> Point {
        point(self.0.lane(index), self.1.lane(index))
    }

    #[inline(always)]
    pub fn set_lane(&mut self, index: usize, value: Point) {
        self.0.set_lane(index, value.x);
        self.1.set_lane(index, value.y);
    }
}

impl<D: Real> Vector for Points<D> {
    type Real = D;

    #[inline(always)]
    fn new(x: D, y: D) -> Self {
        Self(x, y)
    }
    #[inline(always)]
    fn x(self) -> D {
        self.0
    }
    #[inline(always)]
    fn y(self) -> D {
        self.1
    }
}

macro_rules! operator {
    ($trait:ident::$method:ident($other:ident: $type:ty) => $x:expr, $y:expr) => {
        impl<D: Real> $trait<$type> for Points<D> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $other: $type) -> Self {
                Self(self.0.$method($x), self.1.$method($y))
            }
        }
    };
}
operator!(Add::add(other: Points<D>) => other.0, other.1);
operator!(Sub::sub(other: Points<D>) => other.0, other.1);
operator!(Mul::mul(factor: D) => factor, factor);
operator!(Div::div(divisor: D) => divisor, divisor);
