//! Compiles an export's C# against the stand-ins in `harness/`, and plays scenes with it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use glam::{Affine3A, Mat4};
use gripwright_model::Trs;
use serde_json::{Value, json};

use crate::support::{Ran, repository};

pub const TOOLKIT_2: &str = "UNITY_EDITOR";
pub const TOOLKIT_3: &str = "UNITY_EDITOR,GRIPWRIGHT_XRI_3";

/// Every file under a folder, sorted.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let nested =
        entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] });
    let mut files: Vec<_> = nested.collect();
    files.sort();
    files
}

#[track_caller]
fn compile(sources: impl IntoIterator<Item = PathBuf>, options: &[String]) {
    let ran = Ran::of(
        Command::new(repository("tools/csc"))
            .args(["-warnaserror", "-warn:4", "-unsafe", "-optimize"])
            .args(options)
            .args(sources),
    );
    assert_eq!(ran.code, Some(0), "{ran:?}");
}

/// The runtime takes longest to compile, and is the same for every test.
fn runtime_module(sources: Vec<PathBuf>) -> PathBuf {
    let digest = crc32fast::hash(
        &sources.iter().flat_map(|source| fs::read(source).unwrap()).collect::<Vec<u8>>(),
    );
    let module =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("runtime-{digest:08x}.netmodule"));
    let lock = fs::File::create(module.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if !module.is_file() {
        compile(sources, &["-target:module".into(), format!("-out:{}", module.display())]);
    }
    module
}

pub struct Mono(tempfile::TempDir);

impl Mono {
    pub fn new(export: &Path, defines: &str) -> Self {
        let mono = Self(tempfile::tempdir().unwrap());
        let program = mono.0.path().join("harness.exe");
        let files = [export.into(), repository("integrations/unity/harness")]
            .into_iter()
            .flat_map(|folder| files_under(&folder));
        let sources =
            files.filter(|path| path.extension().is_some_and(|extension| extension == "cs"));
        let (runtime, sources) = sources.partition(|path: &PathBuf| {
            path.file_name().unwrap().to_string_lossy().starts_with("Native")
        });
        let module = runtime_module(runtime);
        fs::copy(&module, mono.0.path().join(module.file_name().unwrap())).unwrap();
        compile(
            sources,
            &[
                format!("-addmodule:{}", module.display()),
                format!("-define:{defines}"),
                format!("-out:{}", program.display()),
            ],
        );
        mono
    }

    #[track_caller]
    pub fn play(&self, script: &Script) -> Vec<Frame> {
        let text = json!({ "nodes": script.nodes, "steps": script.steps }).to_string();
        fs::write(self.0.path().join("script.json"), text).unwrap();
        let mut command = Command::new("mono");
        let ran = Ran::of(command.args(["harness.exe", "script.json"]).current_dir(self.0.path()));
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
        let frame = |line: &str| {
            let (world, warnings, is_let_go, said): (Vec<[f32; 12]>, _, _, _) =
                serde_json::from_str(line).unwrap();
            let world =
                world.iter().map(|matrix| Affine3A::from_cols_array(matrix).into()).collect();
            Frame { world, warnings, is_let_go, said }
        };
        ran.stdout.lines().map(frame).collect()
    }
}

/// The scene after one frame.
pub struct Frame {
    /// A matrix for each of the script's nodes.
    pub world: Vec<Mat4>,
    pub warnings: Vec<String>,
    /// Whether every interactable is as it was before any grab.
    pub is_let_go: bool,
    /// What the acts of Conformance.cs have reported.
    pub said: Vec<String>,
}

/// A scene in Unity's own numbers, and what happens in it. Harness.cs lists the acts.
#[derive(Default)]
pub struct Script {
    pub nodes: Vec<Value>,
    steps: Vec<Value>,
}

impl Script {
    pub fn node(&mut self, name: &str, parent: Option<usize>, local: Mat4) -> usize {
        self.nodes.push(json!({
            "name": name,
            "parent": parent.map_or(-1, |parent| parent as i64),
            "local": numbers(local),
            "vertices": [], "u": [], "triangles": [], "bones": [], "bindposes": [],
        }));
        self.nodes.len() - 1
    }

    pub fn step(&mut self, act: &str, [node, other]: [usize; 2], text: &str, numbers: &[f32]) {
        self.steps.push(
            json!({ "act": act, "node": node, "other": other, "text": text, "numbers": numbers }),
        );
    }

    pub fn act(&mut self, act: &str, node: usize, text: &str) {
        self.step(act, [node, 0], text, &[]);
    }

    pub fn place(&mut self, node: usize, local: Mat4) {
        self.step("place", [node, 0], "", &numbers(local));
    }

    pub fn select(&mut self, prop: usize, interactor: usize) {
        self.step("select", [prop, interactor], "", &[]);
    }

    pub fn release(&mut self, prop: usize, interactor: usize) {
        self.step("release", [prop, interactor], "", &[]);
    }

    /// Lets time pass, and gives the index of the frame that follows.
    pub fn frame(&mut self, seconds: f32) -> usize {
        self.step("frame", [0, 0], "", &[seconds]);
        self.steps.iter().filter(|step| step["act"] == "frame").count() - 1
    }
}

fn numbers(local: Mat4) -> Vec<f32> {
    let Trs { translation, rotation, scale } = Trs::from_matrix(local);
    [&translation.to_array()[..], &rotation.to_array(), &scale.to_array()].concat()
}
