//! A floating window for hosting or joining a review, and for the clone.

use egui::{Align2, Button, Color32, DragValue, RichText, Sense, TextEdit, Ui, vec2};
use gripwright_review::{LOOPBACK, Review, Status};
use gripwright_stage::seat_color;

use super::widgets::{command_checkbox, row, section, sentence_case, slider};
use crate::{Editor, command::Command, theme};

const WIDTH: f32 = 296.0;

pub fn review_window(editor: &mut Editor, ui: &mut Ui) {
    let (mut is_open, room) = (editor.review.is_open, ui.available_rect_before_wrap());
    egui::Window::new("Review together")
        .open(&mut is_open)
        .collapsible(false)
        .pivot(Align2::RIGHT_TOP)
        .default_pos(room.right_top() + vec2(-24.0, 52.0))
        .default_width(WIDTH)
        .resizable(false)
        .show(ui.ctx(), |ui| {
            ui.set_max_width(WIDTH);
            match editor.review.review.clone() {
                Some(review) => company(editor, ui, &review),
                None => doors(editor, ui),
            }
            section(ui, "Loopback", true, |ui| clone(editor, ui));
        });
    editor.review.is_open = is_open;
}

/// Says whether Enter was pressed in it.
fn field(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> bool {
    row(ui, label, |ui, label| {
        let field = TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY);
        ui.add(field).labelled_by(label).lost_focus()
            && ui.input(|input| input.key_pressed(egui::Key::Enter))
    })
}

fn doors(editor: &mut Editor, ui: &mut Ui) {
    let (own, can, mut hosts) = (&mut editor.review, editor.compiled.is_ok(), None);
    if let Some(failure) = &own.failure {
        let text = failure.to_string();
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        ui.colored_label(theme::CAUTION, format!("{}{rest}.", sentence_case(first)));
    }
    field(ui, "Your name", &mut own.name, "Guest");
    section(ui, "Host", true, |ui| {
        row(ui, "UDP port", |ui, label| ui.add(DragValue::new(&mut own.port)).labelled_by(label));
        ui.checkbox(&mut own.is_public, "Let other computers join").on_hover_text(
            "Listen on every network of this computer. Joining still needs the code.",
        );
        if ui.add_enabled(can, Button::new("Host a review")).clicked() {
            hosts = Some(true);
        }
    });
    section(ui, "Join", true, |ui| {
        field(ui, "Address", &mut own.address, &LOOPBACK.to_string());
        let entered = field(ui, "Code", &mut own.code, "From the host");
        let is_ready = can && !own.code.is_empty();
        if ui.add_enabled(is_ready, Button::new("Join the review")).clicked()
            || (entered && is_ready)
        {
            hosts = Some(false);
        }
    });
    hosts.into_iter().for_each(|hosts| editor.begin_review(hosts));
}

fn copyable(ui: &mut Ui, label: &str, text: String) {
    row(ui, label, |ui, _| {
        ui.label(RichText::new(&text).monospace().strong());
        if ui.small_button("Copy").clicked() {
            ui.ctx().copy_text(text);
        }
    });
}

fn person(ui: &mut Ui, seat: usize, name: &str, differs: bool) {
    ui.horizontal(|ui| {
        let ([red, green, blue], (dot, _)) =
            (seat_color(seat), ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover()));
        ui.painter().circle_filled(dot.center(), 5.0, Color32::from_rgb(red, green, blue));
        ui.label(if seat == 0 { format!("{name} (host)") } else { name.into() });
        if differs {
            ui.colored_label(theme::CAUTION, "library differs");
        }
    });
}

fn company(editor: &mut Editor, ui: &mut Ui, review: &Review) {
    if let Some((address, code)) = review.hosted() {
        copyable(ui, "Code", code.to_string());
        editor
            .review
            .addresses
            .iter()
            .for_each(|address| copyable(ui, "Address", address.to_string()));
        if address.ip().is_loopback() {
            ui.weak("Only this computer can join.");
        }
        ui.separator();
    }
    match review.status() {
        Status::Seated(seat) => person(ui, seat, "You", false),
        _ => drop(ui.horizontal(|ui| (ui.spinner(), ui.label("Joining…")))),
    }
    for member in review.members() {
        person(ui, member.seat, &member.name, member.fingerprint != review.fingerprint());
    }
    ui.weak("The others are on the stage in Play, Replay and the headset. Edits are not sent: each sees their own library's grips.");
    if ui.button(if review.hosted().is_some() { "End the review" } else { "Leave" }).clicked() {
        editor.review.review = None;
    }
}

fn clone(editor: &mut Editor, ui: &mut Ui) {
    command_checkbox(editor, ui, Command::Clone);
    let own = &mut editor.review;
    if !own.has_clone {
        return;
    }
    for (label, value, (scale, most)) in [
        ("Delay, ms", &mut own.conditions.delay, (1000.0, 1000.0)),
        ("Jitter, ms", &mut own.conditions.jitter, (1000.0, 200.0)),
        ("Loss, %", &mut own.conditions.loss, (100.0, 100.0)),
    ] {
        if let Some(new) = slider(ui, label, *value as f32 * scale, 0.0..=most, "") {
            *value = f64::from(new.clamp(0.0, most) / scale);
        }
    }
    if let Some(bytes) = own.stage_link.loopback_bytes() {
        ui.weak(format!("{bytes:.0} bytes a packet, with the head"));
    }
}
