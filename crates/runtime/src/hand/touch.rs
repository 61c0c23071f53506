//! A hand and the shapes of props: taking one anywhere, following a handle, and staying out.

use glam::Vec3;

use super::{Hand, bound_grip::BoundGrip, grab::Plan, holding::Holding, input::FIST};
use crate::{
    GrabError, Prop, Side,
    contact::{Bends, Field, HandGeometry},
    hold::Hold,
    rigid::{Rigid, reflection},
};

/// In metres on a 190 mm hand: how near the middle of the fist a surface is taken, and how far
/// from the palm a fingertip can be.
const GRAB_REACH: f32 = 0.06;
const HAND_REACH: f32 = 0.14;
/// How many shapes a free hand's fingers stay out of at once.
const MAX_OBSTACLES: usize = 4;
/// The steps of a refit before a new hold is first shown.
const FIRST_REFIT_STEPS: usize = 12;

/// The nearest surface that a hand could take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfaceHit {
    /// An index into the props.
    pub prop: usize,
    pub point: Vec3,
    pub nearness: f32,
}

impl Hand {
    pub(crate) fn surface_in_reach(&self, props: &[Prop]) -> Option<SurfaceHit> {
        let palm = self.reaching_palm();
        let fist = FIST * self.scale;
        let reach = GRAB_REACH * self.scale;
        let gaps = props.iter().enumerate().filter(|(_, prop)| prop.grabs_anywhere).filter_map(
            |(index, prop)| {
                Some((
                    index,
                    prop.field_near(self.side, palm, HAND_REACH * self.scale)?.0.gap(fist),
                ))
            },
        );
        let (prop, gap) = gaps.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
        let point = palm * ((fist - gap.outwards * gap.distance) * reflection(self.side));
        // From deep inside a wall, the hand would be torn off its surface at once.
        let is_in_reach = (-HAND_REACH * self.scale..reach).contains(&gap.distance);
        is_in_reach.then(|| SurfaceHit {
            prop,
            point,
            nearness: (1.0 - gap.distance / reach).min(1.0),
        })
    }

    /// A hold on the prop's shape, at the place that is nearest to the hand.
    pub(crate) fn plan_on_surface(&self, prop: &Prop) -> Result<Plan, GrabError> {
        let palm = self.reaching_palm();
        let (field, solver) =
            prop.field_near(self.side, palm, f32::INFINITY).ok_or(GrabError::NoShape)?;
        let grab = (solver.grab)(&self.geometry, &field);
        let world_from_palm = palm * grab.old_from_new.on(self.side);
        let transform = prop.transform();
        let hold = Hold {
            pose: grab.pose,
            prop_from_palm: Rigid::checked(
                (transform.world_from_body.inverse() * world_from_palm).transform(),
            )
            .ok_or(GrabError::NoShape)?,
            anchor: self.rig.anatomy().anchor(&grab.pose),
        };
        let mut holding = Holding::new(
            BoundGrip::unauthored(prop, self.side, hold),
            transform,
            prop.parts,
            Rigid::IDENTITY,
        );
        holding.key = Some(prop.key());
        // A prop that a game hands over from afar comes to the hand.
        let offset = self.live.world_from_palm.inverse() * world_from_palm;
        holding.player_from_palm =
            (offset.position.length() < 2.0 * HAND_REACH * self.scale).then_some(offset);
        Ok(Plan(holding))
    }

    /// Refits a hold that is away from its authored place, or on a prop of another size.
    pub(super) fn refit(
        holding: &mut Holding,
        geometry: &HandGeometry,
        side: Side,
        prop: &Prop,
        seconds: f32,
    ) {
        let Some(shape) = prop.shape.as_deref() else { return };
        let grip = holding.bound.grip();
        // The shape is the prop's at rest, and does not move with a part.
        let is_off_place = holding.spot != Rigid::IDENTITY || holding.transform.is_stretched();
        if grip.is_unauthored()
            || grip.entry.part.is_some()
            || !(is_off_place || holding.refit.is_some())
        {
            return;
        }
        if holding.refit.is_some_and(|(refit, spot)| refit.is_settled && spot == holding.spot) {
            return;
        }
        let pose = &holding.bound.pose;
        let measured =
            || (shape.solver.measure)(geometry, pose, &holding.bound.posed_field(&*shape.shape));
        let mut refit = holding.refit.map_or_else(measured, |(refit, _)| refit);
        let lift = refit.lift;
        let mut seat = holding.on_prop();
        seat.position = seat * (Vec3::NEG_Y * refit.lift);
        let field = Field::new(&*shape.shape, holding.transform.world_from_prop(), side, seat);
        for _ in 0..if seconds.is_finite() { 1 } else { FIRST_REFIT_STEPS } {
            (shape.solver.refit)(&mut refit, geometry, pose, &field, seconds);
        }
        holding.refit = Some((refit, holding.spot));
        holding.body_from_palm.position = holding.body_from_palm * (Vec3::Y * (refit.lift - lift));
    }

    pub(crate) fn follow_shape(&mut self, seconds: f32, prop: &Prop) {
        if let Some(holding) = self.holding.as_mut().filter(|_| seconds > 0.0) {
            Self::refit(holding, &self.geometry, self.side, prop, seconds);
        }
    }

    /// Keeps a free hand's fingers out of the shapes that are near it.
    pub(crate) fn avoid(&mut self, seconds: f32, props: &[Prop]) {
        let palm = self.world_from_palm;
        let mut near = props
            .iter()
            .filter_map(|prop| prop.field_near(self.side, palm, HAND_REACH * self.scale));
        let Some((first, solver)) = self.holding.is_none().then(|| near.next()).flatten() else {
            return self.avoiding.relax(seconds);
        };
        let mut fields = [first; MAX_OBSTACLES];
        let mut count = 0;
        let within_reach =
            |field: &Field<'_>| field.gap(Vec3::ZERO).distance < HAND_REACH * self.scale;
        for field in [first]
            .into_iter()
            .chain(near.map(|(field, _)| field))
            .filter(within_reach)
            .take(MAX_OBSTACLES)
        {
            fields[count] = field;
            count += 1;
        }
        let pose = self.goal_shape();
        (solver.push_out)(&mut self.avoiding, &self.geometry, &pose, &fields[..count], seconds);
    }

    /// The next blend starts from the shape that they are part of.
    pub(super) fn forget_obstacles(&mut self) {
        self.avoiding = Bends::default();
    }
}
