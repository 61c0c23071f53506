//! The keys that move the player in Play. They stand in for the sticks, so a take records them too.

use egui::{InputState, Key};
use glam::Vec3;
use gripwright_locomotion::space::Point;
use gripwright_runtime::{Input, Side};
use gripwright_stage::Stage;

use crate::command::list::Command;

/// The commands whose keys move the player while they play.
pub const SHADOWED: [Command; 3] = [Command::PoseTool, Command::TurnTool, Command::Frame];
/// From the eyes to where a teleport's arc starts, in metres.
pub const HIP: Vec3 = Vec3::new(0.15, -0.55, -0.2);
/// How far off a point above the horizon counts as.
const FAR: f32 = 1000.0;

/// The left and the right stick.
pub fn sticks(input: &InputState) -> [[f32; 2]; 2] {
    // A tap can be over within one frame.
    let held = |key| f32::from(input.key_down(key) || input.key_pressed(key));
    let walk =
        [held(Key::ArrowRight) - held(Key::ArrowLeft), held(Key::ArrowUp) - held(Key::ArrowDown)];
    let point = [held(Key::E) - held(Key::Q), held(Key::F)];
    if input.modifiers.any() { [walk, [0.0; 2]] } else { [walk, point] }
}

/// Aims the right hand's arc at the floor under the mouse, whose ray is in tracking space.
pub fn aim(stage: &Stage, ray: (Vec3, Vec3), inputs: &mut [Input; 2]) {
    let world_from_tracking = stage.world_from_tracking();
    let origin = world_from_tracking.transform_point3(ray.0);
    let along = world_from_tracking.transform_vector3(ray.1).normalize();
    let length = Some(-origin.y / along.y).filter(|length| (0.0..FAR).contains(length));
    let [from, target] = [stage.stage_origin().eyes + HIP, origin + along * length.unwrap_or(FAR)];
    let pose =
        stage.player().aim_for(Point::from_array(from.into()), Point::from_array(target.into()));
    inputs[Side::Right as usize].world_from_aim = Some(pose);
}

/// What the status line says while the player does one of these.
pub fn hint(stage: &Stage) -> Option<&'static str> {
    let player = stage.player();
    match player.arc().map(|arc| arc.landing()) {
        Some(Some(_)) => Some("Let go of F to teleport to the ring."),
        Some(None) => Some("There is nowhere to stand there. Point at the floor, or let go of F to stay."),
        None => Side::ALL.iter().any(|&side| player.is_climbing(side)).then_some(
            "Climbing: drag down to pull yourself up. L or R: hold on, and reach with the other hand. Let go to fall.",
        ),
    }
}
