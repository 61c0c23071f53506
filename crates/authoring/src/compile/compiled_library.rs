//! A library made ready to play.

use std::sync::Arc;

use glam::{Mat3, Mat4, Quat, Vec3};
use gripwright_library::{Library, Locomotion, Prop};
use gripwright_model::{Model, Posed};
use gripwright_posing::HandModel;
use gripwright_runtime::{
    Hand, Id, Input, Joint, Mass, Pack, Side, Transition,
    internal::{Curve, Rigid, grip_entry, splice},
};
use gripwright_sync::Fingerprint;

use super::compiled_behaviors::CompiledBehaviors;
use crate::{
    AssetCache, CompileError, Diagnostic, MovedPart, PropModel, ResolveError, authored_mass,
    compile_plain, load,
};

/// How far from its place the hand starts when a transition is shown on its own, in metres.
const APPROACH: f32 = 0.07;

pub struct CompiledProp {
    pub id: Id,
    pub name: String,
    pub model: Arc<PropModel>,
    /// What the model was made from.
    record: Arc<Prop>,
    file: Arc<Model>,
}

impl CompiledProp {
    /// Whether the author has set one.
    pub fn has_mass(&self) -> bool {
        self.record.mass_kg.is_some()
    }

    pub fn mass(&self) -> Mass {
        authored_mass(&self.record, self.model.proposed_mass())
    }

    pub fn has_grips(&self) -> bool {
        !self.record.grips.is_empty()
    }

    fn new(
        record: &Arc<Prop>,
        models: &AssetCache,
        earlier: Option<&Self>,
    ) -> Result<Self, ResolveError> {
        let file = models.model(&record.model)?;
        // `models` keeps only a few props of each file, and one file may hold dozens.
        let same = earlier.filter(|earlier| {
            Arc::ptr_eq(&earlier.file, &file)
                && earlier.record.scale == record.scale
                && (&earlier.record.left_out, &earlier.record.taken_back)
                    == (&record.left_out, &record.taken_back)
        });
        let model = same.map_or_else(|| models.prop(record), |known| Ok(known.model.clone()))?;
        Ok(Self { id: record.id, name: record.name.clone(), model, record: record.clone(), file })
    }
}

/// The pack, with the models of the first rig and of the props.
#[derive(Clone)]
pub struct CompiledLibrary {
    pub pack: Pack,
    pub models: [Arc<HandModel>; 2],
    /// Bound, and at rest.
    pub hands: [Hand; 2],
    pub props: Vec<Arc<CompiledProp>>,
    /// In the order of the ids.
    prop_indices: Vec<(Id, usize)>,
    /// What it was made from: the library less its props and its behaviours, and the models' generation.
    bare: Library,
    generation: u64,
    pub behaviors: CompiledBehaviors,
    pub locomotion: Locomotion,
    /// Why some props are left out.
    pub absent: Vec<ResolveError>,
}

/// One moment of one item, in prop space.
#[derive(Clone, Debug)]
pub struct PosePreview {
    pub side: Side,
    pub hand: Posed,
    pub world_from_palm: Rigid,
    pub prop: Option<Arc<PropModel>>,
    pub parts: Vec<MovedPart>,
}

impl PosePreview {
    /// The prop with its parts where they are.
    pub fn posed_prop(&self) -> Option<Posed> {
        Some(self.prop.as_ref()?.at(Mat4::IDENTITY, &self.parts))
    }
}

/// Where a free pose is shown: fingers up, with the palm towards +Z.
pub fn upright_palm() -> Rigid {
    Rigid::new(
        Vec3::new(0.0, 0.13, 0.0),
        Quat::from_mat3(&Mat3::from_cols(Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Y)),
    )
}

fn world_from_palm(hand: &Hand) -> Rigid {
    Rigid::checked(hand.world_from_joint(Joint::Palm)).unwrap_or_default()
}

