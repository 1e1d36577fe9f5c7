//! Two registers used as one, where a kernel needs more lanes than the instruction set has, or has
//! to wait for each result and can do as much again meanwhile.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use super::Lanes;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Twice<L>([L; 2]);

macro_rules! each_half {
    ($($name:ident($($argument:ident),*)),*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: Self)*) -> Self {
            Self([self.0[0].$name($($argument.0[0]),*), self.0[1].$name($($argument.0[1]),*)])
        }
    )*};
}

macro_rules! operators {
    ($($trait:ident $name:ident),*) => {$(
        impl<L: Lanes> $trait for Twice<L> {
            type Output = Self;
            each_half!($name(other));
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<L: Lanes> Lanes for Twice<L> {
    type Scalar = L::Scalar;
    const CUBES_UNIT: f64 = L::CUBES_UNIT;

    each_half!(
        mul_add(a, b),
        neg_mul_add(a, b),
        sqrt(),
        max(other),
        where_less(a, b),
        inverse_cube()
    );

    #[inline(always)]
    fn inverse_cubes(squares: &mut [Self]) {
        L::inverse_cubes(bytemuck::cast_slice_mut(squares));
    }

    #[inline(always)]
    fn splat(value: L::Scalar) -> Self {
        Self([L::splat(value); 2])
    }

    #[inline(always)]
    fn any_less(self, other: Self) -> bool {
        self.0[0].any_less(other.0[0]) | self.0[1].any_less(other.0[1])
    }

    #[inline(always)]
    fn sum(self) -> L::Scalar {
        (self.0[0] + self.0[1]).sum()
    }
}
