//! Random clicks on every corpus prop, judged apart from the solver. `docs/dev/benchmarks.md` has the
//! options and the figures.

mod corpus;
mod judge;
mod scaling;
mod sheet;

use std::path::PathBuf;
use std::time::Instant;

use glam::Vec3;
use gripwright_fit::{CollisionMesh, Fitter, Grasp, Request};
use gripwright_model::{Posed, Soup};
use gripwright_runtime::Side;

use corpus::Outcome;
use judge::{Mesh, Verdict, judge};
use sheet::Sheet;

struct Options {
    /// For each prop, rig and side. With none, each prop is fitted once without a click.
    clicks: u64,
    seed: u64,
    rigs: Vec<usize>,
    /// Only props whose file name has one of these in it.
    only: Vec<String>,
    sheets: Option<PathBuf>,
    baseline: bool,
    scaling: bool,
}

impl Options {
    fn parse() -> Outcome<Self> {
        let rigs = (0..=corpus::RIGS.len()).collect();
        let mut options = Self {
            clicks: 2,
            seed: 1,
            rigs,
            only: Vec::new(),
            sheets: None,
            baseline: true,
            scaling: false,
        };
        let mut arguments = std::env::args().skip(1);
        while let Some(name) = arguments.next() {
            let mut value = || arguments.next().ok_or_else(|| format!("{name} needs a value"));
            match name.as_str() {
                "--clicks" => options.clicks = value()?.parse()?,
                "--seed" => options.seed = value()?.parse()?,
                "--rigs" => {
                    options.rigs = value()?.split(',').map(str::parse).collect::<Result<_, _>>()?
                }
                "--only" => options.only = value()?.split(',').map(str::to_owned).collect(),
                "--sheets" => options.sheets = Some(value()?.into()),
                "--no-baseline" => options.baseline = false,
                "--scaling" => options.scaling = true,
                "--bench" => {}
                _ => return Err(format!("unknown option {name}").into()),
            }
        }
        Ok(options)
    }
}

struct Prop {
    name: &'static str,
    posed: Posed,
    soup: Soup,
    solid: CollisionMesh,
    mesh: Mesh,
}

#[derive(Default)]
struct Tally {
    /// A click that was refused has none, and counts as a failure.
    verdicts: Vec<Option<Verdict>>,
    /// The plain method from a rough placement, and from the solver's own palm.
    baselines: [Vec<Option<Verdict>>; 2],
    click_times: Vec<f64>,
    live_times: Vec<f64>,
}

/// A job's result, and the milliseconds that it took.
fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (job(), start.elapsed().as_secs_f64() * 1e3)
}

fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((share * sorted.len() as f64) as usize).copied().unwrap_or(f64::NAN)
}

fn main() -> Outcome<()> {
    let options = Options::parse()?;
    let ours = corpus::asset("hand-right.glb");
    if options.scaling {
        return scaling::run(&Fitter::new(corpus::hand(&ours)?));
    }
    let folder = corpus::folder()?;
    let mut props = Vec::new();
    for (name, size) in corpus::PROPS {
        if options.only.is_empty() || options.only.iter().any(|part| name.contains(part)) {
            let path = folder.join("props").join(name);
            let posed = corpus::prop(&path, size)?;
            let soup = posed.soup();
            props.push(Prop {
                name,
                solid: CollisionMesh::new(&soup)?,
                mesh: Mesh::new(&soup),
                posed,
                soup,
            });
        }
    }
    let mut tallies = Vec::new();
    for &rig in &options.rigs {
        let name = rig.checked_sub(1).and_then(|rig| corpus::RIGS.get(rig));
        let hand =
            corpus::hand(&name.map_or(ours.clone(), |name| folder.join("hands").join(name)))?;
        tallies.push((
            name.copied().unwrap_or("ours"),
            run_rig(&options, rig, &Fitter::new(hand), &props)?,
        ));
    }
    println!(
        "\n| Rig | Clicks | Pass | Refused | Within 2 mm | Opposed | Plain | Plain, our palm | Click, median ms | p95 | Live, median ms | p95 |"
    );
    println!("|{}", "---|".repeat(12));
    for (name, tally) in &tallies {
        print_row(name, &[tally]);
    }
    print_row("all", &tallies.iter().map(|(_, tally)| tally).collect::<Vec<_>>());
    Ok(())
}

