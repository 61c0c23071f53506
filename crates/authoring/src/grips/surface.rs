//! A first surface for a grip, from the shape of the prop where the hand holds it.

use glam::{Quat, Vec2, Vec3};
use gripwright_library::{AuthoredHold, Edit, EditError, GripEdit, Item, Library};
use gripwright_runtime::{
    Id, Side,
    internal::{Rigid, Surface, SurfaceShape, grip_from_palm},
};

use super::grip_in;
use crate::{GripError, GripSideRef, GripTools, PropModel};

/// Rays start this far from the grasp's centre, in metres: outside anything that a hand goes round.
const OUTSIDE: f32 = 0.075;
/// How far a first line lets the hand slide each way.
const SLIDE: f32 = 0.04;

/// The shares of each limit that a new surface is tried with.
const LIMIT_SHARES: [f32; 6] = [1.0, 0.7, 0.45, 0.3, 0.15, 0.06];
/// A line or a curve keeps this share of its length, since one of none is not valid.
const MIN_TRAVEL_SHARE: f32 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SurfaceKind {
    Line,
    Curve,
    Axis,
    Sphere,
    Box,
}

impl SurfaceKind {
    pub const ALL: [Self; 5] = [Self::Line, Self::Curve, Self::Axis, Self::Sphere, Self::Box];

    pub fn of(surface: &Surface) -> Self {
        match surface.form {
            SurfaceShape::Line(_) => Self::Line,
            SurfaceShape::Curve { .. } => Self::Curve,
            SurfaceShape::Axis { .. } => Self::Axis,
            SurfaceShape::Sphere { .. } => Self::Sphere,
            SurfaceShape::Box { .. } => Self::Box,
        }
    }

    pub(crate) fn proposed(self, prop: &PropModel, placed: &AuthoredHold, side: Side) -> Surface {
        let centre = placed.hold().centre(side);
        let all_round = [-180.0, 180.0];
        let (middle, along) = handle(prop, placed, side);
        let at = |share: f32| middle + along * SLIDE * share;
        let (form, turn) = match self {
            Self::Line => (SurfaceShape::Line([at(-1.0), at(1.0)]), [0.0; 2]),
            Self::Curve => {
                let across: [Vec3; 2] = along.any_orthonormal_pair().into();
                let points =
                    [-1.5, -0.75, 0.0, 0.75, 1.5].map(|share| centred(prop, at(share), &across));
                (SurfaceShape::Curve { points: points.into(), closed: false }, [0.0; 2])
            }
            Self::Axis => (SurfaceShape::Axis { origin: middle, direction: along }, all_round),
            Self::Sphere => {
                (SurfaceShape::Sphere { centre: ball(prop, centre), swing: 180.0 }, all_round)
            }
            Self::Box => {
                let size = prop.max - prop.min;
                let rotation = Quat::from_rotation_arc(Vec3::Z, Vec3::AXES[size.min_position()]);
                let size: Vec2 = (rotation.conjugate() * size).abs().truncate();
                (
                    SurfaceShape::Box {
                        prop_from_box: Rigid::new(prop.centre(), rotation),
                        size,
                        margin: 0.03,
                    },
                    [0.0; 2],
                )
            }
        };
        Surface { form, turn, slides: false }
    }
}

impl GripTools {
    pub(crate) fn add_surface(
        &self,
        library: &mut Library,
        id: Id,
        side: Side,
        kind: SurfaceKind,
    ) -> Result<(), GripError> {
        let (prop, grip) = grip_in(library, id)?;
        let placed = grip.placed(side).ok_or(EditError::NoHand(side))?;
        let surface = kind.proposed(&*self.models.prop(&prop)?, &placed, side);
        self.set_passing_surface(library, id, side, surface)
    }

    /// Gives a grip a surface, with each of its limits brought in until the hand is clear of the prop there.
    pub(crate) fn set_passing_surface(
        &self,
        library: &mut Library,
        id: Id,
        side: Side,
        wanted: Surface,
    ) -> Result<(), GripError> {
        let set = |library: &mut Library, shares| {
            library.apply(Edit::Grip(id, GripEdit::Surface(side, Some(narrowed(&wanted, shares)))))
        };
        let passes = |shares| {
            let mut tried = library.clone();
            set(&mut tried, shares).is_ok() && !self.sinks_on_surface(&tried, id, side)
        };
        let each: [f32; 4] = std::array::from_fn(|limit| {
            let with =
                |share| std::array::from_fn(|other| if other == limit { share } else { 0.0 });
            LIMIT_SHARES.into_iter().find(|&share| passes(with(share))).unwrap_or(0.0)
        });
        // The hand's own place on a line depends on both of its ends.
        let mut together = LIMIT_SHARES.into_iter().map(|share| each.map(|limit| limit * share));
        set(library, together.find(|&shares| passes(shares)).unwrap_or_default())?;
        Ok(())
    }

