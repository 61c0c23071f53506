//! A player's packets, on the world's own clock.

use gripwright_sync::{Fingerprint, Frame, JitterBuffer};

use crate::*;

impl GwWorld {
    pub fn write_packet(&mut self, player: u32, head: Option<GwPose>) -> Result<&[u8]> {
        let frame = Frame::capture(
            head.map(|head| self.inwards.transform(head)),
            &self.player(player)?.hands,
        );
        self.packet.clear();
        frame.encode(self.now, &mut self.packet);
        Ok(&self.packet)
    }

    /// From its first good packet on, the player is shown by its packets and not by its input.
    pub fn read_packet(&mut self, player: u32, packet: &[u8]) -> Result<()> {
        let now = self.now;
        let player = self.player_mut(player)?;
        let was_local = player.packets.is_none();
        let pushed = player.packets.get_or_insert_with(JitterBuffer::new).push(now, packet);
        player.packets.take_if(|_| was_local && pushed.is_err());
        pushed.map_err(|cause| Error::new(GW_BAD_DATA, cause))
    }

    pub fn head(&self, player: u32) -> Result<Option<GwPose>> {
        Ok(self.player(player)?.head.map(|head| self.outwards.pose(head)))
    }

    /// Players whose first numbers are the same understand each other's packets. The second is for all else.
    pub fn fingerprint(&self) -> Result<[u32; 2]> {
        let bits = Fingerprint::of(self.pack()?).to_bits();
        Ok([(bits >> 32) as u32, bits as u32])
    }
}
