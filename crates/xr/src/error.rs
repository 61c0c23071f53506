//! What can be wrong with a headset, and how to fix it.

use std::fmt;

use openxr::sys;

/// Displays as the problem, then its remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum XrError {
    /// The operating system has no OpenXR.
    Unsupported,
    NoLoader,
    NoRuntime,
    /// A runtime is installed, but would not start.
    ServiceNotStarted,
    NoHeadset,
    /// The runtime does not take OpenGL pictures.
    NoOpenGl,
    /// No OpenGL context suits the runtime, for this reason.
    Graphics(String),
    /// The runtime or the headset went away.
    Lost,
    /// An earlier session of this process is still open.
    Busy,
    /// An earlier session has ended, but the runtime has not returned from closing it.
    Hung,
    /// The runtime gave an error that has no better name.
    Refused {
        step: &'static str,
        cause: String,
    },
    /// The headset's thread panicked or could not start.
    Crashed(String),
}

impl XrError {
    /// What is wrong, as a sentence.
    pub fn problem(&self) -> String {
        match self {
            Self::Unsupported => "macOS has no OpenXR.".into(),
            Self::NoLoader => "The OpenXR loader was not found.".into(),
            Self::NoRuntime => "No OpenXR runtime is active.".into(),
            Self::ServiceNotStarted => {
                "The OpenXR runtime is installed, but its service is not running.".into()
            }
            Self::NoHeadset => "The OpenXR runtime finds no headset.".into(),
            Self::NoOpenGl => "The active OpenXR runtime does not offer OpenGL.".into(),
            Self::Graphics(cause) => format!("The headset cannot be drawn to: {cause}."),
            Self::Lost => "The connection to the headset was lost.".into(),
            Self::Busy => "Another headset session of this program is still open.".into(),
            Self::Hung => "The OpenXR runtime hung while closing the last headset session.".into(),
            Self::Refused { step, cause } => {
                format!("The OpenXR runtime failed to {step}: {cause}.")
            }
            Self::Crashed(cause) => format!("The headset preview crashed: {cause}."),
        }
    }

    /// What to do about it, as a sentence or two.
    pub fn remedy(&self) -> &'static str {
        let windows = cfg!(windows);
        match self {
            Self::Unsupported => {
                "Use the desktop preview, or open the library on Windows or Linux."
            }
            Self::NoLoader => {
                "Install it: libopenxr-loader1 on Debian and Ubuntu, openxr on Fedora and Arch."
            }
            Self::NoRuntime if windows => {
                "Install Meta Quest Link or SteamVR, and make it the active OpenXR runtime in its settings."
            }
            Self::NoRuntime => {
                "Install Monado, WiVRn or SteamVR and make it the active runtime, or set XR_RUNTIME_JSON to its \
                 manifest."
            }
            Self::ServiceNotStarted if windows => {
                "Start Meta Quest Link or SteamVR, then try again."
            }
            Self::ServiceNotStarted => "Start monado-service, WiVRn or SteamVR, then try again.",
            Self::NoHeadset => {
                "Connect the headset and wake it; on a Quest, start Link. Then try again."
            }
            Self::NoOpenGl => {
                "Windows Mixed Reality's own runtime and Meta XR Simulator have none. Make SteamVR, Meta Quest \
                 Link or Monado the active runtime; a Windows Mixed Reality headset runs through SteamVR."
            }
            Self::Graphics(_) => {
                "Run Gripwright on the graphics card that drives the headset, with a current driver."
            }
            Self::Lost => {
                "Check the cable and that the runtime is running, then start the headset again."
            }
            Self::Busy => "Stop it first.",
            Self::Hung => {
                "No new session can start until it returns, which SteamVR on Linux may never do. Save your work \
                 and restart Gripwright."
            }
            Self::Refused { .. } => {
                "Restart the runtime and try again. `gripwright doctor` checks the set-up."
            }
            Self::Crashed(_) => "Start the headset again. If it happens again, please report it.",
        }
    }
}

impl fmt::Display for XrError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.problem(), self.remedy())
    }
}

impl std::error::Error for XrError {}

pub(crate) trait During<T> {
    /// Names an OpenXR failure. `step` completes "The OpenXR runtime failed to".
    fn during(self, step: &'static str) -> Result<T, XrError>;
}

impl<T> During<T> for openxr::Result<T> {
    fn during(self, step: &'static str) -> Result<T, XrError> {
        self.map_err(|code| match code {
            sys::Result::ERROR_INSTANCE_LOST | sys::Result::ERROR_SESSION_LOST => XrError::Lost,
            sys::Result::ERROR_RUNTIME_UNAVAILABLE => XrError::NoRuntime,
            sys::Result::ERROR_FORM_FACTOR_UNAVAILABLE
            | sys::Result::ERROR_FORM_FACTOR_UNSUPPORTED => XrError::NoHeadset,
            sys::Result::ERROR_GRAPHICS_DEVICE_INVALID => {
                XrError::Graphics("the runtime refuses this graphics device".into())
            }
            _ => XrError::Refused { step, cause: format!("{code} ({code:?})") },
        })
    }
}
