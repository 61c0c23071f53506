//! Recording and reading takes.

use std::io::{self, Write};

use fastrand::Rng;
use gripwright_runtime::{Controls, Id, Input, Side, Transform, internal::Rigid};
use gripwright_sync::{
    Sample, Take, TakeError, TakeWriter,
    internal::{Placement, StageSetup, TakeEvent},
};

use crate::{
    corpus,
    fixture::{self, apart},
    motion::{self, DT, Player, Shape},
};

fn record(samples: &[Sample]) -> Vec<u8> {
    let mut writer = TakeWriter::new(Vec::new()).expect("memory");
    for sample in samples {
        writer.write(sample).expect("memory");
    }
    writer.into_inner()
}

fn miss(sent: Option<Transform>, read: Option<Transform>) -> f32 {
    let [sent, read] =
        [sent, read].map(|transform| transform.and_then(Rigid::checked).expect("a place"));
    assert!((sent.rotation.conjugate() * read.rotation).xyz().length() < 0.004);
    sent.position.distance(read.position)
}

fn check_tracked_hands(shapes: &[Shape]) {
    let samples = motion::tracked(shapes, 20.0);
    let bytes = record(&samples);
    assert!(bytes.len() <= 200 * samples.len(), "{}", bytes.len() / samples.len());
    let take = Take::from_bytes(bytes).expect("a take");
    assert_eq!((take.frames(), take.unread_bytes()), (samples.len(), 0));
    assert!((take.seconds() - samples.len() as f64 / 90.0).abs() < 1e-3);

    let pack = motion::pack(false);
    let mut live = Player::plain(&pack);
    let mut replayed = Player::plain(&pack);
    for (sent, read) in samples.iter().zip(take.samples(0)) {
        assert!(miss(sent.head, read.head) < 0.00011);
        live.hands.update(DT, &sent.inputs, &mut []);
        replayed.hands.update(read.seconds, &read.inputs, &mut []);
        for side in Side::ALL {
            let [sent, read] =
                [sent, &read].map(|sample| sample.inputs[side as usize].joints.expect("joints"));
            assert!(
                sent.into_iter()
                    .zip(read)
                    .all(|(sent, read)| miss(Some(sent), Some(read)) < 0.00022)
            );
            assert!(apart(&live.tips(side), &replayed.tips(side)) < 0.001);
        }
    }
}

#[test]
fn a_head_and_two_tracked_hands_take_200_bytes_a_frame_and_replay_within_a_millimetre() {
    check_tracked_hands(&motion::own_shapes());
}

#[test]
#[ignore = "the corpus"]
fn so_do_the_corpus_hands() {
    check_tracked_hands(&corpus::shapes());
}

#[test]
fn controllers_buttons_and_sticks_come_back_and_what_is_not_finite_is_absent() {
    let random = &mut Rng::with_seed(2);
    let mut maybe = || random.bool().then(|| fixture::place(random).transform());
    let mut samples: Vec<_> = (0..600u16)
        .map(|step| {
            let value = f32::from(step % 65) / 64.0;
            let bit = |bit: u16| step >> bit & 1 == 1;
            let controls = Controls::new(value, 1.0 - value, bit(0)).with_buttons(bit(1), bit(2));
            let mut input = Input::new(maybe(), bit(3).then_some(controls)).with_aim(maybe());
            input.grab = bit(4).then_some(bit(5));
            let mut sample = Sample::new(value / 16.0, maybe(), [Input::default(), input]);
            sample.sticks = [[-value, value], [0.0; 2]];
            sample
        })
        .collect();
    let nowhere = Transform { position: [f32::NAN; 3], ..Transform::IDENTITY };
    let broken = Input::new(Some(nowhere), Some(Controls::new(f32::INFINITY, 0.0, true)));
    samples.push(Sample::new(f32::NAN, Some(nowhere), [broken, Input::tracked([nowhere; 26])]));
    let take = Take::from_bytes(record(&samples)).unwrap();
    for (sent, read) in samples.iter().zip(take.samples(0)).take(600) {
        let [own, back] = [sent, &read].map(|sample| sample.inputs[1]);
        assert_eq!((sent.sticks, own.controls, own.grab), (read.sticks, back.controls, back.grab));
        assert!((sent.seconds - read.seconds).abs() < 1e-6);
        for (sent, read) in [
            (sent.head, read.head),
            (own.world_from_grip, back.world_from_grip),
            (own.world_from_aim, back.world_from_aim),
        ] {
            assert!((sent, read) == (None, None) || miss(sent, read) < 0.00011);
        }
    }
    assert_eq!(take.samples(600).collect::<Vec<_>>(), [Sample::default()]);
}

