//! Fits a grip's layers to the prop as it is when they are blended in.

use gripwright_fit::Grasp;
use gripwright_library::{
    AuthoredHold, AuthoredPose, Edit, EditError, Grip, GripEdit, Library, Part, Prop, Rig,
    Tolerances,
};
use gripwright_posing::Limits;
use gripwright_runtime::{Finger, Id, Side, internal::reflection};

use crate::{
    ContactMetrics, Fault, FitContext, GripError, GripTools, Travel, check::LIFT_MM, grips::grip_in,
};

/// One side of a grip on one rig.
#[derive(Clone, Copy)]
pub struct GripSideRef<'a> {
    pub library: &'a Library,
    pub rig: &'a Rig,
    /// It has a supporting grip's partner as that rig plays it.
    pub prop: &'a Prop,
    pub grip: &'a Grip,
    pub side: Side,
    /// The hand with no layer, as that rig has it.
    pub placed: AuthoredHold,
}

impl GripSideRef<'_> {
    pub(crate) fn tolerances(&self) -> Tolerances {
        self.library.tolerances_for(self.grip)
    }
}

/// One layer of a [`GripSideRef`], at the prop with the layer's part at the end of its travel.
pub struct LayerFit<'a> {
    grip_side: GripSideRef<'a>,
    index: usize,
    pub context: FitContext,
    /// That part alone, and which of the layer's fingers were on it at rest.
    worked: Option<(&'a Part, FitContext, [bool; 5])>,
}

impl LayerFit<'_> {
    /// The hand with the layer's fingers from `hand_pose`. A layer may lift its fingers off the prop.
    pub fn placed(&self, hand_pose: &AuthoredPose) -> AuthoredHold {
        let GripSideRef { prop, grip, side, placed, .. } = self.grip_side;
        let placed = AuthoredHold { on_prop: [false; 5], ..placed };
        grip.layered(prop, self.index, side, placed, hand_pose, self.context.hand.anatomy())
    }

    /// No skin may penetrate, and a finger that was on the layer's part must follow it.
    pub fn metrics(&self, hand_pose: &AuthoredPose) -> ContactMetrics {
        let placed = self.placed(hand_pose);
        let tolerances = self.grip_side.tolerances();
        let mut metrics = self.context.metrics(&placed, &tolerances);
        metrics.faults.retain(Fault::is_penetration);
        if let Some((part, alone, fingers)) = &self.worked {
            let gaps = alone.metrics(&placed, &tolerances).fingers_mm;
            let has_left = |&finger: &Finger| {
                fingers[finger as usize]
                    && gaps[finger as usize].is_some_and(|gap| gap > tolerances.gap_mm + LIFT_MM)
            };
            metrics.faults.extend(
                Finger::ALL
                    .into_iter()
                    .filter(has_left)
                    .map(|finger| Fault::LeftPart(finger, part.node.clone())),
            );
        }
        metrics
    }

    /// The grip's own fingers, with the tips that are on the part taken along by it.
    fn carried(&self, from: &AuthoredPose, free: [bool; 5]) -> Option<Grasp> {
        let (part, _, fingers) = self.worked.as_ref()?;
        let GripSideRef { side, placed, .. } = self.grip_side;
        let anatomy = self.context.hand.anatomy();
        let before = self.context.grasp(&placed);
        let joints = anatomy.solve(&before.shape.pose());
        let mut grasp = self.context.grasp(&self.placed(from));
        for finger in Finger::ALL.into_iter().filter(|&finger| free[finger as usize]) {
            grasp.shape.copy_finger(finger, &before.shape, finger);
            if fingers[finger as usize] {
                let tip = joints.hand_from_palm().inverse() * joints[finger.tip()].position;
                let moved = part
                    .motion
                    .prop_from_rest(1.0)
                    .transform_point3(before.prop_from_palm * (tip * reflection(side)));
                let target = joints.hand_from_palm()
                    * (grasp.prop_from_palm.inverse() * moved * reflection(side));
                grasp.shape.reach(anatomy, finger, target, Limits::Anatomical);
            }
        }
        Some(grasp)
    }

    /// The layer with its `free` fingers on the prop, or as it was if that only adds faults.
    fn fitted(&self, hand_pose: &AuthoredPose, free: [bool; 5]) -> AuthoredPose {
        let context = &self.context;
        let moves = self.grip_side.grip.layers[self.index].layer.fingers;
        let free = std::array::from_fn(|finger| moves[finger] && free[finger]);
        let closed =
            |grasp: &Grasp| context.fitter.fit_fingers(&context.solid, context.side, grasp, free);
        let carried = self.carried(hand_pose, free);
        let tried = [
            carried.as_ref().map(closed),
            carried,
            Some(closed(&context.grasp(&self.placed(hand_pose)))),
        ];
        let hand_poses = tried.into_iter().flatten().map(|grasp| context.placed(&grasp).hand_pose);
        hand_poses
            .chain([*hand_pose])
            .min_by_key(|hand_pose| self.metrics(hand_pose).faults.len())
            .unwrap_or(*hand_pose)
    }

    /// The layer's fitted pose, or `None` unless it has a fault and fitting leaves fewer.
    pub fn refitted(&self) -> Option<AuthoredPose> {
        let hand_pose = self.grip_side.grip.layer_pose(self.grip_side.side, self.index)?;
        let faults = |hand_pose: &AuthoredPose| self.metrics(hand_pose).faults.len();
        let before = Some(faults(&hand_pose)).filter(|&count| count > 0)?;
        Some(self.fitted(&hand_pose, [true; 5])).filter(|fitted| faults(fitted) < before)
    }
}

