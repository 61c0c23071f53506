//! The editor's, the headset's and the exports' times. docs/dev/benchmarks.md gives the method.
//!
//! Arguments choose among `frames`, `opening`, `exporting`, `checking` and `headset`. It runs on Linux only.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run has no figure to give")]

#[cfg(target_os = "linux")]
#[path = "."]
mod linux {
    mod checking;
    #[path = "../../crates/cli/embedded.rs"]
    mod embedded;
    #[path = "../../tests/program/support/glb.rs"]
    #[allow(dead_code, reason = "the tests use the rest")]
    mod glb;
    mod headset;
    mod libraries;
    mod measure;
    mod scenes;
    pub mod tables;
    mod wearing;
    mod window;

    fn repository(path: &str) -> std::path::PathBuf {
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
    }
}

#[cfg(target_os = "linux")]
fn warn(text: impl std::fmt::Display) {
    eprintln!("warning: {text}");
}

fn main() {
    #[cfg(target_os = "linux")]
    linux::tables::print();
    #[cfg(not(target_os = "linux"))]
    eprintln!("This benchmark reads Linux's clocks, and needs Mesa.");
}
