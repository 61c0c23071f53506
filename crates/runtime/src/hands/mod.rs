//! A player's two hands among a game's props.

mod event;
mod parts;
mod remote;

pub use event::{Choice, Event};
use glam::{Mat4, Vec3};

use crate::{
    BindError, Ghost, GrabError, Grip, Hand, Id, Input, Pack, Prop, Side, Skeleton, Strength,
    Transition,
    choose::{GrabHit, GrabQuery, choose, choose_beyond_reach},
    hand::{Plan, usable_seconds},
    smoothing,
};

pub use remote::show_hands;

/// Two grasps whose centres are nearer than this many metres are in each other's way, so the second
/// hand takes the prop over.
const MIN_HAND_SPACING: f32 = 0.06;

/// A hand lets go of a physical prop that is still beyond its break distance this many seconds after it
/// should have arrived.
const MAX_OVERDUE: f32 = 1.0;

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
    /// Whether the game took its prop away, which is then not thrown.
    was_relieved: bool,
    /// The key of the only prop that it may take, if the game has chosen one.
    selection: Option<u64>,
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
    strength: Strength,
    /// Room for a release and a grab by each hand, and then for detents.
    events: [Option<Event>; 8],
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
            strength: Strength::default(),
            events: [None; 8],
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
        self.forget_pulls(props);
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
        for hand in &mut self.hands {
            hand.avoid(seconds, props);
            hand.evaluate();
        }
        self.set_pulls(props);
        self.report(props);
        self.report_detents(props);
    }

    /// Other players' pulls stay on the props that they carry.
    fn forget_pulls(&self, props: &mut [Prop]) {
        for (key, _) in self.arms.iter().filter_map(|arm| arm.reported) {
            if let Some(prop) =
                props.iter_mut().find(|prop| prop.pull.is_some() && prop.key() == key)
            {
                prop.pull = None;
            }
        }
    }

    fn set_pulls(&self, props: &mut [Prop]) {
        for side in 0..2 {
            let Some(index) = self.arms[side].index else { continue };
            let helper =
                self.hands[1 - side].support().filter(|_| self.arms[1 - side].index == Some(index));
            if let Some(pull) = self.hands[side].pull(helper.map(|helper| helper.on_body)) {
                props[index].pull = Some(pull);
            }
        }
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
                hand.set_role(carries, carries && is_shared, props[index].is_physical());
            }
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
            hand.follow_shape(seconds, prop);
            hand.follow(seconds, support);
            if let Some(matrix) =
                hand.world_from_prop().filter(|_| hand.carries() && !prop.is_physical())
            {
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
        let limit = self.strength.break_distance;
        let stretch =
            hand.grasp().filter(|_| hand.can_be_torn()).map(|[held, wanted]| held.distance(wanted));
        let is_due = arm.has_arrived || hand.seconds_overdue() > MAX_OVERDUE;
        let is_torn = is_due && stretch.is_some_and(|metres| metres > limit);
        arm.has_arrived = stretch.is_some_and(|metres| arm.has_arrived || metres <= limit);
        if hand.keyed().is_some() && (is_torn || (grabbed && !grabs)) {
            hand.release();
        }
        arm.gave_up &= grabs;

        let props = match arm.selection {
            Some(key) => {
                props.iter().find(|prop| prop.key() == key).map_or(&[][..], core::slice::from_ref)
            }
            None => props,
        };
        let seeks = hand.is_free() && hand.is_tracked() && (!grabs || !grabbed || arm.gave_up);
        let query = || GrabQuery { previous: arm.previous, shared, ..hand.query() };
        let found = seeks.then(|| choose(&query(), props)).flatten();
        // An authored grip in reach wins over a surface, and that over a ray.
        let surface = (seeks && found.is_none_or(|found| found.is_far))
            .then(|| hand.surface_in_reach(props))
            .flatten();
        let must_take = seeks && arm.selection.is_some() && surface.is_none();
        let found =
            found.or_else(|| must_take.then(|| choose_beyond_reach(&query(), props)).flatten());
        let chosen = found.filter(|_| surface.is_none()).map(|found| (&props[found.prop], found));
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
        if let Some(hit) = surface {
            let prop = &props[hit.prop];
            let choice = Choice {
                prop: prop.key(),
                grip: Id::NONE,
                point: hit.point.into(),
                nearness: hit.nearness,
                is_far: false,
            };
            arm.choice = (!grabs).then_some(choice);
            if grabs
                && !grabbed
                && let Ok(plan) = hand.plan_on_surface(prop)
            {
                self.begin(side, prop, plan, Transition::default());
            }
        } else if let Some((prop, found)) = chosen.filter(|_| grabs && !grabbed) {
            let grip = prop.pack.grip_at(prop.index, found.grip);
            // A chosen grip has this side, so this cannot fail.
            self.take(side, prop, grip, grip.transition(), !found.is_far).ok();
        } else if let Some(prop) =
            props.first().filter(|prop| must_take && grabs && !grabbed && prop.grabs_anywhere)
        {
            // One with no shape is not taken.
            self.grab_surface(side, prop, Transition::default()).ok();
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
        self.begin(side, prop, plan, transition);
        Ok(())
    }

    fn begin(&mut self, side: Side, prop: &Prop, plan: Plan, transition: Transition) {
        let grip = plan.grip();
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
    }

    fn report(&mut self, props: &[Prop]) {
        let now =
            self.hands.each_ref().map(|hand| hand.keyed().map(|(key, grip)| (key, grip.id())));
        let mut thrown = None;
        self.events = [None; 8];
        for side in Side::ALL {
            let index = side as usize;
            let arm = &mut self.arms[side as usize];
            let before = core::mem::replace(&mut arm.reported, now[index]);
            let was_relieved = core::mem::take(&mut arm.was_relieved);
            if before == now[index] {
                continue;
            }
            self.events[index] = before.map(|(key, grip)| {
                // Reuse this prop's entry, or else replace the one with the least time left.
                let order =
                    |&(other, left): &(u64, f32)| if other == key { f32::MIN } else { left };
                if let Some(place) =
                    self.let_go.iter_mut().min_by(|a, b| order(a).total_cmp(&order(b)))
                {
                    *place = (key, 1.25 * smoothing::TRAVEL);
                }
                let is_loose = !was_relieved
                    && now.iter().flatten().all(|held| held.0 != key)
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

    /// Takes a prop by its shape, at the place that is nearest to the hand. One that is out of reach comes to it.
    ///
    /// # Errors
    /// If the prop has no shape or no place.
    pub fn grab_surface(
        &mut self,
        side: Side,
        prop: &Prop,
        transition: Transition,
    ) -> Result<(), GrabError> {
        if !prop.is_present {
            return Err(GrabError::BadMatrix);
        }
        let plan = self.hand(side).plan_on_surface(prop)?;
        self.begin(side, prop, plan, transition);
        Ok(())
    }

    /// For a game whose own toolkit says which prop a hand takes. At its next grab the hand takes this
    /// prop from any distance, by its best grip or else its shape, and no other. Set [`Input::grab`] with it.
    pub fn select(&mut self, side: Side, prop: Option<u64>) {
        let holds_another = prop.is_some() && self.held(side) != prop;
        let arm = &mut self.arms[side as usize];
        if core::mem::replace(&mut arm.selection, prop) != prop && holds_another {
            arm.was_grabbing = false;
            self.hands[side as usize].release();
        }
    }

    /// Takes a prop out of the hands that hold it, as a socket or a holster does. It stays where it is, and
    /// its release has no throw. Says whether a hand held it.
    pub fn take_away(&mut self, prop: u64) -> bool {
        let holds = Side::ALL.map(|side| self.held(side) == Some(prop));
        for side in (0..2).filter(|&side| holds[side]) {
            self.hands[side].release();
            self.arms[side].was_relieved = true;
        }
        holds.contains(&true)
    }

    /// The hands that hold a prop, with the one that leads it first.
    pub fn holders(&self, prop: u64) -> impl Iterator<Item = Side> {
        let first = if self.hand(Side::Right).carries() { Side::Right } else { Side::Left };
        [first, first.other()].into_iter().filter(move |&side| self.held(side) == Some(prop))
    }

    /// Sets how hard each hand pulls a physical prop, and when any hand is torn from its prop.
    pub fn set_strength(&mut self, strength: Strength) {
        self.strength = strength.checked();
        for hand in &mut self.hands {
            hand.set_strength(self.strength);
        }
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

    /// The grabs, releases and detents of the last update, with those that the game made before it.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().flatten()
    }
}
