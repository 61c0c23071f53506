//! What a character looks at, and what a pointing finger aims at.

use egui::{Button, CollapsingHeader, ComboBox, Ui};
use glam::Vec3;
use gripwright_authoring::{CharacterModel, look_diagnostics};
use gripwright_behavior::internal::{AimBone, AimTarget, Look, Mark, is_pointing};
use gripwright_library::{Character, Edit, Item, Library};
use gripwright_runtime::Id;

use crate::{
    characters::action::GazeAction,
    context::editor_context::EditorContext,
    ui::{
        theme,
        widgets::{
            Named, amount, choice, fine, number, row, section, sentence_case, slider, text_field,
            triple,
        },
    },
};

const AXES: [(&str, Vec3); 6] = [
    ("+X", Vec3::X),
    ("−X", Vec3::NEG_X),
    ("+Y", Vec3::Y),
    ("−Y", Vec3::NEG_Y),
    ("+Z", Vec3::Z),
    ("−Z", Vec3::NEG_Z),
];

pub fn show(cx: &EditorContext, ui: &mut Ui, character: &Character, model: &CharacterModel) {
    let library = cx.library();
    let mut look = character.look.clone();
    section(ui, "Look-at", true, |ui| {
        cx.send(GazeAction::Show);
        let Some(settings) = &mut look else {
            let hint =
                "Its head and chest follow the player, and glance at a prop that is grabbed.";
            if ui.button("Add look-at").on_hover_text(hint).clicked() {
                look = Some(model.proposed_look(character));
            }
            return;
        };
        let is_removed = switch(ui, settings, "Looks");
        diagnostics(ui, library, settings, Some(model));
        group(ui, "Bones", |ui| bones(ui, settings, character, model));
        let ahead = Vec3::new(0.3, 0.8, 0.15) * model.height() * character.scale;
        let marks = marks(library, Some(character.id), character.world_from_model() * ahead);
        group(ui, "Targets", |ui| targets(ui, settings, library, &marks));
        group(ui, "Fading", |ui| fading(ui, settings));
        group(ui, "Glance", |ui| {
            glance(ui, settings);
            let hint = "Looks to one side, and to the other at the next click.";
            let button = ui.add_enabled(settings.enabled, Button::new("Try a glance"));
            if button.on_hover_text(hint).clicked() {
                cx.send(GazeAction::Glance);
            }
        });
        look.take_if(|_| is_removed);
    });
    if look != character.look {
        cx.edit(Edit::SetCharacter(Character { look, ..character.clone() }));
    }
}

/// The library has one such setting, for every pose whose index finger points.
pub fn pointing(cx: &EditorContext, ui: &mut Ui, item: Item<'_>) {
    if !matches!(item, Item::Pose(pose) if is_pointing(&pose.hand_pose(cx.selection.side).pose())) {
        return;
    }
    let library = cx.library();
    let mut look = library.pointing.clone();
    let marks = marks(library, None, Vec3::new(0.0, 1.4, -1.0));
    section(ui, "Aim the finger", false, |ui| {
        cx.send(GazeAction::Show);
        ui.weak(
            "While a free hand points, its index finger turns to a target near where it points.",
        );
        let Some(settings) = &mut look else {
            if ui.button("Add a target").clicked() {
                let is_thing = |mark: &Mark| {
                    matches!(mark, Mark::Character(_) | Mark::Prop(_) | Mark::Point(_))
                };
                let mark = marks.iter().copied().find(is_thing).unwrap_or_default();
                look = Some(Look::pointing(AimTarget::new(&mark_name(library, mark), mark)));
            }
            return;
        };
        let is_removed = switch(ui, settings, "Aims");
        diagnostics(ui, library, settings, None);
        if let Some(finger) = settings.bones.first_mut() {
            weight(ui, &mut finger.weight);
            limits(ui, "Spread", &mut finger.yaw_deg, 180.0);
            limits(ui, "Lift", &mut finger.pitch_deg, 90.0);
        }
        group(ui, "Targets", |ui| targets(ui, settings, library, &marks));
        group(ui, "Fading", |ui| fading(ui, settings));
        look.take_if(|_| is_removed);
    });
    if look != library.pointing {
        cx.edit(Edit::SetPointing(look));
    }
}

fn group(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title).default_open(true).show_unindented(ui, contents);
}

/// Says whether the whole look is to be removed.
fn switch(ui: &mut Ui, look: &mut Look, label: &str) -> bool {
    let checkbox = |ui: &mut Ui| drop(ui.checkbox(&mut look.enabled, label));
    egui::Sides::new().show(ui, checkbox, |ui| ui.small_button("Remove all").clicked()).1
}

fn diagnostics(ui: &mut Ui, library: &Library, look: &Look, model: Option<&CharacterModel>) {
    for mut text in look_diagnostics(library, look, model) {
        text[..1].make_ascii_uppercase();
        ui.colored_label(theme::CAUTION, text + ".");
    }
}

