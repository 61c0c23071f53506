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
    Unity,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Pack, Self::Json, Self::Gltf, Self::Godot, Self::Unity];

    /// As the command line spells it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pack => "pack",
            Self::Json => "json",
            Self::Gltf => "gltf",
            Self::Godot => "godot",
            Self::Unity => "unity",
        }
    }

    /// As a person spells it.
    pub const fn label(self) -> &'static str {
        match self {
            Self::Pack => "Pack",
            Self::Json => "JSON",
            Self::Gltf => "glTF",
            Self::Godot => "Godot",
            Self::Unity => "Unity",
        }
    }

    pub const fn purpose(self) -> &'static str {
        match self {
            Self::Pack => "One file for gripwright-runtime and the Bevy plugin",
            Self::Json => "The whole pack as text, for WebXR and your own tools",
            Self::Gltf => "The hands with an animation a pose, and attach transforms",
            Self::Godot => "Animations, Godot XR Tools poses and each prop's grab points",
            Self::Unity => "Clips, grip data and an XR Interaction Toolkit component",
        }
    }

    /// The usual extension, for a format that can be one file.
    pub const fn extension(self) -> Option<&'static str> {
        match self {
            Self::Pack => Some("gripack"),
            Self::Json => Some("pack.json"),
            Self::Gltf => Some("glb"),
            Self::Godot | Self::Unity => None,
        }
    }

    /// Whether it holds the bones of one rig, where a pack holds poses for any.
    pub const fn is_for_one_rig(self) -> bool {
        match self {
            Self::Pack | Self::Json => false,
            Self::Gltf | Self::Godot | Self::Unity => true,
        }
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
            Self::Pack | Self::Json | Self::Unity => false,
        }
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
