//! Carries a grasp from one prop to another of a like shape.

use glam::{Mat3, Quat, Vec3};
use gripwright_runtime::{Side, internal::Rigid};

use crate::features::PropFeatures;
use crate::fitter::{config, grasp_of};
use crate::geometry::{align, least};
use crate::holds::Hold;
use crate::space::Prop;
use crate::{Category, CollisionMesh, Fitter, Grasp, aim, body::HandConfig};

/// How many surface points of each prop are compared.
const SAMPLES: usize = 150;
/// The most that two like props differ: their surfaces' mean distance, as a share of their length.
const MAX_DIFFERENCE: f32 = 0.018;
/// The same for two whose names say that they are of one kind.
const MAX_NAMESAKE_DIFFERENCE: f32 = 0.05;
const MAX_LENGTH_RATIO: f32 = 2.5;
/// The props of one pack mostly lie the same way, so that counts for this share of its difference.
const UNTURNED_SHARE: f32 = 0.7;
/// A fist that is within this of a hold is placed against the other prop's hold, in work units.
const HOLD_REACH: f32 = 70.0;

/// A prop, with what its name says that it is.
#[derive(Clone, Copy)]
pub struct NamedProp<'a> {
    pub solid: &'a CollisionMesh,
    pub category: Option<Category>,
}

/// An example's hand on another prop. It still needs a refit.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub grasp: Grasp,
    /// From zero for one shape, to one for the least alike that count.
    pub difference: f32,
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

    fn undo(&self, point: Vec3) -> Vec3 {
        self.source_middle + self.rotation.inverse() * (point - self.target_middle) / self.scale
    }
}

impl Fitter {
    /// `None` unless the two props are alike.
    pub fn transfer(
        &self,
        source: NamedProp,
        target: NamedProp,
        side: Side,
        grasp: &Grasp,
    ) -> Option<Transfer> {
        let limit = match source.category.zip(target.category) {
            Some((first, second)) if first != second => return None,
            Some(_) => MAX_NAMESAKE_DIFFERENCE,
            None => MAX_DIFFERENCE,
        };
        let solvers = [source, target].map(|prop| self.solver(prop.solid, side));
        let [from, to] = solvers.each_ref().map(|solver| &solver.field.prop);
        let (difference, similarity) = best_similarity(from, to).filter(|best| best.0 < limit)?;

        let example = config(&solvers[0], grasp);
        let fist = aim::fist(solvers[0].body, &example)?;
        let holds = from
            .holds(source.category)
            .proposed
            .first()
            .copied()
            .zip(to.holds(target.category).proposed.first().copied());
        let on_holds = holds.and_then(|(from, to)| between_holds(&from, &to, fist, &similarity));
        let moved = on_holds.unwrap_or_else(|| {
            Rigid::new(similarity.apply(fist) - similarity.rotation * fist, similarity.rotation)
        });
        let config = HandConfig { work_from_palm: moved * example.work_from_palm, ..example };
        Some(Transfer { grasp: grasp_of(&solvers[1], &config), difference: difference / limit })
    }
}

/// Tries the props as they lie, and with their principal axes matched in each of the four ways.
fn best_similarity(from: &Prop, to: &Prop) -> Option<(f32, Similarity)> {
    let [source, target] = [from, to].map(PropFeatures::new);
    let scale = target.length / source.length;
    if !(1.0 / MAX_LENGTH_RATIO..MAX_LENGTH_RATIO).contains(&scale) {
        return None;
    }
    let middle = |features: &PropFeatures| -> Vec3 {
        let along = |axis: Vec3| axis * features.span(axis).iter().sum::<f32>() / 2.0;
        features.axes.map(along).iter().sum()
    };
    let gap = |prop: &Prop, point| prop.closest(point, 1.0).map_or(f32::MAX, |hit| hit.distance);
    let rate = |rotation, share: f32| {
        let similarity = Similarity {
            rotation,
            scale,
            source_middle: middle(&source),
            target_middle: middle(&target),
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
    least([rate(Quat::IDENTITY, UNTURNED_SHARE)].into_iter().chain(turned), |rated| rated.0)
}

/// Handles differ in where they are more than whole props do, so a hand on one goes to the other.
fn between_holds(from: &Hold, to: &Hold, fist: Vec3, similarity: &Similarity) -> Option<Rigid> {
    let [from, to] = [from.handle, to.handle];
    let expected = similarity.apply(from.centre).distance(to.centre);
    if fist.distance(from.centre) > HOLD_REACH
        || expected > 2.0 * HOLD_REACH * similarity.scale.max(1.0)
    {
        return None;
    }
    let axis = crate::geometry::facing(to.axis, similarity.rotation * from.axis);
    let rotation = align([from.axis, from.thin], [axis, similarity.rotation * from.thin]);
    Some(Rigid::new(to.centre - rotation * from.centre, rotation))
}
