//! A floating window with the headset's view, and each hand's offset from its controller.

use std::{sync::Arc, time::Duration};

use egui::{Align2, ColorImage, ComboBox, Image, TextureHandle, TextureOptions, Ui, vec2};
use glam::{EulerRot, Quat, Vec3};
use gripwright_headset::HeadsetPreview;
use gripwright_library::Edit;
use gripwright_runtime::{Side, internal::Rigid};
use gripwright_xr::controllers;
use image::RgbaImage;

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    headset::link::HeadsetLink,
    ui::{
        command_widgets::{command_button, command_window},
        widgets::{row, section, sentence_case, triple},
    },
};

/// Between copies of the view.
const PERIOD: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct HeadsetWindow {
    view: Option<(Arc<RgbaImage>, TextureHandle)>,
    /// When a copy was last asked for.
    asked: f64,
}

pub fn headset_window(
    cx: &EditorContext,
    window: &mut HeadsetWindow,
    link: &mut HeadsetLink,
    ui: &mut Ui,
) {
    let room = ui.available_rect_before_wrap();
    let frame = egui::Window::new("In the headset")
        .pivot(Align2::RIGHT_TOP)
        .default_pos(room.right_top() + vec2(-10.0, 10.0))
        .default_width(300.0)
        .min_width(280.0)
        .resizable([true, false]);
    command_window(cx, Command::HeadsetWindow, frame, |ui| {
        view(cx, window, link.preview.as_ref(), ui);
        if cx.modes.has_headset {
            command_button(cx, ui, Command::Recentre);
        }
        section(ui, "Calibration", true, |ui| calibration(cx, &mut link.profile, ui));
    });
}

fn view(
    cx: &EditorContext,
    window: &mut HeadsetWindow,
    headset: Option<&HeadsetPreview>,
    ui: &mut Ui,
) {
    let Some(headset) = headset else {
        window.view = None;
        ui.horizontal(|ui| {
            command_button(cx, ui, Command::Headset);
            ui.weak("Start it to see its view here.");
        });
        return;
    };
    let now = ui.input(|input| input.time);
    if now - window.asked >= PERIOD.as_secs_f64() / 2.0 {
        window.asked = now;
        let is_shown =
            |copy: &_| window.view.as_ref().is_some_and(|view| Arc::ptr_eq(&view.0, copy));
        if let Some(copy) = headset.view().filter(|copy| !is_shown(copy)) {
            let size = [copy.width() as usize, copy.height() as usize];
            let pixels = ColorImage::from_rgba_premultiplied(size, &copy);
            let texture = ui.ctx().load_texture("headset", pixels, TextureOptions::LINEAR);
            window.view = Some((copy, texture));
        }
    }
    ui.ctx().request_repaint_after(PERIOD);
    match &window.view {
        Some((_, texture)) => {
            let size = vec2(1.0, 1.0 / texture.aspect_ratio()) * ui.available_width();
            ui.add(Image::new((texture.id(), size)).corner_radius(4).alt_text("The headset's view"))
        }
        None => ui.weak("The view comes once the headset is on."),
    };
}

fn calibration(cx: &EditorContext, shown_profile: &mut Option<String>, ui: &mut Ui) {
    let library = cx.library();
    let calibrated = || library.controllers.iter().map(|controller| controller.profile.as_str());
    let mut known: Vec<(&str, &str)> = controllers().into();
    let others = calibrated().filter(|path| controllers().iter().all(|known| known.0 != *path));
    known.extend(others.map(|path| (path, path)));

    let wanted = shown_profile.as_deref().or(calibrated().next());
    let mut chosen = known.iter().position(|known| Some(known.0) == wanted).unwrap_or(0);
    row(ui, "Controller", |ui, label| {
        let list = ComboBox::from_id_salt("controller").width(ui.available_width()).truncate();
        list.show_index(ui, &mut chosen, known.len(), |index| known[index].1).labelled_by(label);
    });
    let profile = known[chosen].0;
    *shown_profile = Some(profile.into());
    for side in Side::ALL {
        if let Some(offset) = offset(ui, side, library.calibration(profile, side)) {
            cx.edit(Edit::SetCalibration { profile: profile.into(), side, offset });
        }
    }
    ui.weak("Along and about the X, Y and Z of the controller's grip pose.");
}

/// Gives the offset if it was changed.
fn offset(ui: &mut Ui, side: Side, now: Rigid) -> Option<Rigid> {
    let name = sentence_case(side.name());
    let moved = triple(ui, &format!("{name} shift"), (now.position * 1000.0).into(), " mm");
    let degrees = <[f32; 3]>::from(now.rotation.to_euler(EulerRot::XYZ)).map(f32::to_degrees);
    let turned = triple(ui, &format!("{name} turn"), degrees, "°").map(|degrees| {
        let [x, y, z] = degrees.map(f32::to_radians);
        Rigid::new(now.position, Quat::from_euler(EulerRot::XYZ, x, y, z))
    });
    let reset = egui::Button::new(format!("Reset the {side} hand"));
    let reset = row(ui, "", |ui, _| ui.add_enabled(now != Rigid::IDENTITY, reset).clicked());
    let moved = moved.map(|mm| Rigid::new(Vec3::from(mm) / 1000.0, now.rotation));
    reset.then_some(Rigid::IDENTITY).or(moved).or(turned)
}
