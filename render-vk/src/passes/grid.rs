//! The potential grid. Its mesh comes from vertex numbers, and its wells from the uniforms.

use crate::error::Result;
use crate::gpu::{Blend, Commands, Depth, Pipeline, PipelineFactory, PipelineSpec};

pub(super) struct Grid(Pipeline);

impl Grid {
    pub fn new(factory: &PipelineFactory) -> Result<Self> {
        let spec = PipelineSpec {
            name: "grid",
            shaders: ["grid.vert", "grid.frag"],
            blend: Blend::Premultiplied,
            depth: Depth::Test,
            ..Default::default()
        };
        factory.build(spec).map(Self)
    }

    /// Draws a mesh of `quads` by `quads`, one strip a row.
    pub fn record(&self, commands: &Commands, quads: u32) {
        if quads > 0 {
            commands.labelled(c"grid", || {
                commands.draw(&self.0, 2 * (quads + 1), 0..quads)
            });
        }
    }
}
