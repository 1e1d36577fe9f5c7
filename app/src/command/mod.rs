//! Everything that can be asked of the app, with its label, its tooltip and its keys.
//!
//! To add a command, give it a variant, an entry in [`Command::about`], an arm in
//! [`Session::apply`](crate::session::Session::apply), and if need be a line in [`shortcuts`].

mod coverage;
mod document;
mod film;
mod shortcut;

use std::path::PathBuf;

use glam::{DVec2, DVec3};
use imgui::Key;
use universe_engine::{BodyId, Date};
use universe_render_vk::Settings;

use crate::session::{Message, Side};
use crate::simulation::{self, Edit};
use crate::spawn::Kind;
use crate::view::{Focus, Look, Pointer, Pose};
pub(crate) use coverage::Coverage;
pub use document::{Dialog, Document};
pub use film::Film;
pub use shortcut::Shortcut;

/// The only way to change anything. One that is refused changes nothing.
#[derive(Clone, Debug, strum::IntoStaticStr, strum::VariantNames)]
pub enum Command {
    /// Goes to the simulation.
    Simulation(simulation::Command),
    /// Goes to the window. A picture ignores it.
    Window(WindowCommand),

    /// Starts a preset or a scene file, at a date if one is given.
    Open(PathBuf, Option<Date>),
    /// Writes the present state and view as a scene file.
    Save(PathBuf),
    /// The other commands about files, and the questions that go with them.
    Document(Document),
    /// Those about keyframes and films.
    Film(Film),

    /// Chooses what is spawned or thrown next.
    SetSpawnKind(Kind),
    /// Adds a body of that kind ahead of the camera.
    SpawnAhead,
    /// Adds a copy of the selected body.
    DuplicateSelection,
    /// Removes the selected body.
    DeleteSelection,
    /// Opens the help, or folds it away.
    ToggleHelp,

    /// Stops time, or lets it run.
    TogglePause,
    /// Doubles the time scale.
    Faster,
    /// Halves the time scale.
    Slower,

    /// Selects a body, or none.
    Select(Option<BodyId>),
    /// Selects the body at a place in the picture, or none. Repeated, it reaches those behind.
    Pick(Pointer),
    /// Selects the body at a place in the picture, and focuses on it.
    FocusAt(Pointer),
    /// Makes a plain drag throw a body, or turn the camera again.
    ToggleThrowTool,
    /// Stops time, and holds a new body at a place in the picture.
    BeginThrow(crate::spawn::Kind, Pointer),
    /// Aims the held body towards a place in the picture, or at the body there.
    AimThrow(Pointer),
    /// Adds the held body as it is aimed.
    ReleaseThrow,
    /// Drops the held body, and changes nothing.
    CancelThrow,
    /// Selects and follows the next body in the scene's order.
    NextBody,
    /// Selects and follows the one before.
    PreviousBody,
    /// Follows the selection, or closes in on it if it is followed already.
    FocusSelection,
    /// Glides to something, at the present distance.
    Follow(Focus),
    /// Glides to a pose.
    GlideTo(Pose),
    /// Turns the view right and down, in radians.
    Turn(DVec2),
    /// Drags the scene right and down, in radians.
    Pan(DVec2),
    /// Scrolls by some notches: nearer in orbit, and faster in flight.
    Scroll(f64),
    /// Moves right, ahead and north, each for so many seconds.
    Fly(DVec3),
    /// Switches between the orbit and the fly camera.
    ToggleCameraMode,
    /// Glides back to the scene's own view.
    ResetCamera,

