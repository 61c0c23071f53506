//! What the cache saves, and what textures cost.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use gripwright_library::{Edit, Library};
use gripwright_runtime::Side;

use super::{
    libraries::{self, TEXTURED},
    measure::{Figures, median, run_allowing},
    tables::{RUNS, child, heading, row, write},
};

const COLUMNS: [&str; 3] = ["wall", "cpu", "peak MB"];

fn cache() -> PathBuf {
    libraries::folder().join("cache")
}

/// A failed check is a result too.
fn program(library: &str, command: &[&str]) -> Figures {
    let mut program = Command::new(env!("CARGO_BIN_EXE_gripwright"));
    program.current_dir(libraries::folder()).env("GRIPWRIGHT_CACHE", cache());
    program.arg(command[0]).arg(libraries::path(library)).args(&command[1..]);
    run_allowing(program.stderr(Stdio::null()), &[0, 1])
}

/// With an empty cache, and then with what that run left.
fn first_and_again(label: &str, columns: &[&str], mut measure: impl FnMut() -> Figures) {
    fs::remove_dir_all(cache()).ok();
    row(&format!("{label}, first"), &measure(), columns);
    row(&format!("{label}, again"), &median(RUNS, measure), columns);
}

fn move_one_grip(library: &str) {
    let path = libraries::path(library);
    let mut library = Library::open(&path).unwrap();
    let (_, grip) = library.grips().next().unwrap();
    let mut placed = grip.placed(Side::Right).unwrap();
    placed.prop_from_palm.position.x += 0.0001;
    library.apply(Edit::SetPlaced { grip: grip.id, side: Side::Right, placed }).unwrap();
    library.save(&path).unwrap();
}

pub fn print() {
    const PACK: [&str; 5] = ["export", "--format", "pack", "-o", "out/a.gripack"];
    const GODOT: [&str; 6] = ["export", "--format", "godot", "--with-props", "-o", "out/godot"];
    heading("Checking, ms", &COLUMNS);
    for library in ["60-props", "600-props"] {
        write(library);
        first_and_again(&format!("{library}, check"), &COLUMNS, || program(library, &["check"]));
        row(&format!("{library}, pack"), &median(RUNS, || program(library, &PACK)), &COLUMNS);
        let edited = median(RUNS, || {
            move_one_grip(library);
            program(library, &PACK)
        });
        row(&format!("{library}, pack, one edit"), &edited, &COLUMNS);
    }
    write(TEXTURED);
    first_and_again("textured, check", &COLUMNS, || program(TEXTURED, &["check"]));
    fs::remove_dir_all(libraries::folder().join("out")).ok();
    first_and_again("textured, Godot", &COLUMNS, || program(TEXTURED, &GODOT));

    let columns = ["at rest", "peak MB"];
    heading("The editor, ms", &columns);
    write("1000");
    for library in ["1000", TEXTURED] {
        first_and_again(library, &columns, || {
            run_allowing(child("idle", library).env("GRIPWRIGHT_CACHE", cache()), &[0])
        });
    }
}
