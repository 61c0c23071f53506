//! Tells a thumb from fingers, and a hand from toes, hair and skirts, by shape alone.

use alloc::vec::Vec;

use glam::Vec3;

use super::{
    Found, Map,
    bones::Bones,
    joints::{self, Digits},
    phalanges,
};
use crate::{Finger, Joint, sort::Sort};

/// The best reading of two to five chains as a thumb and fingers. `finish` adds what the caller
/// knows to the digits and returns the wrist. `base` is where the chains spring from.
pub(super) fn best_reading(
    bones: &Bones,
    base: usize,
    chains: &[&[usize]],
    finish: impl Fn(&mut Digits) -> Option<usize>,
) -> Option<Found> {
    let is_thumb = |chain: &[usize]| bones.labels[chain[0]].finger == Some(Finger::Thumb);
    let named = chains.iter().any(|chain| is_thumb(chain));
    let thumbs = (0..chains.len()).filter(|&thumb| !named || is_thumb(chains[thumb]));
    let readings = thumbs.filter_map(|thumb| {
        let mut digits = arrange(bones, base, chains, thumb)?;
        let wrist = finish(&mut digits);
        let map = joints::assign(bones, wrist, &digits);
        Some(Found { doubt: doubt(bones, &map)?, map })
    });
    readings.min_by(|a, b| a.doubt.total_cmp(&b.doubt))
}

/// Orders the fingers across the hand, starting beside the thumb.
fn arrange(bones: &Bones, base: usize, chains: &[&[usize]], thumb: usize) -> Option<Digits> {
    let mut fingers = chains.to_vec();
    let thumb = fingers.remove(thumb);
    // The second bone is at or past the knuckle, with or without a metacarpal.
    let second = |chain: &[usize]| chain[1.min(chain.len() - 1)];
    let along = bones.centre(fingers.iter().map(|chain| second(chain)))? - bones.at(base);
    let along = along.normalize_or_zero();
    let place = |chain: &[usize]| bones.at(second(chain)).reject_from_normalized(along);
    let farthest = |from: Vec3| {
        let places = fingers.iter().map(|chain| place(chain));
        places.max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    };
    let little = farthest(place(thumb))?;
    let across = little - farthest(little)?;
    fingers.order_by(|a, b| place(a).dot(across).total_cmp(&place(b).dot(across)));
    let gaps: Vec<f32> =
        fingers.windows(2).map(|f| (place(f[1]) - place(f[0])).dot(across)).collect();
    // Three fingers with room for a fourth between them have lost that one.
    let slots = match *gaps {
        [a, b] if a > 1.65 * b => [1, 3, 4, 0],
        [a, b] if b > 1.65 * a => [1, 2, 4, 0],
        _ => [1, 2, 3, 4],
    };
    let mut digits = Digits::default();
    digits[0] = thumb.to_vec();
    fingers.iter().zip(slots).for_each(|(chain, slot)| digits[slot] = chain.to_vec());
    Some(digits)
}

/// Zero within `low..=high`, and one at `slack` outside.
fn outside(value: f32, low: f32, high: f32, slack: f32) -> f32 {
    if value.is_nan() { f32::INFINITY } else { (low - value).max(value - high).max(0.0) / slack }
}

/// A hand's joints, with the wrist at the origin and the knuckles' centre at a distance of one.
struct Shape {
    thumb: Vec<Vec3>,
    /// Each from the knuckle outwards, with at least two points.
    fingers: Vec<Vec<Vec3>>,
    /// Towards the knuckles' centre.
    along: Vec3,
    /// The wrist bone, which may lie further along than a wrist does.
    wrist: Vec3,
}

/// Zero for a hand of ordinary proportions. Above one it is hardly a hand.
fn doubt(bones: &Bones, map: &Map) -> Option<f32> {
    let shape = Shape::new(bones, map)?;
    Some(shape.finger_doubt() + shape.row_doubt() + shape.thumb_doubt())
}

impl Shape {
    fn new(bones: &Bones, map: &Map) -> Option<Self> {
        let points = |finger: Finger| -> Vec<Vec3> {
            phalanges(map, finger).chain(map[finger.tip() as usize]).map(|b| bones.at(b)).collect()
        };
        let mut fingers: Vec<_> = Finger::ALL[1..].iter().map(|&finger| points(finger)).collect();
        fingers.retain(|finger| finger.len() > 1);
        let mut thumb = Some(points(Finger::Thumb)).filter(|thumb| thumb.len() > 1)?;
        let knuckles = fingers.iter().map(|finger| finger[0]).sum::<Vec3>() / fingers.len() as f32;
        let wrist = match map[Joint::Wrist as usize] {
            Some(wrist) => bones.at(wrist),
            None => {
                let onward = fingers.iter().map(|f| f[1] - f[0]).sum::<Vec3>();
                knuckles - 2.3 * onward / fingers.len() as f32
            }
        };
        let along = (knuckles - wrist).try_normalize()?;
        let palm = knuckles.distance(wrist);
        // Some rigs put the wrist in the middle of the palm.
        let size = full_length(fingers.first()?).max(palm).min(1.5 * palm);
        let wrist = knuckles - along * size;
        fingers.iter_mut().flatten().chain(&mut thumb).for_each(|p| *p = (*p - wrist) / size);
        Some(Self { thumb, fingers, along, wrist: along * (1.0 - palm / size) })
    }

