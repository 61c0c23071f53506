//! Internal to Gripwright: the code that runs inside an engine, for the exports to write.

/// Each file's path in an export, and its text.
pub type Sources = &'static [(&'static str, &'static str)];

macro_rules! sources {
    ($($from:literal => $to:literal: [$($path:literal),* $(,)?]),* $(,)?) => {
        &[$($((concat!($to, $path), include_str!(concat!($from, $path)))),*),*]
    };
}

/// `crates/c`, as `tools/build-wasm` built it.
pub const WASM: &[u8] = include_bytes!("gripwright.wasm");

pub const UNITY_PACKAGE: Sources = sources! {
    "unity/package/" => "": [
        "Editor/Gripwright.Editor.asmdef",
        "Editor/Inspectors.cs",
        "Runtime/Conversions.cs",
        "Runtime/Core/Native.cs",
        "Runtime/Core/Types.cs",
        "Runtime/Core/World.cs",
        "Runtime/Devices.cs",
        "Runtime/Gripwright.asmdef",
        "Runtime/GripwrightGrab.cs",
        "Runtime/GripwrightHand.cs",
        "Runtime/GripwrightNetwork.cs",
        "Runtime/HandFinder.cs",
        "Runtime/HandRig.cs",
        "Runtime/HandSearch.cs",
        "Runtime/Playback.cs",
        "Runtime/PropBinding.cs",
        "Runtime/PropBody.cs",
        "Runtime/PropColliders.cs",
        "Runtime/PropParts.cs",
        "Runtime/Recognition/Bone.cs",
        "Runtime/Recognition/Cloud.cs",
        "Runtime/Recognition/Geometry.cs",
        "Runtime/Recognition/HandMatch.cs",
        "Runtime/Recognition/PropData.cs",
        "Runtime/Recognition/ShapeMatch.cs",
        "Samples~/Basics/GripwrightSample.cs",
        "package.json",
    ],
};

pub const WEB: Sources = sources! {
    "web/package/" => "gripwright/": ["README.md", "package.json", "three.js", "world.js"],
    "web/types/" => "gripwright/": ["three.d.ts", "world.d.ts"],
    "" => "gripwright/": ["LICENSE-APACHE", "LICENSE-MIT"],
    "web/page/" => "": ["index.html", "page.js"],
};

pub const GODOT_ADDON: Sources = sources! {
    "godot/addon/" => "addons/gripwright/": ["gripwright.gdextension", "hand.gd", "pack.gd", "prop.gd", "world.gd"],
    "godot/demo/" => "demo/": ["demo.gd"],
};

/// The project of the addon's demo.
pub const GODOT_PROJECT: &str = include_str!("godot/demo/project.godot");

/// The scripts that extend Godot XR Tools' hands and grab points.
pub const GODOT_XR_TOOLS: Sources = sources! {
    "godot/xr-tools/" => "scripts/": ["controller.gd", "grab_point.gd", "hand.gd"],
};
