//! Internal to Gripwright: distances, rays and winding numbers on a triangle soup.

mod bvh;
mod packet;
mod vec3x4;

pub use bvh::{Bvh, Hit, bounds};
pub use packet::{Triangle, area_normal};
