//! `export --format unity`. Unity itself is not run: the package plays under Mono, against
//! stand-ins for the engine, and is measured against the runtime.

mod binding;
mod choosing;
mod conformance;
mod files;
mod game;
mod import;
mod mono;
mod playing;
mod scene;
