//! The committed SPIR-V, and reloading.

use std::fs;
use std::path::Path;

use tempfile::TempDir;
use universe_render_vk::shaders::{HASH_FILE, SOURCE_DIR, source_hash};

use crate::studio::validated;

fn copy_of_sources() -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(SOURCE_DIR)
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
    }
    copy
}

/// Replaces `old` in a file, and returns the number of the line that held it.
fn edit(path: &Path, old: &str, new: &str) -> usize {
    let text = fs::read_to_string(path).unwrap();
    fs::write(path, text.replace(old, new)).unwrap();
    1 + text.lines().position(|line| line.contains(old)).unwrap()
}

#[test]
fn the_committed_spirv_was_built_from_these_sources() {
    let sources = Path::new(SOURCE_DIR);
    assert_eq!(
        fs::read_to_string(sources.join(HASH_FILE)).unwrap().trim(),
        source_hash(sources).unwrap(),
        "shaders/spirv is stale: run scripts/build-shaders"
    );
}

#[test]
fn editing_an_included_file_changes_the_hash() {
    let copy = copy_of_sources();
    let before = source_hash(copy.path()).unwrap();
    edit(&copy.path().join("tone.glsl"), "2.51", "2.52");
    assert_ne!(source_hash(copy.path()).unwrap(), before);
}

#[test]
#[cfg(not(feature = "hot-reload"))]
fn without_the_feature_a_reload_says_how_to_get_it() {
    validated(|renderer| {
        let error = renderer.reload_shaders(SOURCE_DIR).unwrap_err();
        assert!(
            error.to_string().contains("--features hot-reload"),
            "{error}"
        );
    });
}

#[cfg(feature = "hot-reload")]
mod hot_reload {
    use super::*;
    use crate::studio::{busy, difference, draw, pixels};

    #[test]
    fn the_sources_draw_what_the_committed_spirv_draws() {
        validated(|renderer| {
            let embedded = draw(renderer, &busy(1.0));
            renderer.reload_shaders(SOURCE_DIR).unwrap();
            assert!(difference(&draw(renderer, &busy(1.0)), &embedded) < 0.01);
        });
    }

    #[test]
    fn an_edit_shows_and_a_broken_one_names_its_line_and_changes_nothing() {
        validated(|renderer| {
            let copy = copy_of_sources();
            let before = draw(renderer, &busy(1.0));
            edit(
                &copy.path().join("composite.frag"),
                "to_display(light) + dither",
                "vec3(1, 0, 1)",
            );

            let line = edit(
                &copy.path().join("tone.glsl"),
                "frame.exposure",
                "frame.exposur",
            );
            let error = renderer
                .reload_shaders(copy.path())
                .unwrap_err()
                .to_string();
            assert!(error.contains(&format!("tone.glsl:{line}:")), "{error}");
            assert_eq!(draw(renderer, &busy(1.0)), before);

            edit(
                &copy.path().join("tone.glsl"),
                "frame.exposur",
                "frame.exposure",
            );
            renderer.reload_shaders(copy.path()).unwrap();
            assert!(pixels(&draw(renderer, &busy(1.0))).all(|(_, color)| color == [255, 0, 255]));
        });
    }
}
