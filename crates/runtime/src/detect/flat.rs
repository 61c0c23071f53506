//! Finds hands among siblings that neither names nor hierarchy connect.
//!
//! Each likely wrist is tried in turn. The bones round it are taken nearest first, and a beam
//! search strings them into smooth chains.

use alloc::vec::Vec;

use glam::Vec3;
use libm::logf;

use super::{Found, bones::Bones, shape_score::best_reading};
use crate::{Finger, sort::Sort};

/// A wrist, a thumb and three fingers of three bones each.
const MIN_BONES: usize = 13;
/// How many bones round a wrist are looked at: a full hand and a few strays.
const AROUND: usize = 32;
/// More siblings than this are an assembly's parts, and each would be measured against all.
const MAX_SIBLINGS: usize = 1000;
const MAX_WRISTS: usize = 48;
const BEAM: usize = 160;

/// `known` hands are not looked for again.
pub(super) fn find(bones: &Bones, known: &[Found]) -> Vec<Found> {
    let parents = bones.order.iter().filter(|&&bone| bones.children[bone].len() >= MIN_BONES - 1);
    let mut hands = Vec::new();
    for parent in parents.copied().map(Some).chain([None]) {
        if parent.is_some_and(|parent| bones.labels[parent].is_no_hand()) {
            continue;
        }
        let mut points = bones.under(parent);
        points.retain(|&bone| {
            bones.reach[bone].bones <= 2
                && !bones.labels[bone].is_no_hand()
                && !known.iter().any(|hand| hand.map.contains(&Some(bone)))
        });
        hands.extend(among(bones, parent, &points));
    }
    hands
}

fn among(bones: &Bones, parent: Option<usize>, points: &[usize]) -> Vec<Found> {
    if !(MIN_BONES - 1..=MAX_SIBLINGS).contains(&points.len()) {
        return Vec::new();
    }
    // Seen from a wrist, all the nearest bones lie to one side.
    let mut wrists: Vec<(f32, usize, Vec<usize>)> = (points.iter().copied().chain(parent))
        .map(|wrist| {
            let around = nearest(bones, wrist, points);
            let directions = around.iter().take(MIN_BONES - 1).map(|&b| bones.direction(wrist, b));
            (directions.sum::<Vec3>().length() / (MIN_BONES - 1) as f32, wrist, around)
        })
        .filter(|(one_sidedness, ..)| *one_sidedness > 0.55)
        .collect();
    wrists.order_by(|a, b| b.0.total_cmp(&a.0));
    let tried = wrists.iter().take(MAX_WRISTS);
    tried
        .filter_map(|(_, wrist, around)| hand_at(bones, *wrist, around, Some(*wrist) == parent))
        .collect()
}

fn nearest(bones: &Bones, wrist: usize, points: &[usize]) -> Vec<usize> {
    let others = points.iter().filter(|&&bone| bone != wrist);
    let mut around: Vec<(u32, usize)> =
        others.map(|&bone| (bones.distance(wrist, bone).to_bits(), bone)).collect();
    if around.len() > AROUND {
        around.select_nth_unstable(AROUND);
        around.truncate(AROUND);
    }
    around.order_by(Ord::cmp);
    // Markers and mesh nodes often sit exactly on the wrist.
    let apart = 0.01 * around.get(around.len() / 2).map_or(0.0, |&(bits, _)| f32::from_bits(bits));
    around.retain(|&(bits, _)| f32::from_bits(bits) > apart);
    around.into_iter().map(|(_, bone)| bone).collect()
}

