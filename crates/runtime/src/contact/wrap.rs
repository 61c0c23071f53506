//! A grasp where no grip was authored: the palm settles, and the digits wrap.

use glam::{EulerRot, Quat, Vec3};

use super::{
    Field, HandGeometry,
    geometry::Digit,
    palm::{self, CONTACT, Site},
};
use crate::{Finger, pose::HandPose, rig::FINGER_ROLLS, rigid::Rigid};

/// Lengths are in metres on a 190 mm hand. Skin that only just touches looks as if it floats.
const SINK: f32 = 0.001;
/// A grasp that is deeper than this is looked for again.
const MAX_DEPTH: f32 = 0.0022;
/// The spheres along each phalanx, as the phalanx and a share of its length.
const SAMPLES: [(usize, f32); 9] =
    [(0, 0.45), (0, 0.72), (0, 1.0), (1, 0.35), (1, 0.68), (1, 1.0), (2, 0.35), (2, 0.7), (2, 1.0)];
/// The least step of a digit from open to closed, and about how far its tip goes on the whole way.
const MIN_STEP: f32 = 0.04;
const TIP_TRAVEL: f32 = 0.26;

/// Each joint's bend in degrees, open and closed.
const FINGER_BENDS: [[f32; 2]; 3] = [[-22.0, 82.0], [0.0, 95.0], [0.0, 58.0]];
const THUMB_BENDS: [[f32; 2]; 2] = [[-4.0, 32.0], [-6.0, 45.0]];
/// Degrees of each finger towards the thumb, when open.
const SPREADS: [f32; 5] = [0.0, 4.0, 0.0, -3.0, -7.0];
/// The degrees about Y, X and Z of the thumb's base in mid-range.
const THUMB_NEUTRAL: [f32; 3] = [26.0, -32.0, 95.0];
/// Ways for the thumb's base to close, as its bend, spread and twist from there: across from the
/// fingers, from the side, and from beside a flat hand. The first that starts clear and touches is taken.
const THUMB_PATHS: [[[f32; 3]; 2]; 3] = [
    [[-10.0, 35.0, 25.0], [6.0, 0.0, 0.0]],
    [[-32.0, 5.0, -5.0], [6.0, 8.0, 4.0]],
    [[-28.0, -35.0, -35.0], [2.0, 8.0, 0.0]],
];
/// How closed a digit is left that touches nothing, at the most.
const IDLE: f32 = 0.62;

/// Places to try the palm, in order: degrees about its normal, degrees of the fingers' end away from the
/// surface, and a slide towards the fingers.
const TRIES: [[f32; 3]; 14] = [
    [0.0, 0.0, 0.0],
    [0.0, 0.0, -0.022],
    [0.0, -22.0, -0.04],
    [30.0, 0.0, 0.0],
    [-30.0, 0.0, 0.0],
    [0.0, 22.0, 0.015],
    [0.0, -35.0, -0.065],
    [75.0, 0.0, -0.015],
    [-75.0, 0.0, -0.015],
    [60.0, -30.0, -0.06],
    [-60.0, -30.0, -0.06],
    [180.0, 0.0, -0.01],
    [135.0, -25.0, -0.05],
    [-135.0, -25.0, -0.05],
];
/// A try's cost: for each millimetre too deep, for each digit short of five and of four, and for its place in the list.
const DEPTH_COST: f32 = 3.0;
const IDLE_COST: [f32; 2] = [0.8, 4.0];
const TRY_COST: f32 = 0.35;

/// A right hand on a surface.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceGrab {
    /// Its shape.
    pub pose: HandPose,
    /// Where its palm is, from where it was.
    pub old_from_new: Rigid,
}

