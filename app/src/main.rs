//! The `universe-sim` program.

#[global_allocator]
static ALLOCATOR: universe_sim::Allocator = universe_sim::Allocator;

fn main() -> std::process::ExitCode {
    universe_sim::main()
}
