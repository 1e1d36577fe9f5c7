//! The background stars, which the vertex shader makes from a fixed seed.

use crate::error::Result;
use crate::gpu::{Blend, Commands, Pipeline, PipelineFactory, PipelineSpec};

/// Over the whole sky; a 45 degree view holds about a twelfth of them.
const STARS: u32 = 24_000;

pub(super) struct Starfield(Pipeline);

impl Starfield {
    pub fn new(factory: &PipelineFactory) -> Result<Self> {
        let shaders = ["starfield.vert", "starfield.frag"];
        factory
            .build(PipelineSpec {
                name: "starfield",
                shaders,
                blend: Blend::Premultiplied,
                ..Default::default()
            })
            .map(Self)
    }

    pub fn record(&self, commands: &Commands) {
        commands.labelled(c"starfield", || commands.draw(&self.0, 4, 0..STARS));
    }
}
