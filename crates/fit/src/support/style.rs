//! Which ways of supporting suit a prop and a click, likeliest first.

use glam::Vec3;
use gripwright_runtime::Finger;

use super::first_hand::FirstHand;
use super::fore_end::ForeEnd;
use super::gun::Gun;
use super::handle::Handle;
use super::shaft::Shaft;
use super::side_handle::hanging_parts;
use super::underside::Underside;
use crate::geometry::align;
use crate::plan::{Planner, Seed, Template, diagonal};
use crate::solve::Solver;
use crate::space::Prop;
use crate::{GraspKind, Request};

/// Half the breadth of a hand. Work units.
pub(super) const HALF_HAND: f32 = 44.0;
/// How far from the first hand the second reaches along a gun. Work units.
pub(super) const MAX_DISTANCE: f32 = 480.0;
/// A click this near the first hand's skin is on that hand. Work units.
const ON_FIRST_HAND: f32 = 14.0;
/// A click this near the middle of the first hand's fist is in that hand. Work units.
const IN_FIRST_FIST: f32 = 50.0;
/// How firmly a supporting palm keeps its rotation. The prop cannot turn to suit this arm, so the
/// hand must come from where the arm is.
const TURN_STIFFNESS: f32 = 0.1;
/// How many of the plans for one hand are tried at a place.
const MAX_PLANS: usize = 2;

/// One way of supporting.
pub(super) enum Style {
    /// Round the first hand.
    Cup,
    /// Palm up under a barrel.
    ForeEnd(ForeEnd),
    /// Round a fore-grip or a side handle.
    SideHandle(Handle),
    /// Beside the first hand on its own handle.
    Shaft(Shaft),
    /// The first hand's mirror image, in planes with these normals.
    Mirrored(Vec<Vec3>),
    /// The palm on a free part of the prop.
    Palm(Vec3),
    /// As one hand would hold the prop at this point.
    Plain(Vec3, Option<GraspKind>),
}

/// Both hands at a prop, in work space.
pub(super) struct Pair<'a> {
    /// It sees the prop and the first hand together.
    pub solver: &'a Solver<'a>,
    /// The prop alone.
    pub prop: &'a Prop<'a>,
    pub first: FirstHand,
    pub gun: Option<Gun>,
}