/// The natural grasp that is nearest to where the hand is.
pub fn surface_grab(hand: &HandGeometry, field: &Field<'_>) -> SurfaceGrab {
    // From behind the skin, so that something that is in the palm already is met from the palm's side.
    let site = Site::near(field, (CONTACT + Vec3::Y * 0.02) * hand.scale, hand.scale);
    let facing = site.facing();
    let mut best =
        (f32::MAX, SurfaceGrab { pose: HandPose::default(), old_from_new: Rigid::IDENTITY });
    for (index, [spin, pitch, slide]) in TRIES.into_iter().enumerate() {
        let base_cost = TRY_COST * index as f32;
        if best.0 <= base_cost + IDLE_COST[0] {
            break;
        }
        let rotation = facing
            * Quat::from_rotation_y(spin.to_radians())
            * Quat::from_rotation_x(pitch.to_radians());
        let on_site = (CONTACT + Vec3::Z * slide) * hand.scale;
        let start = Rigid::new(site.point - rotation * on_site, rotation.normalize());
        let old_from_new = palm::settle(hand, field, start, SINK * hand.scale);
        if let Some((pose, cost)) = wrap(hand, &field.seen_from(old_from_new), best.0 - base_cost) {
            best = (base_cost + cost, SurfaceGrab { pose, old_from_new });
        }
    }
    best.1
}

/// The plain method, for comparison: the palm stays, and each digit curls until any of it touches.
pub fn close_until_contact(hand: &HandGeometry, field: &Field<'_>) -> HandPose {
    let mut pose = HandPose::default();
    for digit in hand.each_digit() {
        let path = Path::new(digit, 0);
        path.store(path.close(field, hand.scale, false).shares, &mut pose);
    }
    pose
}

/// Closes every digit, and gives the cost of the result if that is under `limit`.
fn wrap(hand: &HandGeometry, field: &Field<'_>, limit: f32) -> Option<(HandPose, f32)> {
    let cost = |depth: f32, idle: f32| {
        depth_cost(depth, hand.scale) + IDLE_COST[0] * idle + IDLE_COST[1] * (idle - 1.0).max(0.0)
    };
    let mut pose = HandPose::default();
    let mut depth = -palm::clearance(hand, field);
    let mut idle = 0.0;
    for digit in hand.each_digit() {
        if cost(depth, idle) >= limit {
            return None;
        }
        let count = if digit.finger == Finger::Thumb { THUMB_PATHS.len() } else { 1 };
        let mut best: Option<(Path<'_>, Closed)> = None;
        for path in (0..count).map(|index| Path::new(digit, index)) {
            let closed = path.close(field, hand.scale, true);
            let cost =
                |closed: &Closed| depth_cost(closed.depth, hand.scale) + f32::from(!closed.touches);
            if best.as_ref().is_none_or(|(_, best)| cost(&closed) < cost(best)) {
                best = Some((path, closed));
            }
            if cost(&closed) == 0.0 {
                break;
            }
        }
        let Some((path, closed)) = best else { continue };
        depth = depth.max(closed.depth);
        idle += f32::from(!closed.touches);
        path.store(if closed.is_free { [IDLE; 3] } else { closed.shares }, &mut pose);
    }
    Some((pose, cost(depth, idle))).filter(|&(_, cost)| cost < limit)
}

fn depth_cost(depth: f32, scale: f32) -> f32 {
    DEPTH_COST * 1000.0 * (depth / scale - MAX_DEPTH).max(0.0)
}

/// A digit's way from open to closed.
#[derive(Clone, Copy)]
struct Path<'a> {
    digit: &'a Digit,
    ends: [[Quat; 2]; 3],
}

#[derive(Clone, Copy)]
struct Closed {
    /// How far each joint has closed.
    shares: [f32; 3],
    depth: f32,
    /// Whether one of its last two phalanges is on the surface, and whether none met it at all.
    touches: bool,
    is_free: bool,
}

