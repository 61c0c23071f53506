//! One prop in a game's world.

use glam::{Mat3, Mat4, Vec3};

use crate::{
    Grip, Id, Pack,
    grip::Parts,
    pack::PropEntry,
    prop_transform::{self, PropTransform},
};

/// One copy of a pack's prop, somewhere in the world.
///
/// A game keeps one for each thing that can be grabbed, says where it is, and passes them all to
/// [`Hands::update`](crate::Hands::update), which moves those that are carried.
#[derive(Clone, Debug)]
pub struct Prop {
    /// The centre and radius of a sphere in the world, outside which no grip is within reach.
    pub(crate) range: (Vec3, f32),
    /// At least the most that the matrix lengthens anything by.
    pub(crate) growth: f32,
    /// Whether it has a place and is in the pack.
    pub(crate) is_present: bool,
    pub(crate) world_from_prop: Mat4,
    pub(crate) pack: Pack,
    pub(crate) index: usize,
    pub(crate) parts: Parts,
    is_placed: bool,
    fixed: Option<bool>,
    key: u64,
}

/// A piece of a prop that moves, and where it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part<'a> {
    /// The name of its node in the prop's model. The node's children move with it.
    pub node: &'a str,
    /// How far it has travelled, from 0 to 1.
    pub value: f32,
    /// Its motion in prop space: draw the node at `world_from_prop × prop_from_rest × prop_from_node`,
    /// where the last is the node at rest.
    pub prop_from_rest: [f32; 16],
}

impl Prop {
    /// The pack's prop with this name, at the origin. `key` is the game's own number for this copy,
    /// such as an entity's id. No two props may share one.
    pub fn new(pack: &Pack, name: &str, key: u64) -> Option<Self> {
        Some(Self::at(pack, pack.data().props.iter().position(|prop| prop.name == name)?, key))
    }

    /// As [`new`](Self::new), by the prop's id.
    pub fn by_id(pack: &Pack, id: Id, key: u64) -> Option<Self> {
        Some(Self::at(pack, pack.prop_index(id)?, key))
    }

    fn at(pack: &Pack, index: usize, key: u64) -> Self {
        let mut prop = Self {
            range: (Vec3::ZERO, 0.0),
            growth: 1.0,
            is_present: true,
            world_from_prop: Mat4::IDENTITY,
            pack: pack.clone(),
            index,
            parts: Parts::default(),
            is_placed: true,
            fixed: None,
            key,
        };
        prop.place(Mat4::IDENTITY);
        prop
    }

    pub(crate) fn entry(&self) -> &PropEntry {
        &self.pack.data().props[self.index]
    }

    /// Changes to another export of the library. If that lacks the prop, it is absent until one has it.
    pub(crate) fn follow(&mut self, pack: &Pack) {
        if self.pack.is(pack) {
            return;
        }
        let Some(index) = pack.prop_index(self.id()) else { return self.is_present = false };
        let mut parts = self.parts;
        let old = &self.entry().parts;
        let new = &pack.data().props[index].parts;
        for (place, part) in new.iter().enumerate() {
            let before = old.iter().position(|old| old.node == part.node);
            if before != Some(place) {
                parts.set(place, before.map_or(0.0, |before| self.parts.value(before)));
            }
        }
        self.pack = pack.clone();
        self.index = index;
        self.parts = parts;
        self.is_present = self.is_placed;
        self.measure();
    }

    pub(crate) fn place(&mut self, world_from_prop: Mat4) {
        self.is_placed = prop_transform::is_valid(&world_from_prop);
        self.is_present = self.is_placed;
        if self.is_placed {
            self.world_from_prop = world_from_prop;
            self.measure();
        }
    }

    fn measure(&mut self) {
        let axes = Mat3::from_mat4(self.world_from_prop);
        let squares = (axes.transpose() * axes).abs();
        self.growth = libm::sqrtf((squares * Vec3::ONE).max_element());
        let targets = self.pack.targets(self.index);
        self.range = (
            self.world_from_prop.transform_point3(targets.centre),
            targets.radius * self.growth + targets.reach,
        );
    }

    pub(crate) fn transform(&self) -> PropTransform {
        PropTransform::of(&self.world_from_prop)
    }

    /// Whether it can be grabbed: its matrix is usable, and the pack of the last update has it.
    pub fn is_present(&self) -> bool {
        self.is_present
    }

    /// The game's own number for this copy.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The id of the pack's prop.
    pub fn id(&self) -> Id {
        self.entry().id
    }

    /// The name of the pack's prop.
    pub fn name(&self) -> &str {
        &self.entry().name
    }

    /// How much the library resized the prop's file. Prop space is the file's space times this, so a
    /// game draws the file scaled by it.
    pub fn scale(&self) -> f32 {
        self.entry().scale
    }

    /// The ways to hold it.
    pub fn grips(&self) -> impl Iterator<Item = Grip<'_>> {
        (0..self.entry().grips.len()).map(|index| self.pack.grip_at(self.index, index))
    }

    /// Where it is, as a column-major matrix.
    pub fn world_from_prop(&self) -> [f32; 16] {
        self.world_from_prop.to_cols_array()
    }

    /// Says where the game has it. While a hand carries it, the next update puts it back in the hand.
    ///
    /// The matrix may hold any scale, shear or reflection: the prop keeps it, and the hand does not get
    /// it. With one that has no size or is not finite, the prop stays where it was and cannot be taken.
    pub fn set_world_from_prop(&mut self, world_from_prop: [f32; 16]) {
        self.place(Mat4::from_cols_array(&world_from_prop));
    }

    /// Whether the hand goes to the prop, and not the prop to the hand.
    pub fn is_fixed(&self) -> bool {
        self.fixed.unwrap_or(self.entry().prop_settings.fixed)
    }

    /// Overrides the author's choice for this copy, also while it is held.
    pub fn set_fixed(&mut self, fixed: bool) {
        self.fixed = Some(fixed);
    }

    /// Its moving parts.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.entry().parts_at(&self.parts)
    }

    /// Moves a part to a value from 0 to 1, with any hand that holds it. Hands and layers leave it there in the
    /// next update, so set it before each to lock it. Says whether the prop has a part of that name.
    pub fn set_part(&mut self, node: &str, value: f32) -> bool {
        let index = self.entry().parts.iter().position(|part| part.node == node);
        index.map(|index| self.parts.set(index, value)).is_some()
    }
}

/// Gives a prop's place in another space, and leaves it as present or absent as it was.
pub fn relocate(prop: &mut Prop, world_from_prop: Mat4) {
    prop.world_from_prop = world_from_prop;
    prop.measure();
}
