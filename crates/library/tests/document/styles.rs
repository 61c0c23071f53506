//! A library as other tools leave it, and how little a save changes in it.

use std::{fs, path::Path};

use gripwright_library::{Edit, Library, LibraryFile};
use gripwright_runtime::{Easing, Side, Transition};
use serde::Serialize;
use serde_json::{Serializer, Value, ser::PrettyFormatter};
use tempfile::tempdir;

use crate::{fixture::*, grabbing::pistol};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Own,
    CheckedOutOnWindows,
    NotepadWithMark,
    PowerShellUtf16,
    SortedWithTabs,
    ReversedWithFourSpaces,
    OneLine,
}

use Style::*;

pub const STYLES: [Style; 7] = [
    Own,
    CheckedOutOnWindows,
    NotepadWithMark,
    PowerShellUtf16,
    SortedWithTabs,
    ReversedWithFourSpaces,
    OneLine,
];

fn reverse_keys(value: &mut Value) {
    match value {
        Value::Object(keys) => {
            *keys = std::mem::take(keys).into_iter().rev().collect();
            keys.values_mut().for_each(reverse_keys);
        }
        Value::Array(items) => items.iter_mut().for_each(reverse_keys),
        _ => {}
    }
}

impl Style {
    pub fn text(self, library: &Library) -> String {
        let text = text_of(library);
        let mut value: Value = serde_json::from_str(&text).expect("JSON");
        let indented = |value: &Value, indent: &str| {
            let formatter = PrettyFormatter::with_indent(indent.as_bytes());
            let mut output = Serializer::with_formatter(Vec::new(), formatter);
            value.serialize(&mut output).expect("JSON");
            String::from_utf8(output.into_inner()).expect("text")
        };
        match self {
            Own => text,
            CheckedOutOnWindows | NotepadWithMark => text.replace('\n', "\r\n"),
            PowerShellUtf16 => {
                indented(&value, "    ").replace('\n', "\r\n").replace("\": ", "\":  ")
            }
            SortedWithTabs => {
                value.sort_all_objects();
                indented(&value, "\t")
            }
            ReversedWithFourSpaces => {
                reverse_keys(&mut value);
                indented(&value, "    ")
            }
            OneLine => value.to_string(),
        }
    }

    pub fn bytes(self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        match self {
            NotepadWithMark => marked.into(),
            PowerShellUtf16 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.into(),
        }
    }

    /// It fails if the file is no longer encoded in this style.
    pub fn read(self, path: &Path) -> String {
        let bytes = fs::read(path).expect("a file");
        let units = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
        let text = match self {
            PowerShellUtf16 => String::from_utf16_lossy(&units.collect::<Vec<_>>()),
            _ => String::from_utf8_lossy(&bytes).into(),
        };
        let text = text.trim_start_matches('\u{feff}');
        assert!(self.bytes(text) == bytes, "{self:?}");
        text.into()
    }
}

/// The text of a file after it has been opened, edited and saved.
fn saved(style: Style, text: &str, edits: &[Edit]) -> String {
    edited(style, text, edits).0
}

fn edited(style: Style, text: &str, edits: &[Edit]) -> (String, Library) {
    let folder = tempdir().expect("a folder");
    let path = folder.path().join("a.grips.json");
    fs::write(&path, style.bytes(text)).expect("a file");
    let (mut file, mut library) = LibraryFile::open(&path).expect("a library");
    edits.iter().for_each(|edit| _ = library.apply(edit.clone()).expect("an edit that fits"));
    file.save(&library).expect("a save");
    assert_eq!(Library::open(&path).expect("a library"), library);
    (style.read(&path), library)
}

#[test]
fn one_change_is_one_line_of_a_diff_in_any_style() {
    let (library, _, grip) = pistol();
    let slower = [Edit::SetTransition(grip, Transition::new(0.35, Easing::Smooth))];
    for style in STYLES {
        let text = style.text(&library);
        assert_eq!(saved(style, &text, &[]), text);
        let key = text.find("\"transition_s\"").unwrap();
        let expected = [&text[..key], &text[key..].replacen("0.2", "0.35", 1)].concat();
        assert_eq!(saved(style, &text, &slower), expected, "{style:?}");
    }
}

