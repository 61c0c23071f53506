//! Tests against a Monado that is made to behave as other runtimes do.
//!
//! A few of the loader's functions are replaced for the whole process, so each test needs a process of
//! its own, as `.ci/run` gives it.
#![expect(unsafe_code, reason = "it stands between the program and a C API")]
#![allow(clippy::unwrap_used, reason = "it is test code")]

use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use openxr::sys::{self, Handle, pfn};
use openxr::{Entry, Posef, ReferenceSpaceType, Time, Version};

use crate::{Frame, FrameOutput, Headset, Status, XrError};

/// A test that has waited so long has failed.
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Faults {
    min_opengl: Option<Version>,
    is_stage_unlocatable: bool,
    destroy_hangs: bool,
    /// The next events to report.
    recentre: bool,
    presence: Option<bool>,
    instance: sys::Instance,
    stage: Option<sys::Space>,
}

static FAULTS: LazyLock<Mutex<Faults>> = LazyLock::new(Mutex::default);
static UNHUNG: Condvar = Condvar::new();
static REAL_LOADER: OnceLock<Entry> = OnceLock::new();

fn faults() -> MutexGuard<'static, Faults> {
    FAULTS.lock().unwrap()
}

pub(crate) fn wrap(entry: Entry) -> Entry {
    REAL_LOADER.get_or_init(|| entry);
    // SAFETY: it gives the real loader's functions, or ones of the same types.
    unsafe { Entry::from_get_instance_proc_addr(look_up, &()) }.unwrap()
}

/// The real loader's function of this name, whose type must be `F`.
unsafe fn real<F>(name: &CStr) -> F {
    let look_up = REAL_LOADER.get().unwrap().fp().get_instance_proc_addr;
    let instance = faults().instance;
    let mut function = None;
    // SAFETY: the name ends in zero, and the caller vouches for the type.
    unsafe {
        look_up(instance, name.as_ptr(), &mut function);
        std::mem::transmute_copy(&function.unwrap())
    }
}

unsafe extern "system" fn look_up(
    instance: sys::Instance,
    name: *const c_char,
    function: *mut Option<pfn::VoidFunction>,
) -> sys::Result {
    if instance != sys::Instance::NULL {
        faults().instance = instance;
    }
    let real_look_up = REAL_LOADER.get().unwrap().fp().get_instance_proc_addr;
    // SAFETY: the arguments are the caller's, and each replacement has the type of its name.
    unsafe {
        let replacement = match CStr::from_ptr(name).to_bytes() {
            b"xrGetOpenGLGraphicsRequirementsKHR" => opengl_requirements as *const (),
            b"xrCreateReferenceSpace" => create_reference_space as *const (),
            b"xrLocateSpace" => locate_space as *const (),
            b"xrLocateViews" => locate_views as *const (),
            b"xrPollEvent" => poll_event as *const (),
            b"xrDestroyInstance" => destroy_instance as *const (),
            _ => return real_look_up(instance, name, function),
        };
        *function = Some(transmute::<*const (), pfn::VoidFunction>(replacement));
    }
    sys::Result::SUCCESS
}

unsafe extern "system" fn opengl_requirements(
    instance: sys::Instance,
    system: sys::SystemId,
    needs: *mut sys::GraphicsRequirementsOpenGLKHR,
) -> sys::Result {
    // SAFETY: the arguments are the caller's.
    unsafe {
        let name = c"xrGetOpenGLGraphicsRequirementsKHR";
        let outcome = real::<pfn::GetOpenGLGraphicsRequirementsKHR>(name)(instance, system, needs);
        if let Some(version) = faults().min_opengl {
            (*needs).min_api_version_supported = version;
        }
        outcome
    }
}

unsafe extern "system" fn create_reference_space(
    session: sys::Session,
    info: *const sys::ReferenceSpaceCreateInfo,
    space: *mut sys::Space,
) -> sys::Result {
    // SAFETY: the arguments are the caller's.
    unsafe {
        let create = real::<pfn::CreateReferenceSpace>(c"xrCreateReferenceSpace");
        let outcome = create(session, info, space);
        if (*info).reference_space_type == ReferenceSpaceType::STAGE {
            faults().stage = Some(*space);
        }
        outcome
    }
}

fn is_unlocatable(space: sys::Space) -> bool {
    let faults = faults();
    faults.is_stage_unlocatable && faults.stage == Some(space)
}

unsafe extern "system" fn locate_space(
    space: sys::Space,
    base: sys::Space,
    time: Time,
    location: *mut sys::SpaceLocation,
) -> sys::Result {
    // SAFETY: the arguments are the caller's.
    unsafe {
        let outcome = real::<pfn::LocateSpace>(c"xrLocateSpace")(space, base, time, location);
        if is_unlocatable(base) {
            (*location).location_flags = sys::SpaceLocationFlags::EMPTY;
        }
        outcome
    }
}

unsafe extern "system" fn locate_views(
    session: sys::Session,
    info: *const sys::ViewLocateInfo,
    state: *mut sys::ViewState,
    capacity: u32,
    count: *mut u32,
    views: *mut sys::View,
) -> sys::Result {
    // SAFETY: the arguments are the caller's.
    unsafe {
        let locate = real::<pfn::LocateViews>(c"xrLocateViews");
        let outcome = locate(session, info, state, capacity, count, views);
        if is_unlocatable((*info).space) {
            (*state).view_state_flags = sys::ViewStateFlags::EMPTY;
        }
        outcome
    }
}

