//! Taking hold, letting go, and the steps of a frame that [`Hands`](crate::Hands) takes apart.

use core::fmt;

use glam::{Mat4, Vec3};

use super::{
    Hand,
    bound_grip::BoundGrip,
    curl::{READY, WIDE, opened},
    holding::{Holding, Support},
    input::FIST,
    input_state::CATCHING_UP,
    offset_blend::OffsetBlend,
    pose_blend::{OPEN, PoseBlend},
};
use crate::{
    Easing, Grip, Pose, Prop, Side, Transition,
    choose::GrabQuery,
    grip::{PartTarget, Parts},
    prop_transform::{self, PropTransform},
    rigid::{Rigid, reflection},
    smoothing::ramp,
};

/// The least time in which fingers open, let a prop by and close again, in seconds.
const SWAP: f32 = 0.45;
/// How far a prop is lifted off the palm to turn there, in metres on a 190 mm hand.
const CLEARANCE: f32 = 0.05;
/// A prop or hand from farther than this many metres takes longer: `FLIGHT` seconds for each, up to
/// `MAX_REACH`.
pub(super) const NEAR: f32 = 0.25;
const FLIGHT: f32 = 0.1;
const MAX_REACH: f32 = 10.0;

/// Why a grab did not happen. The hand goes on as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GrabError {
    /// The grip was not authored or mirrored for this side.
    NoSide(Side),
    /// The prop's matrix has no size or is not finite.
    BadMatrix,
    /// The grip is another prop's.
    WrongProp,
    /// The prop has no shape to be held by.
    NoShape,
}

impl fmt::Display for GrabError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSide(side) => write!(f, "the grip has no {side} hand"),
            Self::BadMatrix => f.write_str("the prop's matrix has no size or is not finite"),
            Self::WrongProp => f.write_str("the grip is not one of this prop's"),
            Self::NoShape => f.write_str("the prop has no shape"),
        }
    }
}

impl core::error::Error for GrabError {}

/// A grab that is worked out, but not begun.
pub(crate) struct Plan(pub(super) Holding);

impl Plan {
    pub fn grip(&self) -> Grip<'_> {
        self.0.bound.grip()
    }

    /// The middle of the grasp, in the world.
    pub fn centre(&self) -> Vec3 {
        self.0.on_prop() * self.0.bound.pivot
    }
}

/// No shorter than `seconds`, unless it takes no time at all.
fn at_least(transition: Transition, seconds: f32) -> Transition {
    if transition.seconds() == 0.0 {
        transition
    } else {
        Transition::new(transition.seconds().max(seconds), transition.easing())
    }
}

impl Hand {
    /// Takes a grip with its own transition, for a game that decides grabs by itself. The prop comes
    /// from `world_from_prop` to the hand, where the grip was authored.
    ///
    /// The matrix may hold any scale, shear or reflection: the prop keeps it, and the hand does not
    /// get it.
    ///
    /// # Errors
    /// If the grip lacks this side, or the matrix is not usable.
    pub fn grab(&mut self, grip: Grip<'_>, world_from_prop: [f32; 16]) -> Result<(), GrabError> {
        self.grab_with(grip, world_from_prop, grip.transition())
    }

    /// [`grab`](Self::grab) with another transition, such as [`Transition::INSTANT`].
    ///
    /// # Errors
    /// As for `grab`.
    pub fn grab_with(
        &mut self,
        grip: Grip<'_>,
        world_from_prop: [f32; 16],
        transition: Transition,
    ) -> Result<(), GrabError> {
        let matrix = Some(Mat4::from_cols_array(&world_from_prop)).filter(prop_transform::is_valid);
        let transform = PropTransform::of(&matrix.ok_or(GrabError::BadMatrix)?);
        let holding = Holding::new(
            self.bound(grip, &transform)?,
            transform,
            Parts::default(),
            Rigid::IDENTITY,
        );
        let is_swap =
            self.holding.as_ref().is_some_and(|old| old.bound.grip().prop_id() == grip.prop_id());
        self.begin(Plan(holding), true, transition, is_swap);
        Ok(())
    }

    /// Takes a free pose and keeps it until [`release`](Self::release). It lets go of any prop.
    pub fn play(&mut self, pose: Pose<'_>, transition: Transition) {
        let shape = self.rig.anatomy().adapt(&pose.entry.sides[self.side as usize]);
        self.holding = None;
        self.playing = Some((pose.id(), shape));
        self.leave(PoseBlend::new(self.shape, transition));
    }

    /// Lets go, and returns to the live input with the transition that it came by. Call it too when a
    /// prop that [`grab`](Self::grab) took is removed from the game.
    pub fn release(&mut self) {
        if self.holding.take().is_some() | self.playing.take().is_some() {
            self.leave(PoseBlend::new(self.shape, self.transition));
        }
    }

