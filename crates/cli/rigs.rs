//! `new`, `add-rig` and `reset`: a library's hands, and their own versions of its grips.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use gripwright_authoring::{AssetCache, Session, SizeFix};
use gripwright_library::{
    EXTENSION, Edit, EditError, GripEdit, Item, Library, LibraryFile, ModelRef, Rig, VersionState,
};
use gripwright_runtime::Side;

use crate::{
    args,
    author::check_parts,
    embedded, files,
    lookup::{self, listed},
    note, say, warn,
};

/// The rigs that some files make, at `hand_size` metres if there is one.
fn sized_rigs(
    models: &AssetCache,
    paths: &[PathBuf],
    hand_size: Option<f32>,
    parts: &args::Parts,
) -> Result<Vec<Rig>> {
    let files: Vec<ModelRef> = paths.iter().map(|path| ModelRef::from_user(path)).collect();
    let mut rigs =
        if files.is_empty() { vec![Rig::builtin()] } else { models.rigs_from(&files)? };
    let hands = rigs.iter_mut().flat_map(|rig| [&mut rig.left, &mut rig.right]).flatten();
    let mut hands: Vec<_> = hands.collect();
    check_parts(models, &hands.iter().map(|hand| hand.model.clone()).collect::<Vec<_>>(), parts)?;
    for hand in &mut hands {
        let summary = models.summary(&hand.model)?;
        let in_model = |names: &[String]| {
            names.iter().filter(|name| summary.parts.contains(name)).cloned().collect()
        };
        hand.left_out = in_model(&parts.leave_out);
        hand.taken_back = in_model(&parts.take_back);
    }
    for (rig, side) in (0..rigs.len()).flat_map(|rig| Side::ALL.map(|side| (rig, side))) {
        let bound = models.hand(&rigs[rig], side)?;
        let Some(hand) = rigs[rig].hand_mut(side) else { continue };
        if let Some(size) = hand_size {
            hand.scale = size / bound.anatomy().length();
        } else if let Some(fix) = SizeFix::for_hand(bound.anatomy()) {
            warn(format_args!(
                "{}: the {side} hand {fix}; --hand-size {:.3} corrects that",
                hand.model,
                fix.fixed_size()
            ));
        }
    }
    Ok(rigs)
}

pub fn new(args: &args::New) -> Result<()> {
    ensure!(
        !args.library.exists(),
        "{}: the file exists already, and is left as it is",
        args.library.display()
    );
    let tools = embedded::tools();
    let mut rigs = sized_rigs(&tools.models, &args.hands, args.hand_size, &args.parts)?.into_iter();
    let mut library = Library::new(rigs.next().unwrap_or_else(Rig::builtin));
    for rig in rigs {
        library.apply(Edit::AddRig(rig))?;
    }
    let file = LibraryFile::unwritten(&args.library);
    files::save(&mut Session::new(tools, library, Some(file)))?;
    if args.library.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("json")) {
        let file = args.library.display();
        warn(format_args!("{file}: for the editor to list it, its name must end in .{EXTENSION}"));
    }
    Ok(())
}

pub fn add(args: &args::AddRig) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let rigs = sized_rigs(&session.tools().models, &args.hands, args.hand_size, &args.parts)?;
    let [rig] = &rigs[..] else {
        let names = listed(rigs.into_iter().map(|rig| rig.name));
        bail!("these models are not one pair of hands, but make {names}; add each on its own");
    };
    let name = args.name.clone().unwrap_or_else(|| rig.name.clone());
    ensure!(
        session.library().rigs.iter().all(|known| known.name != name),
        "{}: it has a rig called {name:?} already; give another with --name",
        args.library.display()
    );
    session.run(Edit::AddRig(Rig { name: name.clone(), ..rig.clone() }).into())?;
    files::save(&mut session)?;
    say(name);
    Ok(())
}

pub fn reset(args: &args::Reset) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let rig = lookup::rig(&session, Some(&args.rig))?.id;
    ensure!(rig != session.library().rig().id, "{}: {}", args.rig, EditError::FirstRig);
    let only =
        args.grip.as_ref().map(|name| lookup::item(&session, name)).transpose()?.map(Item::id);
    let before = session.library().clone();
    let mut names = Vec::new();
    for (prop, grip) in before.grips().filter(|(_, grip)| only.is_none_or(|id| id == grip.id)) {
        let is_wanted = match grip.version_state(rig) {
            VersionState::Automatic => false,
            VersionState::Corrected => !args.outdated,
            VersionState::Outdated => true,
        };
        if is_wanted {
            session.run(Edit::Grip(grip.id, GripEdit::ResetVersion(rig)).into())?;
            names.push(Item::Grip(prop, grip).name());
        }
    }
    if names.is_empty() {
        note("There is nothing to reset.");
        return Ok(());
    }
    files::save(&mut session)?;
    names.into_iter().for_each(say);
    Ok(())
}
