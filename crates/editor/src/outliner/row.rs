//! One row of the outliner, with its picture.

use egui::{
    Align2, FontId, Rect, Sense, TextureId, Ui,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use glam::Vec3;
use gripwright_library::{Item, PlaysOn};
use gripwright_model::Posed;
use gripwright_render::Object;
use gripwright_runtime::{Id, Side};
use gripwright_stage::Framing;

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    selecting::action::SelectAction,
    ui::{command_widgets::menu_item, theme, thumbnails::digest},
};

pub const ROW_HEIGHT: f32 = 42.0;

const PICTURE: f32 = 38.0;

pub struct Row {
    pub id: Id,
    pub name: String,
    /// What a screen reader calls it.
    pub full_name: String,
    pub detail: (String, theme::Color),
    pub indented: bool,
}

impl Row {
    pub fn new(id: Id, name: &str, detail: (String, theme::Color)) -> Self {
        Self { id, name: name.into(), full_name: name.into(), detail, indented: false }
    }
}

fn picture(cx: &EditorContext, id: Id) -> Option<TextureId> {
    let kept = cx.graphics.borrow().thumbnail_in_drag(&cx.egui, egui::Id::new(id));
    kept.or_else(|| fresh_picture(cx, id))
}

fn fresh_picture(cx: &EditorContext, id: Id) -> Option<TextureId> {
    let compiled = cx.compiled().cloned()?;
    let key = egui::Id::new(id);
    if let Some(prop) = compiled.prop_model(id) {
        return cx.thumbnail(key, PICTURE, digest([&prop.posed]), || Framing::of_prop(prop));
    }
    let library = cx.library();
    if let Some(behavior) = library.behavior(id) {
        let character = library.characters.iter().find(|character| character.behavior == Some(id));
        let player = match behavior.plays_on {
            PlaysOn::Grip(grip) => library.item(grip)?.id(),
            PlaysOn::FreeHand => library.input[0],
            _ => character?.id,
        };
        return picture(cx, player);
    }
    if let Some(character) = library.character(id) {
        let model = cx.character_model(character)?.ok()?.model.clone();
        let posed = Posed::at(model, character.model_from_file());
        return cx.thumbnail(key, PICTURE, digest([&posed]), || Framing {
            points: posed.soup().positions,
            objects: vec![Object::solid(posed.clone())],
            towards_camera: Vec3::new(0.4, 0.2, 0.9).normalize(),
        });
    }
    let preview = match library.rigs.iter().find(|rig| rig.id == id) {
        Some(rig) => {
            let side = Side::Right;
            let world_from_palm = gripwright_authoring::upright_palm();
            let hand = cx.models().hand(rig, side).ok()?;
            gripwright_authoring::PosePreview {
                parts: Vec::new(),
                side,
                hand: hand.posed(side, &hand.rig.bind_pose(), world_from_palm),
                world_from_palm,
                prop: None,
            }
        }
        None => {
            compiled.preview(id, library.item(id)?.side_or_other(Side::Right), f32::INFINITY)?
        }
    };
    cx.thumbnail(
        key,
        PICTURE,
        digest([&preview.hand].into_iter().chain(preview.prop.iter().map(|prop| &prop.posed))),
        || Framing::of_preview(&preview),
    )
}

/// `range_to` gives the rows from the shown one to this one.
pub fn show_row(cx: &EditorContext, ui: &mut Ui, row: &Row, range_to: impl Fn(Id) -> Vec<Id>) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let response = ui.interact(rect, egui::Id::new(("row", row.id)), Sense::click());
    let selected = cx.selection.id == Some(row.id) || cx.also_selected.contains(&row.id);
    response.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::WidgetType::SelectableLabel,
            true,
            selected,
            &row.full_name,
        )
    });
    if selected || response.hovered() {
        ui.painter().rect_filled(rect, 4, if selected { theme::ACCENT } else { theme::CONTROL });
    }
    let frame = Rect::from_min_size(
        rect.min + vec2(if row.indented { 24.0 } else { 3.0 }, 2.0),
        vec2(PICTURE, PICTURE),
    );
    ui.painter().rect_filled(frame, 4, theme::WELL);
    if let Some(texture) = picture(cx, row.id) {
        egui::Image::new((texture, frame.size())).corner_radius(4).paint_at(ui, frame);
    }
    let start = frame.right_center() + vec2(8.0, 0.0);
    let (detail, color) = &row.detail;
    // Says whether it was cut short.
    let line = |text: &str, down: f32, size: f32, color: theme::Color| {
        let font = FontId::proportional(size);
        let mut job = LayoutJob::simple_singleline(text.replace('\n', " "), font, color.now());
        job.wrap = TextWrapping::truncate_at_width(rect.right() - start.x - 4.0);
        let galley = ui.painter().layout_job(job);
        let at = Align2::LEFT_CENTER.anchor_size(start + vec2(0.0, down), galley.size()).min;
        ui.painter().galley(at, galley.clone(), color.now());
        galley.elided
    };
    let is_cut = line(&row.name, if detail.is_empty() { 0.0 } else { -7.0 }, 14.0, theme::TEXT)
        | line(detail, 9.0, 11.5, if selected { theme::TEXT } else { *color });
    if is_cut {
        response.clone().on_hover_text(format!("{}\n{detail}", row.name).trim_end());
    }

    let modifiers = ui.input(|input| input.modifiers);
    let library = cx.library();
    let is_prop_or_grip =
        library.prop(row.id).is_some() || matches!(library.item(row.id), Some(Item::Grip(..)));
    if response.clicked() && is_prop_or_grip && (modifiers.command || modifiers.shift) {
        cx.send_after_typing(match (modifiers.shift, selected) {
            (true, _) => SelectAction::Add(range_to(row.id)),
            (false, false) => SelectAction::Add(vec![row.id]),
            (false, true) => SelectAction::Remove(row.id),
        });
    } else if response.clicked() && (!selected || cx.is_multi_selection())
        || response.secondary_clicked() && !selected
    {
        cx.send_after_typing(SelectAction::Item(row.id));
    }
    response.context_menu(|ui| {
        for command in [
            Command::AddGrip,
            Command::AddSupport,
            Command::Mirror,
            Command::Refit,
            Command::Approve,
            Command::ResetVersion,
            Command::CopyGrip,
            Command::Duplicate,
            Command::Delete,
        ] {
            if cx.can(command) {
                menu_item(cx, ui, command);
            }
        }
    });
}
