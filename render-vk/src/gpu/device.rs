//! Chooses a device, and owns it with its queue and its memory allocator.

use std::ffi::CString;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::instance::offers;
use super::{Instance, Surface};
use crate::error::{During, Error, Result};

/// The device that a renderer draws with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceInfo {
    /// As the driver gives it.
    pub name: String,
    /// Whether it is a driver that draws on the CPU.
    pub software: bool,
    /// The greatest width or height of a picture, in pixels.
    pub max_size: u32,
}

/// The fields drop in order: the allocator, the device, the instance.
pub(crate) struct Gpu {
    pub allocator: Arc<Mutex<Allocator>>,
    pub device: Device,
    pub instance: Arc<Instance>,
    pub physical: vk::PhysicalDevice,
    pub queue: vk::Queue,
    pub queue_family: u32,
    pub info: DeviceInfo,
    /// Bytes.
    pub max_allocation: u64,
    /// Present under validation, to name objects and passes.
    pub debug: Option<ext::debug_utils::Device>,
}

pub(crate) struct Device(ash::Device);

impl std::ops::Deref for Device {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.0
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every object made from the device holds an `Arc<Gpu>`, so they are gone.
        unsafe { self.0.destroy_device(None) }
    }
}

impl Gpu {
    /// Opens the best device that can draw, and present to `surface` if there is one.
    pub fn new(instance: Arc<Instance>, surface: Option<&Surface>) -> Result<Arc<Self>> {
        let Candidate {
            physical,
            queue_family,
            info,
            ..
        } = choose(&instance, surface)?;
        log::info!("drawing with {}", info.name);
        let device = open(&instance, physical, queue_family, surface.is_some())?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.0.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: gpu_allocator::AllocationSizes::new(64 << 20, 32 << 20),
        })
        .map_err(|cause| Error::Vulkan {
            action: "set up its memory",
            cause: cause.to_string(),
        })?;

        let mut limits = vk::PhysicalDeviceMaintenance3Properties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        // SAFETY: the device is this instance's, and was opened with one queue of this family.
        let queue = unsafe {
            instance
                .raw
                .get_physical_device_properties2(physical, &mut properties);
            device.get_device_queue(queue_family, 0)
        };
        Ok(Arc::new(Self {
            allocator: Arc::new(Mutex::new(allocator)),
            debug: instance
                .validates()
                .then(|| ext::debug_utils::Device::new(&instance.raw, &device)),
            device,
            instance,
            physical,
            queue,
            queue_family,
            info,
            max_allocation: limits.max_memory_allocation_size,
        }))
    }

    pub fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: only the renderer uses the queue, and only through `&mut self`.
        unsafe { self.device.device_wait_idle() }.during("finish drawing")
    }

    /// Whether optimally tiled images of `format` can do all of `features`.
    pub fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: the device is this instance's.
        let properties = unsafe {
            self.instance
                .raw
                .get_physical_device_format_properties(self.physical, format)
        };
        properties.optimal_tiling_features.contains(features)
    }

    /// Names an object in the validation layer's messages and in frame debuggers.
    pub fn name(&self, handle: impl vk::Handle, name: &str) {
        if let (Some(debug), Ok(name)) = (&self.debug, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default()
                .object_handle(handle)
                .object_name(&name);
            // SAFETY: the handle is a live object of this device. A name that fails is no loss.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
    }
}

struct Candidate {
    physical: vk::PhysicalDevice,
    queue_family: u32,
    info: DeviceInfo,
    /// Lower is better.
    rank: u8,
}

fn choose(instance: &Instance, surface: Option<&Surface>) -> Result<Candidate> {
    // SAFETY: the instance is live. Some loaders fail here when they find no device.
    let devices = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
    let mut refusals = Vec::new();
    let best = devices
        .into_iter()
        .filter_map(|physical| {
            examine(instance, physical, surface)
                .map_err(|why| refusals.push(why))
                .ok()
        })
        .min_by_key(|candidate| candidate.rank);
    if refusals.is_empty() {
        refusals.push("no Vulkan device was found".into());
    }
    best.ok_or_else(|| Error::NoVulkan(refusals.join("; ")))
}

/// Fails with the reason why the device will not do.
fn examine(
    instance: &Instance,
    physical: vk::PhysicalDevice,
    surface: Option<&Surface>,
) -> std::result::Result<Candidate, String> {
    // SAFETY: the device is this instance's.
    let (properties, families) = unsafe {
        (
            instance.raw.get_physical_device_properties(physical),
            instance
                .raw
                .get_physical_device_queue_family_properties(physical),
        )
    };
    let name = properties
        .device_name_as_c_str()
        .unwrap_or(c"a device")
        .to_string_lossy()
        .into_owned();
    if properties.api_version < vk::API_VERSION_1_3 {
        return Err(format!("the driver of {name} is older than Vulkan 1.3"));
    }
    let (queue_family, _) = (0..)
        .zip(&families)
        .filter(|(_, family)| {
            family
                .queue_flags
                .contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
        })
        .find(|&(index, _)| surface.is_none_or(|surface| surface.accepts(physical, index)))
        .ok_or_else(|| format!("{name} cannot draw to this display"))?;
    let limits = properties.limits;
    let max_size = (limits.max_viewport_dimensions.into_iter())
        .chain([limits.max_framebuffer_width, limits.max_framebuffer_height])
        .fold(limits.max_image_dimension2_d, u32::min);
    let rank = match properties.device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::CPU => 3,
        _ => 2,
    };
    let software = properties.device_type == vk::PhysicalDeviceType::CPU;
    Ok(Candidate {
        physical,
        queue_family,
        info: DeviceInfo {
            name,
            software,
            max_size,
        },
        rank,
    })
}

fn open(
    instance: &Instance,
    physical: vk::PhysicalDevice,
    queue_family: u32,
    presents: bool,
) -> Result<Device> {
    // SAFETY: the device is this instance's.
    let offered = unsafe { instance.raw.enumerate_device_extension_properties(physical) }
        .during("list the device's extensions")?;
    let mut extensions = Vec::new();
    if presents {
        extensions.push(khr::swapchain::NAME.as_ptr());
    }
    // The specification requires this extension wherever it is offered.
    if offers(&offered, khr::portability_subset::NAME) {
        extensions.push(khr::portability_subset::NAME.as_ptr());
    }
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(queue_family)
        .queue_priorities(&[1.0])];
    let mut features = vk::PhysicalDeviceVulkan13Features::default()
        .dynamic_rendering(true)
        .synchronization2(true);
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .push_next(&mut features);
    // SAFETY: `examine` saw the queue family and Vulkan 1.3, which guarantees both features.
    unsafe { instance.raw.create_device(physical, &info, None) }
        .map(Device)
        .during("open the device")
}
