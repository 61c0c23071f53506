//! Plays a scene of the program's `tests/program/conformance` through the plugin: `conformance PACK SCENE`.

use std::{collections::BTreeMap, env, fs, time::Duration};

use bevy::{
    asset::UnapprovedPathMode, ecs::system::RunSystemOnce, math::Affine3A, prelude::*,
    time::TimeUpdateStrategy,
};
use gripwright_bevy::{
    runtime::{self, Collider, Colliders, Velocity},
    sync::JitterBuffer,
    *,
};

/// The keys outlast their entities.
#[derive(Resource, Default)]
struct Keys(BTreeMap<Entity, u32>);

struct Player {
    app: App,
    hands: [Entity; 2],
    props: BTreeMap<u32, Entity>,
    watched: Vec<(String, Entity)>,
    packets: Option<JitterBuffer>,
    now: f64,
}

fn words(numbers: impl IntoIterator<Item = f32>) -> String {
    numbers.into_iter().map(|number| format!(" {number:?}")).collect()
}

fn pose(n: &[f32]) -> Isometry3d {
    Isometry3d::new(Vec3::from_slice(n), Quat::from_slice(&n[3..]))
}

impl Player {
    fn step(&mut self, seconds: f32) {
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(seconds)));
        self.app.update();
    }

    fn until(&mut self, is_done: impl Fn(&World) -> bool) {
        for _ in 0..5000 {
            self.step(0.0);
            if is_done(self.app.world()) {
                return self.step(0.0);
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("a model was not loaded");
    }

    fn model(&self, name: &str) -> WorldAssetRoot {
        WorldAssetRoot(
            self.app
                .world()
                .resource::<AssetServer>()
                .load(GltfAssetLabel::Scene(0).from_asset(format!("{name}.glb"))),
        )
    }

    fn named(&self, root: Entity, name: &str) -> Option<Entity> {
        let world = self.app.world();
        let children = world.get::<Children>(root).into_iter().flatten();
        let is_it = world.get::<Name>(root).is_some_and(|own| own.as_str() == name);
        is_it
            .then_some(root)
            .or_else(|| children.copied().find_map(|child| self.named(child, name)))
    }

    fn points(&self, entity: Entity) -> String {
        let place = self.app.world().get::<GlobalTransform>(entity).expect("a place");
        words(
            [Vec3::ZERO, Vec3::X, Vec3::Y]
                .into_iter()
                .flat_map(|axis| place.transform_point(axis * 0.1).to_array()),
        )
    }

    fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).expect("that component")
    }

    fn with_playback(&mut self, work: impl Fn(Playback) + Send + Sync + 'static) {
        self.app
            .world_mut()
            .run_system_once(move |playback: Playback| work(playback))
            .expect("the plugin");
    }

    fn shape(&mut self, prop: Entity, collider: Collider) {
        self.app
            .world_mut()
            .entity_mut(prop)
            .insert(GrabShape::new(Colliders::new(&[collider]).expect("a collider")));
    }

    fn frame(&mut self, seconds: f32) {
        self.now += f64::from(seconds);
        if let Some(packets) = &mut self.packets {
            self.app
                .world_mut()
                .entity_mut(self.hands[0])
                .insert(RemoteFrame(packets.sample(self.now)));
        }
        self.step(seconds);
        for (key, &prop) in &self.props {
            println!("prop {key}{}", self.points(prop));
        }
        for (label, entity) in &self.watched {
            println!("{label}{}", self.points(*entity));
        }
        for (number, &hand) in self.hands.iter().enumerate() {
            let choice = self.app.world().get::<HandState>(hand).and_then(HandState::choice);
            println!(
                "choice {number} {}",
                choice.map_or(0, |choice| self.app.world().resource::<Keys>().0[&choice.prop])
            );
        }
    }

    fn play(&mut self, line: &str) {
        let [act, subject, rest @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let n: Vec<f32> = rest.iter().map(|word| word.parse().unwrap_or(0.0)).collect();
        let key: u32 = subject.parse().unwrap_or(0);
        let hand = self.hands[key as usize % 2];
        let prop = self.props.get(&key).copied().unwrap_or(Entity::PLACEHOLDER);
        match *act {
            "prop" => {
                let name = rest[0].trim_start_matches('-');
                let far = Transform::from_xyz(0.0, 100.0, 100.0);
                let prop =
                    self.app.world_mut().spawn((Grabbable::new(name).with_key(key), far)).id();
                self.props.insert(key, prop);
                self.app.world_mut().resource_mut::<Keys>().0.insert(prop, key);
                if !name.is_empty() {
                    let model = self.model(name);
                    self.app.world_mut().entity_mut(prop).insert(model);
                    self.until(|world| world.get::<Children>(prop).is_some());
                }
            }
            "remove" => _ = self.app.world_mut().despawn(self.props.remove(&key).expect("a prop")),
            "place" => *self.edit(prop) = Transform::from_isometry(pose(&n)),
            "box" => self.shape(
                prop,
                Collider::Box {
                    prop_from_box: runtime::Transform::IDENTITY,
                    half_size: [n[0], n[1], n[2]],
                },
            ),
            "capsule" => self.shape(
                prop,
                Collider::Capsule { ends: [[0.0, -n[0], 0.0], [0.0, n[0], 0.0]], radius: n[1] },
            ),
            "physical" => _ = self.app.world_mut().entity_mut(prop).insert(Physical),
            "input" => {
                let has = |bit: u32| n[16] as u32 & bit != 0;
                let mut input = self.edit::<HandInput>(hand);
                input.grip = Some(pose(&n));
                input.aim = Some(pose(&n[7..]));
                input.controls = Some(
                    Controls::new(n[14], n[15], has(1))
                        .with_trigger_touch(has(2))
                        .with_buttons(has(4), has(8)),
                );
            }
            "joints" => {
                self.edit::<HandInput>(hand).joints =
                    Some(std::array::from_fn(|joint| pose(&n[7 * joint..])))
            }
            "packet" => {
                let bytes: Vec<u8> = (0..rest[0].len())
                    .step_by(2)
                    .filter_map(|at| u8::from_str_radix(&rest[0][at..at + 2], 16).ok())
                    .collect();
                self.packets
                    .get_or_insert_with(JitterBuffer::new)
                    .push(self.now, &bytes)
                    .expect("a packet");
            }
            "send" => self.with_playback(move |playback| {
                let mut packet = Vec::new();
                playback.frame(hand, None).expect("a player").encode(0.0, &mut packet);
                println!(
                    "packet {}",
                    packet.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
                );
            }),
            "grab" => {
                let prop = self.props[&(n[0] as u32)];
                self.edit::<Hand>(hand).grab(prop, rest[1]);
            }
            "take" => self.with_playback(move |mut playback| _ = playback.take_away(prop)),
            "layer" => self.edit::<Hand>(hand).set_layer(rest[0], n[1]),
            "part" => self.edit::<Grabbable>(prop).set_part(rest[0], n[1]),
            "drive" => {
                let place: Affine3A = self.edit::<Transform>(prop).compute_affine();
                self.with_playback(move |mut playback| {
                    let velocity = playback
                        .drive(prop, place, Velocity::default(), n[0])
                        .expect("a carried prop");
                    println!(
                        "drive {key}{}",
                        words(
                            [velocity.linear, velocity.angular]
                                .into_iter()
                                .flatten()
                                .map(|speed| speed / 100.0)
                        )
                    );
                });
            }
            "bone" | "node" => self.watched.push((
                line.into(),
                self.named(if *act == "bone" { hand } else { prop }, rest[0]).expect("that node"),
            )),
            "frame" => self.frame(subject.parse().expect("seconds")),
            _ => panic!("{line}"),
        }
    }
}

