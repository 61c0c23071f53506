//! Pieces that several panels use.

use std::{fmt::Display, ops::RangeInclusive};

use egui::{
    Align, Button, CollapsingHeader, ComboBox, DragValue, Layout, Response, RichText, ScrollArea,
    Slider, TextEdit, Ui, emath::Numeric, vec2,
};
use glam::Vec3;
use gripwright_authoring::SizeFix;
use gripwright_runtime::Finger;

use crate::ui::theme;

const LABEL_WIDTH: f32 = 74.0;
pub const AXES: [&str; 3] = ["X", "Y", "Z"];

pub trait Named {
    /// Sets what a screen reader calls a control whose face is a symbol, a value or nothing.
    fn named(self, name: impl Display) -> Self;
}

impl Named for Response {
    fn named(self, name: impl Display) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| node.set_label(name.to_string()));
        self
    }
}

/// For a menu or a dialog: it is as tall as its contents, and scrolls if the window is lower.
pub fn within_window<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let height = (ui.ctx().content_rect().height() - 64.0).max(64.0);
    let area = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
    area.show(ui, contents).inner
}

pub fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    CollapsingHeader::new(RichText::new(title).strong())
        .default_open(open)
        .show_unindented(ui, contents);
}

/// A label of fixed width, then some controls. They get the label's id, to be named by it.
pub fn row<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui, egui::Id) -> R) -> R {
    let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    ui.horizontal(|ui| {
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.label(RichText::new(label).color(theme::TEXT_DIM)).id
        });
        contents(ui, label.inner)
    })
    .inner
}

/// A row with a slider and a number that can be typed. Gives the new value if it was changed.
pub fn slider(
    ui: &mut Ui,
    label: &str,
    mut value: f32,
    range: RangeInclusive<f32>,
    unit: &str,
) -> Option<f32> {
    row(ui, label, |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - 66.0;
        let slider =
            Slider::new(&mut value, range).clamping(egui::SliderClamping::Never).show_value(false);
        // A press also ends the typing in another field. This waits a frame for that field's edit, since
        // an edit of a whole rig or character that was made from this frame's copy would undo it.
        let is_press = ui.input(|input| input.pointer.any_pressed() && input.pointer.any_down());
        let slider = ui.add(slider).labelled_by(label);
        if slider.changed() && is_press {
            ui.ctx().request_repaint();
        }
        let slid = slider.changed() && !is_press;
        let typed = ui
            .add_sized([58.0, 20.0], number(ui, &mut value, unit).speed(0.3))
            .labelled_by(label)
            .changed();
        (slid || typed).then_some(value).filter(|value| value.is_finite())
    })
}

/// A number that changes only when its field is left, and not on Esc.
pub fn number_field<'a>(ui: &Ui, value: &'a mut impl Numeric) -> DragValue<'a> {
    // egui skips the text in the pass that has the key, but takes it in the next.
    let key = egui::Id::new("last escape");
    let pass = ui.ctx().cumulative_pass_nr();
    if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        ui.data_mut(|data| data.insert_temp(key, pass));
    }
    let is_cancelled = ui.data(|data| data.get_temp(key)).is_some_and(|then: u64| pass == then + 1);
    let field = DragValue::new(value).update_while_editing(false);
    if is_cancelled { field.custom_parser(|_| None) } else { field }
}

pub fn number<'a>(ui: &Ui, value: &'a mut f32, unit: &str) -> DragValue<'a> {
    number_field(ui, value)
        .suffix(unit)
        .min_decimals(1)
        .max_decimals(3)
        .custom_formatter(|value, _| format!("{:.1}", value + 0.0))
}

/// A row with one number. Gives the new value if it was changed.
pub fn amount(
    ui: &mut Ui,
    label: &str,
    mut value: f32,
    range: RangeInclusive<f32>,
    unit: &str,
) -> Option<f32> {
    // A key that is typed counts as a change, and an edit that rounds would then wipe the field.
    let before = value;
    let speed = (value.abs() * 0.005).max(0.02);
    row(ui, label, |ui, label| {
        let field =
            number(ui, &mut value, unit).range(range).clamp_existing_to_range(false).speed(speed);
        ui.add(field)
            .labelled_by(label)
            .changed()
            .then_some(value)
            .filter(|&value| value.is_finite() && value != before)
    })
}

/// A row with three numbers. Gives them if one was changed.
pub fn triple(ui: &mut Ui, label: &str, mut values: [f32; 3], unit: &str) -> Option<[f32; 3]> {
    row(ui, label, |ui, _| {
        let size = [(ui.available_width() - 14.0) / 3.0, 20.0];
        let fields: Vec<Response> = values
            .iter_mut()
            .zip(AXES)
            .map(|(value, axis)| {
                ui.add_sized(size, number(ui, value, unit).speed(0.2))
                    .named(format_args!("{label} {axis}"))
            })
            .collect();
        fields
            .iter()
            .any(Response::changed)
            .then_some(values)
            .filter(|values| values.iter().all(|value| value.abs() < 1e8))
    })
}

/// A row with a point or a shift in metres, shown in millimetres.
pub fn millimetres(ui: &mut Ui, label: &str, metres: &mut Vec3) {
    if let Some(mm) = triple(ui, label, (*metres * 1000.0).into(), "") {
        *metres = Vec3::from(mm) / 1000.0;
    }
}

