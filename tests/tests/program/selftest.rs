//! `--selftest`.

use universe_sim::presets::PRESETS;

use crate::Sandbox;

#[test]
fn the_self_test_passes_under_validation_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["--selftest", "--validate"]);
    // The driver's own cache is not the program's doing.
    let finished = crate::Finished::from(
        command
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .output()
            .unwrap(),
    );
    assert_eq!(finished.status, Some(0), "{}", finished.stderr);
    assert_eq!(finished.stdout.matches(" ok, ").count(), PRESETS.len());
    for folder in [".config", ".local"] {
        assert!(!sandbox.0.path().join(folder).exists(), "{folder}");
    }
}
