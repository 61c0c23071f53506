//! Pairs hands into players, and plays them among the props.

use bevy::prelude::*;
use gripwright_runtime::{Event, Hands, Input, Side, Velocity};

use crate::{
    Detent, Hand, HandInput, HandState, RemoteFrame, pack::Playing, props::Props, rigging::Models,
    seat::Seat, tree::Tree,
};

/// The hands under one parent.
pub(crate) struct Player {
    parent: Option<Entity>,
    seats: [Option<Seat>; 2],
    /// `None` until one of them is bound.
    hands: Option<Hands>,
}

#[derive(Resource, Default)]
pub(crate) struct Players {
    all: Vec<Player>,
    /// The props that were let go in this frame, and how each one's origin moved.
    pub throws: Vec<(Entity, Velocity)>,
    /// Those that the game has taken away since the last report.
    pub taken: Vec<Entity>,
}

impl Player {
    fn let_go(&mut self, key: u64) {
        let Some(hands) = &mut self.hands else { return };
        for side in Side::ALL {
            if hands.held(side) == Some(key) {
                hands.hand_mut(side).release();
            }
        }
    }
}

impl Players {
    /// Each hand that has been bound, with the pair that it is in.
    pub fn bound(&self) -> impl Iterator<Item = (&Seat, &Hands)> {
        self.all.iter().flat_map(|player| {
            let seats = player.seats.iter().flatten().filter(|seat| seat.was_bound());
            seats.filter_map(|seat| Some((seat, player.hands.as_ref()?)))
        })
    }

    pub fn take_away(&mut self, prop: Entity, key: u64) -> bool {
        let was_held = self
            .all
            .iter_mut()
            .flat_map(|player| &mut player.hands)
            .fold(false, |held, hands| hands.take_away(key) | held);
        self.taken.extend(was_held.then_some(prop));
        was_held
    }

    pub fn hands_mut(&mut self, hand: Entity) -> Option<&mut Hands> {
        self.all
            .iter_mut()
            .find(|player| player.seats.iter().flatten().any(|seat| seat.entity == hand))?
            .hands
            .as_mut()
    }

    fn add(&mut self, parent: Option<Entity>, seat: Seat) {
        let side = seat.setup.side as usize;
        let has_room = |player: &Player| player.parent == parent && player.seats[side].is_none();
        let index = self.all.iter().position(has_room).unwrap_or_else(|| {
            self.all.push(Player { parent, seats: [None, None], hands: None });
            self.all.len() - 1
        });
        self.all[index].seats[side] = Some(seat);
    }

    fn has(&self, entity: Entity) -> bool {
        self.all.iter().flat_map(|player| &player.seats).flatten().any(|seat| seat.entity == entity)
    }
}

/// Follows the hands that come, go and change, reads their input, and binds them.
pub(crate) fn seat(
    mut players: ResMut<Players>,
    mut models: Models,
    mut entities: Query<(Entity, &Hand, &HandInput, &mut HandState)>,
    pack: Res<Playing>,
    props: Res<Props>,
) {
    players.all.retain(|player| player.seats.iter().any(Option::is_some));
    for Player { parent, seats, hands } in &mut players.all {
        let stays = |seat: &Seat| {
            entities.get(seat.entity).is_ok_and(|(_, hand, ..)| hand.setup() == seat.setup)
                && models.tree.parent(seat.entity) == *parent
        };
        for gone in seats.iter_mut().filter_map(|seat| seat.take_if(|seat| !stays(seat))) {
            hands.iter_mut().for_each(|hands| hands.hand_mut(gone.setup.side).release());
        }
    }
    for (entity, hand, _, mut state) in &mut entities {
        if !players.has(entity) {
            *state = HandState::default();
            players.add(models.tree.parent(entity), Seat::new(entity, hand.setup()));
        }
    }
    for Player { seats, hands, .. } in &mut players.all {
        if let Some(hands) = hands.as_mut().filter(|_| pack.is_changed()) {
            hands.reload(&pack);
        }
        for seat in seats.iter_mut().flatten() {
            let Ok((_, _, input, _)) = entities.get(seat.entity) else { continue };
            seat.input = input.in_world(models.tree.world_from_parent(seat.entity));
            seat.is_stale |= pack.is_changed();
            seat.bind(&mut models, &pack, &props, hands);
            if let Some((hands, profile)) = hands.as_mut().zip(input.profile.as_ref()) {
                hands.hand_mut(seat.setup.side).set_controller(profile);
            }
        }
    }
}

pub(crate) fn play(
    mut players: ResMut<Players>,
    mut props: ResMut<Props>,
    mut commands: Commands,
    mut entities: Query<&mut Hand>,
    frames: Query<&RemoteFrame>,
    pack: Res<Playing>,
    time: Res<Time<Real>>,
) {
    let Players { all, throws, .. } = &mut *players;
    throws.clear();
    for index in 0..all.len() {
        let (before, rest) = all.split_at_mut(index);
        let Some((player, after)) = rest.split_first_mut() else { continue };
        let Some(hands) = &mut player.hands else { continue };
        let mut inputs = [Input::default(); 2];
        inputs.iter_mut().for_each(|input| input.grab = Some(false));
        for seat in player.seats.iter_mut().flatten().filter(|seat| seat.was_bound()) {
            inputs[seat.setup.side as usize] = seat.input;
            if let Ok(mut hand) = entities.get_mut(seat.entity) {
                seat.obey(&mut hand.bypass_change_detection().orders, &pack, &props, hands);
            }
        }

        match player.seats.iter().flatten().find_map(|seat| frames.get(seat.entity).ok()) {
            Some(frame) => frame.0.show(time.delta_secs(), hands, &mut props.all),
            None => hands.update(time.delta_secs(), &inputs, &mut props.all),
        }
        for event in hands.events() {
            match *event {
                Event::Release { prop, throw: Some(velocity), .. } => {
                    throws.push((props.entity_of(prop), velocity));
                }
                Event::Grab { prop, .. } if !props.is_fixed(props.entity_of(prop)) => {
                    before.iter_mut().chain(&mut *after).for_each(|other| other.let_go(prop));
                }
                Event::Detent { prop, part, detent, .. } => {
                    let prop = props.entity_of(prop);
                    let node = props
                        .get(prop)
                        .and_then(|prop| prop.parts().nth(part))
                        .map_or("", |part| part.node);
                    commands.trigger(Detent { prop, node: node.into(), detent });
                }
                _ => {}
            }
        }
    }
}

pub(crate) fn draw(
    players: Res<Players>,
    props: Res<Props>,
    mut tree: Tree,
    mut states: Query<&mut HandState>,
) {
    for (seat, hands) in players.bound() {
        let hand = hands.hand(seat.setup.side);
        if let Some(rigging) = &seat.rigging {
            rigging.pose(&mut tree, hand.bones().iter().copied());
            match seat.setup.body {
                Some(_) => {
                    tree.place(seat.entity, rigging.world_from_wrist(hand.world_from_model()))
                }
                None => rigging.place(&mut tree, hand.world_from_model()),
            }
        }
        if let Ok(mut state) = states.get_mut(seat.entity) {
            state.read(
                hands,
                &props,
                seat.setup.side,
                seat.rigging.as_ref().map(|rigging| rigging.wrist()),
            );
        }
    }
}
