//! Every grip as a picture, to be approved or corrected from the keyboard.

use egui::{Key, Label, Modifiers, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, vec2};
use gripwright_authoring::{Correction, Task};
use gripwright_fit::Turn;
use gripwright_library::{Edit, Item};
use gripwright_runtime::Id;
use gripwright_stage::Framing;

use crate::{
    action::Action,
    command::list::Command,
    context::editor_context::EditorContext,
    dialog::{ContactSheet, Dialog},
    editing::action::EditAction,
    selecting::action::SelectAction,
    ui::{theme, thumbnails::digest},
};

pub const WIDTH: f32 = 1200.0;
/// In points.
const PICTURE: f32 = 184.0;
const CAPTION: f32 = 52.0;
const GAP: f32 = 8.0;

#[derive(Clone, Copy, PartialEq)]
enum SheetCommand {
    Approve,
    Correct(Correction),
    Undo,
    Edit,
}

const COMMANDS: [(SheetCommand, &str, Modifiers, Key); 5] = [
    (SheetCommand::Approve, "Approve (A)", Modifiers::NONE, Key::A),
    (
        SheetCommand::Correct(Correction::NextCandidate),
        "Next candidate (N)",
        Modifiers::NONE,
        Key::N,
    ),
    (
        SheetCommand::Correct(Correction::Turn(Turn::Flip, [false; 5])),
        "Flip (F)",
        Modifiers::NONE,
        Key::F,
    ),
    (SheetCommand::Undo, "Undo (Ctrl+Z)", Modifiers::COMMAND, Key::Z),
    (SheetCommand::Edit, "Edit (E)", Modifiers::NONE, Key::E),
];

/// Ranks the grips in a job, and then opens the sheet with those that are known to fail first.
/// Where several are selected, it has only those.
pub fn open_contact_sheet(cx: &mut EditorContext) {
    let library = cx.library().clone();
    let tools = cx.session.tools().clone();
    let failing = library.grips().filter(|(_, grip)| cx.checks().failure(grip).is_some());
    let failing: Vec<Id> = failing.map(|(_, grip)| grip.id).collect();
    let selected: Option<Vec<Id>> =
        cx.is_multi_selection().then(|| cx.selected_grips().map(|grip| grip.id).collect());
    cx.start_job("Ranking the grips", move |job| {
        let mut grips = tools.least_confident_first(&library, job);
        grips.retain(|grip| selected.as_ref().is_none_or(|selected| selected.contains(grip)));
        grips.sort_by_key(|grip| !failing.contains(grip));
        Action::OpenDialog(Box::new(Dialog::ContactSheet(ContactSheet { grips, current: 0 })))
    });
}

/// Says whether the dialog is over.
pub fn contact_sheet(cx: &EditorContext, ui: &mut Ui, sheet: &mut ContactSheet) -> bool {
    sheet.grips.retain(|&id| cx.library().item(id).is_some());
    let Some(last) = sheet.grips.len().checked_sub(1) else { return true };
    let columns = (((ui.available_width() - GAP) / (PICTURE + GAP)) as usize).max(1);
    let before = sheet.current;
    let steps = [
        (Key::ArrowRight, 1),
        (Key::Space, 1),
        (Key::ArrowLeft, -1),
        (Key::ArrowDown, columns as isize),
        (Key::ArrowUp, -(columns as isize)),
    ];
    for (key, step) in steps {
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
            sheet.current = sheet.current.saturating_add_signed(step);
        }
    }
    sheet.current = sheet.current.min(last);
    // The arrows move the frame, and not the focus among the buttons.
    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));

    let approved = sheet.grips.iter().filter(|&&id| is_approved(cx, id)).count();
    ui.heading(format!("{approved} of {} grips approved", sheet.grips.len()));
    let mut command = None;
    let mut is_over = false;
    ui.horizontal_wrapped(|ui| {
        let is_idle = cx.session.job().is_none();
        for (each, label, modifiers, key) in COMMANDS {
            let is_pressed = is_idle && ui.input_mut(|input| input.consume_key(modifiers, key));
            if ui.add_enabled(is_idle, egui::Button::new(label)).clicked() || is_pressed {
                command = Some(each);
            }
        }
        is_over = ui.button("Close (Esc)").clicked();
        ui.weak("Arrows and Space move on. The least certain grips come first.");
    });
    if let Some(command) = command {
        run(cx, sheet, command);
    }
    grid(cx, ui, sheet, columns, sheet.current != before);
    is_over || command == Some(SheetCommand::Edit)
}

