//! The stage on the desktop, with the mouse as a controller. The mouse and the camera are in tracking
//! space, so they go along with the player.

use std::sync::Arc;

use egui::{InputState, Key, PointerButton, Response};
use glam::{Mat4, Quat, Vec3, camera::rh::proj::opengl};
use gripwright_authoring::CompiledLibrary;
use gripwright_render::{Camera, Scene};
use gripwright_review::StageLink;
use gripwright_runtime::{
    Controls, Input, Side,
    internal::{ControllerKind, Rigid},
};
use gripwright_stage::{Stage, StageOrigin};

use crate::{
    context::editor_context::EditorContext,
    play::{move_keys, shared_stage::step_stage},
    viewport::orbit::ViewProjection,
};

const HINT: &str = "Hold the left button on a prop to grab it, or on a hold to climb. Arrows walk, Q and E turn, F teleports. A table and a wall are on your left. Esc stops.";
pub const PLAY_KEYS: &[(&str, &str)] = &[
    ("Left button", "Grab, or climb"),
    ("Right button, T", "Trigger"),
    ("Y", "Rest the finger on it"),
    ("S", "Squeeze hard"),
    ("Space, A, B", "Thumb and buttons"),
    ("V", "The game's value"),
    ("N", "Next grip"),
    ("Wheel", "Turn the hand"),
    ("Shift+wheel", "Step back, for a ray"),
    ("L, R", "Other hand; this holds on"),
    ("Arrows", "Walk"),
    ("Q, E, F", "Turn, teleport"),
];

/// Enough to hold a prop, and too little for a squeeze's layer.
const HOLDING: f32 = 0.6;
/// A free hand goes out to a grip within the first of these metres of the eyes, if the mouse's ray
/// passes within the second of it.
const ARM: f32 = 1.0;
const NEAR: f32 = 0.08;
/// The hand hovers this many metres in front of a prop that has no grip.
const OFF_MESH: f32 = 0.04;

/// One controller. The one that the mouse has left stays as it was.
#[derive(Clone, Copy)]
struct SimulatedController {
    position: Vec3,
    yaw: f32,
    /// Whether it goes on squeezing without the button, until the next click is over.
    is_latched: bool,
    /// While the mouse climbs with it: the point of the mouse's ray that it last went by.
    dragged: Option<Vec3>,
}

pub struct Play {
    pub stage: Stage,
    controllers: [Option<SimulatedController>; 2],
    /// The side that the mouse had in the last frame.
    side: Option<Side>,
    /// Whether the button has been down since the mouse had the other hand.
    is_stale: bool,
    /// Metres nearer to the player than the props.
    pulled: f32,
    pointing: Option<(Vec3, Vec3)>,
    /// While only the selection is played: the whole library, and the same with only those props.
    selection_only: Option<[Arc<CompiledLibrary>; 2]>,
}

impl Play {
    pub fn new(compiled: Arc<CompiledLibrary>) -> Self {
        let mut stage = Stage::new(compiled, StageOrigin::default());
        stage.start_physics();
        Self {
            stage,
            controllers: [None; 2],
            side: None,
            is_stale: false,
            pulled: 0.0,
            pointing: None,
            selection_only: None,
        }
    }

