//! The thread of somebody who joins.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket},
    time::Duration,
};

use renetcode::{
    ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient, generate_random_bytes,
};

use crate::{
    Code, IDLE_SLEEP, PORT, PeerInfo, ReviewError, Shared,
    message::{Message, Refusal},
    wire::{self, HOST_NAME, PROTOCOL, TIMEOUT},
};

/// Seconds between reports of the library's fingerprint.
const REPORT_INTERVAL: f64 = 0.25;
/// A request is good for as long as its code, so the two clocks need not agree.
const NO_EXPIRY: u64 = u32::MAX as u64;

fn failure(error: impl ToString) -> ReviewError {
    ReviewError::Network(error.to_string())
}

fn find(address: &str) -> Result<SocketAddr, ReviewError> {
    let found = address.to_socket_addrs().or_else(|_| (address, PORT).to_socket_addrs());
    let found = found.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| ReviewError::Address(address.into()))
}

/// A socket that receives only from the host, and is on loopback if the host is.
fn socket_to(host: SocketAddr) -> io::Result<UdpSocket> {
    let local_ip: IpAddr = match (host.is_ipv4(), host.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((local_ip, 0))?;
    socket.connect(host)?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

pub struct Guest {
    host: SocketAddr,
    pub socket: UdpSocket,
    pub client: NetcodeClient,
    /// The numbers of the last frame that was sent, and of the newest roster.
    frames: u32,
    roster: u32,
    reported: f64,
}

pub fn run(
    address: &str,
    code: Code,
    peer_info: &PeerInfo,
    shared: &Shared,
) -> Result<(), ReviewError> {
    let mut guest = Guest::new(find(address)?, code, peer_info)?;
    let mut then = shared.now();
    while !shared.room().is_leaving {
        let is_busy = guest.listen(peer_info, shared)?;
        let now = shared.now();
        guest.speak(now, now - std::mem::replace(&mut then, now), shared)?;
        if !is_busy {
            std::thread::sleep(IDLE_SLEEP);
        }
    }
    guest.leave();
    Ok(())
}

impl Guest {
    pub fn new(host: SocketAddr, code: Code, peer_info: &PeerInfo) -> Result<Self, ReviewError> {
        let id = u64::from_le_bytes(generate_random_bytes());
        let start = Duration::ZERO;
        let names = vec![HOST_NAME];
        let peer_info = peer_info.to_bytes();
        let key = code.key();
        let connect_token = ConnectToken::generate(
            start,
            PROTOCOL,
            NO_EXPIRY,
            id,
            TIMEOUT,
            names,
            Some(&peer_info),
            &key,
        )
        .map_err(failure)?;
        let client = NetcodeClient::new(start, ClientAuthentication::Secure { connect_token })
            .map_err(failure)?;
        let socket = socket_to(host).map_err(failure)?;
        Ok(Self { host, socket, client, frames: 0, roster: 0, reported: 0.0 })
    }

    fn listen(&mut self, peer_info: &PeerInfo, shared: &Shared) -> Result<bool, ReviewError> {
        let mut refused = None;
        let is_busy = wire::drain(&self.socket, |_, datagram| {
            match self.client.process_packet(datagram).and_then(Message::read) {
                Some(Message::Refusal(refusal, version)) => refused = Some((refusal, version)),
                Some(Message::Roster(you, roster)) if roster.number > self.roster => {
                    self.roster = roster.number;
                    shared.room().take_roster(you, &roster);
                }
                Some(Message::Relay(packets)) => {
                    let mut room = shared.room();
                    let now = shared.now();
                    for (id, packet) in packets {
                        room.take_packet(now, id, packet);
                    }
                }
                _ => {}
            }
        });
        let Some((refusal, host)) = refused else { return Ok(is_busy) };
        self.leave();
        Err(match refusal {
            Refusal::Version => ReviewError::Version { host, own: peer_info.version.clone() },
            Refusal::Pack => ReviewError::Pack,
            Refusal::Full => ReviewError::Full,
        })
    }

    fn speak(&mut self, now: f64, seconds: f64, shared: &Shared) -> Result<(), ReviewError> {
        if let Some((datagram, _)) = self.client.update(Duration::from_secs_f64(seconds)) {
            self.socket.send(datagram).ok();
        }
        if let Some(reason) = self.client.disconnect_reason() {
            return Err(match reason {
                DisconnectReason::ConnectionDenied => ReviewError::Full,
                DisconnectReason::DisconnectedByServer => ReviewError::Closed,
                DisconnectReason::ConnectionTimedOut => ReviewError::Lost,
                _ => ReviewError::NoAnswer(self.host),
            });
        }
        let mut room = shared.room();
        let packets = std::mem::take(&mut room.outbox);
        let fingerprint = room.fingerprint;
        drop(room);
        for packet in packets {
            self.frames = self.frames.wrapping_add(1);
            self.send(&Message::Frame(self.frames, &packet).to_bytes());
        }
        if now - self.reported > REPORT_INTERVAL {
            self.reported = now;
            self.send(&Message::Fingerprint(fingerprint).to_bytes());
        }
        Ok(())
    }

    /// What cannot be sent now counts as lost.
    pub fn send(&mut self, payload: &[u8]) {
        if let Ok((_, datagram)) = self.client.generate_payload_packet(payload) {
            self.socket.send(datagram).ok();
        }
    }

    fn leave(&mut self) {
        if let Ok((_, datagram)) = self.client.disconnect() {
            (0..3).for_each(|_| drop(self.socket.send(datagram)));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{thread::sleep, time::Instant};

    use gripwright_sync::{Fingerprint, Frame};

    use super::*;
    use crate::Review;

    /// Only the inside of this crate can send a host nonsense that is properly sealed.
    #[test]
    fn a_member_that_floods_its_host_with_nonsense_stops_nobody() {
        let peer_info = PeerInfo::new("one", Fingerprint::from_bits(1));
        let host = Review::host((Ipv4Addr::LOCALHOST, 0).into(), peer_info.clone()).unwrap();
        let (address, code) = host.hosted().unwrap();
        let mut rogue = Guest::new(address, code, &peer_info).unwrap();
        let deadline = Instant::now();
        let mut packet = Vec::new();
        Frame::default().encode(0.0, &mut packet);
        let random = &mut fastrand::Rng::with_seed(1);
        let mut other = None;
        while other.as_ref().is_none_or(|other: &Review| other.members().len() < 2) {
            assert!(deadline.elapsed().as_secs() < 60, "{:?}", other.map(|other| other.status()));
            wire::drain(&rogue.socket, |_, datagram| _ = rogue.client.process_packet(datagram));
            if let Some((datagram, _)) = rogue.client.update(IDLE_SLEEP) {
                rogue.socket.send(datagram).unwrap();
            }
            for kind in 0..24 {
                let mut payload = vec![kind % 6; random.usize(1..=1300 >> kind.min(7))];
                random.fill(&mut payload[1..]);
                rogue.send(&payload);
                rogue.send(&Message::Frame(random.u32(..), &packet).to_bytes());
            }
            if rogue.client.current_time() > IDLE_SLEEP * 100 && rogue.client.is_connected() {
                other.get_or_insert_with(|| {
                    Review::join(&address.to_string(), code, peer_info.clone())
                });
            }
            sleep(IDLE_SLEEP);
        }
        assert_eq!(host.members().len(), 2);
    }
}
