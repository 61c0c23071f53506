//! A floating window with the settings by which the player moves.

use egui::{Align2, Button, Ui, vec2};
use gripwright_library::{Edit, Library, Locomotion};
use gripwright_locomotion::internal::NUMBERS;
use gripwright_runtime::Id;

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    ui::{
        command_widgets::command_window,
        widgets::{choice, number_field, row},
    },
};

/// The label, unit and hint of each of [`NUMBERS`], and how much it changes for a point dragged.
const ROWS: [(&str, &str, &str, f64); NUMBERS.len()] = [
    (
        "Walk",
        " m/s",
        "The speed with the left stick pushed all the way. 0 switches walking off.",
        0.02,
    ),
    ("Dead zone", "", "The share of that stick's travel that does nothing.", 0.002),
    ("Snap turn", "°", "One flick of the right stick, to the side. 0 switches turning off.", 0.5),
    (
        "Teleport",
        " m",
        "The longest arc, with the right stick pushed forwards. 0 switches it off.",
        0.05,
    ),
    ("Gravity", " m/s²", "At 0 a player who lets go stays in the air.", 0.05),
    (
        "Player size",
        "×",
        "Scales the hands, their reach, the walk and the arc. Props keep their size.",
        0.01,
    ),
];

pub fn locomotion_window(cx: &EditorContext, ui: &mut Ui) {
    let room = ui.available_rect_before_wrap();
    let window = egui::Window::new("Locomotion")
        .pivot(Align2::LEFT_TOP)
        .default_pos(room.left_top() + vec2(10.0, 10.0))
        .default_width(220.0)
        .resizable(false);
    command_window(cx, Command::Locomotion, window, |ui| {
        let library = cx.library();
        let mut locomotion = library.locomotion;
        settings(ui, library, &mut locomotion);
        if locomotion != library.locomotion {
            cx.edit(Edit::SetLocomotion(locomotion));
        }
    });
}

fn settings(ui: &mut Ui, library: &Library, Locomotion { settings, wall }: &mut Locomotion) {
    for (number, (label, unit, hint, speed)) in NUMBERS.iter().zip(ROWS) {
        row(ui, label, |ui, label| {
            let field = number_field(ui, (number.field)(settings)).range(number.range.clone());
            let field = field.suffix(unit).speed(speed).max_decimals(2);
            ui.add_sized([96.0, 20.0], field).labelled_by(label).on_hover_text(hint);
        });
    }
    row(ui, "", |ui, _| {
        ui.checkbox(&mut settings.climb, "Climb fixed props")
            .on_hover_text("A hand on a fixed prop moves the player, unless it pulls a part.");
    });
    row(ui, "Wall of", |ui, label| {
        let fixed = || library.props.iter().filter(|prop| prop.fixed);
        let name = |id: Option<Id>| {
            fixed()
                .find(|prop| Some(prop.id) == id)
                .map_or("Nothing".into(), |prop| prop.name.clone())
        };
        choice(ui, label, wall, [None].into_iter().chain(fixed().map(|prop| Some(prop.id))), name);
    });
    let reset = Button::new("Reset to defaults");
    if row(ui, "", |ui, _| ui.add_enabled(*settings != Default::default(), reset).clicked()) {
        *settings = Default::default();
    }
}
