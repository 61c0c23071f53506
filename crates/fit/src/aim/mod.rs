//! Which way a held prop points, and how far the hand must turn for it to follow a controller.

mod form;
mod pointing;

use glam::Vec3;
use gripwright_runtime::Finger;

use crate::body::{HandConfig, SolverHand};
use crate::geometry::mean;
use crate::space::Prop;
pub(crate) use form::Form;
pub(crate) use pointing::Pointing;

/// The directions of a prop that follow a controller's aim pose: its −Z and its +Y. They are
/// perpendicular unit vectors in prop space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FoundAim {
    pub forward: Vec3,
    pub up: Vec3,
}

/// The aim of a prop in this hand, in work space.
pub(crate) fn find(body: &SolverHand, prop: &Prop, config: &HandConfig) -> Option<FoundAim> {
    let form = prop.form()?;
    let pointing = form.pointing(fist(body, config)?)?;
    let work_from_palm = config.work_from_palm.rotation;
    let within_reach = pointing.turn_degrees(work_from_palm) < form.max_turn_degrees();
    within_reach.then(|| pointing.aim(work_from_palm))
}

/// Half way from the knuckles to the fingertips.
pub(crate) fn fist(body: &SolverHand, config: &HandConfig) -> Option<Vec3> {
    let frames = body.frames(config);
    let knuckle = |finger: Finger| frames.work_from_joint[finger.phalanges()[0] as usize].position;
    let knuckles = mean(body.fingers().map(knuckle))?;
    let tips = Finger::ALL.into_iter().filter_map(|finger| body.tip(finger));
    let tips = mean(tips.map(|tip| frames.centre(tip)))?;
    Some(knuckles.midpoint(tips))
}
