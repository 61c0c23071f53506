//! The export dialog.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use gripwright_library::{Edit, Library};
use gripwright_runtime::Side;

use crate::{Author, repository};

const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

#[test]
fn the_dialog_shows_what_an_engine_drops_before_anything_is_written() {
    let mut author = Author::new();
    author.press(Modifiers::COMMAND, Key::E);
    assert!(author.sees("Pack carries all") && !author.sees("transitions"));
    author.click("Godot");
    assert!(author.sees("Godot drops") && author.sees("transitions"));
    author.click("Cancel");
    author.press(CTRL_SHIFT, Key::E);
    assert!(author.sees("Pack carries all"), "with no export to repeat, it asks");
}

#[test]
fn each_library_remembers_its_own_export() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let libraries = ["one", "two"].map(|name| folder.path().join(format!("{name}.grips.json")));
    for library in &libraries {
        std::fs::copy(repository("poses/starter.grips.json"), library).unwrap();
    }
    author.drop_files(&libraries[..1]);
    author.press(Modifiers::COMMAND, Key::E);
    author.click("Godot");
    assert!(author.sees("not in a Godot project"));
    author.enter("game/grips");
    assert!(folder.path().join("game/grips/props/mug.glb").is_file());
    let pickable = folder.path().join("game/grips/props/mug.tscn");
    std::fs::remove_file(&pickable).unwrap();

    author.drop_files(&libraries[1..]);
    author.press(CTRL_SHIFT, Key::E);
    author.click("Export");
    assert!(folder.path().join("two.gripack").is_file() && !pickable.exists());

    author.drop_files(&libraries[..1]);
    author.press(CTRL_SHIFT, Key::E);
    assert!(pickable.is_file() && author.sees("1 file written"));
}

#[test]
fn a_large_library_is_exported_with_the_failures_that_the_outliner_shows() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let mut library = Library::clone(&author.library());
    let path = folder.path().join("a.grips.json");
    let grip = author.grip("ball/main").id;
    let mut placed = author.pistol(Side::Right);
    for _ in 0..40 {
        library.apply(Edit::Duplicate { item: author.grip("phone/main").id, prop: None }).unwrap();
    }
    placed.prop_from_palm.position.y += 0.5;
    library.apply(Edit::SetPlaced { grip, side: Side::Right, placed }).unwrap();
    library.save(&path).unwrap();
    author.drop_files(&[path]);
    author.0.get_by_value("All").click();
    author.settle();
    author.click("Failing");
    author.wait_until("the checks", |author| author.sees("ball/main"));
    author.press(Modifiers::COMMAND, Key::E);
    assert!(
        author.sees("ball/main does not fit"),
        "the dialog names it before anything is written"
    );
    author.click("Export");
    assert!(
        folder.path().join("a.gripack").is_file()
            && author.sees("ball/main does not fit: 0 of the")
    );
}

#[test]
fn an_export_does_not_replace_the_library() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("one.grips.json");
    let text = std::fs::read(repository("poses/starter.grips.json")).unwrap();
    std::fs::write(&library, &text).unwrap();
    author.drop_files(std::slice::from_ref(&library));
    author.press(Modifiers::COMMAND, Key::E);
    author.click("JSON");
    author.enter("one.grips.json");
    author.click("Replace");
    assert!(author.sees("not overwritten") && std::fs::read(library).unwrap() == text);
}
