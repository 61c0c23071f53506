//! Checking a machine's OpenXR set-up.

use std::time::Duration;

use crate::error::{During, XrError};
use crate::install;
use crate::runtime::{Loader, find_headset, min_opengl};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Ok,
    /// The headset preview works without it.
    Warning,
    /// The headset preview cannot start.
    Failure,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub level: Level,
    pub subject: String,
    pub text: String,
    /// Given unless the level is `Ok`.
    pub remedy: Option<String>,
}

const LOADER: &str = "OpenXR loader";
const RUNTIME: &str = "OpenXR runtime";
const HEADSET: &str = "Headset";
const OPENGL: &str = "OpenXR OpenGL";
const HANDS: &str = "Hand tracking";

impl Finding {
    fn of(subject: &str, outcome: Result<String, XrError>) -> Self {
        let (level, text, remedy) = match outcome {
            Ok(text) => (Level::Ok, text, None),
            Err(error) => (Level::Failure, error.problem(), Some(error.remedy().into())),
        };
        Self { level, subject: subject.into(), text, remedy }
    }
}

/// Checks the loader, the active runtime, the headset, OpenGL and hand tracking, as far as each
/// can be reached. It needs no display.
pub fn diagnose() -> Vec<Finding> {
    let mut loader = match Loader::open(Duration::from_secs(1)) {
        Ok(loader) => loader,
        Err(error) => return vec![Finding::of(LOADER, Err(error))],
    };
    let mut findings = vec![Finding::of(LOADER, Ok(loader.origin.into()))];
    let offered = match loader.extensions() {
        Ok(offered) => offered,
        Err(error) => return [findings, vec![runtime_failure(error)]].concat(),
    };
    let mut headset_tracks_hands = None;
    let mut min_version = None;
    match loader.instance(&offered) {
        Err(error) => findings.push(runtime_failure(error)),
        Ok(instance) => {
            let runtime = instance.properties().during("name itself");
            findings.push(Finding::of(
                RUNTIME,
                runtime.map(|it| format!("{} {}", it.runtime_name, it.runtime_version)),
            ));
            let system = find_headset(&instance);
            headset_tracks_hands =
                system.as_ref().ok().and_then(|&id| instance.supports_hand_tracking(id).ok());
            if let Some(&system) = system.as_ref().ok().filter(|_| offered.khr_opengl_enable) {
                min_version = min_opengl(&instance, system).ok();
            }
            let properties =
                system.and_then(|id| instance.system_properties(id).during("describe the headset"));
            findings.push(Finding::of(HEADSET, properties.map(|it| it.system_name)));
        }
    }
    findings.push(opengl(offered.khr_opengl_enable, min_version));
    findings.push(hand_tracking(
        offered.ext_hand_tracking,
        offered.ext_hand_tracking_data_source,
        headset_tracks_hands,
    ));
    findings
}

fn runtime_failure(error: XrError) -> Finding {
    let mut finding = Finding::of(RUNTIME, Err(error));
    if let Some(manifest) = install::active_manifest() {
        finding.text += &format!(" The chosen manifest is {}.", manifest.display());
    }
    finding
}

fn opengl(is_offered: bool, min_version: Option<[u32; 2]>) -> Finding {
    let mut text = String::from("Offered (XR_KHR_opengl_enable)");
    if let Some([major, minor]) = min_version {
        text += &format!(", for OpenGL {major}.{minor} or newer");
    }
    Finding::of(OPENGL, is_offered.then_some(text).ok_or(XrError::NoOpenGl))
}

fn hand_tracking(
    runtime_offers: bool,
    names_source: bool,
    headset_offers: Option<bool>,
) -> Finding {
    let text = match (runtime_offers, headset_offers) {
        (true, None | Some(true)) => {
            let text = if names_source {
                "Offered (XR_EXT_hand_tracking, XR_EXT_hand_tracking_data_source). The runtime says whether a hand is bare."
            } else {
                "Offered (XR_EXT_hand_tracking). While a controller is on, move the fingers to switch to the bare hand."
            };
            return Finding::of(HANDS, Ok(text.into()));
        }
        (true, Some(false)) => "The runtime offers it, but not with this headset.",
        (false, _) => "The runtime does not offer it.",
    };
    let remedy = "Controllers work without it. To have it, switch it on in the headset and in the runtime's \
                  settings; Meta Quest Link also needs its developer runtime features.";
    Finding {
        level: Level::Warning,
        subject: HANDS.into(),
        text: text.into(),
        remedy: Some(remedy.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runtime_without_opengl_fails_and_the_remedy_names_those_that_lack_it() {
        let finding = opengl(false, None);
        let remedy = finding.remedy.unwrap();
        assert_eq!(finding.level, Level::Failure);
        for name in ["Windows Mixed Reality", "Meta XR Simulator", "through SteamVR"] {
            assert!(remedy.contains(name), "{remedy}");
        }
        assert!(opengl(true, Some([4, 3])).text.ends_with("OpenGL 4.3 or newer"));
    }

    #[test]
    fn missing_hand_tracking_is_a_warning_with_a_remedy() {
        assert_eq!(hand_tracking(true, false, Some(true)).level, Level::Ok);
        for finding in [hand_tracking(false, false, None), hand_tracking(true, true, Some(false))] {
            assert_eq!((finding.level, finding.remedy.is_some()), (Level::Warning, true));
        }
    }
}
