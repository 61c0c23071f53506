//! A bar with room for fingers behind it: on top of a case or a bucket, or at the back of a shield.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Hold, HoldStyle, Term, Terms, bar, excess};
use crate::{
    aim::Form,
    features::{PropFeatures, Section},
    geometry::{across, eigen, least, mean, outer, ring},
    space::Prop,
};

/// The distance between rays, and how many there are from the middle to each side.
const PITCH: f32 = 4.0;
const RAYS: i32 = 28;
/// How many directions a bar is measured in.
const DIRECTIONS: usize = 36;
const MAX_THICKNESS: f32 = 60.0;
const MAX_WIDTH: f32 = 110.0;
/// Of a bar that is wider than this, the fingers hook round one edge.
const MAX_WRAPPED_WIDTH: f32 = 45.0;
const MIN_GAP: f32 = 6.0;
/// A gap that a finger passes through.
const FINGER_GAP: f32 = 20.0;
/// How much of a bar is looked at, to each side of a place.
const REACH: f32 = 60.0;
/// A bar has room for four fingers if it is this long. One under the second is a loop for hooking.
const FIST_LENGTH: f32 = 70.0;
const MIN_LENGTH: f32 = 48.0;
/// Neighbouring rays meet one bar if their heights differ by less than this.
const MAX_STEP: f32 = 8.0;
/// A jug is at least this thick, unlike a sword with a knuckle bow.
const MIN_JUG_DEPTH: f32 = 70.0;
/// A prop that is narrower than this is held round its body.
const MIN_BULK: f32 = 120.0;
/// A shield is at least this wide, and this many times as wide as it is deep.
const MIN_PLATE: f32 = 250.0;
const MIN_PLATE_ASPECT: f32 = 2.5;

/// How much of a prop's top counts as a knob.
const KNOB_HEIGHT: f32 = 30.0;
/// The terms for distances count in this many units.
const TERM_LENGTH: f32 = 100.0;
/// A clear handle has less than this of each term against it.
const MAX_CLEAR_TERM: f32 = 0.2;

/// Where a ray from outside passes through thin material, and then through a gap.
#[derive(Clone, Copy)]
struct Crossing {
    middle: Vec3,
    thickness: f32,
    gap: f32,
}

/// A handle that the prop hangs from, with +Y up. One that is folded down has no room for a hand
/// beside it, so the second hold comes level, from outside, to where the handle is most open.
pub(super) fn on_top(prop: &Prop, features: &PropFeatures) -> Option<[Hold; 2]> {
    let [low, high] = features.span(features.axes[1]);
    let places = places(prop, features, Vec3::Y);
    let hanging = *least(&places, |hold| hold.terms.cost())?;
    let is_clear = [Term::TightHandle, Term::OffBalance, Term::BelowTop]
        .iter()
        .all(|&term| hanging.terms.0[term as usize] < MAX_CLEAR_TERM);
    let terms = hanging
        .terms
        .with(Term::OnTop, 1.0)
        .with(Term::SmallLoad, excess(MIN_BULK, high - low))
        .with(Term::NoBase, !prop.stands())
        .with(Term::ClearHandle, is_clear && prop.stands());
    let is_near = |hold: &&Hold| hold.handle.centre.distance(hanging.handle.centre) < REACH;
    let open =
        *least(places.iter().filter(is_near), |hold| hold.terms.0[Term::TightHandle as usize])?;
    let inwards = across((prop.centroid - open.handle.centre).with_y(0.0), open.handle.axis);
    Some([
        Hold { terms, ..hanging },
        Hold { ahead: Some(inwards), terms: terms.with(Term::HandLevel, 1.0), ..open },
    ])
}

/// The knob, ring or chain at the top of something that is known to be carried.
pub(super) fn by_top(features: &PropFeatures) -> Option<Hold> {
    let top = features.span(Vec3::Y)[1];
    let points = features.cloud.iter().map(|(point, _)| *point);
    let knob: Vec<Vec3> = points.filter(|point| point.y > top - KNOB_HEIGHT).collect();
    let middle = mean(knob.iter().copied())?;
    let [(_, wide), (_, narrow), _] =
        eigen(knob.iter().map(|point| outer((*point - middle).with_y(0.0))).sum());
    let size = |way: Vec3| {
        2.0 * knob.iter().map(|point| (*point - middle).dot(way).abs()).fold(0.0, f32::max)
    };
    let handle = bar(middle, wide, Vec3::Y, [KNOB_HEIGHT, size(narrow)]);
    let hold = Hold {
        handle,
        ahead: Some(Vec3::NEG_Y),
        style: HoldStyle::Carry,
        terms: Terms::of(Term::TopKnob),
    };
    (size(narrow) < MAX_WRAPPED_WIDTH).then_some(hold)
}

