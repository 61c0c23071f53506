//! The jitter buffer, on seeded bad networks.

use glam::{Quat, Vec3};
use gripwright_runtime::{Event, Input, Side, internal::Rigid};
use gripwright_sync::{
    Frame, JitterBuffer,
    internal::{NetworkConditions, SimulatedLink},
};

use crate::{
    fixture::apart,
    motion::{self, DT, KEY, Player},
};

const BAD: NetworkConditions =
    NetworkConditions { delay: 0.1, jitter: 0.04, loss: 0.1, doubling: 0.05 };
/// The sender's clock is this far ahead, and wraps ten seconds in.
const AHEAD: f64 = 2097.152 * 3.0 - 10.0;

struct Simulation {
    sender: Player,
    receiver: Player,
    link: SimulatedLink,
    buffer: JitterBuffer,
    now: f64,
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let sender = Player::plain(&motion::pack(false));
        Self {
            receiver: sender.clone(),
            sender,
            link: SimulatedLink::new(seed),
            buffer: JitterBuffer::new(),
            now: 0.0,
        }
    }

    /// Gives the right hand's joints at both ends.
    fn step(&mut self, inputs: &[Input; 2], conditions: NetworkConditions) -> [[Vec3; 26]; 2] {
        self.now += f64::from(DT);
        self.sender.hands.update(DT, inputs, &mut self.sender.props);
        let mut packet = Vec::new();
        Frame::capture(None, &self.sender.hands).encode(self.now + AHEAD, &mut packet);
        self.link.send(self.now, &packet, conditions);
        for (_, packet) in self.link.receive(self.now) {
            self.buffer.push(self.now, &packet).expect("a packet");
        }
        self.buffer.sample(self.now).show(DT, &mut self.receiver.hands, &mut self.receiver.props);
        [&self.sender, &self.receiver].map(|player| player.joints(Side::Right))
    }
}

/// The farthest that any joint goes in one frame.
fn longest_step(path: &[[Vec3; 26]]) -> f32 {
    path.windows(2).map(|pair| apart(&pair[0], &pair[1])).fold(0.0, f32::max)
}

/// The most by which any joint's step differs from its step before.
fn worst_jerk(path: &[[Vec3; 26]]) -> f32 {
    let jerk = |frames: &[[Vec3; 26]], joint: usize| {
        (frames[0][joint] + frames[2][joint] - 2.0 * frames[1][joint]).length()
    };
    path.windows(3)
        .flat_map(|window| (0..26).map(move |joint| jerk(window, joint)))
        .fold(0.0, f32::max)
}

#[test]
fn no_joint_jumps_with_a_tenth_lost_and_100_ms_of_delay_give_or_take_40() {
    let samples = motion::tracked(&motion::own_shapes(), 20.0);
    for seed in 0..10 {
        let mut simulation = Simulation::new(seed);
        let mut sent = Vec::new();
        let mut shown = Vec::new();
        for sample in &samples {
            let [own, far] = simulation.step(&sample.inputs, BAD);
            sent.push(own);
            shown.extend(simulation.receiver.hands.hand(Side::Right).is_tracked().then_some(far));
        }
        // The sender's own hand appears quickly, so the first half second is judged by itself.
        assert!(longest_step(&shown) < 1.15 * longest_step(&sent));
        let [own, far] =
            [&sent, &shown].map(|path| [longest_step(&path[45..]), worst_jerk(&path[45..])]);
        println!("longest step and worst jerk: {own:?} m sent, {far:?} m shown");
        assert!(far[0] < 1.15 * own[0] && far[1] < 1.15 * own[1]);
        assert!(shown.len() > samples.len() - 14);
        // Standing still would be smooth too, so it must also follow, at most a quarter of a second late.
        let late = sent.len() - shown.len();
        for (index, far) in shown.iter().enumerate().skip(90) {
            let recent = &sent[index + late - 22..index + late];
            assert!(recent.iter().any(|hand| apart(hand, far) < 0.015), "{seed} {index}");
        }
    }
}

#[test]
fn a_release_arrives_once_though_its_packet_and_the_next_nine_are_lost() {
    for seed in 0..20 {
        let mut simulation = Simulation::new(seed);
        simulation.sender.lay_prop(1.0);
        simulation.receiver.lay_prop(1.0);
        let mut events = Vec::new();
        let mut paths = [Vec::new(), Vec::new()];
        for step in 0..360u16 {
            let inputs =
                motion::controller(f32::from(step) * DT, f32::from((90..270).contains(&step)));
            let loss = if (270..280).contains(&step) { 1.0 } else { BAD.loss };
            let joints = simulation.step(&inputs, NetworkConditions { loss, ..BAD });
            paths.iter_mut().zip(joints).for_each(|(path, joints)| path.push(joints));
            events.extend(simulation.receiver.hands.events().map(|event| (step, *event)));
        }
        assert!(
            matches!(
                events[..],
                [(_, Event::Grab { prop: KEY, .. }), (280..310, Event::Release { prop: KEY, .. })]
            ),
            "{events:?}"
        );
        assert!(longest_step(&paths[1][20..]) < 1.3 * longest_step(&paths[0]));
    }
}

