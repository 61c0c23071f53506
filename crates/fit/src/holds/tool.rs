//! A handle at one end of a long prop, with a blade, a head or a tip at the other.
//!
//! A fist is tried on every span, facing each end. Its terms say what is unlike a handle there.

use glam::{Vec2, Vec3};

use super::{
    Hold, HoldStyle, Term, Terms, bar, edge, excess, median,
    slices::{STEP, Slices, Span, outline},
};
use crate::{geometry::least, hints::Category, space::Prop};

/// How many slices a fist covers on each side of its middle, less its thumb and little finger.
const FIST_SLICES: usize = 6;
const MIN_LENGTH: f32 = 110.0;

// A comfortable handle.
const MIN_THICKNESS: f32 = 18.0;
const MIN_WIDTH: f32 = 26.0;
const MAX_WIDTH: f32 = 45.0;
const MAX_ASPECT: f32 = 1.7;
/// From the fist's middle to the butt: this, and a share of the prop's length.
const BUTT: f32 = 45.0;
const BUTT_SHARE: f32 = 0.08;
/// Without a guard, a prop longer than this is held nearer to its balance, at this share of its length.
const MAX_END_HELD_LENGTH: f32 = 900.0;
const LONG_BUTT_SHARE: f32 = 0.35;
/// A handle's thickness near its edges, as a share of its greatest. A circle has 0.7, and a diamond 0.3.
const MIN_BLUNTNESS: f32 = 0.55;
/// The most that a handle's width changes under a fist, as a ratio, and its slope against the prop's length.
const MAX_TAPER: f32 = 1.4;
const MAX_SLOPE: f32 = 0.2;
/// A pommel is at most this many times as wide as its handle, and a guard at least as many.
const MAX_POMMEL: f32 = 1.8;
/// A head is at least this many times as wide as its handle.
const MIN_HEAD: f32 = 1.4;
/// A hint counts for a fist whose middle is within this of it.
const HINT_REACH: f32 = 30.0;

// A head this wide that is modelled level, by this cosine, is a pan's and is carried so.
const MIN_PAN_WIDTH: f32 = 180.0;
const LEVEL: f32 = 0.95;
// A pen is thinner and shorter than these.
const MAX_PEN_WIDTH: f32 = 19.0;
const MAX_PEN_LENGTH: f32 = 215.0;
// A tool within these is steered with the thumb along its handle.
const MAX_LIGHT_LENGTH: f32 = 330.0;
const MAX_LIGHT_THICKNESS: f32 = 16.0;
/// Such a fist goes back until it has this much of the tool ahead for its thumb and the head, or this little behind.
const THUMB_ROOM: f32 = 140.0;
const LEAST_BUTT: f32 = 35.0;

/// How many fists are proposed. Those that face one way are at least this many slices apart.
const MAX_HOLDS: usize = 3;
const MIN_SLICES_APART: usize = 14;

/// A fist on the slices.
pub(super) struct Fist {
    pub index: usize,
    /// One if the thumb is towards the last slice, and minus one for the first.
    pub sign: f32,
    /// The median of the spans under it.
    pub handle: Span,
    /// Those spans, from the little finger to the index.
    spans: Vec<Span>,
}

