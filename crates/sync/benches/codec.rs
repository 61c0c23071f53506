//! The figures in docs/dev/benchmarks.md: `cargo bench -p gripwright-sync`, with the corpus's
//! folder in `GRIPWRIGHT_CORPUS`.

#[path = "../tests/sync/corpus.rs"]
mod corpus;
#[allow(dead_code)]
#[path = "../../runtime/tests/play/fixture.rs"]
mod fixture;
#[allow(dead_code)]
#[path = "../tests/sync/motion.rs"]
mod motion;

use std::{f32::consts::FRAC_1_SQRT_2, hint::black_box, time::Instant};

use glam::{Quat, Vec3, Vec4};
use gripwright_runtime::{
    Finger, Side,
    internal::{BindOptions, HandPose, HandState, Rigid, hand_state},
};
use gripwright_sync::{Frame, Sample, Take, TakeWriter};
use motion::{DT, Player};

/// Nanoseconds an item, in the fastest of twenty passes.
fn time<T>(items: &[T], mut work: impl FnMut(&T)) -> f64 {
    let pass = |_| {
        let start = Instant::now();
        items.iter().for_each(&mut work);
        start.elapsed().as_secs_f64() * 1e9 / items.len() as f64
    };
    (0..20).map(pass).fold(f64::INFINITY, f64::min)
}

fn misses(sent: &[Vec3], shown: &[Vec3]) -> String {
    let all: Vec<f32> = sent.iter().zip(shown).map(|(a, b)| a.distance(*b) * 1000.0).collect();
    let mean = all.iter().sum::<f32>() / all.len() as f32;
    format!("{mean:.2} | {:.2}", all.into_iter().fold(0.0, f32::max))
}

/// The palm's position as three floats, then its rotation and the 15 that bend fingers: each as four
/// floats, or as its smallest three in `bits` each.
struct Baseline(Option<u32>);

impl Baseline {
    fn write(&self, state: &HandState, out: &mut Vec<u8>) {
        out.extend(state.world_from_palm.position.to_array().map(f32::to_le_bytes).as_flattened());
        let bends = Finger::ALL
            .into_iter()
            .flat_map(Finger::phalanges)
            .map(|joint| state.pose.rotation(joint));
        for rotation in bends.chain([state.world_from_palm.rotation]).map(Vec4::from) {
            let Some(bits) = self.0 else {
                out.extend(rotation.to_array().map(f32::to_le_bytes).as_flattened());
                continue;
            };
            let largest = rotation.abs().max_position();
            let shares = rotation * rotation[largest].signum() * FRAC_1_SQRT_2 + 0.5;
            let numbers = (1..4)
                .map(|step| (shares[(largest + step) % 4] * ((1 << bits) - 1) as f32).round());
            let word = numbers.fold(largest as u64, |word, number| word << bits | number as u64);
            out.extend(&word.to_le_bytes()[..(3 * bits + 2).div_ceil(8) as usize]);
        }
    }

    fn read(&self, bytes: &[u8]) -> (Rigid, HandPose) {
        let float = |bytes: &[u8], index: usize| f32::from_le_bytes(bytes.as_chunks().0[index]);
        let mut rotations = bytes[12..].chunks((bytes.len() - 12) / 16).map(|chunk| {
            let Some(bits) = self.0 else {
                return Quat::from_array([0, 1, 2, 3].map(|index| float(chunk, index)));
            };
            let word = chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            let largest = (word >> (3 * bits)) as usize;
            let limit = (1 << bits) - 1;
            let mut rotation = Vec4::ZERO;
            for step in 1..4 {
                let share = (word >> (bits * (3 - step as u32)) & limit) as f32 / limit as f32;
                rotation[(largest + step) % 4] = (share - 0.5) / FRAC_1_SQRT_2;
            }
            rotation[largest] = (1.0 - rotation.length_squared()).max(0.0).sqrt();
            Quat::from_vec4(rotation)
        });
        let mut pose = HandPose::default();
        for (joint, rotation) in
            Finger::ALL.into_iter().flat_map(Finger::phalanges).zip(&mut rotations)
        {
            pose.set_rotation(joint, rotation);
        }
        let position = Vec3::from([0, 1, 2].map(|index| float(bytes, index)));
        (Rigid::new(position, rotations.next().unwrap_or_default()), pose)
    }

    fn report(&self, name: &str, states: &[HandState]) {
        let rig = fixture::Model::plain(Side::Right).rig(BindOptions::default());
        let tips = |(palm, pose): (Rigid, HandPose)| {
            let joints = rig.anatomy().solve(&pose);
            Finger::ALL.map(|finger| {
                palm * joints.hand_from_palm().inverse() * joints[finger.tip()].position
            })
        };
        let packet = |state| {
            let mut packet = Vec::new();
            self.write(state, &mut packet);
            packet
        };
        let packets: Vec<_> = states.iter().map(packet).collect();
        let mut out = Vec::new();
        let sent: Vec<_> =
            states.iter().flat_map(|state| tips((state.world_from_palm, state.pose))).collect();
        let shown: Vec<_> = packets.iter().flat_map(|packet| tips(self.read(packet))).collect();
        let encode = time(states, |state| {
            out.clear();
            self.write(black_box(state), &mut out);
        });
        let decode = time(&packets, |packet| _ = black_box(self.read(packet)));
        println!(
            "| {name} | {} | {} | {encode:.0} | {decode:.0} |",
            packets[0].len(),
            misses(&sent, &shown)
        );
    }
}

