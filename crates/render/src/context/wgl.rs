//! A context on a window that is never shown.

use std::ffi::{CStr, c_void};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HMODULE, HWND};
use windows_sys::Win32::Graphics::Gdi::{GetDC, HDC};
use windows_sys::Win32::Graphics::OpenGL::{
    ChoosePixelFormat, HGLRC, PFD_DOUBLEBUFFER, PFD_DRAW_TO_WINDOW, PFD_SUPPORT_OPENGL,
    PFD_TYPE_RGBA, PIXELFORMATDESCRIPTOR, SetPixelFormat, wglCreateContext, wglDeleteContext,
    wglGetCurrentContext, wglGetProcAddress, wglMakeCurrent,
};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress, LoadLibraryW};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, DispatchMessageW, MSG, PM_REMOVE,
    PeekMessageW, RegisterClassW, WNDCLASSW, WS_POPUP,
};
use windows_sys::w;

use super::{Context, NativeHandles, Opened};

/// From WGL_ARB_create_context.
type CreateContext = unsafe extern "system" fn(HDC, HGLRC, *const i32) -> HGLRC;
const CONTEXT_MAJOR_VERSION: i32 = 0x2091;
const CONTEXT_MINOR_VERSION: i32 = 0x2092;

struct Wgl {
    window: HWND,
    device: HDC,
    context: HGLRC,
}

fn failure(step: &str) -> String {
    format!("WGL: {step}: {}", io::Error::last_os_error())
}

pub(super) fn open(min_version: [u32; 2]) -> Opened {
    let mut this =
        Wgl { window: hidden_window()?, device: ptr::null_mut(), context: ptr::null_mut() };
    let format = PIXELFORMATDESCRIPTOR {
        nSize: size_of::<PIXELFORMATDESCRIPTOR>() as u16,
        nVersion: 1,
        dwFlags: PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
        iPixelType: PFD_TYPE_RGBA,
        cColorBits: 32,
        ..Default::default()
    };
    // SAFETY: the window is this thread's and owns its device context, and OpenGL's functions are
    // looked up while the context is current.
    unsafe {
        let opengl32 = LoadLibraryW(w!("opengl32.dll"));
        this.device = GetDC(this.window);
        if SetPixelFormat(this.device, ChoosePixelFormat(this.device, &format), &format) == 0 {
            return Err(failure("setting a pixel format"));
        }
        // Drivers give their newest compatibility profile.
        this.context = wglCreateContext(this.device);
        if this.context.is_null() || wglMakeCurrent(this.device, this.context) == 0 {
            return Err(failure("making a context"));
        }
        let load = || glow::Context::from_loader_function_cstr(|name| look_up(opengl32, name));
        let mut gl = load();
        let version = glow::HasContext::version(&gl);
        if [version.major, version.minor] < min_version {
            this.replace_with_core_profile(opengl32, min_version)?;
            gl = load();
        }
        Ok((Box::new(this), gl))
    }
}

impl Wgl {
    /// Some drivers offer their newer versions only as a core profile. The context must be current.
    fn replace_with_core_profile(
        &mut self,
        opengl32: HMODULE,
        [major, minor]: [u32; 2],
    ) -> Result<(), String> {
        let too_old = || format!("WGL: the driver has no OpenGL {major}.{minor}");
        let create = look_up(opengl32, c"wglCreateContextAttribsARB");
        if create.is_null() {
            return Err(too_old());
        }
        let version = [CONTEXT_MAJOR_VERSION, major as i32, CONTEXT_MINOR_VERSION, minor as i32, 0];
        // SAFETY: the function has the type that its extension gives it, the list ends in zero, and
        // the earlier context is deleted once, when it is no longer current.
        unsafe {
            let create = std::mem::transmute::<*const c_void, CreateContext>(create);
            let context = create(self.device, ptr::null_mut(), version.as_ptr());
            if context.is_null() {
                return Err(too_old());
            }
            wglMakeCurrent(ptr::null_mut(), ptr::null_mut());
            wglDeleteContext(std::mem::replace(&mut self.context, context));
            if wglMakeCurrent(self.device, self.context) == 0 {
                return Err(failure("making a context"));
            }
        }
        Ok(())
    }
}

fn hidden_window() -> Result<HWND, String> {
    let name = w!("GripwrightHiddenOpenGL");
    // SAFETY: the name is static and ends in zero. Registering the class again fails harmlessly.
    let window = unsafe {
        let module = GetModuleHandleW(ptr::null());
        RegisterClassW(&WNDCLASSW {
            style: CS_OWNDC,
            lpfnWndProc: Some(DefWindowProcW),
            hInstance: module,
            lpszClassName: name,
            ..Default::default()
        });
        CreateWindowExW(
            0,
            name,
            name,
            WS_POPUP,
            0,
            0,
            16,
            16,
            ptr::null_mut(),
            ptr::null_mut(),
            module,
            ptr::null(),
        )
    };
    if window.is_null() { Err(failure("making a window")) } else { Ok(window) }
}

/// OpenGL 1.1 is in the system's library, and the rest is in the driver.
fn look_up(opengl32: HMODULE, name: &CStr) -> *const c_void {
    let name = name.as_ptr().cast();
    // SAFETY: the name ends in zero, and the library is never unloaded.
    let function = unsafe {
        // Some drivers say "none" with a small number.
        let from_driver = wglGetProcAddress(name)
            .filter(|&function| !(-1..=3).contains(&(function as usize as isize)));
        from_driver.or_else(|| GetProcAddress(opengl32, name))
    };
    function.map_or(ptr::null(), |function| function as *const c_void)
}

impl Context for Wgl {
    fn make_current(&self) {
        let mut message = MSG::default();
        // SAFETY: the window and the context are this thread's, and live as long as `self`.
        unsafe {
            // A window that never reads its messages stalls programs that broadcast one.
            while PeekMessageW(&mut message, self.window, 0, 0, PM_REMOVE) != 0 {
                DispatchMessageW(&message);
            }
            if wglGetCurrentContext() != self.context {
                wglMakeCurrent(self.device, self.context);
            }
        }
    }

    fn handles(&self) -> Option<NativeHandles> {
        Some(NativeHandles::Wgl { device: self.device, context: self.context })
    }
}

impl Drop for Wgl {
    fn drop(&mut self) {
        // SAFETY: each is destroyed once, by the thread that made it.
        unsafe {
            if !self.context.is_null() {
                wglMakeCurrent(ptr::null_mut(), ptr::null_mut());
                wglDeleteContext(self.context);
            }
            DestroyWindow(self.window);
        }
    }
}
