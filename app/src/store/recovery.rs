//! Where each window keeps its unsaved work, and finding what a window that is gone has left.
//!
//! A window holds a lock on a file beside its autosave. The system releases the lock however the
//! process ends, so an autosave whose lock can be taken has no owner.

use std::cmp::Reverse;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow};
use universe_engine::Scene;

use super::{Store, make_folder, put_aside};

/// The right to one autosave file.
#[derive(Debug)]
pub(super) struct Slot {
    pub path: PathBuf,
    _lock: File,
}

impl Slot {
    pub fn create(store: &Store) -> Result<Self> {
        make_folder(&store.autosaves)?;
        let create = || -> Result<Self> {
            let file = tempfile::Builder::new()
                .prefix("scene-")
                .suffix(".lock")
                .tempfile_in(&store.autosaves)?;
            file.as_file().lock()?;
            let (lock, path) = file.keep()?;
            Ok(Self {
                path: path.with_extension("json"),
                _lock: lock,
            })
        };
        create().with_context(|| {
            format!(
                "{}: cannot keep unsaved work there",
                store.autosaves.display()
            )
        })
    }

    /// `None` if a running window has it.
    fn claim(path: PathBuf) -> Option<Self> {
        let lock = File::options()
            .create(true)
            .append(true)
            .open(path.with_extension("lock"))
            .ok()?;
        lock.try_lock().ok()?;
        Some(Self { path, _lock: lock })
    }

    pub fn clear(&self) -> Result<()> {
        match std::fs::remove_file(&self.path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
            result => result.with_context(|| format!("{}: cannot remove it", self.path.display())),
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if !self.path.exists() {
            // One that stays behind is an empty file, which nothing reads.
            std::fs::remove_file(self.path.with_extension("lock")).ok();
        }
    }
}

/// Unsaved work from an earlier run. While this exists no other window offers it, and if it is
/// simply dropped it is offered again at the next start.
#[derive(Debug)]
pub struct Recovery {
    slot: Slot,
    /// When it was written.
    pub written: SystemTime,
    /// The scene's title, which may be empty.
    pub title: String,
}

impl Store {
    /// The work that closed or crashed windows have left, newest first.
    pub fn recoveries(&self) -> Vec<Recovery> {
        self.sweep();
        let entries = std::fs::read_dir(&self.autosaves)
            .into_iter()
            .flatten()
            .flatten();
        let paths = entries
            .map(|entry| entry.path())
            .filter(|path| path.extension() == Some("json".as_ref()));
        let recover = |slot: Slot| {
            Some(Recovery {
                written: slot.path.metadata().ok()?.modified().ok()?,
                title: title(&slot.path).unwrap_or_default(),
                slot,
            })
        };
        let mut found: Vec<Recovery> = paths.filter_map(Slot::claim).filter_map(recover).collect();
        found.sort_by_key(|recovery| Reverse(recovery.written));
        found
    }

    /// Removes the locks of crashed windows that had no unsaved work.
    fn sweep(&self) {
        /// A newer lock may be one that a starting window has made and not yet taken.
        const SETTLED: Duration = Duration::from_secs(60);
        for entry in std::fs::read_dir(&self.autosaves)
            .into_iter()
            .flatten()
            .flatten()
        {
            let modified = entry.metadata().and_then(|metadata| metadata.modified());
            let old = modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SETTLED));
            let work = entry.path().with_extension("json");
            if old && entry.path().extension() == Some("lock".as_ref()) && !work.exists() {
                drop(Slot::claim(work));
            }
        }
    }
}

fn title(path: &Path) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Titled {
        title: String,
    }
    let Titled { title } = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
    Some(title)
}

impl Recovery {
    /// Its file, which is an ordinary scene file.
    pub fn path(&self) -> &Path {
        &self.slot.path
    }

    /// Reads it. A damaged file is moved aside, and the error says where to.
    pub fn scene(&self) -> Result<Scene> {
        let shown = self.path().display();
        let bytes =
            std::fs::read(self.path()).with_context(|| format!("{shown}: cannot read it"))?;
        Scene::parse(&bytes).map_err(|error| {
            anyhow!(
                "{shown}: {error}; it cannot be restored{}",
                put_aside(self.path())
            )
        })
    }

    /// Deletes it.
    pub fn discard(self) -> Result<()> {
        self.slot.clear()
    }
}
