//! What a file says that it holds, checked against the limits before anything is decoded.

use std::collections::BTreeSet;

use super::{Result, Source, json::Json};
use crate::limits::{MATERIALS, NODES, NUMBERS, TRIANGLES, VERTICES};

impl Source<'_> {
    pub(super) fn check_lists(&self) -> Result<()> {
        NODES.check(self.root.get("nodes").items().len())?;
        Ok(MATERIALS.check(self.root.get("materials").items().len())?)
    }

    /// `shown` has a mesh's index for each node that shows one.
    pub(super) fn check_triangles(&self, shown: impl Iterator<Item = usize>) -> Result<()> {
        let of_mesh = |mesh: Json| {
            let each = mesh.get("primitives").items().map(|it| self.declared_triangles(it));
            each.fold(0, usize::saturating_add)
        };
        let meshes: Vec<usize> = self.root.get("meshes").items().map(of_mesh).collect();
        Ok(TRIANGLES.check_sum(shown.filter_map(|mesh| meshes.get(mesh).copied()))?)
    }

    /// The least that reading these meshes would decode.
    pub(super) fn check_numbers(&self, meshes: &BTreeSet<usize>) -> Result<()> {
        const WIDTHS: [(&str, usize); 6] = [
            ("POSITION", 3),
            ("NORMAL", 3),
            ("COLOR_0", 3),
            ("TEXCOORD_0", 2),
            ("JOINTS_0", 4),
            ("WEIGHTS_0", 4),
        ];
        let meshes = meshes.iter().filter_map(|&mesh| self.root.get("meshes").item(mesh));
        let numbers =
            meshes.flat_map(|mesh| mesh.get("primitives").items()).flat_map(|primitive| {
                WIDTHS.map(|(name, width)| {
                    let count = self.declared_count(primitive.get("attributes").get(name));
                    // One that is too long by itself is refused as soon as it is read, with a better reason.
                    count.filter(|&count| count <= VERTICES.max).unwrap_or(0) * width
                })
            });
        Ok(NUMBERS.check_sum(numbers)?)
    }

    /// The count of the accessor that a member refers to. Reading it says what is wrong with a bad one.
    pub(super) fn declared_count(&self, reference: Json) -> Option<usize> {
        self.root.get("accessors").item(reference.whole()?)?.get("count").whole()
    }

    fn declared_triangles(&self, primitive: Json) -> usize {
        let corners = self.declared_count(primitive.get("indices"));
        let corners = corners.or(self.declared_count(primitive.get("attributes").get("POSITION")));
        match (primitive.get("mode").whole(), corners.unwrap_or(0)) {
            (Some(0..=3), _) => 0,
            (Some(5 | 6), corners) => corners.saturating_sub(2),
            (_, corners) => corners / 3,
        }
    }
}
