//! Fits each labelled prop with no click, and checks its aim. `docs/dev/benchmarks.md` has the options
//! and the figures.

#[path = "../labels.rs"]
#[allow(dead_code, reason = "the holds benchmark uses the rest")]
mod labels;
#[path = "../options.rs"]
#[allow(dead_code, reason = "each benchmark has some options of its own")]
mod options;
mod sheet;
mod trial;

use std::{collections::BTreeMap, time::Instant};

use glam::Mat4;
use gripwright_fit::CollisionMesh;
use gripwright_runtime::Side;
use labels::{Expected, Labelled, random_placement};
use options::{Options, Outcome};
use sheet::Sheet;
use trial::Trial;

/// An aim that is further off than this is wrong, and not merely imprecise.
const WRONG_DEGREES: f32 = 5.0;

/// The trials of one row of the table.
#[derive(Default)]
struct Tally {
    count: usize,
    within_a_degree: usize,
    right: usize,
    wrong: usize,
    on_trigger: usize,
    turns_degrees: Vec<f64>,
}

impl Tally {
    fn add(&mut self, prop: &Labelled, trial: Option<&Trial>) {
        self.count += 1;
        let Some(trial) = trial else { return };
        let is_right = trial.is_right(prop, WRONG_DEGREES);
        self.within_a_degree += usize::from(trial.is_right(prop, 1.0));
        self.right += usize::from(is_right);
        self.wrong += usize::from(trial.has_aim && !is_right);
        self.on_trigger += usize::from(prop.is_gun() && trial.is_on_trigger());
        self.turns_degrees.extend(trial.has_aim.then_some(f64::from(trial.turn_degrees)));
    }
}

fn main() -> Outcome<()> {
    let options = Options::parse()?;
    let fitter = options.fitter()?;

    let mut sheet = options.sheet.as_ref().map(|_| Sheet::new()).transpose()?;
    let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
    let mut times = [Vec::new(), Vec::new()];
    for prop in &options.props()? {
        let model = prop.load()?;
        let mut random = prop.random();
        for turn in 0..=options.turns {
            let placement = if turn == 0 { Mat4::IDENTITY } else { random_placement(&mut random) };
            let side = if turn % 2 == 0 { Side::Right } else { Side::Left };
            let posed = prop.posed(&model, placement);
            let soup = posed.soup();

            let trial = Trial::run(&fitter, side, prop, &CollisionMesh::new(&soup)?, placement);
            tallies.entry(row(prop, turn)).or_default().add(prop, trial.as_ref());
            let Some(trial) = trial else {
                println!("{} #{turn}: cannot be held", prop.id);
                continue;
            };
            let passes = trial.passes(prop);
            println!("{} #{turn}: {trial}{}", prop.id, if passes { "" } else { ", FAIL" });
            let unread = CollisionMesh::new(&soup)?;
            for times in &mut times {
                let start = Instant::now();
                std::hint::black_box(fitter.find_aim(&unread, side, &trial.best.grasp));
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
            let is_drawn = turn == 0 && (trial.has_aim || prop.expected != Expected::NoAim);
            if let Some(sheet) = sheet.as_mut().filter(|_| is_drawn) {
                let grasp = trial.best.grasp;
                let hand = fitter.hand().posed(side, &grasp.shape.pose(), grasp.prop_from_palm);
                let palm = grasp.prop_from_palm.position;
                let prop_from_aim = Mat4::from_rotation_translation(trial.prop_from_aim, palm);
                sheet.add(prop_from_aim.inverse(), [&hand, &posed]);
            }
        }
    }
    print_table(&tallies);
    for (name, times) in ["First", "Later"].into_iter().zip(times) {
        let [median, p95] = [0.5, 0.95].map(|share| quantile(&times, share));
        println!("{name} find_aim: median {median:.2} ms, p95 {p95:.2} ms");
    }
    sheet.zip(options.sheet).map_or(Ok(()), |(sheet, path)| sheet.save(&path))
}

fn row(prop: &Labelled, turn: u64) -> [&'static str; 3] {
    let group = match prop.expected {
        _ if prop.is_gun() => "Guns",
        Expected::Points(_) | Expected::Shines(_) => "Torches, spray cans",
        Expected::Level => "Vessels",
        Expected::NoAim => "With no aim",
    };
    let set = if prop.held_out { "held out" } else { "tuning" };
    [group, set, if turn == 0 { "authored" } else { "turned" }]
}

fn print_table(tallies: &BTreeMap<[&str; 3], Tally>) {
    println!(
        "\n| Props | Set | Placed | Fits | To 1° | To 5° | Wrong | On trigger | Median turn |"
    );
    println!("|{}", "---|".repeat(9));
    for (row, tally) in tallies {
        let counts =
            [tally.count, tally.within_a_degree, tally.right, tally.wrong, tally.on_trigger];
        let counts = counts.map(|count| count.to_string()).join(" | ");
        let turn = quantile(&tally.turns_degrees, 0.5);
        println!("| {} | {counts} | {turn:.0}° |", row.join(" | "));
    }
}

fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((share * sorted.len() as f64) as usize).copied().unwrap_or(f64::NAN)
}
