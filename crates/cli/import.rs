//! `import`: poses and grips out of models and joint captures.

use anyhow::{Result, anyhow, ensure};
use gripwright_authoring::{Clip, PoseFile, Session};
use gripwright_library::{Edit, Item, ItemName, ModelRef};
use gripwright_runtime::Side;

use crate::{
    args,
    author::is_mirror_image,
    files,
    lookup::{self, listed},
    note, say, warn,
};

pub fn run(args: &args::Import) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let source = ModelRef::from_user(&args.model);
    let file = PoseFile::read(session.library(), &session.tools().models, &source)?;
    for note in &file.notes {
        warn(format_args!("{source}: {note}"));
    }
    let Some(item) = &args.item else { return all(&mut session, &file, args.side) };

    let clip = chosen(&file, args.animation.as_deref(), item)?;
    let (read_side, placed) =
        clip.pick(args.side).ok_or_else(|| anyhow!("{source}: it holds no hand"))?;
    let side = args.side.unwrap_or(read_side);
    let name = item.name.clone();
    // A shape suits either hand, but a place on a prop does not.
    ensure!(
        side == read_side || item.prop.is_none(),
        "{source}: it holds no {side} hand, only a {read_side} one"
    );
    let prop = item.prop.as_deref().map(|prop| lookup::prop(&session, prop)).transpose()?;
    // The touch is only a note, so a prop that cannot be read does not stop the import.
    let context =
        prop.and_then(|prop| session.tools().context(session.library().rig(), prop, side).ok());
    let placed = context.map_or(placed, |context| context.with_contacts(&placed));

    let before = session.library().clone();
    let existing = session.library().item_named(item);
    let edit = match (existing, &item.prop) {
        (Some(Item::Grip(_, grip)), _) => Edit::SetPlaced { grip: grip.id, side, placed },
        (Some(Item::Pose(pose)), _) => {
            Edit::SetPosture { pose: pose.id, side, hand_pose: placed.hand_pose }
        }
        (None, Some(prop)) => {
            Edit::AddGrip { prop: lookup::prop(&session, prop)?.id, name, side, placed }
        }
        (None, None) => Edit::AddPose { name, side, hand_pose: placed.hand_pose },
    };
    if let Some(item) = existing.filter(|&item| args.side.is_some() && is_mirror_image(item, side))
    {
        session.run(Edit::Detach(item.id()).into())?;
    }
    session.run(edit.into())?;
    files::save_keeping_approved(&mut session, &before, args.force)
}

/// With no `animation`, a model is read as it stands, and a capture of several poses gives the one
/// that is called as the item is.
fn chosen<'a>(file: &'a PoseFile, animation: Option<&str>, item: &ItemName) -> Result<&'a Clip> {
    let source = &file.source;
    let names = listed(file.clips.iter().map(|clip| clip.name.clone()));
    match (animation, &file.standing, &file.clips[..]) {
        (Some(wanted), ..) => file.clip(wanted).ok_or_else(|| {
            anyhow!("{source}: it has no animation called {wanted:?}; it holds {names}")
        }),
        (None, Some(clip), _) | (None, None, [clip]) => Ok(clip),
        _ => file.clip(&item.name).ok_or_else(|| {
            anyhow!("{source}: it holds {names}; choose one with --animation, or give --all")
        }),
    }
}

fn all(session: &mut Session, file: &PoseFile, side: Option<Side>) -> Result<()> {
    let batch =
        session.change("import poses", |_, library| anyhow::Ok(file.add_all(library, side)?))?;
    if !batch.added.is_empty() {
        files::save(session)?;
    }
    let name = |&id| session.library().item(id).map(Item::name);
    for known in batch.known.iter().filter_map(name) {
        note(format_args!("{known} is in the library already"));
    }
    batch.added.iter().filter_map(name).for_each(say);
    Ok(())
}
