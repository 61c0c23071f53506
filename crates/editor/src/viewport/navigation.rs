//! Moving the camera with the mouse.

use egui::{Align2, FontId, Painter, PointerButton, Rect, Response, Sense, Ui, vec2};
use glam::Vec3;

use crate::{ui::theme, viewport::orbit::Orbit};

pub fn navigate(orbit: &mut Orbit, ui: &Ui, response: &Response) {
    let before = *orbit;
    let (shift, scroll, pinch) =
        ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
    if response.dragged_by(PointerButton::Secondary) || (response.dragged() && shift) {
        orbit.pan(response.drag_delta(), response.rect);
    } else if response.dragged() {
        orbit.turn(response.drag_delta());
    }
    if response.hovered() {
        orbit.zoom((scroll * 0.003).exp() * pinch);
    }
    if *orbit != before {
        ui.ctx().request_repaint();
    }
}

/// The axes in the corner. A click on one looks along it.
pub fn compass(orbit: &mut Orbit, ui: &Ui, painter: &Painter, rect: Rect) {
    let centre = rect.right_top() + vec2(-48.0, 48.0);
    let view_from_world = orbit.rotation().inverse();
    let mut ends: Vec<(usize, f32)> = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).collect();
    let seen = |(axis, sign): (usize, f32)| view_from_world * (Vec3::AXES[axis] * sign);
    ends.sort_by(|&a, &b| seen(a).z.total_cmp(&seen(b).z));
    for (axis, sign) in ends {
        let at = centre + vec2(seen((axis, sign)).x, -seen((axis, sign)).y) * 28.0;
        let name = ["X", "Y", "Z"][axis];
        let response = ui.interact(
            Rect::from_center_size(at, vec2(16.0, 16.0)),
            ui.id().with((axis, sign > 0.0)),
            Sense::click(),
        );
        let label = format!("Look from {}{name}", if sign > 0.0 { "+" } else { "−" });
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
        let color = if response.hovered() { theme::HANDLE_HOVERED } else { theme::AXES[axis] };
        if sign > 0.0 {
            painter.line_segment([centre, at], (2.0, color));
            painter.circle_filled(at, 8.0, color);
            painter.text(
                at,
                Align2::CENTER_CENTER,
                name,
                FontId::proportional(11.0),
                theme::WELL.now(),
            );
        } else {
            painter.circle(at, 6.0, color.faded(0.25), (1.0, color));
        }
        if response.clicked() {
            orbit.look_from(Vec3::AXES[axis] * sign);
        }
    }
}
