//! What a hand shows, for no rig in particular, and a hand that shows what another did.

use glam::{Quat, Vec3};

use super::{Hand, Input, bound_grip::BoundGrip, holding::Holding, offset_blend::OffsetBlend};
use crate::{
    Easing, Finger, Grip, Prop, Transition,
    grip::{MAX_LAYERS, MAX_PARTS, PartTarget, Parts, SurfaceCoords, slots},
    hold::Hold,
    pack::UNLISTED,
    pose::HandPose,
    rigid::Rigid,
    smoothing,
};

/// A hand that is nearer to its seat than these metres and radians is on it.
const SEATED: (f32, f32) = (1e-4, 1e-3);
/// The seconds in which a difference between the sender's rig and this one is made up.
const SETTLE: f32 = 0.15;
/// The most metres by which a packet's rounding parts two fingertips, on a hand of human size.
const ROUNDING: f32 = 0.0015;

/// The result of one hand's update.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct HandState {
    pub world_from_palm: Rigid,
    /// Only the `loose` fingers count.
    pub pose: HandPose,
    /// The fingers that are not as the grip and its layers have them, by `Finger as usize`.
    pub loose: [bool; 5],
    pub grasp: Option<HeldGrip>,
}

/// What a hand holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct HeldGrip {
    pub key: u64,
    /// The index among its prop's grips, or `u32::MAX` for a hold on its shape.
    pub grip: usize,
    /// Whether the prop goes where the hand does.
    pub carries: bool,
    /// `None` at the authored place.
    pub mark: Option<SurfaceCoords>,
    pub weights: [f32; MAX_LAYERS],
    /// How much farther each part has travelled than the layers would take it.
    pub parts: [f32; MAX_PARTS],
    /// Where the prop is, while the hand is off its seat.
    pub palm_from_body: Option<Rigid>,
}

/// What shapes the fingers: the prop's key and the grip, and the fingers that are loose.
type Source = (Option<(u64, usize)>, [bool; 5]);

/// What keeps a shown hand from jumping as it changes between the sender's numbers and its own grip.
#[derive(Clone, Debug, Default)]
pub(super) struct Shown {
    /// `None` while the hand is not shown.
    source: Option<Source>,
    /// Each joint's turn from its goal when that changed, and the share of it that is left.
    rest: (HandPose, f32),
    /// Likewise for the turns that make fingertips meet on this rig.
    touch: (HandPose, f32),
    /// The shape in the frame before last.
    before: HandPose,
    was_seated: bool,
    /// From the sender's palm to the seat on a prop that stays put, and how much of that is taken.
    to_seat: (Rigid, f32),
}

impl Holding {
    /// Where the layers alone want a part, and whether any of them moves it.
    fn part_target(&self, part: usize) -> PartTarget {
        let layers = self.bound.grip().entry.layers.iter().zip(self.weights);
        let value =
            layers.filter(|layer| layer.0.part == Some(part)).map(|layer| layer.1).reduce(f32::max);
        PartTarget { slot: part, value: value.unwrap_or(0.0), springs: value.is_some() }
    }

    fn seat(&self, mark: Option<SurfaceCoords>, parts: &Parts) -> Rigid {
        let spot = mark.zip(self.bound.track()).map(|(mark, track)| track.marked(mark));
        self.bound.body_from_palm(&self.transform, parts, spot.unwrap_or_default())
    }

    fn grasp(&self, world_from_palm: Rigid) -> Option<HeldGrip> {
        let grip = self.bound.grip();
        let track = self.bound.track().filter(|_| self.spot != Rigid::IDENTITY);
        let mark = track.map(|track| track.mark(self.spot));
        let palm_from_body = world_from_palm.inverse() * self.shown_transform().world_from_body;
        let off = palm_from_body * self.seat(mark, &self.parts);
        let is_seated = !grip.is_unauthored()
            && off.position.length() < SEATED.0
            && smoothing::angle(off.rotation) < SEATED.1;
        Some(HeldGrip {
            key: self.key?,
            grip: grip.indices.1,
            carries: self.carries,
            mark,
            weights: self.weights,
            parts: core::array::from_fn(|part| {
                self.parts.value(part) - self.part_target(part).value
            }),
            palm_from_body: (!is_seated).then_some(palm_from_body),
        })
    }
}

