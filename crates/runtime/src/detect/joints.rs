//! Decides which bone of each digit's chain plays which joint.

use alloc::vec::Vec;

use glam::Vec3;
use libm::logf;

use super::{Map, bones::Bones, label::Role};
use crate::{Finger, Joint, sort::Sort};

/// Each finger's bones from the wrist outwards; empty where the hand lacks that finger.
pub(super) type Digits = [Vec<usize>; 5];

/// Puts in front of each finger the bone between it and the hub that no other finger hangs from.
/// The thumb may: Rigify hangs it from the index finger's.
pub(super) fn add_metacarpals(bones: &Bones, hub: Option<usize>, digits: &mut Digits) {
    let firsts: Vec<usize> =
        digits[1..].iter().filter_map(|chain| chain.first().copied()).collect();
    let loose = loose_metacarpals(bones, hub, &firsts);
    let taken = digits.concat();
    for (place, chain) in digits[1..].iter_mut().filter(|chain| !chain.is_empty()).enumerate() {
        let label = &bones.labels[chain[0]];
        let is_metacarpal = |&parent: &usize| {
            let below = |&&first: &&usize| bones.lineage(first).take(3).any(|bone| bone == parent);
            Some(parent) != hub
                && bones.labels[parent].layer == label.layer
                && !bones.labels[parent].is_wrist()
                && firsts.iter().filter(below).count() == 1
                && bones.distance(parent, chain[0]) > 0.05 * bones.length(chain)
        };
        let parent = bones.parents[chain[0]].filter(is_metacarpal);
        let metacarpal = parent.or(loose.get(place).copied()).filter(|bone| !taken.contains(bone));
        if let Some(metacarpal) = metacarpal.filter(|_| !label.is_metacarpal()) {
            chain.insert(0, metacarpal);
        }
    }
}

/// Numbered palm bones that are not their fingers' parents, if there is one for each finger.
fn loose_metacarpals(bones: &Bones, hub: Option<usize>, firsts: &[usize]) -> Vec<usize> {
    let Some(finger) = firsts.first().map(|&first| &bones.labels[first]) else { return Vec::new() };
    let mut around = bones.under(hub);
    around.extend(around.clone().iter().flat_map(|&bone| &bones.children[bone]));
    around.retain(|&bone| {
        let label = &bones.labels[bone];
        label.is_metacarpal()
            && label.finger.is_none()
            && !label.numbers.is_empty()
            && (label.layer, label.side) == (finger.layer, finger.side)
            && !firsts.contains(&bone)
    });
    around.order_by_key(|&bone| bones.labels[bone].place());
    if around.len() == firsts.len() { around } else { Vec::new() }
}

pub(super) fn assign(bones: &Bones, wrist: Option<usize>, digits: &Digits) -> Map {
    let mut map = [None; Joint::COUNT];
    let wrist = wrist.filter(|wrist| !digits.iter().any(|chain| chain.contains(wrist)));
    map[Joint::Wrist as usize] = wrist;
    let stubbed = wrist.is_some_and(|wrist| has_stubs(bones, wrist, digits));
    let read = |chain| {
        if stubbed { Chain::after_stub(bones, wrist?, chain) } else { Chain::new(bones, chain) }
    };
    let fingers: Vec<(Finger, Chain)> = (Finger::ALL.into_iter().zip(digits).skip(1))
        .filter_map(|(finger, chain)| Some((finger, read(chain)?)))
        .collect();
    let metacarpals = if stubbed { usize::MAX } else { with_metacarpals(bones, wrist, &fingers) };
    let mut spare = Vec::new();
    for (place, (finger, chain)) in fingers.iter().enumerate() {
        let skipped = metacarpals >> place & 1;
        map[finger.joints()[0] as usize] = (skipped == 1).then_some(chain.body[0]);
        spare.push(chain.body[skipped..].len().saturating_sub(3));
        place_chain(bones, &mut map, *finger, &chain.body[skipped..], chain.tip);
    }
    if let Some(thumb) = read(&digits[Finger::Thumb as usize]) {
        assign_thumb(bones, &mut map, thumb, &spare);
    }
    map
}

/// Whether each finger starts with a stub from the wrist to its metacarpal. Such a rig, like
/// MRTK's, names each bone after the joint at its far end: its "tip" is the distal phalanx.
fn has_stubs(bones: &Bones, wrist: usize, digits: &Digits) -> bool {
    digits[1..].iter().filter(|chain| !chain.is_empty()).all(|chain| match chain[..] {
        [stub, base, knuckle, _, _, ..] => {
            let metacarpal = bones.distance(base, knuckle);
            bones.distance(wrist, stub) < 0.1 * metacarpal
                && bones.distance(wrist, base) < metacarpal
        }
        _ => false,
    })
}

/// A digit's bones, apart from one that is named as its tip.
struct Chain<'a> {
    /// Never empty.
    body: &'a [usize],
    tip: Option<usize>,
}

impl<'a> Chain<'a> {
    fn new(bones: &Bones, chain: &'a [usize]) -> Option<Self> {
        let (&last, rest) = chain.split_last()?;
        let named = bones.labels[last].role == Role::Tip;
        let (body, tip) = if named { (rest, Some(last)) } else { (chain, None) };
        (!body.is_empty()).then_some(Self { body, tip })
    }