    /// Lets the other hand have the prop. The player may still be squeezing, so the fingers open.
    pub(crate) fn give_up(&mut self) {
        if let Some(old) = self.holding.take() {
            self.leave(
                PoseBlend::new(self.shape, at_least(self.transition, SWAP))
                    .opening(opened(&old.bound.pose, WIDE), 1.0),
            );
        }
    }

    fn leave(&mut self, change: PoseBlend) {
        self.transition = change.transition;
        self.change = change;
        self.forget_obstacles();
        self.restart(self.transition);
        self.evaluate();
    }

    pub(super) fn bound(
        &self,
        grip: Grip<'_>,
        transform: &PropTransform,
    ) -> Result<BoundGrip, GrabError> {
        BoundGrip::new(grip, transform, self.side, self.rig_id, self.rig.anatomy())
    }

    /// With `nearest`, at the spot on the grip's surface that is nearest to the hand.
    pub(crate) fn plan(
        &self,
        grip: Grip<'_>,
        prop: &Prop,
        nearest: bool,
    ) -> Result<Plan, GrabError> {
        // A prop's own place is stale between updates while this hand carries it.
        let carried = self
            .holding
            .as_ref()
            .filter(|old| old.carries && old.key == Some(prop.key()) && !prop.is_physical());
        let mut transform = prop.transform();
        transform.world_from_body =
            carried.map_or(transform.world_from_body, |old| old.shown_transform().world_from_body);
        let bound = self.bound(grip, &transform)?;
        let spot = if nearest {
            bound.spot_near(&transform, &prop.parts, self.reaching_palm())
        } else {
            Rigid::IDENTITY
        };
        let mut holding = Holding::new(bound, transform, prop.parts, spot);
        holding.key = Some(prop.key());
        holding.follows_aim = prop.follows_aim;
        Self::refit(&mut holding, &self.geometry, self.side, prop, f32::INFINITY);
        Ok(Plan(holding))
    }

    /// In a swap the prop is between fingers already, which must open before it moves.
    pub(crate) fn begin(
        &mut self,
        Plan(mut holding): Plan,
        carries: bool,
        transition: Transition,
        is_swap: bool,
    ) {
        holding.carries = carries;
        holding.palm_from_aim = self.live.palm_from_aim();
        let pose = holding.bound.pose;
        self.holding = Some(holding);
        self.playing = None;
        self.forget_obstacles();
        self.transition = transition;
        self.restart(transition);
        let Some(holding) = &mut self.holding else { return };

        let way = if carries { &mut holding.arrival } else { &mut self.offset_blend };
        let (metres, radians) = way.length();
        let travel = ramp(metres + 0.05 * radians, 0.005, 0.025);
        let mut whole = transition;
        let mut width = READY;
        if is_swap && travel > 0.0 {
            whole = at_least(transition, SWAP + FLIGHT * metres.min(MAX_REACH));
            width = WIDE;
            let out = self.world_from_palm.rotation * Vec3::Y * if carries { -1.0 } else { 1.0 };
            let bow = out * CLEARANCE * self.scale * ramp(radians, 0.1, 1.0);
            *way = way.during(whole, [OPEN[0] - 0.06, OPEN[1] + 0.04]).bowed(bow);
        } else if metres > NEAR && holding.key.is_some() {
            let seconds = transition.seconds() + FLIGHT * (1.0 + metres.min(MAX_REACH));
            whole = at_least(transition, seconds);
            width = WIDE;
            *way = way.during(whole, [0.0, OPEN[1] + 0.15]);
        }
        self.change = PoseBlend::new(self.shape, whole).opening(opened(&pose, width), travel);
        self.approach.forget();
        self.evaluate();
    }

    /// Sends the hand, and a prop that it carries, from where they are to where they now belong.
    pub(super) fn restart(&mut self, transition: Transition) {
        let tracked = self.live.world_from_palm;
        let pivot = self.holding.as_ref().map_or(self.fist(), |holding| holding.bound.pivot);
        if let Some(holding) = &mut self.holding {
            holding.restart(tracked);
        }
        // All starts again from where it is shown, so the game's physics has nothing to add yet.
        let is_on_body = self.holding.as_ref().is_some_and(|holding| holding.actual_body.is_some());
        self.physics.weight *= f32::from(is_on_body);
        self.physics.wanted_from_shown = Rigid::IDENTITY;
        self.offset_blend =
            OffsetBlend::between(self.world_from_palm, self.goal_palm(), pivot, transition);
        self.world_from_palm = self.offset_blend.apply(self.goal_palm());
        if let Some(holding) = &mut self.holding {
            holding.call_prop(self.world_from_palm, transition);
            holding.carry(self.world_from_palm);
        }
        self.physics.wanted_palm = self.world_from_palm;
    }

