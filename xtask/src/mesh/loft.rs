//! Solids made by joining rings of points: lofts, lathes, sweeps and blocks.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::Solid;

/// Joins rings of equal length, and closes each end with a fan.
pub fn loft(rings: impl IntoIterator<Item = Vec<Vec3>>) -> Solid {
    let rings: Vec<_> = rings.into_iter().collect();
    let count = rings[0].len();
    let last = rings.len() - 1;
    let mut solid = join(&rings, last);
    for (ring, [from, to]) in [(0, [1, 0]), (last, [0, 1])] {
        let middle = solid.points.len();
        solid.points.push(rings[ring].iter().sum::<Vec3>() / count as f32);
        let on_ring = |step: usize| ring * count + step % count;
        solid
            .triangles
            .extend((0..count).map(|step| [middle, on_ring(step + from), on_ring(step + to)]));
    }
    solid.wound_outwards()
}

/// Joins rings of equal length, and the last to the first.
pub fn hoop(rings: impl IntoIterator<Item = Vec<Vec3>>) -> Solid {
    let rings: Vec<_> = rings.into_iter().collect();
    join(&rings, rings.len()).wound_outwards()
}

fn join(rings: &[Vec<Vec3>], bands: usize) -> Solid {
    let count = rings[0].len();
    let index = |ring: usize, step: usize| ring % rings.len() * count + step % count;
    let quads = (0..bands).flat_map(|ring| (0..count).map(move |step| (ring, step)));
    let triangles = quads.flat_map(|(ring, step)| {
        let [a, b, c, d] =
            [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, on)| index(ring + up, step + on));
        [[a, b, c], [a, c, d]]
    });
    Solid { points: rings.concat(), triangles: triangles.collect() }
}

/// An ellipse about the origin.
pub fn oval(radii: Vec2, sides: usize) -> Vec<Vec2> {
    (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32) * radii).collect()
}

/// A level circle about Y.
pub fn circle(radius: f32, y: f32, sides: usize) -> Vec<Vec3> {
    oval(Vec2::splat(radius), sides).iter().map(|p| vec3(p.x, y, p.y)).collect()
}

/// A rectangle about the origin, with `steps` edges round each corner.
pub fn rounded_rectangle(half: Vec2, radius: f32, steps: usize) -> Vec<Vec2> {
    let radius = radius.min(half.min_element() * 0.98);
    let corners = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)]
        .into_iter()
        .enumerate();
    let points = corners.flat_map(|(quarter, corner)| {
        let angles =
            (0..=steps).map(move |step| FRAC_PI_2 * (quarter as f32 + step as f32 / steps as f32));
        angles.map(move |angle| corner * (half - radius) + Vec2::from_angle(angle) * radius)
    });
    points.collect()
}

/// An open path through (x, y, r), with each inner corner rounded off from r before it to r after.
pub fn filleted(corners: &[[f32; 3]], steps: usize) -> Vec<Vec2> {
    let at = |index: usize| Vec2::from_slice(&corners[index]);
    let mut path = vec![at(0)];
    for (index, &[_, _, reach]) in corners.iter().enumerate().take(corners.len() - 1).skip(1) {
        let corner = at(index);
        if reach == 0.0 {
            path.push(corner);
            continue;
        }
        let [from, to] = [index - 1, index + 1].map(|other| {
            corner.move_towards(at(other), reach.min(0.48 * corner.distance(at(other))))
        });
        let steps = if reach < 2.0 { 2 } else { steps };
        path.extend(
            (0..=steps)
                .map(|step| step as f32 / steps as f32)
                .map(|t| from.lerp(corner, t).lerp(corner.lerp(to, t), t)),
        );
    }
    path.push(at(corners.len() - 1));
    path
}

/// Spins a [`filleted`] profile of (radius, height, fillet) about Y. Both ends are closed flat.
pub fn lathe(profile: &[[f32; 3]], sides: usize) -> Solid {
    loft(filleted(profile, 5).into_iter().map(|at| circle(at.x, at.y, sides)))
}

/// A bevelled cylinder along Y.
pub fn disc(radius: f32, [bottom, top]: [f32; 2], bevel: f32, sides: usize) -> Solid {
    let inner = radius - 2.2 * bevel;
    lathe(
        &[[inner, bottom, 0.0], [radius, bottom, bevel], [radius, top, bevel], [inner, top, 0.0]],
        sides,
    )
}

/// Carries a section of (x, outwards) along a path of (z, y) in the plane x = 0.
///
/// `section` is told how far along the path it is, from 0 to 1.
pub fn sweep(path: &[Vec2], section: impl Fn(f32) -> Vec<Vec2>) -> Solid {
    let last = path.len() - 1;
    loft(path.iter().enumerate().map(|(index, &at)| {
        let [before, after] =
            [at - path[index.saturating_sub(1)], path[(index + 1).min(last)] - at];
        let outwards = (before.normalize_or_zero() + after.normalize_or_zero()).normalize().perp();
        let place = |p: Vec2| vec3(p.x, at.y + outwards.y * p.y, at.x + outwards.x * p.y);
        section(index as f32 / last as f32).into_iter().map(place).collect()
    }))
}

/// A box with corners of `radius` seen along Z, and a `bevel` round its two Z faces.
pub fn block(middle: Vec3, size: Vec3, radius: f32, bevel: f32) -> Solid {
    let half = size / 2.0;
    let steps = if radius > 4.0 { 8 } else { 2 };
    let rim = if bevel > 1.5 { 4 } else { 1 };
    let rings = [-1.0f32, 1.0].into_iter().flat_map(|end| {
        (0..=rim).map(move |step| {
            let round = Vec2::from_angle(FRAC_PI_2 * (step as f32 / rim as f32 + end.min(0.0)));
            let inset = bevel * (1.0 - round.x);
            let z = end * (half.z - bevel) + bevel * round.y;
            let outline =
                rounded_rectangle(half.truncate() - inset, (radius - inset).max(0.1), steps);
            outline.into_iter().map(|p| middle + p.extend(z)).collect()
        })
    });
    loft(rings)
}
