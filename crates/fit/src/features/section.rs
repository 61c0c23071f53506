//! The part of a prop under one point of its surface, as a bar with an axis and a cross-section.

use glam::{Mat3, Vec3};

use crate::geometry::{across, directions, eigen, facing, least, mean, outer, ring};
use crate::space::Prop;

/// Anything further than this is out of a hand's reach.
const REACH: f32 = 150.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    /// The point that was asked about, and the smoothed normal there.
    pub point: Vec3,
    pub normal: Vec3,
    pub centre: Vec3,
    pub axis: Vec3,
    /// The direction of the thickness. It is on the normal's side.
    pub thin: Vec3,
    pub thickness: f32,
    pub width: f32,
    /// How far the material goes on from the centre, against the axis and along it.
    pub ends: [f32; 2],
    /// How far it goes on with much the same cross-section.
    pub run: [f32; 2],
    /// One where the surface faces every way alike, and zero on a bar.
    pub roundness: f32,
    /// Whether this is a whole vessel, read from one of its walls. Its axis points at its mouth.
    pub hollow: bool,
}

/// What a section is read from within.
#[derive(Clone, Copy)]
enum Inside {
    Material,
    Cavity,
    /// A cavity too round to show its axis, with the direction of its mouth.
    Bowl(Vec3),
}

impl Section {
    /// The material at the nearest point, and the vessel if that material is the wall of one.
    pub fn read(prop: &Prop, near: Vec3) -> Option<(Self, Option<Self>)> {
        let hit = prop.closest(near, 0.0)?;
        let nearby = ring(hit.normal, 6).map(|offset| hit.point + offset * 4.0 + hit.normal * 6.0);
        let normals = nearby.filter_map(|origin| prop.cast(origin, -hit.normal, 12.0));
        let normal = normals.map(|other| facing(other.normal, hit.normal)).sum::<Vec3>();
        let point = hit.point;
        let normal = (normal + hit.normal).normalize_or(hit.normal);

        let through = prop.depth(point - normal * 0.2, -normal, REACH) + 0.2;
        let start = point - normal * (through / 2.0).min(25.0);
        let material = if prop.contains(start) && prop.contains(point - normal * 0.2) {
            Self::around(prop, point, normal, start, Inside::Material)
        } else {
            Self::sheet(prop, point, normal)
        };
        Some((material, material.vessel(prop)))
    }

    pub fn wide(&self) -> Vec3 {
        self.axis.cross(self.thin)
    }

    pub fn length(&self) -> f32 {
        self.ends[0] + self.ends[1]
    }

    /// The diameter of a round bar that feels as big. A hand goes round only part of a wide plate.
    pub fn girth(&self) -> f32 {
        self.thickness.midpoint(self.width.min(3.0 * self.thickness.max(20.0)))
    }

    /// The same with the axis pointing the other way.
    pub fn reversed(self) -> Self {
        let swap = |[back, ahead]: [f32; 2]| [ahead, back];
        Self { axis: -self.axis, ends: swap(self.ends), run: swap(self.run), ..self }
    }

    /// The same with every point and direction multiplied by a reflection.
    pub fn reflected(self, by: Vec3) -> Self {
        let [point, normal, centre, axis, thin] =
            [self.point, self.normal, self.centre, self.axis, self.thin].map(|vector| vector * by);
        Self { point, normal, centre, axis, thin, ..self }
    }

    /// The same with the width taken for the axis.
    pub fn crosswise(self) -> Self {
        let ends = [self.width / 2.0; 2];
        Self { axis: self.wide(), width: self.length(), ends, run: ends, ..self }
    }

    /// The same further along the axis.
    pub fn slid(self, distance: f32) -> Self {
        let shift = |[back, ahead]: [f32; 2]| [back + distance, ahead - distance];
        let point = self.point + self.axis * distance;
        let centre = self.centre + self.axis * distance;
        Self { point, centre, ends: shift(self.ends), run: shift(self.run), ..self }
    }

