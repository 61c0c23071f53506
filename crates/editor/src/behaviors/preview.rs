//! A behaviour or a character on its own: a close-up of a hand, or a camera that follows.

use std::sync::Arc;

use egui::{Align2, Key, Response, Ui, vec2};
use glam::Vec3;
use gripwright_authoring::{CompiledLibrary, PosePreview};
use gripwright_behavior::PadControl;
use gripwright_model::Posed;
use gripwright_render::{Ground, Object, Scene};
use gripwright_runtime::{
    Id, Input, Side,
    internal::{Rigid, reflection},
};
use gripwright_stage::{BehaviorCommand, Devices, Framing, Stage, StageOrigin};
use gripwright_sync::Sample;

use crate::{
    behaviors::controller::{self, Controller},
    characters::gaze::Gaze,
    context::{editor_context::EditorContext, shown_behavior::Actor},
    gamepad::{PAD_CONTROLS, Reading},
    viewport::{
        action::View,
        captions::caption,
        navigation::{compass, navigate},
        orbit::{Orbit, ViewProjection},
        state::{NAVIGATION, Viewport, ground_below},
    },
};

/// The seconds in which the camera makes up most of its way to a character.
const FOLLOWING_S: f32 = 0.12;
/// How fast the gamepad's right stick orbits, in points of a drag a second.
const STICK_ORBIT: f32 = 320.0;
/// In how many steps a hand gets to its grip, before it is shown.
const SETTLING_STEPS: u8 = 8;
/// From a right palm, and a little towards its fingers.
const BACK_OF_HAND: Vec3 = Vec3::new(0.0, 0.9, -0.4);

pub struct BehaviorPreview {
    pub actor: Actor,
    /// Only while it runs.
    pub stage: Option<Stage>,
    /// What is shown until then.
    resting: Option<(Arc<CompiledLibrary>, Stage)>,
    controller: Controller,
    /// The point of the floor that the camera has followed the character to.
    followed: Option<Vec3>,
}

impl BehaviorPreview {
    pub fn new(actor: Actor) -> Self {
        Self {
            actor,
            stage: None,
            resting: None,
            controller: Controller::default(),
            followed: None,
        }
    }

    /// A stage with the hand or character in place, on which `behavior` has just begun.
    pub fn set_stage(&mut self, compiled: &Arc<CompiledLibrary>, behavior: Option<Id>) -> Stage {
        let mut stage = Stage::new(compiled.clone(), StageOrigin::default());
        self.controller = Controller::default();
        match self.actor {
            Actor::Character(id) => stage.steer(Some(id)),
            Actor::Hand(side, grip) => {
                self.advance(&mut stage, 0.0);
                if let Some(grip) = grip.filter(|&grip| stage.take(side, grip)) {
                    let seconds = compiled.transition(grip).seconds() + 0.5;
                    (0..SETTLING_STEPS).for_each(|_| {
                        self.advance(&mut stage, seconds / f32::from(SETTLING_STEPS))
                    });
                }
            }
        }
        if let Some(behavior) = behavior {
            stage.send_command(behavior, BehaviorCommand::Restart);
        }
        self.advance(&mut stage, 0.0);
        stage
    }

    fn advance(&self, stage: &mut Stage, seconds: f32) {
        let world_from_origin = stage.stage_origin().world_from_origin();
        let inputs = Side::ALL.map(|side| match self.actor {
            Actor::Hand(tried, grip) if tried == side => {
                self.controller.input(world_from_origin, grip.is_some())
            }
            _ => Input::default(),
        });
        let mut sample = Sample::new(seconds, Some(world_from_origin.transform()), inputs);
        if let Actor::Hand(side, _) = self.actor {
            sample.sticks[side as usize] = self.controller.stick;
        }
        stage.step(&sample);
    }

