//! Where a body will go, from a copy of the whole system run ahead.
//!
//! The copy takes the very steps that the simulation will, so the forecast comes true unless
//! something is edited. It ends after a turn and a half, at an impact, or at a limit on its work.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use universe_engine::{
    Body, BodyId, Deadline, Error, Impact, Interrupt, Span, Time, Watcher, World,
};

use super::moment::{Moment, Recording, Steps};
use super::trails::Trails;
use super::{Edit, TrailSettings};
use crate::spawn::{Place, locate};

const TURNS: f64 = 1.5;
/// It then goes on for this share of its time. The last moments of a fall towards a planet count as
/// many turns about that, and must not end the forecast just short of the impact.
const GRACE: f64 = 0.02;
/// The limit on its work, in pairs summed and in steps.
const MOST_PAIRS: usize = 50_000_000;
const MOST_STEPS: usize = 20_000;
/// Steps between two looks at whether it has gone far enough.
const STRIDE: u64 = 4;

/// What to forecast.
#[derive(Clone, Debug, PartialEq)]
pub enum Aim {
    /// A body as it moves now.
    Body(BodyId),
    /// A body that is about to be added with [`Edit::Add`].
    Throw(Body, Place),
    /// A body that is about to be added with [`Edit::Strike`].
    Strike(Body, Place, BodyId),
}

impl Aim {
    /// Whether this is the throw `earlier`, aimed elsewhere.
    pub(super) fn is_moved(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Throw(a, _) | Self::Strike(a, ..), Self::Throw(b, _) | Self::Strike(b, ..)) => {
                a == b
            }
            _ => false,
        }
    }
}

/// A finished forecast. [`Snapshot::forecast_path`](super::Snapshot::forecast_path) draws it.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// What was asked.
    pub aim: Aim,
    /// When it begins, in seconds since the scene's start.
    pub from: f64,
    /// How far it looks, in seconds since the scene's start.
    pub until: f64,
    /// What the body hits there, if anything.
    pub impact: Option<Hit>,
    /// Why the throw would be refused, or the run would break down.
    pub trouble: Option<String>,
    pub(super) body: Option<BodyId>,
    pub(super) trails: Trails,
}

/// An impact that lies ahead.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// Seconds since the scene's start.
    pub time: f64,
    /// The other body.
    pub with: BodyId,
    /// Its name.
    pub name: String,
    /// Their relative speed, in m/s.
    pub speed: f64,
    /// Whether they merge, or else bounce.
    pub merged: bool,
}

/// A forecast that is yet to be worked out, on any thread.
pub(super) struct Task {
    pub aim: Aim,
    pub world: World,
    pub followed: Vec<BodyId>,
    /// Seconds that it looks ahead at most.
    pub horizon: f64,
}

impl Task {
    /// `None` if it was interrupted.
    pub fn run(mut self, interrupt: &Interrupt, budget: Duration) -> Option<Forecast> {
        let (body, from) = (self.launch(interrupt), self.world.time().seconds());
        let mut moment = Moment::new(self.world);
        let mut lookout = Lookout {
            body: body.clone().ok(),
            hit: None,
            steps: Steps(0),
        };
        let result = body.and_then(|body| {
            self.followed.insert(0, body);
            let trails = TrailSettings {
                turns: 64.0,
                ..TrailSettings::default()
            };
            moment.configure(&Recording {
                trails,
                followed: self.followed,
                plots: Vec::new(),
            });
            let (began, mut deadline) = (Instant::now(), Deadline::after(budget));
            let mut target = moment.time() + self.horizon;
            let steps = (MOST_PAIRS / moment.pairs()).clamp(1, MOST_STEPS) as u64;
            for _ in 0..steps.div_ceil(STRIDE) {
                lookout.steps = Steps(STRIDE);
                moment.advance(target, interrupt, &mut (&mut lookout, &mut deadline))?;
                let last = moment.time() + GRACE * (moment.time().seconds() - from);
                if moment.trails.turns(body) >= TURNS && last < target {
                    target = last;
                }
                if moment.trails.nearly_full(body)
                    || lookout.hit.is_some()
                    || moment.time() == target
                    || began.elapsed() >= budget
                {
                    break;
                }
            }
            Ok(())
        });
        (result != Err(Error::Interrupted)).then(|| Forecast {
            aim: self.aim,
            from,
            until: moment.time().seconds(),
            impact: lookout.hit,
            trouble: result.err().map(|error| error.to_string()),
            body: lookout.body,
            trails: moment.trails,
        })
    }

    /// Makes the edit that is being aimed, and returns the body to follow.
    fn launch(&mut self, interrupt: &Interrupt) -> Result<BodyId, Error> {
        let world = &mut self.world;
        let added =
            |id: Option<BodyId>| id.ok_or(Error::Invalid("there is nothing to throw".into()));
        let id = match &self.aim {
            Aim::Body(id) => *id,
            Aim::Throw(body, place) => added(Edit::Add(body.clone(), *place).apply(world)?)?,
            Aim::Strike(body, place, target) => {
                let strike = Edit::Strike(body.clone(), *place, *target);
                added(strike.solved(world, interrupt)?.apply(world)?)?
            }
        };
        Ok(world.bodies().ids()[locate(world, id)?])
    }
}

/// Stops at the first impact of one body, or after some steps.
struct Lookout {
    body: Option<BodyId>,
    hit: Option<Hit>,
    steps: Steps,
}

impl Watcher for Lookout {
    fn moved(&mut self, span: &Span<'_>) -> ControlFlow<f64> {
        self.steps.moved(span)
    }

    fn collided(&mut self, time: Time, impact: &Impact) -> ControlFlow<()> {
        let Some(own) = impact.bodies.iter().position(|&id| Some(id) == self.body) else {
            return ControlFlow::Continue(());
        };
        self.hit.get_or_insert(Hit {
            time: time.seconds(),
            with: impact.bodies[1 - own],
            name: impact.names[1 - own].clone(),
            speed: impact.speed,
            merged: impact.merged,
        });
        ControlFlow::Break(())
    }
}