    /// Fingers are about as long as the palm and as each other, run on from it side by side, and
    /// do not bend sideways.
    fn finger_doubt(&self) -> f32 {
        let count = self.fingers.len() as f32;
        let row = self.fingers[self.fingers.len() - 1][0] - self.fingers[0][0];
        let across = row.reject_from_normalized(self.along).normalize_or_zero();

        let common = self.fingers.iter().map(|f| heading(f)).sum::<Vec3>().normalize_or_zero();
        let usual = self.fingers.iter().map(|finger| full_length(finger)).sum::<f32>() / count;
        let each = self.fingers.iter().map(|finger| {
            let steps = finger.windows(3).map(|p| p[2].distance(p[1]) / p[1].distance(p[0]));
            let swerves =
                finger.windows(3).map(|p| (heading(&p[1..]) - heading(p)).dot(across).abs());
            outside(heading(finger).dot(common), 0.85, 1.1, 0.6)
                + outside(full_length(finger) / usual, 0.62, 1.3, 0.3)
                + outside(finger[0].length(), 0.8, 1.2, 0.25)
                + outside(finger[0].normalize_or_zero().dot(self.along), 0.8, 1.1, 0.2)
                + steps.map(|step| outside(step, 0.38, 1.35, 1.0)).sum::<f32>()
                + swerves.map(|swerve| outside(swerve, 0.0, 0.3, 0.6)).sum::<f32>()
        });
        each.sum::<f32>()
            + outside(usual, 0.55, f32::MAX, 0.2)
            + outside(usual, 0.0, 1.3, 0.5)
            + outside(common.dot(self.along), 0.6, 1.1, 1.5)
    }

    /// Knuckles lie in an even row across the hand.
    fn row_doubt(&self) -> f32 {
        let steps: Vec<Vec3> =
            self.fingers.windows(2).map(|pair| pair[1][0] - pair[0][0]).collect();
        let row: Vec3 = steps.iter().sum();
        let across = row.normalize_or_zero();
        let usual = row.length() / steps.len() as f32;
        let each = steps.iter().map(|step| {
            outside(step.length(), 0.12, 0.5, 0.15)
                + outside(step.normalize_or_zero().dot(across), 0.8, 1.1, 0.4)
                + outside(step.length() / usual, 0.62, 1.45, 0.5)
        });
        each.sum::<f32>() + outside(across.dot(self.along).abs(), 0.0, 0.45, 0.3)
    }

    /// A thumb starts well before the knuckles and stands off beside the index finger. That is
    /// what a row of toes or of hair lacks.
    fn thumb_doubt(&self) -> f32 {
        let index = &self.fingers[0];
        let little = &self.fingers[self.fingers.len() - 1];
        let base = self.thumb[0];
        let end = self.thumb[self.thumb.len() - 1];
        let aside = |point: Vec3| point.reject_from_normalized(self.along);
        let outwards = aside(index[0] - little[0]).normalize_or_zero();
        let knuckle = self.thumb[usize::from(self.thumb.len() > 2)];
        let off = aside(self.thumb[1] - index[0]);
        let parallel = heading(&self.thumb).dot(heading(index));
        outside(base.dot(self.along), -0.1, 0.62, 0.2)
            + outside(base.distance(self.wrist) / index[0].distance(self.wrist), 0.0, 0.8, 0.4)
            + outside(parallel, -1.0, 0.96, 0.07)
            + outside(knuckle.dot(self.along), 0.1, 0.85, 0.15)
            + outside(off.length(), 0.15, 0.9, 0.2)
            + outside(off.dot(outwards), -0.05, f32::MAX, 0.25)
            + outside((end - base).normalize_or_zero().dot(self.along), 0.1, 0.97, 0.4)
            + outside(full_length(&self.thumb) / full_length(index), 0.55, 1.7, 0.5)
    }
}

fn heading(points: &[Vec3]) -> Vec3 {
    (points[1] - points[0]).normalize_or_zero()
}

/// A digit's length, with a guess for the phalanx that has no tip to measure to.
fn full_length(points: &[Vec3]) -> f32 {
    let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    length * [1.8, 1.3, 1.0][points.len().clamp(2, 4) - 2]
}
