//! `check`: whether every grip still fits, and every behaviour can play.

use anyhow::{Result, ensure};
use gripwright_authoring::{
    AimMetrics, Diagnostic, DiagnosticTarget, GripTools, Report, ResolveError, Session, diagnostics,
};
use gripwright_library::{Grip, Item, ItemName, Library, Prop, Rig, VersionState};
use gripwright_runtime::{Finger, Side, internal::ControllerKind};
use serde_json::{Value, json};

use crate::{args, files, progress, say, warn};

pub fn run(args: &args::Check) -> Result<()> {
    let session = files::open(&args.library)?;
    let library = session.library();
    let tools = session.tools();
    let hands: Vec<_> =
        library.rigs.iter().flat_map(|rig| Side::ALL.map(|side| (rig, side))).collect();
    let hands =
        progress::map("Reading hands", &hands, |&(rig, side)| tools.check_hand(rig, side).err());
    let mut broken: Vec<String> = hands
        .into_iter()
        .chain(unreadable_props(&session))
        .flatten()
        .map(|error| error.to_string())
        .collect();
    broken.dedup();
    broken.extend(tools.models.lost_nodes(library));

    // A grip is checked on all rigs in turn, while its prop is prepared.
    let by_grip = progress::map("Checking grips", &library.grips().collect::<Vec<_>>(), |&grip| {
        library
            .rigs
            .iter()
            .map(|rig| Row::of(tools, library, rig, grip, args.controller))
            .collect::<Vec<_>>()
    });
    let rows: Vec<&Row<'_>> = (0..library.rigs.len())
        .flat_map(|rig| by_grip.iter().flat_map(move |rows| &rows[rig]))
        .collect();
    let failures = rows.iter().filter(|row| !row.report.passes()).count();
    let diagnostics = diagnostics(library, &tools.models);
    let ok = failures == 0 && broken.is_empty() && diagnostics.is_empty();

    if args.json {
        let grips: Value = rows.iter().map(|row| row.record()).collect();
        let problems: Value = diagnostics.iter().map(problem).collect();
        let report = json!({ "ok": ok, "grips": grips, "broken": broken, "problems": problems });
        say(format_args!("{report:#}"));
    } else {
        for row in &rows {
            let on =
                if library.rigs.len() > 1 { format!(" [{}]", row.rig.name) } else { String::new() };
            say(format_args!("{}{on}", row.line()));
        }
        for cause in &broken {
            say(format_args!("FAIL {cause}"));
        }
        for diagnostic in &diagnostics {
            say(format_args!("FAIL {diagnostic}"));
        }
    }
    for prop in library.props.iter().filter(|prop| prop.grips.is_empty()) {
        warn(format_args!("the prop {:?} has no grip", prop.name));
    }
    let unaimed = |row: &&Row<'_>| row.aim.is_some_and(|aim| !aim.is_set) && !row.has_authored_aim;
    if rows.iter().any(unaimed) {
        warn(
            "some props will not point where the controller does; `gripwright aim` finds their aims",
        );
    }
    for conflict in &library.conflicts {
        warn(format_args!("in a merge, {conflict}"));
    }
    if !library.missing_files().is_empty() {
        warn("if files have moved, `gripwright relink` finds them");
    }
    let further = match diagnostics.len() {
        0 => String::new(),
        1 => "; the behaviours and characters have 1 problem".into(),
        count => format!("; the behaviours and characters have {count} problems"),
    };
    ensure!(
        ok,
        "{}: {failures} of {} hands fail, and {} references are broken{further}",
        args.library.display(),
        rows.len(),
        broken.len()
    );
    Ok(())
}

/// For each prop, why it cannot be held.
pub fn unreadable_props(session: &Session) -> Vec<Option<ResolveError>> {
    let tools = session.tools();
    progress::map("Reading props", &session.library().props, |prop| tools.check_prop(prop).err())
}

/// One side of one grip on one rig.
pub struct Row<'a> {
    rig: &'a Rig,
    name: ItemName,
    pub report: Report,
    aim: Option<AimMetrics>,
    has_authored_aim: bool,
    /// The first rig has the source.
    version: Option<VersionState>,
}

