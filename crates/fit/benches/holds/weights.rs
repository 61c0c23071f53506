//! Fits the weights of the score that ranks holds, to the tuning props.
//!
//! Each hold of a prop is solved and judged once. A hold's chance is then taken to fall exponentially
//! with its cost, and gradient descent makes those that pass likely. Each weight is held near its
//! prior, since most terms are seen on only a few props.

use glam::Mat4;
use gripwright_fit::{Category, CollisionMesh, Fitter, NamedProp, Term, Terms};
use gripwright_runtime::Side;

use super::{Outcome, judge::Verdict, labels::Labelled, placement, without_names};

/// A prior's standard deviation: this share of it, and this much more.
const PRIOR_SHARE: f32 = 0.25;
const PRIOR_FLOOR: f32 = 0.4;
/// These keep their priors: they rule out balls and blocks, and no labelled prop is one.
const FIXED: [Term; 2] = [Term::OddBodySize, Term::OddBodyShape];
const STEPS: usize = 4000;
const LEARNING_RATE: f32 = 0.01;
/// Whether the prop is turned, and whether it has its names.
const VARIANTS: [(bool, bool); 4] = [(false, true), (false, false), (true, true), (true, false)];

/// The holds of one prop that could be solved, and whether each passes.
type Choice = Vec<(Terms, bool)>;

pub fn print(fitter: &Fitter, props: &[Labelled]) -> Outcome<()> {
    let mut choices = Vec::new();
    for prop in props.iter().filter(|prop| !prop.held_out) {
        choices.extend(choices_of(fitter, prop)?);
    }
    choices.retain(|choice| choice.iter().any(|(_, passes)| *passes));
    let mut weights = Term::PRIORS.to_vec();
    for _ in 0..STEPS {
        let mut slopes = gradient(&choices, &weights);
        for term in FIXED {
            slopes[term as usize] = 0.0;
        }
        for (weight, slope) in weights.iter_mut().zip(slopes) {
            *weight -= LEARNING_RATE * slope;
        }
    }
    for ((term, prior), weight) in Term::ALL.iter().zip(Term::PRIORS).zip(&weights) {
        println!("{term:?} {prior:.1} {weight:.2};");
    }
    let [before, after] = [Term::PRIORS, &weights].map(|weights| {
        let cheapest_passes = |choice: &&Choice| {
            let cheapest =
                choice.iter().min_by(|a, b| cost(&a.0, weights).total_cmp(&cost(&b.0, weights)));
            cheapest.is_some_and(|(_, passes)| *passes)
        };
        choices.iter().filter(cheapest_passes).count()
    });
    println!(
        "Of {} with a hold that passes, the priors choose one for {before}, and the fit for {after}",
        choices.len()
    );
    Ok(())
}

fn choices_of(fitter: &Fitter, prop: &Labelled) -> Outcome<Vec<Choice>> {
    let named = prop.load()?;
    let unnamed = without_names(&named);
    let mut random = prop.random();
    let choice = |(is_turned, has_names): (bool, bool)| {
        let placement = if is_turned { placement(prop, &mut random) } else { Mat4::IDENTITY };
        let posed = prop.posed(if has_names { &named } else { &unnamed }, placement);
        let solid = CollisionMesh::new(&posed.soup())?.with_hints(&posed);
        let category = Category::of_name(&prop.name).filter(|_| has_names);
        let holds = fitter.scored_holds(NamedProp { solid: &solid, category }, Side::Right);
        let judged = holds.into_iter().filter_map(|(terms, grasp)| {
            let verdict =
                Verdict::of(fitter.hand(), Side::Right, &grasp?, prop, placement.inverse())?;
            Some((terms, verdict.passes()))
        });
        Ok(judged.collect())
    };
    VARIANTS.into_iter().map(choice).collect()
}

fn cost(terms: &Terms, weights: &[f32]) -> f32 {
    terms.0.iter().zip(weights).map(|(amount, weight)| amount * weight).sum()
}

/// Of the negative logarithm of the weights' likelihood. A prop's variants together count once.
fn gradient(choices: &[Choice], weights: &[f32]) -> Vec<f32> {
    let from_prior = |(weight, prior): (&f32, &f32)| {
        (weight - prior) / (PRIOR_FLOOR + PRIOR_SHARE * prior.abs()).powi(2)
    };
    let mut slopes: Vec<f32> = weights.iter().zip(Term::PRIORS).map(from_prior).collect();
    for choice in choices {
        let all = expected_terms(choice.iter().map(|(terms, _)| terms), weights);
        let passing = choice.iter().filter(|(_, passes)| *passes).map(|(terms, _)| terms);
        for ((slope, passing), all) in
            slopes.iter_mut().zip(expected_terms(passing, weights)).zip(all)
        {
            *slope += (passing - all) / VARIANTS.len() as f32;
        }
    }
    slopes
}

/// The mean of some holds' terms, each by its chance among them.
fn expected_terms<'a>(holds: impl Iterator<Item = &'a Terms>, weights: &[f32]) -> Vec<f32> {
    let costs: Vec<(&Terms, f32)> = holds.map(|terms| (terms, cost(terms, weights))).collect();
    let least = costs.iter().map(|(_, cost)| *cost).fold(f32::MAX, f32::min);
    let total: f32 = costs.iter().map(|(_, cost)| (least - cost).exp()).sum();
    let mut mean = vec![0.0; weights.len()];
    for (terms, cost) in costs {
        let chance = (least - cost).exp() / total;
        for (sum, amount) in mean.iter_mut().zip(terms.0) {
            *sum += chance * amount;
        }
    }
    mean
}
