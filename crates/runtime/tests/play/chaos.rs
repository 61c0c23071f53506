//! Random play with every feature at once.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec2, Vec3};
use gripwright_runtime::{
    Controls, Event, Id, Input, Mass, Side, Tracking, Transform, Transition, Velocity,
    internal::{
        AimAxes, Curve, Driver, FingerMode, Follows, Mechanism, PackData, PartEntry, PartMotion,
        Rigid, Surface, SurfaceShape,
    },
};

use crate::{
    fixture::{apart, curled, place, vector},
    layers::data_with_layer,
    shapes::colliders,
    tracked::joints,
    world::*,
};

/// Metres a second that no fingertip or prop exceeds. A jump covers its way in no time, however short the step.
const FASTEST: f32 = 14.0;

pub fn everything() -> PackData {
    let mut data = data_with_layer(Driver::Trigger, Curve::default());
    let forms = [
        SurfaceShape::Line([Vec3::Y * 0.1, Vec3::Y * 0.25]),
        SurfaceShape::Curve {
            points: vec![Vec3::Y * -0.1, Vec3::new(0.1, -0.2, 0.0), Vec3::new(0.0, -0.2, 0.1)],
            closed: true,
        },
        SurfaceShape::Axis { origin: Vec3::Z * 0.1, direction: Vec3::X },
        SurfaceShape::Sphere { centre: Vec3::Z * -0.15, swing: 120.0 },
        SurfaceShape::Box { prop_from_box: Rigid::IDENTITY, size: Vec2::splat(0.3), margin: 0.02 },
    ];
    let centres = [Vec3::Y * 0.15, Vec3::Y * -0.1, Vec3::Z * 0.15, Vec3::Z * -0.15, Vec3::X * 0.15];
    for (index, (form, centre)) in forms.into_iter().zip(centres).enumerate() {
        let mut grip = grip_at(index as u32 + 2, centre);
        let surface = Surface { form, turn: [-100.0, 140.0], slides: index != 3 };
        grip.surfaces = [Some(surface.mirrored(Vec3::X, 0.0)), Some(surface)];
        grip.grab_settings.finger_modes =
            [0, 1, 2, 3, 4].map(|finger| FingerMode::ALL[(finger + index) % 4]);
        grip.grab_settings.tracking = Tracking::new([0.0, 0.5][index % 2], index == 2, index == 4);
        grip.grab_settings.supports = index == 2;
        grip.part = (index == 0).then_some(0);
        grip.partner = (index == 2).then_some(0);
        grip.aims = [AimAxes::new(centre, Vec3::ONE).filter(|_| index != 1); 2];
        data.props[0].grips.push(grip);
    }
    data.props[0].parts[0].by_hand = true;
    data
}

/// A hand that wanders at a human pace.
struct Player {
    palm: Rigid,
    heading: Rigid,
    controls: Controls,
    is_bare: bool,
    curl: f32,
}

impl Player {
    fn input(&mut self, side: Side, seconds: f32, random: &mut Rng) -> Input {
        if random.f32() < 2.0 * seconds {
            self.heading = Rigid::new(vector(random) * 0.25, place(random).rotation);
            self.controls = Controls::new(random.f32() * 1.2, random.f32(), random.bool())
                .with_buttons(random.bool(), false);
            self.is_bare ^= random.f32() < 0.2;
        }
        self.palm.position = self.palm.position.move_towards(self.heading.position, seconds);
        self.palm.rotation =
            self.palm.rotation.slerp(self.heading.rotation, 2.0 * seconds).normalize();
        self.curl +=
            (self.controls.squeeze * 70.0 - self.curl).clamp(-400.0 * seconds, 400.0 * seconds);
        if self.is_bare {
            return Input::tracked(joints(
                side,
                &curled([self.curl / 2.0, self.curl, self.curl, self.curl, self.curl]),
                self.palm,
            ));
        }
        let aim = Rigid::new(
            self.palm.position,
            Quat::from_rotation_arc(Vec3::NEG_Z, -self.palm.position.normalize_or(Vec3::Z)),
        );
        Input::new(Some(self.palm.transform()), Some(self.controls)).with_aim(Some(aim.transform()))
    }
}

fn spoiled(mut input: Input, random: &mut Rng) -> Input {
    let bad = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX][random.usize(..4)];
    let nowhere = Transform { position: [bad; 3], rotation: [bad; 4] };
    match random.u8(..4) {
        0 => input.world_from_grip = Some(nowhere),
        1 => input.controls = Some(Controls::new(bad, bad, true)),
        2 => input.world_from_aim = Some(nowhere),
        _ => input.joints.get_or_insert([Transform::IDENTITY; 26])[random.usize(1..26)] = nowhere,
    }
    input
}