pub(super) fn find(prop: &Prop, slices: &Slices, category: Option<Category>) -> Vec<Hold> {
    if slices.length() < MIN_LENGTH {
        return Vec::new();
    }
    let in_profile = |point| slices.profile.project_point(point);
    let origin = prop.placed_origin().map(in_profile);
    let named = prop.hints().handle.map(in_profile);
    let spans = slices.slices.iter().enumerate();
    let spans = spans.flat_map(|(index, slice)| slice.iter().map(move |span| (index, span)));
    let fists =
        spans.flat_map(|(index, span)| [1.0, -1.0].map(|sign| Fist::at(slices, index, span, sign)));
    let widest = slices.slices.iter().filter_map(|slice| outline(slice)).map(|span| span.size());
    let widest = widest.fold(0.0, f32::max);
    let of_prop = Terms::of(Term::Tool)
        .with(Term::SquatTool, excess(widest, 0.6 * slices.length()))
        .with(Term::PenSized, widest < MAX_PEN_WIDTH && slices.length() < MAX_PEN_LENGTH);
    let rated = fists.map(|fist| {
        let hinted = of_prop
            .with(Term::AtOrigin, fist.nearness(origin))
            .with(Term::AtNamedHandle, fist.nearness(named));
        (fist.with_layout(fist.with_handle(hinted, slices), slices), fist)
    });
    let mut rated: Vec<(Terms, Fist)> = rated.collect();
    let mut holds = Vec::new();
    while holds.len() < MAX_HOLDS
        && let Some((terms, best)) = least(&rated, |(terms, _)| terms.cost())
    {
        holds.push(Hold { terms: *terms, ..hold_of(prop, slices, best, category, widest) });
        let Fist { index, sign, .. } = *best;
        rated.retain(|(_, other)| {
            other.sign != sign || other.index.abs_diff(index) >= MIN_SLICES_APART
        });
    }
    holds
}

/// `widest` is the whole prop's greatest width.
fn hold_of(
    prop: &Prop,
    slices: &Slices,
    fist: &Fist,
    category: Option<Category>,
    widest: f32,
) -> Hold {
    let [butt, top] = fist.ends().map(|span| slices.middle(prop, &span));
    let along = slices.profile.direction_in_work(Vec2::X * fist.sign);
    let thumb =
        (top - butt).try_normalize().filter(|thumb| thumb.dot(along) > 0.7).unwrap_or(along);
    let Span { width, thickness, .. } = fist.handle;
    let is_light = slices.length() < MAX_LIGHT_LENGTH
        && width.min(thickness) < MAX_LIGHT_THICKNESS
        && category != Some(Category::Hammer);
    let side = edge::leading_side(slices, fist, category);
    let is_pan = category.is_none_or(|kind| kind == Category::Vessel)
        && widest > MIN_PAN_WIDTH
        && slices.profile.normal.y.abs() > LEVEL;
    let ahead = side.map(|side| slices.profile.direction_in_work(Vec2::Y * side));
    let [behind, beyond] =
        [-fist.sign, fist.sign].map(|sign| STEP * slices.beyond(fist.index, sign).len() as f32);
    let back = (THUMB_ROOM - beyond).min(behind - LEAST_BUTT).max(0.0) * f32::from(is_light);
    Hold {
        handle: bar(
            slices.middle(prop, &fist.handle) - thumb * back,
            thumb,
            slices.profile.normal,
            [thickness, width],
        ),
        ahead: if is_pan { Some(Vec3::NEG_Y) } else { ahead },
        style: if is_light { HoldStyle::ThumbAlong } else { HoldStyle::Fist },
        terms: Terms::NONE,
    }
}

impl Fist {
    fn at(slices: &Slices, index: usize, span: &Span, sign: f32) -> Self {
        let follow = |sign: f32| {
            let slices = slices.beyond(index, sign).into_iter().take(FIST_SLICES);
            let next = |last: &mut Span, slice: &[Span]| {
                *last =
                    *least(slice, |span| (span.centre.y - last.centre.y).abs() - span.width / 2.0)?;
                Some(*last)
            };
            slices.scan(*span, next).collect::<Vec<_>>()
        };
        let spans: Vec<Span> =
            follow(-sign).into_iter().rev().chain([*span]).chain(follow(sign)).collect();
        let handle = Span {
            centre: span.centre.with_y(median(spans.iter().map(|span| span.centre.y))),
            width: median(spans.iter().map(|span| span.width)),
            thickness: median(spans.iter().map(|span| span.thickness)),
        };
        Self { index, sign, handle, spans }
    }