fn main() {
    let [_, pack, scene] = &env::args().collect::<Vec<_>>()[..] else {
        panic!("usage: conformance PACK SCENE")
    };
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets").into(),
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(assets), GripwrightPlugin::default()))
        .init_resource::<Keys>();
    app.add_observer(|event: On<Grabbed>, keys: Res<Keys>| {
        println!("grab {} {}", keys.0[&event.hand], keys.0[&event.prop])
    });
    app.add_observer(|event: On<Detent>, keys: Res<Keys>| {
        println!("detent {} {} {}", keys.0[&event.prop], event.node, event.detent)
    });
    app.add_observer(|event: On<Released>, keys: Res<Keys>| {
        let speeds = event
            .throw
            .into_iter()
            .flat_map(|throw| [throw.linear, throw.angular])
            .flat_map(|speed| (speed / 100.0).to_array());
        println!("release {} {}{}", keys.0[&event.hand], keys.0[&event.prop], words(speeds));
    });
    app.finish();
    app.cleanup();
    let pack = app.world().resource::<AssetServer>().load(std::path::PathBuf::from(pack));
    app.insert_resource(ActivePack(pack));
    let mut player = Player {
        app,
        hands: [Entity::PLACEHOLDER; 2],
        props: BTreeMap::new(),
        watched: Vec::new(),
        packets: None,
        now: 0.0,
    };
    for side in Side::ALL {
        let model = player.model(&format!("hand-{side}"));
        let hand = player.app.world_mut().spawn((Hand::new(side), model)).id();
        player.app.world_mut().resource_mut::<Keys>().0.insert(hand, side as u32);
        player.hands[side as usize] = hand;
    }
    let hands = player.hands;
    player.until(|world| {
        hands.iter().all(|&hand| world.get::<HandState>(hand).is_some_and(HandState::is_bound))
    });
    fs::read_to_string(scene).expect("a scene").lines().for_each(|line| player.play(line));
}