#[test]
fn a_hand_coasts_through_an_outage_and_comes_back_without_a_jump() {
    let mut simulation = Simulation::new(1);
    let mut sent = Vec::new();
    let mut shown = Vec::new();
    for step in 0..400u16 {
        let loss = f64::from((200..227).contains(&step));
        let conditions = NetworkConditions { delay: 0.05, loss, ..NetworkConditions::default() };
        let [own, far] =
            simulation.step(&motion::controller(f32::from(step) * DT, 0.0), conditions);
        sent.push(own);
        shown.push(far);
    }
    let speed = |step: usize| shown[step][0].distance(shown[step - 1][0]);
    assert!(speed(208) > 0.4 * speed(203) && speed(230) < 0.05 * speed(203));
    // 300 ms of motion are made up, in steps of a fifth of that at most.
    assert!(longest_step(&shown[20..]) < 27.0 / 5.0 * longest_step(&sent));
    assert!(sent[385..].iter().any(|hand| apart(hand, &shown[399]) < 0.012));
}

#[test]
fn a_sender_that_vanishes_lets_go_and_one_whose_clock_leaps_is_found_again() {
    let mut simulation = Simulation::new(2);
    simulation.sender.lay_prop(0.0);
    let mut play = |loss: f64, leap: f64| {
        simulation.now += leap;
        for _ in 0..135 {
            simulation.step(&motion::controller(0.0, 1.0), NetworkConditions { loss, ..BAD });
        }
        let hands = &simulation.receiver.hands;
        (hands.held(Side::Right), hands.hand(Side::Right).is_tracked())
    };
    assert_eq!(play(0.0, 0.0), (Some(KEY), true));
    assert_eq!(play(1.0, 0.0), (None, false));
    assert_eq!(play(0.0, 500.0), (Some(KEY), true));

    let frame = Frame::capture(None, &simulation.sender.hands);
    let mut buffer = JitterBuffer::new();
    for now in (0..360).map(|step| f64::from(step) / 90.0) {
        let mut packet = Vec::new();
        frame.encode(if now < 1.0 { now + 77.0 } else { now }, &mut packet);
        buffer.push(now, &packet).unwrap();
    }
    assert_eq!(buffer.sample(4.0).held(Side::Right), Some(KEY));
}

#[test]
fn a_sender_at_15_hz_is_shown_smoothly_at_90() {
    let mut simulation = Simulation::new(3);
    let mut sent = Vec::new();
    let mut shown = Vec::new();
    for step in 0..900u16 {
        let conditions = NetworkConditions { loss: f64::from(step % 6 != 0), ..BAD };
        let [own, far] =
            simulation.step(&motion::controller(f32::from(step) * DT, 0.0), conditions);
        sent.push(own);
        shown.push(far);
    }
    assert!(longest_step(&shown[90..]) < 1.15 * longest_step(&sent));
    assert!(shown[90..].windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_teleport_or_a_snap_turn_is_shown_with_nothing_between_or_beyond() {
    let hands = Player::plain(&motion::pack(false)).hands;
    let teleport = Rigid::new(Vec3::X * 5.0, Quat::IDENTITY);
    let turn = Rigid::new(Vec3::ZERO, Quat::from_rotation_y(45f32.to_radians()));
    // The packets of these steps are lost, so playback coasts just before or just after the leap.
    for (after, lost) in
        [(teleport, 0..0), (teleport, 82..90), (teleport, 91..100), (turn, 0..0), (turn, 91..100)]
    {
        let mut buffer = JitterBuffer::new();
        let mut sides = Vec::new();
        for step in 0..180 {
            let now = f64::from(step) / 90.0;
            let mut packet = Vec::new();
            let head = if step < 90 { Rigid::IDENTITY } else { after };
            Frame::capture(Some(head.transform()), &hands).encode(now, &mut packet);
            if !lost.contains(&step) {
                buffer.push(now, &packet).unwrap();
            }
            let shown = Rigid::checked(buffer.sample(now).head().unwrap()).unwrap();
            let is_at = |rotation: &Rigid| (*rotation * Vec3::Z).distance(shown * Vec3::Z) < 0.005;
            sides.push([Rigid::IDENTITY, after].iter().position(is_at));
        }
        sides.dedup();
        assert_eq!(sides, [Some(0), Some(1)], "{after:?}, {lost:?}");
    }
}
