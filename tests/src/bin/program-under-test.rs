//! The same `main` as `universe-sim`'s. Cargo builds for a package's tests only that package's own
//! binaries, so this is what keeps them from running a stale one.

fn main() -> std::process::ExitCode {
    universe_sim::main()
}
