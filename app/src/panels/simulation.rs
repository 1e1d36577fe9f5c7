//! The passing of time, the methods, and the laws.

use universe_engine::constants::{DAY, YEAR};
use universe_engine::quantity::{Duration, Length};
use universe_engine::units::Dimension;
use universe_engine::{Collisions, IntegratorKind, Physics, Softening, SolverKind};

use super::{Panel, timeline};
use crate::command::{Command, Document};
use crate::overlay::{Change, Form, theme};
use crate::session::Side;
use crate::simulation::{self, Edit};

const TIME_SCALES: [(&str, f64); 9] = [
    ("Real time", 1.0),
    ("1 min/s", 60.0),
    ("1 h/s", 3600.0),
    ("1 d/s", DAY),
    ("30 d/s", 30.0 * DAY),
    ("1 yr/s", YEAR),
    ("10 yr/s", 10.0 * YEAR),
    ("100 yr/s", 100.0 * YEAR),
    ("1 Myr/s", 1e6 * YEAR),
];

pub(super) struct Simulation;

impl Panel for Simulation {
    fn title(&self) -> &'static str {
        "Simulation"
    }

    fn side(&self) -> Side {
        Side::Right
    }

    fn draw(&mut self, form: &mut Form) {
        let before = &form.session.snapshot().physics;
        let mut physics = before.clone();
        time(form);
        methods(form, &mut physics);
        laws(form, &mut physics);
        if physics != *before {
            form.send(Edit::Physics(physics));
        }
    }
}

fn time(form: &mut Form) {
    let (ui, snapshot) = (form.ui, form.session.snapshot());
    timeline::play(form);
    ui.same_line();
    form.buttons([simulation::Command::Step.into()]);
    form.buttons([simulation::Command::Reset.into(), Command::ResetAll]);

    form.heading("Time scale");
    let tip = "Simulated time for each second, such as 30 d/s or 1000x. A higher one takes more steps, never longer ones, so it costs no accuracy.";
    let mut asked = form.quantity("Asked", tip, Dimension::TimeScale, snapshot.time_scale);
    let color = if snapshot.slow.is_some() {
        theme::WARNING
    } else {
        theme::TEXT
    };
    let achieved = if snapshot.paused {
        "paused".into()
    } else {
        Dimension::TimeScale.show(snapshot.achieved)
    };
    form.value(
        "Achieved",
        "When the machine cannot keep up, time runs slower.",
        color,
        &achieved,
    );

    form.buttons([Command::Slower, Command::Faster]);
    let own = ("Scene's own", form.session.playback().time_scale);
    for (label, scale) in [own].into_iter().chain(TIME_SCALES) {
        form.beside(form.button_width(label));
        if form.toggle(label, scale == snapshot.time_scale) {
            asked = Some(scale);
        }
    }
    if let Some(why) = &snapshot.slow {
        form.text(theme::WARNING, why);
    }
    if let Some(scale) = asked {
        form.send(simulation::Command::TimeScale(scale));
    }
}

