//! SIMD lanes: one small trait that every kernel is written over, and the choice of an
//! instruction set at run time.
//!
//! A [`Kernel`] is compiled once for each [`Backend`]. Everything that it calls on lanes must be
//! `#[inline(always)]`, and no closure: code that is not inlined into the back end's entry point
//! is compiled without its instruction set, and runs many times slower.

mod portable;
mod twice;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;
use std::ops::{Add, Div, Mul, Sub};
use std::str::FromStr;

use bytemuck::Pod;

use crate::Error;
pub(crate) use twice::Twice;
pub(crate) use vector::V3;

/// An instruction set that this processor has. Results are the same to the bit on one back end,
/// and agree to rounding error between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Backend {
    /// Every back end that runs here, the narrowest first.
    pub fn available() -> Vec<Self> {
        let levels = [
            Some(Level::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx2().then_some(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx512().then_some(Level::Avx512),
        ];
        levels.into_iter().flatten().map(Self).collect()
    }

    /// The name that `--simd` takes.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
        }
    }

    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Level::Portable => portable::run(kernel),
            // SAFETY: `available` is the only source of this level, and it detected the features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::run_avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::run_avx512(kernel) },
        }
    }
}

impl Default for Backend {
    /// The widest back end that runs here.
    fn default() -> Self {
        Self::available().pop().unwrap_or(Self(Level::Portable))
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let available = Self::available();
        let found = available.iter().find(|b| b.name() == name);
        found.copied().ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|b| b.name()).collect();
            let names = names.join(", ");
            Error::invalid(format!("this processor has no \"{name}\"; it has {names}"))
        })
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A computation that is generic over the instruction set.
pub(crate) trait Kernel {
    type Output;

    /// Implementations are `#[inline(always)]`.
    fn run<I: Isa>(self) -> Self::Output;
}

/// The lane types of one instruction set.
pub(crate) trait Isa {
    /// How many vector registers a kernel can count on.
    const REGISTERS: usize;
    type F64: Lanes<Scalar = f64>;
    type F32: Lanes<Scalar = f32>;
    /// Exactly eight lanes, for the stages of a `gauss` step.
    type F64x8: Lanes<Scalar = f64>;
}

/// `f64` or `f32`.
pub(crate) trait Float: Pod + Send + Sync {
    /// The widest lanes of this type in an instruction set.
    type Widest<I: Isa>: Lanes<Scalar = Self>;
    /// 0, 1, 2 and so on.
    const COUNTING: [Self; 16];

    fn from_f64(value: f64) -> Self;
}

macro_rules! float {
    ($type:ty, $lanes:ident) => {
        impl Float for $type {
            type Widest<I: Isa> = I::$lanes;
            const COUNTING: [Self; 16] = [
                0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.,
            ];

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    };
}
float!(f64, F64);
float!(f32, F32);

/// A few numbers that are worked on together.
pub(crate) trait Lanes:
    Pod + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    type Scalar: Float;
    const WIDTH: usize = size_of::<Self>() / size_of::<Self::Scalar>();
    /// A factor that [`Self::inverse_cubes`] leaves to its caller, who can apply it once to a sum.
    const CUBES_UNIT: f64 = 1.0;
    /// How many registers after its squares a long loop should call that, by measurement.
    const CUBES_LAG: usize = 0;

    fn splat(value: Self::Scalar) -> Self;
    /// `self * a + b`, fused where the instruction set can.
    fn mul_add(self, a: Self, b: Self) -> Self;
    /// `b - self * a`, fused where the instruction set can.
    fn neg_mul_add(self, a: Self, b: Self) -> Self;
    fn sqrt(self) -> Self;
    /// The larger in each lane. What a NaN gives depends on the back end.
    fn max(self, other: Self) -> Self;
    /// `self` in the lanes where `a < b`, and zero in the others, even in place of a NaN.
    fn where_less(self, a: Self, b: Self) -> Self;
    fn sum(self) -> Self::Scalar;

    /// Whether `self < other` in any lane.
    #[inline(always)]
    fn any_less(self, other: Self) -> bool {
        let marks = Self::of(1.0).where_less(self, other);
        bytemuck::bytes_of(&marks) != bytemuck::bytes_of(&Self::zeroed())
    }

    /// `self` to the power -3/2, to about the last digit: r^-3 from r^2.
    #[inline(always)]
    fn inverse_cube(self) -> Self {
        Self::of(1.0) / (self * self.sqrt())
    }

    /// [`Self::inverse_cube`] of each, in units of [`Self::CUBES_UNIT`], for r within 1e±75. It may
    /// answer later, for less work, and one that is not finite may spoil the same lane of another.
    #[inline(always)]
    fn inverse_cubes(squares: &mut [Self]) {
        for square in squares {
            *square = square.inverse_cube();
        }
    }

    /// Swaps rows with lanes in the square that the first `WIDTH` of `rows` make.
    #[inline(always)]
    fn transpose(rows: &mut [Self]) {
        let square: &mut [Self::Scalar] = bytemuck::cast_slice_mut(&mut rows[..Self::WIDTH]);
        for row in 0..Self::WIDTH {
            for lane in 0..row {
                square.swap(row * Self::WIDTH + lane, lane * Self::WIDTH + row);
            }
        }
    }

    /// A constant in every lane.
    #[inline(always)]
    fn of(value: f64) -> Self {
        Self::splat(Self::Scalar::from_f64(value))
    }

    #[inline(always)]
    fn load(values: &[Self::Scalar]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::WIDTH]))
    }

    /// `self`, with its first lanes replaced by `values`.
    #[inline(always)]
    fn load_first(mut self, values: &[Self::Scalar]) -> Self {
        if values.len() == Self::WIDTH {
            return Self::load(values);
        }
        bytemuck::cast_slice_mut(std::slice::from_mut(&mut self))[..values.len()]
            .copy_from_slice(values);
        self
    }

    /// Writes as many lanes as `values` has room for.
    #[inline(always)]
    fn store_first(self, values: &mut [Self::Scalar]) {
        if values.len() == Self::WIDTH {
            values[..Self::WIDTH].copy_from_slice(self.scalars());
        } else {
            let lanes = self;
            values.copy_from_slice(&lanes.scalars()[..values.len()]);
        }
    }

    /// Each lane's own number.
    #[inline(always)]
    fn counting() -> Self {
        Self::load(&Self::Scalar::COUNTING)
    }

    #[inline(always)]
    fn scalars(&self) -> &[Self::Scalar] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::zeroed() - (Self::zeroed() - self).max(Self::zeroed() - other)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.max(Self::zeroed() - self)
    }
}
