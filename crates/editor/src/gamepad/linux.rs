//! Gamepads on Linux, straight from the kernel's event devices.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, InputEvent, KeyCode};
use gripwright_behavior::PadControl;

use super::Reading;

const SEARCH_INTERVAL: Duration = Duration::from_secs(1);
/// Sony's and Nintendo's drivers name the face buttons by their places. The others go by an Xbox
/// pad's letters, and the code for X is that for north.
const VENDORS_BY_PLACE: [u16; 2] = [0x054c, 0x057e];

pub struct Pads {
    open: Vec<(PathBuf, Device, State)>,
    searched: Option<Instant>,
}

impl Pads {
    pub fn open() -> Option<Self> {
        Path::new("/dev/input").is_dir().then(|| Self { open: Vec::new(), searched: None })
    }

    pub fn read(&mut self) -> Reading {
        if self.searched.is_none_or(|searched| searched.elapsed() > SEARCH_INTERVAL) {
            self.search();
        }
        self.open.retain_mut(|(_, device, state)| match device.fetch_events() {
            Ok(events) => {
                events.for_each(|event| state.take(event));
                true
            }
            // Any other error is that it was unplugged.
            Err(error) => error.kind() == io::ErrorKind::WouldBlock,
        });
        let mut reading = Reading::default();
        for (_, device, state) in &self.open {
            reading.add(device.name().unwrap_or("Gamepad"), |control| state.value(control));
        }
        reading
    }

    fn search(&mut self) {
        self.searched = Some(Instant::now());
        for name in gamepads_in(Path::new("/sys/class/input")) {
            let path = Path::new("/dev/input").join(name);
            if self.open.iter().all(|known| known.0 != path)
                && let Ok((device, state)) = open(&path)
            {
                self.open.push((path, device, state));
            }
        }
    }
}

/// Asks sysfs which event devices have a gamepad's buttons, so that no keyboard is ever opened.
fn gamepads_in(class: &Path) -> Vec<String> {
    let bit = usize::from(KeyCode::BTN_SOUTH.0);
    let width = usize::BITS as usize;
    let is_gamepad = |name: &str| {
        let keys = std::fs::read_to_string(class.join(name).join("device/capabilities/key"));
        let word = keys.ok()?.split_whitespace().rev().nth(bit / width).map(str::to_owned)?;
        Some(u64::from_str_radix(&word, 16).ok()? >> (bit % width) & 1 == 1)
    };
    let entries = std::fs::read_dir(class).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| name.starts_with("event") && is_gamepad(name) == Some(true))
        .collect()
}

fn open(path: &Path) -> io::Result<(Device, State)> {
    let device = Device::open(path)?;
    device.set_nonblocking(true)?;
    let axes = device.get_absinfo()?;
    let state = State {
        axes: axes.map(|(axis, is)| (axis, [is.minimum(), is.maximum(), is.value()])).collect(),
        down: device.get_key_state()?.iter().collect(),
        vendor: device.input_id().vendor(),
    };
    Ok((device, state))
}

struct State {
    /// The least, the most and the present value.
    axes: HashMap<Axis, [i32; 3]>,
    down: Vec<KeyCode>,
    vendor: u16,
}

impl State {
    fn take(&mut self, event: InputEvent) {
        match event.destructure() {
            EventSummary::AbsoluteAxis(_, axis, value) => {
                self.axes.entry(axis).and_modify(|known| known[2] = value);
            }
            EventSummary::Key(_, key, value) => {
                self.down.retain(|&held| held != key);
                self.down.extend((value != 0).then_some(key));
            }
            _ => {}
        }
    }

    /// From 0 to 1.
    fn share(&self, axis: Axis) -> Option<f32> {
        let [least, max, value] = self.axes.get(&axis)?.map(|value| value as f32);
        (max > least).then(|| ((value - least) / (max - least)).clamp(0.0, 1.0))
    }

