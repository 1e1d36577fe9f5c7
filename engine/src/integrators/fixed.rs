//! What the fixed-step methods share: their buffers, and the path between two steps.
//!
//! Each step ends by evaluating the acceleration that the next one starts from. Between steps, a
//! position follows the parabola that leaves the start with its velocity and reaches the end,
//! which is where a shorter step of a first- or second-order method would land. `rk4` follows
//! Hermite's cubic. Velocities do the same with the accelerations.

use std::mem::swap;
use std::ops::{Add, Mul, Sub};

use glam::DVec3;

use super::{Chord, Curve, Integrator, Union, not_finite};
use crate::Vectors;
use crate::columns::{OUTSIDE_SLOTS, State};
use crate::lanes::{Isa, Kernel, Lanes};
use crate::system::{Halt, System};

/// One fixed-step method.
pub(super) trait Scheme: Clone + Send + 'static {
    /// Whether its order is high enough to deserve a cubic between steps.
    const CUBIC: bool = false;

    /// Any points of its own.
    fn stages(&mut self) -> &mut [Point] {
        &mut []
    }

    /// Fills in the state of `to`, a time `h` after `from`. Implementations are `#[inline(always)]`.
    fn advance<L: Lanes<Scalar = f64>>(
        &mut self,
        system: &mut System,
        from: &Point,
        h: f64,
        to: &mut Point,
    ) -> Result<(), Halt>;

    /// Mends the velocities of `to` once its acceleration is known. The curves stay as they are.
    #[inline(always)]
    fn close<L: Lanes<Scalar = f64>>(_from: &Point, _h: f64, _to: &mut Point) {}
}

/// A state with its acceleration.
#[derive(Clone)]
pub(super) struct Point {
    pub state: State,
    pub acceleration: Vectors,
}

impl Point {
    pub fn zeros(bodies: usize) -> Self {
        let state = State::zeros(bodies);
        Self {
            acceleration: state.position.clone(),
            state,
        }
    }

    /// Positions, velocities and accelerations, each as one run of lanes, all of one length.
    #[inline(always)]
    pub fn flat<L: Lanes>(&self) -> [&[L]; 3] {
        let x = self.state.position.flat();
        [
            x,
            &self.state.velocity.flat()[..x.len()],
            &self.acceleration.flat()[..x.len()],
        ]
    }

    #[inline(always)]
    pub fn flat_mut<L: Lanes>(&mut self) -> [&mut [L]; 3] {
        let x = self.state.position.flat_mut();
        let len = x.len();
        [
            x,
            &mut self.state.velocity.flat_mut()[..len],
            &mut self.acceleration.flat_mut()[..len],
        ]
    }

    #[inline(always)]
    pub fn evaluate(&mut self, system: &mut System) -> Result<(), Halt> {
        system.accelerate(&self.state, &mut self.acceleration)
    }
}

#[derive(Clone)]
pub(super) struct Fixed<S> {
    scheme: S,
    step: f64,
    /// The signed length of the last step; zero before the first.
    h: f64,
    /// What that was before a step that is laid out and not finished.
    h_before: f64,
    start: Box<Point>,
    end: Box<Point>,
}

impl<S: Scheme> Fixed<S> {
    pub fn new(scheme: S, bodies: usize, step: f64) -> Self {
        let [start, end] = [(); 2].map(|()| Box::new(Point::zeros(bodies)));
        Self {
            scheme,
            step,
            h: 0.0,
            h_before: 0.0,
            start,
            end,
        }
    }

    /// Begins the next step, and also ends it if `END`.
    #[inline(always)]
    fn begin<const END: bool>(&mut self, system: &mut System, direction: f64) -> Result<f64, Halt> {
        if self.h == 0.0 {
            self.end.evaluate(system)?;
        }
        let h = direction * self.step;
        // The last step's start is no longer needed, and a third point would be 72 bytes a body.
        swap(&mut self.start, &mut self.end);
        self.advance::<true, END>(system, h)
            .inspect_err(|_| swap(&mut self.start, &mut self.end))?;
        self.h = h;
        Ok(h)
    }

