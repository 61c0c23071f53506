//! Grasp candidates, contact metrics and tolerances.

use egui::{ComboBox, RichText, Ui, vec2};
use gripwright_authoring::{PosePreview, Task};
use gripwright_fit::{Candidate, GraspKind, Turn};
use gripwright_library::{Edit, Grip, Item, Tolerances};
use gripwright_runtime::Finger;
use gripwright_stage::Framing;

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    grips::{action::GripAction, edited_hand::EditedHand, grasp_tool::turn},
    selecting::action::SelectAction,
    ui::{
        command_widgets::{command_button, command_checkbox},
        theme,
        thumbnails::digest,
        widgets::{Named, amount, row, sentence_case},
    },
};

const ROLL_STEP: f32 = 20.0;

pub fn grasp(cx: &EditorContext, ui: &mut Ui) {
    let name = |kind: Option<GraspKind>| {
        kind.map_or("By the shape".into(), |kind| sentence_case(kind.name()))
    };
    let mut kind = cx.grasp.kind;
    let mut flips = false;
    row(ui, "Type", |ui, label| {
        let choices = ComboBox::from_id_salt("kind")
            .width(130.0)
            .height(300.0)
            .selected_text(name(kind))
            .show_ui(ui, |ui| {
                for choice in [None].into_iter().chain(GraspKind::ALL.map(Some)) {
                    ui.selectable_value(&mut kind, choice, name(choice));
                }
            });
        choices.response.labelled_by(label);
        flips = ui.button("Flip").on_hover_text("Put the thumb towards the other end").clicked();
    });
    if kind != cx.grasp.kind {
        cx.send(GripAction::GraspAs(kind));
    }
    let Some(edited) = cx.edited_hand() else { return };
    if flips {
        turn(cx, &edited, Turn::Flip);
    }
    row(ui, "Roll", |ui, _| {
        for step in [-ROLL_STEP, ROLL_STEP] {
            let button = ui.button(format!("{step:+}°")).named(format_args!("Roll by {step:+}°"));
            if button.on_hover_text("Turn the hand about the handle, as the ring does").clicked() {
                turn(cx, &edited, Turn::Roll(step));
            }
        }
    });
    let candidates = &cx.grasp.candidates;
    if candidates.is_empty() {
        ui.weak("Click the prop. Other ways to hold it there appear here.");
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = vec2(2.0, 2.0);
        candidates
            .iter()
            .enumerate()
            .for_each(|(index, grasp)| candidate(cx, ui, &edited, index, grasp));
    });
}

fn candidate(
    cx: &EditorContext,
    ui: &mut Ui,
    edited: &EditedHand,
    index: usize,
    Candidate { grasp, kind }: &Candidate,
) {
    let prop = cx.selected_prop().and_then(|prop| cx.models().prop(prop).ok());
    let side = edited.side;
    let world_from_palm = grasp.prop_from_palm;
    let preview = PosePreview {
        side,
        hand: edited.hand.posed(side, &grasp.shape.pose(), world_from_palm),
        world_from_palm,
        prop,
        parts: Vec::new(),
    };
    let partner = match (cx.selected_item(), cx.compiled()) {
        (Some(Item::Grip(_, grip)), Some(compiled)) => {
            grip.partner.and_then(|id| compiled.preview(id, side.other(), f32::INFINITY))
        }
        _ => None,
    };
    let name = format!("Candidate {}: {kind}", index + 1);
    let button = match cx.thumbnail(
        egui::Id::new(("candidate", index)),
        62.0,
        digest([&preview.hand]),
        || {
            let mut framing = Framing::of_preview(&preview);
            if let Some(partner) = &partner {
                framing.add_hand(partner);
            }
            framing
        },
    ) {
        Some(texture) => egui::Button::image(egui::Image::new((texture, vec2(62.0, 62.0)))),
        None => egui::Button::new((index + 1).to_string()).min_size(vec2(66.0, 66.0)),
    };
    let in_use = edited.world_from_palm.position.distance(world_from_palm.position) < 1e-4;
    if ui.add(button.selected(in_use)).named(&name).on_hover_text(&name).clicked() {
        cx.start(Task::UseGrasp { grip: edited.item, side, grasp: *grasp });
    }
}

