//! What is done in the window, each in a process of its own.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use gripwright_editor::Editor;
use gripwright_headset::{HeadsetCommand, HeadsetEvent};
use gripwright_runtime::Side;

use super::{
    measure::{Figures, figures, process_ms, quantile, since_start_ms, thread_ms, wall_ms},
    window::Window,
};

pub const PERIOD: Duration = Duration::from_micros(16_667);
const DRAGGED_FRAMES: u16 = 240;
/// How long an idle editor or a headset is watched.
pub const SPELL: Duration = Duration::from_secs(3);

pub fn press(key: Key, modifiers: Modifiers) -> Vec<Event> {
    let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    vec![event(true), event(false)]
}

fn button(pos: Pos2, pressed: bool) -> Vec<Event> {
    let button = PointerButton::Primary;
    let modifiers = Modifiers::NONE;
    vec![Event::PointerButton { pos, button, pressed, modifiers }]
}

impl Window {
    pub fn ask<T: Send + 'static>(
        &mut self,
        ask: impl FnOnce(&mut Editor) -> T + Send + 'static,
    ) -> T {
        self.frame(Vec::new(), |editor, _| ask(editor.unwrap()))
    }

    pub fn give(&mut self, events: Vec<Event>) {
        self.frame(events, |_, _| ());
    }

    /// Until the frame that shows the library has been painted.
    pub fn await_library(&mut self) {
        while self
            .frame(Vec::new(), |editor, _| editor.is_some_and(|editor| editor.session().is_busy()))
        {
            thread::sleep(PERIOD);
        }
        self.give(Vec::new());
    }

    /// Until the thumbnails are drawn and every grip is checked. Gives the time of that from the start,
    /// rounded up to a tenth of a second.
    pub fn await_rest(&mut self) -> f64 {
        let mut rested = since_start_ms();
        let mut quiet = 0;
        while quiet < 5 {
            let before = process_ms();
            if self.leave_alone(Duration::from_millis(100)) == 0 && process_ms() - before < 10.0 {
                quiet += 1;
            } else {
                rested = since_start_ms();
                quiet = 0;
            }
        }
        rested
    }

    /// Moves the pointer outwards until the status line says `hint`.
    fn find(&mut self, from: Pos2, hint: &'static str) -> Pos2 {
        let turn = |step: f32| from + Vec2::angled(step * 2.399_963) * 5.0 * step.sqrt();
        let says = move |editor: Option<&mut Editor>| editor.unwrap().hint().contains(hint);
        (0..4000_u16)
            .map(|step| turn(step.into()))
            .find(|&at| self.frame(vec![Event::PointerMoved(at)], move |editor, _| says(editor)))
            .unwrap_or_else(|| panic!("no handle says {hint:?}"))
    }

    /// Selects a joint of the hand on the last pistol, which takes longest to look up, and presses on
    /// its ring.
    fn take_joint(&mut self) -> Pos2 {
        self.ask(|editor| {
            let mut props = editor.library().props.iter();
            let grip = props.rfind(|prop| prop.name.starts_with("pistol")).unwrap().grips[0].id;
            editor.handle_headset_event(HeadsetEvent::Command(HeadsetCommand::Select(
                grip,
                Side::Right,
            )));
        });
        self.leave_alone(Duration::from_secs(1));
        let middle = self.frame(Vec::new(), |_, ctx| ctx.content_rect().center());
        let joint = self.find(middle, "Click to select the middle");
        self.give(button(joint, true));
        self.give(button(joint, false));
        let ring = self.find(joint, "Drag to bend");
        self.give(button(ring, true));
        ring
    }

    /// Swings the pointer, a frame each `period`. Gives the CPU time of each frame that made an edit, on the
    /// window's thread, and of every frame if there is no editor.
    fn swing(&mut self, round: Pos2, frames: u16, period: Duration) -> Vec<f64> {
        let mut due = Instant::now();
        let mut seen = Vec::new();
        for frame in 0..frames {
            due += period;
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let at = round + vec2(12.0, 9.0) * (f32::from(frame) * 0.2).sin();
            seen.push(self.frame(vec![Event::PointerMoved(at)], |editor, _| {
                (thread_ms(), editor.map(|editor| Arc::downgrade(editor.library())))
            }));
        }
        let is_edit = |[before, after]: &&[(f64, Option<std::sync::Weak<_>>); 2]| {
            before.1.as_ref().zip(after.1.as_ref()).is_none_or(|(a, b)| !a.ptr_eq(b))
        };
        let times: Vec<_> = seen
            .array_windows()
            .filter(is_edit)
            .map(|[before, after]| after.0 - before.0)
            .collect();
        assert!(times.len() > usize::from(frames) / 4, "the drag made few edits");
        times
    }

    /// The time from a shortcut to the end of the frame that shows its result.
    fn time_shortcut(&mut self, key: Key) -> f64 {
        let start = wall_ms();
        self.give(press(key, Modifiers::COMMAND));
        self.await_library();
        wall_ms() - start
    }
}

pub fn opening(window: &mut Window) -> Figures {
    window.await_library();
    figures([("shown", since_start_ms())])
}

pub fn dragging(window: &mut Window) -> Figures {
    window.await_library();
    let is_editor = window.frame(Vec::new(), |editor, _| editor.is_some());
    let ring = if is_editor { window.take_joint() } else { Pos2::new(700.0, 400.0) };
    window.swing(ring, 30, PERIOD);
    let before = process_ms() - thread_ms();
    let times = window.swing(ring, DRAGGED_FRAMES, PERIOD);
    let whole = (process_ms() - thread_ms() - before) / f64::from(DRAGGED_FRAMES);
    let unpaced = window.swing(ring, DRAGGED_FRAMES, Duration::ZERO);
    window.give(button(ring, false));
    figures([
        ("median", quantile(times.clone(), 0.5)),
        ("99%", quantile(times, 0.99)),
        ("all threads", whole),
        ("unpaced", quantile(unpaced, 0.5)),
        ("save", window.time_shortcut(Key::S)),
        ("undo", window.time_shortcut(Key::Z)),
    ])
}

pub fn idling(window: &mut Window) -> Figures {
    window.await_library();
    let rested = window.await_rest();
    assert!(window.frame(Vec::new(), |editor, _| {
        editor.is_none_or(|editor| editor.session().has_checked_all())
    }));
    window.await_rest();
    let before = process_ms() - thread_ms();
    let frames = window.leave_alone(SPELL);
    let each_second = (process_ms() - thread_ms() - before) / SPELL.as_secs_f64();
    figures([("at rest", rested), ("frames", frames as f64), ("a second", each_second)])
}
