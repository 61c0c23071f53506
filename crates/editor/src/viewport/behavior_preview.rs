//! A behaviour or a character on its own: a close-up of a hand, or a camera that follows.

use std::sync::Arc;

use egui::{Align2, Key, Painter, Response, Ui, vec2};
use glam::Vec3;
use gripwright_authoring::{CompiledLibrary, PosePreview};
use gripwright_behavior::PadControl;
use gripwright_library::PlaysOn;
use gripwright_model::Posed;
use gripwright_render::{Ground, Object, Scene};
use gripwright_runtime::{
    Id, Input, Side,
    internal::{Rigid, reflection},
};
use gripwright_stage::{BehaviorCommand, Devices, Framing, Stage, StageOrigin};
use gripwright_sync::Sample;

use super::{
    View, caption, content,
    controller::{self, Controller},
    gaze,
    navigation::{compass, navigate},
    orbit::ViewProjection,
};
use crate::Editor;

/// The seconds in which the camera makes up most of its way to a character.
const FOLLOWING_S: f32 = 0.12;
/// How fast the gamepad's right stick orbits, in points of a drag a second.
const STICK_ORBIT: f32 = 320.0;
/// In how many steps a hand gets to its grip, before it is shown.
const SETTLING_STEPS: u8 = 8;
/// From a right palm, and a little towards its fingers.
const BACK_OF_HAND: Vec3 = Vec3::new(0.0, 0.9, -0.4);

/// What plays the shown behaviour.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Actor {
    Character(Id),
    /// With the grip that it holds.
    Hand(Side, Option<Id>),
}

pub struct BehaviorPreview {
    actor: Actor,
    /// Only while it runs.
    pub stage: Option<Stage>,
    /// What is shown until then.
    resting: Option<(Arc<CompiledLibrary>, Stage)>,
    controller: Controller,
    /// The point of the floor that the camera has followed the character to.
    followed: Option<Vec3>,
}

impl Editor {
    fn actor(&self) -> Option<Actor> {
        let (side, player) = (self.selection.side, self.player().map(|character| character.id));
        let plays_on = self.selected_behavior().map(|behavior| behavior.plays_on);
        match plays_on.unwrap_or_default() {
            PlaysOn::Grip(id) => {
                Some(Actor::Hand(self.library().item(id)?.side_or_other(side), Some(id)))
            }
            PlaysOn::FreeHand => Some(Actor::Hand(side, None)),
            _ => player.map(Actor::Character),
        }
    }

    pub(crate) fn can_try(&self) -> bool {
        self.compiled.is_ok() && self.actor().is_some() && self.shown_behavior().is_some()
    }

    /// Keeps the trial to what is selected. It goes on running only with the same actor.
    pub(crate) fn follow_actor(&mut self) {
        let actor = self.actor().filter(|_| !self.viewport.is_on_stage());
        if self.viewport.trial.as_ref().map(|trial| trial.actor) != actor {
            self.set_trying(false);
            self.viewport.wanted_view = actor.map(|_| View::Default).or(self.viewport.wanted_view);
            self.viewport.trial = actor.map(|actor| {
                let controller = Controller::default();
                Box::new(BehaviorPreview {
                    actor,
                    stage: None,
                    resting: None,
                    controller,
                    followed: None,
                })
            });
        }
    }

    pub(crate) fn run_trial(&mut self, on: bool) {
        if on {
            self.follow_actor();
        }
        let behavior = self.shown_behavior().map(|behavior| behavior.id);
        let Some(trial) = &mut self.viewport.trial else { return };
        trial.stage = self
            .compiled
            .as_ref()
            .ok()
            .filter(|_| on)
            .map(|compiled| trial.set_stage(compiled, behavior));
    }
}

impl BehaviorPreview {
    /// A stage on which the actor is in place, and `behavior` has just begun.
    fn set_stage(&mut self, compiled: &Arc<CompiledLibrary>, behavior: Option<Id>) -> Stage {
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
        behavior.into_iter().for_each(|behavior| stage.order(behavior, BehaviorCommand::Restart));
        self.advance(&mut stage, 0.0);
        stage
    }

    fn advance(&self, stage: &mut Stage, seconds: f32) {
        let own = stage.stage_origin().world_from_own();
        let inputs = Side::ALL.map(|side| match self.actor {
            Actor::Hand(tried, grip) if tried == side => self.controller.input(own, grip.is_some()),
            _ => Input::default(),
        });
        let mut sample = Sample::new(seconds, Some(own.transform()), inputs);
        if let Actor::Hand(side, _) = self.actor {
            sample.sticks[side as usize] = self.controller.stick;
        }
        stage.step(&sample);
    }