/// What a hand shows now. `None` if it is neither tracked nor holding.
pub fn hand_state(hand: &Hand) -> Option<HandState> {
    let grasp = hand.holding.as_ref().and_then(|holding| holding.grasp(hand.world_from_palm));
    let is_authored = grasp.is_some_and(|grasp| grasp.grip != UNLISTED);
    let layered = hand.holding.as_ref().filter(|_| is_authored).map(Holding::layered);
    let mut pose = hand.shape;
    let loose = Finger::ALL.map(|finger| {
        layered.is_none_or(|layered| {
            let off = |joint| layered.rotation(joint).conjugate() * pose.rotation(joint);
            finger.joints().iter().any(|&joint| smoothing::angle(off(joint)) > SEATED.1)
        })
    });
    // A blend keeps the contacts of the pose that it left, so they are measured again.
    if loose == [true; 5] && pose.contacts != [None; 5] {
        hand.rig.anatomy().find_contacts(&mut pose);
    } else {
        pose.contacts = [None; 5];
    }
    let state = HandState { world_from_palm: hand.world_from_palm, pose, loose, grasp };
    (hand.is_tracked() || hand.holding.is_some()).then_some(state)
}

impl Hand {
    /// Takes the place of an update. `prop` is the one that the state's grasp names, if it is there.
    pub(crate) fn show(
        &mut self,
        seconds: f32,
        state: Option<&HandState>,
        prop: Option<&mut Prop>,
    ) {
        let reported = Input::new(state.map(|state| state.world_from_palm.transform()), None);
        self.live.update(seconds, &reported, self.side, self.rig.anatomy());
        let Some(state) = state else {
            self.holding = None;
            self.shown = Shown::default();
            return;
        };
        let before = self.world_from_palm;
        let was_seen = self.shown.source.is_some();
        let seat =
            state.grasp.as_ref().zip(prop).and_then(|(grasp, prop)| {
                self.show_grasp(seconds, state.world_from_palm, grasp, prop)
            });
        if seat.is_none() {
            self.holding = None;
        }

        let seat = seat.flatten();
        let (to_seat, share) = &mut self.shown.to_seat;
        *to_seat = seat.map_or(*to_seat, |seat| state.world_from_palm.inverse() * seat);
        smoothing::weight(share, seat.is_some().into(), seconds / 2.0);
        self.world_from_palm =
            state.world_from_palm * Rigid::IDENTITY.blend_about(*to_seat, Vec3::ZERO, *share);
        if was_seen {
            self.swing.record(seconds, before, self.world_from_palm);
        }
        self.physics.wanted_palm = self.world_from_palm;
        self.show_fingers(seconds, state);
    }

