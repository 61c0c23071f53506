//! The parts of the props that a player holds, or has just let go of.

use super::{Event, Hands};
use crate::{Prop, smoothing};

/// The first of the events' places that are for detents.
const DETENT_EVENTS: usize = 4;

impl Hands {
    /// Only the player who last held a prop lets its parts spring back, so that several can share props.
    pub(super) fn move_parts(&mut self, seconds: f32, props: &mut [Prop]) {
        let held = self.arms.map(|arm| arm.index);
        for (index, prop) in props.iter_mut().enumerate() {
            if held.contains(&Some(index)) {
                let holders = self.hands.iter().zip(held).filter(|(_, held)| *held == Some(index));
                let entries = &prop.pack.prop_at(prop.index).parts;
                prop.parts.follow(
                    entries,
                    seconds,
                    holders.flat_map(|(hand, _)| hand.part_targets()),
                );
            } else {
                self.settle_parts(seconds, prop);
            }
        }
        self.age_releases(seconds);
    }

    /// For a prop that this player does not hold.
    pub(super) fn settle_parts(&mut self, seconds: f32, prop: &mut Prop) {
        if prop.parts.is_still() {
            return;
        }
        let key = prop.key();
        let Some((_, left)) =
            self.let_go.iter_mut().find(|(other, left)| *left > 0.0 && *other == key)
        else {
            return;
        };
        prop.parts.follow(&prop.pack.prop_at(prop.index).parts, seconds, core::iter::empty());
        if prop.parts.is_settling() {
            *left = seconds + 2.0 * smoothing::TRAVEL;
        }
    }

    pub(super) fn age_releases(&mut self, seconds: f32) {
        for (_, left) in &mut self.let_go {
            *left -= seconds;
        }
    }

    /// Those that find no room wait for the next update.
    pub(super) fn report_detents(&mut self, props: &mut [Prop]) {
        let held = self.arms.iter().filter_map(|arm| Some(arm.reported?.0));
        let released = self.let_go.iter().filter(|(_, left)| *left > 0.0).map(|(key, _)| *key);
        let mut room = self.events[DETENT_EVENTS..].iter_mut().peekable();
        for key in held.chain(released) {
            let Some(prop) = props.iter_mut().find(|prop| prop.key() == key) else { continue };
            while let Some(event) = room.peek_mut()
                && let Some((part, detent)) =
                    prop.parts.next_detent(&prop.pack.prop_at(prop.index).parts)
            {
                **event = Some(Event::Detent { prop: key, part, detent });
                room.next();
            }
        }
    }
}
