//! `GripwrightRuntime`, the class under the Godot addon's nodes. They are in `integrations/godot/addon`.
//!
//! Its methods are those of the C API, with Godot's types. One that fails logs why, and gives `false` or nothing.

mod convert;

use convert::*;
use godot::{classes::Skeleton3D, prelude::*};
use gripwright_c::*;

struct Gripwright;

// SAFETY: it is the library's only entry point.
#[gdextension]
unsafe impl ExtensionLibrary for Gripwright {}

#[derive(GodotClass)]
#[class(base = RefCounted)]
struct GripwrightRuntime {
    world: GwWorld,
    model: GwModel,
    bones: Vec<GwBone>,
}

#[godot_api]
impl IRefCounted for GripwrightRuntime {
    fn init(_: Base<RefCounted>) -> Self {
        Self {
            world: GwWorld::new(GW_AXES_GLTF, 1.0).expect("these axes exist"),
            model: GwModel::default(),
            bones: Vec::new(),
        }
    }
}

fn logged<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| godot_error!("Gripwright: {}", error.message)).ok()
}

fn works(result: Result<()>) -> bool {
    logged(result).is_some()
}

#[godot_api]
impl GripwrightRuntime {
    #[func]
    fn load_pack(&mut self, bytes: PackedByteArray) -> bool {
        works(self.world.load_pack(bytes.as_slice()))
    }

    #[func]
    fn names(&self, list: u32, owner: u32) -> PackedStringArray {
        (0..)
            .map_while(|index| logged(self.world.name(list, owner, index))?)
            .map(GString::from)
            .collect()
    }

    #[func]
    fn grip_name(&self, id: u32) -> GString {
        self.world.name(GW_GRIP_BY_ID, 0, id).ok().flatten().unwrap_or_default().into()
    }

    /// Gives the events.
    #[func]
    fn update(&mut self, seconds: f32) -> VarArray {
        self.world.update(seconds);
        let entry = |event: &GwEvent| {
            record([
                ("kind", event.kind.to_variant()),
                ("hand", event.hand.to_variant()),
                ("prop", event.prop.to_variant()),
                ("id", event.id.to_variant()),
                ("detent", event.detent.to_variant()),
                ("velocity", velocities(Some(event.velocity)).to_variant()),
            ])
            .to_variant()
        };
        self.world.events().iter().map(entry).collect()
    }

    #[func]
    fn add_prop(&mut self, key: u32, name: String, id: u32) -> bool {
        works(self.world.add_prop(key, &name, id))
    }

    #[func]
    fn remove_prop(&mut self, key: u32) -> bool {
        works(self.world.remove_prop(key))
    }

    #[func]
    fn place_prop(&mut self, key: u32, world_from_prop: Transform3D) -> bool {
        works(self.world.place_prop(key, matrix(world_from_prop)))
    }

    #[func]
    fn set_prop_option(&mut self, key: u32, option: u32, is_on: bool) -> bool {
        works(self.world.set_prop_option(key, option, is_on))
    }

    #[func]
    fn set_mass(&mut self, key: u32, kilograms: f32, centre: Vector3, radius: f32) -> bool {
        works(self.world.set_mass(key, GwMass { kilograms, centre: centre.to_array(), radius }))
    }

    /// Each has a `kind`, and what that needs of `pose`, `half_size`, `radius` and `points`.
    #[func]
    fn set_colliders(&mut self, key: u32, colliders: Array<VarDictionary>) -> bool {
        let mut points = Vec::new();
        let converted = |collider: VarDictionary| {
            let own: PackedVector3Array = field(&collider, "points");
            points.extend(own.as_slice().iter().map(|point| point.to_array()));
            GwCollider {
                kind: field(&collider, "kind"),
                pose: pose(field(&collider, "pose")),
                half_size: field::<Vector3>(&collider, "half_size").to_array(),
                radius: field(&collider, "radius"),
                point_count: own.len() as u32,
            }
        };
        let colliders: Vec<_> = colliders.iter_shared().map(converted).collect();
        works(self.world.set_colliders(key, &colliders, &points))
    }

