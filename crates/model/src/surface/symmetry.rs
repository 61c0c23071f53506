//! Finds the plane in which a surface best reflects onto itself.
//!
//! An exact plane passes through the surface's centre, along two of its principal axes. Where those
//! are not distinct, or the symmetry is only near, a sweep of directions gives more first guesses.
//! Each is then refined against the surface itself.

use std::f32::consts::PI;

use glam::{DMat3, DVec3, Vec3};
use gripwright_geometry::{Bvh, Triangle};

use super::moments::Moments;
use crate::Soup;

/// The points `p` with `normal · p = offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// A unit vector.
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    pub fn reflect(&self, point: Vec3) -> Vec3 {
        point - 2.0 * (self.normal.dot(point) - self.offset) * self.normal
    }
}

/// In order of preference. Props mostly stand upright and face along Z.
const AXES: [Vec3; 3] = [Vec3::X, Vec3::Z, Vec3::Y];
/// No point counts as farther from the surface than this many radii.
const FAR: f32 = 0.25;
/// A mean distance, in radii, that rounding a symmetric mesh's vertices can cause.
const NOISE: f32 = 1e-5;
const SAMPLES: usize = 2048;

impl Soup {
    /// The plane of symmetry, or the nearest thing to one. Among planes that are about as good, a
    /// normal along X comes first, then Z, then Y. With no surface it is the plane x = 0.
    pub fn symmetry_plane(&self) -> Plane {
        let Some(surface) = Surface::new(self) else {
            return Plane { normal: Vec3::X, offset: 0.0 };
        };
        let Fit { plane, error } = surface.best_fit();
        let through_origin = surface.inward(Plane { offset: 0.0, ..plane });
        let centred = (through_origin.offset - plane.offset).abs() < 0.005
            && surface.fit(through_origin).error <= 1.02 * error + NOISE;
        let offset = if centred { 0.0 } else { surface.outward(plane).offset };
        let sign = plane.normal[plane.normal.abs().max_position()].signum();
        // Adding zero turns −0 into 0.
        Plane { normal: plane.normal * sign + 0.0, offset: offset * sign + 0.0 }
    }

    /// The mean distance from the reflected surface to the surface, in the soup's units. No point
    /// counts for more than a quarter of the surface's radius, so one stray part cannot swamp it.
    pub fn asymmetry(&self, plane: Plane) -> f32 {
        Surface::new(self).map_or(0.0, |surface| {
            surface.fit(surface.inward(plane)).error * surface.moments.radius as f32
        })
    }
}

#[derive(Clone, Copy)]
struct Fit {
    plane: Plane,
    error: f32,
}

/// A soup moved to its centre and scaled to a radius of one.
struct Surface {
    moments: Moments,
    tree: Bvh,
    /// Spread evenly by area, as is any run of them from the start.
    samples: Vec<Vec3>,
}

impl Surface {
    fn new(soup: &Soup) -> Option<Self> {
        let finite = soup.corners().filter(|[a, b, c]| (a + b + c).is_finite());
        let moments = Moments::of(finite.clone())?;
        let inward = |p: Vec3| ((p.as_dvec3() - moments.centre) / moments.radius).as_vec3();
        let mut triangles: Vec<Triangle> = finite.map(|corners| corners.map(inward)).collect();
        triangles.retain(|triangle| area(triangle) > 0.0);
        let samples = (!triangles.is_empty()).then(|| samples(&triangles))?;
        Some(Self { tree: Bvh::new(triangles), samples, moments })
    }

    fn inward(&self, Plane { normal, offset }: Plane) -> Plane {
        let Moments { centre, radius, .. } = self.moments;
        Plane {
            normal,
            offset: ((f64::from(offset) - normal.as_dvec3().dot(centre)) / radius) as f32,
        }
    }

    fn outward(&self, Plane { normal, offset }: Plane) -> Plane {
        let Moments { centre, radius, .. } = self.moments;
        Plane {
            normal,
            offset: (f64::from(offset) * radius + normal.as_dvec3().dot(centre)) as f32,
        }
    }

    fn error(&self, plane: Plane, samples: usize) -> f32 {
        let nearest = |point| self.tree.nearest(plane.reflect(point), FAR, 0.0);
        let gap = |&point: &Vec3| nearest(point).map_or(FAR, |hit| hit.distance);
        self.samples[..samples].iter().map(gap).sum::<f32>() / samples as f32
    }

    fn fit(&self, plane: Plane) -> Fit {
        Fit { plane, error: self.error(plane, SAMPLES) }
    }

    fn best_fit(&self) -> Fit {
        let central = |normal| Plane { normal, offset: 0.0 };
        let usual = self.fit(central(AXES[0]));
        if usual.error < NOISE {
            return usual;
        }
        let mut planes: Vec<Plane> = AXES.map(|axis| self.refine(central(axis), false, 128)).into();
        planes.extend(self.guesses().into_iter().map(|n| self.refine(central(n), true, 128)));
        let rough: Vec<f32> = planes.iter().map(|&plane| self.error(plane, 256)).collect();
        let least = rough.iter().copied().fold(f32::MAX, f32::min);
        let mut fits: Vec<Fit> = Vec::new();
        for (index, (&plane, rough)) in planes.iter().zip(rough).enumerate() {
            let same = |fit: &Fit| fit.plane.normal.cross(plane.normal).length() < 1e-5;
            if rough <= 2.0 * least + 100.0 * NOISE && !fits.iter().any(same) {
                fits.push(self.fit(self.refine(plane, index >= AXES.len(), 512)));
            }
        }
        let least = fits.iter().map(|fit| fit.error).fold(f32::MAX, f32::min);
        let good = fits.into_iter().filter(|fit| fit.error <= 1.15 * least + 2.0 * NOISE);
        good.min_by_key(|fit| preference(fit.plane.normal)).unwrap_or(usual)
    }

