//! Tells a left hand from a right one.

use alloc::vec::Vec;

use glam::Vec3;
use libm::atan2f;

use super::{Map, bones::Bones, phalanges};
use crate::{Finger, Joint, Side};

/// Geometry decides, since mirrored models keep their names. A flat hand has none to go by, so then
/// its names do, and last the habit of modelling hands with their backs up or outwards.
pub(super) fn decide(bones: &Bones, map: &Map) -> Side {
    let by_sign = |rightness: f32| if rightness < 0.0 { Side::Left } else { Side::Right };
    let named = by_names(bones, map);
    let Some(palm) = Palm::new(bones, map) else { return named.unwrap_or(Side::Right) };
    let rightness = palm.thumb_cue(bones, map) + 0.5 * palm.curl_cue();
    // Few fingers give a poor idea of the palm's plane.
    let enough_to_overrule = if palm.fingers.len() > 2 { 0.1 } else { 0.35 };
    match named {
        Some(side) if rightness.abs() < enough_to_overrule || rightness.is_nan() => side,
        _ if rightness.abs() >= 0.05 => by_sign(rightness),
        _ => by_sign(palm.back.y + 0.3 * palm.back.x * palm.wrist.x.signum()),
    }
}

fn by_names(bones: &Bones, map: &Map) -> Option<Side> {
    let mapped = || map.iter().flatten().copied();
    let votes = |side| mapped().filter(|&bone| bones.labels[bone].side == Some(side)).count();
    match votes(Side::Left).cmp(&votes(Side::Right)) {
        core::cmp::Ordering::Greater => Some(Side::Left),
        core::cmp::Ordering::Less => Some(Side::Right),
        core::cmp::Ordering::Equal => {
            bones.lineage(mapped().next()?).find_map(|bone| bones.labels[bone].side)
        }
    }
}

/// The palm's axes, supposing that the hand is a right one.
struct Palm {
    wrist: Vec3,
    across: Vec3,
    back: Vec3,
    /// Each finger's joints from its knuckle on.
    fingers: Vec<Vec<Vec3>>,
}

impl Palm {
    fn new(bones: &Bones, map: &Map) -> Option<Self> {
        let points = |&finger: &Finger| -> Vec<Vec3> {
            let chain = phalanges(map, finger).chain(map[finger.tip() as usize]);
            chain.take(3).map(|bone| bones.at(bone)).collect()
        };
        let fingers: Vec<_> =
            Finger::ALL[1..].iter().map(points).filter(|p| !p.is_empty()).collect();
        let index = fingers.first()?[0];
        let little = fingers.last()?[0];
        let middle = fingers.get(1).filter(|_| fingers.len() > 2).unwrap_or(&fingers[0]);
        let thumb = bones.centre(phalanges(map, Finger::Thumb));
        let metacarpals = Finger::ALL[1..].iter().filter_map(|f| map[f.joints()[0] as usize]);
        let wrist = (map[Joint::Wrist as usize].map(|wrist| bones.at(wrist)))
            .or_else(|| bones.centre(metacarpals))
            .or_else(|| Some(middle[0] - 2.3 * (*middle.get(1)? - middle[0])))?;
        let z = (wrist - middle[0]).try_normalize()?;
        let back = z.cross(if fingers.len() > 1 { little - index } else { index - thumb? });
        let back = back.try_normalize()?;
        Some(Self { wrist, across: back.cross(z), back, fingers })
    }

    /// Positive if the thumb lies on the palm's side.
    fn thumb_cue(&self, bones: &Bones, map: &Map) -> f32 {
        let outer = [Joint::ThumbProximal, Joint::ThumbDistal].map(|joint| map[joint as usize]);
        let thumb = bones.centre(outer.into_iter().flatten());
        thumb.map_or(0.0, |thumb| -(thumb - self.wrist).normalize_or_zero().dot(self.back))
    }

    /// How far the fingers curl towards the palm's side, in radians.
    fn curl_cue(&self) -> f32 {
        let mut curl = 0.0;
        for finger in &self.fingers {
            let mut before = finger[0] - self.wrist;
            for step in finger.windows(2).map(|pair| pair[1] - pair[0]) {
                curl -= atan2f(before.cross(step).dot(self.across), before.dot(step));
                before = step;
            }
        }
        curl / self.fingers.len() as f32
    }
}
