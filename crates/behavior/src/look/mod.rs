//! Bones that aim at weighted targets, on top of their animation.

mod aim;
mod finger;
mod glance;
mod pack;
mod settings;
mod solver;

pub use finger::Pointing;
use glam::{Affine3A, Mat4, Quat};
use gripwright_runtime::{
    Pack, PackError, Transform,
    internal::{Rigid, usable_seconds},
};
use settings::{AimBone, Look};

use self::{
    aim::Frame,
    pack::Looks,
    solver::{Solver, usable},
};
use crate::{BonePose, Character};

/// What the crate's `internal` has of this module.
pub(crate) mod internal {
    pub use super::{
        finger::{is_pointing, pointing, pointing_solver},
        look_at, look_solver,
        pack::{CharacterLook, LOOK_SECTION, Looks},
        settings::*,
        solver::{BoneGuide, Guides, Solver},
    };
}

/// Turns some of a character's bones towards weighted targets, on top of their animation.
///
/// The author chooses the bones and names the targets. The game says where those are:
///
/// ```
/// use gripwright_behavior::{Behaviors, Input, LookAt, Player};
/// use gripwright_runtime::Pack;
///
/// fn watch(pack: &Pack, head: [f32; 3], noise: [f32; 3]) -> Option<()> {
///     let behaviors = Behaviors::from_pack(pack).ok()?;
///     let character = behaviors.character("mannequin")?;
///     let mut player = Player::on_character(behaviors.by_id(character.behavior()?)?, character);
///     let mut look = LookAt::from_pack(pack, character).ok()??;
///     look.glance(noise);
///
///     // In each frame:
///     player.step(1.0 / 90.0, &Input::default());
///     look.set_target("player", Some(head));
///     look.update(1.0 / 90.0, player.world_from_model(), player.bones());
///     for (name, pose) in character.bone_names().zip(look.bones()) {
///         println!("{name}: {:?}", pose.rotation);
///     }
///     Some(())
/// }
/// ```
///
/// Points are in the world. It allocates nothing after set-up.
#[derive(Clone, Debug)]
pub struct LookAt {
    solver: Solver,
    character: Character,
    /// Each aimed bone's index in the skeleton and in the look, with parents first.
    order: Vec<(usize, usize)>,
    bones: Vec<BonePose>,
}

impl LookAt {
    /// The look-at that the author gave a character, if any. It is found by the character's id and
    /// its bones by their names; one that the character lacks is left out.
    ///
    /// # Errors
    /// If a newer Gripwright wrote the pack's looks, or they make no sense.
    pub fn from_pack(pack: &Pack, character: &Character) -> Result<Option<Self>, PackError> {
        let mut looks = Looks::of(pack)?.characters.into_iter();
        Ok(looks
            .find(|look| look.character == character.id())
            .map(|look| look_at(look.look, character)))
    }