impl<'a> Path<'a> {
    fn new(digit: &'a Digit, thumb_path: usize) -> Self {
        let bend = |degrees: f32| Quat::from_rotation_x(-degrees.to_radians());
        let ends = if digit.finger == Finger::Thumb {
            let [y, x, z] = THUMB_NEUTRAL.map(f32::to_radians);
            let base = THUMB_PATHS[thumb_path].map(|degrees| {
                let [bend, spread, twist] = degrees.map(f32::to_radians);
                Quat::from_euler(EulerRot::YXZ, y, x, z)
                    * Quat::from_euler(EulerRot::XYZ, -bend, spread, twist)
            });
            [base, THUMB_BENDS[0].map(bend), THUMB_BENDS[1].map(bend)]
        } else {
            let roll = Quat::from_rotation_z(FINGER_ROLLS[digit.finger as usize].to_radians());
            let spread = Quat::from_rotation_y(SPREADS[digit.finger as usize].to_radians());
            let [[open, closed], middle, last] = FINGER_BENDS.map(|ends| ends.map(bend));
            [[roll * open * spread, roll * closed], middle, last]
        };
        Self { digit, ends }
    }

    fn rotations(&self, shares: [f32; 3]) -> [Quat; 3] {
        [0, 1, 2].map(|place| self.ends[place][0].lerp(self.ends[place][1], shares[place]))
    }

    fn store(&self, shares: [f32; 3], pose: &mut HandPose) {
        for (joint, rotation) in
            self.digit.finger.phalanges().into_iter().zip(self.rotations(shares))
        {
            pose.set_rotation(joint, rotation);
        }
    }

    /// Each phalanx's least clearance. `known` has each sphere's last query, which is not made again while
    /// the sphere must still be `near` or more from the surface.
    fn clearances(
        &self,
        field: &Field<'_>,
        shares: [f32; 3],
        near: f32,
        known: &mut [(Vec3, f32); SAMPLES.len()],
    ) -> [f32; 3] {
        let points = self.digit.points(self.rotations(shares));
        let radii = self.digit.radii;
        let mut least = [f32::MAX; 3];
        for ((place, share), (was_at, was)) in SAMPLES.into_iter().zip(known) {
            let centre = points[place].lerp(points[place + 1], share);
            let mut clearance = *was - centre.distance(*was_at);
            if clearance < near && centre != *was_at {
                clearance = field.gap(centre).distance
                    - (radii[place] + (radii[place + 1] - radii[place]) * share);
                *was_at = centre;
                *was = clearance;
            }
            least[place] = least[place].min(clearance);
        }
        least
    }

    /// All joints close together. A phalanx that meets the surface stops, with those before it, and
    /// with `wraps` the rest go on.
    fn close(&self, field: &Field<'_>, scale: f32, wraps: bool) -> Closed {
        let sink = SINK * scale;
        let mut known = [(Vec3::MAX, f32::MIN); SAMPLES.len()];
        let mut shares = [0.0; 3];
        let mut gaps = self.clearances(field, shares, sink, &mut known);
        let mut first = 0;
        while first < 3 && shares[2] < 1.0 {
            let room = gaps[first..].iter().copied().fold(f32::MAX, f32::min);
            let step = (room / (TIP_TRAVEL * scale)).max(MIN_STEP).min(1.0 - shares[2]);
            let stepped =
                |step: f32| [0, 1, 2].map(|place| shares[place] + step * f32::from(place >= first));
            let next = self.clearances(field, stepped(step), sink, &mut known);
            let meets = |place: &usize| next[*place] < -sink && next[*place] < gaps[*place];
            let share_to =
                |place: usize| ((gaps[place] + sink) / (gaps[place] - next[place])).clamp(0.0, 1.0);
            match (first..3).filter(meets).min_by(|&a, &b| share_to(a).total_cmp(&share_to(b))) {
                Some(place) => {
                    shares = stepped(step * share_to(place));
                    gaps = self.clearances(field, shares, sink, &mut known);
                    first = if wraps { place + 1 } else { 3 };
                }
                None => (shares, gaps) = (stepped(step), next),
            }
        }
        let depth = -gaps.into_iter().fold(f32::MAX, f32::min);
        Closed { shares, depth, touches: gaps[1].min(gaps[2]) < 0.5 * sink, is_free: first == 0 }
    }
}
