//! A body's animations as clips.

use glam::{Mat4, Vec3};

use crate::{Animation, Channel, Keys, Model, Trs};

/// A root ends some clip at least this share of the body's size from where it began, or so many
/// radians turned.
const TRAVELS: f32 = 0.1;
const TURNS: f32 = 0.5;

impl Model {
    /// The animation with its first key at 0, linear keys only, and none that changes nothing.
    pub fn clip_of(&self, animation: &Animation) -> Animation {
        let start =
            animation.channels.iter().map(|channel| channel.times[0]).fold(f32::MAX, f32::min);
        let tidy = |channel: &Channel| {
            let times: Vec<f32> = channel.times.iter().map(|time| time - start).collect();
            let Trs { translation, rotation, scale } = self.nodes[channel.node].parent_from_node;
            let (times, keys) = match &channel.keys {
                Keys::Translation(keys) => {
                    linear(times, keys, translation, channel.stepped, Keys::Translation)
                }
                Keys::Rotation(keys) => {
                    linear(times, keys, rotation, channel.stepped, Keys::Rotation)
                }
                Keys::Scale(keys) => linear(times, keys, scale, channel.stepped, Keys::Scale),
            }?;
            Some(Channel { node: channel.node, times, keys, stepped: false })
        };
        let mut clip = Animation {
            name: animation.name.clone(),
            channels: animation.channels.iter().filter_map(tidy).collect(),
        };
        // It lasts until its last key, even if that one changes nothing.
        let end = animation.duration() - start;
        if clip.duration() < end {
            let last = animation.channels.iter().max_by(|a, b| a.end().total_cmp(&b.end()));
            clip.channels.extend(last.map(|channel| Channel {
                times: channel.times.iter().map(|time| time - start).collect(),
                ..channel.clone()
            }));
        }
        clip
    }

    /// The highest node that carries the whole body somewhere in one of the clips: a root bone, or the
    /// hips. `None` if they all play on the spot. `size` is the body's, in the file's units.
    pub fn travelling_node(&self, clips: &[Animation], size: f32) -> Option<usize> {
        let mut is_animated = vec![false; self.nodes.len()];
        clips
            .iter()
            .flat_map(|clip| &clip.channels)
            .for_each(|channel| is_animated[channel.node] = true);
        let shown = self.skinned_nodes();
        let moves = |node: usize| usize::from(shown[node] && is_animated[node]);
        // How many nodes that visibly move are above each node, and how many at or below it.
        let nodes = 0..self.nodes.len();
        let mut above = vec![0; nodes.len()];
        let mut below = Vec::from_iter(nodes.clone().map(moves));
        let links = nodes.clone().filter_map(|node| Some((node, self.nodes[node].parent?)));
        links.clone().for_each(|(node, parent)| above[node] = above[parent] + moves(parent));
        links.rev().for_each(|(node, parent)| below[parent] += below[node]);
        let all: usize = nodes.map(moves).sum();
        let carries_all = |node: usize| above[node] + below[node] == all;
        let at_rest = self.world_from_nodes(Mat4::IDENTITY, &self.node_transforms());
        let travels = |Channel { node, keys, .. }: &&Channel| {
            let above = self.nodes[*node].parent.map_or(Mat4::IDENTITY, |up| at_rest[up]);
            match keys {
                Keys::Translation(keys) => {
                    let way = above.transform_vector3(keys[keys.len() - 1] - keys[0]);
                    way.with_y(0.0).length() > TRAVELS * size
                }
                Keys::Rotation(keys) => {
                    let (axis, _) = (keys[keys.len() - 1] * keys[0].inverse()).to_axis_angle();
                    let upright = above.transform_vector3(axis).normalize_or_zero().dot(Vec3::Y);
                    keys[0].angle_between(keys[keys.len() - 1]) * upright.abs() > TURNS
                }
                Keys::Scale(_) => false,
            }
        };
        let channels = clips.iter().flat_map(|clip| &clip.channels);
        channels.filter(travels).map(|channel| channel.node).filter(|&node| carries_all(node)).min()
    }
}

impl Channel {
    fn end(&self) -> f32 {
        self.times[self.times.len() - 1]
    }
}

/// `None` for keys that leave their node at rest. A step becomes two keys at one time.
fn linear<T: Copy + PartialEq>(
    times: Vec<f32>,
    keys: &[T],
    at_rest: T,
    stepped: bool,
    wrap: fn(Vec<T>) -> Keys,
) -> Option<(Vec<f32>, Keys)> {
    if keys.iter().all(|key| *key == keys[0]) {
        return (keys[0] != at_rest).then(|| (vec![times[times.len() - 1]], wrap(vec![keys[0]])));
    }
    if !stepped {
        return Some((times, wrap(keys.into())));
    }
    let times = times.iter().flat_map(|&time| [time; 2]).skip(1).collect();
    Some((times, wrap(keys.iter().flat_map(|&key| [key; 2]).take(2 * keys.len() - 1).collect())))
}
