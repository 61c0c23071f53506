//! Carries a grasp from one prop to another of a like shape.

use glam::{Mat3, Quat, Vec3};
use gripwright_posing::{Axis, Limits};
use gripwright_runtime::{Joint, Side, internal::Rigid};

use crate::{
    Category, CollisionMesh, Fitter, Grasp, Request, aim,
    body::{HandConfig, SolverHand},
    features::PropFeatures,
    fitter::{config, grasp_of},
    geometry::least,
    space::Prop,
};

/// How many surface points of each prop are compared.
const SAMPLES: usize = 150;
/// The most that two like props differ: their surfaces' mean distance, as a share of their length.
const MAX_DIFFERENCE: f32 = 0.018;
/// The same for two whose names say that they are of one kind.
const MAX_NAMESAKE_DIFFERENCE: f32 = 0.05;
/// The same where the author corrected the example, since the solver is then likely to be wrong again.
const MAX_CORRECTED_DIFFERENCE: f32 = 0.03;
const MAX_LENGTH_RATIO: f32 = 2.5;
/// The props of one pack mostly lie the same way, so that counts for this share of its difference.
const UNTURNED_SHARE: f32 = 0.7;
/// A prop is turned onto another only if it then differs by less than this share of what it did.
const MAX_TURNED_SHARE: f32 = 0.7;

/// Two hands have the same hold if their fists are within this many work units, and their palms within
/// this many degrees.
const SAME_DISTANCE: f32 = 60.0;
const SAME_DEGREES: f32 = 60.0;
/// A prop whose likeliest hold costs more was not recognised.
const UNRECOGNISED_COST: f32 = 1.0;
/// Props that differ by less than this are variants of one model.
const VARIANT_DIFFERENCE: f32 = 0.006;

/// A prop, with what its name says that it is.
#[derive(Clone, Copy)]
pub struct NamedProp<'a> {
    pub solid: &'a CollisionMesh,
    pub category: Option<Category>,
}

/// Takes the source prop onto the target, in work space.
#[derive(Clone, Copy)]
struct Similarity {
    rotation: Quat,
    scale: f32,
    source_middle: Vec3,
    target_middle: Vec3,
}

impl Similarity {
    fn apply(&self, point: Vec3) -> Vec3 {
        self.target_middle + self.rotation * (point - self.source_middle) * self.scale
    }

    /// The hand with its fist at the same place of the target.
    fn carry(&self, body: &SolverHand, config: &HandConfig) -> Option<HandConfig> {
        let fist = aim::fist(body, config)?;
        let moved = Rigid::new(self.apply(fist) - self.rotation * fist, self.rotation);
        Some(HandConfig { work_from_palm: moved * config.work_from_palm, ..*config })
    }

    fn undo(&self, point: Vec3) -> Vec3 {
        self.source_middle + self.rotation.inverse() * (point - self.target_middle) / self.scale
    }
}

impl Fitter {
    /// The grasp of `target` that follows the approved grasp of the prop most like it, if any is alike.
    /// It still needs a refit.
    ///
    /// Where the solver holds both props in one way, its grasp of the target is changed as the author
    /// changed its grasp of the example. Otherwise the hand goes to the same share of the shape.
    pub fn follow_example(
        &self,
        examples: &[(NamedProp, Grasp)],
        target: NamedProp,
        side: Side,
    ) -> Option<Grasp> {
        let solver = self.solver(target.solid, side);
        let alike = examples.iter().filter_map(|example| {
            let limit = match example.0.category.zip(target.category) {
                Some((first, second)) if first != second => return None,
                Some(_) => MAX_NAMESAKE_DIFFERENCE,
                None => MAX_CORRECTED_DIFFERENCE,
            };
            let source = Prop::new(example.0.solid, side, solver.body.unit);
            let (difference, similarity) = best_similarity(&source, &solver.field.prop)?;
            (difference < limit).then_some((difference, similarity, example))
        });
        let (difference, similarity, (source, approved)) = least(alike, |alike| alike.0)?;
        let approved = config(&solver, approved);
        let automatic = |prop: &NamedProp| {
            let request = Request { category: prop.category, ..Request::new(side) };
            self.grasp(prop.solid, &request)
                .ok()
                .map(|best| (best.kind, config(&solver, &best.grasp)))
        };
        let by_shape = similarity.carry(solver.body, &approved)?;
        let is_alike =
            difference < MAX_DIFFERENCE || source.category.and(target.category).is_some();
        let Some(((source_kind, on_source), (target_kind, on_target))) =
            automatic(source).zip(automatic(&target))
        else {
            return Some(grasp_of(&solver, &by_shape));
        };
        let is_corrected = !is_same_hold(solver.body, &on_source, &approved);
        if !(is_alike || is_corrected) {
            return None;
        }
        let agrees = source_kind == target_kind
            && is_same_hold(solver.body, &similarity.carry(solver.body, &on_source)?, &on_target);
        let is_near = fist_distance(solver.body, &on_source, &approved) < SAME_DISTANCE;
        let followed = if agrees && is_near && (is_alike || !is_corrected) {
            changed_alike(&on_source, &approved, &on_target)
        } else if is_corrected
            || difference < VARIANT_DIFFERENCE
            || self.uncertainty(target) > UNRECOGNISED_COST
        {
            by_shape
        } else if source_kind == target_kind {
            changed_alike(&on_source, &approved, &on_target)
        } else {
            return None;
        };
        Some(grasp_of(&solver, &followed))
    }
}

