//! What the outliner lists. A library can hold thousands, so only those in view are made into rows.

use gripwright_library::{FreePose, Grip, InputRole, Item, Library, Prop, Rig, VersionState};
use gripwright_runtime::{Id, Side};

use crate::{
    context::editor_context::EditorContext,
    grips::inspector::role_name,
    outliner::{
        row::Row,
        state::{Filter, Outliner, Tab},
    },
    ui::theme,
};

#[derive(Clone, Copy)]
pub enum Listed<'a> {
    Prop(&'a Prop),
    Grip(&'a Prop, &'a Grip),
    Pose(&'a FreePose),
    Rig(&'a Rig),
}

/// All of the open tab that its search and its filter let through.
pub fn listed<'a>(
    cx: &EditorContext,
    outliner: &Outliner,
    library: &'a Library,
) -> Vec<Listed<'a>> {
    let search = outliner.search.to_lowercase();
    let filter = outliner.filter;
    let found = |name: &str| search.is_empty() || name.to_lowercase().contains(&search);
    let wanted = |grip: &&Grip| match filter {
        Filter::All => true,
        Filter::Missing => lacking(grip).is_some(),
        Filter::Failing => cx.checks().failure(grip).is_some(),
        Filter::Approved => grip.approved,
        Filter::Corrected => versions(cx, grip).next().is_some(),
        Filter::Outdated => versions(cx, grip).any(|state| state == VersionState::Outdated),
    };
    let of_prop = |prop: &'a Prop| {
        let is_found = found(&prop.name);
        let grips = prop.grips.iter().filter(wanted);
        let mut grips = grips.filter(move |grip| is_found || found(&grip.name)).peekable();
        let is_bare = prop.grips.is_empty() && matches!(filter, Filter::All | Filter::Missing);
        let prop_row =
            (grips.peek().is_some() || (is_bare && is_found)).then_some(Listed::Prop(prop));
        prop_row.into_iter().chain(grips.map(move |grip| Listed::Grip(prop, grip)))
    };
    match outliner.tab {
        Tab::Props => library.props.iter().flat_map(|prop| of_prop(prop)).collect(),
        Tab::Poses => library
            .poses
            .iter()
            .filter(|pose| found(&pose.name))
            .map(|pose| Listed::Pose(pose))
            .collect(),
        Tab::Hands => library.rigs.iter().filter(|rig| found(&rig.name)).map(Listed::Rig).collect(),
    }
}

/// The state of a grip's corrections for the shown rig, or for every rig while the first is shown.
fn versions<'a>(
    cx: &EditorContext,
    grip: &'a Grip,
) -> impl Iterator<Item = VersionState> + use<'a> {
    let shown = cx.session.further_rig().map(|rig| rig.id);
    let rigs = grip.versions.iter().map(|version| version.rig);
    rigs.filter(move |&rig| shown.is_none_or(|shown| shown == rig))
        .map(|rig| grip.version_state(rig))
}

fn lacking(grip: &Grip) -> Option<Side> {
    Side::ALL.into_iter().find(|&side| !grip.sides.has(side))
}

impl Listed<'_> {
    pub fn id(self) -> Id {
        match self {
            Self::Prop(prop) => prop.id,
            Self::Grip(_, grip) => grip.id,
            Self::Pose(pose) => pose.id,
            Self::Rig(rig) => rig.id,
        }
    }

    pub fn row(self, cx: &EditorContext) -> Row {
        let library = cx.library();
        match self {
            Self::Prop(prop) => prop_row(cx, prop),
            Self::Grip(prop, grip) => grip_row(cx, prop, grip),
            Self::Pose(pose) => {
                let roles = InputRole::ALL.into_iter();
                let roles = roles.filter(|&role| library.input[role as usize] == pose.id);
                let detail = roles.map(role_name).collect::<Vec<_>>().join(", ");
                Row::new(pose.id, &pose.name, (detail, theme::TEXT_DIM))
            }
            Self::Rig(rig) if rig.id == library.rig().id => {
                Row::new(rig.id, &rig.name, ("source of the grips".into(), theme::GOOD))
            }
            Self::Rig(rig) => {
                let detail = match library
                    .grips()
                    .filter(|(_, grip)| grip.version(rig.id).is_some())
                    .count()
                {
                    0 => "automatic refits".into(),
                    count => format!("automatic refits, {count} corrected"),
                };
                Row::new(rig.id, &rig.name, (detail, theme::TEXT_DIM))
            }
        }
    }
}

fn prop_row(cx: &EditorContext, prop: &Prop) -> Row {
    let is_unread = cx.compiled().is_some_and(|compiled| compiled.prop_model(prop.id).is_none());
    let detail = match (is_unread, prop.grips.len()) {
        (true, _) => ("model not read".into(), theme::BAD),
        (_, 0) => ("no grip".into(), theme::CAUTION),
        _ => (String::new(), theme::TEXT_DIM),
    };
    Row::new(prop.id, &prop.name, detail)
}

fn grip_row(cx: &EditorContext, prop: &Prop, grip: &Grip) -> Row {
    let is_outdated = versions(cx, grip).any(|state| state == VersionState::Outdated);
    let detail = if let Some(failure) = cx.checks().failure(grip) {
        let version = cx.version_state(grip).map(|state| format!("{}, ", state.name()));
        (format!("{}{failure}", version.unwrap_or_default()), theme::BAD)
    } else if let Some(state) = cx.version_state(grip) {
        match state {
            VersionState::Automatic => ("automatic".into(), theme::TEXT_DIM),
            VersionState::Corrected => ("corrected".into(), theme::GOOD),
            VersionState::Outdated => ("older than its source".into(), theme::CAUTION),
        }
    } else if let Some(side) = lacking(grip) {
        (format!("no {side} hand"), theme::CAUTION)
    } else if is_outdated {
        ("has an outdated version".into(), theme::CAUTION)
    } else if grip.approved {
        ("approved".into(), theme::GOOD)
    } else if let Some(partner) = prop.partner_of(grip) {
        (format!("with {}", partner.name), theme::TEXT_DIM)
    } else {
        (if grip.sides.is_linked() { "mirrored" } else { "detached" }.into(), theme::TEXT_DIM)
    };
    Row {
        full_name: Item::Grip(prop, grip).name().to_string(),
        indented: true,
        ..Row::new(grip.id, &grip.name, detail)
    }
}