fn methods(form: &mut Form, physics: &mut Physics) {
    let snapshot = form.session.snapshot();
    let plan = snapshot.plan;
    form.heading("Method");

    let meanings = IntegratorKind::ALL
        .iter()
        .map(|kind| (kind.name(), kind.about()));
    let tip = &listing(
        "How time is stepped. A symplectic method's error in energy stays bounded, where another's grows.",
        meanings,
    );
    let choices = IntegratorKind::ALL.iter().map(|&kind| (kind, kind.name()));
    form.choice("Integrator", tip, physics.integrator.name(), choices)
        .set(&mut physics.integrator);

    if plan.integrator == IntegratorKind::Gauss {
        let tip = "The relative error that gauss aims at in one step. A larger one is faster.";
        form.number("Tolerance", tip, physics.tolerance)
            .set(&mut physics.tolerance);
    }

    let meanings = SolverKind::ALL
        .iter()
        .map(|kind| (kind.name(), kind.about()));
    let tip = &listing("How the pull of all bodies is summed.", meanings);
    let choices = SolverKind::ALL.iter().map(|&kind| (kind, kind.name()));
    form.choice("Solver", tip, physics.solver.name(), choices)
        .set(&mut physics.solver);
    if plan.solver == SolverKind::Tree {
        let tip = "The rms relative error that the tree allows in the forces, from 1e-5 to 0.01. A smaller one is slower.";
        form.number("Accuracy", tip, physics.accuracy)
            .set(&mut physics.accuracy);
    }

    let tip = "The fixed step, or the longest that gauss may take. Type auto to have it chosen from the scene.";
    let shown = physics.step.map(|step| step.to_string());
    form.field_or_auto("Step", tip, shown, str::parse)
        .set(&mut physics.step);

    let steps = match plan
        .step
        .filter(|_| plan.integrator != IntegratorKind::Gauss)
    {
        Some(step) => format!("steps of {}", Duration(step)),
        None => "adaptive steps".into(),
    };
    form.note(format!(
        "In use: {} and {}, with {steps}.",
        plan.integrator, plan.solver
    ));
    for reason in plan.explain(&snapshot.physics) {
        form.note(reason);
    }
    if plan.integrator == IntegratorKind::Euler && physics.step.is_none() {
        form.note("At so short a step, its error takes many turns to show.");
        form.buttons([Command::from(Document::EulerLesson).guarded()]);
    }
}

/// A tip with a line for each choice.
fn listing<'a>(heading: &str, meanings: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let lines: String = meanings
        .map(|(name, about)| format!("\n{name}: {about}"))
        .collect();
    format!("{heading}\n{}", lines.replace('`', ""))
}

fn laws(form: &mut Form, physics: &mut Physics) {
    form.heading("Laws");
    let tip = "What bodies do when their real surfaces touch: become one, bounce, or pass through each other.";
    let choices = Collisions::ALL.iter().map(|&kind| (kind, kind.name()));
    form.choice("Collisions", tip, physics.collisions.name(), choices)
        .set(&mut physics.collisions);
    if physics.collisions == Collisions::Elastic {
        let tip = "The share of their closing speed with which two bodies part, from 0 to 1.";
        form.number("Restitution", tip, physics.restitution)
            .set(&mut physics.restitution);
    }
    softening(form, &mut physics.softening);
    let own = form.session.snapshot().bodies.own_softening();
    if let (Some(length), Softening::None) = (own, physics.softening) {
        form.note(format!(
            "Clusters and galaxies bring their own: Plummer, {}.",
            Length(length)
        ));
    }

    let tip = "Einstein's first correction to Newton. It turns Mercury's orbit by 43 arcseconds a century.";
    form.check("Relativity", tip, physics.relativity > 0.0)
        .map(f64::from)
        .set(&mut physics.relativity);
    if physics.relativity > 0.0 {
        let tip = "A factor on that correction. 1 is nature; more makes it visible.";
        form.number("Strength", tip, physics.relativity)
            .set(&mut physics.relativity);
    }
    let tip = "The extra pull of an equatorial bulge, for the bodies that give one.";
    form.check("Flattening (J₂)", tip, physics.j2)
        .set(&mut physics.j2);
}

fn softening(form: &mut Form, softening: &mut Softening) {
    let length = match *softening {
        // Small beside what is on screen, as a start.
        Softening::None => Length(1e-3 * form.session.view().camera.distance()),
        Softening::Plummer(length) | Softening::MinDistance(length) => length,
    };
    let laws = |length| {
        [
            (Softening::None, "none"),
            (Softening::Plummer(length), "Plummer"),
            (Softening::MinDistance(length), "min. distance"),
        ]
    };
    let current = laws(length)
        .iter()
        .position(|(law, _)| law == softening)
        .unwrap_or(0);
    let tip = "Weakens gravity within a length, as if each body were a cloud. It tames close passes, and it is no longer Newton's law.";
    form.choice("Softening", tip, laws(length)[current].1, laws(length))
        .set(softening);
    if current != 0 {
        let typed = form.quantity("Length", tip, Dimension::Length, length.0);
        typed
            .map(|length| laws(Length(length))[current].0)
            .set(softening);
    }
}