    /// Sets the part of the look that is saved with the scene.
    SetLook(Look),
    /// Sets the part that outlasts the scene.
    SetSettings(Settings),
    /// Shows or hides the potential grid.
    ToggleGrid,
    /// Shows or hides the trails.
    ToggleTrails,
    /// Switches between physical and exaggerated radii.
    ToggleTrueScale,
    /// Shows or hides the bodies' names.
    ToggleLabels,
    /// Shows or hides the arrows for velocity and force.
    ToggleVectors,
    /// Shows or hides the orbits of the bound bodies.
    ToggleOrbits,
    /// Shows or hides the selection's conic.
    ToggleConic,
    /// Shows or hides the Schwarzschild radii.
    ToggleSchwarzschild,
    /// Shows or hides the selection's forecast.
    ToggleForecast,
    /// Shows or hides the chart of a against e.
    ToggleChart,
    /// Restores the scene's look and the renderer's settings.
    ResetRendering,
    /// Resets the simulation, the rendering and the camera.
    ResetAll,

    /// Shows or hides the menu bar and the docks.
    TogglePanels,
    /// Opens the panel with this title in a dock, or folds the dock away.
    ShowPanel(Side, Option<String>),
    /// Sets a dock's width, in ems.
    ResizeDock(Side, f32),
    /// Sets the factor on the size of text.
    SetTextSize(f32),
    /// Shows a message for a while.
    Say(Message),
    /// Takes the messages away.
    DismissMessages,
}

/// What only a window can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantNames)]
pub enum WindowCommand {
    /// Fills the display, or stops filling it.
    ToggleFullScreen,
    /// Writes what the window shows to a new file in the working folder.
    Screenshot,
    /// Compiles the shaders again.
    ReloadShaders,
    /// Ends the program.
    Quit,
}

/// The words for a command.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// For a button or a menu. Commands with the same label have the same shortcut.
    pub label: &'static str,
    /// What it does, or nothing if the label says it all.
    pub tooltip: &'static str,
}

/// Every key that sends a command. A command's first is the one that menus show.
pub fn shortcuts() -> Vec<(Shortcut, Command)> {
    use Shortcut::{Ctrl, Plain, Shift, Sign};
    vec![
        (Plain(Key::Space), Command::TogglePause),
        (Plain(Key::P), Command::TogglePause),
        (Sign('.'), simulation::Command::Step.into()),
        (Sign('['), Command::Slower),
        (Sign(']'), Command::Faster),
        (Plain(Key::R), simulation::Command::Reset.into()),
        (Ctrl(Key::Z), simulation::Command::Undo.into()),
        (Ctrl(Key::Y), simulation::Command::Redo.into()),
        (Ctrl(Key::O), Dialog::Open.into()),
        (Ctrl(Key::S), Document::Save.into()),
        (Plain(Key::N), Command::SpawnAhead),
        (Plain(Key::Delete), Command::DeleteSelection),
        (Plain(Key::F1), Command::ToggleHelp),
        (Plain(Key::C), Command::ToggleCameraMode),
        (Plain(Key::F), Command::FocusSelection),
        (Plain(Key::Tab), Command::NextBody),
        (Shift(Key::Tab), Command::PreviousBody),
        (Plain(Key::Home), Command::ResetCamera),
        (Plain(Key::G), Command::ToggleGrid),
        (Plain(Key::T), Command::ToggleTrails),
        (Plain(Key::L), Command::ToggleLabels),
        (Plain(Key::V), Command::ToggleVectors),
        (Plain(Key::O), Command::ToggleConic),
        (Plain(Key::B), Command::ToggleSchwarzschild),
        (Plain(Key::X), Command::ToggleThrowTool),
        (Plain(Key::K), Film::Add.into()),
        (Plain(Key::H), Command::TogglePanels),
        (Plain(Key::F5), WindowCommand::ReloadShaders.into()),
        (Plain(Key::F11), WindowCommand::ToggleFullScreen.into()),
        (Plain(Key::F12), WindowCommand::Screenshot.into()),
        (Ctrl(Key::Q), WindowCommand::Quit.into()),
    ]
}

