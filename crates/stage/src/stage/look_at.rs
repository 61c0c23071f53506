//! What the characters look at, and what the pointing fingers aim at.

use glam::{Mat4, Vec3};
use gripwright_behavior::{
    Pointing,
    internal::{AimTarget, Guides, Mark, look_solver, pointing, pointing_solver},
};
use gripwright_runtime::{Event, Id, Joint, Prop, Side, internal::Rigid};

use super::Stage;
use crate::character::CharacterInstance;

/// How far up a character its face is.
const FACE: f32 = 0.92;

#[derive(Clone, Default)]
pub(super) struct LookAtState {
    fingers: [Option<Pointing>; 2],
    /// The key of the prop that was grabbed last, which glances follow.
    grabbed: Option<u64>,
    /// Whether the last glance that an author tried was to the left.
    tried_left: bool,
}

impl Stage {
    /// Takes the compiled library's settings for the fingers.
    pub(super) fn update_pointing_fingers(&mut self) {
        let wanted = self.compiled.behaviors.pointing.as_ref();
        for finger in &mut self.look_at.fingers {
            if finger.as_ref().map(|solver| pointing_solver(solver).look()) != wanted {
                *finger = wanted.cloned().map(pointing);
            }
        }
    }

    /// Comes after the behaviours' step.
    pub(super) fn look(&mut self, seconds: f32) {
        let grabs = self.hands.events().filter_map(|event| match event {
            Event::Grab { prop, .. } => Some(*prop),
            _ => None,
        });
        let grabbed = grabs.last();
        self.look_at.grabbed = grabbed.or(self.look_at.grabbed);
        if let Some(point) = self.prop_point(|prop| Some(prop.key()) == self.look_at.grabbed) {
            let looks = self
                .behavior_players
                .characters
                .iter_mut()
                .filter_map(|instance| instance.look.as_mut());
            for look in looks.filter(|look| look.glances_at_grabs()) {
                match grabbed {
                    Some(_) => look.glance(point.into()),
                    None => look.move_glance(point.into()),
                }
            }
        }
        self.turn_heads(seconds);
        for side in Side::ALL {
            self.aim_finger(side, seconds);
        }
    }

    /// Lets time pass for the characters' look-at alone. Says whether that is still moving.
    pub fn turn_heads(&mut self, seconds: f32) -> bool {
        let mut is_moving = false;
        for index in 0..self.behavior_players.characters.len() {
            let Some(mut look) = self.behavior_players.characters[index].look.take() else {
                continue;
            };
            let CharacterInstance { compiled_character, player, .. } =
                &self.behavior_players.characters[index];
            for AimTarget { name, at, .. } in
                compiled_character.record.look.iter().flat_map(|look| &look.targets)
            {
                look.set_target(name, self.mark_point(*at).map(Into::into));
            }
            look.update(seconds, player.world_from_model(), player.bones());
            is_moving |= !look.is_at_rest();
            self.behavior_players.characters[index].look = Some(look);
        }
        is_moving
    }

    fn aim_finger(&mut self, side: Side, seconds: f32) {
        let Some(mut finger) = self.look_at.fingers[side as usize].take() else { return };
        let tracking_from_world = self.world_from_tracking().inverse();
        let own_hand = [Mark::LeftHand, Mark::RightHand][side as usize];
        for AimTarget { name, at, .. } in
            self.compiled.behaviors.pointing.iter().flat_map(|look| &look.targets)
        {
            let point = self.mark_point(*at).filter(|_| *at != own_hand);
            finger.set_target(
                name,
                point.map(|point| tracking_from_world.transform_point3(point).into()),
            );
        }
        finger.update(seconds, self.hands.hand_mut(side));
        self.look_at.fingers[side as usize] = Some(finger);
    }

    /// Where a target is in the world, while it is on the stage.
    pub fn mark_point(&self, mark: Mark) -> Option<Vec3> {
        let palm = |side| {
            let hand = Some(self.hand(side)).filter(|hand| hand.is_tracked())?;
            Some(self.in_world(Rigid::checked(hand.world_from_joint(Joint::Palm))?).position)
        };
        match mark {
            Mark::Player => Some(self.world_from_viewer().position),
            Mark::LeftHand => palm(Side::Left),
            Mark::RightHand => palm(Side::Right),
            Mark::Prop(id) => self.prop_point(|prop| prop.id() == id),
            Mark::Character(id) => self.face(id),
            Mark::Point(point) => Some(self.world_from_stage() * Vec3::from(point)),
        }
    }

    fn face(&self, character: Id) -> Option<Vec3> {
        let height = FACE * self.compiled.character_height(character)?;
        Some(self.world_from_character(character)? * (Vec3::Y * height))
    }

    fn prop_point(&self, is_wanted: impl Fn(&Prop) -> bool) -> Option<Vec3> {
        let prop = self.props.iter().find(|prop| is_wanted(prop))?;
        let world_from_prop = Mat4::from_cols_array(&prop.world_from_prop());
        let centre = self.compiled.prop_model(prop.id())?.centre();
        // One that a remote player has is nowhere during a step.
        (world_from_prop.determinant() != 0.0).then(|| world_from_prop.transform_point3(centre))
    }

    /// Has a character glance to one side of it, and to the other the next time.
    pub fn try_glance(&mut self, character: Id) {
        let Some(place) = self.world_from_character(character) else { return };
        let height = self.compiled.character_height(character).unwrap_or(1.0);
        self.look_at.tried_left ^= true;
        self.look_at.grabbed = None;
        let aside = if self.look_at.tried_left { 0.45 } else { -0.45 };
        let instance =
            self.behavior_players.characters.iter_mut().find(|instance| instance.id() == character);
        if let Some(look) = instance.and_then(|instance| instance.look.as_mut()) {
            look.glance((place * (Vec3::new(aside, 0.7, 0.3) * height)).into());
        }
    }

    pub fn look_guides(&self, character: Id) -> Option<Guides> {
        Some(look_solver(self.instance(character)?.look.as_ref()?).guides())
    }

    /// `None` while the hand is out of sight.
    pub fn finger_guides(&self, side: Side) -> Option<Guides> {
        let finger = self.look_at.fingers[side as usize].as_ref()?;
        let guides = pointing_solver(finger).guides().moved(self.world_from_tracking());
        self.hand(side).is_tracked().then_some(guides)
    }
}
