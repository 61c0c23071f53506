//! Gives a thickness to walls that were modelled with none, so that a bucket is not a solid drum.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use gripwright_geometry::{Triangle, area_normal};

use super::{orient::Shell, scatter, volume::Volume};
use crate::geometry::directions;

/// In metres, and at most this share of the prop's size.
const THICKNESS: f32 = 0.002;
const MAX_THICKNESS_SHARE: f32 = 0.01;
/// A smaller shell is trim or a decal.
const MIN_AREA_SHARE: f32 = 0.02;
const SAMPLES: usize = 192;
/// This share of the rays from a wall's back must leave the prop. A bottle's neck lets out fewer.
const MIN_ESCAPING_SHARE: f32 = 0.05;
/// A flat sheet has a winding number of a half behind it, and encloses nothing.
const MIN_ENCLOSURE: f32 = 0.6;
/// In metres. No hand gets into a narrower shell, which is more likely a handle with no end caps.
const MIN_CAVITY: f32 = 0.05;
/// An opening that faces down by more than this cosine is a base that the artist saved.
const MAX_DOWNWARD: f32 = 0.8;

/// Adds an inner face to each shell whose back faces can be seen from outside. Says whether there was
/// one.
pub(super) fn thicken(shells: &mut Vec<Shell>, volume: &Volume) -> bool {
    let area =
        |shell: &Shell| shell.iter().map(|triangle| area_normal(triangle).length()).sum::<f32>();
    let whole = shells.iter().map(area).sum::<f32>();
    let size = volume.bounds.0.distance(volume.bounds.1);
    let walls = shells
        .iter()
        .filter(|shell| area(shell) >= MIN_AREA_SHARE * whole && is_thin_wall(shell, volume, size));
    let thickness = THICKNESS.min(MAX_THICKNESS_SHARE * size);
    let inner: Vec<Shell> = walls.map(|shell| inner_face(shell, thickness)).collect();
    let has_walls = !inner.is_empty();
    shells.extend(inner);
    has_walls
}

fn is_thin_wall(shell: &Shell, volume: &Volume, size: f32) -> bool {
    let mut escapes = Vec::new();
    let mut narrow = 0;
    for (index, (point, normal)) in scatter(shell, SAMPLES).enumerate() {
        let lean = directions(29).nth(index * 11 % 29).unwrap_or_default();
        let behind = point - normal * 1e-3 * size;
        let direction = (0.98 * lean - normal).normalize();
        narrow += usize::from(volume.tree.cast(behind, -normal, MIN_CAVITY).is_some());
        if volume.tree.cast(behind, direction, f32::INFINITY).is_none()
            && volume.tree.winding_number(behind) > MIN_ENCLOSURE
        {
            escapes.push(direction);
        }
    }
    let opening = escapes.iter().sum::<Vec3>().normalize_or_zero();
    escapes.len() as f32 >= MIN_ESCAPING_SHARE * SAMPLES as f32
        && opening.y > -MAX_DOWNWARD
        && narrow < SAMPLES / 2
}

/// The shell moved inwards and turned over, with a rim that joins it to the shell's open edges.
fn inner_face(shell: &Shell, thickness: f32) -> Shell {
    let key = |point: Vec3| point.to_array().map(f32::to_bits);
    let mut normals = HashMap::<_, Vec3>::new();
    let mut edges = HashSet::new();
    for triangle in shell {
        for (corner, &point) in triangle.iter().enumerate() {
            *normals.entry(key(point)).or_default() += area_normal(triangle).normalize_or_zero();
            edges.insert([key(point), key(triangle[(corner + 1) % 3])]);
        }
    }
    let inside = |point: Vec3| point - normals[&key(point)].normalize_or_zero() * thickness;
    let mut face: Vec<Triangle> = Vec::new();
    for &[a, b, c] in shell {
        face.push([a, c, b].map(inside));
        for [from, to] in [[a, b], [b, c], [c, a]] {
            if !edges.contains(&[key(to), key(from)]) {
                face.extend([[to, from, inside(from)], [to, inside(from), inside(to)]]);
            }
        }
    }
    face.retain(|triangle| area_normal(triangle).length().is_normal());
    face
}
