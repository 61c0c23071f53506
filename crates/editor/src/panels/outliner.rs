//! The library's contents, on the left.

mod folds;
mod listing;

use egui::{
    Align2, FontId, Rect, ScrollArea, Sense, TextEdit, TextureId, Ui,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use glam::Vec3;
use gripwright_library::{Item, Library, PlaysOn};
use gripwright_model::Posed;
use gripwright_render::Object;
use gripwright_runtime::{Id, Side};
use gripwright_stage::Framing;

use super::widgets::{Named, command_button, menu_item};
use crate::{Editor, command::Command, theme, thumbnails::digest};

const ROW_HEIGHT: f32 = 42.0;
const PICTURE: f32 = 38.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Props,
    Poses,
    Hands,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Filter {
    #[default]
    All,
    Missing,
    Failing,
    Approved,
    Corrected,
    Outdated,
}

#[derive(Default)]
pub struct Outliner {
    tab: Tab,
    filter: Filter,
    search: String,
    /// Whether the selection must be scrolled into view.
    revealing: bool,
}

impl Outliner {
    pub fn reveal(&mut self, library: &Library, id: Id) {
        self.revealing = true;
        self.tab = match library.item(id) {
            Some(Item::Pose(_)) => Tab::Poses,
            _ if library.rigs.iter().any(|rig| rig.id == id) => Tab::Hands,
            _ if library.behavior(id).is_some() || library.character(id).is_some() => self.tab,
            _ => Tab::Props,
        };
    }

    /// Whatever is selected. An empty list says how to add some.
    pub fn show_props(&mut self) {
        (self.tab, self.revealing) = (Tab::Props, false);
    }
}

struct Row {
    id: Id,
    name: String,
    /// What a screen reader calls it.
    full_name: String,
    detail: (String, theme::Color),
    indented: bool,
}

impl Row {
    fn new(id: Id, name: &str, detail: (String, theme::Color)) -> Self {
        Self { id, name: name.into(), full_name: name.into(), detail, indented: false }
    }
}

pub fn outliner(editor: &mut Editor, ui: &mut Ui) {
    ui.add_space(5.0);
    ui.horizontal(|ui| {
        for tab in [Tab::Props, Tab::Poses, Tab::Hands] {
            ui.selectable_value(&mut editor.outliner.tab, tab, format!("{tab:?}"));
        }
    });
    ui.horizontal(|ui| {
        let filtered = editor.outliner.tab == Tab::Props;
        let has_further_rigs = editor.library().rigs.len() > 1;
        let width = ui.available_width() - if filtered { 102.0 } else { 8.0 };
        ui.add(
            TextEdit::singleline(&mut editor.outliner.search)
                .hint_text("Search")
                .desired_width(width),
        )
        .named("Search the library");
        if filtered {
            egui::ComboBox::from_id_salt("filter")
                .width(86.0)
                .selected_text(format!("{:?}", editor.outliner.filter))
                .show_ui(ui, |ui| {
                    let of_versions = [Filter::Corrected, Filter::Outdated];
                    let of_versions = of_versions.into_iter().filter(|_| has_further_rigs);
                    let always = [Filter::All, Filter::Missing, Filter::Failing, Filter::Approved];
                    for filter in always.into_iter().chain(of_versions) {
                        ui.selectable_value(
                            &mut editor.outliner.filter,
                            filter,
                            format!("{filter:?}"),
                        );
                    }
                })
                .response
                .named("Filter");
        }
    });
    let height = ui.available_height();
    egui::Panel::bottom("folds")
        .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 4)))
        .show(ui, |ui| folds::show(editor, ui, height));
    egui::Panel::bottom("adding")
        .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6)))
        .show(ui, |ui| {
            let commands: &[Command] = match editor.outliner.tab {
                Tab::Props => &[Command::AddProps, Command::AddGrip],
                Tab::Poses => &[Command::AddPose, Command::ImportPose],
                Tab::Hands => &[Command::AddHands],
            };
            ui.horizontal_wrapped(|ui| {
                commands.iter().for_each(|&command| command_button(editor, ui, command))
            });
        });

    let library = editor.library().clone();
    let mut rows = listing::listed(editor, &library);
    if editor.outliner.revealing && rows.iter().all(|row| Some(row.id()) != editor.selection.id) {
        (editor.outliner.filter, editor.outliner.search) = Default::default();
        rows = listing::listed(editor, &library);
    }
    if rows.is_empty() {
        let no_props = editor.outliner.tab == Tab::Props && editor.library().props.is_empty();
        ui.weak(if no_props {
            "No props yet. Drop models or a whole folder on this window, or choose Add props."
        } else {
            "Nothing matches."
        });
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    // The folds are drawn first, and reveal their own rows in the next frame.
    let is_folded = editor.selected_behavior().is_some() || editor.selected_character().is_some();
    let revealing = !is_folded && std::mem::take(&mut editor.outliner.revealing);
    let selected = rows.iter().position(|row| revealing && Some(row.id()) == editor.selection.id);
    ScrollArea::vertical().id_salt(editor.outliner.tab as u8).auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        rows.len(),
        |ui, range| {
            if let Some(index) = selected {
                let top =
                    ui.cursor().min + vec2(0.0, (index as f32 - range.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)), None);
            }
            rows[range].iter().for_each(|row| show_row(editor, ui, &row.row(editor)));
        },
    );
}