    /// `None` if the prop has no such grip. Otherwise the palm's place, if the prop decides it.
    fn show_grasp(
        &mut self,
        seconds: f32,
        world_from_palm: Rigid,
        grasp: &HeldGrip,
        prop: &mut Prop,
    ) -> Option<Option<Rigid>> {
        let unauthored = (grasp.grip == UNLISTED).then(|| prop.pack.grip_at(prop.index, UNLISTED));
        let grip: Grip<'_> = unauthored.or_else(|| prop.grips().nth(grasp.grip))?;
        let is_same =
            |(key, held_grip): (u64, Grip<'_>)| key == grasp.key && held_grip.id() == grip.id();
        let is_new = !self.keyed().is_some_and(is_same);
        if is_new {
            let transform = prop.transform();
            let bound = if grip.is_unauthored() {
                let prop_from_palm = grasp.palm_from_body?.inverse();
                BoundGrip::unauthored(
                    prop,
                    self.side,
                    Hold { pose: self.shape, prop_from_palm, anchor: Vec3::ZERO },
                )
            } else {
                self.bound(grip, &transform).ok()?
            };
            self.holding = Some(Holding::new(bound, transform, prop.parts, Rigid::IDENTITY));
        }
        let holding = self.holding.as_mut()?;
        let carries = grasp.carries && !prop.is_fixed();
        let is_seated = grasp.palm_from_body.is_none();
        let has_changed =
            is_new || carries != holding.carries || is_seated != self.shown.was_seated;
        // A carried prop keeps its way to the hand, and any other its place in the world.
        let was = if holding.carries && !is_new {
            world_from_palm * self.world_from_palm.inverse() * holding.transform.world_from_body
        } else {
            prop.transform().world_from_body
        };
        holding.key = Some(grasp.key);
        holding.carries = carries;
        self.shown.was_seated = is_seated;

        holding.weights = grasp.weights.map(smoothing::unit);
        let entries = &prop.pack.prop_at(prop.index).parts;
        let part_targets =
            grasp.parts.iter().zip(slots(entries)).enumerate().map(|(slot, (more, part))| {
                let part_target = holding.part_target(slot);
                PartTarget {
                    value: entries[part].mechanism.clamp(part_target.value + more),
                    ..part_target
                }
            });
        prop.parts.show(entries, part_targets);
        prop.pull = None;
        holding.parts = prop.parts;
        holding.body_from_palm = holding.seat(grasp.mark, &prop.parts);
        self.arm = holding.body_from_palm.position.length();
        if !carries {
            holding.transform = prop.transform();
            return Some(is_seated.then(|| holding.on_prop()));
        }

        let goal =
            world_from_palm * grasp.palm_from_body.unwrap_or(holding.body_from_palm.inverse());
        holding.arrival.advance(seconds);
        if has_changed {
            let pivot = holding.body_from_palm.position;
            let transition = Transition::new(SETTLE, Easing::Smooth);
            holding.arrival = OffsetBlend::between(was, goal, pivot, transition);
        }
        holding.transform.world_from_body = holding.arrival.apply(goal);
        prop.place(holding.transform.world_from_prop());
        Some(None)
    }

    fn show_fingers(&mut self, seconds: f32, state: &HandState) {
        // Without the grip, the fingers that it would shape stay as they are.
        let mut goal = self.holding.as_ref().map_or(self.shape, Holding::layered);
        goal.blend_fingers(&state.pose, state.loose.map(f32::from));
        let grip = state.grasp.filter(|_| state.loose != [true; 5] && self.holding.is_some());
        let source = (grip.map(|grasp| (grasp.key, grasp.grip)), state.loose);
        let earlier = self.shown.source.replace(source);

        let corrected = self.with_contacts(&goal).filter(|_| state.loose == [true; 5]);
        let (turns, share) = &mut self.shown.touch;
        if let Some(corrected) = &corrected {
            *turns = between(&goal, corrected);
        }
        smoothing::weight(share, corrected.is_some().into(), earlier.map_or(1.0, |_| seconds));
        turn(&mut goal, &self.shown.touch);

        let (turns, left) = &mut self.shown.rest;
        *left = (*left - seconds / SETTLE).max(0.0);
        if earlier.is_some_and(|earlier| earlier != source) {
            // As much as a joint moved in the frame before is its own motion, and no jump.
            let jumps = between(&goal, &self.shape);
            let steps = between(&self.shown.before, &self.shape);
            for joint in HandPose::joints() {
                let [jump, step] =
                    [jumps, steps].map(|pose| smoothing::angle(pose.rotation(joint)));
                let share = smoothing::unit(1.0 - step / jump);
                turns.set_rotation(joint, Quat::IDENTITY.lerp(jumps.rotation(joint), share));
            }
            *left = 1.0;
        }
        turn(&mut goal, &self.shown.rest);

        self.shown.before = core::mem::replace(&mut self.shape, goal);
        self.joints = self.rig.anatomy().solve(&self.shape);
        self.bones.clear();
        self.bones.extend(self.rig.bone_transforms(&self.joints));
    }

    /// The pose with its contacts made again, if this rig misses one by more than rounding would.
    fn with_contacts(&self, pose: &HandPose) -> Option<HandPose> {
        let anatomy = Some(self.rig.anatomy()).filter(|_| pose.contacts != [None; 5])?;
        let joints = anatomy.solve(pose);
        let thumb = anatomy.pad(&joints, Finger::Thumb)?;
        let miss = |finger: Finger| {
            let (finger_pose, contact) =
                anatomy.pad(&joints, finger).zip(pose.contacts[finger as usize])?;
            let wanted = joints.hand_from_palm().rotation * contact * (finger_pose.1 + thumb.1);
            Some(wanted.distance(finger_pose.0 - thumb.0))
        };
        let mut misses = Finger::ALL.into_iter().filter_map(miss);
        misses.any(|miss| miss > ROUNDING * self.scale).then(|| anatomy.adapt(pose))
    }
}

/// Each joint's turn from one pose to another.
fn between(from: &HandPose, to: &HandPose) -> HandPose {
    let mut turns = HandPose::default();
    for joint in HandPose::joints() {
        turns.set_rotation(
            joint,
            (from.rotation(joint).conjugate() * to.rotation(joint)).normalize(),
        );
    }
    turns
}

/// Adds a share of such turns.
fn turn(pose: &mut HandPose, (turns, share): &(HandPose, f32)) {
    if *share > 0.0 {
        for joint in HandPose::joints() {
            let turn = Quat::IDENTITY.lerp(turns.rotation(joint), *share);
            pose.set_rotation(joint, (pose.rotation(joint) * turn).normalize());
        }
    }
}