#[test]
fn seeking_gives_the_same_frames_as_playing_through() {
    let take = Take::from_bytes(record(&motion::tracked(&motion::own_shapes(), 7.0))).unwrap();
    let all: Vec<_> = take.samples(0).collect();
    for first in (0..110).chain([600, all.len() - 1, all.len(), all.len() + 999]) {
        assert!(take.samples(first).take(60).eq(all.iter().skip(first).take(60).copied()));
    }
    assert_eq!([-1.0, 1.005, 99.0].map(|time| take.frames_until(time)), [0, 90, all.len()]);
}

#[test]
fn a_take_cut_or_damaged_anywhere_opens_up_to_its_last_whole_frame() {
    let samples = motion::tracked(&motion::own_shapes(), 0.12);
    let ends: Vec<_> = (1..=samples.len()).map(|count| record(&samples[..count]).len()).collect();
    let bytes = record(&samples);
    let all: Vec<_> = Take::from_bytes(bytes.clone()).unwrap().samples(0).collect();
    for cut in 12..bytes.len() {
        let whole = ends.partition_point(|&end| end <= cut);
        let mut flipped = bytes.clone();
        flipped[cut] ^= 1 << (cut % 8);
        // A power cut can leave a file its length, with zeros at the end.
        let zeroed = [&bytes[..cut], &[0; 300]].concat();
        for broken in [bytes[..cut].to_vec(), flipped, zeroed] {
            let is_refitted = broken.starts_with(&bytes[..ends[whole]]);
            let take = Take::from_bytes(broken).unwrap();
            assert!(take.samples(0).eq(all[..whole + usize::from(is_refitted)].iter().copied()));
        }
    }
    assert_eq!(Take::from_bytes(bytes[..ends[2] + 5].to_vec()).unwrap().unread_bytes(), 5);
    assert_eq!(Take::from_bytes(bytes[..11].to_vec()).unwrap_err(), TakeError::NotATake);
}

#[test]
fn a_later_version_may_add_records_and_says_when_they_cannot_be_skipped() {
    let with = |tag: u8| {
        let plain = record(&[Sample::default(); 2]);
        let added = [tag, 2, 7, 7];
        let check = (crc32fast::hash(&added) as u16).to_le_bytes();
        Take::from_bytes([&plain[..12], &added, &check, &plain[12..]].concat())
            .map(|take| take.frames())
    };
    assert_eq!((with(b'x'), with(b'X')), (Ok(2), Err(TakeError::Newer)));
    assert_eq!(Take::from_bytes(b"GRIPTAKE\x02\0\0\0".into()).unwrap_err(), TakeError::Newer);
}

#[test]
fn a_note_keeps_its_place_among_the_frames() {
    let slots = vec![(Id(7), "mug \"の\"".into(), Rigid::IDENTITY)];
    let setting = StageSetup {
        slots,
        homes: vec![Rigid::new(glam::Vec3::X, glam::Quat::IDENTITY)],
        profiles: ["/a".into(), String::new()],
        ..StageSetup::default()
    };
    let mut writer = TakeWriter::new(Vec::new()).unwrap();
    writer.write(&Sample::default()).unwrap();
    let cues = [
        TakeEvent::Take(Side::Left, Id(9)),
        TakeEvent::Release(Side::Right),
        TakeEvent::Value(Side::Right, 0.5),
    ];
    let notes: Vec<_> =
        cues.into_iter().chain([TakeEvent::Set(setting)]).map(|note| (1, note)).collect();
    for (_, note) in &notes {
        writer.write_note(note).unwrap();
    }
    writer.write(&Sample::default()).unwrap();
    let take = Take::from_bytes(writer.into_inner()).unwrap();
    assert_eq!((take.samples(0).count(), take.notes()), (2, &notes[..]));
}