    pub fn step(
        &mut self,
        cx: &EditorContext,
        viewport: &mut Viewport,
        gaze: &mut Gaze,
        gamepad: &Reading,
        ui: &Ui,
        response: &Response,
    ) -> (Scene, ViewProjection) {
        let seconds = ui.input(|input| input.stable_dt.min(0.25));
        let rect = response.rect;
        let painter = &ui.painter_at(rect);
        let Some(compiled) = cx.compiled().cloned() else {
            return (Scene::default(), viewport.orbit.projection(rect));
        };
        if let Some(mut stage) = self.stage.take() {
            let orbit = &mut viewport.orbit;
            let stick =
                [PadControl::RightX, PadControl::RightY].map(|control| gamepad.value(control));
            let stick = Some(vec2(stick[0], -stick[1])).filter(|stick| stick.length() > 0.2);
            orbit.turn(stick.unwrap_or_default() * STICK_ORBIT * seconds);
            stage.reload(&compiled, None);
            stage.set_devices(devices(cx, gamepad, &viewport.orbit, rect));
            self.controller.read_devices(&cx.keys_down(), gamepad, seconds);
            self.advance(&mut stage, seconds);
            self.stage = Some(stage);
        } else if self.resting.as_ref().is_none_or(|resting| !Arc::ptr_eq(&resting.0, &compiled)) {
            let behavior = cx.shown_behavior().map(|behavior| behavior.id);
            let mut stage = self.set_stage(&compiled, behavior);
            stage.set_devices(devices(cx, gamepad, &viewport.orbit, rect));
            stage.turn_heads(f32::MAX);
            self.resting = Some((compiled.clone(), stage));
        } else if let (Actor::Character(_), Some((_, stage))) = (self.actor, &mut self.resting) {
            stage.set_devices(devices(cx, gamepad, &viewport.orbit, rect));
            if stage.turn_heads(seconds) {
                ui.ctx().request_repaint();
            }
        }
        let scene = match (self.actor, self.shown()) {
            (Actor::Character(id), Some(stage)) => {
                let shown = stage.posed_character(id).zip(stage.world_from_character(id));
                shown.map(|(posed, place)| self.follow(viewport, posed, place, rect, seconds))
            }
            (Actor::Hand(side, _), Some(stage)) => {
                Some(close_up(viewport, compiled.preview_of(stage.hand(side)), rect))
            }
            _ => None,
        };

        viewport.hint = NAVIGATION.into();
        if !gaze.is_dragging() {
            navigate(&mut viewport.orbit, ui, response);
        }
        let projection = viewport.orbit.projection(rect);
        if let Some(stage) =
            self.stage.as_mut().or(self.resting.as_mut().map(|resting| &mut resting.1))
        {
            gaze.show(cx, stage, painter, &projection);
            if gaze.move_points(cx, response, painter, &projection) {
                viewport.hint = "Drag to move this target.".into();
            }
        }
        compass(&mut viewport.orbit, ui, painter, rect);
        caption(
            painter,
            rect.left_top() + vec2(16.0, 13.0),
            Align2::LEFT_TOP,
            self.legend(cx, gamepad),
        );

        (scene.unwrap_or_default(), viewport.orbit.projection(rect))
    }

