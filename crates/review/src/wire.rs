//! Datagrams in from a socket that anybody may write to.

use std::{
    io::ErrorKind,
    net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket},
};

use renetcode::NETCODE_MAX_PACKET_BYTES;

/// The same in every version, so that a guest of another one gets far enough to be told.
pub const PROTOCOL: u64 = u64::from_le_bytes(*b"GRIPSYNC");
/// netcode wants a request to name its host. A host cannot know the address by which a guest reaches
/// it, so both name this one, and nothing is sent to it.
pub const HOST_NAME: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 1);
/// Seconds of silence that end a connection.
pub const TIMEOUT: i32 = 5;
/// The most datagrams that are read before anything is sent, so that a flood starves nothing.
const MAX_DATAGRAMS_PER_TURN: usize = 512;
/// A request to join: its prefix, version, protocol, expiry, nonce and token.
const REQUEST_BYTES: usize = 1 + 13 + 8 + 8 + 24 + 1024;

/// Gives `take` each waiting datagram that could be netcode's. Says whether there may be more.
pub fn drain(socket: &UdpSocket, mut take: impl FnMut(SocketAddr, &mut [u8])) -> bool {
    let mut buffer = [0; NETCODE_MAX_PACKET_BYTES + 1];
    for _ in 0..MAX_DATAGRAMS_PER_TURN {
        match socket.recv_from(&mut buffer) {
            Ok((length, from)) if is_plausible(&buffer[..length]) => {
                take(from, &mut buffer[..length])
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
            // Windows reports an oversized datagram, and a peer's closed port, as errors.
            _ => {}
        }
    }
    true
}

/// renetcode 2.0 reads a packet's sequence number before it checks the packet. It panics if that is
/// said to be over eight bytes long, is near 2⁶⁴, or leaves no room for the tag.
fn is_plausible(datagram: &[u8]) -> bool {
    const TAG: usize = 16;
    let sequence = datagram.first().map_or(0, |prefix| usize::from(prefix >> 4));
    sequence < 8 && (1 + sequence + TAG..=NETCODE_MAX_PACKET_BYTES).contains(&datagram.len())
}

/// Whether a host should read a datagram. Only a request to join spends the allowance, and one of the
/// wrong length is dropped for nothing.
pub fn may_pass(datagram: &[u8], requests: &mut RateLimiter, now: f64) -> bool {
    // netcode reads the type from the low half of the first byte, and 0 is a request.
    let is_request = datagram.first().is_some_and(|prefix| prefix & 0xf == 0);
    !is_request || (datagram.len() == REQUEST_BYTES && requests.spend(now))
}

/// Lets so many things happen a second, and half as many at once.
#[derive(Clone, Copy, Debug)]
pub struct RateLimiter {
    rate: f64,
    /// The time at which all that has been let through is within the rate.
    paid: f64,
}

impl RateLimiter {
    pub const fn new(rate: f64) -> Self {
        Self { rate, paid: 0.0 }
    }

    pub fn spend(&mut self, now: f64) -> bool {
        let has_room = self.paid < now + 0.5;
        if has_room {
            self.paid = self.paid.max(now) + 1.0 / self.rate;
        }
        has_room
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_request_spends_the_allowance_and_nothing_else_does() {
        let mut requests = RateLimiter::new(4.0);
        let mut passes = |prefix, length| may_pass(&vec![prefix; length], &mut requests, 0.0);
        assert!(
            [18, REQUEST_BYTES - 1, REQUEST_BYTES + 1].iter().all(|&length| !passes(0, length))
        );
        let prefixes = [0x15, 0x10, 0x70, 0x20, 0x00, 0x15];
        let passed = prefixes.map(|prefix| passes(prefix, REQUEST_BYTES));
        assert_eq!(passed, [true, true, true, false, false, true]);
    }

    #[test]
    fn an_allowance_passes_its_rate_and_no_more() {
        let passed = |rate: u32| {
            let mut allowance = RateLimiter::new(200.0);
            (0..10 * rate)
                .filter(|&step| allowance.spend(f64::from(step) / f64::from(rate)))
                .count()
        };
        assert_eq!(passed(150), 1500);
        assert!((2000..=2101).contains(&passed(50_000)));
    }
}
