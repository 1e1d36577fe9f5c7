//! The same `main` as `universe-sim`'s. Cargo builds for a package's tests only that package's own
//! binaries, so this is what keeps them from running a stale one.

#[global_allocator]
static ALLOCATOR: universe_sim::Allocator = universe_sim::Allocator;

fn main() -> std::process::ExitCode {
    universe_sim::main()
}
