//! A three-vector whose components are lanes.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::Lanes;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct V3<L> {
    pub x: L,
    pub y: L,
    pub z: L,
}

// SAFETY: three fields of one plain type in C layout leave no padding.
unsafe impl<L: Lanes> Zeroable for V3<L> {}
// SAFETY: as above.
unsafe impl<L: Lanes> Pod for V3<L> {}

macro_rules! each_axis {
    (|$($vector:ident),*| $value:expr) => {
        V3 {
            x: { $(let $vector = $vector.x;)* $value },
            y: { $(let $vector = $vector.y;)* $value },
            z: { $(let $vector = $vector.z;)* $value },
        }
    };
}

impl<L: Lanes> V3<L> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self::zeroed()
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn of(v: DVec3) -> Self {
        each_axis!(|v| L::of(v))
    }

    /// Element `index` of three columns.
    #[inline(always)]
    pub fn at([x, y, z]: [&[L]; 3], index: usize) -> Self {
        let columns = V3 { x, y, z };
        each_axis!(|columns| columns[index])
    }

    /// Element `index` of three columns of scalars, in every lane.
    #[inline(always)]
    pub fn splat_at([x, y, z]: [&[L::Scalar]; 3], index: usize) -> Self {
        let columns = V3 { x, y, z };
        each_axis!(|columns| L::splat(columns[index]))
    }

    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut [&mut [L]; 3], index: usize) {
        (x[index], y[index], z[index]) = (self.x, self.y, self.z);
    }

    #[inline(always)]
    pub fn add_to(self, columns: &mut [&mut [L]; 3], index: usize) {
        (Self::at([columns[0], columns[1], columns[2]], index) + self).store(columns, index);
    }

    /// Lane `lane` in every lane.
    #[inline(always)]
    pub fn spread(&self, lane: usize) -> Self {
        Self::splat_at([self.x.scalars(), self.y.scalars(), self.z.scalars()], lane)
    }

    /// The sum over the lanes, in every lane.
    #[inline(always)]
    pub fn spread_sum(self) -> Self {
        let v = self;
        each_axis!(|v| L::splat(v.sum()))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.z
            .mul_add(other.z, self.y.mul_add(other.y, self.x * other.x))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// `self * factor + base`.
    #[inline(always)]
    pub fn mul_add(self, factor: L, base: Self) -> Self {
        let v = self;
        each_axis!(|v, base| v.mul_add(factor, base))
    }

    /// `base - self * factor`.
    #[inline(always)]
    pub fn neg_mul_add(self, factor: L, base: Self) -> Self {
        let v = self;
        each_axis!(|v, base| v.neg_mul_add(factor, base))
    }

    /// `self` in the lanes where `a < b`, and zero in the others.
    #[inline(always)]
    pub fn where_less(self, a: L, b: L) -> Self {
        let v = self;
        each_axis!(|v| v.where_less(a, b))
    }
}

impl<L: Lanes<Scalar = f64>> V3<L> {
    /// The sum over the lanes.
    #[inline(always)]
    pub fn sum(self) -> DVec3 {
        DVec3::new(self.x.sum(), self.y.sum(), self.z.sum())
    }
}

impl<L: Lanes> Add for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let v = self;
        each_axis!(|v, other| v + other)
    }
}

impl<L: Lanes> Sub for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let v = self;
        each_axis!(|v, other| v - other)
    }
}

impl<L: Lanes> Mul<L> for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        let v = self;
        each_axis!(|v| v * factor)
    }
}

impl<L: Lanes> AddAssign for V3<L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<L: Lanes> SubAssign for V3<L> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
