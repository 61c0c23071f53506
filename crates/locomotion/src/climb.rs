//! Hanging from fixed props: the hand keeps its place on the hold, and the body moves.

use gripwright_runtime::{
    self as runtime, Hands, Input, Joint, Side,
    internal::{LET_GO, Rigid, pulls_part},
};

use crate::{
    Displacement,
    place::Place,
    space::{Point, Prop, Tracking, Transform, Vector, World},
};

/// How fast the body makes up for what a hand did while it was unseen, in real metres a second.
const CATCHING_UP: f32 = 1.5;
/// No arm goes so many metres between two sightings: the play space has been recentred.
const LEAP: f32 = 1.5;

/// The point of the player's own hand that stays put.
#[derive(Clone, Copy, Debug)]
struct Fist {
    at: Point<Tracking>,
    is_bare: bool,
}

impl Fist {
    fn of(input: &Input) -> Option<Self> {
        let knuckle = input.joints.map(|joints| joints[Joint::MiddleProximal as usize]);
        let seen = |pose: Option<runtime::Transform>, is_bare| {
            Some(Self { at: Point::of(Rigid::checked(pose?)?.position), is_bare })
        };
        seen(knuckle, true).or_else(|| seen(input.world_from_grip, false))
    }
}

#[derive(Clone, Copy, Debug)]
struct Hold {
    key: u64,
    world_from_prop: Transform<World, Prop>,
    /// Where the fist belongs.
    anchor: Point<Prop>,
    /// As it was last seen, and whether that was in this frame.
    fist: Fist,
    is_seen: bool,
    /// The part of the fist's way that the body has yet to follow.
    slack: Vector<Tracking>,
    /// Whether the body has hung from this hold since the fist was last seen.
    has_led: bool,
}

impl Hold {
    fn anchor_at(&mut self, place: &Place) {
        self.anchor = self.world_from_prop.inverse() * (place.world_from_tracking() * self.fist.at);
        self.slack = Vector::ZERO;
    }

    fn see(&mut self, seconds: f32, fist: Option<Fist>, place: &Place) {
        let was_seen = std::mem::replace(&mut self.is_seen, fist.is_some());
        let Some(fist) = fist else { return };
        let before = std::mem::replace(&mut self.fist, fist);
        let way = fist.at - before.at;
        if fist.is_bare != before.is_bare || way.length() > LEAP || !(was_seen || self.has_led) {
            return self.anchor_at(place);
        }
        if !was_seen {
            self.slack += way;
        }
        self.slack -= Vector::of(self.slack.0.clamp_length_max(CATCHING_UP * seconds));
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Climb {
    holds: [Option<Hold>; 2],
    /// The index of the hand that took hold last.
    newest: usize,
    /// Whether the game has moved the play space since the last frame. It may have moved the holds too,
    /// so only the next frame can anchor the fists.
    pub was_moved: bool,
}

/// The key and the place of the prop that a hand climbs on.
fn climbed(
    side: Side,
    input: &Input,
    hands: &Hands,
    props: &[runtime::Prop],
) -> Option<(u64, Transform<World, Prop>)> {
    let key = hands.held(side)?;
    let hand = hands.hand(side);
    let prop = props.iter().find(|prop| prop.key() == key).filter(|prop| prop.is_fixed())?;
    let grip = prop.grips().find(|grip| Some(grip.id()) == hand.held());
    // The hand that opens in this frame must not give the body a last tug.
    let controls = input.controls.filter(|now| now.squeeze.is_finite()).unwrap_or(hand.controls());
    let holds_on = input.grab.unwrap_or(controls.squeeze > LET_GO);
    (holds_on && !grip.is_some_and(pulls_part))
        .then(|| Some((key, Transform::from_matrix(prop.world_from_prop())?)))?
}

impl Climb {
    pub fn holds(&self, side: Side) -> bool {
        self.holds[side as usize].is_some()
    }

    pub fn is_hanging(&self) -> bool {
        self.holds.iter().any(Option::is_some)
    }

    /// The hold that the body hangs from: the newer, unless only the older one's hand is seen.
    fn leader(&self) -> Option<usize> {
        let rank =
            |index: &usize| self.holds[*index].map(|hold| (hold.is_seen, *index == self.newest));
        (0..2).filter(|index| rank(index).is_some()).max_by_key(rank)
    }

    /// Before the body moves: follows the hands and the holds that they still have.
    pub fn sense(
        &mut self,
        seconds: f32,
        inputs: &[Input; 2],
        place: &Place,
        hands: &Hands,
        props: &[runtime::Prop],
    ) {
        let was_moved = std::mem::take(&mut self.was_moved);
        for (side, (current, input)) in Side::ALL.into_iter().zip(self.holds.iter_mut().zip(inputs))
        {
            *current = current.zip(climbed(side, input, hands, props)).and_then(
                |(mut hold, (key, now))| {
                    hold.world_from_prop = now;
                    if was_moved {
                        hold.anchor_at(place);
                    }
                    hold.see(seconds, Fist::of(input), place);
                    (key == hold.key).then_some(hold)
                },
            );
        }
    }

    /// What brings the fist back to its hold, for a player who would otherwise be at `place`.
    pub fn pull(&self, place: &Place) -> Displacement {
        let Some(hold) = self.leader().and_then(|index| self.holds[index]) else {
            return Displacement::default();
        };
        let fist = place.world_from_tracking() * (hold.fist.at - hold.slack);
        Displacement::shift(hold.world_from_prop * hold.anchor - fist)
    }

    /// The inputs less the way that the body has yet to follow, which would tear a hand from its hold.
    pub fn without_slack(&self, mut inputs: [Input; 2]) -> [Input; 2] {
        for (input, hold) in inputs.iter_mut().zip(&self.holds) {
            let Some(hold) = hold else { continue };
            for pose in input.world_from_grip.iter_mut().chain(input.joints.iter_mut().flatten()) {
                pose.position = (Point::from_array(pose.position) - hold.slack).to_array();
            }
        }
        inputs
    }

    /// After the hands' update: notes new holds. The hand that does not lead is anchored again, so
    /// that it can take over from just where the body is.
    pub fn settle(
        &mut self,
        inputs: &[Input; 2],
        place: &Place,
        hands: &Hands,
        props: &[runtime::Prop],
    ) {
        for (index, (side, input)) in Side::ALL.into_iter().zip(inputs).enumerate() {
            let now = climbed(side, input, hands, props);
            let current = &mut self.holds[index];
            current.take_if(|hold| now.is_none_or(|(key, _)| key != hold.key));
            if let (None, Some((key, world_from_prop)), Some(fist)) =
                (&current, now, Fist::of(input))
            {
                let anchor = Point::ORIGIN;
                let slack = Vector::ZERO;
                let new = Hold {
                    key,
                    world_from_prop,
                    anchor,
                    fist,
                    is_seen: true,
                    slack,
                    has_led: true,
                };
                current.insert(new).anchor_at(place);
                self.newest = index;
            }
        }
        let leader = self.leader();
        for (index, hold) in self.holds.iter_mut().enumerate() {
            let Some(hold) = hold else { continue };
            hold.has_led = leader == Some(index) && (hold.is_seen || hold.has_led);
            if leader != Some(index) {
                hold.anchor_at(place);
            }
        }
    }
}
