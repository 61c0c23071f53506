//! A thousand grips of every kind, and hands among them. The benchmark uses them too.

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};
use gripwright_runtime::{
    Id, Pack, Prop, Side,
    internal::{GrabQuery, GripEntry, PackData, PropEntry, Rigid, Surface, SurfaceShape},
};

use crate::fixture::{data, hold, load, place, random_pose, vector};

pub const GRIPS: usize = 1000;

/// Half of the grips have one place. The rest have each of the five surfaces in turn.
fn surface(index: usize, centre: Vec3, random: &mut Rng) -> Option<Surface> {
    let at = centre + vector(random) * 0.01;
    let axes = place(random).rotation;
    let form = match index % 10 {
        1 => SurfaceShape::Line([-0.1, 0.1].map(|z| at + axes * Vec3::Z * z)),
        3 => {
            let point = |step: f32| at + axes * Vec3::new(0.01 * step * step, 0.0, 0.05 * step);
            SurfaceShape::Curve {
                points: [-2.0, -1.0, 0.0, 1.0, 2.0].map(point).into(),
                closed: false,
            }
        }
        5 => SurfaceShape::Axis { origin: at, direction: axes * Vec3::Z },
        7 => SurfaceShape::Sphere { centre: at, swing: 120.0 },
        9 => {
            let prop_from_box = Rigid::new(at - axes * Vec3::X * 0.08, axes);
            SurfaceShape::Box { prop_from_box, size: Vec2::new(0.16, 0.22), margin: 0.02 }
        }
        _ => return None,
    };
    Some(Surface { form, turn: [-90.0, 90.0], slides: false })
}

/// A pack of `GRIPS` different grips on `count` props of about this half size.
pub fn pack(count: usize, size: Vec3, random: &mut Rng) -> Pack {
    let shape = hold(random_pose(random), Rigid::IDENTITY);
    let mut props: Vec<PropEntry> = (0..count as u32)
        .map(|id| PropEntry::new(Id(100 + id), &id.to_string(), Vec::new()))
        .collect();
    for index in 0..GRIPS {
        let mut right = shape;
        right.prop_from_palm = Rigid::new(vector(random) * size, place(random).rotation);
        let sides = [Some(right.mirrored(Vec3::X, 0.0)), Some(right)];
        let mut grip = GripEntry::new(Id(2000 + index as u32), &index.to_string(), sides);
        let own = surface(index, right.centre(Side::Right), random);
        grip.surfaces = [own.as_ref().map(|surface| surface.mirrored(Vec3::X, 0.0)), own];
        grip.grab_settings.priority = i8::from(index % 7 == 0);
        props[index * count / GRIPS].grips.push(grip);
    }
    load(&PackData { props, ..data() })
}

/// Each prop of such a pack, somewhere in the box whose half size `space` gives for its index.
pub fn scattered(
    pack: &Pack,
    count: usize,
    space: impl Fn(usize) -> Vec3,
    random: &mut Rng,
) -> Vec<Prop> {
    let placed = |index: usize| {
        let mut prop = Prop::new(pack, &index.to_string(), index as u64).expect("a listed prop");
        let rotation = if count > 1 { place(random).rotation } else { Quat::IDENTITY };
        let world_from_prop = Rigid::new(vector(random) * space(index), rotation);
        prop.set_world_from_prop(world_from_prop.matrix().to_cols_array());
        prop
    };
    (0..count).map(placed).collect()
}

/// A right hand that is turned and aimed any way.
pub fn query(position: Vec3, random: &mut Rng) -> GrabQuery {
    let world_from_palm = Rigid::new(position, place(random).rotation);
    GrabQuery {
        side: Side::Right,
        world_from_palm,
        fist: world_from_palm * Vec3::new(0.0, -0.035, -0.01),
        world_from_aim: Some(world_from_palm),
        previous: None,
        shared: None,
    }
}
