//! A game's asset folder, and the `gripwright` program that fills it.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const PACK: &str = "game.gripack";
const LIBRARY: &str = "game.grips.json";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub struct Folder {
    pub library: Value,
    dir: TempDir,
}

impl Folder {
    /// Our own models, and the starter library's loose props with plain grips, but for the pistol's trigger.
    pub fn new() -> Self {
        let text = fs::read(repository().join("poses/starter.grips.json")).unwrap();
        let library = serde_json::from_slice(&text).unwrap();
        let mut folder = Self { library, dir: TempDir::new().unwrap() };
        folder.copy_from(&repository().join("assets"));
        let props = folder.library["props"].as_array_mut().unwrap();
        props.retain(|prop| prop["name"] != "door" && prop["name"] != "wheel");
        for prop in props {
            prop["parts"] = json!([]);
            prop["grips"].as_array_mut().unwrap().truncate(1);
            prop["grips"][0]["layers"] = json!([]);
        }
        let part = json!({"node": "trigger", "pivot_m": [0, 0.046, -0.0525], "turn_deg": -20});
        folder.add_part("pistol", part, "trigger");
        folder
    }

    pub fn path(&self) -> &Path {
        self.dir.path()
    }

    pub fn copy_from(&self, dir: &Path) {
        for file in fs::read_dir(dir).unwrap().map(Result::unwrap) {
            if file.path().is_file() {
                fs::write(self.path().join(file.file_name()), fs::read(file.path()).unwrap())
                    .unwrap();
            }
        }
    }

    pub fn prop(&mut self, name: &str) -> &mut Value {
        let mut props = self.library["props"].as_array_mut().unwrap().iter_mut();
        props.find(|prop| prop["name"] == name).unwrap()
    }

    /// With a layer called "press", which moves it and curls the index finger.
    pub fn add_part(&mut self, prop: &str, part: Value, driver: &str) {
        let prop = self.prop(prop);
        let mut joints = prop["grips"][0]["right"]["joints_deg"].clone();
        joints["index_intermediate"] = json!([85, 0, 0]);
        prop["grips"][0]["layers"] = json!([{
            "name": "press", "driver": driver, "fingers": ["index"], "range": [0, 1],
            "easing": "linear", "part": part["node"], "right": {"joints_deg": joints},
        }]);
        prop["parts"] = json!([part]);
    }

    /// Runs a command on the library.
    fn run(&self, command: &str, arguments: &[&str]) {
        let program = env::var_os("GRIPWRIGHT").map_or_else(
            || repository().join(format!("target/debug/gripwright{}", env::consts::EXE_SUFFIX)),
            PathBuf::from,
        );
        assert!(program.is_file(), "run `cargo build` in the repository's root, or set GRIPWRIGHT");
        fs::write(self.path().join(LIBRARY), self.library.to_string()).unwrap();
        let mut process = Command::new(program.canonicalize().unwrap());
        process.args([command, LIBRARY]).args(arguments).current_dir(self.path());
        let output = process.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn export(&self, options: &[&str]) {
        self.run("export", &[&["--format", "pack", "-o", PACK], options].concat());
    }

    /// Writes the hands' and props' models into `models`.
    pub fn export_models(&self) {
        self.run("export", &["--format", "gltf", "--with-props", "-o", "models"]);
    }

    /// A glTF scene of the runtime's own bones on the editor's reading of the model. Gives its name.
    pub fn bake(&self, item: &str, side: &str, options: &[&str]) -> String {
        let name = format!("baked-{}.glb", fs::read_dir(self.path()).unwrap().count());
        self.run("bake", &[&[item, "--side", side, "-o", &name], options].concat());
        name
    }
}
