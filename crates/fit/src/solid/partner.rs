//! The first of two hands on a prop, as an obstacle to the second.

use glam::Vec3;
use gripwright_model::Soup;
use gripwright_posing::HandModel;
use gripwright_runtime::{Finger, Joint, Side, internal::reflection};

use super::volume::Volume;
use super::{cap, orient};
use crate::Grasp;
use crate::body::unit;
use crate::geometry::lattice;
use crate::measure::posed_skin;

/// A hole this far behind the knuckles is the wrist's or a cuff's. Work units.
const WRIST_HOLES_FROM: f32 = 25.0;
/// How far apart one skin is sampled against the other. Metres.
const OVERLAP_SPACING: f32 = 0.002;

/// The first hand, already on the prop.
#[derive(Clone, Copy, Debug)]
pub struct Partner<'a> {
    pub hand: &'a HandModel,
    pub side: Side,
    pub grasp: Grasp,
}

/// A hand in prop space.
#[derive(Debug)]
pub(crate) struct PosedHand {
    pub side: Side,
    pub grasp: Grasp,
    pub joints: [Vec3; Joint::COUNT],
    /// The fingers that the rig has, without the thumb.
    pub fingers: Vec<Finger>,
    pub skin: Soup,
    pub(super) volume: Volume,
}

impl PosedHand {
    /// `None` if the grasp is not finite, which leaves no skin.
    pub(super) fn new(&Partner { hand, side, grasp }: &Partner) -> Option<Self> {
        let anatomy = hand.anatomy();
        let skin = posed_skin(hand, side, &grasp);
        let palm_from_prop = grasp.prop_from_palm.inverse();
        let at_wrist = |point: Vec3| (palm_from_prop * point).z > WRIST_HOLES_FROM * unit(anatomy);
        let mut shells = orient::shells(&skin);
        for shell in &mut shells {
            cap::cap_holes(shell, at_wrist);
        }

        let frames = anatomy.solve(&grasp.shape.pose());
        let palm_from_hand = frames.hand_from_palm().inverse();
        let place = |joint: Joint| {
            grasp.prop_from_palm * (palm_from_hand * frames[joint].position * reflection(side))
        };
        let fingers = Finger::ALL.into_iter().skip(1).filter(|finger| anatomy.has(finger.tip()));
        Some(Self {
            side,
            grasp,
            joints: Joint::ALL.map(place),
            fingers: fingers.collect(),
            volume: Volume::new(&mut shells)?,
            skin,
        })
    }

    /// How deep this hand's deepest skin is in another hand.
    fn depth_in(&self, other: &Self) -> f32 {
        let signed_distance = |point: Vec3| {
            let hit = other.volume.tree.nearest(point, f32::INFINITY, 1e-5);
            let distance = hit.map_or(f32::INFINITY, |hit| hit.distance);
            if other.volume.contains(point) { -distance } else { distance }
        };
        let gaps: Vec<f32> = self.skin.positions.iter().copied().map(signed_distance).collect();
        let mut least = 0f32;
        for face in &self.skin.triangles {
            let corners @ [a, b, c] = face.map(|corner| self.skin.positions[corner as usize]);
            let span = a.distance(b).max(b.distance(c)).max(c.distance(a));
            let gaps = Vec3::from(face.map(|corner| gaps[corner as usize]));
            least = least.min(gaps.min_element());
            if gaps.max_element() - span < least {
                let points =
                    lattice(corners, OVERLAP_SPACING).map(|mix| a * mix.x + b * mix.y + c * mix.z);
                least = points.map(signed_distance).fold(least, f32::min);
            }
        }
        least.abs()
    }
}

/// How far two hands' skins are into each other, in metres: the deepest point of either in the
/// other. It is never negative.
pub fn hand_overlap(hand: &HandModel, side: Side, grasp: &Grasp, partner: &Partner) -> f32 {
    let second = PosedHand::new(&Partner { hand, side, grasp: *grasp });
    let hands = PosedHand::new(partner).zip(second);
    hands.map_or(0.0, |(first, second)| first.depth_in(&second).max(second.depth_in(&first)))
}
