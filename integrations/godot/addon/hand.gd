class_name GripwrightHand
extends Node3D
## A hand that follows a controller or a tracked hand, and takes [GripwrightProp]s.
##
## Put a hand's model below it, and it anywhere in the scene: it moves itself. For a whole body, set
## [member skeleton]. Then only the fingers are posed, and this node is where the wrist belongs.

signal grabbed(prop: GripwrightProp, grip: String)
signal released(prop: GripwrightProp)

enum HandSide { LEFT, RIGHT }
## What it follows: OpenXR, or else what the game sets or its world receives from a network.
enum Source { OPENXR, GAME }
## These are as in the C header.
enum Flag {
	HAS_GRIP = 1,
	HAS_AIM = 2,
	HAS_CONTROLS = 4,
	THUMB_TOUCH = 8,
	TRIGGER_TOUCH = 16,
	PRIMARY = 32,
	SECONDARY = 64,
}

const GROUP := &"gripwright_hands"
const TRACKED := 1
## The force at which an Index controller grabs, and the squeeze below which a hand lets go.
const GRAB_FORCE := 0.25
const RELEASE := 0.35
## The actions of Godot's default action map.
const BUTTONS := {
	&"primary_touch": Flag.THUMB_TOUCH,
	&"ax_touch": Flag.THUMB_TOUCH,
	&"by_touch": Flag.THUMB_TOUCH,
	&"trigger_touch": Flag.TRIGGER_TOUCH,
	&"ax_button": Flag.PRIMARY,
	&"by_button": Flag.SECONDARY,
}
## Godot turns each of OpenXR's joints onto a humanoid bone's axes. This turns it back.
const JOINT_FROM_OPENXR := Quaternion(0.0, 0.70710678, -0.70710678, 0.0)

@export var side := HandSide.RIGHT:
	set(value):
		leave()
		side = value
## A left and a right hand with the same number can share a prop. Each player has their own.
@export_range(0, 255) var player := 0:
	set(value):
		leave()
		player = value
@export var source := Source.OPENXR
## A whole body's. The default is the first one below this node.
@export var skeleton: Skeleton3D
## A copy of the model, which is shown where the hand would take hold.
@export var ghost: Node3D
## Hides the model while the hand is neither tracked nor holding.
@export var hides_untracked := true

var world: GripwrightWorld
var number: int:
	get:
		return 2 * player + side

var _is_bound := false
var _carrier := -1
var _profile := ""
var _flags := 0
var _poses: Array[Transform3D] = [Transform3D.IDENTITY, Transform3D.IDENTITY]
var _squeeze := 0.0
var _trigger := 0.0
var _is_forced := false


func _init() -> void:
	add_to_group(GROUP)


func _exit_tree() -> void:
	leave()


## For [constant Source.GAME]: OpenXR's poses in the world, and [enum Flag]s for the buttons.
func set_controller(
	grip: Transform3D, aim: Transform3D, squeeze: float, trigger: float, buttons := 0
) -> void:
	_flags = Flag.HAS_GRIP | Flag.HAS_AIM | Flag.HAS_CONTROLS | buttons
	_poses = [grip, aim]
	_squeeze = squeeze
	_trigger = trigger


## For [constant Source.GAME]: OpenXR's 26 joints in the world.
func set_joints(joints: Array[Transform3D]) -> void:
	_flags = 0
	_poses.resize(2)
	_poses.append_array(joints)


func held() -> GripwrightProp:
	return world.prop_with_key(world.runtime.hand_state(number).held) if _is_bound else null


## What it would take now.
func choice() -> GripwrightProp:
	return world.prop_with_key(world.runtime.hand_state(number).choice) if _is_bound else null


## Puts a prop in the hand by a grip, or with none by its shapes.
func grab(prop: GripwrightProp, grip := "", seconds := -1.0) -> bool:
	GripwrightWorld.join_early(self)
	return _is_bound and world.runtime.grab(number, prop.key, grip, seconds)


## Lets go of a prop or a pose.
func release() -> void:
	if _is_bound:
		world.runtime.release(number)


func play_pose(pose: String, seconds := -1.0) -> bool:
	GripwrightWorld.join_early(self)
	return _is_bound and world.runtime.play_pose(number, pose, seconds)


## Drives a layer of the held grip from 0 to 1. A negative value gives it back to its control.
func set_layer(layer_name: String, value: float) -> bool:
	return _is_bound and world.runtime.set_layer(number, layer_name, value)


func layer(layer_name: String) -> float:
	return world.runtime.layer(number, layer_name) if _is_bound else 0.0


## What both hands of this player show, for an unreliable channel.
func write_packet(head: Variant = null) -> PackedByteArray:
	return world.runtime.write_packet(player, head) if _is_bound else PackedByteArray()


## From then on both hands of this player are shown by their packets.
func read_packet(packet: PackedByteArray) -> bool:
	return _is_bound and world.runtime.read_packet(player, packet)


