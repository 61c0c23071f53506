//! The player's hands, as somebody at the far end of a bad network would see them.

use glam::{Mat4, Quat, Vec3};
use gripwright_model::Posed;
use gripwright_runtime::{Input, Side, Transform, internal::Rigid};
use gripwright_sync::{
    JitterBuffer, Sample,
    internal::{NetworkConditions, SimulatedLink, TakeEvent},
};

use crate::Stage;

/// Metres from the player's eyes to the loopback peer's.
const DISTANCE: f32 = 1.5;

pub struct LoopbackPeer {
    /// The far end: a copy of the stage, with the player as its remote player.
    far: Stage,
    revision: u64,
    link: SimulatedLink,
    buffer: JitterBuffer,
    now: f64,
    head: Option<Transform>,
    /// The length of recent packets.
    pub bytes: f32,
}

impl LoopbackPeer {
    pub fn new(stage: &Stage) -> Self {
        Self {
            far: Stage::new(stage.compiled.clone(), stage.stage_origin()),
            revision: 0,
            link: SimulatedLink::new(1),
            buffer: JitterBuffer::new(),
            now: 0.0,
            head: None,
            bytes: 0.0,
        }
    }

    /// Sends what `stage` shows through the codec, the network and the jitter buffer.
    pub fn step(
        &mut self,
        seconds: f32,
        stage: &Stage,
        head: Option<Transform>,
        conditions: NetworkConditions,
    ) {
        self.far.reload(&stage.compiled, None);
        let notes = stage.notes_since(&mut self.revision);
        notes
            .iter()
            .filter(|note| matches!(note, TakeEvent::Set(_) | TakeEvent::Stand(_)))
            .for_each(|note| self.far.follow(note));

        self.now += f64::from(seconds.max(0.0));
        let mut packet = Vec::new();
        stage.frame(head).encode(self.now, &mut packet);
        self.bytes += (packet.len() as f32 - self.bytes) * 0.1;
        self.link.send(self.now, &packet, conditions);
        for (arrival, packet) in self.link.receive(self.now) {
            self.buffer.push(arrival, &packet).ok();
        }
        let frame = self.buffer.sample(self.now);
        self.head = frame.head();
        self.far.step(&Sample::new(seconds, None, [Input::default(); 2]));
        self.far.show_remote_players(seconds, &[(0, frame)], &[]);
    }

    /// The loopback peer stands in front of the player, and faces them.
    fn world_from_far(&self) -> Rigid {
        let world_from_origin = self.far.stage_origin().world_from_origin();
        world_from_origin
            * Rigid::new(Vec3::NEG_Z * DISTANCE, Quat::from_xyzw(0.0, 1.0, 0.0, 0.0))
            * world_from_origin.inverse()
    }

    pub fn head(&self) -> Option<Rigid> {
        Some(self.world_from_far() * Rigid::checked(self.head?)?)
    }

    /// Its hands, and the props that they hold.
    pub fn posed(&self) -> Vec<Posed> {
        let is_held = |key| {
            self.far
                .remote_players()
                .any(|(_, hands)| Side::ALL.iter().any(|&side| hands.held(side) == Some(key)))
        };
        let shown =
            self.far.props.iter().map(|prop| is_held(prop.key())).chain(std::iter::repeat(true));
        let world_from_far: Mat4 = self.world_from_far().matrix();
        let moved = |(mut posed, _): (Posed, bool)| {
            for node in &mut posed.world_from_node {
                *node = world_from_far * *node;
            }
            posed
        };
        self.far.posed().into_iter().zip(shown).filter(|entry| entry.1).map(moved).collect()
    }
}
