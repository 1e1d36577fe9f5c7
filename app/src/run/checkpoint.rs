//! Where a run keeps its progress, when, and whether it goes on from what it finds there.
//!
//! The place is `--checkpoint`, or else `--out FILE.json`, or else a name made from the command.
//! So the same command always looks in the same place, and nothing else is needed to go on. `--out`
//! is written only when the run stops; as it goes, the made name stands in for it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::Options;
use super::record::{Identity, Record, quote};
use crate::files::{self, Output};
use crate::signals::tell;

/// Unless a flag says, the least time between two checkpoints,
const LEAST_REST: Duration = Duration::from_secs(30);
/// and the least in units of the time that the last one took.
const REST_PER_WRITE: u32 = 50;

/// Why a file is the place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// `--checkpoint`, which is written as the run goes.
    Asked,
    /// `--out`, which holds a record only while the run is unfinished.
    Out,
    /// The program's own, which goes once the run has ended.
    Rescue,
}

pub(super) struct Checkpoint {
    pub path: PathBuf,
    pub role: Role,
    pub identity: Identity,
    /// The name that a rescue has, in any folder.
    pub rescue: PathBuf,
    /// The letters in it.
    pub tag: String,
    /// Those to take if a run that has gone farther has these.
    spare_tag: String,
    /// Whether `path` held this run when it began.
    held: bool,
    /// Whether a file named `rescue` can only be this run's.
    owns_rescue: bool,
    every: Option<Duration>,
    rest: Duration,
    written: Instant,
}

impl Checkpoint {
    pub fn new(options: &Options) -> Result<Self> {
        let identity = Identity::of(options);
        let [tag, spare_tag] = identity.tags();
        let rescue = rescue_name(options, &tag);
        let (path, role) = match (options.checkpoint.as_deref(), options.out_scene_file()) {
            (Some(path), _) => {
                Output::create(path)?;
                (path, Role::Asked)
            }
            (_, Some(out)) => (out, Role::Out),
            _ => (&*rescue, Role::Rescue),
        };
        Ok(Self {
            path: path.into(),
            role,
            identity,
            rescue,
            tag,
            spare_tag,
            held: false,
            owns_rescue: role != Role::Asked,
            every: options.checkpoint_every,
            rest: options.checkpoint_every.unwrap_or(LEAST_REST),
            written: Instant::now(),
        })
    }

    /// The file and the record to go on from, if this run has been begun before. `reaches` tells
    /// whether a record's time lies on the way to this run's end.
    pub fn earlier(
        &mut self,
        options: &Options,
        reaches: impl Fn(&Record) -> bool,
    ) -> Result<Option<(PathBuf, Record)>> {
        let named = match self.role {
            Role::Rescue => None,
            _ => self.in_named_file(options, &reaches)?,
        };
        self.held = named.is_some();
        if self.role == Role::Asked && self.path.exists() {
            return Ok(named);
        }
        if rescue_name(options, &self.spare_tag).exists() {
            self.take_spare_tag(options);
        }
        let rescued = Record::read(&self.rescue).filter(|it| it.identity.is_repeatable());
        match rescued {
            Some(record) if reaches(&record) => {
                self.owns_rescue = true;
                return Ok(Some((self.rescue.clone(), record)));
            }
            Some(record) => {
                let (shown, progress) = (self.rescue.display(), record.progress());
                tell(format_args!(
                    "note: {shown} holds {progress}, which is not on the way to this run's end, so it is left as it is"
                ));
                self.take_spare_tag(options);
            }
            None => {}
        }
        Ok(named)
    }

    fn take_spare_tag(&mut self, options: &Options) {
        self.tag.clone_from(&self.spare_tag);
        self.rescue = rescue_name(options, &self.tag);
        if self.role == Role::Rescue {
            self.path.clone_from(&self.rescue);
        }
    }

