//! One prop in a game's world.

mod physics;
mod shape;

use alloc::{string::String, sync::Arc};
use core::fmt;

use glam::{Mat3, Mat4, Vec3};

use crate::{
    Grip, Id, Mass, Pack,
    grip::{Follows, Parts},
    pack::{PropEntry, UNLISTED},
    physics::Pull,
    prop_transform::{self, PropTransform},
};

pub(crate) use shape::PropShape;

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
    pub(crate) shape: Option<Arc<PropShape>>,
    pub(crate) grabs_anywhere: bool,
    pub(crate) follows_aim: bool,
    /// What hands ask of it, while it is physical and carried.
    pub(crate) pull: Option<Pull>,
    is_physical: bool,
    mass: Option<Mass>,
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
    /// How far it has travelled from rest, where its authored motion is 1. It is from 0 to 1 unless the
    /// author gave it another range. For a part that leans, it is the length of `lean`.
    pub value: f32,
    /// Its motion in prop space: draw the node at `world_from_prop × prop_from_rest × prop_from_node`,
    /// where the last is the node at rest.
    pub prop_from_rest: [f32; 16],
    /// For a part that leans, how far: right and forward for an upright stick. Otherwise zero.
    pub lean: [f32; 2],
    /// For a part with detents, the one that it is in or was last in, counted from the one at rest.
    pub detent: Option<i32>,
    /// The node of the part that it is on. Its `prop_from_rest` holds that part's motion too.
    pub parent: Option<&'a str>,
}

/// A pack has no prop of the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownProp {
    /// That name.
    pub name: String,
}

impl fmt::Display for UnknownProp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the pack has no prop called {:?}", self.name)
    }
}

impl core::error::Error for UnknownProp {}

impl Prop {
    /// The pack's prop with this name, at the origin. `key` is the game's own number for this copy,
    /// such as an entity's id. No two props may share one.
    ///
    /// # Errors
    /// If the pack has no such prop. [`Pack::props`] lists those that it has.
    pub fn named(pack: &Pack, name: &str, key: u64) -> Result<Self, UnknownProp> {
        Self::new(pack, name, key).ok_or_else(|| UnknownProp { name: name.into() })
    }

    /// As [`named`](Self::named), for a name that may not be a prop's.
    pub fn new(pack: &Pack, name: &str, key: u64) -> Option<Self> {
        Some(Self::at(pack, pack.data().props.iter().position(|prop| prop.name == name)?, key))
    }

    /// A thing that the pack does not list, such as a crate or a ledge. Give it a [shape](Self::set_shape).
    pub fn unlisted(pack: &Pack, key: u64) -> Self {
        Self::at(pack, UNLISTED, key)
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
            shape: None,
            grabs_anywhere: true,
            follows_aim: true,
            pull: None,
            is_physical: false,
            mass: None,
            is_placed: true,
            fixed: None,
            key,
        };
        prop.place(Mat4::IDENTITY);
        prop
    }

    pub(crate) fn entry(&self) -> &PropEntry {
        self.pack.prop_at(self.index)
    }

    /// Changes to another export of the library. If that lacks the prop, it is absent until one has it.
    pub(crate) fn follow(&mut self, pack: &Pack) {
        if self.pack.is(pack) {
            return;
        }
        if self.index == UNLISTED {
            return self.pack = pack.clone();
        }
        let Some(index) = pack.prop_index(self.id()) else { return self.is_present = false };
        let mut parts = self.parts;
        let old = &self.entry().parts;
        let new = &pack.data().props[index].parts;
        for (place, part) in new.iter().enumerate() {
            let before = old.iter().position(|old| old.node == part.node);
            if before != Some(place)
                || old.len() != new.len() && part.mechanism.follows == Follows::Lean
                || old[place].mechanism != part.mechanism
            {
                let values = before.map(|before| {
                    self.parts.lean(old, before).unwrap_or([self.parts.value(before), 0.0])
                });
                parts.set(new, place, values.unwrap_or_default());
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

    /// Says where the game has it. While a hand carries it, the next update puts it back in the hand,
    /// unless it [is physical](Self::set_physical).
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

    /// Whether the next hand that takes it turns onto the grip's aim, which is the default.
    pub fn set_follows_aim(&mut self, follows_aim: bool) {
        self.follows_aim = follows_aim;
    }

    /// Its moving parts.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.entry().parts_at(&self.parts)
    }

    /// Moves a part to a value within its range, with any hand that holds it. Hands and layers leave it there in the
    /// next update, so set it before each to lock it. Says whether the prop has a part of that name.
    pub fn set_part(&mut self, node: &str, value: f32) -> bool {
        self.set_lean(node, [value, 0.0])
    }

    /// The same for both values of a part that leans.
    pub fn set_lean(&mut self, node: &str, lean: [f32; 2]) -> bool {
        let entries = &self.pack.prop_at(self.index).parts;
        let index = entries.iter().position(|part| part.node == node);
        index.map(|index| self.parts.set(entries, index, lean)).is_some()
    }
}

/// Gives a prop's place in another space, and leaves it as present or absent as it was.
pub fn relocate(prop: &mut Prop, world_from_prop: Mat4) {
    if let Some(mut pull) = prop.pull {
        let new_from_old = world_from_prop * prop.world_from_prop.inverse();
        let target = new_from_old * pull.world_from_target.matrix();
        pull.world_from_target = PropTransform::of(&target).world_from_body;
        pull.grasp *= new_from_old.x_axis.length();
        prop.pull = Some(pull);
    }
    prop.world_from_prop = world_from_prop;
    prop.measure();
}