#[test]
fn a_games_props_go_back_where_they_were_before_each_frame() {
    let pack = motion::pack(true);
    let at = |x| glam::Mat4::from_translation(glam::Vec3::X * x);
    let mut live = Player::plain(&pack);
    let mut replayed = Player::plain(&pack);
    let mut writer = TakeWriter::new(Vec::new()).unwrap();
    let scaled = at(2.0) * glam::Mat4::from_scale(glam::vec3(1.0, -2.0, 3.0));
    let mut seen = Vec::new();
    for place in [Some(at(1.0)), None, Some(scaled), Some(glam::Mat4::ZERO)] {
        if let Some(place) = place {
            live.props[0].set_world_from_prop(place.to_cols_array());
            writer.write_prop(&live.props[0]).unwrap();
        }
        writer.write(&Sample::default()).unwrap();
        seen.push((live.props[0].world_from_prop(), live.props[0].is_present()));
    }
    let take = Take::from_bytes(writer.into_inner()).unwrap();
    for (frame, seen) in seen.into_iter().enumerate() {
        take.place_props(frame, &mut replayed.props);
        assert_eq!((replayed.props[0].world_from_prop(), replayed.props[0].is_present()), seen);
    }
}

#[test]
fn a_prop_that_a_take_puts_at_no_finite_place_is_absent_and_stays_finite() {
    let mut player = Player::plain(&motion::pack(true));
    for index in 0..16 {
        let mut world_from_prop = glam::Mat4::IDENTITY.to_cols_array();
        world_from_prop[index] = f32::NAN;
        let placed =
            Placement { key: motion::KEY, id: Id(10), name: "mug".into(), world_from_prop };
        let mut writer = TakeWriter::new(Vec::new()).unwrap();
        writer.write_note(&TakeEvent::Place(placed.into())).unwrap();
        Take::from_bytes(writer.into_inner()).unwrap().place_props(0, &mut player.props);
        let prop = &player.props[0];
        assert!(
            !prop.is_present() && prop.world_from_prop().iter().all(|number| number.is_finite())
        );
    }
}

#[test]
fn after_one_failed_write_no_frame_follows_the_gap() {
    struct Flaky(usize);
    impl Write for Flaky {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += 1;
            if self.0 == 3 { Err(io::ErrorKind::StorageFull.into()) } else { Ok(bytes.len()) }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut writer = TakeWriter::new(Flaky(0)).unwrap();
    assert_eq!([(); 3].map(|()| writer.write(&Sample::default()).is_ok()), [true, false, false]);
}

#[test]
fn a_recording_ends_before_it_holds_more_notes_than_can_be_read() {
    let mut writer = TakeWriter::new(Vec::new()).unwrap();
    writer.write(&Sample::default()).unwrap();
    let error = (0..=1_000_000).find_map(|_| writer.write_note(&TakeEvent::CancelTeleport).err());
    assert_eq!(error.unwrap().kind(), io::ErrorKind::FileTooLarge);
    assert!(writer.write(&Sample::default()).is_err());
    let take = Take::from_bytes(writer.into_inner()).unwrap();
    assert!(take.samples(0).count() == 1 && !take.is_damaged());
}

#[test]
fn a_take_that_is_cut_anywhere_is_not_damaged_and_one_with_a_changed_byte_is() {
    let mut writer = TakeWriter::new(Vec::new()).unwrap();
    (0..30).for_each(|_| writer.write(&Sample::default()).unwrap());
    let bytes = writer.into_inner();
    let is_damaged = |bytes: &[u8]| Take::from_bytes(bytes.into()).unwrap().is_damaged();
    assert!((12..=bytes.len()).all(|end| !is_damaged(&bytes[..end])));
    for (at, bit) in (12..bytes.len() / 2).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << bit;
        assert!(is_damaged(&changed), "bit {bit} of byte {at}");
    }
}
