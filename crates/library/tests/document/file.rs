//! The library's file.

use std::{fs, path::Path};

use gripwright_library::{Edit, ItemName, Library, ModelRef};
use gripwright_runtime::Side;
use tempfile::tempdir;

use crate::fixture::*;

fn open_bytes(bytes: &[u8]) -> Result<Library, String> {
    let folder = tempdir().expect("a folder");
    let path = folder.path().join("a.grips.json");
    fs::write(&path, bytes).expect("a file");
    Library::open(&path).map_err(|error| error.to_string())
}

fn model_of(library: &Library) -> &Path {
    let ModelRef::File(path) = &library.props[0].model else { panic!("a built-in model") };
    path
}

#[test]
fn a_saved_library_opens_equal_and_saves_to_the_same_bytes() {
    let (mut library, _, grip) = sample();
    library.apply(Edit::Mirror { item: grip, from: Side::Right, plane: None }).unwrap();
    let text = text_of(&library);
    let opened = open_bytes(text.as_bytes()).unwrap();
    assert_eq!(opened, library);
    assert_eq!(text_of(&opened), text);
    assert_eq!(text_of(&sample().0), text_of(&sample().0));
}

#[test]
fn paths_are_relative_so_that_a_moved_folder_still_opens() {
    let root = tempdir().unwrap();
    let [old, new] =
        ["old", "nëw place"].map(|name| dunce::canonicalize(root.path()).unwrap().join(name));
    fs::create_dir_all(old.join("props")).unwrap();
    fs::write(old.join("props/a mug.glb"), "mug").unwrap();
    with_prop(ModelRef::File(old.join("props/a mug.glb")))
        .0
        .save(&old.join("grips/a.grips.json"))
        .unwrap();
    fs::rename(&old, &new).unwrap();

    let path = new.join("grips/a.grips.json");
    assert!(fs::read_to_string(&path).unwrap().contains("\"model\": \"../props/a mug.glb\""));
    let moved = Library::open(&path).unwrap();
    assert_eq!(model_of(&moved), new.join("props/a mug.glb"));

    moved.save(&new.join("b.grips.json")).unwrap();
    assert!(
        fs::read_to_string(new.join("b.grips.json"))
            .unwrap()
            .contains("\"model\": \"props/a mug.glb\"")
    );
}

#[cfg(unix)]
#[test]
fn a_library_that_is_saved_through_a_linked_folder_still_finds_its_models() {
    let root = tempdir().unwrap();
    fs::create_dir_all(root.path().join("real/deep")).unwrap();
    std::os::unix::fs::symlink("real/deep", root.path().join("link")).unwrap();
    fs::write(root.path().join("mug.glb"), "mug").unwrap();
    for path in ["link/a.grips.json", "link/new/a.grips.json", "link/../b.grips.json"]
        .map(|path| root.path().join(path))
    {
        with_prop(ModelRef::File(root.path().join("mug.glb"))).0.save(&path).unwrap();
        assert!(model_of(&Library::open(&path).unwrap()).is_file(), "{}", path.display());
    }
}

#[test]
fn a_path_with_backslashes_from_windows_opens() {
    let text = text_of(&sample().0).replace("builtin:mug@1", "props\\\\mug.glb");
    assert!(model_of(&open_bytes(text.as_bytes()).unwrap()).ends_with("props/mug.glb"));
}

#[test]
fn odd_names_survive_the_file_and_the_command_line() {
    for name in [
        "a/b",
        "back\\slash\\",
        "\"quoted\"",
        "手 ✋",
        "two\nlines",
        " spaced ",
        "-1",
        "12",
        "\\/",
        "..",
        "\u{2028}3",
    ] {
        let (mut library, prop, grip) = sample();
        for edit in [
            Edit::Rename(prop, name.into()),
            Edit::Rename(grip, name.into()),
            Edit::ChooseParts {
                prop,
                left_out: vec![name.into(); 2],
                taken_back: vec![name.into()],
            },
        ] {
            library.apply(edit).unwrap();
        }
        let opened = open_bytes(text_of(&library).as_bytes()).unwrap();
        assert_eq!(opened, library);
        let typed: ItemName = opened.item(grip).unwrap().name().to_string().parse().unwrap();
        assert_eq!(opened.item_named(&typed).map(|item| item.id()), Some(grip), "{name:?}");
    }
    assert!(["", "a/", "/b", "a/b/c"].iter().all(|text| text.parse::<ItemName>().is_err()));
}

#[test]
fn byte_order_marks_utf16_and_windows_line_ends_are_read() {
    let (mut library, prop, _) = sample();
    library.apply(Edit::Rename(prop, "Krüg 手".into())).unwrap();
    let plain = text_of(&library).replace('\n', "\r\n");
    for text in [format!("\u{feff}{plain}"), format!("\r\n{plain}"), plain] {
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(open_bytes(&bytes).as_ref(), Ok(&library));
        }
    }
}

#[test]
fn a_newer_version_and_other_kinds_of_file_are_refused() {
    let newer = text_of(&sample().0).replace("\"version\": 1", "\"version\": 2, \"novel\": []");
    assert!(open_bytes(newer.as_bytes()).unwrap_err().contains("version 2"));
    for bytes in [&b""[..], b"[]", b"{\"asset\": {}}", b"GRIPACK\0\x01\0\0\0\xff", &[b'['; 100_000]]
    {
        assert!(open_bytes(bytes).unwrap_err().contains("library"));
    }
}

#[test]
fn a_merge_conflict_is_named() {
    let text = text_of(&sample().0).replacen("  \"rigs\"", "<<<<<<< HEAD\n  \"rigs\"", 1);
    assert!(open_bytes(text.as_bytes()).unwrap_err().contains("merge conflict"));
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let text = text_of(&sample().0);
    assert!((0..text.len() - 1).step_by(7).all(|length| Library::parse(&text[..length]).is_err()));
}

#[test]
fn a_save_that_fails_leaves_the_old_file_and_nothing_else() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.grips.json");
    let (mut library, ..) = sample();
    library.save(&path).unwrap();
    let before = fs::read(&path).unwrap();
    library.tolerances.gap_mm = f32::NAN;
    assert!(library.save(&path).is_err() && sample().0.save(folder.path()).is_err());
    assert_eq!((fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (before, 1));
}

#[cfg(unix)]
#[test]
fn a_write_replaces_the_file_whole_through_its_link_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use gripwright_library::write_atomically;

    let folder = tempdir().unwrap();
    let [path, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&path, &link).unwrap();
    let reader = fs::File::open(&path).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert_eq!(
        (std::io::read_to_string(reader).unwrap(), fs::read(&path).unwrap()),
        ("old".into(), b"new".into())
    );
    assert!(
        link.is_symlink() && fs::metadata(&path).unwrap().permissions().mode() & 0o777 == 0o640
    );

    fs::set_permissions(&path, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(write_atomically(&path, b"newer").is_err());
}
