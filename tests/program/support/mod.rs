//! Runs the program in a folder of its own, and reads what it writes.

#[cfg(target_os = "linux")]
pub mod desktop;
pub mod fbx;
pub mod glb;
#[cfg(target_os = "linux")]
pub mod monado;
#[cfg(target_os = "linux")]
pub mod rehearsal;
pub mod scene;
pub mod shapes;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use gripwright_authoring::AssetCache;
use gripwright_runtime::Side;
use scene::Scene;
use serde_json::Value;

/// The library that [`Folder`]'s helpers work on. `LIB` in a command line stands for it.
pub const LIBRARY: &str = "game.grips.json";

/// The starter's props that have a grip called `main`, and then its mechanisms.
pub const PROPS: [&str; 9] =
    ["pistol", "ball", "mug", "sword", "bottle", "flashlight", "phone", "rifle", "hold"];
pub const MECHANISMS: [&str; 2] = ["door", "wheel"];

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The models and scripts that the program has built in.
pub fn models() -> AssetCache {
    let files = ["assets", "poses"].map(|folder| fs::read_dir(repository(folder)).unwrap());
    let builtins = files.into_iter().flatten().map(|entry| {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy().replace(".glb", "") + "@1";
        (&*name.leak(), &*fs::read(path).unwrap().leak())
    });
    AssetCache::new(builtins.collect::<Vec<_>>().leak())
}

pub fn corpus(path: &str) -> PathBuf {
    let folder = env::var_os("GRIPWRIGHT_CORPUS").expect("set GRIPWRIGHT_CORPUS");
    let path = Path::new(&folder).join(path);
    assert!(path.exists(), "the corpus lacks {}", path.display());
    path
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_starter() -> Self {
        let folder = Self::empty();
        fs::copy(repository("poses/starter.grips.json"), folder.path(LIBRARY)).unwrap();
        folder
    }

    /// A new library with one of the built-in props, and no grip.
    pub fn with_prop(name: &str) -> Self {
        let folder = Self::empty();
        folder.ok("new LIB");
        folder.ok(&format!("add-prop LIB builtin:{name}@1"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn library(&self) -> Value {
        read_json(&self.path(LIBRARY))
    }

    pub fn edit_library(&self, edit: impl FnOnce(&mut Value)) {
        let mut library = self.library();
        edit(&mut library);
        self.write(LIBRARY, library.to_string());
    }

    /// Words are parted by spaces, except between single quotes. `corpus:PATH` is a corpus file.
    pub fn command(&self, line: &str) -> Command {
        let words = line.split('\'').enumerate().flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        let mut command = Command::new(env!("CARGO_BIN_EXE_gripwright"));
        command.current_dir(self.0.path()).env("XDG_CONFIG_HOME", self.path(".config"));
        command.env("XDG_STATE_HOME", self.path(".state"));
        command.env("GRIPWRIGHT_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.args(words.map(|word| match (word, word.strip_prefix("corpus:")) {
            ("LIB", _) => LIBRARY.into(),
            (_, Some(path)) => corpus(path),
            _ => word.into(),
        }));
        command
    }

    /// Runs a command with no display.
    pub fn run(&self, line: &str) -> Ran {
        Ran::of(self.command(line).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.code, Some(0), "{line}: {ran:?}");
        ran
    }

    /// The command must exit with 1, say all of `words` on stderr alone, and leave the library as it
    /// was.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let before = fs::read(self.path(LIBRARY)).ok();
        let ran = self.run(line);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""), "{line}: {ran:?}");
        assert!(ran.stderr.contains("error: "), "{line}: {ran:?}");
        assert!(words.iter().all(|word| ran.stderr.contains(word)), "{line}: {ran:?}");
        assert!(fs::read(self.path(LIBRARY)).ok() == before, "{line} changed the library");
    }

    /// Bakes an item, which further options may follow, to `baked.glb`.
    #[track_caller]
    pub fn bake(&self, item: &str, side: Side) -> Scene {
        self.ok(&format!("bake LIB {item} --side {side} -o baked.glb"));
        Scene::load(&self.path("baked.glb"))
    }
}
