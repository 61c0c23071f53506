//! The player's place on the stage. Their hands are in tracking space, and all else is in the world.

use glam::{Mat4, Quat, Vec3};
use gripwright_locomotion::{
    Player, Readings, Settings,
    internal::{from_bytes, to_bytes},
    space::Point,
};
use gripwright_runtime::{Input, Side, Transform, internal::Rigid};
use gripwright_sync::{
    Frame, Sample,
    internal::{PlayerState, TakeEvent, scale_frame},
};

use super::Stage;
use crate::{StageOrigin, wall::StageTerrain};

#[derive(Clone)]
pub(super) struct PlayerBody {
    pub player: Player,
    /// Where the head was last tracked, in tracking space.
    head: Option<Rigid>,
    sticks: [[f32; 2]; 2],
    inputs: [Input; 2],
    /// A take's settings, which it keeps to whatever the library's are now.
    pinned: Option<Settings>,
    /// The keys of the props that a take begins with in its hands.
    pub wanted: [Option<u64>; 2],
}

impl PlayerBody {
    pub fn new() -> Self {
        Self {
            player: Player::new(Settings::default()),
            head: None,
            sticks: Default::default(),
            inputs: Default::default(),
            pinned: None,
            wanted: [None; 2],
        }
    }
}

impl Stage {
    /// Moves the player by a frame's input, and then their hands.
    pub(super) fn move_body(&mut self, sample: &Sample) {
        let is_steering = self.steered().is_some();
        let body = &mut self.body;
        body.head = sample.head.and_then(Rigid::checked).or(body.head);
        body.sticks = sample.sticks;
        body.inputs = sample.inputs;
        body.wanted = [None; 2];
        let mut readings = Readings::new(sample.seconds, sample.head, sample.inputs);
        // The sticks are the character's, and the player only climbs and falls.
        if is_steering {
            body.player.cancel_teleport();
        } else {
            readings.sticks = sample.sticks;
        }
        let terrain = StageTerrain(self.wall.as_ref());
        body.player.update_with_hands(&readings, &terrain, &mut self.hands, &mut self.props);
    }

    /// Puts the play space back at the world's origin.
    pub(super) fn return_to_start(&mut self) {
        let head = self.body.head.unwrap_or(self.stage_origin.world_from_origin());
        self.body.player = Player::new(Settings::default());
        let readings = Readings::new(0.0, Some(head.transform()), Default::default());
        self.body.player.update(&readings, &StageTerrain(None));
    }

    /// Sets the stage round the player again, and puts them back at the start. A carried prop stays in
    /// its hand. A climber lets go, or the hold would pull them to its new place.
    pub fn recentre(&mut self, stage_origin: StageOrigin) {
        for side in Side::ALL {
            if self.player().is_climbing(side) {
                self.release(side);
            }
        }
        // This is what a take's notes do, so a replay does the same.
        if stage_origin == self.stage_origin {
            self.lay_out();
        } else {
            self.stand_at(stage_origin);
        }
        self.body.player.set_play_space(Point::from_array([0.0; 3]), 0.0);
    }

    pub(super) fn take_settings(&mut self) {
        let mut settings = self.compiled.locomotion.settings;
        // People in a review share the props' places, and a take that names no scale had none.
        if self.remote.is_open || self.replay_state.is_pinned() {
            settings.scale = 1.0;
        }
        self.body.player.set_settings(self.body.pinned.unwrap_or(settings));
    }

    pub(super) fn player_state(&self) -> PlayerState {
        let player = &self.body.player;
        PlayerState {
            origin: player.origin().to_array(),
            yaw: player.yaw(),
            held: Side::ALL.map(|side| self.hands.held(side)),
            settings: to_bytes(player.settings()),
        }
    }

    pub(super) fn follow_player_state(&mut self, player_state: &PlayerState) {
        self.body.pinned = from_bytes(&player_state.settings).ok();
        self.body.wanted = player_state.held;
        self.lay_out();
        self.body.player.set_play_space(Point::from_array(player_state.origin), player_state.yaw);
    }

    /// For when something else takes the pointing hand's stick.
    pub fn cancel_teleport(&mut self) {
        if self.body.player.arc().is_some() {
            self.replay_state.events.push(TakeEvent::CancelTeleport);
        }
        self.body.player.cancel_teleport();
    }

    pub fn player(&self) -> &Player {
        &self.body.player
    }

    /// The point under the head, at the height of the feet.
    pub fn player_base(&self) -> Vec3 {
        self.player().base().to_array().into()
    }

    /// Takes the player's own hands into the world. It holds their scale.
    pub fn world_from_tracking(&self) -> Mat4 {
        Mat4::from_cols_array(&self.player().world_from_tracking().to_matrix())
    }

    /// A pose of tracking space in the world, less the player's scale.
    pub fn in_world(&self, pose: Rigid) -> Rigid {
        let rotation = Quat::from_rotation_y(self.player().yaw()) * pose.rotation;
        Rigid::new(self.world_from_tracking().transform_point3(pose.position), rotation)
    }

    /// Where the head was last tracked. Until it has been, it is at the stage origin.
    pub fn world_from_head(&self) -> Rigid {
        self.in_world(self.body.head.unwrap_or(self.stage_origin.world_from_origin()))
    }

    /// The player as others see them in the world, with a head in tracking space.
    pub fn frame(&self, head: Option<Transform>) -> Frame {
        let mut frame = Frame::capture(head, &self.hands);
        scale_frame(&mut frame, self.player().settings().scale);
        frame.moved(self.in_world(Rigid::IDENTITY).transform())
    }

    /// The thumbsticks in the last step, by `side as usize`.
    pub fn sticks(&self) -> [[f32; 2]; 2] {
        self.body.sticks
    }

    /// The hands' input in the last step, in tracking space.
    pub fn inputs(&self) -> [Input; 2] {
        self.body.inputs
    }
}
