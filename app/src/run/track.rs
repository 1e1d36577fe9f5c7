//! `--track`: the bodies' states at even intervals, as CSV.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use universe_engine::scene::table::{Columns, Table};
use universe_engine::{BodyId, World};

use super::Options;
use crate::files::{Output, cannot_write};

/// More rows than any disk holds mean a slip in `--every`.
const MOST_ROWS: f64 = 1e10;

pub(super) struct Track {
    path: PathBuf,
    table: Table<Output>,
    bodies: Vec<BodyId>,
    origin: Option<BodyId>,
    start: f64,
    end: f64,
    /// Signed like the run.
    every: f64,
    written: u64,
}

impl Track {
    pub fn new(options: &Options, world: &World, end: f64) -> Result<Option<Self>> {
        let Some((path, every)) = options.track.clone().zip(options.every) else {
            return Ok(None);
        };
        let store = world.bodies();
        let id = |flag, name: &String| {
            store
                .find(name)
                .map(|index| store.ids()[index])
                .map_err(|e| e.at(flag))
        };
        let bodies = match options.bodies.is_empty() {
            true => store
                .scene_order()
                .iter()
                .map(|&index| store.ids()[index])
                .collect(),
            false => options
                .bodies
                .iter()
                .map(|name| id("--bodies", name))
                .collect::<Result<Vec<_>, _>>()?,
        };
        let origin = options
            .relative_to
            .as_ref()
            .map(|name| id("--relative-to", name))
            .transpose()?;
        let start = world.time().seconds();
        let rows = ((end - start) / every.0).abs() * bodies.len().max(1) as f64;
        ensure!(
            rows < MOST_ROWS,
            "--every: {every} would make {rows:.0e} rows; use a longer one"
        );
        let columns = Columns {
            time: true,
            elements: options.elements,
        };
        let table = Table::new(Output::create(&path)?, columns)
            .map_err(|error| cannot_write(&path, &error))?;
        let every = every.0.copysign(end - start);
        Ok(Some(Self {
            path,
            table,
            bodies,
            origin,
            start,
            end,
            every,
            written: 0,
        }))
    }

    /// The time of the next row, if it falls within the run.
    pub fn due(&self) -> Option<f64> {
        let (row, rows) = (self.written as f64, (self.end - self.start) / self.every);
        // A run of a whole number of intervals ends on a row, however the division rounds.
        if (row - rows).abs() < 1e-9 && row > 0.0 {
            Some(self.end)
        } else {
            (row <= rows).then_some(self.start + row * self.every)
        }
    }

    /// Writes the rows that are due. A body that has been absorbed has none.
    pub fn write(&mut self, world: &World) -> Result<()> {
        let (bodies, time) = (world.bodies(), world.time().seconds());
        let origin = self.origin.and_then(|id| bodies.index_of(world.heir(id)?));
        for index in self.bodies.iter().filter_map(|&id| bodies.index_of(id)) {
            self.table
                .row(time, bodies, index, origin)
                .map_err(|error| cannot_write(&self.path, &error))?;
        }
        self.written += 1;
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.table
            .finish()
            .map_err(|error| cannot_write(&self.path, &error))?
            .finish()
    }
}
