//! Finds hands by their hierarchy: short chains that branch from one bone.

use alloc::vec::Vec;
use core::iter::successors;

use super::{Found, bones::Bones, joints, label::Role, shape_score::best_reading, wrist};

/// The most bones in a digit: a metacarpal, three phalanges, a tip and an exporter's extra leaf.
const LONGEST: usize = 6;
/// Five digits and a few other things. More is a skirt or a head of hair.
const MAX_CHAINS: usize = 8;

pub(super) fn find(bones: &Bones) -> Vec<Found> {
    let hubs = bones.order.iter().filter(|&&hub| bones.children[hub].len() > 1);
    hubs.filter(|&&hub| !bones.labels[hub].is_no_hand()).filter_map(|&hub| at(bones, hub)).collect()
}

/// The fullest hand that some of the chains under `hub` make.
fn at(bones: &Bones, hub: usize) -> Option<Found> {
    let chains = Some(chains_under(bones, hub)).filter(|chains| chains.len() <= MAX_CHAINS)?;
    let called_fingers = chains.iter().filter(|c| bones.labels[c[0]].role == Role::Digit).count();
    let vouched = bones.labels[hub].is_wrist() || called_fingers > 1;
    let reading = |subset: u32| {
        let chosen = (0..chains.len()).filter(|index| subset >> index & 1 == 1);
        let chosen: Vec<&[usize]> = chosen.map(|index| &*chains[index]).collect();
        if bones.common_ancestor(chosen.iter().map(|chain| chain[0])) != Some(hub) {
            return None;
        }
        let mut found = best_reading(bones, hub, &chosen, |digits| {
            joints::add_metacarpals(bones, Some(hub), digits);
            wrist::choose(bones, Some(hub), digits)
        })?;
        // A few bones, or some of many chains, can look like a hand by chance.
        let unused =
            chains.iter().filter(|chain| chain.len() > 2).count().saturating_sub(chosen.len());
        let few = 10usize.saturating_sub(found.bones().count()).min(4);
        found.doubt += 0.4 * unused as f32 + 0.2 * few as f32;
        Some(found)
    };
    let allowances = [(5, 1.3), (4, 0.9), (3, 0.35), (2, -1.0)];
    allowances.into_iter().find_map(|(digits, allowance)| {
        let subsets = (0..1u32 << chains.len()).filter(|subset| subset.count_ones() == digits);
        let best = subsets.filter_map(reading).min_by(|a, b| a.doubt.total_cmp(&b.doubt))?;
        (best.doubt <= allowance + if vouched { 2.5 } else { 0.0 }).then_some(best)
    })
}

/// Every chain that could be a digit. Fingers may share a carpal bone or two on the way.
fn chains_under(bones: &Bones, hub: usize) -> Vec<Vec<usize>> {
    let mut firsts = bones.children[hub].clone();
    for _ in 0..2 {
        firsts = firsts.into_iter().flat_map(|first| branches(bones, first)).collect();
    }
    let mut chains: Vec<Vec<usize>> = Vec::new();
    for first in firsts.into_iter().filter(|&b| (2..=LONGEST).contains(&bones.reach[b].bones)) {
        let mut chain: Vec<usize> = successors(Some(first), |&bone| bones.heir(bone)).collect();
        bones.trim_chain(&mut chain);
        let near = 0.02 * bones.length(&chain);
        let is_copy = |other: &Vec<usize>| {
            other.iter().zip(&chain).all(|(&a, &b)| bones.distance(a, b) <= near)
        };
        let no_hand = chain.iter().any(|&bone| bones.labels[bone].is_no_hand());
        if chain.len() > 1 && !no_hand && !chains.iter().any(is_copy) {
            chains.push(chain);
        }
        if chains.len() > 3 * MAX_CHAINS {
            return chains;
        }
    }
    // Markers with an exporter's leaf on them are short chains too.
    if chains.iter().filter(|chain| chain.len() > 3).count() > 2 {
        chains.retain(|chain| chain.len() > 2);
    }
    chains
}

/// The chains that `bone` forks into, or else `bone` itself.
fn branches(bones: &Bones, bone: usize) -> Vec<usize> {
    let least = bones.reach[bone].bones.saturating_sub(2).max(3);
    let mut long = bones.children[bone].clone();
    long.retain(|&child| bones.reach[child].bones >= least);
    if long.len() > 1 { long } else { Vec::from([bone]) }
}
