//! The table in which a folder's props get their sizes before they are added.

use egui::{DragValue, Label, ScrollArea, Ui, vec2};
use glam::{Mat4, Vec3};
use gripwright_authoring::{PropToSize, SizeFix, Task, UNITS, upright_palm};
use gripwright_posing::Preset;
use gripwright_render::Object;
use gripwright_runtime::Side;
use gripwright_stage::Framing;

use crate::{
    context::editor_context::EditorContext,
    dialog::SizeTable,
    ui::{
        theme,
        widgets::{Named, buttons},
    },
};

pub const WIDTH: f32 = 680.0;
const PICTURE: f32 = 84.0;
/// Between the hand and the prop, in metres.
const GAP: f32 = 0.03;

/// Says whether the dialog is over.
pub fn size_dialog(cx: &EditorContext, ui: &mut Ui, table: &mut SizeTable) -> bool {
    ui.heading("Check the sizes");
    ui.weak(
        "Each prop is drawn beside your hand. It is added at the longest side that you see here.",
    );
    ui.horizontal_wrapped(|ui| {
        ui.label("All files are in");
        for (unit, metres) in UNITS {
            let is_chosen = table.rows.iter().all(|row| row.scale == metres);
            if ui.selectable_label(is_chosen, unit).clicked() {
                for row in &mut table.rows {
                    row.scale = metres;
                }
            }
        }
    });
    let list = ScrollArea::vertical()
        .min_scrolled_height(380.0)
        .max_height(380.0)
        .auto_shrink([false, true]);
    list.show_rows(ui, PICTURE, table.rows.len(), |ui, shown| {
        for row in &mut table.rows[shown] {
            show_row(cx, ui, row);
        }
    });
    let count = table.rows.iter().filter(|row| row.is_added).count();
    let add = format!("Add {count} {}", if count == 1 { "prop" } else { "props" });
    let choice = buttons(ui, &[&add, "Cancel"]);
    if choice == Some(0) {
        let rows = table.rows.iter().filter(|row| row.is_added);
        let props = rows.map(|row| (row.model.clone(), row.scale)).collect();
        cx.start(Task::AddSizedProps { props, warnings: std::mem::take(&mut table.warnings) });
    }
    choice.is_some()
}

fn show_row(cx: &EditorContext, ui: &mut Ui, row: &mut PropToSize) {
    let name = row.model.stem();
    ui.horizontal(|ui| {
        ui.set_height(PICTURE);
        ui.checkbox(&mut row.is_added, "").named(format_args!("Add {name}"));
        let (frame, _) = ui.allocate_exact_size(vec2(PICTURE, PICTURE), egui::Sense::hover());
        let hand = cx.compiled().map(|compiled| compiled.hand_model(Side::Right).clone());
        let framing = || {
            let mut framing = Framing::of_prop(&row.prop);
            let posed = row.prop.at(Mat4::from_scale(Vec3::splat(row.scale)), &[]);
            framing.objects = vec![Object::solid(posed)];
            for point in &mut framing.points {
                *point *= row.scale;
            }
            if let Some(hand) = hand {
                let right = Vec3::Y.cross(framing.towards_camera).normalize_or(Vec3::X);
                let edge =
                    framing.points.iter().map(|point| point.dot(right)).fold(f32::MIN, f32::max);
                let centre = row.prop.centre() * row.scale;
                let place = (centre + right * (edge - centre.dot(right) + GAP + 0.07))
                    .with_y(row.prop.min.y * row.scale);
                let facing = glam::Quat::from_rotation_arc(Vec3::X, right);
                let palm = gripwright_runtime::internal::Rigid::new(place, facing) * upright_palm();
                let posed = hand.posed(Side::Right, &Preset::RELAXED.shape().pose(), palm);
                framing.points.extend(posed.soup().positions);
                framing.objects.push(Object::solid(posed));
            }
            framing
        };
        let key = egui::Id::new(("size", &row.model));
        if let Some(texture) = cx.thumbnail(key, PICTURE, row.scale.to_bits().into(), framing) {
            egui::Image::new((texture, frame.size())).corner_radius(4).paint_at(ui, frame);
        }
        ui.allocate_ui(vec2(150.0, 20.0), |ui| {
            ui.set_width(150.0);
            ui.add(Label::new(&name).truncate()).on_hover_text(row.model.to_string());
        });
        let mut millimetres = row.longest_side() * 1000.0;
        let field = DragValue::new(&mut millimetres)
            .range(0.001..=1e9)
            .clamp_existing_to_range(false)
            .max_decimals(1)
            .suffix(" mm");
        if ui
            .add_sized([100.0, 20.0], field)
            .named(format_args!("Longest side of {name}"))
            .changed()
        {
            row.scale = millimetres / 1000.0 / row.prop.longest_side();
        }
        let fixes = SizeFix::for_prop(row.longest_side());
        if !fixes.is_empty() {
            ui.colored_label(
                theme::CAUTION,
                if row.longest_side() > 1.0 { "Too large?" } else { "Too small?" },
            );
        }
        for fix in fixes {
            let size = format!("{:.0} mm", fix.fixed_size() * 1000.0);
            if ui.button(&size).named(format_args!("Make {name} {size}")).clicked() {
                row.scale *= fix.factor;
            }
        }
    });
}
