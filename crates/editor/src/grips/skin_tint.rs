//! The skin coloured by its distance from the prop.

use std::sync::Arc;

use egui::Rgba;
use gripwright_authoring::Measured;
use gripwright_model::{Material, Model};

use crate::ui::theme;

/// Beyond this many millimetres skin is no longer floating near the prop.
const NEAR_MM: f32 = 9.0;

fn color(mm: f32, measured: &Measured) -> Rgba {
    let sink = measured.tolerances.sink_mm;
    let gap = measured.tolerances.gap_mm;
    let stops = [
        (-sink, theme::SKIN_SUNK),
        (-sink * 0.75, theme::SKIN_PRESSED),
        (-sink * 0.4, theme::SKIN_TOUCHING),
        (gap, theme::SKIN_TOUCHING),
        (gap + 0.7, theme::SKIN_FLOATING),
        (NEAR_MM.max(gap + 2.0), theme::SKIN_FAR),
    ];
    stops.windows(2).fold(Rgba::from(theme::SKIN_SUNK), |color, pair| {
        let weight = ((mm - pair[0].0) / (pair[1].0 - pair[0].0).max(1e-3)).clamp(0.0, 1.0);
        color * (1.0 - weight) + Rgba::from(pair[1].1) * weight
    })
}

/// What the colours of the hand that is not being edited are multiplied by.
const DIMMED: [f32; 4] = [0.45, 0.55, 0.75, 1.0];

/// Remembers the last coloured copies of a hand, each after what it was made from.
#[derive(Default)]
pub struct Tinter {
    tinted: Option<(Arc<Measured>, Arc<Model>, Arc<Model>)>,
    dimmed: Option<(Arc<Model>, Arc<Model>)>,
}

impl Tinter {
    pub fn dimmed(&mut self, hand: &Arc<Model>) -> Arc<Model> {
        self.dimmed.take_if(|(source, _)| !Arc::ptr_eq(source, hand));
        let (_, dimmed) = self.dimmed.get_or_insert_with(|| {
            let mut model = Model { animations: Vec::new(), ..Model::clone(hand) };
            for material in &mut model.materials {
                material.base_color =
                    std::array::from_fn(|channel| material.base_color[channel] * DIMMED[channel]);
            }
            (hand.clone(), Arc::new(model))
        });
        dimmed.clone()
    }

    pub fn tinted(&mut self, hand: &Arc<Model>, measured: &Arc<Measured>) -> Arc<Model> {
        if let Some((_, _, tinted)) = self
            .tinted
            .as_ref()
            .filter(|last| Arc::ptr_eq(&last.0, measured) && Arc::ptr_eq(&last.1, hand))
        {
            return tinted.clone();
        }
        let plain = Material { base_color: [1.0; 4], roughness: 0.8, ..Material::default() };
        let mut model = Model {
            materials: vec![plain],
            images: Vec::new(),
            animations: Vec::new(),
            ..Model::clone(hand)
        };
        let mut distances = measured.skin.iter();
        for mesh in hand.nodes.iter().filter_map(|node| node.mesh) {
            for primitive in &mut model.meshes[mesh].primitives {
                let mut next = || {
                    color(distances.next().map_or(f32::MAX, |metres| metres * 1000.0), measured)
                        .to_array()
                };
                primitive.colors = primitive.positions.iter().map(|_| next()).collect();
                primitive.material = Some(0);
            }
        }
        self.tinted.insert((measured.clone(), hand.clone(), Arc::new(model))).2.clone()
    }
}
