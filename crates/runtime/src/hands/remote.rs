//! A pair of hands that shows what another pair did.

use super::Hands;
use crate::{
    Prop,
    hand::{HandState, usable_seconds},
};

/// Takes the place of [`Hands::update`], with the same results and events.
pub fn show_hands(
    hands: &mut Hands,
    seconds: f32,
    states: &[Option<HandState>; 2],
    props: &mut [Prop],
) {
    let grasps = states.each_ref().map(|state| state.as_ref()?.grasp.as_ref());
    // A hand that carries goes first, since the other may be on its prop.
    let first = usize::from(grasps[1].is_some_and(|grasp| grasp.carries));
    for side in [first, 1 - first] {
        let key = grasps[side].map(|grasp| grasp.key);
        let mut prop = props.iter_mut().find(|prop| Some(prop.key()) == key);
        if let Some(prop) = &mut prop {
            prop.follow(&hands.pack);
        }
        hands.hands[side].show(usable_seconds(seconds), states[side].as_ref(), prop);
        hands.arms[side].choice = None;
    }
    // The parts of a prop that this player has let go of spring back here, as nobody else moves them.
    let seconds = usable_seconds(seconds);
    for prop in props.iter_mut() {
        let is_held = grasps.iter().flatten().any(|grasp| grasp.key == prop.key());
        if !is_held {
            hands.settle_parts(seconds, prop);
        }
    }
    hands.age_releases(seconds);
    hands.report(props);
    hands.report_detents(props);
}
