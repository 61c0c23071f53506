//! The program as its users run it. One binary holds every subject, since linking it is slow.
//!
//! The ignored tests need the corpus, OpenGL or Monado, and each a fresh display:
//! `.ci/run ignored -p gripwright --test program NAME`.
#![allow(clippy::unwrap_used, reason = "the helpers are test code")]

mod aiming;
mod authoring;
mod behaviors;
mod bodies;
mod caching;
mod captures;
mod conformance;
mod corpus;
#[cfg(target_os = "linux")]
mod engines;
mod export_features;
mod export_files;
mod export_safety;
mod exporting;
mod fitting;
mod fuzzing;
mod gloves;
#[cfg(target_os = "linux")]
mod headset;
mod importing;
#[cfg(target_os = "linux")]
mod limits;
mod locomotion;
mod lost_work;
mod manual;
#[cfg(target_os = "linux")]
mod moving;
mod pairs;
mod physics;
mod real_models;
mod released;
mod released_later;
#[cfg(target_os = "linux")]
mod review;
mod rigs;
mod saving;
mod stage;
mod support;
mod takes;
mod teams;
mod tools;
mod unity;
mod usage;
mod whole_files;
#[cfg(target_os = "linux")]
mod window;
