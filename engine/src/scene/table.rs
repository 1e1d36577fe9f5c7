//! States as CSV: SI, in the scene's order, with digits enough to read back exactly.

use std::io;

use crate::Bodies;
use crate::orbit::{self, Orbit};

const STATE: [&str; 8] = ["name", "mass", "x", "y", "z", "vx", "vy", "vz"];
const ELEMENTS: [&str; 10] = [
    "around",
    "a",
    "q",
    "e",
    "i",
    "node",
    "peri",
    "true_anomaly",
    "mean_anomaly",
    "period",
];

/// Which columns a table has, beyond `name,mass,x,y,z,vx,vy,vz`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Columns {
    /// Seconds since the scene's start, in front.
    pub time: bool,
    /// What each body orbits and its elements, with angles in degrees, behind. A cell that has no
    /// value, such as a hyperbola's period, is empty.
    pub elements: bool,
}

/// Writes the rows of one table.
pub struct Table<W: io::Write> {
    writer: csv::Writer<W>,
    columns: Columns,
}

impl<W: io::Write> Table<W> {
    /// Writes the header.
    pub fn new(out: W, columns: Columns) -> io::Result<Self> {
        let mut writer = csv::WriterBuilder::new()
            .has_headers(false)
            .from_writer(out);
        let time = columns.time.then_some("time");
        let elements = columns.elements.then_some(ELEMENTS).into_iter().flatten();
        writer.write_record(time.into_iter().chain(STATE).chain(elements))?;
        Ok(Self { writer, columns })
    }

    /// Writes the body at `index`. With an `origin`, its state and its orbit are relative to the
    /// body at that index.
    pub fn row(
        &mut self,
        time: f64,
        bodies: &Bodies,
        index: usize,
        origin: Option<usize>,
    ) -> io::Result<()> {
        let relative = |vectors: &crate::Vectors| match origin {
            Some(origin) => vectors.get(index) - vectors.get(origin),
            None => vectors.get(index),
        };
        let time = &[time][..usize::from(self.columns.time)];
        let state = (
            time,
            bodies.name(index),
            bodies.masses()[index],
            relative(bodies.positions()).to_array(),
            relative(bodies.velocities()).to_array(),
        );
        let orbit = self.columns.elements.then(|| match origin {
            Some(origin) => orbit_cells(bodies, Orbit::about(bodies, index, vec![origin])),
            None => orbit_cells(bodies, Orbit::of(bodies, index)),
        });
        Ok(self.writer.serialize((state, orbit.as_slice()))?)
    }

    /// Flushes the table, and hands back what it was written to.
    pub fn finish(self) -> io::Result<W> {
        self.writer
            .into_inner()
            .map_err(csv::IntoInnerError::into_error)
    }
}

fn orbit_cells(bodies: &Bodies, orbit: Option<Orbit>) -> (String, [Option<f64>; 9]) {
    let Some(orbit) = orbit else {
        return Default::default();
    };
    let mut around = orbit.around.clone();
    around.sort_unstable();
    let names: Vec<_> = around.iter().map(|&index| bodies.name(index)).collect();
    let elements = orbit.elements();
    let cells = [
        orbit.semi_major_axis(),
        elements.q,
        elements.e,
        elements.i.to_degrees(),
        elements.node.to_degrees(),
        elements.peri.to_degrees(),
        elements.true_anomaly.to_degrees(),
        orbit::mean_anomaly(elements.e, elements.true_anomaly).to_degrees(),
        orbit.period().unwrap_or(f64::NAN),
    ];
    (
        names.join("+"),
        cells.map(|cell| cell.is_finite().then_some(cell)),
    )
}
