//! Where a person would hold a whole prop, and which way round.
//!
//! Each module looks for one kind of part and proposes holds on it. One [score](score) ranks them all,
//! and the cheapest is solved first. Lengths are in work units.

mod body;
mod carry;
mod controller;
mod edge;
mod levers;
mod pad;
mod score;
mod slices;
mod tool;

use glam::Vec3;
use gripwright_runtime::{Side, internal::reflection};
pub use score::{Term, Terms};
use slices::Slices;

use crate::{
    GraspKind,
    aim::Form,
    features::{Lip, PropFeatures, Section, Trigger},
    geometry::across,
    hints::Category,
    space::Prop,
};

/// Half the breadth of a fist.
pub(crate) const HALF_FIST: f32 = 46.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hold {
    /// What the fist closes round. Its axis points to the thumb's side of the hand.
    pub handle: Section,
    /// From the wrist to the knuckles, where the prop decides it.
    pub ahead: Option<Vec3>,
    pub style: HoldStyle,
    pub terms: Terms,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum HoldStyle {
    /// A fist round the handle of a tool.
    Fist,
    /// A light tool, with the thumb along its handle.
    ThumbAlong,
    /// Round the body of a bottle or a can.
    Body,
    /// The prop hangs from the fingers.
    Carry,
    /// An open hand against the prop.
    Flat,
    /// The index finger on a trigger, and the thumb on this point of the top.
    Controller(Trigger, Vec3),
    /// A remote or one end of a gamepad, with the points where those two fingertips rest.
    Pad { thumb: Vec3, index: Option<Vec3>, only_for: Option<Side> },
    /// The middles of the thumb's loop and of the fingers'.
    Scissors([Vec3; 2]),
}

impl Hold {
    pub fn kind(&self) -> GraspKind {
        match self.style {
            HoldStyle::Fist | HoldStyle::Body => GraspKind::Wrap,
            HoldStyle::ThumbAlong => GraspKind::ThumbAlong,
            HoldStyle::Carry => GraspKind::Carry,
            HoldStyle::Flat => GraspKind::FlatSupport,
            HoldStyle::Controller(..) | HoldStyle::Pad { .. } => GraspKind::Controller,
            HoldStyle::Scissors(_) => GraspKind::Scissors,
        }
    }

    /// The hold for a click on its handle. Where the roll is free, the palm goes on the clicked side.
    /// With `keeps_place`, a fist is centred on the click.
    pub fn at_click(self, click: Vec3, keeps_place: bool) -> Option<Self> {
        /// How far a click may be from the handle's surface, and from the middle of the fist along it.
        const MAX_OFFSET: f32 = 12.0;
        const MAX_SLIDE: f32 = 50.0;
        let offset = click - self.handle.centre;
        let slide = offset.dot(self.handle.axis);
        let normal = offset.reject_from_normalized(self.handle.axis);
        let is_on_handle =
            slide.abs() < MAX_SLIDE && normal.length() < self.handle.width / 2.0 + MAX_OFFSET;
        let slides = keeps_place && matches!(self.style, HoldStyle::Fist | HoldStyle::ThumbAlong);
        let centre = self.handle.centre + self.handle.axis * slide * f32::from(slides);
        let handle = Section { thin: across(normal, self.handle.axis), centre, ..self.handle };
        (is_on_handle && !matches!(self.style, HoldStyle::Body | HoldStyle::Flat))
            .then_some(Self { handle, ..self })
    }

    fn reflected(self, by: Vec3) -> Self {
        let style = match self.style {
            HoldStyle::Controller(trigger, control) => {
                HoldStyle::Controller(trigger.reflected(by), control * by)
            }
            HoldStyle::Pad { thumb, index, only_for } => {
                HoldStyle::Pad { thumb: thumb * by, index: index.map(|index| index * by), only_for }
            }
            HoldStyle::Scissors(loops) => HoldStyle::Scissors(loops.map(|middle| middle * by)),
            other => other,
        };
        let ahead = self.ahead.map(|ahead| ahead * by);
        Self { handle: self.handle.reflected(by), ahead, style, ..self }
    }
}

/// What was read of a whole prop.
#[derive(Clone, Debug)]
pub(crate) struct Holds {
    /// The cheapest first.
    pub all: Vec<Hold>,
    /// Those of using none of them, and rating each place of the prop instead.
    pub by_place: Terms,
}

impl Holds {
    /// The holds that are cheaper than a rating of each place.
    pub fn likely(&self) -> impl Iterator<Item = Hold> {
        self.all.iter().copied().take_while(|hold| hold.terms.cost() < self.by_place.cost())
    }

    pub fn least_cost(&self) -> f32 {
        self.likely().next().map_or(self.by_place, |hold| hold.terms).cost()
    }

    /// From a right hand's work space into that of `side`.
    pub fn for_side(&self, side: Side) -> Self {
        let suits = |hold: &&Hold| !matches!(hold.style, HoldStyle::Pad { only_for: Some(only), .. } if only != side);
        let all = self.all.iter().filter(suits).map(|hold| hold.reflected(reflection(side)));
        Self { all: all.collect(), ..*self }
    }
}

pub(crate) fn propose(prop: &Prop, category: Option<Category>) -> Holds {
    use Category as C;
    let hints = prop.hints();
    let has_controls = hints.trigger.is_some() && hints.thumb_control.is_some();
    let category = has_controls.then_some(C::Controller).or(category).or(hints.category);
    let features = PropFeatures::new(prop);
    let mut all = Vec::new();
    let mut add = |holds: Vec<Hold>, agreeing: &[Category]| {
        let named = |hold: Hold| Hold { terms: with_name(hold.terms, category, agreeing), ..hold };
        all.extend(holds.into_iter().map(named));
    };
    if let Some(slices) = &Slices::new(prop, &features) {
        add(tool::find(prop, slices, category), &[C::Tool, C::Hammer, C::Cutter]);
        add(levers::find(prop, slices), &[C::Pliers]);
        // A trigger spray has a body too.
        if !matches!(prop.form(), Some(Form::Gun(_))) {
            add(Vec::from_iter(body::find(prop, slices)), &[C::Bottle]);
        }
    }
    // These shapes say too little by themselves.
    match category {
        Some(C::Controller) => {
            add(Vec::from_iter(controller::find(prop, &features)), &[C::Controller]);
            add(pad::find(prop, &features), &[C::Controller]);
        }
        Some(C::Carried) => add(Vec::from_iter(carry::by_top(&features)), &[C::Carried]),
        Some(C::Shield) => add(Vec::from_iter(carry::on_back(prop, &features)), &[C::Shield]),
        _ => {}
    }
    add(carry::on_top(prop, &features).map_or_else(Vec::new, Vec::from), &[C::Carried]);
    add(Vec::from_iter(carry::at_side(prop, &features)), &[C::Vessel, C::Bottle]);
    add(Vec::from_iter(carry::behind_plate(prop, &features)), &[C::Shield]);
    all.sort_by(|a, b| a.terms.cost().total_cmp(&b.terms.cost()));

    Holds { all, by_place: by_place(prop, category) }
}

fn by_place(prop: &Prop, category: Option<Category>) -> Terms {
    use Category as C;
    let named = |term, agreeing: &[Category]| with_name(Terms::of(term), category, agreeing);
    match prop.form() {
        Some(Form::Gun(gun)) if gun.trigger().guarded => {
            named(Term::GuardedGun, &[C::Gun, C::Bottle])
        }
        Some(Form::Gun(_)) => named(Term::UnguardedGun, &[C::Gun, C::Bottle]),
        Some(Form::Vessel(_)) => named(Term::Vessel, &[C::Vessel, C::Bottle, C::Tool]),
        Some(Form::Torch(_)) => named(Term::Torch, &[C::Tool]),
        Some(Form::SprayCan(_)) => named(Term::SprayCan, &[C::Bottle]),
        None if Lip::find(prop).is_some() => Terms::of(Term::ClimbingHold),
        None => {
            let agrees = matches!(category, Some(C::Gun | C::Slab | C::Ball | C::Pen));
            Terms::of(Term::UnknownShape).with(Term::NameAgrees, agrees)
        }
    }
}

fn with_name(terms: Terms, category: Option<Category>, agreeing: &[Category]) -> Terms {
    match category {
        Some(category) if agreeing.contains(&category) => terms.with(Term::NameAgrees, 1.0),
        Some(_) => terms.with(Term::NameDisagrees, 1.0),
        None => terms,
    }
}

/// A straight bar as long as a fist. `sizes` are along `first`, and across that.
fn bar(centre: Vec3, axis: Vec3, first: Vec3, sizes: [f32; 2]) -> Section {
    let first = across(first, axis);
    let thin = if sizes[0] <= sizes[1] { first } else { axis.cross(first) };
    let thickness = sizes[0].min(sizes[1]);
    Section {
        point: centre + thin * thickness / 2.0,
        normal: thin,
        centre,
        axis,
        thin,
        thickness,
        width: sizes[0].max(sizes[1]),
        ends: [HALF_FIST; 2],
        run: [HALF_FIST; 2],
        roundness: 0.0,
        hollow: false,
    }
}

/// The logarithm of how many times `value` exceeds `limit`, or zero.
fn excess(value: f32, limit: f32) -> f32 {
    (value / limit.max(1e-3)).max(1.0).ln()
}

fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
