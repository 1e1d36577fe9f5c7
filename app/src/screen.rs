//! Draws a [`Session`] under its overlay. A window and a picture take the same path.

use anyhow::{Result, ensure};
use imgui::{DrawData, Ui};
use universe_render_vk::{Frame, Options, PassTime, Picture, Renderer, Validation};

use crate::overlay::Overlay;
use crate::session::Session;
use crate::view::Viewport;

/// Without being told a DPI, text and lines grow once the picture is larger than this.
const PLAIN_SIZE: [f32; 2] = [1920.0, 1080.0];

/// Frames that ImGui needs to size its windows and decide on their scroll bars.
const REHEARSALS: usize = 3;

/// A renderer with its overlay.
pub struct Screen {
    /// It may be resized, and its shaders reloaded, between frames.
    pub renderer: Renderer,
    /// A process has one that is awake at a time.
    pub overlay: Overlay,
    /// The display's pixels per point.
    pub dpi_scale: f32,
    frame: Frame,
    /// Names the scene for which `frame` has grown.
    loads: u64,
}

impl Screen {
    /// A screen that draws with `renderer`.
    pub fn new(renderer: Renderer) -> Self {
        Self {
            renderer,
            overlay: Overlay::new(),
            dpi_scale: 1.0,
            frame: Frame::default(),
            loads: 0,
        }
    }

    /// Shows a frame in the window. Returns false if that can show nothing now. `finished` is
    /// called at the end of ImGui's frame, and `showing` as [`Renderer::present`] calls it.
    pub fn present(
        &mut self,
        session: &mut Session,
        finished: impl FnOnce(&Ui),
        showing: impl FnOnce(),
    ) -> Result<bool> {
        self.draw(session, finished, |renderer, frame, overlay| {
            renderer.present(frame, overlay, showing)
        })
    }

    /// Returns a frame's pixels.
    pub fn capture(&mut self, session: &mut Session) -> Result<Picture> {
        self.draw(session, |_| {}, Renderer::capture)
    }

    /// Draws a frame, and returns the device's time over each pass.
    pub fn profile(&mut self, session: &mut Session) -> Result<Vec<PassTime>> {
        self.draw(session, |_| {}, Renderer::profile)
    }

    /// Begins a frame, whose pixels the renderer has to [collect](Renderer::collect) later.
    pub fn submit(&mut self, session: &mut Session) -> Result<()> {
        self.draw(session, |_| {}, Renderer::submit)
    }

    /// Lets ImGui measure what is new, before a first picture.
    pub fn settle(&mut self, session: &mut Session) -> Result<()> {
        (0..REHEARSALS).try_for_each(|_| self.rehearse(session))
    }

    /// Runs the overlay for one frame and draws nothing.
    pub fn rehearse(&mut self, session: &mut Session) -> Result<()> {
        let viewport = self.fit(session)?;
        self.overlay.run(session, viewport, |_| {});
        Ok(())
    }

    /// The whole picture, with the fonts fitted to it.
    fn fit(&mut self, session: &Session) -> Result<Viewport> {
        let size = self.renderer.size();
        let viewport = Viewport::whole(size, self.dpi_scale.max(enlargement(size)));
        if self
            .overlay
            .fit_fonts(viewport.scale * session.interface().text_size)
        {
            self.renderer.upload_fonts(&mut self.overlay.imgui)?;
        }
        Ok(viewport)
    }

    fn draw<T>(
        &mut self,
        session: &mut Session,
        finished: impl FnOnce(&Ui),
        to: impl FnOnce(&mut Renderer, &Frame, Option<&DrawData>) -> universe_render_vk::Result<T>,
    ) -> Result<T> {
        let viewport = self.fit(session)?;
        let (lens, overlay) = self.overlay.run(session, viewport, finished);
        if self.loads != session.snapshot().loads {
            (self.frame, self.loads) = (Frame::default(), session.snapshot().loads);
        }
        session.draw(&lens, &mut self.frame);
        Ok(to(&mut self.renderer, &self.frame, overlay)?)
    }
}

/// How many times a picture of this size is the plain one, upright or on its side.
pub fn enlargement([width, height]: [u32; 2]) -> f32 {
    (width.max(height) as f32 / PLAIN_SIZE[0]).min(width.min(height) as f32 / PLAIN_SIZE[1])
}

/// Runs `work`, under the validation layer if `validate`, and then fails if the layer said
/// anything. `work` must drop its renderer, so that the teardown is checked too.
pub fn validated(
    validate: bool,
    mut options: Options,
    work: impl FnOnce(&Options) -> Result<()>,
) -> Result<()> {
    options.validation = validate.then(Validation::default);
    work(&options)?;
    let count = options.validation.as_ref().map_or(0, Validation::count);
    ensure!(
        count == 0,
        "the Vulkan validation layer reported {count} warnings or errors"
    );
    Ok(())
}