impl Command {
    /// Its label and tooltip.
    pub fn about(&self) -> About {
        let (label, tooltip) = match self {
            Self::Simulation(command) => about_simulation(command),
            Self::Window(WindowCommand::ToggleFullScreen) => ("Full screen", ""),
            Self::Window(WindowCommand::Screenshot) => {
                ("Screenshot", "Saves a PNG in the working folder.")
            }
            Self::Window(WindowCommand::ReloadShaders) => {
                ("Reload shaders", "Needs the hot-reload feature.")
            }
            Self::Window(WindowCommand::Quit) => ("Quit", ""),
            Self::Open(..) => ("Open", ""),
            Self::Save(_) => Document::Save.about(),
            Self::Document(command) => command.about(),
            Self::Film(command) => command.about(),
            Self::SetSpawnKind(_) => ("Choose what to spawn", ""),
            Self::SpawnAhead => (
                "Add ahead of the camera",
                "At rest beside what the camera looks at, so it begins to fall.",
            ),
            Self::DuplicateSelection => ("Duplicate", "Adds a copy on the far side of its orbit."),
            Self::DeleteSelection => ("Delete", "Removes the selected body. This can be undone."),
            Self::ToggleHelp => (
                "Help",
                "The keys, and what is real and what is exaggerated.",
            ),
            Self::TogglePause => ("Pause", "Stops time, or lets it run."),
            Self::Faster => (
                "Faster",
                "Doubles the time scale, by more steps and never longer ones.",
            ),
            Self::Slower => ("Slower", "Halves the time scale."),
            Self::Select(_) => ("Select", ""),
            Self::Pick(_) => ("Pick", ""),
            Self::FocusAt(_) => ("Focus there", ""),
            Self::ToggleThrowTool => (
                "Throw",
                "Drag in the scene to throw a new body. Ctrl and a drag throws at any time.",
            ),
            Self::BeginThrow(..) => ("Begin a throw", ""),
            Self::AimThrow(_) => ("Aim the throw", ""),
            Self::ReleaseThrow => ("Let go", ""),
            Self::CancelThrow => ("Cancel the throw", ""),
            Self::NextBody => ("Next body", "Selects and follows it."),
            Self::PreviousBody => ("Previous body", "Selects and follows it."),
            Self::FocusSelection => (
                "Focus",
                "Follows the selected body, and then closes in on it.",
            ),
            Self::Follow(Focus::Barycentre) => (
                "Follow the barycentre",
                "The centre of mass, which gravity cannot accelerate.",
            ),
            Self::Follow(_) => ("Follow", ""),
            Self::GlideTo(_) => ("Place the camera", ""),
            Self::Turn(_) => ("Turn", ""),
            Self::Pan(_) => ("Pan", ""),
            Self::Scroll(_) => ("Zoom", ""),
            Self::Fly(_) => ("Move", ""),
            Self::ToggleCameraMode => (
                "Fly",
                "Dragging turns the camera on the spot, and scrolling sets the speed of W, A, S and D.",
            ),
            Self::ResetCamera => ("Reset camera", "Goes back to the scene's own view."),
            Self::SetLook(_) => ("Change the look", ""),
            Self::SetSettings(_) => ("Change the rendering", ""),
            Self::ToggleGrid => (
                "Potential grid",
                "A visualisation of where gravity's wells are. It is not the shape of space, and light bodies are exaggerated.",
            ),
            Self::ToggleTrails => ("Trails", "Where each body has been."),
            Self::ToggleTrueScale => (
                "True scale",
                "Draws every body at its real radius, or as a dot. Collisions always use the real one.",
            ),
            Self::ToggleLabels => (
                "Labels",
                "The names of the selection and the heaviest bodies, as far as there is room.",
            ),
            Self::ToggleVectors => (
                "Velocity and force",
                "Green is velocity, and orange the force on each kilogram. If the trails are relative to a body, so are both. Long arrows are compressed.",
            ),
            Self::ToggleOrbits => (
                "Orbits",
                "The ellipse that each bound body would keep if only its primary pulled.",
            ),
            Self::ToggleConic => (
                "Selection's orbit",
                "The ellipse or hyperbola that it would keep if only its primary pulled, with both foci.",
            ),
            Self::ToggleSchwarzschild => (
                "Schwarzschild radii",
                "2GM/c², at true scale: a body that small would be a black hole. Most are far under a pixel.",
            ),
            Self::ToggleForecast => (
                "Selection's forecast",
                "Its path ahead and any impact, from a copy of the whole system.",
            ),
            Self::ToggleChart => (
                "Chart of a and e",
                "Every body by the size and the eccentricity of its orbit, over a histogram of the sizes.",
            ),
            Self::ResetRendering => ("Reset rendering", "Restores the scene's own look."),
            Self::ResetAll => ("Reset all", "The simulation, the rendering and the camera."),
            Self::TogglePanels => ("Panels", "Shows or hides the menu bar and the panels."),
            Self::ShowPanel(..) => ("Show a panel", ""),
            Self::ResizeDock(..) => ("Resize a panel", ""),
            Self::SetTextSize(_) => ("Text size", ""),
            Self::Say(_) => ("Say", ""),
            Self::DismissMessages => ("Dismiss", ""),
        };
        About { label, tooltip }
    }

