//! Loads Vulkan and creates the instance, with the validation layer if it is wanted.

use std::ffi::{CStr, c_char};
use std::sync::Arc;

use ash::{ext, khr, vk};

use super::Validation;
use crate::error::{During, Error, Result};

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const FIRST_WITH_LAYER_SETTINGS: u32 = vk::make_api_version(0, 1, 3, 272);

pub(crate) struct Instance {
    pub raw: ash::Instance,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    validation: Option<Validation>,
    /// Last, because dropping it unloads the library.
    pub entry: ash::Entry,
}

impl Instance {
    /// `window_extensions` are those that the window system needs, if there is one.
    pub fn new(
        window_extensions: &[*const c_char],
        validation: Option<Validation>,
    ) -> Result<Arc<Self>> {
        // SAFETY: loading runs the initialisers of the system's Vulkan loader, which we trust.
        let entry = unsafe { ash::Entry::load() }
            .map_err(|cause| Error::NoVulkan(format!("the Vulkan loader is missing ({cause})")))?;
        let raw = create(&entry, window_extensions, validation.as_ref())?;
        let mut instance = Self {
            raw,
            messenger: None,
            validation,
            entry,
        };
        if let Some(validation) = &instance.validation {
            let utils = ext::debug_utils::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: the extension is on, and the instance holds the tally that is pointed to.
            let messenger =
                unsafe { utils.create_debug_utils_messenger(&validation.messenger_info(), None) }
                    .during("listen to the validation layer")?;
            instance.messenger = Some((utils, messenger));
        }
        Ok(Arc::new(instance))
    }

    pub fn validates(&self) -> bool {
        self.validation.is_some()
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: devices and surfaces hold an `Arc` of this instance, so they are gone.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

pub(super) fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions
        .iter()
        .any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn create(
    entry: &ash::Entry,
    window_extensions: &[*const c_char],
    validation: Option<&Validation>,
) -> Result<ash::Instance> {
    // SAFETY: a query with no handles; the layer's name is a C string.
    let extensions_of = |layer| unsafe { entry.enumerate_instance_extension_properties(layer) };
    let application = vk::ApplicationInfo::default()
        .application_name(c"universe-sim")
        .api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    let mut extensions = window_extensions.to_vec();

    // MoltenVK is hidden from programs that do not ask for partial implementations.
    if offers(
        &extensions_of(None).unwrap_or_default(),
        khr::portability_enumeration::NAME,
    ) {
        extensions.push(khr::portability_enumeration::NAME.as_ptr());
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }

    let layers = [LAYER.as_ptr()];
    let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(switch_on);
    let mut layer_settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
    let mut features = vk::ValidationFeaturesEXT::default()
        .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
    // Chained here, a messenger also hears the instance being created and destroyed.
    let mut messenger = validation.map(Validation::messenger_info);
    if let Some(messenger) = &mut messenger {
        let offered = extensions_of(Some(LAYER)).map_err(|_| Error::NoValidationLayer)?;
        extensions.push(ext::debug_utils::NAME.as_ptr());
        info = info.enabled_layer_names(&layers).push_next(messenger);
        if offers(&offered, ext::layer_settings::NAME) {
            // An older loader refuses the extension's name; the layer reads the settings anyway.
            // SAFETY: a query with no arguments.
            let loader = unsafe { entry.try_enumerate_instance_version() }
                .ok()
                .flatten();
            if loader >= Some(FIRST_WITH_LAYER_SETTINGS) {
                extensions.push(ext::layer_settings::NAME.as_ptr());
            }
            info = info.push_next(&mut layer_settings);
        } else {
            extensions.push(ext::validation_features::NAME.as_ptr());
            info = info.push_next(&mut features);
        }
    }

    // SAFETY: everything that `info` points to outlives the call.
    match unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) } {
        Err(vk::Result::ERROR_LAYER_NOT_PRESENT) => Err(Error::NoValidationLayer),
        Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER | vk::Result::ERROR_INITIALIZATION_FAILED) => {
            Err(Error::NoVulkan("no Vulkan driver was found".into()))
        }
        Err(vk::Result::ERROR_EXTENSION_NOT_PRESENT) if !window_extensions.is_empty() => Err(
            Error::NoVulkan("no Vulkan driver supports this window system".into()),
        ),
        other => other.during("start"),
    }
}

fn switch_on(name: &'static CStr) -> vk::LayerSettingEXT<'static> {
    static ON: vk::Bool32 = vk::TRUE;
    // ash's `values` would count bytes rather than values.
    vk::LayerSettingEXT {
        value_count: 1,
        p_values: (&raw const ON).cast(),
        ..Default::default()
    }
    .layer_name(LAYER)
    .setting_name(name)
    .ty(vk::LayerSettingTypeEXT::BOOL32)
}
