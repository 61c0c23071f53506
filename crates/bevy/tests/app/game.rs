//! A headless game that a test steps through.

use std::{
    collections::HashMap,
    thread,
    time::{Duration, Instant},
};

use bevy::{
    ecs::component::Mutable, log::LogPlugin, math::Affine3A, prelude::*, time::TimeUpdateStrategy,
    world_serialization::WorldInstance,
};
use gripwright_bevy::{
    ActivePack, Controls, Grabbable, Grabbed, GripPack, GripwrightPlugin, Hand, HandInput,
    HandState, Released, Side, Throw, Transition,
};

use crate::folder::{Folder, PACK};

pub const FRAME: f32 = 1.0 / 90.0;
/// In metres.
pub const TOLERANCE: f32 = 0.0001;

/// An event's prop and hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heard {
    Grab(Entity, Entity),
    Release(Entity, Entity, Option<Throw>),
}

#[derive(Resource, Default)]
struct Log(Vec<Heard>);

pub struct Game {
    pub app: App,
    pub folder: Folder,
}

impl Game {
    pub fn new() -> Self {
        Self::of(Folder::new(), &[])
    }

    /// Exports the library with these options, and starts to load the pack.
    pub fn of(folder: Folder, options: &[&str]) -> Self {
        folder.export(options);
        Self::start(folder, false)
    }

    pub fn start(folder: Folder, watch: bool) -> Self {
        let assets = AssetPlugin {
            file_path: folder.path().to_str().unwrap().into(),
            watch_for_changes_override: Some(watch),
            ..default()
        };
        let mut app = App::new();
        // A process has one logger and one signal handler, and the tests have many apps.
        let plugins = (DefaultPlugins.set(assets).disable::<LogPlugin>())
            .disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
        app.add_plugins((plugins, GripwrightPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME)))
            .init_resource::<Log>()
            .add_observer(|on: On<Grabbed>, mut log: ResMut<Log>| {
                log.0.push(Heard::Grab(on.prop, on.hand));
            })
            .add_observer(|on: On<Released>, mut log: ResMut<Log>| {
                log.0.push(Heard::Release(on.prop, on.hand, on.throw));
            });
        app.finish();
        app.cleanup();
        let pack = app.world().resource::<AssetServer>().load(PACK);
        app.insert_resource(ActivePack(pack));
        Self { app, folder }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn model(&self, file: &str) -> WorldAssetRoot {
        let path = GltfAssetLabel::Scene(0).from_asset(file.to_owned());
        WorldAssetRoot(self.app.world().resource::<AssetServer>().load(path))
    }

    pub fn spawn(&mut self, file: &str, bundle: impl Bundle) -> Entity {
        let model = self.model(file);
        self.world().spawn((model, bundle)).id()
    }

    pub fn hand(&mut self, side: Side) -> Entity {
        self.spawn(&format!("hand-{side}.glb"), Hand::new(side))
    }

