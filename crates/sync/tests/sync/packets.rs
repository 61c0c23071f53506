//! The codec, on free hands.

use fastrand::Rng;
use glam::{Quat, Vec3};
use gripwright_runtime::{
    Finger, Input, Joint, Side, Transform, Transition,
    internal::{BindOptions, HandPose, Rigid},
};
use gripwright_sync::{Fingerprint, Frame, JitterBuffer, PacketError, Timestamp};

use crate::{
    corpus,
    fixture::{self, Build, Model, apart, vector},
    motion::{self, DT, Player, Shape},
};

pub fn packet(frame: &Frame) -> Vec<u8> {
    let mut packet = Vec::new();
    frame.encode(0.0, &mut packet);
    packet
}

/// Shows one player on another, and gives the packet's length.
pub fn send(head: Option<Transform>, from: &Player, to: &mut Player) -> usize {
    let packet = packet(&Frame::capture(head, &from.hands));
    Frame::decode(&packet).expect("a packet").show(DT, &mut to.hands, &mut to.props);
    packet.len()
}

fn check_tracked_hands(shapes: &[Shape]) {
    let pack = motion::pack(false);
    let mut sender = Player::plain(&pack);
    let mut receiver = Player::plain(&pack);
    let samples = motion::tracked(shapes, 30.0);
    let mut bytes = 0;
    for sample in &samples {
        let alone = packet(&Frame::capture(sample.head, &Player::plain(&pack).hands)).len();
        sender.hands.update(DT, &sample.inputs, &mut []);
        bytes += send(sample.head, &sender, &mut receiver) - alone;
        for side in Side::ALL {
            let miss = apart(&sender.tips(side), &receiver.tips(side));
            assert!(miss < 0.001, "{miss}");
        }
    }
    assert!(bytes <= 48 * 2 * samples.len(), "{}", bytes as f32 / 2.0 / samples.len() as f32);
}

#[test]
fn a_tracked_hand_takes_48_bytes_and_arrives_within_a_millimetre() {
    check_tracked_hands(&motion::own_shapes());
}

#[test]
#[ignore = "the corpus"]
fn so_do_the_corpus_hands() {
    check_tracked_hands(&corpus::shapes());
}

#[test]
fn a_pose_that_no_person_could_make_arrives_as_well_and_far_from_the_origin() {
    let random = &mut Rng::with_seed(3);
    for _ in 0..100 {
        let mut data = fixture::data();
        let mut pose = HandPose::default();
        for finger in Finger::ALL {
            pose.set_rotation(finger.joints()[0], Quat::from_scaled_axis(vector(random) * 0.2));
            for joint in finger.phalanges() {
                pose.set_rotation(joint, fixture::place(random).rotation);
            }
        }
        data.poses[4].sides = [pose; 2];
        let pack = fixture::load(&data);
        let mut sender = Player::plain(&pack);
        let mut receiver = Player::plain(&pack);
        let place = Rigid::new(vector(random) * 500.0, fixture::place(random).rotation);
        sender.hands.hand_mut(Side::Left).play(pack.pose("odd").unwrap(), Transition::INSTANT);
        sender.hands.update(DT, &[fixture::input(place, 0.0), Input::default()], &mut []);
        send(None, &sender, &mut receiver);
        assert!(apart(&sender.joints(Side::Left), &receiver.joints(Side::Left)) < 0.001);
        assert!(receiver.hands.hand(Side::Left).is_tracked());
        assert!(!receiver.hands.hand(Side::Right).is_tracked());
    }
}

pub fn long_thumbed(side: Side) -> Model {
    let reshape = |joint: Joint, point: Vec3| {
        point * if joint.finger() == Some(Finger::Thumb) { 1.3 } else { 1.12 }
    };
    Build { axes: Some(4), reshape, ..Build::of(side) }.model()
}

#[test]
fn a_pinch_closes_on_a_rig_of_other_proportions() {
    let pads = |model: Model, player: &Player| {
        let rig = model.rig(BindOptions::default());
        let hand = player.hands.hand(Side::Right);
        let [thumb, index] = [Finger::Thumb, Finger::Index].map(|finger| {
            let (_, radius) = rig.anatomy().pad(&rig.anatomy().rest(), finger).unwrap();
            let tip = Rigid::checked(hand.world_from_joint(finger.tip())).unwrap();
            (tip * (Vec3::Z * radius), radius)
        });
        thumb.0.distance(index.0) - thumb.1 - index.1
    };
    let mut data = fixture::data();
    let mut pinch = fixture::curled([20.0, 42.0, 10.0, 10.0, 10.0]);
    pinch.contacts[Finger::Index as usize] = Some(Vec3::new(0.3, 0.6, -0.74));
    data.poses[4].sides = [pinch; 2];
    let pack = fixture::load(&data);
    let mut sender = Player::plain(&pack);
    let mut receiver = Player::new(&pack, long_thumbed);
    sender.hands.hand_mut(Side::Right).play(pack.pose("odd").unwrap(), Transition::INSTANT);
    sender.hands.update(DT, &[fixture::idle(); 2], &mut []);
    send(None, &sender, &mut receiver);
    assert!(pads(Model::plain(Side::Right), &sender).abs() < 0.002);
    assert!(pads(long_thumbed(Side::Right), &receiver).abs() < 0.002);
}

