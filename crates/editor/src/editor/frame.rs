//! One frame of the window.

use egui::{Align2, Painter, Rect, Response, Sense, TextureId, Ui, emath::GuiRounding, pos2, vec2};
use gripwright_authoring::Focus;
use gripwright_headset::HeadsetPreview;
use gripwright_render::{Scene, glow};
use gripwright_review::LiveOptions;
use gripwright_stage::see_past_wall;

use crate::{
    action::Action,
    behaviors::{action::BehaviorAction, graph::panel::graph_panel},
    command::keys::{press_shortcut, shortcuts_pressed},
    context::state::Selection,
    editor::{dispatch::other_stages, state::Editor},
    grips::{pointer::continue_drag, timeline::transition_timeline, view::show_selection},
    headset::window::headset_window,
    outliner::panel::outliner_panel,
    panels::{
        inspector::inspector,
        menus::menu_bar,
        status_line::{FeatureStatus, status_line},
        toolbar::toolbar,
    },
    play::{desktop::PLAY_KEYS, locomotion::locomotion_window},
    review::window::review_window,
    takes::{action::TakeAction, playback::REPLAY_HINT, timeline::take_timeline},
    ui::{
        cached_ui::{Glyphs, cached_ui, throttled_ui},
        theme,
    },
    viewport::{
        captions::{caption, legend},
        orbit::ViewProjection,
    },
};

/// How often the inspector's numbers follow a drag in the viewport, in seconds.
const INSPECTOR_INTERVAL_S: f64 = 0.06;

impl Editor {
    /// Draws one frame. `register` makes a GL texture known to egui.
    pub fn show(&mut self, ui: &mut Ui, register: &mut dyn FnMut(glow::Texture) -> TextureId) {
        theme::begin_frame(&self.cx.egui);
        self.take_deferred_actions();
        self.files.read_window_events(&self.cx);
        self.update_if_asked();
        self.take_shortcuts();
        self.update_behaviors();

        let in_drag = self.cx.modes.is_dragging;
        let glyphs = Glyphs::of(ui.ctx());
        self.show_panels(ui, in_drag);
        egui::CentralPanel::no_frame().show(ui, |ui| self.show_viewport(ui, register));
        let mut has_changed = self.update_if_asked();
        let dialog = self.cx.dialog.take();
        self.cx.dialog = self.dialogs.show(&self.cx, &mut self.exports, dialog);
        has_changed |= self.update_if_asked();
        if in_drag && glyphs.have_moved(ui.ctx()) {
            ui.ctx().request_discard("cached text is out of date");
        }

        if !self.cx.is_pointer_down() {
            self.cx.session.end_step();
        }
        let texture_error = self
            .cx
            .graphics
            .get_mut()
            .renderer
            .as_mut()
            .and_then(|renderer| renderer.take_texture_errors().pop());
        if let Some(error) = texture_error {
            self.cx.set_status(format!("Note that {error}."));
        }
        self.files.update_autosave(&self.cx);
        self.takes.update(&self.cx);
        self.review.update(&mut self.cx);
        // The panels have not drawn the results of these yet.
        if self.update_if_asked() || has_changed {
            ui.ctx().request_repaint();
        }
        self.update_headset();
        self.update_focus();
        self.update_title();
    }

    /// The part of a frame that must go on while the window is hidden and its author is in the headset.
    pub(super) fn update_while_hidden(&mut self) {
        self.take_deferred_actions();
        self.update_headset();
        self.update_behaviors();
        self.files.update_autosave(&self.cx);
    }

    fn take_deferred_actions(&mut self) {
        for action in self.cx.deferred.take() {
            self.cx.send(action);
        }
        self.update();
    }

    fn take_shortcuts(&mut self) {
        let is_typing = self.cx.egui.text_edit_focused();
        for command in shortcuts_pressed(&self.cx, &self.behaviors.taken_keys(&self.cx)) {
            press_shortcut(&self.cx, command, is_typing);
            self.update_if_asked();
        }
    }

    /// A new panel gets a call here. What each sends is applied before the next is drawn.
    fn show_panels(&mut self, ui: &mut Ui, in_drag: bool) {
        egui::Panel::top("menu").show(ui, |ui| cached_ui(ui, in_drag, |ui| menu_bar(&self.cx, ui)));
        self.update_if_asked();

        let status = FeatureStatus {
            hint: self.hint(),
            headset: self.headset().map(HeadsetPreview::status),
            recorded_seconds: self.takes.recorder.as_ref().map(|recorder| recorder.seconds()),
            reviewers: self.review().map(|review| review.members().len()),
        };
        egui::Panel::bottom("status").show(ui, |ui| status_line(&self.cx, ui, &status));
        self.update_if_asked();

        let left = egui::Panel::left("library").default_size(224.0).size_range(200.0..=420.0);
        left.show(ui, |ui| {
            cached_ui(ui, in_drag, |ui| outliner_panel(&self.cx, &mut self.outliner, ui))
        });
        self.update_if_asked();

        let right = egui::Panel::right("inspector").default_size(316.0).size_range(300.0..=480.0);
        // A character's inspector asks for its look-at's guides in every frame.
        let is_throttled = in_drag && self.cx.is_posing();
        right.show(ui, |ui| {
            throttled_ui(ui, is_throttled, Some(INSPECTOR_INTERVAL_S), |ui| inspector(&self.cx, ui))
        });
        self.update_if_asked();

        egui::Panel::top("toolbar")
            .show(ui, |ui| cached_ui(ui, in_drag, |ui| toolbar(&self.cx, ui)));
        self.update_if_asked();

        let timeline = egui::Panel::bottom("timeline");
        let is_cached = in_drag && !self.cx.view.looping;
        if let Some(playback) = &mut self.takes.playback {
            timeline.show(ui, |ui| take_timeline(&self.cx, playback, ui));
        } else if self.cx.is_posing() {
            timeline
                .show(ui, |ui| cached_ui(ui, is_cached, |ui| transition_timeline(&self.cx, ui)));
        }
        self.update_if_asked();

        graph_panel(&self.cx, &mut self.canvas, ui);
        self.update_if_asked();

        headset_window(&self.cx, &mut self.headset_window, &mut self.headset, ui);
        locomotion_window(&self.cx, ui);
        review_window(&self.cx, &mut self.review, ui);
        self.update_if_asked();
    }

