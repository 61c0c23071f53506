//! Internal to Gripwright: the OpenXR session, its input and swapchains.

mod bindings;
mod doctor;
mod error;
#[cfg(all(test, target_os = "linux"))]
mod faulty_runtime;
mod floor;
mod frame;
mod hand_tracking;
mod headset;
mod input;
mod install;
mod joints;
mod runtime;
mod session;
mod swapchains;
mod turn;
mod view;

pub use bindings::controllers;
pub use doctor::{Finding, Level, diagnose};
pub use error::XrError;
pub use frame::{Controller, Controls, Frame, FrameOutput, Pose};
pub use headset::{Headset, Status};
pub use turn::exit_if_runtime_hangs;
