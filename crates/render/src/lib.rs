//! Internal to Gripwright: draws a scene into any OpenGL target.
//!
//! three-d supplies programs, buffers and textures. The shaders are ours, because they must be
//! cheap enough for a software renderer.

#[expect(unsafe_code, reason = "three-d makes several times the calls that a mesh needs")]
mod batch;
mod cache;
mod contact_sheet;
#[expect(unsafe_code, reason = "contexts come from the platform's C interface")]
mod context;
mod error;
#[expect(unsafe_code, reason = "three-d has no framebuffer that keeps its texture's name")]
mod framebuffer;
mod ground;
mod headless;
mod light;
mod parts;
mod renderer;
mod screen;
mod shader;
mod shells;
mod skin;
#[expect(unsafe_code, reason = "three-d cannot read pixels without waiting for them")]
mod snapshot;
mod surface;
mod text;
mod textures;
mod ui_quads;

pub use contact_sheet::sheet;
pub use context::NativeHandles;
pub use error::RenderError;
pub use glow;
pub use gripwright_model::{draw::*, png};
pub use headless::Headless;
pub use renderer::{Encoding, Eye, Renderer};
pub use text::{
    TextRasterizer,
    fonts::{SystemFont, find_fonts, is_built_in},
};
