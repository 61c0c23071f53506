//! The host's thread: it lets guests in, passes their frames on, and settles who has a prop.

use std::{
    io,
    net::{SocketAddr, UdpSocket},
    time::Duration,
};

use gripwright_runtime::Side;
use gripwright_sync::Frame;
use renetcode::{
    NETCODE_MAX_PAYLOAD_BYTES, NetcodeServer, ServerAuthentication, ServerConfig, ServerResult,
};

use crate::{
    Code, IDLE_SLEEP, MAX_MEMBERS, Member, PeerInfo, ReviewEvent, Shared,
    message::{Message, Refusal, Roster},
    ownership::PropOwnership,
    room::Room,
    wire::{self, HOST_NAME, PROTOCOL, RateLimiter},
};

const HOST: u32 = 0;
/// Seconds between repeats of the roster or a refusal, and for which a refusal is repeated.
const REPEAT_INTERVAL: f64 = 0.1;
const REFUSING: f64 = 2.0;
/// Frames are gathered for so many seconds, so that a guest gets one datagram for several.
const BATCH_INTERVAL: f64 = 0.005;
/// Messages a second from one guest. An honest one sends at most 140.
const MAX_MESSAGES_PER_SECOND: RateLimiter = RateLimiter::new(200.0);
/// Requests to join a second, from everybody. Each costs a decryption, whoever sends it.
const MAX_REQUESTS_PER_SECOND: RateLimiter = RateLimiter::new(2000.0);

struct Connection {
    /// netcode's id.
    client: u64,
    /// The member's id, or why and when they were refused.
    welcome: Result<u32, (Refusal, f64)>,
    allowance: RateLimiter,
    /// The number of their newest frame.
    newest: u32,
}

pub struct Host {
    socket: UdpSocket,
    server: NetcodeServer,
    requests: RateLimiter,
    state: HostState,
}

/// All but the transport.
struct HostState {
    peer_info: PeerInfo,
    connections: Vec<Connection>,
    roster: Roster,
    has_changed: bool,
    last_id: u32,
    ownership: PropOwnership,
    relay: Vec<(u32, Vec<u8>)>,
}

impl Host {
    pub fn listen(
        address: SocketAddr,
        code: Code,
        peer_info: PeerInfo,
    ) -> io::Result<(Self, SocketAddr)> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        let server = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            // The extra connections are for peers that are being sent a refusal.
            max_clients: MAX_MEMBERS + 4,
            protocol_id: PROTOCOL,
            public_addresses: vec![HOST_NAME],
            authentication: ServerAuthentication::Secure { private_key: code.key() },
        });
        let local_address = Member {
            id: HOST,
            seat: 0,
            name: peer_info.name.clone(),
            fingerprint: peer_info.fingerprint,
        };
        let state = HostState {
            peer_info,
            connections: Vec::new(),
            roster: Roster { members: vec![local_address], ..Roster::default() },
            has_changed: false,
            last_id: HOST,
            ownership: PropOwnership::default(),
            relay: Vec::new(),
        };
        let address = socket.local_addr()?;
        Ok((Self { socket, server, requests: MAX_REQUESTS_PER_SECOND, state }, address))
    }

    pub fn publish(&self, room: &mut Room) {
        room.take_roster(HOST, &self.state.roster);
    }

    pub fn run(mut self, shared: &Shared) {
        let [mut then, mut relayed, mut repeated] = [shared.now(); 3];
        while !shared.room().is_leaving {
            let now = shared.now();
            self.server.update(Duration::from_secs_f64(now - std::mem::replace(&mut then, now)));
            let is_busy = wire::drain(&self.socket, |from, datagram| {
                if wire::may_pass(datagram, &mut self.requests, now) {
                    self.state.receive(
                        self.server.process_packet(from, datagram),
                        &self.socket,
                        shared,
                    );
                }
            });
            for client in self.server.clients_id() {
                self.state.receive(self.server.update_client(client), &self.socket, shared);
            }
            self.state.receive_from_host(now, shared);
            if std::mem::take(&mut self.state.has_changed) || now - repeated > REPEAT_INTERVAL {
                self.announce(now, shared);
                repeated = now;
            }
            if now - relayed > BATCH_INTERVAL {
                self.relay();
                relayed = now;
            }
            if !is_busy {
                std::thread::sleep(IDLE_SLEEP);
            }
        }
        for client in self.server.clients_id() {
            self.state.receive(self.server.disconnect(client), &self.socket, shared);
        }
    }

    /// What cannot be sent now counts as lost.
    fn send(socket: &UdpSocket, server: &mut NetcodeServer, client: u64, message: &Message<'_>) {
        if let Ok((to, datagram)) = server.generate_payload_packet(client, &message.to_bytes()) {
            socket.send_to(datagram, to).ok();
        }
    }

    fn announce(&mut self, now: f64, shared: &Shared) {
        self.state.roster.number += 1;
        self.publish(&mut shared.room());
        let mut told = Vec::new();
        for connection in &self.state.connections {
            let message = match connection.welcome {
                Ok(id) => Message::Roster(id, self.state.roster.clone()),
                Err((refusal, since)) => {
                    told.extend((now - since > REFUSING).then_some(connection.client));
                    Message::Refusal(refusal, self.state.peer_info.version.clone())
                }
            };
            Self::send(&self.socket, &mut self.server, connection.client, &message);
        }
        for client in told {
            self.state.receive(self.server.disconnect(client), &self.socket, shared);
        }
    }

    fn relay(&mut self) {
        for connection in &self.state.connections {
            let Ok(id) = connection.welcome else { continue };
            let mut waiting = self.state.relay.iter().filter(|entry| entry.0 != id).peekable();
            while waiting.peek().is_some() {
                let mut packets = Vec::new();
                let mut room = NETCODE_MAX_PAYLOAD_BYTES - 100;
                while let Some((from, packet)) =
                    waiting.next_if(|packet| packets.is_empty() || packet.1.len() + 6 <= room)
                {
                    room = room.saturating_sub(packet.len() + 6);
                    packets.push((*from, &packet[..]));
                }
                Self::send(
                    &self.socket,
                    &mut self.server,
                    connection.client,
                    &Message::Relay(packets),
                );
            }
        }
        self.state.relay.clear();
    }
}

