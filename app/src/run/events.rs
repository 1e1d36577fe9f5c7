//! What happens during a run: collisions, closest approaches and escapes, each at its own moment
//! on the integrator's path.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use universe_engine::{Approach, Bodies, BodyId, Impact, Path, Span, Time, Watcher, first_moment};

use super::Options;
use super::options::Stop;
use super::record::Places;

/// A box of balls bounces without end, so only this many bounces are listed. All are counted.
const MOST_BOUNCES: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Merge,
    Bounce,
    Approach,
    Escape,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Event {
    pub kind: Kind,
    pub time: f64,
    /// After a merge, the first goes on.
    pub bodies: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<f64>,
    pub speed: f64,
}

pub(super) struct Events {
    pub list: Vec<Event>,
    pub bounces: u64,
    approaches: Vec<Approach>,
    escape_radius: Option<f64>,
    escaped: BTreeSet<BodyId>,
    /// The bodies that are near enough to the radius to be followed, and from when to when.
    outlying: (Vec<BodyId>, [f64; 2]),
    stop_on: Vec<Stop>,
    stopped: Option<Stop>,
}

/// What a checkpoint keeps of the events, with bodies by their [`Places`].
#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    list: Vec<Event>,
    bounces: u64,
    /// Each pair that is left, and whether it is drawing nearer.
    approaches: Vec<([usize; 2], bool)>,
    escaped: Vec<usize>,
    pub stopped: Option<Stop>,
}

impl Events {
    pub fn new(options: &Options, bodies: &Bodies) -> Result<Self> {
        let approaches = options.approach.iter().map(|[a, b]| {
            let id = |name| {
                bodies
                    .find(name)
                    .map(|index| bodies.ids()[index])
                    .map_err(|e| e.at("--approach"))
            };
            let pair = [id(a)?, id(b)?];
            ensure!(pair[0] != pair[1], "--approach: give two different bodies");
            Ok(Approach::new(pair))
        });
        Ok(Self {
            list: Vec::new(),
            bounces: 0,
            approaches: approaches.collect::<Result<_>>()?,
            escape_radius: options.escape_radius.map(f64::from),
            escaped: options
                .escape_radius
                .map_or_else(BTreeSet::new, |radius| already_beyond(bodies, radius.0)),
            outlying: Default::default(),
            stop_on: options.stop_on.clone(),
            stopped: None,
        })
    }

    pub fn save(&self, places: &Places) -> Saved {
        let approach = |approach: &Approach| {
            let [a, b] = approach.pair.map(|id| places.place(id));
            Some(([a?, b?], approach.closing))
        };
        Saved {
            list: self.list.clone(),
            bounces: self.bounces,
            approaches: self.approaches.iter().filter_map(approach).collect(),
            escaped: self
                .escaped
                .iter()
                .filter_map(|&id| places.place(id))
                .collect(),
            stopped: self.stopped,
        }
    }

    pub fn resume(options: &Options, saved: Saved, places: &Places) -> Self {
        let approach = |([a, b], closing): ([usize; 2], bool)| {
            let pair = [places.id(a)?, places.id(b)?];
            Some(Approach { pair, closing })
        };
        Self {
            list: saved.list,
            bounces: saved.bounces,
            approaches: saved.approaches.into_iter().filter_map(approach).collect(),
            escape_radius: options.escape_radius.map(f64::from),
            escaped: saved
                .escaped
                .iter()
                .filter_map(|&place| places.id(place))
                .collect(),
            outlying: Default::default(),
            stop_on: options.stop_on.clone(),
            stopped: saved.stopped,
        }
    }

    /// The event that has ended the run, if one has.
    pub fn stopped(&self) -> Option<Stop> {
        self.stopped
    }

    fn stops_on(&mut self, event: Stop) -> bool {
        self.stopped = self
            .stopped
            .or(self.stop_on.contains(&event).then_some(event));
        self.stopped.is_some()
    }

