//! `fit` and `refit`.

use anyhow::{Result, anyhow, bail, ensure};
use gripwright_authoring::{GripError, GripTools, Session, supporting_side};
use gripwright_fit::Request;
use gripwright_library::{Edit, EditError, Grip, Item, Library, Prop, Rig};
use gripwright_runtime::{Id, Side, internal::ControllerKind};

use crate::{
    args,
    author::is_mirror_image,
    check::Row,
    files,
    lookup::{self, listed},
    note, say, warn,
};

pub fn run(args: &args::Fit) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let prop = lookup::prop(&session, args.grip.prop.as_deref().unwrap_or_default())?.clone();
    let rig = lookup::rig(&session, args.rig.as_deref())?.clone();
    let existing = prop.grips.iter().find(|grip| grip.name == args.grip.name);
    let partner = match &args.with {
        Some(name) => Some(partner_named(&prop, name, args)?),
        None => existing.and_then(|grip| prop.partner_of(grip)),
    };
    let side = args.side.unwrap_or(partner.map_or(Side::Right, supporting_side));
    let request = Request {
        at: args.at,
        kind: args.kind,
        flip: args.flip,
        roll: args.roll.unwrap_or_default(),
        ..Request::new(side)
    };
    if let Some(partner) = partner.filter(|partner| !partner.sides.has(side.other())) {
        bail!(
            "{}: its {side} hand goes with the {} hand of {:?}, which has none",
            args.grip,
            side.other(),
            partner.name
        );
    }

    let before = session.library().clone();
    let target = Target { prop: prop.id, existing, partner, rig: rig.id };
    let id = session.change("fit", |tools, library| fit(tools, library, &target, request, args))?;

    files::save_keeping_approved(&mut session, &before, args.force)?;
    let failing = print_figures(&session, &rig, id);
    for support in prop.supports_of(id) {
        if matches!(session.library().item(support.id), Some(Item::Grip(_, now)) if now != support)
        {
            print_figures(&session, &rig, support.id);
        }
    }
    let failed = failing.iter().find(|&&side| args.side.is_none_or(|only| only == side));
    failed.map_or(Ok(()), |side| {
        bail!(
            "{}: no fit of the {side} hand is within the tolerances; the best was saved",
            args.grip
        )
    })
}

/// What `fit` was asked to work on.
struct Target<'a> {
    prop: Id,
    existing: Option<&'a Grip>,
    partner: Option<&'a Grip>,
    rig: Id,
}

/// Adds, refits or grasps again, and gives the grip's id.
fn fit(
    tools: &GripTools,
    library: &mut Library,
    &Target { prop, existing, partner, rig }: &Target<'_>,
    request: Request,
    args: &args::Fit,
) -> Result<Id> {
    let side = request.side;
    let is_further = rig != library.rig().id;
    // Every rig shares which hands a grip has.
    let lacks_other = is_further && existing.is_some_and(|grip| !grip.sides.has(side.other()));
    let only = args.side.or(lacks_other.then_some(side));
    let grasp_again = |library: &mut Library, id| {
        tools.on_rig(library, rig, Some(id), |view| {
            let keeps_other = only.is_none() && !args.force && !tools.has_automatic_mirror_image(view, id)?;
            if keeps_other {
                note(format_args!(
                    "the {} hand of {} was made on its own, and is left as it is; --force replaces it",
                    side.other(),
                    args.grip
                ));
            }
            regrasp(tools, view, id, &request, only.or(keeps_other.then_some(side)))
        })
    };
    let id = match (existing, partner) {
        (Some(grip), Some(partner)) if grip.partner != Some(partner.id) => {
            ensure!(
                !is_further,
                "{}: every rig shares which grip it goes with; give --with once without --rig",
                args.grip
            );
            tools.pair(library, grip.id, partner.id)?;
            grasp_again(library, grip.id)?;
            grip.id
        }
        (Some(grip), _)
            if request == Request::new(side)
                && args.side.is_none_or(|side| grip.sides.has(side)) =>
        {
            let refit = |view: &mut Library| tools.refit(view, grip.id, args.side, [false; 5]);
            if !tools.on_rig(library, rig, Some(grip.id), refit)? && !is_further {
                note(format_args!("{} is left as it is", args.grip));
            }
            grip.id
        }
        (Some(grip), _) => grasp_again(library, grip.id).map(|()| grip.id)?,
        (None, Some(partner)) => {
            let id = tools.add_support(
                library,
                partner.id,
                &args.grip.name,
                &request,
                args.side.is_none(),
            )?;
            if is_further {
                grasp_again(library, id)?;
            }
            id
        }
        (None, None) => {
            tools.on_rig(library, rig, Some(prop), |view| add(tools, view, prop, &request, args))?
        }
    };
    if is_further {
        tools.keep_version(library, rig, id, args.side)?;
    }
    Ok(id)
}

