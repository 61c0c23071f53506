//! Bringing in props and hands.

use std::{error::Error, path::PathBuf};

use gripwright_fit::Request;
use gripwright_library::{Edit, EditError, Library, ModelRef, Rig, RigHand, file_stem};
use gripwright_model::model_files;
use gripwright_runtime::{Id, Side};

use crate::{AssetCache, CommandError, GripTools, Job, Outcome, PropToSize, ResolveError, SizeFix};

/// A library that files are being added to.
struct ModelImport<'a> {
    tools: &'a GripTools,
    library: &'a mut Library,
    last: Option<Id>,
    added: usize,
    warnings: Vec<String>,
}

type Added = Result<(), Box<dyn Error>>;

impl<'a> ModelImport<'a> {
    fn new(tools: &'a GripTools, library: &'a mut Library) -> Self {
        Self { tools, library, last: None, added: 0, warnings: Vec::new() }
    }

    fn prop(&mut self, model: ModelRef, scale: f32) -> Added {
        let prop = self.tools.models.prop_from(&model, scale, [&[], &[]])?;
        let added =
            self.library.apply(Edit::AddProp { name: model.stem(), model: model.clone(), scale });
        self.last = added.map_err(|error| format!("{} was not added: {error}.", model.stem()))?;
        self.warnings.extend(
            prop.posed.model.warnings.iter().map(|warning| format!("{}: {warning}", model.stem())),
        );
        self.added += 1;
        Ok(())
    }

    fn prop_with_grip(&mut self, model: ModelRef, scale: f32) -> Added {
        self.prop(model, scale)?;
        if let Some(prop) = self.last {
            self.last = Some(self.tools.add_grip(
                self.library,
                prop,
                "main",
                &Request::new(Side::Right),
            )?);
        }
        Ok(())
    }