    /// Each variable that keys set, with those keys.
    pub fn keys<'a>(&self, cx: &'a EditorContext) -> Vec<(&'a str, Vec<Key>)> {
        let side = if let Actor::Hand(side, _) = self.actor { Some(side) } else { None };
        cx.shown_behavior()
            .map(|behavior| controller::keys(&behavior.graph, side))
            .unwrap_or_default()
    }

    fn legend(&self, cx: &EditorContext, gamepad: &Reading) -> String {
        match (cx.shown_behavior(), &self.stage) {
            (None, _) => return "Choose or start a behaviour to move it.".into(),
            (_, None) => return "Try (Ctrl+P) plays it.".into(),
            _ => {}
        }
        let keys = self.keys(cx).into_iter().map(|(variable, keys)| {
            format!(
                "{}: {variable}",
                keys.iter().map(|key| key.name()).collect::<Vec<_>>().join(", ")
            )
        });
        let pads = gamepad.names.iter().map(|name| format!("Gamepad: {name}"));
        let headset = cx.modes.has_headset.then(|| "The graph shows the headset".into());
        keys.chain(pads).chain(headset).chain(["Esc: stop".into()]).collect::<Vec<_>>().join("\n")
    }

    /// `None` unless it runs. A close-up of a hand does not show the characters.
    pub fn is_at_rest(&self) -> Option<bool> {
        self.stage.as_ref().map(|stage| match self.actor {
            Actor::Character(_) => stage.is_at_rest(),
            Actor::Hand(..) => stage.are_hands_at_rest(),
        })
    }

    pub fn shown(&self) -> Option<&Stage> {
        self.stage.as_ref().or(self.resting.as_ref().map(|resting| &resting.1))
    }

    fn follow(
        &mut self,
        viewport: &mut Viewport,
        posed: Posed,
        place: Rigid,
        rect: egui::Rect,
        seconds: f32,
    ) -> Scene {
        let orbit = &mut viewport.orbit;
        let before = self.followed.unwrap_or(place.position);
        let share = if self.stage.is_some() { 1.0 - (-seconds / FOLLOWING_S).exp() } else { 1.0 };
        let mut followed = before.lerp(place.position, share);
        orbit.target += followed - before;
        if let Some(view) = viewport.wanted_view.take() {
            if view == View::Default {
                orbit.look_from(place.rotation * Vec3::new(0.45, 0.25, 0.9));
            }
            // An edit must not move the camera, since steering is relative to it.
            if view != View::KeepInSight || self.stage.is_none() {
                orbit.frame(&posed.soup().positions, rect.aspect_ratio());
                followed = place.position;
            }
        }
        self.followed = Some(followed);
        // The floor's lines stay where they are as the floor goes along.
        let center = ((followed / 2.5).round() * 2.5).with_y(place.position.y.min(0.0));
        let ground = Some(Ground { center, cell: 0.25, radius: 14.0 });
        Scene { objects: vec![Object::solid(posed)], ground, ..Scene::default() }
    }
}

pub fn read_devices(cx: &EditorContext, gamepad: &Reading, camera: Option<Rigid>) -> Devices {
    Devices {
        gamepad: PAD_CONTROLS.map(|control| (control, gamepad.value(control))).into(),
        keys: cx.keys_down().into_iter().map(|key| key.name().into()).collect(),
        camera,
    }
}

/// The camera takes the place of the player's head.
fn devices(cx: &EditorContext, gamepad: &Reading, orbit: &Orbit, rect: egui::Rect) -> Devices {
    let position = orbit.projection(rect).camera.world_from_camera.w_axis.truncate();
    read_devices(cx, gamepad, Some(Rigid::new(position, orbit.rotation())))
}

fn close_up(viewport: &mut Viewport, preview: PosePreview, rect: egui::Rect) -> Scene {
    if let Some(view) = viewport.wanted_view.take().filter(|view| *view != View::KeepInSight) {
        let framing = Framing::of_preview(&preview);
        if view == View::Default {
            // A finger that leaves a prop goes towards the back of the hand.
            let back = preview.world_from_palm.rotation * (BACK_OF_HAND * reflection(preview.side));
            let back = back.with_y(0.0).try_normalize().filter(|_| preview.prop.is_some());
            viewport.orbit.look_from(back.map_or(framing.towards_camera, |back| back.with_y(0.2)));
            viewport.ground = ground_below(&framing.points, preview.prop.as_deref());
        }
        viewport.orbit.frame(&framing.points, rect.aspect_ratio());
    }
    let objects =
        preview.posed_prop().into_iter().chain([preview.hand]).map(Object::solid).collect();
    Scene { objects, ground: viewport.ground, ..Scene::default() }
}