/// A row with a list of things to add. Gives the one that was chosen.
fn adder<T>(ui: &mut Ui, label: &str, all: impl Iterator<Item = (T, String)>) -> Option<T> {
    row(ui, label, |ui, label| {
        let list = ComboBox::from_id_salt(label).selected_text("Choose…").height(360.0);
        let list = list.width(ui.available_width()).show_ui(ui, |ui| {
            all.filter(|(_, name)| ui.selectable_label(false, name).clicked()).last()
        });
        list.response.labelled_by(label);
        list.inner.flatten().map(|(chosen, _)| chosen)
    })
}

fn bones(ui: &mut Ui, look: &mut Look, character: &Character, model: &CharacterModel) {
    let mut places = 0..;
    look.bones.retain_mut(|bone| {
        let node = model.bones.iter().position(|name| *name == bone.bone);
        let bound = || node.map(|node| model.aim_bone(character, node));
        let entry = |ui: &mut Ui| one_bone(ui, bone, &look.targets, bound);
        ui.push_id(("bone", places.next()), entry).inner
    });
    let all = model.bones.iter().cloned().enumerate();
    let unused = all.filter(|(_, name)| look.bones.iter().all(|bone| bone.bone != *name));
    if let Some(node) = adder(ui, "Add bone", unused) {
        look.bones.push(model.aim_bone(character, node));
    }
}

/// Says whether the bone is kept. `bound` gives it with its axes from the bind pose.
fn one_bone(
    ui: &mut Ui,
    bone: &mut AimBone,
    targets: &[AimTarget],
    bound: impl FnOnce() -> Option<AimBone>,
) -> bool {
    let heading = egui::Sides::new().shrink_left().truncate();
    let name = |ui: &mut Ui| drop(ui.strong(&bone.bone));
    let ((), is_removed) = heading.show(ui, name, |ui| ui.small_button("Remove").clicked());
    weight(ui, &mut bone.weight);
    limits(ui, "Right, left", &mut bone.yaw_deg, 180.0);
    limits(ui, "Down, up", &mut bone.pitch_deg, 90.0);
    row(ui, "Aim, up", |ui, _| {
        axis(ui, "Aim axis", &mut bone.aim, &mut bone.up);
        axis(ui, "Up axis", &mut bone.up, &mut bone.aim);
        let reset = ui.small_button("Find").on_hover_text("Takes both axes from the bind pose.");
        if let Some(found) = reset.clicked().then(bound).flatten() {
            bone.aim = found.aim;
            bone.up = found.up;
        }
    });
    if targets.len() > 1 || bone.only.is_some() {
        row(ui, "Follows", |ui, label| {
            let mut only = bone.only.as_deref();
            let all =
                [None].into_iter().chain(targets.iter().map(|target| Some(target.name.as_str())));
            choice(ui, label, &mut only, all, |name| name.unwrap_or("Every target").into());
            bone.only = only.map(Into::into);
        });
    }
    ui.add_space(4.0);
    !is_removed
}

/// If the edited axis becomes parallel to `other`, the two are swapped.
fn axis(ui: &mut Ui, label: &str, axis_value: &mut [f32; 3], other: &mut [f32; 3]) {
    let now = Vec3::from(*axis_value).normalize_or_zero();
    let name =
        AXES.iter().find(|(_, axis)| axis.abs_diff_eq(now, 1e-3)).map_or("Own", |axis| axis.0);
    let list = ComboBox::from_id_salt(label).width(52.0).selected_text(name).show_ui(ui, |ui| {
        for (text, axis) in AXES {
            if ui.selectable_label(text == name, text).named(format_args!("Along {text}")).clicked()
            {
                if axis.cross(Vec3::from(*other).normalize_or_zero()).length() < 0.1 {
                    *other = *axis_value;
                }
                *axis_value = axis.into();
            }
        }
    });
    list.response.named(label).on_hover_text(format!("{label} in the bone's own space: {now:.2}"));
}

fn weight(ui: &mut Ui, weight: &mut f32) {
    if let Some(percent) = slider(ui, "Weight", *weight * 100.0, 0.0..=100.0, "%") {
        *weight = percent.clamp(0.0, 100.0).round() / 100.0;
    }
}

fn limits(ui: &mut Ui, label: &str, [low, high]: &mut [f32; 2], max: f32) {
    row(ui, label, |ui, label| {
        let size = [(ui.available_width() - 8.0) / 2.0, 20.0];
        for (value, range) in [(low, -max..=0.0), (high, 0.0..=max)] {
            ui.add_sized(size, number(ui, value, "°").range(range).speed(0.3)).labelled_by(label);
        }
    });
}