fn run_rig(options: &Options, rig: usize, fitter: &Fitter, props: &[Prop]) -> Outcome<Tally> {
    const ON_A_SHEET: usize = 32;
    let mut sheet = options
        .sheets
        .as_ref()
        .map(|folder| Outcome::Ok((folder, Sheet::new(165)?)))
        .transpose()?;
    let mut requests = Vec::new();
    for prop in props {
        let name = prop.name.bytes().map(u64::from).sum::<u64>();
        let mut random = fastrand::Rng::with_seed(options.seed << 32 | (rig as u64) << 16 | name);
        for side in (0..options.clicks).flat_map(|_| Side::ALL) {
            requests.push((
                prop,
                Request {
                    at: Some(corpus::random_click(&prop.soup, &mut random)),
                    ..Request::new(side)
                },
            ));
        }
        requests.extend((options.clicks == 0).then_some((prop, Request::new(Side::Right))));
    }
    let mut tally = Tally::default();
    for (page, requests) in requests.chunks(ON_A_SHEET).enumerate() {
        for (place, (prop, request)) in requests.iter().enumerate() {
            print!("{rig}-{page} #{place} {} {}: ", prop.name, request.side);
            match (click(options, fitter, prop, request, &mut tally), &mut sheet) {
                (Some(grasp), Some((_, sheet))) => {
                    sheet.add(fitter.hand(), request.side, &grasp, &prop.posed)
                }
                (None, Some((_, sheet))) => sheet.add_blank(),
                (_, None) => {}
            }
        }
        if let Some((folder, sheet)) = &mut sheet {
            std::fs::create_dir_all(&folder)?;
            sheet.save(&folder.join(format!("{rig}-{page}.png")), 4)?;
        }
    }
    Ok(tally)
}

fn click(
    options: &Options,
    fitter: &Fitter,
    prop: &Prop,
    request: &Request,
    tally: &mut Tally,
) -> Option<Grasp> {
    let hand = fitter.hand();
    let side = request.side;
    let verdict = |grasp: &Grasp| {
        judge(hand, &hand.posed(side, &grasp.shape.pose(), grasp.prop_from_palm), &prop.mesh)
    };

    let (best, time) = timed(|| fitter.grasp(&prop.solid, request));
    tally.click_times.push(time);
    if options.baseline {
        let palms = [
            fitter.rough_placement(&prop.solid, request),
            best.as_ref().ok().map(|best| best.grasp),
        ];
        for (verdicts, palm) in tally.baselines.iter_mut().zip(palms) {
            verdicts.push(
                palm.map(|palm| verdict(&fitter.close_until_contact(&prop.solid, side, &palm))),
            );
        }
    }
    let Ok(best) = best.inspect_err(|error| println!("{time:.0} ms, FAIL: {error}")) else {
        tally.verdicts.push(None);
        return None;
    };
    let own = verdict(&best.grasp);
    let touching = own.touching.map(|touching| if touching { "+" } else { "-" }).concat();
    let mark = if own.shallow() && own.grips() { "" } else { ", FAIL" };
    println!(
        "{time:.0} ms, {}, {:.1} mm deep, {touching}, opposed {}{mark}",
        best.kind,
        own.depth * 1e3,
        own.opposed
    );
    tally.verdicts.push(Some(own));

    // An author drags the hand 3 mm a step across the prop.
    let mut dragged = best.grasp;
    for _ in 0..4 {
        dragged.prop_from_palm.position +=
            dragged.prop_from_palm.rotation * Vec3::new(0.0026, 0.0005, 0.0014);
        let (fitted, time) = timed(|| fitter.fit_fingers(&prop.solid, side, &dragged, [true; 5]));
        dragged = fitted;
        tally.live_times.push(time);
    }
    Some(best.grasp)
}

fn print_row(name: &str, tallies: &[&Tally]) {
    let ours: Vec<_> = tallies.iter().flat_map(|tally| &tally.verdicts).collect();
    let plain =
        |palm: usize| tallies.iter().flat_map(|tally| &tally.baselines[palm]).collect::<Vec<_>>();
    let share = |verdicts: &[&Option<Verdict>], test: fn(&Verdict) -> bool| {
        let count = verdicts.iter().filter(|verdict| verdict.as_ref().is_some_and(test)).count();
        format!("{:.1}%", 100.0 * count as f64 / verdicts.len() as f64)
    };
    let passes = |verdict: &Verdict| verdict.shallow() && verdict.grips();
    let spread = |times: fn(&Tally) -> &[f64]| {
        let times: Vec<f64> = tallies.iter().flat_map(|tally| times(tally)).copied().collect();
        format!("{:.1} | {:.1}", quantile(&times, 0.5), quantile(&times, 0.95))
    };
    let cells = [
        ours.len().to_string(),
        share(&ours, passes),
        ours.iter().filter(|verdict| verdict.is_none()).count().to_string(),
        share(&ours, Verdict::shallow),
        share(&ours, Verdict::grips),
        share(&plain(0), passes),
        share(&plain(1), passes),
        spread(|tally| &tally.click_times),
        spread(|tally| &tally.live_times),
    ];
    println!("| {name} | {} |", cells.join(" | "));
}
