//! Authoring in the headset, with scripted hands and no OpenXR.
#![allow(clippy::unwrap_used, reason = "the helpers are test code")]

mod aiming;
mod author;
mod controls;
mod moving;
mod panel;
mod placing;
mod tools;
