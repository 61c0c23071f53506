//! A ridge with a pocket behind it, on a prop whose flat back belongs on a wall.

use glam::Vec3;

use super::Section;
use crate::geometry::{across, facing, least};
use crate::space::Prop;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lip {
    pub crest: Vec3,
    /// The way that the crest faces, and that the fingers point before they curl.
    pub up: Vec3,
    /// Across the crest, from the palm's side to the fingertips'.
    pub over: Vec3,
    pub thickness: f32,
}

impl Lip {
    pub fn find(prop: &Prop) -> Option<Self> {
        let over = back(prop)?;
        let along = Vec3::Y.cross(over);
        let wall = prop.cloud().map(|(point, _)| point.dot(over)).fold(f32::MIN, f32::max);
        let above = (prop.centroid + over * (wall - prop.centroid.dot(over)))
            .with_y(prop.centroid.y + prop.size().y);
        let top = |out: f32, aside: f32| {
            prop.cast(above - over * out + along * aside, Vec3::NEG_Y, 2.0 * prop.size().y)
        };
        let profile: Vec<Vec3> =
            (3..50).filter_map(|step| top(2.0 * step as f32, 0.0)).map(|hit| hit.point).collect();
        let (place, &crest) = least(profile.iter().enumerate(), |(_, point)| -point.y)?;
        let floor = *least(&profile[..place], |point| point.y)?;
        let out = wall - crest.dot(over);
        let broad = [-20.0, 20.0]
            .into_iter()
            .all(|aside| top(out, aside).is_some_and(|hit| hit.point.y > crest.y - 15.0));
        let under = crest - Vec3::Y * 8.0;
        let [front, behind] = [-over, over].map(|way| prop.depth(under, way, 25.0));
        let crest = crest + over * (behind - front) / 2.0;
        (broad && crest.y - floor.y > 8.0).then_some(Self {
            crest,
            up: Vec3::Y,
            over,
            thickness: front + behind,
        })
    }

    /// The top of a bar or the edge of a plate, for an author who asks for a hook there.
    pub fn at(prop: &Prop, section: &Section) -> Self {
        let plate = section.width > 3.0 * section.thickness;
        let up = match section.axis.y.abs() > 0.8 {
            _ if plate => {
                let ways = [section.axis, -section.axis, section.wide(), -section.wide()];
                least(ways, |&way| section.edge(prop, section.centre, way) - 40.0 * way.y)
                    .unwrap_or(Vec3::Y)
            }
            true => section.axis.cross(across(section.normal, section.axis)),
            false => across(Vec3::Y, section.axis),
        };
        let over =
            -facing(if plate { section.thin } else { up.cross(section.axis) }, section.normal);
        let crest = section.centre + up * section.edge(prop, section.centre, up);
        Self { crest, up, over, thickness: section.thickness.min(45.0) }
    }
}

/// The normal of an upright face that is large and flat, with nothing like it opposite.
fn back(prop: &Prop) -> Option<Vec3> {
    let count = prop.cloud().count() as f32;
    let share = |way: Vec3| {
        let furthest = prop.cloud().map(|(point, _)| point.dot(way)).fold(f32::MIN, f32::max);
        let flat = prop
            .cloud()
            .filter(|(point, normal)| normal.dot(way) > 0.995 && point.dot(way) > furthest - 2.0);
        flat.count() as f32 / count
    };
    let way = least([Vec3::NEG_Z, Vec3::Z, Vec3::X, Vec3::NEG_X], |&way| -share(way))?;
    (share(way) > 0.14 && share(-way) < 0.3 * share(way)).then_some(way)
}
