//! The hands of a world. Hands 2n and 2n + 1 are the left and the right hand of player n.

use glam::Mat4;
use gripwright_runtime::{
    Controls, Easing, Hand, Hands, Id, Input, Joint, Prop, Side, Strength, Tracking, Transform,
    Transition,
};
use gripwright_sync::JitterBuffer;

use super::fill;
use crate::{model::Rigging, *};

pub(super) struct Player {
    pub hands: Hands,
    /// The runtime plays pairs. A hand that is not bound gets no input.
    riggings: [Option<Rigging>; 2],
    inputs: [Input; 2],
    /// Its packets, if it is another player.
    pub packets: Option<JitterBuffer>,
    pub head: Option<Transform>,
}

impl Player {
    pub fn update(&mut self, now: f64, seconds: f32, props: &mut [Prop]) {
        let Some(packets) = &mut self.packets else {
            return self.hands.update(seconds, &self.inputs, props);
        };
        let frame = packets.sample(now);
        frame.show(seconds, &mut self.hands, props);
        self.head = frame.head();
    }
}

fn side_of(hand: u32) -> Side {
    Side::ALL[hand as usize % 2]
}

/// A time that is negative stands for the usual one.
fn transition(seconds: f32, usual: Transition) -> Transition {
    if seconds >= 0.0 { Transition::new(seconds, Easing::Smooth) } else { usual }
}

impl GwWorld {
    pub(super) fn player(&self, number: u32) -> Result<&Player> {
        self.players
            .get(number as usize)
            .and_then(Option::as_ref)
            .ok_or_else(|| Error::not_found(format_args!("bound hand of player {number}")))
    }

    pub(super) fn player_mut(&mut self, number: u32) -> Result<&mut Player> {
        self.players
            .get_mut(number as usize)
            .and_then(Option::as_mut)
            .ok_or_else(|| Error::not_found(format_args!("bound hand of player {number}")))
    }

    fn rigging(&self, hand: u32) -> Result<&Rigging> {
        self.player(hand / 2)?.riggings[hand as usize % 2]
            .as_ref()
            .ok_or_else(|| Error::not_found(format_args!("bound hand {hand}")))
    }

    pub(super) fn hand(&self, hand: u32) -> Result<&Hand> {
        self.rigging(hand)?;
        Ok(self.player(hand / 2)?.hands.hand(side_of(hand)))
    }

    fn pair_mut(&mut self, hand: u32) -> Result<&mut Player> {
        self.rigging(hand)?;
        self.player_mut(hand / 2)
    }

    fn hand_mut(&mut self, hand: u32) -> Result<&mut Hand> {
        Ok(self.pair_mut(hand)?.hands.hand_mut(side_of(hand)))
    }

    /// With no `rig`, the pack's rigs are recognised by their bones.
    pub fn bind_hand(&mut self, hand: u32, model: &GwModel, rig: &str) -> Result<()> {
        if hand / 2 >= GW_MAX_PLAYERS {
            return Err(Error::bad("the hand's number"));
        }
        let pack = self.pack()?.clone();
        let named = || {
            pack.rigs()
                .find(|listed| listed.name == rig)
                .map(|listed| listed.id)
                .ok_or_else(|| Error::not_found(format_args!("rig called {rig:?}")))
        };
        let rig = (!rig.is_empty()).then(named).transpose()?;
        let side = side_of(hand);
        let (bound, rigging) = model.bind(&pack, side, rig, self.outwards)?;
        let number = hand as usize / 2;
        self.players.resize_with(self.players.len().max(number + 1), || None);
        match &mut self.players[number] {
            Some(player) => *player.hands.hand_mut(side) = bound,
            vacant => {
                let (other, _) = model.bind(&pack, side.other(), rig, self.outwards)?;
                *vacant = Some(Player {
                    hands: Hands::new(&pack, [bound, other]),
                    riggings: [None, None],
                    inputs: Default::default(),
                    packets: None,
                    head: None,
                });
            }
        }
        self.player_mut(hand / 2)?.riggings[side as usize] = Some(rigging);
        Ok(())
    }