#[test]
fn what_is_added_or_removed_is_laid_out_as_the_tool_that_wrote_the_file_would() {
    let (before, prop, grip) = pistol();
    let edits = [
        Edit::Duplicate { item: grip, prop: None },
        Edit::SetApproved(grip, true),
        Edit::Detach(grip),
        Edit::RemovePart(prop, "trigger".into()),
        Edit::AddPose {
            name: "new".into(),
            side: Side::Left,
            hand_pose: before.poses[1].hand_pose(Side::Left),
        },
        Edit::SetInput(gripwright_library::InputRole::Rest, before.input[1]),
        Edit::Remove(before.input[0]),
    ];
    for style in STYLES.into_iter().filter(|&style| style != ReversedWithFourSpaces) {
        let (text, after) = edited(style, &style.text(&before), &edits);
        assert_eq!(text, style.text(&after), "{style:?}");
    }
}

const BY_HAND: &str = r#"

{ "version": 1, "format": "gripwright-library", "id": "5C1E90AB",
  "rigs": [{ "id": "1", "name": "Gl\u00f6ve", "right": { "model": ".\\hands\\glove.glb" } }],
  "input": { "rest": "2", "squeeze": "2", "trigger": "2", "thumb_touch": "2" },
  "poses": [{ "id": "2", "name": "open", "right": { "joints_deg": {} } }],

  "props": [
    { "id": "3", "name": "mug", "model": "D:\\art\\mug.glb", "scale": 1E-2, "fixed": false,
      "grips": [
        { "id": "4", "name": "handle", "approved": false, "right": {
          "position_m": [0.090000000001, 5e-2, 0], "rotation": [0, 0, 0, 1.01],
          "anchor_m": [0, -0.03, -0.02], "joints_deg": { "index_proximal": [40.123456, 2, 0] } } }
      ] }
  ]
}"#;

#[test]
fn spellings_defaults_and_digits_that_were_not_edited_stay_as_they_were_typed() {
    let id = gripwright_runtime::Id;
    assert_eq!(saved(Own, BY_HAND, &[]), BY_HAND);
    let edits = [Edit::Rename(id(3), "cup".into()), Edit::SetApproved(id(4), true)];
    let expected = BY_HAND.replace("\"mug\"", "\"cup\"").replace("ved\": false", "ved\": true");
    assert_eq!(saved(Own, BY_HAND, &edits), expected);

    let mut placed = grip(&Library::parse(BY_HAND).unwrap(), id(4)).placed(Side::Right).unwrap();
    placed.anchor.z = 0.5;
    let moved = [Edit::SetPlaced { grip: id(4), side: Side::Right, placed }];
    assert_eq!(saved(Own, BY_HAND, &moved), BY_HAND.replace("-0.02]", "0.5]"));
}

#[test]
fn no_number_drifts_when_it_is_written_and_read() {
    let (mut library, _, id) = sample();
    let random = &mut fastrand::Rng::with_seed(7);
    let mut placed = grip(&library, id).placed(Side::Right).unwrap();
    for _ in 0..200 {
        let mut any = || [(); 3].map(|()| f32::from_bits(random.u32(..1e9f32.to_bits()))).into();
        placed.anchor = any();
        placed.prop_from_palm.position = any();
        library.apply(Edit::SetPlaced { grip: id, side: Side::Right, placed }).unwrap();
        let text = gripwright_library::json_text(&library).unwrap();
        assert_eq!(Library::parse(&text).unwrap(), library);
    }
}

#[cfg(unix)]
#[test]
fn a_windows_drive_or_share_is_kept_in_a_copy_that_is_saved_elsewhere() {
    for path in ["D:/art/mug.glb", "//server/art/mug.glb"] {
        let library = Library::parse(&BY_HAND.replace("D:\\\\art\\\\mug.glb", path)).unwrap();
        assert!(text_of(&reopened(&library).unwrap()).contains(&format!("\"{path}\"")));
    }
}
