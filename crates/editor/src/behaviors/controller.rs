//! The keys and the gamepad as an XR controller, for a behaviour that is tried on its own.

use egui::Key;
use glam::{Quat, Vec3};
use gripwright_behavior::{
    PadControl, XrControl,
    internal::{Graph, Source},
};
use gripwright_runtime::{Controls, Input, Side, internal::Rigid};

use crate::gamepad::Reading;

/// How long a key takes to pull the trigger or to squeeze, in seconds.
const PULL_S: f32 = 0.12;
/// Enough to hold a prop, and too little for a squeeze's layer.
const HOLDING: f32 = 0.6;
/// From the eyes. No prop is within its reach.
const PLACE: Vec3 = Vec3::new(0.0, 0.7, 0.3);

/// The keys for a control, as in Play. An axis has one for each way.
fn keys_of(control: XrControl) -> &'static [Key] {
    match control {
        XrControl::Trigger => &[Key::T],
        XrControl::TriggerTouch => &[Key::Y],
        XrControl::Squeeze => &[Key::S],
        XrControl::ThumbTouch => &[Key::Space],
        XrControl::Primary => &[Key::A],
        XrControl::Secondary => &[Key::B],
        XrControl::StickX => &[Key::ArrowLeft, Key::ArrowRight],
        XrControl::StickY => &[Key::ArrowDown, Key::ArrowUp],
        _ => &[],
    }
}

#[derive(Default)]
pub struct Controller {
    controls: Controls,
    pub stick: [f32; 2],
}

impl Controller {
    pub fn read_devices(&mut self, down: &[Key], pad: &Reading, seconds: f32) {
        let held = |control, stand_in| {
            let keys = keys_of(control).iter().rev().zip([1.0, -1.0]);
            let keyed: f32 = keys.filter(|(key, _)| down.contains(key)).map(|key| key.1).sum();
            (keyed + pad.value(stand_in)).clamp(-1.0, 1.0)
        };
        let pulled =
            |from: f32, to: f32| from + (to - from).clamp(-seconds / PULL_S, seconds / PULL_S);
        let trigger =
            pulled(self.controls.trigger, held(XrControl::Trigger, PadControl::RightTrigger));
        let squeeze =
            pulled(self.controls.squeeze, held(XrControl::Squeeze, PadControl::LeftTrigger));
        let [touch, thumb, primary, secondary] = [
            (XrControl::TriggerTouch, PadControl::RightBumper),
            (XrControl::ThumbTouch, PadControl::LeftBumper),
            (XrControl::Primary, PadControl::South),
            (XrControl::Secondary, PadControl::East),
        ]
        .map(|(control, stand_in)| held(control, stand_in) > 0.5);
        self.controls = Controls::new(squeeze, trigger, thumb || primary || secondary)
            .with_buttons(primary, secondary)
            .with_trigger_touch(touch || trigger > 0.05);
        self.stick = [
            held(XrControl::StickX, PadControl::LeftX),
            held(XrControl::StickY, PadControl::LeftY),
        ];
    }

    pub fn input(&self, world_from_eyes: Rigid, holds: bool) -> Input {
        let mut controls = self.controls;
        controls.squeeze = controls.squeeze.max(if holds { HOLDING } else { 0.0 });
        let place = world_from_eyes * Rigid::new(PLACE, Quat::from_rotation_x(1.05));
        Input::new(Some(place.transform()), Some(controls))
    }
}

/// Each variable that keys set, with those keys. They stand for the controller of `side` only.
pub fn keys(graph: &Graph, side: Option<Side>) -> Vec<(&str, Vec<Key>)> {
    let named = |names: &[String]| names.iter().filter_map(|name| Key::from_name(name)).collect();
    let of_source = |source: &Source| match source {
        Source::Key(name) => named(std::slice::from_ref(name)),
        Source::Keys(names) => named(names),
        Source::Hand(control) if side.is_some() => keys_of(*control).into(),
        Source::Left(control) if side == Some(Side::Left) => keys_of(*control).into(),
        Source::Right(control) if side == Some(Side::Right) => keys_of(*control).into(),
        _ => Vec::new(),
    };
    let all = graph.variables.iter().map(|variable| {
        let keys: Vec<Key> =
            variable.bindings.iter().flat_map(|binding| of_source(&binding.source)).collect();
        (variable.name.as_str(), keys)
    });
    all.filter(|entry| !entry.1.is_empty()).collect()
}
