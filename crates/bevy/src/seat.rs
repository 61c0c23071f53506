//! One `Hand` entity's place in a player's pair: binding it, and carrying out its commands.

use bevy::prelude::*;
use gripwright_runtime::{self as runtime, BindError, Hands, Id, Pack, Side, Transition};

use crate::{
    hand::{Act, Orders, Setup},
    props::Props,
    rigging::{Models, Rigging},
};

pub(crate) struct Seat {
    pub entity: Entity,
    pub setup: Setup,
    /// `None` while it has no model. The hand plays on meanwhile, and keeps its prop.
    pub rigging: Option<Rigging>,
    /// Counts its bindings, so that a ghost knows when to follow.
    pub generation: u32,
    /// Whether the pack has changed since it was bound.
    pub is_stale: bool,
    pub input: runtime::Input,
    /// The model's fingerprint when no hand was found in it.
    failed_at: Option<u64>,
    playing: Option<(Id, Transition)>,
}

impl Seat {
    pub fn new(entity: Entity, setup: Setup) -> Self {
        Self {
            entity,
            setup,
            rigging: None,
            generation: 0,
            is_stale: false,
            input: default(),
            failed_at: None,
            playing: None,
        }
    }

    /// Whether the runtime's hand on its side is its own.
    pub fn was_bound(&self) -> bool {
        self.generation > 0
    }

    /// Binds it if its model is new. A new pack may correct the rig, but binding again would move a
    /// held prop, so that waits for an empty hand.
    pub fn bind(
        &mut self,
        models: &mut Models,
        pack: &Pack,
        props: &Props,
        hands: &mut Option<Hands>,
    ) {
        self.rigging.take_if(|rigging| !rigging.is_whole(&models.tree));
        let holds = hands.as_ref().is_some_and(|hands| hands.held(self.setup.side).is_some());
        if self.rigging.is_some() && (!self.is_stale || holds) {
            return;
        }
        let root = self.setup.body.unwrap_or(self.entity);
        let fingerprint = models.tree.fingerprint(root);
        if !std::mem::take(&mut self.is_stale) && self.failed_at == Some(fingerprint) {
            return;
        }
        let bound = self.try_bind(models, pack, root, props, hands);
        self.failed_at = bound.is_err().then_some(fingerprint);
        if let Err(error) = bound
            && fingerprint != 0
            && !models.scenes.are_loading(&models.tree.nodes(root))
        {
            warn!(
                "the {} hand cannot bind to {}: {error}",
                self.setup.side,
                models.tree.label(root)
            );
        }
    }

    fn try_bind(
        &mut self,
        models: &mut Models,
        pack: &Pack,
        root: Entity,
        props: &Props,
        hands: &mut Option<Hands>,
    ) -> Result<(), BindError> {
        let side = self.setup.side;
        let (rigging, mut hand) = Rigging::bind(models, pack, root, self.setup)?;
        hand.update(0.0, &self.input);
        if let Some((id, transition)) = self.playing
            && let Some(pose) = pack.pose_by_id(id)
        {
            hand.play(pose, transition);
            hand.update(transition.seconds(), &self.input);
        }
        match hands {
            Some(hands) => replace(hands, side, hand, props),
            None => {
                // The runtime plays pairs. Until the other hand comes, one that gets no input stands in.
                let other = rigging.hand(pack, side.other(), self.setup.rig)?;
                *hands = Some(Hands::new(pack, [hand, other]));
            }
        }
        rigging.prepare(models, self.setup.body.is_some());
        self.rigging = Some(rigging);
        self.generation += 1;
        Ok(())
    }

    pub fn obey(&mut self, orders: &mut Orders, pack: &Pack, props: &Props, hands: &mut Hands) {
        let side = self.setup.side;
        if let Some(Err(cause)) = orders.act.take().map(|act| self.act(act, pack, props, hands)) {
            warn!("the {side} hand {} {cause}", self.entity);
        }
        for (layer, value) in orders.layers.drain(..) {
            hands.hand_mut(side).set_layer(&layer, value);
        }
        if let Some(tracking) = orders.tracking.take() {
            hands.hand_mut(side).set_tracking(tracking);
        }
    }

    fn act(
        &mut self,
        act: Act,
        pack: &Pack,
        props: &Props,
        hands: &mut Hands,
    ) -> Result<(), String> {
        let side = self.setup.side;
        self.playing = match act {
            Act::Grab { prop: entity, grip: asked, transition } => {
                let fail =
                    |cause: &str| format!("cannot take {entity} by the grip {asked}: {cause}");
                let prop = props.get(entity).ok_or_else(|| fail("it is no prop of the pack"))?;
                let grip = (pack.grips())
                    .find(|grip| grip.prop_id() == prop.id() && asked.is(grip.name(), grip.id()))
                    .ok_or_else(|| fail(&format!("{:?} has no such grip", prop.name())))?;
                let taken = hands.grab(side, prop, grip, transition.unwrap_or(grip.transition()));
                taken.map_err(|error| fail(&error.to_string()))?;
                None
            }
            Act::Play { pose: asked, transition } => {
                let pose = (pack.poses().find(|pose| asked.is(pose.name(), pose.id())))
                    .ok_or_else(|| format!("finds no pose {asked}"))?;
                hands.hand_mut(side).play(pose, transition);
                Some((pose.id(), transition))
            }
            Act::Release => {
                hands.hand_mut(side).release();
                None
            }
        };
        Ok(())
    }
}

/// Puts a newly bound hand in the old one's place, and hands the prop on to it.
fn replace(hands: &mut Hands, side: Side, hand: runtime::Hand, props: &Props) {
    let prop = hands.held(side).and_then(|key| props.get(props.entity_of(key)));
    let held = std::mem::replace(hands.hand_mut(side), hand).held();
    if let Some(prop) = prop
        && let Some(grip) = prop.grips().find(|grip| Some(grip.id()) == held)
    {
        // If it fails, the game is told of a release.
        hands.grab(side, prop, grip, grip.transition()).ok();
    }
}
