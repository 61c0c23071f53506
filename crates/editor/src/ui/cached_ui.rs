//! Parts of the window that a drag in the viewport does not change, laid out once for all of it.

use std::sync::Arc;

use egui::{Context, Event, Mesh, Rect, Ui, epaint::Primitive};

/// What was drawn, and all that it was laid out for.
struct Kept {
    meshes: Vec<(Rect, Arc<Mesh>)>,
    used: Rect,
    room: [Rect; 2],
    glyphs: Glyphs,
    /// When it was drawn, in egui's seconds.
    time: f64,
}

/// The texture that a mesh's text is in. egui enlarges it, and starts again when it is nearly full.
#[derive(Clone, Copy)]
pub struct Glyphs {
    size: [usize; 2],
    pixels_per_point: f32,
    filled: f32,
}

impl Glyphs {
    pub fn of(ctx: &Context) -> Self {
        let (size, filled) =
            ctx.fonts(|fonts| (fonts.font_image_size(), fonts.font_atlas_fill_ratio()));
        Self { size, pixels_per_point: ctx.pixels_per_point(), filled }
    }

    /// Whether text that was meshed then would be garbled now. If that comes about after [`cached_ui`]
    /// in a frame, the frame must be made again.
    pub fn have_moved(self, ctx: &Context) -> bool {
        let now = Self::of(ctx);
        (now.size, now.pixels_per_point) != (self.size, self.pixels_per_point)
            || now.filled < self.filled
    }
}

/// Shows `contents`, or while `is_cached` what they last drew. A key press lays them out for that
/// frame, and a screen reader always does, since cached controls are only a picture.
pub fn cached_ui(ui: &mut Ui, is_cached: bool, contents: impl FnOnce(&mut Ui)) {
    throttled_ui(ui, is_cached, None, contents);
}

/// The same for contents that the drag changes: they are laid out again after `max_age` seconds.
pub fn throttled_ui(
    ui: &mut Ui,
    is_cached: bool,
    max_age: Option<f64>,
    contents: impl FnOnce(&mut Ui),
) {
    ui.scope(|ui| {
        let ctx = ui.ctx().clone();
        let id = ui.unique_id();
        let layer = ui.layer_id();
        if !is_cached
            || ctx
                .input(|input| input.events.iter().any(|event| matches!(event, Event::Key { .. })))
            || ctx.accesskit_node_builder(egui::accesskit_root_id(), |_| ()).is_some()
        {
            ctx.data_mut(|data| data.remove::<Arc<Kept>>(id));
            return contents(ui);
        }
        let room = [ui.max_rect(), ui.clip_rect()];
        let kept = ctx.data(|data| data.get_temp::<Arc<Kept>>(id));
        let time = ctx.input(|input| input.time);
        let seconds_left = |kept: &Kept| max_age.map(|age| kept.time + age - time);
        let kept = kept.filter(|kept| seconds_left(kept).is_none_or(|left| left > 0.0));
        if let Some(kept) = kept.filter(|kept| kept.room == room && !kept.glyphs.have_moved(&ctx)) {
            if let Some(left) = seconds_left(&kept) {
                ctx.request_repaint_after_secs(left as f32);
            }
            ui.expand_to_include_rect(kept.used);
            return ctx.graphics_mut(|graphics| {
                let list = graphics.entry(layer);
                kept.meshes
                    .iter()
                    .for_each(|(clip, mesh)| _ = list.add(*clip, mesh.clone().into()));
            });
        }
        let first = ctx.graphics_mut(|graphics| graphics.entry(layer).next_idx().0);
        contents(ui);
        let shapes = ctx.graphics_mut(|graphics| {
            graphics.entry(layer).all_entries().skip(first).cloned().collect()
        });
        let meshes =
            ctx.tessellate(shapes, ui.pixels_per_point()).into_iter().filter_map(|clipped| {
                let Primitive::Mesh(mesh) = clipped.primitive else { return None };
                Some((clipped.clip_rect, Arc::new(mesh)))
            });
        let kept = Kept {
            meshes: meshes.collect(),
            used: ui.min_rect(),
            room,
            glyphs: Glyphs::of(&ctx),
            time,
        };
        ctx.data_mut(|data| data.insert_temp(id, Arc::new(kept)));
    });
}

#[cfg(test)]
mod tests {
    use egui::{ClippedPrimitive, Key, Modifiers, Pos2, RawInput, RichText, vec2};

    use super::*;

    /// Whether the contents ran, and all that was drawn.
    fn frame(ctx: &Context, is_cached: bool, input: RawInput) -> (bool, Vec<Mesh>) {
        let mut ran = false;
        let mut output = ctx.run_ui(input, |ui| {
            cached_ui(ui, is_cached, |ui| ran = !ui.button("Mirror").clicked());
            ui.label("Below it");
        });
        output.textures_delta.clear();
        let mesh = |clipped: ClippedPrimitive| match clipped.primitive {
            Primitive::Mesh(mesh) => mesh,
            Primitive::Callback(_) => unreachable!(),
        };
        (ran, ctx.tessellate(output.shapes, 1.0).into_iter().map(mesh).collect())
    }

    #[test]
    fn throttled_contents_run_again_once_they_are_old_and_ask_for_that_frame() {
        let ctx = Context::default();
        let frame = |time| {
            let mut ran = false;
            let input = RawInput { time: Some(time), ..RawInput::default() };
            let mut output = ctx.run_ui(input, |ui| {
                throttled_ui(ui, true, Some(0.1), |ui| ran = !ui.button("Curl").clicked())
            });
            output.textures_delta.clear();
            (ran, output.viewport_output[&egui::ViewportId::ROOT].repaint_delay.as_secs_f32() < 0.1)
        };
        (0..4).for_each(|second| _ = frame(f64::from(second)));
        assert_eq!([4.0, 4.05, 4.11].map(frame), [(true, false), (false, true), (true, false)]);
    }

    #[test]
    fn cached_contents_look_the_same_and_run_again_only_if_they_could_have_changed() {
        let ctx = Context::default();
        let plain = |is_cached| frame(&ctx, is_cached, RawInput::default());
        let (_, meshes) = plain(false);
        assert_eq!([plain(true), plain(true)], [(true, meshes.clone()), (false, meshes)]);

        let key = Key::X;
        let modifiers = Modifiers::NONE;
        let event = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(300.0, 200.0)));
        let typed = RawInput { events: vec![event], ..RawInput::default() };
        assert_eq!([frame(&ctx, true, typed).0, plain(true).0, plain(true).0], [true, true, false]);
        assert!(frame(&ctx, true, RawInput { screen_rect, ..RawInput::default() }).0);
        assert_eq!([plain(false).0, plain(true).0, plain(true).0], [true, true, false]);
        let large = RichText::new(String::from_iter('A'..='z')).size(120.0);
        ctx.run_ui(RawInput::default(), |ui| drop(ui.label(large.clone()))).textures_delta.clear();
        assert_eq!([plain(true).0, plain(true).0], [true, false], "the glyphs' texture has grown");
        ctx.enable_accesskit();
        assert!(plain(true).0 && plain(true).0);
    }
}
