//! Bringing in props and hands.

use std::{
    error::Error,
    path::{Path, PathBuf},
};

use gripwright_authoring::GripTools;
use gripwright_fit::Request;
use gripwright_library::{AssetCache, Edit, EditError, Library, ModelRef, Rig, RigHand, file_stem};
use gripwright_model::model_files;
use gripwright_runtime::{Id, Side};

use crate::{
    Editor,
    jobs::{Finish, Job, finish},
    panels::{Dialog, SizeRow, SizeTable},
};

/// A library that files are being added to.
struct ModelImport<'a> {
    tools: &'a GripTools,
    library: Library,
    last: Option<Id>,
    added: usize,
    remarks: Vec<String>,
}

type Outcome = Result<(), Box<dyn Error>>;

impl<'a> ModelImport<'a> {
    fn new(tools: &'a GripTools, library: Library, remarks: Vec<String>) -> Self {
        Self { tools, library, last: None, added: 0, remarks }
    }

    fn prop(&mut self, model: ModelRef, scale: f32) -> Outcome {
        let prop = self.tools.models.prop_from(&model, scale, [&[], &[]])?;
        let added =
            self.library.apply(Edit::AddProp { name: model.stem(), model: model.clone(), scale });
        self.last = added.map_err(|error| format!("{} was not added: {error}.", model.stem()))?;
        self.remarks.extend(
            prop.posed.model.warnings.iter().map(|warning| format!("{}: {warning}", model.stem())),
        );
        self.added += 1;
        Ok(())
    }

    fn prop_with_grip(&mut self, model: ModelRef, scale: f32) -> Outcome {
        self.prop(model, scale)?;
        if let Some(prop) = self.last {
            self.last = Some(self.tools.add_grip(
                &mut self.library,
                prop,
                "main",
                &Request::new(Side::Right),
            )?);
        }
        Ok(())
    }

    /// A second hand completes the rig that lacks it. A skeleton in which no hand is found is added
    /// for the author to map.
    fn hands(&mut self, model: ModelRef) -> Outcome {
        let read = self.tools.models.model(&model)?;
        let name = model.stem();
        if read.animations.len() > 1 {
            self.remarks.push(format!(
                "{} holds {} animations. File > Import poses makes poses of them.",
                model.stem(),
                read.animations.len()
            ));
        }
        let rig = if read.hands().is_empty() && !read.skins.is_empty() {
            self.remarks.push(format!("No hand was found in {model}. Choose a bone for each joint in the panel on the right."));
            Rig::new(
                &model.stem(),
                [None, Some(RigHand { bones: Some(Box::default()), ..RigHand::new(model) })],
            )
        } else {
            self.tools.models.rigs_from(&[model])?.swap_remove(0)
        };
        // Only the hand's warnings are shown, and not the rest of a body's.
        if let Ok(hand) = self.tools.models.hand(&rig, Side::Right) {
            self.remarks.extend(
                hand.skin.cropped.warnings.iter().map(|warning| format!("{name}: {warning}")),
            );
        }
        let mut listed = self.library.rigs.iter().rev();
        self.last = match listed.find_map(|listed| completed(&self.tools.models, listed, &rig)) {
            Some(pair) => {
                let id = pair.id;
                self.library.apply(Edit::SetRig(pair))?;
                Some(id)
            }
            None => self.add_rig(rig)?,
        };
        self.added += 1;
        Ok(())
    }

    /// Our own hands only stand in for the author's until there is a grip on them. Left listed, they
    /// would be checked and refitted in every export.
    fn add_rig(&mut self, rig: Rig) -> Result<Option<Id>, EditError> {
        let (shown, ours) = (self.library.rig(), Rig::builtin());
        let stands_in = (&shown.left, &shown.right) == (&ours.left, &ours.right)
            && self.library.grips().next().is_none();
        let stand_in = stands_in.then_some(shown.id);
        let added = self.library.apply(Edit::AddRig(rig))?;
        stand_in.map(|id| self.library.apply(Edit::Remove(id))).transpose()?;
        Ok(added)
    }

    fn file(&mut self, model: ModelRef, as_hands: Option<bool>) -> Outcome {
        match as_hands.map_or_else(|| has_hands(&self.tools.models, &model), Ok)? {
            true => self.hands(model),
            false => self.prop(model, 1.0),
        }
    }

    /// Makes all that was added one undo step, and reports it.
    fn conclude(self, summary: String) -> Finish {
        let Self { library, last, remarks, .. } = self;
        finish(move |editor| {
            editor.history.replace("add models", library);
            match last {
                None if remarks.is_empty() => editor.show_error("There is no new model there."),
                None => editor.show_error(remarks.join("\n\n")),
                Some(id) => {
                    if editor.library().rig_by_id(id).is_some() {
                        editor.show_rig(id);
                    }
                    editor.select(id);
                    editor.conclude(summary, remarks);
                }
            }
        })
    }

