//! The commands that write something out of a library.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow, ensure};
use gripwright_authoring::{CompiledLibrary, Session, SizeFix, compile_for, load};
use gripwright_export::{BakeOptions, bake_surface_grab};
use gripwright_library::{Edit, Item, Library, ModelRef, Prop, Rig};
use gripwright_render::{Backdrop, Headless, png, sheet};
use gripwright_runtime::Side;
use gripwright_stage::Framing;

use crate::{
    args, files,
    lookup::{self, listed},
    say, warn,
};

/// Twelve rows of twelve, which is under 4,096 pixels each way.
const CELLS_PER_PAGE: usize = 144;

/// The rigs that some model files make. One that the library lists keeps its id and corrections,
/// and any other is added to the library in memory.
pub fn rigs_of(session: &mut Session, files: &[PathBuf]) -> Result<Vec<Rig>> {
    let files: Vec<ModelRef> = files.iter().map(|path| ModelRef::from_user(path)).collect();
    let mut rigs = Vec::new();
    for rig in session.tools().models.rigs_from(&files)? {
        let has_models = |listed: &&Rig| {
            Side::ALL.into_iter().all(|side| {
                rig.hand(side).is_none_or(|hand| {
                    listed.hand(side).is_some_and(|other| same_file(&other.model, &hand.model))
                })
            })
        };
        if let Some(listed) = session.library().rigs.iter().find(has_models) {
            let [left, right] =
                Side::ALL.map(|side| rig.hand(side).and(listed.hand(side)).cloned());
            rigs.push(Rig { left, right, ..listed.clone() });
        } else {
            warn_of_size(session, &rig)?;
            let added = session.change("add hands", |_, library| {
                library.apply(Edit::AddRig(rig))?;
                // The same input gives the same export.
                let last = library.rigs.len() - 1;
                library.rigs[last].id = library.id_from_words(&["rig", &library.rigs[last].name]);
                anyhow::Ok(library.rigs[last].clone())
            })?;
            rigs.push(added);
        }
    }
    Ok(rigs)
}

fn warn_of_size(session: &Session, rig: &Rig) -> Result<()> {
    let hand = session.tools().models.hand(rig, Side::Right)?;
    if let Some(((_, file), fix)) = rig.playing(Side::Right).zip(SizeFix::for_hand(hand.anatomy()))
    {
        warn(format_args!(
            "{}: the hand {fix}; list it in a library with `new --hand-size {:.3}`",
            file.model,
            fix.fixed_size()
        ));
    }
    Ok(())
}

/// Says so if a grip still fails on a rig that it was refitted for.
fn warn_of_failure(session: &Session, rig: &Rig, item: Item<'_>, side: Side) {
    let Item::Grip(prop, grip) = item else { return };
    let reports = session.tools().check_as(session.library(), rig, prop, grip, true);
    if let Some(report) = reports.into_iter().find(|report| report.side == side && !report.passes())
    {
        let line = crate::check::line(&item.name(), &report);
        warn(format_args!("even refitted for {:?}: {line}", rig.name));
    }
}

pub fn bake(args: &args::Bake) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let further_rigs: Vec<_> = session.library().rigs[1..].iter().map(|rig| rig.id).collect();
    let asked = rigs_of(&mut session, args.hand.as_slice())?.pop();
    let rig = asked.map_or_else(|| lookup::rig(&session, args.rig.as_deref()).cloned(), Ok)?;
    let Some(item) = &args.item else {
        let prop = lookup::prop(&session, args.grab.as_deref().unwrap_or_default())?;
        let model = session.tools().models.prop(prop)?;
        let point = args.at.unwrap_or_default();
        let away = model.distance_to_bounds(point);
        ensure!(
            away <= model.longest_side(),
            "{}: --at is {away:.2} m from the prop; it is in metres of prop space",
            prop.name
        );
        let mut library = Library::clone(session.library());
        library.props.clear();
        let data = compile_for(&library, session.tools(), std::slice::from_ref(&rig), |_| false)?;
        let scene = bake_surface_grab(
            &load(&data)?,
            &session.tools().models,
            &rig,
            prop,
            point,
            args.side,
        )?;
        return files::write(&session, &args.output, &scene);
    };
    let item = lookup::item(&session, item)?;
    check_layers(item, &args.layers)?;
    let refits = args.refit || further_rigs.contains(&rig.id);
    let library = only(session.library(), item);
    let data = compile_for(&library, session.tools(), std::slice::from_ref(&rig), |_| refits)?;
    if refits {
        warn_of_failure(&session, &rig, item, args.side);
    }
    let options = BakeOptions { controller: args.controller, layers: args.layers.clone() };
    let models = &session.tools().models;
    let scene = gripwright_export::bake(&load(&data)?, models, &rig, item, args.side, &options)?;
    files::write(&session, &args.output, &scene)
}

