//! Which side of a tool leads: a blade's edge, an axe's bit, a hammer's face or a knuckle bow.

use super::median;
use super::slices::{STEP, Slices, Span, outline};
use super::tool::Fist;
use crate::hints::Category;

/// A head that is less than this many times as wide as it is thick is round, and has no leading side.
const MIN_ASPECT: f32 = 1.3;
/// A blade is longer than this many times its width.
const MIN_BLADE_ASPECT: f32 = 2.2;
/// How deep the band is in which a head's two ends are compared.
const FACE_DEPTH: f32 = 10.0;
/// The evidence of a knuckle bow, against about one for each other sign.
const BOW_WEIGHT: f32 = 3.0;
/// The same for a blade's taper and its tip's rise, each as a share.
const TAPER_WEIGHT: f32 = 3.0;
const TIP_WEIGHT: f32 = 2.0;
/// A blade is flat in this share of its slices.
const MIN_FLAT_SHARE: f32 = 0.7;
/// How many slices beyond the fist's middle a guard has ended.
const GUARD_SLICES: usize = 14;

/// The sign of the profile's Y that the knuckles point to.
pub(super) fn leading_side(
    slices: &Slices,
    fist: &Fist,
    category: Option<Category>,
) -> Option<f32> {
    let ahead = slices.beyond(fist.index, fist.sign);
    let ahead: Vec<Span> = ahead.into_iter().filter_map(outline).collect();
    let widest = ahead.iter().max_by(|a, b| a.width.total_cmp(&b.width))?;
    let is_flat = |span: &Span| span.width > MIN_ASPECT * span.thickness;
    let bow = knuckle_bow(slices, fist);
    if !is_flat(widest)
        && !is_flat(&fist.handle)
        && bow == 0.0
        && category != Some(Category::Hammer)
    {
        return None;
    }
    let beyond_guard = ahead.get(GUARD_SLICES..).unwrap_or(&[]);
    let blade_width = median(beyond_guard.iter().map(|span| span.width));
    let is_blade = beyond_guard.iter().filter(|span| is_flat(span)).count() as f32
        > MIN_FLAT_SHARE * beyond_guard.len() as f32
        && STEP * beyond_guard.len() as f32 > MIN_BLADE_ASPECT * blade_width
        && beyond_guard.iter().all(|span| span.width < 2.0 * blade_width)
        && category != Some(Category::Hammer);
    let evidence =
        if is_blade { blade_edge(slices, fist, beyond_guard) } else { head_face(fist, &ahead) };
    Some((evidence + BOW_WEIGHT * bow).signum())
}

/// The side on which a second bar runs beside the handle, or zero.
fn knuckle_bow(slices: &Slices, fist: &Fist) -> f32 {
    let others = slices.slices[fist.index].iter().map(|span| span.centre.y - fist.handle.centre.y);
    others.filter(|offset| offset.abs() > fist.handle.width / 2.0).map(f32::signum).sum()
}

/// A single edge is thinner than the spine, the tip rises to the spine, and a kitchen knife's blade
/// stands out on the edge's side.
fn blade_edge(slices: &Slices, fist: &Fist, blade: &[Span]) -> f32 {
    let body = &blade[..blade.len() * 3 / 4];
    let (Some(first), Some(last), Some(tip)) = (body.first(), body.last(), blade.last()) else {
        return 0.0;
    };
    let width = median(body.iter().map(|span| span.width));
    let thickness = |side: f32| -> f32 {
        let near_edge = |span: &Span| span.near_edge(side);
        body.iter().map(|span| slices.profile.thickness(near_edge(span))).sum()
    };
    let taper = (thickness(-1.0) - thickness(1.0)) / (thickness(-1.0) + thickness(1.0)).max(1.0);
    let slope = (last.centre.y - first.centre.y) / (STEP * body.len() as f32);
    let straight_on = last.centre.y + slope * STEP * (blade.len() - body.len()) as f32;
    let tip_rise = (tip.centre.y - straight_on) / width;
    let heel = (first.centre.y - fist.handle.centre.y) / width;
    TAPER_WEIGHT * taper - TIP_WEIGHT * tip_rise + heel
}

/// A bit or a face is the taller of a head's two ends, and a claw, a peen or a spike the lower.
fn head_face(fist: &Fist, ahead: &[Span]) -> f32 {
    let shaft = median(ahead.iter().map(|span| span.centre.y));
    let area = |side: f32| -> f32 {
        let reach = |span: &Span| side * (span.edge(side) - shaft);
        let farthest = ahead.iter().map(reach).fold(0.0, f32::max);
        let band = (farthest - FACE_DEPTH).max(fist.handle.width / 2.0 + 4.0);
        ahead.iter().map(|span| (reach(span) - band).max(0.0)).sum()
    };
    (area(1.0) - area(-1.0)) / (area(1.0) + area(-1.0)).max(1.0)
}