    /// What `--checkpoint` or `--out` holds of this run.
    fn in_named_file(
        &mut self,
        options: &Options,
        reaches: impl Fn(&Record) -> bool,
    ) -> Result<Option<(PathBuf, Record)>> {
        let (shown, ours) = (self.path.display(), &self.identity);
        if !self.path.exists() {
            // `--checkpoint` may have been added to a run that was stopped without it.
            let is_ours = |(_, record): &(PathBuf, Record)| {
                let theirs = &record.identity;
                ours.has_flags_of(theirs) && ours.has_scene_of(theirs) && reaches(record)
            };
            let out = options.out_scene_file();
            return Ok(out
                .and_then(|out| Some((out.into(), Record::read(out)?)))
                .filter(is_ours));
        }
        let is_scene = files::resolve(&self.path) == files::resolve(&options.scene);
        let Some(record) = Record::read(&self.path) else {
            let is_out =
                options.out.as_deref().map(files::resolve) == Some(files::resolve(&self.path));
            let is_empty = self.path.metadata().is_ok_and(|about| about.len() == 0);
            if self.role == Role::Asked && !(is_scene || is_out || is_empty) {
                bail!("{shown}: exists, and is no checkpoint; delete it, or name another file");
            }
            return Ok(None);
        };
        let theirs = &record.identity;
        if is_scene {
            // Its state is the start of any other run, so nothing is lost.
            let again = ours.command == theirs.command && ours.is_repeatable() && !record.is_over();
            return Ok(again.then_some((self.path.clone(), record)));
        }
        let difference = if !ours.has_flags_of(theirs) {
            "that had other flags"
        } else if !ours.is_repeatable() {
            "whose scene or track was a pipe"
        } else if !ours.has_scene_of(theirs) {
            "whose scene has changed since"
        } else if !reaches(&record) {
            "that has passed this one's end"
        } else {
            return Ok(Some((self.path.clone(), record)));
        };
        let found = format!("{shown} holds {} of a run {difference}", record.progress());
        if self.role == Role::Asked && !record.delivered {
            let way = match ours.has_flags_of(theirs) && !ours.has_scene_of(theirs) {
                true => as_a_scene(&self.path, &record),
                false => way_on(&self.path, &record),
            };
            bail!("{found}; to start afresh, delete it or name another file; to go on: {way}");
        }
        tell(format_args!("note: {found}; this run will replace it"));
        if self.role == Role::Out && ours.has_flags_of(theirs) && ours.has_scene_of(theirs) {
            // Until then, the track of that run must stay as well.
            self.take_spare_tag(options);
        }
        Ok(None)
    }

    /// How long it is until one is to be written.
    pub fn due_in(&self) -> Duration {
        self.rest.saturating_sub(self.written.elapsed())
    }

    /// The file that is written as the run goes.
    pub fn running(&self) -> &Path {
        match self.role {
            Role::Asked => &self.path,
            Role::Out | Role::Rescue => &self.rescue,
        }
    }

    /// For a run that has not reached its end: gives up an `--out` that holds something else.
    pub fn spare_out(&mut self) {
        if self.role == Role::Out && !self.held && files::is_filled(&self.path) {
            (self.role, self.path) = (Role::Rescue, self.rescue.clone());
        }
    }

    /// Removes the rescue, if there is one, once something newer has been written.
    pub fn drop_rescue(&self) {
        if self.owns_rescue {
            std::fs::remove_file(&self.rescue).ok();
        }
    }

    /// Notes a write that has just ended.
    pub fn written_since(&mut self, began: Instant) {
        self.written = Instant::now();
        let sparing = LEAST_REST.max(began.elapsed() * REST_PER_WRITE);
        self.rest = self.every.unwrap_or(sparing);
    }
}

fn rescue_name(options: &Options, tag: &str) -> PathBuf {
    let stem = options.scene.file_stem().unwrap_or_default().display();
    format!("{stem}-{tag}.checkpoint.json").into()
}

/// The command that goes on from `record`, in the file where its own run keeps it.
pub(super) fn way_on(path: &Path, record: &Record) -> String {
    match record.identity.is_repeatable() {
        true => record.identity.command.clone(),
        false => as_a_scene(path, record),
    }
}

/// The command that takes a checkpoint to its run's end, without that run's events and track.
pub(super) fn as_a_scene(path: &Path, record: &Record) -> String {
    let (path, left) = (
        quote(&path.to_string_lossy()),
        record.extent.end - record.time,
    );
    format!("universe-sim run {path} --for={left} --out {path}")
}
