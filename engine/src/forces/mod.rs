//! Forces beyond Newton's pairs.
//!
//! Each is written once over [`Targets`], and so runs on the lanes under every integrator. To add
//! one, implement [`ExtraForce`] in a file here, name it in the list below, and give it a key in
//! [`Physics`].

mod instant;
mod partners;
mod stages;
mod targets;

use crate::gravity::law::Law;
use crate::lanes::{Lanes, V3};
use crate::{Bodies, Error, Physics, Totals};
pub(crate) use instant::AddExtras;
pub(crate) use oblateness::Bulge;
pub(crate) use relativity::schwarzschild;
pub(crate) use stages::Phase;
pub(crate) use supports::{Ground, Support};
use targets::Targets;

/// A force that is added after gravity has been summed.
trait ExtraForce: Sized {
    /// Whether `wisdom-holman`, which sums its own forces, has this one too.
    const IN_THE_MAP: bool = false;

    /// Refuses a value of its key that means nothing.
    fn check(_physics: &Physics) -> Result<(), Error> {
        Ok(())
    }

    /// The force, if this world has it.
    fn new(bodies: &Bodies, physics: &Physics) -> Option<Self>;

    /// Adds to the bodies' accelerations, and tells `outside` what does not act between two of
    /// them as a central pair. Implementations are `#[inline(always)]`.
    fn accelerate<L: Lanes<Scalar = f64>, T: Targets<L>>(
        &mut self,
        bodies: &Bodies,
        targets: &mut T,
        outside: &mut Outside<L>,
    );

    /// Its terms of the conserved quantities, at the bodies' own state.
    fn totals(&self, _bodies: &Bodies, _law: Law<f64>) -> Totals {
        Totals::default()
    }

    /// What the user should know about how far to trust it.
    fn notice(&self) -> Option<&str> {
        None
    }
}

/// Declares the module of each force, and the struct that holds them all.
macro_rules! extras {
    ($($name:ident: $module:ident::$type:ident,)*) => {
        $(mod $module;)*

        /// The extra forces of a world.
        pub(crate) struct Extras {
            $($name: Option<$module::$type>,)*
        }

        impl Extras {
            pub fn check(physics: &Physics) -> Result<(), Error> {
                $($module::$type::check(physics)?;)*
                Ok(())
            }

            pub fn new(bodies: &Bodies, physics: &Physics) -> Self {
                Self { $($name: $module::$type::new(bodies, physics),)* }
            }

            #[inline(always)]
            pub fn any(&self) -> bool {
                $(self.$name.is_some())|*
            }

            /// The name of one that `wisdom-holman` would leave out.
            pub fn beyond_the_map(&self) -> Option<&'static str> {
                let lacking = [$((self.$name.is_some() && !$module::$type::IN_THE_MAP, stringify!($name)),)*];
                lacking.into_iter().find_map(|(lacks, name)| lacks.then_some(name))
            }

            /// Returns the force and the torque that the outside takes up.
            #[inline(always)]
            fn apply<L: Lanes<Scalar = f64>, T: Targets<L>>(
                &mut self,
                bodies: &Bodies,
                targets: &mut T,
            ) -> [V3<L>; 2] {
                let mut outside = Outside { force: V3::zero(), torque: V3::zero() };
                $(if let Some(force) = &mut self.$name {
                    force.accelerate(bodies, targets, &mut outside);
                })*
                [T::total_vector(outside.force), T::total_vector(outside.torque)]
            }

            pub fn totals(&self, bodies: &Bodies, law: Law<f64>) -> Totals {
                let terms = [$(self.$name.as_ref().map(|force| force.totals(bodies, law)),)*];
                terms.into_iter().flatten().fold(Totals::default(), |sum, term| sum + term)
            }

            pub fn notices(&self) -> impl Iterator<Item = &str> {
                [$(self.$name.as_ref().and_then(ExtraForce::notice),)*].into_iter().flatten()
            }
        }
    };
}

// In this order: relativity changes the inertia that every earlier force meets, the anchors take
// up whatever then acts on a fixed body, and the supports answer all of that.
extras! {
    uniform_gravity: uniform::Uniform,
    oblateness: oblateness::Oblate,
    relativity: relativity::Relativity,
    anchors: anchors::Anchors,
    supports: supports::Supports,
}

impl Extras {
    pub fn supports(&self) -> &[Support] {
        self.supports.as_ref().map_or(&[], |supports| &supports.0)
    }

    pub fn set_supports(&mut self, list: &[Support]) {
        self.supports = (!list.is_empty()).then(|| supports::Supports(list.to_vec()));
    }

    /// Adds the extra forces at the stages of a step. `acceleration` ends with the outside slots,
    /// which are overwritten.
    #[inline(always)]
    pub fn accelerate<L: Lanes<Scalar = f64>>(
        &mut self,
        phase: &Phase<'_, L>,
        acceleration: &mut [V3<L>],
    ) {
        let (acceleration, slots) = acceleration.split_at_mut(phase.bodies.len());
        let mut stages = stages::Stages {
            phase,
            acceleration,
        };
        [slots[0], slots[1]] = self.apply(phase.bodies, &mut stages);
    }
}

/// The rates at which momentum and angular momentum leave the bodies' motion, lane by lane.
struct Outside<L> {
    force: V3<L>,
    torque: V3<L>,
}

impl<L: Lanes<Scalar = f64>> Outside<L> {
    /// Records that the outside takes up `force` at `position`.
    #[inline(always)]
    fn take(&mut self, force: V3<L>, position: V3<L>) {
        self.force += force;
        self.torque += position.cross(force);
    }

    /// Accelerates one body from outside.
    #[inline(always)]
    fn push<T: Targets<L>>(&mut self, bodies: &Bodies, targets: &mut T, body: usize, by: V3<L>) {
        targets.push(body, by);
        let reaction = T::only_vector(by, body) * L::of(-bodies.masses()[body]);
        self.take(reaction, targets.body(body).position());
    }
}
