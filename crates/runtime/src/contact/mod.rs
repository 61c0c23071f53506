//! Fingers and palm against a prop's [`Shape`].
//!
//! All is in a right hand's palm frame, in metres. A game that gives no prop a shape links none of it,
//! since the rest of the crate reaches it only through [`Solver`].

mod adjust;
mod geometry;
mod palm;
mod wrap;

pub(crate) use adjust::{Bends, Refit};
pub use geometry::HandGeometry;
use glam::{Affine3A, Mat4, Vec3};
pub use wrap::{SurfaceGrab, close_until_contact, surface_grab};

use crate::{
    Shape, Side,
    pose::HandPose,
    rigid::{Rigid, reflection},
};

/// A shape as one hand sees it.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    shape: &'a dyn Shape,
    prop_from_palm: Affine3A,
    palm_from_prop: Affine3A,
}

/// A signed distance, negative inside, and the direction in which it grows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub distance: f32,
    pub outwards: Vec3,
}

impl<'a> Field<'a> {
    /// `world_from_prop` may hold a scale, and must have an inverse.
    pub fn new(
        shape: &'a dyn Shape,
        world_from_prop: Mat4,
        side: Side,
        world_from_palm: Rigid,
    ) -> Self {
        let palm_from_world =
            Mat4::from_scale(reflection(side)) * world_from_palm.inverse().matrix();
        let palm_from_prop = Affine3A::from_mat4(palm_from_world * world_from_prop);
        Self { shape, prop_from_palm: palm_from_prop.inverse(), palm_from_prop }
    }

    /// The same for a palm that has moved.
    fn seen_from(&self, old_from_new: Rigid) -> Self {
        let motion =
            |rigid: Rigid| Affine3A::from_rotation_translation(rigid.rotation, rigid.position);
        Self {
            shape: self.shape,
            prop_from_palm: self.prop_from_palm * motion(old_from_new),
            palm_from_prop: motion(old_from_new.inverse()) * self.palm_from_prop,
        }
    }

    /// On a stretched prop it is the distance to the tangent plane at the point that the shape gives.
    pub(crate) fn gap(&self, point: Vec3) -> Gap {
        let in_prop = self.prop_from_palm.transform_point3(point);
        let found = self.shape.closest_point(in_prop.into());
        let offset = in_prop - Vec3::from(found.position);
        let normal = self.prop_from_palm.matrix3.transpose() * offset;
        let length = normal.length();
        let sign = if found.is_inside { -1.0 } else { 1.0 };
        match length {
            0.0 => Gap { distance: 0.0, outwards: Vec3::Y },
            1e-12..1e9 => Gap {
                distance: sign * offset.length_squared() / length,
                outwards: normal * (sign / length),
            },
            _ => Gap { distance: 1.0, outwards: Vec3::Y },
        }
    }
}

/// This module's work, as a prop with a shape carries it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solver {
    pub grab: fn(&HandGeometry, &Field<'_>) -> SurfaceGrab,
    pub measure: fn(&HandGeometry, &HandPose, &Field<'_>) -> Refit,
    pub refit: fn(&mut Refit, &HandGeometry, &HandPose, &Field<'_>, f32),
    pub push_out: fn(&mut Bends, &HandGeometry, &HandPose, &[Field<'_>], f32),
}

impl Solver {
    pub const LINKED: Self = Self {
        grab: surface_grab,
        measure: Refit::measure,
        refit: Refit::follow,
        push_out: Bends::push_out,
    };
}
