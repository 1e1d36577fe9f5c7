//! Spheres, ray traced inside a rectangle each, so that they are round at any size.
//!
//! Pixels that a sphere covers whole are opaque and write depth. Its anti-aliased edge and a star's
//! halo are blended in later, so spheres need no sorting.

use crate::Sphere;
use crate::error::Result;
use crate::gpu::{Blend, Buffer, Commands, Depth, Pipeline, PipelineFactory, PipelineSpec};

/// The `layer` push constant of the sphere shaders.
#[derive(Clone, Copy)]
enum Layer {
    Solid,
    Edge,
    Halo,
}

pub(super) struct Spheres {
    solid: Pipeline,
    edge: Pipeline,
    halo: Pipeline,
}

impl Spheres {
    pub fn new(factory: &PipelineFactory) -> Result<Self> {
        let build = |name, fragment, blend, depth| {
            let (shaders, stride) = (["sphere.vert", fragment], size_of::<Sphere>() as u32);
            factory.build(PipelineSpec {
                name,
                shaders,
                stride,
                streams: &[2],
                blend,
                depth,
            })
        };
        Ok(Self {
            solid: build("sphere solids", "sphere.frag", Blend::Replace, Depth::Write)?,
            edge: build(
                "sphere edges",
                "sphere.frag",
                Blend::Premultiplied,
                Depth::Test,
            )?,
            halo: build("star halos", "halo.frag", Blend::Premultiplied, Depth::Test)?,
        })
    }

    pub fn record_solids(&self, commands: &Commands, spheres: &Buffer, count: u32) {
        commands.labelled(c"sphere solids", || {
            self.draw(commands, spheres, count, Layer::Solid)
        });
    }

    /// Halos come first, so that an edge covers the glow behind it as its solid does.
    pub fn record_edges(&self, commands: &Commands, spheres: &Buffer, count: u32) {
        commands.labelled(c"star halos", || {
            self.draw(commands, spheres, count, Layer::Halo)
        });
        commands.labelled(c"sphere edges", || {
            self.draw(commands, spheres, count, Layer::Edge)
        });
    }

    fn draw(&self, commands: &Commands, spheres: &Buffer, count: u32, layer: Layer) {
        let pipeline = match layer {
            Layer::Solid => &self.solid,
            Layer::Edge => &self.edge,
            Layer::Halo => &self.halo,
        };
        if count > 0 {
            commands.bind_instances(0, spheres, 0);
            commands.push(layer as u32);
            commands.draw(pipeline, 4, 0..count);
        }
    }
}
