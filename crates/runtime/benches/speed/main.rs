//! The figures in docs/dev/benchmarks.md: `cargo bench -p gripwright-runtime`.

mod choosing;
#[path = "../../tests/play/crowd.rs"]
mod crowd;
#[allow(dead_code)]
#[path = "../../tests/play/fixture.rs"]
mod fixture;
mod frame;
mod shapes;
mod timing;
mod update;

fn main() {
    frame::run();
    update::run();
    choosing::run();
    shapes::run();
}
