//! Finds a side from which a prop does not hide the hand on it.

use glam::{Quat, Vec2, Vec3};
use gripwright_model::Soup;
use gripwright_runtime::{Side, internal::reflection};

const SAMPLES: usize = 48;
/// A view that shows this share of the skin is good enough.
const ENOUGH: f32 = 0.55;
/// Degrees about the vertical from the wanted view, in the order in which they are tried.
const TURNS: [f32; 8] = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0];

/// The first direction round from `wanted` that shows enough of `skin`, or else the best. A left hand
/// goes round the other way, so that mirror images get mirrored views.
pub(crate) fn clearest_view(skin: &[Vec3], prop: &Soup, wanted: Vec3, side: Side) -> Vec3 {
    let samples: Vec<Vec3> =
        skin.iter().copied().step_by(skin.len().div_ceil(SAMPLES).max(1)).collect();
    let mut best = (-1.0, wanted);
    for degrees in TURNS {
        let direction = Quat::from_rotation_y(degrees.to_radians() * reflection(side).x) * wanted;
        let share = visible_share(&samples, prop, direction);
        if share >= ENOUGH {
            return direction;
        }
        if share > best.0 {
            best = (share, direction);
        }
    }
    best.1
}

fn visible_share(samples: &[Vec3], prop: &Soup, towards_camera: Vec3) -> f32 {
    let view_from_world = Quat::from_rotation_arc(towards_camera, Vec3::Z);
    let mut visible: Vec<Vec3> = samples.iter().map(|&point| view_from_world * point).collect();
    let (min, max) = visible
        .iter()
        .fold((Vec3::MAX, Vec3::MIN), |(min, max), &point| (min.min(point), max.max(point)));
    let seen: Vec<Vec3> = prop.positions.iter().map(|&point| view_from_world * point).collect();
    for triangle in &prop.triangles {
        let [a, b, c] = triangle.map(|index| seen[index as usize]);
        if a.max(b).max(c).cmpgt(min).all()
            && a.min(b).min(c).truncate().cmplt(max.truncate()).all()
        {
            visible.retain(|&point| !covers([a, b, c], point));
        }
    }
    visible.len() as f32 / samples.len().max(1) as f32
}

/// Whether a triangle lies between a point and a camera far along +Z.
fn covers(corners: [Vec3; 3], point: Vec3) -> bool {
    let [a, b, c]: [Vec2; 3] = corners.map(|corner| (corner - point).truncate());
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let weights = areas / areas.element_sum();
    weights.cmpge(Vec3::ZERO).all() && weights.dot(corners.map(|corner| corner.z).into()) > point.z
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_in_the_way_turns_the_view_until_the_hand_shows() {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (0.0, 1.0)].map(|(x, y)| Vec3::new(x, y, 0.1));
        let wall = Soup { positions: corners.into(), triangles: vec![[0, 1, 2]] };
        let skin = [Vec3::ZERO, Vec3::X * 0.01];
        assert_eq!(clearest_view(&skin, &wall, Vec3::NEG_Z, Side::Right), Vec3::NEG_Z);
        assert!(clearest_view(&skin, &wall, Vec3::Z, Side::Right).abs_diff_eq(Vec3::X, 1e-5));
        assert!(clearest_view(&skin, &wall, Vec3::Z, Side::Left).abs_diff_eq(Vec3::NEG_X, 1e-5));
    }
}