    pub fn step(
        &mut self,
        editor: &mut Editor,
        ui: &Ui,
        response: &Response,
        painter: &Painter,
    ) -> (Scene, ViewProjection) {
        let (seconds, rect) = (ui.input(|input| input.stable_dt.min(0.25)), response.rect);
        let Ok(compiled) = editor.compiled.clone() else {
            return (Scene::default(), editor.viewport.orbit.lens(rect));
        };
        if let Some(mut stage) = self.stage.take() {
            let orbit = &mut editor.viewport.orbit;
            let stick = [PadControl::RightX, PadControl::RightY]
                .map(|control| editor.behaviors.gamepad.value(control));
            let stick = Some(vec2(stick[0], -stick[1])).filter(|stick| stick.length() > 0.2);
            orbit.turn(stick.unwrap_or_default() * STICK_ORBIT * seconds);
            stage.reload(&compiled, None);
            stage.set_devices(devices(editor, rect));
            self.controller.read_devices(&editor.keys_down(), &editor.behaviors.gamepad, seconds);
            self.advance(&mut stage, seconds);
            self.stage = Some(stage);
        } else if self.resting.as_ref().is_none_or(|resting| !Arc::ptr_eq(&resting.0, &compiled)) {
            let behavior = editor.shown_behavior().map(|behavior| behavior.id);
            let mut stage = self.set_stage(&compiled, behavior);
            stage.set_devices(devices(editor, rect));
            stage.turn_heads(f32::MAX);
            self.resting = Some((compiled.clone(), stage));
        } else if let (Actor::Character(_), Some((_, stage))) = (self.actor, &mut self.resting) {
            stage.set_devices(devices(editor, rect));
            if stage.turn_heads(seconds) {
                ui.ctx().request_repaint();
            }
        }
        let scene = match (self.actor, self.shown()) {
            (Actor::Character(id), Some(stage)) => {
                let shown = stage.posed_character(id).zip(stage.world_from_character(id));
                shown.map(|(posed, place)| self.follow(editor, (posed, place), rect, seconds))
            }
            (Actor::Hand(side, _), Some(stage)) => {
                Some(close_up(editor, compiled.still_of(stage.hand(side)), rect))
            }
            _ => None,
        };

        editor.viewport.hint = super::NAVIGATION.into();
        if !editor.viewport.gaze.is_dragging() {
            navigate(&mut editor.viewport.orbit, ui, response);
        }
        let lens = editor.viewport.orbit.lens(rect);
        if let Some(stage) =
            self.stage.as_mut().or(self.resting.as_mut().map(|resting| &mut resting.1))
        {
            gaze::show(editor, stage, painter, &lens);
            gaze::move_points(editor, response, painter, &lens);
        }
        compass(&mut editor.viewport.orbit, ui, painter, rect);
        caption(painter, rect.left_top() + vec2(16.0, 13.0), Align2::LEFT_TOP, self.legend(editor));

        (scene.unwrap_or_default(), editor.viewport.orbit.lens(rect))
    }

    /// Each variable that keys set, with those keys.
    pub fn keys<'a>(&self, editor: &'a Editor) -> Vec<(&'a str, Vec<Key>)> {
        let side = if let Actor::Hand(side, _) = self.actor { Some(side) } else { None };
        editor
            .shown_behavior()
            .map(|behavior| controller::keys(&behavior.graph, side))
            .unwrap_or_default()
    }

    fn legend(&self, editor: &Editor) -> String {
        match (editor.shown_behavior(), &self.stage) {
            (None, _) => return "Choose or start a behaviour to move it.".into(),
            (_, None) => return "Try (Ctrl+P) plays it.".into(),
            _ => {}
        }
        let keys = self.keys(editor).into_iter().map(|(variable, keys)| {
            format!(
                "{}: {variable}",
                keys.iter().map(|key| key.name()).collect::<Vec<_>>().join(", ")
            )
        });
        let pads = editor.behaviors.gamepad.names.iter().map(|name| format!("Gamepad: {name}"));
        let headset = editor.headset.iter().map(|_| "The graph shows the headset".into());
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
        editor: &mut Editor,
        (posed, place): (Posed, Rigid),
        rect: egui::Rect,
        seconds: f32,
    ) -> Scene {
        let (orbit, before) = (&mut editor.viewport.orbit, self.followed.unwrap_or(place.position));
        let share = if self.stage.is_some() { 1.0 - (-seconds / FOLLOWING_S).exp() } else { 1.0 };
        let mut followed = before.lerp(place.position, share);
        orbit.target += followed - before;
        if let Some(view) = editor.viewport.wanted_view.take() {
            if view == View::Default {
                orbit.look_from(place.rotation * Vec3::new(0.45, 0.25, 0.9));
            }
            // An edit must not move the camera that the author steers by.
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

/// The camera stands for the player.
fn devices(editor: &Editor, rect: egui::Rect) -> Devices {
    let orbit = &editor.viewport.orbit;
    let position = orbit.lens(rect).camera.world_from_camera.w_axis.truncate();
    editor.devices(Some(Rigid::new(position, orbit.rotation())))
}

fn close_up(editor: &mut Editor, still: PosePreview, rect: egui::Rect) -> Scene {
    let viewport = &mut editor.viewport;
    if let Some(view) = viewport.wanted_view.take().filter(|view| *view != View::KeepInSight) {
        let framing = Framing::of_still(&still);
        if view == View::Default {
            // A finger that leaves a prop goes towards the back of the hand.
            let back = still.world_from_palm.rotation * (BACK_OF_HAND * reflection(still.side));
            let back = back.with_y(0.0).try_normalize().filter(|_| still.prop.is_some());
            viewport.orbit.look_from(back.map_or(framing.towards_camera, |back| back.with_y(0.2)));
            viewport.ground = content::ground(&framing.points, still.prop.as_deref());
        }
        viewport.orbit.frame(&framing.points, rect.aspect_ratio());
    }
    let objects = still.posed_prop().into_iter().chain([still.hand]).map(Object::solid).collect();
    Scene { objects, ground: viewport.ground, ..Scene::default() }
}
