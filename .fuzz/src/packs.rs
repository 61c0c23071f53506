//! Packs, and the sections in them that other crates read.

use glam::{Quat, Vec3};
use gripwright_behavior::{Behaviors, Input as Pad, LookAt, PadControl, Player, Pointing};
use gripwright_runtime::{
    Controls, Input, Pack, Side, Transition,
    internal::{PACK_VERSION, PackData, Rigid},
};
use gripwright_sync::Fingerprint;

use super::{
    fixture,
    game::{FRAME, Game},
};

/// The bytes are a pack's body. They get a header with the right checksum, and every grip is played.
pub fn pack(body: &[u8]) -> bool {
    let header = [PACK_VERSION, body.len() as u32, crc32fast::hash(body)].map(u32::to_le_bytes);
    let file = [b"GRIPACK\0", header.as_flattened(), body].concat();
    let Ok(pack) = Pack::from_bytes(&file) else { return false };
    Fingerprint::of(&pack);
    let Some(mut game) = Game::new(&pack) else { return false };
    for pose in pack.poses().take(6) {
        game.hands.hand_mut(Side::Left).play(pose, Transition::INSTANT);
        game.hands.update(FRAME, &[fixture::idle(); 2], &mut game.props);
        game.assert_finite();
    }
    for grip in pack.grips().take(6) {
        let centres = Side::ALL.map(|side| Vec3::from(grip.centre(side).unwrap_or_default()));
        // The hands squeeze at the grip, pull their triggers, move apart and let go.
        for (step, squeeze) in [0.0, 1.0, 1.0, 1.0, 1.0, 0.0].into_iter().enumerate() {
            let share = step as f32 / 5.0;
            let inputs = [(centres[0], -share), (centres[1], share)].map(|(centre, way)| {
                let place = Rigid::new(centre + way * 0.1, Quat::from_rotation_x(way)).transform();
                let controls = Controls::new(squeeze, share, step > 2);
                Input::new(Some(place), Some(controls)).with_aim(Some(place))
            });
            if let Some(prop) =
                game.props.iter().find(|prop| step == 2 && prop.id() == grip.prop_id())
            {
                game.hands.grab(Side::Right, prop, grip, grip.transition()).ok();
            }
            game.hands.update(0.1, &inputs, &mut game.props);
            game.assert_finite();
        }
    }
    true
}

/// The bytes are the JSON of `bhvr`, that of `look`, and the clips' keys, with a zero between each two.
pub fn behaviors(bytes: &[u8]) -> bool {
    let mut pieces = bytes.splitn(3, |&byte| byte == 0);
    let [json, look, keys] = [(); 3].map(|()| pieces.next().unwrap_or_default());
    let version = 1_u32.to_le_bytes();
    let length = (json.len() as u32).to_le_bytes();
    let sections = vec![
        (*b"bhvr", [&version, &length, json, keys].concat().into()),
        (*b"look", [&version, look].concat().into()),
    ];
    let pack = fixture::load(&PackData { sections, ..fixture::data() });
    let Ok(behaviors) = Behaviors::from_pack(&pack) else { return false };
    let mut game = Game::usual();
    let mut pad = Pad::default();
    pad.set_pad(PadControl::LeftY, 1.0);
    pad.set_pad(PadControl::South, 1.0);
    let target = Some([0.3, 1.0, 2.0]);

    for behavior in behaviors.iter().take(3) {
        let hand = game.hands.hand_mut(Side::Right);
        let mut player = Player::on_hand(behavior, hand);
        (0..3).for_each(|_| player.step_hand(0.3, &pad, hand));
        game.assert_finite();
        for character in behaviors.characters().take(2) {
            let mut player = Player::on_character(behavior, character);
            let mut look = LookAt::from_pack(&pack, character).ok().flatten();
            for seconds in [FRAME, 0.3, 0.3, 0.3] {
                player.step(seconds, &pad);
                let mut bones = player.bones();
                if let Some(look) = &mut look {
                    let name = look.targets().next().unwrap_or_default().to_owned();
                    look.set_target(&name, target);
                    look.update(seconds, player.world_from_model(), bones);
                    bones = look.bones();
                }
                let numbers =
                    bones.iter().flat_map(|bone| bone.rotation.into_iter().chain(bone.translation));
                assert!(numbers.chain(player.world_from_model().position).all(f32::is_finite));
            }
        }
    }
    if let Ok(Some(mut pointing)) = Pointing::from_pack(&pack) {
        let name = pointing.targets().next().unwrap_or_default().to_owned();
        pointing.set_target(&name, target);
        game.hands.update(1.0, &[fixture::input(Rigid::IDENTITY, 1.0); 2], &mut []);
        pointing.update(0.3, game.hands.hand_mut(Side::Right));
        game.assert_finite();
    }
    true
}