fn hand_at(bones: &Bones, wrist: usize, around: &[usize], is_parent: bool) -> Option<Found> {
    let points: Vec<Point> = (around.iter())
        .map(|&bone| Point { at: bones.at(bone) - bones.at(wrist), axes: bones.axes(bone) })
        .collect();
    let readings = search(&points).into_iter().filter(ChainAssignment::is_whole).take(12);
    let hands = readings.filter_map(|stringing| {
        let chains: Vec<Vec<usize>> = (stringing.started().iter())
            .map(|chain| chain.points().iter().map(|&point| around[usize::from(point)]).collect())
            .collect();
        let chains: Vec<&[usize]> = chains.iter().map(Vec::as_slice).collect();
        let mut found = best_reading(bones, wrist, &chains, |_| Some(wrist))?;
        // A rig gives all its fingers a tip, or none.
        let tips =
            Finger::ALL.iter().filter(|finger| found.map[finger.tip() as usize].is_some()).count();
        found.doubt += 0.4 * tips.min(chains.len() - tips) as f32;
        let used = found.bones().count();
        let within = around.iter().rposition(|&bone| found.map.contains(&Some(bone)))? + 1;
        let strays = within.saturating_sub(used) as f32;
        let roughness = stringing.cost / used as f32 + REWARD;
        let believable = found.doubt + 0.12 * strays + roughness.max(0.0) < 0.9;
        // Of two believable readings the smoother and fuller wins, and a bone over its container.
        found.doubt += 0.2 * stringing.cost + if is_parent { 0.3 } else { 0.0 };
        believable.then_some(found)
    });
    hands.min_by(|a, b| a.doubt.total_cmp(&b.doubt))
}

struct Point {
    /// From the wrist.
    at: Vec3,
    axes: [Vec3; 3],
}

#[derive(Clone, Copy, Default)]
struct Chain {
    points: [u8; 5],
    len: u8,
}

impl Chain {
    fn points(&self) -> &[u8] {
        &self.points[..usize::from(self.len)]
    }
}

/// One way to string the points so far into chains.
#[derive(Clone, Copy, Default)]
struct ChainAssignment {
    chains: [Chain; 5],
    cost: f32,
}

impl ChainAssignment {
    fn started(&self) -> &[Chain] {
        &self.chains[..self.chains.iter().take_while(|chain| chain.len > 0).count()]
    }

    fn is_whole(&self) -> bool {
        self.started().len() >= 4 && self.started().iter().all(|chain| chain.len >= 3)
    }
}

/// What using a point is worth, against the cost of reaching it.
const REWARD: f32 = 1.0;

/// The best ways to string the points, the cheapest first.
fn search(points: &[Point]) -> Vec<ChainAssignment> {
    let mut beam = Vec::from([ChainAssignment::default()]);
    for next in 0..points.len() {
        for index in 0..beam.len() {
            let stringing = beam[index];
            for slot in 0..(stringing.started().len() + 1).min(5) {
                let Some(cost) = step_cost(points, stringing.chains[slot].points(), next) else {
                    continue;
                };
                let mut longer =
                    ChainAssignment { cost: stringing.cost + cost - REWARD, ..stringing };
                let chain = &mut longer.chains[slot];
                chain.points[usize::from(chain.len)] = next as u8;
                chain.len += 1;
                beam.push(longer);
            }
        }
        // A new chain costs nothing, so assignments that start one early must not displace the rest.
        let promise = |s: &ChainAssignment| s.cost + 0.4 * s.started().len() as f32;
        if beam.len() > BEAM {
            beam.select_nth_unstable_by(BEAM, |a, b| promise(a).total_cmp(&promise(b)));
            beam.truncate(BEAM);
        }
    }
    beam.order_by(|a, b| a.cost.total_cmp(&b.cost));
    beam
}

/// How unlike a finger it is to go on from `chain` to `next`; `None` if it cannot be.
fn step_cost(points: &[Point], chain: &[u8], next: usize) -> Option<f32> {
    let Some((&last, earlier)) = chain.split_last() else { return Some(0.0) };
    let last = &points[usize::from(last)];
    let step = points[next].at - last.at;
    let heading = step.try_normalize().filter(|_| chain.len() < 5)?;
    let cost = match earlier.last() {
        None => 1.2 * (1.0 - heading.dot(last.at.normalize_or(heading))),
        Some(&before) => {
            let previous = last.at - points[usize::from(before)].at;
            let growth = logf(step.length() / previous.length() / 0.72);
            3.5 * (1.0 - heading.dot(previous.normalize_or_zero())) + growth * growth
        }
    };
    // Most rigs aim one of a bone's axes at the next bone.
    let aimed = last.axes.iter().any(|axis| axis.dot(heading).abs() > 0.998);
    Some(cost - if aimed { 0.25 } else { 0.0 }).filter(|&cost| cost < 2.0 * REWARD)
}
