//! One OpenXR session, from connecting to its end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gripwright_render::{Headless, NativeHandles};
use gripwright_runtime::Side;
use openxr::opengl::SessionCreateInfo;
use openxr::{
    CompositionLayerProjection, EnvironmentBlendMode, Event, EventDataBuffer, FrameState,
    FrameStream, FrameWaiter, Instance, OpenGL, SessionState, SystemId, Time, ViewStateFlags,
};

use crate::error::{During, XrError};
use crate::input::Input;
use crate::runtime::{Loader, find_headset, min_opengl};
use crate::swapchains::{STEREO, Swapchains};
use crate::view::ViewCopies;
use crate::{Frame, FrameOutput, Status};

/// How long a runtime gets to wind a session down before the session is simply destroyed.
pub(crate) const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
const IDLE_POLL: Duration = Duration::from_millis(20);

pub(crate) type App<'a> = &'a mut dyn FnMut(&Frame) -> FrameOutput;

/// Returns when the session has ended, and the runtime is free for another or has hung.
pub(crate) fn run(
    app: App,
    stop: &AtomicBool,
    copies: &ViewCopies,
    report: &dyn Fn(Status),
) -> Result<(), XrError> {
    let mut loader = Loader::open(2 * EXIT_TIMEOUT)?;
    let offered = loader.extensions()?;
    if !offered.khr_opengl_enable {
        return Err(XrError::NoOpenGl);
    }
    let instance = loader.instance(&offered)?;
    let system = find_headset(&instance)?;
    let mut session = Session::new(&instance, system)?;
    let mut exit_asked: Option<Instant> = None;
    while session.drain_events()? {
        if exit_asked.is_none() && stop.load(Ordering::Relaxed) && session.begun {
            session.xr.request_exit().during("leave the session")?;
            exit_asked = Some(Instant::now());
        }
        match exit_asked {
            Some(asked) if asked.elapsed() > EXIT_TIMEOUT => break,
            Some(_) => {}
            None if stop.load(Ordering::Relaxed) => break,
            None => report(if session.showing { Status::Running } else { Status::Waiting }),
        }
        if session.begun {
            if session.frame(app)? {
                copies.serve(session.gl.renderer());
            }
        } else {
            // Lending the renderer also serves its hidden window's messages.
            session.gl.renderer();
            std::thread::sleep(IDLE_POLL);
        }
    }
    Ok(())
}

/// Fields are dropped in order, and the context must outlive all that the runtime made in it.
struct Session {
    eyes: Swapchains,
    input: Input,
    waiter: FrameWaiter,
    stream: FrameStream<OpenGL>,
    xr: openxr::Session<OpenGL>,
    gl: Headless,
    blend: EnvironmentBlendMode,
    begun: bool,
    showing: bool,
    is_focused: bool,
    /// It stays true on a runtime or a headset that cannot sense its wearer.
    is_user_present: bool,
    last_shown: Option<Time>,
}

impl Session {
    #[expect(unsafe_code, reason = "the runtime is given raw handles")]
    fn new(instance: &Instance, system: SystemId) -> Result<Self, XrError> {
        let gl = context_for(min_opengl(instance, system)?)?;
        let binding = gl.handles().and_then(binding).ok_or(XrError::Unsupported)?;
        // SAFETY: the handles are those of a context that is current on this thread alone, and
        // that is dropped after the session.
        let created = unsafe { instance.create_session::<OpenGL>(system, &binding) };
        let (xr, waiter, stream) = created.during("open a session")?;
        let blends = instance
            .enumerate_environment_blend_modes(system, STEREO)
            .during("describe the display")?;
        let opaque = EnvironmentBlendMode::OPAQUE;
        Ok(Self {
            eyes: Swapchains::new(&xr, system)?,
            input: Input::new(&xr).during("bind the controllers")?,
            waiter,
            stream,
            xr,
            gl,
            blend: blends.first().copied().filter(|_| !blends.contains(&opaque)).unwrap_or(opaque),
            begun: false,
            showing: false,
            is_focused: false,
            is_user_present: true,
            last_shown: None,
        })
    }

