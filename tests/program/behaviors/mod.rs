//! Behaviours and characters, from a library's file to the stage and the exports.

mod commands;
mod examples;
#[cfg(target_os = "linux")]
mod headset;
mod looking;
mod playing;

use std::{fs, sync::Arc};

use glam::{Quat, Vec3};
use gripwright_authoring::{AssetCache, CompiledLibrary};
use gripwright_library::{Edit, Library};
use gripwright_model::{Animation, Channel, Keys, Model, Node, Trs};
use gripwright_runtime::{Id, internal::Rigid};
use gripwright_stage::{DebugState, Stage, StageOrigin};
use gripwright_sync::Sample;

use crate::support::{Folder, LIBRARY, repository};

pub use crate::support::models;

const FRAME: f32 = 1.0 / 60.0;

/// A stick figure with a ball for a head, about 1.7 m tall, in a file with so many units to a metre.
/// The clips move its hips, as Mixamo's do.
fn figure(units: f32, prefix: &str) -> Model {
    let mut model = Model::default();
    let bones = [
        ("Hips", None, Vec3::Y),
        ("Spine", Some(0), Vec3::Y * 0.3),
        ("LeftArm", Some(1), Vec3::X * 0.2),
        ("RightArm", Some(1), Vec3::NEG_X * 0.2),
    ];
    for (name, parent, at) in bones {
        let parent_from_node = Trs { translation: at * units, ..Trs::default() };
        model.nodes.push(Node {
            name: format!("{prefix}{name}"),
            parent,
            parent_from_node,
            ..Node::default()
        });
    }
    model
}

/// In centimetres, with no clips.
pub fn hero() -> Model {
    let mut model = figure(100.0, "");
    let ball = Model::load(&repository("assets/ball.glb")).unwrap();
    for (name, parent, y) in [("head", 1, 35.0), ("foot", 0, -95.0)] {
        let first = model.nodes.len();
        let scale = Vec3::splat(100.0);
        model.append(
            &ball,
            name,
            Trs { translation: Vec3::Y * y, rotation: Quat::IDENTITY, scale },
        );
        model.nodes[first].parent = Some(parent);
    }
    model
}

/// In metres, with no mesh. It lasts a second, in which the hips go so far forwards.
pub fn clip_file(metres: f32) -> Vec<u8> {
    let channel = |node, keys| Channel { node, times: vec![0.0, 0.5, 1.0], keys, stepped: false };
    let channels = vec![
        channel(
            0,
            Keys::Translation([0.0, 0.5, 1.0].map(|t| Vec3::new(0.0, 1.0, metres * t)).into()),
        ),
        channel(1, Keys::Rotation([0.0, 0.2, 0.0].map(Quat::from_rotation_x).into())),
    ];
    let animations = vec![Animation { name: "mixamo.com".into(), channels }];
    Model { animations, ..figure(1.0, "mixamorig:") }.to_glb().unwrap()
}

/// A new library with a character of its author's own, whose run goes so many metres a second.
pub fn with_hero(metres: f32) -> Folder {
    let folder = Folder::empty();
    folder.write("hero.glb", hero().to_glb().unwrap());
    folder.write("clips/Breathing Idle.glb", clip_file(0.0));
    folder.write("clips/hero@Running.glb", clip_file(metres));
    folder.ok("new LIB");
    folder
        .ok("add-character LIB hero.glb --clips 'clips/Breathing Idle.glb' clips/hero@Running.glb");
    folder.edit_library(|library| library["characters"][0]["scale"] = 0.01.into());
    folder
}

/// Gives the first behaviour a script of its own: the one that it has, with more after it.
pub fn write_script(folder: &Folder, more: &str) -> u32 {
    let text = fs::read_to_string(repository("poses/walker.lua")).unwrap();
    folder.write("hero.lua", format!("{text}{more}"));
    folder.edit_library(|library| library["behaviors"][0]["script"] = "hero.lua".into());
    text.lines().count() as u32 + 1
}

struct Play {
    library: Library,
    models: AssetCache,
    compiled: Arc<CompiledLibrary>,
    stage: Stage,
    sample: Sample,
}

impl Play {
    fn of(folder: &Folder) -> Self {
        let library = Library::open(&folder.path(LIBRARY)).unwrap();
        let models = models();
        let compiled = Arc::new(CompiledLibrary::compile(&library, &models, None).unwrap());
        let stage = Stage::new(compiled.clone(), StageOrigin::default());
        Self {
            library,
            models,
            compiled,
            stage,
            sample: Sample::new(FRAME, None, Default::default()),
        }
    }

    fn edit(&mut self, edit: Edit) {
        self.library.apply(edit).unwrap();
        self.reload();
    }

    fn reload(&mut self) {
        self.models.forget_changed();
        self.compiled = CompiledLibrary::compile(&self.library, &self.models, Some(&self.compiled))
            .unwrap()
            .into();
        self.stage.reload(&self.compiled, None);
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds / FRAME).round() as usize).for_each(|_| drop(self.stage.step(&self.sample)));
    }

    /// The first character.
    fn character(&self) -> Id {
        self.library.characters[0].id
    }

    fn place(&self) -> Rigid {
        self.stage.world_from_character(self.character()).unwrap()
    }

    /// How far it goes in a second, once it has had time to turn.
    fn pace(&mut self) -> Vec3 {
        self.wait(2.0);
        let from = self.place().position;
        self.wait(1.0);
        self.place().position - from
    }

    fn watch(&self, behavior: &str) -> Option<DebugState> {
        self.stage.watch(self.library.behavior_named(behavior).unwrap().id)
    }

    /// The innermost active node.
    fn state(&self, behavior: &str) -> String {
        let mut nodes = self.watch(behavior).unwrap().nodes.into_iter();
        nodes.rfind(|node| node.is_active).unwrap().name
    }
}