    fn value(&self, control: PadControl) -> f32 {
        let stick = |axis| self.share(axis).map_or(0.0, |share| 2.0 * share - 1.0);
        let button = |key| f32::from(self.down.contains(&key));
        let trigger = |axis, key| self.share(axis).unwrap_or(button(key));
        // Over Bluetooth many pads have their right stick where the triggers usually are.
        let [right_x, right_y, left_trigger, right_trigger] =
            if self.axes.contains_key(&Axis::ABS_RX) {
                [Axis::ABS_RX, Axis::ABS_RY, Axis::ABS_Z, Axis::ABS_RZ]
            } else {
                [Axis::ABS_Z, Axis::ABS_RZ, Axis::ABS_BRAKE, Axis::ABS_GAS]
            };
        let [west, north] = if VENDORS_BY_PLACE.contains(&self.vendor) {
            [KeyCode::BTN_WEST, KeyCode::BTN_NORTH]
        } else {
            [KeyCode::BTN_NORTH, KeyCode::BTN_WEST]
        };
        match control {
            PadControl::LeftX => stick(Axis::ABS_X),
            PadControl::LeftY => -stick(Axis::ABS_Y),
            PadControl::RightX => stick(right_x),
            PadControl::RightY => -stick(right_y),
            PadControl::LeftTrigger => trigger(left_trigger, KeyCode::BTN_TL2),
            PadControl::RightTrigger => trigger(right_trigger, KeyCode::BTN_TR2),
            PadControl::LeftBumper => button(KeyCode::BTN_TL),
            PadControl::RightBumper => button(KeyCode::BTN_TR),
            PadControl::South => button(KeyCode::BTN_SOUTH),
            PadControl::East => button(KeyCode::BTN_EAST),
            PadControl::West => button(west),
            PadControl::North => button(north),
            _ => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use evdev::EventType;

    use super::{PadControl::*, *};
    use crate::gamepad::PAD_CONTROLS;

    fn pad(vendor: u16, sticks: (&[Axis], [i32; 3]), triggers: &[Axis]) -> State {
        let sticks = sticks.0.iter().map(|&axis| (axis, sticks.1));
        let axes = sticks.chain(triggers.iter().map(|&axis| (axis, [0, 1000, 0]))).collect();
        State { axes, down: Vec::new(), vendor }
    }

    /// The controls that are away from rest after some events.
    fn after(
        pad: &mut State,
        axes: &[(Axis, i32)],
        keys: &[(KeyCode, i32)],
    ) -> Vec<(PadControl, f32)> {
        let axes = axes.iter().map(|(axis, value)| (EventType::ABSOLUTE, axis.0, *value));
        let keys = keys.iter().map(|(key, value)| (EventType::KEY, key.0, *value));
        axes.chain(keys)
            .for_each(|(kind, code, value)| pad.take(InputEvent::new(kind.0, code, value)));
        let values =
            PAD_CONTROLS.map(|control| (control, (pad.value(control) * 100.0).round() / 100.0));
        values.into_iter().filter(|value| value.1 != 0.0).collect()
    }

    const USUAL: &[Axis] = &[Axis::ABS_X, Axis::ABS_Y, Axis::ABS_RX, Axis::ABS_RY];

    #[test]
    fn a_wired_xbox_pad_has_forwards_as_plus_y_and_x_as_west() {
        let mut pad = pad(0x045e, (USUAL, [-32768, 32767, 0]), &[Axis::ABS_Z, Axis::ABS_RZ]);
        assert_eq!(after(&mut pad, &[], &[]), []);
        let axes = [(Axis::ABS_Y, -32768), (Axis::ABS_RX, 16384), (Axis::ABS_RZ, 250)];
        assert_eq!(
            after(&mut pad, &axes, &[(KeyCode::BTN_NORTH, 1), (KeyCode::BTN_TL, 1)]),
            [(LeftY, 1.0), (RightX, 0.5), (RightTrigger, 0.25), (LeftBumper, 1.0), (West, 1.0)]
        );
        let rest = axes.map(|(axis, _)| (axis, 0));
        assert_eq!(after(&mut pad, &rest, &[(KeyCode::BTN_NORTH, 0)]), [(LeftBumper, 1.0)]);
    }

    #[test]
    fn a_bluetooth_pad_has_its_right_stick_on_z_and_pedals_for_triggers() {
        let sticks = [Axis::ABS_X, Axis::ABS_Y, Axis::ABS_Z, Axis::ABS_RZ];
        let mut pad = pad(0x045e, (&sticks, [0, 65535, 32768]), &[Axis::ABS_BRAKE, Axis::ABS_GAS]);
        let axes = [(Axis::ABS_X, 0), (Axis::ABS_RZ, 65535), (Axis::ABS_BRAKE, 1000)];
        assert_eq!(
            after(&mut pad, &axes, &[]),
            [(LeftX, -1.0), (RightY, -1.0), (LeftTrigger, 1.0)]
        );
    }

    #[test]
    fn a_switch_pad_has_buttons_for_triggers_and_north_where_it_says() {
        let mut pad = pad(0x057e, (USUAL, [-32767, 32767, 0]), &[]);
        let keys = [(KeyCode::BTN_TR2, 1), (KeyCode::BTN_NORTH, 1)];
        assert_eq!(after(&mut pad, &[], &keys), [(RightTrigger, 1.0), (North, 1.0)]);
    }

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn a_gamepad_is_found_once_it_is_plugged_in_and_a_keyboard_never() {
        let class = tempfile::tempdir().unwrap();
        let plug = |name: &str, keys: &str| {
            let folder = class.path().join(name).join("device/capabilities");
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join("key"), keys).unwrap();
        };
        plug("event0", "402000000 3803078f800d001 feffffdfffefffff fffffffffffffffe\n");
        plug("event1", "1f0000 0 0 0 0\n");
        assert!(gamepads_in(class.path()).is_empty());
        plug("event7", "7cdb000000000000 0 0 0 0\n");
        plug("js0", "7cdb000000000000 0 0 0 0\n");
        assert_eq!(gamepads_in(class.path()), ["event7"]);
    }
}
