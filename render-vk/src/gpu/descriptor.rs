//! The one pipeline layout that every pass shares, and the descriptor sets that fit it.
//!
//! Set 0 is the frame's uniform buffer, and sets 1 and 2 are one sampled image each.

use std::sync::Arc;

use ash::vk;

use super::{Buffer, Gpu, Image, Owned};
use crate::error::{During, Result};

pub(super) const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);
const PUSH_CONSTANT_BYTES: u32 = 16;

pub(crate) struct Layout {
    pub(super) pipeline: Owned<vk::PipelineLayout>,
    uniform: Owned<vk::DescriptorSetLayout>,
    sampled: Owned<vk::DescriptorSetLayout>,
    sampler: Owned<vk::Sampler>,
}

/// A set with one binding. It has a pool to itself, so that it can be freed alone.
pub(crate) struct Descriptor {
    pub(super) set: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
}

impl Layout {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let set_layout = |name, kind| {
            let bindings = [vk::DescriptorSetLayoutBinding::default()
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(STAGES)];
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: one binding is within every device's limits.
            Owned::new(gpu, name, unsafe {
                gpu.device.create_descriptor_set_layout(&info, None)
            })
        };
        let uniform = set_layout("uniform set", vk::DescriptorType::UNIFORM_BUFFER)?;
        let sampled = set_layout("texture set", vk::DescriptorType::COMBINED_IMAGE_SAMPLER)?;

        let sets = [uniform.raw, sampled.raw, sampled.raw];
        let push = [vk::PushConstantRange::default()
            .stage_flags(STAGES)
            .size(PUSH_CONSTANT_BYTES)];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&push);
        // SAFETY: every device allows four sets and 128 bytes of push constants.
        let pipeline = Owned::new(gpu, "shared layout", unsafe {
            gpu.device.create_pipeline_layout(&info, None)
        })?;

        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE);
        // SAFETY: the sampler needs no optional feature.
        let sampler = Owned::new(gpu, "bilinear sampler", unsafe {
            gpu.device.create_sampler(&info, None)
        })?;
        Ok(Self {
            pipeline,
            uniform,
            sampled,
            sampler,
        })
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.pipeline.gpu
    }

    pub fn uniform(&self, buffer: &Buffer) -> Result<Descriptor> {
        let info = [vk::DescriptorBufferInfo::default()
            .buffer(buffer.raw())
            .range(vk::WHOLE_SIZE)];
        let write =
            vk::WriteDescriptorSet::default().descriptor_type(vk::DescriptorType::UNIFORM_BUFFER);
        self.allocate(self.uniform.raw, write.buffer_info(&info))
    }

    pub fn sampled(&self, image: &Image) -> Result<Descriptor> {
        let info = [vk::DescriptorImageInfo {
            sampler: self.sampler.raw,
            image_view: image.view.raw,
            image_layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        }];
        let write = vk::WriteDescriptorSet::default()
            .descriptor_type(vk::DescriptorType::COMBINED_IMAGE_SAMPLER);
        self.allocate(self.sampled.raw, write.image_info(&info))
    }

    fn allocate(
        &self,
        layout: vk::DescriptorSetLayout,
        write: vk::WriteDescriptorSet,
    ) -> Result<Descriptor> {
        let gpu = self.gpu();
        let sizes = [vk::DescriptorPoolSize {
            ty: write.descriptor_type,
            descriptor_count: 1,
        }];
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(1)
            .pool_sizes(&sizes);
        let layouts = [layout];
        // SAFETY: the pool, the layout and the write all describe the same single binding.
        unsafe {
            let pool = Owned::new(
                gpu,
                "descriptor pool",
                gpu.device.create_descriptor_pool(&info, None),
            )?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool.raw)
                .set_layouts(&layouts);
            let set = gpu
                .device
                .allocate_descriptor_sets(&info)
                .during("allocate a descriptor set")?[0];
            gpu.device
                .update_descriptor_sets(&[write.dst_set(set)], &[]);
            Ok(Descriptor { set, _pool: pool })
        }
    }
}
