//! Reaching the OpenXR runtime, one step at a time so that each can be named when it fails.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use openxr::{
    ApplicationInfo, Entry, ExtensionSet, FormFactor, Instance, OpenGL, SystemId, Version, sys,
};

use crate::error::{During, XrError};
use crate::install;
use crate::turn::{LOADER_TURNS, Turn};

/// How long `xrDestroyInstance` is waited for. On SteamVR for Linux it may never return.
const DESTROY_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) struct Loader {
    entry: Entry,
    pub origin: &'static str,
    /// The last reference to the instance, so that it is destroyed here.
    instance: Option<Instance>,
    turn: Option<Turn>,
}

impl Loader {
    /// Waits up to `timeout` for an earlier user in this process to finish.
    pub fn open(timeout: Duration) -> Result<Self, XrError> {
        if cfg!(target_os = "macos") {
            return Err(XrError::Unsupported);
        }
        let turn = LOADER_TURNS.take(timeout)?;
        let (entry, origin) = install::loader()?;
        #[cfg(all(test, target_os = "linux"))]
        let entry = crate::faulty_runtime::wrap(entry);
        Ok(Self { entry, origin, instance: None, turn: Some(turn) })
    }

    /// What the active runtime offers. Its service need not be running.
    pub fn extensions(&self) -> Result<ExtensionSet, XrError> {
        // The loader reports a missing or broken manifest under several codes.
        self.entry.enumerate_extensions().map_err(|_| XrError::NoRuntime)
    }

    /// Drop the instance before the loader.
    pub fn instance(&mut self, offered: &ExtensionSet) -> Result<Instance, XrError> {
        let mut wanted = ExtensionSet::default();
        wanted.khr_opengl_enable = offered.khr_opengl_enable;
        wanted.ext_local_floor = offered.ext_local_floor;
        wanted.ext_user_presence = offered.ext_user_presence;
        wanted.ext_hand_tracking = offered.ext_hand_tracking;
        wanted.ext_hand_tracking_data_source =
            offered.ext_hand_tracking && offered.ext_hand_tracking_data_source;
        let application = ApplicationInfo {
            application_name: "Gripwright",
            // Nothing newer is used, and not every runtime has it.
            api_version: Version::new(1, 0, 0),
            ..Default::default()
        };
        match self.entry.create_instance(&application, &wanted, &[], &()) {
            Err(
                sys::Result::ERROR_RUNTIME_FAILURE
                | sys::Result::ERROR_RUNTIME_UNAVAILABLE
                | sys::Result::ERROR_INITIALIZATION_FAILED
                | sys::Result::ERROR_INSTANCE_LOST,
            ) => Err(XrError::ServiceNotStarted),
            other => Ok(self.instance.insert(other.during("start")?).clone()),
        }
    }
}

impl Drop for Loader {
    /// Destroys the instance on another thread, which is left behind if the runtime hangs. That thread
    /// keeps the turn, since the loader holds its own lock until the call returns.
    fn drop(&mut self) {
        let Some(instance) = self.instance.take() else { return };
        let turn = self.turn.take();
        let (alive, ended) = mpsc::channel::<()>();
        let destroy = move || drop((instance, turn, alive));
        // A thread that cannot start drops them here.
        thread::Builder::new().name("headset-close".into()).spawn(destroy).ok();
        if ended.recv_timeout(DESTROY_TIMEOUT) == Err(RecvTimeoutError::Timeout) {
            LOADER_TURNS.give_up_on(thread::current().id());
        }
    }
}

/// The oldest OpenGL that the runtime takes, as its major and minor version.
pub(crate) fn min_opengl(instance: &Instance, system: SystemId) -> Result<[u32; 2], XrError> {
    let needs =
        instance.graphics_requirements::<OpenGL>(system).during("say which OpenGL it needs")?;
    let version = needs.min_api_version_supported;
    Ok([version.major(), version.minor()].map(u32::from))
}

pub(crate) fn find_headset(instance: &Instance) -> Result<SystemId, XrError> {
    instance.system(FormFactor::HEAD_MOUNTED_DISPLAY).during("find a headset")
}
