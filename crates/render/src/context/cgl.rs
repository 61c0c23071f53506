//! A context with no drawable, on macOS.

use std::ffi::c_void;
use std::ptr;

use cgl::{
    CGLChoosePixelFormat, CGLContextObj, CGLCreateContext, CGLDestroyContext,
    CGLDestroyPixelFormat, CGLSetCurrentContext, kCGLNoError, kCGLPFAAllowOfflineRenderers,
    kCGLPFAOpenGLProfile,
};
use libloading::Library;

use super::{Context, Opened};

/// `kCGLOGLPVersion_3_2_Core`, which gives the newest core profile.
const CORE_PROFILE: u32 = 0x3200;

struct Cgl(CGLContextObj);

/// CGL cannot be asked for a version.
pub(super) fn open(_min_version: [u32; 2]) -> Opened {
    let wanted = [kCGLPFAOpenGLProfile, CORE_PROFILE as _, kCGLPFAAllowOfflineRenderers, 0];
    let mut format = ptr::null_mut();
    let mut count = 0;
    let mut context = ptr::null_mut();
    // SAFETY: the list ends in zero, and each result is checked before it is used. The framework
    // is also linked, so its functions outlive `library`.
    unsafe {
        let library = Library::new("/System/Library/Frameworks/OpenGL.framework/OpenGL")
            .map_err(|cause| format!("CGL: {cause}"))?;
        if CGLChoosePixelFormat(wanted.as_ptr(), &mut format, &mut count) != kCGLNoError
            || format.is_null()
        {
            return Err("CGL: no pixel format has a core profile".into());
        }
        let error = CGLCreateContext(format, ptr::null_mut(), &mut context);
        CGLDestroyPixelFormat(format);
        if error != kCGLNoError {
            return Err(format!("CGL: error {error}"));
        }
        let this = Cgl(context);
        this.make_current();
        let gl = glow::Context::from_loader_function_cstr(|name| {
            library
                .get::<*const c_void>(name.to_bytes_with_nul())
                .map_or(ptr::null(), |symbol| *symbol)
        });
        Ok((Box::new(this), gl))
    }
}

impl Context for Cgl {
    fn make_current(&self) {
        // SAFETY: the context lives as long as `self`.
        unsafe { CGLSetCurrentContext(self.0) };
    }
}

impl Drop for Cgl {
    fn drop(&mut self) {
        // SAFETY: the context is destroyed once, and only this thread has used it.
        unsafe {
            CGLSetCurrentContext(ptr::null_mut());
            CGLDestroyContext(self.0);
        }
    }
}
