//! Internal to Gripwright: one editor hosts a review, and others join it.
//!
//! renet's netcode encrypts and authenticates the packets. Every message is a whole state that is sent
//! again and again, so none needs to arrive. Each review has a thread of its own, which a busy or
//! hidden window does not hold up.

mod code;
mod error;
mod guest;
mod host;
mod message;
mod ownership;
mod room;
mod stage_link;
mod wire;

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

pub use code::Code;
pub use error::ReviewError;
use gripwright_sync::{Fingerprint, Frame};
pub use message::{Member, PeerInfo};
use room::Room;
pub use room::{ReviewEvent, Status, View};
pub use stage_link::{LiveOptions, StageLink};

/// The UDP port of an address that names none.
pub const PORT: u16 = 27460;
/// Where a host listens unless it is told otherwise: only this computer can reach it.
pub const LOOPBACK: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), PORT);
/// The most people in a review, with the host.
pub const MAX_MEMBERS: usize = 12;
/// How long the thread sleeps when there is nothing to read.
const IDLE_SLEEP: Duration = Duration::from_millis(2);

/// The room, and the clock that its times are on.
struct Shared {
    room: Mutex<Room>,
    start: Instant,
}

impl Shared {
    fn room(&self) -> MutexGuard<'_, Room> {
        self.room.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }
}

/// One person's part in a review. Dropping it leaves, and ends the review if it is the host's.
pub struct Review {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    hosted: Option<(SocketAddr, Code)>,
}

impl Review {
    /// Listens at `address`, with a new code.
    pub fn host(address: SocketAddr, peer_info: PeerInfo) -> Result<Self, ReviewError> {
        let code = Code::random();
        let (host, address) = host::Host::listen(address, code, peer_info.clone())
            .map_err(|error| ReviewError::Listen(address, error.to_string()))?;
        let shared = Self::share(&peer_info);
        host.publish(&mut shared.room());
        let thread = Self::spawn(&shared, move |shared| {
            host.run(shared);
            Ok(())
        });
        Ok(Self { shared, thread, hosted: Some((address, code)) })
    }

    /// Returns at once, and [`status`](Self::status) says how it goes. `address` is a name or a number,
    /// with or without a port.
    pub fn join(address: &str, code: Code, peer_info: PeerInfo) -> Self {
        let shared = Self::share(&peer_info);
        let address = address.trim().to_owned();
        let thread =
            Self::spawn(&shared, move |shared| guest::run(&address, code, &peer_info, shared));
        Self { shared, thread, hosted: None }
    }

    fn share(peer_info: &PeerInfo) -> Arc<Shared> {
        Arc::new(Shared {
            room: Mutex::new(Room::new(peer_info.fingerprint)),
            start: Instant::now(),
        })
    }

    fn spawn(
        shared: &Arc<Shared>,
        run: impl FnOnce(&Shared) -> Result<(), ReviewError> + Send + 'static,
    ) -> Option<JoinHandle<()>> {
        let thread_shared = shared.clone();
        let work =
            move || run(&thread_shared).unwrap_or_else(|error| thread_shared.room().end(error));
        let thread = thread::Builder::new().name("review".into()).spawn(work);
        thread.inspect_err(|error| shared.room().end(ReviewError::Network(error.to_string()))).ok()
    }

    /// Where a host listens, and its code.
    pub fn hosted(&self) -> Option<(SocketAddr, Code)> {
        self.hosted
    }

    /// The addresses that a host can read out.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        let Some((address, _)) = self.hosted else { return Vec::new() };
        if !address.ip().is_unspecified() {
            return vec![address];
        }
        let interfaces = if_addrs::get_if_addrs()
            .unwrap_or_default()
            .into_iter()
            .map(|interface| interface.ip());
        let interfaces =
            interfaces.filter(|ip| !ip.is_loopback() && ip.is_ipv4() == address.is_ipv4());
        interfaces.map(|ip| SocketAddr::new(ip, address.port())).collect()
    }

    pub fn status(&self) -> Status {
        self.shared.room().status.clone()
    }

    /// Everybody else.
    pub fn members(&self) -> Vec<Member> {
        self.shared.room().others.iter().map(|(member, _)| member.clone()).collect()
    }

    /// What has happened since the last call.
    pub fn take_events(&self) -> Vec<ReviewEvent> {
        self.shared.room().news.drain(..).collect()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.shared.room().fingerprint
    }

    /// Tells the others that this library has been edited.
    pub fn set_fingerprint(&self, fingerprint: Fingerprint) {
        self.shared.room().set_fingerprint(fingerprint);
    }

    /// Sends this person's frame, and gives the others' for this moment. Call it once a frame.
    pub fn exchange(&self, frame: &Frame) -> View {
        let mut room = self.shared.room();
        let now = self.shared.now();
        room.post(now, frame);
        room.view(now)
    }
}

impl Drop for Review {
    fn drop(&mut self) {
        let mut room = self.shared.room();
        room.is_leaving = true;
        // A thread that is still looking up a name is not waited for.
        let is_in = room.status != Status::Joining;
        drop(room);
        self.thread.take().filter(|_| is_in).map(JoinHandle::join);
    }
}

/// An address to listen at: `IP`, `IP:PORT`, or `PORT` on loopback.
pub fn listening_address(text: &str) -> Result<SocketAddr, ReviewError> {
    let text = text.trim();
    let with_port = |ip| SocketAddr::new(ip, PORT);
    let on_loopback = |port| SocketAddr::new(LOOPBACK.ip(), port);
    let address = text.parse().or_else(|_| text.parse().map(with_port)).ok();
    address.or(text.parse().ok().map(on_loopback)).ok_or_else(|| ReviewError::Address(text.into()))
}