    /// Its release is reported by the next update.
    pub fn remove_hand(&mut self, hand: u32) -> Result<()> {
        self.release(hand)?;
        let player = self.pair_mut(hand)?;
        player.riggings[hand as usize % 2] = None;
        player.inputs[hand as usize % 2] = Input::default();
        player.packets.take_if(|_| player.riggings.iter().all(Option::is_none));
        Ok(())
    }

    pub fn set_input(
        &mut self,
        hand: u32,
        input: &GwInput,
        joints: Option<&[GwPose; GW_JOINTS]>,
    ) -> Result<()> {
        let inwards = self.inwards;
        let has = |flag: u32| input.flags & flag != 0;
        let controls = Controls::new(input.squeeze, input.trigger, has(GW_THUMB_TOUCH))
            .with_buttons(has(GW_PRIMARY), has(GW_SECONDARY))
            .with_trigger_touch(has(GW_TRIGGER_TOUCH));
        let mut converted = Input::new(
            has(GW_HAS_GRIP).then(|| inwards.transform(input.grip)),
            has(GW_HAS_CONTROLS).then_some(controls),
        )
        .with_aim(has(GW_HAS_AIM).then(|| inwards.transform(input.aim)));
        converted.joints = joints.map(|joints| joints.map(|joint| inwards.transform(joint)));
        converted.grab = has(GW_GAME_DECIDES).then_some(has(GW_GRABS) || input.selection != 0);
        let player = self.pair_mut(hand)?;
        player.inputs[hand as usize % 2] = converted;
        player
            .hands
            .select(side_of(hand), (input.selection != 0).then_some(input.selection.into()));
        Ok(())
    }

    pub fn hand_state(&self, number: u32) -> Result<GwHandState> {
        let hand = self.hand(number)?;
        let rigging = self.rigging(number)?;
        let hands = &self.player(number / 2)?.hands;
        let mut state = GwHandState {
            flags: GW_TRACKED * u32::from(hand.is_tracked()),
            carrier: rigging.carrier.map_or(-1, |node| node as i32),
            bone_count: rigging.bone_count(hand) as u32,
            held: hands.held(hand.side()).unwrap_or(0) as u32,
            grip: hand.held().unwrap_or(Id::NONE).0,
            target: self.outwards.pose(hand.target()),
            grip_from_carrier: rigging.grip_from_carrier,
            ..GwHandState::default()
        };
        if let Some(choice) = hands.choice(hand.side()) {
            state.flags |= GW_CHOICE_IS_FAR * u32::from(choice.is_far);
            state.choice = choice.prop as u32;
            state.choice_grip = choice.grip.0;
            state.choice_point = self.outwards.point(choice.point);
            state.choice_nearness = choice.nearness;
        }
        let prop = self.props.iter().find(|prop| Some(prop.key()) == hands.held(hand.side()));
        let aim = prop.and_then(|prop| {
            prop.grips().find(|grip| Some(grip.id()) == hand.held())?.aim(hand.side())
        });
        if let Some((prop, aim)) = prop.zip(aim) {
            let in_world = |axis: [f32; 3]| {
                self.outwards.direction(
                    Mat4::from_cols_array(&prop.world_from_prop())
                        .transform_vector3(axis.into())
                        .normalize_or_zero()
                        .into(),
                )
            };
            state.aim_forward = in_world(aim.forward);
            state.aim_up = in_world(aim.up);
        }
        Ok(state)
    }

    /// Gives the carrier's place and the number of bones, of the hand or of its ghost. Without a ghost that is `None`.
    pub fn hand_pose(
        &self,
        number: u32,
        of_ghost: bool,
        bones: &mut [GwBone],
    ) -> Result<Option<(GwMatrix, usize)>> {
        let hand = self.hand(number)?;
        let rigging = self.rigging(number)?;
        let place = |world_from_model| rigging.world_from_carrier(world_from_model, self.outwards);
        if !of_ghost {
            return Ok(Some((
                place(hand.world_from_model()),
                fill(bones, rigging.bones(hand.bones().iter().copied(), self.outwards))?,
            )));
        }
        let Some(ghost) = self.player(number / 2)?.hands.ghost(hand.side()) else {
            return Ok(None);
        };
        Ok(Some((
            place(ghost.world_from_model()),
            fill(bones, rigging.bones(ghost.bones(), self.outwards))?,
        )))
    }

