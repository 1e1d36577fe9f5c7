//! The back end for any processor: `wide`, which is SSE2 or NEON, and a plain `f64` as one lane.

use wide::{f32x8, f64x4};

use super::twice::Twice;
use super::{Isa, Kernel, Lanes};

struct Portable;

impl Isa for Portable {
    const REGISTERS: usize = 16;
    type F64 = f64x4;
    type F32 = f32x8;
    type F64x8 = Twice<f64x4>;
}

/// Out of line like the other entry points, so that a caller stays small.
#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

macro_rules! wide_lanes {
    ($type:ty, $scalar:ty) => {
        impl Lanes for $type {
            type Scalar = $scalar;

            #[inline(always)]
            fn splat(value: $scalar) -> Self {
                <$type>::splat(value)
            }
            #[inline(always)]
            fn mul_add(self, a: Self, b: Self) -> Self {
                <$type>::mul_add(self, a, b)
            }
            #[inline(always)]
            fn neg_mul_add(self, a: Self, b: Self) -> Self {
                self.mul_neg_add(a, b)
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                <$type>::sqrt(self)
            }
            #[inline(always)]
            fn max(self, other: Self) -> Self {
                self.fast_max(other)
            }
            #[inline(always)]
            fn where_less(self, a: Self, b: Self) -> Self {
                self & a.simd_lt(b)
            }
            #[inline(always)]
            fn sum(self) -> $scalar {
                self.reduce_add()
            }
        }
    };
}
wide_lanes!(f64x4, f64);
wide_lanes!(f32x8, f32);

impl Lanes for f64 {
    type Scalar = f64;

    #[inline(always)]
    fn splat(value: f64) -> Self {
        value
    }
    #[inline(always)]
    fn mul_add(self, a: Self, b: Self) -> Self {
        self * a + b
    }
    #[inline(always)]
    fn neg_mul_add(self, a: Self, b: Self) -> Self {
        b - self * a
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        f64::max(self, other)
    }
    #[inline(always)]
    fn where_less(self, a: Self, b: Self) -> Self {
        if a < b { self } else { 0.0 }
    }
    #[inline(always)]
    fn sum(self) -> f64 {
        self
    }
}
