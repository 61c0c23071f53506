//! Runs each measurement as a process of its own, and prints the figures.

use std::{env, fs, path::Path, process::Command};

use gripwright_library::Library;

use super::{
    checking, headset, libraries,
    measure::{Figures, median, run},
    scenes, wearing,
    window::{Shown, lead},
};

/// Marks this program's runs of itself.
const CHILD: &str = "--child";
const SIZES: [&str; 2] = ["1000", "10000"];
/// Sixty props.
const STUDIO: &str = "217";
pub const RUNS: usize = 3;

pub fn print() {
    let arguments: Vec<String> =
        env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, scene, library] = &arguments[..]
        && flag == CHILD
    {
        return play(scene, library);
    }
    let tables: [(_, fn()); 5] = [
        ("frames", frames),
        ("opening", opening),
        ("exporting", exporting),
        ("checking", checking::print),
        ("headset", in_headset),
    ];
    for (name, table) in tables {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            table();
        }
    }
}

fn play(scene: &str, library: &str) {
    // A fault on a script's thread would leave the window waiting for it.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |fault| {
        report(fault);
        std::process::exit(1)
    }));
    let path = libraries::path(library);
    let shown = match library {
        "nothing" => Shown::Nothing,
        "built-in" => Shown::Starter,
        _ => Shown::Library(&path),
    };
    match (scene, library) {
        ("write", _) => libraries::write(library),
        ("open", _) => lead(shown, scenes::opening),
        ("drag", _) => lead(shown, scenes::dragging),
        ("idle", _) => lead(shown, scenes::idling),
        ("wear", "nothing") => println!("{}", serde_json::json!(headset::empty())),
        ("wear", _) => {
            println!("{}", serde_json::json!(headset::wearing(Library::open(&path).unwrap())))
        }
        ("play", _) => {
            println!("{}", serde_json::json!(wearing::own_work(Library::open(&path).unwrap())))
        }
        ("stall", _) => lead(shown, headset::stalling),
        _ => panic!("there is no scene called {scene}"),
    }
}

/// It is a user's first run. Unless Monado is in it, Mesa takes every OpenGL call and draws nothing.
pub fn child(scene: &str, library: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    let home = libraries::folder().join("home");
    fs::remove_dir_all(&home).ok();
    command.args([CHILD, scene, library]);
    match scene {
        "wear" => {}
        // It then moves the vertices but fills no pixels, and keeps up with Monado on a small scene.
        "stall" => _ = command.env("LP_NO_RAST", "1"),
        _ => _ = command.env("GALLIUM_NOOP", "1"),
    }
    command
        .envs(["CONFIG", "DATA", "STATE", "CACHE"].map(|kind| (format!("XDG_{kind}_HOME"), &home)));
    command
}

/// In another process, since a child's peak of memory starts from its parent's.
pub fn write(library: &str) {
    if !["nothing", "built-in"].contains(&library) {
        run(&mut child("write", library));
    }
}

pub fn heading(title: &str, columns: &[&str]) {
    let columns: String = columns.iter().map(|name| format!("{name:>13}")).collect();
    println!("\n{title:<40}{columns}");
}

pub fn row(label: &str, figures: &Figures, columns: &[&str]) {
    let cell = |name: &&str| figures.get(*name).map(|value| format!("{value:>13.2}"));
    let cells: String = columns.iter().map(|name| cell(name).unwrap_or(" ".repeat(13))).collect();
    println!("{label:<40}{cells}");
}

/// A row for each size, and one for their ratio.
fn growth(label: &str, columns: &[&str], measure: impl Fn(&str) -> Figures) {
    let [small, large] = SIZES.map(|size| {
        let figures = median(RUNS, || measure(size));
        row(&format!("{label}, {size}"), &figures, columns);
        figures
    });
    let ratios = large.into_iter().map(|(name, value)| (name.clone(), value / small[&name]));
    row(&format!("{label}, ratio"), &ratios.collect(), columns);
}

fn table(title: &str, scene: &str, libraries: &[&str], columns: &[&str]) {
    heading(title, columns);
    for library in libraries {
        write(library);
        row(library, &run(&mut child(scene, library)), columns);
    }
}

fn frames() {
    let libraries = ["nothing", "starter", "full-body", STUDIO, SIZES[0], SIZES[1]];
    table(
        "Dragging, ms",
        "drag",
        &libraries,
        &["median", "99%", "all threads", "unpaced", "undo", "save"],
    );
    table("Idle, ms", "idle", &libraries[..5], &["frames", "a second", "at rest"]);
}

fn in_headset() {
    let libraries = ["nothing", "starter", "full-body", STUDIO, SIZES[0]];
    table("The headset's own work, ms", "play", &libraries[1..], &["median", "99%", "in a drag"]);
    table("The headset with Monado, ms", "wear", &libraries, &["a frame", "in a drag", "Hz"]);
    table("The editor's headset", "stall", &["one-prop"], &["Hz", "Hz stalled"]);
}

fn opening() {
    let columns = ["shown", "cpu", "peak MB"];
    heading("Opening, ms", &columns);
    for library in ["nothing", "built-in"] {
        let drawn = median(RUNS, || run(child("open", library).env_remove("GALLIUM_NOOP")));
        row(&format!("{library}, drawn"), &drawn, &columns);
        row(library, &median(RUNS, || run(&mut child("open", library))), &columns);
    }
    SIZES.into_iter().for_each(write);
    growth("grips", &columns, |size| run(&mut child("open", size)));
}

/// The first run of all fills the cache, so each median is of an export whose checks are known.
fn exporting() {
    let columns = ["wall", "cpu", "peak MB", "cp -r", "written MB"];
    heading("Exporting, ms", &columns);
    SIZES.into_iter().for_each(write);
    let outputs =
        [("pack", "a.gripack"), ("json", "a.json"), ("gltf", "a"), ("godot", "a"), ("unity", "a")];
    for (format, output) in outputs {
        growth(format, &columns, |size| {
            let folder = tempfile::tempdir_in(libraries::folder()).unwrap();
            let output = folder.path().join(output);
            let copy = folder.path().join("copy");
            let mut export = Command::new(env!("CARGO_BIN_EXE_gripwright"));
            export.env("GRIPWRIGHT_CACHE", libraries::folder().join("cache"));
            export.arg("export").arg(libraries::path(size)).args(["--format", format, "-o"]);
            let mut figures = run(export.arg(&output).stderr(std::process::Stdio::null()));
            let copied = run(Command::new("cp").arg("-r").args([&output, &copy]));
            figures.insert("cp -r".into(), copied["wall"]);
            figures.insert("written MB".into(), bytes_in(&output) as f64 / 1e6);
            figures
        });
    }
}

fn bytes_in(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| bytes_in(&entry.unwrap().path())).sum(),
        Err(_) => fs::metadata(path).unwrap().len(),
    }
}
