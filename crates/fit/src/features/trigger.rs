//! A short handle under a body that reaches out to one side, as on a pistol or a drill.

use glam::Vec3;

use super::Section;
use super::loop_handle::is_hole;
use crate::geometry::{across, eigen, facing, least, mean, outer};
use crate::space::Prop;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Trigger {
    /// The handle, with its axis towards the body.
    pub handle: Section,
    /// Square to the handle, on the muzzle's side.
    pub forward: Vec3,
    /// The trigger's face, or the front of the handle just under the body.
    pub point: Vec3,
    /// The way that the face looks.
    pub normal: Vec3,
    /// Whether a guard was found round it.
    pub guarded: bool,
    /// Whether the shape by itself says that this is a pistol grip.
    pub evident: bool,
    /// Zero for a grip that is square to a barrel which is the prop's longest side. Other bars of a
    /// gun have the guard beside them too, and have more.
    pub cost: f32,
}

impl Trigger {
    pub fn find(prop: &Prop, section: &Section) -> Option<Self> {
        if section.hollow || !(18.0..60.0).contains(&section.thickness) || section.width > 85.0 {
            return None;
        }
        let both = [*section, section.reversed()]
            .into_iter()
            .filter_map(|handle| Self::above(prop, handle));
        least(both, |gun| {
            -f32::from(2 * u8::from(gun.guarded) + u8::from(gun.evident)) + 0.5 * gun.cost
                - 0.2 * gun.handle.axis.y
        })
    }

    pub fn reflected(self, by: Vec3) -> Self {
        let [forward, point, normal] =
            [self.forward, self.point, self.normal].map(|vector| vector * by);
        Self { handle: self.handle.reflected(by), forward, point, normal, ..self }
    }

    /// Where a trigger would be on a handle that shows none.
    pub fn imagined(section: &Section) -> Self {
        let handle = if section.axis.y < 0.0 { section.reversed() } else { *section };
        let forward = handle.axis.cross(across(handle.normal, handle.axis));
        let point = handle.centre + handle.axis * 32.0 + forward * handle.width.min(60.0) / 2.0;
        Self { handle, forward, point, normal: forward, guarded: false, evident: false, cost: 1.0 }
    }

    fn above(prop: &Prop, mut handle: Section) -> Option<Self> {
        let offsets = prop.cloud().map(|(point, _)| point - handle.centre);
        let whole: Vec<Vec3> = offsets.filter(|offset| offset.length() < 450.0).collect();
        let body: Vec<Vec3> = whole
            .iter()
            .copied()
            .filter(|offset| offset.dot(handle.axis) > handle.run[1].min(30.0))
            .collect();
        let middle = mean(body.iter().copied())?;
        // The whole prop gives the plane of a thin guard more truly than the handle's section does.
        let [.., through] = principal_axes(&whole)?;
        let in_plane = through.dot(handle.axis).abs() < 0.25;
        let through =
            if in_plane { through } else { handle.axis.cross(across(middle, handle.axis)) };
        handle.axis = across(handle.axis, through);
        let forward = facing(through.cross(handle.axis), middle);
        // A handle is raked, so the barrel is not square to it.
        let [longest, ..] = principal_axes(&body)?;
        let barrel = Some(facing(across(longest, through), forward))
            .filter(|barrel| barrel.dot(forward) > 0.25);
        let normal = barrel.unwrap_or(forward);

        let ahead = reach(&body, normal);
        let slim = reach(&body, through).max(reach(&body, -through)) < 0.45 * ahead;
        let straight = handle.ends[0] > 0.8 * handle.run[0];
        let gun_like = in_plane
            && straight
            && barrel.is_some()
            && slim
            && ahead > 75.0
            && handle.run[0] + handle.run[1] > 35.0;
        let hole = gun_like.then(|| guard(prop, &handle, forward)).flatten();
        let point =
            prop.cast(hole.or_else(|| under_body(prop, &handle, forward))?, -normal, 70.0)?.point;
        let short =
            (35.0..135.0).contains(&((point - handle.centre).dot(handle.axis) + handle.run[0]));
        // A barrel with the guard under it looks like a handle too, but it is the longer of the two.
        let length = |way: Vec3| reach(&whole, way) + reach(&whole, -way);

        let rifle = ahead > 300.0;
        let long = length(normal) > 1.2 * length(normal.cross(through))
            && (rifle || length(forward) > 0.8 * length(handle.axis));
        // An axe reaches out too, but from the end of a long shaft.
        let stub = ahead > 1.3 * reach(&body, -normal) && handle.ends[0] < 120.0;
        // A hammer that lies with its head upright is no pistol: the head stands far above the shaft.
        let muzzle: Vec<Vec3> =
            body.iter().copied().filter(|offset| offset.dot(normal) > 0.5 * ahead).collect();
        let stub = stub && reach(&body, Vec3::Y) < reach(&muzzle, Vec3::Y) + 24.0;
        let evident = gun_like
            && short
            && (hole.is_some() && long || stub && handle.axis.y > 0.8 && normal.y.abs() < 0.2);
        let lopsided = (handle.run[0] - handle.run[1]).abs() / 400.0;
        let cost = (length(handle.axis) / length(forward) - normal.dot(forward)).clamp(0.0, 1.0)
            + lopsided;
        Some(Self {
            handle,
            forward,
            point,
            normal,
            guarded: hole.is_some() && evident,
            evident,
            cost,
        })
    }
}

/// The longest first.
fn principal_axes(points: &[Vec3]) -> Option<[Vec3; 3]> {
    let middle = mean(points.iter().copied())?;
    Some(eigen(points.iter().map(|point| outer(*point - middle)).sum()).map(|(_, axis)| axis))
}

fn reach(offsets: &[Vec3], way: Vec3) -> f32 {
    offsets.iter().map(|offset| offset.dot(way)).fold(0.0, f32::max)
}

/// Where an index finger has room in front of the handle, just under the body.
fn under_body(prop: &Prop, handle: &Section, forward: Vec3) -> Option<Vec3> {
    let clear = handle.centre + forward * (handle.width / 2.0 + 22.0);
    let under = prop.cast(clear, handle.axis, 110.0).map_or(handle.run[1], |hit| hit.distance);
    Some(clear + handle.axis * (under - 13.0)).filter(|&point| !prop.contains(point))
}

/// The roomiest point of a hole in front of the handle.
fn guard(prop: &Prop, handle: &Section, forward: Vec3) -> Option<Vec3> {
    const STEP: f32 = 5.0;
    let front = handle.centre + forward * handle.width / 2.0;
    let grid = (1..14).flat_map(|ahead| (-4..20).map(move |up| (ahead as f32, up as f32)));
    let points = grid.map(|(ahead, up)| front + (forward * ahead + handle.axis * up) * STEP);
    let through = forward.cross(handle.axis);
    let holes = points.filter(|&point| is_hole(prop, point, through) && !prop.contains(point));
    let roomy = holes
        .filter_map(|point| Some((point, prop.closest(point, 0.1)?.distance)))
        .filter(|(_, room)| (6.5..24.0).contains(room));
    least(roomy, |(point, room)| 0.04 * point.distance(front) - room).map(|(point, _)| point)
}
