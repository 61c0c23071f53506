//! The records of props and their grips.

use gripwright_runtime::{
    Finger, Side,
    internal::{
        self as pack, AimAxes, GripEntry, LayerEntry, PartEntry, PartMotion, PropEntry,
        SurfaceShape, grip_entry,
    },
};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    hands::{Hold, PlayedJoints, Pose},
    values::{
        DriverName, EasingName, FingerModeName, FingerName, FollowsName, Id, Number, Quaternion,
        Sides, Spelling, Table, Vector, sides,
    },
};
use crate::BakedLibrary;

/// How hands are written.
#[derive(Clone, Copy)]
pub struct HandStyle<'a> {
    pub spelling: Spelling,
    /// Gives each hand its played joints too.
    pub baked: Option<&'a BakedLibrary<'a>>,
}

impl HandStyle<'_> {
    pub fn joints(
        self,
        item: gripwright_runtime::Id,
        layer: Option<usize>,
        side: Side,
    ) -> Option<PlayedJoints> {
        let baked = self.baked?;
        let source = baked
            .pack
            .grip_by_id(item)
            .and_then(|grip| grip_entry(grip).sides[side as usize].as_ref());
        PlayedJoints::of(
            &baked.hands[side as usize],
            item,
            layer,
            source.map(|hold| hold.prop_from_palm),
        )
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Prop {
    id: Id,
    name: String,
    /// Metres of prop space in one unit of the model's file.
    #[schemars(extend("exclusiveMinimum" = 0))]
    scale: Number,
    /// The hand goes to the prop.
    fixed: bool,
    /// A second hand may join the first, instead of taking the prop over.
    two_hands: bool,
    /// A ray can pull it in.
    ray: bool,
    /// Absent where the model could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    mass: Option<Mass>,
    parts: Vec<Part>,
    grips: Vec<Grip>,
}

impl Prop {
    pub fn of(
        PropEntry { id, name, scale, prop_settings, mass, parts, grips }: &PropEntry,
        style: HandStyle<'_>,
    ) -> Self {
        Self {
            id: (*id).into(),
            name: name.clone(),
            scale: Number(*scale),
            fixed: prop_settings.fixed,
            two_hands: prop_settings.two_hands,
            ray: prop_settings.ray,
            mass: mass.map(|mass| Mass {
                kg: Number(mass.kilograms),
                centre_m: glam::Vec3::from(mass.centre).into(),
                gyration_radius_m: Number(mass.radius),
            }),
            parts: parts.iter().map(|part| Part::of(part, parts)).collect(),
            grips: grips.iter().map(|grip| Grip::of(grip, style)).collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Mass {
    kg: Number,
    centre_m: Vector,
    gyration_radius_m: Number,
}

/// A node at the end of its travel, in prop space: scaled and turned about the pivot, then shifted.
#[derive(Serialize, JsonSchema)]
struct Part {
    node: String,
    pivot_m: Vector,
    axis: Vector,
    turn_deg: Number,
    shift_m: Vector,
    #[schemars(inner(range(min = 0.01, max = 100)))]
    scale: [Number; 3],
    /// A hand that holds it pulls it along.
    by_hand: bool,
    /// Absent for a part that goes from 0 to 1 by a hand's position, and stays where it is left.
    #[serde(skip_serializing_if = "Option::is_none")]
    mechanism: Option<Mechanism>,
    /// The node of the part that it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    on: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Mechanism {
    /// The least and the greatest value, where the part's motion is one. Null for no end.
    range: Option<[Number; 2]>,
    follows: FollowsName,
    /// How many there are to a value of one.
    detents: u8,
    /// The seconds in which it returns from a value of one, or zero for no spring.
    spring_s: Number,
}

impl Part {
    fn of(
        PartEntry { node, motion, by_hand, mechanism, parent }: &PartEntry,
        all: &[PartEntry],
    ) -> Self {
        let PartMotion { pivot, axis, degrees, shift, scale } = *motion;
        Self {
            node: node.clone(),
            pivot_m: pivot.into(),
            axis: axis.into(),
            turn_deg: Number(degrees),
            shift_m: shift.into(),
            scale: scale.to_array().map(Number),
            by_hand: *by_hand,
            mechanism: (*mechanism != pack::Mechanism::default()).then(|| Mechanism {
                range: mechanism.range.map(|range| range.map(Number)),
                follows: FollowsName(mechanism.follows),
                detents: mechanism.detents,
                spring_s: Number(mechanism.spring_seconds),
            }),
            on: parent.map(|parent| all[parent].node.clone()),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Grip {
    id: Id,
    name: String,
    #[schemars(range(min = 0))]
    transition_s: Number,
    easing: EasingName,
    #[serde(flatten)]
    settings: GrabSettings,
    /// For a supporting grip, the index among its prop's grips of the one that the other hand holds.
    with: Option<usize>,
    /// An index into the prop's parts.
    part: Option<usize>,
    aim: Sides<Option<Aim>>,
    #[serde(flatten)]
    hands: Sides<Option<Hold>>,
    fitted: Vec<Version<Hold>>,
    surfaces: Sides<Option<Surface>>,
    layers: Vec<Layer>,
}

impl Grip {
    fn of(grip: &GripEntry, style: HandStyle<'_>) -> Self {
        let GripEntry {
            id,
            name,
            transition,
            sides: holds,
            fitted,
            grab_settings,
            part,
            surfaces,
            layers,
            aims,
            partner,
        } = grip;
        Self {
            id: (*id).into(),
            name: name.clone(),
            transition_s: Number(transition.seconds()),
            easing: EasingName(transition.easing()),
            settings: GrabSettings::of(grab_settings),
            with: *partner,
            part: *part,
            aim: sides(aims, |&axes, _| Aim::of(axes)),
            hands: sides(holds, |hold, side| {
                Hold::of(hold, side, style.spelling, style.joints(*id, None, side))
            }),
            fitted: versions(fitted, |hold, side| Hold::of(hold, side, style.spelling, None)),
            surfaces: sides(surfaces, |surface, _| Surface::of(surface)),
            layers: layers
                .iter()
                .enumerate()
                .map(|(index, layer)| Layer::of(layer, *id, index, style))
                .collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct GrabSettings {
    priority: i8,
    #[schemars(extend("exclusiveMinimum" = 0))]
    reach_m: Number,
    #[schemars(range(min = 0, max = 180))]
    widest_angle_deg: Number,
    /// Offered only while the other hand holds the prop.
    supports: bool,
    #[schemars(extend("minProperties" = 5))]
    fingers: Table<FingerName, FingerModeName>,
    /// From the authored hand to the tracked one.
    #[schemars(range(min = 0, max = 1))]
    tracking: Number,
    tracked_wrist: bool,
    tracked_root: bool,
}

impl GrabSettings {
    fn of(settings: &pack::GrabSettings) -> Self {
        let pack::GrabSettings { priority, reach, widest_angle, supports, finger_modes, tracking } =
            *settings;
        Self {
            priority,
            reach_m: Number(reach),
            widest_angle_deg: Number(widest_angle),
            supports,
            fingers: Finger::ALL
                .map(FingerName)
                .into_iter()
                .zip(finger_modes.map(FingerModeName))
                .collect(),
            tracking: Number(tracking.weight),
            tracked_wrist: tracking.wrist,
            tracked_root: tracking.root,
        }
    }
}

/// The directions of prop space that follow a controller's aim pose: its -Z and its +Y.
#[derive(Serialize, JsonSchema)]
pub struct Aim {
    forward: Vector,
    up: Vector,
}

impl Aim {
    pub fn of(AimAxes { forward, up }: AimAxes) -> Self {
        Self { forward: forward.into(), up: up.into() }
    }
}

/// What a listed rig plays instead. A side that is null plays the plain one.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}Version")]
struct Version<T> {
    rig: Id,
    #[serde(flatten)]
    hands: Sides<Option<T>>,
}

fn versions<T, R>(
    fitted: &[(gripwright_runtime::Id, [Option<T>; 2])],
    write: impl Fn(&T, Side) -> R,
) -> Vec<Version<R>> {
    fitted
        .iter()
        .map(|(rig, both)| Version { rig: (*rig).into(), hands: sides(both, &write) })
        .collect()
}

#[derive(Serialize, JsonSchema)]
struct Layer {
    #[serde(flatten)]
    settings: LayerSettings,
    /// An index into the prop's parts.
    part: Option<usize>,
    #[serde(flatten)]
    hands: Sides<Option<Pose>>,
    fitted: Vec<Version<Pose>>,
}

impl Layer {
    fn of(
        entry: &LayerEntry,
        grip: gripwright_runtime::Id,
        index: usize,
        style: HandStyle<'_>,
    ) -> Self {
        let LayerEntry { name, layer, part, sides: poses, fitted } = entry;
        Self {
            settings: LayerSettings::of(name, layer),
            part: *part,
            hands: sides(poses, |pose, side| {
                Pose::of(pose, side, style.spelling, style.joints(grip, Some(index), side))
            }),
            fitted: versions(fitted, |pose, side| Pose::of(pose, side, style.spelling, None)),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct LayerSettings {
    name: String,
    driver: DriverName,
    #[schemars(extend("uniqueItems" = true))]
    fingers: Vec<FingerName>,
    /// The driver's value at which the weight is 0.
    #[schemars(range(min = 0, max = 1))]
    from: Number,
    /// The value at which it is 1.
    #[schemars(range(min = 0, max = 1))]
    to: Number,
    easing: EasingName,
}

impl LayerSettings {
    pub fn of(name: &str, &pack::Layer { driver, fingers, curve }: &pack::Layer) -> Self {
        let moved = Finger::ALL.into_iter().filter(|&finger| fingers[finger as usize]);
        Self {
            name: name.into(),
            driver: DriverName(driver),
            fingers: moved.map(FingerName).collect(),
            from: Number(curve.from),
            to: Number(curve.to),
            easing: EasingName(curve.easing),
        }
    }
}

/// Where else the grip may be taken, in prop space.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "form", rename_all = "lowercase")]
enum Surface {
    Line {
        #[serde(flatten)]
        motion: SurfaceMotion,
        from_m: Vector,
        to_m: Vector,
    },
    Curve {
        #[serde(flatten)]
        motion: SurfaceMotion,
        #[schemars(length(min = 2))]
        points_m: Vec<Vector>,
        closed: bool,
    },
    Axis {
        #[serde(flatten)]
        motion: SurfaceMotion,
        origin_m: Vector,
        direction: Vector,
    },
    Sphere {
        #[serde(flatten)]
        motion: SurfaceMotion,
        centre_m: Vector,
        #[schemars(range(min = 0, max = 180))]
        swing_deg: Number,
    },
    Box {
        #[serde(flatten)]
        motion: SurfaceMotion,
        centre_m: Vector,
        rotation: Quaternion,
        #[schemars(inner(range(min = 0)))]
        size_m: [Number; 2],
        #[schemars(range(min = 0))]
        margin_m: Number,
    },
}

#[derive(Serialize, JsonSchema)]
struct SurfaceMotion {
    #[schemars(inner(range(min = -180, max = 180)))]
    turn_deg: [Number; 2],
    slides: bool,
}

impl Surface {
    fn of(pack::Surface { form, turn, slides }: &pack::Surface) -> Self {
        let motion = SurfaceMotion { turn_deg: turn.map(Number), slides: *slides };
        match *form {
            SurfaceShape::Line([from, to]) => {
                Self::Line { motion, from_m: from.into(), to_m: to.into() }
            }
            SurfaceShape::Curve { ref points, closed } => Self::Curve {
                motion,
                points_m: points.iter().copied().map(Vector::from).collect(),
                closed,
            },
            SurfaceShape::Axis { origin, direction } => {
                Self::Axis { motion, origin_m: origin.into(), direction: direction.into() }
            }
            SurfaceShape::Sphere { centre, swing } => {
                Self::Sphere { motion, centre_m: centre.into(), swing_deg: Number(swing) }
            }
            SurfaceShape::Box { prop_from_box, size, margin } => Self::Box {
                motion,
                centre_m: prop_from_box.position.into(),
                rotation: prop_from_box.rotation.into(),
                size_m: size.to_array().map(Number),
                margin_m: Number(margin),
            },
        }
    }
}
