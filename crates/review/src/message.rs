//! What passes between a host and a guest, inside netcode's packets.

use gripwright_sync::Fingerprint;
use renetcode::NETCODE_USER_DATA_BYTES;

use crate::MAX_MEMBERS;

/// No frame is longer, however its fingers are bent.
pub const LONGEST_FRAME: usize = 800;
const LONGEST_TEXT: usize = 32;

/// A peer's name, version and fingerprint. Its layout and a refusal's never change, so that any two
/// versions can report a mismatch.
#[derive(Clone, Debug, PartialEq)]
pub struct PeerInfo {
    pub version: String,
    pub name: String,
    pub fingerprint: Fingerprint,
}

impl PeerInfo {
    /// With no name, the one that the person logged in with.
    pub fn new(name: &str, fingerprint: Fingerprint) -> Self {
        let given = [name.into(), Self::usual_name()].map(|name: String| sanitized(&name));
        let name = given.into_iter().find(|name| !name.is_empty()).unwrap_or("Guest".into());
        Self { version: env!("CARGO_PKG_VERSION").into(), name, fingerprint }
    }

    pub fn usual_name() -> String {
        std::env::var("USERNAME").or_else(|_| std::env::var("USER")).unwrap_or_default()
    }

    pub(crate) fn to_bytes(&self) -> [u8; NETCODE_USER_DATA_BYTES] {
        let mut out = Vec::new();
        write_text(&mut out, &self.version);
        write_text(&mut out, &self.name);
        out.extend(self.fingerprint.to_bits().to_le_bytes());
        std::array::from_fn(|index| out.get(index).copied().unwrap_or(0))
    }

    pub(crate) fn read(mut bytes: &[u8]) -> Option<Self> {
        let input = &mut bytes;
        Some(Self { version: text(input)?, name: text(input)?, fingerprint: fingerprint(input)? })
    }
}

/// Somebody in the review.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// It is not used again when they leave, though their seat is.
    pub id: u32,
    /// The host's is 0.
    pub seat: usize,
    pub name: String,
    pub fingerprint: Fingerprint,
}

/// The host's list of members, and of who owns which prop.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roster {
    /// A later one has a higher number.
    pub number: u32,
    pub members: Vec<Member>,
    /// A prop's key, and a member's id.
    pub owners: Vec<(u64, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Version,
    Pack,
    Full,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message<'a> {
    /// From the host, with its version.
    Refusal(Refusal, String),
    /// From the host, with the id of the guest that it goes to.
    Roster(u32, Roster),
    /// From the host: members' ids and packets.
    Relay(Vec<(u32, &'a [u8])>),
    /// From a guest: a packet and its number.
    Frame(u32, &'a [u8]),
    /// From a guest.
    Fingerprint(Fingerprint),
}

impl<'a> Message<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        match self {
            Self::Refusal(refusal, version) => {
                out.extend([0, *refusal as u8]);
                write_text(&mut out, version);
            }
            Self::Roster(you, Roster { number, members, owners }) => {
                out.extend([1, members.len() as u8, owners.len() as u8]);
                out.extend([you, number].into_iter().flat_map(|word| word.to_le_bytes()));
                for member in members {
                    out.extend(member.id.to_le_bytes());
                    out.push(member.seat as u8);
                    write_text(&mut out, &member.name);
                    out.extend(member.fingerprint.to_bits().to_le_bytes());
                }
                for (key, owner) in owners {
                    out.extend(key.to_le_bytes().into_iter().chain(owner.to_le_bytes()));
                }
            }
            Self::Relay(packets) => {
                out.push(2);
                for (id, packet) in packets {
                    out.extend(
                        id.to_le_bytes().into_iter().chain((packet.len() as u16).to_le_bytes()),
                    );
                    out.extend(*packet);
                }
            }
            Self::Frame(number, packet) => {
                out.push(3);
                out.extend(number.to_le_bytes().iter().chain(*packet));
            }
            Self::Fingerprint(fingerprint) => {
                out.push(4);
                out.extend(fingerprint.to_bits().to_le_bytes());
            }
        }
        out
    }

    pub fn read(mut bytes: &'a [u8]) -> Option<Self> {
        let input = &mut bytes;
        Some(match array(input)? {
            [0] => {
                let known = [Refusal::Version, Refusal::Pack, Refusal::Full];
                let refusal = known.get(usize::from(*input.split_off_first()?));
                Self::Refusal(refusal.copied().unwrap_or(Refusal::Version), text(input)?)
            }
            [1] => {
                let [members, owners] = array(input)?.map(usize::from);
                let you = word(input)?;
                let number = word(input)?;
                let members = (0..members).map(|_| member(input)).collect::<Option<Vec<_>>>()?;
                let owner = |_| Some((u64::from_le_bytes(array(input)?), word(input)?));
                let owners = (0..owners).map(owner).collect::<Option<_>>()?;
                (members.len() <= MAX_MEMBERS)
                    .then_some(Self::Roster(you, Roster { number, members, owners }))?
            }
            [2] => {
                let mut packets = Vec::new();
                while !input.is_empty() {
                    let id = word(input)?;
                    let length = u16::from_le_bytes(array(input)?);
                    packets.push((id, input.split_off(..usize::from(length))?));
                }
                Self::Relay(packets)
            }
            [3] => Self::Frame(word(input)?, (input.len() <= LONGEST_FRAME).then_some(*input)?),
            [4] => Self::Fingerprint(fingerprint(input)?),
            _ => return None,
        })
    }
}

