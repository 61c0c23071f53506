//! How many failing props an approved grip on another prop of their pack and category corrects, and
//! how many others it spoils.

use glam::Mat4;
use gripwright_fit::{Category, CollisionMesh, Fitter, Grasp, NamedProp, Request};
use gripwright_runtime::Side;

use super::{Outcome, judge::Verdict, labels::Labelled};

const SIDE: Side = Side::Right;

pub fn print(
    fitter: &Fitter,
    failing: &[&Labelled],
    all: &[Labelled],
    has_names: bool,
) -> Outcome<()> {
    let solid = |prop: &Labelled, has_names: bool| -> Outcome<_> {
        let model = if has_names { prop.load()? } else { super::without_names(&*prop.load()?) };
        let posed = prop.posed(&model, Mat4::IDENTITY);
        Ok(CollisionMesh::new(&posed.soup())?.with_hints(&posed))
    };
    let category = |prop: &Labelled| Category::of_name(&prop.name).filter(|_| has_names);
    let [mut with_example, mut corrected, mut followed, mut spoiled] = [0; 4];
    for prop in all {
        let target = solid(prop, has_names)?;
        let target = NamedProp { solid: &target, category: category(prop) };
        let is_mate = |other: &&Labelled| {
            other.id != prop.id && (&other.pack, &other.category) == (&prop.pack, &prop.category)
        };
        let mut mates = Vec::new();
        for mate in all.iter().filter(is_mate) {
            let source = solid(mate, has_names)?;
            // An author knows what the prop is.
            let known =
                NamedProp { solid: &solid(mate, true)?, category: Category::of_name(&mate.name) };
            let approved = approved(fitter, mate, known);
            mates.extend(approved.map(|approved| (source, category(mate), approved)));
        }
        let examples: Vec<_> = mates
            .iter()
            .map(|(solid, category, grasp)| (NamedProp { solid, category: *category }, *grasp))
            .collect();
        let has_example = !examples.is_empty();
        let followed_grasp = fitter.follow_example(&examples, target, SIDE);
        let grasp = followed_grasp
            .and_then(|grasp| fitter.refit_if_needed(target.solid, SIDE, &grasp, [false; 5]).ok());
        let passes = grasp.map(|grasp| passes(fitter, prop, &grasp));
        if failing.iter().any(|other| other.id == prop.id) {
            with_example += usize::from(has_example);
            if has_example && passes != Some(true) {
                println!(
                    "{}: an example leaves it{}",
                    prop.id,
                    if passes.is_some() { " wrong" } else { "" }
                );
            }
            corrected += usize::from(passes == Some(true));
        } else {
            followed += usize::from(passes.is_some());
            spoiled += usize::from(passes == Some(false));
            if passes == Some(false) {
                println!("{}: an example spoils it", prop.id);
            }
        }
    }
    println!(
        "Of {} that fail as authored, {with_example} have an example, and it corrects {corrected}",
        failing.len()
    );
    println!("Of the others, {followed} follow an example, and {spoiled} then fail");
    Ok(())
}

fn passes(fitter: &Fitter, prop: &Labelled, grasp: &Grasp) -> bool {
    Verdict::of(fitter.hand(), SIDE, grasp, prop, Mat4::IDENTITY)
        .is_some_and(|verdict| verdict.passes())
}

/// What an author would approve: the first grasp that passes, with no click or with one on the hold.
fn approved(
    fitter: &Fitter,
    prop: &Labelled,
    NamedProp { solid, category }: NamedProp,
) -> Option<Grasp> {
    let request = Request { category, ..Request::new(SIDE) };
    let requests = [request, Request { at: Some(prop.holds.first()?.point), ..request }];
    let candidates = requests
        .iter()
        .flat_map(|request| fitter.candidates(solid, request, 8).unwrap_or_default());
    candidates.map(|candidate| candidate.grasp).find(|grasp| passes(fitter, prop, grasp))
}