/// Plays a head and the right hand. The head's own bytes and time are taken off.
fn report(name: &str, mut sender: Player, samples: &[Sample]) -> Vec<HandState> {
    let nobody = sender.hands.clone();
    let mut receiver = sender.clone();
    let mut frames = [vec![], vec![]];
    let mut states = vec![];
    let mut sent = vec![];
    let mut shown = vec![];
    let packet = |frame: &Frame| {
        let mut packet = Vec::new();
        frame.encode(0.0, &mut packet);
        packet
    };
    for sample in samples {
        sender.hands.update(DT, &[Default::default(), sample.inputs[1]], &mut sender.props);
        let frame = Frame::capture(sample.head, &sender.hands);
        Frame::decode(&packet(&frame)).expect("a packet").show(
            DT,
            &mut receiver.hands,
            &mut receiver.props,
        );
        frames[0].push(frame);
        frames[1].push(Frame::capture(sample.head, &nobody));
        states.extend(hand_state(sender.hands.hand(Side::Right)));
        sent.extend(sender.tips(Side::Right));
        shown.extend(receiver.tips(Side::Right));
    }
    assert_eq!(sender.hands.held(Side::Right).is_some(), !sender.props.is_empty());
    let [with, without] = frames.map(|frames| {
        let packets: Vec<_> = frames.iter().map(packet).collect();
        let mut out = Vec::new();
        let encode = time(&frames, |frame| {
            out.clear();
            black_box(frame).encode(0.0, &mut out);
        });
        let decode = time(&packets, |packet| _ = black_box(Frame::decode(packet)));
        [packets.concat().len() as f64 / packets.len() as f64, encode, decode]
    });
    let [bytes, encode, decode] = [0, 1, 2].map(|index| with[index] - without[index]);
    println!("| {name} | {bytes:.1} | {} | {encode:.0} | {decode:.0} |", misses(&sent, &shown));
    if sender.props.is_empty() {
        println!(
            "| (the clock and the head) | {:.1} | | | {:.0} | {:.0} |",
            without[0], without[1], without[2]
        );
    }
    states
}

fn take(samples: &[Sample]) {
    let record = |samples: &[Sample]| {
        let mut writer = TakeWriter::new(Vec::new()).expect("memory");
        for sample in samples {
            writer.write(sample).expect("memory");
        }
        writer.into_inner()
    };
    let bytes = record(samples);
    let count = samples.len() as f64;
    let write = time(&[samples], |samples| _ = black_box(record(samples))) / count;
    let open = time(&[&bytes], |bytes| _ = black_box(Take::from_bytes(bytes.to_vec()))) / count;
    let size = bytes.len() as f64 / count;
    let mut live = Player::plain(&motion::pack(false));
    let take = Take::from_bytes(bytes).expect("a take");
    let mut replayed = live.clone();
    let mut sent = Vec::new();
    let mut shown = Vec::new();
    for (own, read) in samples.iter().zip(take.samples(0)) {
        for (player, sample, tips) in
            [(&mut live, own, &mut sent), (&mut replayed, &read, &mut shown)]
        {
            player.hands.update(sample.seconds, &sample.inputs, &mut []);
            tips.extend(player.tips(Side::Right));
        }
    }
    println!("| {size:.1} | {} | {write:.0} | {open:.0} |", misses(&sent, &shown));
}

fn main() {
    let tracked = motion::tracked(&corpus::shapes(), 60.0);
    let controller = |seconds: u16, squeeze: f32| -> Vec<_> {
        let sample = |time| {
            Sample::new(DT, Some(motion::head(time).transform()), motion::controller(time, squeeze))
        };
        (0..seconds * 90).map(|step| sample(f32::from(step) * DT)).collect()
    };
    let free = Player { props: Vec::new(), ..Player::plain(&motion::pack(false)) };

    println!("| One hand | Bytes | Mean mm | Worst mm | Encode ns | Decode ns |");
    let states = report("Tracked", free.clone(), &tracked);
    Baseline(None).report("Raw floats", &states);
    Baseline(Some(10)).report("Smallest three, 32 bits", &states);
    Baseline(Some(7)).report("Smallest three, 24 bits", &states);
    report("On a controller", free, &controller(60, 0.3));
    for (name, has_surface) in
        [("Grabbing, then holding", false), ("The same along a handle", true)]
    {
        let mut player = Player::plain(&motion::pack(has_surface));
        player.lay_prop(0.0);
        report(name, player, &controller(10, 1.0));
    }
    println!("\n| A take's bytes a frame | Mean mm | Worst mm | Write ns | Open ns |");
    take(&tracked);
}
