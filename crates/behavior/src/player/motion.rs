//! A clip on one skeleton: its time, its pose, and how it moves the character.

use std::{
    f32::consts::{PI, TAU},
    ops::Mul,
    sync::Arc,
};

use glam::{Mat3, Quat, Vec3};
use gripwright_runtime::internal::{Rigid, is_bounded, rotation_of};

use super::program::Number;
use crate::{BonePose, Character, Clip};

/// How often a second the root's way is noted, and at most how many times.
const RATE: f32 = 120.0;
const MAX_NOTES: usize = 16_384;
/// A clip that ends less turned than these radians goes straight, and one that ends within these
/// metres stays in place.
const STRAIGHT: f32 = 15.0_f32.to_radians();
const IN_PLACE: f32 = 0.05;
const FASTEST: f32 = 1000.0;

/// A move over the floor. The turn is about +Y, in radians, and may exceed a whole one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RootMotion {
    pub position: Vec3,
    pub turn: f32,
}

impl RootMotion {
    pub fn rigid(self) -> Rigid {
        Rigid::new(self.position, Quat::from_rotation_y(self.turn))
    }

    pub fn lerp(self, other: Self, weight: f32) -> Self {
        let turn = self.turn + (other.turn - self.turn) * weight;
        Self { position: self.position.lerp(other.position, weight), turn }
    }

    fn inverse(self) -> Self {
        Self { position: self.rigid().inverse().position, turn: -self.turn }
    }

    fn repeated(self, times: i32) -> Self {
        let mut whole = Self::default();
        let mut left = times.unsigned_abs();
        let mut power = if times < 0 { self.inverse() } else { self };
        while left > 0 {
            whole = if left & 1 == 1 { whole * power } else { whole };
            power = power * power;
            left >>= 1;
        }
        whole
    }
}

impl Mul for RootMotion {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { position: self.rigid() * other.position, turn: self.turn + other.turn }
    }
}

#[derive(Debug)]
pub(super) struct BoundClip {
    clip: Clip,
    /// The index of each track that the skeleton has a bone for, and that bone.
    tracks: Vec<(usize, usize)>,
    /// Where the character stands at even times from the start to the end. Empty with no root bone.
    way: Vec<RootMotion>,
}

impl BoundClip {
    pub fn new(clip: &Clip, character: &Character) -> Self {
        let tracks = clip.tracks.iter().enumerate();
        let tracks = tracks.filter_map(|(at, track)| Some((at, character.find_bone(&track.bone)?)));
        let mut bound = Self { clip: clip.clone(), tracks: tracks.collect(), way: Vec::new() };
        if let Some(root) = character.root_bone() {
            bound.way = bound.trace(character, root);
        }
        bound
    }

    pub fn name(&self) -> &str {
        self.clip.name()
    }

    /// The turn is relative to the first frame, so a character that starts at an angle keeps it.
    fn trace(&self, character: &Character, root: usize) -> Vec<RootMotion> {
        let chain: Vec<_> = character.chain(Some(root)).collect();
        let tracks: Vec<_> = self.tracks.iter().filter(|track| chain.contains(&track.1)).collect();
        let mut pose = character.rest().to_vec();
        let home = character.model_from(&pose, Some(root)).w_axis.truncate();
        let spans = ((self.clip.seconds() * RATE).round() as usize).clamp(1, MAX_NOTES);
        let mut first = None;
        let mut turn = 0.0;
        let note = |index: usize| {
            let time = self.clip.seconds() * (index as f32 / spans as f32);
            for &&(track, bone) in &tracks {
                self.clip.tracks[track].sample(time, &mut pose[bone]);
            }
            let model_from_root = character.model_from(&pose, Some(root));
            let rotation = rotation_of(Mat3::from_mat4(model_from_root));
            let since = rotation * first.get_or_insert(rotation).conjugate();
            // A body that is upside down faces no way in particular.
            if since.y.hypot(since.w) > 0.5 {
                turn += (2.0 * since.y.atan2(since.w) - turn + PI).rem_euclid(TAU) - PI;
            }
            RootMotion { position: model_from_root.w_axis.truncate().with_y(0.0), turn }
        };
        let mut way: Vec<_> = (0..=spans).map(note).collect();
        steady(&mut way);
        for RootMotion { position, turn } in &mut way {
            let origin = *position - Quat::from_rotation_y(*turn) * home.with_y(0.0);
            *position = if is_bounded(origin) { origin } else { Vec3::ZERO };
        }
        way
    }

    fn place_at(&self, time: f32) -> RootMotion {
        let Some(spans) = self.way.len().checked_sub(1) else { return RootMotion::default() };
        let at = (time / self.clip.seconds()).max(0.0) * spans as f32;
        let index = (at as usize).min(spans - 1);
        self.way[index].lerp(self.way[index + 1], (at - index as f32).min(1.0))
    }

