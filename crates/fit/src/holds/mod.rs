//! Where a person would hold a whole prop, and which way round.
//!
//! Each reader looks for one kind of part and proposes a [`Hold`] on it, with a doubt: zero for a
//! textbook case, and one more for each thing that is a little unusual. The prop's name changes the
//! doubts, and the least doubtful hold is solved first. Lengths are in work units.

mod body;
mod carry;
mod controller;
mod edge;
mod levers;
mod slices;
mod tool;

use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use gripwright_model::Lru;
use gripwright_runtime::Side;
use slices::Slices;

use crate::{
    aim::Form,
    features::{Lip, PropFeatures, Section, Trigger},
    geometry::across,
    hints::Category,
    space::Prop,
};

/// The doubt of rating each place of the prop on its own, which is done where no reader is surer.
const UNKNOWN_SHAPE_DOUBT: f32 = 4.0;
/// The same for a gun, a vessel, a torch or a spray can, whose parts that rating knows.
const KNOWN_FORM_DOUBT: f32 = -2.2;
/// A gun with no trigger guard may be an axe, and a climbing hold anything with one flat side.
const UNGUARDED_GUN_DOUBT: f32 = 0.0;
const LIP_DOUBT: f32 = -1.0;
/// Taken off where the prop's name agrees with a reading, and added where it names another kind.
const NAME_WEIGHT: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hold {
    /// What the fist closes round. Its axis points to the thumb's side of the hand.
    pub handle: Section,
    /// From the wrist to the knuckles, where the prop decides it.
    pub ahead: Option<Vec3>,
    pub style: HoldStyle,
    pub doubt: f32,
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
    /// The index finger on a trigger, and the thumb on this point of the top.
    Controller(Trigger, Vec3),
}

impl Hold {
    /// The hold for a click on its handle. Where the roll is free, the palm goes on the clicked side.
    pub fn at_click(self, click: Vec3) -> Option<Self> {
        /// How far a click may be from the handle's surface, and from the middle of the fist along it.
        const MAX_OFFSET: f32 = 12.0;
        const MAX_SLIDE: f32 = 50.0;
        let offset = click - self.handle.centre;
        let slide = offset.dot(self.handle.axis);
        let normal = offset.reject_from_normalized(self.handle.axis);
        let is_on_handle =
            slide.abs() < MAX_SLIDE && normal.length() < self.handle.width / 2.0 + MAX_OFFSET;
        let handle = Section { thin: across(normal, self.handle.axis), ..self.handle };
        (is_on_handle && !matches!(self.style, HoldStyle::Body)).then_some(Self { handle, ..self })
    }
}

/// A prop's holds, for each size of work unit, side and category that has asked.
#[derive(Debug)]
pub(crate) struct HoldCache(Mutex<Lru<HoldKey, Holds>>);

type HoldKey = (f32, Side, Option<Category>);

impl Default for HoldCache {
    fn default() -> Self {
        Self(Mutex::new(Lru::new(8)))
    }
}

impl HoldCache {
    pub fn get_or_read(&self, key: HoldKey, read: impl FnOnce() -> Holds) -> Holds {
        let mut holds = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        holds.get(|known| *known == key).unwrap_or_else(|| holds.insert(key, read()))
    }
}

/// What was read of a whole prop.
#[derive(Clone, Debug)]
pub(crate) struct Holds {
    /// Those that are less doubtful than a rating of each place, the surest first.
    pub proposed: Vec<Hold>,
    /// Of the first, or else of that rating.
    pub doubt: f32,
}

pub(crate) fn propose(prop: &Prop, category: Option<Category>) -> Holds {
    use Category as C;
    let hints = prop.hints();
    let has_controls = hints.trigger.is_some() && hints.thumb_control.is_some();
    let category = has_controls.then_some(C::Controller).or(category).or(hints.category);
    let by_name = |agreeing: &[Category]| match category {
        Some(category) if agreeing.contains(&category) => -NAME_WEIGHT,
        Some(_) => NAME_WEIGHT,
        None => 0.0,
    };
    let limit = match prop.form() {
        Some(Form::Gun(gun)) if !gun.trigger().guarded => {
            UNGUARDED_GUN_DOUBT + by_name(&[C::Gun, C::Bottle])
        }
        Some(Form::Gun(_)) => KNOWN_FORM_DOUBT + by_name(&[C::Gun, C::Bottle]),
        Some(Form::Vessel(_)) => KNOWN_FORM_DOUBT + by_name(&[C::Vessel, C::Bottle, C::Tool]),
        Some(Form::Torch(_)) => KNOWN_FORM_DOUBT + by_name(&[C::Tool]),
        Some(Form::SprayCan(_)) => KNOWN_FORM_DOUBT + by_name(&[C::Bottle]),
        None if Lip::find(prop).is_some() => LIP_DOUBT,
        None => UNKNOWN_SHAPE_DOUBT + by_name(&[C::Gun, C::Slab, C::Ball, C::Pen]).min(0.0),
    };
    let features = PropFeatures::new(prop);
    let slices = Slices::new(prop, &features);
    let mut holds = Vec::new();
    let mut add = |hold: Option<Hold>, agreeing: &[Category]| {
        holds.extend(hold.map(|hold| Hold { doubt: hold.doubt + by_name(agreeing), ..hold }));
    };
    if let Some(slices) = &slices {
        add(tool::find(prop, slices, category), &[C::Tool, C::Hammer, C::Cutter]);
        add(levers::find(prop, slices), &[C::Pliers]);
        // A trigger spray has a body too.
        if !matches!(prop.form(), Some(Form::Gun(_))) {
            add(body::find(prop, slices), &[C::Bottle]);
        }
    }
    if category == Some(C::Controller) {
        add(controller::find(prop, &features), &[C::Controller]);
    }
    add(carry::on_top(prop, &features), &[C::Carried]);
    add(carry::at_side(prop, &features), &[C::Vessel, C::Bottle]);
    add(carry::behind_plate(prop, &features), &[C::Shield]);
    holds.retain(|hold| hold.doubt < limit);
    holds.sort_by(|a, b| a.doubt.total_cmp(&b.doubt));
    // A name that no reading agrees with lowers the limit for the readers, but not the doubt.
    let unread = if prop.form().is_some() { limit } else { limit.max(UNKNOWN_SHAPE_DOUBT - 1.0) };
    Holds { doubt: holds.first().map_or(unread, |hold| hold.doubt), proposed: holds }
}

/// A straight bar as long as a fist. `sizes` are along `first`, and across that.
fn bar(centre: Vec3, axis: Vec3, first: Vec3, sizes: [f32; 2]) -> Section {
    const HALF_FIST: f32 = 46.0;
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
