//! The record of the whole file.

use std::borrow::Cow;

use gripwright_authoring::{AssetCache, CompileError};
use gripwright_behavior::{
    Behaviors,
    internal::{BehaviorData, Look, behavior_data},
};
use gripwright_library::Library;
use gripwright_locomotion::{Settings, internal::NUMBERS};
use gripwright_runtime::{
    Pack,
    internal::{PackData, pack_data},
};
use schemars::{
    JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings, json_schema,
    transform::RecursiveTransform,
};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::{
    characters::Character,
    grips::{HandStyle, Prop},
    hands::{Pose, RigHand},
    values::{AsInLibrary, Id, Number, Place, Sides, Spelling, sides},
};
use crate::{BakedLibrary, ExportError};

const FORMAT: &str = "gripwright-pack";
const VERSION: u32 = 1;
pub const SCHEMA_FILE: &str = "gripwright-pack.schema.json";

/// What `gripwright export --format json` writes. Spaces are right-handed with +Y up, in metres. A later export of this version may add members.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Gripwright pack")]
pub struct Document {
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<&'static str>,
    #[schemars(extend("const" = FORMAT))]
    format: &'static str,
    #[schemars(extend("const" = VERSION))]
    version: u32,
    joint_names: Spelling,
    rigs: Vec<Rig>,
    controllers: Vec<Controller>,
    locomotion: Locomotion,
    input: Input,
    #[schemars(length(min = 1))]
    poses: Vec<FreePose>,
    props: Vec<Prop>,
    behaviors: Vec<AsInLibrary<BehaviorData>>,
    characters: Vec<Character>,
    pointing: AsInLibrary<Option<Look>>,
}

/// A side that is null is the other one reflected.
#[derive(Serialize, JsonSchema)]
struct Rig {
    id: Id,
    name: String,
    #[serde(flatten)]
    hands: Sides<Option<RigHand>>,
}

/// The grip pose that each hand sits on, against the reported one.
#[derive(Serialize, JsonSchema)]
struct Controller {
    /// An OpenXR interaction profile.
    profile: String,
    #[serde(flatten)]
    offsets: Sides<Place>,
}

/// The free hand's pose for each control.
#[derive(Serialize, JsonSchema)]
struct Input {
    rest: Id,
    squeeze: Id,
    trigger: Id,
    thumb_touch: Id,
}

#[derive(Serialize, JsonSchema)]
struct FreePose {
    id: Id,
    name: String,
    #[serde(flatten)]
    hands: Sides<Pose>,
}

impl Document {
    /// `pack` is `library` compiled. With `baked`, joints get WebXR's names and their played places.
    pub fn of(
        pack: &Pack,
        library: &Library,
        models: &AssetCache,
        baked: Option<&BakedLibrary<'_>>,
    ) -> Result<Self, ExportError> {
        let PackData { rigs, poses, input, props, controllers, sections: _ } = pack_data(pack);
        let spelling = if baked.is_some() { Spelling::WebXr } else { Spelling::OpenXr };
        let style = HandStyle { spelling, baked };
        let rigs = rigs.iter().map(|rig| Rig {
            id: rig.id.into(),
            name: rig.name.clone(),
            hands: sides(&rig.hands, |hand, side| RigHand::of(hand, side, spelling)),
        });
        let controllers = controllers.iter().map(|controller| Controller {
            profile: controller.profile.clone(),
            offsets: Sides::from_fn(|side| controller.offsets[side as usize].into()),
        });
        let [rest, squeeze, trigger, thumb_touch] = input.map(|index| poses[index].id.into());
        let poses = poses.iter().map(|pose| FreePose {
            id: pose.id.into(),
            name: pose.name.clone(),
            hands: Sides::from_fn(|side| {
                Pose::of(
                    &pose.sides[side as usize],
                    side,
                    spelling,
                    style.joints(pose.id, None, side),
                )
            }),
        });
        let behaviors = Behaviors::from_pack(pack).map_err(CompileError::Pack)?;
        let mut characters = Vec::new();
        for (packed, record) in behaviors.characters().zip(&library.characters) {
            characters.push(Character::of(
                packed,
                &*models.character(record)?,
                record.look.clone(),
            ));
        }
        Ok(Self {
            schema: None,
            format: FORMAT,
            version: VERSION,
            joint_names: spelling,
            rigs: rigs.collect(),
            controllers: controllers.collect(),
            locomotion: Locomotion(Settings::from_pack(pack).unwrap_or_default()),
            input: Input { rest, squeeze, trigger, thumb_touch },
            poses: poses.collect(),
            props: props.iter().map(|prop| Prop::of(prop, style)).collect(),
            behaviors: behaviors
                .iter()
                .map(|behavior| AsInLibrary(BehaviorData::clone(behavior_data(behavior))))
                .collect(),
            characters,
            pointing: AsInLibrary(library.pointing.clone()),
        })
    }
}

/// Its members and their ranges are those of the locomotion crate's table.
struct Locomotion(Settings);

impl Serialize for Locomotion {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let numbers = NUMBERS.iter().map(|number| (number.key, json!(Number(number.get(self.0)))));
        output.collect_map(numbers.chain([("climb", self.0.climb.into())]))
    }
}

impl JsonSchema for Locomotion {
    fn schema_name() -> Cow<'static, str> {
        "Locomotion".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let numbers = NUMBERS.iter().map(|number| {
            let [minimum, maximum] =
                [number.range.start(), number.range.end()].map(|&end| Number(end));
            (number.key.into(), json!({ "type": "number", "minimum": minimum, "maximum": maximum }))
        });
        let mut properties: Map<String, Value> = numbers.collect();
        properties.insert("climb".into(), json!({ "type": "boolean" }));
        json_schema!({
            "description": "How the player moves. Speeds and lengths grow with the scale, and gravity does not. A 0 switches that way of moving off.",
            "type": "object",
            "required": properties.keys().collect::<Vec<_>>(),
            "properties": properties,
        })
    }
}

pub fn schema() -> Schema {
    // A library refuses keys that it does not know, but a later export may add some.
    let open = RecursiveTransform(|schema: &mut Schema| {
        if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
            schema.remove("additionalProperties");
        }
    });
    let settings = SchemaSettings::draft2020_12().for_serialize().with_transform(open);
    settings.into_generator().into_root_schema_for::<Document>()
}
