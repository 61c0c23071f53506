//! A prop that the first hand holds by a pistol grip or a stock: a gun, a drill or a spray.

use glam::Vec3;

use super::first_hand::FirstHand;
use crate::geometry::{across, eigen, facing, least, mean, outer, turn};
use crate::space::Prop;

/// A body reaches at least this far ahead of the fist. Work units.
const MIN_REACH: f32 = 55.0;
/// A gun with a stock reaches this far ahead of the fist. Work units.
const MIN_STOCKED_REACH: f32 = 300.0;
/// A stock is further behind the fist than this, and taller than this, unlike a shaft. Work units.
const MIN_STOCK_SIZE: [f32; 2] = [120.0, 60.0];
/// The cosine of the narrowest angle between a pistol grip and its barrel.
const MAX_GRIP_ALIGNMENT: f32 = 0.72;
/// The same for a grip with a finger on its trigger.
const MAX_RAKED_ALIGNMENT: f32 = 0.94;
/// Most of a gun is within this distance of its middle plane, unlike a jug. Work units.
const MAX_HALF_WIDTH: f32 = 45.0;
/// How far the barrel may be from the long axis of what is ahead of the hand. Degrees.
const MAX_BARREL_PITCH: i8 = 24;

/// In work space. The supporting arm comes from the right.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gun {
    /// The middle of the grip.
    pub origin: Vec3,
    pub forward: Vec3,
    pub up: Vec3,
    pub right: Vec3,
    /// How far the muzzle is ahead of the origin.
    pub reach: f32,
    pub has_stock: bool,
}

impl Gun {
    /// `aim` is forward and up in prop space. Pans and torches have one too.
    pub fn read(prop: &Prop, first: &FirstHand, aim: Option<(Vec3, Vec3)>) -> Option<Self> {
        let given = aim.and_then(|(forward, up)| {
            let forward = prop.direction_in_work(forward).try_normalize()?;
            let up = prop.direction_in_work(up).reject_from_normalized(forward).try_normalize()?;
            Some((forward, up))
        });
        let (forward, up) = given.or_else(|| estimate_aim(prop, first))?;
        let right = forward.cross(up);
        let origin = first.handle.map_or(first.fist, |handle| handle.centre);
        let offsets: Vec<Vec3> = prop.cloud().map(|(point, _)| point - origin).collect();
        let reach = |way: Vec3| offsets.iter().map(|offset| offset.dot(way)).fold(0.0, f32::max);
        let butt = offsets.iter().filter(|offset| -offset.dot(forward) > MIN_STOCK_SIZE[0]);
        let heights = butt.map(|offset| offset.dot(up));
        let butt_height =
            heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
        let has_stock = reach(forward) > MIN_STOCKED_REACH && butt_height > MIN_STOCK_SIZE[1];

        let alignment = first.axis.dot(forward).abs();
        let slim = offsets.iter().filter(|offset| offset.dot(right).abs() < MAX_HALF_WIDTH);
        let is_slim = 3 * slim.count() > 2 * offsets.len();
        let by_grip = first.handle.is_some()
            && is_slim
            && alignment < MAX_GRIP_ALIGNMENT
            && (given.is_some() || reach(forward) > 1.3 * reach(up).max(reach(-up)));
        // A finger also stands off a shaft where the shaft widens, but that is in line with its head.
        let by_trigger = first.has_trigger_finger
            && (alignment < MAX_RAKED_ALIGNMENT || has_stock)
            && (given.is_some() || is_slim && reach(forward) > 0.6 * reach(up));
        let by_stock = given.is_some() && has_stock;
        let is_gun = reach(forward) > MIN_REACH && (by_grip || by_trigger || by_stock);
        is_gun.then(|| Self { origin, forward, up, right, reach: reach(forward), has_stock })
    }

    /// The point that is this far to the right of the origin, above it and ahead of it.
    pub fn point(&self, right: f32, up: f32, forward: f32) -> Vec3 {
        self.origin + self.right * right + self.up * up + self.forward * forward
    }
}

/// The forward and up of whatever is ahead of the first hand, were it a barrel.
fn estimate_aim(prop: &Prop, first: &FirstHand) -> Option<(Vec3, Vec3)> {
    let pointing = (first.ahead() + 0.5 * first.axis).normalize_or_zero();
    let ahead: Vec<(Vec3, Vec3)> =
        prop.cloud().filter(|(point, _)| (*point - first.fist).dot(pointing) > 25.0).collect();
    let points = ahead.iter().map(|(point, _)| *point);
    let middle = mean(points.clone())?;
    let [(_, longest), ..] = eigen(points.map(|point| outer(point - middle)).sum());
    let longest = facing(longest, middle - first.fist);

    // The plane of the grip and the barrel: the whole prop's, if that agrees with the palm.
    let [.., (_, thinnest)] =
        eigen(prop.cloud().map(|(point, _)| outer(point - prop.centroid)).sum());
    let fits_palm = thinnest.dot(first.back()).abs() > 0.6 && thinnest.dot(first.axis).abs() < 0.35;
    let lateral = if fits_palm { thinnest } else { (middle - first.fist).cross(first.axis) };
    let right = facing(lateral.try_normalize()?, -first.back());

    // Most of a barrel's faces are parallel to it, which a magazine's weight does not change.
    let parallel_faces = |forward: &Vec3| -> f32 {
        let slopes = ahead.iter().map(|(_, normal)| normal.dot(*forward).abs());
        slopes.map(|slope| (1.0 - slope / 0.08).max(0.0)).sum()
    };
    let pitches = (-MAX_BARREL_PITCH..=MAX_BARREL_PITCH).map(f32::from);
    let forwards = pitches.map(|pitch| turn(right, pitch) * across(longest, right));
    let forward = least(forwards, |forward| -parallel_faces(forward))?;
    Some((forward, right.cross(forward)))
}
