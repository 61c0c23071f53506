//! Which part of each controller does what. Paths are under `/user/hand/SIDE/input/`.

pub(crate) struct Profile {
    pub name: &'static str,
    title: &'static str,
    /// A runtime reads a click as 0 or 1.
    pub squeeze: &'static str,
    /// For a controller whose `squeeze` only senses that the fingers are round its handle.
    pub squeeze_force: Option<&'static str>,
    pub trigger: Option<&'static str>,
    /// By `Side as usize`. A runtime reports whether any of them is on.
    pub thumb: [&'static [&'static str]; 2],
    pub trigger_touch: Option<&'static str>,
    /// Each side's primary button, then its secondary one.
    pub buttons: [&'static [&'static str]; 2],
    pub stick: Option<&'static str>,
}

pub(crate) const SIMPLE: &str = "/interaction_profiles/khr/simple_controller";

pub(crate) const PROFILES: [Profile; 5] = [
    Profile {
        name: "/interaction_profiles/oculus/touch_controller",
        title: "Meta Touch",
        squeeze: "squeeze/value",
        squeeze_force: None,
        trigger: Some("trigger/value"),
        thumb: [
            &["thumbstick/touch", "thumbrest/touch", "x/touch", "y/touch"],
            &["thumbstick/touch", "thumbrest/touch", "a/touch", "b/touch"],
        ],
        trigger_touch: Some("trigger/touch"),
        buttons: [&["x/click", "y/click"], &["a/click", "b/click"]],
        stick: Some("thumbstick"),
    },
    Profile {
        name: "/interaction_profiles/valve/index_controller",
        title: "Valve Index",
        squeeze: "squeeze/value",
        squeeze_force: Some("squeeze/force"),
        trigger: Some("trigger/value"),
        thumb: [&["thumbstick/touch", "trackpad/touch", "a/touch", "b/touch"]; 2],
        trigger_touch: Some("trigger/touch"),
        buttons: [&["a/click", "b/click"]; 2],
        stick: Some("thumbstick"),
    },
    Profile {
        name: "/interaction_profiles/htc/vive_controller",
        title: "HTC Vive",
        squeeze: "squeeze/click",
        squeeze_force: None,
        trigger: Some("trigger/value"),
        thumb: [&["trackpad/touch", "menu/click"]; 2],
        trigger_touch: None,
        buttons: [&["trackpad/click", "menu/click"]; 2],
        stick: Some("trackpad"),
    },
    Profile {
        name: "/interaction_profiles/microsoft/motion_controller",
        title: "Windows Mixed Reality",
        squeeze: "squeeze/click",
        squeeze_force: None,
        trigger: Some("trigger/value"),
        thumb: [&["trackpad/touch", "thumbstick/click", "menu/click"]; 2],
        trigger_touch: None,
        buttons: [&["trackpad/click", "menu/click"]; 2],
        stick: Some("thumbstick"),
    },
    Profile {
        name: SIMPLE,
        title: "OpenXR simple controller",
        squeeze: "select/click",
        squeeze_force: None,
        trigger: None,
        thumb: [&["menu/click"]; 2],
        trigger_touch: None,
        buttons: [&["menu/click"]; 2],
        stick: None,
    },
];

/// Each controller that is bound: its interaction profile, and what people call it.
pub fn controllers() -> [(&'static str, &'static str); PROFILES.len()] {
    PROFILES.map(|profile| (profile.name, profile.title))
}
