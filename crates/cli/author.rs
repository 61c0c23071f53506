//! `add-prop` and `mirror`.

use anyhow::{Result, bail, ensure};
use glam::Vec3;
use gripwright_authoring::{AssetCache, SizeFix};
use gripwright_library::{Edit, Item, ModelRef};
use gripwright_model::Plane;
use gripwright_runtime::Side;

use crate::{
    args, files,
    lookup::{self, listed},
    warn,
};

pub fn add_prop(args: &args::AddProp) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let model = ModelRef::from_user(&args.model);
    let models = &session.tools().models;
    let name = args.name.clone().unwrap_or_else(|| model.stem());
    ensure!(
        session.library().prop_named(&name).is_none(),
        "{}: it has a prop called {name:?} already",
        args.library.display()
    );
    check_parts(models, std::slice::from_ref(&model), &args.parts)?;
    let args::Parts { leave_out, take_back } = &args.parts;
    let longest = models.prop_from(&model, 1.0, [leave_out, take_back])?.longest_side();
    if let (None, Some(fix)) = (args.size, SizeFix::for_prop(longest).first()) {
        warn(format_args!(
            "{model}: the prop {fix}; if that is wrong, give its longest side with --size"
        ));
    }
    let scale = args.size.map_or(1.0, |size| size / longest);
    let added = session.run(Edit::AddProp { name, model, scale }.into())?;
    if let Some(prop) = added.and_then(|outcome| outcome.item) {
        let left_out = leave_out.clone();
        let taken_back = take_back.clone();
        session.run(Edit::ChooseParts { prop, left_out, taken_back }.into())?;
    }
    files::save(&mut session)
}

/// Fails unless each node that is named is a part of one of these models.
pub fn check_parts(models: &AssetCache, files: &[ModelRef], chosen: &args::Parts) -> Result<()> {
    let mut parts = Vec::new();
    for file in files {
        parts.extend_from_slice(&models.summary(file)?.parts);
    }
    if let Some(unknown) =
        chosen.leave_out.iter().chain(&chosen.take_back).find(|name| !parts.contains(name))
    {
        let files = files.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        bail!("{files}: it has no part called {unknown:?}; it holds {}", listed(parts.into_iter()));
    }
    Ok(())
}

/// Whether a side only mirrors the other, so that replacing it alone must break their link.
pub fn is_mirror_image(item: Item<'_>, side: Side) -> bool {
    item.is_linked()
        && match item {
            Item::Grip(_, grip) => grip.sides.stored(side).is_none(),
            Item::Pose(pose) => pose.sides.stored(side).is_none(),
        }
}

pub fn mirror(args: &args::Mirror) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let before = session.library().clone();
    let item = lookup::item(&session, &args.item)?;
    let id = item.id();
    let from = args.from;
    let edit = match (item, args.plane) {
        (Item::Pose(_), _) => Edit::Mirror { item: id, from, plane: None },
        (_, Some(axis)) => Edit::Mirror {
            item: id,
            from,
            plane: Some(Plane { normal: Vec3::AXES[axis as usize], offset: 0.0 }),
        },
        (Item::Grip(prop, _), None) => Edit::MirrorInOwnPlane {
            grip: id,
            from,
            plane: session.tools().models.prop(prop)?.plane(),
        },
    };
    session.change("mirror", |tools, library| {
        library.apply(edit)?;
        anyhow::Ok(tools.mirror_mates(library, id, from)?)
    })?;
    files::save_keeping_approved(&mut session, &before, args.force)
}
