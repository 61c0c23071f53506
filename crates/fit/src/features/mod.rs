//! What shape a prop has, as far as a hand cares. It is all read with rays and a cloud of surface
//! points, so it does not depend on how the mesh was built or how dense it is.

mod aerial;
mod bar;
mod bore;
mod gun;
mod gun_measures;
mod lathe;
mod layout;
mod lip;
mod loop_handle;
mod mirror_plane;
mod profile;
mod prop_features;
mod section;
mod spray_can;
mod torch;
mod trigger;
mod vessel;

pub(crate) use aerial::aerial;
pub(crate) use gun::Gun;
pub(crate) use lathe::Lathe;
pub(crate) use lip::Lip;
pub(crate) use loop_handle::LoopHandle;
pub(crate) use mirror_plane::MirrorPlane;
pub(crate) use profile::Profile;
pub(crate) use prop_features::PropFeatures;
pub(crate) use section::Section;
pub(crate) use spray_can::SprayCan;
pub(crate) use torch::Torch;
pub(crate) use trigger::Trigger;
pub(crate) use vessel::Vessel;
