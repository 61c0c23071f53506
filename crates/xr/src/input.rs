//! The head and the hands: their actions, their spaces and their joints.

use glam::Vec2;
use gripwright_runtime::Side;
use openxr::{
    Action, ActionSet, Binding, Haptic, HapticVibration, Instance, OpenGL, Path, Posef,
    ReferenceSpaceType, Result, Session, Space, Time, Vector2f,
};

use crate::bindings::{PROFILES, Profile};
use crate::floor::Floor;
use crate::hand_tracking::{InputSourceSelector, Reported};
use crate::joints::Tracker;
use crate::{Controller, Controls, Frame, Pose};

const TICK_NANOSECONDS: i64 = 30_000_000;
const TICK_AMPLITUDE: f32 = 0.6;

struct Actions {
    set: ActionSet,
    /// By `Side as usize`.
    hands: [Path; 2],
    grip: Action<Posef>,
    aim: Action<Posef>,
    squeeze: Action<f32>,
    squeeze_force: Action<f32>,
    trigger: Action<f32>,
    thumb: Action<bool>,
    trigger_touch: Action<bool>,
    buttons: [Action<bool>; 2],
    stick: Action<Vector2f>,
    tick: Action<Haptic>,
}

impl Actions {
    fn new(instance: &Instance) -> Result<Self> {
        let set = instance.create_action_set("hands", "Hands", 0)?;
        let hands = [
            instance.string_to_path("/user/hand/left")?,
            instance.string_to_path("/user/hand/right")?,
        ];
        Ok(Self {
            grip: set.create_action("grip", "Hand pose", &hands)?,
            aim: set.create_action("aim", "Aim pose", &hands)?,
            squeeze: set.create_action("squeeze", "Grab", &hands)?,
            squeeze_force: set.create_action("squeeze_force", "Grab force", &hands)?,
            trigger: set.create_action("trigger", "Index finger", &hands)?,
            thumb: set.create_action("thumb", "Thumb", &hands)?,
            trigger_touch: set.create_action("trigger_touch", "Finger on the trigger", &hands)?,
            buttons: [
                set.create_action("primary", "Primary button", &hands)?,
                set.create_action("secondary", "Secondary button", &hands)?,
            ],
            stick: set.create_action("stick", "Stick", &hands)?,
            tick: set.create_action("tick", "Grab tick", &hands)?,
            set,
            hands,
        })
    }

    fn suggest(&self, instance: &Instance, profile: &Profile) -> Result<()> {
        let mut bindings = Vec::new();
        for side in Side::ALL {
            let path =
                |rest: &str| instance.string_to_path(&format!("/user/hand/{}/{rest}", side.name()));
            let input = |rest: &str| path(&format!("input/{rest}"));
            bindings.extend([
                Binding::new(&self.grip, input("grip/pose")?),
                Binding::new(&self.aim, input("aim/pose")?),
                Binding::new(&self.squeeze, input(profile.squeeze)?),
                Binding::new(&self.tick, path("output/haptic")?),
            ]);
            if let Some(force) = profile.squeeze_force {
                bindings.push(Binding::new(&self.squeeze_force, input(force)?));
            }
            if let Some(trigger) = profile.trigger {
                bindings.push(Binding::new(&self.trigger, input(trigger)?));
            }
            if let Some(touch) = profile.trigger_touch {
                bindings.push(Binding::new(&self.trigger_touch, input(touch)?));
            }
            if let Some(stick) = profile.stick {
                bindings.push(Binding::new(&self.stick, input(stick)?));
            }
            for (action, button) in self.buttons.iter().zip(profile.buttons[side as usize]) {
                bindings.push(Binding::new(action, input(button)?));
            }
            for thumb in profile.thumb[side as usize] {
                bindings.push(Binding::new(&self.thumb, input(thumb)?));
            }
        }
        let name = instance.string_to_path(profile.name)?;
        instance.suggest_interaction_profile_bindings(name, &bindings)
    }
}

