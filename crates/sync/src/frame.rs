//! A head and two hands at one moment.

use glam::Quat;
use gripwright_runtime::{
    Finger, Hands, Prop, Side, Transform,
    internal::{HandState, HeldGrip, Rigid, hand_state, show_hands},
};

/// Marks farther apart than this many metres are on either side of a seam.
const SEAM: f32 = 0.1;
/// The most that a head or a palm moves between two frames: metres, and more for each second.
const MAX_TRAVEL: (f32, f32) = (0.15, 15.0);
/// Likewise in radians, for the head and the two palms.
const MAX_TURNS: [(f32, f32); 3] = [(0.15, 12.0), (0.3, 40.0), (0.3, 40.0)];

/// A head and two hands: poses for no rig in particular, and what each hand holds. The default shows
/// nobody.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub(crate) head: Option<Rigid>,
    pub(crate) hands: [Option<HandState>; 2],
}

impl Frame {
    /// What `hands` show after their update. A hand that is neither tracked nor holding is left out.
    pub fn capture(world_from_head: Option<Transform>, hands: &Hands) -> Self {
        Self {
            head: world_from_head.and_then(Rigid::checked),
            hands: Side::ALL.map(|side| hand_state(hands.hand(side))),
        }
    }

    /// Makes `hands` show this frame, in place of their own update. Their bones, props and events are
    /// then read as usual. It allocates nothing.
    ///
    /// A held prop is found among `props` by its key, so each player must give it the same one. It is
    /// moved with its parts, and the hand sits on it as the grip has it for this rig. A prop that is
    /// left out counts as let go. Call this after the local player's update.
    pub fn show(&self, seconds: f32, hands: &mut Hands, props: &mut [Prop]) {
        show_hands(hands, seconds, &self.hands, props);
    }

    /// Where the head is.
    pub fn head(&self) -> Option<Transform> {
        self.head.map(Rigid::transform)
    }

    /// Where a hand's palm frame is.
    pub fn palm(&self, side: Side) -> Option<Transform> {
        Some(self.hands[side as usize].as_ref()?.world_from_palm.transform())
    }

    /// The key of the prop that a hand holds. A server settles who has a prop by these.
    pub fn held(&self, side: Side) -> Option<u64> {
        Some(self.hands[side as usize].as_ref()?.grasp?.key)
    }

    /// The same frame in another space. A transform that is not finite moves nothing.
    #[must_use]
    pub fn moved(mut self, new_from_old: Transform) -> Self {
        let new_from_old = Rigid::checked(new_from_old).unwrap_or_default();
        self.places_mut().into_iter().flatten().for_each(|place| *place = new_from_old * *place);
        self
    }

    /// Whether nobody could move from this frame to `next` in `seconds`, as in a teleport or a snap turn.
    pub(crate) fn cuts_to(&self, next: &Self, seconds: f32) -> bool {
        let max = |(at_once, rate): (f32, f32)| at_once + rate * seconds;
        self.places().into_iter().zip(next.places()).zip(MAX_TURNS).any(|((from, to), turn)| {
            from.zip(to).is_some_and(|(from, to)| {
                from.position.distance(to.position) > max(MAX_TRAVEL)
                    || from.rotation.angle_between(to.rotation) > max(turn)
            })
        })
    }

    /// The head and the palms.
    pub(crate) fn places(&self) -> [Option<Rigid>; 3] {
        let [left, right] = self.hands.each_ref().map(|hand| Some(hand.as_ref()?.world_from_palm));
        [self.head, left, right]
    }

    pub(crate) fn places_mut(&mut self) -> [Option<&mut Rigid>; 3] {
        let [left, right] =
            self.hands.each_mut().map(|hand| Some(&mut hand.as_mut()?.world_from_palm));
        [self.head.as_mut(), left, right]
    }

    /// Adds a `share` of the way between two frames, in whatever all three have. That interpolates,
    /// extrapolates and fades out an error alike.
    pub(crate) fn add(&mut self, from: &Self, to: &Self, share: f32) {
        if let (Some(head), Some(from), Some(to)) = (&mut self.head, from.head, to.head) {
            add_place(head, from, to, share);
        }
        for (head, (from, to)) in self.hands.iter_mut().zip(from.hands.iter().zip(&to.hands)) {
            if let (Some(head), Some(from), Some(to)) = (head, from, to) {
                add_hand(head, from, to, share);
            }
        }
    }
}

/// Makes a frame's hands hold nothing. In another pack, a grip's index would name some other grip.
#[cfg(feature = "std")]
pub fn forget_grasps(frame: &mut Frame) {
    frame.hands.iter_mut().flatten().for_each(|hand| hand.grasp = None);
}

/// Moves a frame's places `scale` times as far from the origin. Its hands keep their size.
#[cfg(feature = "std")]
pub fn scale_frame(frame: &mut Frame, scale: f32) {
    frame.places_mut().into_iter().flatten().for_each(|place| place.position *= scale);
    let grasps = frame.hands.iter_mut().flatten().filter_map(|hand| hand.grasp.as_mut());
    grasps
        .filter_map(|grasp| grasp.palm_from_body.as_mut())
        .for_each(|offset| offset.position *= scale);
}

fn turned(sum: Quat, from: Quat, to: Quat, share: f32) -> Quat {
    (Quat::IDENTITY.lerp(to * from.conjugate(), share) * sum).normalize()
}

pub(crate) fn add_place(sum: &mut Rigid, from: Rigid, to: Rigid, share: f32) {
    sum.position += (to.position - from.position) * share;
    sum.rotation = turned(sum.rotation, from.rotation, to.rotation, share);
}

fn add_hand(sum: &mut HandState, from: &HandState, to: &HandState, share: f32) {
    add_place(&mut sum.world_from_palm, from.world_from_palm, to.world_from_palm, share);
    let in_both = |finger: &Finger| from.loose[*finger as usize] && to.loose[*finger as usize];
    for &joint in Finger::ALL.into_iter().filter(in_both).flat_map(Finger::joints) {
        let [now, from, to] = [&sum.pose, &from.pose, &to.pose].map(|pose| pose.rotation(joint));
        sum.pose.set_rotation(joint, turned(now, from, to, share));
    }
    if let (Some(sum), Some(from), Some(to)) = (&mut sum.grasp, &from.grasp, &to.grasp)
        && [from, to].iter().all(|other| (other.key, other.grip) == (sum.key, sum.grip))
    {
        add_grasp(sum, from, to, share);
    }
}

fn add_grasp(sum: &mut HeldGrip, from: &HeldGrip, to: &HeldGrip, share: f32) {
    let ends = |grasp: &HeldGrip| grasp.weights.into_iter().chain(grasp.parts);
    let values = sum.weights.iter_mut().chain(&mut sum.parts);
    for (sum, (from, to)) in values.zip(ends(from).zip(ends(to))) {
        *sum += (to - from) * share;
    }
    if let (Some(sum), Some(from), Some(to)) =
        (&mut sum.palm_from_body, from.palm_from_body, to.palm_from_body)
    {
        add_place(sum, from, to, share);
    }
    if let (Some(sum), Some(from), Some(to)) = (&mut sum.mark, from.mark, to.mark)
        && [from.piece, to.piece] == [sum.piece; 2]
        && from.way.distance(to.way) < SEAM
    {
        sum.way += (to.way - from.way) * share;
    }
}
