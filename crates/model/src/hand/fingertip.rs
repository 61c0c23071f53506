//! Measures the ends of the fingers on the skin.

use glam::{DVec3, Vec3};
use gripwright_runtime::{
    Finger, Joint,
    internal::{Fingertip, HandMap},
};

use crate::{Posed, Primitive};

/// A primitive, its node, and where its vertices are.
type Piece<'a> = (usize, &'a Primitive, Vec<Vec3>);

impl Posed {
    /// The end of each finger's last phalanx, in world space. The model must stand in its bind
    /// pose. A finger that is missing, or that moves no skin, has none.
    pub fn fingertips(&self, hand: &HandMap) -> [Option<Fingertip>; 5] {
        let deform = |(node, primitive)| (node, primitive, self.deform(node, primitive).positions);
        let pieces: Vec<Piece> = self.model.primitives().map(deform).collect();
        let followers = self.model.followers(hand);
        Finger::ALL.map(|finger| self.fingertip(hand, finger, &pieces, &followers))
    }

    fn fingertip(
        &self,
        hand: &HandMap,
        finger: Finger,
        pieces: &[Piece],
        followers: &[(usize, Joint)],
    ) -> Option<Fingertip> {
        let bone = |joint: Joint| hand.bone(joint).filter(|&b| b < self.world_from_node.len());
        let at = |bone: usize| self.world_from_node[bone].w_axis.truncate().as_dvec3();
        let last = finger.phalanges().into_iter().filter_map(bone).next_back()?;
        let mut inwards =
            finger.joints().iter().rev().chain(&[Joint::Wrist]).filter_map(|&j| bone(j));
        let before = inwards.find(|&bone| bone == last).and_then(|_| inwards.next());
        let tip = bone(finger.tip());
        let copies = followers.iter().filter(|&&(_, joint)| bone(joint) == Some(last));
        let ends = tip.into_iter().chain([last]).chain(copies.map(|&(copy, _)| copy));
        let skin = self.skin_of(&self.model.subtrees(ends), pieces, at(last))?;
        let towards_skin = mean(skin.samples.iter().copied())?.try_normalize();
        let by_tip = tip.and_then(|tip| (at(tip) - at(last)).try_normalize());
        let direction = by_tip.or_else(|| {
            // A leaf bone runs along the same local vector as the bone before it, in most rigs.
            let carried = before.and_then(|before| {
                let [from, to] = [before, last].map(|bone| self.axes(bone));
                (to * from.transpose() * (at(last) - at(before))).try_normalize()
            });
            // Some skeletons lie beside their skin, so the skin's own direction counts too.
            let along_skin = before.and_then(|before| {
                let marked: Vec<bool> =
                    (0..self.model.nodes.len()).map(|node| node == before).collect();
                let inner = self.skin_of(&marked, pieces, at(last))?;
                (mean(skin.samples.iter().copied())? - mean(inner.samples.into_iter())?)
                    .try_normalize()
            });
            let near_skin = |direction: &DVec3| {
                let is_near = |skin: DVec3| skin.angle_between(*direction).to_degrees() < 30.0;
                towards_skin
                    .is_none_or(|towards| is_near(towards) || along_skin.is_some_and(is_near))
            };
            carried.filter(near_skin).or(towards_skin)
        })?;
        let (length, pad, radius) = skin.fit(direction)?;
        let end = (at(last) + direction * length).as_vec3();
        Some(Fingertip { end, pad: (at(last) + pad).as_vec3(), radius: radius as f32 })
    }

    /// A node's axes without their scale, but with a reflection if it has one.
    fn axes(&self, node: usize) -> glam::DMat3 {
        let axis = |i| self.world_from_node[node].col(i).truncate().as_dvec3().normalize_or_zero();
        glam::DMat3::from_cols(axis(0), axis(1), axis(2))
    }

    /// The skin that mostly moves with the marked nodes, measured from `origin`.
    fn skin_of(&self, marked: &[bool], pieces: &[Piece], origin: DVec3) -> Option<Skin> {
        let shares: Vec<Vec<f32>> = pieces
            .iter()
            .map(|(node, primitive, _)| self.model.shares(*node, primitive, marked))
            .collect();
        // Half of the greatest share, since smoothed weights may never reach one.
        let half = 0.5 * f64::from(shares.iter().flatten().copied().fold(0.0, f32::max));
        let mut skin = Skin::default();
        for ((_, primitive, positions), shares) in pieces.iter().zip(&shares) {
            for triangle in &primitive.triangles {
                let shares = DVec3::from_array(triangle.map(|v| shares[v as usize].into()));
                if shares.max_element() > half {
                    let corners = triangle.map(|v| positions[v as usize].as_dvec3() - origin);
                    skin.add(corners, shares / half);
                }
            }
        }
        (half > 0.05).then_some(skin)
    }
}

#[derive(Default)]
struct Skin {
    corners: Vec<DVec3>,
    /// Points and the area that each stands for, so that vertex density does not matter.
    samples: Vec<(DVec3, f64)>,
}

impl Skin {
    /// Adds the part of a triangle where `shares` is over one. The samples are the centres of equal
    /// smaller triangles, which is the same set whichever corner comes first.
    fn add(&mut self, corners: [DVec3; 3], shares: DVec3) {
        const CUTS: usize = 6;
        let [a, b, c] = corners;
        let area = (b - a).cross(c - a).length();
        self.corners.extend((0..3).filter(|&i| shares[i] > 1.0).map(|i| corners[i]));
        for (rows, inset) in [(CUTS, 1.0 / 3.0), (CUTS - 1, 2.0 / 3.0)] {
            for (i, j) in (0..rows).flat_map(|i| (0..rows - i).map(move |j| (i, j))) {
                let [u, v] = [i, j].map(|step| (step as f64 + inset) / CUTS as f64);
                let mix = DVec3::new(u, v, 1.0 - u - v);
                let point = a * mix.x + b * mix.y + c * mix.z;
                self.samples.push((point, area * past_one(shares.dot(mix))));
            }
        }
    }

    /// How far the skin reaches along `direction`, and the centre and radius of a sphere that fills
    /// its outer half's end.
    fn fit(&self, direction: DVec3) -> Option<(f64, DVec3, f64)> {
        let reach = self.corners.iter().map(|corner| corner.dot(direction)).reduce(f64::max);
        let length = reach.filter(|&length| length > 0.0)?;
        let outer = self.samples.iter().map(|&(point, area)| {
            let across = point.reject_from_normalized(direction);
            (across, area * past_one(2.0 * point.dot(direction) / length))
        });
        let centre = mean(outer.clone())?;
        let radius =
            mean(outer.map(|(across, area)| (DVec3::X * across.distance(centre), area)))?.x;
        Some((length, centre + direction * (length - radius), radius))
    }
}

/// A soft step at one. A hard one would let rounding tell a hand from its mirror image.
fn past_one(value: f64) -> f64 {
    (0.5 + 5.0 * (value - 1.0)).clamp(0.0, 1.0)
}

fn mean(weighted: impl Iterator<Item = (DVec3, f64)>) -> Option<DVec3> {
    let add = |(sum, total), (point, weight): (DVec3, f64)| (sum + point * weight, total + weight);
    let (sum, total): (DVec3, f64) = weighted.fold((DVec3::ZERO, 0.0), add);
    Some(sum / total).filter(|mean| mean.is_finite())
}
