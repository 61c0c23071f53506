//! A thin rod that stands out of one end of a phone or a walkie-talkie, beside its middle.

use glam::Vec3;

use super::Section;
use crate::{geometry::mean, space::Prop};

/// How far the rod stands out at least, and how much of that a rounded corner could, in work units.
const MIN_LENGTH: f32 = 8.0;
const CORNER: f32 = 4.0;
/// The rod's greatest radius, and its least distance from the body's axis, as shares of the body's width.
const MAX_RADIUS: f32 = 0.2;
const MIN_OFFSET: f32 = 0.15;

/// The direction along the body's axis in which it has an aerial, if just one end does.
pub(crate) fn aerial(prop: &Prop, body: &Section) -> Option<Vec3> {
    match [*body, body.reversed()].map(|body| has_rod(prop, &body)) {
        [true, false] => Some(body.axis),
        [false, true] => Some(-body.axis),
        _ => None,
    }
}

fn has_rod(prop: &Prop, body: &Section) -> bool {
    let end = body.centre + body.axis * body.ends[1];
    let offsets = prop.cloud().map(|(point, _)| point - end);
    let beyond: Vec<Vec3> = offsets.filter(|offset| offset.dot(body.axis) > CORNER).collect();
    let across = || beyond.iter().map(|offset| offset.reject_from_normalized(body.axis));
    mean(across()).is_some_and(|middle| {
        beyond.iter().any(|offset| offset.dot(body.axis) > MIN_LENGTH)
            && middle.length() > MIN_OFFSET * body.width
            && across().all(|offset| offset.distance(middle) < MAX_RADIUS * body.width)
    })
}