    #[func]
    fn prop_state(&self, key: u32) -> VarDictionary {
        let state = logged(self.world.prop_state(key)).unwrap_or_default();
        record([
            ("flags", state.flags.to_variant()),
            ("holder", state.holder.to_variant()),
            ("kilograms", state.mass.kilograms.to_variant()),
            ("centre", Vector3::from_array(state.mass.centre).to_variant()),
            ("radius", state.mass.radius.to_variant()),
            ("world_from_prop", transform(state.world_from_prop).to_variant()),
            ("target", transform(state.target).to_variant()),
        ])
    }

    #[func]
    fn parts(&self, key: u32) -> VarArray {
        let entry = |part: GwPart| {
            record([
                ("value", part.value.to_variant()),
                ("lean", Vector2::from_array(part.lean).to_variant()),
                ("parent", part.parent.to_variant()),
                ("prop_from_rest", transform(part.prop_from_rest).to_variant()),
            ])
            .to_variant()
        };
        logged(self.world.parts(key)).into_iter().flatten().map(entry).collect()
    }

    #[func]
    fn set_part(&mut self, key: u32, node: String, values: Vector2) -> bool {
        works(self.world.set_part(key, &node, values.to_array()))
    }

    /// The linear and the angular velocity, or nothing.
    #[func]
    fn drive_prop(
        &self,
        key: u32,
        linear: Vector3,
        angular: Vector3,
        seconds: f32,
    ) -> PackedVector3Array {
        velocities(logged(self.world.drive_prop(key, velocity(linear, angular), seconds)).flatten())
    }

    #[func]
    fn take_away(&mut self, key: u32) -> bool {
        self.world.take_away(key)
    }

    /// Starts the model for the next `bind_hand`. Node 0 is the skeleton itself, and each bone is one past its index.
    #[func]
    fn read_skeleton(&mut self, skeleton: Gd<Skeleton3D>) {
        self.model = GwModel::default();
        let size = Transform3D::IDENTITY.scaled(skeleton.get_global_basis().get_scale());
        let bones = (0..skeleton.get_bone_count()).map(|bone| {
            (
                skeleton.get_bone_name(bone).to_string(),
                skeleton.get_bone_parent(bone) + 1,
                skeleton.get_bone_rest(bone),
            )
        });
        for (name, parent, place) in [(String::new(), -1, size)].into_iter().chain(bones) {
            self.model.add_node(&name, parent, matrix(place));
        }
    }

    #[func]
    fn add_skin(
        &mut self,
        bones: PackedInt32Array,
        inverse_bind_matrices: Array<Transform3D>,
    ) -> bool {
        let joints: Vec<u32> = bones.as_slice().iter().map(|&bone| (bone + 1) as u32).collect();
        works(self.model.add_skin(
            &joints,
            &inverse_bind_matrices.iter_shared().map(matrix).collect::<Vec<_>>(),
        ))
    }

    #[func]
    fn bind_hand(&mut self, hand: u32, rig: String) -> bool {
        works(self.world.bind_hand(hand, &self.model, &rig))
    }

    #[func]
    fn remove_hand(&mut self, hand: u32) -> bool {
        works(self.world.remove_hand(hand))
    }

    /// `poses` is the grip and the aim, and then a tracked hand's 26 joints if there are any.
    #[func]
    fn set_input(
        &mut self,
        hand: u32,
        flags: u32,
        poses: Array<Transform3D>,
        squeeze: f32,
        trigger: f32,
    ) -> bool {
        let poses: Vec<GwPose> = poses.iter_shared().map(pose).collect();
        let Some((&[grip, aim], joints)) = poses.split_first_chunk() else { return false };
        works(self.world.set_input(
            hand,
            &GwInput { flags, grip, aim, squeeze, trigger, selection: 0 },
            joints.try_into().ok(),
        ))
    }

    #[func]
    fn hand_state(&self, hand: u32) -> VarDictionary {
        let state = logged(self.world.hand_state(hand)).unwrap_or_default();
        record([
            ("flags", state.flags.to_variant()),
            ("carrier", (state.carrier - 1).max(-1).to_variant()),
            ("held", state.held.to_variant()),
            ("grip", state.grip.to_variant()),
            ("choice", state.choice.to_variant()),
            ("choice_point", Vector3::from_array(state.choice_point).to_variant()),
            ("aim", Vector3::from_array(state.aim_forward).to_variant()),
            ("target", placed(state.target).to_variant()),
        ])
    }

