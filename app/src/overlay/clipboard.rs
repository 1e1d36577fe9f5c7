//! The system's clipboard for ImGui's text fields, which the winit glue lacks.

/// Connects on first use, and does nothing where there is no clipboard.
#[derive(Default)]
pub(super) struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    fn open(&mut self) -> Option<&mut arboard::Clipboard> {
        if self.0.is_none() {
            self.0 = arboard::Clipboard::new().ok();
        }
        self.0.as_mut()
    }
}

impl imgui::ClipboardBackend for Clipboard {
    fn get(&mut self) -> Option<String> {
        // ImGui's wrapper panics on a NUL.
        Some(self.open()?.get_text().ok()?.replace('\0', ""))
    }

    fn set(&mut self, text: &str) {
        if let Some(Err(error)) = self.open().map(|clipboard| clipboard.set_text(text)) {
            log::warn!("cannot copy: {error}");
        }
    }
}
