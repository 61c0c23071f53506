//! What a whole prop is, if it is something that has an aim.

use glam::Vec3;

use super::{FoundAim, Pointing};
use crate::{
    features::{Gun, Lathe, MirrorPlane, Profile, PropFeatures, SprayCan, Torch, Vessel},
    space::Prop,
};

/// A prop whose longest side is outside this range, in work units, is not aimed with one hand.
const LENGTHS: std::ops::Range<f32> = 45.0..2200.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Gun(Gun),
    Torch(Torch),
    SprayCan(SprayCan),
    Vessel(Vessel),
}

impl Form {
    pub fn read(prop: &Prop) -> Option<Self> {
        let features = PropFeatures::new(prop);
        if !LENGTHS.contains(&features.length) {
            return None;
        }
        let plane = MirrorPlane::find(prop, &features);
        if let Some(vessel) = Vessel::open(prop, &features, plane) {
            return Some(Self::Vessel(vessel));
        }
        if let Some(lathe) = Lathe::find(prop, &features) {
            let torch = Torch::find(prop, &lathe).map(Self::Torch);
            let round = torch.or_else(|| SprayCan::find(prop, &lathe).map(Self::SprayCan));
            if round.is_some() {
                return round;
            }
        }
        let profile = Profile::new(prop, &features, plane?);
        let gun = Gun::find(prop, &features, &profile).map(Self::Gun);
        gun.or_else(|| Vessel::closed(prop, &features, &profile).map(Self::Vessel))
    }

    /// The same with every point and direction multiplied by `reflection`.
    pub fn reflected(self, reflection: Vec3) -> Self {
        match self {
            Self::Gun(gun) => Self::Gun(gun.reflected(reflection)),
            Self::Torch(torch) => Self::Torch(torch.reflected(reflection)),
            Self::SprayCan(can) => Self::SprayCan(can.reflected(reflection)),
            Self::Vessel(vessel) => Self::Vessel(vessel.reflected(reflection)),
        }
    }

    /// How the prop points when the middle of the fist is here. A gun must be held by its grip.
    pub fn pointing(&self, fist: Vec3) -> Option<Pointing> {
        let fixed = |forward, up| Pointing::Fixed(FoundAim { forward, up });
        match self {
            Self::Gun(gun) => gun.is_gripped_at(fist).then(|| fixed(gun.forward, gun.up)),
            Self::Torch(torch) => Some(Pointing::Along(torch.forward)),
            Self::SprayCan(can) => Some(fixed(can.forward, can.up)),
            Self::Vessel(vessel) => Some(match vessel.heading_from(fist) {
                Some(forward) => fixed(forward, vessel.up),
                None => Pointing::Level(vessel.up),
            }),
        }
    }

    /// A hand that would have to turn further holds the prop for some other purpose.
    pub fn max_turn_degrees(&self) -> f32 {
        match self {
            Self::Gun(_) => 85.0,
            Self::Torch(_) | Self::SprayCan(_) => 100.0,
            Self::Vessel(_) => 135.0,
        }
    }
}
