//! Hands and props in a script, beside the runtime that says where they belong.

use std::{path::Path, sync::Arc};

use glam::{EulerRot, Mat4, Quat, Vec3};
use gripwright_model::{Model, Posed, Trs};
use gripwright_runtime::{Finger, Hand, Pack, Side, Transition, internal::HandMap};

use super::{
    import::{Import, Imported},
    mono::{Frame, Script},
};
use crate::support::{Folder, repository};

pub fn load(path: &Path) -> Arc<Model> {
    Arc::new(Model::load(path).unwrap())
}

pub fn asset(name: &str) -> Arc<Model> {
    load(&repository(&format!("assets/{name}.glb")))
}

/// Exports the folder's library to `unity`, and gives the pack that a game in Rust would play. Each prop is
/// made loose and loses its surfaces, so that it comes to the hand at its authored place.
pub fn export(folder: &Folder) -> Pack {
    folder.edit_library(|library| {
        for prop in library["props"].as_array_mut().into_iter().flatten() {
            prop["fixed"] = false.into();
            let grips = prop["grips"].as_array_mut().into_iter().flatten();
            for hand in grips
                .flat_map(|grip| grip.as_object_mut().unwrap().values_mut())
                .filter_map(|hand| hand.as_object_mut())
            {
                hand.remove("surface");
            }
        }
    });
    folder.ok("export LIB --format unity -o unity");
    folder.ok("export LIB --format pack -o out.gripack");
    Pack::from_bytes(&folder.read("out.gripack")).unwrap()
}

/// Some place within two metres that is turned about every axis.
pub fn somewhere(seed: f32) -> Mat4 {
    let rotation = Quat::from_euler(EulerRot::XYZ, seed, 2.0 * seed + 1.0, 3.0 * seed + 2.0);
    Mat4::from_rotation_translation(rotation, Vec3::new(seed.sin(), 1.2, seed.cos()))
}

/// One hand of a model, as the runtime plays it.
#[derive(Clone)]
pub struct Reference {
    pub model: Arc<Model>,
    pub map: HandMap,
    pub runtime: Hand,
}

impl Reference {
    pub fn new(pack: &Pack, model: &Arc<Model>, side: Side) -> Self {
        let hands = model.hands();
        let map = hands.iter().find(|map| map.side == side).unwrap_or(&hands[0]).clone();
        let skeleton = model.skeleton(Mat4::IDENTITY, &model.bind_transforms(&map));
        let runtime = Hand::bind(pack, &skeleton, side).unwrap();
        assert!(runtime.rig_id().is_some());
        Self { model: model.clone(), map, runtime }
    }

    pub fn playing(&self, pack: &Pack, pose: &str) -> Self {
        let mut played = self.clone();
        played.runtime.play(pack.pose(pose).unwrap(), Transition::INSTANT);
        played
    }

    pub fn holding(&self, pack: &Pack, [prop, grip]: [&str; 2], world_from_prop: Mat4) -> Self {
        let mut held = self.clone();
        let grip = pack.grip(prop, grip).unwrap();
        held.runtime.grab_with(grip, world_from_prop.to_cols_array(), Transition::INSTANT).unwrap();
        held
    }

    pub fn world_from_model(&self) -> Mat4 {
        Mat4::from_cols_array(&self.runtime.world_from_model())
    }

    pub fn transforms(&self) -> Vec<Trs> {
        let mut transforms = self.model.bind_transforms(&self.map);
        for bone in self.runtime.bones() {
            let translation = bone.translation.into();
            let scale = bone.scale.into();
            transforms[bone.bone] =
                Trs { translation, rotation: Quat::from_array(bone.rotation), scale };
        }
        transforms
    }

    /// The nodes that the runtime sets, but for the tips, which move no skin.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        let tips = Finger::ALL.map(|finger| self.map.bone(finger.tip()));
        let driven = self.runtime.bones().iter().map(|bone| bone.bone);
        driven.filter(move |&bone| !tips.contains(&Some(bone)))
    }
}

/// The greatest distance between the joints of two hands, and between points 20 mm along their axes.
pub fn millimetres_between(pairs: impl Iterator<Item = [Mat4; 2]>) -> f32 {
    let distances = pairs.flat_map(|pair| {
        let reach = 0.02 / pair[0].x_axis.length();
        [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|axis| {
            let [a, b] = pair.map(|matrix| matrix.transform_point3(axis * reach));
            a.distance(b) * 1000.0
        })
    });
    distances.max_by(f32::total_cmp).unwrap()
}

pub struct SceneHand {
    pub free: Reference,
    pub imported: Arc<Imported>,
    pub interactor: usize,
}