    /// Puts the end a time `h` after the start, or does one half of that.
    #[inline(always)]
    fn advance<const BEGIN: bool, const END: bool>(
        &mut self,
        system: &mut System,
        h: f64,
    ) -> Result<(), Halt> {
        system.backend.run(Advance::<S, BEGIN, END> {
            scheme: &mut self.scheme,
            system,
            from: &self.start,
            h,
            to: &mut self.end,
        })
    }

    /// The coefficients of s, s^2 and s^3 for a quantity with these values and rates at the ends.
    #[inline(always)]
    fn coefficients<T>(&self, [y0, y1]: [T; 2], [rate0, rate1]: [T; 2]) -> [T; 3]
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
    {
        let (change, linear) = (y1 - y0, rate0 * self.h);
        let cubic = (linear + rate1 * self.h - change * 2.0) * f64::from(S::CUBIC);
        [linear, change - linear - cubic, cubic]
    }
}

impl<S: Scheme> Integrator for Fixed<S> {
    fn restart(&mut self, system: &System) {
        self.end.state.copy_from(&system.bodies.state);
        self.h = 0.0;
    }

    fn step(&mut self, system: &mut System, direction: f64, _: f64) -> Result<f64, Halt> {
        self.begin::<true>(system, direction)
    }

    fn lay_out(&mut self, system: &mut System, direction: f64, _: f64) -> Result<f64, Halt> {
        self.h_before = self.h;
        self.begin::<false>(system, direction)
    }

    fn finish(&mut self, system: &mut System, shifts: &[(usize, DVec3)]) -> Result<(), Halt> {
        let position = &mut self.end.state.position;
        let laid_out = Vec::from_iter(shifts.iter().map(|&(body, _)| (body, position.get(body))));
        for &(body, shift) in shifts {
            position.add(body, shift);
        }
        (system.interrupt.check().map_err(Halt::from))
            .and_then(|()| self.advance::<false, true>(system, self.h))
            .inspect_err(|_| {
                swap(&mut self.start, &mut self.end);
                self.h = self.h_before;
            })?;
        for (body, position) in laid_out {
            self.end.state.position.set(body, position);
        }
        Ok(())
    }

    fn carry_on(&mut self, system: &mut System, unions: &[Union]) -> Result<bool, Halt> {
        if !unions.is_empty() {
            let acceleration = &mut self.end.acceleration;
            for &([kept, gone], share) in unions {
                acceleration.add(
                    kept,
                    (acceleration.get(gone) - acceleration.get(kept)) * share,
                );
            }
            let mut gone = Vec::from_iter(unions.iter().map(|&([_, gone], _)| gone));
            gone.sort_unstable();
            let len = system.bodies.len() + gone.len() + OUTSIDE_SLOTS;
            let points = [&mut *self.start, &mut *self.end].into_iter();
            for Point {
                state,
                acceleration,
            } in points.chain(self.scheme.stages())
            {
                for vectors in [&mut state.position, &mut state.velocity, acceleration] {
                    vectors.remove(len, &gone);
                }
            }
        }
        self.end.state.copy_from(&system.bodies.state);
        Ok(true)
    }

    fn shorten(&mut self, system: &mut System, fraction: f64) -> Result<(), Halt> {
        let h = fraction * self.h;
        if let Err(halt) = self.advance::<true, true>(system, h) {
            return self.advance::<true, true>(system, self.h).and(Err(halt));
        }
        self.h = h;
        Ok(())
    }

    fn read(&mut self, _: &mut System, fraction: f64, state: &mut State) {
        if fraction == 1.0 {
            return state.copy_from(&self.end.state);
        }
        let (start, end) = (self.start.flat::<f64>(), self.end.flat::<f64>());
        for (order, out) in [&mut state.position, &mut state.velocity]
            .into_iter()
            .enumerate()
        {
            for (i, out) in out.flat_mut::<f64>().iter_mut().enumerate() {
                let at_ends = |order: usize| [start[order][i], end[order][i]];
                let [c1, c2, c3] = self.coefficients(at_ends(order), at_ends(order + 1));
                *out = start[order][i] + fraction * (c1 + fraction * (c2 + fraction * c3));
            }
        }
    }

