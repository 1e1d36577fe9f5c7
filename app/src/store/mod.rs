//! What outlasts a run of the window: settings, recent files and unsaved work.
//!
//! Every file is replaced whole, so two windows can share the folders. Pictures and the self-test
//! make no [`Store`], and so neither read nor write any of it.

mod autosave;
mod recovery;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::Output;
pub use autosave::{Autosave, ViewWriter};
pub use recovery::Recovery;

const MOST_RECENT: usize = 10;

/// A value with a file of its own. With `#[serde(default)]`, a new field needs no new format.
pub trait Stored: Serialize + DeserializeOwned + Default {
    /// The file's name, without `.json`.
    const NAME: &str;
    /// Raised when old files would be misread.
    const FORMAT: u32 = 1;
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: u32,
    value: T,
}

#[derive(Default, Serialize, Deserialize)]
struct Recent(Vec<PathBuf>);

impl Stored for Recent {
    const NAME: &str = "recent";
}

/// The program's folders.
#[derive(Clone, Debug)]
pub struct Store {
    settings: PathBuf,
    autosaves: PathBuf,
}

impl Store {
    /// In this user's usual places, which on Linux follow `XDG_CONFIG_HOME` and `XDG_DATA_HOME`.
    pub fn of_user() -> Result<Self> {
        let folders = directories::ProjectDirs::from("", "", "universe-sim")
            .context("there is no home folder, so settings and unsaved work are not kept")?;
        Ok(Self {
            settings: folders.config_dir().into(),
            autosaves: folders.data_local_dir().join("autosave"),
        })
    }

    /// All within `folder`.
    pub fn at(folder: &Path) -> Self {
        Self {
            settings: folder.into(),
            autosaves: folder.join("autosave"),
        }
    }

    /// The stored value, or else the default. A file that cannot be used is moved aside, and the
    /// second part then says so, for the user.
    pub fn load<T: Stored>(&self) -> (T, Option<String>) {
        let path = self.path::<T>();
        let parsed = match std::fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
            bytes => bytes.map_err(Into::into).and_then(|bytes| parse(&bytes)),
        };
        match parsed {
            Ok(value) => (value, None),
            Err(error) => {
                let fate = put_aside(&path);
                (
                    T::default(),
                    Some(format!(
                        "{}: {error}; the defaults are in use{fate}",
                        path.display()
                    )),
                )
            }
        }
    }

    /// Replaces the stored value.
    pub fn save<T: Stored>(&self, value: &T) -> Result<()> {
        make_folder(&self.settings)?;
        Output::create(&self.path::<T>())?.fill(|out| {
            serde_json::to_writer_pretty(
                &mut *out,
                &Envelope {
                    format: T::FORMAT,
                    value,
                },
            )?;
            writeln!(out)
        })
    }

    /// The files last opened or saved that still exist, newest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        let (Recent(mut paths), problem) = self.load();
        if let Some(problem) = problem {
            log::warn!("{problem}");
        }
        paths.retain(|path| path.is_file());
        paths
    }

    /// Puts `path` first among the recent files, keeping what another window has added.
    pub fn add_recent(&self, path: &Path) -> Result<()> {
        let path = path
            .canonicalize()
            .with_context(|| format!("{}: cannot find it", path.display()))?;
        let mut paths = self.recent();
        paths.retain(|other| *other != path);
        paths.insert(0, path);
        paths.truncate(MOST_RECENT);
        self.save(&Recent(paths))
    }

    fn path<T: Stored>(&self) -> PathBuf {
        self.settings.join(T::NAME).with_extension("json")
    }
}

fn parse<T: Stored>(bytes: &[u8]) -> Result<T> {
    let Envelope::<serde::de::IgnoredAny> { format, .. } = serde_json::from_slice(bytes)?;
    ensure!(
        format == T::FORMAT,
        "this program reads format {}, not {format}",
        T::FORMAT
    );
    Ok(serde_json::from_slice::<Envelope<T>>(bytes)?.value)
}

/// Renames an unusable file, never over another. Returns the end of a sentence that says where to.
fn put_aside(path: &Path) -> String {
    let mut names = (1..1000).map(|number| path.with_extension(format!("kept-{number}")));
    match names.find(|name| !name.exists()) {
        Some(name) if std::fs::rename(path, &name).is_ok() => {
            format!(", and the file is kept as {}", name.display())
        }
        _ => String::new(),
    }
}

fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("{}: cannot make the folder", folder.display()))
}
