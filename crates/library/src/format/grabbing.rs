//! How surfaces, moving parts, calibrations and a grip's settings are spelled in the file.

use glam::{Quat, Vec2, Vec3};
use gripwright_runtime::{
    Finger, Mass, Tracking,
    internal::{
        FingerMode, Follows, GrabSettings, MAX_POINTS, Mechanism, PartMotion, Rigid, Surface,
        SurfaceShape,
    },
};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

use super::fields::{Number, Table, Triple, Word, is_default, name, triple, vector};
use crate::{Calibration, Part};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "[Number; 4]", into = "[Number; 4]")]
pub(super) struct Rotation(pub Quat);

impl From<Rotation> for [Number; 4] {
    fn from(rotation: Rotation) -> Self {
        rotation.0.to_array().map(Number)
    }
}

impl TryFrom<[Number; 4]> for Rotation {
    type Error = &'static str;

    fn try_from(numbers: [Number; 4]) -> Result<Self, Self::Error> {
        let rotation = Quat::from_array(numbers.map(|number| number.0));
        match (rotation.length() - 1.0).abs() {
            0.0..1e-4 => Ok(Self(rotation)),
            0.0..=0.1 => Ok(Self(rotation.normalize())),
            _ => Err("\"rotation\" must be a unit quaternion"),
        }
    }
}

