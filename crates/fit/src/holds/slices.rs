//! A long prop as cross-sections along its length, seen from its broadest side.

use glam::{Vec2, Vec3};

use crate::features::{MirrorPlane, Profile, PropFeatures};
use crate::space::Prop;

/// The distance between slices.
pub(super) const STEP: f32 = 5.0;
const LENGTHS: std::ops::Range<f32> = 70.0..2600.0;

/// One piece of material in a slice. A hilt with a knuckle bow has two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    /// X is along the prop, and Y across it.
    pub centre: Vec2,
    pub width: f32,
    /// The greatest, through the profile.
    pub thickness: f32,
}

impl Span {
    pub fn size(&self) -> f32 {
        self.width.max(self.thickness)
    }

    /// A point that is most of the way from its middle to an edge.
    pub fn near_edge(&self, sign: f32) -> Vec2 {
        self.centre + Vec2::Y * sign * 0.35 * self.width
    }

    /// The Y of its edge on the side of `sign`.
    pub fn edge(&self, sign: f32) -> f32 {
        self.centre.y + sign * self.width / 2.0
    }
}

pub(super) struct Slices {
    pub profile: Profile,
    /// From one end to the other. A slice through a gap between loose parts is empty.
    pub slices: Vec<Vec<Span>>,
}

impl Slices {
    pub fn new(prop: &Prop, features: &PropFeatures) -> Option<Self> {
        if !LENGTHS.contains(&features.length) {
            return None;
        }
        let plane = MirrorPlane { point: prop.centroid, normal: features.axes[2] };
        let profile = Profile::new(prop, features, plane);
        let [min, max] = profile
            .filled()
            .fold([Vec2::MAX, Vec2::MIN], |[min, max], cell| [min.min(cell), max.max(cell)]);
        let count = ((max.x - min.x) / STEP) as usize;
        let slice = |index| spans(&profile, min.x + STEP * (index as f32 + 0.5), [min.y, max.y]);
        let slices: Vec<_> = (0..count).map(slice).collect();
        (count > 0).then_some(Self { profile, slices })
    }

    pub fn length(&self) -> f32 {
        STEP * self.slices.len() as f32
    }

    /// The slices from `index` to one end of the prop, without that one.
    pub fn beyond(&self, index: usize, sign: f32) -> Vec<&[Span]> {
        match sign > 0.0 {
            true => self.slices[index + 1..].iter().map(Vec::as_slice).collect(),
            false => self.slices[..index].iter().rev().map(Vec::as_slice).collect(),
        }
    }

    /// The point of a span that is half way through the prop.
    pub fn middle(&self, prop: &Prop, span: &Span) -> Vec3 {
        let point = self.profile.point_in_work(span.centre);
        let reach = prop.size().length();
        let face = |way: Vec3| prop.cast(point + way * reach, -way, 2.0 * reach);
        let faces = face(self.profile.normal).zip(face(-self.profile.normal));
        faces.map_or(point, |(near, far)| near.point.midpoint(far.point))
    }
}

/// A whole slice as one span, with the gaps in it.
pub(super) fn outline(slice: &[Span]) -> Option<Span> {
    let low = slice.first()?.edge(-1.0);
    let high = slice.last()?.edge(1.0);
    Some(Span {
        centre: slice[0].centre.with_y(low.midpoint(high)),
        width: high - low,
        thickness: slice.iter().map(|span| span.thickness).fold(0.0, f32::max),
    })
}

fn spans(profile: &Profile, x: f32, [low, high]: [f32; 2]) -> Vec<Span> {
    let rows = ((high - low) / profile.cell).round() as usize;
    let cells: Vec<Vec2> =
        (0..=rows).map(|row| Vec2::new(x, low + profile.cell * row as f32)).collect();
    let runs = cells.split(|cell| !profile.is_filled(*cell));
    let span = |run: &[Vec2]| {
        Some(Span {
            centre: run.first()?.midpoint(*run.last()?),
            width: profile.cell * run.len() as f32,
            thickness: run.iter().map(|cell| profile.thickness(*cell)).fold(0.0, f32::max),
        })
    };
    runs.filter_map(span).collect()
}