impl Pair<'_> {
    pub fn styles(&self, request: &Request) -> Vec<Style> {
        let styles = match request.at {
            Some(at) => self.styles_at(self.prop.point_in_work(at)),
            None => self.usual_styles(),
        };
        let Some(kind) = request.kind else { return styles };
        let of_kind = |style| match style {
            Style::Mirrored(_) => None,
            Style::Palm(point) | Style::Plain(point, _) => Some(Style::Plain(point, Some(kind))),
            wrap if kind == GraspKind::Wrap => Some(wrap),
            wrap => Some(Style::Plain(self.place_of(&wrap), Some(kind))),
        };
        let elsewhere = request.at.is_none().then(|| self.free_places());
        let elsewhere = elsewhere.into_iter().flatten().map(Style::Palm);
        styles.into_iter().chain(elsewhere).filter_map(of_kind).collect()
    }

    fn usual_styles(&self) -> Vec<Style> {
        let mut styles = Vec::new();
        if let Some(gun) = &self.gun {
            styles.extend(self.styles_ahead(gun));
            styles.push(Style::Cup);
        } else if let Some(shafts) = self.shafts() {
            styles.push(Style::Mirrored(self.twin_handle_planes()));
            styles.extend(shafts.into_iter().map(Style::Shaft));
            styles.push(Style::Cup);
        } else {
            styles.push(Style::Mirrored(self.mirror_planes()));
            styles.extend(self.free_places().into_iter().map(Style::Palm));
            styles.push(Style::Cup);
        }
        styles
    }

    /// The ways of holding what is ahead of a gun's grip.
    fn styles_ahead(&self, gun: &Gun) -> impl Iterator<Item = Style> + use<> {
        let underside = Underside::read(self.prop, gun, 0.0, MAX_DISTANCE + 3.0 * HALF_HAND);
        let (cramped, roomy): (Vec<_>, Vec<_>) =
            self.fore_ends(gun, &underside).into_iter().partition(|place| place.is_cramped);
        // What hangs ahead of the fore-end is no magazine.
        let is_fore_grip = |part: &Handle| {
            roomy.first().is_some_and(|best| (part.centre - best.underside).dot(gun.forward) > 0.0)
        };
        let (fore_grips, magazines): (Vec<_>, Vec<_>) =
            hanging_parts(gun, &underside).into_iter().partition(is_fore_grip);
        (self.side_handle(gun).into_iter().chain(fore_grips).map(Style::SideHandle))
            .chain(roomy.into_iter().map(Style::ForeEnd))
            .chain(magazines.into_iter().map(Style::SideHandle))
            .chain(cramped.into_iter().map(Style::ForeEnd))
    }

    fn styles_at(&self, click: Vec3) -> Vec<Style> {
        let on_first_hand = self.first.distance(click) < ON_FIRST_HAND
            || click.distance(self.first.fist) < IN_FIRST_FIST;
        let mut styles = Vec::new();
        match &self.gun {
            Some(_) if on_first_hand => {}
            Some(gun) => {
                styles.extend(self.side_handle_at(gun, click).map(Style::SideHandle));
                styles.extend(self.fore_end_at(gun, click).map(Style::ForeEnd));
            }
            None => styles.extend(self.shaft_at(click).map(Style::Shaft)),
        }
        if on_first_hand {
            styles.push(Style::Cup);
        }
        if !on_first_hand || self.first.handle.is_none() && self.gun.is_none() {
            styles.push(Style::Plain(click, None));
            styles.push(Style::Plain(click, Some(GraspKind::FlatSupport)));
        }
        if !on_first_hand && self.first.distance(click) < HALF_HAND {
            styles.push(Style::Cup);
        }
        styles
    }

    /// A point of the prop that a style has in the palm.
    fn place_of(&self, style: &Style) -> Vec3 {
        match style {
            Style::ForeEnd(fore_end) => fore_end.underside,
            Style::SideHandle(handle) => handle.centre,
            Style::Shaft(shaft) => shaft.centre,
            Style::Palm(point) | Style::Plain(point, _) => *point,
            Style::Cup | Style::Mirrored(_) => self.first.fist - self.first.back() * HALF_HAND,
        }
    }

    pub fn seeds(&self, style: &Style) -> Vec<Seed> {
        match style {
            Style::Cup => self.cup_seeds(),
            Style::ForeEnd(fore_end) => self.fore_end_seeds(fore_end),
            Style::SideHandle(handle) => self.side_handle_seeds(handle),
            Style::Shaft(shaft) => self.shaft_seeds(shaft),
            Style::Mirrored(normals) => {
                normals.iter().flat_map(|&normal| self.mirrored_seeds(normal)).collect()
            }
            Style::Palm(point) => self.palm_seeds(*point),
            Style::Plain(point, kind) => self.plain_seeds(*point, *kind),
        }
    }

    /// One hand's seeds that have the prop in the palm, or else an open hand's.
    fn palm_seeds(&self, point: Vec3) -> Vec<Seed> {
        let mut seeds = self.plain_seeds(point, None);
        seeds.retain(|seed| matches!(seed.kind, GraspKind::Wrap | GraspKind::Sphere));
        if seeds.is_empty() { self.plain_seeds(point, Some(GraspKind::FlatSupport)) } else { seeds }
    }

    /// One hand's seeds. The first hand takes the weight, so these need not squeeze.
    fn plain_seeds(&self, point: Vec3, kind: Option<GraspKind>) -> Vec<Seed> {
        let planner = Planner { body: self.solver.body, prop: self.prop, gesture: None };
        let plans = planner.plans_at(point, kind);
        let is_allowed = |seed: &Seed| seed.kind != GraspKind::Pistol || kind.is_some();
        let seeds = plans.iter().map(|plan| planner.seeds(plan));
        let seeds = seeds.filter(|seeds| seeds.iter().all(is_allowed)).take(MAX_PLANS).flatten();
        seeds.map(|seed| Seed { squeezes: false, pointing: None, ..seed }).collect()
    }

    /// A wrap with the skin under the knuckles at `target`. The back of the hand faces `outwards`,
    /// and the handle crosses the palm `lean` degrees off square, with its axis towards the thumb.
    pub fn wrap_seed(
        &self,
        template: &Template,
        handle: (Vec3, Vec3),
        target: Vec3,
        outwards: Vec3,
        lean: f32,
    ) -> Seed {
        let rotation = align([Vec3::Y, diagonal(lean)], [outwards, handle.1]);
        let anchor = Vec3::new(2.0, -self.solver.body.palm_depth, 4.0);
        let mut seed = Seed::new(GraspKind::Wrap, template, anchor, rotation, target);
        seed.goal.turn_stiffness = TURN_STIFFNESS;
        Seed { seated: true, handle, ..seed }
    }

    /// The seed with its palm brought up to the first hand or the prop from well outside both.
    pub fn approached(&self, mut seed: Seed) -> Seed {
        /// Work units.
        const STAND_OFF: f32 = 36.0;
        let mut config = seed.goal.config();
        config.work_from_palm.position += config.work_from_palm.rotation * Vec3::Y * STAND_OFF;
        for _ in 0..3 {
            self.solver.seat(&mut config);
        }
        seed.goal.work_from_palm = config.work_from_palm;
        seed
    }

    pub fn tip_radius(&self, finger: Finger) -> f32 {
        self.solver.body.tip(finger).map_or(7.5, |ball| ball.radius)
    }
}
