//! Makes names for poses out of what tools call their clips.

use gripwright_model::word_places;
use gripwright_runtime::Side;

/// Unity's animation files are called `model@clip`.
pub(crate) fn of_file(stem: &str) -> String {
    stem.rsplit('@').map(str::trim).find(|part| !part.is_empty()).unwrap_or(stem).to_owned()
}

/// What is left of a name such as `Armature|Fist|BaseLayer`, unless that is only an exporter's
/// default.
pub(crate) fn of_animation(name: &str, is_node: impl Fn(&str) -> bool) -> Option<String> {
    const DEFAULTS: [&str; 8] =
        ["", "take", "unrealtake", "mixamocom", "animation", "scene", "baselayer", "layer"];
    let parts: Vec<&str> = name.split('|').map(str::trim).collect();
    let is_default = |part: &str| {
        let letters: String = part.chars().filter(|c| c.is_alphabetic()).collect();
        DEFAULTS.contains(&letters.to_lowercase().as_str())
            && (part.is_empty() || !letters.is_empty())
    };
    let is_owner = |at: usize| at + 1 < parts.len() && is_node(parts[at]);
    let at = (0..parts.len()).rfind(|&at| !is_default(parts[at]) && !is_owner(at))?;
    // Blender repeats the armature's name after a clip that came from glTF.
    let bare = parts[at].strip_suffix(parts[0]).and_then(|rest| rest.strip_suffix('_'));
    Some(bare.filter(|bare| !bare.trim().is_empty()).unwrap_or(parts[at]).to_owned())
}

/// The side that a word of the name gives, and the name without that word.
pub(super) fn split_side(name: &str) -> Option<(Side, String)> {
    let (side, place) = word_places(name).into_iter().rev().find_map(|place| {
        match name[place.clone()].to_lowercase().as_str() {
            "l" | "lh" | "left" => Some((Side::Left, place)),
            "r" | "rh" | "right" => Some((Side::Right, place)),
            _ => None,
        }
    })?;
    let is_gap = |c: char| " _-.:()[]".contains(c);
    let before = name[..place.start].trim_end_matches(is_gap);
    let after = &name[place.end..];
    let after = after.trim_start_matches([')', ']']);
    Some((side, format!("{before}{after}").trim_start_matches(is_gap).trim_end().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exporters_additions_are_dropped_from_a_clips_name() {
        for (name, title) in [
            ("Armature|Fist", Some("Fist")),
            ("Armature|Armature|Point + Thumb|BaseLayer", Some("Point + Thumb")),
            ("Armature|Fist_Armature", Some("Fist")),
            ("Armature|mixamo.com|Layer0", None),
            ("Take 001", None),
            (" ", None),
            ("Armature", Some("Armature")),
            ("3", Some("3")),
        ] {
            assert_eq!(of_animation(name, |node| node == "Armature").as_deref(), title, "{name}");
        }
    }

    #[test]
    fn a_side_is_a_whole_word_anywhere_in_a_name() {
        for (name, rest) in [
            ("Fist_L", "Fist"),
            ("l_hand_pinch", "hand_pinch"),
            ("hand_l_pinch", "hand_pinch"),
            ("LeftFist", "Fist"),
            ("Fist (left)", "Fist"),
            ("拳.L", "拳"),
        ] {
            assert_eq!(split_side(name), Some((Side::Left, rest.into())), "{name}");
        }
        assert_eq!(["Relaxed", "upright", "CURL"].map(split_side), [None, None, None]);
    }
}
