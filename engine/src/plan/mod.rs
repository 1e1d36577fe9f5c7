//! What `auto` means for a scene: the integrator, the solver and the step that are really used.
//!
//! The choice depends on the scene and the kind of GPU alone, never on a clock, so a run can be
//! repeated to the bit.

mod collisionless;
mod contacts;
mod gpu;
mod map;
mod step;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::system::System;
use crate::{Bodies, IntegratorKind, Physics, SolverKind};
use collisionless::Collisionless;
use step::fixed_step;

/// The most pairs for which `auto` takes `gauss`, with a step of some tens of milliseconds.
const GAUSS_PAIRS: usize = 4_000_000;
/// Or the most bodies. A step then takes up to a second, but fixed ones would take as many sums of
/// the forces, until `tree` does them.
const GAUSS_BODIES: usize = MOST_DIRECT;
/// Once ordinary bodies shorten the members' step by this much, `gauss` costs little more.
const MEMBERS_WAIT: f64 = 100.0;
/// A step that `auto` chose is looked at again after so many. In that time no pair closes by more
/// than two fifths.
const REVIEW_EVERY: u64 = 64;
/// It then stays while the one that the scene asks for is within these multiples of it, since each
/// change costs a symplectic method a little energy.
const STEP_STAYS: RangeInclusive<f64> = 0.7..=1.5;
/// The most sources for which `auto` takes `direct`. `tree` is then several times as fast.
const MOST_DIRECT: usize = 10_000;

/// The methods in use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// Never `auto`.
    pub integrator: IntegratorKind,
    /// Never `auto`.
    pub solver: SolverKind,
    /// Seconds: the fixed step, or the user's limit on those of `gauss`.
    pub step: Option<f64>,
    reason: Reason,
    /// What sums gravity without a GPU.
    pub(crate) spare: SolverKind,
    /// Whether the run began under `verlet`, and has outgrown the reason.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    after_verlet: bool,
}

/// Why the integrator is the one that it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reason {
    Asked,
    /// Saved scenes and `run --json` have this word for it.
    #[serde(rename = "crowd")]
    Collisionless,
    Contacts,
    Few,
    Swarm,
    Many,
    RoughForces,
}

impl Plan {
    pub(crate) fn choose(system: &System) -> Self {
        use IntegratorKind::{Auto, Gauss, Verlet, WisdomHolman};
        let System {
            bodies, physics, ..
        } = system;
        let collisionless = Collisionless::of(bodies, physics);
        let collisionless = collisionless.as_ref();
        let (mut solver, mut spare) = match solver_for(bodies, physics, collisionless) {
            // As accurate as what was asked for, however slow.
            SolverKind::Gpu => (SolverKind::Gpu, SolverKind::DirectF32),
            other if collisionless.is_some_and(|it| gpu::suits(system, it)) => {
                (SolverKind::Gpu, other)
            }
            other => (other, other),
        };
        let few = are_few(bodies);
        let waits = move |collisionless: &Collisionless| {
            let [members, ordinary] = collisionless.steps(system, solver);
            members > MEMBERS_WAIT * ordinary
        };
        let mut step = physics.step.map(f64::from);
        let (integrator, reason) = match physics.integrator {
            WisdomHolman
                if map::can_run(bodies) && step.or_else(|| map::step(bodies)).is_some() =>
            {
                (WisdomHolman, Reason::Asked)
            }
            Auto | WisdomHolman if collisionless.is_some() => {
                match few && solver == SolverKind::Direct && collisionless.is_some_and(waits) {
                    true => (Gauss, Reason::Few),
                    false => (Verlet, Reason::Collisionless),
                }
            }
            Auto | WisdomHolman => {
                let rough = match physics.solver {
                    SolverKind::Auto if bodies.sources() > contacts::TREE_FROM => SolverKind::Tree,
                    _ => solver,
                };
                if let Some(fixed) = contacts::step_if_over(contacts::FREQUENT, system, rough) {
                    if rough != solver {
                        (solver, spare) = (rough, rough);
                    }
                    step = Some(fixed.min(step.unwrap_or(f64::INFINITY)));
                    (Verlet, Reason::Contacts)
                } else if let Some(suited) = map::step_if_suited(system) {
                    step = Some(suited);
                    (WisdomHolman, Reason::Swarm)
                } else if !few {
                    (Verlet, Reason::Many)
                } else if solver != SolverKind::Direct {
                    (Verlet, Reason::RoughForces)
                } else {
                    (Gauss, Reason::Few)
                }
            }
            asked => (asked, Reason::Asked),
        };
        let step = step.or_else(|| match integrator {
            Gauss => None,
            WisdomHolman => map::step(bodies),
            _ => Some(fixed_step(system, solver, collisionless)),
        });
        Self {
            integrator,
            solver,
            step,
            reason,
            spare,
            after_verlet: false,
        }
    }

