//! The panels, one to a file. To add one, implement [`Panel`] and list it in [`all`].

mod diagnostics;
mod rendering;
mod scenes;
mod simulation;

use crate::overlay::Form;
use crate::session::Side;

/// A page of a dock. It keeps only what is half typed; all else is in the session.
pub trait Panel {
    /// What its tab says.
    fn title(&self) -> &'static str;
    /// The dock that it is in.
    fn side(&self) -> Side;
    /// Draws it, when it is open.
    fn draw(&mut self, form: &mut Form);
}

/// Every panel, in the order of their tabs.
pub fn all() -> Vec<Box<dyn Panel>> {
    vec![
        Box::new(scenes::Scenes::new()),
        Box::new(diagnostics::Diagnostics),
        Box::new(simulation::Simulation),
        Box::new(rendering::Rendering),
    ]
}
