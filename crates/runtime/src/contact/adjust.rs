//! Small changes to a pose's bends, a step in each frame: to follow a handle's thickness, and to stay
//! out of things.

use glam::{Quat, Vec3};

use super::{Field, Gap, HandGeometry, geometry::Digit, palm::CONTACT};
use crate::{Finger, pose::HandPose, rigid::Rigid};

/// Lengths are in metres on a 190 mm hand. A phalanx that was posed further than this from the prop
/// is not refitted to it.
const ON_PROP: f32 = 0.008;
/// The most that a refit bends a joint, in radians, and that it lifts the palm.
const MAX_REFIT: f32 = 0.7;
const MAX_LIFT: f32 = 0.03;
/// In radians and in metres a second.
const BEND_SPEED: f32 = 14.0;
const RETURN_SPEED: f32 = 5.0;
const LIFT_SPEED: f32 = 0.5;
/// The most that one step turns a joint, in radians.
const MAX_STEP: f32 = 0.25;
/// A joint whose turn hardly changes a gap is left alone: this is the square of such a lever.
const DAMPING: f32 = 2e-5;
/// The least and the greatest bend of a finger's joints, and of the thumb's last two, in radians.
const LIMITS: [[f32; 2]; 3] = [[-0.8, 1.57], [-0.05, 1.8], [-0.15, 1.4]];
/// How far the thumb's base gives way.
const THUMB_BASE_GIVE: f32 = 0.6;

/// Radians that are added to each joint's bend, and to the spread of the thumb's base.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bends([[f32; 3]; 5], f32);

/// Nearly a rotation about −X, without the cost of a sine.
fn bent(rotation: Quat, radians: f32) -> Quat {
    let half = radians / 2.0;
    let tangent = half * (1.0 + half * half / 3.0);
    (rotation * Quat::from_xyzw(-tangent, 0.0, 0.0, 1.0)).normalize()
}

/// The range that may be added to a joint with this rotation.
fn room(finger: Finger, place: usize, rotation: Quat) -> [f32; 2] {
    if finger == Finger::Thumb && place == 0 {
        return [-THUMB_BASE_GIVE, THUMB_BASE_GIVE];
    }
    let sine = -rotation.x * rotation.w.signum();
    let bend = 2.0 * sine * (1.0 + sine * sine / 5.0);
    [(LIMITS[place][0] - bend).min(0.0), (LIMITS[place][1] - bend).max(0.0)]
}

/// The turn of a joint that widens the gap at a point by `change`.
fn turn_for(frame: Rigid, point: Vec3, gap: Gap, change: f32, scale: f32) -> f32 {
    let lever = (frame.rotation * Vec3::NEG_X).cross(point - frame.position).dot(gap.outwards);
    (change * lever / (lever * lever + DAMPING * scale * scale)).clamp(-MAX_STEP, MAX_STEP)
}

impl Bends {
    pub fn apply(&self, pose: &mut HandPose) {
        self.spread_thumb(pose);
        for (finger, bends) in
            Finger::ALL.into_iter().zip(self.0).filter(|(_, bends)| *bends != [0.0; 3])
        {
            for (joint, radians) in finger.phalanges().into_iter().zip(bends) {
                pose.set_rotation(joint, bent(pose.rotation(joint), radians));
            }
        }
    }

    fn spread_thumb(&self, pose: &mut HandPose) {
        if self.1 != 0.0 {
            let joint = Finger::Thumb.phalanges()[0];
            pose.set_rotation(joint, pose.rotation(joint) * Quat::from_rotation_y(self.1));
        }
    }

