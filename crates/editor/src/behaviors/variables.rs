//! A behaviour's variables: their live values, their ranges and what they are bound to.

use egui::{
    Button, Key, Slider, Ui,
    collapsing_header::{CollapsingState, paint_default_icon},
    vec2,
};
use gripwright_behavior::{
    PadControl, XrControl,
    internal::{Binding, Graph, Source, Variable},
};
use gripwright_stage::BehaviorCommand;

use crate::{
    behaviors::{
        action::BehaviorAction,
        graph::{action::GraphAction, tree},
    },
    context::editor_context::EditorContext,
    gamepad::PAD_CONTROLS,
    ui::{
        theme,
        widgets::{
            Named, choice, fine, name_choice, number_field, remove_button, row, section, text_field,
        },
    },
};

const XR_CONTROLS: [(XrControl, &str); 8] = [
    (XrControl::Trigger, "Trigger"),
    (XrControl::TriggerTouch, "Trigger touch"),
    (XrControl::Squeeze, "Squeeze"),
    (XrControl::StickX, "Stick X"),
    (XrControl::StickY, "Stick Y"),
    (XrControl::ThumbTouch, "Thumb touch"),
    (XrControl::Primary, "A or X button"),
    (XrControl::Secondary, "B or Y button"),
];
const PAD_NAMES: [&str; PAD_CONTROLS.len()] = [
    "Left stick X",
    "Left stick Y",
    "Right stick X",
    "Right stick Y",
    "Left trigger",
    "Right trigger",
    "Left bumper",
    "Right bumper",
    "South (A)",
    "East (B)",
    "West (X)",
    "North (Y)",
];
const DEVICES: [&str; 6] = [
    "This hand's controller",
    "The left controller",
    "The right controller",
    "A gamepad",
    "A key",
    "Two keys",
];

pub fn show(cx: &EditorContext, ui: &mut Ui, graph: &Graph) {
    section(ui, "Variables", true, |ui| {
        for (index, variable) in graph.variables.iter().enumerate() {
            let mut fold =
                CollapsingState::load_with_default_open(ui.ctx(), fold_id(cx, index), false);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                let arrow = fold.show_toggle_button(ui, paint_default_icon);
                arrow.named(format_args!("Settings of {}", variable.name));
                if value(cx, ui, variable) {
                    fold.toggle(ui);
                }
            });
            fold.show_body_unindented(ui, |ui| settings(cx, ui, graph, index));
        }
        if ui.button("Add variable").clicked() {
            let name = tree::unused("variable", |name| {
                graph.variables.iter().any(|variable| variable.name == name)
            });
            let added = Variable { name, range: [0.0, 1.0], initial: 0.0, bindings: Vec::new() };
            cx.send(GraphAction::AddVariable(added));
            let id = fold_id(cx, graph.variables.len());
            let mut fold = CollapsingState::load_with_default_open(ui.ctx(), id, true);
            fold.set_open(true);
            fold.store(ui.ctx());
        }
    });
}

fn fold_id(cx: &EditorContext, index: usize) -> egui::Id {
    egui::Id::new(("variable", cx.shown_behavior().map(|behavior| behavior.id), index))
}

/// The name and the live value. Says whether the name was clicked.
fn value(cx: &EditorContext, ui: &mut Ui, variable: &Variable) -> bool {
    ui.spacing_mut().item_spacing.x = 4.0;
    let name = ui.allocate_ui(vec2(108.0, 20.0), |ui| {
        ui.set_min_width(108.0);
        ui.spacing_mut().button_padding.x = 2.0;
        ui.add(Button::new(&variable.name).truncate().frame_when_inactive(false))
    });
    let live = cx.live.as_ref().and_then(|live| live.variable(&variable.name));
    let mut value = live.unwrap_or(variable.initial);
    let [least, max] = variable.range;
    let before = value;
    ui.spacing_mut().slider_width = ui.available_width() - 64.0;
    let slider = Slider::new(&mut value, least..=max).clamping(egui::SliderClamping::Never);
    let slider = ui.add(slider.show_value(false).smart_aim(false)).labelled_by(name.inner.id);
    let field =
        number_field(ui, &mut value).custom_formatter(two_places).speed((max - least) / 200.0);
    let field = ui.add_sized([54.0, 20.0], field).labelled_by(name.inner.id);
    let control =
        (slider | field).on_hover_text("The live value. Set it to try it; it is not saved.");
    if control.changed() && value != before {
        cx.send(BehaviorAction::Send(BehaviorCommand::Set(variable.name.clone(), value)));
    }
    name.inner.clicked()
}

/// A value just below zero shows no sign.
fn two_places(value: f64, _: std::ops::RangeInclusive<usize>) -> String {
    format!("{:.2}", (value * 100.0).round() / 100.0 + 0.0)
}

