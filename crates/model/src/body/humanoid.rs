//! The main bones of a body with two arms and two legs, whatever its rig calls them.

use super::names::{side_of, words};
use crate::Model;

/// Words in the name of a bone that only helps to pose the body.
const HELPERS: [&str; 7] = ["ik", "ctrl", "control", "target", "pole", "twist", "roll"];

/// The pairs are left, then right.
pub(super) struct Humanoid {
    pub hips: usize,
    /// The bone that the arms leave.
    pub chest: usize,
    /// From the hand to the upper arm.
    arms: [[usize; 3]; 2],
    /// From the foot to the thigh.
    pub legs: [[usize; 3]; 2],
    /// The spine, the neck, the head, the shoulders and the toes.
    others: [Option<usize>; 7],
}

impl Humanoid {
    /// Its hands and feet are found by their names, and the rest by where they hang.
    pub fn of(model: &Model) -> Option<Self> {
        let has = |node: usize, any: &[&str]| {
            words(&model.nodes[node].name).iter().any(|word| any.contains(&word.as_str()))
        };
        let carries = model.carrying_nodes();
        let all = 0..model.nodes.len();
        let is_bare = !carries.contains(&true);
        let bones =
            || all.clone().filter(|&node| (is_bare || carries[node]) && !has(node, &HELPERS));
        // `forearm.001` is only the second half of `forearm`.
        let is_whole = |node: &usize| {
            let [local_pose, above] = [Some(*node), model.nodes[*node].parent]
                .map(|node| node.map(|index| words(&model.nodes[index].name)));
            local_pose != above && !has(*node, &HELPERS)
        };
        let limb = |side: usize, ends: &[&str]| {
            let is_end = |&candidate: &usize| {
                has(candidate, ends) && side_of(&model.nodes[candidate].name) == Some(side)
            };
            let end = bones().find(is_end)?;
            let mut above = model.ancestors(end).filter(is_whole);
            Some([end, above.next()?, above.next()?])
        };
        let limbs = |ends| Some([limb(0, ends)?, limb(1, ends)?]);
        let arms = limbs(&["hand", "wrist"])?;
        let legs = limbs(&["foot", "ankle"])?;

        let is_below =
            |node: usize, up: usize| model.ancestors(node).any(|ancestor| ancestor == up);
        let fork = |nodes: &[usize]| {
            model.ancestors(nodes[0]).find(|&up| nodes.iter().all(|&node| is_below(node, up)))
        };
        let chest = fork(&[arms[0][0], arms[1][0]])?;
        let hips = fork(&[chest, legs[0][0], legs[1][0]])?;
        let are_apart = |[left, right]: [[usize; 3]; 2]| {
            !is_below(left[0], right[2]) && !is_below(right[0], left[2])
        };
        let first_step = |from: usize, to: usize| {
            model.ancestors(to).find(|&ancestor| model.nodes[ancestor].parent == Some(from))
        };
        let named = |up: usize, any: &[&str]| {
            all.clone().find(|&node| has(node, any) && !has(node, &HELPERS) && is_below(node, up))
        };
        let head = named(chest, &["head"]);
        let shoulders = arms.map(|arm| first_step(chest, arm[2]));
        let toes = legs.map(|leg| named(leg[0], &["toe", "toes", "ball"]));
        let spine = first_step(hips, chest);
        let neck = head.and_then(|head| first_step(chest, head));
        let others = [spine, neck, head, shoulders[0], shoulders[1], toes[0], toes[1]];
        (are_apart(arms) && are_apart(legs)).then_some(Self { hips, chest, arms, legs, others })
    }

    /// The bones of the arms and legs.
    pub fn limbs(&self) -> impl Iterator<Item = usize> {
        [self.arms, self.legs].into_iter().flatten().flatten()
    }

    /// In the same order for every body.
    pub fn parts(&self) -> impl Iterator<Item = Option<usize>> {
        self.limbs().chain([self.hips, self.chest]).map(Some).chain(self.others)
    }
}
