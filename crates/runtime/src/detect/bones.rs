//! A skeleton made safe to search: no cycles, and no helpers or bones without a place.

use alloc::{vec, vec::Vec};
use core::iter::successors;

use glam::Vec3;

use super::label::{Label, Reader, Role};
use crate::Skeleton;

/// Indices are the skeleton's. A bone that is left out has no parent and no children, and what
/// hung from it hangs from its parent.
pub(super) struct Bones<'a> {
    skeleton: &'a Skeleton,
    pub labels: Vec<Label>,
    pub parents: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    /// The bones that are not left out, parents first.
    pub order: Vec<usize>,
    /// The longest way from each bone to a leaf.
    pub reach: Vec<Reach>,
}

/// A way down the hierarchy. More bones make it longer, and then more distance.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Reach {
    /// How many bones lie on it, counting those at one place once.
    pub bones: usize,
    pub length: f32,
}

impl<'a> Bones<'a> {
    pub fn new(skeleton: &'a Skeleton) -> Self {
        let reader = Reader::new();
        let count = skeleton.len();
        let mut bones = Self {
            skeleton,
            labels: reader.labels(&skeleton.names),
            parents: vec![None; count],
            children: vec![Vec::new(); count],
            order: Vec::new(),
            reach: vec![Reach { bones: 1, length: 0.0 }; count],
        };
        bones.link();
        bones.disown_hubs();
        for &bone in bones.order.iter().rev() {
            if let Some(parent) = bones.parents[bone] {
                let through = bones.reach_through(parent, bone, bones.reach[bone]);
                if through > bones.reach[parent] {
                    bones.reach[parent] = through;
                }
            }
        }
        bones
    }

    /// Walks down from the roots, so bones in a cycle are never reached.
    fn link(&mut self) {
        let mut below = vec![Vec::new(); self.labels.len()];
        let mut pending = Vec::new();
        for bone in (0..below.len()).rev() {
            match self.skeleton.parent(bone) {
                Some(parent) => below[parent].push(bone),
                None => pending.push((bone, None)),
            }
        }
        while let Some((bone, parent)) = pending.pop() {
            // Whatever it is called, a bone that carries a whole hand is not a mere helper.
            let carries = |&&child: &&usize| self.labels[child].finger.is_some();
            let helper = self.labels[bone].role == Role::Helper
                && below[bone].iter().filter(carries).count() < 4;
            let kept = !helper && self.at(bone).is_finite();
            if kept {
                self.order.push(bone);
                self.parents[bone] = parent;
                if let Some(parent) = parent {
                    self.children[parent].push(bone);
                }
            }
            let parent = if kept { Some(bone) } else { parent };
            pending.extend(below[bone].iter().map(|&child| (child, parent)));
        }
    }

    /// A bone that three fingers hang from is none of them.
    fn disown_hubs(&mut self) {
        let mut fingers_below = vec![0u8; self.labels.len()];
        for &bone in self.order.iter().rev() {
            if fingers_below[bone].count_ones() >= 3 {
                self.labels[bone].disown_finger();
            }
            let finger_bit = self.labels[bone].finger.map_or(0, |finger| 1 << finger as u8);
            if let Some(parent) = self.parents[bone] {
                fingers_below[parent] |= fingers_below[bone] | finger_bit;
            }
        }
    }

    /// The way from `parent` that goes on from `child` by `rest`.
    pub fn reach_through(&self, parent: usize, child: usize, rest: Reach) -> Reach {
        let step = self.distance(parent, child);
        Reach {
            bones: rest.bones + usize::from(step > 0.02 * rest.length),
            length: rest.length + step,
        }
    }

    /// The child on the longest way down.
    pub fn heir(&self, bone: usize) -> Option<usize> {
        let way = |child: usize| self.reach_through(bone, child, self.reach[child]);
        self.children[bone].iter().copied().find(|&child| way(child) >= self.reach[bone])
    }

    pub fn at(&self, bone: usize) -> Vec3 {
        self.skeleton.model_from_bone[bone].w_axis.truncate()
    }

    pub fn axes(&self, bone: usize) -> [Vec3; 3] {
        [0, 1, 2].map(|i| self.skeleton.model_from_bone[bone].col(i).truncate().normalize_or_zero())
    }

    pub fn distance(&self, a: usize, b: usize) -> f32 {
        self.at(a).distance(self.at(b))
    }

    pub fn direction(&self, from: usize, to: usize) -> Vec3 {
        (self.at(to) - self.at(from)).normalize_or_zero()
    }

    pub fn length(&self, chain: &[usize]) -> f32 {
        chain.windows(2).map(|pair| self.distance(pair[0], pair[1])).sum()
    }

    pub fn centre(&self, bones: impl IntoIterator<Item = usize>) -> Option<Vec3> {
        let add = |(sum, count), bone| (sum + self.at(bone), count + 1.0);
        let (sum, count): (Vec3, f32) = bones.into_iter().fold((Vec3::ZERO, 0.0), add);
        (count > 0.0).then(|| sum / count)
    }

    /// The bone, its parent and so on.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + '_ {
        successors(Some(bone), |&bone| self.parents[bone])
    }

    /// The nearest bone that has all of `bones` at or below it.
    pub fn common_ancestor(&self, bones: impl IntoIterator<Item = usize>) -> Option<usize> {
        let mut bones = bones.into_iter();
        let mut shared: Vec<usize> = self.lineage(bones.next()?).collect();
        shared.reverse();
        for bone in bones {
            let lineage: Vec<usize> = self.lineage(bone).collect();
            let same = shared.iter().zip(lineage.iter().rev()).take_while(|(a, b)| a == b).count();
            shared.truncate(same);
        }
        shared.pop()
    }

    /// The children of a bone, or the roots.
    pub fn under(&self, parent: Option<usize>) -> Vec<usize> {
        match parent {
            Some(parent) => self.children[parent].clone(),
            None => self.order.iter().copied().filter(|&b| self.parents[b].is_none()).collect(),
        }
    }

    /// Ends a chain at a named tip, and keeps one of the bones that share a place: the inner one
    /// of an offset group, but not a leaf with no length.
    pub fn trim_chain(&self, chain: &mut Vec<usize>) {
        if let Some(tip) = chain.iter().position(|&bone| self.labels[bone].role == Role::Tip) {
            chain.truncate(tip + 1);
        }
        let near = 0.01 * self.length(chain);
        let last = chain.last().copied();
        chain.dedup_by(|next, kept| {
            let same = self.distance(*next, *kept) <= near;
            if same && Some(*next) != last {
                *kept = *next;
            }
            same
        });
    }
}
