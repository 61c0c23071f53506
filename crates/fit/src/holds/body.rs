//! The body of a bottle, a can or a jar, which is its own handle.

use glam::{Vec2, Vec3};

use super::{
    Hold, HoldStyle, Term, Terms, bar, excess, median,
    slices::{STEP, Slices, Span},
};
use crate::{features::Section, space::Prop};

const MIN_THICKNESS: f32 = 40.0;
const MAX_THICKNESS: f32 = 95.0;
const MAX_WIDTH: f32 = 120.0;
const MAX_LENGTH: f32 = 380.0;
/// A slice belongs to the body while it has this share of the widest one's width.
const BODY_SHARE: f32 = 0.75;
/// The body's least share of the prop's length.
const MIN_LENGTH_SHARE: f32 = 0.5;
/// A body is at least this many times as long as it is wide, and at most as many times as wide as thick.
const MIN_ELONGATION: f32 = 1.1;
const MAX_ASPECT: f32 = 1.7;

/// How much more the neck says of which end is the top than the model's +Y does.
const NECK_WEIGHT: f32 = 4.0;

pub(super) fn find(prop: &Prop, slices: &Slices) -> Option<Hold> {
    let thickest =
        |slice: &Vec<Span>| slice.iter().copied().max_by(|a, b| a.width.total_cmp(&b.width));
    let spans: Vec<Span> = slices.slices.iter().filter_map(thickest).collect();
    let girth = |span: &Span| span.width.midpoint(span.thickness);
    let widest = spans.iter().map(girth).fold(0.0, f32::max);
    let body =
        spans.split(|span| girth(span) < BODY_SHARE * widest).max_by_key(|body| body.len())?;
    let ends = [body.get(body.len() / 4)?, body.get(body.len() * 3 / 4)?];
    let width = median(body.iter().map(|span| span.width));
    let thickness = median(body.iter().map(|span| span.thickness));
    let length = STEP * body.len() as f32;
    let odd_size = excess(MIN_THICKNESS, width.min(thickness))
        + excess(width.min(thickness), MAX_THICKNESS)
        + excess(width.max(thickness), MAX_WIDTH)
        + excess(slices.length(), MAX_LENGTH);
    let odd_shape = excess(MIN_LENGTH_SHARE * slices.length(), length)
        + excess(MIN_ELONGATION * width, length)
        + excess(width.max(thickness) / width.min(thickness), MAX_ASPECT);

    let [first, second] = ends.map(|span| slices.middle(prop, span));
    let along = slices.profile.direction_in_work(Vec2::X);
    let axis =
        (second - first).try_normalize().filter(|axis| axis.dot(along) > 0.9).unwrap_or(along);
    let end_girth = |end: &[Span]| median(end.iter().map(girth)) / widest;
    let count = (spans.len() / 6).max(1);
    let neck = end_girth(&spans[..count]) - end_girth(&spans[spans.len() - count..]);
    let up = axis * (NECK_WEIGHT * neck + axis.dot(Vec3::Y)).signum();
    let handle = bar(first.midpoint(second), up, slices.profile.normal, [thickness, width]);
    Some(Hold {
        handle: Section { ends: [length / 2.0; 2], run: [length / 2.0; 2], ..handle },
        ahead: None,
        style: HoldStyle::Body,
        terms: Terms::of(Term::Body)
            .with(Term::OddBodySize, odd_size)
            .with(Term::OddBodyShape, odd_shape),
    })
}
