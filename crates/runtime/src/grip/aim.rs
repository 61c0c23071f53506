//! Which way a held prop points.

use glam::{Mat3, Quat, Vec3};

/// The cosine of 5°. A direction that turns less than this counts as kept.
const KEPT: f32 = 0.9962;

/// The directions of prop space that a controller's aim pose is matched to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// A unit vector that follows the aim pose's −Z, such as a gun's barrel.
    pub forward: [f32; 3],
    /// A unit vector at right angles to `forward`, which follows the aim pose's +Y.
    pub up: [f32; 3],
}

/// [`Aim`] with arithmetic. It is kept apart so that no public type names glam.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct AimAxes {
    pub forward: Vec3,
    pub up: Vec3,
}

impl AimAxes {
    /// Keeps the direction of `forward`, and squares `up` to it. `None` if either has no length or is
    /// not finite, or if they are parallel.
    pub fn new(forward: Vec3, up: Vec3) -> Option<Self> {
        let forward = forward.try_normalize()?;
        let up = up.try_normalize()?.reject_from_normalized(forward);
        (up.length() > 1e-3).then(|| Self { forward, up: up.normalize() })
    }

    /// The axes of an aim pose that has this rotation.
    pub fn of_rotation(rotation: Quat) -> Self {
        Self { forward: rotation * Vec3::NEG_Z, up: rotation * Vec3::Y }
    }

    /// The rotation of an aim pose that has these axes.
    pub fn rotation(self) -> Quat {
        let right = self.forward.cross(self.up);
        Quat::from_mat3(&Mat3::from_cols(right, self.up, -self.forward)).normalize()
    }

    /// With another `forward`, and `up` as near to what it was as it can be.
    #[must_use]
    pub fn with_forward(self, forward: Vec3) -> Self {
        let tipped = || Self::new(forward, -self.forward * forward.dot(self.up).signum());
        Self::new(forward, self.up).or_else(tipped).unwrap_or(self)
    }

    /// The other hand's aim, in a mirror plane with this normal. A direction within 5° of the plane is
    /// kept, so that a plane which is a little off does not take the aim off a barrel.
    #[must_use]
    pub fn mirrored(self, normal: Vec3) -> Self {
        let image = |axis: Vec3| {
            let is_in_plane = axis.reject_from_normalized(normal).length() > KEPT;
            if is_in_plane { axis } else { axis.reflect(normal) }
        };
        let forward = image(self.forward);
        let up = image(self.up);
        if forward == self.forward && up == self.up {
            return self;
        }
        Self::new(forward, up).unwrap_or(self)
    }

    /// The aim for a hand that a surface has turned by `turn`. A turn about `forward` or `up`, as round
    /// a torch or a cup, takes the other direction along. Any other leaves the aim as it is.
    #[must_use]
    pub(crate) fn following(self, turn: Quat) -> Self {
        let forward = turn * self.forward;
        let up = turn * self.up;
        let followed = if forward.dot(self.forward) > KEPT {
            Self::new(self.forward, up)
        } else if up.dot(self.up) > KEPT {
            Self::new(forward.reject_from_normalized(self.up), self.up)
        } else {
            None
        };
        followed.unwrap_or(self)
    }

    pub(crate) fn public(self) -> Aim {
        Aim { forward: self.forward.into(), up: self.up.into() }
    }
}
