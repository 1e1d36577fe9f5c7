//! Cartesian Taylor series of the pair law, after Dehnen (2002).
//!
//! With n and m multi-indices, g the depth of the potential, and R = z_a - z_b between the centres
//! of mass of two cells:
//!
//! ```text
//! M_m = sum of GM (x - z)^m / m!                 a cell's moments
//! D_n = the nth derivative of g at R
//! L_n = sum over m of (-1)^|m| M_m D_(n+m)       b's field about z_a, for |n| + |m| <= 4
//! ```
//!
//! Cutting the double series at one total order makes the forces of two cells equal and opposite.
//! The tensors keep their traces, since a softened potential is not harmonic. A series converges
//! while the two radii add up to less than the softened distance.

use glam::DMat3;

use crate::gravity::law::Law;
use crate::lanes::{Lanes, V3};

const ORDER: usize = 4;
/// How many multi-indices there are up to [`ORDER`].
pub(super) const TERMS: usize = 35;
/// How many of them are below it: the moments that a force depends on.
pub(super) const MOMENTS: usize = 20;

/// The powers of x, y and z in each term, by rising degree.
const POWERS: [[usize; 3]; TERMS] = {
    let mut powers = [[0; 3]; TERMS];
    let mut code = 0;
    while code < (ORDER + 1).pow(3) {
        let side = ORDER + 1;
        let n = [code % side, code / side % side, code / side / side];
        if let Some(term) = term(n) {
            powers[term] = n;
        }
        code += 1;
    }
    powers
};

/// The place of a multi-index, unless it is beyond the order.
const fn term([x, y, z]: [usize; 3]) -> Option<usize> {
    let (degree, yz) = (x + y + z, y + z);
    if degree > ORDER {
        return None;
    }
    Some(degree * (degree + 1) * (degree + 2) / 6 + yz * (yz + 1) / 2 + z)
}

const fn degree(n: usize) -> usize {
    POWERS[n][0] + POWERS[n][1] + POWERS[n][2]
}

/// The term n + m.
const fn sum(n: usize, m: usize) -> Option<usize> {
    let (n, m) = (POWERS[n], POWERS[m]);
    term([n[0] + m[0], n[1] + m[1], n[2] + m[2]])
}

/// The term n + m, if M_m counts. About a centre of mass there is no dipole.
const fn coupling(n: usize, m: usize) -> Option<usize> {
    if m < MOMENTS && degree(m) != 1 {
        sum(n, m)
    } else {
        None
    }
}

/// An axis that the term n has a power of, that power, and the term with `by` fewer of it.
const fn lowered(n: usize, by: usize) -> Option<(usize, f64, usize)> {
    let mut powers = POWERS[n];
    let mut axis = 0;
    while axis < 2 && powers[axis] == 0 {
        axis += 1;
    }
    let power = powers[axis];
    if power < by {
        return None;
    }
    powers[axis] -= by;
    match term(powers) {
        Some(lower) => Some((axis, power as f64, lower)),
        None => None,
    }
}

/// A loop over the terms in which the counter is a constant, so that no index is left to run time.
macro_rules! each_term {
    ($n:ident => $body:expr) => {
        each_term!($n, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25
            26 27 28 29 30 31 32 33 34)
    };
    ($n:ident, $body:expr, $($value:literal)*) => {{
        $({
            const $n: usize = $value;
            $body;
        })*
    }};
}

/// d^n / n!.
#[inline(always)]
pub(super) fn monomials<L: Lanes>(d: V3<L>) -> [L; TERMS] {
    let d = [d.x, d.y, d.z];
    let mut terms = [L::of(1.0); TERMS];
    each_term!(N => if let Some((axis, power, lower)) = const { lowered(N, 1) } {
        terms[N] = terms[lower] * (d[axis] * L::of(1.0 / power));
    });
    terms
}

/// D_n at `r`, by the recurrence of McMurchie and Davidson on the derivatives of g by r^2 / 2.
/// Their powers of 1 / s^2 are carried by the other factors, which keeps every number in range.
/// D_0, which no force needs, is left at zero.
#[inline(always)]
pub(super) fn derivatives<L: Lanes>(law: Law<L>, r: V3<L>) -> [L; TERMS] {
    let s2 = law.distance2(r);
    let inverse = s2.inverse_cube() * s2;
    let w = inverse * inverse;
    let u = [r.x * w, r.y * w, r.z * w];
    let curved = law.unless_within(inverse, r);

    let mut d = [L::of(0.0); TERMS];
    d[0] = curved * L::of(105.0);
    raise::<L, 1>(&mut d, u, w, curved * L::of(-15.0));
    raise::<L, 2>(&mut d, u, w, curved * L::of(3.0));
    raise::<L, 3>(&mut d, u, w, inverse * L::of(-1.0));
    raise::<L, 4>(&mut d, u, w, L::of(0.0));
    d
}