    /// The principal axes, and the most promising other directions that differ from them.
    fn guesses(&self) -> Vec<Vec3> {
        const SPIRAL: usize = 60;
        const RING: usize = 18;
        let axes = self.moments.axes;
        let spiral = (0..SPIRAL).map(|step| {
            let height = (step as f32 + 0.5) / SPIRAL as f32;
            let (sin, cos) = (step as f32 * PI * (3.0 - 5f32.sqrt())).sin_cos();
            (Vec3::X * cos + Vec3::Y * sin) * (1.0 - height * height).sqrt() + Vec3::Z * height
        });
        let rings = (0..3 * RING).map(|step| {
            let (sin, cos) = ((step % RING) as f32 * PI / RING as f32).sin_cos();
            axes[step / RING] * cos + axes[(step / RING + 1) % 3] * sin
        });
        let rate = |normal| (self.error(Plane { normal, offset: 0.0 }, 40), normal);
        let mut rated: Vec<(f32, Vec3)> =
            AXES.into_iter().chain(rings).chain(spiral).map(rate).collect();
        rated.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut guesses = axes.to_vec();
        for (_, normal) in rated {
            if guesses.len() < 8 && guesses.iter().all(|other| other.dot(normal).abs() < 0.99) {
                guesses.push(normal);
            }
        }
        guesses
    }

    /// Gauss–Newton steps that bring reflected samples onto the surface. Samples that stay far off
    /// count ever less, so a handle on one side does not pull the plane off a symmetric body.
    fn refine(&self, mut plane: Plane, may_turn: bool, samples: usize) -> Plane {
        for _ in 0..12 {
            let (u, v) = plane.normal.any_orthonormal_pair();
            let turns = if may_turn { [u, v] } else { [Vec3::ZERO; 2] };
            let rows: Vec<(f64, DVec3)> = self.samples[..samples]
                .iter()
                .filter_map(|&p| self.residual(plane, turns, p))
                .collect();
            let mut gaps: Vec<f64> = rows.iter().map(|(gap, _)| gap.abs()).collect();
            gaps.sort_by(f64::total_cmp);
            // Flat faces slide along themselves without a gap, so the median is often zero.
            let mean = gaps.iter().sum::<f64>() / gaps.len().max(1) as f64;
            let usual = gaps.get(gaps.len() / 2).map_or(0.0, |median| 2.0 * median).max(0.5 * mean);
            let mut matrix = DMat3::IDENTITY * 1e-3;
            let mut pull = DVec3::ZERO;
            for (gap, slope) in rows {
                let weighted = slope / (1.0 + (gap / (usual + 1e-7)).powi(2)).powi(2);
                matrix +=
                    DMat3::from_cols(weighted * slope.x, weighted * slope.y, weighted * slope.z);
                pull -= weighted * gap;
            }
            let step = (matrix.inverse() * pull).as_vec3().clamp_length_max(0.2);
            plane.normal = (plane.normal + turns[0] * step.x + turns[1] * step.y).normalize();
            plane.offset += step.z;
            if step.length() < 1e-6 + 0.01 * usual as f32 {
                break;
            }
        }
        plane
    }

    /// A reflected sample's signed gap, and how that changes with the two turns and the offset.
    fn residual(&self, plane: Plane, turns: [Vec3; 2], sample: Vec3) -> Option<(f64, DVec3)> {
        let reflected = plane.reflect(sample);
        let nearest = self.tree.nearest(reflected, FAR, 0.0)?;
        let face = nearest.normal.try_normalize()?;
        let away = reflected - nearest.point;
        // Past a triangle's edge the gap does not run along its normal.
        let along = if away.length() > 1e-4 { away.normalize() } else { face };
        let height = plane.normal.dot(sample) - plane.offset;
        let facing = along.dot(plane.normal);
        let [u, v] =
            turns.map(|turn| -2.0 * (turn.dot(sample) * facing + height * along.dot(turn)));
        Some((along.dot(away).into(), Vec3::new(u, v, 2.0 * facing).as_dvec3()))
    }
}

/// Sorts the axes themselves first, and then other normals by the axis that they are nearest to.
fn preference(normal: Vec3) -> (bool, usize, u32) {
    let nearness = Vec3::from_array(AXES.map(|axis| axis.dot(normal).abs()));
    let off = (1.0 - nearness.max_element()).max(0.0);
    (!AXES.contains(&normal), nearness.max_position(), off.to_bits())
}

fn area(&[a, b, c]: &Triangle) -> f32 {
    (b - a).cross(c - a).length()
}

/// A low-discrepancy sequence picks a triangle by area and a point in it.
fn samples(triangles: &[Triangle]) -> Vec<Vec3> {
    const STRIDES: DVec3 =
        DVec3::new(0.618_033_988_749_895, 0.754_877_666_246_693, 0.569_840_290_998_053);
    let mut total = 0.0;
    let add = |triangle| {
        total += f64::from(area(triangle));
        total
    };
    let running: Vec<f64> = triangles.iter().map(add).collect();
    let sample = |index: usize| {
        let pick = (STRIDES * index as f64 + 0.5).fract();
        let triangle = running.partition_point(|&sum| sum < pick.x * total);
        let [a, b, c] = triangles[triangle.min(triangles.len() - 1)];
        a.lerp(b.lerp(c, pick.y as f32), pick.z.sqrt() as f32)
    };
    (0..SAMPLES).map(sample).collect()
}