    fn after_stub(bones: &Bones, wrist: usize, chain: &'a [usize]) -> Option<Self> {
        let is_stub = bones.distance(wrist, *chain.first()?) < 0.05 * bones.length(chain);
        let tip = bones.heir(*chain.last()?).filter(|&leaf| bones.labels[leaf].role == Role::Tip);
        Some(Self { body: &chain[usize::from(is_stub)..], tip })
    }
}

/// `body` starts at the first phalanx. A fourth bone in it is the tip, if it lies like one.
fn place_chain(bones: &Bones, map: &mut Map, finger: Finger, body: &[usize], tip: Option<usize>) {
    // A short thumb lacks its metacarpal, and a short finger its outer phalanges.
    let lacking = usize::from(finger == Finger::Thumb && body.len() < 3);
    for (joint, &bone) in finger.phalanges()[lacking..].iter().zip(body) {
        map[*joint as usize] = Some(bone);
    }
    map[finger.tip() as usize] = match *body {
        [_, middle, distal, end, ..] => {
            let ratio = bones.distance(distal, end) / bones.distance(middle, distal);
            let bend = bones.direction(middle, distal).dot(bones.direction(distal, end));
            (ratio > 0.15 && bend > -0.3).then_some(end)
        }
        _ => tip,
    };
}

/// `spare` is how many bones each other finger has beyond its phalanges, without being named tips.
/// A rig ends its thumb as it ends its fingers, so a bone more than that is a trapezium.
fn assign_thumb(bones: &Bones, map: &mut Map, Chain { mut body, mut tip }: Chain, spare: &[usize]) {
    let tipped = 2 * spare.iter().filter(|&&count| count > 0).count() >= spare.len().max(1);
    let ends = if tipped { spare.iter().copied().min().unwrap_or(1).max(1) } else { 0 };
    let first = &bones.labels[body[0]];
    // Without a named tip or a bone 0, four bones are still likelier to end in a tip.
    let counts_from_one =
        tip.is_none() && first.finger.is_some() && first.numbers.last() == Some(&1);
    if body.len() > 3 + ends.max(counts_from_one.into()) && !first.is_metacarpal() {
        body = &body[1..];
    } else if tipped && tip.is_none() && body.len() == 3 && first.finger.is_none() {
        tip = Some(body[2]);
        body = &body[..2];
    }
    place_chain(bones, map, Finger::Thumb, body, tip);
}

/// A bit for each finger whose first bone is a metacarpal. Each has its own evidence, but the
/// choice is made together, since knuckles lie in a row.
fn with_metacarpals(bones: &Bones, wrist: Option<usize>, fingers: &[(Finger, Chain)]) -> usize {
    let fan = fan_evidence(bones, fingers);
    let evidence: Vec<f32> =
        fingers.iter().map(|(_, chain)| fan + own_evidence(bones, wrist, chain)).collect();
    let cost = |choice: usize| {
        let knuckle = |place: usize| fingers[place].1.body.get(choice >> place & 1).copied();
        let mut cost = 0.0;
        for (place, evidence) in evidence.iter().enumerate() {
            let Some(bone) = knuckle(place) else { return f32::INFINITY };
            cost += if choice >> place & 1 == 1 { -evidence } else { *evidence };
            if let Some((wrist, neighbour)) = wrist.zip(place.checked_sub(1).and_then(knuckle)) {
                let step = ratio(bones.distance(wrist, bone), bones.distance(wrist, neighbour));
                cost += 4.0 * step.abs();
            }
        }
        cost
    };
    let choices = (0..1 << fingers.len()).map(|choice| (choice, cost(choice)));
    choices.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(choice, _)| choice)
}

/// Positive for a metacarpal, which is longer than its distance from the wrist. A proximal phalanx
/// is about half as long as that.
fn own_evidence(bones: &Bones, wrist: Option<usize>, chain: &Chain) -> f32 {
    const CERTAIN: f32 = 20.0;
    let &[first, second, ..] = chain.body else { return -CERTAIN };
    let label = &bones.labels[first];
    if label.is_metacarpal() {
        return CERTAIN;
    } else if label.place().0 == 1 {
        return -CERTAIN;
    }
    let by_count = match (chain.body.len(), chain.tip) {
        (..=3, _) => -1.0,
        (4, None) => 0.0,
        _ => 0.3,
    };
    let length = bones.distance(first, second);
    by_count + wrist.map_or(0.0, |wrist| ratio(length, 0.85 * bones.distance(wrist, first)))
}

/// Positive if the first bones are metacarpals, which fan out and are long for their spacing.
fn fan_evidence(bones: &Bones, fingers: &[(Finger, Chain)]) -> f32 {
    let (Some((first, a)), Some((last, b))) = (fingers.first(), fingers.last()) else { return 0.0 };
    let (&[a0, a1, ..], &[b0, b1, ..], true) = (a.body, b.body, first != last) else { return 0.0 };
    let along: Vec3 = (bones.direction(a0, a1) + bones.direction(b0, b1)).normalize_or_zero();
    let width = |a, b| (bones.at(a) - bones.at(b)).reject_from_normalized(along).length();
    let spacing = width(a1, b1) / (*last as usize - *first as usize) as f32;
    let length = 0.5 * (bones.distance(a0, a1) + bones.distance(b0, b1));
    0.5 * ratio(width(a1, b1), 1.25 * width(a0, b0)) + 0.4 * ratio(length, 2.3 * spacing)
}

/// The logarithm of a ratio, kept within ±1.
fn ratio(a: f32, b: f32) -> f32 {
    let log = logf(a / b);
    if log.is_nan() { 0.0 } else { log.clamp(-1.0, 1.0) }
}
