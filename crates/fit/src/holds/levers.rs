//! Two like handles side by side, as on pliers or scissors. One fist goes round both, unless they
//! are loops that digits fit through.

use glam::Vec2;

use super::{
    Hold, HoldStyle, Term, Terms, bar, median,
    slices::{STEP, Slices, Span, outline},
};
use crate::space::Prop;

const MAX_LENGTH: f32 = 400.0;
/// Across both handles. A fork's tines are nearer together.
const SPREADS: std::ops::Range<f32> = 35.0..95.0;
const MAX_THICKNESS: f32 = 28.0;
/// The handles are apart for at least this share of the prop's length.
const MIN_SHARE: f32 = 0.25;
/// Neither handle is more than this many times as wide as the other, unlike a hilt and its bow.
const MAX_RATIO: f32 = 1.7;

/// The least radius of a loop that a digit goes through, and the most that two such loops are apart.
const MIN_LOOP_RADIUS: f32 = 7.0;
const MAX_LOOP_DISTANCE: f32 = 75.0;

pub(super) fn find(prop: &Prop, slices: &Slices) -> Vec<Hold> {
    let fist = fist_round_both(prop, slices);
    fist.and_then(|fist| through_loops(slices, &fist)).into_iter().chain(fist).collect()
}

/// The thumb gets the smaller loop.
fn through_loops(slices: &Slices, fist: &Hold) -> Option<Hold> {
    let profile = &slices.profile;
    let is_roomy = |hole: &&Vec<Vec2>| {
        profile.roomiest(hole).is_some_and(|point| -profile.inset(point) >= MIN_LOOP_RADIUS)
    };
    let mut holes: Vec<&Vec<Vec2>> = profile.holes.iter().filter(is_roomy).collect();
    holes.sort_by_key(|hole| hole.len());
    let loops = <[&Vec<Vec2>; 2]>::try_from(holes).ok()?.map(|hole| {
        let middle = profile.point_in_work(hole.iter().sum::<Vec2>() / hole.len() as f32);
        middle + (fist.handle.centre - middle).project_onto_normalized(profile.normal)
    });
    let hold =
        Hold { style: HoldStyle::Scissors(loops), terms: Terms::of(Term::Scissors), ..*fist };
    (loops[0].distance(loops[1]) < MAX_LOOP_DISTANCE).then_some(hold)
}

fn fist_round_both(prop: &Prop, slices: &Slices) -> Option<Hold> {
    let is_pair = |slice: &Vec<Span>| match (&slice[..], outline(slice)) {
        ([first, .., last], Some(both)) => {
            SPREADS.contains(&both.width)
                && both.thickness < MAX_THICKNESS
                && first.width.max(last.width) < MAX_RATIO * first.width.min(last.width) + 2.0
        }
        _ => false,
    };
    let pairs: Vec<&Vec<Span>> = slices.slices.iter().filter(|slice| is_pair(slice)).collect();
    if slices.length() > MAX_LENGTH || STEP * (pairs.len() as f32) < MIN_SHARE * slices.length() {
        return None;
    }
    let middle = pairs[pairs.len() / 2];
    let [first, last] = [middle.first()?, middle.last()?].map(|span| slices.middle(prop, span));
    let prop_middle = outline(&slices.slices[slices.slices.len() / 2])?.centre.x;
    let thumb =
        slices.profile.direction_in_work(Vec2::X * (prop_middle - middle[0].centre.x).signum());
    let outlines = || pairs.iter().filter_map(|slice| outline(slice));
    let sizes =
        [median(outlines().map(|both| both.thickness)), median(outlines().map(|both| both.width))];
    Some(Hold {
        handle: bar(first.midpoint(last), thumb, slices.profile.normal, sizes),
        ahead: Some(slices.profile.direction_in_work(Vec2::Y)),
        style: HoldStyle::Fist,
        terms: Terms::of(Term::Levers),
    })
}
