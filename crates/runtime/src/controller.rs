//! Where each kind of controller points. docs/guide/aiming.md gives the sources.

use glam::{Quat, Vec3};

use crate::{Side, rigid::Rigid};

/// A kind of controller whose aim pose is known against its grip pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ControllerKind {
    #[default]
    Touch,
    Index,
    Vive,
    Wmr,
}

#[allow(missing_docs)]
impl ControllerKind {
    pub const ALL: [Self; 4] = [Self::Touch, Self::Index, Self::Vive, Self::Wmr];

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        ["touch", "index", "vive", "wmr"][self as usize]
    }

    pub const fn label(self) -> &'static str {
        ["Touch", "Index", "Vive", "WMR"][self as usize]
    }

    /// Its OpenXR interaction profile.
    pub const fn profile(self) -> &'static str {
        match self {
            Self::Touch => "/interaction_profiles/oculus/touch_controller",
            Self::Index => "/interaction_profiles/valve/index_controller",
            Self::Vive => "/interaction_profiles/htc/vive_controller",
            Self::Wmr => "/interaction_profiles/microsoft/motion_controller",
        }
    }

    /// Any other profile is taken to point as a Touch controller does.
    pub fn of_profile(profile: &str) -> Self {
        Self::ALL.into_iter().find(|kind| kind.profile() == profile).unwrap_or_default()
    }

    pub fn grip_from_aim(self, side: Side) -> Rigid {
        let pitched = |degrees: f32| Quat::from_rotation_x(degrees.to_radians());
        let right = match self {
            Self::Touch => Rigid::new(Vec3::new(0.0, -0.0673, -0.0735), pitched(-60.0)),
            Self::Index => Rigid::new(
                Vec3::new(-0.002, -0.0293, -0.1062),
                Quat::from_xyzw(-0.46477, 0.02441, 0.00802, 0.88506).normalize(),
            ),
            Self::Vive => Rigid::new(Vec3::new(0.0, -0.0042, -0.104), pitched(-3.755)),
            Self::Wmr => Rigid::new(Vec3::new(0.0, -0.0236, -0.0796), pitched(-35.0)),
        };
        right.on(side)
    }
}
