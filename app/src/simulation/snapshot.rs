//! What the simulation shows of itself: one consistent moment, which never changes.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::DVec3;
use universe_engine::{Backend, Balance, Bodies, BodyId, Date, Merge, Physics, Plan, Scene, Time};

use super::books::Books;
use super::trails::Trails;
use super::travel::Budget;
use super::{
    Cast, DriftPoint, Edition, Eye, Forecast, Origin, Reference, Series, Simulation, TrailPoint,
    TrailSettings,
};

const MOST_MERGES: usize = 200;

/// Everything that drawing and the panels need.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The scene as it was loaded.
    pub scene: Arc<Scene>,
    /// Where that came from.
    pub origin: Origin,
    /// Rises with each load, after which old ids mean nothing.
    pub loads: u64,
    /// Rises whenever the bodies may have changed.
    pub revision: u64,
    /// The bodies.
    pub bodies: Arc<Bodies>,
    /// Which of them stand out, and which are the crowd.
    pub cast: Arc<Cast>,
    /// Their centre of mass, and its velocity.
    pub barycentre: (DVec3, DVec3),
    /// G times their whole mass.
    pub gm: f64,
    /// Since the scene's start.
    pub time: Time,
    /// The date at time zero, if the scene has one.
    pub epoch: Option<Date>,
    /// The date now.
    pub date: Option<Date>,
    /// The settings as they were given.
    pub physics: Physics,
    /// The methods in use.
    pub plan: Plan,
    /// The instruction set in use.
    pub backend: Backend,
    /// How many steps the integrator has taken.
    pub steps: u64,
    /// The length of the last one, in seconds.
    pub last_step: f64,
    /// Whether time stands still.
    pub paused: bool,
    /// Whether it plays backwards.
    pub reversed: bool,
    /// The simulated seconds a second that were asked for.
    pub time_scale: f64,
    /// Those that are reached.
    pub achieved: f64,
    /// Why that is less, if it is.
    pub slow: Option<String>,
    /// The books. In a large scene they may be a few steps old, and are zero while `drift` is empty.
    pub balance: Balance,
    /// The drift at recent snapshots, oldest first.
    pub drift: Arc<VecDeque<DriftPoint>>,
    /// The latest merges, oldest first.
    pub merges: Vec<Merge>,
    /// How many there have been in all.
    pub merge_count: usize,
    /// How far to trust this run, a sentence each.
    pub notices: Vec<String>,
    /// What it lacks of the real sky, once that tells: a sentence each.
    pub omissions: Vec<String>,
    /// The last refusal, breakdown or failed load.
    pub problem: Option<Numbered<String>>,
    /// The length and the sampling of the trails.
    pub trail_settings: TrailSettings,
    /// What can be scrubbed through.
    pub timeline: Timeline,
    /// A replay, a run or a load that is under way.
    pub progress: Option<Progress>,
    /// What undo would take back, such as `delete Mars`.
    pub undo: Option<String>,
    /// What redo would do again.
    pub redo: Option<String>,
    /// Names the edits that have been made.
    pub edition: Edition,
    /// Whether they, or the view's keyframes, are in no file.
    pub unsaved: bool,
    /// Numbers the last change to the keyframes, while they are in no file.
    pub view_edit: Option<u64>,
    /// The latest forecast.
    pub forecast: Option<Arc<Forecast>>,
    /// The series that are being recorded.
    pub series: Vec<Series>,
    heirs: Arc<BTreeMap<BodyId, BodyId>>,
    trails: Trails,
}

/// Something that happened once. It stays in later snapshots, so a new one is told by its number.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbered<T> {
    /// Rises with each event.
    pub serial: u64,
    /// What happened.
    pub value: T,
}

/// The moments that history can return to.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    /// The earliest.
    pub start: Time,
    /// The latest.
    pub end: Time,
    /// When each edit was made, in seconds.
    pub edits: Vec<f64>,
    /// About the memory that its checkpoints hold.
    pub bytes: usize,
}

/// Work that the user is waiting for, and can cancel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// A word for it.
    pub label: &'static str,
    /// From 0 to 1, if that is known.
    pub fraction: Option<f64>,
}

impl Snapshot {
    /// The body that `id` has become: itself, or what absorbed it. `None` once that is gone.
    pub fn heir(&self, mut id: BodyId) -> Option<BodyId> {
        while let Some(&survivor) = self.heirs.get(&id) {
            id = survivor;
        }
        self.bodies.index_of(id).map(|_| id)
    }

    /// The bodies that have a trail.
    pub fn trailed(&self) -> impl Iterator<Item = BodyId> {
        self.trails.ids()
    }

    /// A body's trail as a smooth line, oldest point first, ending exactly at the body.
    pub fn trail(&self, id: BodyId, reference: Reference) -> Vec<TrailPoint> {
        self.trail_seen(id, reference, None)
    }

