//! A prop's surface, where the game has given it one.

use alloc::{boxed::Box, sync::Arc};
use core::fmt;

use glam::Vec3;

use super::Prop;
use crate::{
    Collider, ColliderError, Colliders, Shape, Side,
    contact::{Field, Solver},
    rigid::Rigid,
};

pub(crate) struct PropShape {
    pub shape: Box<dyn Shape>,
    pub solver: Solver,
    /// Of a sphere round it, in prop space.
    centre: Vec3,
    radius: f32,
}

impl fmt::Debug for PropShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PropShape").field("radius", &self.radius).finish_non_exhaustive()
    }
}

impl Prop {
    /// Gives it a surface, in prop space. A hand can then take it anywhere that has no grip in reach, an
    /// authored grip's fingers follow its thickness, and a free hand's fingers stay out of it. This
    /// allocates.
    pub fn set_shape(&mut self, shape: impl Shape + 'static) {
        let [min, max] = shape.bounds().map(Vec3::from);
        let shape = PropShape {
            shape: Box::new(shape),
            solver: Solver::LINKED,
            centre: min.midpoint(max),
            radius: min.distance(max) / 2.0,
        };
        self.shape = Some(Arc::new(shape));
    }

    /// [`set_shape`](Self::set_shape) with the union of some colliders.
    ///
    /// # Errors
    /// If there are none, or one is not usable. The prop is then as it was.
    pub fn set_colliders(&mut self, colliders: &[Collider<'_>]) -> Result<(), ColliderError> {
        self.set_shape(Colliders::new(colliders)?);
        Ok(())
    }

    /// Takes its shape away. A hand that holds it there keeps hold.
    pub fn clear_shape(&mut self) {
        self.shape = None;
    }

    /// Whether a hand can take it by its shape, which is the default. Turn it off for a table that
    /// only stops fingers, or for a prop that must be held by its grips.
    pub fn set_grabs_anywhere(&mut self, grabs_anywhere: bool) {
        self.grabs_anywhere = grabs_anywhere;
    }

    /// Its shape as a hand sees it, if that may be within `reach` of the palm.
    pub(crate) fn field_near(
        &self,
        side: Side,
        world_from_palm: Rigid,
        reach: f32,
    ) -> Option<(Field<'_>, Solver)> {
        let shape = self.shape.as_deref().filter(|_| self.is_present)?;
        let centre = self.world_from_prop.transform_point3(shape.centre);
        let is_near =
            centre.distance(world_from_palm.position) < shape.radius * self.growth + reach;
        is_near.then(|| {
            (Field::new(&*shape.shape, self.world_from_prop, side, world_from_palm), shape.solver)
        })
    }
}
