//! The maps of globes, as mipmapped textures.

use std::sync::{Arc, Weak};

use ash::vk::{self, ImageUsageFlags as Usage};

use crate::error::Result;
use crate::gpu::{Commands, Descriptor, Image, ImageSpec, Layout, Texture};
use crate::{Globe, Map};

pub(super) struct Maps {
    /// Bound in place of a map that a globe lacks.
    blank: Arc<Map>,
    /// A `Weak` keeps its address from being given to another map.
    uploaded: Vec<(Weak<Map>, Texture)>,
}

impl Maps {
    pub fn new() -> Self {
        Self {
            blank: Map::shares([1, 1], vec![0]).into(),
            uploaded: Vec::new(),
        }
    }

    /// Uploads what `globes` need and is not there yet, and frees the maps that nobody holds.
    /// `commands` must not be recording.
    pub fn prepare(
        &mut self,
        layout: &Layout,
        commands: &mut Commands,
        globes: &[&Globe],
    ) -> Result<()> {
        let is_dropped = |(map, _): &(Weak<Map>, _)| map.strong_count() == 0;
        if self.uploaded.iter().any(is_dropped) {
            layout.gpu().wait_idle()?;
            self.uploaded.retain(|entry| !is_dropped(entry));
        }
        for map in globes
            .iter()
            .flat_map(|globe| [&globe.surface.map, &globe.surface.coast])
        {
            let map = map.as_ref().unwrap_or(&self.blank);
            if self.find(map).is_some() {
                continue;
            }
            let shrunk = map.within(layout.gpu().info.max_size);
            let fitted = shrunk.as_ref().unwrap_or(map);
            layout.gpu().wait_idle()?;
            let spec = ImageSpec {
                name: "map of a globe",
                size: fitted.size,
                format: match map.is_color {
                    true => vk::Format::R8G8B8A8_SRGB,
                    false => vk::Format::R8_UNORM,
                },
                samples: vk::SampleCountFlags::TYPE_1,
                levels: fitted.size[0].max(fitted.size[1]).ilog2() + 1,
                usage: Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
            };
            let image = Image::new(layout.gpu(), spec)?;
            commands.upload(&image, &fitted.texels)?;
            let descriptor = layout.sampled(&image)?;
            self.uploaded
                .push((Arc::downgrade(map), Texture { descriptor, image }));
        }
        Ok(())
    }

    /// Binds a prepared globe's map and coast as sets 1 and 2.
    pub fn bind(&self, commands: &Commands, globe: &Globe) {
        for (set, map) in [(1, &globe.surface.map), (2, &globe.surface.coast)] {
            if let Some(descriptor) = self.find(map.as_ref().unwrap_or(&self.blank)) {
                commands.bind(set, descriptor);
            }
        }
    }

    fn find(&self, map: &Arc<Map>) -> Option<&Descriptor> {
        let mut all = self.uploaded.iter();
        let (_, texture) = all.find(|(own, _)| own.as_ptr() == Arc::as_ptr(map))?;
        Some(&texture.descriptor)
    }
}
