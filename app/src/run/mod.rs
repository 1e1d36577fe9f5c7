//! `universe-sim run`: integrates a scene with no window, and reports on it.

mod checkpoint;
mod ending;
mod events;
mod options;
mod progress;
mod record;
mod summary;
mod track;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use universe_engine::{Date, Deadline, Scene, Time, World};

use crate::files::{self, Output};
use crate::signals::{self, tell};
use checkpoint::{Checkpoint, Role};
use events::Events;
pub use options::Options;
use progress::Progress;
use record::{Extent, Leavings, Places, Record};
use track::Track;

/// A run that is under way.
struct Run<'a> {
    options: &'a Options,
    checkpoint: Checkpoint,
    scene: Scene,
    world: World,
    extent: Extent,
    leavings: Leavings,
    events: Events,
    track: Option<Track>,
}

impl Options {
    /// Does the run, or what is left of it. One that fails or is interrupted still writes its
    /// files, at the state reached, but over none that it did not write.
    pub fn run(&self) -> Result<()> {
        self.setup.machine.start_threads()?;
        let out = self.out.as_deref().map(Output::create).transpose()?;
        let mut run = Run::begin(self)?;
        let interrupt = run.world.interrupt().clone();
        signals::defer(move || interrupt.raise());
        let result = run.integrate();
        run.end(out, result)
    }

    /// The time to run to, from `start` in a scene that has its time zero at `epoch`.
    fn end(&self, start: f64, epoch: Option<Date>) -> Result<f64> {
        match (self.duration, self.until) {
            (Some(duration), _) => Ok(start + duration.0),
            (None, until) => until
                .zip(epoch)
                .map(|(until, epoch)| until.since(epoch))
                .ok_or_else(|| {
                    anyhow!(
                        "--until: {} has no date; use --for, or give it a \"date\"",
                        self.scene.display()
                    )
                }),
        }
    }
}

impl<'a> Run<'a> {
    /// From the checkpoint if this run has one, and otherwise from the scene.
    fn begin(options: &'a Options) -> Result<Self> {
        let mut checkpoint = Checkpoint::new(options)?;
        let reaches = |record: &Record| {
            let (start, time) = (record.extent.start, record.time);
            let end = options.end(start, record.epoch);
            end.is_ok_and(|end| (start.min(end)..=start.max(end)).contains(&time))
        };
        let Some((path, record)) = checkpoint.earlier(options, reaches)? else {
            return Self::afresh(options, checkpoint);
        };
        let shown = path.display();
        let scene = files::open_scene(&path)?;
        let world = scene.build(options.setup.machine.backend());
        let world = world.map_err(|error| error.at(&shown))?;
        let end = options.end(record.extent.start, world.epoch())?;
        let extent = Extent {
            end,
            ..record.extent
        };
        let (places, progress) = (Places::of(world.bodies()), record.progress());
        let track = Track::resume(
            options,
            &record.leavings.tag,
            record.track.as_ref(),
            extent,
            &places,
        )
        .with_context(|| format!("cannot go on from {shown}"))?;
        tell(format_args!(
            "going on from {shown}, which holds {progress}; to start afresh, delete it"
        ));
        Ok(Self {
            options,
            events: Events::resume(options, record.events, &places),
            checkpoint,
            scene,
            world,
            extent,
            leavings: record.leavings,
            track,
        })
    }

    fn afresh(options: &'a Options, checkpoint: Checkpoint) -> Result<Self> {
        let (scene, mut world) = options.setup.load(&options.scene)?;
        let source = Some(files::resolve(&options.scene));
        let loss = match scene.report {
            Some(_) => "is the file being imported",
            None => "is no saved run, and would lose all that is written in it but the last state",
        };
        for (flag, path) in [
            ("--out", &options.out),
            ("--checkpoint", &options.checkpoint),
        ] {
            ensure!(
                scene.is_saved() || path.as_deref().map(files::resolve) != source,
                "{flag} would overwrite {}, which {loss}; give another name",
                options.scene.display()
            );
        }
        options.setup.spawn_into(&scene, &mut world)?;
        let start = world.time().seconds();
        let extent = Extent {
            start,
            end: options.end(start, world.epoch())?,
            steps_before: world.steps(),
            wall_seconds: 0.0,
        };
        let mut run = Self {
            options,
            events: Events::new(options, world.bodies())?,
            track: Track::new(options, &checkpoint.tag, world.bodies(), extent)?,
            leavings: Leavings {
                tag: checkpoint.tag.clone(),
                out: None,
            },
            checkpoint,
            scene,
            world,
            extent,
        };
        // Loading may have been long, and a disk that is too small shows now.
        if run.checkpoint.role == Role::Asked {
            run.keep()?;
        }
        Ok(run)
    }