/// Something that a game does between updates.
fn meddle(world: &mut World, random: &mut Rng, next_key: &mut u64) {
    let side = Side::ALL[random.usize(..2)];
    let pack = world.pack.clone();
    let index = random.usize(..world.props.len());
    match random.u8(..8) {
        0 => world.hands.hand_mut(side).release(),
        1 => world
            .hands
            .hand_mut(side)
            .play(pack.pose("odd").expect("a pose"), Transition::default()),
        2 => world.props[index].set_fixed(random.bool()),
        3 => world.hands.hand_mut(side).set_tracking(Tracking::new(
            [random.f32(), f32::NAN][random.usize(..2)],
            random.bool(),
            random.bool(),
        )),
        4 => world.props[index].set_world_from_prop([f32::NAN; 16]),
        5 => {
            world.props.swap_remove(index);
            let scale = Vec3::new([1.0, -1.0, 1.5][random.usize(..3)], 1.0, 1.0);
            *next_key += 1;
            world.add(
                *next_key,
                Mat4::from_scale_rotation_translation(
                    scale,
                    place(random).rotation,
                    vector(random) * 0.2,
                ),
            );
        }
        _ => {
            _ = world.hands.grab(
                side,
                &world.props[index],
                pack.grip_by_id(Id(random.u32(1..7))).expect("a grip"),
                Transition::default(),
            )
        }
    }
}

/// The same, where the first part is a wheel with detents and carries a knob and a joystick.
fn with_mechanisms() -> PackData {
    let mut data = everything();
    let prop = &mut data.props[0];
    prop.parts[0].mechanism =
        Mechanism { range: Some([-1.0, 1.0]), detents: 4, ..Mechanism::default() };
    for (follows, grip) in [(Follows::Twist, 3), (Follows::Lean, 4)] {
        let motion = PartMotion { axis: Vec3::Z, degrees: 40.0, ..PartMotion::about(Vec3::ZERO) };
        let mechanism = Mechanism { follows, spring_seconds: 0.5, range: None, detents: 2 };
        prop.grips[grip].part = Some(prop.parts.len());
        prop.parts.push(PartEntry {
            mechanism,
            parent: Some(0),
            ..PartEntry::new(follows.name(), motion, true)
        });
    }
    data
}

/// Something that a game with physics does between updates.
fn meddle_with_physics(world: &mut World, random: &mut Rng) {
    let side = Side::ALL[random.usize(..2)];
    let prop = &mut world.props[random.usize(..2)];
    match random.u8(..6) {
        0 => prop.set_physical(random.u8(..4) > 0),
        1 => _ = world.hands.take_away(prop.key()),
        2 => _ = world.hands.grab_surface(side, prop, Transition::default()),
        3 => {
            _ = prop.set_mass(Mass {
                kilograms: [0.1, 5.0, f32::NAN][random.usize(..3)],
                ..Mass::default()
            })
        }
        _ => prop.set_colliders(&[colliders()[random.usize(..5)]]).expect("a collider"),
    }
}

/// A game's physics, which moves each carried prop by its drive at no more than a walking pace, and not below a floor.
fn step_physics(world: &mut World, seconds: f32) {
    for prop in &mut world.props {
        let Some(velocity) = prop.drive(Velocity::default(), seconds) else { continue };
        let [shift, turn] = [velocity.linear, velocity.angular]
            .map(|speed| Vec3::from(speed).clamp_length_max(2.0) * seconds);
        assert!(shift.is_finite() && turn.is_finite());
        let mut matrix = Mat4::from_cols_array(&prop.world_from_prop());
        let origin = matrix.w_axis.truncate();
        matrix = Mat4::from_quat(Quat::from_scaled_axis(turn)) * matrix;
        matrix.w_axis = (origin
            + if origin.y + shift.y < -0.1 { shift.with_y(0.0) } else { shift })
        .extend(1.0);
        prop.set_world_from_prop(matrix.to_cols_array());
    }
}