    fn between(&self, from: f32, to: f32) -> RootMotion {
        self.place_at(from).inverse() * self.place_at(to)
    }

    /// Sets the bones that it moves, and takes the character's own move out of the root bone.
    pub fn sample(&self, time: f32, character: &Character, pose: &mut [BonePose]) {
        for &(track, bone) in &self.tracks {
            self.clip.tracks[track].sample(time, &mut pose[bone]);
        }
        let Some(root) = character.root_bone() else { return };
        let back = self.place_at(time).rigid().inverse();
        let model_from_parent = character.model_from(pose, character.parent(root));
        let axes = rotation_of(Mat3::from_mat4(model_from_parent));
        let root_pose = &mut pose[root];
        let position = back * model_from_parent.transform_point3(root_pose.translation.into());
        let position = model_from_parent.inverse().transform_point3(position);
        if position.is_finite() {
            let rotation =
                axes.conjugate() * back.rotation * axes * Quat::from_array(root_pose.rotation);
            root_pose.translation = position.into();
            root_pose.rotation = rotation.normalize().into();
        }
    }
}

/// Where the hips are the root, they twist and sway. In a clip that goes straight or nowhere, that is
/// left in the pose, or steering would fight it and a camera that follows would wobble.
fn steady(way: &mut [RootMotion]) {
    let first = way[0];
    let last = way[way.len() - 1];
    let spans = (way.len() - 1) as f32;
    if last.turn.abs() < STRAIGHT {
        let travel = last.position - first.position;
        let ahead = if travel.length() > IN_PLACE { travel.normalize() } else { Vec3::ZERO };
        for (index, position) in way.iter_mut().enumerate() {
            let even = first.lerp(last, index as f32 / spans);
            let surge = ahead * ahead.dot(position.position - even.position);
            *position = RootMotion { position: even.position + surge, turn: even.turn };
        }
    }
}

/// How far one blend entry has played.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Playhead {
    pub time: f32,
    has_fired: bool,
    /// Whether it has stood at its end for a step, as the active leaf.
    has_halted: bool,
}

/// A clip as one node plays it.
#[derive(Debug)]
pub(super) struct Playing {
    pub clip: Arc<BoundClip>,
    pub speed: Number,
    pub loops: bool,
    pub end_event: Option<Arc<str>>,
}

impl Playing {
    fn speed(&self, values: &[f32]) -> f32 {
        self.speed.get(values).clamp(-FASTEST, FASTEST)
    }

    fn length(&self) -> f32 {
        self.clip.clip.seconds()
    }

    /// One that plays backwards starts at its end.
    pub fn start(&self, values: &[f32]) -> Playhead {
        let time = if self.speed(values) < 0.0 { self.length() } else { 0.0 };
        Playhead { time, ..Playhead::default() }
    }

    /// The event to fire if it ends within `seconds`. It is handled before the step, so that the next
    /// clip follows with no pause.
    pub fn ending(&self, head: &mut Playhead, seconds: f32, values: &[f32]) -> Option<Arc<str>> {
        let speed = self.speed(values);
        let time = head.time + speed * seconds;
        let ends = if speed < 0.0 { time < 0.0 } else { time >= self.length() };
        let had_fired = std::mem::replace(&mut head.has_fired, ends && !self.loops);
        self.end_event.clone().filter(|_| ends && !had_fired)
    }

    pub fn is_still(&self, head: &Playhead, values: &[f32]) -> bool {
        let speed = self.speed(values);
        let is_at_end = if speed < 0.0 { head.time <= 0.0 } else { head.time >= self.length() };
        speed == 0.0 || (is_at_end && head.has_halted)
    }

    /// Gives how the character moves meanwhile. A clip that ends as it fades out keeps the pace that
    /// it ended with, or the character would stumble in every such blend.
    pub fn advance(
        &self,
        head: &mut Playhead,
        seconds: f32,
        values: &[f32],
        is_active: bool,
    ) -> RootMotion {
        let clip = &self.clip;
        let length = self.length();
        let from = head.time;
        let to = from + self.speed(values) * seconds;
        if self.loops && length > 0.0 {
            let laps = (to / length).floor();
            head.time = (to - laps * length).clamp(0.0, length);
            let laps = clip.between(0.0, length).repeated(laps as i32);
            return clip.between(from, 0.0) * laps * clip.between(0.0, head.time);
        }
        head.time = to.clamp(0.0, length);
        let mut stride = clip.between(from, head.time);
        let over = to - head.time;
        if is_active {
            head.has_halted = over != 0.0 || (head.has_halted && to == from);
        } else if over != 0.0 && length > 0.0 && !head.has_halted {
            let moment = length.min(1.0 / RATE).copysign(over);
            let last = clip.between(head.time - moment, head.time);
            stride = stride * RootMotion { position: last.position * (over / moment), turn: 0.0 };
        }
        stride
    }
}
