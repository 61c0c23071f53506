//! A moving player's hands. They live in tracking space, and the props are brought to them.
//!
//! So a hand has the player's scale and reach, stays with the player while it is unseen, and feels
//! no teleport or turn.

use glam::Mat4;
use gripwright_runtime::{
    self as runtime, GrabError, Grip, Hands, Joint, Side, Transition, Velocity, internal::relocate,
};

use crate::{
    Player, Readings, Terrain,
    climb::Climb,
    space::{Hand, Transform, Vector, World},
};

fn matrix(prop: &runtime::Prop) -> Mat4 {
    Mat4::from_cols_array(&prop.world_from_prop())
}

impl Player {
    /// [`update`](Self::update) with climbing, followed by [`Hands::update`], in place of both. It
    /// allocates only when there are more props than ever before.
    ///
    /// The props are in the world, before and after. **The hands stay in tracking space**: what they
    /// call the world is the play space. So draw them under the camera rig, and use this type's
    /// [`grab`](Self::grab), [`throw`](Self::throw) and [`world_from_hand`](Self::world_from_hand).
    ///
    /// ```
    /// use gripwright_locomotion::{Floor, Player, Readings};
    /// use gripwright_runtime::{Event, Hands, Prop};
    ///
    /// fn frame(player: &mut Player, readings: &Readings, hands: &mut Hands, props: &mut [Prop]) {
    ///     player.update_with_hands(readings, &Floor::default(), hands, props);
    ///     for event in hands.events() {
    ///         if let Event::Release { prop, throw: Some(velocity), .. } = *event {
    ///             println!("{prop} flies at {:?}", player.throw(velocity).linear);
    ///         }
    ///     }
    ///     println!("the camera rig is at {:?}", player.world_from_tracking().to_matrix());
    /// }
    /// ```
    pub fn update_with_hands(
        &mut self,
        readings: &Readings,
        terrain: &dyn Terrain,
        hands: &mut Hands,
        props: &mut [runtime::Prop],
    ) {
        let seconds = readings.usable_seconds();
        let inputs = &readings.inputs;
        if !self.settings.climb {
            self.climb = Climb::default();
        }
        self.climb.sense(seconds, inputs, &self.place, hands, props);
        if self.advance(readings, terrain) {
            // A hand on what stays behind lets go, be it a hold or a drawer.
            for side in Side::ALL {
                if props.iter().any(|prop| Some(prop.key()) == hands.held(side) && prop.is_fixed())
                {
                    hands.hand_mut(side).release();
                }
            }
        }

        let world_from_tracking = Mat4::from(self.world_from_tracking().0);
        let tracking_from_world = Mat4::from(self.world_from_tracking().inverse().0);
        self.world_from_props.clear();
        self.world_from_props.extend(props.iter().map(matrix));
        for prop in props.iter_mut() {
            relocate(prop, tracking_from_world * matrix(prop));
        }
        hands.update(seconds, &self.climb.without_slack(*inputs), props);
        for (prop, &before) in props.iter_mut().zip(&self.world_from_props) {
            // A prop that no hand has moved must not creep by rounding.
            let is_unmoved = matrix(prop) == tracking_from_world * before;
            relocate(prop, if is_unmoved { before } else { world_from_tracking * matrix(prop) });
        }

        if self.settings.climb {
            self.climb.settle(inputs, &self.place, hands, props);
        }
    }

    /// [`Hands::grab`] for a prop that is in the world. On a fixed prop, the player climbs while that
    /// hand squeezes or its [`Input::grab`](runtime::Input::grab) is on.
    ///
    /// # Errors
    /// As for `Hands::grab`.
    pub fn grab(
        &self,
        hands: &mut Hands,
        side: Side,
        prop: &runtime::Prop,
        grip: Grip<'_>,
        transition: Transition,
    ) -> Result<(), GrabError> {
        hands.grab(side, &self.in_tracking_space(prop), grip, transition)
    }

    /// [`Hands::grab_surface`] for a prop that is in the world.
    ///
    /// # Errors
    /// As for `Hands::grab_surface`.
    pub fn grab_surface(
        &self,
        hands: &mut Hands,
        side: Side,
        prop: &runtime::Prop,
        transition: Transition,
    ) -> Result<(), GrabError> {
        hands.grab_surface(side, &self.in_tracking_space(prop), transition)
    }

    fn in_tracking_space(&self, prop: &runtime::Prop) -> runtime::Prop {
        let mut near = prop.clone();
        relocate(&mut near, Mat4::from(self.world_from_tracking().inverse().0) * matrix(prop));
        near
    }

    /// A release's velocity in the world, with the player's own added.
    pub fn throw(&self, mut velocity: Velocity) -> Velocity {
        let [linear, angular] = [velocity.linear, velocity.angular]
            .map(|vector| self.world_from_tracking() * Vector::from_array(vector));
        velocity.linear = (linear + self.velocity()).to_array();
        velocity.angular = (angular / self.place.scale).to_array();
        velocity
    }

    /// Where one of this player's hands has its palm. It holds the player's scale.
    pub fn world_from_hand(&self, hand: &runtime::Hand) -> Transform<World, Hand> {
        let palm = Transform::from_pose(hand.world_from_joint(Joint::Palm));
        self.world_from_tracking() * palm.unwrap_or(Transform::IDENTITY)
    }
}