/// Shortened, and without control characters.
fn sanitized(text: &str) -> String {
    let text: String = text.trim().chars().filter(|letter| !letter.is_control()).collect();
    text[..text.floor_char_boundary(LONGEST_TEXT)].into()
}

fn write_text(out: &mut Vec<u8>, text: &str) {
    let text = sanitized(text);
    out.push(text.len() as u8);
    out.extend(text.bytes());
}

fn array<const N: usize>(input: &mut &[u8]) -> Option<[u8; N]> {
    input.split_off(..N)?.try_into().ok()
}

fn word(input: &mut &[u8]) -> Option<u32> {
    array(input).map(u32::from_le_bytes)
}

fn text(input: &mut &[u8]) -> Option<String> {
    let length = usize::from(*input.split_off_first()?);
    Some(sanitized(&String::from_utf8_lossy(input.split_off(..length)?)))
}

fn fingerprint(input: &mut &[u8]) -> Option<Fingerprint> {
    Some(Fingerprint::from_bits(u64::from_le_bytes(array(input)?)))
}

fn member(input: &mut &[u8]) -> Option<Member> {
    let id = word(input)?;
    let [seat] = array(input)?;
    Some(Member { id, seat: seat.into(), name: text(input)?, fingerprint: fingerprint(input)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_comes_back_and_no_damage_to_one_panics() {
        let fingerprint = Fingerprint::from_bits(7);
        let member = Member { id: 9, seat: 2, name: "Åsa \"の\"".into(), fingerprint };
        let roster = Roster { number: 3, members: vec![member], owners: vec![(u64::MAX, 9)] };
        let random = &mut fastrand::Rng::with_seed(1);
        for message in [
            Message::Refusal(Refusal::Full, "1.2.3".into()),
            Message::Roster(9, roster),
            Message::Relay(vec![(1, b"one"), (2, b"")]),
            Message::Frame(5, b"frame"),
            Message::Fingerprint(fingerprint),
        ] {
            let bytes = message.to_bytes();
            assert_eq!(Message::read(&bytes), Some(message));
            for _ in 0..2000 {
                let mut damaged = bytes[..random.usize(1..=bytes.len())].to_vec();
                let place = random.usize(..damaged.len());
                damaged[place] = random.u8(..);
                Message::read(&damaged);
            }
        }
    }

    #[test]
    fn a_name_is_cut_between_letters_and_loses_its_control_codes() {
        let peer_info =
            PeerInfo::new(&format!("\x1b\n{}", "の".repeat(99)), Fingerprint::from_bits(1));
        assert_eq!(peer_info.name, "の".repeat(10));
        assert_eq!(PeerInfo::read(&peer_info.to_bytes()), Some(peer_info));
    }
}
