//! Tells the game of grabs and releases.

use bevy::prelude::*;
use gripwright_runtime::{Id, Velocity};

use crate::{
    Held,
    players::Players,
    props::Props,
    tree::{Tree, affine_of},
};

/// A hand took a grip on a prop. Keep the game's physics off the prop from now on, unless it is
/// [`Physical`](crate::Physical). On a prop's shape the grip is [`Id::NONE`], and has no name.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grabbed {
    /// The [`Grabbable`](crate::Grabbable) entity, which is the event's target.
    #[event_target]
    pub prop: Entity,
    /// The [`Hand`](crate::Hand) entity.
    pub hand: Entity,
    /// The grip's id.
    pub grip: Id,
    /// The grip's name among its prop's grips.
    pub grip_name: String,
}

/// A hand left a grip. Every [`Grabbed`] is followed by one, also when the prop or the hand has been
/// despawned. Releases come before the grabs of the same frame.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Released {
    /// The [`Grabbable`](crate::Grabbable) entity, which is the event's target.
    #[event_target]
    pub prop: Entity,
    /// The [`Hand`](crate::Hand) entity.
    pub hand: Entity,
    /// The grip's id.
    pub grip: Id,
    /// The grip's name among its prop's grips.
    pub grip_name: String,
    /// How the prop flies on. `None` if it is fixed, despawned, taken away, or still in a hand.
    pub throw: Option<Throw>,
}

/// A hand or a spring moved a prop's part into another detent.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detent {
    /// The [`Grabbable`](crate::Grabbable) entity, which is the event's target.
    #[event_target]
    pub prop: Entity,
    /// The name of the part's node.
    pub node: String,
    /// Counted from the one at rest.
    pub detent: i32,
}

/// How a prop was moving when it was let go, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Throw {
    /// Of the entity's origin, in metres a second. Its centre of mass, `r` from there, has
    /// `linear + angular.cross(r)`.
    pub linear: Vec3,
    /// The axis times the radians a second.
    pub angular: Vec3,
}

/// A hold that the game has been told of.
pub(crate) struct ReportedHold {
    grabbed: Grabbed,
    is_fixed: bool,
}

/// Goes by what each hand holds, since the runtime's events know nothing of other players, or of hands
/// that are gone.
pub(crate) fn report(
    mut commands: Commands,
    mut players: ResMut<Players>,
    props: Res<Props>,
    tree: Tree,
    mut told: Local<Vec<ReportedHold>>,
) {
    let taken = std::mem::take(&mut players.taken);
    let holds = || {
        players.bound().filter_map(|(seat, hands)| {
            let side = seat.setup.side;
            Some((seat.entity, props.entity_of(hands.held(side)?), hands.hand(side).held()?))
        })
    };
    let hold_of = |told: &ReportedHold| (told.grabbed.hand, told.grabbed.prop, told.grabbed.grip);
    for told in told.iter_mut() {
        told.is_fixed = props.get(told.grabbed.prop).map_or(told.is_fixed, |prop| prop.is_fixed());
    }

    while let Some(index) = told.iter().position(|told| holds().all(|hold| hold != hold_of(told))) {
        let ReportedHold { grabbed: Grabbed { prop, hand, grip, grip_name }, is_fixed } =
            told.remove(index);
        let is_loose = tree.contains(prop)
            && holds().all(|(_, held, _)| held != prop)
            && told.iter().all(|other| other.grabbed.prop != prop);
        if is_loose {
            commands.entity(prop).try_remove::<Held>();
        }
        let throw = (is_loose && !is_fixed && !taken.contains(&prop))
            .then(|| throw(&players, &props, &tree, prop));
        commands.trigger(Released {
            prop,
            hand,
            grip,
            grip_name,
            throw: throw.map(Option::unwrap_or_default),
        });
    }

    for hold @ (hand, prop, grip) in holds() {
        if told.iter().all(|told| hold_of(told) != hold) {
            let outgoing =
                props.get(prop).and_then(|prop| prop.grips().find(|other| other.id() == grip));
            let grabbed = Grabbed {
                prop,
                hand,
                grip,
                grip_name: outgoing.map_or("", |grip| grip.name()).into(),
            };
            commands.entity(prop).try_insert(Held);
            commands.trigger(grabbed.clone());
            told.push(ReportedHold { grabbed, is_fixed: props.is_fixed(prop) });
        }
    }
}

fn throw(players: &Players, props: &Props, tree: &Tree, entity: Entity) -> Option<Throw> {
    let &(_, Velocity { linear, angular, .. }) =
        players.throws.iter().find(|throw| throw.0 == entity)?;
    let origin = affine_of(props.get(entity)?.world_from_prop()).translation;
    let angular = Vec3::from(angular);
    let arm = tree.within(None, entity).translation - origin;
    Some(Throw { linear: Vec3::from(linear) + angular.cross(arm.into()), angular })
}
