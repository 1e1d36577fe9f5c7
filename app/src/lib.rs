//! A gravity sandbox: the command line, the window and everything between the engine and the
//! renderer.

mod bench;
pub mod cli;
pub mod command;
pub mod files;
pub mod film;
pub mod gpu;
pub mod import;
mod memory;
mod notices;
pub mod overlay;
pub mod panels;
pub mod picture;
pub mod presets;
pub mod run;
pub mod schema;
pub mod screen;
mod selftest;
pub mod session;
mod signals;
pub mod simulation;
pub mod spawn;
pub mod store;
pub mod view;
pub mod window;

pub use cli::main;
pub use memory::Allocator;
