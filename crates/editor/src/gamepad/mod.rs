//! Gamepads. They are looked for and read only while something plays.

#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod system;
#[cfg(not(target_os = "linux"))]
#[path = "portable.rs"]
mod system;

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use gripwright_behavior::PadControl;

const READING_INTERVAL: Duration = Duration::from_millis(8);

/// In the order of a [`Reading`]'s values.
pub const PAD_CONTROLS: [PadControl; 12] = {
    use PadControl::*;
    [
        LeftX,
        LeftY,
        RightX,
        RightY,
        LeftTrigger,
        RightTrigger,
        LeftBumper,
        RightBumper,
        South,
        East,
        West,
        North,
    ]
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// The gamepads that are plugged in.
    pub names: Vec<String>,
    values: [f32; PAD_CONTROLS.len()],
}

impl Reading {
    pub fn value(&self, control: PadControl) -> f32 {
        self.values[control as usize]
    }

    /// Of all gamepads, the one that is furthest from rest sets a control.
    fn add(&mut self, name: &str, value: impl Fn(PadControl) -> f32) {
        self.names.push(name.into());
        for (total, value) in self.values.iter_mut().zip(PAD_CONTROLS.map(value)) {
            if value.abs() > total.abs() {
                *total = value;
            }
        }
    }
}

/// Its thread ends when this is dropped.
pub struct Gamepads(Arc<Mutex<Reading>>);

impl Gamepads {
    /// Repaints `ctx` whenever the reading changes.
    pub fn watch(ctx: egui::Context) -> Self {
        let newest = Arc::new(Mutex::new(Reading::default()));
        let wanted = Arc::downgrade(&newest);
        std::thread::spawn(move || {
            let Some(mut pads) = system::Pads::open() else { return };
            while let Some(newest) = wanted.upgrade() {
                let reading = pads.read();
                let mut newest = newest.lock().unwrap_or_else(PoisonError::into_inner);
                if *newest != reading {
                    *newest = reading;
                    ctx.request_repaint();
                }
                drop(newest);
                std::thread::sleep(READING_INTERVAL);
            }
        });
        Self(newest)
    }

    pub fn reading(&self) -> Reading {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::{PAD_CONTROLS, PadControl, Reading};

    #[test]
    fn the_gamepad_that_is_furthest_from_rest_sets_each_control() {
        let mut reading = Reading::default();
        reading.add("one", |control| if control == PadControl::LeftY { -0.9 } else { 0.1 });
        reading.add("two", |control| control as usize as f32 / 20.0 + 0.2);
        for (index, control) in PAD_CONTROLS.into_iter().enumerate() {
            let furthest = if index == 1 { -0.9 } else { index as f32 / 20.0 + 0.2 };
            assert_eq!(reading.value(control), furthest, "{control:?}");
        }
    }
}