    pub fn hint(&self) -> &'static str {
        move_keys::hint(&self.stage).unwrap_or(HINT)
    }

    /// Behind the player, far enough back to see the whole arc of props.
    fn projection(&self, rect: egui::Rect, world_from_tracking: Mat4) -> ViewProjection {
        let position = self.stage.stage_origin().eyes + Vec3::new(0.0, 0.05, 0.75);
        let height = (0.56 / rect.aspect_ratio()).max(0.42);
        let world_from_camera = world_from_tracking
            * Mat4::from_rotation_translation(Quat::from_rotation_x(-0.33), position);
        let clip_from_camera =
            opengl::perspective(2.0 * height.atan(), rect.aspect_ratio(), 0.02, 50.0);
        ViewProjection::new(Camera { world_from_camera, clip_from_camera }, rect)
    }

    /// Where a ray leaves the upright cylinder that the props float on.
    fn reach(&self, (origin, direction): (Vec3, Vec3)) -> Vec3 {
        let from = (origin - self.stage.stage_origin().eyes).with_y(0.0);
        let along = direction.with_y(0.0);
        let nearest = -from.dot(along) / along.length_squared();
        let half_chord = ((StageOrigin::REACH.powi(2) - (from + along * nearest).length_squared())
            .max(0.0)
            / along.length_squared())
        .sqrt();
        origin + direction * (nearest + half_chord)
    }

    /// The point of a ray that is beside a grip or a prop with none within reach, wherever the player has gone.
    fn beside_grip(&self, (origin, direction): (Vec3, Vec3)) -> Option<Vec3> {
        let world_from_tracking = self.stage.world_from_tracking();
        let along = world_from_tracking.transform_vector3(direction);
        let on_mesh = self
            .stage
            .bare_prop_under(world_from_tracking.transform_point3(origin), along.normalize());
        let before_mesh =
            on_mesh.map(|metres| origin + direction * (metres / along.length() - OFF_MESH));
        if let Some(point) =
            before_mesh.filter(|point| point.distance(self.stage.stage_origin().eyes) < ARM)
        {
            return Some(point);
        }
        let tracking_from_world = world_from_tracking.inverse();
        let handles =
            self.stage.handles().map(|handle| tracking_from_world.transform_point3(handle));
        let near = handles
            .filter(|handle| handle.distance(self.stage.stage_origin().eyes) < ARM)
            .map(|handle| {
                let point = origin + direction * (handle - origin).dot(direction);
                (point.distance(handle), point)
            });
        near.filter(|hit| hit.0 < NEAR).min_by(|a, b| a.0.total_cmp(&b.0)).map(|hit| hit.1)
    }

    /// Moves a climbing hand by as much as the mouse has moved, along the wall or else across the view.
    fn drag(&mut self, side: Side) -> Option<()> {
        let (origin, direction) = self.pointing?;
        let controller = self.controllers[side as usize].as_mut()?;
        let tracking_from_world = self.stage.world_from_tracking().inverse();
        let wall = self.stage.wall().map(|wall| wall.world_from_wall.rotation * Vec3::Z);
        let wall = wall.map(|out| tracking_from_world.transform_vector3(out).normalize());
        let out =
            wall.filter(|out| out.dot(controller.position - origin).abs() > 0.3).unwrap_or(Vec3::Z);
        let length = (controller.position - origin).dot(out) / direction.dot(out);
        let point = (0.0..4.0).contains(&length).then(|| origin + direction * length)?;
        controller.position += point - controller.dragged.replace(point).unwrap_or(point);
        Some(())
    }

    /// Lets go of the mouse's hand. It stays on its prop if it holds one, and is hidden otherwise.
    fn change_to(&mut self, side: Side) {
        let Some(left) = self.side.replace(side).filter(|&before| before != side) else { return };
        let holds = self.stage.hand(left).held().is_some();
        let controller = &mut self.controllers[left as usize];
        *controller = controller.filter(|_| holds).map(|controller| SimulatedController {
            is_latched: true,
            dragged: None,
            ..controller
        });
        // Hand over hand: the one that the mouse comes back to lets go, to reach for the next hold.
        if Side::ALL.iter().all(|&side| self.stage.player().is_climbing(side)) {
            self.controllers[side as usize] = None;
        }
        self.is_stale = true;
    }

    /// Moves the hand that the mouse has, and gives its input.
    fn drive(&mut self, side: Side, input: &InputState, pressing: bool, typing: bool) -> Input {
        let eyes = self.stage.stage_origin().eyes;
        let is_free = self.stage.hand(side).held().is_none();
        let target = self.pointing.map_or(eyes + Vec3::new(0.12, -0.55, -0.3), |ray| {
            self.beside_grip(ray).filter(|_| is_free).unwrap_or_else(|| self.reach(ray))
        });
        // The hand throws a teleport's arc, and must not hide where that lands.
        let target =
            if self.stage.player().arc().is_some() { eyes + move_keys::HIP } else { target };
        let climbs = self.stage.player().is_climbing(side);
        if climbs {
            self.drag(side);
        }
        // Stepping back lowers the hand too, so that it does not hide what it points at.
        let back = self.pointing.map_or(Vec3::ZERO, |ray| ray.1 + Vec3::Y * 0.2) * self.pulled;
        let controller = self.controllers[side as usize].get_or_insert(SimulatedController {
            position: target - back,
            yaw: 0.5,
            is_latched: false,
            dragged: None,
        });
        if !climbs {
            let share = 1.0 - (-input.stable_dt / 0.02).exp();
            controller.position = controller.position.lerp(target - back, share);
            controller.dragged = None;
        }

        let button = |button| pressing && input.pointer.button_down(button);
        let key = |key| !typing && input.key_down(key);
        controller.is_latched &= self.is_stale || !input.pointer.primary_released();
        self.is_stale &= input.pointer.primary_down();
        let grabs = controller.is_latched || (button(PointerButton::Primary) && !self.is_stale);
        let is_gentle = !is_free && !key(Key::S);
        let squeeze = f32::from(grabs) * if is_gentle { HOLDING } else { 1.0 };
        let trigger = button(PointerButton::Secondary) || key(Key::T);
        let controls =
            Controls::new(squeeze, trigger.into(), key(Key::Space) || key(Key::A) || key(Key::B));

        let aim = (target - controller.position).try_normalize().filter(|_| self.pulled > 0.05);
        let aim = aim.map(|along| {
            Rigid::new(controller.position, Quat::from_rotation_arc(Vec3::NEG_Z, along)).transform()
        });
        let held = controller.input(
            side,
            controls
                .with_buttons(key(Key::A), key(Key::B))
                .with_trigger_touch(trigger || key(Key::Y)),
        );
        // Only a free hand's aim follows the mouse, since a held prop turns with it.
        let held = if is_free { held.with_aim(aim) } else { with_touch_aim(held, side) };
        self.stage.set_game_value(side, key(Key::V).into());
        if !typing && input.key_pressed(Key::N) {
            self.stage.take_next_grip(side);
        }
        held
    }

    fn library_to_play(
        &mut self,
        cx: &EditorContext,
        whole: &Arc<CompiledLibrary>,
    ) -> Arc<CompiledLibrary> {
        let mut props = if cx.options.plays_selection && !cx.modes.is_in_review {
            cx.selected_props()
        } else {
            Vec::new()
        };
        props.retain(|&prop| whole.prop_model(prop).is_some());
        if props.is_empty() {
            return whole.clone();
        }
        self.selection_only.take_if(|[source, part]| {
            !Arc::ptr_eq(source, whole)
                || part.props.iter().map(|prop| prop.id).ne(props.iter().copied())
        });
        self.selection_only.get_or_insert_with(|| [whole.clone(), whole.with_only(&props).into()])
            [1]
        .clone()
    }

    /// Steps the stage by one frame of the mouse and keys.
    pub fn step(
        &mut self,
        cx: &EditorContext,
        link: &mut StageLink,
        response: &Response,
    ) -> (Scene, ViewProjection) {
        let projection = self.projection(response.rect, Mat4::IDENTITY);
        let side = cx.selection.side;
        let ctx = &response.ctx;
        if let Some(compiled) = cx.compiled() {
            let played = self.library_to_play(cx, compiled);
            self.stage.reload(&played, cx.selected_prop().map(|prop| prop.id));
        }
        self.change_to(side);
        let pressing = response.is_pointer_button_down_on();
        let hovered = response.hovered();
        let typing = ctx.text_edit_focused();
        let (seconds, driven) = ctx.input(|input| {
            if let Some(pointer) = input.pointer.latest_pos().filter(|_| hovered || pressing) {
                if let Some(controller) = &mut self.controllers[side as usize] {
                    controller.yaw += input.smooth_scroll_delta.y * 0.006;
                }
                self.pulled = (self.pulled - input.smooth_scroll_delta.x * 0.002).clamp(0.0, 0.7);
                self.pointing = Some(projection.ray(pointer));
            }
            (input.stable_dt.min(0.25), self.drive(side, input, pressing, typing))
        });
        let other = side.other();
        let left_behind = self.controllers[other as usize]
            .map(|controller| controller.input(other, Controls::new(HOLDING, 0.0, false)));
        let mut inputs = Side::ALL
            .map(|other| if other == side { driven } else { left_behind.unwrap_or_default() });
        let is_busy = typing || cx.dialog.is_some() || self.stage.steered().is_some();
        let sticks = if is_busy { Default::default() } else { ctx.input(move_keys::sticks) };
        if sticks[Side::Right as usize][1] > 0.0 {
            let ray = self.pointing.unwrap_or_else(|| projection.ray(response.rect.center()));
            move_keys::aim(&self.stage, ray, &mut inputs);
        }
        let scene = step_stage(cx, link, &mut self.stage, seconds, inputs, sticks);
        for free_side in
            Side::ALL.into_iter().filter(|&side| self.stage.hand(side).held().is_none())
        {
            if let Some(controller) = &mut self.controllers[free_side as usize] {
                controller.is_latched = false;
            }
        }
        (scene, self.projection(response.rect, self.stage.world_from_tracking()))
    }
}

fn with_touch_aim(input: Input, side: Side) -> Input {
    let grip = input.world_from_grip.and_then(Rigid::checked);
    input.with_aim(grip.map(|grip| (grip * ControllerKind::Touch.grip_from_aim(side)).transform()))
}

impl SimulatedController {
    /// A controller that is held ready points its −Z up and forwards.
    fn input(&self, side: Side, controls: Controls) -> Input {
        let yaw = if side == Side::Right { self.yaw } else { -self.yaw };
        let rotation = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(1.05);
        Input::new(Some(Rigid::new(self.position, rotation).transform()), Some(controls))
    }
}
