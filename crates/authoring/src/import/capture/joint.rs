//! One captured joint: its name, and its place however that is written.

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};
use gripwright_model::lower_words;
use gripwright_runtime::{Joint, internal::rotation_of};
use serde_json::Value;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub position: Vec3,
    pub rotation: Option<Quat>,
}

const POSITIONS: &[&str] = &["position", "pos", "translation", "origin", "p", "t"];
const ROTATIONS: &[&str] = &["orientation", "rotation", "quaternion", "quat", "rot", "q", "r"];
const WRAPPERS: &[&str] =
    &["transform", "pose", "matrix", "offsetMatrix", "matrixWorld", "elements"];

/// Reads `index-finger-phalanx-distal`, `XR_HAND_JOINT_INDEX_DISTAL_EXT`, `IndexDistal` and the like.
pub(super) fn named(name: &str) -> Option<Joint> {
    const FILLERS: [&str; 10] =
        ["xr", "hand", "joint", "ext", "finger", "phalanx", "left", "right", "l", "r"];
    let words = lower_words(name).filter(|word| !FILLERS.contains(&word.as_str()));
    Joint::from_name(&words.collect::<Vec<_>>().join("_").replace("pinky", "little"))
}

/// The members with one of these keys, in any case.
pub(super) fn members<'a>(value: &'a Value, keys: &[&str]) -> impl Iterator<Item = &'a Value> {
    let all = value.as_object().into_iter().flatten();
    all.filter(|(key, _)| keys.iter().any(|it| key.eq_ignore_ascii_case(it)))
        .map(|(_, member)| member)
}

/// A list of numbers or of rows of them, `{x, y, z, w}`, or `{"0": …}`, which is how JavaScript
/// writes a typed array.
pub(super) fn numbers(value: &Value) -> Option<Vec<f32>> {
    // JavaScript's `toFixed` gives text.
    let number = |value: &Value| {
        value.as_f64().map(|it| it as f32).or_else(|| value.as_str()?.trim().parse().ok())
    };
    match value {
        Value::Array(rows)
            if rows.len() == 4 && rows[0].as_array().is_some_and(|row| row.len() == 4) =>
        {
            rows.iter().flat_map(|row| (0..4).map(move |at| number(&row[at]))).collect()
        }
        Value::Array(items) => items.iter().map(number).collect(),
        Value::Object(all) if all.contains_key("0") => {
            (0..all.len()).map(|index| number(all.get(&index.to_string())?)).collect()
        }
        _ => {
            let axes = [["x", "_x"], ["y", "_y"], ["z", "_z"], ["w", "_w"]];
            let found = axes.iter().map_while(|keys| members(value, keys).find_map(number));
            Some(found.collect()).filter(|found: &Vec<f32>| found.len() >= 3)
        }
    }
}

impl Place {
    pub fn of(value: &Value) -> Option<Self> {
        let position = members(value, POSITIONS).find_map(position);
        let local = position.map(|position| Self {
            position,
            rotation: members(value, ROTATIONS).find_map(rotation),
        });
        let wrapped = || members(value, WRAPPERS).find_map(Self::of);
        local
            .filter(|joint| joint.rotation.is_some())
            .or_else(wrapped)
            .or(local)
            .or_else(|| Self::from_numbers(&numbers(value)?))
    }

    /// A position, then perhaps a rotation and a radius; or a matrix by columns or by rows.
    pub fn from_numbers(numbers: &[f32]) -> Option<Self> {
        match *numbers {
            [x, y, z] | [x, y, z, _] => Some(Self { position: Vec3::new(x, y, z), rotation: None }),
            [x, y, z, i, j, k, w] | [x, y, z, i, j, k, w, _] => {
                Some(Self { position: Vec3::new(x, y, z), rotation: unit(&[i, j, k, w]) })
            }
            _ => {
                let matrix = Mat4::from_cols_array(numbers.try_into().ok()?);
                let by_rows = matrix.row(3).truncate().length() > matrix.w_axis.truncate().length();
                let matrix = if by_rows { matrix.transpose() } else { matrix };
                let axes = Some(Mat3::from_mat4(matrix)).filter(|it| it.determinant().is_normal());
                let rotation = axes.and_then(|axes| unit(&rotation_of(axes).to_array()));
                Some(Self { position: matrix.w_axis.truncate(), rotation })
            }
        }
    }
}

/// A `DOMPoint` has a fourth number.
pub(super) fn position(value: &Value) -> Option<Vec3> {
    numbers(value).filter(|numbers| matches!(numbers.len(), 3 | 4)).map(|it| Vec3::from_slice(&it))
}

pub(super) fn rotation(value: &Value) -> Option<Quat> {
    unit(&numbers(value)?)
}

fn unit(xyzw: &[f32]) -> Option<Quat> {
    Vec4::from_array(xyzw.try_into().ok()?).try_normalize().map(Quat::from_vec4)
}