/// `name` is GRIP or PROP/GRIP.
fn partner_named<'a>(prop: &'a Prop, name: &str, args: &args::Fit) -> Result<&'a Grip> {
    let is_named =
        |grip: &&Grip| grip.name == name || Item::Grip(prop, grip).name().to_string() == name;
    let partner = prop.grips.iter().find(is_named).ok_or_else(|| {
        let known = listed(prop.grips.iter().map(|grip| grip.name.clone()));
        anyhow!(
            "{}: the prop {:?} has no grip called {name:?}; it holds {known}",
            args.library.display(),
            prop.name
        )
    })?;
    ensure!(
        partner.name != args.grip.name && !partner.grab_settings.supports,
        "{}: {}",
        args.grip,
        EditError::BadPartner
    );
    Ok(partner)
}

fn add(
    tools: &GripTools,
    library: &mut Library,
    prop: Id,
    request: &Request,
    args: &args::Fit,
) -> Result<Id, GripError> {
    let name = &args.grip.name;
    let Some(side) = args.side else { return tools.add_grip(library, prop, name, request) };
    let owner = library.prop(prop).ok_or(EditError::Missing(prop))?;
    let placed = tools.grasp(library, owner, None, request)?;
    let added = library.apply(Edit::AddGrip { prop, name: name.clone(), side, placed })?;
    let id = added.ok_or(EditError::Missing(prop))?;
    tools.find_aims(library, id)?;
    Ok(id)
}

/// A new grasp for one side, or else for both.
fn regrasp(
    tools: &GripTools,
    library: &mut Library,
    id: Id,
    request: &Request,
    only: Option<Side>,
) -> Result<(), GripError> {
    let before = library.clone();
    let Some(item @ Item::Grip(prop, grip)) = before.item(id) else {
        return Err(EditError::Missing(id).into());
    };
    let side = request.side;
    let placed = tools.grasp(library, prop, Some(grip), request)?;
    tools.follow_plane(library, id)?;
    if only.is_some() && is_mirror_image(item, side) {
        library.apply(Edit::Detach(id))?;
    }
    tools.set_grasp(library, id, side, placed)?;
    let has_other = prop.partner_of(grip).is_none_or(|partner| partner.sides.has(side));
    if only.is_none() && has_other {
        tools.mirror_fitted(library, id, side)
    } else {
        tools.refit_mirror_image(library, id, side).map(drop)
    }
}

/// Prints each side's line of `check`, and gives the sides that fail.
fn print_figures(session: &Session, rig: &Rig, id: Id) -> Vec<Side> {
    let Some(Item::Grip(prop, grip)) = session.library().item(id) else { return Vec::new() };
    let rows =
        Row::of(session.tools(), session.library(), rig, (prop, grip), ControllerKind::default());
    for row in &rows {
        say(row.line());
    }
    rows.iter().filter(|row| !row.report.passes()).map(|row| row.report.side).collect()
}

pub fn refit(args: &args::Refit) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let rig = lookup::rig(&session, args.rig.as_deref())?.clone();
    let before = session.library().clone();
    let needs_refit = |session: &Session, id| {
        let library = session.library();
        let Some(Item::Grip(prop, grip)) = library.item(id) else { return false };
        !grip.approved
            && !session
                .tools()
                .check(library, &rig, prop, grip)
                .iter()
                .all(|report| report.passes())
    };
    let mut unfitted = 0;
    for (_, grip) in before.grips() {
        if !needs_refit(&session, grip.id) {
            continue;
        }
        let refitted = session.change("refit", |tools, library| {
            let refit = |view: &mut Library| tools.refit(view, grip.id, None, [false; 5]);
            anyhow::Ok(tools.on_rig(library, rig.id, Some(grip.id), refit)?)
        });
        match refitted {
            Ok(_) => drop(print_figures(&session, &rig, grip.id)),
            Err(error) => warn(error),
        }
        unfitted += usize::from(needs_refit(&session, grip.id));
    }
    if *session.library() != before {
        files::save(&mut session)?;
    }
    ensure!(
        unfitted == 0,
        "{}: {unfitted} of its grips could not be refitted",
        args.library.display()
    );
    Ok(())
}