impl<'a> Row<'a> {
    pub fn of(
        tools: &GripTools,
        library: &Library,
        rig: &'a Rig,
        (prop, grip): (&Prop, &Grip),
        controller: ControllerKind,
    ) -> Vec<Self> {
        let is_further = rig.id != library.rig().id;
        let aims = tools.check_aims(library, rig, prop, grip, controller);
        let row = |report: Report| Self {
            rig,
            name: Item::Grip(prop, grip).name(),
            aim: aims[report.side as usize],
            has_authored_aim: grip.aims.is_authored,
            version: is_further.then(|| grip.version_state(rig.id)),
            report,
        };
        tools.check(library, rig, prop, grip).into_iter().map(row).collect()
    }

    pub fn line(&self) -> String {
        let aim = self.aim.map(|aim| format!("; {aim}")).unwrap_or_default();
        let version = match self.version {
            Some(VersionState::Corrected) => "; corrected for this rig",
            Some(VersionState::Outdated) => {
                "; corrected for this rig, and older than its source grip"
            }
            _ => "",
        };
        format!("{}{aim}{version}", line(&self.name, &self.report))
    }

    fn record(&self) -> Value {
        let mut record = record(&self.rig.name, &self.name, &self.report);
        record["version"] = self.version.map_or("source", VersionState::name).into();
        record["aim"] = self.aim.map_or(Value::Null, |aim| {
            json!({ "set": aim.is_set, "controller": aim.controller.name(), "turn_deg": hundredths(aim.turn_deg) })
        });
        record
    }
}

fn hundredths(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0 + 0.0
}

/// One side of one grip, for people.
pub fn line(name: &ItemName, report: &Report) -> String {
    let detail = match &report.outcome {
        Err(error) => error.to_string(),
        Ok(metrics) => {
            let gaps = Finger::ALL
                .iter()
                .zip(metrics.fingers_mm)
                .filter_map(|(f, gap)| Some(format!("{} {:.1}", f.name(), gap?)));
            let summary = format!(
                "penetration {:.1} mm; gaps in mm: {}",
                metrics.sunk_mm,
                gaps.collect::<Vec<_>>().join(", ")
            );
            let faults = metrics.faults.iter().map(ToString::to_string);
            let overlap = metrics.overlap_mm.map(|mm| format!("{mm:.1} mm into the other hand"));
            faults
                .chain([summary])
                .chain(overlap)
                .chain(metrics.notes())
                .collect::<Vec<_>>()
                .join("; ")
        }
    };
    format!("{} {name} {}: {detail}", if report.passes() { "ok  " } else { "FAIL" }, report.side)
}

fn problem(Diagnostic { kind, name, node, line, text, .. }: &Diagnostic) -> Value {
    let (kind, name) = match kind {
        DiagnosticTarget::Behavior => ("behavior", json!(name)),
        DiagnosticTarget::Character => ("character", json!(name)),
        DiagnosticTarget::Pointing => ("pointing", json!(true)),
    };
    json!({ kind: name, "node": node, "line": line, "message": text })
}

fn record(rig: &str, name: &ItemName, report: &Report) -> Value {
    let mut record = json!({ "grip": name.to_string(), "side": report.side.name(), "rig": rig, "ok": report.passes() });
    match &report.outcome {
        Err(error) => record["faults"] = json!([error.to_string()]),
        Ok(metrics) => {
            record["penetration_mm"] = hundredths(metrics.sunk_mm).into();
            record["hands_overlap_mm"] = metrics.overlap_mm.map(hundredths).into();
            record["gaps_mm"] = Finger::ALL
                .iter()
                .zip(metrics.fingers_mm)
                .map(|(f, gap)| (f.name(), gap.map(hundredths)))
                .collect();
            record["opposed"] = metrics.opposed.into();
            record["past_limits"] = metrics.strained.iter().map(|joint| joint.name()).collect();
            record["crossed"] =
                metrics.crossed.iter().map(|(a, b)| vec![a.name(), b.name()]).collect();
            record["faults"] = metrics.faults.iter().map(ToString::to_string).collect();
        }
    }
    record
}
