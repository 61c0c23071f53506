//! How many failing props an approved grip on another prop of their pack and category mends.

use glam::Mat4;
use gripwright_fit::{Category, CollisionMesh, Fitter, Grasp, NamedProp, Request};
use gripwright_runtime::Side;

use super::{Outcome, judge::Verdict, labels::Labelled};

const SIDE: Side = Side::Right;

pub fn print(fitter: &Fitter, failing: &[&Labelled], all: &[Labelled]) -> Outcome<()> {
    let solid = |prop: &Labelled| -> Outcome<_> {
        let posed = prop.posed(&prop.load()?, Mat4::IDENTITY);
        Ok(CollisionMesh::new(&posed.soup())?.with_hints(&posed))
    };
    let mut with_example = 0;
    let mut mended = 0;
    for prop in failing {
        let target = solid(prop)?;
        let target = NamedProp { solid: &target, category: Category::of_name(&prop.name) };
        let is_mate = |other: &&Labelled| {
            other.id != prop.id && (&other.pack, &other.category) == (&prop.pack, &prop.category)
        };
        let mut transfers = Vec::new();
        let mut has_example = false;
        for mate in all.iter().filter(is_mate) {
            let source = solid(mate)?;
            let Some(approved) = approved(fitter, mate, &source) else { continue };
            let source = NamedProp { solid: &source, category: Category::of_name(&mate.name) };
            transfers.extend(fitter.transfer(source, target, SIDE, &approved));
            has_example = true;
        }
        let nearest = transfers.iter().min_by(|a, b| a.difference.total_cmp(&b.difference));
        let grasp = nearest.and_then(|nearest| {
            fitter.refit(target.solid, SIDE, &nearest.grasp, [false; 5], [false; 5]).ok()
        });
        with_example += usize::from(has_example);
        mended += usize::from(grasp.is_some_and(|grasp| passes(fitter, prop, &grasp)));
    }
    println!(
        "Of {} that fail as authored, {with_example} have an example, and it mends {mended}",
        failing.len()
    );
    Ok(())
}

fn passes(fitter: &Fitter, prop: &Labelled, grasp: &Grasp) -> bool {
    Verdict::of(fitter.hand(), SIDE, grasp, prop, Mat4::IDENTITY)
        .is_some_and(|verdict| verdict.passes())
}

/// What an author would approve: the first grasp that passes, with no click or with one on the hold.
fn approved(fitter: &Fitter, prop: &Labelled, solid: &CollisionMesh) -> Option<Grasp> {
    let request = Request { category: Category::of_name(&prop.name), ..Request::new(SIDE) };
    let requests = [request, Request { at: Some(prop.holds.first()?.point), ..request }];
    let candidates = requests
        .iter()
        .flat_map(|request| fitter.candidates(solid, request, 8).unwrap_or_default());
    candidates.map(|candidate| candidate.grasp).find(|grasp| passes(fitter, prop, grasp))
}