    /// The targets' names.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        self.solver.target_names()
    }

    /// Places a target until it is placed again. With `None`, or a point that is not finite, it fades
    /// out where it was. Says whether there is a target of that name.
    pub fn set_target(&mut self, name: &str, point: Option<[f32; 3]>) -> bool {
        self.solver.place(name, point)
    }

    /// Replaces the author's weight of a target, from 0 to 1. Says whether there is such a target.
    pub fn set_weight(&mut self, name: &str, weight: f32) -> bool {
        self.solver.weigh(name, weight)
    }

    /// How much of the look a target has now, from 0 to 1, after every fade and glance.
    pub fn share(&self, name: &str) -> f32 {
        self.solver.share(name)
    }

    /// Starts a timed look at a point at any distance, with the author's timings. It takes over from
    /// wherever the weights are. It is ignored while looking is off.
    pub fn glance(&mut self, point: [f32; 3]) {
        let glance = self.solver.look.glance;
        self.glance_for(point, glance.in_s, glance.hold_s, glance.back_s);
    }

    /// [`glance`](Self::glance), with the seconds that it takes to get there, stays, and takes to
    /// come back. Each is an hour at most.
    pub fn glance_for(&mut self, point: [f32; 3], towards: f32, hold: f32, back: f32) {
        if let Some(point) = usable(point).filter(|_| self.solver.is_enabled) {
            let timing =
                [towards, hold, back].map(|seconds| usable_seconds(seconds.clamp(0.0, 3600.0)));
            self.solver.glances.start(point, timing);
        }
    }

    /// Moves the latest glance's point, to follow a thing that moves.
    pub fn move_glance(&mut self, point: [f32; 3]) {
        if let Some(point) = usable(point) {
            self.solver.glances.follow(point);
        }
    }

    /// Whether a glance is under way.
    pub fn is_glancing(&self) -> bool {
        !self.solver.glances.is_over()
    }

    /// Whether the author wants a glance at each prop that is grabbed.
    pub fn glances_at_grabs(&self) -> bool {
        self.solver.look.glance.on_grab
    }

    /// Switches looking on or off. The bones fade to or from their animation.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.solver.is_enabled = is_enabled;
    }

    /// Whether looking is on.
    pub fn is_enabled(&self) -> bool {
        self.solver.is_enabled
    }

    /// Whether another update would change nothing, unless a target or the animation moved.
    pub fn is_at_rest(&self) -> bool {
        !self.solver.is_moving()
    }

    /// Moves on by `seconds`, and aims the bones of an `animated` pose of the character. Bones that
    /// the pose lacks are at rest.
    pub fn update(&mut self, seconds: f32, world_from_model: Transform, animated: &[BonePose]) {
        let seconds = usable_seconds(seconds);
        self.bones.clear();
        let rest = self.character.rest().iter().enumerate();
        self.bones.extend(rest.map(|(bone, rest)| animated.get(bone).unwrap_or(rest)));
        let world_from_model = Rigid::checked(world_from_model).unwrap_or_default().matrix();
        for step in 0..self.order.len() {
            self.measure(step, world_from_model);
        }
        self.solver.fade(seconds, true);
        for step in 0..self.order.len() {
            let (bone, index) = self.order[step];
            self.measure(step, world_from_model);
            if let Some(turn) = self.solver.turn(index, seconds) {
                let rotation = &mut self.bones[bone].rotation;
                *rotation = (turn * Quat::from_array(*rotation)).normalize().into();
            }
        }
    }

    fn measure(&mut self, step: usize, world_from_model: Mat4) {
        let (bone, index) = self.order[step];
        let parent = self.character.model_from(&self.bones, self.character.parent(bone));
        let [parent, local] =
            [world_from_model * parent, self.bones[bone].matrix()].map(Affine3A::from_mat4);
        self.solver.bones[index].frame = Frame::new(&self.solver.look.bones[index], parent, local);
    }

    /// Takes the settings of a newer export, and goes on from where it is. Place its targets again.
    pub fn reload(&mut self, newer: Self) {
        let earlier = std::mem::replace(self, newer);
        self.solver.resume(&earlier.solver);
    }

    /// The whole pose after the last update, by the character's bone indices.
    pub fn bones(&self) -> &[BonePose] {
        &self.bones
    }
}

/// A look-at for a look that has no [`flaw`](Look::flaw).
pub fn look_at(look: Look, character: &Character) -> LookAt {
    let bones = look.bones.iter().enumerate();
    let mut order: Vec<_> = bones
        .filter_map(|(index, aimed)| Some((character.find_bone(&aimed.bone)?, index)))
        .collect();
    order.sort_unstable();
    order.dedup_by_key(|(bone, _)| *bone);
    let bones = character.rest().to_vec();
    LookAt { solver: Solver::new(look), character: character.clone(), order, bones }
}

/// A look-at's state.
pub fn look_solver(look: &LookAt) -> &Solver {
    &look.solver
}

/// From 0 to 1, with no jerk at either.
fn smooth(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
