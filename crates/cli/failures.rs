//! An export's warnings of what `check` would fail.

use gripwright_authoring::Session;
use gripwright_library::{Item, Rig};

use crate::{check, progress};

pub fn failures(session: &Session, rigs: &[Rig], refits_first: bool) -> Vec<String> {
    let library = session.library();
    let tools = session.tools();
    let unread = check::unreadable_props(session);
    let mut warnings = Vec::new();
    for (prop, error) in library.props.iter().zip(&unread) {
        warnings.extend(
            error
                .as_ref()
                .map(|error| format!("the prop {:?} is exported unchecked: {error}", prop.name)),
        );
    }
    let read = library.props.iter().zip(&unread).filter(|(_, error)| error.is_none());
    let grips: Vec<_> =
        read.flat_map(|(prop, _)| prop.grips.iter().map(move |grip| (&**prop, grip))).collect();
    let lines = progress::map("Checking grips", &grips, |&(prop, grip)| {
        let line = |rig: &Rig| {
            let refits = refits_first || rig.id != library.rig().id;
            let reports = tools.check_as(library, rig, prop, grip, refits);
            let failed = reports.into_iter().find(|report| !report.passes())?;
            let on = if rigs.len() > 1 { format!(" [{}]", rig.name) } else { String::new() };
            Some(check::line(&Item::Grip(prop, grip).name(), &failed) + &on)
        };
        rigs.iter().filter_map(line).collect::<Vec<_>>()
    });
    warnings.extend(lines.into_iter().flatten());
    warnings.extend(tools.models.lost_nodes(library));
    warnings
}
