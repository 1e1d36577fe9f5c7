//! The command line.
//!
//! Results go to standard output, and progress and messages to standard error. The exit status is
//! 0, 1 for a failed run or a bad file, and 2 for bad usage.

mod draw;
mod film;
mod machine;
mod manual;
mod setup;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::presets::PRESETS;
use crate::{schema, signals};
pub use machine::{Graphics, Machine};
pub use setup::Setup;

/// A gravity sandbox whose answers can be trusted. With no command, opens the window.
#[derive(Parser)]
#[command(
    name = "universe-sim",
    bin_name = "universe-sim",
    version,
    args_conflicts_with_subcommands = true
)]
struct Arguments {
    #[command(subcommand)]
    task: Option<Task>,
    #[command(flatten)]
    draw: draw::Draw,
}

#[derive(Subcommand)]
enum Task {
    /// Integrate a scene with no window, and report on it
    Run(Box<crate::run::Options>),
    /// Make a scene from files of JPL Horizons, MPCORB, CometEls, SBDB or particles
    Import(Box<crate::import::Options>),
    /// List the presets
    Scenes,
    /// Time the solvers, the integrators and the render passes on this machine, in under a minute
    Bench(crate::bench::Options),
    /// Print the JSON Schema of scene files
    Schema,
    /// Print the completions for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the man page of the program, or of one of its commands
    Manual {
        /// Such as run
        command: Option<String>,
    },
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // RUST_LOG shows more. Other crates' warnings are nothing that a user can act on.
    let ours = env_logger::Env::default().default_filter_or("universe=warn");
    env_logger::Builder::from_env(ours)
        .format_target(false)
        .init();
    crate::memory::count_only_if_logged();
    let result = signals::listen().and_then(|()| match arguments.task {
        Some(Task::Run(options)) => {
            options.check().unwrap_or_else(|usage| usage.exit());
            options.run()
        }
        Some(Task::Import(options)) => {
            options.check().unwrap_or_else(|usage| usage.exit());
            options.run()
        }
        Some(Task::Scenes) => list_scenes(),
        Some(Task::Bench(options)) => options.run(),
        Some(Task::Schema) => print(format!("{:#}\n", schema::of_scenes().as_value())),
        Some(Task::Completions { shell }) => print(manual::completions(shell)),
        Some(Task::Manual { command }) => print(manual::page(command.as_deref())?),
        None => {
            arguments
                .draw
                .setup
                .check()
                .unwrap_or_else(|usage| usage.exit());
            arguments.draw.run()
        }
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has had enough.
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            signals::tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn is_broken_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

fn print(text: impl AsRef<[u8]>) -> Result<()> {
    Ok(io::stdout().write_all(text.as_ref())?)
}

fn list_scenes() -> Result<()> {
    let mut out = io::stdout().lock();
    for preset in PRESETS {
        let scene = preset.scene()?;
        writeln!(
            out,
            "{:<15} {}. {}",
            preset.name, scene.title, scene.description
        )?;
    }
    Ok(())
}
