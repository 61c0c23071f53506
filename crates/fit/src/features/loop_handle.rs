//! A thin bar round a hole that fingers fit through, as on a mug.

use glam::Vec3;

use super::Section;
use crate::geometry::{across, facing, mean, ring};
use crate::space::Prop;

#[derive(Clone, Copy, Debug)]
pub(crate) struct LoopHandle {
    /// The middle of the hole.
    pub hole: Vec3,
    /// From the hole to the bar that fingers hook round: away from the prop's body.
    pub outwards: Vec3,
    /// Along that bar, towards a vessel's mouth or else upwards.
    pub along: Vec3,
    /// From the hole's middle to the bar's.
    pub bar: f32,
    pub bar_radius: f32,
    /// The hole's size along the bar.
    pub height: f32,
}

impl LoopHandle {
    pub fn find(prop: &Prop, section: &Section) -> Option<Self> {
        if !(5.0..34.0).contains(&section.width) || section.thickness > 24.0 {
            return None;
        }
        let into_hole = |way: Vec3| {
            let start =
                section.centre + way * (prop.exit(section.centre, way, 20.0)?.distance + 1.0);
            let gap =
                prop.cast(start, way, 85.0).map(|hit| hit.distance).filter(|&gap| gap > 12.0)?;
            let middle = start + way * gap.min(30.0) / 2.0;
            is_hole(prop, middle, way.cross(section.axis)).then_some(middle)
        };
        let mut hole = mean(ring(section.axis, 24).filter_map(into_hole))?;
        let through = across(hole - section.centre, section.axis).cross(section.axis);
        // A vessel's handle lies in a plane with the vessel's middle.
        let through = across(through, (hole - prop.centroid).try_normalize()?);
        for _ in 0..3 {
            hole = mean(
                ring(through, 16).filter_map(|way| prop.cast(hole, way, 85.0)).map(|hit| hit.point),
            )?;
        }
        let away = across(hole - prop.centroid, through);
        let wall = prop.cast(hole, -away, 85.0).map(|hit| across(hit.normal, through));
        let outwards = wall.filter(|wall| wall.dot(away) > 0.8).unwrap_or(away);
        // The handle of an upright cup is level, however its wall slopes.
        let upright = through.y.abs() < 0.15 && away.y.abs() < 0.45;
        let outwards = if upright { across(away.with_y(0.0), through) } else { outwards };
        let along = facing(through.cross(outwards), Vec3::new(0.01, 1.0, -0.1));
        // A vessel that is modelled lying down still has its mouth at the top.
        let open = |way: Vec3| prop.cast(prop.centroid, way, f32::INFINITY).is_none();
        let along = if open(-along) && !open(along) { -along } else { along };
        let inner = prop.cast(hole, outwards, 60.0)?;
        let thickness = prop.exit(inner.point + outwards * 0.2, outwards, 26.0)?.distance;
        let height =
            prop.cast(hole, along, 85.0)?.distance + prop.cast(hole, -along, 85.0)?.distance;
        let clear = prop.closest(hole, 0.1)?.distance > 7.0 && !prop.contains(hole);
        clear.then_some(Self {
            hole,
            outwards,
            along,
            bar: inner.distance + thickness / 2.0,
            bar_radius: thickness / 2.0,
            height,
        })
    }
}

/// Walled all round in the plane square to `through`, and open on both sides of it.
pub(super) fn is_hole(prop: &Prop, point: Vec3, through: Vec3) -> bool {
    [through, -through].into_iter().all(|way| prop.cast(point, way, 110.0).is_none())
        && ring(through, 8).all(|way| prop.cast(point, way, 85.0).is_some())
}