fn fist_distance(body: &SolverHand, first: &HandConfig, second: &HandConfig) -> f32 {
    aim::fist(body, first).zip(aim::fist(body, second)).map_or(f32::MAX, |(a, b)| a.distance(b))
}

fn is_same_hold(body: &SolverHand, first: &HandConfig, second: &HandConfig) -> bool {
    let turn = first.work_from_palm.rotation.angle_between(second.work_from_palm.rotation);
    fist_distance(body, first, second) < SAME_DISTANCE && turn.to_degrees() < SAME_DEGREES
}

/// `other`, with its place and each of its angles changed as `before` was to give `after`.
fn changed_alike(before: &HandConfig, after: &HandConfig, other: &HandConfig) -> HandConfig {
    let mut shape = other.shape;
    for joint in Joint::ALL {
        for axis in Axis::ALL {
            let change = after.shape.angle(joint, axis) - before.shape.angle(joint, axis);
            shape.set(joint, axis, other.shape.angle(joint, axis) + change, Limits::Anatomical);
        }
    }
    HandConfig {
        shape,
        work_from_palm: other.work_from_palm
            * before.work_from_palm.inverse()
            * after.work_from_palm,
    }
}

/// Tries the props as they lie, and with their principal axes matched in each of the four ways.
fn best_similarity(from: &Prop, to: &Prop) -> Option<(f32, Similarity)> {
    let [source, target] = [from, to].map(PropFeatures::new);
    let scale = target.length / source.length;
    if !(1.0 / MAX_LENGTH_RATIO..MAX_LENGTH_RATIO).contains(&scale) {
        return None;
    }

    let gap = |prop: &Prop, point| prop.closest(point, 1.0).map_or(f32::MAX, |hit| hit.distance);
    let rate = |rotation, share: f32| {
        let similarity = Similarity {
            rotation,
            scale,
            source_middle: source.middle(),
            target_middle: target.middle(),
        };
        let there = source.sample(SAMPLES).map(|(point, _)| gap(to, similarity.apply(point)));
        let back =
            target.sample(SAMPLES).map(|(point, _)| scale * gap(from, similarity.undo(point)));
        let gaps: Vec<f32> = there.chain(back).collect();
        (share * gaps.iter().sum::<f32>() / gaps.len() as f32 / target.length, similarity)
    };
    let frame = |features: &PropFeatures, [first, second]: [f32; 2]| {
        let [x, y] = [features.axes[0] * first, features.axes[1] * second];
        Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))
    };
    let turned = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|signs| {
        rate((frame(&target, signs) * frame(&source, [1.0; 2]).inverse()).normalize(), 1.0)
    });
    let unturned = rate(Quat::IDENTITY, UNTURNED_SHARE);
    let better = turned.into_iter().filter(|rated| rated.0 < MAX_TURNED_SHARE * unturned.0);
    least(better, |rated| rated.0).or(Some(unturned))
}
