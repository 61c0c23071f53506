//! A grip as one hand of one rig plays it.

use glam::{Mat4, Quat, Vec3};

use super::GrabError;
use crate::{
    Grip, Id, Pack, Prop, Shape, Side,
    contact::Field,
    grip::{AimAxes, BoundSurface, MAX_LAYERS, Parts},
    hold::Hold,
    pack::UNLISTED,
    pose::HandPose,
    prop_transform::PropTransform,
    rig::Anatomy,
    rigid::{Rigid, reflection},
};

#[derive(Clone, Debug)]
pub(super) struct BoundGrip {
    pack: Pack,
    indices: (usize, usize),
    side: Side,
    pub is_reflected: bool,
    /// In prop space, and so of the other side if the prop is reflected.
    hold: Hold,
    aim: Option<AimAxes>,
    pub pose: HandPose,
    pub layers: [HandPose; MAX_LAYERS],
    /// The middle of the grasp in the palm's frame.
    pub pivot: Vec3,
}

impl BoundGrip {
    pub fn new(
        grip: Grip<'_>,
        transform: &PropTransform,
        side: Side,
        rig: Option<Id>,
        anatomy: &Anatomy,
    ) -> Result<Self, GrabError> {
        let side_in_prop = transform.side_in_prop(side);
        let (source, hold) = match [side_in_prop, side].map(|side| grip.entry.hold(side, rig)) {
            [Some(hold), _] => (side_in_prop, hold),
            [None, Some(right_hold)] => {
                (side, moved_across(right_hold, side).mirrored(Vec3::X, 0.0))
            }
            [None, None] => return Err(GrabError::NoSide(side)),
        };
        let mut layers = [hold.pose; MAX_LAYERS];
        for (pose, layer) in layers.iter_mut().zip(&grip.entry.layers) {
            *pose = layer.pose(source, rig).map_or(*pose, |pose| anatomy.adapt(pose));
        }
        let hold = hold.on_rig(side_in_prop, anatomy);
        Ok(Self {
            pack: grip.pack.clone(),
            indices: grip.indices,
            side,
            is_reflected: transform.is_reflected(),
            pose: anatomy.adapt(&hold.pose),
            layers,
            pivot: hold.anchor * reflection(side),
            hold,
            // A supporting hand that is left alone with a prop keeps it as it was.
            aim: grip.entry.aims[source as usize].filter(|_| !grip.entry.grab_settings.supports),
        })
    }

    /// A hold on a prop's shape. It is in the prop's body frame, and is used as it is on a stretched prop.
    pub fn unauthored(prop: &Prop, side: Side, hold: Hold) -> Self {
        Self {
            pack: prop.pack.clone(),
            indices: (prop.index, UNLISTED),
            side,
            is_reflected: prop.transform().is_reflected(),
            pose: hold.pose,
            layers: [hold.pose; MAX_LAYERS],
            pivot: hold.anchor * reflection(side),
            hold,
            aim: None,
        }
    }

    /// The shape of a prop at its own size, as the hand sees it where it was posed.
    pub fn posed_field<'a>(&self, shape: &'a dyn Shape) -> Field<'a> {
        Field::new(shape, Mat4::IDENTITY, self.side_in_prop(), self.hold.prop_from_palm)
    }

    pub fn grip(&self) -> Grip<'_> {
        self.pack.grip_at(self.indices.0, self.indices.1)
    }

    fn side_in_prop(&self) -> Side {
        if self.is_reflected { self.side.other() } else { self.side }
    }

    /// The authored grasp's centre in prop space.
    pub fn centre(&self) -> Vec3 {
        self.hold.centre(self.side_in_prop())
    }

    pub fn track(&self) -> Option<&BoundSurface> {
        let (prop, grip) = self.indices;
        self.pack.targets(prop).tracks.get(grip)?[self.side_in_prop() as usize].as_ref()
    }

    pub fn slides(&self) -> bool {
        self.grip().entry.surfaces[self.side_in_prop() as usize]
            .as_ref()
            .is_some_and(|surface| surface.slides)
    }

    /// The spot on the grip's surface that is nearest to a hand.
    pub fn spot_near(
        &self,
        transform: &PropTransform,
        parts: &Parts,
        world_from_palm: Rigid,
    ) -> Rigid {
        let grasp = Rigid::new(world_from_palm * self.pivot, world_from_palm.rotation);
        self.grip().spot_near(self.side_in_prop(), transform, parts, grasp)
    }

    /// The rotation of the aim pose that the prop is matched to, for a hand at this spot.
    pub fn body_from_aim(&self, transform: &PropTransform, spot: Rigid) -> Option<Quat> {
        Some(transform.body_from_aim(self.aim?.following(spot.rotation)))
    }

    pub fn body_from_palm(&self, transform: &PropTransform, parts: &Parts, spot: Rigid) -> Rigid {
        if self.grip().is_unauthored() {
            return self.hold.prop_from_palm;
        }
        let prop_from_palm =
            self.grip().motion(spot, self.centre(), parts) * self.hold.prop_from_palm;
        transform.body_from_palm(&Hold { prop_from_palm, ..self.hold }, self.side)
    }
}

/// The same hand, upright as before, on the handle's reflection in x = 0.
fn moved_across(hold: Hold, side: Side) -> Hold {
    let position = hold.prop_from_palm.position - Vec3::X * 2.0 * hold.centre(side).x;
    Hold { prop_from_palm: Rigid::new(position, hold.prop_from_palm.rotation), ..hold }
}