fn settings(cx: &EditorContext, ui: &mut Ui, graph: &Graph, index: usize) {
    let before = &graph.variables[index];
    let mut after = before.clone();
    let mut name = before.name.clone();
    let is_deleted = row(ui, "Variable", |ui, label| {
        let key = fold_id(cx, index).with("name");
        text_field(ui, key, &mut name, ui.available_width() - 40.0).labelled_by(label);
        remove_button(ui, "Delete this variable")
    });
    row(ui, "Range", |ui, label| {
        fine(ui, &mut after.range[0], -1e9..=1e9, "").labelled_by(label);
        let label = ui.label("to").id;
        fine(ui, &mut after.range[1], -1e9..=1e9, "").labelled_by(label);
    });
    row(ui, "Initially", |ui, label| {
        fine(ui, &mut after.initial, -1e9..=1e9, "").labelled_by(label)
    });
    after.bindings.retain_mut(|listed| {
        let frame = egui::Frame::new().fill(theme::GRAPH_GRID.now()).stroke((1.0, theme::CONTROL));
        !frame.corner_radius(4).inner_margin(4).show(ui, |ui| binding(ui, listed)).inner
    });
    if row(ui, "", |ui, _| ui.button("Add binding").clicked()) {
        let is_axis = after.range[0] < 0.0;
        let source = match (cx.player().is_some(), is_axis) {
            (true, true) => Source::Gamepad(PadControl::LeftY),
            (true, false) => Source::Gamepad(PadControl::South),
            (false, true) => Source::Hand(XrControl::StickY),
            (false, false) => Source::Hand(XrControl::Trigger),
        };
        after.bindings.push(Binding {
            source,
            invert: false,
            dead_zone: if is_axis { 0.1 } else { 0.0 },
        });
    }
    ui.separator();

    if is_deleted {
        cx.send(GraphAction::RemoveVariable(before.name.clone()));
    } else if after != *before {
        // The end that was moved pushes the other.
        match &mut after.range {
            [least, max] if *least < *max => {}
            [least, max] if *least != before.range[0] => *max = (*least + 1.0).next_up().round(),
            [least, max] => *least = (*max - 1.0).next_down().round(),
        }
        after.initial = after.initial.max(after.range[0]).min(after.range[1]);
        cx.send(GraphAction::SetVariable(index, after));
    }
    match name.as_str() {
        name if name == before.name => {}
        "" => cx.show_error("A variable needs a name."),
        name if graph.variables.iter().any(|variable| variable.name == name) => {
            cx.show_error(format!("This behaviour already has a variable called {name}."));
        }
        name => cx.send(GraphAction::RenameVariable { old: before.name.clone(), new: name.into() }),
    }
}

/// Says whether it is to be removed.
fn binding(ui: &mut Ui, Binding { source, invert, dead_zone }: &mut Binding) -> bool {
    let (before, control) = match *source {
        Source::Hand(control) => (0, control),
        Source::Left(control) => (1, control),
        Source::Right(control) => (2, control),
        Source::Gamepad(_) => (3, XrControl::Trigger),
        Source::Key(_) => (4, XrControl::Trigger),
        Source::Keys(_) => (5, XrControl::Trigger),
    };
    let mut device = before;
    let is_removed = row(ui, "Bound to", |ui, label| {
        ui.spacing_mut().combo_width = ui.available_width() - 32.0;
        choice(ui, label, &mut device, 0..DEVICES.len(), |index| DEVICES[index].into());
        remove_button(ui, "Remove this binding")
    });
    if device != before {
        *source = match device {
            0 => Source::Hand(control),
            1 => Source::Left(control),
            2 => Source::Right(control),
            3 => Source::Gamepad(PadControl::LeftY),
            4 => Source::Key(Key::Space.name().into()),
            _ => Source::Keys([Key::S, Key::W].map(|key| key.name().into())),
        };
    }
    match source {
        Source::Hand(hand_side) | Source::Left(hand_side) | Source::Right(hand_side) => {
            row(ui, "Control", |ui, label| {
                let name = |control| {
                    XR_CONTROLS.iter().find(|entry| entry.0 == control).map_or("", |entry| entry.1)
                };
                choice(ui, label, hand_side, XR_CONTROLS.map(|entry| entry.0), |control| {
                    name(control).into()
                });
            })
        }
        Source::Gamepad(hand_side) => row(ui, "Control", |ui, label| {
            choice(ui, label, hand_side, PAD_CONTROLS, |control| {
                PAD_NAMES[control as usize].into()
            });
        }),
        Source::Key(name) => key(ui, "Key", name),
        Source::Keys([down, up]) => {
            key(ui, "Key for −1", down);
            key(ui, "Key for 1", up);
        }
    }
    row(ui, "Dead zone", |ui, label| {
        fine(ui, dead_zone, 0.0..=0.95, "").labelled_by(label);
        ui.checkbox(invert, "Invert");
    });
    is_removed
}

fn key(ui: &mut Ui, label: &str, name: &mut String) {
    let long =
        [Key::Space, Key::Enter, Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
    let short = ('A'..='Z').chain('0'..='9').map(String::from);
    let mut all: Vec<String> = long.iter().map(|key| key.name().into()).chain(short).collect();
    if !all.contains(name) && Key::from_name(name).is_some() {
        all.push(name.clone());
    }
    row(ui, label, |ui, label| name_choice(ui, label, name, &all, None));
}
