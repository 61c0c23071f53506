//! One pose as an AnimationClip in Unity's YAML.
//!
//! A clip holds bare local transforms, so unlike the component it must assume the import: x is
//! negated and each bone keeps its axes, as the FBX importer, glTFast and UnityGLTF do by default.

use gripwright_model::{Node, Trs};

use crate::{BakedHand, Clip, Track};

pub(super) fn yaml(hand: &BakedHand, clip: &Clip) -> String {
    let curves = |is_set: fn(&Track) -> bool, value: fn(&Trs) -> Vec<f32>| {
        let each = hand.tracks.iter().filter(|track| is_set(track)).map(|track| {
            curve(
                &path(&hand.model.skin.whole.nodes, track.node),
                &value(&clip.transforms[track.node]),
            )
        });
        Some(each.collect::<String>()).filter(|text| !text.is_empty()).unwrap_or(" []".into())
    };
    let rotations = curves(
        |_| true,
        |&Trs { rotation, .. }| vec![rotation.x, -rotation.y, -rotation.z, rotation.w],
    );
    let positions = curves(
        |track| track.moves,
        |&Trs { translation, .. }| vec![-translation.x, translation.y, translation.z],
    );
    let scales = curves(|track| track.scales, |trs| trs.scale.to_array().into());
    // Unity warns of a name that is not the file's.
    let name = quoted(&clip.stem);
    format!(
        "\
%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!74 &7400000
AnimationClip:
  m_ObjectHideFlags: 0
  m_Name: {name}
  serializedVersion: 6
  m_Legacy: 0
  m_Compressed: 0
  m_UseHighQualityCurve: 1
  m_RotationCurves:{rotations}
  m_CompressedRotationCurves: []
  m_EulerCurves: []
  m_PositionCurves:{positions}
  m_ScaleCurves:{scales}
  m_FloatCurves: []
  m_PPtrCurves: []
  m_SampleRate: 60
  m_WrapMode: 0
  m_ClipBindingConstant:
    genericBindings: []
    pptrCurveMapping: []
  m_AnimationClipSettings:
    serializedVersion: 2
    m_StartTime: 0
    m_StopTime: 1
    m_LoopTime: 1
  m_EditorCurves: []
  m_EulerEditorCurves: []
  m_HasGenericRootTransform: 0
  m_HasMotionFloatCurves: 0
  m_Events: []
"
    )
}

/// Two equal keys, a second apart.
fn curve(path: &str, value: &[f32]) -> String {
    let vector = |numbers: &[f32]| {
        let parts =
            "xyzw".chars().zip(numbers).map(|(axis, number)| format!("{axis}: {}", number + 0.0));
        format!("{{{}}}", parts.collect::<Vec<_>>().join(", "))
    };
    let flat = if value.len() == 4 { "{x: 0, y: 0, z: 0, w: 0}" } else { "{x: 0, y: 0, z: 0}" };
    let value = vector(value);
    let path = quoted(path);
    let [first, last] = [0, 1].map(|time| {
        format!(
            "
      - serializedVersion: 2
        time: {time}
        value: {value}
        inSlope: {flat}
        outSlope: {flat}
        tangentMode: 0"
        )
    });
    format!(
        "
  - curve:
      serializedVersion: 2
      m_Curve:{first}{last}
      m_PreInfinity: 2
      m_PostInfinity: 2
      m_RotationOrder: 4
    path: {path}"
    )
}

/// From the Animator's object. Where a file has one top node, importers make that the prefab's root
/// and name it after the file, so it is left out.
fn path(nodes: &[Node], node: usize) -> String {
    let lineage = std::iter::successors(Some(node), |&node| nodes[node].parent);
    let mut names: Vec<&str> = lineage.map(|node| nodes[node].name.as_str()).collect();
    if nodes.iter().filter(|node| node.parent.is_none()).count() == 1 {
        names.pop();
    }
    names.reverse();
    names.join("/")
}

/// In ASCII, as Unity writes it.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match (letter, u32::from(letter)) {
            ('"' | '\\', _) => quoted.extend(['\\', letter]),
            (' '..='~', _) => quoted.push(letter),
            (_, code @ ..=0xffff) => quoted += &format!("\\u{code:04X}"),
            (_, code) => quoted += &format!("\\U{code:08X}"),
        }
    }
    quoted + "\""
}
