//! A look-at as its author wrote it. Libraries and packs spell it the same way.
#![allow(missing_docs)]

use glam::Vec3;
use gripwright_runtime::{Id, Joint, internal::is_bounded};
use serde::{Deserialize, Serialize};

use crate::graph::id;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    pub enabled: bool,
    pub bones: Vec<AimBone>,
    pub targets: Vec<AimTarget>,
    /// A target counts while it is this near to one of the bones.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schemars", schemars(range(min = 0)))]
    pub within_m: Option<f32>,
    /// And while it is this near to where the animation aims that bone.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schemars", schemars(range(min = 0)))]
    pub within_deg: Option<f32>,
    /// How long a target takes to fade in or out.
    #[cfg_attr(feature = "schemars", schemars(range(min = 0)))]
    pub fade_s: f32,
    /// The fastest that a bone turns against its animation.
    #[cfg_attr(feature = "schemars", schemars(range(min = 1)))]
    pub speed_deg_s: f32,
    pub glance: Glance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct AimBone {
    pub bone: String,
    #[cfg_attr(feature = "schemars", schemars(range(min = 0, max = 1)))]
    pub weight: f32,
    /// In the bone's own space, as `up` is.
    pub aim: [f32; 3],
    pub up: [f32; 3],
    /// The least and the greatest turn from the animation. Left is positive.
    #[cfg_attr(feature = "schemars", schemars(inner(range(min = -180, max = 180))))]
    pub yaw_deg: [f32; 2],
    /// Up is positive.
    #[cfg_attr(feature = "schemars", schemars(inner(range(min = -90, max = 90))))]
    pub pitch_deg: [f32; 2],
    /// The one target that it follows, by name. Such a bone takes no part in glances.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AimTarget {
    pub name: String,
    #[serde(default = "one")]
    #[cfg_attr(feature = "schemars", schemars(range(min = 0, max = 1)))]
    pub weight: f32,
    #[serde(default)]
    pub at: Mark,
}

/// What stands for a target on the stage. A game places any target where it likes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// The player's head.
    #[default]
    Player,
    LeftHand,
    RightHand,
    Prop(
        #[serde(with = "id")]
        #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9a-f]{8}$")))]
        Id,
    ),
    Character(
        #[serde(with = "id")]
        #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9a-f]{8}$")))]
        Id,
    ),
    /// In the space that characters are placed in.
    Point([f32; 3]),
}

/// A timed look.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Glance {
    #[cfg_attr(feature = "schemars", schemars(range(min = 0)))]
    pub in_s: f32,
    #[cfg_attr(feature = "schemars", schemars(range(min = 0)))]
    pub hold_s: f32,
    #[cfg_attr(feature = "schemars", schemars(range(min = 0)))]
    pub back_s: f32,
    /// Whether a prop that is grabbed gets one.
    pub on_grab: bool,
}

fn one() -> f32 {
    1.0
}

impl Default for Look {
    fn default() -> Self {
        Self {
            enabled: true,
            bones: Vec::new(),
            targets: Vec::new(),
            within_m: None,
            within_deg: None,
            fade_s: 0.6,
            speed_deg_s: 360.0,
            glance: Glance::default(),
        }
    }
}

impl Default for AimBone {
    fn default() -> Self {
        Self {
            bone: String::new(),
            weight: 1.0,
            aim: Vec3::Z.into(),
            up: Vec3::Y.into(),
            yaw_deg: [-70.0, 70.0],
            pitch_deg: [-45.0, 45.0],
            only: None,
        }
    }
}

impl Default for Glance {
    fn default() -> Self {
        Self { in_s: 1.0, hold_s: 3.0, back_s: 5.0, on_grab: false }
    }
}

impl AimTarget {
    pub fn new(name: &str, at: Mark) -> Self {
        Self { name: name.into(), weight: 1.0, at }
    }
}

impl Look {
    /// The usual settings for a pointing finger. Its one bone's name and axes are not read.
    pub fn pointing(target: AimTarget) -> Self {
        let finger = AimBone {
            bone: Joint::IndexProximal.name().into(),
            aim: Vec3::NEG_Z.into(),
            yaw_deg: [-25.0, 25.0],
            pitch_deg: [-45.0, 30.0],
            ..AimBone::default()
        };
        Self {
            bones: vec![finger],
            targets: vec![target],
            within_deg: Some(30.0),
            fade_s: 0.25,
            ..Self::default()
        }
    }

    /// The first setting that makes no sense on any skeleton, in words.
    pub fn flaw(&self) -> Option<String> {
        let Glance { in_s, hold_s, back_s, .. } = self.glance;
        let amounts = [
            ("within_m", self.within_m.unwrap_or(0.0)),
            ("within_deg", self.within_deg.unwrap_or(0.0)),
            ("fade_s", self.fade_s),
            ("in_s", in_s),
            ("hold_s", hold_s),
            ("back_s", back_s),
        ];
        if let Some((name, _)) = amounts.iter().find(|(_, value)| !(0.0..=1e6).contains(value)) {
            return Some(format!("{name} must be from 0 to a million"));
        }
        if !(1.0..=1e6).contains(&self.speed_deg_s) {
            return Some("speed_deg_s must be from 1 to a million".into());
        }
        let bones = self
            .bones
            .iter()
            .filter_map(|bone| bone.flaw().map(|flaw| format!("the bone {:?}: {flaw}", bone.bone)));
        let targets = self.targets.iter().enumerate().filter_map(|(index, target)| {
            let is_second = self.targets[..index].iter().any(|other| other.name == target.name);
            let flaw = target.flaw().or(is_second.then_some("another target has its name"))?;
            Some(format!("the target {:?}: {flaw}", target.name))
        });
        bones.chain(targets).next()
    }
}

const BAD_WEIGHT: &str = "its weight must be from 0 to 1";

impl AimBone {
    fn flaw(&self) -> Option<&'static str> {
        let spans = |[low, high]: [f32; 2], most: f32| {
            (-most..=0.0).contains(&low) && (0.0..=most).contains(&high)
        };
        let [aim, up] = [self.aim, self.up].map(|axis| Vec3::from(axis).normalize_or_zero());
        if !(0.0..=1.0).contains(&self.weight) {
            Some(BAD_WEIGHT)
        } else if aim.cross(up).length() < 0.01 {
            Some("its aim and up axes must be two different lines")
        } else if !spans(self.yaw_deg, 180.0) {
            Some("yaw_deg must run from between -180 and 0 to between 0 and 180")
        } else if !spans(self.pitch_deg, 90.0) {
            Some("pitch_deg must run from between -90 and 0 to between 0 and 90")
        } else {
            None
        }
    }
}

impl AimTarget {
    fn flaw(&self) -> Option<&'static str> {
        match self.at {
            _ if !(0.0..=1.0).contains(&self.weight) => Some(BAD_WEIGHT),
            Mark::Point(point) if !is_bounded(point.into()) => Some("its point is too far away"),
            _ => None,
        }
    }
}
