//! A player's two hands among a game's props.

mod event;
mod remote;

pub use event::{Choice, Event};
use glam::{Mat4, Vec3};
pub use remote::show_hands;

use crate::{
    BindError, Ghost, GrabError, Grip, Hand, Id, Input, Pack, Prop, Side, Skeleton, Transition,
    choose::{GrabHit, GrabQuery, choose},
    hand::usable_seconds,
    smoothing,
};

/// Two grasps whose centres are nearer than this many metres are in each other's way, so the second
/// hand takes the prop over.
const MIN_HAND_SPACING: f32 = 0.06;
/// A hand that stays on a prop lets go when the player's is this many metres from it.
const BREAK_DISTANCE: f32 = 0.5;

/// A supporting hand whose grasp is within this many metres of its partner's rests on that hand, and
/// takes its grip when it lets go.
const CUPPING: f32 = 0.07;

/// What [`Hands`] keeps for one hand.
#[derive(Clone, Copy, Debug, Default)]
struct GrabState {
    /// The index among the props of the one that it holds.
    index: Option<usize>,
    was_grabbing: bool,
    /// Whether the player still squeezes after the prop went to the other hand.
    gave_up: bool,
    /// Whether the player's hand has been near enough to the prop to be torn from it.
    has_arrived: bool,
    /// The prop's key and the grip's index, of the last choice.
    previous: Option<(u64, usize)>,
    choice: Option<Choice>,
    /// The prop's key and the grip that the game was last told of.
    reported: Option<(u64, Id)>,
}

/// A player's two hands, which choose grips, grab props, share them and throw them.
///
/// A hand grabs when its squeeze passes 0.55, and lets go when it falls below 0.35. It takes the best
/// grip within reach, or else pulls in the prop that its aim pose points at. If the other hand holds
/// that prop, it joins and steers, unless the two would be in each other's way: then it takes over.
#[derive(Clone, Debug)]
pub struct Hands {
    pack: Pack,
    hands: [Hand; 2],
    arms: [GrabState; 2],
    /// Room for a release and a grab by each hand.
    events: [Option<Event>; 4],
    /// The keys of the last props that were let go, and the seconds that their parts have left to settle in.
    let_go: [(u64, f32); 4],
}

impl Hands {
    /// [Binds](Hand::bind) both hands. A whole body's skeleton is passed twice.
    ///
    /// # Errors
    /// If a skeleton holds no usable hand.
    pub fn bind(pack: &Pack, left: &Skeleton, right: &Skeleton) -> Result<Self, BindError> {
        Ok(Self::new(
            pack,
            [Hand::bind(pack, left, Side::Left)?, Hand::bind(pack, right, Side::Right)?],
        ))
    }

    /// Pairs a left and a right hand that are bound already, in either order. Of two for one side, the
    /// first takes the left's input and the second the right's.
    pub fn new(pack: &Pack, mut hands: [Hand; 2]) -> Self {
        if hands[0].side() > hands[1].side() {
            hands.swap(0, 1);
        }
        Self {
            pack: pack.clone(),
            hands,
            arms: Default::default(),
            events: [None; 4],
            let_go: [(0, 0.0); 4],
        }
    }

    /// Plays a newer export of the same library. Hands keep their props, and each [`Prop`] changes
    /// over in the next update.
    pub fn reload(&mut self, pack: &Pack) {
        self.pack = pack.clone();
        for hand in &mut self.hands {
            hand.reload(pack);
        }
    }

    /// Moves on by `seconds`, with the left and the right hand's input. Call it once a frame with every
    /// prop that can be grabbed, in any order. A held prop that is left out is let go. It allocates
    /// nothing.
    pub fn update(&mut self, seconds: f32, inputs: &[Input; 2], props: &mut [Prop]) {
        let seconds = usable_seconds(seconds);
        for prop in props.iter_mut() {
            prop.follow(&self.pack);
        }
        self.arrange(props);
        for (hand, input) in self.hands.iter_mut().zip(inputs) {
            hand.sense(seconds, input);
        }
        self.move_parts(seconds, props);
        self.place(seconds, props);
        for side in Side::ALL {
            self.decide(side, seconds, props);
        }
        for side in Side::ALL {
            self.replace_partner(side, props);
        }
        self.arrange(props);
        self.place(0.0, props);
        self.hands.iter_mut().for_each(Hand::evaluate);
        self.report(props);
    }

