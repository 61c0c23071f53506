//! A character's model, clips, place and behaviour.

use egui::{Label, Ui};
use gripwright_authoring::CharacterModel;
use gripwright_library::{Character, Edit, Facing};

use crate::{
    behaviors::{diagnostics::list_diagnostics, inspector::live_section},
    characters::look_at,
    command::list::Command,
    context::editor_context::EditorContext,
    files::{action::FileAction, request::FilePurpose},
    props::inspector::model_row,
    ui::{
        command_widgets::name_field,
        theme,
        widgets::{
            AXES, Named, amount, choice, fine, name_choice, remove_button, row, section, size_fix,
        },
    },
    viewport::action::{CameraAction, View},
};

pub fn character_inspector(cx: &EditorContext, ui: &mut Ui, character: &Character) {
    let library = cx.library();
    let mut after = character.clone();
    name_field(cx, ui, character.id, &character.name);
    row(ui, "Behaviour", |ui, label| {
        let all = library.behaviors.iter().map(|behavior| Some(behavior.id));
        ui.allocate_ui(egui::vec2(ui.available_width() - 52.0, 20.0), |ui| {
            choice(ui, label, &mut after.behavior, [None].into_iter().chain(all), |id| {
                id.map_or("None", |id| {
                    library.behavior(id).map_or("Missing", |behavior| &behavior.name)
                })
                .into()
            });
        });
        if ui.button("New").on_hover_text("Start a behaviour for this character").clicked() {
            cx.run(Command::AddBehavior);
        }
    });
    list_diagnostics(cx, ui, |_| true);
    if let Some(assigned) = character.behavior.and_then(|id| library.behavior(id)) {
        live_section(cx, ui, assigned);
    }
    let model = cx.character_model(character);
    section(ui, "Model and place", true, |ui| {
        model_row(cx, ui, &character.model, FilePurpose::RelinkCharacter(character.id));
        match &model {
            Some(Ok(model)) => body(ui, model, &mut after),
            Some(Err(error)) => drop(ui.colored_label(theme::BAD, error)),
            None => {}
        }
        place(ui, &mut after);
    });
    section(ui, "Clips", true, |ui| clips(cx, ui, &mut after));
    if after != *character {
        cx.edit(Edit::SetCharacter(after));
        cx.send(CameraAction::Frame(View::KeepInSight));
    }
    if let Some(Ok(model)) = &model {
        look_at::show(cx, ui, character, model);
    }
}

fn body(ui: &mut Ui, model: &CharacterModel, character: &mut Character) {
    let height = model.height().max(1e-9);
    if let Some(cm) = amount(ui, "Height", height * character.scale * 100.0, 1.0..=1e5, " cm") {
        character.scale = cm / 100.0 / height;
    }
    let fix = model.size_fix(character.scale);
    character.scale *= size_fix(ui, "character", fix.as_slice()).unwrap_or(1.0);
    row(ui, "Faces", |ui, _| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for facing in Facing::ALL {
            let button = egui::Button::new(facing.name().to_uppercase())
                .selected(character.facing == facing);
            if ui
                .add(button)
                .named(format_args!("Faces {}", facing.name()))
                .on_hover_text("The way that it looks in its file")
                .clicked()
            {
                character.facing = facing;
            }
        }
    });
    let mut root = character.root_bone.take().unwrap_or_default();
    let found = model.root_bone(character).map_or("none", |bone| &model.bones[bone]);
    let found = format!("Automatic ({found})");
    row(ui, "Root bone", |ui, label| name_choice(ui, label, &mut root, &model.bones, Some(&found)));
    character.root_bone = Some(root).filter(|name| !name.is_empty());
}

fn place(ui: &mut Ui, character: &mut Character) {
    row(ui, "Starts at", |ui, _| {
        for (metres, axis) in character.position_m.iter_mut().zip(AXES) {
            fine(ui, metres, -1e4..=1e4, " m").named(format_args!("Starts at {axis}"));
        }
    });
    if let Some(degrees) = amount(ui, "Turned by", character.turn_deg, -360.0..=360.0, "°") {
        character.turn_deg = degrees;
    }
}

fn clips(cx: &EditorContext, ui: &mut Ui, character: &mut Character) {
    let names = cx.clip_names();
    ui.weak(if names.is_empty() { "It has no clips yet.".into() } else { names.join(", ") });
    character.clips.retain(|file| {
        let kept = ui.horizontal(|ui| {
            let is_removed = remove_button(ui, &format!("Remove {}", file.stem()));
            ui.add(Label::new(file.stem()).truncate()).on_hover_text(file.to_string());
            !is_removed
        });
        kept.inner
    });
    let add =
        ui.button("Add clips…").on_hover_text("Further files of animations for the same bones");
    if add.clicked() {
        cx.send(FileAction::Ask(FilePurpose::AddClips(character.id)));
    }
}
