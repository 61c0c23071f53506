//! A prop's model in prop space.

use std::{fmt, sync::OnceLock};

use glam::{Mat4, Vec3};
use gripwright_fit::CollisionMesh;
use gripwright_model::{Plane, Posed, Soup};
use gripwright_runtime::{Mass, Part};

pub struct PropModel {
    pub posed: Posed,
    pub soup: Soup,
    pub min: Vec3,
    pub max: Vec3,
    plane: OnceLock<Plane>,
    pub(super) mass: OnceLock<Mass>,
    pub(super) collision_mesh: OnceLock<Option<CollisionMesh>>,
}

impl fmt::Debug for PropModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PropModel")
            .field("min", &self.min)
            .field("max", &self.max)
            .finish_non_exhaustive()
    }
}

/// How a prop is taken for one of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    /// The whole prop, with the part at the end of its travel.
    Moved,
    /// Only the part, at rest or at the end of its travel.
    Alone,
    AloneMoved,
}

/// Where a part of a prop is.
#[derive(Clone, Debug, PartialEq)]
pub struct MovedPart {
    pub node: String,
    pub prop_from_rest: Mat4,
    /// Whether that includes the motion of the parts that it is on.
    pub is_total: bool,
}

impl MovedPart {
    pub fn new(node: &str, prop_from_rest: Mat4) -> Self {
        Self { node: node.into(), prop_from_rest, is_total: false }
    }

    /// Those of the runtime's parts that are not at rest.
    pub fn all<'a>(parts: impl Iterator<Item = Part<'a>>) -> Vec<Self> {
        let moved = |part: Part| Self {
            is_total: part.parent.is_some(),
            ..Self::new(part.node, Mat4::from_cols_array(&part.prop_from_rest))
        };
        parts.filter(|part| part.value != 0.0 || part.parent.is_some()).map(moved).collect()
    }
}

impl PropModel {
    /// `None` if it has no triangles to hold.
    pub(crate) fn new(posed: Posed) -> Option<Self> {
        Self::of(posed.soup(), posed)
    }

    /// `None` if the prop has no such node, or if nothing is left of it.
    pub(crate) fn moved(&self, part: &gripwright_library::Part, travel: Travel) -> Option<Self> {
        let value = if travel == Travel::Alone { 0.0 } else { 1.0 };
        let posed = self
            .at(Mat4::IDENTITY, &[MovedPart::new(&part.node, part.motion.prop_from_rest(value))]);
        let mut soup = posed.soup();
        if travel != Travel::Moved {
            let moves = self.moves_with(&part.node);
            soup.triangles.retain(|corners| corners.iter().all(|&corner| moves[corner as usize]));
        }
        Self::of(soup, posed).filter(|_| self.has_node(&part.node))
    }

    fn of(soup: Soup, posed: Posed) -> Option<Self> {
        let (min, max) =
            soup.bounds().filter(|(min, max)| min != max && (*max - *min).is_finite())?;
        Some(Self {
            posed,
            soup,
            min,
            max,
            plane: OnceLock::new(),
            mass: OnceLock::new(),
            collision_mesh: OnceLock::new(),
        })
    }

    pub fn longest_side(&self) -> f32 {
        (self.max - self.min).max_element()
    }

    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// From a point of prop space to its bounding box, or zero inside that.
    pub fn distance_to_bounds(&self, point: Vec3) -> f32 {
        point.distance(point.clamp(self.min, self.max))
    }

    /// The prop's own plane of symmetry.
    pub fn plane(&self) -> Plane {
        *self.plane.get_or_init(|| self.soup.symmetry_plane())
    }

    pub fn has_node(&self, name: &str) -> bool {
        self.posed.model.nodes.iter().any(|node| node.name == name)
    }

    /// For each vertex, whether it mostly moves with a node.
    fn moves_with(&self, node: &str) -> Vec<bool> {
        let lifted = self
            .at(Mat4::IDENTITY, &[MovedPart::new(node, Mat4::from_translation(Vec3::Y))])
            .soup();
        self.soup
            .positions
            .iter()
            .zip(lifted.positions)
            .map(|(resting, lifted)| lifted.y - resting.y > 0.5)
            .collect()
    }

    /// The middle of the bounds of all that moves with a node.
    pub fn middle_of(&self, node: &str) -> Option<Vec3> {
        let moved =
            self.soup.positions.iter().zip(self.moves_with(node)).filter(|(_, moves)| *moves);
        let (min, max) = moved
            .map(|(&position, _)| (position, position))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some((min + max) / 2.0)
    }

    /// The prop, moved, with each of `parts` moved in it.
    pub fn at(&self, world_from_prop: Mat4, parts: &[MovedPart]) -> Posed {
        let mut world_from_rest: Vec<Mat4> = Vec::new();
        for node in &self.posed.model.nodes {
            let above = node.parent.map_or(world_from_prop, |parent| world_from_rest[parent]);
            // A mesh often has its parent's name, and must not move twice.
            let repeats_parent =
                node.parent.is_some_and(|parent| self.posed.model.nodes[parent].name == node.name);
            let part = parts.iter().find(|part| part.node == node.name && !repeats_parent);
            world_from_rest.push(match part {
                Some(part) if part.is_total => world_from_prop * part.prop_from_rest,
                Some(part) => above * part.prop_from_rest,
                None => above,
            });
        }
        let nodes = world_from_rest.iter().zip(&self.posed.world_from_node);
        Posed {
            model: self.posed.model.clone(),
            world_from_node: nodes.map(|(a, b)| *a * *b).collect(),
        }
    }
}
