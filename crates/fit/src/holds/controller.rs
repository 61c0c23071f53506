//! A short handle with a trigger at its front, and controls for the thumb on its top.

use glam::Vec3;

use super::{Hold, HoldStyle, Term, Terms, bar, excess};
use crate::{
    features::{PropFeatures, Section, Trigger},
    geometry::{across, least, mean, ring},
    space::Prop,
};

const LENGTHS: std::ops::Range<f32> = 80.0..260.0;
/// How many surface points are tried as the handle's end, and how many samples judge the way to each.
const ENDS: usize = 300;
const SAMPLES: usize = 12;
/// The handle is centred at these distances from its end.
const STATIONS: [f32; 2] = [18.0, 55.0];
// A handle that fills the hand.
const MIN_THICKNESS: f32 = 20.0;
const MAX_WIDTH: f32 = 50.0;
/// From the middle of the fist to the trigger, along the handle.
const TRIGGER_RISE: f32 = 42.0;

/// For a prop that is known to be a controller. Its shape alone does not tell it from a small tool.
pub(super) fn find(prop: &Prop, features: &PropFeatures) -> Option<Hold> {
    let hints = prop.hints();
    if !LENGTHS.contains(&features.length) {
        return None;
    }
    let head = mean(hints.trigger.into_iter().chain(hints.thumb_control)).unwrap_or(prop.centroid);
    let section = handle_below(prop, features, head)?;
    let odd_girth = excess(MIN_THICKNESS, section.thickness) + excess(section.width, MAX_WIDTH);
    let terms = Terms::of(Term::Controller).with(Term::OddControllerGirth, odd_girth);
    let thumb = section.axis;
    let ahead = match (hints.trigger, hints.thumb_control) {
        (Some(trigger), Some(control)) => trigger - control,
        (Some(trigger), None) => trigger - section.centre,
        (None, Some(control)) => section.centre - control,
        // A head leans forward, over the trigger.
        (None, None) => prop.centroid - section.centre,
    };
    let ahead = across(ahead, thumb);

    let face =
        |inside: Vec3, way: Vec3| prop.exit(inside, way, MAX_WIDTH).map_or(inside, |hit| hit.point);
    let top = section.centre + thumb * TRIGGER_RISE;
    let point = face(hints.trigger.unwrap_or(top), ahead);
    let control = face(hints.thumb_control.unwrap_or(top), (thumb * 0.5 - ahead).normalize());
    let handle = section;
    let trigger = Trigger {
        handle,
        forward: ahead,
        point,
        normal: ahead,
        guarded: false,
        evident: true,
        cost: 0.0,
    };
    Some(Hold { handle, ahead: Some(ahead), style: HoldStyle::Controller(trigger, control), terms })
}

/// The handle is the longest straight way through the material from the head. A ring has none.
fn handle_below(prop: &Prop, features: &PropFeatures, head: Vec3) -> Option<Section> {
    let way_through = |end: &Vec3| {
        let samples =
            (0..SAMPLES).map(|sample| head.lerp(*end, (sample as f32 + 0.5) / SAMPLES as f32));
        let share = samples.filter(|&point| prop.contains(point)).count() as f32 / SAMPLES as f32;
        -share * share * head.distance(*end)
    };
    let end = least(features.sample(ENDS).map(|(point, _)| point), way_through)?;
    let mut axis = (head - end).try_normalize()?;
    let mut stations = STATIONS.map(|distance| end + axis * distance);
    let outline = |centre: Vec3, axis| {
        ring(axis, 12).map(move |way| way * prop.depth(centre, way, MAX_WIDTH / 2.0))
    };
    for _ in 0..3 {
        for station in &mut stations {
            *station += mean(outline(*station, axis))?;
        }
        axis = (stations[1] - stations[0]).try_normalize()?;
    }
    let centre = stations[0].lerp(stations[1], 0.75);
    let chord = |way: Vec3| {
        prop.depth(centre, way, 2.0 * MAX_WIDTH) + prop.depth(centre, -way, 2.0 * MAX_WIDTH)
    };
    let thin = least(ring(axis, 12), |&way| chord(way))?;
    Some(bar(centre, axis, thin, [chord(thin), chord(axis.cross(thin))]))
}