impl GripTools {
    pub fn layer_fit<'a>(
        &self,
        grip_side: &GripSideRef<'a>,
        index: usize,
    ) -> Result<LayerFit<'a>, GripError> {
        let GripSideRef { rig, prop, grip, side, .. } = *grip_side;
        let layer = grip.layers.get(index).ok_or(EditError::NoLayer)?;
        let part = layer.part.as_deref().and_then(|node| prop.part(node));
        let travel = part.map(|part| (part, Travel::Moved));
        let context = self.context_beside(rig, prop, side, prop.partner_of(grip), travel)?;
        // A part with no skin of its own, such as a bone that nothing is weighted to, has no finger on it.
        let worked = part.and_then(|part| {
            let on_it = self.on_part(grip_side, part)?;
            let alone =
                self.context_with_part(rig, prop, side, Some((part, Travel::AloneMoved))).ok()?;
            Some((
                part,
                alone,
                std::array::from_fn(|finger| on_it[finger] && layer.layer.fingers[finger]),
            ))
        });
        Ok(LayerFit { grip_side: *grip_side, index, context, worked })
    }

    /// Which fingers of the grip touch a part at rest.
    pub(crate) fn on_part(&self, grip_side: &GripSideRef<'_>, part: &Part) -> Option<[bool; 5]> {
        let context = self
            .context_with_part(
                grip_side.rig,
                grip_side.prop,
                grip_side.side,
                Some((part, Travel::Alone)),
            )
            .ok()?;
        Some(
            context
                .metrics(&grip_side.placed, &grip_side.tolerances())
                .touches(&grip_side.tolerances()),
        )
    }

    /// Closes those of a layer's fingers that are `free` onto the prop as it is then.
    pub fn fit_layer(
        &self,
        library: &mut Library,
        id: Id,
        side: Side,
        index: usize,
        free: [bool; 5],
    ) -> Result<(), GripError> {
        let (prop, grip) = grip_in(library, id)?;
        let (placed, hand_pose) =
            grip.placed(side).zip(grip.layer_pose(side, index)).ok_or(EditError::NoLayer)?;
        let grip_side =
            GripSideRef { library, rig: library.rig(), prop: &prop, grip: &grip, side, placed };
        let hand_pose = self.layer_fit(&grip_side, index)?.fitted(&hand_pose, free);
        library.apply(Edit::Grip(id, GripEdit::layer_pose(index, side, hand_pose)))?;
        Ok(())
    }

    /// Refits the layers of one side of a grip, or of both. Says whether anything changed.
    pub fn refit_layers(
        &self,
        library: &mut Library,
        id: Id,
        only: Option<Side>,
    ) -> Result<bool, GripError> {
        let mut changed = false;
        for side in [Side::Right, Side::Left]
            .into_iter()
            .filter(|&side| only.is_none_or(|only| only == side))
        {
            let (prop, grip) = grip_in(library, id)?;
            let Some(placed) = grip.placed(side) else { continue };
            for index in 0..grip.layers.len() {
                let grip_side = GripSideRef {
                    library,
                    rig: library.rig(),
                    prop: &prop,
                    grip: &grip,
                    side,
                    placed,
                };
                if let Some(hand_pose) = self.layer_fit(&grip_side, index)?.refitted() {
                    library.apply(Edit::Grip(id, GripEdit::layer_pose(index, side, hand_pose)))?;
                    changed = true;
                }
            }
        }
        Ok(changed)
    }
}