impl HostState {
    fn receive(&mut self, result: ServerResult<'_, '_>, socket: &UdpSocket, shared: &Shared) {
        match result {
            ServerResult::None => {}
            ServerResult::PacketToSend { addr, payload } => drop(socket.send_to(payload, addr)),
            ServerResult::ClientConnected { client_id, addr, user_data, payload } => {
                socket.send_to(payload, addr).ok();
                let welcome = self.admit(PeerInfo::read(&user_data[..]), shared);
                self.connections.push(Connection {
                    client: client_id,
                    welcome,
                    allowance: MAX_MESSAGES_PER_SECOND,
                    newest: 0,
                });
                self.has_changed = true;
            }
            ServerResult::ClientDisconnected { client_id, addr, payload } => {
                if let Some(bytes) = &payload {
                    (0..3).for_each(|_| drop(socket.send_to(bytes, addr)));
                }
                let gone =
                    self.connections.extract_if(.., |connection| connection.client == client_id);
                for id in gone.filter_map(|connection| connection.welcome.ok()) {
                    self.roster.members.retain(|member| member.id != id);
                    self.ownership.receive(shared.now(), id, [None; 2]);
                    self.has_changed = true;
                }
            }
            ServerResult::Payload { client_id, payload } => {
                self.receive_from_guest(client_id, payload, shared);
            }
        }
    }

    fn admit(
        &mut self,
        peer_info: Option<PeerInfo>,
        shared: &Shared,
    ) -> Result<u32, (Refusal, f64)> {
        let Some(PeerInfo { version, name, fingerprint }) = peer_info else {
            return Err((Refusal::Version, shared.now()));
        };
        let is_free = |seat: &usize| self.roster.members.iter().all(|member| member.seat != *seat);
        let (refusal, why) = if version != self.peer_info.version {
            (Refusal::Version, format!("they run Gripwright {version}"))
        } else if !fingerprint.is_compatible(self.roster.members[0].fingerprint) {
            (Refusal::Pack, "their library has other props or grips".into())
        } else if let Some(seat) = (0..MAX_MEMBERS).find(is_free) {
            self.last_id += 1;
            self.roster.members.push(Member { id: self.last_id, seat, name, fingerprint });
            return Ok(self.last_id);
        } else {
            (Refusal::Full, "the review is full".into())
        };
        shared.room().push_event(ReviewEvent::Refused(name, why));
        Err((refusal, shared.now()))
    }

    fn receive_from_guest(&mut self, client: u64, payload: &[u8], shared: &Shared) -> Option<()> {
        let now = shared.now();
        let connection =
            self.connections.iter_mut().find(|connection| connection.client == client)?;
        let id = connection.welcome.ok().filter(|_| connection.allowance.spend(now))?;
        match Message::read(payload)? {
            Message::Frame(number, packet) => {
                let frame = Frame::decode(packet).ok()?;
                if number > connection.newest {
                    connection.newest = number;
                    self.ownership.receive(now, id, Side::ALL.map(|side| frame.held(side)));
                }
                shared.room().take_packet(now, id, packet);
                self.relay.push((id, packet.into()));
            }
            Message::Fingerprint(fingerprint) => {
                self.roster.members.iter_mut().find(|member| member.id == id)?.fingerprint =
                    fingerprint;
            }
            _ => {}
        }
        Some(())
    }

    /// The host's own frames are settled as anybody's are.
    fn receive_from_host(&mut self, now: f64, shared: &Shared) {
        let mut room = shared.room();
        let packets = std::mem::take(&mut room.outbox);
        self.roster.members[0].fingerprint = room.fingerprint;
        drop(room);
        for packet in packets {
            if let Ok(frame) = Frame::decode(&packet) {
                self.ownership.receive(now, HOST, Side::ALL.map(|side| frame.held(side)));
                self.relay.push((HOST, packet));
            }
        }
        let owners = self.ownership.owners(now);
        self.has_changed |= owners != self.roster.owners;
        self.roster.owners = owners;
    }
}
