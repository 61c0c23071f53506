//! One way to hold one prop.

use glam::{Quat, Vec2, Vec3};
use gripwright_model::Plane;
use gripwright_posing::JointAngles;
use gripwright_runtime::{
    Finger, Id, Side, Transition,
    internal::{Anatomy, GrabSettings, Layer, Surface, SurfaceShape},
};
use serde::{Deserialize, Serialize};

use crate::{
    Aims, AuthoredHold, AuthoredPose, Prop, RigVersion, Sides, Tolerances,
    authored::{rounded, rounded_rotation},
    format::records,
    id_of_words,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "records::GripRecord", into = "records::GripRecord")]
pub struct Grip {
    pub id: Id,
    pub name: String,
    pub transition: Transition,
    /// Bulk actions leave an approved grip alone.
    pub approved: bool,
    /// Replaces the library's.
    pub tolerances: Option<Tolerances>,
    /// What the hand's place is mirrored in. Until it is chosen, the prop's own plane is offered.
    pub plane: Option<Plane>,
    /// Whether that is the prop's own plane, which is found again when the prop is remodelled.
    pub plane_was_found: bool,
    pub grab_settings: GrabSettings,
    /// The node of the moving part that it sits on. It is authored with that part at rest.
    pub part: Option<String>,
    pub layers: Vec<GripLayer>,
    pub sides: Sides<GripSide>,
    pub aims: Aims,
    /// For a supporting grip, the grip of the same prop that it goes with. Its left hand goes with that
    /// grip's right.
    pub partner: Option<Id>,
    /// What the author has corrected on further rigs.
    pub versions: Vec<RigVersion>,
    /// Only in a grip from [`Self::with_hands`]: a linked grip's other hand, which a rig refits on its
    /// own. It is a mirror image again once either hand is edited.
    pub(crate) refitted_image: Option<Box<GripSide>>,
}

/// What a layer's two sides share.
#[derive(Clone, Debug, PartialEq)]
pub struct GripLayer {
    /// Unique within the grip. It outlasts a rename, and so do the uids of the layer's exported files.
    pub id: Id,
    pub name: String,
    pub layer: Layer,
    /// The node of the part that it moves.
    pub part: Option<String>,
}

impl GripLayer {
    /// A layer that moves no part, with the id that its name gives.
    pub fn new(name: &str, layer: Layer) -> Self {
        Self { id: Self::id_of(name), name: name.into(), layer, part: None }
    }

    pub(crate) fn id_of(name: &str) -> Id {
        id_of_words(&["layer", name])
    }
}

/// All that one side of a grip has of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct GripSide {
    pub placed: AuthoredHold,
    pub surface: Option<Surface>,
    /// One for each of the grip's layers. Only the fingers that the layer moves are set.
    pub(crate) layers: Vec<AuthoredPose>,
}

impl GripSide {
    pub(crate) fn mirrored(&self, plane: Plane) -> Self {
        Self {
            placed: self.placed.mirrored(plane),
            surface: self
                .surface
                .as_ref()
                .map(|surface| rounded_surface(surface.mirrored(plane.normal, plane.offset))),
            layers: self.layers.clone(),
        }
    }
}

impl Grip {
    /// A grip with one hand, that gets its id when it is added to a library.
    pub(crate) fn new(name: String, side: Side, placed: AuthoredHold) -> Self {
        Self {
            id: Id(0),
            name,
            transition: Transition::default(),
            approved: false,
            tolerances: None,
            plane: None,
            plane_was_found: false,
            grab_settings: GrabSettings::default(),
            part: None,
            layers: Vec::new(),
            sides: Sides::only(side, GripSide { placed, surface: None, layers: Vec::new() }),
            aims: Aims::default(),
            partner: None,
            versions: Vec::new(),
            refitted_image: None,
        }
    }

    /// `wanted`, or the next id that no layer has.
    pub(crate) fn unused_layer_id(&self, mut wanted: Id) -> Id {
        while self.layers.iter().any(|layer| layer.id == wanted) {
            wanted.0 = wanted.0.wrapping_add(1);
        }
        wanted
    }

    pub(crate) fn mirror_plane(&self) -> Plane {
        self.plane.unwrap_or(Plane { normal: Vec3::X, offset: 0.0 })
    }

    /// What is stored for a side, and the plane that it must still be mirrored in.
    fn source(&self, side: Side) -> Option<(&GripSide, Option<Plane>)> {
        let (hand, is_image) = self.sides.source(side)?;
        if let Some(image) = self.refitted_image.as_deref().filter(|_| is_image) {
            return Some((image, None));
        }
        Some((hand, is_image.then(|| self.mirror_plane())))
    }

    /// Before a linked hand is edited, makes the other its exact mirror image.
    pub(crate) fn relink_from(&mut self, side: Side) {
        if let Some(image) = self.refitted_image.take()
            && self.sides.stored(side).is_none()
        {
            self.sides = Sides::Linked(side, *image);
        }
    }

    pub(crate) fn detach(&mut self) {
        self.sides = Sides::Separate(Side::ALL.map(|side| self.hand(side)));
        self.refitted_image = None;
    }