/// An upright handle that a whole fist goes through, as on a jug.
pub(super) fn at_side(prop: &Prop, features: &PropFeatures) -> Option<Hold> {
    let [low, high] = features.span(features.axes[2]);
    if high - low < MIN_JUG_DEPTH || !prop.stands() || matches!(prop.form(), Some(Form::Gun(_))) {
        return None;
    }
    let level = features.cloud.iter().map(|(point, _)| (*point - prop.centroid).with_y(0.0));
    let [(_, line), ..] = eigen(level.map(|offset| outer(offset) * offset.length_squared()).sum());
    let holds = [line, -line].into_iter().filter_map(|outwards| {
        let hold = find(prop, features, outwards).filter(|hold| hold.handle.axis.y.abs() > 0.8)?;
        let handle = if hold.handle.axis.y < 0.0 { hold.handle.reversed() } else { hold.handle };
        let hole = handle.centre - outwards * (handle.thickness + FINGER_GAP) / 2.0;
        let room =
            |way: Vec3| prop.cast(hole, way, FIST_LENGTH).map_or(FIST_LENGTH, |hit| hit.distance);
        let height = if prop.contains(hole) { 0.0 } else { room(handle.axis) + room(-handle.axis) };
        let terms = Terms::of(Term::AtSide).with(Term::SmallLoop, excess(FIST_LENGTH, height));
        // A spout or a lever has more of the prop beyond it.
        let is_outermost =
            features.span(outwards)[1] - handle.centre.dot(outwards) < MAX_THICKNESS / 2.0;
        // Behind a mug's own wall there is a gap too, but no way through.
        let through = outwards.cross(handle.axis);
        let is_loop =
            [through, -through].iter().all(|&way| prop.cast(hole, way, f32::INFINITY).is_none());
        (is_outermost && is_loop).then_some(Hold { handle, style: HoldStyle::Fist, terms, ..hold })
    });
    least(holds, |hold| hold.terms.cost())
}

fn is_plate(features: &PropFeatures) -> bool {
    let [_, width, depth] =
        features.axes.map(|axis| features.span(axis)).map(|[low, high]| high - low);
    width > MIN_PLATE && width > MIN_PLATE_ASPECT * depth
}

/// The middle of the back of a shield that has no handle. Its rim curves towards its back.
pub(super) fn on_back(prop: &Prop, features: &PropFeatures) -> Option<Hold> {
    let normal = features.axes[2];
    let offsets = features.cloud.iter().map(|(point, _)| *point - prop.centroid);
    let curve: f32 = offsets.map(|offset| offset.dot(normal) * offset.length_squared()).sum();
    let back = normal * curve.signum();
    let hit =
        prop.cast(features.middle() + back * features.length, -back, 2.0 * features.length)?;
    let handle = Section {
        point: hit.point,
        normal: back,
        ..bar(hit.point, features.axes[0], back, [1.0; 2])
    };
    let hold =
        Hold { handle, ahead: None, style: HoldStyle::Flat, terms: Terms::of(Term::PlateBack) };
    is_plate(features).then_some(hold)
}

pub(super) fn behind_plate(prop: &Prop, features: &PropFeatures) -> Option<Hold> {
    if !is_plate(features) {
        return None;
    }
    let holds = [1.0, -1.0].map(|sign| find(prop, features, features.axes[2] * sign));
    let hold = least(holds.into_iter().flatten(), |hold| hold.terms.cost())?;
    Some(Hold { terms: hold.terms.with(Term::BehindPlate, 1.0), ..hold })
}

/// The bar that a hand reaches by coming from `outwards`.
fn find(prop: &Prop, features: &PropFeatures, outwards: Vec3) -> Option<Hold> {
    least(places(prop, features, outwards), |hold| hold.terms.cost())
}