    /// Finds each hand's prop, and settles which hand leads it.
    fn arrange(&mut self, props: &[Prop]) {
        for (hand, arm) in self.hands.iter_mut().zip(&mut self.arms) {
            let Some((key, grip)) = hand.keyed() else {
                arm.index = None;
                continue;
            };
            let is_it = |&index: &usize| {
                props
                    .get(index)
                    .is_some_and(|prop| prop.key() == key && prop.id() == grip.prop_id())
            };
            arm.index = arm.index.into_iter().chain(0..props.len()).find(is_it);
            if arm.index.is_none() {
                hand.release();
            }
        }
        let is_shared = self.arms[0].index.is_some() && self.arms[0].index == self.arms[1].index;
        // A supporting grip never leads another, and otherwise the first hand keeps the lead.
        let claim = |hand: &Hand| {
            (
                hand.keyed().is_some_and(|(_, grip)| !grip.entry.grab_settings.supports),
                hand.carries(),
            )
        };
        let leader = usize::from(claim(&self.hands[1]) >= claim(&self.hands[0]));
        for (side, (hand, arm)) in self.hands.iter_mut().zip(&self.arms).enumerate() {
            if let Some(index) = arm.index {
                let carries = !props[index].is_fixed() && (!is_shared || side == leader);
                hand.set_role(carries, carries && is_shared);
            }
        }
    }

    /// Only the player who last held a prop lets its parts spring back, so that several can share props.
    fn move_parts(&mut self, seconds: f32, props: &mut [Prop]) {
        let held = self.arms.map(|arm| arm.index);
        for (index, prop) in props.iter_mut().enumerate() {
            let was_held =
                || self.let_go.iter().any(|&(key, left)| left > 0.0 && key == prop.key());
            if held.contains(&Some(index)) || (!prop.parts.is_still() && was_held()) {
                let holders =
                    self.hands.iter().zip(held).filter(|(_, parent)| *parent == Some(index));
                prop.parts.follow(seconds, holders.flat_map(|(hand, _)| hand.part_targets()));
            }
        }
        for (_, left) in &mut self.let_go {
            *left -= seconds;
        }
    }

    /// A hand that carries goes first, since the other may be on its prop.
    fn place(&mut self, seconds: f32, props: &mut [Prop]) {
        let first = usize::from(self.hands[1].carries());
        for side in [first, 1 - first] {
            let index = self.arms[side].index;
            let other = &self.hands[1 - side];
            let is_helped =
                index.is_some() && index == self.arms[1 - side].index && self.hands[side].carries();
            let support = is_helped.then(|| other.support()).flatten();
            let hand = &mut self.hands[side];
            let Some(prop) = index.map(|index| &mut props[index]) else {
                hand.follow(seconds, None);
                continue;
            };
            hand.see(prop);
            hand.follow(seconds, support);
            if let Some(matrix) = hand.world_from_prop().filter(|_| hand.carries()) {
                prop.place(Mat4::from_cols_array(&matrix));
            }
        }
    }

    fn decide(&mut self, side: Side, seconds: f32, props: &[Prop]) {
        let shared = self.hand(side.other()).keyed().map(|(key, grip)| (key, grip.indices.1));
        let hand = &mut self.hands[side as usize];
        let arm = &mut self.arms[side as usize];
        let grabs = hand.grabs();
        let grabbed = core::mem::replace(&mut arm.was_grabbing, hand.grabs());
        let stretch =
            hand.grasp().filter(|_| !hand.carries()).map(|[held, wanted]| held.distance(wanted));
        let is_torn = arm.has_arrived && stretch.is_some_and(|metres| metres > BREAK_DISTANCE);
        arm.has_arrived = stretch.is_some_and(|metres| arm.has_arrived || metres <= BREAK_DISTANCE);
        if hand.keyed().is_some() && (is_torn || (grabbed && !grabs)) {
            hand.release();
        }
        arm.gave_up &= grabs;

        let seeks = hand.is_free() && hand.is_tracked() && (!grabs || !grabbed || arm.gave_up);
        let found = seeks
            .then(|| choose(&GrabQuery { previous: arm.previous, shared, ..hand.query() }, props))
            .flatten();
        let chosen = found.map(|found| (&props[found.prop], found));
        let point = hand.near(seconds, chosen);
        arm.previous = chosen.map(|(prop, found)| (prop.key(), found.grip));
        arm.choice = chosen.zip(point).filter(|_| !grabs).map(|((prop, found), point)| {
            let GrabHit { grip, nearness, is_far, .. } = found;
            Choice {
                prop: prop.key(),
                grip: prop.entry().grips[grip].id,
                point: point.into(),
                nearness,
                is_far,
            }
        });
        if let Some((prop, found)) = chosen.filter(|_| grabs && !grabbed) {
            let grip = prop.pack.grip_at(prop.index, found.grip);
            // A chosen grip has this side, so this cannot fail.
            self.take(side, prop, grip, grip.transition(), !found.is_far).ok();
        }
    }