/// Any direction will do in a file, but one that is a unit long already is kept as it is.
fn direction(triple: Triple) -> Result<Vec3, String> {
    let vector = vector(triple);
    let unit = if vector.is_normalized() { Some(vector) } else { vector.try_normalize() };
    unit.ok_or_else(|| "an axis must have a length".into())
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlaceRecord {
    position_m: Triple,
    rotation: Rotation,
}

impl PlaceRecord {
    fn of(rigid: Rigid) -> Self {
        Self { position_m: triple(rigid.position), rotation: Rotation(rigid.rotation) }
    }

    fn rigid(self) -> Rigid {
        Rigid::new(vector(self.position_m), self.rotation.0)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CalibrationRecord {
    #[serde(deserialize_with = "name")]
    profile: String,
    left: PlaceRecord,
    right: PlaceRecord,
}

impl From<Calibration> for CalibrationRecord {
    fn from(Calibration { profile, offsets }: Calibration) -> Self {
        let [left, right] = offsets.map(PlaceRecord::of);
        Self { profile, left, right }
    }
}

impl From<CalibrationRecord> for Calibration {
    fn from(CalibrationRecord { profile, left, right }: CalibrationRecord) -> Self {
        Self { profile, offsets: [left.rigid(), right.rigid()] }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartRecord {
    node: String,
    pivot_m: Triple,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    axis: Option<Triple>,
    #[serde(default, skip_serializing_if = "is_default")]
    turn_deg: Number,
    #[serde(default, skip_serializing_if = "is_default")]
    shift_m: Triple,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scale: Option<Triple>,
    #[serde(default, skip_serializing_if = "is_default")]
    by_hand: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    range: Option<[Number; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    endless: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    follows: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    detents: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    spring_s: Number,
}

pub(crate) fn kilograms<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<f32>, D::Error> {
    let kilograms = f32::deserialize(deserializer)?;
    let is_valid = Mass { kilograms, ..Mass::default() }.is_valid();
    is_valid
        .then_some(Some(kilograms))
        .ok_or_else(|| D::Error::custom("a mass must be from 0.000001 to 1000000000 kg"))
}

pub(crate) fn point<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<[f32; 3]>, D::Error> {
    Ok(Some(vector(Triple::deserialize(deserializer)?).into()))
}

impl From<Part> for PartRecord {
    fn from(Part { node, motion, by_hand, mechanism, on }: Part) -> Self {
        Self {
            node,
            pivot_m: triple(motion.pivot),
            axis: (motion.axis != Vec3::X || motion.degrees != 0.0).then(|| triple(motion.axis)),
            turn_deg: Number(motion.degrees),
            shift_m: triple(motion.shift),
            scale: (motion.scale != Vec3::ONE).then(|| triple(motion.scale)),
            by_hand,
            on,
            range: mechanism
                .range
                .filter(|_| mechanism.range != Mechanism::default().range)
                .map(|range| range.map(Number)),
            endless: mechanism.range.is_none(),
            follows: (mechanism.follows != Follows::Position)
                .then(|| mechanism.follows.name().into()),
            detents: mechanism.detents,
            spring_s: Number(mechanism.spring_seconds),
        }
    }
}

impl TryFrom<PartRecord> for Part {
    type Error = String;

    fn try_from(record: PartRecord) -> Result<Self, String> {
        let motion = PartMotion {
            pivot: vector(record.pivot_m),
            axis: record.axis.map_or(Ok(Vec3::X), direction)?,
            degrees: record.turn_deg.0,
            shift: vector(record.shift_m),
            scale: record.scale.map_or(Vec3::ONE, vector),
        };
        if !motion.is_valid() {
            return Err(format!(
                "the part {:?} must turn at most 3600° and scale by 0.01 to 100",
                record.node
            ));
        }
        let named = |name: String| {
            Follows::ALL.into_iter().find(|follows| follows.name() == name).ok_or_else(|| {
                format!("a part follows \"position\", \"twist\" or \"lean\", and not {name:?}")
            })
        };
        let range = record.range.map(|range| range.map(|limit| limit.0));
        let mechanism = Mechanism {
            range: range.or(Mechanism::default().range).filter(|_| !record.endless),
            follows: record.follows.map_or(Ok(Follows::Position), named)?,
            detents: record.detents,
            spring_seconds: record.spring_s.0,
        };
        if !mechanism.is_valid() || record.endless && range.is_some() {
            return Err(format!(
                "the part {:?} must be endless or have a range that holds 0, and a spring of 0 to 60 s",
                record.node
            ));
        }
        Ok(Self { node: record.node, motion, by_hand: record.by_hand, mechanism, on: record.on })
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum SurfaceShapeRecord {
    Line {
        from_m: Triple,
        to_m: Triple,
    },
    Curve {
        points_m: Vec<Triple>,
        #[serde(default, skip_serializing_if = "is_default")]
        closed: bool,
    },
    Axis {
        origin_m: Triple,
        direction: Triple,
    },
    Sphere {
        centre_m: Triple,
        swing_deg: Number,
    },
    Box {
        centre_m: Triple,
        rotation: Rotation,
        size_m: [Number; 2],
        margin_m: Number,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SurfaceRecord {
    form: SurfaceShapeRecord,
    #[serde(default, skip_serializing_if = "is_default")]
    turn_deg: [Number; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    slides: bool,
}

impl SurfaceRecord {
    pub fn of(surface: &Surface) -> Self {
        let form = match surface.form {
            SurfaceShape::Line([from, to]) => {
                SurfaceShapeRecord::Line { from_m: triple(from), to_m: triple(to) }
            }
            SurfaceShape::Curve { ref points, closed } => SurfaceShapeRecord::Curve {
                points_m: points.iter().copied().map(triple).collect(),
                closed,
            },
            SurfaceShape::Axis { origin, direction } => {
                SurfaceShapeRecord::Axis { origin_m: triple(origin), direction: triple(direction) }
            }
            SurfaceShape::Sphere { centre, swing } => {
                SurfaceShapeRecord::Sphere { centre_m: triple(centre), swing_deg: Number(swing) }
            }
            SurfaceShape::Box { prop_from_box, size, margin } => {
                let PlaceRecord { position_m: centre_m, rotation } = PlaceRecord::of(prop_from_box);
                SurfaceShapeRecord::Box {
                    centre_m,
                    rotation,
                    size_m: size.to_array().map(Number),
                    margin_m: Number(margin),
                }
            }
        };
        Self { form, turn_deg: surface.turn.map(Number), slides: surface.slides }
    }

    pub fn surface(&self) -> Result<Surface, String> {
        let form = match self.form.clone() {
            SurfaceShapeRecord::Line { from_m, to_m } => {
                SurfaceShape::Line([from_m, to_m].map(vector))
            }
            SurfaceShapeRecord::Curve { points_m, closed } => {
                SurfaceShape::Curve { points: points_m.into_iter().map(vector).collect(), closed }
            }
            SurfaceShapeRecord::Axis { origin_m, direction: along } => {
                SurfaceShape::Axis { origin: vector(origin_m), direction: direction(along)? }
            }
            SurfaceShapeRecord::Sphere { centre_m, swing_deg } => {
                SurfaceShape::Sphere { centre: vector(centre_m), swing: swing_deg.0 }
            }
            SurfaceShapeRecord::Box { centre_m, rotation, size_m, margin_m } => SurfaceShape::Box {
                prop_from_box: PlaceRecord { position_m: centre_m, rotation }.rigid(),
                size: Vec2::from(size_m.map(|side| side.0)),
                margin: margin_m.0,
            },
        };
        let surface =
            Surface { form, turn: self.turn_deg.map(|degrees| degrees.0), slides: self.slides };
        let needs = match surface.form {
            SurfaceShape::Curve { .. } => format!(", and 2 to {MAX_POINTS} points"),
            SurfaceShape::Sphere { .. } => ", and a swing of 0° to 180°".into(),
            SurfaceShape::Box { .. } => ", and no size or margin below zero".into(),
            SurfaceShape::Line(_) | SurfaceShape::Axis { .. } => String::new(),
        };
        Some(surface)
            .filter(Surface::is_valid)
            .ok_or_else(|| format!("the surface needs a turn from [-180, 0] to [0, 180]{needs}"))
    }
}

/// A grip's settings. Each one that is as usual is left out.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct GrabSettingsRecord {
    #[serde(skip_serializing_if = "is_default")]
    priority: i8,
    #[serde(skip_serializing_if = "Option::is_none")]
    reach_m: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    widest_angle_deg: Option<Number>,
    #[serde(skip_serializing_if = "is_default")]
    supports: bool,
    #[serde(skip_serializing_if = "Table::is_empty")]
    fingers: Table<Finger, Word<FingerMode>>,
    #[serde(skip_serializing_if = "is_default")]
    tracking: Number,
    #[serde(skip_serializing_if = "is_default")]
    tracked_wrist: bool,
    #[serde(skip_serializing_if = "is_default")]
    tracked_root: bool,
}

impl GrabSettingsRecord {
    pub fn of(grab_settings: &GrabSettings) -> Self {
        let usual = GrabSettings::default();
        let fingers = Finger::ALL.into_iter().zip(grab_settings.finger_modes.map(Word));
        Self {
            priority: grab_settings.priority,
            reach_m: (grab_settings.reach != usual.reach).then_some(Number(grab_settings.reach)),
            widest_angle_deg: (grab_settings.widest_angle != usual.widest_angle)
                .then_some(Number(grab_settings.widest_angle)),
            supports: grab_settings.supports,
            fingers: Table(fingers.filter(|(_, finger)| finger.0 != FingerMode::Locked).collect()),
            tracking: Number(grab_settings.tracking.weight),
            tracked_wrist: grab_settings.tracking.wrist,
            tracked_root: grab_settings.tracking.root,
        }
    }

    pub fn grab_settings(&self) -> Result<GrabSettings, String> {
        let usual = GrabSettings::default();
        let mut grab_settings = GrabSettings {
            priority: self.priority,
            reach: self.reach_m.map_or(usual.reach, |reach| reach.0),
            widest_angle: self.widest_angle_deg.map_or(usual.widest_angle, |angle| angle.0),
            supports: self.supports,
            tracking: Tracking::new(self.tracking.0, self.tracked_wrist, self.tracked_root),
            ..usual
        };
        for &(finger, Word(finger_modes)) in &self.fingers.0 {
            grab_settings.finger_modes[finger as usize] = finger_modes;
        }
        if !grab_settings.is_valid() || grab_settings.tracking.weight != self.tracking.0 {
            return Err(format!(
                "\"reach_m\" must be 0.001 to {}, \"widest_angle_deg\" 0 to 180, and \"tracking\" 0 to 1",
                GrabSettings::MAX_REACH
            ));
        }
        Ok(grab_settings)
    }
}