    /// Finds the bodies that could reach `radius` in the span, or under the map in one of its steps,
    /// which may have thousands of spans. None gains more than twice the speed of what it passes.
    fn screen(&mut self, span: &Span<'_>, centre: impl FnOnce() -> Path, radius: f64) {
        let (start, bodies) = (span.start().seconds(), span.bodies());
        let [from, to] = self.outlying.1;
        let within = |time: f64| (time - from) * (to - time) >= 0.0 && from != to;
        if within(start) && within(start + span.duration()) {
            return;
        }
        let (centre, horizon) = (centre(), span.stride());
        let reach = |index: usize| {
            let path = span.path(index) - centre;
            let ends = [0.0, span.duration()].map(|seconds| path.at(seconds));
            ends.map(|(x, v)| [x.length(), 2.0 * v.length() * horizon.abs()])
        };
        let massive: Vec<_> = (0..bodies.massive()).map(reach).collect();
        let travels = massive.iter().flatten().map(|end| end[1]);
        let gain = travels.fold(0.0, f64::max);
        let massless = (bodies.massive()..bodies.len()).map(reach);
        let near = |(ends, &id): ([[f64; 2]; 2], _)| {
            let near = ends.iter().any(|end| end[0] + end[1] + gain >= radius);
            near.then_some(id)
        };
        let reaches = massive.into_iter().chain(massless);
        let ids = reaches.zip(bodies.ids()).filter_map(near);
        let ids = ids.filter(|id| !self.escaped.contains(id)).collect();
        self.outlying = (ids, [start, start + horizon]);
    }

    /// The bodies that pass `radius` for the first time, each with its seconds into the span.
    fn escapes(&mut self, span: &Span<'_>, radius: f64) -> Vec<(f64, Event)> {
        let centre = LazyCell::new(|| span.barycentre());
        self.screen(span, || *centre, radius);
        if self.outlying.0.is_empty() {
            return Vec::new();
        }
        let (bodies, duration, centre) = (span.bodies(), span.duration(), *centre);
        let mut found = Vec::new();
        for index in self.outlying.0.iter().filter_map(|&id| span.index_of(id)) {
            let path = span.path(index) - centre;
            let distance = |seconds| path.at(seconds).0.length();
            let falling = |seconds: f64| {
                let (position, velocity) = path.at(seconds);
                position.dot(velocity) * duration < 0.0
            };
            // One that turns back within the span is farthest where it does.
            let farthest = match (falling(0.0), falling(duration)) {
                (false, true) => first_moment(duration, falling),
                _ => duration,
            };
            if distance(farthest) >= radius && self.escaped.insert(bodies.ids()[index]) {
                let seconds = first_moment(farthest, |seconds| distance(seconds) >= radius);
                found.push((
                    seconds,
                    Event {
                        kind: Kind::Escape,
                        time: (span.start() + seconds).seconds(),
                        bodies: vec![bodies.name(index).into_owned()],
                        distance: Some(distance(seconds)),
                        speed: path.at(seconds).1.length(),
                    },
                ));
            }
        }
        found
    }

    fn examine(&mut self, span: &Span<'_>) -> ControlFlow<f64> {
        let mut found = self
            .escape_radius
            .map_or(Vec::new(), |radius| self.escapes(span, radius));
        for approach in &mut self.approaches {
            found.extend(approach.within(span).map(|closest| {
                let names = closest
                    .indices
                    .map(|index| span.bodies().name(index).into_owned());
                (
                    closest.seconds,
                    Event {
                        kind: Kind::Approach,
                        time: (span.start() + closest.seconds).seconds(),
                        bodies: names.into(),
                        distance: Some(closest.distance),
                        speed: closest.speed,
                    },
                )
            }));
        }
        found.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
        for (seconds, event) in found {
            let escape = event.kind == Kind::Escape;
            self.list.push(event);
            if escape && self.stops_on(Stop::Escape) {
                return ControlFlow::Break(seconds);
            }
        }
        ControlFlow::Continue(())
    }
}

/// Those that cannot escape because they have. A run that stopped at an escape starts on the radius,
/// to within the error of a path.
fn already_beyond(bodies: &Bodies, radius: f64) -> BTreeSet<BodyId> {
    let (centre, _) = bodies.barycentre();
    let beyond =
        |&index: &usize| bodies.positions().get(index).distance(centre) > (1.0 - 1e-8) * radius;
    (0..bodies.len())
        .filter(beyond)
        .map(|index| bodies.ids()[index])
        .collect()
}

impl Watcher for Events {
    #[inline]
    fn moved(&mut self, span: &Span<'_>) -> ControlFlow<f64> {
        if self.approaches.is_empty() && self.escape_radius.is_none() {
            return ControlFlow::Continue(());
        }
        self.examine(span)
    }

    fn collided(&mut self, time: Time, impact: &Impact) -> ControlFlow<()> {
        self.bounces += u64::from(!impact.merged);
        if impact.merged || self.bounces <= MOST_BOUNCES {
            self.list.push(Event {
                kind: if impact.merged {
                    Kind::Merge
                } else {
                    Kind::Bounce
                },
                time: time.seconds(),
                bodies: impact.names.to_vec(),
                distance: None,
                speed: impact.speed,
            });
        }
        if self.stops_on(Stop::Collision) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
