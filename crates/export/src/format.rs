//! The formats that a library is exported in.

use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Pack,
    Json,
    Gltf,
    Godot,
    #[serde(rename = "godot-addon")]
    GodotAddon,
    Unity,
    Web,
    Fbx,
}

impl Format {
    pub const ALL: [Self; 8] = [
        Self::Pack,
        Self::Json,
        Self::Gltf,
        Self::GodotAddon,
        Self::Godot,
        Self::Unity,
        Self::Web,
        Self::Fbx,
    ];

    /// As the command line spells it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pack => "pack",
            Self::Json => "json",
            Self::Gltf => "gltf",
            Self::Godot => "godot",
            Self::GodotAddon => "godot-addon",
            Self::Unity => "unity",
            Self::Web => "web",
            Self::Fbx => "fbx",
        }
    }

    /// As a person spells it.
    pub const fn label(self) -> &'static str {
        match self {
            Self::Pack => "Pack",
            Self::Json => "JSON",
            Self::Gltf => "glTF",
            Self::Godot => "Godot",
            Self::GodotAddon => "Godot addon",
            Self::Unity => "Unity",
            Self::Web => "Web",
            Self::Fbx => "FBX",
        }
    }

    pub const fn purpose(self) -> &'static str {
        match self {
            Self::Pack => "One file for gripwright-runtime, the Bevy plugin and the C API",
            Self::Json => "The whole pack as text, for WebXR and your own tools",
            Self::Gltf => "The hands with an animation a pose, and attach transforms",
            Self::Godot => "Animations, Godot XR Tools poses and each prop's grab points",
            Self::GodotAddon => "The runtime as a Godot addon, with scenes and a demo",
            Self::Unity => "The runtime as components for the XR Interaction Toolkit, and clips",
            Self::Web => "The runtime for three.js, and a page that plays in a headset's browser",
            Self::Fbx => "A clip a pose on your skeleton, and attach transforms for Unreal",
        }
    }

    /// The usual extension, for a format that can be one file.
    pub const fn extension(self) -> Option<&'static str> {
        match self {
            Self::Pack => Some("gripack"),
            Self::Json => Some("pack.json"),
            Self::Gltf => Some("glb"),
            Self::Godot | Self::GodotAddon | Self::Unity | Self::Web | Self::Fbx => None,
        }
    }

    /// Whether it holds the bones of one rig, where a pack holds poses for any.
    pub const fn is_for_one_rig(self) -> bool {
        !matches!(self, Self::Pack | Self::Json)
    }

    pub fn is_folder(self, output: &Path) -> bool {
        match self {
            Self::Gltf => !has_extension(output, "glb") && !has_extension(output, "gltf"),
            _ => self.extension().is_none(),
        }
    }

    /// Whether the props' models can go with it.
    pub fn takes_props(self, output: &Path) -> bool {
        match self {
            Self::Gltf | Self::Godot => self.is_folder(output),
            Self::Pack | Self::Json | Self::GodotAddon | Self::Unity | Self::Web | Self::Fbx => {
                false
            }
        }
    }

    /// Whether they always do.
    pub const fn has_props(self) -> bool {
        matches!(self, Self::GodotAddon | Self::Web)
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|other| other.eq_ignore_ascii_case(extension))
}

/// A name with such an extension asks for one file, and not a folder.
pub(crate) fn is_named_as_a_model(path: &Path) -> bool {
    const OTHERS: &[&str] =
        &["blend", "dae", "usd", "usda", "usdc", "usdz", "gripack", "tscn", "tres", "unitypackage"];
    gripwright_model::EXTENSIONS.iter().chain(OTHERS).any(|known| has_extension(path, known))
}
