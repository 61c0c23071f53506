//! Finds the hands in a skeleton.
//!
//! Three searches propose chains of bones as one hand's digits: by finger names, by the branching
//! of the hierarchy, and by position alone among siblings. All of them share the steps that follow:
//! which bone of a chain plays which joint, and which side the hand is.

mod bones;
mod branched;
mod flat;
mod joints;
mod label;
mod named;
mod shape_score;
mod side;
mod wrist;

use alloc::vec::Vec;

use self::{bones::Bones, label::Layer};
use crate::{
    Finger, Joint,
    skeleton::{HandMap, Skeleton},
    sort::Sort,
};

/// The search compares hands in pairs, so beyond this many it keeps the likeliest.
const MAX_HANDS: usize = 64;

/// The bone that plays each joint.
type Map = [Option<usize>; Joint::COUNT];

/// A hand whose side is still open.
#[derive(Clone)]
struct Found {
    map: Map,
    /// How far its shape is from a hand's; 0 for one that its names vouch for.
    doubt: f32,
}

impl Found {
    fn bones(&self) -> impl Iterator<Item = usize> + '_ {
        self.map[Joint::ThumbMetacarpal as usize..].iter().flatten().copied()
    }

    fn digits(&self) -> usize {
        Finger::ALL.iter().filter(|&&finger| phalanges(&self.map, finger).count() > 0).count()
    }

    fn wrist(&self) -> Option<usize> {
        self.map[Joint::Wrist as usize]
    }

    fn phalanx_count(&self) -> usize {
        Finger::ALL.iter().map(|&finger| phalanges(&self.map, finger).count()).sum()
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.bones().any(|bone| other.map.contains(&Some(bone)))
    }

    /// Whether this is the same hand as `other`, with digits that its names did not give away.
    fn completes(&self, other: &Self) -> bool {
        let agrees =
            |(ours, theirs): (&Option<usize>, &Option<usize>)| theirs.is_none() || ours == theirs;
        self.digits() > other.digits()
            && self.map.iter().zip(&other.map).skip(Joint::ThumbMetacarpal as usize).all(agrees)
    }
}

fn phalanges(map: &Map, finger: Finger) -> impl Iterator<Item = usize> + '_ {
    finger.phalanges().into_iter().filter_map(|joint| map[joint as usize])
}

/// Every hand in the skeleton: left hands first, and the likeliest first on each side.
pub fn find_hands(skeleton: &Skeleton) -> Vec<HandMap> {
    let bones = Bones::new(skeleton);
    let mut hands = named::find(&bones);
    add_new(&mut hands, branched::find(&bones));
    let flat = flat::find(&bones, &hands);
    add_new(&mut hands, flat);
    let layer = |hand: &Found| hand.bones().map(|bone| bones.labels[bone].layer).min();
    // A row of knuckle bones on a hand's wrist may be named as its deforming ones.
    let fullest: Vec<_> = hands.iter().map(|hand| (hand.wrist(), hand.phalanx_count())).collect();
    let is_part_of_another = |hand: &Found| {
        fullest.iter().any(|&(wrist, count)| {
            wrist.is_some() && wrist == hand.wrist() && count > hand.phalanx_count()
        })
    };
    hands.order_by_key(|hand| {
        (is_part_of_another(hand), layer(hand).unwrap_or(Layer::Plain), 5 - hand.digits())
    });
    let mut maps: Vec<HandMap> = (hands.into_iter())
        .map(|Found { mut map, .. }| {
            map[Joint::Palm as usize] = wrist::palm_marker(&bones, &map);
            HandMap { side: side::decide(&bones, &map), bones: map }
        })
        .collect();
    maps.order_by_key(|map| map.side);
    maps
}

/// Adds the guesses that claim no bone twice, the best first.
fn add_new(hands: &mut Vec<Found>, mut guesses: Vec<Found>) {
    guesses.order_by(|a, b| b.digits().cmp(&a.digits()).then(a.doubt.total_cmp(&b.doubt)));
    for guess in guesses {
        let is_full = hands.len() >= MAX_HANDS;
        // Beside a pair of fuller hands, a few nameless chains are claws, wings or hair.
        let outclassed = hands.iter().filter(|hand| hand.digits() > guess.digits()).count() >= 2;
        match hands.iter_mut().find(|hand| hand.overlaps(&guess)) {
            Some(hand) if guess.completes(hand) => *hand = guess,
            None if !outclassed && !is_full => hands.push(guess),
            _ => {}
        }
    }
}