#[test]
fn no_bytes_panic_or_put_a_joint_nowhere() {
    let pack = motion::pack(true);
    let random = &mut Rng::with_seed(9);
    let mut sender = Player::plain(&pack);
    let mut receiver = Player::plain(&pack);
    let mut buffer = JitterBuffer::new();
    let mut accepted = 0;
    sender.lay_prop(0.0);
    for step in 0..30_000 {
        let time = (step % 90) as f32 * DT;
        sender.hands.update(
            DT,
            &motion::controller(time, f32::from(time < 0.7)),
            &mut sender.props,
        );
        let mut bytes = Vec::new();
        let now = f64::from(step) / 90.0;
        Frame::capture(Some(motion::head(time).transform()), &sender.hands).encode(now, &mut bytes);
        assert!(Frame::decode(&bytes[..bytes.len() - 1]).is_err());
        assert!(Frame::decode(&[&bytes[..], &[0]].concat()).is_err());
        for _ in 0..random.usize(1..4) {
            let place = random.usize(..bytes.len());
            bytes[place] = random.u8(..);
        }
        accepted += usize::from(buffer.push(now, &bytes).is_ok());
        buffer.sample(now).show(DT, &mut receiver.hands, &mut receiver.props);
        assert!(receiver.joints(Side::Right).iter().all(|joint| joint.is_finite()));
        assert!(receiver.props[0].world_from_prop().iter().all(|number| number.is_finite()));
    }
    assert!((3000..27_000).contains(&accepted), "{accepted}");
}

#[test]
fn a_later_version_may_add_to_a_packet_and_says_when_its_layout_is_another() {
    // The layout's bit, 24 of the clock, three absent flags, and the bit for more.
    assert_eq!(packet(&Frame::default()), [0; 4]);
    assert_eq!(Frame::decode(&[0, 0, 0, 0xf0, 7, 7]), Ok(Frame::default()));
    assert_eq!(Frame::decode(&[0, 0, 0, 0, 7]), Err(PacketError::Malformed));
    assert_eq!(Frame::decode(&[1, 0, 0, 0]), Err(PacketError::Newer));
    assert_eq!(JitterBuffer::new().push(0.0, &[1]), Err(PacketError::Newer));
}

#[test]
fn timestamps_order_packets_across_the_clocks_wrap_and_can_be_passed_on() {
    let sent = |now: f64| {
        let mut packet = Vec::new();
        Frame::default().encode(now, &mut packet);
        Timestamp::of(&packet).unwrap()
    };
    let before = sent(2097.0);
    let after = sent(2097.25);
    assert!(after.seconds() < before.seconds());
    assert!((after.seconds_since(before) - 0.25).abs() < 1e-9);
    assert!((before.seconds_since(after) + 0.25).abs() < 1e-9);
    assert_eq!(sent(after.seconds()), after);
    assert_eq!(Timestamp::of(&[0; 3]), Err(PacketError::Malformed));
}

#[test]
fn sending_and_showing_allocate_nothing() {
    let pack = motion::pack(true);
    let mut sender = Player::plain(&pack);
    let mut receiver = Player::plain(&pack);
    let mut buffer = JitterBuffer::new();
    let mut bytes = Vec::with_capacity(256);
    sender.lay_prop(3.0);
    let mut play = |steps: std::ops::Range<u16>| {
        for time in steps.map(|step| f32::from(step) * DT) {
            let inputs = motion::controller(time, f32::from((3.0..4.0).contains(&time)));
            sender.hands.update(DT, &inputs, &mut sender.props);
            bytes.clear();
            Frame::capture(None, &sender.hands).encode(time.into(), &mut bytes);
            buffer.push(time.into(), &bytes).unwrap();
            buffer.sample(time.into()).show(DT, &mut receiver.hands, &mut receiver.props);
        }
    };
    play(0..180);
    assert_eq!(allocation_counter::measure(|| play(180..900)).count_total, 0);
}

#[test]
fn a_fingerprint_tells_another_pack_from_an_edited_one_and_ignores_rigs() {
    let of = |edit: fn(&mut gripwright_runtime::internal::PackData)| {
        let mut data = fixture::data();
        edit(&mut data);
        Fingerprint::from_bits(Fingerprint::of(&fixture::load(&data)).to_bits())
    };
    let plain = of(|_| ());
    assert_eq!(
        plain,
        of(|data| data.rigs.push(long_thumbed(Side::Left).listed(3, BindOptions::default())))
    );
    let edited = of(|data| data.props[0].grips[0].sides[0] = None);
    assert!(edited != plain && edited.is_compatible(plain));
    assert!(!of(|data| data.props[0].grips.clear()).is_compatible(plain));
}

#[test]
fn props_in_another_order_differ_and_stay_compatible() {
    use gripwright_runtime::{Id, internal::PropEntry};
    let mut data = fixture::data();
    data.props.push(PropEntry::new(Id(77), "plate", Vec::new()));
    let first = Fingerprint::of(&fixture::load(&data));
    data.props.reverse();
    let second = Fingerprint::of(&fixture::load(&data));
    assert!(first != second && first.is_compatible(second));
}
