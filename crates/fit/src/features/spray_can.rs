//! A can with a button on top, and a nozzle in the button's side.

use glam::Vec3;

use super::lathe::{Lathe, radius};
use crate::geometry::{least, ring};
use crate::space::Prop;

/// In work units.
const BODY_RADII: std::ops::Range<f32> = 16.0..45.0;
/// How far below the top a nozzle is looked for, in work units.
const BUTTON_HEIGHT: usize = 20;
/// Rays round the button at each height.
const SPOKES: usize = 120;
/// A nozzle is narrower than this many spokes to either side.
const HALF_WIDTH: usize = 9;
/// A nozzle stands out or is sunk by at least this, in work units.
const MIN_RELIEF: f32 = 0.8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SprayCan {
    /// Out of the nozzle.
    pub forward: Vec3,
    pub up: Vec3,
}

impl SprayCan {
    pub fn find(prop: &Prop, lathe: &Lathe) -> Option<Self> {
        [&lathe.reversed(), lathe].into_iter().find_map(|lathe| Self::upright(prop, lathe))
    }

    pub fn reflected(self, reflection: Vec3) -> Self {
        Self { forward: self.forward * reflection, up: self.up * reflection }
    }

    fn upright(prop: &Prop, lathe: &Lathe) -> Option<Self> {
        let body = lathe.radii_between(0.05, 0.75);
        let body_radius = body[body.len() / 2];
        let is_can = BODY_RADII.contains(&body_radius) && body[0] > 0.9 * body_radius;
        if !is_can || lathe.radii_between(0.95, 1.0)[1] > 0.6 * body_radius {
            return None;
        }
        let centres = (1..BUTTON_HEIGHT).map(|depth| lathe.end() - lathe.axis * depth as f32);
        let marks = centres.filter_map(|centre| nozzle(prop, centre, lathe.axis, body_radius));
        let marks: Vec<Vec3> = marks.collect();
        let strongest = least(&marks, |mark| -mark.length())?.normalize();
        let agreeing = marks.iter().filter(|mark| mark.normalize().dot(strongest) > 0.9);
        let agreeing: Vec<Vec3> = agreeing.copied().collect();
        let forward = agreeing.iter().sum::<Vec3>().normalize();
        (agreeing.len() >= 2).then_some(Self { forward, up: lathe.axis })
    }
}

/// The direction of a slice's one narrow bump or dent, with its size as the length. A knurled cap
/// has many alike, and so has none.
fn nozzle(prop: &Prop, centre: Vec3, up: Vec3, reach: f32) -> Option<Vec3> {
    let ways: Vec<Vec3> = ring(up, SPOKES).collect();
    let radii: Vec<f32> = ways.iter().map(|&way| radius(prop, centre, way, reach)).collect();
    let relief = |spoke: usize| {
        let [before, after] = [SPOKES - HALF_WIDTH, HALF_WIDTH]
            .map(|offset| radii[spoke] - radii[(spoke + offset) % SPOKES]);
        if before * after > 0.0 { before.abs().min(after.abs()) } else { 0.0 }
    };
    let peak = least(0..SPOKES, |&spoke| -relief(spoke))?;
    let marked = (0..SPOKES).filter(|&spoke| relief(spoke) > 0.4 * relief(peak));
    let is_alone = marked.clone().all(|spoke| ways[spoke].dot(ways[peak]) > 0.8);
    let mark = marked.map(|spoke| ways[spoke] * relief(spoke)).sum();
    (relief(peak) > MIN_RELIEF && is_alone).then_some(mark)
}