impl SceneHand {
    /// A controller with an interactor and a model under it, which is sized and mirrored as the
    /// library has it.
    pub fn add(
        script: &mut Script,
        free: Reference,
        import: Import,
        rig: usize,
        place: Mat4,
    ) -> Self {
        let controller = script.node("controller", Some(rig), place);
        let axes = free.world_from_model();
        let scale = Mat4::from_scale(
            Vec3::new(axes.determinant().signum(), 1.0, 1.0) * axes.x_axis.length(),
        );
        let imported = Arc::new(import.add(script, &free.model, Some(controller), scale));
        let root_scale =
            Mat4::from_scale(Vec3::splat(1.0 / imported.root_from_file.x_axis.length()));
        let controller_from_file = scale * root_scale * imported.root_from_file;
        let nodes = free.model.world_from_nodes(controller_from_file, &free.transforms());
        let near = nodes[free.joints().next().unwrap()].w_axis.truncate() + Vec3::splat(0.03);
        let interactor = script.node("interactor", Some(controller), Mat4::from_translation(near));
        Self { free, imported, interactor }
    }

    /// Sets the bones as an Animator would.
    pub fn animate(&self, script: &mut Script, like: &Reference) {
        let transforms = like.transforms();
        for node in like.runtime.bones().iter().map(|bone| bone.bone) {
            script.place(
                self.imported.node(node),
                self.imported.local(node, transforms[node].matrix()),
            );
        }
    }

    /// By where the wrist is, which a grip shifts by some millimetres.
    fn world_from_file(&self, frame: &Frame) -> Mat4 {
        let model = &self.free.model;
        let above_fingers = || model.nodes[self.free.joints().min().unwrap()].parent.unwrap();
        let wrist =
            self.free.map.bone(gripwright_runtime::Joint::Wrist).unwrap_or_else(above_fingers);
        let file_from_wrist =
            model.world_from_nodes(Mat4::IDENTITY, &self.free.transforms())[wrist];
        frame.world[self.imported.node(wrist)]
            * self.imported.changes[wrist]
            * file_from_wrist.inverse()
    }

    /// From the runtime's world to Unity's.
    pub fn unity_from_runtime(&self, frame: &Frame, like: &Reference) -> Mat4 {
        self.world_from_file(frame) * like.world_from_model().inverse()
    }

    /// How far the frame's fingers are from these transforms of the file's nodes.
    pub fn millimetres_from(&self, frame: &Frame, transforms: &[Trs]) -> f32 {
        let expected = self.free.model.world_from_nodes(self.world_from_file(frame), transforms);
        millimetres_between(self.free.joints().map(|node| {
            [expected[node], frame.world[self.imported.node(node)] * self.imported.changes[node]]
        }))
    }
}

pub struct SceneProp {
    pub name: String,
    pub imported: Imported,
}

impl SceneProp {
    /// A prefab with the component, set up in the editor.
    pub fn add(
        script: &mut Script,
        folder: &Folder,
        (name, model): (&str, &Arc<Model>),
        import: Import,
        place: Mat4,
    ) -> Self {
        let imported = import.add(script, model, None, place).with_meshes(script);
        script.act(
            "prop",
            imported.root,
            folder.path(&format!("unity/Props/{name}.json")).to_str().unwrap(),
        );
        Self { name: name.into(), imported }
    }

    pub fn world_from_file(&self, frame: &Frame) -> Mat4 {
        frame.world[self.imported.root] * self.imported.root_from_file
    }

    /// How far the fingers and the prop are from where the runtime puts them, given the same prop.
    pub fn millimetres_from(
        &self,
        frame: &Frame,
        hand: &SceneHand,
        pack: &Pack,
        grip: &str,
    ) -> [f32; 2] {
        let file_scale =
            Mat4::from_scale(Vec3::splat(pack.grip(&self.name, grip).unwrap().prop_scale()));
        let given =
            hand.unity_from_runtime(frame, &hand.free).inverse() * self.world_from_file(frame);
        let held = hand.free.holding(pack, [&self.name, grip], given * file_scale.inverse());
        let world_from_prop = Mat4::from_cols_array(&held.runtime.world_from_prop().unwrap());
        let expected = hand.unity_from_runtime(frame, &held) * world_from_prop * file_scale;
        [hand.millimetres_from(frame, &held.transforms()), self.millimetres_to(frame, expected)]
    }

    /// The greatest distance from where a vertex belongs to the nearest that has its texture
    /// coordinate. A plain ball is in place however it is turned.
    fn millimetres_to(&self, frame: &Frame, expected: Mat4) -> f32 {
        let [expected, actual] = [expected, self.world_from_file(frame)].map(|matrix| {
            let posed = Posed::at(self.imported.model.clone(), matrix);
            let vertices = posed.model.primitives().flat_map(|(node, primitive)| {
                let us = primitive.uvs.iter().map(|uv| uv.x).chain(std::iter::repeat(0.0));
                posed.deform(node, primitive).positions.into_iter().zip(us)
            });
            vertices.collect::<Vec<_>>()
        });
        let distances = expected.iter().zip(&actual).map(|(&(point, u), &(expected, _))| {
            let alike = actual.iter().filter(|other| (other.1 - u).abs() <= 1e-3);
            let nearest =
                || alike.map(|other| other.0.distance(point)).fold(f32::INFINITY, f32::min);
            Some(expected.distance(point)).filter(|&metres| metres < 1e-4).unwrap_or_else(nearest)
        });
        distances.max_by(f32::total_cmp).unwrap() * 1000.0
    }
}