/// Everything that a `looker` can have as a target, with `point` for a new point.
fn marks(library: &Library, looker: Option<Id>, point: Vec3) -> Vec<Mark> {
    let characters = library
        .characters
        .iter()
        .filter(|character| Some(character.id) != looker)
        .map(|character| Mark::Character(character.id));
    let props = library.props.iter().map(|prop| Mark::Prop(prop.id));
    let player = [Mark::Player, Mark::LeftHand, Mark::RightHand];
    player.into_iter().chain([Mark::Point(point.into())]).chain(characters).chain(props).collect()
}

fn mark_name(library: &Library, mark: Mark) -> String {
    let name = match mark {
        Mark::Player => Some("player"),
        Mark::LeftHand => Some("left hand"),
        Mark::RightHand => Some("right hand"),
        Mark::Prop(id) => library.prop(id).map(|prop| prop.name.as_str()),
        Mark::Character(id) => library.character(id).map(|character| character.name.as_str()),
        Mark::Point(_) => Some("point"),
    };
    name.unwrap_or("missing").into()
}

fn targets(ui: &mut Ui, look: &mut Look, library: &Library, marks: &[Mark]) {
    let names: Vec<String> = look.targets.iter().map(|target| target.name.clone()).collect();
    let mut places = 0..;
    look.targets.retain_mut(|target| {
        let before = target.name.clone();
        let entry = |ui: &mut Ui| one_target(ui, target, &names, library, marks);
        let is_kept = ui.push_id(("target", places.next()), entry).inner;
        for bone in look.bones.iter_mut().filter(|bone| bone.only.as_ref() == Some(&before)) {
            bone.only = is_kept.then(|| target.name.clone());
        }
        is_kept
    });
    let all = marks.iter().map(|&mark| (mark, sentence_case(&mark_name(library, mark))));
    if let Some(mark) = adder(ui, "Add target", all) {
        let stem = mark_name(library, mark);
        let name =
            gripwright_library::unused(&stem, |name| names.iter().any(|other| other == name));
        look.targets.push(AimTarget::new(&name, mark));
    }
}

/// Says whether the target is kept.
fn one_target(
    ui: &mut Ui,
    target: &mut AimTarget,
    taken: &[String],
    library: &Library,
    marks: &[Mark],
) -> bool {
    let is_removed = row(ui, "Target", |ui, label| {
        let mut name = target.name.clone();
        let field = text_field(ui, label.with("name"), &mut name, ui.available_width() - 76.0);
        field.labelled_by(label).on_hover_text("What a game calls it.");
        if !name.is_empty() && !taken.contains(&name) {
            target.name = name;
        }
        ui.small_button("Remove").clicked()
    });
    let now = target.at;
    let is_same = |mark: &Mark| matches!((mark, now), (Mark::Point(_), Mark::Point(_)));
    let marks = marks.iter().map(|mark| if is_same(mark) { now } else { *mark });
    row(ui, "On stage", |ui, label| {
        let name = |mark| sentence_case(&mark_name(library, mark));
        choice(ui, label, &mut target.at, marks, name);
    });
    if let Mark::Point(at) = &mut target.at
        && let Some(centimetres) = triple(ui, "At, cm", at.map(|metres| metres * 100.0), "")
    {
        *at = centimetres.map(|length| length / 100.0);
    }
    weight(ui, &mut target.weight);
    ui.add_space(4.0);
    !is_removed
}

fn fading(ui: &mut Ui, look: &mut Look) {
    let ranges = [
        ("Within distance", &mut look.within_m, 5.0, 1000.0, " m"),
        ("Within angle", &mut look.within_deg, 100.0, 180.0, "°"),
    ];
    for (label, range, usual, max, unit) in ranges {
        ui.horizontal(|ui| {
            let mut is_limited = range.is_some();
            let label = ui.checkbox(&mut is_limited, label).id;
            *range = is_limited.then(|| range.unwrap_or(usual));
            if let Some(value) = range {
                let field = number(ui, value, unit).range(0.0..=max).clamp_existing_to_range(false);
                ui.add(field.speed(usual / 200.0)).labelled_by(label);
            }
        });
    }
    seconds(ui, "Fade", &mut look.fade_s);
    if let Some(speed) = amount(ui, "Top speed", look.speed_deg_s, 1.0..=1e5, "°/s") {
        look.speed_deg_s = speed;
    }
}

fn glance(ui: &mut Ui, look: &mut Look) {
    ui.checkbox(&mut look.glance.on_grab, "At a prop when it is grabbed");
    seconds(ui, "In", &mut look.glance.in_s);
    seconds(ui, "Held", &mut look.glance.hold_s);
    seconds(ui, "Back", &mut look.glance.back_s);
}

fn seconds(ui: &mut Ui, label: &str, value: &mut f32) {
    row(ui, label, |ui, label| fine(ui, value, 0.0..=3600.0, " s").labelled_by(label));
}
