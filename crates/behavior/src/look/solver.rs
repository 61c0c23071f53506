//! What is looked at and how much, apart from any skeleton.

use glam::{Mat4, Quat, Vec2, Vec3};
use gripwright_runtime::internal::is_bounded;

use super::{
    Look,
    aim::{Frame, chase},
    glance::Glances,
    smooth,
};

/// Its lists are in the order of the look's.
#[derive(Clone, Debug)]
pub struct Solver {
    pub(super) look: Look,
    pub(super) bones: Vec<Turned>,
    targets: Vec<Followed>,
    pub(super) glances: Glances,
    pub(super) is_enabled: bool,
    /// From 0 when it is switched off to 1.
    on: f32,
    /// Whether the last update left a fade or a turn unfinished.
    is_unsettled: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turned {
    /// `None` for a bone that is missing or has no size.
    pub frame: Option<Frame>,
    /// The yaw and the pitch that it shows, in degrees.
    angles: Vec2,
}

#[derive(Clone, Copy, Debug, Default)]
struct Followed {
    /// Where it was last placed. One that is taken away fades out there.
    point: Option<Vec3>,
    is_placed: bool,
    weight: f32,
    /// From 0 out of range to 1.
    presence: f32,
}

/// A look-at as the editor draws it, in the world.
#[derive(Clone, Debug, Default)]
pub struct Guides {
    #[allow(missing_docs)]
    pub bones: Vec<BoneGuide>,
    /// For each of the look's targets that has a place: its index, that place, and its share.
    pub targets: Vec<(usize, Vec3, f32)>,
    /// Each point that is glanced at, and its share.
    pub glances: Vec<(Vec3, f32)>,
}

#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct BoneGuide {
    pub origin: Vec3,
    pub aim: Vec3,
    /// Directions round the edge of its limits.
    pub limits: Vec<Vec3>,
}

impl Guides {
    /// In another space, which may have another size.
    #[must_use]
    pub fn moved(mut self, other_from_own: Mat4) -> Self {
        let points = self
            .targets
            .iter_mut()
            .map(|target| &mut target.1)
            .chain(self.glances.iter_mut().map(|glance| &mut glance.0));
        points.for_each(|point| *point = other_from_own.transform_point3(*point));
        for BoneGuide { origin, aim, limits } in &mut self.bones {
            *origin = other_from_own.transform_point3(*origin);
            for along in limits.iter_mut().chain([aim]) {
                *along = other_from_own.transform_vector3(*along).normalize_or_zero();
            }
        }
        self
    }
}

impl Solver {
    pub(super) fn new(look: Look) -> Self {
        let followed = |weight| Followed { weight, ..Followed::default() };
        Self {
            bones: vec![Turned::default(); look.bones.len()],
            targets: look.targets.iter().map(|target| followed(target.weight)).collect(),
            glances: Glances::default(),
            is_enabled: look.enabled,
            on: look.enabled.into(),
            is_unsettled: true,
            look,
        }
    }

    /// Goes on from where a solver with other settings had got to.
    pub(super) fn resume(&mut self, earlier: &Self) {
        self.glances = earlier.glances.clone();
        self.on = earlier.on;
        for (state, bone) in self.bones.iter_mut().zip(&self.look.bones) {
            let before = earlier.look.bones.iter().position(|other| other.bone == bone.bone);
            state.angles = before.map_or(Vec2::ZERO, |index| earlier.bones[index].angles);
        }
        for (state, target) in self.targets.iter_mut().zip(&self.look.targets) {
            let before = earlier.index_of(&target.name);
            state.presence = before.map_or(0.0, |index| earlier.targets[index].presence);
        }
    }

    fn index_of(&self, target: &str) -> Option<usize> {
        self.look.targets.iter().position(|other| other.name == target)
    }

    pub(super) fn target_names(&self) -> impl Iterator<Item = &str> {
        self.look.targets.iter().map(|target| target.name.as_str())
    }

    pub(super) fn place(&mut self, target: &str, point: Option<[f32; 3]>) -> bool {
        let Some(index) = self.index_of(target) else { return false };
        let state = &mut self.targets[index];
        let point = point.and_then(usable);
        state.point = point.or(state.point);
        state.is_placed = point.is_some();
        true
    }

    pub(super) fn weigh(&mut self, target: &str, weight: f32) -> bool {
        let weight = if weight > 0.0 { weight.min(1.0) } else { 0.0 };
        self.index_of(target).map(|index| self.targets[index].weight = weight).is_some()
    }

    pub(super) fn is_moving(&self) -> bool {
        self.is_unsettled || !self.glances.is_over() || self.on != f32::from(self.is_enabled)
    }

