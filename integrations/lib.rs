//! Internal to Gripwright: the code that runs inside an engine, as text for the exports to write.

macro_rules! sources {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("unity/package/", $path)))),*] };
}

/// Each file of the Unity package: its path there, and its text.
pub const UNITY_PACKAGE: &[(&str, &str)] = sources![
    "Runtime/Carrier.cs",
    "Runtime/Conversions.cs",
    "Runtime/Gripwright.asmdef",
    "Runtime/GripwrightGrab.cs",
    "Runtime/HandPlayer.cs",
    "Runtime/HandSearch.cs",
    "Runtime/Maths/Bone.cs",
    "Runtime/Maths/BoundHand.cs",
    "Runtime/Maths/Cloud.cs",
    "Runtime/Maths/Geometry.cs",
    "Runtime/Maths/Grasp.cs",
    "Runtime/Maths/HandMatch.cs",
    "Runtime/Maths/PropData.cs",
    "Runtime/Maths/ShapeMatch.cs",
    "Runtime/Maths/Transition.cs",
    "Runtime/Maths/WristTurn.cs",
    "Runtime/PropBinding.cs",
    "package.json",
];

/// A grab point for Godot XR Tools that follows a grip's aim.
pub const GODOT_AIMED_GRAB_POINT: &str = include_str!("godot/aimed_grab_point.gd");