    /// Whether the session goes on.
    fn drain_events(&mut self) -> Result<bool, XrError> {
        let mut buffer = EventDataBuffer::new();
        while let Some(event) =
            self.xr.instance().poll_event(&mut buffer).during("report its events")?
        {
            let state = match event {
                Event::SessionStateChanged(change) => change.state(),
                Event::InstanceLossPending(_) => return Err(XrError::Lost),
                Event::UserPresenceChangedEXT(change) => {
                    self.is_user_present = change.is_user_present();
                    continue;
                }
                Event::ReferenceSpaceChangePending(change) => {
                    self.input.floor.expect_change(change);
                    continue;
                }
                _ => continue,
            };
            self.showing = matches!(state, SessionState::VISIBLE | SessionState::FOCUSED);
            self.is_focused = state == SessionState::FOCUSED;
            match state {
                SessionState::READY => {
                    self.xr.begin(STEREO).during("begin the session")?;
                    self.begun = true;
                }
                SessionState::STOPPING => {
                    self.xr.end().during("end the session")?;
                    self.begun = false;
                    self.last_shown = None;
                }
                SessionState::EXITING => return Ok(false),
                SessionState::LOSS_PENDING => return Err(XrError::Lost),
                _ => {}
            }
        }
        Ok(true)
    }

    /// Whether anything was drawn.
    fn frame(&mut self, app: App) -> Result<bool, XrError> {
        let state = self.waiter.wait().during("time a frame")?;
        let time = state.predicted_display_time;
        self.stream.begin().during("begin a frame")?;
        let mut pictures = Vec::new();
        if state.should_render {
            let reply = self.step(app, &state)?;
            let (flags, views) = self
                .xr
                .locate_views(STEREO, time, self.input.floor.space())
                .during("locate the eyes")?;
            if flags.contains(ViewStateFlags::ORIENTATION_VALID | ViewStateFlags::POSITION_VALID) {
                pictures =
                    self.eyes.draw(self.gl.renderer(), &reply, &views).during("lend a picture")?;
            }
        } else {
            self.last_shown = None;
            self.gl.renderer();
        }
        let layer =
            CompositionLayerProjection::new().space(self.input.floor.space()).views(&pictures);
        let layers = if pictures.is_empty() { &[][..] } else { &[&*layer] };
        self.stream.end(time, self.blend, layers).during("show a frame")?;
        Ok(!pictures.is_empty())
    }

    fn step(&mut self, app: App, state: &FrameState) -> Result<FrameOutput, XrError> {
        let time = state.predicted_display_time;
        let elapsed = self
            .last_shown
            .replace(time)
            .map_or(state.predicted_display_period, |last| time - last);
        let seconds = elapsed.as_nanos().max(0) as f32 * 1e-9;
        let is_worn = self.is_focused && self.is_user_present;
        let frame = self.input.read(time, seconds, is_worn).during("read the controllers")?;
        let reply = app(&frame);
        for side in Side::ALL.into_iter().filter(|&side| reply.haptic[side as usize]) {
            // A controller that cannot vibrate is no reason to stop. A lost runtime fails the next call too.
            let _ = self.input.tick(side);
        }
        Ok(reply)
    }
}

fn context_for(min_version: [u32; 2]) -> Result<Headless, XrError> {
    let [major, minor] = min_version;
    let unsuitable = |found: String| {
        XrError::Graphics(format!("the runtime needs OpenGL {major}.{minor} or newer; {found}"))
    };
    let gl = Headless::native(min_version).map_err(|error| unsuitable(error.to_string()))?;
    if gl.version() < min_version {
        return Err(unsuitable(format!("this is {}", gl.description())));
    }
    Ok(gl)
}

fn binding(handles: NativeHandles) -> Option<SessionCreateInfo> {
    match handles {
        NativeHandles::Glx { display, visual, config, drawable, context } => {
            Some(SessionCreateInfo::Xlib {
                x_display: display,
                visualid: visual,
                glx_fb_config: config,
                glx_drawable: drawable,
                glx_context: context,
            })
        }
        #[cfg(windows)]
        NativeHandles::Wgl { device, context } => {
            Some(SessionCreateInfo::Windows { h_dc: device as isize, h_glrc: context as isize })
        }
        #[cfg(not(windows))]
        NativeHandles::Wgl { .. } => None,
    }
}