fn picture(editor: &mut Editor, id: Id) -> Option<TextureId> {
    editor.thumbnail_in_drag(egui::Id::new(id)).or_else(|| fresh_picture(editor, id))
}

fn fresh_picture(editor: &mut Editor, id: Id) -> Option<TextureId> {
    let (compiled, key) = (editor.compiled.clone().ok()?, egui::Id::new(id));
    if let Some(prop) = compiled.prop_model(id) {
        return editor.thumbnail(key, PICTURE, digest([&prop.posed]), || Framing::of_prop(prop));
    }
    let library = editor.library().clone();
    if let Some(behavior) = library.behavior(id) {
        let character = library.characters.iter().find(|character| character.behavior == Some(id));
        let player = match behavior.plays_on {
            PlaysOn::Grip(grip) => library.item(grip)?.id(),
            PlaysOn::FreeHand => library.input[0],
            _ => character?.id,
        };
        return picture(editor, player);
    }
    if let Some(character) = library.character(id) {
        let model = editor.character_model(character)?.ok()?.model.clone();
        let posed = Posed::at(model, character.model_from_file());
        return editor.thumbnail(key, PICTURE, digest([&posed]), || Framing {
            points: posed.soup().positions,
            objects: vec![Object::solid(posed.clone())],
            towards_camera: Vec3::new(0.4, 0.2, 0.9).normalize(),
        });
    }
    let still = match library.rigs.iter().find(|rig| rig.id == id) {
        Some(rig) => {
            let (side, world_from_palm) = (Side::Right, gripwright_authoring::upright_palm());
            let hand = editor.tools.models.hand(rig, side).ok()?;
            gripwright_authoring::PosePreview {
                parts: Vec::new(),
                side,
                hand: hand.posed(side, &hand.rig.bind_pose(), world_from_palm),
                world_from_palm,
                prop: None,
            }
        }
        None => compiled.still(id, library.item(id)?.side_or_other(Side::Right), f32::INFINITY)?,
    };
    editor.thumbnail(
        key,
        PICTURE,
        digest([&still.hand].into_iter().chain(still.prop.iter().map(|prop| &prop.posed))),
        || Framing::of_still(&still),
    )
}

fn show_row(editor: &mut Editor, ui: &mut Ui, row: &Row) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let (response, selected) = (
        ui.interact(rect, egui::Id::new(("row", row.id)), Sense::click()),
        editor.selection.id == Some(row.id),
    );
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
    if let Some(texture) = picture(editor, row.id) {
        egui::Image::new((texture, frame.size())).corner_radius(4).paint_at(ui, frame);
    }
    let (start, (detail, color)) = (frame.right_center() + vec2(8.0, 0.0), &row.detail);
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

    if (response.clicked() || response.secondary_clicked()) && !selected {
        let id = row.id;
        editor.after_typing(move |editor| editor.select(id));
    }
    response.context_menu(|ui| {
        for command in [
            Command::AddGrip,
            Command::AddSupport,
            Command::Mirror,
            Command::Refit,
            Command::ResetVersion,
            Command::CopyGrip,
            Command::Duplicate,
            Command::Delete,
        ] {
            if editor.can(command) {
                menu_item(editor, ui, command);
            }
        }
    });
}
