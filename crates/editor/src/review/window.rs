//! A floating window for hosting or joining a review, and for the network loopback.

use egui::{Align2, Button, Color32, DragValue, RichText, Sense, TextEdit, Ui, vec2};
use gripwright_review::{LOOPBACK, Review, Status};
use gripwright_stage::seat_color;

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    review::{action::ReviewAction, state::ReviewState},
    ui::{
        command_widgets::{command_checkbox, command_window},
        theme,
        widgets::{row, section, sentence_case, slider},
    },
};

const WIDTH: f32 = 296.0;

pub fn review_window(cx: &EditorContext, state: &mut ReviewState, ui: &mut Ui) {
    let room = ui.available_rect_before_wrap();
    let window = egui::Window::new("Review together")
        .pivot(Align2::RIGHT_TOP)
        .default_pos(room.right_top() + vec2(-24.0, 52.0))
        .default_width(WIDTH)
        .resizable(false);
    command_window(cx, Command::Review, window, |ui| {
        ui.set_max_width(WIDTH);
        match &state.review {
            Some(review) => members(cx, state, ui, review),
            None => host_or_join(cx, state, ui),
        }
        section(ui, "Loopback", true, |ui| loopback(cx, state, ui));
    });
}

/// Says whether Enter was pressed in it.
fn field(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> bool {
    row(ui, label, |ui, label| {
        let field = TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY);
        ui.add(field).labelled_by(label).lost_focus()
            && ui.input(|input| input.key_pressed(egui::Key::Enter))
    })
}

fn host_or_join(cx: &EditorContext, state: &mut ReviewState, ui: &mut Ui) {
    let can = cx.compiled().is_some();
    if let Some(failure) = &state.failure {
        let text = failure.to_string();
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        ui.colored_label(theme::CAUTION, format!("{}{rest}.", sentence_case(first)));
    }
    field(ui, "Your name", &mut state.name, "Guest");
    section(ui, "Host", true, |ui| {
        row(ui, "UDP port", |ui, label| ui.add(DragValue::new(&mut state.port)).labelled_by(label));
        ui.checkbox(&mut state.is_public, "Let other computers join").on_hover_text(
            "Listen on every network of this computer. Joining still needs the code.",
        );
        if ui.add_enabled(can, Button::new("Host a review")).clicked() {
            cx.send(ReviewAction::Host);
        }
    });
    section(ui, "Join", true, |ui| {
        field(ui, "Address", &mut state.address, &LOOPBACK.to_string());
        let entered = field(ui, "Code", &mut state.code, "From the host");
        let is_ready = can && !state.code.is_empty();
        if ui.add_enabled(is_ready, Button::new("Join the review")).clicked()
            || (entered && is_ready)
        {
            cx.send(ReviewAction::Join);
        }
    });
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
        let [red, green, blue] = seat_color(seat);
        let (dot, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 5.0, Color32::from_rgb(red, green, blue));
        ui.label(if seat == 0 { format!("{name} (host)") } else { name.into() });
        if differs {
            ui.colored_label(theme::CAUTION, "library differs");
        }
    });
}

fn members(cx: &EditorContext, state: &ReviewState, ui: &mut Ui, review: &Review) {
    if let Some((address, code)) = review.hosted() {
        copyable(ui, "Code", code.to_string());
        for address in &state.addresses {
            copyable(ui, "Address", address.to_string());
        }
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
        cx.send(ReviewAction::Leave);
    }
}

fn loopback(cx: &EditorContext, state: &mut ReviewState, ui: &mut Ui) {
    command_checkbox(cx, ui, Command::Loopback);

    if !state.has_loopback {
        return;
    }
    for (label, value, (scale, max)) in [
        ("Delay, ms", &mut state.conditions.delay, (1000.0, 1000.0)),
        ("Jitter, ms", &mut state.conditions.jitter, (1000.0, 200.0)),
        ("Loss, %", &mut state.conditions.loss, (100.0, 100.0)),
    ] {
        if let Some(new) = slider(ui, label, *value as f32 * scale, 0.0..=max, "") {
            *value = f64::from(new.clamp(0.0, max) / scale);
        }
    }
    if let Some(bytes) = state.stage_link.loopback_bytes() {
        ui.weak(format!("{bytes:.0} bytes a packet, with the head"));
    }
}
