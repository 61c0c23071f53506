//! Packets and takes.

use gripwright_sync::{Frame, JitterBuffer, Take};

use super::game::{FRAME, Game};

/// Each is a byte that says something of it, a byte for its length, and its body.
fn records(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let (&[kind, length], rest) = bytes.split_first_chunk()?;
        let body;
        (body, bytes) = rest.split_at(rest.len().min(length.into()));
        Some((kind, body))
    })
}

/// Each record is a packet, and the milliseconds since the one before.
pub fn frames(bytes: &[u8]) -> bool {
    let mut game = Game::usual();
    let mut buffer = JitterBuffer::new();
    let mut now = 0.0;
    let mut is_any_shown = false;
    for (milliseconds, packet) in records(bytes) {
        now += f64::from(milliseconds) / 1000.0;
        assert_eq!(buffer.push(now, packet).is_ok(), Frame::decode(packet).is_ok());
        if let Ok(frame) = Frame::decode(packet) {
            // A server may pass on what it has decoded.
            let mut again = Vec::new();
            frame.encode(now, &mut again);
            Frame::decode(&again).expect("a packet of our own");
            frame.show(FRAME, &mut game.hands, &mut game.props);
            game.assert_finite();
            is_any_shown = true;
        }
        buffer.sample(now).show(FRAME, &mut game.hands, &mut game.props);
        game.assert_finite();
    }
    is_any_shown
}

/// Each record is one of a take's, with its tag, and gets the right check. One with a tag of 0 is
/// put into the file as it is.
pub fn take(bytes: &[u8]) -> bool {
    let mut file = b"GRIPTAKE\x01\0\0\0".to_vec();
    for (tag, body) in records(bytes) {
        let length = body.len() as u8;
        let record = [&[tag, length | 0x80, length >> 7], body].concat();
        let checked = [&record, &crc32fast::hash(&record).to_le_bytes()[..2]].concat();
        file.extend(if tag == 0 { body } else { &checked });
    }
    let Ok(take) = Take::from_bytes(file) else { return false };
    assert!(take.unread_bytes() > 0 || !take.is_damaged());
    let mut game = Game::usual();
    let samples = Vec::from_iter(take.samples(0));
    assert_eq!(samples.len(), take.frames());
    assert!(take.samples(samples.len() / 2).eq(samples[samples.len() / 2..].iter().copied()));
    for (frame, sample) in samples.iter().enumerate() {
        take.place_props(frame, &mut game.props);
        game.hands.update(sample.seconds, &sample.inputs, &mut game.props);
        game.assert_finite();
    }
    !samples.is_empty()
}
