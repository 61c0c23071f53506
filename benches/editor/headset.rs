//! The headset's thread, against Monado.

use std::{
    ffi::{CStr, c_void},
    mem::transmute,
    process::Command,
    sync::{Once, mpsc},
    thread,
    time::Duration,
};

use eframe::egui::{Key, Modifiers};
use gripwright_editor::Editor;
use gripwright_headset::{HeadsetEvent, HeadsetPreview};
use gripwright_library::Library;
use gripwright_review::LiveOptions;
use gripwright_stage::Event;
use gripwright_xr::{FrameOutput, Headset, Status};

use super::{
    measure::{Figures, figures, named_thread_ms, wall_ms},
    scenes::{PERIOD, SPELL, press},
    wearing::Author,
    window::Window,
};

/// Mesa's no-op driver cannot share pictures with Monado. So this thread's drawing is instead made
/// conditional on a query that is empty.
#[expect(unsafe_code, reason = "the renderer has no use for these calls")]
fn draw_nothing() {
    const SAMPLES_PASSED: u32 = 0x8914;
    const QUERY_WAIT: u32 = 0x8e13;
    // SAFETY: a context is current, and each function is given the type that OpenGL 3.3 declares.
    unsafe {
        let library = libc::dlopen(c"libGL.so.1".as_ptr(), libc::RTLD_NOW);
        let find = |name: &CStr| libc::dlsym(library, name.as_ptr());
        let with_two = |name| transmute::<*mut c_void, extern "C" fn(u32, u32)>(find(name));
        let mut query = 0;
        transmute::<*mut c_void, extern "C" fn(i32, &mut u32)>(find(c"glGenQueries"))(
            1, &mut query,
        );
        with_two(c"glBeginQuery")(SAMPLES_PASSED, query);
        transmute::<*mut c_void, extern "C" fn(u32)>(find(c"glEndQuery"))(SAMPLES_PASSED);
        with_two(c"glBeginConditionalRender")(query, QUERY_WAIT);
    }
}

fn set_controllers(fields: &str) {
    std::env::var("MONADO_PID").expect("run this under tools/xr-runtime");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/xr_remote.py");
    assert!(
        Command::new("python3").arg(script).args(fields.split(' ')).status().unwrap().success()
    );
}

/// The headset's frames a second, and its thread's CPU time a frame, `during` something.
fn rates(frames: impl Fn() -> u64, during: impl FnOnce()) -> (f64, f64) {
    let tally = || [frames() as f64, named_thread_ms("headset"), wall_ms()];
    // Both ends are at the start of a frame, so that no part of one is counted.
    let at_next_frame = || {
        let last = frames();
        while frames() == last {
            thread::sleep(Duration::from_micros(500));
        }
        tally()
    };
    let before = at_next_frame();
    during();
    let after = at_next_frame();
    let [frames, cpu, wall] = std::array::from_fn(|index| after[index] - before[index]);
    (frames / wall * 1e3, cpu / frames)
}

fn wait() {
    thread::sleep(SPELL);
}

fn expect_life(status: &Status) {
    assert!(!matches!(status, Status::Failed(_)), "{status:?}");
}

/// A session with nothing to play, and only the backdrop to draw.
pub fn empty() -> Figures {
    let once = Once::new();
    let app = move |_: &_| {
        once.call_once(draw_nothing);
        FrameOutput::default()
    };
    let headset = Headset::start(app, expect_life);
    rates(|| headset.frames(), wait);
    let (rate, each) = rates(|| headset.frames(), wait);
    figures([("a frame", each), ("Hz", rate)])
}

/// The right hand holds the first prop, and the left is at the second, which shows its ghost.
pub fn wearing(library: Library) -> Figures {
    set_controllers("reset head.position=0,1.6,0");
    let mut author = Author::new(library);
    let (sender, reports) = mpsc::channel();
    let headset =
        HeadsetPreview::start(author.snapshot.clone(), LiveOptions::default(), move |event| {
            match &event {
                HeadsetEvent::Status(status) => expect_life(status),
                HeadsetEvent::Ready(_) => draw_nothing(),
                _ => {}
            }
            sender.send(event).ok();
        });
    let ready = |event| if let HeadsetEvent::Ready(points) = event { Some(points) } else { None };
    let points = reports.iter().find_map(ready).unwrap();
    let [right, left] =
        [0, 1].map(|index| points[index].1).map(|at| format!("{},{},{}", at.x, at.y, at.z));
    set_controllers(&format!("right.position={right} left.position={left}"));
    set_controllers("right.squeeze=1 right.squeeze_force=1");
    reports.iter().find(|report| matches!(report, HeadsetEvent::Stage(Event::Grab(..)))).unwrap();
    thread::sleep(SPELL / 3);

    let (rate, each) = rates(|| headset.frames(), wait);
    let drag = || {
        for _ in 0..SPELL.div_duration_f32(PERIOD) as usize {
            author.drag();
            headset.show(author.snapshot.clone());
            thread::sleep(PERIOD);
        }
    };
    figures([("a frame", each), ("in a drag", rates(|| headset.frames(), drag).1), ("Hz", rate)])
}

/// The editor's own headset, as it runs and while the editor's thread sleeps with egui's lock held.
/// A hand grabs and lets go in both spells, which is reported to the editor.
pub fn stalling(window: &mut Window) -> Figures {
    window.await_library();
    window.await_rest();
    set_controllers("reset head.position=0,1.6,0");
    window.give(press(Key::H, Modifiers::NONE));
    while window.ask(|editor| editor.headset().expect("a headset").frames()) < 20 {
        thread::sleep(PERIOD * 6);
    }
    let compiled = window.ask(|editor| editor.snapshot().unwrap().session.compiled);
    let at =
        gripwright_stage::Stage::new(compiled, Default::default()).grab_points().next().unwrap().1;
    set_controllers(&format!("right.position={},{},{}", at.x, at.y, at.z));
    let grabbing = || {
        for fields in
            ["right.squeeze=1 right.squeeze_force=1", "right.squeeze=0 right.squeeze_force=0"]
        {
            set_controllers(fields);
            wait();
        }
    };
    let frames = |editor: &mut Editor| (editor.headset().unwrap().frames() as f64, wall_ms());
    let before = window.ask(frames);
    thread::scope(|scope| {
        scope.spawn(grabbing);
        window.leave_alone(2 * SPELL)
    });
    let after = window.ask(frames);
    let stalled = window.frame(Vec::new(), move |editor, ctx| {
        let headset = editor.unwrap().headset().unwrap();
        ctx.input_mut(|_| rates(|| headset.frames(), grabbing).0)
    });
    // The script's exit would unload Mesa under the headset's thread.
    window.give(press(Key::H, Modifiers::NONE));
    assert!(window.ask(|editor| editor.headset().is_none()));
    // The session ends on another thread, within two seconds. Mesa's workers keep its thread's name.
    wait();
    figures([("Hz", (after.0 - before.0) / (after.1 - before.1) * 1e3), ("Hz stalled", stalled)])
}
