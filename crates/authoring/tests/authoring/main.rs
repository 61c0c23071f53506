//! A library's models and scripts, and the session that owns them.

#![allow(clippy::unwrap_used)]

#[path = "../../../library/tests/document/fixture.rs"]
#[allow(dead_code, reason = "the library's tests use the rest")]
mod fixture;
mod models;
mod remodelled;
mod scripts;
mod session;
