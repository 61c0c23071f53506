//! Hosting and joining a review, and the network loopback.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::{Arc, Weak},
};

use gripwright_authoring::CompiledLibrary;
use gripwright_review::{LOOPBACK, PORT, PeerInfo, Review, ReviewError, StageLink, Status};
use gripwright_sync::internal::NetworkConditions;

use crate::{action::Action, context::editor_context::EditorContext, review::action::ReviewAction};

pub struct ReviewState {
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
    pub has_loopback: bool,
    pub conditions: NetworkConditions,
    /// The desktop's. The headset has its own.
    pub stage_link: StageLink,
    /// The compiled library whose fingerprint was last sent to the others.
    announced: Weak<CompiledLibrary>,
}

impl Default for ReviewState {
    fn default() -> Self {
        Self {
            review: None,
            addresses: Vec::new(),
            failure: None,
            name: PeerInfo::usual_name(),
            port: PORT,
            is_public: false,
            address: String::new(),
            code: String::new(),
            has_loopback: false,
            conditions: NetworkConditions { delay: 0.1, jitter: 0.04, loss: 0.1, doubling: 0.0 },
            stage_link: StageLink::default(),
            announced: Weak::new(),
        }
    }
}

impl ReviewState {
    pub fn apply(&mut self, cx: &mut EditorContext, action: ReviewAction) {
        match action {
            ReviewAction::Host => self.begin(cx, true),
            ReviewAction::Join => self.begin(cx, false),
            ReviewAction::Leave => self.review = None,
            ReviewAction::Loopback(on) => {
                self.has_loopback = on;
                if on {
                    cx.options.shows_review = true;
                    show_stage(cx);
                }
            }
        }
    }

    fn begin(&mut self, cx: &EditorContext, hosts: bool) {
        let Some(compiled) = cx.compiled() else { return };
        let peer = PeerInfo::new(&self.name, compiled.fingerprint());
        let review = if hosts {
            let ip = if self.is_public { Ipv4Addr::UNSPECIFIED.into() } else { LOOPBACK.ip() };
            Review::host(SocketAddr::new(ip, self.port), peer)
        } else {
            let address = if self.address.trim().is_empty() {
                LOOPBACK.to_string()
            } else {
                self.address.clone()
            };
            self.code.parse().map(|code| Review::join(&address, code, peer))
        };
        self.addresses = review.iter().flat_map(Review::addresses).collect();
        self.failure = review.as_ref().err().cloned();
        self.review = review.ok().map(Arc::new);
        if self.review.is_some() {
            show_stage(cx);
        }
    }

    /// Once a frame: tells the others of edits, and the author of who has come or gone.
    pub fn update(&mut self, cx: &mut EditorContext) {
        let Some(review) = self.review.clone() else { return };
        if let Some(compiled) = cx.compiled()
            && !self.announced.ptr_eq(&Arc::downgrade(compiled))
        {
            review.set_fingerprint(compiled.fingerprint());
            self.announced = Arc::downgrade(compiled);
        }
        for event in review.take_events() {
            cx.set_status(event);
        }
        if let Status::Ended(error) = review.status() {
            self.review = None;
            self.failure = Some(error);
            cx.options.shows_review = true;
        }
        cx.egui.request_repaint_after_secs(0.2);
    }
}

/// The others and the loopback are seen on the stage.
fn show_stage(cx: &EditorContext) {
    if !cx.modes.has_headset && !cx.modes.is_on_stage() {
        cx.send(Action::Play(true));
    }
}