pub fn contact(cx: &EditorContext, ui: &mut Ui, edited: &EditedHand, grip: &Grip) {
    let measured = cx.checks().measured(edited.item, edited.side).cloned();
    ui.columns(5, |columns| {
        for (ui, finger) in columns.iter_mut().zip(Finger::ALL) {
            let figure = measured.as_ref().and_then(|measured| {
                Some((measured.metrics.fingers_mm[finger as usize]?, measured.tolerances))
            });
            let (text, color) = match figure {
                None => ("–".into(), theme::TEXT_DIM),
                Some((mm, allowed)) if mm < -allowed.sink_mm => (format!("{mm:.1}"), theme::BAD),
                Some((mm, allowed)) if mm <= allowed.gap_mm => (format!("{mm:.1}"), theme::GOOD),
                Some((mm, _)) => (
                    if mm < 999.0 * gripwright_fit::FAR {
                        format!("{mm:.1}")
                    } else {
                        "far".into()
                    },
                    theme::FLOATING,
                ),
            };
            let pinned = cx.options.pinned[finger as usize];
            let name = format!("{}{}", if pinned { "📌" } else { "" }, finger.name());
            ui.spacing_mut().button_padding.x = 1.0;
            ui.vertical_centered_justified(|ui| {
                let pin = ui.add(egui::Button::new(RichText::new(name).small()).selected(pinned));
                let pin = pin.named(format_args!("Pin {}", finger.name()));
                if pin.on_hover_text("Pin this finger, so that fitting leaves it alone").clicked() {
                    cx.send(SelectAction::TogglePin(finger));
                }
                ui.colored_label(color, text)
                    .on_hover_text("Millimetres from the prop. Below zero is penetration.");
            });
        }
    });
    let failure = cx.checks().failure(grip).cloned();
    let fails_here =
        failure.as_ref().is_some_and(|failure| failure.is_on(cx.session.shown_rig().id));
    if let Some(failure) = failure.as_ref().filter(|_| !fails_here) {
        ui.colored_label(theme::BAD, format!("The grip {failure}."));
    }
    match measured.as_ref().map(|measured| &measured.metrics) {
        None if failure.is_none() => drop(ui.weak("Measuring…")),
        None => {}
        Some(metrics) => {
            if metrics.faults.is_empty() {
                ui.weak(format!(
                    "Fits: {} digits touch, with {:.1} mm of penetration.",
                    metrics.touching, metrics.sunk_mm
                ));
                if let Some(mm) = metrics.overlap_mm {
                    ui.weak(format!("The two hands are {mm:.1} mm into each other."));
                }
            }
            if metrics.faults.is_empty() && fails_here {
                ui.colored_label(
                    theme::CAUTION,
                    format!("The {} hand does not fit.", edited.side.other()),
                );
            }
            for fault in &metrics.faults {
                drop(ui.colored_label(theme::BAD, sentence_case(&format!("{fault}."))))
            }
            metrics.notes().take(3).for_each(|note| {
                drop(ui.colored_label(theme::CAUTION, sentence_case(&format!("{note}."))))
            });
        }
    }
    ui.horizontal_wrapped(|ui| {
        command_button(cx, ui, Command::Refit);
        command_checkbox(cx, ui, Command::LiveFit);
        let mut approved = grip.approved;
        if ui
            .checkbox(&mut approved, "Approved")
            .on_hover_text("Bulk actions leave an approved grip alone")
            .changed()
        {
            cx.edit(Edit::SetApproved(grip.id, approved));
        }
    });
}

pub fn tolerances(cx: &EditorContext, ui: &mut Ui, grip: &Grip) {
    let before = cx.library().tolerances_for(grip);
    let mut is_per_grip = grip.tolerances.is_some();
    if ui
        .checkbox(&mut is_per_grip, "For this grip only")
        .on_hover_text("Otherwise these are the whole library's")
        .changed()
    {
        cx.edit(Edit::SetGripTolerances(grip.id, is_per_grip.then_some(before)));
    }
    let mut after = Tolerances {
        sink_mm: amount(ui, "Max penetration", before.sink_mm, 0.0..=50.0, " mm")
            .unwrap_or(before.sink_mm),
        gap_mm: amount(ui, "May float", before.gap_mm, 0.0..=19.0, " mm").unwrap_or(before.gap_mm),
        ..before
    };
    row(ui, "Touching", |ui, label| {
        ui.add(egui::DragValue::new(&mut after.digits).range(0..=5).speed(0.05).suffix(" digits"))
            .labelled_by(label)
    });
    ui.checkbox(&mut after.ignore_cuff, "Leave out the cuff or sleeve");
    if after != before {
        cx.edit(if is_per_grip {
            Edit::SetGripTolerances(grip.id, Some(after))
        } else {
            Edit::SetTolerances(after)
        });
    }
}