    /// The thumb bends along the palm, so only its spread lifts it off what the palm faces.
    fn push_thumb_aside(
        &mut self,
        thumb: &Digit,
        pose: &HandPose,
        scale: f32,
        nearest: impl Fn(Vec3) -> Option<Gap>,
    ) {
        let mut shown = *pose;
        self.apply(&mut shown);
        let rotations = thumb.rotations(&shown);
        let points = thumb.points(rotations);
        let gaps = (1..4)
            .filter_map(|place| Some((points[place], nearest(points[place])?, thumb.radii[place])));
        let deepest = gaps
            .map(|(point, gap, radius)| (point, gap, radius - gap.distance))
            .max_by(|a, b| a.2.total_cmp(&b.2));
        let Some((point, gap, depth)) = deepest.filter(|deepest| deepest.2 > 0.0) else { return };
        let base = thumb.frame(0, Rigid::IDENTITY, rotations[0]);
        let lever = (base.rotation * Vec3::Y).cross(point - base.position).dot(gap.outwards);
        let turn = depth * lever / (lever * lever + DAMPING * scale * scale);
        self.1 =
            (self.1 + turn.clamp(-MAX_STEP, MAX_STEP)).clamp(-THUMB_BASE_GIVE, THUMB_BASE_GIVE);
    }

    /// Lets the joints return to the pose.
    pub fn relax(&mut self, seconds: f32) {
        let reach = RETURN_SPEED * seconds;
        for radians in self.0.as_flattened_mut().iter_mut().chain([&mut self.1]) {
            *radians -= radians.clamp(-reach, reach);
        }
    }

    /// Turns the joints of each digit that is in one of the shapes, until it is out.
    pub(super) fn push_out(
        &mut self,
        hand: &HandGeometry,
        pose: &HandPose,
        fields: &[Field<'_>],
        seconds: f32,
    ) {
        const PASSES: usize = 4;
        let before = *self;
        self.relax(seconds);
        let nearest = |point: Vec3| {
            fields
                .iter()
                .map(|field| field.gap(point))
                .min_by(|a, b| a.distance.total_cmp(&b.distance))
        };
        // No bend helps a finger whose knuckle is inside.
        for digit in hand
            .each_digit()
            .filter(|digit| nearest(digit.knuckle).is_some_and(|gap| gap.distance > 0.0))
        {
            let mut pose = *pose;
            if digit.finger == Finger::Thumb {
                self.push_thumb_aside(digit, &pose, hand.scale, nearest);
                self.1 =
                    self.1.clamp(before.1 - BEND_SPEED * seconds, before.1 + BEND_SPEED * seconds);
                self.spread_thumb(&mut pose);
            }
            let bends = &mut self.0[digit.finger as usize];
            for _ in 0..PASSES {
                if !push_digit(digit, &pose, bends, hand.scale, nearest) {
                    break;
                }
            }
            let reach = BEND_SPEED * seconds;
            for (radians, was) in bends.iter_mut().zip(before.0[digit.finger as usize]) {
                *radians = radians.clamp(was - reach, was + reach);
            }
        }
    }
}

/// Shares the deepest joint's way out among the joints before it. Says whether any was inside.
fn push_digit(
    digit: &Digit,
    pose: &HandPose,
    bends: &mut [f32; 3],
    scale: f32,
    nearest: impl Fn(Vec3) -> Option<Gap>,
) -> bool {
    let rotations = digit.rotations(pose);
    let mut frames = [Rigid::IDENTITY; 3];
    let mut deepest = None;
    let mut depth = 1e-4;
    for place in 0..3 {
        frames[place] = digit.frame(
            place,
            frames[place.saturating_sub(1)],
            bent(rotations[place], bends[place]),
        );
        let end = digit.end(place, frames[place]);
        if let Some(gap) = nearest(end).filter(|gap| digit.radii[place + 1] - gap.distance > depth)
        {
            depth = digit.radii[place + 1] - gap.distance;
            deepest = Some((place, end, gap));
        }
    }
    let Some((last, point, gap)) = deepest else { return false };
    let rooms = [0, 1, 2].map(|place| room(digit.finger, place, rotations[place]));
    let levers = [0, 1, 2].map(|place| {
        let lever = (frames[place].rotation * Vec3::NEG_X)
            .cross(point - frames[place].position)
            .dot(gap.outwards);
        let is_at_limit = if lever < 0.0 {
            bends[place] <= rooms[place][0]
        } else {
            bends[place] >= rooms[place][1]
        };
        if place > last || is_at_limit { 0.0 } else { lever }
    });
    let total = levers.iter().map(|lever| lever * lever).sum::<f32>() + DAMPING * scale * scale;
    for ((radians, lever), [low, high]) in bends.iter_mut().zip(levers).zip(rooms) {
        *radians = (*radians + (depth * lever / total).clamp(-MAX_STEP, MAX_STEP)).clamp(low, high);
    }
    true
}

/// Keeps an authored hand as far from a shape as it was where it was posed, at the prop's own size.
/// So a shape that is only roughly the prop's changes nothing there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Refit {
    /// The gap at the end of each phalanx, and under the palm.
    gaps: [[f32; 3]; 5],
    palm_gap: f32,
    pub bends: Bends,
    /// Metres along the palm's Y.
    pub lift: f32,
    /// Whether the last step changed nothing.
    pub is_settled: bool,
}

