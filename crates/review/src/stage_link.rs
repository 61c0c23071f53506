//! Connects a stage to recording, a review and the network loopback.
//!
//! The headset, the mouse and a take all go through here, so each of them can do all three.

use std::sync::{Arc, Weak};

use gripwright_model::draw::{Object, Scene};
use gripwright_runtime::{Transform, internal::Rigid};
use gripwright_stage::{Event, LoopbackPeer, Recorder, Stage, StageOrigin, head_model};
use gripwright_sync::{Frame, Sample, internal::NetworkConditions};

use crate::{Member, Review, Status};

/// What is wanted. Its owner keeps the recorder and the review alive, and ends them by dropping them.
#[derive(Clone, Default)]
pub struct LiveOptions {
    pub recorder: Weak<Recorder>,
    pub review: Weak<Review>,
    /// The simulated network of the loopback.
    pub loopback: Option<NetworkConditions>,
}

/// One stage's side of a [`LiveOptions`].
#[derive(Default)]
pub struct StageLink {
    pub live: LiveOptions,
    /// Where a player in a headset really stands. The stage is set round them so that they are at their
    /// seat. Anybody else keeps the stage as it is, and only their head is shown at the seat.
    standing: Option<StageOrigin>,
    seat: usize,
    /// Everybody whose hands are on the stage.
    members: Vec<Member>,
    heads: Vec<(usize, Rigid)>,
    loopback: Option<Box<LoopbackPeer>>,
}

impl StageLink {
    pub fn on_foot(stage_origin: StageOrigin) -> Self {
        Self { standing: Some(stage_origin), ..Self::default() }
    }

    /// Says whether the props have moved.
    pub fn take_seat(&mut self, stage: &mut Stage) -> bool {
        let seat = match self.live.review.upgrade().map(|review| review.status()) {
            Some(Status::Seated(seat)) => seat,
            _ => 0,
        };
        let has_changed = std::mem::replace(&mut self.seat, seat) != seat;
        let Some(standing) = self.standing.filter(|_| has_changed) else { return false };
        self.recentre(stage, standing);
        true
    }

    /// Sets the stage so that a player who really stands here is at their seat.
    pub fn recentre(&mut self, stage: &mut Stage, standing: StageOrigin) {
        self.standing = Some(standing);
        let world_from_shared =
            standing.world_from_origin() * StageOrigin::seat(self.seat).inverse();
        stage.recentre(StageOrigin::at(world_from_shared));
    }

    pub fn standing(&self) -> StageOrigin {
        self.standing.unwrap_or_default()
    }

    /// Call it before the stage takes its step with this sample.
    pub fn record(&self, stage: &Stage, sample: &Sample) {
        self.live.recorder.upgrade().inspect(|recorder| recorder.add(stage, sample));
    }

    /// Call it after the step. Gives what the others did, each with their name.
    pub fn share(
        &mut self,
        stage: &mut Stage,
        seconds: f32,
        head: Option<Transform>,
    ) -> Vec<(String, Event)> {
        match self.live.loopback {
            Some(conditions) => {
                self.loopback
                    .get_or_insert_with(|| Box::new(LoopbackPeer::new(stage)))
                    .step(seconds, stage, head, conditions);
            }
            None => self.loopback = None,
        }
        let review: Option<Arc<Review>> = self.live.review.upgrade();
        stage.set_open(review.is_some());

        // People share the space of the stage origin, wherever that is in their own room.
        let world_from_shared = stage.stage_origin().world_from_origin();
        let seat = StageOrigin::seat(if self.standing.is_some() { 0 } else { self.seat });
        let head = head.and_then(Rigid::checked).map(|head| {
            (world_from_shared * seat * world_from_shared.inverse() * head).transform()
        });
        let view = review.as_ref().map(|review| {
            review.exchange(&stage.frame(head).moved(world_from_shared.inverse().transform()))
        });
        let view = view.unwrap_or_default();
        if self.standing.is_none() {
            self.seat = view.seat.unwrap_or(0);
        }
        let moved = |(id, frame): (u32, Frame)| (id, frame.moved(world_from_shared.transform()));
        let frames: Vec<_> = view.frames.into_iter().map(moved).collect();
        let events = stage.show_remote_players(seconds, &frames, &view.owners);

        // Somebody who has just left still needs a name, for the release.
        let present = review.map(|review| review.members()).unwrap_or_default();
        let known: Vec<_> = present.into_iter().chain(self.members.drain(..)).collect();
        let member = |id: u32| known.iter().find(|member| member.id == id);
        self.members = frames.iter().filter_map(|frame| member(frame.0).cloned()).collect();
        let head =
            |(id, frame): &(u32, Frame)| Some((member(*id)?.seat, Rigid::checked(frame.head()?)?));
        self.heads = frames.iter().filter_map(head).collect();
        let named = |(id, event)| Some((member(id)?.name.clone(), event));
        events.into_iter().filter_map(named).collect()
    }

    /// The length of the loopback's packets.
    pub fn loopback_bytes(&self) -> Option<f32> {
        self.loopback.as_ref().map(|loopback| loopback.bytes)
    }

    /// Adds the others' heads, and the loopback's hands.
    pub fn add_to_scene(&self, scene: &mut Scene) {
        let clone = self.loopback.iter().filter_map(|loopback| Some((self.seat, loopback.head()?)));
        let heads =
            self.heads.iter().copied().chain(clone).map(|(seat, place)| head_model(seat, place));
        scene.objects.extend(
            heads
                .chain(self.loopback.iter().flat_map(|loopback| loopback.posed()))
                .map(Object::solid),
        );
    }
}