    /// Settles on a centre and axes from a point in the material or in a vessel's cavity.
    fn around(prop: &Prop, point: Vec3, normal: Vec3, mut centre: Vec3, inside: Inside) -> Self {
        let hollow = !matches!(inside, Inside::Material);
        let mut axis = Vec3::Y;
        let mut thin = normal;
        let mut roundness = 0.0;
        let mut sizes = [0.0; 2];
        let mut ends = [0.0; 2];
        for _ in 0..3 {
            (axis, thin, roundness) = match inside {
                Inside::Bowl(mouth) => (mouth, across(normal, mouth), 0.0),
                _ => axes(prop, centre, hollow),
            };
            for (size, direction) in sizes.iter_mut().zip([thin, axis.cross(thin)]) {
                let [back, ahead] = both_ways(prop, centre, direction);
                *size = back + ahead;
                if *size < 135.0 {
                    centre += direction * (ahead - back) / 2.0;
                }
            }
            ends = both_ways(prop, centre, axis);
            let shift = (ends[1] - ends[0]) / 2.0;
            if !hollow && roundness > 0.3 && ends[0] + ends[1] < (1.5 * sizes[0]).min(135.0) {
                centre += axis * shift;
                ends = [ends[0] + shift; 2];
            }
        }
        if hollow {
            ends[1] = rim(prop, centre, axis, sizes[0] / 2.0);
            ends[0] = ends[0].min(rim(prop, centre, -axis, sizes[0] / 2.0).max(sizes[0]));
        } else if sizes[1] < sizes[0] {
            thin = axis.cross(thin);
            sizes = [sizes[1], sizes[0]];
        }
        let thin = facing(thin, normal);
        let [thickness, width] = sizes;
        let mut section = Self {
            point,
            normal,
            centre,
            axis,
            thin,
            thickness,
            width,
            ends,
            run: ends,
            roundness,
            hollow,
        };
        if !hollow {
            let [back, ahead] =
                [section.reversed(), section].map(|section| section.run_ahead(prop));
            section.run = [back.0, ahead.0];
            // On a bar, the line through the centres is truer than the normals are.
            let through = ahead.1 - back.1;
            if through.length() > 1.5 * width.max(20.0) {
                section.axis = through.normalize();
                section.thin = across(thin, section.axis);
            }
        }
        section
    }

    /// A surface with no inside.
    fn sheet(prop: &Prop, point: Vec3, normal: Vec3) -> Self {
        let reach = |direction| edge(prop, point, direction, 0.5);
        let wide = least(ring(normal, 12), |&direction| reach(direction) + reach(-direction))
            .unwrap_or(Vec3::X);
        let axis = normal.cross(wide);
        let ends = [reach(-axis), reach(axis)];
        let width = reach(wide) + reach(-wide);
        let centre = point + wide * if width < 135.0 { width / 2.0 - reach(-wide) } else { 0.0 };
        Self {
            point,
            normal,
            centre,
            axis,
            thin: normal,
            thickness: 1.0,
            width,
            ends,
            run: ends,
            roundness: 0.0,
            hollow: false,
        }
    }

    fn vessel(&self, prop: &Prop) -> Option<Self> {
        let wall = self.point - self.thin * (self.point - self.centre).dot(self.thin);
        let backed = |offset: &Vec3| {
            prop.cast(wall + *offset * 16.0 + self.thin * 14.0, -self.thin, 28.0).is_some()
        };
        if self.thickness > 14.0 || ring(self.thin, 8).filter(backed).count() < 3 {
            return None;
        }
        let enclosure = |mut probe: Vec3| {
            let hits = |probe| directions(40).filter_map(move |way| prop.cast(probe, way, 125.0));
            // Near the mouth half the rays escape, so look again from deeper in.
            probe = probe.lerp(mean(hits(probe).map(|hit| hit.point))?, 0.8);
            let count = hits(probe).count();
            (count >= 21 && !prop.contains(probe)).then_some((count, probe))
        };
        let sides = [-1.0, 1.0]
            .map(|side| enclosure(wall + self.thin * side * (self.thickness / 2.0 + 16.0)));
        let (_, cavity) = sides.into_iter().flatten().max_by_key(|(count, _)| *count)?;
        let (cavity, inside) = bowl(prop, cavity).unwrap_or((cavity, Inside::Cavity));
        let mut vessel = Self::around(
            prop,
            self.point,
            (wall - cavity).normalize_or(self.normal),
            cavity,
            inside,
        );
        vessel.normal = across(self.point - vessel.centre, vessel.axis);
        // A handle on one side makes a round vessel read wider than it is.
        vessel.thickness = vessel.thickness.min(vessel.width);
        (vessel.thickness < 135.0).then_some(vessel)
    }

    /// Walks along the axis, following a gentle curve, until the cross-section changes. Gives the
    /// distance, and the last centre that a hand on this section would cover.
    fn run_ahead(&self, prop: &Prop) -> (f32, Vec3) {
        const STEP: f32 = 7.0;
        let mut centre = self.centre;
        let mut covered = self.centre;
        let mut run = 0.0;
        while run < REACH {
            centre += self.axis * STEP;
            if !prop.contains(centre) {
                break;
            }
            for (direction, size) in [(self.thin, self.thickness), (self.wide(), self.width)] {
                let [back, ahead] = both_ways(prop, centre, direction);
                if !(0.55 * size..1.35 * size + 3.0).contains(&(back + ahead)) {
                    return (run + STEP / 2.0, covered);
                }
                centre += direction * ((ahead - back) / 2.0).clamp(-3.0, 3.0);
            }
            run += STEP;
            covered = if run < 50.0 { centre } else { covered };
        }
        (run + STEP / 2.0, covered)
    }

