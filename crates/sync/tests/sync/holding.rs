//! The codec, on hands that hold a prop.

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Event, Pack, Side, Transition,
    internal::{FingerMode, Rigid, Surface, SurfaceShape, pack_data},
};
use gripwright_sync::Frame;

use crate::{
    fixture::{self, GRIP, TENTH_MM, apart},
    motion::{self, DT, KEY, Player},
    packets::{long_thumbed, packet, send},
};

fn prop_points(player: &Player) -> [Vec3; 3] {
    let matrix = Mat4::from_cols_array(&player.props[0].world_from_prop());
    [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| matrix.transform_point3(axis * 0.1))
}

/// Grabs after half a second and holds for five. Gives the mean bytes of the hand while it holds.
fn hold(
    sender: &mut Player,
    receiver: &mut Player,
    mut each: impl FnMut(f32, &Player, &Player),
) -> f32 {
    for player in [&mut *sender, receiver] {
        player.lay_prop(0.5);
    }
    let nobody = sender.hands.clone();
    let mut bytes = 0;
    for time in (0..495u16).map(|step| f32::from(step) * DT) {
        sender.hands.update(
            DT,
            &motion::controller(time, f32::from(time > 0.495)),
            &mut sender.props,
        );
        let head = Some(motion::head(time).transform());
        let length = send(head, sender, receiver) - packet(&Frame::capture(head, &nobody)).len();
        assert_eq!(receiver.hands.held(Side::Right), (time > 0.495).then_some(KEY));
        bytes += if time > 0.495 { length } else { 0 };
        each(time, sender, receiver);
    }
    bytes as f32 / 450.0
}

fn with_form(form: SurfaceShape) -> Pack {
    let mut data = pack_data(&motion::pack(false)).clone();
    data.props[0].grips[0].surfaces[1] = Some(Surface { form, turn: [-90.0, 90.0], slides: true });
    fixture::load(&data)
}

#[test]
fn a_hand_that_holds_takes_20_bytes_and_brings_its_prop_and_trigger_on_any_surface() {
    let points = vec![Vec3::new(0.0, -0.2, 0.0), Vec3::new(0.05, 0.0, 0.03), Vec3::Y * 0.2];
    let size = glam::Vec2::new(0.1, 0.2);
    for pack in [
        motion::pack(false),
        motion::pack(true),
        with_form(SurfaceShape::Curve { points, closed: true }),
        with_form(SurfaceShape::Sphere { centre: Vec3::Y * 0.02, swing: 170.0 }),
        with_form(SurfaceShape::Axis { origin: Vec3::X * 0.03, direction: Vec3::Y }),
        with_form(SurfaceShape::Box { prop_from_box: Rigid::IDENTITY, size, margin: 0.0 }),
    ] {
        let mut sender = Player::plain(&pack);
        let mut receiver = Player::plain(&pack);
        let mut length = 0;
        hold(&mut sender, &mut receiver, |time, sender, receiver| {
            assert!(apart(&sender.tips(Side::Right), &receiver.tips(Side::Right)) < 0.001);
            if time > 1.2 {
                assert!(apart(&prop_points(sender), &prop_points(receiver)) < 0.001);
                let [sent, shown] =
                    [sender, receiver].map(|game| game.props[0].parts().next().unwrap().value);
                assert!((sent - shown).abs() < 0.003);
                length += packet(&Frame::capture(None, &sender.hands)).len() - 3;
            }
        });
        assert!(length <= 21 * 386, "{}", length as f32 / 386.0);
    }
    let pack = motion::pack(false);
    let bytes = hold(&mut Player::plain(&pack), &mut Player::plain(&pack), |_, _, _| ());
    assert!(bytes <= 20.0, "{bytes}");
}

#[test]
fn on_another_rig_it_sits_on_the_prop_exactly_as_that_rig_would_itself() {
    let pack = motion::pack(false);
    let mut sender = Player::plain(&pack);
    let mut receiver = Player::new(&pack, long_thumbed);
    let mut local = receiver.clone();
    let mut before = None::<[[Vec3; 26]; 2]>;
    local.lay_prop(0.5);
    hold(&mut sender, &mut receiver, |time, sender, receiver| {
        local.hands.update(
            DT,
            &motion::controller(time, f32::from(time > 0.495)),
            &mut local.props,
        );
        if time > 1.2 {
            let [own, shown] = [&local, receiver]
                .map(|player| long_thumbed(Side::Right).on_prop(player.hands.hand(Side::Right)));
            let is_pulling = local.hands.hand(Side::Right).layers().any(|layer| layer.1 > 0.0);
            assert!(apart(&own, &shown) < if is_pulling { 3.0 } else { 0.1 } * TENTH_MM);
        }
        let now = [sender, receiver].map(|player| player.joints(Side::Right));
        if let Some(before) = before.replace(now) {
            assert!(
                apart(&before[1], &now[1]) < 1.3 * apart(&before[0], &now[0]) + 0.002,
                "{time}"
            );
        }
    });
}

