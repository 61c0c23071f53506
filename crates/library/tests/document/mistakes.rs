//! Mistakes in a library's file, and files past its limits.

use std::fs;

use gripwright_library::Library;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{behaviors::staged, fixture::*, grabbing::pistol, styles::STYLES};

fn error_of(bytes: &[u8]) -> String {
    let folder = tempdir().expect("a folder");
    let path = folder.path().join("a.grips.json");
    fs::write(&path, bytes).expect("a file");
    let error = Library::open(&path).expect_err("a refusal").to_string();
    assert!(error.contains("a.grips.json: "), "{error}");
    error
}

fn line_of(text: &str, marker: &str) -> usize {
    1 + text.lines().position(|line| line.contains(marker)).expect(marker)
}

#[test]
fn a_mistyped_word_is_reported_with_its_line_and_its_cause_in_any_style() {
    let mistakes = [
        ("\"index_distal\"", "\"index_distl\"", "no bending joint called \"index_distl\""),
        ("\"index_distal\"", "\"index_tip\"", "no bending joint"),
        ("\"index_distal\"", "\"index_distal\": [0, 0, 0], \"index_distal\"", "twice"),
        ("\"transition_s\"", "\"transition\"", "unknown field `transition`"),
        ("\"smooth\"", "\"bouncy\"", "\"bouncy\""),
        ("\"mirror\"", "\"mirrored\"", "\"mirror\""),
        ("\"mug\"", "\"mug\",,", "key"),
        ("\"mug\"", "\" \"", "empty"),
        ("\"mug\"", "“mug”", "a plain \""),
        ("\"mug\"", "'mug'", "a plain \""),
        ("\"mug\"", "\"mug\" /* tall */", "no comments"),
        ("\"smooth\"", "// soft\n\"smooth\"", "no comments"),
        ("\"smooth\"", "0,5", "a point, not a comma"),
        ("\"point\"", "\"fist\"", "two items are called \"fist\""),
        ("builtin:mug@1", "props\\mug.glb", "lone backslash"),
        ("builtin:mug@1", "props\\bottle.glb", "control character"),
    ];
    for style in STYLES {
        let text = style.text(&sample().0);
        for (right, wrong, cause) in mistakes {
            let error = error_of(&style.bytes(&text.replacen(right, wrong, 1)));
            let line = format!("line {} ", line_of(&text, right));
            assert!(error.contains(cause) && error.contains(&line), "{style:?}, {line}: {error}");
        }
    }
}

#[test]
fn a_wrong_value_is_reported_with_the_line_on_which_it_starts() {
    let mut library: Value = serde_json::from_str(&text_of(&pistol().0)).unwrap();
    let cast: Value = serde_json::from_str(&text_of(&staged(&asset("mug")).0)).unwrap();
    for key in ["behaviors", "characters"] {
        library[key] = cast[key].clone();
    }
    library["props"][0]["grips"][0]["settings"] = json!({});
    let mistakes = [
        ("/version", json!(0), "whole number"),
        ("/tolerances/gap_mm", json!(-1), "from zero"),
        ("/rigs/0", json!({"id": "9", "name": "none"}), "each rig"),
        ("/rigs/0/left/thumb_roll_deg", json!(1e99), "below a billion"),
        ("/input/thumb_touch", json!("00000001"), "not among"),
        ("/poses/2/id", library["poses"][1]["id"].clone(), "two things have the id"),
        ("/poses/2/id", json!("x"), "hexadecimal"),
        ("/props/0/scale", json!(0), "positive"),
        ("/props/0/scale", json!("1,0"), "\"1,0\", expected a number"),
        ("/props/0/parts/0", json!({"node": "trigger"}), "missing field `pivot_m`"),
        ("GRIP/settings", json!({"reach_m": 100}), "\"reach_m\" must be"),
        ("GRIP/mirror_plane/normal", json!([0, 0, 2]), "one unit long"),
        ("GRIP/right/rotation", json!([0, 0, 0, 2]), "unit quaternion"),
        ("GRIP/right/anchor_m", json!([0, 0]), "length 3"),
        ("GRIP/right/surface", json!({"form": {"curve": {"points_m": []}}}), "points"),
        ("GRIP/layers/0/range", json!([1, 1]), "different ends"),
        ("GRIP/layers/0/part", json!("hammer"), "not among"),
        ("/behaviors/0/graph/variables/0/range", json!("wide"), "\"wide\""),
        ("/characters/0/position_m", json!([0, 0, 1e12]), "place"),
    ];
    for (pointer, wrong, cause) in mistakes {
        let mut own = library.clone();
        *own.pointer_mut(&pointer.replace("GRIP", "/props/0/grips/0")).expect(pointer) =
            json!("HERE");
        for _ in 0..2 {
            let text = format!("{own:#}");
            let error = error_of(text.replace("\"HERE\"", &format!("{wrong:#}")).as_bytes());
            let line = format!("line {} ", line_of(&text, "HERE"));
            assert!(error.contains(cause) && error.contains(&line), "{pointer}, {line}: {error}");
            own.sort_all_objects();
        }
    }
}

#[test]
fn a_file_that_stands_in_for_a_library_is_told_apart() {
    assert!(error_of(b"").contains("it is empty"));
    assert!(error_of(b"version https://git-lfs.github.com/spec/v1\n").contains("git lfs pull"));
}

#[test]
fn text_in_a_windows_code_page_is_reported_with_its_line() {
    let text = text_of(&sample().0);
    let (before, after) = text.split_once("handle").unwrap();
    let error = error_of(&[before.as_bytes(), b"Kr\xfcg", after.as_bytes()].concat());
    assert!(error.ends_with(&format!("UTF-16 at line {}", line_of(&text, "handle"))), "{error}");
}

#[test]
fn a_file_past_the_limit_on_size_or_nesting_is_refused() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.grips.json");
    fs::File::create(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    assert!(Library::open(&path).unwrap_err().to_string().contains("at most 256 MiB"));

    let open = r#"{"name": "a", "plays": {"machine": {"states": ["#;
    let close = "]}}}";
    let root = [open.repeat(20_000), close.repeat(20_000)].concat();
    let behaviors =
        format!(r#""behaviors": [{{"id": "9", "name": "b", "graph": {{"root": {root}}}}}]"#);
    let text = text_of(&sample().0).replacen("\"rigs\"", &format!("{behaviors}, \"rigs\""), 1);
    let error = error_of(text.as_bytes());
    assert!(error.contains("nested at most 127 deep") && error.contains("line"), "{error}");
}