## It joins again in the world's next step.
func leave() -> void:
	if is_instance_valid(world) and _is_bound:
		world.forget_hand(self)
	world = null
	_is_bound = false
	_profile = ""


## One that could not join tries again.
func retry() -> void:
	if not _is_bound:
		leave()


func join(joined: GripwrightWorld, is_vacant: bool) -> bool:
	world = joined
	if skeleton == null:
		skeleton = _skeleton_in(self)
	if skeleton == null or not is_vacant:
		var cause := "has no Skeleton3D" if is_vacant else "has the side and player of another"
		push_error("Gripwright: the hand %s %s" % [get_path(), cause])
		return false
	world.runtime.read_skeleton(skeleton)
	for mesh: MeshInstance3D in skeleton.find_children("*", "MeshInstance3D", true, false):
		if mesh.skin != null:
			_add_skin(mesh.skin)
	_is_bound = world.runtime.bind_hand(number, "")
	if _is_bound:
		_carrier = world.runtime.hand_state(number).carrier
	return _is_bound


func sense() -> void:
	if source == Source.OPENXR:
		_read_openxr()
	world.runtime.set_input(number, _flags, _poses, _squeeze, _trigger)


func draw() -> void:
	_pose(self, skeleton, false)
	if ghost != null:
		ghost.visible = _pose(ghost, _skeleton_in(ghost), true)
	if hides_untracked:
		var state := world.runtime.hand_state(number)
		visible = state.flags & TRACKED != 0 or state.held != 0


func _pose(root: Node3D, bones: Skeleton3D, of_ghost: bool) -> bool:
	var place: Variant = world.runtime.pose_skeleton(number, of_ghost, bones)
	if place == null:
		return false
	if root.is_ancestor_of(bones):
		var carrier := Transform3D.IDENTITY if _carrier < 0 else bones.get_bone_global_pose(_carrier)
		var node: Node3D = bones
		while node != root:
			carrier = node.transform * carrier
			node = node.get_parent()
		place = place * carrier.affine_inverse()
	root.global_transform = place
	return true


func _add_skin(skin: Skin) -> void:
	var bones := PackedInt32Array()
	var matrices: Array[Transform3D] = []
	for bind: int in skin.get_bind_count():
		var bone_name := skin.get_bind_name(bind)
		var bone := skin.get_bind_bone(bind) if bone_name == &"" else skeleton.find_bone(bone_name)
		if bone >= 0:
			bones.append(bone)
			matrices.append(skin.get_bind_pose(bind))
	world.runtime.add_skin(bones, matrices)


func _read_openxr() -> void:
	var side_name := "left" if side == HandSide.LEFT else "right"
	var controller := XRServer.get_tracker(side_name + "_hand") as XRPositionalTracker
	var tracker := XRServer.get_tracker("/user/hand_tracker/" + side_name) as XRHandTracker
	_flags = 0
	_poses.resize(2)
	if controller != null:
		_read_controller(controller)
	if tracker == null or not tracker.has_tracking_data:
		return
	var is_bare := tracker.hand_tracking_source == XRHandTracker.HAND_TRACKING_SOURCE_UNOBSTRUCTED
	if is_bare or not _flags & Flag.HAS_GRIP:
		_flags &= Flag.HAS_AIM
		var world_from_tracking := XRServer.world_origin * XRServer.get_reference_frame()
		for joint: int in XRHandTracker.HAND_JOINT_MAX:
			var place := tracker.get_hand_joint_transform(joint)
			place.origin *= XRServer.world_scale
			_poses.append(world_from_tracking * place * Transform3D(JOINT_FROM_OPENXR))


func _read_controller(controller: XRPositionalTracker) -> void:
	if controller.profile != _profile:
		_profile = controller.profile
		world.runtime.set_controller(number, _profile)
	for index: int in 2:
		var pose := controller.get_pose([&"grip", &"aim"][index])
		if pose != null and pose.has_tracking_data:
			_flags |= [Flag.HAS_GRIP, Flag.HAS_AIM][index]
			_poses[index] = XRServer.world_origin * pose.get_adjusted_transform()
	if controller.get_input(&"grip") != null:
		_flags |= Flag.HAS_CONTROLS
		_squeeze = _squeeze_of(controller)
		_trigger = controller.get_input(&"trigger") if controller.get_input(&"trigger") else 0.0
	for action: StringName in BUTTONS:
		if controller.get_input(action):
			_flags |= BUTTONS[action]


## An Index controller's grip reads 1 on a handle that is merely held, so force begins a squeeze.
func _squeeze_of(controller: XRPositionalTracker) -> float:
	var value: float = controller.get_input(&"grip")
	var force: Variant = controller.get_input(&"grip_force")
	if force == null or not _profile.ends_with("/index_controller"):
		return value
	_is_forced = force > GRAB_FORCE or (_is_forced and value > RELEASE)
	return value if _is_forced else minf(value, RELEASE)


static func _skeleton_in(root: Node) -> Skeleton3D:
	var found := root.find_children("*", "Skeleton3D", true, false)
	return null if found.is_empty() else found[0]