/// Places along every such bar.
fn places(prop: &Prop, features: &PropFeatures, outwards: Vec3) -> Vec<Hold> {
    let [bottom, top] = features.span(outwards);
    let first = across(
        features.axes[if features.axes[0].dot(outwards).abs() < 0.7 { 0 } else { 1 }],
        outwards,
    );
    let second = outwards.cross(first);
    // Thin parts have few surface points, and may reach well beyond them.
    let reach = 2.0 * (top - bottom) + 100.0;
    let above = prop.centroid + outwards * reach;
    let grid = (-RAYS..=RAYS).flat_map(|row| (-RAYS..=RAYS).map(move |column| (row, column)));
    let crossings = grid.filter_map(|(row, column)| {
        let origin = above + (first * row as f32 + second * column as f32) * PITCH;
        Some(((row, column), crossing(prop, origin, -outwards)?))
    });
    let bars = connected(crossings.collect(), outwards);

    let highest = bars
        .iter()
        .flatten()
        .map(|crossing| crossing.middle.dot(outwards))
        .fold(f32::MIN, f32::max);
    let places = bars.iter().flat_map(|bar| {
        bar.iter().step_by((bar.len() / 30).max(1)).map(move |crossing| (bar, crossing))
    });
    let rated = places.filter_map(|(bar, crossing)| {
        let hold = hold_at(prop, crossing, bar, outwards)?;
        let offset = hold.handle.centre - prop.centroid;
        let terms = hold
            .terms
            .with(Term::OffBalance, offset.reject_from_normalized(outwards).length() / TERM_LENGTH)
            .with(Term::BelowTop, (highest - hold.handle.centre.dot(outwards)) / TERM_LENGTH);
        Some(Hold { terms, ..hold })
    });
    rated.collect()
}

fn crossing(prop: &Prop, origin: Vec3, direction: Vec3) -> Option<Crossing> {
    let entry = prop.cast(origin, direction, f32::INFINITY)?.point;
    let exit = prop.exit(entry + direction * 0.1, direction, MAX_THICKNESS)?;
    let gap = prop.cast(exit.point + direction * 0.1, direction, f32::INFINITY)?.distance;
    let middle = entry.midpoint(exit.point);
    (gap > MIN_GAP).then_some(Crossing { middle, thickness: exit.distance, gap })
}

/// The crossings of a grid in groups, each of one piece of material.
fn connected(mut grid: BTreeMap<(i32, i32), Crossing>, outwards: Vec3) -> Vec<Vec<Crossing>> {
    let mut groups = Vec::new();
    while let Some(first) = grid.pop_first() {
        let mut pending = vec![first];
        let mut group = Vec::new();
        while let Some(((row, column), crossing)) = pending.pop() {
            group.push(crossing);
            for cell in (row - 1..=row + 1)
                .flat_map(|row| (column - 1..=column + 1).map(move |column| (row, column)))
            {
                let is_level = |next: &Crossing| {
                    (next.middle - crossing.middle).dot(outwards).abs() < MAX_STEP
                };
                if grid.get(&cell).is_some_and(is_level) {
                    pending.extend(grid.remove_entry(&cell));
                }
            }
        }
        groups.push(group);
    }
    groups
}

/// `None` unless this is a bar that fingers can get round, and not a lid or a wall.
fn hold_at(prop: &Prop, here: &Crossing, group: &[Crossing], outwards: Vec3) -> Option<Hold> {
    let under = here.middle - outwards * (here.thickness + here.gap.min(FINGER_GAP)) / 2.0;
    let is_open = |way: &Vec3| prop.cast(under, *way, f32::INFINITY).is_none();
    let edge = |way: Vec3| prop.depth(here.middle, way, MAX_WIDTH);
    let narrowest =
        least(ring(outwards, DIRECTIONS).filter(is_open), |&way| edge(way) + edge(-way))?;
    // Near a strap's corner its narrowest way is aslant, but its edge still faces across it.
    let face = prop.exit(here.middle, narrowest, MAX_WIDTH)?.normal;
    let side =
        Some(across(face, outwards)).filter(|side| side.dot(narrowest) > 0.5).unwrap_or(narrowest);
    let [left, right] = [edge(-side), edge(side)];
    let width = Some(left + right).filter(|width| *width < MAX_WIDTH)?;
    let axis = outwards.cross(side);
    let offsets = group.iter().map(|other| other.middle - here.middle);
    let along = offsets
        .filter(|offset| offset.dot(side).abs() < PITCH && offset.length() < REACH)
        .map(|offset| offset.dot(axis));
    let [back, ahead] =
        along.fold([0.0, 0.0], |[back, ahead]: [f32; 2], at| [back.min(at), ahead.max(at)]);
    let length = ahead - back + PITCH;
    let wrapped = width.min(MAX_WRAPPED_WIDTH);
    let centre = here.middle + side * (right - left) / 2.0 + side * (width - wrapped) / 2.0;
    let tightness = excess(FINGER_GAP, here.gap)
        + excess(FIST_LENGTH, length)
        + excess(width, MAX_WRAPPED_WIDTH);
    (length > MIN_LENGTH).then(|| Hold {
        handle: bar(centre, axis, outwards, [here.thickness, wrapped]),
        ahead: Some(-outwards),
        style: HoldStyle::Carry,
        terms: Terms::NONE
            .with(Term::TightHandle, tightness)
            .with(Term::OffMiddle, (ahead + back).abs() / TERM_LENGTH),
    })
}
