//! Finds hands whose bones are named after fingers.

use alloc::{collections::BTreeMap, vec, vec::Vec};
use core::iter::successors;

use super::{
    Found, MAX_HANDS,
    bones::{Bones, Reach},
    joints::{self, Digits},
    label::{Label, Role},
    wrist,
};
use crate::{Finger, sort::Sort};

/// A trapezium or metacarpal, three phalanges, a tip and an exporter's extra leaf.
const LONGEST: usize = 6;
/// Each is compared with every other. Control rigs and markers add many to each hand's five.
const MAX_CHAINS: usize = 32 * MAX_HANDS;

pub(super) fn find(bones: &Bones) -> Vec<Found> {
    let mut chains = join_siblings(bones, chains(bones));
    for chain in &mut chains {
        extend(bones, chain);
        bones.trim_chain(chain);
    }
    // Still in the order of their parents, so that the hands which are kept have all their fingers.
    chains.order_by_key(|chain| chain.len() == 1);
    chains.truncate(MAX_CHAINS);
    chains
        .order_by_key(|chain| (LONGEST.saturating_sub(chain.len()), bones.labels[chain[0]].finger));
    let mut hands = Vec::new();
    while !chains.is_empty() && hands.len() < MAX_HANDS {
        let seed = chains.remove(0);
        let digits = gather(bones, seed, &chains);
        if let Some(hand) = complete(bones, digits.clone()) {
            chains.retain(|chain| !digits.contains(chain));
            hands.push(hand);
        }
    }
    hands
}

/// Each longest run of parents and children that name the same finger.
fn chains(bones: &Bones) -> Vec<Vec<usize>> {
    let count = bones.labels.len();
    let mut next = vec![None; count];
    let mut is_first = vec![true; count];
    let mut reach = vec![Reach { bones: 1, length: 0.0 }; count];
    let fingers = bones.order.iter().copied().filter(|&bone| bones.labels[bone].finger.is_some());
    for bone in fingers.clone().rev() {
        let label = &bones.labels[bone];
        let kin = |&above: &usize| {
            let above = &bones.labels[above];
            (above.finger, above.layer) == (label.finger, label.layer)
        };
        let Some(above) = bones.lineage(bone).skip(1).take(3).find(kin) else { continue };
        is_first[bone] = false;
        let mut through = bones.reach_through(above, bone, reach[bone]);
        // A tip bone beats a tip marker, and both beat a leaf that does not say what it is.
        if label.role == Role::Tip {
            through.length *= if label.marker { 2.0 } else { 4.0 };
        }
        if through > reach[above] && !is_attachment(label, &bones.labels[above]) {
            reach[above] = through;
            next[above] = Some(bone);
        }
    }
    let chain = |first| successors(Some(first), |&bone| next[bone]).take(2 * LONGEST).collect();
    fingers.filter(|&bone| is_first[bone]).map(chain).collect()
}

/// "index_03_side" is something on "index_03", not the next phalanx.
fn is_attachment(child: &Label, parent: &Label) -> bool {
    !child.numbers.is_empty()
        && child.place() == parent.place()
        && child.strange_words > parent.strange_words
}

/// In a flat rig a finger's bones are siblings, and in some others its metacarpal is.
fn join_siblings(bones: &Bones, chains: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let mut families: BTreeMap<_, Vec<Vec<usize>>> = BTreeMap::new();
    for chain in chains {
        let Label { finger, side, layer, .. } = bones.labels[chain[0]];
        families.entry((bones.parents[chain[0]], finger, side, layer)).or_default().push(chain);
    }
    let mut joined = Vec::new();
    for ((parent, ..), mut family) in families {
        let is_lone = |chain: &Vec<usize>| {
            chain[1..].iter().all(|&bone| bones.labels[bone].role == Role::Tip)
        };
        family.order_by_key(|chain| bones.labels[chain[0]].place());
        if family.iter().all(is_lone) && family.len() > 1 {
            joined.extend(flat_chain(bones, parent, family));
        } else if family.len() == 2
            && is_lone(&family[0])
            && bones.labels[family[0][0]].is_metacarpal()
        {
            joined.push([&family[0][..1], &family[1]].concat());
        } else {
            joined.extend(family);
        }
    }
    joined
}

