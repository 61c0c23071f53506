//! Fits each labelled prop with no click, and checks that it is held as a person would.
//! `docs/dev/benchmarks.md` has the options and the figures.

mod examples;
mod judge;
#[path = "../labels.rs"]
#[allow(dead_code, reason = "the aims benchmark uses the rest")]
mod labels;
#[path = "../options.rs"]
#[allow(dead_code, reason = "each benchmark has some options of its own")]
mod options;
#[path = "../grasps/sheet.rs"]
mod sheet;
mod weights;

use std::{collections::BTreeMap, f32::consts::TAU, sync::Arc, time::Instant};

use glam::{Mat4, Quat};
use gripwright_fit::{Category, CollisionMesh, Request};
use gripwright_model::Model;
use gripwright_runtime::Side;
use judge::Verdict;
use labels::{Labelled, random_placement};
use options::{Options, Outcome};
use sheet::Sheet;

const GRASPS_PER_SHEET: usize = 16;

/// Passes and fits: as authored and turned, of the tuning set and then of the held-out one.
#[derive(Default)]
struct Row([(usize, usize); 4]);

fn main() -> Outcome<()> {
    let options = Options::parse()?;
    let fitter = options.fitter()?;

    let mut sheet = options.sheets.as_ref().map(|_| Sheet::new(200)).transpose()?;
    let mut rows: BTreeMap<&str, Row> = BTreeMap::new();
    let mut times_ms = Vec::new();
    let mut failing = Vec::new();
    let mut props = options.props()?;
    props.retain(|prop| !prop.holds.is_empty());
    if options.fit_weights {
        return weights::print(&fitter, &props);
    }
    for (index, prop) in props.iter().enumerate() {
        let model = if options.no_names { without_names(&*prop.load()?) } else { prop.load()? };
        let category = Category::of_name(&prop.name).filter(|_| !options.no_names);
        let mut random = prop.random();
        for turn in 0..=options.turns {
            let placement = if turn == 0 { Mat4::IDENTITY } else { placement(prop, &mut random) };
            let side = if turn % 2 == 0 { Side::Right } else { Side::Left };
            let posed = prop.posed(&model, placement);
            let solid = CollisionMesh::new(&posed.soup())?.with_hints(&posed);
            let start = Instant::now();
            let best = fitter.grasp(&solid, &Request { category, ..Request::new(side) }).ok();
            times_ms.push(start.elapsed().as_secs_f64() * 1e3);

            let verdict = best.and_then(|best| {
                Verdict::of(fitter.hand(), side, &best.grasp, prop, placement.inverse())
            });
            let passes = verdict.is_some_and(|verdict| verdict.passes());
            let result = best.zip(verdict).map_or_else(
                || "cannot be held".to_owned(),
                |(best, verdict)| format!("{}, {verdict}", best.kind),
            );
            println!("{} #{turn}: {result}{}", prop.id, if passes { "" } else { ", FAIL" });
            if turn == 0 && !passes {
                failing.push(prop);
            }
            for name in [&prop.category, "All"] {
                let column = 2 * usize::from(prop.held_out) + usize::from(turn > 0);
                let cell = &mut rows.entry(name).or_default().0[column];
                cell.0 += usize::from(passes);
                cell.1 += 1;
            }
            if let Some(sheet) = sheet.as_mut().filter(|_| turn == 0) {
                sheet.shows_whole_prop = true;
                match best {
                    Some(best) => sheet.add(fitter.hand(), side, &best.grasp, &posed),
                    None => sheet.add_blank(),
                }
            }
        }
        if let Some((sheet, folder)) = sheet.as_mut().zip(options.sheets.as_ref())
            && ((index + 1) % GRASPS_PER_SHEET == 0 || index + 1 == props.len())
        {
            sheet.save(&folder.join(format!("holds-{}.png", index / GRASPS_PER_SHEET)), 3)?;
        }
    }
    print_table(&rows);
    examples::print(&fitter, &failing, &props, !options.no_names)?;
    times_ms.sort_by(f64::total_cmp);
    if let Some(slowest) = times_ms.last() {
        println!("A fit: median {:.0} ms, slowest {slowest:.0} ms", times_ms[times_ms.len() / 2]);
    }
    Ok(())
}

fn without_names(model: &Model) -> Arc<Model> {
    let mut model = model.clone();
    for node in &mut model.nodes {
        node.name.clear();
    }
    for material in &mut model.materials {
        material.name.clear();
    }
    Arc::new(model)
}

/// A prop that stands is turned only about the vertical.
fn placement(prop: &Labelled, random: &mut fastrand::Rng) -> Mat4 {
    let any = random_placement(random);
    let heading = Quat::from_rotation_y(TAU * random.f32());
    if prop.stands { Mat4::from_rotation_translation(heading, any.w_axis.truncate()) } else { any }
}

fn print_table(rows: &BTreeMap<&str, Row>) {
    println!("\n| Props | Tuning, as authored | Turned | Held out, as authored | Turned |");
    println!("|---|---|---|---|---|");
    for (name, Row(cells)) in rows {
        let cells = cells.map(|(passes, fits)| format!("{passes} of {fits}"));
        println!("| {name} | {} |", cells.join(" | "));
    }
}
