//! A context on an X11 pbuffer, which can live beside another thread's window.

use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};

use x11_dl::glx::{self, GLXContext, GLXFBConfig, GLXPbuffer, arb};
use x11_dl::xlib::{self, Display, XErrorEvent, Xlib};

use super::{Context, NativeHandles, Opened};

type ErrorHandler = unsafe extern "C" fn(*mut Display, *mut XErrorEvent) -> c_int;
type CreateContext =
    unsafe extern "C" fn(*mut Display, GLXFBConfig, GLXContext, c_int, *const c_int) -> GLXContext;

/// Our own connection to the server. It is never closed, because drivers keep pointers into it.
static DISPLAY: AtomicPtr<Display> = AtomicPtr::new(ptr::null_mut());
/// Whoever handled the process's X errors before us.
static OTHER_HANDLER: Mutex<Option<ErrorHandler>> = Mutex::new(None);

/// Xlib has one error handler for the whole process. Its default exits, and winit's would blame
/// our errors on its window. Ours show as null results, so they are dropped here.
unsafe extern "C" fn on_error(display: *mut Display, event: *mut XErrorEvent) -> c_int {
    let other = *OTHER_HANDLER.lock().unwrap_or_else(PoisonError::into_inner);
    match other.filter(|_| display != DISPLAY.load(Ordering::Acquire)) {
        // SAFETY: the handler gets the arguments that Xlib would have given it.
        Some(other) => unsafe { other(display, event) },
        None => 0,
    }
}

fn connect(xlib: &Xlib) -> Result<*mut Display, String> {
    static OURS: ErrorHandler = on_error;
    static CONNECTING: Mutex<()> = Mutex::new(());
    let _alone = CONNECTING.lock().unwrap_or_else(PoisonError::into_inner);
    if DISPLAY.load(Ordering::Acquire).is_null() {
        // SAFETY: `XInitThreads` comes before our first use of Xlib, and may be called again.
        let display = unsafe {
            (xlib.XInitThreads)();
            (xlib.XOpenDisplay)(ptr::null())
        };
        if display.is_null() {
            return Err("GLX: no X display; set DISPLAY, and under Wayland enable XWayland".into());
        }
        DISPLAY.store(display, Ordering::Release);
    }
    // SAFETY: the handler is a function of the right type. A window may have replaced it since
    // the last time, so it is set again.
    let previous = unsafe { (xlib.XSetErrorHandler)(Some(OURS)) };
    if previous.is_some_and(|previous| !ptr::fn_addr_eq(previous, OURS)) {
        *OTHER_HANDLER.lock().unwrap_or_else(PoisonError::into_inner) = previous;
    }
    Ok(DISPLAY.load(Ordering::Acquire))
}

struct Glx {
    glx: glx::Glx,
    display: *mut Display,
    config: GLXFBConfig,
    pbuffer: GLXPbuffer,
    context: GLXContext,
}

pub(super) fn open([major, minor]: [u32; 2]) -> Opened {
    let xlib = Xlib::open().map_err(|cause| format!("GLX: {cause}"))?;
    let glx = glx::Glx::open().map_err(|cause| format!("GLX: {cause}"))?;
    let display = connect(&xlib)?;
    let config =
        choose_config(&xlib, &glx, display).ok_or("GLX: the X server offers no OpenGL pbuffer")?;
    let mut this = Glx { glx, display, config, pbuffer: 0, context: ptr::null_mut() };
    let size = [glx::GLX_PBUFFER_WIDTH, 16, glx::GLX_PBUFFER_HEIGHT, 16, 0];
    // Mesa gives its newest version, but NVIDIA gives exactly this one.
    let version = [
        arb::GLX_CONTEXT_MAJOR_VERSION_ARB,
        major as c_int,
        arb::GLX_CONTEXT_MINOR_VERSION_ARB,
        minor as c_int,
        0,
    ];
    // SAFETY: the display is open and the config is one of its own, both lists end in zero, the
    // function has the type that GLX_ARB_create_context gives it, and OpenGL's functions are
    // looked up while the context is current.
    unsafe {
        let look_up = this.glx.glXGetProcAddress;
        let create =
            look_up(c"glXCreateContextAttribsARB".as_ptr().cast()).ok_or("GLX: too old")?;
        let create = std::mem::transmute::<unsafe extern "C" fn(), CreateContext>(create);
        this.context = create(display, config, ptr::null_mut(), xlib::True, version.as_ptr());
        this.pbuffer = (this.glx.glXCreatePbuffer)(display, config, size.as_ptr());
        (xlib.XSync)(display, xlib::False);
        if this.context.is_null() || this.pbuffer == 0 || !this.bind() {
            return Err(format!("GLX: the driver has no OpenGL {major}.{minor}"));
        }
        let gl = glow::Context::from_loader_function_cstr(|name| {
            look_up(name.as_ptr().cast()).map_or(ptr::null(), |function| function as *const c_void)
        });
        Ok((Box::new(this), gl))
    }
}

fn choose_config(xlib: &Xlib, glx: &glx::Glx, display: *mut Display) -> Option<GLXFBConfig> {
    // A config that could also draw a window has a visual, which those who share it ask for.
    let drawables = glx::GLX_PBUFFER_BIT | glx::GLX_WINDOW_BIT;
    let wanted = [glx::GLX_DRAWABLE_TYPE, drawables, glx::GLX_RENDER_TYPE, glx::GLX_RGBA_BIT, 0];
    let mut count = 0;
    // SAFETY: the display is open, the list ends in zero, and the array is read only if it has
    // an element. A config outlives the array that lists it.
    unsafe {
        let configs = (glx.glXChooseFBConfig)(
            display,
            (xlib.XDefaultScreen)(display),
            wanted.as_ptr(),
            &mut count,
        );
        if configs.is_null() {
            return None;
        }
        let first = (count > 0).then(|| *configs);
        (xlib.XFree)(configs.cast());
        first
    }
}

impl Glx {
    fn bind(&self) -> bool {
        // SAFETY: the pbuffer and the context belong to the display, and live as long as `self`.
        unsafe {
            (self.glx.glXGetCurrentContext)() == self.context
                || (self.glx.glXMakeContextCurrent)(
                    self.display,
                    self.pbuffer,
                    self.pbuffer,
                    self.context,
                ) != 0
        }
    }
}

impl Context for Glx {
    fn make_current(&self) {
        self.bind();
    }

    fn handles(&self) -> Option<NativeHandles> {
        let mut visual = 0;
        // SAFETY: the config is one of the display's.
        unsafe {
            (self.glx.glXGetFBConfigAttrib)(
                self.display,
                self.config,
                glx::GLX_VISUAL_ID,
                &mut visual,
            )
        };
        Some(NativeHandles::Glx {
            display: self.display.cast(),
            visual: visual as u32,
            config: self.config.cast(),
            drawable: self.pbuffer,
            context: self.context.cast(),
        })
    }
}

impl Drop for Glx {
    fn drop(&mut self) {
        // SAFETY: each is destroyed once, if it was made, and only this thread has used them.
        unsafe {
            (self.glx.glXMakeContextCurrent)(self.display, 0, 0, ptr::null_mut());
            if !self.context.is_null() {
                (self.glx.glXDestroyContext)(self.display, self.context);
            }
            if self.pbuffer != 0 {
                (self.glx.glXDestroyPbuffer)(self.display, self.pbuffer);
            }
        }
    }
}
