//! The AVX2+FMA and AVX-512 back ends.
//!
//! The lane types are private to this file and reach a kernel only through the two entry points,
//! whose callers have detected the instruction set. That is what makes each intrinsic here sound.

use std::arch::x86_64::*;
use std::mem::MaybeUninit;
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use super::twice::Twice;
use super::{Isa, Kernel, Lanes};

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

pub(super) fn has_avx512() -> bool {
    has_avx2() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl")
}

#[target_feature(enable = "avx2,fma")]
pub(super) fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
    // Without a local that aligns the stack, registers are spilled across cache lines and pages.
    std::hint::black_box(&mut MaybeUninit::<__m256d>::uninit());
    kernel.run::<Avx2>()
}

#[target_feature(enable = "avx2,fma,avx512f,avx512vl")]
pub(super) fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

struct Avx2;

impl Isa for Avx2 {
    const REGISTERS: usize = 16;
    type F64 = F64x4;
    type F32 = F32x8;
    type F64x8 = Twice<F64x4>;
}

struct Avx512;

impl Isa for Avx512 {
    const REGISTERS: usize = 32;
    type F64 = F64x8;
    type F32 = F32x16;
    type F64x8 = F64x8;
}

macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: see the top of this file.
        unsafe { $call }
    };
}

/// One stage of a transposition: each pair of rows is replaced by two shuffles of it.
macro_rules! butterfly {
    ($rows:ident, $low:path, $high:path: $($i:literal $j:literal),*) => {$(
        let (a, b) = ($rows[$i].0, $rows[$j].0);
        ($rows[$i].0, $rows[$j].0) = intrinsic!(($low(a, b), $high(a, b)));
    )*};
}

macro_rules! methods {
    ($($name:ident($($argument:ident),*) = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: Self)*) -> Self {
            Self(intrinsic!($intrinsic(self.0 $(, $argument.0)*)))
        }
    )*};
}

/// r^-3 in single precision from an estimate y of 1/r: 3/2 y^3 (5/3 - r^2 y^2).
macro_rules! refine_single {
    ($estimate:ident) => {
        const CUBES_UNIT: f64 = 1.5;

        #[inline(always)]
        fn inverse_cubes(squares: &mut [Self]) {
            for r2 in squares {
                let y = Self(intrinsic!($estimate(r2.0)));
                let y2 = y * y;
                *r2 = (y2 * y) * r2.neg_mul_add(y2, Self::of(5.0 / 3.0));
            }
        }

        #[inline(always)]
        fn inverse_cube(mut self) -> Self {
            Self::inverse_cubes(std::slice::from_mut(&mut self));
            self * Self::of(Self::CUBES_UNIT)
        }
    };
}

macro_rules! lanes {
    ($type:ident($register:ty) of $scalar:ty:
     $splat:ident $add:ident $sub:ident $mul:ident $div:ident
     $fmadd:ident $fnmadd:ident $sqrt:ident $max:ident; $($rest:item)*) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $type($register);

        // SAFETY: a register of floats has no padding, and every bit pattern is a value.
        unsafe impl Zeroable for $type {}
        // SAFETY: as above.
        unsafe impl Pod for $type {}

        impl Add for $type { type Output = Self; methods!(add(other) = $add); }
        impl Sub for $type { type Output = Self; methods!(sub(other) = $sub); }
        impl Mul for $type { type Output = Self; methods!(mul(other) = $mul); }
        impl Div for $type { type Output = Self; methods!(div(other) = $div); }

        impl Lanes for $type {
            type Scalar = $scalar;

            methods!(
                mul_add(a, b) = $fmadd, neg_mul_add(a, b) = $fnmadd,
                sqrt() = $sqrt, max(other) = $max
            );

            #[inline(always)]
            fn splat(value: $scalar) -> Self {
                Self(intrinsic!($splat(value)))
            }

            $($rest)*
        }
    };
}

