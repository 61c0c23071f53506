//! Capturing, nudging, aiming and calibrating. In each, one hand is the subject and the other, the
//! helper, drags something: the prop in the air, the prop in the hand, both about the grasp, or the hand
//! on its controller.

use glam::{Mat4, Quat, Vec3};
use gripwright_authoring::{Task, can_aim};
use gripwright_fit::Grasp;
use gripwright_library::Item;
use gripwright_model::Posed;
use gripwright_posing::JointAngles;
use gripwright_render::Object;
use gripwright_runtime::{
    Id, Joint, Side,
    internal::{Joints, Rigid, grip_from_palm},
};
use gripwright_stage::{ControllerSeat, controller_objects};

use crate::{
    HeadsetSnapshot,
    aimed::AimedHand,
    hand_input::HandInput,
    panel::{Action, Button, Panel, facing},
    tool_kind::ToolKind,
    wrist::Choice,
};

const COUNTDOWN: f32 = 3.0;
/// Where a prop to be captured is put, and the top of the card: from the eyes, for a right hand.
const PROP_AT: Vec3 = Vec3::new(0.08, -0.24, -0.4);
const CARD_AT: Vec3 = Vec3::new(-0.04, 0.01, -0.44);
/// How far from the prop's bounds a captured hand may be, in metres.
const MAX_CAPTURE_DISTANCE: f32 = 0.1;
const NOTE_LINES: usize = 3;

pub(super) struct Tool {
    pub kind: ToolKind,
    pub side: Side,
    choice: Option<Choice>,
    profile: Option<&'static str>,
    /// What is dragged, in the world, in the subject's shown palm or in its grip pose.
    parent_from_thing: Rigid,
    helper_from_thing: Option<Rigid>,
    /// The subject, if the prop is in it.
    grip_side: Option<AimedHand>,
    /// Seconds to go.
    countdown: Option<f32>,
    /// Why the last try failed.
    refusal: Option<String>,
    /// The author's head, levelled, when the card and the prop were put in front of it.
    world_from_eyes: Rigid,
}

fn levelled(head: Rigid) -> Rigid {
    let right = head.rotation * Vec3::X;
    Rigid::new(head.position, Quat::from_rotation_y((-right.z).atan2(right.x)))
}

/// The shape that a hand is shown in.
fn shape_of(sense: &HandInput, snapshot: &HeadsetSnapshot) -> JointAngles {
    let side = sense.hand.side();
    let palm_from_world = sense.world_from(Joint::Palm).inverse();
    let joints =
        Joints(Joint::ALL.map(|joint| (palm_from_world * sense.world_from(joint)).on(side)));
    JointAngles::from_pose(&snapshot.compiled.hand_model(side).anatomy().read(&joints))
}

/// The chosen grip as the rig plays it.
fn grasp_of(choice: Choice, side: Side, snapshot: &HeadsetSnapshot) -> Option<Grasp> {
    let Item::Grip(_, grip) = snapshot.library.item(choice.grip?)? else { return None };
    let (shape, prop_from_palm) =
        grip.placed(side)?.on(side, snapshot.compiled.hand_model(side).anatomy());
    Some(Grasp { shape, prop_from_palm })
}

/// The subject with the chosen grip's prop in it.
fn grip_side(
    choice: Choice,
    subject: &HandInput,
    snapshot: &HeadsetSnapshot,
    palm_from_prop: Rigid,
) -> Option<AimedHand> {
    let side = subject.hand.side();
    let Item::Grip(prop, grip) = snapshot.library.item(choice.grip?)? else { return None };
    let aim = grip.aims.get(side).filter(|_| can_aim(prop, grip));
    Some(AimedHand::new(aim, pivot_of(choice, side, snapshot)?, subject, palm_from_prop))
}

/// The middle of the chosen grip's grasp, in the palm's frame.
fn pivot_of(choice: Choice, side: Side, snapshot: &HeadsetSnapshot) -> Option<Vec3> {
    let Item::Grip(_, grip) = snapshot.library.item(choice.grip?)? else { return None };
    let centre = grip.placed(side)?.hold().centre(side);
    Some(grasp_of(choice, side, snapshot)?.prop_from_palm.inverse() * centre)
}

/// What people call a hand's primary button.
fn primary(sense: &HandInput) -> &'static str {
    match sense.profile.and_then(|profile| profile.rsplit('/').next()) {
        Some("touch_controller") => ["X button", "A button"][sense.hand.side() as usize],
        Some("index_controller") => "A button",
        Some("simple_controller") => "Menu button",
        _ => "trackpad",
    }
}