    /// Whether `auto` chose a fixed-step method and its step. Where that only stands in for `gauss`,
    /// the scene's step is a limit, as it would be there.
    #[inline]
    fn follows_scene(&self, physics: &Physics) -> bool {
        self.integrator == IntegratorKind::Verlet
            && self.reason != Reason::Asked
            && (physics.step.is_none() || self.reason == Reason::Contacts)
    }

    /// Whether [`Self::review`] is due, after so many `steps`.
    #[inline]
    pub(crate) fn is_due(&self, steps: u64, physics: &Physics) -> bool {
        steps.is_multiple_of(REVIEW_EVERY) && steps > 0 && self.follows_scene(physics)
    }

    /// Fits the plan to the bodies as they now are, and returns whether it has changed.
    pub(crate) fn review(&mut self, system: &System) -> bool {
        let System {
            bodies, physics, ..
        } = system;
        let step = match self.reason {
            Reason::Contacts => contacts::step_if_over(contacts::RARE, system, self.solver),
            Reason::Many if are_few(bodies) => None,
            _ => {
                let collisionless = Collisionless::of(bodies, physics);
                Some(fixed_step(system, self.solver, collisionless.as_ref()))
            }
        };
        let Some(step) = step else {
            // The scene has outgrown the reason.
            let mut new = Self::choose(system);
            new.after_verlet = new.integrator != IntegratorKind::Verlet;
            return std::mem::replace(self, new) != new;
        };
        let step = step.min(physics.step.map_or(f64::INFINITY, f64::from));
        let stays = self
            .step
            .is_some_and(|old| STEP_STAYS.contains(&(step / old)));
        if !stays {
            self.step = Some(step);
        }
        !stays
    }

    /// What was chosen where `physics` left a choice, and why, a sentence each.
    pub fn explain(&self, physics: &Physics) -> Vec<String> {
        let integrator = match self.reason {
            Reason::Asked => None,
            Reason::Collisionless => Some(
                "in a collisionless scene only the smooth field matters, and it takes one sum of that a step",
            ),
            Reason::Contacts => {
                Some("the bodies touch often, and it meets many contacts in one step")
            }
            Reason::Few => Some("the bodies are few enough to follow to rounding error"),
            Reason::Swarm => Some(
                "many small bodies circle one heavy one; gauss takes the planets and all close passes",
            ),
            Reason::Many => {
                Some("there are too many pairs for gauss, and no calm orbits about one heavy body")
            }
            Reason::RoughForces => Some("gauss cannot converge on this solver's forces"),
        };
        let unfit = physics.integrator == IntegratorKind::WisdomHolman && integrator.is_some();
        let unfit = unfit.then(|| "wisdom-holman needs one heavy body that the rest circle, and no other that is fixed.".into());
        let solver = (physics.solver == SolverKind::Auto).then_some(match self.solver {
            SolverKind::Tree => "with so many masses it is the faster",
            SolverKind::Gpu => "softened forces need no more digits, and for this many masses a GPU of this kind is the faster",
            SolverKind::DirectF32 => "softened forces need no more digits",
            _ => "every pair can be summed exactly",
        });
        let chosen = self
            .step
            .filter(|&step| Some(step) != physics.step.map(f64::from));
        let step = chosen.map(|step| {
            let cause = match self.integrator {
                IntegratorKind::WisdomHolman => "that resolves the planets' orbits and most others",
                _ if self.reason == Reason::Collisionless => {
                    "that resolves any orbits, and few members cross a softening length in one"
                }
                _ => "that resolves the fastest motion now",
            };
            let again = match self.follows_scene(physics) {
                true => " It is chosen again as the scene changes.",
                false => "",
            };
            let step = crate::quantity::Duration(step);
            format!("A step of {step}, because {cause}.{again}")
        });
        let because = |name: &str, cause: Option<&str>| {
            cause.map(|cause| format!("{name}, because {cause}."))
        };
        [
            unfit,
            because(self.integrator.name(), integrator),
            self.after_verlet.then(|| "It was verlet until the bodies became few or their contacts rare, and the drift includes that part.".into()),
            because(self.solver.name(), solver),
            step,
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

fn are_few(bodies: &Bodies) -> bool {
    let pairs = bodies.sources() * (bodies.len() - bodies.sources() / 2);
    pairs <= GAUSS_PAIRS || bodies.len() <= GAUSS_BODIES
}

/// The solver that a scene is given, unless `auto` finds that a GPU suits it.
pub(crate) fn solver(bodies: &Bodies, physics: &Physics) -> SolverKind {
    solver_for(bodies, physics, Collisionless::of(bodies, physics).as_ref())
}

fn solver_for(
    bodies: &Bodies,
    physics: &Physics,
    collisionless: Option<&Collisionless>,
) -> SolverKind {
    let by_count = match bodies.sources() > MOST_DIRECT {
        true => SolverKind::Tree,
        false => SolverKind::Direct,
    };
    match physics.solver {
        SolverKind::Auto if physics.integrator == IntegratorKind::Gauss => SolverKind::Direct,
        SolverKind::Auto => collisionless.map_or(by_count, |it| it.solver(bodies, physics)),
        chosen => chosen,
    }
}
