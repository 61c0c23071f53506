//! The bar that the first hand's fingers are round.

use glam::Vec3;
use gripwright_runtime::internal::Rigid;

use crate::features::Section;
use crate::geometry::{facing, ring};
use crate::space::Prop;

// Lengths are in work units.
/// What a fist closes round.
const GIRTH: std::ops::Range<f32> = 12.0..72.0;
/// How far outside a handle the middle of the curled fingers may be.
const MAX_OFFSET: f32 = 15.0;
/// Where the middles of a fat handle and of a thin one are in the palm frame.
const IN_PALM: [Vec3; 2] = [Vec3::new(0.0, -42.0, 8.0), Vec3::new(0.0, -28.0, 0.0)];
/// The wall of a hollow handle is within this of a point inside it.
const MAX_CAVITY_RADIUS: f32 = 48.0;
/// The cosine of the widest angle between a handle and the line across the palm.
const MIN_ALIGNMENT: f32 = 0.65;
/// How far to either side of the fist a handle is measured.
const HALF_LENGTH: f32 = 28.0;
/// How far the material is measured from a point in it.
const MAX_RADIUS: f32 = 70.0;

/// A bar's cross-section.
#[derive(Clone, Copy, Debug)]
pub(super) struct Handle {
    pub centre: Vec3,
    pub axis: Vec3,
    pub thickness: f32,
    pub width: f32,
}

impl Handle {
    /// The bar through a fist, with its axis on the side of `across_palm`.
    pub fn in_fist(
        prop: &Prop,
        fist: Vec3,
        work_from_palm: Rigid,
        across_palm: Vec3,
    ) -> Option<Self> {
        let is_held = |handle: &Self| {
            GIRTH.contains(&handle.girth())
                && handle.axis.dot(across_palm) > MIN_ALIGNMENT
                && handle.centre.distance(fist) < handle.width / 2.0 + MAX_OFFSET
        };
        let read = |probe: Vec3| {
            let (section, vessel) = Section::read(prop, probe)?;
            let Section { centre, thickness, width, .. } = section;
            let axis = facing(section.axis, across_palm);
            let centre = centre + (fist - centre).project_onto_normalized(axis);
            (vessel.is_none() && section.roundness < 0.6).then_some(Self {
                centre,
                axis,
                thickness,
                width,
            })
        };
        let probes = [fist + work_from_palm.rotation * Vec3::Y * HALF_LENGTH / 2.0, fist];
        let by_normals = probes.into_iter().filter_map(read).find(is_held);
        let starts = [fist].into_iter().chain(IN_PALM.map(|point| work_from_palm * point));
        let mut by_centres = starts.filter_map(|start| Self::by_centres(prop, start, across_palm));
        by_normals.or_else(|| by_centres.find(is_held))
    }

    /// From the centres of three cross-sections, which bumps and wrappings do not mislead.
    fn by_centres(prop: &Prop, start: Vec3, axis: Vec3) -> Option<Self> {
        let middle = Self::around(prop, start, axis)?;
        let [back, ahead] = [-HALF_LENGTH, HALF_LENGTH].map(|distance| {
            let near = Self::around(prop, middle.centre + axis * distance, axis)?;
            Self::around(prop, near.centre, axis).filter(|end| end.girth() > 0.8 * middle.girth())
        });
        Self::around(prop, middle.centre, (ahead?.centre - back?.centre).try_normalize()?)
    }

    /// The material round a point, square to `axis`. `None` if the point is in the open.
    pub fn around(prop: &Prop, point: Vec3, axis: Vec3) -> Option<Self> {
        const CHORDS: usize = 6;
        // A handle may be a tube, or a wrapping that is open at both ends.
        let is_walled = |way: Vec3| prop.cast(point, way, MAX_CAVITY_RADIUS).is_some();
        if !prop.contains(point) && !ring(axis, 2 * CHORDS).all(is_walled) {
            return None;
        }
        let mut handle = Self { centre: point, axis, thickness: f32::INFINITY, width: 0.0 };
        for way in ring(axis, 2 * CHORDS).take(CHORDS) {
            let [back, ahead] = [-way, way].map(|way| prop.depth(point, way, MAX_RADIUS));
            handle.centre += way * (ahead - back) / CHORDS as f32;
            handle.thickness = handle.thickness.min(back + ahead);
            handle.width = handle.width.max(back + ahead);
        }
        Some(handle)
    }

    pub fn girth(&self) -> f32 {
        self.thickness.midpoint(self.width)
    }
}