/// `family` is in the order of its names; where they give none, the distance from the wrist does.
fn flat_chain(
    bones: &Bones,
    parent: Option<usize>,
    mut family: Vec<Vec<usize>>,
) -> Option<Vec<usize>> {
    let place = |chain: &Vec<usize>| bones.labels[chain[0]].place();
    if family.windows(2).any(|pair| place(&pair[0]) == place(&pair[1])) {
        let siblings = bones.under(parent).into_iter();
        let wrist = siblings.filter(|&b| bones.labels[b].is_wrist()).chain(parent).next()?;
        family.order_by(|a, b| bones.distance(wrist, a[0]).total_cmp(&bones.distance(wrist, b[0])));
    }
    let mut chain: Vec<usize> = family.iter().map(|chain| chain[0]).collect();
    chain.extend(family.last()?.get(1));
    (family.len() <= LONGEST).then_some(chain)
}

/// Follows children with other names, as long as they go on like a finger.
fn extend(bones: &Bones, chain: &mut Vec<usize>) {
    while let Some(&last) = chain.last().filter(|_| chain.len() < LONGEST) {
        let before = chain.iter().copied().nth_back(1).or(bones.parents[last]);
        let Some((before, child)) = before.zip(bones.heir(last)) else { return };
        let ratio = bones.distance(last, child) / bones.distance(before, last);
        let onward = bones.direction(before, last).dot(bones.direction(last, child)) > 0.5;
        if !(onward && (0.2..2.5).contains(&ratio)) || bones.labels[child].finger.is_some() {
            return;
        }
        chain.push(child);
    }
}

/// The seed, and the nearest relative among `chains` for each other finger.
fn gather(bones: &Bones, seed: Vec<usize>, chains: &[Vec<usize>]) -> Digits {
    /// How many levels may lie between a digit and the bone that it shares with another.
    const LEVELS: usize = 5;
    let first = seed[0];
    let label = &bones.labels[seed[0]];
    let size = |chain: &[usize]| match bones.parents[chain[0]] {
        Some(parent) if chain.len() < 3 => {
            bones.length(chain).max(bones.distance(parent, chain[0]))
        }
        _ => bones.length(chain),
    };
    let above = |bone| bones.lineage(bone).map(Some).chain([None]).take(LEVELS + 1);
    // How remote a chain is, if it can belong to the same hand at all.
    let remoteness = |chain: &[usize], finger: Finger| {
        let other = &bones.labels[chain[0]];
        let distance = bones.distance(first, chain[0]);
        let fits = (other.finger, other.layer) == (Some(finger), label.layer)
            && other.fits_side(label.side)
            && distance <= 3.0 * size(&seed).min(2.0 * size(chain));
        let meeting = |bone| above(first).position(|shared| shared == bone);
        let levels = fits.then(|| above(chain[0]).find_map(meeting))??;
        let strangeness = other.strange_words.abs_diff(label.strange_words);
        // Distances are not negative, so their bits sort as they do.
        Some((chain.len() == 1, levels, strangeness, distance.to_bits()))
    };
    Finger::ALL.map(|finger| {
        if label.finger == Some(finger) {
            return seed.clone();
        }
        let rated = chains.iter().filter_map(|chain| Some((remoteness(chain, finger)?, chain)));
        rated.min().map_or_else(Vec::new, |(_, chain)| chain.clone())
    })
}

/// Makes a hand of the chains, unless they are just parts that happen to be called "ring" or "mid".
fn complete(bones: &Bones, mut digits: Digits) -> Option<Found> {
    let present = || digits.iter().filter(|chain| !chain.is_empty());
    let hub = bones.common_ancestor(present().map(|chain| chain[0]));
    let hub_label = hub.map(|hub| &bones.labels[hub]);
    let jointed = present().filter(|chain| chain.len() > 1).count();
    let telling = !digits[Finger::Thumb as usize].is_empty() || present().count() > 2;
    let vouched = hub_label.is_some_and(Label::is_wrist);
    let believable = vouched || present().count() > 3 || (telling && jointed > 1);
    if present().count() < 2 || !believable || hub_label.is_some_and(Label::is_no_hand) {
        return None;
    }
    joints::add_metacarpals(bones, hub, &mut digits);
    let wrist = wrist::choose(bones, hub, &digits);
    Some(Found { map: joints::assign(bones, wrist, &digits), doubt: 0.0 })
}
