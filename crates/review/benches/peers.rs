//! A host and eight guests on loopback, each with two tracked hands at 90 Hz:
//! `cargo bench -p gripwright-review`. It fails if anybody drops out or the heap grows.

#[allow(dead_code)]
#[path = "../../runtime/tests/play/fixture.rs"]
mod fixture;
#[allow(dead_code)]
#[path = "../../sync/tests/sync/motion.rs"]
mod motion;

use std::{
    alloc::System,
    net::Ipv4Addr,
    time::{Duration, Instant},
};

use gripwright_review::{PeerInfo, Review};
use gripwright_runtime::Side;
use gripwright_sync::{Fingerprint, Frame};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const GUESTS: usize = 8;
const ROUNDS: u32 = 6;
const FRAMES_A_ROUND: u32 = 900;

fn kilobytes() -> usize {
    let stats = HEAP.stats();
    stats.bytes_allocated.saturating_sub(stats.bytes_deallocated) / 1000
}

fn main() {
    let pack = motion::pack(false);
    let mut player = motion::Player::plain(&pack);
    let peer_info = PeerInfo::new("", Fingerprint::of(&pack));
    let capture = |sample: gripwright_sync::Sample| {
        player.hands.update(sample.seconds, &sample.inputs, &mut []);
        Frame::capture(sample.head, &player.hands)
    };
    let frames: Vec<_> =
        motion::tracked(&motion::own_shapes(), 10.0).into_iter().map(capture).collect();

    let before = kilobytes();
    let mut all =
        vec![Review::host((Ipv4Addr::LOCALHOST, 0).into(), peer_info.clone()).expect("a port")];
    let (address, code) = all[0].hosted().expect("a host");
    all.extend((0..GUESTS).map(|_| Review::join(&address.to_string(), code, peer_info.clone())));

    println!("| Seconds | Hands shown | Heap of all nine, kB |");
    let start = Instant::now();
    let mut heaps = Vec::new();
    for round in 0..ROUNDS {
        let mut shown = 0;
        for step in round * FRAMES_A_ROUND..(round + 1) * FRAMES_A_ROUND {
            std::thread::sleep(
                (Duration::from_secs(1) * step / 90).saturating_sub(start.elapsed()),
            );
            for review in &all {
                let view = review.exchange(&frames[step as usize % frames.len()]);
                shown += view.frames.iter().filter(|far| far.1.palm(Side::Left).is_some()).count();
            }
        }
        let share = shown as f64 / (FRAMES_A_ROUND as usize * GUESTS * (GUESTS + 1)) as f64;
        heaps.push(kilobytes() - before);
        println!(
            "| {:.1} | {:.2}% | {} |",
            start.elapsed().as_secs_f32(),
            share * 100.0,
            kilobytes() - before
        );
        assert!(round == 0 || share == 1.0, "somebody dropped out");
    }
    assert!(heaps.iter().all(|&heap| heap < heaps[0] + heaps[0] / 20), "the heap grows");
}
