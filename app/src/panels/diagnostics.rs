//! The conserved quantities, their drift, the ledger and the merges.

use universe_engine::units::{Dimension, show_number};
use universe_engine::{Drift, Totals};

use super::Panel;
use crate::command::{Command, Document};
use crate::overlay::{Form, Plot, theme};
use crate::session::Side;
use crate::simulation::Command::Reset;

/// The latest merges that are listed.
const LISTED_MERGES: usize = 30;

/// One of the things that gravity conserves.
struct Conserved {
    name: &'static str,
    unit: &'static str,
    /// What its drift is measured against.
    scale: &'static str,
    amount: fn(&Totals) -> f64,
    drift: fn(&Drift) -> f64,
}

const CONSERVED: [Conserved; 3] = [
    Conserved {
        name: "Energy",
        unit: "J",
        scale: "kinetic plus the size of potential energy",
        amount: |totals| totals.energy,
        drift: |drift| drift.energy,
    },
    Conserved {
        name: "Momentum",
        unit: "kg m/s",
        scale: "the sum of m|v|",
        amount: |totals| totals.momentum.length(),
        drift: |drift| drift.momentum,
    },
    Conserved {
        name: "Angular momentum",
        unit: "kg m²/s",
        scale: "the sum of m|r||v|",
        amount: |totals| totals.angular_momentum.length(),
        drift: |drift| drift.angular_momentum,
    },
];

pub(super) struct Diagnostics;

impl Panel for Diagnostics {
    fn title(&self) -> &'static str {
        "Diagnostics"
    }

    fn side(&self) -> Side {
        Side::Left
    }

    fn draw(&mut self, form: &mut Form) {
        let snapshot = form.session.snapshot();
        form.note("Gravity conserves these, so any drift is the integrator's error.");
        form.buttons([Command::from(Document::EulerLesson).guarded(), Reset.into()]);
        if snapshot.drift.is_empty() {
            form.note("They are still being summed.");
        } else {
            for quantity in &CONSERVED {
                quantity.draw(form);
            }
        }
        if !snapshot.omissions.is_empty() {
            form.heading("Left out");
            form.text(theme::WARNING, snapshot.omissions.join("\n"));
        }
        ledger(form);
        merges(form);

        form.heading("Integrator");
        form.value(
            "Steps",
            "Taken since the start.",
            theme::TEXT,
            &snapshot.steps.to_string(),
        );
        form.value(
            "Last step",
            "",
            theme::TEXT,
            &Dimension::Duration.show(snapshot.last_step),
        );
        form.value(
            "SIMD",
            "The instruction set that the kernels use.",
            theme::TEXT,
            &snapshot.backend.to_string(),
        );
    }
}

impl Conserved {
    fn show(&self, totals: &Totals) -> String {
        format!("{} {}", show_number((self.amount)(totals)), self.unit)
    }

    fn draw(&self, form: &mut Form) {
        let snapshot = form.session.snapshot();
        let drift = (self.drift)(&snapshot.balance.drift);
        let color = match drift.abs() {
            ..1e-9 => theme::GOOD,
            ..1e-3 => theme::WARNING,
            _ => theme::ERROR,
        };
        form.heading(self.name);
        form.value(
            "Now",
            "With the terms of every force that is on.",
            theme::TEXT,
            &self.show(&snapshot.balance.current),
        );
        let tip = format!(
            "What the ledger cannot account for, over {}. Rounding alone gives about 1e-16.",
            self.scale
        );
        form.value("Drift", &tip, color, &show_drift(drift));
        let plot = Plot {
            height: 3.0,
            color,
            from_zero: true,
            show: &show_drift,
        };
        form.plot(
            &plot,
            snapshot
                .drift
                .iter()
                .map(|point| (point.time, (self.drift)(&point.drift))),
        );
    }
}

fn show_drift(drift: f64) -> String {
    if drift == 0.0 {
        "0".into()
    } else {
        format!("{drift:.1e}")
    }
}

fn ledger(form: &mut Form) {
    let booked = form.session.snapshot().balance.booked;
    form.heading("Ledger");
    let accounts = [
        (
            "Collisions",
            "Heat, and the spin of merged bodies.",
            booked.collisions,
        ),
        (
            "Binding",
            "The potential energy that merged bodies had in each other's field, and that now binds one body. It is negative.",
            booked.binding,
        ),
        ("Walls", "Taken by the box.", booked.walls),
        (
            "Outside",
            "Taken by fixed bodies, uniform gravity, and the fixed poles of flattened bodies.",
            booked.outside,
        ),
        (
            "Your edits",
            "Taken out by you. What you put in counts as negative.",
            booked.edits,
        ),
    ];
    let mut empty = true;
    for (name, tip, totals) in accounts {
        let amounts = CONSERVED
            .iter()
            .filter(|quantity| (quantity.amount)(&totals) != 0.0);
        let amounts: Vec<String> = amounts.map(|quantity| quantity.show(&totals)).collect();
        if !amounts.is_empty() {
            form.value(name, tip, theme::TEXT, &amounts.join("\n"));
            empty = false;
        }
    }
    if empty {
        form.note("Nothing has left the bodies' motion. Heat, the walls and your edits are booked here, and are not drift.");
    }
}

fn merges(form: &mut Form) {
    let snapshot = form.session.snapshot();
    form.heading(&format!("Merges: {}", snapshot.merge_count));
    for merge in snapshot.merges.iter().rev().take(LISTED_MERGES) {
        form.text(
            theme::TEXT,
            format!("{} into {}", merge.absorbed, merge.survivor),
        );
        let (time, speed) = (
            Dimension::Duration.show(merge.time),
            Dimension::Speed.show(merge.speed),
        );
        form.note(format!("after {time}, at {speed}"));
    }
}