    fn curve(&self, body: usize) -> Curve {
        let ends = [&self.start.state, &self.end.state];
        let positions = ends.map(|state| state.position.get(body));
        let [c1, c2, c3] = self.coefficients(positions, ends.map(|state| state.velocity.get(body)));
        Curve::new(&[positions[0], c1, c2, c3])
    }

    fn chords(&self, _: &System, first: usize, chords: &mut [Chord]) {
        let (start, end, len) = (&self.start.state, &self.end.state, chords.len());
        // Slices of one length let the loop run without bounds checks.
        let columns = [
            &start.position,
            &end.position,
            &start.velocity,
            &end.velocity,
        ];
        let [x0, x1, v0, v1] = columns.map(|all| all.axes().map(|axis| &axis[first..][..len]));
        for (i, chord) in chords.iter_mut().enumerate() {
            let at = |[x, y, z]: [&[f64]; 3]| DVec3::new(x[i], y[i], z[i]);
            let (from, to) = (at(x0), at(x1));
            let last = if S::CUBIC { at(v1) } else { DVec3::ZERO };
            let [_, c2, c3] = self.coefficients([from, to], [at(v0), last]);
            // The largest values of s - s^2 and s - s^3.
            let mut bulge = 0.25 * c2.abs();
            if S::CUBIC {
                bulge += 0.385 * c3.abs();
            }
            let bulge = bulge.element_sum();
            *chord = Chord { from, to, bulge };
        }
    }

    fn reaches(&self, system: &System, first: usize, columns: [&mut [f64]; 4]) {
        system.backend.run(Reaches(self, first, columns));
    }

    fn fork(&self) -> Box<dyn Integrator> {
        Box::new(self.clone())
    }

    fn memory(&mut self) -> Vec<&mut [f64]> {
        let mut memory = vec![std::slice::from_mut(&mut self.h)];
        memory.extend(self.start.flat_mut());
        memory.extend(self.end.flat_mut());
        memory
    }
}

struct Reaches<'a, S>(&'a Fixed<S>, usize, [&'a mut [f64]; 4]);

impl<S: Scheme> Kernel for Reaches<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(fixed, first, [x, y, z, reach]) = self;
        let (start, end, len) = (&fixed.start.state, &fixed.end.state, reach.len());
        reach.fill(0.0);
        for (axis, from) in [x, y, z].into_iter().enumerate() {
            let column = |vectors| &Vectors::axes(vectors)[axis][first..][..len];
            let (x0, x1) = (column(&start.position), column(&end.position));
            let (v0, v1) = (column(&start.velocity), column(&end.velocity));
            let from = &mut from[..len];
            for i in 0..len {
                let last = if S::CUBIC { v1[i] } else { 0.0 };
                let [c1, c2, c3] = fixed.coefficients([x0[i], x1[i]], [v0[i], last]);
                (from[i], reach[i]) = (x0[i], reach[i] + c1.abs() + c2.abs() + c3.abs());
            }
        }
    }
}

/// One step of a scheme, checked for a finite result.
struct Advance<'a, S, const BEGIN: bool, const END: bool> {
    scheme: &'a mut S,
    system: &'a mut System,
    from: &'a Point,
    h: f64,
    to: &'a mut Point,
}

impl<S: Scheme, const BEGIN: bool, const END: bool> Kernel for Advance<'_, S, BEGIN, END> {
    type Output = Result<(), Halt>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let Self {
            scheme,
            system,
            from,
            h,
            to,
        } = self;
        if BEGIN {
            scheme.advance::<I::F64>(system, from, h, to)?;
        }
        if !END {
            return Ok(());
        }
        to.evaluate(system)?;
        S::close::<I::F64>(from, h, to);
        let [x, v, a] = to.flat::<I::F64>();
        let zero = I::F64::of(0.0);
        // Zero times anything finite is zero.
        let mut poison = zero;
        for i in 0..x.len() {
            poison = (x[i] + a[i] + v[i]).mul_add(zero, poison);
        }
        if poison.sum() == 0.0 {
            return Ok(());
        }
        let columns = [&to.state.position, &to.state.velocity, &to.acceleration];
        Err(not_finite(system.bodies.len(), &columns))
    }
}
