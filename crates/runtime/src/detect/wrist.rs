//! Picks a hand's wrist and palm among the bones around its fingers.

use super::{Map, bones::Bones, joints::Digits, label::Role};
use crate::Joint;

/// `hub` is the nearest bone that all the digits hang from.
pub(super) fn choose(bones: &Bones, hub: Option<usize>, digits: &Digits) -> Option<usize> {
    let finger = digits[1..].iter().max_by_key(|chain| chain.len())?;
    let &first = finger.first()?;
    let &last = finger.last()?;
    let flat = finger.len() > 1 && bones.parents[last] == bones.parents[first];
    let label = &bones.labels[last];
    // A forearm's head is more than this from the fingers.
    let span = bones.length(finger) * if finger.len() > 3 { 2.5 } else { 4.5 };
    let near = |&bone: &usize| finger.len() < 2 || bones.distance(bone, first) <= span;
    let named = |bone: &usize| {
        let other = &bones.labels[*bone];
        other.is_wrist() && other.layer == label.layer && other.fits_side(label.side) && near(bone)
    };
    let plainest = |&bone: &usize| {
        let other = &bones.labels[bone];
        (other.role != Role::Wrist, other.strange_words, bones.distance(bone, first).to_bits())
    };
    let beside = || bones.under(hub).into_iter().filter(named).min_by_key(plainest);
    let Some(hub) = hub else { return beside().or_else(|| behind(bones, None, digits)) };
    let above = &bones.labels[hub];
    if above.layer != label.layer && !flat {
        let twin = bones.order.iter().copied().filter(named).filter(|&bone| bone != hub);
        let on_hub = |&bone: &usize| !above.is_wrist() || bones.distance(bone, hub) < 0.05 * span;
        if let Some(twin) = twin.filter(on_hub).min_by_key(plainest) {
            return Some(twin);
        }
    }
    match above.role {
        Role::Wrist => Some(hub),
        _ if flat => {
            beside().or_else(|| behind(bones, Some(hub), digits)).or(Some(hub).filter(near))
        }
        Role::Hand => Some(hub),
        Role::Arm => beside(),
        Role::Palm | Role::Metacarpal | Role::Digit => {
            // An armature called "Hand" is not the wrist, so the name must say "wrist".
            let is_wrist = |bone: &usize| named(bone) && bones.labels[*bone].role == Role::Wrist;
            bones.parents[hub].filter(is_wrist).or(Some(hub))
        }
        _ => {
            let bone = beside().filter(|&bone| bones.labels[bone].role == Role::Wrist);
            bone.or(Some(hub).filter(near)).or_else(beside)
        }
    }
}

/// The sibling in a flat rig that lies where the digits point back to.
fn behind(bones: &Bones, hub: Option<usize>, digits: &Digits) -> Option<usize> {
    let bases = bones.centre(digits.iter().filter_map(|chain| chain.first().copied()))?;
    let ends = bones.centre(digits.iter().filter_map(|chain| chain.last().copied()))?;
    let back = bases - ends;
    let miss = |bone: usize| bones.at(bone).distance(bases + 0.5 * back) / back.length();
    let free = bones.under(hub).into_iter().filter(|&b| bones.labels[b].finger.is_none());
    free.filter(|&bone| miss(bone) < 0.45).min_by_key(|&bone| miss(bone).to_bits())
}

/// A bone beside or under the wrist that is called just "palm" and carries nothing.
pub(super) fn palm_marker(bones: &Bones, map: &Map) -> Option<usize> {
    let wrist = map[Joint::Wrist as usize]?;
    let knuckle = map[Joint::IndexProximal as usize..].iter().flatten().next()?;
    let expected = &bones.labels[*knuckle];
    let flat = bones.parents[*knuckle] == bones.parents[wrist];
    let around = bones.under(if flat { bones.parents[wrist] } else { Some(wrist) });
    let mut palms = around.into_iter().filter(|&bone| {
        let label = &bones.labels[bone];
        label.role == Role::Palm
            && label.finger.is_none()
            && label.layer == expected.layer
            && label.fits_side(expected.side)
            && label.numbers.len() <= bones.labels[wrist].numbers.len()
            && bones.children[bone].iter().all(|&child| bones.labels[child].role == Role::Tip)
            && !map.contains(&Some(bone))
    });
    palms.next().filter(|_| palms.next().is_none())
}