/// A row that sets a direction to one of the prop's axes.
pub fn direction(ui: &mut Ui, label: &str, along: &mut Vec3) {
    row(ui, label, |ui, _| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (axis, name) in Vec3::AXES.into_iter().zip(AXES) {
            let button = Button::new(name).selected(along.abs().abs_diff_eq(axis, 1e-4));
            if ui.add(button).named(format_args!("{label} {name}")).clicked() {
                *along = axis;
            }
        }
        ui.add_space(6.0);
        ui.weak(format!("{:.2}  {:.2}  {:.2}", along.x, along.y, along.z));
    });
}

/// A drop-down list that is named by a row's label.
pub fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: egui::Id,
    value: &mut T,
    all: impl IntoIterator<Item = T>,
    name: impl Fn(T) -> String,
) {
    let list =
        ComboBox::from_id_salt(label).selected_text(name(*value)).truncate().show_ui(ui, |ui| {
            for choice in all {
                ui.selectable_value(value, choice, name(choice));
            }
        });
    list.response.labelled_by(label);
}

/// A drop-down list of names. One that is not among them is marked, and "" reads as `none`.
pub fn name_choice(
    ui: &mut Ui,
    label: egui::Id,
    value: &mut String,
    all: &[String],
    none: Option<&str>,
) {
    let text = match none.filter(|_| value.is_empty()) {
        Some(none) => RichText::new(none).color(theme::TEXT_DIM),
        None if all.contains(value) => RichText::new(&*value),
        None => RichText::new(format!("{value} (missing)")).color(theme::BAD),
    };
    let list = ComboBox::from_id_salt(label).selected_text(text).width(ui.available_width());
    let list = list.truncate().height(320.0).show_ui(ui, |ui| {
        if let Some(none) = none {
            ui.selectable_value(value, String::new(), none);
        }
        for choice in all {
            ui.selectable_value(value, choice.clone(), choice);
        }
    });
    list.response.labelled_by(label);
}

/// A text that changes only when its field is left, and not on Esc.
pub fn text_field(ui: &mut Ui, key: egui::Id, value: &mut String, width: f32) -> Response {
    let mut text = ui.data(|data| data.get_temp(key)).unwrap_or_else(|| value.clone());
    let field = ui.add(TextEdit::singleline(&mut text).id(key).desired_width(width));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(key, text));
    } else if ui.data_mut(|data| data.remove_temp::<String>(key)).is_some()
        && !ui.input(|input| input.key_pressed(egui::Key::Escape))
    {
        *value = text.trim().into();
    }
    field
}

/// A number with up to three decimals, which stays finite.
pub fn fine(ui: &mut Ui, value: &mut f32, range: RangeInclusive<f32>, unit: &str) -> Response {
    let mut edited = *value + 0.0;
    let field = number_field(ui, &mut edited).range(range).clamp_existing_to_range(false);
    let field = field.speed(0.01).max_decimals(3).suffix(unit);
    let field = ui.add(field);
    if field.changed() && edited.is_finite() {
        *value = edited;
    }
    field
}

/// A small button that takes something out of a list. Says whether it was clicked.
pub fn remove_button(ui: &mut Ui, label: &str) -> bool {
    ui.add(Button::new("×").frame_when_inactive(false)).named(label).on_hover_text(label).clicked()
}

/// A row with a switch for each finger.
pub fn finger_switches(ui: &mut Ui, fingers: &mut [bool; 5], hint: &str) {
    row(ui, "Fingers", |ui, _| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 4.0;
        for (finger, is_on) in Finger::ALL.into_iter().zip(fingers) {
            let name = RichText::new(sentence_case(finger.name())).small();
            *is_on ^= ui.add(Button::new(name).selected(*is_on)).on_hover_text(hint).clicked();
        }
    });
}

/// Proposes changes of size, and gives the factor of the one that was accepted.
pub fn size_fix(ui: &mut Ui, what: &str, fixes: &[SizeFix]) -> Option<f32> {
    ui.colored_label(theme::CAUTION, format!("This {what} {}.", fixes.first()?));
    let row = ui.horizontal_wrapped(|ui| {
        let clicked = fixes.iter().filter(|fix| {
            ui.button(format!("Resize to {:.0} mm", fix.fixed_size() * 1000.0)).clicked()
        });
        clicked.fold(None, |_, fix| Some(fix.factor))
    });
    row.inner
}

pub fn sentence_case(text: &str) -> String {
    let mut letters =
        text.chars().map(|letter| if matches!(letter, '_' | '-') { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
/// A row of buttons, of which the first is the usual answer, and which was clicked.
pub fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(4.0);
    let row = ui.horizontal_wrapped(|ui| {
        let clicked = labels.iter().enumerate().filter(|&(index, &label)| {
            let button = Button::new(label);
            ui.add(if index == 0 { button.fill(theme::ACCENT) } else { button }).clicked()
        });
        clicked.fold(None, |_, (index, _)| Some(index))
    });
    row.inner
}

pub fn scrolled(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical()
        .min_scrolled_height(340.0)
        .max_height(340.0)
        .auto_shrink([false, true])
        .show(ui, contents);
}
