//! A game that plays whatever was read.

use gripwright_runtime::{
    Hand, Hands, Pack, Prop, Side,
    internal::{Layer, LayerEntry, PartEntry, PartMotion, Surface, SurfaceShape, pack_data},
};

use super::fixture::{self, Model};

pub const FRAME: f32 = 1.0 / 90.0;

#[derive(Clone)]
pub struct Game {
    pub hands: Hands,
    pub props: Vec<Prop>,
}

impl Game {
    /// With the pack's first props, whose keys count from 0.
    pub fn new(pack: &Pack) -> Option<Self> {
        let bind = |side| Hand::bind(pack, &Model::plain(side).skeleton(), side).ok();
        let props = pack_data(pack).props.iter().take(3).zip(0..);
        Some(Self {
            hands: Hands::new(pack, [bind(Side::Left)?, bind(Side::Right)?]),
            props: props.filter_map(|(prop, key)| Prop::by_id(pack, prop.id, key)).collect(),
        })
    }

    /// With a mug that has a part, a layer and a surface.
    pub fn usual() -> Self {
        thread_local!(static USUAL: Game = Game::new(&usual_pack()).expect("two hands"));
        USUAL.with(Self::clone)
    }

    /// An engine must never be given a number that is not finite.
    pub fn assert_finite(&self) {
        for hand in Side::ALL.map(|side| self.hands.hand(side)) {
            assert!(
                hand.world_from_model().iter().all(|number| number.is_finite()),
                "a hand's place"
            );
            for bone in hand.bones() {
                let numbers = bone.rotation.into_iter().chain(bone.translation);
                assert!(numbers.chain(bone.scale).all(f32::is_finite), "{bone:?}");
            }
        }
        for prop in &self.props {
            let parts = prop.parts().flat_map(|part| part.prop_from_rest);
            assert!(parts.chain(prop.world_from_prop()).all(f32::is_finite), "a prop's place");
        }
    }
}

fn usual_pack() -> Pack {
    let mut data = fixture::data();
    let mug = &mut data.props[0];
    let up = glam::Vec3::Y * 0.05;
    let motion = PartMotion { degrees: 25.0, ..PartMotion::about(up) };
    mug.parts.push(PartEntry::new("lid", motion, false));
    let form = SurfaceShape::Curve { points: vec![-up, glam::Vec3::X * 0.02, up], closed: false };
    mug.grips[0].surfaces[1] = Some(Surface { form, turn: [-90.0, 90.0], slides: true });
    mug.grips[0].layers.push(LayerEntry {
        name: "lift".into(),
        layer: Layer::default(),
        part: Some(0),
        sides: [Some(fixture::curled([70.0; 5])); 2],
        fitted: Vec::new(),
    });
    fixture::load(&data)
}
