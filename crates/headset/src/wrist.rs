//! When the wrist panel shows, where, and what is on it.

use glam::Vec3;
use gripwright_authoring::can_aim;
use gripwright_library::{Item, Library, Prop};
use gripwright_runtime::{Hands, Id, Joint, Side, internal::Rigid};

use crate::{
    HeadsetSnapshot,
    hand_input::HandInput,
    panel::{Action, Button, Panel, WIDTH, facing},
    tool_kind::ToolKind,
};

/// The panel opens while the inside of the wrist is within the first angle of facing the eyes, and
/// the head within the second of facing the wrist. In degrees.
const OPENS: [f32; 2] = [40.0, 35.0];
/// It stays open within these.
const STAYS: [f32; 2] = [70.0, 60.0];
/// How long a wrist must be turned to open the panel, or away to shut it, in seconds.
const DWELL: f32 = 0.2;
/// From the wrist to the middle of the panel's top edge: towards the other hand, and up. In metres.
const BESIDE: f32 = 0.075 + WIDTH / 2.0;
const ABOVE: f32 = 0.12;
/// How long the panel takes to follow the wrist, in seconds.
const LAG: f32 = 0.08;

#[derive(Default)]
pub(super) struct Wrist {
    /// The hand that wears the panel, and where the panel is.
    pub open: Option<(Side, Rigid)>,
    /// For how long the hands have asked for the other state.
    waited: f32,
}

fn is_turned(sense: &HandInput, head: Rigid, [most_rotated, max_aside]: [f32; 2]) -> bool {
    let to_eyes = head.position - sense.world_from(Joint::Wrist).position;
    let inside = sense.world_from(Joint::Palm).rotation * Vec3::NEG_Y;
    sense.hand.is_tracked()
        && inside.angle_between(to_eyes).to_degrees() < most_rotated
        && (head.rotation * Vec3::Z).angle_between(to_eyes).to_degrees() < max_aside
}

fn place(sense: &HandInput, eyes: Vec3) -> Rigid {
    let inwards = if sense.hand.side() == Side::Left { BESIDE } else { -BESIDE };
    let wrist = facing(sense.world_from(Joint::Wrist).position, eyes);
    let middle = facing(wrist * Vec3::new(inwards, ABOVE / 3.0, 0.0), eyes);
    Rigid::new(middle * Vec3::new(0.0, ABOVE * 2.0 / 3.0, 0.0), middle.rotation)
}

impl Wrist {
    /// A hand that holds a prop shows none, and one that is about to take one opens none. While a finger `is_near` it holds still, and stays open
    /// though one hand hides the other from the cameras.
    pub fn follow(
        &mut self,
        seconds: f32,
        head: Rigid,
        hand_inputs: &[HandInput; 2],
        hands: &Hands,
        is_near: bool,
    ) {
        let asks = |side: Side, angles| {
            hands.held(side).is_none() && is_turned(&hand_inputs[side as usize], head, angles)
        };
        let wanted = match self.open {
            Some((side, _)) => (is_near || asks(side, STAYS)).then_some(side),
            None => Side::ALL.into_iter().find(|&side| {
                asks(side, OPENS) && hands.choice(side).is_none_or(|choice| choice.is_far)
            }),
        };
        let goal = wanted.map(|side| (side, place(&hand_inputs[side as usize], head.position)));
        self.waited =
            if goal.is_some() == self.open.is_some() { 0.0 } else { self.waited + seconds };
        match (&mut self.open, goal) {
            (Some((_, now)), Some((_, goal))) if !is_near => {
                *now = now.blend_about(goal, Vec3::ZERO, 1.0 - (-seconds / LAG).exp());
            }
            _ if self.waited >= DWELL => *self = Self { open: goal, waited: 0.0 },
            _ => {}
        }
    }
}

/// A prop, and one of its grips if it has any.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Choice {
    pub prop: Id,
    pub grip: Option<Id>,
}

impl Choice {
    /// `None` for a free pose, a rig, or something that is gone.
    pub fn of(library: &Library, id: Id) -> Option<Self> {
        match library.item(id) {
            Some(Item::Grip(prop, _)) => Some(Self { prop: prop.id, grip: Some(id) }),
            _ => library.prop(id).map(Self::first_of),
        }
    }

    pub fn first_of(prop: &Prop) -> Self {
        Self { prop: prop.id, grip: prop.grips.first().map(|grip| grip.id) }
    }

    pub fn id(self) -> Id {
        self.grip.unwrap_or(self.prop)
    }