pub(crate) struct Input {
    pub floor: Floor,
    head: Space,
    /// The grip and the aim of each side.
    hands: [[Space; 2]; 2],
    trackers: [Option<Tracker>; 2],
    arbiters: [InputSourceSelector; 2],
    /// Each profile that was suggested, with its name.
    profiles: Vec<(Path, &'static str)>,
    actions: Actions,
    session: Session<OpenGL>,
}

impl Input {
    pub fn new(session: &Session<OpenGL>) -> Result<Self> {
        let actions = Actions::new(session.instance())?;
        // A runtime that refuses one kind of controller may still serve the one in the user's hand.
        let outcomes =
            PROFILES.each_ref().map(|profile| actions.suggest(session.instance(), profile));
        outcomes.into_iter().fold(outcomes[0], Result::or)?;
        session.attach_action_sets(&[&actions.set])?;
        let spaces = |side: Side| -> Result<[Space; 2]> {
            let space = |action: &Action<Posef>| {
                action.create_space(session, actions.hands[side as usize], Posef::IDENTITY)
            };
            Ok([space(&actions.grip)?, space(&actions.aim)?])
        };
        let profiles = PROFILES
            .iter()
            .map(|profile| Ok((session.instance().string_to_path(profile.name)?, profile.name)));
        Ok(Self {
            floor: Floor::new(session)?,
            head: session.create_reference_space(ReferenceSpaceType::VIEW, Posef::IDENTITY)?,
            hands: [spaces(Side::Left)?, spaces(Side::Right)?],
            trackers: Side::ALL.map(|side| Tracker::new(session, side)),
            arbiters: Default::default(),
            profiles: profiles.collect::<Result<_>>()?,
            actions,
            session: session.clone(),
        })
    }

    /// Everything as it will be when a frame is shown.
    pub fn read(&mut self, time: Time, seconds: f32, is_worn: bool) -> Result<Frame> {
        self.session.sync_actions(&[(&self.actions.set).into()])?;
        let is_recentred = self.floor.follow(&self.head, time, seconds);
        let head = self.locate(&self.head, time)?;
        let mut controller = |side: Side| -> Result<Controller> {
            let reported = self.reported(side, time)?;
            Ok(self.arbiters[side as usize].decide(side, seconds, head, &reported))
        };
        let controllers = [controller(Side::Left)?, controller(Side::Right)?];
        Ok(Frame { seconds, head, is_worn, is_recentred, controllers })
    }

    fn reported(&self, side: Side, time: Time) -> Result<Reported> {
        let hand = self.actions.hands[side as usize];
        let [grip, aim] = &self.hands[side as usize];
        let current = self.session.current_interaction_profile(hand)?;
        let tracker = self.trackers[side as usize].as_ref();
        Ok(Reported {
            controller: Controller {
                grip: self.locate(grip, time)?,
                aim: self.locate(aim, time)?,
                controls: self.controls(hand)?,
                profile: self.profiles.iter().find(|known| known.0 == current).map(|known| known.1),
                joints: None,
            },
            joints: tracker.and_then(|tracker| tracker.locate(self.floor.space(), time)),
        })
    }

    fn controls(&self, hand: Path) -> Result<Option<Controls>> {
        let squeeze = self.actions.squeeze.state(&self.session, hand)?;
        let force = self.actions.squeeze_force.state(&self.session, hand)?;
        let trigger = self.actions.trigger.state(&self.session, hand)?;
        let thumb = self.actions.thumb.state(&self.session, hand)?;
        let trigger_touch = self.actions.trigger_touch.state(&self.session, hand)?;
        let [primary, secondary] =
            self.actions.buttons.each_ref().map(|button| button.state(&self.session, hand));
        let primary = primary?.current_state;
        let secondary = secondary?.current_state;
        let Vector2f { x, y } = self.actions.stick.state(&self.session, hand)?.current_state;
        let stick = Some(Vec2::new(x, y)).filter(|stick| stick.is_finite()).unwrap_or_default();
        let unit = |value: f32| if value > 0.0 { value.min(1.0) } else { 0.0 };
        Ok((squeeze.is_active || trigger.is_active).then(|| Controls {
            squeeze: unit(squeeze.current_state),
            squeeze_force: force.is_active.then(|| unit(force.current_state)),
            trigger: unit(trigger.current_state),
            thumb_touch: thumb.current_state,
            trigger_touch: trigger_touch.current_state,
            primary,
            secondary,
            stick: stick.clamp(Vec2::NEG_ONE, Vec2::ONE),
        }))
    }

    fn locate(&self, space: &Space, time: Time) -> Result<Option<Pose>> {
        let location = space.locate(self.floor.space(), time)?;
        Ok(Pose::if_valid(location.pose, location.location_flags))
    }

    pub fn tick(&self, side: Side) -> Result<()> {
        let tick = HapticVibration::new()
            .amplitude(TICK_AMPLITUDE)
            .duration(openxr::Duration::from_nanos(TICK_NANOSECONDS))
            .frequency(openxr::FREQUENCY_UNSPECIFIED);
        self.actions.tick.apply_feedback(&self.session, self.actions.hands[side as usize], &tick)
    }
}