    /// The same, divided further wherever `eye` is near enough to see it leave the true path.
    pub fn trail_seen(
        &self,
        id: BodyId,
        reference: Reference,
        eye: Option<Eye>,
    ) -> Vec<TrailPoint> {
        self.trails.behind(id, reference, &self.bodies, eye)
    }

    /// The forecast's path from now on. If there is an impact, the last point is its place.
    pub fn forecast_path(&self, reference: Reference) -> Vec<TrailPoint> {
        self.forecast_path_seen(reference, None)
    }

    /// The same, divided further near `eye`.
    pub fn forecast_path_seen(&self, reference: Reference, eye: Option<Eye>) -> Vec<TrailPoint> {
        let Some((forecast, body)) = self
            .forecast
            .as_ref()
            .and_then(|forecast| Some((forecast, forecast.body?)))
        else {
            return Vec::new();
        };
        // A throw has yet to begin, however old its forecast is.
        let since = match forecast.aim {
            super::Aim::Body(_) => self.time.seconds(),
            _ => forecast.from,
        };
        forecast
            .trails
            .ahead(body, since, reference, &self.bodies, eye)
    }
}

impl Simulation {
    /// The present moment, with the forecast brought up to date first.
    pub fn snapshot(&mut self) -> Snapshot {
        if let Some(task) = self.forecast_task() {
            self.forecast = task
                .run(&Default::default(), Budget::UNLIMITED.time)
                .map(Arc::new);
        }
        // A crowd's first picture does not wait for the sum of its energy.
        if Books::is_slow(&self.cursor.moment) && self.world().steps() > 0 {
            self.books.update(&self.cursor.moment);
        }
        self.glance()
    }

    /// The present moment, with whatever forecast there is.
    pub(super) fn glance(&mut self) -> Snapshot {
        let moment = &self.cursor.moment;
        let (world, merges) = (&moment.world, moment.world.merges());
        let shown = self.shown.get_or_insert_with(|| {
            if !Books::is_slow(moment) {
                self.books.update(moment);
            }
            let (edition, early) = (
                self.story.edition(self.cursor.chapter),
                world.time() < self.story.start(),
            );
            self.copies
                .show(world, (edition, world.bodies().len(), early))
        });
        Snapshot {
            scene: self.scene.clone(),
            origin: self.origin.clone(),
            loads: self.loads,
            revision: self.revision,
            bodies: shown.bodies.clone(),
            cast: shown.cast.clone(),
            barycentre: shown.barycentre,
            gm: shown.gm,
            heirs: shown.heirs.clone(),
            time: world.time(),
            epoch: world.epoch(),
            date: world.date(),
            physics: world.physics().clone(),
            plan: world.plan(),
            backend: world.backend(),
            steps: world.steps(),
            last_step: world.last_step(),
            paused: self.clock.paused,
            reversed: self.reversed,
            time_scale: self.clock.scale(),
            achieved: self.clock.achieved(),
            slow: self.why_slow(),
            balance: self.books.balance,
            drift: self.books.history.clone(),
            merges: merges[merges.len().saturating_sub(MOST_MERGES)..].into(),
            merge_count: merges.len(),
            notices: world.notices(),
            omissions: crate::notices::omissions(world),
            problem: self.problem.clone(),
            trail_settings: self.recording.trails,
            timeline: Timeline {
                start: self.story.extent[0],
                end: self.story.extent[1],
                edits: self.story.edit_times(),
                bytes: self.checkpoints.bytes(),
            },
            progress: self.progress(),
            undo: self.undo.last().map(|bookmark| bookmark.label.clone()),
            redo: self.redo.last().map(|bookmark| bookmark.label.clone()),
            edition: self.story.latest_edition(),
            unsaved: self.is_unsaved(),
            view_edit: self.view_edit,
            forecast: self.forecast.clone(),
            series: moment.series.clone(),
            trails: moment.trails.clone(),
        }
    }

    fn why_slow(&self) -> Option<String> {
        use universe_engine::quantity::Duration;
        if self.clock.paused || self.clock.achieved() > 0.9 * self.clock.scale() {
            return None;
        }
        if (self.time() - self.story.start()) * self.direction() < 0.0 {
            return Some("Each frame is replayed from a checkpoint, so that it is exact.".into());
        }
        let world = self.world();
        let (count, step) = (world.bodies().len(), world.plan().step);
        let cause = match (step, world.last_step()) {
            (Some(step), _) => format!("The step is {}", Duration(step)),
            (None, 0.0) => "Each contact ends a step".into(),
            (None, step) => format!(
                "The tightest orbit or pass needs steps of {}",
                Duration(step)
            ),
        };
        Some(format!(
            "{cause}, and with {count} bodies this machine cannot take enough of them. \
             Time runs slower; accuracy is unchanged."
        ))
    }
}
