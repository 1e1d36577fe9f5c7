//! Keyframes, and the film that is made of them.

use clap::ValueEnum;
use universe_engine::units::{Dimension, show_number};

use super::Panel;
use crate::command::{Command, Film};
use crate::film::{Format, Quality};
use crate::overlay::{Change, Form, theme};
use crate::session::Side;
use crate::view::Keyframe;

const SIZES: [(&str, [u32; 2]); 5] = [
    ("720p", [1280, 720]),
    ("1080p", [1920, 1080]),
    ("4K", [3840, 2160]),
    ("Portrait", [1080, 1920]),
    ("Square", [1080, 1080]),
];

#[derive(Default)]
pub(super) struct Filming {
    /// The time of the keyframe that is open, which names it however the list changes. If none
    /// has that time, it is the last.
    chosen: Option<f64>,
    count: usize,
}

impl Panel for Filming {
    fn title(&self) -> &'static str {
        "Film"
    }

    fn side(&self) -> Side {
        Side::Left
    }

    fn draw(&mut self, form: &mut Form) {
        form.buttons([Film::Preview.into(), form.session.record_or_stop()]);
        match form.session.footage() {
            Some(footage) => form.note(format!("{} of {} frames are written.", footage.done, footage.frames)),
            None => form.note("A film starts at the moment shown, and looks as the window does without its panels."),
        }
        self.keyframes(form);
        format(form);
    }
}

impl Filming {
    fn keyframes(&mut self, form: &mut Form) {
        let (ui, session) = (form.ui, form.session);
        let (keys, snapshot) = (&session.view().keyframes, session.snapshot());
        form.heading("Keyframes");
        form.buttons([Film::Add.into()]);
        if std::mem::replace(&mut self.count, keys.len()) < keys.len() {
            self.chosen = None;
        }
        let Some(last) = keys.len().checked_sub(1) else {
            return form.note("Place the camera and add a keyframe, then move it and add another. With none, the camera keeps following as it does now.");
        };
        let chosen = keys.iter().position(|key| Some(key.at) == self.chosen);
        let chosen = chosen.unwrap_or(last);
        for (place, key) in keys.iter().enumerate() {
            let _id = ui.push_id_usize(place);
            let words = format!(
                "{} s   {}, {}",
                show_number(key.at),
                key.pose.focus.heir(snapshot).name(&snapshot.bodies),
                Dimension::Length.show_digits(key.pose.distance, 2)
            );
            if ui
                .selectable_config(&words)
                .selected(place == chosen)
                .build()
            {
                self.chosen = Some(key.at);
            }
            if ui.is_item_hovered() && ui.is_mouse_double_clicked(imgui::MouseButton::Left) {
                form.send(Film::GoTo(place));
            }
            form.tooltip(&format!("{words}\nA double click goes to it."));
        }
        form.buttons([Film::GoTo, Film::Update, Film::Delete].map(|verb| verb(chosen).into()));
        let moves = [
            (Film::Earlier(chosen), chosen.checked_sub(1)),
            (Film::Later(chosen), Some(chosen + 1)),
        ];
        for (command, place) in moves {
            let (command, other) = (
                Command::from(command),
                place.and_then(|place| keys.get(place)),
            );
            if place == Some(chosen + 1) {
                ui.same_line();
            }
            let _idle = ui.begin_disabled(other.is_none());
            let pressed = ui.button(command.about().label);
            if pressed {
                self.chosen = other.map(|key| key.at);
            }
            form.offer(pressed, command);
        }
        let edited = fields(form, keys[chosen], chosen > 0);
        if edited != keys[chosen] {
            self.chosen = Some(edited.at);
            form.send(Film::Set(chosen, edited));
        }
    }
}

fn fields(form: &mut Form, mut key: Keyframe, follows_one: bool) -> Keyframe {
    let shown = format!("{} s", show_number(key.at));
    form.field("At", "Seconds into the film.", &shown, |text| {
        Dimension::Duration.parse(text)
    })
    .set(&mut key.at);
    let tip = "Simulated time for each second of film.";
    form.quantity("Time scale", tip, Dimension::TimeScale, key.time_scale)
        .set(&mut key.time_scale);
    form.quantity(
        "Field of view",
        "From 1 to 120 degrees.",
        Dimension::Angle,
        key.fov,
    )
    .set(&mut key.fov);
    if follows_one {
        let tip = "Whole turns round the target on the way here, beyond the short way. Anticlockwise is positive.";
        form.field("Extra turns", tip, &key.turns.to_string(), whole)
            .set(&mut key.turns);
    }
    key
}

fn whole<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse()
        .map_err(|_| format!("\"{text}\" is not a whole number in its range"))
}

fn format(form: &mut Form) {
    let before = form.session.film_format();
    let mut format = before;
    form.heading("Video");
    let chosen = SIZES.iter().position(|(_, size)| *size == format.size);
    let pressed = form.toggles(SIZES.map(|(name, _)| name), chosen);
    pressed.map(|place| SIZES[place].1).set(&mut format.size);
    for (label, side) in ["Width", "Height"].into_iter().zip(&mut format.size) {
        form.field(label, "An even number of pixels.", &side.to_string(), whole)
            .set(side);
    }
    let tip = "Frames a second, such as 30, 29.97 or 30000/1001.";
    form.field("Frame rate", tip, &format.rate.to_string(), str::parse)
        .set(&mut format.rate);
    let tip = "With auto, it ends at the last keyframe, or else after 10 s.";
    let shown = format
        .seconds
        .map(|seconds| format!("{} s", show_number(seconds)));
    form.field_or_auto("Length", tip, shown, |text| Dimension::Duration.parse(text))
        .set(&mut format.seconds);
    let choices = Quality::value_variants()
        .iter()
        .map(|&quality| (quality, <&str>::from(quality)));
    let tip = "A higher one keeps more detail, in a larger file.";
    form.choice("Quality", tip, format.quality.into(), choices)
        .set(&mut format.quality);
    let words = |factor| format!("{factor} by {factor}");
    let choices = Format::SUPERSAMPLES.map(|factor| (factor, words(factor)));
    let tip = "Draws each pixel so many times, for smoother edges. It takes that much longer.";
    form.choice("Supersample", tip, &words(format.supersample), choices)
        .set(&mut format.supersample);
    match form.session.script(&format).map(|script| script.frames) {
        Ok(frames) => form.note(format!(
            "{frames} frames in {} s.",
            show_number(format.rate.time_of(frames))
        )),
        Err(error) => form.text(theme::ERROR, error.to_string()),
    }
    if format != before {
        form.send(Film::SetFormat(format));
    }
}