impl CompiledLibrary {
    /// What has not changed since `earlier` is taken from it.
    pub fn compile(
        library: &Library,
        models: &AssetCache,
        earlier: Option<&Self>,
    ) -> Result<Self, CompileError> {
        let rig = library.rig();
        let generation = models.generation();
        let mut bare = library.with_props(Vec::new());
        bare.behaviors.clear();
        bare.characters.clear();
        let current = earlier.filter(|earlier| earlier.generation == generation);
        let pack = match current {
            Some(current) => current.recompile(library, &bare, models)?,
            None => load(&compile_plain(library, models, std::slice::from_ref(rig))?)?,
        };
        let hand_models = [models.hand(rig, Side::Left)?, models.hand(rig, Side::Right)?];
        let bind = |side: Side| match earlier.filter(|earlier| {
            Arc::ptr_eq(&earlier.models[side as usize], &hand_models[side as usize])
        }) {
            Some(earlier) => {
                let mut hand = earlier.hands[side as usize].clone();
                hand.reload(&pack);
                Ok(hand)
            }
            None => Hand::bind_as(&pack, &hand_models[side as usize].skin.skeleton, side, rig.id),
        };
        let hands = [bind(Side::Left)?, bind(Side::Right)?];

        let mut props = Vec::new();
        let mut absent = Vec::new();
        for (index, prop) in library.props.iter().enumerate() {
            let anew = || {
                let before = earlier.and_then(|earlier| earlier.prop(prop.id));
                CompiledProp::new(prop, models, before.map(Arc::as_ref)).map(Arc::new)
            };
            match current
                .and_then(|library| library.unedited(index, prop))
                .cloned()
                .map_or_else(anew, Ok)
            {
                Ok(prop) => props.push(prop),
                Err(error) => absent.push(error),
            }
        }
        let mut prop_indices: Vec<_> = props.iter().map(|prop| prop.id).zip(0..).collect();
        prop_indices.sort_unstable();
        let behaviors = CompiledBehaviors::compile(
            library,
            models,
            &pack,
            earlier.map(|earlier| &earlier.behaviors),
        );
        Ok(Self {
            pack,
            models: hand_models,
            hands,
            prop_indices,
            bare,
            generation,
            props,
            behaviors,
            locomotion: library.locomotion,
            absent,
        })
    }

    /// A drag compiles the library each frame, so only what was edited is written and read back.
    fn recompile(
        &self,
        library: &Library,
        bare: &Library,
        models: &AssetCache,
    ) -> Result<Pack, CompileError> {
        let mut edited = self.changed_since(library, models);
        let is_only_props = *bare == self.bare;
        if is_only_props {
            // A pack must have one.
            edited.poses.truncate(1);
        }
        let rigs = if is_only_props { &[] } else { std::slice::from_ref(library.rig()) };
        let newer = load(&compile_plain(&edited, models, rigs)?)?;
        let base = if is_only_props { &self.pack } else { &newer };
        Ok(splice(base, [&newer, &self.pack], library.props.iter().map(|prop| prop.id)))
    }

    /// `library` without the props that this has, as they and their files still are.
    pub fn changed_since(&self, library: &Library, models: &AssetCache) -> Library {
        let is_current = self.generation == models.generation();
        let props = library.props.iter().enumerate();
        let changed =
            props.filter(|(index, prop)| !is_current || self.unedited(*index, prop).is_none());
        library.with_props(changed.map(|(_, prop)| prop.clone()).collect())
    }

    /// `index` is the prop's in its library, where it mostly still is.
    fn unedited(&self, index: usize, record: &Arc<Prop>) -> Option<&Arc<CompiledProp>> {
        let is_same = |prop: &&Arc<CompiledProp>| Arc::ptr_eq(&prop.record, record);
        self.props.get(index).filter(is_same).or_else(|| self.prop(record.id).filter(is_same))
    }

    pub fn prop(&self, id: Id) -> Option<&Arc<CompiledProp>> {
        let found = self.prop_indices.binary_search_by_key(&id, |entry| entry.0).ok()?;
        Some(&self.props[self.prop_indices[found].1])
    }

    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// A bound hand at rest, apart from any stage.
    pub fn hand(&self, side: Side) -> Hand {
        self.hands[side as usize].clone()
    }