impl Tool {
    /// `None` if the library or the hand lacks what it needs.
    pub fn begin(
        kind: ToolKind,
        subject: &HandInput,
        choice: Option<Choice>,
        snapshot: &HeadsetSnapshot,
        head: Rigid,
    ) -> Option<Self> {
        let side = subject.hand.side();
        let world_from_eyes = levelled(head);
        let parent_from_thing = match kind {
            ToolKind::Capture => {
                let held_at =
                    grasp_of(choice?, side, snapshot).map(|it| it.prop_from_palm.position);
                let handle =
                    held_at.unwrap_or(snapshot.compiled.prop_model(choice?.prop)?.centre());
                let eyes_from_handle = Rigid::new(PROP_AT, Quat::IDENTITY).on(side);
                world_from_eyes * eyes_from_handle * Rigid::new(-handle, Quat::IDENTITY)
            }
            ToolKind::Nudge | ToolKind::Aim => {
                grasp_of(choice?, side, snapshot)?.prop_from_palm.inverse()
            }
            ToolKind::Calibrate => snapshot.library.calibration(subject.profile?, side),
        };
        let grip_side = match kind {
            ToolKind::Nudge | ToolKind::Aim => {
                Some(grip_side(choice?, subject, snapshot, parent_from_thing)?)
            }
            ToolKind::Capture | ToolKind::Calibrate => None,
        };
        Some(Self {
            kind,
            side,
            choice,
            profile: subject.profile,
            parent_from_thing,
            helper_from_thing: None,
            grip_side,
            countdown: None,
            refusal: None,
            world_from_eyes,
        })
    }

    /// Brings the card, and a prop that is in the air, in front of the head.
    pub fn recentre(&mut self, head: Rigid) {
        let before = std::mem::replace(&mut self.world_from_eyes, levelled(head));
        if self.kind == ToolKind::Capture {
            self.parent_from_thing =
                self.world_from_eyes * before.inverse() * self.parent_from_thing;
            self.helper_from_thing = None;
        }
    }

    fn world_from_card(&self) -> Rigid {
        let eyes_from_card = Rigid::new(CARD_AT, Quat::IDENTITY).on(self.side);
        facing(self.world_from_eyes * eyes_from_card.position, self.world_from_eyes.position)
    }

    /// Whether what it works on is still there.
    pub fn can_continue(&self, snapshot: &HeadsetSnapshot) -> bool {
        let choice =
            self.choice.filter(|choice| snapshot.compiled.prop_model(choice.prop).is_some());
        match self.kind {
            ToolKind::Capture => choice.is_some(),
            ToolKind::Nudge | ToolKind::Aim => {
                choice.and_then(|choice| grasp_of(choice, self.side, snapshot)).is_some()
            }
            ToolKind::Calibrate => true,
        }
    }

    /// The grip that the subject is shown carrying its prop by.
    pub fn carried_grip(&self, snapshot: &HeadsetSnapshot) -> Option<Id> {
        let choice = self.choice.filter(|_| self.grip_side.is_some())?;
        choice.grip.filter(|_| snapshot.library.prop(choice.prop).is_some_and(|prop| !prop.fixed))
    }

    fn world_from_parent(&self, subject: &HandInput) -> Option<Rigid> {
        match self.kind {
            ToolKind::Capture => Some(Rigid::IDENTITY),
            ToolKind::Nudge | ToolKind::Aim => {
                let grip_side = self.grip_side.as_ref().filter(|_| subject.hand.is_tracked());
                grip_side.map(|grip_side| grip_side.world_from_palm(subject))
            }
            ToolKind::Calibrate => subject.world_from_grip,
        }
    }

    /// Drags, counts down, and gives what the helper's buttons or the countdown ask for.
    pub fn follow(
        &mut self,
        seconds: f32,
        hand_inputs: &[HandInput; 2],
        on_card: bool,
    ) -> Option<Action> {
        let subject = &hand_inputs[self.side as usize];
        let helper = &hand_inputs[self.side.other() as usize];
        self.drag(subject, helper, on_card);
        if self.helper_from_thing.is_none() {
            self.ease(seconds, subject);
        }
        self.countdown = self.countdown.map(|left| left - seconds);
        if hand_inputs.iter().any(|sense| sense.secondary.began) {
            Some(Action::Cancel)
        } else {
            (self.countdown.take_if(|left| *left <= 0.0).is_some() || helper.primary.began)
                .then_some(Action::Keep)
        }
    }

