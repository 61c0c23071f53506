//! A rig's helper bones in the file.

use gripwright_runtime::{Joint, internal::Helper};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    bone: String,
    joint: String,
    weight: f32,
}

pub fn serialize<S: Serializer>(helpers: &[Helper], output: S) -> Result<S::Ok, S::Error> {
    output.collect_seq(helpers.iter().map(|Helper { bone, joint, weight }| Record {
        bone: bone.clone(),
        joint: joint.name().into(),
        weight: *weight,
    }))
}

pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Helper>, D::Error> {
    let read = |Record { bone, joint, weight }| {
        let helper =
            Joint::from_name(&joint).map(|joint| Helper { bone: bone.clone(), joint, weight });
        helper.filter(Helper::is_valid).ok_or_else(|| {
            let (least, max) = Helper::WEIGHTS.into_inner();
            D::Error::custom(format!(
                "the helper bone {bone:?} follows {joint:?} by {weight}, but it needs a finger's \
                 joint other than the tip, and a weight from {least} to {max}"
            ))
        })
    };
    Vec::<Record>::deserialize(input)?.into_iter().map(read).collect()
}
