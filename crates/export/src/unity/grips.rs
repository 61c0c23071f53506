//! One prop's file for the component. PropData.cs says what each field means.

use base64::prelude::*;
use gripwright_library::Prop;
use gripwright_runtime::internal::{PackData, pack_data};
use serde::Serialize;

use super::{shape::Shape, skeleton::Skeleton};
use crate::{BakedLibrary, ExportError};

#[derive(Serialize)]
struct PropData<'a> {
    format: &'static str,
    version: u32,
    name: &'a str,
    scale: f32,
    shapes: Vec<Shape>,
    hands: &'a [Skeleton<'a>],
    grips: usize,
    id: i32,
    pack: String,
}

pub(super) fn of_prop(
    played: &BakedLibrary,
    hands: &[Skeleton],
    without_props: &PackData,
    prop: &Prop,
) -> Result<String, ExportError> {
    let props =
        pack_data(&played.pack).props.iter().filter(|entry| entry.id == prop.id).cloned().collect();
    let data = PropData {
        format: "gripwright-unity-prop",
        version: 2,
        name: &prop.name,
        scale: prop.scale,
        shapes: Shape::all_of(&played.models.prop(prop)?.posed.model),
        hands,
        grips: prop.grips.len(),
        id: prop.id.0.cast_signed(),
        pack: BASE64_STANDARD.encode(PackData { props, ..without_props.clone() }.to_bytes()),
    };
    let text = serde_json::to_string(&data).map_err(std::io::Error::from);
    Ok(text.map_err(ExportError::writing(prop.name.as_ref()))? + "\n")
}
