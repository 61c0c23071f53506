//! What checks and refits depend on, and the form in which the cache keeps them.

use glam::{Quat, Vec3};
use gripwright_library::{
    AuthoredHold, AuthoredPose, Grip, Library, Prop, Rig, Tolerances, VersionHand,
};
use gripwright_posing::JointAngles;
use gripwright_runtime::{Finger, Id, Joint, internal::Rigid};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{GripTools, ResolveError};

/// All that a grip's refit and its check on one rig depend on. It has no names, ids or paths, so a
/// rename or a copy of the project costs nothing.
#[derive(Debug)]
#[expect(dead_code, reason = "the cache hashes its Debug form")]
pub(crate) struct GripBasis {
    first_rig: Rig,
    rig: Rig,
    prop: Prop,
    grip: Grip,
    partner: Option<Grip>,
    tolerances: Tolerances,
}

impl GripTools {
    pub(crate) fn grip_basis(
        &self,
        library: &Library,
        rig: &Rig,
        prop: &Prop,
        grip: &Grip,
    ) -> Result<GripBasis, ResolveError> {
        let bare = |grip: &Grip| {
            let mut bare = grip.clone();
            bare.id = Id(0);
            bare.name = String::new();
            bare.approved = false;
            bare.transition = Default::default();
            bare.partner = grip.partner.map(|_| Id(0));
            bare.versions.retain(|version| version.rig == rig.id);
            bare
        };
        Ok(GripBasis {
            first_rig: self.rig_basis(library.rig())?,
            rig: self.rig_basis(rig)?,
            prop: self.prop_basis(prop)?,
            grip: bare(grip),
            partner: prop.partner_of(grip).map(bare),
            tolerances: library.tolerances,
        })
    }

    pub(crate) fn rig_basis(&self, rig: &Rig) -> Result<Rig, ResolveError> {
        let mut bare = Rig::new("", [rig.left.clone(), rig.right.clone()]);
        for hand in [&mut bare.left, &mut bare.right].into_iter().flatten() {
            hand.model = self.models.by_shape(&hand.model)?;
        }
        Ok(bare)
    }

    pub(crate) fn prop_basis(&self, prop: &Prop) -> Result<Prop, ResolveError> {
        Ok(Prop {
            id: Id(0),
            name: String::new(),
            model: self.models.by_shape(&prop.model)?,
            mass_kg: None,
            centre_of_mass_m: None,
            ..prop.without_grips()
        })
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
struct PoseRecord {
    angles: [[f32; 3]; Joint::COUNT],
    contacts: [Option<[f32; 3]>; 5],
}

impl PoseRecord {
    fn of(hand_pose: &AuthoredPose) -> Self {
        Self {
            angles: Joint::ALL.map(|joint| hand_pose.shape.angles(joint)),
            contacts: hand_pose.contacts.map(|contact| contact.map(Vec3::into)),
        }
    }

    fn hand_pose(&self) -> AuthoredPose {
        AuthoredPose {
            shape: JointAngles::from_angles(self.angles),
            contacts: self.contacts.map(|contact| contact.map(Vec3::from)),
        }
    }
}

/// A [`VersionHand`], bit for bit.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct HandRecord {
    hand_pose: PoseRecord,
    position: [f32; 3],
    rotation: [f32; 4],
    anchor: [f32; 3],
    on_prop: [bool; 5],
    opposed: bool,
    layers: Vec<(u32, PoseRecord)>,
}

impl HandRecord {
    pub fn of(VersionHand { placed, layers }: &VersionHand) -> Self {
        let AuthoredHold { hand_pose, prop_from_palm, anchor, on_prop, opposed } = *placed;
        Self {
            hand_pose: PoseRecord::of(&hand_pose),
            position: prop_from_palm.position.into(),
            rotation: prop_from_palm.rotation.into(),
            anchor: anchor.into(),
            on_prop,
            opposed,
            layers: layers
                .iter()
                .map(|(id, hand_pose)| (id.0, PoseRecord::of(hand_pose)))
                .collect(),
        }
    }

    pub fn hand(&self) -> VersionHand {
        let placed = AuthoredHold {
            hand_pose: self.hand_pose.hand_pose(),
            prop_from_palm: Rigid::new(self.position.into(), Quat::from_array(self.rotation)),
            anchor: self.anchor.into(),
            on_prop: self.on_prop,
            opposed: self.opposed,
        };
        VersionHand {
            placed,
            layers: self.layers.iter().map(|(id, record)| (Id(*id), record.hand_pose())).collect(),
        }
    }
}

/// The runtime's fingers and joints, which know nothing of serde, as their indices.
pub(crate) trait Indexed: Sized {
    type Indices: Serialize + for<'de> Deserialize<'de>;
    fn indices(&self) -> Self::Indices;
    fn from_indices(indices: Self::Indices) -> Option<Self>;
}

impl Indexed for Finger {
    type Indices = usize;
    fn indices(&self) -> usize {
        *self as usize
    }
    fn from_indices(index: usize) -> Option<Self> {
        Self::ALL.get(index).copied()
    }
}

impl Indexed for Vec<Joint> {
    type Indices = Vec<usize>;
    fn indices(&self) -> Vec<usize> {
        self.iter().map(|&joint| joint as usize).collect()
    }
    fn from_indices(indices: Vec<usize>) -> Option<Self> {
        indices.into_iter().map(|index| Joint::ALL.get(index).copied()).collect()
    }
}

impl Indexed for Vec<(Finger, Finger)> {
    type Indices = Vec<[usize; 2]>;
    fn indices(&self) -> Self::Indices {
        self.iter().map(|&(a, b)| [a as usize, b as usize]).collect()
    }
    fn from_indices(indices: Self::Indices) -> Option<Self> {
        indices
            .into_iter()
            .map(|[a, b]| Finger::from_indices(a).zip(Finger::from_indices(b)))
            .collect()
    }
}

pub(crate) fn serialize<T: Indexed, S: Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    value.indices().serialize(serializer)
}

pub(crate) fn deserialize<'de, T: Indexed, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    T::from_indices(T::Indices::deserialize(deserializer)?)
        .ok_or_else(|| D::Error::custom("an index is out of range"))
}
