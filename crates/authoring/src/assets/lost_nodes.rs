//! The nodes that a library names and its models no longer have.

use gripwright_library::{Library, ModelRef, Prop, RigHand};
use gripwright_runtime::Side;

use super::{AssetCache, ResolveError};

impl AssetCache {
    /// Each in words. A model that cannot be read has none.
    pub fn lost_nodes(&self, library: &Library) -> Vec<String> {
        let mut lost = Vec::new();
        for rig in &library.rigs {
            for hand in Side::ALL.into_iter().filter_map(|side| rig.hand(side)) {
                lost.extend(
                    self.lost_by_hand(hand)
                        .into_iter()
                        .map(|what| format!("the rig {:?} {what}", rig.name)),
                );
            }
        }
        for prop in &library.props {
            lost.extend(
                self.lost_by_prop(prop)
                    .into_iter()
                    .map(|what| format!("the prop {:?} {what}", prop.name)),
            );
        }
        lost.dedup();
        lost
    }

    /// Fails if a part that was left out or taken back has gone, since it may be there under a new name.
    pub fn ensure_parts_are_known(&self, prop: &Prop) -> Result<(), ResolveError> {
        let lost = self.lost(&prop.model, &prop.left_out, &prop.taken_back, std::iter::empty());
        lost.first().map_or(Ok(()), |what| {
            Err(ResolveError(format!("the prop {:?} {what}; choose its parts again", prop.name)))
        })
    }

    fn lost_by_hand(&self, hand: &RigHand) -> Vec<String> {
        let helpers = hand.helpers.iter().map(|helper| ("has the helper bone", &helper.bone));
        self.lost(&hand.model, &hand.left_out, &hand.taken_back, helpers)
    }

    fn lost_by_prop(&self, prop: &Prop) -> Vec<String> {
        let parts = prop.parts.iter().map(|part| ("moves", &part.node));
        self.lost(&prop.model, &prop.left_out, &prop.taken_back, parts)
    }

    fn lost<'a>(
        &self,
        model: &ModelRef,
        left_out: &'a [String],
        taken_back: &'a [String],
        nodes: impl Iterator<Item = (&'static str, &'a String)>,
    ) -> Vec<String> {
        let Ok(summary) = self.summary(model) else { return Vec::new() };
        let left_out = left_out.iter().map(|name| ("leaves out", name));
        let parts = left_out.chain(taken_back.iter().map(|name| ("takes back", name)));
        let lost = parts
            .filter(|(_, name)| !summary.parts.contains(name))
            .chain(nodes.filter(|(_, name)| !summary.nodes.contains(name)));
        lost.map(|(verb, name)| format!("{verb} {name:?}, which {model} no longer has")).collect()
    }
}