/// Counts the grabs, the frames in which both hands held one prop, the detents, and the frames with a hold
/// on a shape and with a driven prop.
fn play(seed: u64, has_physics: bool) -> [u32; 5] {
    let mut world = World::new(if has_physics { with_mechanisms() } else { everything() });
    let random = &mut Rng::with_seed(seed);
    let mut next_key = 1;
    world.add(1, Mat4::from_translation(Vec3::Z * -0.3));
    let mut players = Side::ALL.map(|side| {
        let palm = shift(side as usize as f32 * 0.4 - 0.2, 0.0, 0.1);
        world.inputs[side as usize] = Input::new(Some(palm.transform()), None);
        Player { palm, heading: palm, controls: Controls::default(), is_bare: false, curl: 0.0 }
    });
    world.step(1.0);
    let mut counts = [0; 5];
    let mut events_text = [None; 2];
    let mut lag = [0.0f32; 2];
    for frame in 0..2500 {
        if random.u8(..60) == 0 {
            let before = world.points();
            if has_physics && random.bool() {
                meddle_with_physics(&mut world, random)
            } else {
                meddle(&mut world, random, &mut next_key)
            }
            assert!(apart(&before[..8], &world.points()[..8]) < 1e-4, "seed {seed}, frame {frame}");
        }
        let step = [0.0, 0.001, 0.002, FRAME, FRAME, 0.03, f32::NAN, -1.0, f32::INFINITY]
            [random.usize(..9)];
        let seconds = if step.is_finite() { step.max(0.0) } else { 0.0 };
        // A hand whose input was spoiled catches up in a later frame.
        let late = lag[0].max(lag[1]);
        for (side, player) in Side::ALL.into_iter().zip(&mut players) {
            let input = player.input(side, seconds, random);
            let is_spoiled = random.u8(..25) == 0;
            world.inputs[side as usize] = if is_spoiled { spoiled(input, random) } else { input };
            lag[side as usize] = if is_spoiled { lag[side as usize] + seconds } else { 0.0 };
        }
        step_physics(&mut world, seconds);
        world.longest_step = 0.0;
        world.step(step);
        assert!(
            world.longest_step <= FASTEST * (seconds + late) + 5e-4,
            "seed {seed}, frame {frame}: {} m in {seconds} s",
            world.longest_step
        );

        for event in world.events.drain(..) {
            match event {
                Event::Grab { side, prop, .. } => {
                    counts[0] += 1;
                    assert_eq!(events_text[side as usize].replace(prop), None);
                }
                Event::Release { side, prop, throw, .. } => {
                    assert_eq!(events_text[side as usize].take(), Some(prop));
                    assert!(throw.is_none_or(|throw| {
                        throw.linear.iter().chain(&throw.angular).all(|speed| speed.abs() < 100.0)
                    }));
                }
                Event::Detent { .. } => counts[2] += 1,
                _ => unreachable!(),
            }
        }
        assert_eq!(events_text, Side::ALL.map(|side| world.hands.held(side)));
        counts[1] += u32::from(events_text[0].is_some() && events_text[0] == events_text[1]);
        counts[4] += u32::from(world.props.iter().any(|prop| prop.target().is_some()));
        for hand in Side::ALL.map(|side| world.hands.hand(side)) {
            counts[3] += u32::from(hand.held() == Some(Id::NONE));
            let bones = hand
                .bones()
                .iter()
                .flat_map(|bone| bone.rotation.into_iter().chain(bone.translation));
            assert!(bones.chain(hand.world_from_model()).all(f32::is_finite));
        }
    }
    counts
}

fn totals(has_physics: bool) -> [u32; 5] {
    (0..32)
        .map(|seed| play(seed, has_physics))
        .fold([0; 5], |sum, counts| std::array::from_fn(|kind| sum[kind] + counts[kind]))
}

#[test]
fn physics_shapes_and_mechanisms_make_no_jump_and_no_nan_either() {
    let counts = totals(true);
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn random_grabs_releases_removals_time_steps_and_bad_input_make_no_jump_and_no_nan() {
    let [grabs, shared, ..] = totals(false);
    assert!(grabs > 300 && shared > 2000, "{grabs} grabs, {shared} frames in two hands");
}

#[test]
fn choosing_grabbing_sharing_and_throwing_allocate_nothing() {
    let mut world = World::new(with_mechanisms());
    world.add(1, Mat4::from_translation(Vec3::X * -0.2));
    world.props[1].set_colliders(&colliders()[1..2]).expect("a collider");
    world.props[1].set_physical(true);
    let random = &mut Rng::with_seed(2);
    let mut players = [(); 2].map(|()| Player {
        palm: Rigid::IDENTITY,
        heading: Rigid::IDENTITY,
        controls: Controls::default(),
        is_bare: false,
        curl: 0.0,
    });
    let inputs: Vec<_> = (0..3000)
        .map(|_| Side::ALL.map(|side| players[side as usize].input(side, FRAME, random)))
        .collect();
    let World { hands, props, pack, .. } = &mut world;
    let mut seen = [0; 2];
    let allocated = allocation_counter::measure(|| {
        for (frame, inputs) in inputs.iter().enumerate() {
            if frame % 200 == 0 {
                hands
                    .grab(
                        Side::Left,
                        &props[0],
                        pack.grip("thing", "grip 1").expect("a grip"),
                        Transition::default(),
                    )
                    .expect("a grab");
                hands.hand_mut(Side::Left).set_layer("pull", 0.5);
            }
            hands.update(FRAME, inputs, props);
            seen[0] += hands.events().count();
            seen[1] += hands.ghost(Side::Right).map_or(0, |ghost| ghost.bones().count());
        }
    });
    assert_eq!(allocated.count_total, 0);
    assert!(seen[0] > 30 && seen[1] > 0, "{seen:?}");
}
