//! Going on with an edited behaviour.

use super::{Player, blend_stack::BlendEntry, program::Kind};

impl Player {
    /// Becomes `newer`, a fresh player of an edited behaviour, character or hand, and goes on from
    /// where it was.
    ///
    /// It keeps its place in the world, its variables by their names, and its active nodes and clip
    /// times. An edited script runs its top level again, and keeps its `state` table and the variables
    /// that only callbacks set. If the active nodes are gone, or an error had stopped it, it starts
    /// again from the root.
    pub fn reload(&mut self, newer: Self) {
        let mut old = std::mem::replace(self, newer);
        self.blackboard.world_from_model = old.blackboard.world_from_model;
        let program = self.blackboard.program.clone();
        for (index, variable) in program.variables.iter().enumerate() {
            let Some(before) = old.blackboard.program.variable(&variable.name) else { continue };
            let earlier = &old.blackboard.program.variables[before];
            if earlier.initial == variable.initial {
                self.blackboard.set(index, old.blackboard.values[before]);
            }
            self.shares[index] = old.shares[before].filter(|_| earlier == variable);
        }
        if old.blackboard.skeleton.rest() == self.blackboard.skeleton.rest() {
            self.blackboard.bones.copy_from_slice(&old.blackboard.bones);
        }
        if old.error.is_none() && self.resume(&old) {
            if old.blackboard.program.conditions == program.conditions {
                self.timers.copy_from_slice(&old.timers);
            }
            std::mem::swap(&mut self.blackboard.waiting, &mut old.blackboard.waiting);
            self.blackboard.printed = old.blackboard.printed;
            self.script.resume(old.script);
        }
    }

    /// Takes over the blend entries and the active nodes, if the graph still has that way to a leaf.
    fn resume(&mut self, old: &Self) -> bool {
        let before = &*old.blackboard.program;
        let after = &*self.blackboard.program;
        let same = |node: usize| {
            let mut names: Vec<_> =
                before.chain(node).map(|node| &before.nodes[node].name).collect();
            names.pop();
            names.into_iter().rev().try_fold(0, |parent, name| {
                after.nodes[parent].children.clone().find(|&child| after.nodes[child].name == *name)
            })
        };
        let renewed = |entry: &BlendEntry| {
            let leaf =
                same(entry.leaf).filter(|&leaf| matches!(after.nodes[leaf].kind, Kind::Leaf))?;
            let mut fade = entry.fade;
            fade.from = same(fade.from).unwrap_or(leaf);
            fade.to = same(fade.to).unwrap_or(leaf);
            Some(BlendEntry { leaf, fade, ..*entry })
        };
        let Some(active) = old.mix.entries.last().and_then(renewed) else { return false };
        self.mix = old.mix.clone();
        for (index, entry) in old.mix.entries.iter().enumerate().rev() {
            match renewed(entry) {
                Some(BlendEntry { leaf, fade, .. }) => {
                    let blend_entry = &mut self.mix.entries[index];
                    blend_entry.leaf = leaf;
                    blend_entry.fade = fade;
                }
                None => self.mix.remove(index),
            }
        }
        self.mix.advance(0.0);
        self.blackboard.path.clear();
        self.blackboard.path.extend(after.chain(active.leaf));
        self.blackboard.path.reverse();
        true
    }
}