unsafe extern "system" fn poll_event(
    instance: sys::Instance,
    buffer: *mut sys::EventDataBuffer,
) -> sys::Result {
    if std::mem::take(&mut faults().recentre) {
        let event = sys::EventDataReferenceSpaceChangePending {
            ty: sys::EventDataReferenceSpaceChangePending::TYPE,
            next: std::ptr::null(),
            session: sys::Session::NULL,
            reference_space_type: ReferenceSpaceType::LOCAL,
            change_time: Time::from_nanos(1),
            pose_valid: false.into(),
            pose_in_previous_space: Posef::IDENTITY,
        };
        // SAFETY: the buffer has room for any event.
        unsafe { buffer.cast::<sys::EventDataReferenceSpaceChangePending>().write(event) };
        return sys::Result::SUCCESS;
    }
    if let Some(is_present) = faults().presence.take() {
        let event = sys::EventDataUserPresenceChangedEXT {
            ty: sys::EventDataUserPresenceChangedEXT::TYPE,
            next: std::ptr::null(),
            session: sys::Session::NULL,
            is_user_present: is_present.into(),
        };
        // SAFETY: the buffer has room for any event.
        unsafe { buffer.cast::<sys::EventDataUserPresenceChangedEXT>().write(event) };
        return sys::Result::SUCCESS;
    }
    // SAFETY: the arguments are the caller's.
    unsafe { real::<pfn::PollEvent>(c"xrPollEvent")(instance, buffer) }
}

unsafe extern "system" fn destroy_instance(instance: sys::Instance) -> sys::Result {
    drop(UNHUNG.wait_while(faults(), |faults| faults.destroy_hangs));
    // SAFETY: the argument is the caller's.
    unsafe { real::<pfn::DestroyInstance>(c"xrDestroyInstance")(instance) }
}

struct Session {
    headset: Headset,
    frames: Receiver<Frame>,
    statuses: Receiver<Status>,
}

impl Session {
    fn start() -> Self {
        std::env::var("MONADO_PID").expect("run this under tools/xr-runtime");
        let (frame_sender, frames) = mpsc::channel();
        let (status_sender, statuses) = mpsc::channel();
        let app = move |frame: &Frame| {
            frame_sender.send(*frame).ok();
            FrameOutput::default()
        };
        let headset = Headset::start(app, move |status| drop(status_sender.send(status.clone())));
        Self { headset, frames, statuses }
    }

    #[track_caller]
    fn await_frame(&self, wanted: impl Fn(&Frame) -> bool) -> Frame {
        let frames = std::iter::from_fn(|| self.frames.recv_timeout(TIMEOUT).ok());
        let found = frames.take(1000).find(wanted);
        found.unwrap_or_else(|| panic!("no such frame came: {:?}", self.headset.status()))
    }
}

fn last_status(statuses: &Receiver<Status>) -> Option<Status> {
    let mut statuses = std::iter::from_fn(|| statuses.recv_timeout(TIMEOUT).ok());
    statuses.find(|status| matches!(status, Status::Ended | Status::Failed(_)))
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn the_driver_is_asked_for_the_runtimes_minimum_opengl() {
    faults().min_opengl = Some(Version::new(4, 3, 0));
    Session::start().await_frame(|frame| frame.head.is_some());

    // Mesa gives its newest version whichever is asked for, so only a refusal shows what was asked.
    faults().min_opengl = Some(Version::new(4, 9, 0));
    let Some(Status::Failed(error)) = last_status(&Session::start().statuses) else { panic!() };
    assert!(error.problem().contains("the driver has no OpenGL 4.9"), "{error}");
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn a_stage_that_cannot_be_located_is_replaced_until_the_room_is_set_up() {
    faults().is_stage_unlocatable = true;
    let session = Session::start();
    let first = session.await_frame(|frame| frame.head.is_some());
    assert!(first.is_recentred && first.head.unwrap().position.y > 1.0, "{first:?}");
    session.await_frame(|frame| frame.controllers[1].grip.is_some());
    // A copy of the view is made only of a frame that was drawn.
    session.await_frame(|_| session.headset.view().is_some());

    faults().is_stage_unlocatable = false;
    assert!(session.await_frame(|frame| frame.is_recentred).head.is_some());
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn frames_say_when_the_user_recentres_and_whether_the_headset_is_worn() {
    let session = Session::start();
    session.await_frame(|frame| frame.is_worn);
    for is_present in [false, true] {
        faults().presence = Some(is_present);
        assert!(!session.await_frame(|frame| frame.is_worn == is_present).is_recentred);
    }
    faults().recentre = true;
    session.await_frame(|frame| frame.is_recentred);
    assert!(!session.await_frame(|_| true).is_recentred);
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn a_runtime_that_hangs_in_closing_is_named_and_a_new_session_starts_once_it_returns() {
    faults().destroy_hangs = true;
    let session = Session::start();
    session.await_frame(|_| true);
    session.headset.stop();
    assert_eq!(last_status(&session.statuses), Some(Status::Ended));
    assert_eq!(last_status(&Session::start().statuses), Some(Status::Failed(XrError::Hung)));

    faults().destroy_hangs = false;
    UNHUNG.notify_all();
    Session::start().await_frame(|frame| frame.head.is_some());
}
