//! What a replay needs to know beside the input.

use gripwright_runtime::{Id, Side, Transform, internal::Rigid};

use super::{Placement, PlayerState};

const PLAYER_STATE: u8 = b'p';
const SETTING: u8 = b's';
const PLACEMENT: u8 = b'o';
const CUE: u8 = b'c';

/// Something that was done to the editor's stage, or in a game, between two frames.
#[derive(Clone, Debug, PartialEq)]
pub enum TakeEvent {
    /// It was set, or set again.
    Set(StageSetup),
    /// The player was here when it was set.
    Stand(PlayerState),
    /// A game had a prop here.
    Place(Box<Placement>),
    /// The teleport that was being aimed was dropped.
    CancelTeleport,
    /// A grip was put in a hand.
    Take(Side, Id),
    /// A hand was made to let go.
    Release(Side),
    /// The value that the stage supplies in place of a game's was changed.
    Value(Side, f32),
    /// The controls were given to a character, or back to the player.
    Steer(Option<Id>),
    /// The furniture was set up, and the props with no grip were given their shapes.
    Physics,
}

impl TakeEvent {
    /// Gives the record's tag.
    pub(super) fn write(&self, out: &mut Vec<u8>) -> u8 {
        let (kind, side, number) = match *self {
            Self::Set(ref setting) => {
                setting.write(out);
                return SETTING;
            }
            Self::Stand(ref player_state) => {
                player_state.write(out);
                return PLAYER_STATE;
            }
            Self::Place(ref placement) => {
                placement.write(out);
                return PLACEMENT;
            }
            Self::Take(side, grip) => (0, side, grip.0),
            Self::Release(side) => (1, side, 0),
            Self::Value(side, value) => (2, side, value.to_bits()),
            Self::Steer(Some(character)) => (3, Side::Left, character.0),
            Self::Steer(None) => (4, Side::Left, 0),
            Self::CancelTeleport => (5, Side::Right, 0),
            Self::Physics => (6, Side::Left, 0),
        };
        out.extend([kind, side as u8].into_iter().chain(number.to_le_bytes()));
        CUE
    }

    /// `None` for a record that this version does not know.
    pub(super) fn read(tag: u8, body: &[u8]) -> Option<Self> {
        if tag == PLAYER_STATE {
            return PlayerState::read(body).map(Self::Stand);
        }
        if tag == PLACEMENT {
            return Placement::read(body).map(|placement| Self::Place(placement.into()));
        }
        if tag == SETTING {
            return StageSetup::read(body).map(Self::Set);
        }
        let (&[kind, side], mut rest) = body.split_first_chunk().filter(|_| tag == CUE)?;
        let side = *Side::ALL.get(usize::from(side))?;
        let number = word(&mut rest)?;
        match kind {
            0 => Some(Self::Take(side, Id(number))),
            1 => Some(Self::Release(side)),
            2 => Some(Self::Value(side, f32::from_bits(number))),
            3 => Some(Self::Steer(Some(Id(number)))),
            4 => Some(Self::Steer(None)),
            5 => Some(Self::CancelTeleport),
            6 => Some(Self::Physics),
            _ => None,
        }
    }
}

/// How the stage was set, in the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StageSetup {
    /// The eyes and the facing that the props were laid out from.
    pub stage_origin: Rigid,
    /// Each hand's interaction profile, or nothing.
    pub profiles: [String; 2],
    /// Each prop's id and name, and where its first grip floated.
    pub slots: Vec<(Id, String, Rigid)>,
    /// Where each of those props itself was, in the same order. It may be left out.
    pub homes: Vec<Rigid>,
}

impl StageSetup {
    fn write(&self, out: &mut Vec<u8>) {
        let place = |out: &mut Vec<u8>, place: Rigid| {
            let Transform { position, rotation } = place.transform();
            out.extend(position.into_iter().chain(rotation).flat_map(f32::to_le_bytes));
        };
        place(out, self.stage_origin);
        for profile in &self.profiles {
            write_text(out, profile);
        }
        out.extend((self.slots.len() as u32).to_le_bytes());
        for (id, name, slot) in &self.slots {
            out.extend(id.0.to_le_bytes());
            write_text(out, name);
            place(out, *slot);
        }
        for &home in &self.homes {
            place(out, home);
        }
    }

    /// Anything after the homes is left for later versions.
    fn read(mut body: &[u8]) -> Option<Self> {
        let input = &mut body;
        let stage_origin = place(input)?;
        let profiles = [text(input)?, text(input)?];
        let slots =
            (0..word(input)?).map(|_| Some((Id(word(input)?), text(input)?, place(input)?)));
        let slots: Vec<_> = slots.collect::<Option<_>>()?;
        let homes = slots.iter().map_while(|_| place(input)).collect();
        Some(Self { stage_origin, profiles, slots, homes })
    }
}

pub(super) fn write_text(out: &mut Vec<u8>, text: &str) {
    out.extend((text.len() as u32).to_le_bytes());
    out.extend(text.bytes());
}

pub(super) fn word(input: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(input.split_off(..4)?.try_into().ok()?))
}

pub(super) fn text(input: &mut &[u8]) -> Option<String> {
    let length = word(input)? as usize;
    String::from_utf8(input.split_off(..length)?.into()).ok()
}

fn place(input: &mut &[u8]) -> Option<Rigid> {
    let mut place = Transform::IDENTITY;
    for number in place.position.iter_mut().chain(&mut place.rotation) {
        *number = f32::from_bits(word(input)?);
    }
    Rigid::checked(place)
}
