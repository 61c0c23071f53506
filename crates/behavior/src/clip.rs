//! Keyframes for bones, by their names.

use std::sync::Arc;

use glam::{Quat, Vec4};
use gripwright_runtime::internal::{is_bounded, usable_seconds};
use serde::{Deserialize, Serialize};

use crate::BonePose;

/// An animation. It plays on any skeleton that has bones of its tracks' names.
///
/// Each key is a time in seconds and a value relative to the bone's parent. Values between keys are
/// linear, and two keys at one time make a step. A key that is not finite, or that is earlier than
/// the one before it, is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    name: String,
    seconds: f32,
    pub(crate) tracks: Arc<Vec<Track>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Channel {
    Translation,
    Rotation,
    Scale,
}

/// It has at least one key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    pub bone: String,
    pub channel: Channel,
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
}

impl Clip {
    /// A clip that lasts so many `seconds`, up to an hour, and has no tracks yet.
    pub fn new(name: &str, seconds: f32) -> Self {
        Self { name: name.into(), seconds: usable_seconds(seconds), tracks: Arc::default() }
    }

    /// Moves a bone.
    pub fn add_translations(
        &mut self,
        bone: &str,
        keys: impl IntoIterator<Item = (f32, [f32; 3])>,
    ) {
        self.add(bone, Channel::Translation, keys.into_iter().map(widened));
    }

    /// Turns a bone, by quaternions: x, y, z, w.
    pub fn add_rotations(&mut self, bone: &str, keys: impl IntoIterator<Item = (f32, [f32; 4])>) {
        self.add(bone, Channel::Rotation, keys.into_iter().map(|(time, turn)| (time, turn.into())));
    }

    /// Scales a bone.
    pub fn add_scales(&mut self, bone: &str, keys: impl IntoIterator<Item = (f32, [f32; 3])>) {
        self.add(bone, Channel::Scale, keys.into_iter().map(widened));
    }

    pub(crate) fn add(
        &mut self,
        bone: &str,
        channel: Channel,
        keys: impl Iterator<Item = (f32, Vec4)>,
    ) {
        let mut track = Track { bone: bone.into(), channel, times: Vec::new(), values: Vec::new() };
        for (time, value) in keys {
            let value = match channel {
                Channel::Rotation => unit(value),
                _ => is_bounded(value.truncate()).then_some(value),
            };
            let is_later = time.abs() < 1e9 && track.times.last().is_none_or(|&last| last <= time);
            if let Some(value) = value.filter(|_| is_later) {
                track.times.push(time);
                track.values.push(value);
            }
        }
        if !track.times.is_empty() {
            Arc::make_mut(&mut self.tracks).push(track);
        }
    }

    /// The clip's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long it lasts.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }
}

impl Track {
    /// Sets its channel of `pose`.
    pub fn sample(&self, time: f32, pose: &mut BonePose) {
        let next = self.times.partition_point(|&other| other <= time);
        let before = next.saturating_sub(1);
        let after = next.min(self.times.len() - 1);
        let span = self.times[after] - self.times[before];
        let weight = if span > 0.0 { (time - self.times[before]) / span } else { 0.0 };
        let from = self.values[before];
        let to = self.values[after];
        match self.channel {
            Channel::Translation => pose.translation = from.lerp(to, weight).truncate().into(),
            Channel::Scale => pose.scale = from.lerp(to, weight).truncate().into(),
            Channel::Rotation => {
                pose.rotation = Quat::from_vec4(from).slerp(Quat::from_vec4(to), weight).into();
            }
        }
    }
}

fn widened((time, [x, y, z]): (f32, [f32; 3])) -> (f32, Vec4) {
    (time, Vec4::new(x, y, z, 0.0))
}

/// One that has unit length already is left as it is, so that a pack reads back exactly.
pub(crate) fn unit(rotation: Vec4) -> Option<Vec4> {
    if (rotation.length_squared() - 1.0).abs() < 1e-6 {
        Some(rotation)
    } else {
        rotation.try_normalize()
    }
}
