//! When a grip is chosen, where it may sit, and what the player still moves.

use egui::{Button, RichText, Ui};
use glam::{EulerRot, Quat, Vec2};
use gripwright_authoring::{SurfaceKind, Task};
use gripwright_library::{Edit, Grip, GripEdit, Prop};
use gripwright_runtime::{
    Finger, Tracking,
    internal::{FingerMode, GrabSettings, MAX_POINTS, Surface, SurfaceShape},
};

use crate::{
    context::editor_context::EditorContext,
    props::parts,
    ui::widgets::{
        Named, amount, choice, direction, millimetres, number, number_field, row, section,
        sentence_case, slider, triple,
    },
};

pub fn show(cx: &EditorContext, ui: &mut Ui, prop: &Prop, grip: &Grip) {
    let mut grab_settings = grip.grab_settings;
    section(ui, "Surface", true, |ui| {
        surface(cx, ui, grip);
        let seat = parts::chooser(cx, ui, "Sits on", true, prop, grip.part.clone());
        if seat != grip.part {
            cx.edit(Edit::Grip(grip.id, GripEdit::Part(seat)));
        }
        parts::folded_motion(cx, ui, prop, grip.part.as_deref());
    });
    section(ui, "When it is chosen", true, |ui| chosen(ui, &mut grab_settings));
    section(ui, "The player's own hand", true, |ui| {
        finger_modes(ui, &mut grab_settings.finger_modes);
        tracking(ui, &mut grab_settings.tracking);
    });
    section(ui, "The prop", true, |ui| parts::prop_settings(cx, ui, prop));
    if grab_settings != grip.grab_settings {
        cx.edit(Edit::Grip(grip.id, GripEdit::GrabSettings(grab_settings)));
    }
}

fn chosen(ui: &mut Ui, grab_settings: &mut GrabSettings) {
    row(ui, "Priority", |ui, label| {
        ui.add(number_field(ui, &mut grab_settings.priority).speed(0.03))
            .labelled_by(label)
            .on_hover_text("Among grips within reach, each step counts as being 50 mm nearer");
    });
    if let Some(mm) = amount(
        ui,
        "Reach",
        grab_settings.reach * 1000.0,
        1.0..=GrabSettings::MAX_REACH * 1000.0,
        " mm",
    ) {
        grab_settings.reach = mm.round() / 1000.0;
    }
    if let Some(degrees) = slider(ui, "Within angle", grab_settings.widest_angle, 0.0..=180.0, "°")
    {
        grab_settings.widest_angle = degrees.clamp(0.0, 180.0);
    }
    ui.checkbox(&mut grab_settings.supports, "Only as the second hand")
        .on_hover_text("Offered only while the other hand holds the prop, as a foregrip is");
}

fn finger_modes(ui: &mut Ui, fingers: &mut [FingerMode; 5]) {
    let hints = [
        "Stays as it was posed",
        "Follows the player's own finger",
        "May leave the prop, but not close further",
        "May close further, but not open",
    ];
    for (finger, finger_modes) in Finger::ALL.into_iter().zip(fingers) {
        row(ui, &sentence_case(finger.name()), |ui, _| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 7.0;
            for (mode, hint) in FingerMode::ALL.into_iter().zip(hints) {
                let button = ui.add(
                    Button::new(RichText::new(sentence_case(mode.name())).small())
                        .selected(*finger_modes == mode),
                );
                let name = format!("{} {}", sentence_case(finger.name()), mode.name());
                if button.named(name).on_hover_text(hint).clicked() {
                    *finger_modes = mode;
                }
            }
        });
    }
}

fn tracking(ui: &mut Ui, tracking: &mut Tracking) {
    ui.add_space(3.0);
    if let Some(percent) = slider(ui, "Tracked", tracking.weight * 100.0, 0.0..=100.0, "%") {
        *tracking = Tracking::new(percent.round() / 100.0, tracking.wrist, tracking.root);
    }
    row(ui, "Leave free", |ui, _| {
        ui.checkbox(&mut tracking.wrist, "Wrist")
            .on_hover_text("On a fixed or shared prop, the hand turns as the player's does");
        ui.checkbox(&mut tracking.root, "Root")
            .on_hover_text("On a fixed or shared prop, the hand stays where the player's is");
    });
}

