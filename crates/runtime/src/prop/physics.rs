//! A prop that the game's physics moves, also while it is carried.

use super::Prop;
use crate::{Mass, Velocity};

impl Prop {
    /// Gives the game's physics the last word. A hand that carries the prop then no longer moves it, but
    /// says where it wants it, and sits on it wherever the game says that it is.
    pub fn set_physical(&mut self, is_physical: bool) {
        self.is_physical = is_physical;
        self.pull.take_if(|_| !is_physical);
    }

    /// Whether the game's physics has the last word.
    pub fn is_physical(&self) -> bool {
        self.is_physical
    }

    /// Where the hands want it, while it is physical and carried. The matrix has the prop's own scale.
    pub fn target(&self) -> Option<[f32; 16]> {
        let mut transform = self.transform();
        transform.world_from_body = self.pull?.world_from_target;
        Some(transform.world_from_prop().to_cols_array())
    }

    /// The velocity to give its body for a physics step of `seconds`, while it is physical and carried.
    /// `now` is the body's velocity. Say [where it is](Self::set_world_from_prop) before each step.
    ///
    /// The change is limited by the hands' [`Strength`](crate::Strength) and the prop's [`Mass`].
    pub fn drive(&self, now: Velocity, seconds: f32) -> Option<Velocity> {
        let pull = self.pull?;
        let world_from_body = self.transform().world_from_body;
        let mass = self.mass().unwrap_or_default();
        let centre =
            world_from_body.inverse() * self.world_from_prop.transform_point3(mass.centre.into());
        Some(pull.velocity(
            world_from_body,
            Mass { radius: mass.radius * self.growth, ..mass },
            centre,
            now,
            seconds,
        ))
    }

    /// The game's own, or else the pack's. A prop with neither is driven as if it had the default.
    pub fn mass(&self) -> Option<Mass> {
        self.mass.or(self.entry().mass)
    }

    /// Overrides the pack's for this copy. Says whether it [is valid](Mass::is_valid), and so was taken.
    pub fn set_mass(&mut self, mass: Mass) -> bool {
        mass.is_valid().then(|| self.mass = Some(mass)).is_some()
    }
}