    /// How far a plate goes on from a point in it.
    pub fn edge(&self, prop: &Prop, from: Vec3, direction: Vec3) -> f32 {
        edge(prop, from, direction, self.thickness / 2.0)
    }
}

fn edge(prop: &Prop, from: Vec3, direction: Vec3, half_thickness: f32) -> f32 {
    let across = direction.any_orthonormal_vector();
    let present = |distance: &f32| {
        let point = from + direction * *distance + across * 0.01;
        prop.contains(point)
            || prop
                .closest(point, 0.2)
                .is_some_and(|hit| hit.distance < 3.0 - half_thickness.min(2.0))
    };
    (1..38).map(|step| 4.0 * step as f32).take_while(present).last().unwrap_or(0.0)
}

/// The middle of a cavity with a wide mouth. Its lining's normals add up to the mouth's.
fn bowl(prop: &Prop, cavity: Vec3) -> Option<(Vec3, Inside)> {
    let in_sight = |(point, normal): &(Vec3, Vec3)| {
        let (way, distance) = (*point - cavity).normalize_and_length();
        distance < REACH
            && normal.dot(way) < 0.0
            && prop.cast(cavity, way, distance - 0.5).is_none()
    };
    let (points, normals): (Vec<Vec3>, Vec<Vec3>) = prop.cloud().filter(in_sight).unzip();
    let mouth =
        mean(normals).filter(|mouth| mouth.length() > 0.3 && points.len() > 60)?.normalize();
    Some((mean(points)? + mouth * 6.0, Inside::Bowl(mouth)))
}

fn both_ways(prop: &Prop, centre: Vec3, direction: Vec3) -> [f32; 2] {
    [-direction, direction].map(|way| prop.depth(centre, way, REACH))
}

/// How far a vessel's wall goes on along a direction.
fn rim(prop: &Prop, centre: Vec3, direction: Vec3, radius: f32) -> f32 {
    let walled = |height: &f32| {
        let hits = ring(direction, 5)
            .filter_map(|way| prop.cast(centre + direction * *height, way, 1.6 * radius));
        hits.count() >= 4
    };
    (1..20).map(|step| 7.0 * step as f32).take_while(walled).last().unwrap_or(0.0) + 3.5
}

/// The axis, the thin direction and the roundness, from the normals that are seen from inside: a
/// bar's normals are all square to its axis.
fn axes(prop: &Prop, centre: Vec3, hollow: bool) -> (Vec3, Vec3, f32) {
    let mut spread = Mat3::ZERO;
    let mut mouth = Vec3::ZERO;
    let weighed =
        |normal: Vec3, distance: f32| outer(normal) * (1.0 / (1.0 + (distance / 70.0).powi(3)));
    for way in directions(48) {
        match prop.exit(centre, way, REACH) {
            Some(hit) => spread += weighed(hit.normal, hit.distance),
            None => mouth += way,
        }
    }
    let [(max, thin), (middle, _), (fewest, _)] = eigen(spread);
    // From inside a plate, few of those rays reach the edges that say which way it is long.
    if middle < 0.45 * max && !hollow {
        for hit in ring(thin, 24).filter_map(|way| prop.exit(centre, way, REACH)) {
            spread += weighed(hit.normal.reject_from_normalized(thin), hit.distance) * 0.5;
        }
    }
    let vectors = eigen(spread).map(|(_, vector)| vector);
    let roundness = fewest / max.max(1e-6);
    // A can that is as tall as it is wide has normals every way too.
    let can = |axis: &Vec3| roundness > 0.4 && !hollow && has_straight_sides(prop, centre, *axis);
    if let Some(axis) = [Vec3::Y, vectors[2], vectors[1], vectors[0]].into_iter().find(can) {
        return (axis, across(thin, axis), 0.35);
    }
    let towards_mouth = least(vectors, |vector| -vector.dot(mouth).abs())
        .filter(|_| hollow && mouth.length() > 1.5);
    let axis = towards_mouth
        .map_or(facing(vectors[2], Vec3::new(0.01, 1.0, -0.1)), |axis| facing(axis, mouth));
    (axis, across(if thin.dot(axis).abs() < 0.7 { thin } else { vectors[1] }, axis), roundness)
}

fn has_straight_sides(prop: &Prop, centre: Vec3, axis: Vec3) -> bool {
    let slanted = [-0.55, 0.55]
        .into_iter()
        .flat_map(|rise| ring(axis, 6).map(move |way| (way + axis * rise).normalize()));
    let hits = slanted.filter_map(|way| prop.exit(centre, way, REACH));
    hits.filter(|hit| hit.normal.dot(axis).abs() < 0.17).count() >= 9
}
