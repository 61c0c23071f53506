//! `aim`: which way each prop points.

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use gripwright_authoring::{Session, can_aim};
use gripwright_library::{Aims, Edit, EditError, GripEdit, Item, ItemName};
use gripwright_runtime::{
    Id, Side,
    internal::{AimAxes, ControllerKind},
};

use crate::{args, files, lookup, note, say, warn};

pub fn run(args: &args::Aim) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let before = session.library().clone();
    let (changed, failures) = match &args.grip {
        Some(name) => (vec![aim_one(&mut session, name, args)?], 0),
        None => aim_all(&mut session),
    };
    if *session.library() == before {
        note("No aim has changed.");
    } else {
        files::save(&mut session)?;
    }
    for id in changed {
        print_aims(&session, id);
    }
    ensure!(failures == 0, "{}: {failures} of its grips could not be read", args.library.display());
    Ok(())
}

/// Gives the grips that changed, and how many failed.
fn aim_all(session: &mut Session) -> (Vec<Id>, usize) {
    let ids: Vec<Id> = session.library().grips().map(|(_, grip)| grip.id).collect();
    let mut changed = Vec::new();
    let mut failures = 0;
    for id in ids {
        match session
            .change("find aims", |tools, library| anyhow::Ok(tools.find_aims(library, id)?))
        {
            Ok(true) => changed.push(id),
            Ok(false) => {}
            Err(error) => {
                warn(error);
                failures += 1;
            }
        }
    }
    (changed, failures)
}

fn aim_one(session: &mut Session, name: &ItemName, args: &args::Aim) -> Result<Id> {
    let (prop, grip) = lookup::grip(session, name)?;
    let id = grip.id;
    let mut aims = Aims { is_authored: true, ..Aims::default() };
    if let Some(forward) = args.forward {
        ensure!(
            can_aim(prop, grip),
            "{name}: no controller carries a prop that is fixed, or by a supporting grip, so it has no aim"
        );
        let aim = AimAxes::new(forward, args.up.unwrap_or(Vec3::Y))
            .context("--forward and --up must have a length, and not be parallel; --up is 0,1,0 unless it is given")?;
        let side = args.side.unwrap_or(Item::Grip(prop, grip).side_or_other(Side::Right));
        ensure!(grip.sides.has(side), "{name}: {}", EditError::NoHand(side));
        aims.sides[side as usize] = Some(aim);
        aims.sides[side.other() as usize] = match (args.side, grip.plane) {
            (Some(_), _) => grip.aims.get(side.other()),
            (None, Some(plane)) => Some(aim.mirrored(plane.normal)),
            (None, None) => Some(aim),
        };
    } else if let Some(side) = args.side.filter(|_| args.clear) {
        aims.sides[side.other() as usize] = grip.aims.get(side.other());
    } else if !args.clear {
        session.change("aim", |tools, library| anyhow::Ok(tools.find_aims_again(library, id)?))?;
        return Ok(id);
    }
    session.run(Edit::Grip(id, GripEdit::Aims(aims)).into())?;
    Ok(id)
}

fn print_aims(session: &Session, id: Id) {
    let library = session.library();
    let Some(item @ Item::Grip(prop, grip)) = library.item(id) else { return };
    for side in Side::ALL.into_iter().filter(|&side| grip.sides.has(side)) {
        let Some(AimAxes { forward, up }) = grip.aims.get(side) else {
            say(format_args!("{} {side}: no aim", item.name()));
            continue;
        };
        let controller = ControllerKind::default();
        let metrics =
            session.tools().aim_metrics(library, library.rig(), (prop, grip), side, controller);
        let metrics = metrics.map(|metrics| format!("; {metrics}")).unwrap_or_default();
        say(format_args!("{} {side}: forward {forward:.3}, up {up:.3}{metrics}", item.name()));
    }
}
