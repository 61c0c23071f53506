//! What there is to see on the stage.

use glam::{Mat4, Vec3};
use gripwright_authoring::{MovedPart, PropModel};
use gripwright_model::Posed;
use gripwright_runtime::{Joint, Prop, Side};

use crate::Stage;

/// What a hand would take.
pub struct GrabHint {
    pub ghost: Posed,
    /// From 0 to 1.
    pub nearness: f32,
    /// From the hand to a far prop.
    pub ray: Option<[Vec3; 2]>,
}

impl Stage {
    /// Every prop, and each of anybody's hands that is tracked or holds one.
    pub fn posed(&self) -> Vec<Posed> {
        let props = self.prop_models().map(|(prop, model)| posed_prop(prop, model));
        props.chain(self.posed_hands()).collect()
    }

    pub(super) fn prop_models(&self) -> impl Iterator<Item = (&Prop, &PropModel)> {
        self.props.iter().enumerate().filter_map(|(index, prop)| {
            // The wall's holds come last, and are copies.
            let listed = self.compiled.props.get(index).map(|prop| &prop.model);
            Some((prop, &**listed.or_else(|| self.compiled.prop_model(prop.id()))?))
        })
    }

    pub(super) fn posed_hands(&self) -> impl Iterator<Item = Posed> {
        let others = self.remote_players().map(|(_, hands)| (hands, Mat4::IDENTITY));
        let pairs = [(self.hands(), self.world_from_tracking())].into_iter().chain(others);
        let hands =
            pairs.flat_map(|(hands, place)| Side::ALL.map(|side| (hands.hand(side), place)));
        let seen = hands.filter(|(hand, _)| hand.is_tracked() || hand.held().is_some());
        seen.map(|(hand, place)| self.compiled.hand_model(hand.side()).played(hand, place))
    }

    pub fn hints(&self) -> impl Iterator<Item = GrabHint> {
        Side::ALL.into_iter().filter_map(|side| {
            let (choice, ghost) = self.hands().choice(side).zip(self.hands().ghost(side))?;
            let knuckle = self.hand(side).world_from_joint(Joint::IndexProximal).position;
            let place = self.world_from_tracking();
            let mut ghost = self.compiled.hand_model(side).ghost(&ghost);
            for node in &mut ghost.world_from_node {
                *node = place * *node;
            }
            let ray = [knuckle, choice.point].map(|end| place.transform_point3(end.into()));
            Some(GrabHint { ghost, nearness: choice.nearness, ray: choice.is_far.then_some(ray) })
        })
    }
}

pub(super) fn posed_prop(prop: &Prop, model: &PropModel) -> Posed {
    model.at(Mat4::from_cols_array(&prop.world_from_prop()), &MovedPart::all(prop.parts()))
}