    fn drag(&mut self, subject: &HandInput, helper: &HandInput, on_card: bool) {
        let is_held = helper.drag().is_on && helper.hand.is_tracked();
        let Some(world_from_parent) = self.world_from_parent(subject).filter(|_| is_held) else {
            self.helper_from_thing = None;
            return;
        };
        let world_from_helper = helper.world_from(Joint::Palm);
        let Some(helper_from_thing) = self.helper_from_thing else {
            if helper.drag().began && !on_card {
                let world_from_thing = world_from_parent * self.parent_from_thing;
                self.helper_from_thing = Some(world_from_helper.inverse() * world_from_thing);
            }
            return;
        };
        let world_from_thing = world_from_helper * helper_from_thing;
        match &mut self.grip_side {
            Some(grip_side) if self.kind == ToolKind::Aim => {
                let world_from_palm = world_from_thing * self.parent_from_thing.inverse();
                grip_side.turn_to(world_from_palm.rotation, subject, self.parent_from_thing);
            }
            _ => {
                let Rigid { position, rotation } = world_from_parent.inverse() * world_from_thing;
                self.parent_from_thing = Rigid::new(position, rotation.normalize());
            }
        }
    }

    /// Turns a hand that holds the prop back onto the aim, so that it is shown as it will be played.
    pub fn ease(&mut self, seconds: f32, subject: &HandInput) {
        if let Some(grip_side) = &mut self.grip_side {
            grip_side.ease(seconds, subject, self.parent_from_thing);
        }
    }

    /// Once the editor has made the result: moves an aimed hand to where the stage now has it, and says
    /// whether it is there.
    pub fn meet_stage(&mut self, seconds: f32, snapshot: &HeadsetSnapshot) -> bool {
        let pivot = self.choice.and_then(|choice| pivot_of(choice, self.side, snapshot));
        let aimed = self.grip_side.as_mut().filter(|grip_side| grip_side.aim.is_some());
        aimed.zip(pivot).is_none_or(|(grip_side, pivot)| grip_side.move_pivot(seconds, pivot))
    }

    pub fn count_down(&mut self) {
        self.countdown = Some(COUNTDOWN);
        self.refusal = None;
    }

    /// Clears the aim, or the calibration.
    pub fn reset(&mut self) {
        self.helper_from_thing = None;
        match &mut self.grip_side {
            Some(grip_side) => grip_side.aim = None,
            None => self.parent_from_thing = Rigid::IDENTITY,
        }
    }

    /// The result. If there is none yet, the card says why.
    pub fn keep(
        &mut self,
        subject: &HandInput,
        snapshot: &HeadsetSnapshot,
        both: bool,
    ) -> Option<Task> {
        let side = self.side;
        let thing = self.parent_from_thing;
        match self.kind {
            ToolKind::Nudge => Some(Task::Nudge {
                grip: self.choice?.grip?,
                side,
                prop_from_palm: thing.inverse(),
            }),
            ToolKind::Aim => Some(Task::Aim {
                grip: self.choice?.grip?,
                side,
                aim: self.grip_side.as_ref()?.aim,
            }),
            ToolKind::Calibrate => {
                Some(Task::Calibrate { profile: self.profile?, side, offset: thing, both })
            }
            ToolKind::Capture => {
                let prop = self.choice?.prop;
                let model = snapshot.compiled.prop_model(prop)?;
                let prop_from_palm = thing.inverse() * subject.world_from(Joint::Palm);
                let palm = prop_from_palm.position;
                let reach =
                    MAX_CAPTURE_DISTANCE * snapshot.compiled.hand_model(side).anatomy().scale();
                self.refusal = if !subject.hand.is_tracked() {
                    Some(format!("The headset cannot see your {side} hand. Try again."))
                } else if model.distance_to_bounds(palm) > reach {
                    Some(format!("Your {side} hand was not on the prop. Try again."))
                } else {
                    None
                };
                let grasp = Grasp { shape: shape_of(subject, snapshot), prop_from_palm };
                let is_bare = subject.is_bare;
                self.refusal.is_none().then_some(Task::Capture { prop, side, grasp, is_bare })
            }
        }
    }