#[test]
fn a_finger_that_the_grip_leaves_free_is_sent_as_it_moves() {
    let mut data = fixture::data();
    data.props[0].grips[0].grab_settings.finger_modes[1] = FingerMode::Free;
    data.poses[2].sides = [fixture::curled([0.0; 5]); 2];
    let pack = fixture::load(&data);
    hold(&mut Player::plain(&pack), &mut Player::plain(&pack), |time, sender, receiver| {
        assert!(
            time < 1.2 || apart(&sender.tips(Side::Right), &receiver.tips(Side::Right)) < 0.001
        );
    });
}

#[test]
fn a_second_hand_sits_on_the_first_ones_prop_and_a_fixed_prop_stays_put() {
    for is_fixed in [false, true] {
        let mut data = fixture::data();
        let grip = &mut data.props[0].grips[0];
        grip.sides[0].as_mut().unwrap().prop_from_palm.position.z += 0.3;
        let pack = fixture::load(&data);
        let mut sender = Player::plain(&pack);
        let mut receiver = Player::new(&pack, long_thumbed);
        let stretch = Mat4::from_scale(Vec3::new(1.0, 1.2, 1.0));
        for prop in [&mut sender.props[0], &mut receiver.props[0]] {
            prop.set_fixed(is_fixed);
            prop.set_world_from_prop(stretch.to_cols_array());
        }
        let inputs = [Vec3::Z * 0.3, Vec3::ZERO]
            .map(|at| fixture::input(Rigid::new(at, Quat::IDENTITY), 1.0));
        for side in [Side::Right, Side::Left] {
            let grip = pack.grip_by_id(GRIP).unwrap();
            sender.hands.grab(side, &sender.props[0], grip, Transition::default()).unwrap();
        }
        for _ in 0..180 {
            sender.hands.update(DT, &inputs, &mut sender.props);
            send(None, &sender, &mut receiver);
        }
        for side in Side::ALL {
            let model = long_thumbed(side);
            let hand = receiver.hands.hand(side);
            assert!(
                fixture::prop(hand)
                    .abs_diff_eq(Mat4::from_cols_array(&receiver.props[0].world_from_prop()), 1e-5)
            );
            let own = model.on_prop(&fixture::holding(&model, &pack, stretch));
            assert!(apart(&own, &model.on_prop(hand)) < TENTH_MM);
        }
        assert_eq!(receiver.props[0].world_from_prop() == stretch.to_cols_array(), is_fixed);
    }
}

#[test]
fn the_receiver_reports_the_throw_and_the_trigger_springs_back() {
    let pack = motion::pack(false);
    let mut sender = Player::plain(&pack);
    let mut receiver = Player::plain(&pack);
    hold(&mut sender, &mut receiver, |_, _, _| ());
    for time in (495..640u16).map(|step| f32::from(step) * DT) {
        sender.hands.update(
            DT,
            &motion::controller(time, f32::from(time < 7.095)),
            &mut sender.props,
        );
        send(None, &sender, &mut receiver);
    }
    let [thrown, seen] = [&sender, &receiver].map(|player| match player.hands.events().next() {
        Some(Event::Release { prop: KEY, grip: GRIP, throw: Some(throw), .. }) => {
            Vec3::from(throw.linear)
        }
        other => panic!("{other:?}"),
    });
    assert!(thrown.length() > 0.3 && thrown.distance(seen) < 0.05, "{thrown} {seen}");
    assert!(receiver.props[0].parts().all(|part| part.value > 0.9));
    (0..30).for_each(|_| _ = send(None, &sender, &mut receiver));
    assert!(receiver.props[0].parts().all(|part| part.value == 0.0));
}

#[test]
fn a_hand_whose_prop_is_missing_here_goes_on_empty() {
    let pack = motion::pack(false);
    let mut sender = Player::plain(&pack);
    let mut receiver = Player::plain(&pack);
    hold(&mut sender, &mut receiver, |_, _, _| ());
    receiver.props.clear();
    send(None, &sender, &mut receiver);
    assert!(matches!(receiver.hands.events().next(), Some(Event::Release { throw: None, .. })));
    assert!(apart(&sender.tips(Side::Right), &receiver.tips(Side::Right)) < 0.001);
}
