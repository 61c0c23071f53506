//! Props whose holds or aim are known. Those in `grasps.json` keep its credits; the rest are model-labelled.

use std::error::Error;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{Model, Posed};
use serde_json::Value;

/// Names of the labelled props that are carried level.
const VESSELS: [&str; 9] =
    ["mug", "teacup", "frying pan", "pan", "saucepan", "pitcher", "teapot", "wine glass", "bucket"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    /// Forward, with +Y up.
    Points(Vec3),
    /// Forward, at any roll.
    Shines(Vec3),
    /// +Y up, at any heading.
    Level,
    NoAim,
}

/// One way in which a person holds a prop.
#[derive(Clone, Copy, Debug)]
pub struct LabelledHold {
    /// The middle of the fist.
    pub point: Vec3,
    /// From the little knuckle to the index's.
    pub thumb: Option<Vec3>,
    /// From the wrist to the knuckles.
    pub ahead: Option<Vec3>,
    /// How far the hand may be along `thumb`, either way.
    pub slide: f32,
}

/// Points and directions are in metres, with the prop stood up.
pub struct Labelled {
    pub id: String,
    /// What an artist would add it as.
    pub name: String,
    pub category: String,
    /// The repository that it came from.
    pub pack: String,
    /// Whether it has a natural way up.
    pub stands: bool,
    /// Every third prop of `grasps.json`. No rule or number was chosen by looking at these.
    pub held_out: bool,
    pub expected: Expected,
    /// Any one is right.
    pub holds: Vec<LabelledHold>,
    pub trigger: Option<Vec3>,
    file: PathBuf,
    upright_from_file: Mat4,
}

impl Labelled {
    /// Reads `grasps/grasps.json` in the folder that holds the corpus, and adds the guns of `cases`.
    pub fn all(corpus: &Path) -> Result<Vec<Self>, Box<dyn Error>> {
        let folder = corpus.join("../grasps");
        let entries: Vec<Value> =
            serde_json::from_slice(&std::fs::read(folder.join("grasps.json"))?)?;
        let mut props = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let prop = Self::from_entry(&folder, entry, index % 3 == 2);
            props.push(prop.ok_or_else(|| format!("entry {index} of grasps.json is incomplete"))?);
        }
        let cases = [
            "pistol-knuckle-bow.glb",
            "pistol-snub.glb",
            "rifle-closed-frame.glb",
            "shotgun-straight-stock.glb",
            "drill-side-handle.obj",
        ];
        props.extend(cases.map(|name| Self {
            id: name.to_owned(),
            held_out: false,
            expected: Expected::Points(if name.starts_with("drill") {
                Vec3::NEG_Z
            } else {
                Vec3::Z
            }),
            name: String::new(),
            pack: String::new(),
            category: "gun".to_owned(),
            stands: false,
            holds: Vec::new(),
            trigger: None,
            file: corpus.join("../cases").join(name),
            upright_from_file: Mat4::IDENTITY,
        }));
        Ok(props)
    }

    fn from_entry(folder: &Path, entry: &Value, held_out: bool) -> Option<Self> {
        let stand_up = Mat4::from_rotation_x(if entry["up"] == "z" { -FRAC_PI_2 } else { 0.0 });
        let scale = entry["scale"].as_f64()? as f32;
        let upright_from_file = stand_up * Mat4::from_scale(Vec3::splat(scale));
        let vector = |value: &Value| {
            let [x, y, z] = [0, 1, 2].map(|axis| value[axis].as_f64().map(|number| number as f32));
            Some(upright_from_file.transform_vector3(Vec3::new(x?, y?, z?)))
        };
        let hold = |hold: &Value| {
            Some(LabelledHold {
                point: vector(&hold["point"])?,
                thumb: vector(&hold["thumb"]).map(Vec3::normalize),
                ahead: vector(&hold["ahead"]).map(Vec3::normalize),
                slide: hold["slide_m"].as_f64()? as f32,
            })
        };
        let name = entry["name"].as_str()?;
        let expected = match vector(&entry["aim"]).map(Vec3::normalize) {
            Some(forward) if name == "flashlight" => Expected::Shines(forward),
            Some(forward) => Expected::Points(forward),
            None if VESSELS.contains(&name) => Expected::Level,
            None => Expected::NoAim,
        };
        Some(Self {
            id: entry["id"].as_str()?.to_owned(),
            held_out,
            expected,
            name: name.to_owned(),
            pack: entry["source"].as_str()?.to_owned(),
            category: entry["category"].as_str()?.to_owned(),
            stands: entry["stands"].as_bool()?,
            holds: entry["holds"].as_array()?.iter().map(hold).collect::<Option<_>>()?,
            trigger: vector(&entry["trigger"]),
            file: folder.join(entry["file"].as_str()?),
            upright_from_file,
        })
    }

    /// The same numbers for a prop in every run.
    pub fn random(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.id.bytes().map(u64::from).sum())
    }

    pub fn is_gun(&self) -> bool {
        self.category == "gun"
    }

    pub fn load(&self) -> Result<Arc<Model>, Box<dyn Error>> {
        Ok(Arc::new(Model::load(&self.file)?))
    }

    pub fn posed(&self, model: &Arc<Model>, prop_from_upright: Mat4) -> Posed {
        Posed::at(model.clone(), prop_from_upright * self.upright_from_file)
    }

    /// The worse of the forward and the up direction's error in degrees, for an upright aim.
    pub fn error_degrees(&self, forward: Vec3, up: Vec3) -> Option<f32> {
        let between = |a: Vec3, b: Vec3| a.cross(b).length().atan2(a.dot(b)).to_degrees();
        match self.expected {
            Expected::Points(wanted) => Some(between(forward, wanted).max(between(up, Vec3::Y))),
            Expected::Shines(wanted) => Some(between(forward, wanted)),
            Expected::Level => Some(between(up, Vec3::Y)),
            Expected::NoAim => None,
        }
    }
}

/// A turn about any axis, and a move of up to half a metre each way.
pub fn random_placement(random: &mut fastrand::Rng) -> Mat4 {
    let axis = Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)).normalize_or(Vec3::Y);
    let rotation = Quat::from_axis_angle(axis, TAU * random.f32());
    Mat4::from_rotation_translation(
        rotation,
        Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)),
    )
}
