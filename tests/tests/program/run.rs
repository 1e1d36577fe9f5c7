//! `run` and `scenes`.

use crate::Sandbox;

#[test]
fn scenes_lists_the_presets() {
    assert!(
        Sandbox::new()
            .succeed(&["scenes"])
            .stdout
            .contains("solar-system")
    );
}
