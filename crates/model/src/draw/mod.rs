//! What to draw, as plain data that can cross threads.

mod camera;

pub use camera::axes_looking_back_along;

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3};

use crate::Posed;

use image::GrayImage;

/// sRGB with straight alpha.
pub type Color = [u8; 4];

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub objects: Vec<Object>,
    /// These are solid too, but cast no shadow, which halves the work of drawing them.
    pub background: Vec<Object>,
    /// A flat translucent four-cornered sheet, such as the mirror plane.
    pub sheets: Vec<Sheet>,
    /// Drawn in order, each over the last. Solid objects hide them.
    pub ui_quads: Vec<UiQuad>,
    /// A grid that catches soft shadows.
    pub ground: Option<Ground>,
    pub backdrop: Backdrop,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub posed: Posed,
    /// Below one the object is seen through, and casts no shadow.
    pub opacity: f32,
}

impl Object {
    pub fn solid(posed: Posed) -> Self {
        Self { posed, opacity: 1.0 }
    }
}

#[derive(Clone, Debug)]
pub struct Sheet {
    pub corners: [Vec3; 4],
    pub color: Color,
}

/// An unlit rectangle of one colour, centred in its own x–y plane.
#[derive(Clone, Debug)]
pub struct UiQuad {
    pub world_from_quad: Mat4,
    pub size: Vec2,
    /// The radius of its corners.
    pub rounding: f32,
    pub color: Color,
    /// Where the colour goes, such as text. It is uploaded once for as long as it lives.
    pub mask: Option<Arc<GrayImage>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Ground {
    /// The middle of the grid, which is level.
    pub center: Vec3,
    /// The side of one square in metres. Every tenth line is stronger.
    pub cell: f32,
    /// How far from the centre the grid has faded out.
    pub radius: f32,
}

/// A vertical gradient behind everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Backdrop {
    pub top: Color,
    pub bottom: Color,
}

impl Default for Backdrop {
    fn default() -> Self {
        Self { top: [72, 77, 87, 255], bottom: [40, 43, 49, 255] }
    }
}

/// A point of view. It looks along its −Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub world_from_camera: Mat4,
    /// Any OpenGL projection: perspective, asymmetric or orthographic.
    pub clip_from_camera: Mat4,
}