    /// A second hand completes the rig that lacks it. A skeleton in which no hand is found is added
    /// for the author to map.
    fn hands(&mut self, model: ModelRef) -> Added {
        let read = self.tools.models.model(&model)?;
        let name = model.stem();
        if read.animations.len() > 1 {
            self.warnings.push(format!(
                "{} holds {} animations. File > Import poses makes poses of them.",
                model.stem(),
                read.animations.len()
            ));
        }
        let rig = if read.hands().is_empty() && !read.skins.is_empty() {
            self.warnings.push(format!("No hand was found in {model}. Choose a bone for each joint in the panel on the right."));
            Rig::new(
                &model.stem(),
                [None, Some(RigHand { bones: Some(Box::default()), ..RigHand::new(model) })],
            )
        } else {
            self.tools.models.rigs_from(&[model])?.swap_remove(0)
        };
        // Only the hand's warnings are shown, and not the rest of a body's.
        if let Ok(hand) = self.tools.models.hand(&rig, Side::Right) {
            self.warnings.extend(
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

    /// The built-in hands are replaced by the author's unless a grip was made on them. Left listed,
    /// they would be checked and refitted in every export.
    fn add_rig(&mut self, rig: Rig) -> Result<Option<Id>, EditError> {
        let shown = self.library.rig();
        let ours = Rig::builtin();
        let stands_in = (&shown.left, &shown.right) == (&ours.left, &ours.right)
            && self.library.grips().next().is_none();
        let stand_in = stands_in.then_some(shown.id);
        let added = self.library.apply(Edit::AddRig(rig))?;
        stand_in.map(|id| self.library.apply(Edit::Remove(id))).transpose()?;
        Ok(added)
    }

    fn file(&mut self, model: ModelRef, as_hands: Option<bool>) -> Added {
        match as_hands.map_or_else(|| has_hands(&self.tools.models, &model), Ok)? {
            true => self.hands(model),
            false => self.prop(model, 1.0),
        }
    }

    fn outcome(self, status: String) -> Result<Outcome, CommandError> {
        match self.last {
            None if self.warnings.is_empty() => {
                Err(CommandError::Import("There is no new model there.".into()))
            }
            None => Err(CommandError::Import(self.warnings.join("\n\n"))),
            item => Ok(Outcome { status, item, warnings: self.warnings, ..Outcome::default() }),
        }
    }

    /// The new props in some folders, for the author to size.
    fn props_to_size(&mut self, folders: &[&PathBuf], job: &Job) -> Vec<PropToSize> {
        let mut files = Vec::new();
        for folder in folders {
            match model_files(folder) {
                Ok(found) => files.extend(found.iter().map(|file| ModelRef::from_user(file))),
                Err(error) => self.warnings.push(format!("{}: {error}", folder.display())),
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
            Ok(PropToSize { model: model.clone(), prop, scale: 1.0, is_added: true })
        });
        rows.into_iter()
            .filter_map(|row| row.map_err(|warning| self.warnings.push(warning)).ok())
            .collect()
    }
}

fn has_hands(models: &AssetCache, model: &ModelRef) -> Result<bool, ResolveError> {
    Ok(!models.model(model)?.hands().is_empty())
}

/// `shown` with the other hand from `new`, if the two are a pair: each has one hand, with the same
/// joints and about the same length in its file. The new hand gets the old one's corrections.
fn completed(models: &AssetCache, shown: &Rig, new: &Rig) -> Option<Rig> {
    let side = Side::ALL
        .into_iter()
        .find(|&side| shown.hand(side).is_none() && new.hand(side.other()).is_none())?;
    let old = shown.hand(side.other())?;
    let added = new.hand(side)?;
    let a = models.hand(shown, side.other()).ok()?;
    let b = models.hand(new, side).ok()?;
    let ratio = a.anatomy().length() / old.scale / b.anatomy().length();
    let same_joints =
        a.skin.map.bones.map(|bone| bone.is_some()) == b.skin.map.bones.map(|bone| bone.is_some());
    let mut pair = shown.clone();
    *pair.hand_mut(side) =
        Some(RigHand { scale: old.scale, thumb_roll_deg: old.thumb_roll_deg, ..added.clone() });
    ((0.9..1.1).contains(&ratio) && (same_joints || old.bones.is_some())).then_some(pair)
}

/// The props in folders are not added, but given for the author to size.
pub fn add(
    tools: &GripTools,
    library: &mut Library,
    paths: &[PathBuf],
    as_hands: Option<bool>,
    job: &Job,
) -> Result<Outcome, CommandError> {
    let mut import = ModelImport::new(tools, library);
    let (folders, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
    for file in job.through(&files) {
        if let Err(error) = import.file(ModelRef::from_user(file), as_hands) {
            import.warnings.push(error.to_string());
        }
    }
    let mut props_to_size = import.props_to_size(&folders, job);
    if !props_to_size.is_empty() {
        // Those whose size is in doubt come first.
        props_to_size.sort_by_key(|prop| SizeFix::for_prop(prop.longest_side()).is_empty());
        return Ok(Outcome { props_to_size, warnings: import.warnings, ..Outcome::default() });
    }
    let status = match files[..] {
        [only] => format!("Added {}.", file_stem(only)),
        _ => format!("Added {} of {} files.", import.added, files.len()),
    };
    import.outcome(status)
}

pub fn add_sized_props(
    tools: &GripTools,
    library: &mut Library,
    props: &[(ModelRef, f32)],
    warnings: &[String],
    job: &Job,
) -> Result<Outcome, CommandError> {
    let mut import = ModelImport::new(tools, library);
    import.warnings.extend_from_slice(warnings);
    for (model, scale) in job.through(props) {
        if let Err(error) = import.prop_with_grip(model.clone(), *scale) {
            import.warnings.push(error.to_string());
        }
    }
    let status = format!("Added {} of {} props.", import.added, props.len());
    import.outcome(status)
}
