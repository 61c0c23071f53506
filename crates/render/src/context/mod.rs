//! OpenGL contexts that have no visible window. System libraries on Linux are loaded at run time.

use std::ffi::{c_ulong, c_void};

#[cfg(target_os = "macos")]
mod cgl;
#[cfg(all(unix, not(target_os = "macos")))]
mod egl;
#[cfg(all(unix, not(target_os = "macos")))]
mod glx;
#[cfg(windows)]
mod wgl;

/// What the window system calls a context.
#[derive(Clone, Copy, Debug)]
pub enum NativeHandles {
    Glx {
        display: *mut c_void,
        visual: u32,
        config: *mut c_void,
        drawable: c_ulong,
        context: *mut c_void,
    },
    Wgl {
        device: *mut c_void,
        context: *mut c_void,
    },
}

pub(crate) trait Context {
    fn make_current(&self);

    fn handles(&self) -> Option<NativeHandles> {
        None
    }
}

/// A context that is current and its functions, or why there is none.
type Opened = Result<(Box<dyn Context>, glow::Context), String>;
/// Asks for at least this major and minor version. A driver may give exactly that, or any newer one.
pub(crate) type Open = fn([u32; 2]) -> Opened;

#[cfg(all(unix, not(target_os = "macos")))]
pub(crate) const ANY: &[Open] = &[egl::open, glx::open];
#[cfg(all(unix, not(target_os = "macos")))]
pub(crate) const NATIVE: &[Open] = &[glx::open];

#[cfg(any(windows, target_os = "macos"))]
pub(crate) const ANY: &[Open] = NATIVE;
#[cfg(windows)]
pub(crate) const NATIVE: &[Open] = &[wgl::open];
#[cfg(target_os = "macos")]
pub(crate) const NATIVE: &[Open] = &[cgl::open];