    /// A hand that cups the other would be left holding air when that one lets go.
    fn replace_partner(&mut self, side: Side, props: &[Prop]) {
        let Some((key, grip)) = self.hand(side).keyed() else { return };
        let Some(partner) = grip.partner() else { return };
        let other = side.other();
        let has_left = self.arms[other as usize].reported == Some((key, partner.id()))
            && self.held(other) != Some(key);
        if !has_left {
            return;
        }
        let centres = grip.centre(side).zip(partner.centre(other));
        let cups = centres.is_some_and(|(a, b)| Vec3::from(a).distance(b.into()) < CUPPING);
        let Some(prop) = props.iter().find(|prop| cups && prop.key() == key) else { return };
        let id = partner.id();
        if let Some(partner) = prop.grips().find(|grip| grip.id() == id) {
            // A partner that lacks this side leaves the hand where it is.
            self.take(side, prop, partner, partner.transition(), false).ok();
        }
    }

    fn take(
        &mut self,
        side: Side,
        prop: &Prop,
        grip: Grip<'_>,
        transition: Transition,
        nearest: bool,
    ) -> Result<(), GrabError> {
        let plan = self.hand(side).plan(grip, prop, nearest)?;
        let index = side as usize;
        let other = side.other() as usize;
        let rival = self.hands[other].keyed().filter(|(key, _)| *key == prop.key());
        let passes =
            rival.zip(self.hands[other].grasp()).is_some_and(|((_, theirs), [centre, _])| {
                let supports =
                    grip.entry.grab_settings.supports || theirs.entry.grab_settings.supports;
                let is_crowded = !supports
                    && !prop.is_fixed()
                    && centre.distance(plan.centre()) < MIN_HAND_SPACING;
                is_crowded || !grip.prop.prop_settings.two_hands
            });
        let joins = rival.is_some() && !passes && self.hands[other].carries();
        if passes {
            self.hands[other].give_up();
            self.arms[other].gave_up = true;
        }
        let is_swap = passes || self.held(side) == Some(prop.key());
        self.hands[index].begin(plan, !prop.is_fixed() && !joins, transition, is_swap);
        self.arms[index].has_arrived = false;
        self.arms[index].choice = None;
        Ok(())
    }

    fn report(&mut self, props: &[Prop]) {
        let now =
            self.hands.each_ref().map(|hand| hand.keyed().map(|(key, grip)| (key, grip.id())));
        let mut thrown = None;
        self.events = [None; 4];
        for side in Side::ALL {
            let index = side as usize;
            let arm = &mut self.arms[side as usize];
            let before = core::mem::replace(&mut arm.reported, now[index]);
            if before == now[index] {
                continue;
            }
            self.events[index] = before.map(|(key, grip)| {
                self.let_go.rotate_right(1);
                self.let_go[0] = (key, 1.25 * smoothing::TRAVEL);
                let is_loose = now.iter().flatten().all(|held| held.0 != key)
                    && thrown.replace(key) != Some(key);
                let prop =
                    props.iter().find(|prop| is_loose && prop.key() == key && !prop.is_fixed());
                let throw = prop
                    .map(|prop| self.hands[index].throw(prop.world_from_prop.w_axis.truncate()));
                Event::Release { side, prop: key, grip, throw }
            });
            self.events[2 + index] =
                now[index].map(|(prop, grip)| Event::Grab { side, prop, grip });
        }
    }

    /// Puts a prop in a hand, or changes the hand's grip on the prop that it holds. It stays until the
    /// player next lets go of the squeeze, or the hand is told to [`release`](Hand::release).
    ///
    /// # Errors
    /// If the grip lacks this side or is another prop's, or the prop has no place.
    pub fn grab(
        &mut self,
        side: Side,
        prop: &Prop,
        grip: Grip<'_>,
        transition: Transition,
    ) -> Result<(), GrabError> {
        let mut prop = prop.clone();
        prop.follow(&self.pack);
        let found_grip =
            prop.grips().find(|other| other.id() == grip.id()).ok_or(GrabError::WrongProp)?;
        if !prop.is_present {
            return Err(GrabError::BadMatrix);
        }
        self.take(side, &prop, found_grip, transition, false)
    }

    /// One of the hands, for its bones and its place.
    pub fn hand(&self, side: Side) -> &Hand {
        &self.hands[side as usize]
    }

    /// One of the hands, to drive a layer, play a pose or let go. Its `update` and `grab` are for a hand
    /// alone: use the pair's.
    pub fn hand_mut(&mut self, side: Side) -> &mut Hand {
        &mut self.hands[side as usize]
    }

    /// The key of the prop that a hand holds.
    pub fn held(&self, side: Side) -> Option<u64> {
        self.hand(side).keyed().map(|(key, _)| key)
    }

    /// What a hand would take if it grabbed now.
    pub fn choice(&self, side: Side) -> Option<Choice> {
        self.arms[side as usize].choice
    }

    /// The hand as it would hold its [`choice`](Self::choice).
    pub fn ghost(&self, side: Side) -> Option<Ghost<'_>> {
        self.choice(side).and_then(|_| self.hand(side).ghost())
    }

    /// The grabs and releases of the last update, with those that the game made before it.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().flatten()
    }
}