    /// The new props in some folders, for the author to size.
    fn size_rows(&mut self, folders: &[PathBuf], job: &Job) -> Vec<SizeRow> {
        let mut files = Vec::new();
        for folder in folders {
            match model_files(folder) {
                Ok(found) => files.extend(found.iter().map(|file| ModelRef::from_user(file))),
                Err(error) => self.remarks.push(format!("{}: {error}", folder.display())),
            }
        }
        files.retain(|file| self.library.models().all(|known| known != file));
        let models = &self.tools.models;
        let rows = job.map_in_parallel(&files, |model| {
            if has_hands(models, model).map_err(|error| error.to_string())? {
                return Err(format!("{model} holds a hand, so it was not added as a prop."));
            }
            let prop =
                models.prop_from(model, 1.0, [&[], &[]]).map_err(|error| error.to_string())?;
            Ok(SizeRow { model: model.clone(), prop, scale: 1.0, is_added: true })
        });
        rows.into_iter()
            .filter_map(|row| row.map_err(|remark| self.remarks.push(remark)).ok())
            .collect()
    }
}

fn has_hands(
    models: &AssetCache,
    model: &ModelRef,
) -> Result<bool, gripwright_library::ResolveError> {
    Ok(!models.model(model)?.hands().is_empty())
}

/// `shown` with the other hand from `new`, if the two are a pair: each has one hand, with the same
/// joints and about the same length in its file. The new hand gets the old one's corrections.
fn completed(models: &AssetCache, shown: &Rig, new: &Rig) -> Option<Rig> {
    let side = Side::ALL
        .into_iter()
        .find(|&side| shown.hand(side).is_none() && new.hand(side.other()).is_none())?;
    let (old, added) = (shown.hand(side.other())?, new.hand(side)?);
    let (a, b) = (models.hand(shown, side.other()).ok()?, models.hand(new, side).ok()?);
    let ratio = a.anatomy().length() / old.scale / b.anatomy().length();
    let same_joints =
        a.skin.map.bones.map(|bone| bone.is_some()) == b.skin.map.bones.map(|bone| bone.is_some());
    let mut pair = shown.clone();
    *pair.hand_mut(side) =
        Some(RigHand { scale: old.scale, thumb_roll_deg: old.thumb_roll_deg, ..added.clone() });
    ((0.9..1.1).contains(&ratio) && (same_joints || old.bones.is_some())).then_some(pair)
}

impl Editor {
    /// Adds files as one undo step, and offers the props in folders in a table of sizes. Unless `as_hands`
    /// says, a model is a prop if it holds no hand.
    pub(crate) fn take_in(&mut self, paths: Vec<PathBuf>, as_hands: Option<bool>) {
        let (library, tools) = (Library::clone(self.library()), self.tools.clone());
        self.start_job("Adding models", move |job| {
            let mut import = ModelImport::new(&tools, library, Vec::new());
            let (folders, files): (Vec<_>, Vec<_>) =
                paths.into_iter().partition(|path| path.is_dir());
            for file in job.through(&files) {
                if let Err(error) = import.file(ModelRef::from_user(file), as_hands) {
                    import.remarks.push(error.to_string());
                }
            }
            let mut rows = import.size_rows(&folders, job);
            // Those whose size is in doubt come first.
            rows.sort_by_key(|row| {
                gripwright_library::SizeFix::for_prop(row.prop.longest_side()).is_empty()
            });
            if rows.is_empty() {
                let summary = match &files[..] {
                    [only] => format!("Added {}.", file_stem(only)),
                    _ => format!("Added {} of {} files.", import.added, files.len()),
                };
                return import.conclude(summary);
            }
            let ModelImport { library, remarks, .. } = import;
            finish(move |editor| {
                editor.history.replace("add models", library);
                editor.dialog = Some(Dialog::Sizes(SizeTable { rows, remarks }));
            })
        });
    }

    /// Adds props at these scales, each with a grip, as one undo step.
    pub(crate) fn add_sized_props(&mut self, props: Vec<(ModelRef, f32)>, remarks: Vec<String>) {
        let (library, tools) = (Library::clone(self.library()), self.tools.clone());
        self.start_job("Adding props", move |job| {
            let mut import = ModelImport::new(&tools, library, remarks);
            for (model, scale) in job.through(&props) {
                if let Err(error) = import.prop_with_grip(model.clone(), *scale) {
                    import.remarks.push(error.to_string());
                }
            }
            let summary = format!("Added {} of {} props.", import.added, props.len());
            import.conclude(summary)
        });
    }

    /// The file of the newest prop, or else of the hands. Further props are likely to lie beside it.
    pub(crate) fn last_model(&self) -> Option<&Path> {
        let library = self.library();
        let hands = self.shown_rig().playing(Side::Right).map(|(_, hand)| &hand.model);
        let mut models = library.props.iter().rev().map(|prop| &prop.model).chain(hands);
        models.find_map(|model| if let ModelRef::File(path) = model { Some(&**path) } else { None })
    }

    pub(crate) fn relink_hand(&mut self, id: Id, side: Side, model: ModelRef) {
        let Some(mut rig) = self.library().rigs.iter().find(|rig| rig.id == id).cloned() else {
            return;
        };
        let Some((own_side, like)) = rig.playing(side) else { return };
        let bones = like.bones.clone().filter(|_| own_side == side);
        *rig.hand_mut(side) = Some(RigHand { model, bones, ..like.clone() });
        self.edit(Edit::SetRig(rig));
    }
}