    /// The key that sends it, if one does.
    pub fn shortcut(&self) -> Option<Shortcut> {
        let same = |(_, other): &(Shortcut, Self)| other.about().label == self.about().label;
        shortcuts()
            .into_iter()
            .find(same)
            .map(|(shortcut, _)| shortcut)
    }

    /// Its tooltip, with its key.
    pub fn help(&self) -> String {
        let key = self
            .shortcut()
            .map(|key| format!("Key: {key}"))
            .unwrap_or_default();
        format!("{}\n{key}", self.about().tooltip).trim().into()
    }
}

fn about_simulation(command: &simulation::Command) -> (&'static str, &'static str) {
    use simulation::Command::*;
    match command {
        Load(_) => ("Load", ""),
        Reset => (
            "Reset simulation",
            "Goes back to the scene as it was opened.",
        ),
        Pause(true) => ("Pause", "Stops time."),
        Pause(false) => ("Play", "Lets time run."),
        Step => ("Step", "Pauses, and takes one step of the integrator."),
        Reverse(_) => (
            "Reverse",
            "Plays history backwards, undoing merges on the way.",
        ),
        TimeScale(_) => ("Time scale", "Simulated time for each second."),
        RunFor(_) => ("Run for", "Moves on as fast as the machine can."),
        Edit {
            edit: simulation::Edit::DeleteAll,
            ..
        } => ("Delete everything", "This can be undone."),
        Edit { .. } => ("Edit", ""),
        Undo => ("Undo", "Goes back to just before the last change."),
        Redo => ("Redo", ""),
        Scrub(_) => ("Go to a moment", ""),
        Cancel => ("Cancel", "Key: Esc"),
        Trails(_) => ("Change the trails", ""),
        Follow(_) => ("Give a trail", ""),
        Forecast(_) => (
            "Forecast",
            "The path ahead, from a copy of the whole system.",
        ),
        Plot(_) => ("Plot", ""),
        Saved(_) => ("Mark as saved", ""),
        ViewEdited(_) => ("Mark the keyframes as changed", ""),
    }
}

impl From<simulation::Command> for Command {
    fn from(command: simulation::Command) -> Self {
        Self::Simulation(command)
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Simulation(edit.into())
    }
}

impl From<WindowCommand> for Command {
    fn from(command: WindowCommand) -> Self {
        Self::Window(command)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_commands_and_the_manual_lists_every_key() {
        let manual = include_str!("../../../docs/controls.md");
        let all = shortcuts();
        for (key, _) in &all {
            assert_eq!(
                all.iter().filter(|(other, _)| other == key).count(),
                1,
                "{key}"
            );
            assert!(manual.contains(&format!("`{key}`")), "{key}");
        }
    }
}
