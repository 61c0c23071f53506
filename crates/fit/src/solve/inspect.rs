//! Checks a hand configuration on the whole skin, with exact distances wherever it is near the prop.

use glam::Vec3;
use gripwright_runtime::Finger;

use super::{Goal, Solver};
use crate::body::{Cluster, Frames, HandConfig, Sample, SolverHand};
use crate::distance_field::{Detail, Gap};
use crate::geometry::least;
use crate::measure::{TOUCHING, is_finger_base, opposition};

/// In work units.
#[derive(Clone, Debug)]
pub(crate) struct ContactSummary {
    pub deepest: f32,
    /// Each digit's least gap, on its last two bones.
    pub gaps: [f32; 5],
    /// The least cosine between the prop's normals under the thumb and under a finger.
    pub opposition: f32,
    /// The deepest overlap of two digits.
    pub self_collision: f32,
}

impl ContactSummary {
    pub fn touches(&self, body: &SolverHand, finger: Finger) -> bool {
        self.gaps[finger as usize] <= body.millimetres(900.0 * TOUCHING)
    }

    pub fn touching(&self, body: &SolverHand) -> usize {
        Finger::ALL.into_iter().filter(|&finger| self.touches(body, finger)).count()
    }

    /// Whether the hand is out of the prop and out of itself.
    pub fn is_clear(&self, body: &SolverHand) -> bool {
        self.deepest <= body.millimetres(1.4) && self.self_collision < 3.0
    }
}

/// A skin sample that the coarse pass skipped.
#[derive(Clone, Copy)]
pub(crate) struct Watched<'a> {
    pub sample: &'a Sample,
    /// The tip of a corner of the prop that is under the skin there. A sharp one goes in between
    /// samples that are all outside the prop.
    pub sharp_vertex: Option<Vec3>,
}

/// How far a sharp vertex is from a disc of skin.
pub(super) fn sharp_vertex_gap(
    skin: Vec3,
    into_skin: Vec3,
    sharp_vertex: Vec3,
    radius: f32,
) -> Gap {
    let offset = skin - sharp_vertex;
    let under = offset.reject_from_normalized(into_skin).length() < radius;
    if under { Gap { distance: offset.dot(into_skin), outwards: into_skin } } else { Gap::FAR }
}

impl<'a> Solver<'a> {
    /// Adds to `watched` the nearest sample of each cluster that touches.
    pub fn inspect(
        &self,
        goal: &Goal,
        config: &HandConfig,
        watched: &mut Vec<Watched<'a>>,
    ) -> ContactSummary {
        let body = self.body;
        let frames = self.body.frames(config);
        let firsts: Vec<Vec3> =
            body.clusters.iter().map(|cluster| frames.skin(&cluster.samples[0]).0).collect();
        let mut normals: [Vec<Vec3>; 2] = Default::default();
        let mut deepest = 0f32;
        let mut gaps = [Gap::FAR.distance; 5];
        for cluster in body.clusters.iter().filter(|cluster| goal.moves(&cluster.samples[0])) {
            let (sample, gap) = self.nearest_of(cluster, &frames);
            deepest = deepest.max(-gap.distance);
            let known = |other: &Watched| {
                std::ptr::eq(other.sample, sample) && other.sharp_vertex.is_none()
            };
            if gap.distance < 0.2 && !watched.iter().any(known) {
                watched.push(Watched { sample, sharp_vertex: None });
            }
            let sharp_vertex =
                (gap.distance < 1.0).then(|| self.sharp_vertex(sample, &frames, &firsts)).flatten();
            if let Some((sharp_vertex, depth)) =
                sharp_vertex.filter(|(_, depth)| *depth > 0.3 - gap.distance.min(-0.3))
            {
                deepest = deepest.max(depth);
                watched.push(sharp_vertex);
            }
            if let Some(finger) = sample.digit {
                if !is_finger_base(&body.hand, sample.joint) {
                    gaps[finger as usize] = gaps[finger as usize].min(gap.distance);
                }
                if gap.distance < body.millimetres(800.0 * TOUCHING) {
                    normals[usize::from(finger != Finger::Thumb)].push(gap.outwards);
                }
            }
        }
        let overlaps = body.pairs.iter().filter(|pair| {
            pair.balls.iter().any(|&ball| {
                body.balls[ball].on.is_some_and(|(finger, _)| goal.free[finger as usize])
            })
        });
        let overlaps = overlaps.map(|pair| {
            let [a, b] = pair.balls.map(|ball| frames.centre(&body.balls[ball]));
            pair.apart - a.distance(b)
        });
        ContactSummary {
            deepest,
            gaps,
            opposition: opposition(&normals[0], &normals[1]),
            self_collision: overlaps.fold(0.0, f32::max),
        }
    }

    /// Finds a vertex of the prop that is inside the hand, under a sample that touches. `firsts` is
    /// where each cluster's first sample is.
    fn sharp_vertex(
        &self,
        touching: &Sample,
        frames: &Frames,
        firsts: &[Vec3],
    ) -> Option<(Watched<'a>, f32)> {
        let probe = frames.skin(touching).0 + frames.normal_into(touching) * 3.5;
        let sharp_vertex =
            self.field.prop.closest(probe, 0.03).filter(|hit| hit.distance < 2.8)?.point;
        // In a crease or at an edge the probe comes out of other skin, so all that is near has a say.
        let near = self.body.clusters.iter().zip(firsts).filter(|(cluster, first)| {
            first.distance_squared(sharp_vertex) < (1.3 * cluster.radius + 4.0).powi(2)
        });
        let samples = near.flat_map(|(cluster, _)| &cluster.samples);
        let sample = least(samples, |sample| frames.skin(sample).0.distance_squared(sharp_vertex))?;
        let gap =
            sharp_vertex_gap(frames.skin(sample).0, frames.normal_into(sample), sharp_vertex, 1.6);
        Some((Watched { sample, sharp_vertex: Some(sharp_vertex) }, -gap.distance))
    }

    fn nearest_of(&self, cluster: &'a Cluster, frames: &Frames) -> (&'a Sample, Gap) {
        let first = &cluster.samples[0];
        let (point, inwards) = frames.skin(first);
        let gap = self.field.skin_gap(point, inwards, Detail::Fine);
        if gap.distance > 1.3 * cluster.radius + 2.0 {
            return (first, gap);
        }
        let mut nearest = (first, Gap::FAR);
        let mut estimate = (first, gap);
        for sample in &cluster.samples {
            let (point, inwards) = frames.skin(sample);
            let gap = self.field.skin_gap(point, inwards, Detail::Fine);
            if gap.distance < -0.6 {
                let exact = self.field.through_wall(point, inwards, self.field.exact(point));
                if exact.distance < nearest.1.distance {
                    nearest = (sample, exact);
                }
            } else if gap.distance < estimate.1.distance {
                estimate = (sample, gap);
            }
        }
        if nearest.1.distance > 0.0 && estimate.1.distance < 3.0 {
            let (point, inwards) = frames.skin(estimate.0);
            estimate.1 = self.field.through_wall(point, inwards, self.field.exact(point));
        }
        if nearest.1.distance <= estimate.1.distance.max(0.0) { nearest } else { estimate }
    }
}
