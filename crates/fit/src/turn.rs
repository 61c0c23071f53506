//! Rolls or flips a hand that is on a prop already, and keeps its type.

use glam::{Quat, Vec3};
use gripwright_runtime::{
    Finger, Side,
    internal::{Rigid, reflection},
};

use crate::body::{HandConfig, Patch};
use crate::features::Section;
use crate::fitter::{config, grasp_of};
use crate::geometry::{across, facing, least, turn};
use crate::plan::{Seed, Template, pulls};
use crate::search::Results;
use crate::solve::Solver;
use crate::{CollisionMesh, Fitter, Grasp, GraspKind, aim};

/// A section that is further off the line of the knuckles, by this cosine, or rounder, is no handle.
const MIN_ALIGNMENT: f32 = 0.5;
const MAX_ROUNDNESS: f32 = 0.5;
/// A wrap has its middle and ring fingers within this of the prop, and its palm within the second.
const WRAP_GAPS: [f32; 2] = [5.0, 22.0];
/// The most degrees off square that a handle crosses a wrap.
const MAX_LEAN: f32 = 45.0;
/// Distances along the handle to try, and the penalty of each unit squared.
const SLIDES: [f32; 5] = [0.0, -9.0, 9.0, -22.0, 22.0];
const SLIDE_PENALTY: f32 = 0.1;
/// The hand keeps to the roll that was asked for this many times as firmly as usual.
const TURN_STIFFNESS: f32 = 6.0;

/// A place where a finger keeps less than this share of its curl comes last.
const MIN_CURL_KEPT: f32 = 0.7;

/// The line that a hand rolls about, in prop space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HandleAxis {
    pub origin: Vec3,
    /// Towards the thumb.
    pub direction: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// Degrees about [`HandleAxis::direction`].
    Roll(f32),
    /// The thumb towards the other end.
    Flip,
}

impl Fitter {
    pub fn handle_axis(
        &self,
        solid: &CollisionMesh,
        side: Side,
        grasp: &Grasp,
    ) -> Option<HandleAxis> {
        let solver = self.solver(solid, side);
        let (section, _) = held_section(&solver, &config(&solver, grasp))?;
        Some(HandleAxis {
            origin: solver.field.prop.point_in_prop(section.centre),
            direction: section.axis * reflection(side),
        })
    }

    /// A wrap is made again at the new place, and any other grasp is refitted there. Pinned digits keep their angles.
    pub fn turned(
        &self,
        solid: &CollisionMesh,
        side: Side,
        grasp: &Grasp,
        by: Turn,
        pinned: [bool; 5],
    ) -> Option<Grasp> {
        let solver = self.solver(solid, side);
        let before = config(&solver, grasp);
        let (section, is_handle) = held_section(&solver, &before)?;
        let outwards = across(before.work_from_palm.rotation * Vec3::Y, section.axis);
        let rotation = match by {
            // A left hand's work space is reflected.
            Turn::Roll(degrees) => turn(section.axis, degrees * reflection(side).x),
            Turn::Flip => turn(outwards, 180.0),
        };
        let mut seeds = match is_handle && is_wrap(&solver, &before) {
            true => wraps(&solver, &before, &section, rotation),
            false => alike(&solver, &before, &section, rotation),
        };
        for seed in &mut seeds {
            seed.goal.turn_stiffness *= TURN_STIFFNESS;
            seed.goal.free = pinned.map(|pinned| !pinned);
            for finger in Finger::ALL.into_iter().filter(|&finger| pinned[finger as usize]) {
                seed.goal.shape.copy_finger(finger, &before.shape, finger);
            }
        }
        let opens = |config: &HandConfig| {
            Finger::ALL[1..].iter().any(|&finger| {
                config.shape.curl(&[finger]) < MIN_CURL_KEPT * before.shape.curl(&[finger])
            })
        };
        let mut solved = seeds.chunks(1).filter_map(|seed| {
            let mut results = Results::default();
            solver.try_seeds(seed, &mut results);
            let clear = results.outcomes.iter().find(|outcome| {
                outcome.findings.is_clear(solver.body)
                    && outcome.findings.touching(solver.body) >= 2
            });
            Some(clear?.trial.config)
        });
        let nearest = solved.next()?;
        let best = [nearest].into_iter().chain(solved).find(|config| !opens(config));
        Some(grasp_of(&solver, &best.unwrap_or(nearest)))
    }
}