    /// Sets the skeleton's bones, and gives the carrier's place in the world. Gives null if there is no ghost.
    #[func]
    fn pose_skeleton(
        &mut self,
        hand: u32,
        of_ghost: bool,
        mut skeleton: Gd<Skeleton3D>,
    ) -> Variant {
        self.bones.resize(skeleton.get_bone_count() as usize + 1, GwBone::default());
        let Some((place, count)) =
            logged(self.world.hand_pose(hand, of_ghost, &mut self.bones)).flatten()
        else {
            return Variant::nil();
        };
        for bone in self.bones[..count].iter().filter(|bone| bone.node > 0) {
            let index = bone.node as i32 - 1;
            let [x, y, z, w] = bone.pose.rotation;
            skeleton.set_bone_pose_position(index, Vector3::from_array(bone.pose.position));
            skeleton.set_bone_pose_rotation(index, Quaternion::new(x, y, z, w));
            skeleton.set_bone_pose_scale(index, Vector3::from_array(bone.scale));
        }
        transform(place).to_variant()
    }

    #[func]
    fn joints(&self, hand: u32) -> Array<Transform3D> {
        logged(self.world.joints(hand)).into_iter().flatten().map(placed).collect()
    }

    #[func]
    fn capsules(&self, hand: u32) -> VarArray {
        let entry = |capsule: GwCapsule| {
            record([
                ("from", Vector3::from_array(capsule.from).to_variant()),
                ("to", Vector3::from_array(capsule.to).to_variant()),
                ("radius", capsule.radius.to_variant()),
            ])
            .to_variant()
        };
        logged(self.world.capsules(hand)).into_iter().flatten().map(entry).collect()
    }

    #[func]
    fn grab(&mut self, hand: u32, key: u32, grip: String, seconds: f32) -> bool {
        works(self.world.grab(hand, key, &grip, seconds))
    }

    #[func]
    fn release(&mut self, hand: u32) -> bool {
        works(self.world.release(hand))
    }

    #[func]
    fn play_pose(&mut self, hand: u32, pose: String, seconds: f32) -> bool {
        works(self.world.play_pose(hand, &pose, seconds))
    }

    #[func]
    fn set_layer(&mut self, hand: u32, layer: String, value: f32) -> bool {
        works(self.world.set_layer(hand, &layer, value))
    }

    #[func]
    fn layer(&self, hand: u32, layer: String) -> f32 {
        logged(self.world.layers(hand))
            .into_iter()
            .flatten()
            .find(|found| found.0 == layer)
            .map_or(0.0, |found| found.1)
    }

    #[func]
    fn set_tracking(&mut self, hand: u32, weight: f32, wrist: bool, root: bool) -> bool {
        works(self.world.set_tracking(hand, weight, wrist, root))
    }

    #[func]
    fn set_controller(&mut self, hand: u32, profile: String) -> bool {
        works(self.world.set_controller(hand, &profile))
    }

    #[func]
    fn set_strength(&mut self, player: u32, force: f32, torque: f32, break_distance: f32) -> bool {
        works(self.world.set_strength(player, force, torque, break_distance))
    }

    /// `world_from_palm` is a `Transform3D` or null.
    #[func]
    fn set_hand_body(&mut self, hand: u32, world_from_palm: Variant) -> bool {
        works(self.world.set_hand_body(hand, world_from_palm.try_to().ok().map(pose)))
    }

    #[func]
    fn drive_hand(
        &self,
        hand: u32,
        linear: Vector3,
        angular: Vector3,
        seconds: f32,
    ) -> PackedVector3Array {
        velocities(
            logged(self.world.drive_hand(hand, velocity(linear, angular), seconds)).flatten(),
        )
    }

    /// `head` is a `Transform3D` or null.
    #[func]
    fn write_packet(&mut self, player: u32, head: Variant) -> PackedByteArray {
        logged(self.world.write_packet(player, head.try_to().ok().map(pose)))
            .unwrap_or_default()
            .into()
    }

    /// A bad packet is not logged, since anybody could send many.
    #[func]
    fn read_packet(&mut self, player: u32, packet: PackedByteArray) -> bool {
        self.world.read_packet(player, packet.as_slice()).is_ok()
    }

    #[func]
    fn head(&self, player: u32) -> Variant {
        self.world
            .head(player)
            .ok()
            .flatten()
            .map_or(Variant::nil(), |head| placed(head).to_variant())
    }

    #[func]
    fn fingerprint(&self) -> u32 {
        logged(self.world.fingerprint()).unwrap_or_default()[0]
    }
}