    pub fn stepped_by_props(self, library: &Library, by: isize) -> Option<Self> {
        stepped(&library.props, |prop| prop.id == self.prop, by).map(|prop| Self::first_of(prop))
    }

    pub fn stepped_by_grips(self, library: &Library, by: isize) -> Option<Self> {
        let grip = stepped(&library.prop(self.prop)?.grips, |grip| Some(grip.id) == self.grip, by)?;
        Some(Self { grip: Some(grip.id), ..self })
    }
}

/// Goes round the player and the characters that are on the stage.
pub(super) fn next_steered(
    snapshot: &HeadsetSnapshot,
    steered: Option<Id>,
    by: isize,
) -> Option<Id> {
    let all: Vec<_> = [None].into_iter().chain(steerable(snapshot).map(Some)).collect();
    *stepped(&all, |choice| *choice == steered, by)?
}

fn steerable(snapshot: &HeadsetSnapshot) -> impl Iterator<Item = Id> {
    let ids = snapshot.library.characters.iter().map(|character| character.id);
    ids.filter(|&id| snapshot.compiled.character_height(id).is_some())
}

/// Adds the row that says whom the sticks move, if there is a choice.
pub(super) fn with_steering(
    panel: Panel,
    snapshot: &HeadsetSnapshot,
    steered: Option<Id>,
) -> Panel {
    if steerable(snapshot).next().is_none() {
        return panel;
    }
    let name = steered
        .and_then(|id| snapshot.library.character(id))
        .map_or("yourself", |character| &character.name);
    let buttons = [("Previous character", -1), ("Next character", 1)]
        .map(|(label, by)| Button::new(label, Action::StepSteered(by)));
    panel.stepper(format!("Steer {name}"), buttons)
}

/// Goes round from the last to the first.
fn stepped<T>(items: &[T], is_current: impl Fn(&T) -> bool, by: isize) -> Option<&T> {
    let index = items.iter().position(is_current)? as isize + by;
    items.get(index.rem_euclid(items.len() as isize) as usize)
}

/// `user` is the hand that presses it.
pub(super) fn menu(
    blank: Panel,
    snapshot: &HeadsetSnapshot,
    choice: Option<Choice>,
    user: &HandInput,
) -> Panel {
    let side = user.hand.side();
    let prop = choice.and_then(|choice| snapshot.library.prop(choice.prop));
    let grips = prop.map_or(&[][..], |prop| &prop.grips);
    let grip = grips.iter().position(|grip| Some(grip.id) == choice.and_then(|choice| choice.grip));
    let grip_name = match grip {
        Some(at) if grips.len() > 1 => format!("{}/{}  {}", at + 1, grips.len(), grips[at].name),
        Some(at) => grips[at].name.clone(),
        None => "No grip yet".into(),
    };
    let has_model = prop.is_some_and(|prop| snapshot.compiled.prop_model(prop.id).is_some());
    let has_side = grip.is_some_and(|at| grips[at].sides.has(side));
    let is_aimable = user.palm_from_aim().is_some()
        && prop.zip(grip).is_some_and(|(prop, at)| can_aim(prop, &grips[at]));
    let by_props = [("Previous prop", -1), ("Next prop", 1)]
        .map(|(label, by)| Button::new(label, Action::StepProp(by)).when(prop.is_some()));
    let by_grips = [("Previous grip", -1), ("Next grip", 1)]
        .map(|(label, by)| Button::new(label, Action::StepGrip(by)).when(grip.is_some()));
    blank
        .stepper(prop.map_or("No props".into(), |prop| prop.name.clone()), by_props)
        .stepper(grip_name, by_grips)
        .buttons(&[
            Button::new("Capture", Action::Begin(ToolKind::Capture)).when(has_model),
            Button::new("Nudge", Action::Begin(ToolKind::Nudge)).when(has_model && has_side),
            Button::new("Aim", Action::Begin(ToolKind::Aim))
                .when(has_model && has_side && is_aimable),
        ])
        .buttons(&[
            Button::new("Mirror", Action::Mirror).when(grip.is_some()),
            Button::new("Undo", Action::Undo).when(snapshot.can_undo),
            Button::new("Redo", Action::Redo).when(snapshot.can_redo),
        ])
        .buttons(&[
            Button::new("Calibrate", Action::Begin(ToolKind::Calibrate))
                .when(user.profile.is_some()),
            Button::new("Recentre", Action::Recentre),
        ])
}