    pub fn card(&self, hand_inputs: &[HandInput; 2]) -> Panel {
        let side = self.side;
        let other = self.side.other();
        let helper = &hand_inputs[other as usize];
        let pull = if helper.is_bare { "Pinch" } else { "Squeeze" };
        let (title, mut how, does) = match self.kind {
            ToolKind::Capture => (
                format!("Capture the {side} hand"),
                format!("Hold it round the prop. {pull} with the {other} hand to move the prop."),
                "captures",
            ),
            ToolKind::Nudge => (
                format!("Nudge in the {side} hand"),
                format!("{pull} with the {other} hand and move it: the prop follows."),
                "keeps it",
            ),
            ToolKind::Aim => (
                format!("Aim in the {side} hand"),
                format!("{pull} with the {other} hand and turn the prop along the ray."),
                "keeps it",
            ),
            ToolKind::Calibrate => (
                format!("Calibrate the {side} hand"),
                format!("{pull} with the {other} hand, and drag the {side} to where you feel it."),
                "keeps it",
            ),
        };
        if !helper.is_bare {
            how += &format!(" The {other} {} {does}.", primary(helper));
        }
        let card = Panel::new(self.world_from_card())
            .title(self.countdown.map_or(title, |left| format!("Hold still: {}", left.ceil())))
            .note(self.refusal.clone().unwrap_or(how), NOTE_LINES);
        let [keep, cancel] =
            [Button::new("Keep", Action::Keep), Button::new("Cancel", Action::Cancel)];
        match self.kind {
            ToolKind::Capture => {
                card.buttons(&[Button::new("Countdown", Action::Countdown), cancel])
            }
            ToolKind::Nudge => card.buttons(&[keep, cancel]),
            ToolKind::Aim => {
                let aimed = self.grip_side.as_ref().filter(|grip_side| grip_side.aim.is_some());
                let state = aimed.map_or("No aim".into(), |grip_side| {
                    format!("The hand is turned {:.0}°", grip_side.turn_degrees())
                });
                let clear = Button::new("Clear", Action::Reset).when(aimed.is_some());
                card.note(state, 1).buttons(&[keep, clear, cancel])
            }
            ToolKind::Calibrate => card
                .buttons(&[keep, Button::new("Keep for both", Action::KeepBoth)])
                .buttons(&[Button::new("Reset", Action::Reset), cancel]),
        }
    }

    pub fn world_from_prop(&self, subject: &HandInput) -> Option<Rigid> {
        let world_from_parent =
            self.world_from_parent(subject).filter(|_| self.kind != ToolKind::Calibrate);
        Some(world_from_parent? * self.parent_from_thing)
    }

    /// The two hands and the one prop, and for an aim the controller with its ray.
    pub fn objects(&self, hand_inputs: &[HandInput; 2], snapshot: &HeadsetSnapshot) -> Vec<Object> {
        let mut objects: Vec<_> =
            self.posed(hand_inputs, snapshot).into_iter().map(Object::solid).collect();
        let controller = hand_inputs[self.side as usize].world_from_controller();
        if let Some([grip, aim]) = controller.filter(|_| self.kind == ToolKind::Aim) {
            let seat = ControllerSeat {
                prop_from_grip: grip,
                prop_from_aim: aim,
                prop_from_forearm: grip,
            };
            let [handle, head, ray, _forearm] = controller_objects(&seat, 1.0);
            objects.extend([handle, head, ray]);
        }
        objects
    }

    fn posed(&self, hand_inputs: &[HandInput; 2], snapshot: &HeadsetSnapshot) -> Vec<Posed> {
        let side = self.side;
        let subject = &hand_inputs[self.side as usize];
        let model = snapshot.compiled.hand_model(side);
        let as_it_is = |sense: &HandInput| {
            let model = snapshot.compiled.hand_model(sense.hand.side());
            sense.hand.is_tracked().then(|| model.played(&sense.hand, Mat4::IDENTITY))
        };
        let hand = self.world_from_parent(subject).and_then(|world_from_parent| match self.kind {
            ToolKind::Capture => as_it_is(subject),
            ToolKind::Nudge | ToolKind::Aim => {
                let pose = grasp_of(self.choice?, side, snapshot)?.shape.pose();
                Some(model.posed(side, &pose, world_from_parent))
            }
            ToolKind::Calibrate => {
                let grip_from_palm =
                    self.parent_from_thing * grip_from_palm(side, model.anatomy().scale());
                Some(model.posed(
                    side,
                    &shape_of(subject, snapshot).pose(),
                    world_from_parent * grip_from_palm,
                ))
            }
        });
        let prop = self.choice.and_then(|choice| snapshot.compiled.prop_model(choice.prop));
        let prop =
            prop.zip(self.world_from_prop(subject)).map(|(prop, at)| prop.at(at.matrix(), &[]));
        [prop, hand, as_it_is(&hand_inputs[side.other() as usize])].into_iter().flatten().collect()
    }
}
