//! The `universe-sim` program.

fn main() -> std::process::ExitCode {
    universe_sim::main()
}