    /// Hides a skip in the tracked palm. A prop goes on with its own way into the hand.
    pub(super) fn catch_up(&mut self) {
        let seconds = CATCHING_UP.max(self.offset_blend.seconds_left());
        self.offset_blend = OffsetBlend::between(
            self.physics.wanted_palm,
            self.goal_palm(),
            self.fist(),
            Transition::new(seconds, Easing::Smooth),
        );
    }

    pub(super) fn goal_palm(&self) -> Rigid {
        let tracked = self.live.world_from_palm;
        self.holding.as_ref().map_or(tracked, |holding| holding.goal_palm(tracked))
    }

    /// The middle of the fist in the palm's frame.
    fn fist(&self) -> Vec3 {
        FIST * self.scale * reflection(self.side)
    }

    /// The player's palm, or the shown one where the game's physics holds that back.
    pub(super) fn reaching_palm(&self) -> Rigid {
        if self.physics.weight > 0.0 { self.world_from_palm } else { self.live.world_from_palm }
    }

    pub(crate) fn query(&self) -> GrabQuery {
        GrabQuery {
            side: self.side,
            world_from_palm: self.reaching_palm(),
            fist: self.reaching_palm() * self.fist(),
            world_from_aim: self.live.world_from_aim(),
            previous: None,
            shared: None,
        }
    }

    pub(crate) fn grabs(&self) -> bool {
        self.live.grabs
    }

    pub(crate) fn is_free(&self) -> bool {
        self.holding.is_none() && self.playing.is_none()
    }

    /// The game's key for the prop that it holds, and the grip.
    pub(crate) fn keyed(&self) -> Option<(u64, Grip<'_>)> {
        let holding = self.holding.as_ref()?;
        Some((holding.key?, holding.bound.grip()))
    }

    /// Whether the game's physics, or the other hand, can keep its prop from it.
    pub(crate) fn can_be_torn(&self) -> bool {
        self.holding
            .as_ref()
            .is_some_and(|holding| !holding.carries || holding.actual_body.is_some())
    }

    /// The seconds since its prop should have reached it.
    pub(crate) fn seconds_overdue(&self) -> f32 {
        self.holding
            .as_ref()
            .filter(|holding| holding.carries)
            .map_or(0.0, |holding| -holding.arrival.seconds_left())
    }

    pub(crate) fn carries(&self) -> bool {
        self.holding.as_ref().is_some_and(|holding| holding.carries)
    }

    /// Says whether it leads the prop from now on, whether a second hand steers, and whether
    /// the game's physics moves it.
    pub(crate) fn set_role(&mut self, carries: bool, is_steered: bool, is_physical: bool) {
        let Some(holding) = &mut self.holding else { return };
        let is_physical = is_physical && carries;
        if holding.carries != carries
            || (holding.is_steered && !is_steered)
            || (holding.actual_body.is_some() && !is_physical)
        {
            holding.transform = holding.shown_transform();
            holding.actual_body.take_if(|_| !is_physical);
            // A foregrip that is left alone with a rifle must not swing it round to suit that hand.
            if carries && !holding.carries && holding.bound.grip().entry.grab_settings.supports {
                holding.kept = (self.live.world_from_palm.rotation.conjugate()
                    * holding.on_prop().rotation)
                    .normalize();
            }
            holding.carries = carries;
            self.restart(at_least(self.transition, Transition::default().seconds()));
        }
    }

    /// Takes note of where the prop and its parts are.
    pub(crate) fn see(&mut self, prop: &Prop) {
        if let Some(holding) = &mut self.holding {
            holding.parts = prop.parts;
            holding.actual_body =
                (holding.carries && prop.is_physical()).then(|| prop.transform().world_from_body);
            let transform = Some(prop).filter(|_| !holding.carries).map(Prop::transform);
            holding.transform = transform
                .filter(|new| new.is_reflected() == holding.bound.is_reflected)
                .unwrap_or(holding.transform);
        }
    }

    pub(crate) fn part_targets(&self) -> impl Iterator<Item = PartTarget> {
        self.holding.iter().flat_map(|holding| holding.part_targets(self.live.world_from_palm))
    }

    /// Its pull, as a second hand.
    pub(crate) fn support(&self) -> Option<Support> {
        let holding = self.holding.as_ref()?;
        let pivot = holding.bound.pivot;
        Some(Support {
            on_body: holding.body_from_palm * pivot,
            tracked: holding.player(self.live.world_from_palm) * pivot,
            weight: self.change.weight(),
        })
    }

    /// The middle of its grasp on the prop, and where the player has it, in the world.
    pub(crate) fn grasp(&self) -> Option<[Vec3; 2]> {
        let holding = self.holding.as_ref()?;
        let on_prop = holding.shown_transform().world_from_body * holding.body_from_palm;
        Some([on_prop, self.live.world_from_palm].map(|palm| palm * holding.bound.pivot))
    }
}
