//! A small hand, seen from the back, for picking fingers and joints.

use egui::{Pos2, Rect, Sense, Stroke, Ui, vec2};
use gripwright_runtime::{Finger, Joint, Side};

use crate::{
    context::{editor_context::EditorContext, state::Tool},
    grips::edited_hand::EditedHand,
    selecting::action::SelectAction,
    ui::{theme, widgets::sentence_case},
};

const SIZE: egui::Vec2 = vec2(132.0, 138.0);

/// Each finger's joints on a right hand, in points from the wrist.
fn spots(finger: Finger) -> &'static [(f32, f32)] {
    match finger {
        Finger::Thumb => &[(-21.0, 14.0), (-38.0, 29.0), (-49.0, 44.0), (-57.0, 58.0)],
        Finger::Index => {
            &[(-14.0, 33.0), (-19.0, 58.0), (-22.0, 79.0), (-24.0, 95.0), (-26.0, 110.0)]
        }
        Finger::Middle => &[(0.0, 34.0), (-1.0, 61.0), (-1.0, 84.0), (-1.0, 102.0), (-1.0, 118.0)],
        Finger::Ring => &[(13.0, 33.0), (16.0, 58.0), (19.0, 79.0), (21.0, 96.0), (22.0, 111.0)],
        Finger::Little => &[(25.0, 29.0), (32.0, 51.0), (38.0, 67.0), (42.0, 81.0), (46.0, 94.0)],
    }
}

pub fn show(cx: &EditorContext, ui: &mut Ui, edited: &EditedHand) {
    let (response, painter) = ui.allocate_painter(SIZE, Sense::click());
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, "Whole hand"));
    let sign = if edited.side == Side::Left { -1.0 } else { 1.0 };
    let wrist = response.rect.center_bottom();
    let at = |&(x, y): &(f32, f32)| wrist + vec2((x + 5.0) * sign, -y - 10.0);
    let palm = [
        (-15.0, -6.0),
        (-27.0, 16.0),
        (-26.0, 58.0),
        (-1.0, 64.0),
        (22.0, 59.0),
        (38.0, 49.0),
        (33.0, 14.0),
        (22.0, -6.0),
    ];
    let fill = |selected: bool| if selected { theme::ACCENT } else { theme::CONTROL };
    painter.add(egui::Shape::convex_polygon(
        palm.iter().map(at).collect(),
        fill(cx.selection.joint.is_none()),
        Stroke::NONE,
    ));
    if response.on_hover_text("Click the palm to select the whole hand").clicked() {
        cx.send(SelectAction::Joint(None));
    }

    for finger in Finger::ALL.into_iter().filter(|finger| edited.hand.anatomy().has(finger.tip())) {
        let points: Vec<Pos2> = spots(finger).iter().map(at).collect();
        let flesh = &points[points.len() - 4..];
        let color = fill(cx.selection.finger().is_none_or(|other| other == finger));
        painter.line(flesh.to_vec(), Stroke::new(14.0, color));
        painter.extend(flesh.iter().map(|&point| egui::Shape::circle_filled(point, 7.0, color)));
        for (&joint, &point) in finger
            .joints()
            .iter()
            .zip(&points)
            .filter(|(joint, _)| edited.hand.anatomy().has(**joint))
        {
            dot(cx, ui, edited, finger, joint, point);
        }
    }
}

fn dot(
    cx: &EditorContext,
    ui: &Ui,
    edited: &EditedHand,
    finger: Finger,
    joint: Joint,
    point: Pos2,
) {
    let response = ui.interact(
        Rect::from_center_size(point, vec2(14.0, 14.0)),
        ui.id().with(joint),
        Sense::click(),
    );
    let name = sentence_case(joint.name());
    let selected = cx.selection.has_joint(joint);
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::WidgetType::Button, true, selected, &name)
    });
    let color = match () {
        () if selected => theme::HANDLE_SELECTED,
        () if response.hovered() => theme::HANDLE_HOVERED,
        () if edited.shape.is_strained(joint) => theme::HANDLE_STRAINED,
        () if joint == finger.tip() => theme::FINGERTIP,
        () => theme::HANDLE,
    };
    let outline = (0.7, theme::HANDLE_OUTLINE);
    ui.painter().circle(point, if selected { 5.0 } else { 3.3 }, color, outline);
    if response.on_hover_text(name).clicked() {
        let adds = ui.input(|input| input.modifiers.command || input.modifiers.shift);
        cx.send_after_typing(if adds {
            SelectAction::ToggleJoint(joint)
        } else {
            SelectAction::Joint(Some(joint))
        });
        cx.send(SelectAction::Tool(Tool::Pose));
    }
}