    fn show_viewport(&mut self, ui: &mut Ui, register: &mut dyn FnMut(glow::Texture) -> TextureId) {
        let (mut response, painter) =
            ui.allocate_painter(ui.available_size().max(vec2(1.0, 1.0)), Sense::click_and_drag());
        // At a fractional scale the picture would otherwise fall between the screen's pixels.
        response.rect = response.rect.round_to_pixels(ui.pixels_per_point());
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Viewport"));
        let picture = painter.add(egui::Shape::Noop);
        self.take_viewport_input(ui);

        let (mut scene, projection) = self.viewport_scene(ui, &response, &painter);
        scene.backdrop = theme::backdrop();
        see_past_wall(&mut scene, projection.camera.world_from_camera.w_axis.truncate());
        self.gaze.is_wanted = false;
        let played = self.play.as_ref().map(|play| play.stage.is_at_rest());
        let is_at_rest = played.or_else(|| self.behaviors.preview.as_ref()?.is_at_rest());
        self.idle.keep_playing(&self.cx, is_at_rest, &scene, projection.camera);
        if let Some(texture) = self.viewport.draw(&self.cx, scene, &projection, register) {
            let flipped = Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0));
            painter.set(
                picture,
                egui::Shape::image(texture, response.rect, flipped, egui::Color32::WHITE),
            );
        }
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            let text = "Drop props, a folder of props, hands, a library or a take";
            caption(&painter, response.rect.center(), Align2::CENTER_CENTER, text.into());
        }
    }

    /// A drag's edit is made before the scene is built, so that the hand does not lag the pointer.
    fn take_viewport_input(&mut self, ui: &Ui) {
        let escaped = self.viewport.is_escape_pressed(&self.cx);
        if escaped {
            self.cx.send(TakeAction::Replay(false));
            self.cx.send(Action::Play(false));
            self.cx.send(BehaviorAction::Try(false));
            self.update();
        }
        self.behaviors.follow_selection(&self.cx, self.headset.preview.as_ref());
        if self.cx.modes.is_on_stage() || self.behaviors.preview.is_some() {
            self.hand_tools.stop_dragging();
        } else {
            continue_drag(&self.cx, &mut self.hand_tools, ui, escaped);
        }
        self.update_if_asked();
    }

    fn viewport_scene(
        &mut self,
        ui: &Ui,
        response: &Response,
        painter: &Painter,
    ) -> (Scene, ViewProjection) {
        // While the headset is on, that is the player, and the desktop's stage is not shared.
        self.review.stage_link.live =
            if self.headset().is_some() { LiveOptions::default() } else { self.live_options() };
        let Self { cx, viewport, gaze, .. } = self;
        let link = &mut self.review.stage_link;
        if let Some(play) = &mut self.play {
            let (scene, projection) = play.step(cx, link, response);
            gaze.show(cx, &mut play.stage, painter, &projection);
            // Above a graph the list would hide the props.
            if cx.shown_behavior().is_none() {
                legend(painter, response.rect.left_bottom() + vec2(14.0, -12.0), PLAY_KEYS);
            }
            viewport.hint = play.hint().into();
            (scene, projection)
        } else if let Some(playback) = &mut self.takes.playback {
            viewport.hint = REPLAY_HINT.into();
            playback.step(cx, link, ui, response)
        } else if let Some(preview) = &mut self.behaviors.preview {
            preview.step(cx, viewport, gaze, &self.behaviors.gamepad, ui, response)
        } else {
            show_selection(cx, viewport, &mut self.hand_tools, ui, response, painter)
        }
    }

    fn update_behaviors(&mut self) {
        let others = other_stages(&self.headset, &mut self.play, &self.takes);
        self.behaviors.update(&mut self.cx, others);
        self.update_if_asked();
    }

    /// Answers the headset's commands in order, and shows it the result.
    fn update_headset(&mut self) {
        while self.headset.run_next_command(&mut self.cx) {
            self.update();
        }
        if let Some(headset) = self.headset() {
            headset.set_live_options(self.live_options());
            if let Some(snapshot) = self.snapshot() {
                headset.show(snapshot);
            }
        }
    }

    fn update_focus(&mut self) {
        let cx = &mut self.cx;
        let Selection { id, side, layer, .. } = cx.selection;
        let can_wait = !cx.options.contact && cx.is_pointer_down();
        cx.session.set_focus(Focus {
            item: id,
            side,
            layer,
            controller: cx.options.controller,
            can_wait,
        });
    }

    fn update_title(&mut self) {
        let mark = if self.cx.session.history().is_unsaved() { "*" } else { "" };
        let title = format!("{}{mark} - Gripwright", self.cx.document_name());
        if title != self.title {
            self.cx.egui.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