    /// What is wrong with the behaviours and characters.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.behaviors.diagnostics
    }

    /// In metres.
    pub fn character_height(&self, character: Id) -> Option<f32> {
        let compiled_character = self
            .behaviors
            .characters
            .iter()
            .find(|compiled_character| compiled_character.record.id == character)?;
        Some(compiled_character.model.height() * compiled_character.record.scale)
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.pack)
    }

    pub fn hand_model(&self, side: Side) -> &Arc<HandModel> {
        &self.models[side as usize]
    }

    /// The same with only some of its props to show. The pack still has the others.
    pub fn with_only(&self, props: &[Id]) -> Self {
        let props: Vec<_> =
            self.props.iter().filter(|prop| props.contains(&prop.id)).cloned().collect();
        let mut prop_indices: Vec<_> = props.iter().map(|prop| prop.id).zip(0..).collect();
        prop_indices.sort_unstable();
        Self { props, prop_indices, ..self.clone() }
    }

    pub fn prop_model(&self, prop: Id) -> Option<&Arc<PropModel>> {
        self.prop(prop).map(|prop| &prop.model)
    }

    /// How an item's transition goes. A free pose has the usual one.
    pub fn transition(&self, item: Id) -> Transition {
        self.pack.grip_by_id(item).map(|grip| grip.transition()).unwrap_or_default()
    }

    /// A free hand that began to take a grip or pose `seconds` ago. `None` if it lacks that side.
    pub fn preview(&self, item: Id, side: Side, seconds: f32) -> Option<PosePreview> {
        self.moment(item, side, seconds, None)
    }

    /// A hand on a grip, with one layer's driver a `share` of the way along its range.
    pub fn preview_in_layer(
        &self,
        grip: Id,
        side: Side,
        layer: usize,
        share: f32,
    ) -> Option<PosePreview> {
        self.moment(grip, side, f32::INFINITY, Some((layer, share)))
    }

    fn moment(
        &self,
        item: Id,
        side: Side,
        seconds: f32,
        layer: Option<(usize, f32)>,
    ) -> Option<PosePreview> {
        let mut hand = self.hands[side as usize].clone();
        let palm = world_from_palm(&hand);
        let grip = self.pack.grip_by_id(item);
        if let Some(grip) = grip {
            let mut arrived = hand.clone();
            arrived.grab_with(grip, Mat4::IDENTITY.to_cols_array(), Transition::INSTANT).ok()?;
            let away =
                Mat4::from_translation(palm.rotation * Vec3::new(0.0, -0.7, -0.7) * APPROACH);
            hand.grab(
                grip,
                (away * Mat4::from_cols_array(&arrived.world_from_prop()?)).to_cols_array(),
            )
            .ok()?;
            for (index, entry) in grip_entry(grip).layers.iter().enumerate() {
                let share = layer.filter(|layer| layer.0 == index).map_or(0.0, |layer| layer.1);
                let Curve { from, to, .. } = entry.layer.curve;
                hand.set_layer(&entry.name, from * (1.0 - share) + to * share);
            }
        } else {
            hand.play(self.pack.pose_by_id(item)?, Transition::default());
        }
        hand.update(seconds.min(f32::MAX), &Input::default());

        Some(self.preview_of(&hand))
    }

    /// A hand as it is now, on its prop or else upright.
    pub fn preview_of(&self, hand: &Hand) -> PosePreview {
        let side = hand.side();
        let palm = world_from_palm(hand);
        let grip = hand.held().and_then(|id| self.pack.grip_by_id(id));
        let shown_from_world = match hand.world_from_prop() {
            Some(world_from_prop) => Mat4::from_cols_array(&world_from_prop).inverse(),
            None => (upright_palm() * palm.inverse()).matrix(),
        };
        let (_, rotation, position) =
            (shown_from_world * palm.matrix()).to_scale_rotation_translation();
        PosePreview {
            side,
            hand: self.models[side as usize].played(hand, shown_from_world),
            world_from_palm: Rigid::new(position, rotation),
            prop: grip.and_then(|grip| self.prop_model(grip.prop_id())).cloned(),
            parts: MovedPart::all(hand.parts()),
        }
    }
}