    /// On either hand of a linked grip.
    fn sinks_on_surface(&self, library: &Library, id: Id, side: Side) -> bool {
        let Some(Item::Grip(prop, grip)) = library.item(id) else { return false };
        let sides = Side::ALL.into_iter().filter(|&other| other == side || grip.sides.is_linked());
        sides.filter_map(|side| Some((side, grip.placed(side)?))).any(|(side, placed)| {
            let grip_side = GripSideRef { library, rig: library.rig(), prop, grip, side, placed };
            self.surface_faults(&grip_side).is_ok_and(|faults| !faults.is_empty())
        })
    }
}

/// The surface with these shares of its travel each way, and of its turn each way.
fn narrowed(surface: &Surface, [back, ahead, left, right]: [f32; 4]) -> Surface {
    let towards =
        |middle: Vec3, point: Vec3, share: f32| middle.lerp(point, share.max(MIN_TRAVEL_SHARE));
    let form = match &surface.form {
        &SurfaceShape::Line([from, to]) => SurfaceShape::Line([
            towards(from.midpoint(to), from, back),
            towards(from.midpoint(to), to, ahead),
        ]),
        SurfaceShape::Curve { points, closed } => {
            let middle = points.len() / 2;
            let along = (points[points.len() - 1] - points[0]).normalize_or(Vec3::Y);
            // A shorter curve is straighter too, or it would turn the hand as far.
            let point = |(index, point): (usize, &Vec3)| {
                let share = if index < middle { back } else { ahead };
                let on_line =
                    points[middle] + (*point - points[middle]).project_onto_normalized(along);
                towards(points[middle], on_line.lerp(*point, share), share)
            };
            SurfaceShape::Curve {
                points: points.iter().enumerate().map(point).collect(),
                closed: *closed,
            }
        }
        other => other.clone(),
    };
    Surface {
        form,
        turn: [surface.turn[0] * left, surface.turn[1] * right].map(f32::round),
        ..*surface
    }
}

/// The point midway between the prop's two faces along each of some directions.
fn centred(prop: &PropModel, mut point: Vec3, directions: &[Vec3]) -> Vec3 {
    for &along in directions.iter().cycle().take(3 * directions.len()) {
        let depths = [along, -along].map(|along| {
            prop.soup
                .cast_ray(point - along * OUTSIDE, along)
                .filter(|&depth| depth < 2.0 * OUTSIDE)
        });
        if let [Some(near), Some(far)] = depths {
            point += along * (near - far) / 2.0;
        }
    }
    point
}

/// A prop of about equal extents is one sphere. On any other, the sphere is the part under the hand.
fn ball(prop: &PropModel, grasp: Vec3) -> Vec3 {
    let size = prop.max - prop.min;
    if size.min_element() > 0.85 * size.max_element() {
        prop.centre()
    } else {
        centred(prop, grasp, &Vec3::AXES)
    }
}

/// The middle of the handle in a hand, and its direction. Handles mostly lie along an axis of their model.
fn handle(prop: &PropModel, placed: &AuthoredHold, side: Side) -> (Vec3, Vec3) {
    let palm = placed.hold().prop_from_palm.rotation;
    // A handle crosses the palm somewhere between straight across and as a controller does.
    let through_fist = grip_from_palm(side, 1.0).rotation.conjugate() * Vec3::NEG_Z;
    let guess = palm * (through_fist + Vec3::X.copysign(through_fist)).normalize();
    let nearest = Vec3::AXES[guess.abs().max_position()];
    let guess = if guess.dot(nearest).abs() > 0.8 { nearest } else { guess };
    let across: [Vec3; 2] = guess.any_orthonormal_pair().into();
    let middle = centred(prop, placed.hold().centre(side), &across);
    let [below, above] =
        [-0.02, 0.02].map(|metres| centred(prop, middle + guess * metres, &across));
    let measured = (above - below).normalize_or(guess);
    (middle, if measured.dot(guess) > 0.99 { guess } else { measured })
}