/// What is in the fist, with its axis towards the thumb, and whether it is a handle. Without one, the
/// axis is the line of the knuckles.
fn held_section(solver: &Solver, config: &HandConfig) -> Option<(Section, bool)> {
    let fist = aim::fist(solver.body, config)?;
    let thumb = config.work_from_palm.rotation * Vec3::NEG_X;
    let frames = solver.body.frames(config);
    let on_fingers = solver
        .body
        .balls
        .iter()
        .filter(|ball| matches!(ball.on, Some((Finger::Middle | Finger::Ring, 1))));
    let places = [fist].into_iter().chain(on_fingers.map(|ball| frames.centre(ball)));
    let sections = places.filter_map(|place| Section::read(&solver.field.prop, place));
    let sections = sections.map(|(material, vessel)| vessel.unwrap_or(material));
    let section = least(sections, |section| section.roundness - section.axis.dot(thumb).abs())?;
    let is_handle =
        section.roundness < MAX_ROUNDNESS && section.axis.dot(thumb).abs() > MIN_ALIGNMENT;
    let axis = if is_handle { facing(section.axis, thumb) } else { thumb };
    let centre = if is_handle {
        section.centre + axis * (fist - section.centre).dot(axis)
    } else {
        section.centre
    };
    Some((Section { axis, centre, ..section }, is_handle))
}

fn touches(solver: &Solver, config: &HandConfig, finger: Finger) -> bool {
    let frames = solver.body.frames(config);
    let mut balls =
        solver.body.balls.iter().filter(|ball| ball.on.is_some_and(|(on, _)| on == finger));
    balls.any(|ball| solver.field.exact(frames.centre(ball)).distance - ball.radius < WRAP_GAPS[0])
}

fn is_wrap(solver: &Solver, config: &HandConfig) -> bool {
    let palm = config.work_from_palm * (Vec3::NEG_Y * solver.body.palm_depth);
    solver.field.exact(palm).distance < WRAP_GAPS[1]
        && [Finger::Middle, Finger::Ring].into_iter().all(|finger| touches(solver, config, finger))
}

fn wraps(solver: &Solver, before: &HandConfig, section: &Section, rotation: Quat) -> Vec<Seed> {
    let palm = rotation * before.work_from_palm.rotation;
    let section = Section { axis: rotation * section.axis, ..*section };
    let in_palm = palm.conjugate() * section.axis;
    let lean = (-in_palm.z).atan2(-in_palm.x).to_degrees().clamp(0.0, MAX_LEAN);
    let template = Template::wrap(section.girth()).slanted((lean - 20.0).max(0.0));
    let outwards = across(palm * Vec3::Y, section.axis);
    let seed = |slide: f32| {
        let mut seed = solver.planner().handle_seed(
            GraspKind::Wrap,
            &template,
            &section.slid(slide),
            outwards,
            lean,
        );
        seed.goal.shape = before.shape;
        Seed { penalty: SLIDE_PENALTY * slide * slide, ..seed }
    };
    SLIDES.map(seed).into()
}

/// The same shape, with the digits that touch now.
fn alike(solver: &Solver, before: &HandConfig, section: &Section, rotation: Quat) -> Vec<Seed> {
    let mut template = Template::wrap(section.girth()).stiff(2.0);
    template.pulls = pulls(0, [0.0; 3], [0.0; 2], [0.0; 3]);
    for finger in Finger::ALL.into_iter().filter(|&finger| touches(solver, before, finger)) {
        template = template.pulling(Patch::Pad(finger, 2), 2.0);
    }
    let turned =
        Rigid::new(section.centre - rotation * section.centre, rotation) * before.work_from_palm;
    let anchor = turned.inverse() * section.centre;
    let seed = |slide: f32| {
        let mut seed = Seed::new(
            GraspKind::Tripod,
            &template,
            anchor,
            turned.rotation,
            section.centre + section.axis * slide,
        );
        seed.goal.shape = before.shape;
        Seed { penalty: SLIDE_PENALTY * slide * slide, squeezes: false, ..seed }
    };
    SLIDES.map(seed).into()
}
