//! A flat controller with its buttons on one face: a remote, or a gamepad with a grip at each end.

use glam::Vec3;
use gripwright_runtime::Side;

use super::{Hold, HoldStyle, Term, Terms, bar};
use crate::features::PropFeatures;
use crate::geometry::{facing, least, mean};
use crate::space::Prop;

const GAMEPAD_LENGTHS: std::ops::Range<f32> = 110.0..300.0;
/// A gamepad is at least this share of its length deep, and a remote is narrower.
const MIN_GAMEPAD_ASPECT: f32 = 0.4;
/// A gamepad's two ends differ by less than this, on average.
const MAX_ASYMMETRY: f32 = 3.0;
const SAMPLES: usize = 200;
/// From a gamepad's end to the middle of its grip, and to its buttons.
const GRIP_INSET: f32 = 20.0;
const BUTTON_INSET: f32 = 30.0;
/// A grip's width in the fist.
const GRIP_WIDTH: f32 = 38.0;
/// Grips that stand out or droop by less than this do not say which way a gamepad lies.
const MIN_LEAN: f32 = 2.0;
/// A remote is no wider than this, and at most this share of its width thick.
const MAX_REMOTE_WIDTH: f32 = 62.0;
const MAX_REMOTE_FLATNESS: f32 = 0.7;
/// From the middle of the fist to the thumb's tip, along a remote.
const THUMB_REACH: f32 = 48.0;
const FINGERTIP_RADIUS: f32 = 8.0;
/// Where shape does not say, a prop's face looks up or at the person, and its front away or up.
const USUAL_FACE: Vec3 = Vec3::new(0.0, 1.0, 0.7);
const USUAL_FRONT: Vec3 = Vec3::new(0.0, 0.7, -1.0);

/// The prop's box along its principal axes.
struct Block {
    middle: Vec3,
    axes: [Vec3; 3],
    sizes: [f32; 3],
}

/// For a prop that is known to be a controller.
pub(super) fn find(prop: &Prop, features: &PropFeatures) -> Vec<Hold> {
    let block = Block {
        middle: features.middle(),
        axes: features.axes,
        sizes: features.axes.map(|axis| features.span(axis)).map(|[low, high]| high - low),
    };
    let [length, width, _] = block.sizes;
    if width > MIN_GAMEPAD_ASPECT * length {
        gamepad(prop, features, &block).map_or_else(Vec::new, Vec::from)
    } else {
        Vec::from_iter(remote(prop, &block))
    }
}

/// A fingertip's centre where it comes down along `-outwards` towards a point.
fn resting(prop: &Prop, point: Vec3, outwards: Vec3) -> Option<Vec3> {
    let reach = prop.size().length();
    let hit = prop.cast(point + outwards * reach, -outwards, 2.0 * reach)?;
    Some(hit.point + outwards * FINGERTIP_RADIUS)
}

/// The grips stand out towards the player, and droop away from the face.
fn gamepad(prop: &Prop, features: &PropFeatures, block: &Block) -> Option<[Hold; 2]> {
    let [along, deep, thin] = block.axes;
    let [length, depth, _] = block.sizes;
    let image = |point: Vec3| block.middle + (point - block.middle).reflect(along);
    let misses = features.sample(SAMPLES).filter_map(|(point, _)| prop.closest(image(point), 0.5));
    let asymmetry = mean(misses.map(|hit| Vec3::splat(hit.distance)))?.x;
    // A gamepad's two triggers have their mean in its middle.
    let has_one_trigger = prop
        .hints()
        .trigger
        .is_some_and(|trigger| (trigger - block.middle).dot(along).abs() > GRIP_INSET);
    if !GAMEPAD_LENGTHS.contains(&length) || asymmetry > MAX_ASYMMETRY || has_one_trigger {
        return None;
    }
    let points = || features.cloud.iter().map(|(point, _)| *point);
    let out = |point: &Vec3| (*point - block.middle).dot(along).abs();
    let ends = mean(points().filter(|point| out(point) > length / 2.0 - GRIP_INSET))?;
    let lean = mean(points().filter(|point| out(point) < GRIP_INSET))? - ends;
    let by_lean = |axis: Vec3, usual: Vec3| {
        facing(axis, if lean.dot(axis).abs() > MIN_LEAN { lean } else { usual })
    };
    let face = match prop.hints().thumb_control {
        Some(stick) => facing(thin, stick - block.middle),
        None => by_lean(thin, USUAL_FACE),
    };
    let front = by_lean(deep, USUAL_FRONT);
    let hold = |side: Side, outwards: Vec3| {
        let at = |inset: f32| ends + outwards * (length / 2.0 - inset);
        let centre = at(GRIP_INSET);
        let thickness = prop.depth(centre, face, depth) + prop.depth(centre, -face, depth);
        let shoulders = points()
            .filter(|point| (*point - at(BUTTON_INSET)).dot(outwards).abs() < GRIP_INSET / 2.0);
        let shoulder = least(shoulders, |point| -point.dot(front))?;
        let index = shoulder + front * FINGERTIP_RADIUS;
        let buttons = at(BUTTON_INSET) + front * (shoulder - centre).dot(front) / 3.0;
        Some(Hold {
            handle: bar(centre, front, face, [thickness.min(GRIP_WIDTH), GRIP_WIDTH]),
            ahead: Some(-face),
            style: HoldStyle::Pad {
                thumb: resting(prop, buttons, face)?,
                index: Some(index),
                only_for: Some(side),
            },
            terms: Terms::of(Term::Gamepad),
        })
    };
    let right = front.cross(face);
    Some([hold(Side::Right, right)?, hold(Side::Left, -right)?])
}

/// One with a trigger is held as a pistol is, however flat.
fn remote(prop: &Prop, block: &Block) -> Option<Hold> {
    let [along, _, thin] = block.axes;
    let [length, width, thickness] = block.sizes;
    let hints = prop.hints();
    if hints.trigger.is_some()
        || width > MAX_REMOTE_WIDTH
        || thickness > MAX_REMOTE_FLATNESS * width
    {
        return None;
    }
    let control = hints.thumb_control.map(|control| control - block.middle);
    let front = facing(along, control.unwrap_or(USUAL_FRONT));
    let face = facing(thin, control.unwrap_or(USUAL_FACE));
    let buttons = block.middle + front * control.map_or(length / 5.0, |control| control.dot(front));
    Some(Hold {
        handle: bar(buttons - front * THUMB_REACH, front, face, [thickness, width]),
        ahead: Some(-face),
        style: HoldStyle::Pad { thumb: resting(prop, buttons, face)?, index: None, only_for: None },
        terms: Terms::of(Term::Remote),
    })
}
