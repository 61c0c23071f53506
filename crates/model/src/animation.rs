//! Plays a model's own animations.

use glam::{Quat, Vec3};

use crate::{Animation, Channel, Keys, Model, Trs};

impl Animation {
    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }
}

impl Model {
    /// Each node's transform at a moment of an animation, which holds still before its first key
    /// and after its last. Nodes that it does not move are as the file has them.
    pub fn animated_transforms(&self, animation: usize, seconds: f32) -> Vec<Trs> {
        let mut transforms = self.node_transforms();
        for channel in self.animations.get(animation).iter().flat_map(|found| &found.channels) {
            let transform = &mut transforms[channel.node];
            match &channel.keys {
                Keys::Translation(keys) => {
                    transform.translation = channel.sample(keys, seconds, Vec3::lerp);
                }
                Keys::Rotation(keys) => {
                    transform.rotation = channel.sample(keys, seconds, Quat::slerp);
                }
                Keys::Scale(keys) => transform.scale = channel.sample(keys, seconds, Vec3::lerp),
            }
        }
        transforms
    }
}

impl Channel {
    fn sample<T: Copy>(&self, keys: &[T], seconds: f32, blend: fn(T, T, f32) -> T) -> T {
        let next = self.times.partition_point(|&time| time <= seconds);
        if next == 0 || next == keys.len() || self.stepped {
            return keys[next.saturating_sub(1)];
        }
        let start = self.times[next - 1];
        let end = self.times[next];
        blend(keys[next - 1], keys[next], (seconds - start) / (end - start))
    }
}
