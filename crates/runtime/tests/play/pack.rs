//! A pack's bytes.

use fastrand::Rng;
use glam::{Mat4, Vec3};
use gripwright_runtime::{
    Easing, Finger, Hand, Id, Pack, PackError, Side, Transition,
    internal::{BindOptions, PACK_VERSION, PackData, pack_data},
};

use crate::fixture::*;

const HEADER: usize = 20;

/// A pack with something in every section.
fn full() -> PackData {
    let mut data = PackData {
        rigs: vec![Model::plain(Side::Right).listed(7, BindOptions::default())],
        ..data()
    };
    let grip = &mut data.props[0].grips[0];
    grip.fitted.push((Id(7), [None, grip.sides[1]]));
    grip.transition = Transition::new(0.35, Easing::Out);
    data.poses[4].sides[0].contacts[2] = Some(Vec3::new(0.5, -1.0, 0.25));
    data.poses[4].name = "ödd / 手".into();
    data.props.extend(crate::chaos::everything().props);
    data
}

/// Puts a fitting length and checksum into a changed file's header.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let step = |crc: u32, _| if crc & 1 == 1 { (crc >> 1) ^ 0xEDB8_8320 } else { crc >> 1 };
    let sum =
        !bytes[HEADER..].iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
    let length = (bytes.len() - HEADER) as u32;
    bytes[12..HEADER].copy_from_slice([length.to_le_bytes(), sum.to_le_bytes()].as_flattened());
    bytes
}

#[test]
fn a_pack_keeps_names_ids_transitions_rigs_and_contacts() {
    let written = full();
    let pack = load(&full());
    let grip = pack.grip("mug", "handle").unwrap();
    assert_eq!(
        (grip.id(), grip.prop_id(), grip.transition()),
        (GRIP, Id(10), Transition::new(0.35, Easing::Out))
    );
    assert_eq!(pack.pose_by_id(Id(5)).unwrap().name(), "ödd / 手");
    assert!(pack.grip("mug", "rim").is_none() && pack.pose("handle").is_none());

    let read = pack_data(&pack);
    assert_eq!((&read.rigs, read.input), (&written.rigs, written.input));
    assert_eq!(read.props[0].grips[0].fitted, [(Id(7), [None, read.props[0].grips[0].sides[1]])]);
    assert!(
        read.poses[4].sides[0].contacts[2].unwrap().abs_diff_eq(Vec3::new(0.5, -1.0, 0.25), 1e-4)
    );
    assert_eq!(read.poses[4].sides[1].contacts, [None; 5]);
    assert_eq!(read.props[1].parts, written.props[1].parts);
    for (read, written) in read.props[1].grips.iter().zip(&written.props[1].grips) {
        assert_eq!(
            (read.grab_settings, read.part, &read.surfaces[1]),
            (written.grab_settings, written.part, &written.surfaces[1])
        );
        assert!(
            read.layers
                .iter()
                .map(|layer| (layer.layer, layer.part))
                .eq(written.layers.iter().map(|layer| (layer.layer, layer.part)))
        );
    }
}

#[test]
fn fingertips_come_back_within_a_tenth_of_a_millimetre() {
    let rig = Model::plain(Side::Right).rig(BindOptions::default());
    let random = &mut Rng::with_seed(4);
    let written = PackData {
        poses: (0..1000).map(|id| free_pose(id, "", random_pose(random))).collect(),
        ..data()
    };
    let tips = |data: &PackData| -> Vec<Vec3> {
        let solved = data.poses.iter().map(|pose| rig.anatomy().solve(&pose.sides[0]));
        solved.flat_map(|joints| Finger::ALL.map(|finger| joints[finger.tip()].position)).collect()
    };
    let worst = apart(&tips(&written), &tips(pack_data(&load(&written))));
    println!("{} mm at most", worst * 1000.0);
    assert!(worst < TENTH_MM);
}

#[test]
fn a_pose_or_one_side_of_a_grip_takes_under_256_bytes() {
    let mut pose = curled([30.0; 5]);
    let empty = data().to_bytes().len();
    let mut data = data();
    data.poses.push(free_pose(9, "thumbs up", pose));
    let with_pose = data.to_bytes().len();
    let mut grip = data.props[0].grips[0].clone();
    pose.contacts[1..].fill(Some(Vec3::X));
    grip.sides = [None, Some(hold(pose, Default::default()))];
    data.props[0].grips.push(grip);
    let sizes = [with_pose - empty, data.to_bytes().len() - with_pose];
    println!("a pose, and a grip's side with four contacts: {sizes:?} bytes");
    assert!(sizes.iter().all(|&size| size < 256));
}

#[test]
fn a_pack_with_no_refitted_grips_has_no_section_for_them() {
    let has_section = |data: PackData| data.to_bytes().windows(4).any(|tag| tag == b"fits");
    assert_eq!([data(), full()].map(has_section), [false, true]);
}

