//! A pack, the props in a game's world, and its players.

mod hands;
mod network;
mod props;

use alloc::{string::String, vec::Vec};

use gripwright_runtime::{Event, Id, Pack, Prop, Side, internal::pack_data};
use hands::Player;

use crate::{axes::Conversion, *};

/// One game's hands and props. Use it from one thread at a time.
pub struct GwWorld {
    outwards: Conversion,
    inwards: Conversion,
    pack: Option<Pack>,
    props: Vec<Prop>,
    /// Where the game last had each of those.
    placed: Vec<[f32; 16]>,
    players: Vec<Option<Player>>,
    events: Vec<GwEvent>,
    /// The sum of all updates' seconds.
    now: f64,
    packet: Vec<u8>,
    pub(crate) last_error: String,
}

/// Gives how many there are, or fails if the buffer has no room for all.
pub(crate) fn fill<T>(buffer: &mut [T], items: impl Iterator<Item = T>) -> Result<usize> {
    let mut count = 0;
    for item in items {
        *buffer
            .get_mut(count)
            .ok_or_else(|| Error::new(GW_NO_ROOM, "the buffer is too small"))? = item;
        count += 1;
    }
    Ok(count)
}

fn parse(bytes: &[u8]) -> Result<Pack> {
    Pack::from_bytes(bytes).map_err(|cause| Error::new(GW_BAD_DATA, cause))
}

impl GwWorld {
    pub fn new(axes: u32, units_per_metre: f32) -> Option<Self> {
        let outwards = Conversion::to_engine(axes, units_per_metre)?;
        Some(Self {
            outwards,
            inwards: outwards.inverse(),
            pack: None,
            props: Vec::new(),
            placed: Vec::new(),
            players: Vec::new(),
            events: Vec::with_capacity(16),
            now: 0.0,
            packet: Vec::with_capacity(GW_MAX_PACKET),
            last_error: String::new(),
        })
    }

    pub fn load_pack(&mut self, bytes: &[u8]) -> Result<()> {
        let pack = parse(bytes)?;
        for player in self.players.iter_mut().flatten() {
            player.hands.reload(&pack);
        }
        self.pack = Some(pack);
        Ok(())
    }

    /// Where both have one rig, it is taken to be the same.
    pub fn add_pack(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(present) = &self.pack else { return self.load_pack(bytes) };
        let added = parse(bytes)?;
        let [present, added] = [present, &added].map(pack_data);
        let mut props: Vec<_> = added
            .props
            .iter()
            .filter(|prop| present.props.iter().all(|other| other.id != prop.id))
            .cloned()
            .collect();
        if props.is_empty() {
            return Ok(());
        }
        if let ([rig], [_]) = (&present.rigs[..], &added.rigs[..]) {
            for grip in props.iter_mut().flat_map(|prop| &mut prop.grips) {
                grip.fitted.iter_mut().for_each(|fitted| fitted.0 = rig.id);
                grip.layers
                    .iter_mut()
                    .flat_map(|layer| &mut layer.fitted)
                    .for_each(|fitted| fitted.0 = rig.id);
            }
        }
        let mut merged = present.clone();
        merged.props.extend(props);
        self.load_pack(&merged.to_bytes())
    }

    fn pack(&self) -> Result<&Pack> {
        self.pack.as_ref().ok_or_else(|| Error::new(GW_NO_PACK, "no pack has been loaded"))
    }

    /// `None` past the end of the list.
    pub fn name(&self, list: u32, owner: u32, index: u32) -> Result<Option<&str>> {
        let pack = self.pack()?;
        let place = index as usize;
        Ok(match list {
            GW_PROPS => pack.props().nth(place).map(|prop| prop.name),
            GW_RIGS => pack.rigs().nth(place).map(|rig| rig.name),
            GW_POSES => pack.poses().nth(place).map(|pose| pose.name()),
            GW_GRIPS => self.prop(owner)?.grips().nth(place).map(|grip| grip.name()),
            GW_PARTS => self.prop(owner)?.parts().nth(place).map(|part| part.node),
            GW_LAYERS => self.hand(owner)?.layers().nth(place).map(|layer| layer.0),
            GW_GRIP_BY_ID => pack.grip_by_id(Id(index)).map(|grip| grip.name()),
            _ => return Err(Error::bad("the list")),
        })
    }

    /// A hand that takes a loose prop takes it from any other player.
    pub fn update(&mut self, seconds: f32) {
        self.now += f64::from(gripwright_runtime::internal::usable_seconds(seconds));
        self.events.clear();
        for (placed, prop) in self.placed.iter_mut().zip(&self.props) {
            *placed = prop.world_from_prop();
        }
        for index in 0..self.players.len() {
            let Some(player) = &mut self.players[index] else { continue };
            player.update(self.now, seconds, &mut self.props);
            let first = self.events.len();
            self.events.extend(
                player
                    .hands
                    .events()
                    .filter_map(|event| converted(*event, index as u32, self.outwards)),
            );
            for event in self.events[first..].iter().filter(|event| event.kind == GW_GRAB) {
                let key = event.prop.into();
                if self.props.iter().any(|prop| prop.key() == key && !prop.is_fixed()) {
                    let others =
                        self.players.iter_mut().enumerate().filter(|(other, _)| *other != index);
                    others
                        .flat_map(|(_, other)| other)
                        .for_each(|other| _ = other.hands.take_away(key));
                }
            }
        }
    }

    pub fn events(&self) -> &[GwEvent] {
        &self.events
    }
}

fn converted(event: Event, player: u32, outwards: Conversion) -> Option<GwEvent> {
    let of = |kind, side: Side, prop: u64, id| GwEvent {
        kind,
        hand: 2 * player + side as u32,
        prop: prop as u32,
        id,
        ..GwEvent::default()
    };
    Some(match event {
        Event::Grab { side, prop, grip, .. } => of(GW_GRAB, side, prop, grip.0),
        Event::Release { side, prop, grip, throw: None, .. } => of(GW_RELEASE, side, prop, grip.0),
        Event::Release { side, prop, grip, throw: Some(throw), .. } => {
            GwEvent { velocity: outwards.velocity(throw), ..of(GW_THROW, side, prop, grip.0) }
        }
        Event::Detent { prop, part, detent, .. } => {
            GwEvent { detent, ..of(GW_DETENT, Side::Left, prop, part as u32) }
        }
        _ => return None,
    })
}