    pub fn prop(&mut self, name: &str, transform: Transform) -> Entity {
        self.spawn(&format!("{name}.glb"), (Grabbable::new(name), transform))
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    pub fn state(&self, hand: Entity) -> &HandState {
        self.get(hand)
    }

    pub fn place(&self, entity: Entity) -> Affine3A {
        self.get::<GlobalTransform>(entity).affine()
    }

    pub fn pack(&self) -> Option<&GripPack> {
        let world = self.app.world();
        world.resource::<Assets<GripPack>>().get(&world.resource::<ActivePack>().0)
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / FRAME).round() as usize).for_each(|_| self.app.update());
    }

    pub fn until(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
            self.app.update();
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Waits for the pack and every scene.
    pub fn load(&mut self) {
        self.app.update();
        self.until("the assets", |game| {
            let mut scenes = game.world().query::<&WorldInstance>();
            let world = game.app.world();
            let pack = &world.resource::<ActivePack>().0;
            let state = world.resource::<AssetServer>().load_state(pack);
            assert!(!state.is_failed(), "{state:?}");
            let spawner = world.resource::<WorldInstanceSpawner>();
            game.pack().is_some()
                && scenes.iter(world).all(|scene| spawner.instance_is_ready(**scene))
        });
        self.app.update();
    }

    pub fn heard(&mut self) -> Vec<Heard> {
        std::mem::take(&mut self.world().resource_mut::<Log>().0)
    }

    pub fn control(&mut self, hand: Entity, position: Vec3, squeeze: f32) {
        let mut input = self.edit::<HandInput>(hand);
        input.grip =
            Some(Isometry3d::new(position, Quat::from_euler(EulerRot::YXZ, 0.4, -0.3, 0.2)));
        input.controls = Some(Controls::new(squeeze, 0.0, false));
    }

    /// Where a prop's main grip is in the world.
    pub fn grip_point(&self, prop: Entity, name: &str, side: Side) -> Vec3 {
        let centre = self.pack().unwrap().grip(name, "main").unwrap().centre(side).unwrap();
        self.place(prop).transform_point3(centre.into())
    }

    /// Brings an open hand to a prop, and squeezes. Gives where the controller is.
    pub fn take(&mut self, hand: Entity, prop: Entity, name: &str) -> Vec3 {
        let point = self.grip_point(prop, name, self.get::<Hand>(hand).side());
        self.control(hand, point, 0.0);
        self.run(0.1);
        self.control(hand, point, 1.0);
        self.run(1.0);
        point
    }

    /// Puts a prop in a hand as soon as everything has loaded.
    pub fn give(&mut self, hand: Entity, prop: Entity) {
        self.control(hand, Vec3::new(0.3, 1.2, -0.4), 0.0);
        self.edit::<Hand>(hand).grab_with(prop, "main", Transition::INSTANT);
        self.load();
        self.run(0.3);
        assert_eq!(self.state(hand).held(), Some(prop));
    }

    /// The glTF nodes below an entity, by name.
    pub fn nodes(&self, root: Entity) -> HashMap<String, Entity> {
        let mut nodes = HashMap::new();
        let mut waiting = vec![root];
        while let Some(entity) = waiting.pop() {
            let own = self.app.world().entity(entity);
            waiting.extend(own.get::<Children>().into_iter().flatten());
            if let Some(name) = own.get::<Name>().filter(|_| !own.contains::<Mesh3d>()) {
                nodes.insert(name.to_string(), entity);
            }
        }
        nodes
    }

    /// How far the worst bone of a hand is from where `gripwright bake` has it, in prop space.
    pub fn off_bake(&mut self, hand: Entity, prop: Entity, item: &str, options: &[&str]) -> f32 {
        let file = self.folder.bake(item, self.get::<Hand>(hand).side().name(), options);
        let baked = self.spawn(&file, ());
        self.load();
        let theirs = self.nodes(baked);
        let ours = self.nodes(self.state(hand).wrist().unwrap());
        assert!(ours.len() >= 4, "{ours:?}");
        let prop_from_world = self.place(prop).inverse();
        let bones = ours.iter().filter_map(|(name, &bone)| Some((bone, *theirs.get(name)?)));
        let errors: Vec<f32> = bones
            .map(|(bone, baked)| apart(prop_from_world * self.place(bone), self.place(baked)))
            .collect();
        assert_eq!(errors.len(), ours.len(), "the baked hand lacks a bone");
        errors.into_iter().max_by(f32::total_cmp).unwrap()
    }

    #[track_caller]
    pub fn assert_as_baked(&mut self, hand: Entity, prop: Entity, item: &str) {
        let off = self.off_bake(hand, prop, item, &[]);
        println!("{item}: {:.4} mm", off * 1000.0);
        assert!(off < TOLERANCE, "{item} is {off} m off");
    }
}

/// The most that two frames differ by, at their origins and 2 cm along each axis.
pub fn apart(a: Affine3A, b: Affine3A) -> f32 {
    let along = |axis: Vec3| axis * 0.02 / a.transform_vector3(axis).length();
    let points = Vec3::AXES.map(along).into_iter().chain([Vec3::ZERO]);
    let distances =
        points.map(|point| a.transform_point3(point).distance(b.transform_point3(point)));
    distances.max_by(f32::total_cmp).unwrap()
}

/// Moved, turned and scaled.
pub fn askew(scale: f32) -> Transform {
    Transform::from_xyz(2.0, 0.5, -3.0)
        .with_rotation(Quat::from_euler(EulerRot::YXZ, 2.0, 0.5, -0.7))
        .with_scale(Vec3::splat(scale))
}
