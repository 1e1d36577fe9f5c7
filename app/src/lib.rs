//! A gravity sandbox: the command line, the window and everything between the engine and the
//! renderer.

pub mod cli;
pub mod files;
pub mod presets;
pub mod run;
pub mod simulation;
pub mod spawn;
pub mod store;

pub use cli::main;