fn is_approved(cx: &EditorContext, id: Id) -> bool {
    matches!(cx.library().item(id), Some(Item::Grip(_, grip)) if grip.approved)
}

fn run(cx: &EditorContext, sheet: &mut ContactSheet, command: SheetCommand) {
    let grip = sheet.grips[sheet.current];
    let Some(item) = cx.library().item(grip) else { return };
    let side = item.side_or_other(cx.selection.side);
    cx.send(SelectAction::Item(grip));
    // Selecting a grip's partner would change to the other hand.
    cx.send(SelectAction::Side(side));
    match command {
        SheetCommand::Approve => {
            let approves = !is_approved(cx, grip);
            cx.edit(Edit::SetApproved(grip, approves));
            cx.send(EditAction::EndStep);
            sheet.current = (sheet.current + usize::from(approves)).min(sheet.grips.len() - 1);
        }
        SheetCommand::Correct(correction) => cx.start(Task::Correct { grip, side, correction }),
        SheetCommand::Undo => cx.run(Command::Undo),
        SheetCommand::Edit => {}
    }
}

fn grid(
    cx: &EditorContext,
    ui: &mut Ui,
    sheet: &mut ContactSheet,
    columns: usize,
    has_moved: bool,
) {
    ui.spacing_mut().item_spacing = vec2(GAP, GAP);
    let pitch = PICTURE + CAPTION + GAP;
    let height = (ui.ctx().content_rect().height() - 200.0).max(pitch);
    let mut area = ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true]);
    if has_moved {
        let top = (sheet.current / columns) as f32 * pitch;
        area = area.vertical_scroll_offset((top - (height - pitch) / 2.0).max(0.0));
    }
    let count = sheet.grips.len();
    area.show_rows(ui, PICTURE + CAPTION, count.div_ceil(columns), |ui, rows| {
        for row in rows {
            ui.horizontal_top(|ui| {
                for index in row * columns..count.min((row + 1) * columns) {
                    if cell(cx, ui, sheet.grips[index], index == sheet.current) {
                        sheet.current = index;
                    }
                }
            });
        }
    });
}

/// Says whether it was clicked.
fn cell(cx: &EditorContext, ui: &mut Ui, id: Id, is_current: bool) -> bool {
    let Some(item @ Item::Grip(_, grip)) = cx.library().item(id) else { return false };
    let name = item.name().to_string();
    let (rect, response) = ui.allocate_exact_size(vec2(PICTURE, PICTURE + CAPTION), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::WidgetType::SelectableLabel,
            true,
            is_current,
            format!("Picture of {name}"),
        )
    });
    let (frame, caption) = rect.split_top_bottom_at_y(rect.top() + PICTURE);
    ui.painter().rect_filled(frame, 4, theme::WELL);
    let side = item.side_or_other(cx.selection.side);
    if let Some(preview) =
        cx.compiled().and_then(|compiled| compiled.preview(id, side, f32::INFINITY))
    {
        let shown = [&preview.hand].into_iter().chain(preview.prop.iter().map(|prop| &prop.posed));
        let key = egui::Id::new(("contact sheet", id));
        if let Some(texture) =
            cx.thumbnail(key, PICTURE, digest(shown), || Framing::of_preview(&preview))
        {
            egui::Image::new((texture, frame.size())).corner_radius(4).paint_at(ui, frame);
        }
    }
    if is_current {
        ui.painter().rect_stroke(frame, 4, Stroke::new(4.0, theme::ACCENT), StrokeKind::Inside);
    }
    let state = match cx.checks().failure(grip) {
        Some(failure) => RichText::new(failure.to_string()).color(theme::CAUTION),
        None if grip.approved => RichText::new("approved").color(theme::GOOD),
        None => RichText::new(""),
    };
    let mut text = ui.new_child(
        egui::UiBuilder::new().max_rect(caption).layout(egui::Layout::top_down(egui::Align::Min)),
    );
    text.set_clip_rect(caption.intersect(ui.clip_rect()));
    text.spacing_mut().item_spacing.y = 0.0;
    text.add(Label::new(&name).truncate().selectable(false));
    text.add(Label::new(state.size(11.5)).wrap().selectable(false));
    response.clicked()
}