#[test]
fn every_truncation_is_an_error() {
    let bytes = full().to_bytes();
    assert_eq!(Pack::from_bytes(&[]), Err(PackError::NotAPack));
    for length in 1..bytes.len() {
        assert_eq!(Pack::from_bytes(&bytes[..length]), Err(PackError::Truncated), "{length} bytes");
    }
    assert_eq!(Pack::from_bytes(&[&bytes[..], b"\n"].concat()), Err(PackError::Damaged));
}

#[test]
fn every_flipped_bit_is_an_error() {
    let mut bytes = full().to_bytes();
    for bit in 0..bytes.len() * 8 {
        bytes[bit / 8] ^= 1 << (bit % 8);
        let error = Pack::from_bytes(&bytes).unwrap_err();
        assert!(bit / 8 < 16 || error == PackError::Damaged, "bit {bit}: {error}");
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn a_newer_version_is_refused_by_its_number() {
    let mut bytes = full().to_bytes();
    bytes[8..12].copy_from_slice(&(PACK_VERSION + 1).to_le_bytes());
    assert_eq!(Pack::from_bytes(&bytes), Err(PackError::Newer { version: PACK_VERSION + 1 }));
}

#[test]
fn an_unknown_section_is_carried_if_it_is_optional_and_refused_if_not() {
    let bytes = full().to_bytes();
    let with = |tag: &[u8]| {
        Pack::from_bytes(&sealed(
            [&bytes[..HEADER], tag, &[3, 0, 0, 0, 1, 2, 3], &bytes[HEADER..]].concat(),
        ))
    };
    let noted = PackData { sections: vec![(*b"note", [1, 2, 3].into())], ..full() };
    assert_eq!(with(b"note"), Pack::from_bytes(&noted.to_bytes()));
    assert_eq!(with(b"NOTE"), Err(PackError::UnknownSection { tag: *b"NOTE" }));
}

#[test]
fn an_unknown_section_is_named_even_after_values_that_only_a_newer_runtime_reads() {
    let bytes = [&full().to_bytes()[..HEADER], b"PROP\x01\0\0\0?", b"MORE\0\0\0\0"].concat();
    assert_eq!(Pack::from_bytes(&sealed(bytes)), Err(PackError::UnknownSection { tag: *b"MORE" }));
}

#[test]
fn a_section_may_stand_only_once() {
    let bytes = full().to_bytes();
    for again in [&b"RIGS\x04\0\0\0\0\0\0\0"[..], b"note\0\0\0\0note\0\0\0\0"] {
        assert_eq!(Pack::from_bytes(&sealed([&bytes, again].concat())), Err(PackError::Malformed));
    }
}

#[test]
fn a_small_pack_that_would_fill_the_memory_is_refused() {
    // Ten zeros are a whole rig, with no name and no hands.
    let count = 700_000_u32;
    let header = &full().to_bytes()[..HEADER];
    let numbers = [4 + 10 * count, count].map(u32::to_le_bytes);
    let bytes = [header, b"RIGS", numbers.as_flattened(), &vec![0; 10 * count as usize]].concat();
    assert_eq!(Pack::from_bytes(&sealed(bytes)), Err(PackError::TooLarge));
}

#[test]
fn nonsense_under_a_matching_checksum_is_an_error_or_plays_finite_transforms() {
    let bytes = full().to_bytes();
    let skeleton = Model::plain(Side::Right).skeleton();
    let random = &mut Rng::with_seed(5);
    let mut played = 0;
    for round in 0..3000 {
        let mut bytes = bytes.clone();
        for _ in 0..3 {
            let index = random.usize(HEADER..bytes.len());
            bytes[index] = random.u8(..);
        }
        let Ok(pack) = Pack::from_bytes(&sealed(bytes)) else { continue };
        let Ok(mut hand) = Hand::bind(&pack, &skeleton, Side::Right) else { continue };
        for grip in pack.grips().filter(|grip| grip.centre(Side::Right).is_some()) {
            hand.grab(grip, Mat4::IDENTITY.to_cols_array()).unwrap();
            hand.update(0.1, &idle());
            assert!(
                prop(&hand).is_finite() && hand.world_from_model().iter().all(|x| x.is_finite()),
                "round {round}"
            );
            played += 1;
            let mut props: Vec<_> =
                gripwright_runtime::Prop::by_id(&pack, grip.prop_id(), 0).into_iter().collect();
            let mut hands = gripwright_runtime::Hands::new(&pack, [hand.clone(), hand.clone()]);
            hands.hand_mut(Side::Right).release();
            for squeeze in [0.0, 1.0, 1.0] {
                hands.update(
                    0.1,
                    &[crate::fixture::input(Default::default(), squeeze); 2],
                    &mut props,
                );
            }
            assert!(
                hands.hand(Side::Right).world_from_model().iter().all(|x| x.is_finite()),
                "round {round}"
            );
        }
    }
    assert!(played > 100);
}
