//! `--host` and `--join`.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use anyhow::{Result, bail};
use gripwright_authoring::CompiledLibrary;
use gripwright_review::{LOOPBACK, PeerInfo, Review, ReviewError, ReviewEvent, Status};
use serde_json::json;

use crate::{args, note, say};

/// The review that a command is in, if any.
pub struct ReviewSession {
    review: Option<Arc<Review>>,
    as_json: bool,
}

impl ReviewSession {
    /// Waits until the host has answered.
    pub fn enter(args: &args::Review, compiled: &CompiledLibrary, as_json: bool) -> Result<Self> {
        let peer_info =
            || PeerInfo::new(args.name.as_deref().unwrap_or(""), compiled.fingerprint());
        let review = match args.join.as_ref().zip(args.code) {
            Some((address, code)) => Review::join(address, code, peer_info()),
            None if args.host => Review::host(args.listen.unwrap_or(LOOPBACK), peer_info())?,
            None => return Ok(Self { review: None, as_json }),
        };
        if let Some((address, code)) = review.hosted() {
            let line = json!({ "event": "hosting", "address": address.to_string(), "code": code.to_string() });
            let places: Vec<_> = review.addresses().iter().map(ToString::to_string).collect();
            let text = format!("hosting at {}, with the code {code}", places.join(" and "));
            say(if as_json { line.to_string() } else { text });
            if address.ip().is_loopback() {
                note("only this computer can join: --listen 0.0.0.0 lets others in");
            }
        }
        loop {
            match review.status() {
                Status::Joining => std::thread::sleep(Duration::from_millis(10)),
                Status::Ended(error) => bail!(error),
                Status::Seated(_) => return Ok(Self { review: Some(Arc::new(review)), as_json }),
            }
        }
    }

    pub fn is_on(&self) -> bool {
        self.review.is_some()
    }

    pub fn link(&self) -> Weak<Review> {
        self.review.as_ref().map(Arc::downgrade).unwrap_or_default()
    }

    pub fn announce_edit(&self, compiled: &CompiledLibrary) {
        if let Some(review) = &self.review {
            review.set_fingerprint(compiled.fingerprint());
        }
    }

    /// Prints the review's events. Gives `false` once the host has ended the review.
    pub fn report(&self) -> Result<bool> {
        let Some(review) = &self.review else { return Ok(true) };
        for news in review.take_events() {
            let line = match &news {
                ReviewEvent::Joined(name) => json!({ "event": "joined", "peer": name }),
                ReviewEvent::Left(name) => json!({ "event": "left", "peer": name }),
                ReviewEvent::Differs(name) => json!({ "event": "differs", "peer": name }),
                ReviewEvent::Refused(name, why) => {
                    json!({ "event": "refused", "peer": name, "reason": why })
                }
            };
            say(if self.as_json { line.to_string() } else { news.to_string() });
        }
        match review.status() {
            Status::Ended(ReviewError::Closed) => note(ReviewError::Closed),
            Status::Ended(error) => bail!(error),
            _ => return Ok(true),
        }
        Ok(false)
    }
}