lanes! {
    F64x4(__m256d) of f64:
    _mm256_set1_pd _mm256_add_pd _mm256_sub_pd _mm256_mul_pd _mm256_div_pd
    _mm256_fmadd_pd _mm256_fnmadd_pd _mm256_sqrt_pd _mm256_max_pd;

    #[inline(always)]
    fn where_less(self, a: Self, b: Self) -> Self {
        Self(intrinsic!(_mm256_and_pd(self.0, _mm256_cmp_pd::<_CMP_LT_OQ>(a.0, b.0))))
    }

    #[inline(always)]
    fn any_less(self, other: Self) -> bool {
        intrinsic!(_mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LT_OQ>(self.0, other.0))) != 0
    }

    #[inline(always)]
    fn sum(self) -> f64 {
        let [a, b, c, d]: [f64; 4] = bytemuck::cast(self);
        (a + c) + (b + d)
    }

    const CUBES_LAG: usize = 4;

    // The root and the division do not wait for each other.
    #[inline(always)]
    fn inverse_cube(self) -> Self {
        let inverse = Self::of(1.0) / self;
        inverse * inverse * self.sqrt()
    }

    // The divider sets the pace, and 1/a and 1/b are b and a times 1/(ab). No root waits for it.
    #[inline(always)]
    fn inverse_cubes(squares: &mut [Self]) {
        let (pairs, odd) = squares.as_chunks_mut();
        for [first, second] in pairs {
            let inverse = Self::of(1.0) / (*first * *second);
            let (a, b) = (inverse * *second, inverse * *first);
            (*first, *second) = (a * a * first.sqrt(), b * b * second.sqrt());
        }
        for square in odd {
            *square = square.inverse_cube();
        }
    }

    #[inline(always)]
    fn transpose(rows: &mut [Self]) {
        butterfly!(rows, _mm256_unpacklo_pd, _mm256_unpackhi_pd: 0 1, 2 3);
        butterfly!(rows, _mm256_permute2f128_pd::<0x20>, _mm256_permute2f128_pd::<0x31>: 0 2, 1 3);
    }
}

lanes! {
    F32x8(__m256) of f32:
    _mm256_set1_ps _mm256_add_ps _mm256_sub_ps _mm256_mul_ps _mm256_div_ps
    _mm256_fmadd_ps _mm256_fnmadd_ps _mm256_sqrt_ps _mm256_max_ps;

    #[inline(always)]
    fn where_less(self, a: Self, b: Self) -> Self {
        Self(intrinsic!(_mm256_and_ps(self.0, _mm256_cmp_ps::<_CMP_LT_OQ>(a.0, b.0))))
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        let halves: [wide::f32x4; 2] = bytemuck::cast(self);
        (halves[0] + halves[1]).reduce_add()
    }

    const CUBES_LAG: usize = 8;

    refine_single!(_mm256_rsqrt_ps);
}

lanes! {
    F64x8(__m512d) of f64:
    _mm512_set1_pd _mm512_add_pd _mm512_sub_pd _mm512_mul_pd _mm512_div_pd
    _mm512_fmadd_pd _mm512_fnmadd_pd _mm512_sqrt_pd _mm512_max_pd;

    #[inline(always)]
    fn where_less(self, a: Self, b: Self) -> Self {
        Self(intrinsic!(_mm512_maskz_mov_pd(_mm512_cmp_pd_mask::<_CMP_LT_OQ>(a.0, b.0), self.0)))
    }

    #[inline(always)]
    fn any_less(self, other: Self) -> bool {
        intrinsic!(_mm512_cmp_pd_mask::<_CMP_LT_OQ>(self.0, other.0)) != 0
    }

    #[inline(always)]
    fn sum(self) -> f64 {
        intrinsic!(_mm512_reduce_add_pd(self.0))
    }

    #[inline(always)]
    fn transpose(rows: &mut [Self]) {
        use _mm512_shuffle_f64x2 as quarters;
        butterfly!(rows, _mm512_unpacklo_pd, _mm512_unpackhi_pd: 0 1, 2 3, 4 5, 6 7);
        butterfly!(rows, quarters::<0x88>, quarters::<0xDD>: 0 2, 1 3, 4 6, 5 7);
        butterfly!(rows, quarters::<0x88>, quarters::<0xDD>: 0 4, 1 5, 2 6, 3 7);
    }

    // With y within 2^-14 of 1/r and e = 1 - r^2 y^2, r^-3 = y^3 (1 - e)^(-3/2), whose series
    // reaches the last digit at the third power.
    #[inline(always)]
    fn inverse_cube(self) -> Self {
        let y = Self(intrinsic!(_mm512_rsqrt14_pd(self.0)));
        let y2 = y * y;
        let e = self.neg_mul_add(y2, Self::of(1.0));
        let y3 = y2 * y;
        let series = e
            .mul_add(Self::of(35.0 / 16.0), Self::of(15.0 / 8.0))
            .mul_add(e, Self::of(1.5));
        (y3 * e).mul_add(series, y3)
    }
}

lanes! {
    F32x16(__m512) of f32:
    _mm512_set1_ps _mm512_add_ps _mm512_sub_ps _mm512_mul_ps _mm512_div_ps
    _mm512_fmadd_ps _mm512_fnmadd_ps _mm512_sqrt_ps _mm512_max_ps;

    #[inline(always)]
    fn where_less(self, a: Self, b: Self) -> Self {
        Self(intrinsic!(_mm512_maskz_mov_ps(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(a.0, b.0), self.0)))
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        intrinsic!(_mm512_reduce_add_ps(self.0))
    }

    refine_single!(_mm512_rsqrt14_ps);
}
