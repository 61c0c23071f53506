//! A grip's layers: which one is being posed, and what blends it in.

use egui::{Button, Ui};
use gripwright_library::{Edit, Grip, GripEdit, GripLayer, Prop};
use gripwright_runtime::{
    Finger,
    internal::{Curve, Driver, EASINGS, Layer, MAX_LAYERS},
};

use crate::{
    context::editor_context::EditorContext,
    props::parts,
    selecting::action::SelectAction,
    ui::widgets::{choice, finger_switches, number, row, sentence_case, text_field},
};

fn driver_name(driver: Driver) -> String {
    match driver {
        Driver::Primary => "A or X button".into(),
        Driver::Secondary => "B or Y button".into(),
        Driver::Game => "The game".into(),
        Driver::TriggerTouch => "Finger on the trigger".into(),
        _ => sentence_case(driver.name()),
    }
}

/// One button for the grip's own pose, and one for each layer.
pub fn picker(cx: &EditorContext, ui: &mut Ui, grip: &Grip) {
    row(ui, "Layer", |ui, _| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let layers = grip.layers.iter().enumerate().map(|(index, layer)| (Some(index), layer.name.as_str()));
            for (index, name) in [(None, "Base")].into_iter().chain(layers) {
                if ui.add(Button::new(name).selected(cx.selection.layer == index).truncate()).clicked() {
                    cx.send(SelectAction::Layer(index));
                }
            }
            let add = ui.add_enabled(grip.layers.len() < MAX_LAYERS, Button::new("Add layer"));
            if add.on_hover_text("A further pose that a control or the game blends in, such as a finger that pulls a trigger").clicked() {
                cx.edit(Edit::Grip(grip.id, GripEdit::AddLayer(next_layer(grip))));
                cx.send(SelectAction::Layer(Some(grip.layers.len())));
            }
        });
    });
}

/// A layer on the first control that has none, with the fingers that work that control.
fn next_layer(grip: &Grip) -> GripLayer {
    let unused = Driver::ALL
        .into_iter()
        .find(|&driver| grip.layers.iter().all(|layer| layer.layer.driver != driver));
    let driver = unused.unwrap_or(Driver::Game);
    let fingers = Finger::ALL.map(|finger| match driver {
        Driver::Trigger | Driver::TriggerTouch => finger == Finger::Index,
        Driver::Primary | Driver::Secondary | Driver::ThumbTouch => finger == Finger::Thumb,
        Driver::Squeeze | Driver::Game => true,
    });
    // It starts as the grip's own pose, which would undo an earlier layer's.
    let fingers = std::array::from_fn(|finger| {
        fingers[finger] && grip.layers.iter().all(|layer| !layer.layer.fingers[finger])
    });
    let layer = Layer { driver, fingers, curve: usual_curve(driver) };
    GripLayer::new(&driver.name().replace('_', " "), layer)
}

/// A hand that holds something is squeezing already.
fn usual_curve(driver: Driver) -> Curve {
    Curve { from: if driver == Driver::Squeeze { 0.65 } else { 0.0 }, ..Curve::default() }
}

pub fn settings(cx: &EditorContext, ui: &mut Ui, (prop, grip): (&Prop, &Grip), index: usize) {
    let before = &grip.layers[index];
    let mut after = before.clone();
    if name(ui, grip, index, &mut after.name) {
        cx.edit(Edit::Grip(grip.id, GripEdit::RemoveLayer(index)));
        return cx.send(SelectAction::Layer(None));
    }
    if let Some(other) = order(ui, index, grip.layers.len()) {
        cx.edit(Edit::Grip(grip.id, GripEdit::SwapLayers(index, other)));
        return cx.send(SelectAction::Layer(Some(other)));
    }
    let layer = &mut after.layer;
    row(ui, "Driven by", |ui, label| {
        choice(ui, label, &mut layer.driver, Driver::ALL, driver_name)
    });
    if layer.driver != before.layer.driver && layer.curve == usual_curve(before.layer.driver) {
        layer.curve = usual_curve(layer.driver);
    }
    curve(ui, &mut layer.curve);
    finger_switches(ui, &mut layer.fingers, "Whether the layer moves this finger");
    after.part = parts::chooser(cx, ui, "Moves", false, prop, after.part.take());
    if after != *before {
        cx.edit(Edit::Grip(grip.id, GripEdit::SetLayer(index, after)));
    }
    parts::folded_motion(cx, ui, prop, before.part.as_deref());
}

/// Renames when the field is left. Says whether the layer is to be deleted.
fn name(ui: &mut Ui, grip: &Grip, index: usize, name: &mut String) -> bool {
    let key = egui::Id::new(("layer name", grip.id, grip.layers[index].id));
    row(ui, "Layer name", |ui, label| {
        let field = text_field(ui, key, name, ui.available_width() - 72.0);
        field.labelled_by(label).on_hover_text("A game drives the layer by this name");
        ui.button("Delete").on_hover_text("Delete this layer").clicked()
    })
}

/// The place among `count` layers that this one is to move to.
fn order(ui: &mut Ui, index: usize, count: usize) -> Option<usize> {
    if count < 2 {
        return None;
    }
    let moves =
        [("Earlier", index.checked_sub(1)), ("Later", Some(index + 1).filter(|&to| to < count))];
    row(ui, "Order", |ui, _| {
        let [earlier, later] = moves.map(|(label, to)| {
            let button = ui.add_enabled(to.is_some(), Button::new(label));
            let button =
                button.on_hover_text("Where two layers move one finger, the later one wins");
            to.filter(|_| button.clicked())
        });
        earlier.or(later)
    })
}

fn curve(ui: &mut Ui, curve: &mut Curve) {
    let mut edited = *curve;
    row(ui, "Curve", |ui, label| {
        for (end, hint) in [
            (&mut edited.from, "The driver's value at which the layer starts"),
            (&mut edited.to, "The driver's value at which it is fully in"),
        ] {
            let mut percent = *end * 100.0;
            let field = number(ui, &mut percent, "%").range(0.0..=100.0).speed(0.3);
            if ui.add_sized([56.0, 20.0], field).labelled_by(label).on_hover_text(hint).changed() {
                *end = percent.round() / 100.0;
            }
        }
        ui.spacing_mut().combo_width = 76.0;
        choice(ui, label, &mut edited.easing, EASINGS, |easing| sentence_case(easing.name()));
    });
    if edited.is_valid() {
        *curve = edited;
    }
}
