//! Turns the scene's light and its bloom into the target's sRGB bytes.

use crate::error::Result;
use crate::gpu::{
    Access, Attachments, Commands, Image, Pipeline, PipelineFactory, PipelineSpec, Texture,
};

pub(super) struct Composite(Pipeline);

impl Composite {
    pub fn new(factory: &PipelineFactory) -> Result<Self> {
        let shaders = ["fullscreen.vert", "composite.frag"];
        factory
            .build(PipelineSpec {
                name: "composite",
                shaders,
                ..Default::default()
            })
            .map(Self)
    }

    /// Takes both textures in their `Sampled` use, and leaves `target` in its `Color` use.
    pub fn record(&self, commands: &Commands, scene: &Texture, bloom: &Texture, target: &Image) {
        commands.barrier(target, Access::Stale, Access::Color);
        commands.pass(c"composite", Attachments::replacing(target), || {
            commands.bind(1, &scene.descriptor);
            commands.bind(2, &bloom.descriptor);
            commands.draw(&self.0, 3, 0..1);
        });
    }
}
