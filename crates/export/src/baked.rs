//! A library as one rig plays it: what every engine's export is written from.

use std::{collections::HashMap, sync::Arc};

use glam::{Mat4, Vec3};
use gripwright_authoring::AssetCache;
use gripwright_library::{Item, Library, ModelRef, Prop, Rig};
use gripwright_model::{GltfDocument, Model, Trs};
use gripwright_posing::HandModel;
use gripwright_runtime::{Hand, Id, Mass, Pack, Side};

use crate::{Clip, ExportError, File, names::stems};

/// Everything is in glTF's axes: right-handed, with +Y up.
pub struct BakedLibrary<'a> {
    pub library: &'a Library,
    pub models: &'a AssetCache,
    /// It lists the rig, with the grips refitted for it.
    pub pack: Pack,
    pub rig: &'a Rig,
    /// The left, then the right.
    pub hands: [BakedHand; 2],
    pub props: Vec<BakedProp<'a>>,
}

pub struct BakedProp<'a> {
    pub prop: &'a Prop,
    /// A file name without an extension, unique among the props.
    pub stem: String,
    pub mass: Option<Mass>,
}

pub struct BakedHand {
    pub side: Side,
    /// The model that plays this side. Its nodes are those of the user's file.
    pub model: Arc<HandModel>,
    pub source: ModelRef,
    /// From the file's space to *hand space*: the file in metres, and reflected in x = 0 if it holds
    /// the other hand.
    pub scale: Vec3,
    /// The nodes that the clips set, parents first. All clips set the same, so that any two blend.
    pub tracks: Vec<Track>,
    /// Each grip that has this side, and then each free pose.
    pub clips: Vec<Clip>,
    clip_indices: HashMap<Id, usize>,
}

/// A node whose rotation every clip sets.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    pub node: usize,
    /// Whether some clip has another rotation than the file.
    pub turns: bool,
    /// Whether some clip has another translation than the file, as on a rig of sibling bones.
    pub moves: bool,
    /// Whether some clip has another scale than the file.
    pub scales: bool,
}

impl<'a> BakedLibrary<'a> {
    pub fn new(
        library: &'a Library,
        models: &'a AssetCache,
        pack: Pack,
        rig: &'a Rig,
    ) -> Result<Self, ExportError> {
        let item_stems = stems(library.items().map(|item| match item {
            Item::Pose(pose) => (pose.id, vec![pose.name.as_str()]),
            Item::Grip(prop, grip) => (grip.id, vec![prop.name.as_str(), grip.name.as_str()]),
        }));
        let [left, right] =
            Side::ALL.map(|side| BakedHand::new(library, models, &pack, rig, side, &item_stems));
        let prop_stems = stems(library.props.iter().map(|prop| (prop.id, vec![&*prop.name])));
        let props = library.props.iter();
        let props = props.map(|prop| BakedProp {
            prop,
            stem: prop_stems[&prop.id].clone(),
            mass: gripwright_runtime::Prop::by_id(&pack, prop.id, 0).and_then(|prop| prop.mass()),
        });
        let props = props.collect();
        Ok(Self { library, models, pack, rig, hands: [left?, right?], props })
    }
}

impl BakedHand {
    fn new(
        library: &Library,
        models: &AssetCache,
        pack: &Pack,
        rig: &Rig,
        side: Side,
        stems: &HashMap<Id, String>,
    ) -> Result<Self, ExportError> {
        let model = models.hand(rig, side)?;
        let free = Hand::bind_as(pack, &model.skin.skeleton, side, rig.id)?;
        let (_, listed) = rig.playing(side).ok_or(ExportError::NoRig(rig.id))?;
        let size = listed.scale;
        let source = listed.model.clone();
        let reflection = if model.skin.map.side == side { 1.0 } else { -1.0 };
        let scale = Vec3::new(reflection, 1.0, 1.0) * size;
        let (tracks, clips, clip_indices) = Default::default();
        let mut played = Self { side, model, source, scale, tracks, clips, clip_indices };
        for item in library.items().filter(|item| item.has(side)) {
            played.clip_indices.insert(item.id(), played.clips.len());
            played.clips.push(played.play(pack, free.clone(), item, &stems[&item.id()])?);
        }
        played.tracks = played.tracks_of(&free);
        Ok(played)
    }

    pub fn clip(&self, item: Id) -> Option<&Clip> {
        Some(&self.clips[*self.clip_indices.get(&item)?])
    }

    /// The model with only this hand's triangles, and none of its own animations.
    pub fn model_without_animations(&self) -> Model {
        Model { animations: Vec::new(), ..Model::clone(&self.model.skin.cropped) }
    }

    pub(crate) fn model_file(
        &self,
        key: String,
        path: String,
        document: GltfDocument,
    ) -> Result<File, ExportError> {
        let pieces = document.into_glb().map_err(ExportError::of_model(&self.source))?;
        Ok(File::deferred(key, path, move || Ok(pieces.clone())))
    }

    pub fn hand_from_model(&self) -> Mat4 {
        Mat4::from_scale(self.scale)
    }

    /// The bones that the runtime drives, and those that the file does not have in their bind pose.
    fn tracks_of(&self, hand: &Hand) -> Vec<Track> {
        let model = &self.model.skin.whole;
        let model_from_node = model.world_from_nodes(self.hand_from_model(), &self.model.skin.bind);
        let track = |(node, entry): (usize, &gripwright_model::Node)| {
            let in_file = entry.parent_from_node;
            let any = |differs: &dyn Fn(&Trs) -> bool| {
                let layers = self.clips.iter().flat_map(|clip| &clip.layers);
                self.clips.iter().any(|clip| differs(&clip.transforms[node]))
                    || layers.into_iter().any(|layer| differs(&layer.transforms[node]))
            };
            let hand_from_parent =
                entry.parent.map_or(self.hand_from_model(), |p| model_from_node[p]);
            let metres = |shift: Vec3| hand_from_parent.transform_vector3(shift).length();
            // Each bound is some thousandths of a millimetre at a fingertip.
            let track = Track {
                node,
                turns: any(&|trs| !trs.rotation.abs_diff_eq(in_file.rotation.normalize(), 1e-5)),
                moves: any(&|trs| metres(trs.translation - in_file.translation) > 4e-6),
                scales: any(&|trs| {
                    (trs.scale - in_file.scale).abs().cmpgt(in_file.scale.abs() * 3e-5).any()
                }),
            };
            let is_driven = hand.bones().iter().any(|bone| bone.bone == node);
            (is_driven || track.turns || track.moves || track.scales).then_some(track)
        };
        model.nodes.iter().enumerate().filter_map(track).collect()
    }
}