impl Refit {
    pub(super) fn measure(hand: &HandGeometry, pose: &HandPose, field: &Field<'_>) -> Self {
        let mut refit = Self {
            palm_gap: field.gap(Vec3::Z * CONTACT.z * hand.scale).distance,
            ..Self::default()
        };
        for digit in hand.each_digit() {
            let [_, ends @ ..] = digit.points(digit.rotations(pose));
            refit.gaps[digit.finger as usize] = ends.map(|end| field.gap(end).distance);
        }
        refit
    }

    /// `field` is as the palm sees it before the lift.
    pub(super) fn follow(
        &mut self,
        hand: &HandGeometry,
        pose: &HandPose,
        field: &Field<'_>,
        seconds: f32,
    ) {
        let before = *self;
        let scale = hand.scale;
        if self.palm_gap < (ON_PROP - CONTACT.y) * scale {
            let gap = field.gap(Vec3::new(0.0, self.lift, CONTACT.z * scale));
            let change = ((self.palm_gap - gap.distance) * gap.outwards.y)
                .clamp(-LIFT_SPEED * seconds, LIFT_SPEED * seconds);
            self.lift = (self.lift + change).clamp(-MAX_LIFT * scale, MAX_LIFT * scale);
        }
        let reach = BEND_SPEED * seconds;
        for digit in hand.each_digit() {
            let finger = digit.finger as usize;
            let mut before = Rigid::IDENTITY;
            for (place, rotation) in digit.rotations(pose).into_iter().enumerate() {
                let radians = &mut self.bends.0[finger][place];
                let frame = digit.frame(place, before, bent(rotation, *radians));
                let end = digit.end(place, frame);
                let gap = field.gap(end + Vec3::Y * self.lift);
                let touching = digit.radii[place + 1];
                let posed = self.gaps[finger][place];
                // One that was posed off the prop only has to stay out of it.
                let wanted = if posed < touching + ON_PROP * scale {
                    posed
                } else {
                    gap.distance.max(touching)
                };
                let [low, high] = room(digit.finger, place, rotation);
                let turn =
                    turn_for(frame, end, gap, wanted - gap.distance, scale).clamp(-reach, reach);
                *radians = (*radians + turn).clamp(low.max(-MAX_REFIT), high.min(MAX_REFIT));
                before = frame;
            }
        }
        let turns = self.bends.0.as_flattened().iter().zip(before.bends.0.as_flattened());
        let most = turns.map(|(now, was)| (now - was).abs()).fold(0.0, f32::max);
        self.is_settled =
            seconds > 0.0 && most < 1e-3 * reach.min(1.0) && (self.lift - before.lift).abs() < 1e-5;
    }
}
