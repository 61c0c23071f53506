//! A renderer that needs no window.

use std::sync::Arc;

use crate::context::{self, Context, NativeHandles};
use crate::{RenderError, Renderer};

/// The OpenGL version that the renderer needs.
const MIN_VERSION: [u32; 2] = [3, 3];

/// An OpenGL context of its own, with a renderer. It stays on the thread that made it, which must
/// not be one that draws a window.
pub struct Headless {
    // Dropped first, while the context lives.
    renderer: Renderer,
    description: String,
    version: [u32; 2],
    context: Box<dyn Context>,
}

impl Headless {
    /// On Linux this needs no display where EGL is installed.
    pub fn new() -> Result<Self, RenderError> {
        Self::first_of(context::ANY, MIN_VERSION)
    }

    /// A context of the window system's own kind, which another library can be given through
    /// [`Self::handles`]. On Linux it needs an X server, or XWayland. The driver is asked for
    /// `min_version` of OpenGL, or for the renderer's own minimum if that is newer.
    pub fn native(min_version: [u32; 2]) -> Result<Self, RenderError> {
        Self::first_of(context::NATIVE, min_version.max(MIN_VERSION))
    }

    fn first_of(ways: &[context::Open], min_version: [u32; 2]) -> Result<Self, RenderError> {
        let mut causes = Vec::new();
        for open in ways {
            match open(min_version) {
                Ok((context, gl)) => {
                    let version = glow::HasContext::version(&gl);
                    let version = [version.major, version.minor];
                    let renderer = Renderer::new(Arc::new(gl))?;
                    return Ok(Self {
                        description: renderer.description(),
                        renderer,
                        version,
                        context,
                    });
                }
                Err(cause) => causes.push(cause),
            }
        }
        Err(RenderError::NoContext(causes.join("; ")))
    }

    /// Makes the context current, and lends its renderer.
    pub fn renderer(&mut self) -> &mut Renderer {
        self.context.make_current();
        &mut self.renderer
    }

    /// The OpenGL version and the name of the device.
    pub fn description(&self) -> String {
        self.description.clone()
    }

    /// OpenGL's major and minor version.
    pub fn version(&self) -> [u32; 2] {
        self.version
    }

    /// Valid for as long as `self` lives. EGL and CGL contexts have none.
    pub fn handles(&self) -> Option<NativeHandles> {
        self.context.handles()
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        self.context.make_current();
    }
}
