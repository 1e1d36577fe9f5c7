//! A distance or an element against time, with its least value and its export.

use universe_engine::BodyId;
use universe_engine::orbit::Orbit;
use universe_engine::units::{Dimension, show_number};

use crate::command::{Command, Dialog};
use crate::overlay::{self, Form, theme};
use crate::panels::timeline;
use crate::simulation::{self, Element, Plot, Reading, Series};

/// The most that are recorded at once. A new one takes the place of the oldest.
const MOST: usize = 4;

/// The choice of a new plot of the body `id`, above those that are being recorded.
pub(super) fn draw(form: &mut Form, id: BodyId, has_orbit: bool) {
    let snapshot = form.session.snapshot();
    let bodies = &snapshot.bodies;
    let others = snapshot.trailed().filter(|&other| other != id);
    let named = others.filter_map(|other| {
        Some((
            Plot::Distance(id, other),
            bodies.name(bodies.index_of(other)?),
        ))
    });
    let tip = "Between the two centres. Each closest approach is found exactly, and not from the plotted points.";
    let mut new = form.choice("Distance from", tip, "choose…", named);
    if has_orbit {
        let elements = Element::ALL.map(|element| (Plot::Element(id, element), element.label().0));
        let tip = "Of its orbit. With two bodies alone an element is constant, so any change is another's pull, relativity or the integrator's error.";
        new = new.or(form.choice("Element", tip, "choose…", elements));
    }
    if let Some(new) = new {
        begin(form, new);
    }
    recorded(form);
}

/// A button that plots the distance of the body `id` from the centre of its `orbit`, if that is
/// one body. Returns whether it was pressed.
pub(super) fn offer_closest(form: &mut Form, id: BodyId, orbit: &Orbit) -> bool {
    let bodies = &form.session.snapshot().bodies;
    let [centre] = orbit.around[..] else {
        return false;
    };
    let label = format!("Closest to {}", bodies.name(centre));
    form.beside(form.button_width(&label));
    let pressed = form.ui.button(label);
    form.tooltip("Plots the distance between the two, and finds their closest approach.");
    if pressed {
        begin(form, Plot::Distance(id, bodies.ids()[centre]));
    }
    pressed
}

fn begin(form: &mut Form, new: Plot) {
    let mut plots = all_but(form, new);
    plots.drain(..plots.len().saturating_sub(MOST - 1));
    plots.push(new);
    form.send(simulation::Command::Plot(plots));
}

/// Every plot that is being recorded, newest first.
pub(super) fn recorded(form: &mut Form) {
    for (place, series) in form.session.snapshot().series.iter().enumerate().rev() {
        let _id = form.ui.push_id_usize(place);
        show(form, series);
    }
}

fn all_but(form: &Form, unwanted: Plot) -> Vec<Plot> {
    let plots = form
        .session
        .snapshot()
        .series
        .iter()
        .map(|series| series.plot);
    plots.filter(|&plot| plot != unwanted).collect()
}

fn show(form: &mut Form, series: &Series) {
    let snapshot = form.session.snapshot();
    let write = |value: f64, digits| match series.unit {
        "m" => Dimension::Length.show_digits(value, digits),
        "deg" => Dimension::Angle.show_digits(value.to_radians(), digits),
        _ => show_number(value),
    };
    let (first, rest) = series.title.split_at_checked(1).unwrap_or_default();
    form.heading(&(first.to_uppercase() + rest));
    let is_distance = matches!(series.plot, Plot::Distance(..));
    let plot = overlay::Plot {
        height: 7.0,
        color: theme::ACCENT,
        from_zero: is_distance,
        show: &|value| write(value, 4),
    };
    form.plot(
        &plot,
        series.points.iter().map(|point| (point.time, point.value)),
    );
    if let [first, .., last] = &series.points[..] {
        form.note(format!(
            "Over {}",
            Dimension::Duration.show((last.time - first.time).abs())
        ));
    }

    let lowest = || {
        series
            .points
            .iter()
            .copied()
            .min_by(|a, b| a.value.total_cmp(&b.value))
    };
    let (label, least) = if is_distance {
        ("Closest approach", series.closest)
    } else {
        ("Least", lowest())
    };
    match least {
        Some(Reading { time, value }) => {
            form.strong(theme::GOOD, format!("{label}: {}", write(value, 6)));
            form.text(theme::TEXT, timeline::moment(snapshot, time));
        }
        None if is_distance => form.note("No closest approach yet. Let time run until they part."),
        None => {}
    }
    form.ui.disabled(least.is_none(), || {
        if let (true, Some(least)) = (form.ui.button("Go there"), least) {
            form.send(simulation::Command::Scrub(series.just_after(least)));
        }
    });
    form.tooltip("Pauses at that moment.");
    form.ui.same_line();
    form.buttons([Command::from(Dialog::Export(series.plot))]);
    form.beside(form.button_width("Remove"));
    if form.ui.button("Remove") {
        form.send(simulation::Command::Plot(all_but(form, series.plot)));
    }
}