    /// The spans under the little finger and the index finger.
    fn ends(&self) -> [Span; 2] {
        [self.spans[0], self.spans[self.spans.len() - 1]]
    }

    /// One with its middle on a hint's point, down to zero at `HINT_REACH`.
    fn nearness(&self, hint: Option<Vec2>) -> f32 {
        hint.map_or(0.0, |hint| (1.0 - hint.distance(self.handle.centre) / HINT_REACH).max(0.0))
    }

    /// Adds how unlike a handle the material in the fist is.
    fn with_handle(&self, terms: Terms, slices: &Slices) -> Terms {
        let Span { width, thickness, .. } = self.handle;
        let thinnest = width.min(thickness);
        let widest = self.handle.size();
        let bulge = |span: &Span| {
            excess(span.width, 1.2 * width + 2.0).max(excess(span.thickness, 1.2 * thickness + 2.0))
        };
        let count = (2 * FIST_SLICES + 1) as f32;
        let bluntness = |span: &Span| {
            let near_edge = |side: f32| slices.profile.thickness(span.near_edge(side));
            near_edge(1.0).min(near_edge(-1.0)) / span.thickness
        };
        let [little, index] = self.ends();
        let slope = (index.centre.y - little.centre.y).abs() / (STEP * count);
        terms
            .with(Term::ThinHandle, excess(MIN_THICKNESS, thinnest))
            .with(
                Term::SharpHandle,
                excess(MIN_BLUNTNESS, median(self.spans.iter().map(bluntness))),
            )
            .with(
                Term::TaperedHandle,
                excess(index.width.min(1.5 * width) / little.width, MAX_TAPER),
            )
            .with(Term::SlantedHandle, (slope - MAX_SLOPE).max(0.0))
            .with(Term::NarrowHandle, excess(MIN_WIDTH, widest))
            .with(Term::FatHandle, excess(widest, MAX_WIDTH))
            .with(Term::FlatHandle, excess(widest / thinnest.max(MIN_THICKNESS / 2.0), MAX_ASPECT))
            .with(Term::UnevenHandle, self.spans.iter().map(bulge).sum::<f32>() / count)
            .with(Term::Overhang, 1.0 - self.spans.len() as f32 / count)
    }

    /// Adds how unlike a tool the rest of the prop is, with this end as its butt.
    fn with_layout(&self, terms: Terms, slices: &Slices) -> Terms {
        let [behind, ahead] = [-self.sign, self.sign].map(|sign| {
            let beyond = slices.beyond(self.index, sign).into_iter();
            beyond.map(|slice| outline(slice).map_or(0.0, |span| span.size())).collect::<Vec<f32>>()
        });
        let widest = |sizes: &[f32]| sizes.iter().copied().fold(0.0, f32::max);
        let size = self.handle.size();
        let butt = STEP * behind.len() as f32;

        // A guard is just ahead of the index finger, with most of the prop beyond it.
        let beside_index = ahead.get(FIST_SLICES..2 * FIST_SLICES).unwrap_or(&[]);
        let has_guard = widest(beside_index) > MAX_POMMEL * size
            && widest(beside_index) > widest(&behind)
            && ahead.len() > 2 * behind.len();
        let is_balanced = slices.length() > MAX_END_HELD_LENGTH && !has_guard;
        let usual_butt = if is_balanced {
            LONG_BUTT_SHARE * slices.length()
        } else {
            BUTT + BUTT_SHARE * slices.length()
        };
        let end = behind.iter().rev().nth(1).copied().unwrap_or(size);
        let head = excess(widest(&ahead), widest(&behind).max(MIN_HEAD * size));
        terms
            .with(Term::PointedButt, excess(size / 2.0, end))
            .with(Term::FarFromButt, (butt.max(STEP) / usual_butt).ln().abs())
            .with(Term::BulkBehind, excess(widest(&behind), MAX_POMMEL * size))
            .with(Term::GuardAhead, has_guard)
            .with(Term::HeadAhead, head.min(1.0))
    }
}