fn kind_name(kind: Option<SurfaceKind>) -> String {
    match kind {
        None => "One place only",
        Some(SurfaceKind::Line) => "Along a line",
        Some(SurfaceKind::Curve) => "Along a curve",
        Some(SurfaceKind::Axis) => "About an axis",
        Some(SurfaceKind::Sphere) => "Anywhere on a sphere",
        Some(SurfaceKind::Box) => "Round a box's edge",
    }
    .into()
}

fn surface(cx: &EditorContext, ui: &mut Ui, grip: &Grip) {
    let side = cx.selection.side;

    let before = grip.surface(side);
    let mut after = grip.surface(side);
    let mut kind = before.as_ref().map(SurfaceKind::of);
    let kinds = [None].into_iter().chain(SurfaceKind::ALL.map(Some));
    row(ui, "Hand sits", |ui, label| {
        ui.spacing_mut().combo_width = ui.available_width() - 2.0;
        choice(ui, label, &mut kind, kinds, kind_name);
    });
    if kind != before.as_ref().map(SurfaceKind::of) {
        match kind {
            Some(kind) => cx.start(Task::AddSurface { grip: grip.id, side, kind }),
            None => after = None,
        }
    } else if let Some(surface) = &mut after {
        form(ui, &mut surface.form);
        turn(ui, surface);
    }
    if after != before {
        cx.edit(Edit::Grip(grip.id, GripEdit::Surface(side, after)));
    }
}

fn form(ui: &mut Ui, form: &mut SurfaceShape) {
    match form {
        SurfaceShape::Line([from, to]) => {
            millimetres(ui, "From mm", from);
            millimetres(ui, "To mm", to);
        }
        SurfaceShape::Curve { points, closed } => {
            for (index, point) in points.iter_mut().enumerate() {
                millimetres(ui, &format!("Point {}", index + 1), point);
            }
            row(ui, "", |ui, _| {
                let count = points.len();
                let last = points[points.len() - 1];
                if ui
                    .add_enabled(count < MAX_POINTS, Button::new("Add"))
                    .on_hover_text("Add a point at the end")
                    .clicked()
                {
                    points.push(last * 2.0 - points[count - 2]);
                }
                if ui
                    .add_enabled(count > 2, Button::new("Remove"))
                    .on_hover_text("Remove the last point")
                    .clicked()
                {
                    points.pop();
                }
                ui.checkbox(closed, "Loop");
            });
        }
        SurfaceShape::Axis { origin, direction: along } => {
            millimetres(ui, "Through mm", origin);
            direction(ui, "Direction", along);
        }
        SurfaceShape::Sphere { centre, swing } => {
            millimetres(ui, "Centre mm", centre);
            *swing = slider(ui, "Swing", *swing, 0.0..=180.0, "°")
                .map_or(*swing, |degrees| degrees.clamp(0.0, 180.0));
        }
        SurfaceShape::Box { prop_from_box, size, margin } => {
            millimetres(ui, "Centre mm", &mut prop_from_box.position);
            let (y, x, z) = prop_from_box.rotation.to_euler(EulerRot::YXZ);
            if let Some(degrees) = triple(ui, "Rotation", [x, y, z].map(f32::to_degrees), "°") {
                let [x, y, z] = degrees.map(f32::to_radians);
                prop_from_box.rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
            }
            let mut length = |label, metres: f32| {
                amount(ui, label, metres * 1000.0, 0.0..=1e6, " mm")
                    .map_or(metres, |mm| mm / 1000.0)
            };
            *size = Vec2::new(length("Width", size.x), length("Height", size.y));
            *margin = length("Corners", *margin);
        }
    }
}

fn turn(ui: &mut Ui, surface: &mut Surface) {
    row(ui, "Turns", |ui, label| {
        for (degrees, range) in surface.turn.iter_mut().zip([-180.0..=0.0, 0.0..=180.0]) {
            let mut typed = *degrees;
            let field =
                ui.add_sized([62.0, 20.0], number(ui, &mut typed, "°").range(range).speed(0.5));
            if field.labelled_by(label).changed() && typed.is_finite() {
                *degrees = typed;
            }
        }
        let is_full = surface.turn == [-180.0, 180.0];
        if ui.add(Button::new("All round").selected(is_full)).clicked() {
            surface.turn = if is_full { [0.0; 2] } else { [-180.0, 180.0] };
        }
    });
    ui.checkbox(&mut surface.slides, "Keeps sliding while held").on_hover_text(
        "On a fixed prop, or as the second hand. Otherwise the hand stays where it took hold.",
    );
}
