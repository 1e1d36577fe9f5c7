//! Rebuilds the committed SPIR-V from the GLSL in `shaders/`.

use std::process::ExitCode;

use universe_render_vk::shaders;

fn main() -> ExitCode {
    match shaders::rebuild(shaders::SOURCE_DIR.as_ref()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
