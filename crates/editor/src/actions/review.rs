//! Hosting and joining a review, and the clone.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::{Arc, Weak},
};

use gripwright_authoring::CompiledLibrary;
use gripwright_headset::HeadsetEvent;
use gripwright_render::Scene;
use gripwright_review::{
    LOOPBACK, LiveOptions, PORT, PeerInfo, Review, ReviewError, StageLink, Status,
};
use gripwright_runtime::{Input, Transform};
use gripwright_stage::{Stage, stage_scene};
use gripwright_sync::{Sample, internal::NetworkConditions};

use crate::Editor;

pub struct ReviewState {
    /// Whether the window is shown.
    pub is_open: bool,
    pub review: Option<Arc<Review>>,
    /// Where a host can be reached.
    pub addresses: Vec<SocketAddr>,
    /// Why the last review ended, or did not begin.
    pub failure: Option<ReviewError>,
    pub name: String,
    pub port: u16,
    pub is_public: bool,
    pub address: String,
    pub code: String,
    pub has_clone: bool,
    pub conditions: NetworkConditions,
    /// The desktop's. The headset has its own.
    pub stage_link: StageLink,
    /// The compiled library that the others were last told of.
    told: Weak<CompiledLibrary>,
}

impl Default for ReviewState {
    fn default() -> Self {
        Self {
            is_open: false,
            review: None,
            addresses: Vec::new(),
            failure: None,
            name: PeerInfo::usual_name(),
            port: PORT,
            is_public: false,
            address: String::new(),
            code: String::new(),
            has_clone: false,
            conditions: NetworkConditions { delay: 0.1, jitter: 0.04, loss: 0.1, doubling: 0.0 },
            stage_link: StageLink::default(),
            told: Weak::new(),
        }
    }
}

impl ReviewState {
    /// Whether something may move on the stage though the player does not.
    pub fn is_live(&self) -> bool {
        self.has_clone || self.review.is_some()
    }
}

impl Editor {
    /// The review that this editor is in.
    pub fn review(&self) -> Option<&Review> {
        self.review.review.as_deref()
    }

    pub(crate) fn live(&self) -> LiveOptions {
        LiveOptions {
            recorder: self.takes.recorder.as_ref().map(Arc::downgrade).unwrap_or_default(),
            review: self.review.review.as_ref().map(Arc::downgrade).unwrap_or_default(),
            clone: self.review.has_clone.then_some(self.review.conditions),
        }
    }

    pub(crate) fn begin_review(&mut self, hosts: bool) {
        let (Ok(compiled), own) = (&self.compiled, &mut self.review) else { return };
        let card = PeerInfo::new(&own.name, compiled.fingerprint());
        let review = if hosts {
            let ip = if own.is_public { Ipv4Addr::UNSPECIFIED.into() } else { LOOPBACK.ip() };
            Review::host(SocketAddr::new(ip, own.port), card)
        } else {
            let address = Some(own.address.clone()).filter(|typed| !typed.trim().is_empty());
            own.code
                .parse()
                .map(|code| Review::join(&address.unwrap_or(LOOPBACK.to_string()), code, card))
        };
        own.addresses = review.iter().flat_map(Review::addresses).collect();
        (own.failure, own.review) = (review.as_ref().err().cloned(), review.ok().map(Arc::new));
        if own.review.is_some() {
            self.show_stage();
        }
    }

    pub(crate) fn set_clone(&mut self, on: bool) {
        self.review.has_clone = on;
        if on {
            self.review.is_open = true;
            self.show_stage();
        }
    }

    /// The others and the clone are seen on the stage.
    fn show_stage(&mut self) {
        if self.headset.is_none() && !self.viewport.is_on_stage() {
            self.set_playing(true);
        }
    }

    /// Once a frame: passes on edits, news and what the headset is to do.
    pub(crate) fn update_live_options(&mut self) {
        self.watch_recording();
        if let Some(review) = self.review.review.clone() {
            if let Ok(compiled) = &self.compiled
                && !self.review.told.ptr_eq(&Arc::downgrade(compiled))
            {
                review.set_fingerprint(compiled.fingerprint());
                self.review.told = Arc::downgrade(compiled);
            }
            review.take_news().into_iter().for_each(|news| self.set_status(news));
            if let Status::Ended(error) = review.status() {
                let own = &mut self.review;
                (own.review, own.failure, own.is_open) = (None, Some(error), true);
            }
            self.ctx.request_repaint_after_secs(0.2);
        }
        self.headset.iter().for_each(|headset| headset.set_live_options(self.live()));
    }

    /// While the headset is on, that is the player, and the desktop's stage is left to itself.
    fn stage_link(&mut self) -> &mut StageLink {
        self.review.stage_link.live =
            if self.headset.is_some() { LiveOptions::default() } else { self.live() };
        &mut self.review.stage_link
    }

    /// One step of the desktop's stage. In the play space, the head is at its stage origin.
    pub(crate) fn step_stage(
        &mut self,
        stage: &mut Stage,
        seconds: f32,
        inputs: [Input; 2],
        sticks: [[f32; 2]; 2],
    ) -> Scene {
        let head = Some(stage.stage_origin().world_from_own().transform());
        let mut sample = Sample::new(seconds, head, inputs);
        sample.sticks = sticks;
        self.stage_link().record(stage, &sample);
        for event in stage.step(&sample) {
            self.handle_headset_event(HeadsetEvent::Stage(event));
        }
        self.share_stage(stage, seconds, head)
    }

    pub(crate) fn share_stage(
        &mut self,
        stage: &mut Stage,
        seconds: f32,
        head: Option<Transform>,
    ) -> Scene {
        for (name, event) in self.stage_link().share(stage, seconds, head) {
            self.handle_headset_event(gripwright_headset::HeadsetEvent::Peer(name, event));
        }
        let mut scene = stage_scene(stage);
        self.review.stage_link.add_to_scene(&mut scene);
        scene
    }
}