    pub fn joints(&self, hand: u32) -> Result<[GwPose; GW_JOINTS]> {
        let hand = self.hand(hand)?;
        Ok(Joint::ALL.map(|joint| self.outwards.pose(hand.world_from_joint(joint))))
    }

    pub fn capsules(&self, hand: u32) -> Result<impl Iterator<Item = GwCapsule>> {
        Ok(self.hand(hand)?.capsules().map(|capsule| {
            let [from, to] = capsule.ends.map(|end| self.outwards.point(end));
            GwCapsule {
                joint: capsule.joint as u32,
                from,
                to,
                radius: capsule.radius * self.outwards.units,
            }
        }))
    }

    /// With no `grip`, by the prop's shape.
    pub fn grab(&mut self, hand: u32, key: u32, grip: &str, seconds: f32) -> Result<()> {
        let prop = self.prop(key)?.clone();
        let hands = &mut self.pair_mut(hand)?.hands;
        let taken = if grip.is_empty() {
            hands.grab_surface(side_of(hand), &prop, transition(seconds, Transition::default()))
        } else {
            let found = prop.grips().find(|other| other.name() == grip).ok_or_else(|| {
                Error::not_found(format_args!("grip called {grip:?} on {:?}", prop.name()))
            })?;
            hands.grab(side_of(hand), &prop, found, transition(seconds, found.transition()))
        };
        taken.map_err(|cause| Error::new(GW_REFUSED, cause))
    }

    pub fn release(&mut self, hand: u32) -> Result<()> {
        self.hand_mut(hand).map(Hand::release)
    }

    pub fn play_pose(&mut self, hand: u32, name: &str, seconds: f32) -> Result<()> {
        let pack = self.pack()?.clone();
        let pose = pack
            .pose(name)
            .ok_or_else(|| Error::not_found(format_args!("pose called {name:?}")))?;
        self.hand_mut(hand).map(|hand| hand.play(pose, transition(seconds, Transition::default())))
    }

    /// A value that is negative gives the layer back to its control.
    pub fn set_layer(&mut self, hand: u32, name: &str, value: f32) -> Result<()> {
        self.hand_mut(hand)?
            .set_layer(name, (value >= 0.0).then_some(value))
            .then_some(())
            .ok_or_else(|| {
                Error::not_found(format_args!("layer called {name:?} in the hand's grip"))
            })
    }

    pub fn layers(&self, hand: u32) -> Result<impl Iterator<Item = (&str, f32)>> {
        self.hand(hand).map(Hand::layers)
    }

    /// A weight that is negative gives the choice back to the grip.
    pub fn set_tracking(&mut self, hand: u32, weight: f32, wrist: bool, root: bool) -> Result<()> {
        self.hand_mut(hand).map(|hand| {
            hand.set_tracking((weight >= 0.0).then(|| Tracking::new(weight, wrist, root)))
        })
    }

    pub fn set_controller(&mut self, hand: u32, profile: &str) -> Result<()> {
        self.hand_mut(hand).map(|hand| hand.set_controller(profile))
    }

    pub fn set_strength(
        &mut self,
        player: u32,
        force: f32,
        torque: f32,
        break_distance: f32,
    ) -> Result<()> {
        let strength =
            Strength { force, torque, break_distance: break_distance * self.inwards.units };
        self.player_mut(player).map(|player| player.hands.set_strength(strength))
    }

    pub fn set_hand_body(&mut self, hand: u32, world_from_palm: Option<GwPose>) -> Result<()> {
        let place = world_from_palm.map(|pose| self.inwards.transform(pose));
        self.hand_mut(hand).map(|hand| hand.set_body(place))
    }

    pub fn drive_hand(
        &self,
        hand: u32,
        now: GwVelocity,
        seconds: f32,
    ) -> Result<Option<GwVelocity>> {
        Ok(self
            .hand(hand)?
            .drive(self.inwards.runtime_velocity(now), seconds)
            .map(|velocity| self.outwards.velocity(velocity)))
    }
}