fn check_layers(item: Item<'_>, weights: &[(String, f32)]) -> Result<()> {
    let layers = if let Item::Grip(_, grip) = item { &grip.layers[..] } else { &[] };
    for (name, _) in weights {
        ensure!(
            layers.iter().any(|layer| layer.name == *name),
            "{}: it has no layer called {name:?}; it holds {}",
            item.name(),
            listed(layers.iter().map(|layer| layer.name.clone()))
        );
    }
    Ok(())
}

/// The library with only the grip that is asked for and its partner. The others need no refit and no model.
fn only(library: &Library, item: Item<'_>) -> Library {
    let mut library = library.clone();
    library.props.clear();
    if let Item::Grip(prop, grip) = item {
        let grips = [grip].into_iter().chain(prop.partner_of(grip)).cloned().collect();
        library.props.push(Arc::new(Prop { grips, ..prop.without_grips() }));
    }
    library
}

pub fn render(args: &args::Render) -> Result<()> {
    let session = files::open(&args.library)?;
    let one = args.item.as_ref().map(|name| lookup::item(&session, name)).transpose()?;
    let library =
        one.map_or_else(|| Library::clone(session.library()), |item| only(session.library(), item));
    let library =
        session.tools().rig_view(&library, lookup::rig(&session, args.rig.as_deref())?.id, None)?;
    let compiled = CompiledLibrary::compile(&library, &session.tools().models, None)?;
    if let (Some(_), Some(error)) = (one, compiled.absent.first()) {
        return Err(error.clone().into());
    }
    compiled.absent.iter().for_each(warn);

    let mut gl =
        Headless::new().map_err(|error| anyhow!("{error}; `gripwright doctor` says more"))?;
    let size = if one.is_some() { [720, 720] } else { [320, 300] };
    let mut cells = Vec::new();
    let mut pages = 0;
    let mut write_page = |cells: &[_]| -> Result<()> {
        pages += 1;
        let page = page_name(&args.output, pages);
        files::write(&session, &page, &png(&sheet(cells))?)?;
        if pages > 1 {
            say(page.display());
        }
        Ok(())
    };
    for item in library.items().filter(|item| one.is_none_or(|one| one.id() == item.id())) {
        if cells.len() >= CELLS_PER_PAGE - 1 {
            write_page(&std::mem::take(&mut cells))?;
        }
        // A linked free pose is the same on both sides.
        let same = matches!(item, Item::Pose(_)) && item.is_linked();
        let wanted =
            |&side: &Side| args.side.map_or(!same || side == Side::Right, |only| only == side);
        for preview in Side::ALL
            .into_iter()
            .filter(wanted)
            .filter_map(|side| compiled.preview(item.id(), side, f32::INFINITY))
        {
            let label = if same {
                item.name().to_string()
            } else {
                format!("{} ({})", item.name(), preview.side)
            };
            let mut framing = Framing::of_preview(&preview);
            if let Item::Grip(_, grip) = item
                && let Some(partner) = grip.partner
                && let Some(partner) =
                    compiled.preview(partner, preview.side.other(), f32::INFINITY)
            {
                framing.add_hand(&partner);
            }
            let (scene, camera) = framing.view(size, Backdrop::default());
            cells.push((label, gl.renderer().draw_to_image(&scene, &camera, size)));
        }
    }
    gl.renderer().take_texture_errors().into_iter().for_each(warn);
    if !cells.is_empty() {
        write_page(&cells)?;
    }
    ensure!(
        pages > 0,
        "{}: there is no such hand to draw; mirror the other side first",
        args.library.display()
    );
    Ok(())
}

/// `sheet.png`, `sheet-2.png` and so on.
fn page_name(first: &Path, page: usize) -> PathBuf {
    if page == 1 {
        return first.into();
    }
    let mut name = first.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{page}"));
    first.with_file_name(name).with_added_extension(first.extension().unwrap_or_default())
}

fn same_file(a: &ModelRef, b: &ModelRef) -> bool {
    let real = |model: &ModelRef| {
        if let ModelRef::File(path) = model { path.canonicalize().ok() } else { None }
    };
    a == b || real(a).is_some_and(|a| Some(a) == real(b))
}