    /// Moves the world to the end, unless an event stops it first, pausing for each row of the
    /// track and each checkpoint.
    fn integrate(&mut self) -> Result<()> {
        let Extent { start, end, .. } = self.extent;
        let mut progress = Progress::new([start, end], self.world.time())?;
        // Opening the books is part of setting up, not of the steps that are timed.
        self.world.open_books();
        let every = self.options.checkpoint_every;
        let least = every.map_or(progress::INTERVAL, |every| every.min(progress::INTERVAL));
        let mut warned = false;
        loop {
            let began = Instant::now();
            let deadline = Deadline::after(self.checkpoint.due_in().max(least));
            let ended = self.advance(deadline, &mut progress);
            self.extent.wall_seconds += began.elapsed().as_secs_f64();
            if ended? {
                return Ok(());
            }
            // The last checkpoint stands, and the disk may have room for the next.
            if self.checkpoint.due_in().is_zero()
                && let Err(error) = self.keep()
                && (self.checkpoint.role == Role::Asked || !std::mem::replace(&mut warned, true))
            {
                (progress.bar).suspend(|| tell(format_args!("warning: {error:#}")));
            }
        }
    }

    /// Goes on until `deadline`, and returns whether the run has ended.
    fn advance(&mut self, mut deadline: Deadline, progress: &mut Progress) -> Result<bool> {
        let Extent { start, end, .. } = self.extent;
        loop {
            // In full precision, or a step that ends a hair before a row would stand in for it
            // whenever the deadline fell there.
            let now = self.world.time();
            let reached =
                |time: f64| time == start || (Time::from(time) - now) * (end - start) <= 0.0;
            let due = self.track.as_ref().and_then(Track::due);
            if let Some(track) = self.track.as_mut().filter(|_| due.is_some_and(reached)) {
                track.write(&self.world)?;
            } else if reached(end) || self.events.stopped().is_some() {
                return Ok(true);
            } else if deadline.has_passed() {
                return Ok(false);
            } else {
                let watchers = &mut (&mut self.events, &mut (&mut *progress, &mut deadline));
                self.world.advance(due.unwrap_or(end).into(), watchers)?;
            }
            self.world.interrupt().check()?;
        }
    }

    /// Writes a checkpoint on the way.
    fn keep(&mut self) -> Result<()> {
        let (began, path) = (Instant::now(), self.checkpoint.running().to_owned());
        let kept = self.record().and_then(|record| self.save(&path, &record));
        self.checkpoint.written_since(began);
        kept
    }

    fn record(&mut self) -> Result<Record> {
        let places = Places::of(self.world.bodies());
        let track = self
            .track
            .as_mut()
            .map(|track| track.save(&self.world, &places));
        Ok(self.record_with(track.transpose()?, &places))
    }

    fn record_with(&self, track: Option<track::Saved>, places: &Places) -> Record {
        Record {
            identity: self.checkpoint.identity.clone(),
            extent: self.extent,
            epoch: self.world.epoch(),
            time: self.world.time().seconds(),
            delivered: false,
            leavings: self.leavings.clone(),
            events: self.events.save(places),
            track,
        }
    }

    /// Writes the world as a scene, with `record` in it.
    fn save(&mut self, path: &Path, record: &Record) -> Result<()> {
        let mut scene = self.scene.with_state_of(&mut self.world);
        scene.run = Some(serde_json::value::to_raw_value(record)?);
        Output::create(path)?.fill(|out| scene.write(out))
    }
}