    /// Its sides as a file can hold them: linked only if one is the other's mirror image.
    pub(crate) fn plain_sides(&self) -> Sides<GripSide> {
        let Some(image) = &self.refitted_image else { return self.sides.clone() };
        let linked = |side| {
            let hand = self.hand(side)?;
            let is_mirrored =
                hand.mirrored(self.mirror_plane()).placed == self.placed(side.other())?;
            let has_same_layers = self.hand(Side::Right)?.layers == image.layers;
            (is_mirrored && has_same_layers).then_some(Sides::Linked(side, hand))
        };
        let apart = || Sides::Separate(Side::ALL.map(|side| self.hand(side)));
        linked(Side::Right).or_else(|| linked(Side::Left)).unwrap_or_else(apart)
    }

    pub(crate) fn hand(&self, side: Side) -> Option<GripSide> {
        let (hand, plane) = self.source(side)?;
        Some(plane.map_or_else(|| hand.clone(), |plane| hand.mirrored(plane)))
    }

    pub fn placed(&self, side: Side) -> Option<AuthoredHold> {
        let (hand, plane) = self.source(side)?;
        Some(plane.map_or(hand.placed, |plane| hand.placed.mirrored(plane)))
    }

    pub fn surface(&self, side: Side) -> Option<Surface> {
        self.source(side)?.0.surface.as_ref()?;
        self.hand(side)?.surface
    }

    /// The whole hand's pose with a layer fully blended in.
    pub fn layer_pose(&self, side: Side, index: usize) -> Option<AuthoredPose> {
        let (hand, _) = self.source(side)?;
        let moves = self.layers.get(index)?.layer.fingers;
        Some(with_fingers(&hand.placed.hand_pose, &hand.layers[index], moves))
    }

    /// `placed` with a layer's fingers from `hand_pose`, as a rig plays it, and moved with the part if
    /// the grip sits on that layer's.
    pub fn layered(
        &self,
        prop: &Prop,
        index: usize,
        side: Side,
        placed: AuthoredHold,
        hand_pose: &AuthoredPose,
        anatomy: &Anatomy,
    ) -> AuthoredHold {
        let GripLayer { layer, part, .. } = &self.layers[index];
        let part = part.as_deref().and_then(|node| prop.part(node));
        let placed = part.map_or(placed, |part| self.carried(placed, side, part));
        let hand_pose = with_fingers(&placed.hand_pose, hand_pose, layer.fingers);
        // The grip's own pose says where this rig's palm goes, and a layer never moves it.
        let prop_from_palm = placed.on(side, anatomy).1;
        let anchor = anatomy.anchor(&hand_pose.pose());
        AuthoredHold { hand_pose, prop_from_palm, anchor, ..placed }
    }

    /// A hand of this grip when a part is at the end of its travel.
    pub fn carried(&self, placed: AuthoredHold, side: Side, part: &crate::Part) -> AuthoredHold {
        if self.part.as_ref() != Some(&part.node) {
            return placed;
        }
        let moved = part.motion.carrying(placed.hold().centre(side), 1.0);
        AuthoredHold { prop_from_palm: moved * placed.prop_from_palm, ..placed }
    }

    /// The nodes of the parts that it refers to.
    pub(crate) fn parts_mut(&mut self) -> impl Iterator<Item = &mut Option<String>> {
        self.layers.iter_mut().map(|layer| &mut layer.part).chain([&mut self.part])
    }
}

/// `base` with some fingers from `other`. A contact goes with either of its two digits.
pub(crate) fn with_fingers(
    base: &AuthoredPose,
    other: &AuthoredPose,
    fingers: [bool; 5],
) -> AuthoredPose {
    let mut hand_pose = *base;
    for finger in Finger::ALL {
        let index = finger as usize;
        if fingers[index] {
            for &joint in finger.joints() {
                hand_pose.shape.set_angles(joint, other.shape.angles(joint));
            }
        }
        if fingers[index] || fingers[Finger::Thumb as usize] {
            hand_pose.contacts[index] = other.contacts[index];
        }
    }
    hand_pose
}

/// What a layer that moves these fingers keeps of a pose.
pub(crate) fn only_fingers(hand_pose: &AuthoredPose, fingers: [bool; 5]) -> AuthoredPose {
    with_fingers(&JointAngles::default().into(), hand_pose, fingers)
}

/// Rounded, so that files read and diff well.
pub(crate) fn rounded_surface(mut surface: Surface) -> Surface {
    let number = |value: f32, decimals| rounded(Vec3::splat(value), decimals).x;
    for point in surface.form.points_mut() {
        *point = rounded(*point, 6);
    }
    match &mut surface.form {
        SurfaceShape::Axis { direction, .. } => *direction = rounded(*direction, 6),
        SurfaceShape::Sphere { swing, .. } => *swing = number(*swing, 2),
        SurfaceShape::Box { prop_from_box, size, margin } => {
            prop_from_box.rotation = rounded_rotation(Quat::normalize(prop_from_box.rotation));
            *size = Vec2::map(*size, |side| number(side, 6));
            *margin = number(*margin, 6);
        }
        SurfaceShape::Line(_) | SurfaceShape::Curve { .. } => {}
    }
    surface.turn = surface.turn.map(|degrees| number(degrees, 2));
    surface
}