    /// Moves the fades on. The bones' frames must be those of the animation alone.
    pub(super) fn fade(&mut self, seconds: f32, is_wanted: bool) {
        let Look { within_m, within_deg, fade_s, .. } = self.look;
        let max = if seconds >= fade_s { 1.0 } else { seconds / fade_s };
        self.is_unsettled = false;
        let mut fade = |value: &mut f32, is_in: bool| {
            *value = f32::from(is_in).clamp(*value - max, *value + max);
            self.is_unsettled |= *value != f32::from(is_in);
        };
        fade(&mut self.on, self.is_enabled);
        for (target_state, target) in self.targets.iter_mut().zip(&self.look.targets) {
            let bones = self.bones.iter().zip(&self.look.bones);
            let mut frames = bones
                .filter(|(_, bone)| bone.only.as_ref().is_none_or(|only| *only == target.name))
                .filter_map(|(turned, _)| turned.frame);
            let is_in_range = target_state
                .point
                .filter(|_| target_state.is_placed && is_wanted)
                .is_some_and(|point| {
                    frames.any(|frame| {
                        let to = point - frame.world_origin();
                        let off =
                            || to.angle_between(frame.world_direction(Vec2::ZERO)).to_degrees();
                        within_m.is_none_or(|max| to.length() <= max)
                            && within_deg.is_none_or(|max| off() <= max)
                    })
                });
            fade(&mut target_state.presence, is_in_range);
        }
        self.glances.advance(seconds);
    }

    /// Each placed target's index, place and share, for a bone that follows `only` or them all.
    fn shares(&self, only: Option<&str>) -> impl Iterator<Item = (usize, Vec3, f32)> {
        let all = self.targets.iter().enumerate();
        let weighed = all
            .filter(move |(index, _)| {
                only.is_none_or(|only| only == self.look.targets[*index].name)
            })
            .filter_map(|(index, target)| {
                Some((index, target.point?, target.weight * smooth(target.presence)))
            });
        let total: f32 = weighed.clone().map(|(.., weight)| weight).sum();
        let glanced: f32 = self.glanced(only).map(|(_, share)| share).sum();
        let scale = (smooth(self.on) - glanced).max(0.0) / total.max(1.0);
        weighed.map(move |(index, point, weight)| (index, point, weight * scale))
    }

    fn glanced(&self, only: Option<&str>) -> impl Iterator<Item = (Vec3, f32)> {
        let scale = if only.is_some() { 0.0 } else { smooth(self.on) };
        self.glances.shares().map(move |(point, share)| (point, share * scale))
    }

    /// The turn that goes before a bone's rotation, if it has one. The bone's frame must take in
    /// the turns of the bones above it.
    pub(super) fn turn(&mut self, index: usize, seconds: f32) -> Option<Quat> {
        let bone = &self.look.bones[index];
        let frame = self.bones[index].frame?;
        let only = bone.only.as_deref();
        let targets = self.shares(only).map(|(_, point, share)| (point, share));
        let pulls = targets.chain(self.glanced(only)).filter(|(_, share)| *share > 0.0);
        let wanted = pulls.map(|(point, share)| frame.angles_to(point, bone) * share).sum::<Vec2>()
            * bone.weight;
        let angles = &mut self.bones[index].angles;
        *angles = chase(*angles, wanted, self.look.speed_deg_s * seconds, bone);
        self.is_unsettled |= angles.distance(wanted) > 0.01;
        (*angles != Vec2::ZERO).then(|| frame.turn(*angles))
    }

    pub(super) fn share(&self, target: &str) -> f32 {
        let index = self.index_of(target);
        self.shares(None).find(|share| Some(share.0) == index).map_or(0.0, |(.., share)| share)
    }

    /// Its settings.
    pub fn look(&self) -> &Look {
        &self.look
    }

    /// As the last update left it.
    pub fn guides(&self) -> Guides {
        const STEPS: usize = 12;
        let bones = self.bones.iter().zip(&self.look.bones).filter_map(|(turned, bone)| {
            let frame = turned.frame?;
            let corners = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]
                .map(|[yaw, pitch]| Vec2::new(bone.yaw_deg[yaw], bone.pitch_deg[pitch]));
            let edge = (0..=4 * STEPS).map(|step| {
                let side = (step / STEPS).min(3);
                corners[side].lerp(corners[side + 1], (step - side * STEPS) as f32 / STEPS as f32)
            });
            Some(BoneGuide {
                origin: frame.world_origin(),
                aim: frame.world_direction(turned.angles),
                limits: edge.map(|angles| frame.world_direction(angles)).collect(),
            })
        });
        Guides {
            bones: bones.collect(),
            targets: self.shares(None).collect(),
            glances: self.glanced(None).collect(),
        }
    }
}

pub(super) fn usable(point: [f32; 3]) -> Option<Vec3> {
    Some(point.into()).filter(|&point| is_bounded(point))
}