/// From the derivatives of one radial function to those, up to `DEGREE`, of its `integral`.
#[inline(always)]
fn raise<L: Lanes, const DEGREE: usize>(d: &mut [L; TERMS], u: [L; 3], w: L, integral: L) {
    let old = *d;
    d[0] = integral;
    each_term!(N => if let Some((axis, power, lower)) = const { lowered(N, 1) }
        && const { degree(N) } <= DEGREE
    {
        d[N] = u[axis] * old[lower];
        if let Some((.., lowest)) = const { lowered(N, 2) } {
            d[N] = (w * L::of(power - 1.0)).mul_add(old[lowest], d[N]);
        }
    });
}

/// The field of the cell at -R about the one at 0, or if `REVERSED` that of the one at 0 about
/// the one at -R. `moments` are those of its source.
#[inline(always)]
pub(super) fn field<L: Lanes, const REVERSED: bool>(moments: &[L], d: &[L; TERMS]) -> [L; TERMS] {
    let moments = &moments[..MOMENTS];
    let mut field = [L::of(0.0); TERMS];
    each_term!(N => each_term!(M => if let Some(k) = const { coupling(N, M) } {
        let negative = const { degree(if REVERSED { N } else { M }) % 2 == 1 };
        field[N] = multiply_add(negative, moments[M], d[k], field[N]);
    }));
    field
}

#[inline(always)]
fn multiply_add<L: Lanes>(negative: bool, a: L, b: L, base: L) -> L {
    if negative {
        a.neg_mul_add(b, base)
    } else {
        a.mul_add(b, base)
    }
}

/// Adds the field of a point at 0 about -R.
#[inline(always)]
pub(super) fn add_field_of_point<L: Lanes>(field: &mut [L; TERMS], gm: L, d: &[L; TERMS]) {
    each_term!(N => field[N] = multiply_add(const { degree(N) % 2 == 1 }, gm, d[N], field[N]));
}

/// The acceleration at `d` from the centre of a field.
#[inline(always)]
pub(super) fn gradient<L: Lanes>(field: &[L::Scalar], d: V3<L>) -> V3<L> {
    let (field, powers) = (&field[..TERMS], monomials(d));
    let mut total = V3::zero();
    each_term!(N => if let Some(x) = const { sum(N, 1) }
        && let [Some(y), Some(z)] = const { [sum(N, 2), sum(N, 3)] }
    {
        let [x, y, z] = [L::splat(field[x]), L::splat(field[y]), L::splat(field[z])];
        total = V3 { x, y, z }.mul_add(powers[N], total);
    });
    total
}

/// Adds to a cell's moments those of a part whose centre is at `d` from its own.
pub(super) fn add_moments(whole: &mut [f64; MOMENTS], part: &[f64; MOMENTS], d: V3<f64>) {
    let (part, powers) = (part.as_slice(), monomials(d));
    each_term!(N => each_term!(M => if let Some(k @ ..MOMENTS) = const { coupling(N, M) } {
        whole[k] += part[M] * powers[N];
    }));
}

/// From the second moments: 1 for a ball or a cube, and 0 for a sheet, a line or a point.
pub(super) fn roundness(moments: &[f64; MOMENTS]) -> f64 {
    let [_, _, _, _, xx, xy, xz, yy, yz, zz, ..] = *moments;
    let tensor = DMat3::from_cols_array(&[2.0 * xx, xy, xz, xy, 2.0 * yy, yz, xz, yz, 2.0 * zz]);
    let mean = (2.0 / 3.0 * (xx + yy + zz)).max(f64::MIN_POSITIVE);
    (tensor / mean).determinant().max(0.0).sqrt()
}

/// Adds a cell's field to that of a part whose centre is at `d` from its own.
pub(super) fn add_field(part: &mut [f64], whole: &[f64], d: V3<f64>) {
    let (part, whole, powers) = (&mut part[..TERMS], &whole[..TERMS], monomials(d));
    each_term!(N => each_term!(M => if let Some(k) = const { sum(N, M) } {
        part[N] += whole[k] * powers[M];
    }));
}
