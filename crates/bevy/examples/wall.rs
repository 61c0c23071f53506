//! A hand pushes a sword 300 mm into a wall, with Rapier as the game's physics. It needs no headset and
//! no window, and fails if the sword enters the wall or the hand leaves its hilt.
//!
//! From the repository's root:
//!
//! ```sh
//! cargo run -- export poses/starter.grips.json --format pack -o starter.gripack
//! cargo run --manifest-path crates/bevy/Cargo.toml --example wall -- starter.gripack
//! ```

use std::{env, path, time::Duration};

use bevy::{
    app::ScheduleRunnerPlugin,
    asset::{AssetLoadFailedEvent, UnapprovedPathMode},
    prelude::*,
    time::TimeUpdateStrategy,
};
use gripwright_bevy::{
    ActivePack, Controls, Grabbable, GripPack, GripwrightPlugin, Hand, HandInput, HandState, Joint,
    Physical, Playback, Side, runtime::Velocity,
};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};

const FRAME: Duration = Duration::from_millis(11);
/// The wall fills all beyond this z.
const WALL: f32 = -0.9;
/// When the push starts and when it is judged, in seconds.
const PUSH: [f32; 2] = [1.0, 3.5];

#[derive(Resource)]
struct Physics(PhysicsWorld);

#[derive(Component)]
struct Body(RigidBodyHandle);

/// Seconds since the hand was bound.
#[derive(Resource, Default)]
struct Script(f32);

fn main() -> AppExit {
    let Some(Ok(pack)) = env::args_os().nth(1).map(path::absolute) else {
        eprintln!("usage: wall PACK");
        return AppExit::from_code(2);
    };
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets").into(),
        // The pack is outside that folder.
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(assets), ScheduleRunnerPlugin::run_loop(FRAME)))
        .add_plugins(GripwrightPlugin::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Script>()
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, step_physics)
        .add_systems(Update, (act, stop_without_pack))
        .add_systems(Last, judge);
    let pack = app.world().resource::<AssetServer>().load(pack);
    app.insert_resource(ActivePack(pack)).run()
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let mut physics = PhysicsWorld::new();
    physics.integration_parameters.normalized_allowed_linear_error = 0.0005;
    physics.integration_parameters.contact_recycling = false;
    physics.insert_collider(
        ColliderBuilder::cuboid(5.0, 5.0, 0.5).translation(Vector::Z * (WALL - 0.5)),
        None,
    );
    let (body, _) = physics.insert(
        RigidBodyBuilder::dynamic().soft_ccd_prediction(0.3).can_sleep(false).gravity_scale(0.0),
        ColliderBuilder::cuboid(0.012, 0.425, 0.03).translation(Vector::Y * 0.32).mass(1.0),
    );
    commands.insert_resource(Physics(physics));
    let model = |path| WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(path)));
    let sword =
        commands.spawn((Grabbable::new("sword"), Physical, Body(body), model("sword.glb"))).id();
    let mut hand = Hand::new(Side::Right);
    hand.grab(sword, "main");
    commands.spawn((hand, model("hand-right.glb")));
}

fn step_physics(
    mut physics: ResMut<Physics>,
    mut playback: Playback,
    mut bodies: Query<(Entity, &Body, &mut Transform)>,
    time: Res<Time>,
) {
    let physics = &mut physics.0;
    physics.integration_parameters.dt = time.delta_secs();
    for (entity, body, transform) in &bodies {
        let body = &mut physics.bodies[body.0];
        let now =
            Velocity::new(body.velocity_at_point(body.translation()).into(), body.angvel().into());
        if let Some(wanted) =
            playback.drive(entity, transform.compute_affine(), now, time.delta_secs())
        {
            // Rapier's velocity is that of the centre of mass.
            body.set_linvel(
                wanted.at((body.center_of_mass() - body.translation()).into()).linear.into(),
                true,
            );
            body.set_angvel(wanted.angular.into(), true);
        }
    }
    physics.step();
    for (_, body, mut transform) in &mut bodies {
        let body = &physics.bodies[body.0];
        transform.translation = body.translation().to_array().into();
        transform.rotation = Quat::from_array(body.rotation().to_array());
    }
}

/// Holds the sword upright, and pushes until the controller is 300 mm inside the wall.
fn act(hand: Single<(&mut HandInput, &HandState)>, time: Res<Time>, mut script: ResMut<Script>) {
    let (mut input, state) = hand.into_inner();
    if state.is_bound() {
        script.0 += time.delta_secs();
    }
    let place = Vec3::Z * (WALL - 0.3) * (script.0 - PUSH[0]).clamp(0.0, 1.0);
    input.grip = Some(Isometry3d::new(place, Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)));
    input.controls = Some(Controls::new(1.0, 0.0, false));
}

fn judge(
    hand: Single<&HandState>,
    sword: Single<&Transform, With<Body>>,
    script: Res<Script>,
    mut on_hilt: Local<Vec3>,
    mut exit: MessageWriter<AppExit>,
) {
    let palm = sword
        .compute_affine()
        .inverse()
        .transform_point3(hand.joint(Joint::Palm).translation.into());
    if script.0 < PUSH[0] {
        *on_hilt = palm;
    } else if script.0 > PUSH[1] {
        let [gap, slip] =
            [sword.translation.z - WALL, palm.distance(*on_hilt)].map(|metres| metres * 1000.0);
        println!("The hilt is {gap:.0} mm from the wall, and the hand {slip:.2} mm from its grip");
        let is_right = hand.held().is_some() && (0.0..60.0).contains(&gap) && slip < 1.0;
        exit.write(if is_right { AppExit::Success } else { AppExit::error() });
    }
}

fn stop_without_pack(
    mut failures: MessageReader<AssetLoadFailedEvent<GripPack>>,
    mut exit: MessageWriter<AppExit>,
) {
    for failure in failures.read() {
        eprintln!("{}", failure.error);
        exit.write(AppExit::error());
    }
}
