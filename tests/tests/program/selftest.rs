//! `--selftest`.

use universe_sim::presets::PRESETS;

use crate::Sandbox;

#[test]
fn the_self_test_passes_under_validation_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    let finished = sandbox.succeed(&["--selftest", "--validate"]);
    assert_eq!(finished.stdout.matches(" ok, ").count(), PRESETS.len());
    for folder in [".config", ".local"] {
        assert!(!sandbox.0.path().join(folder).exists(), "{folder}");
    }
}
