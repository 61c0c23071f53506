class_name GripwrightProp
extends Node
## Makes its parent a prop that hands can take. The parent's own space is the prop's, in metres.
##
## A [RigidBody3D] is frozen while it is carried, unless it is [member physical], and is thrown when
## it is let go.

signal grabbed(hand: GripwrightHand, grip: String)
signal released(hand: GripwrightHand)
## It has left the last hand. The velocity is that of its origin.
signal thrown(linear: Vector3, angular: Vector3)
signal detent_reached(node: String, detent: int)

## These are as in the C header.
enum Flag { FIXED = 1, PHYSICAL = 2, GRABS_ANYWHERE = 4, MOVED = 16 }
enum Collider { SPHERE, CAPSULE, BOX, CONVEX_HULL }

const GROUP := &"gripwright_props"
const PARTS_LIST := 4
const CYLINDER_SIDES := 16

## Its name in the library. With none it is a thing with no grip, which is taken by its shapes.
@export var prop_name := "":
	set(value):
		if value != prop_name and not prop_name.is_empty():
			prop_id = 0
		prop_name = value
		leave()
## Turn it off to keep hands away. They also leave a prop whose parent is hidden or disabled.
@export var enabled := true
## The hand goes to it, as to a ledge. One that is fixed in the library always is.
@export var fixed := false:
	set(value):
		fixed = value
		if key > 0:
			world.runtime.set_prop_option(key, Flag.FIXED, value or _is_always_fixed)
## Godot's physics has the last word, so that it stops at walls. Its parent is a [RigidBody3D].
@export var physical := false:
	set(value):
		physical = value
		if key > 0:
			world.runtime.set_prop_option(key, Flag.PHYSICAL, value)
## Lets a prop that has grips be taken anywhere on its parent's collision shapes too.
@export var uses_shapes := false
## Turn it off for a table that only stops fingers.
@export var grabs_anywhere := true:
	set(value):
		grabs_anywhere = value
		if key > 0:
			world.runtime.set_prop_option(key, Flag.GRABS_ANYWHERE, value)
## The same for every player of a network game, and different for every prop.
@export_range(0, 1000000, 1) var network_key := 0:
	set(value):
		network_key = value
		leave()
## The library's id, which outlasts a rename there.
@export_storage var prop_id := 0

var world: GripwrightWorld
var key := 0
var body: Node3D
var part_names := PackedStringArray()

## Each has a node, its part's index, and the rest of the node and of its parent in prop space.
var _parts: Array[Dictionary] = []
## The body's own settings, while it is carried.
var _saved := {}
var _is_always_fixed := false


func _init() -> void:
	add_to_group(GROUP)


func _exit_tree() -> void:
	leave()


func _physics_process(seconds: float) -> void:
	var rigid := body as RigidBody3D
	if key == 0 or not physical or rigid == null:
		return
	var state := PhysicsServer3D.body_get_direct_state(rigid.get_rid())
	if state == null:
		return
	world.runtime.place_prop(key, rigid.global_transform)
	var now := state.get_velocity_at_local_position(Vector3.ZERO)
	var wanted := world.runtime.drive_prop(key, now, state.angular_velocity, seconds)
	if not wanted.is_empty():
		_set_velocity(rigid, wanted)


func is_available() -> bool:
	var parent := get_parent() as Node3D
	var is_shown := parent == null or parent.is_visible_in_tree()
	return enabled and is_shown and (can_process() or get_tree().paused)


## It joins again in the world's next step, if it is available then.
func leave() -> void:
	if is_instance_valid(world) and key > 0:
		world.forget_prop(self)
	_restore_body()
	world = null
	key = 0


## One that could not join tries again.
func retry() -> void:
	if key == 0:
		leave()


func join(joined: GripwrightWorld, new_key: int) -> void:
	world = joined
	body = get_parent() as Node3D
	var runtime := world.runtime
	if body == null or not runtime.add_prop(new_key, prop_name, prop_id):
		push_error("Gripwright: %s cannot be grabbed" % get_path())
		return
	key = new_key
	runtime.set_prop_option(key, Flag.PHYSICAL, physical)
	runtime.set_prop_option(key, Flag.GRABS_ANYWHERE, grabs_anywhere)
	_is_always_fixed = body is StaticBody3D or runtime.prop_state(key).flags & Flag.FIXED != 0
	runtime.set_prop_option(key, Flag.FIXED, fixed or _is_always_fixed)
	runtime.place_prop(key, body.global_transform)
	if uses_shapes or (prop_name.is_empty() and prop_id == 0):
		read_shapes()
	if body is RigidBody3D:
		var state := runtime.prop_state(key)
		var is_custom: bool = body.center_of_mass_mode == RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
		var centre: Vector3 = body.center_of_mass if is_custom else state.centre
		runtime.set_mass(key, body.mass, centre, state.radius if state.radius > 0.0 else 0.1)
	_find_parts()


## Reads its parent's spheres, capsules, boxes, cylinders and convex shapes again.
func read_shapes() -> void:
	if key == 0:
		return
	var colliders: Array[Dictionary] = []
	for child: Node in body.get_children():
		if child is CollisionShape3D and not child.disabled:
			var collider := _collider_of(child.shape, child.transform)
			if collider.is_empty():
				push_warning("Gripwright: no hand can take the shape of %s" % child.get_path())
			else:
				colliders.append(collider)
	world.runtime.set_colliders(key, colliders)


## How far a moving part has travelled, where its authored motion is 1.
func part(node: String) -> float:
	var index := part_names.find(node)
	return 0.0 if index < 0 or key == 0 else world.runtime.parts(key)[index].value


## Moves a part, and holds it there for one frame. Only a part that leans reads [param second].
func set_part(node: String, value: float, second := 0.0) -> void:
	if key == 0:
		GripwrightWorld.join_early(self)
	if key > 0:
		world.runtime.set_part(key, node, Vector2(value, second))


func is_held() -> bool:
	return key > 0 and world.runtime.prop_state(key).holder >= 0


## Takes it out of any hand with no throw, as a holster does.
func take_away() -> void:
	if key > 0:
		world.runtime.take_away(key)


## Moves a physical prop with a player who has teleported or made a snap turn.
func carry(motion: Transform3D) -> void:
	var rigid := body as RigidBody3D
	if rigid == null or not physical or world.runtime.prop_state(key).flags & Flag.FIXED:
		return
	rigid.global_transform = motion * rigid.global_transform
	rigid.force_update_transform()
	rigid.linear_velocity = motion.basis * rigid.linear_velocity
	rigid.angular_velocity = motion.basis * rigid.angular_velocity


func draw() -> void:
	var state := world.runtime.prop_state(key)
	if state.flags & Flag.MOVED:
		body.global_transform = state.world_from_prop
	if _parts.is_empty():
		return
	var parts := world.runtime.parts(key)
	for entry: Dictionary in _parts:
		if entry.index >= parts.size() or not is_instance_valid(entry.node):
			continue
		var moved: Transform3D = parts[entry.index].prop_from_rest * entry.rest
		if parts[entry.index].parent >= 0:
			entry.node.global_transform = body.global_transform * moved
		else:
			entry.node.transform = entry.parent_rest.affine_inverse() * moved


func on_grab(hand: GripwrightHand, grip: String) -> void:
	var rigid := body as RigidBody3D
	var is_loose: bool = key > 0 and not world.runtime.prop_state(key).flags & Flag.FIXED
	if rigid != null and is_loose and _saved.is_empty():
		# With gravity, a body that is pressed to a wall creeps down it.
		var carried := {"gravity_scale": 0.0, "continuous_cd": true, "can_sleep": false}
		carried["freeze"] = not physical
		for property: String in carried:
			_saved[property] = rigid.get(property)
			rigid.set(property, carried[property])
	grabbed.emit(hand, grip)


func on_release(hand: GripwrightHand, velocity: PackedVector3Array) -> void:
	if not is_held():
		_restore_body()
	if not velocity.is_empty():
		if body is RigidBody3D and body.is_inside_tree():
			_set_velocity(body, velocity)
		thrown.emit(velocity[0], velocity[1])
	released.emit(hand)


func _restore_body() -> void:
	for property: String in _saved:
		body.set(property, _saved[property])
	_saved.clear()


## Godot's velocity is that of the centre of mass.
func _set_velocity(rigid: RigidBody3D, velocity: PackedVector3Array) -> void:
	var state := PhysicsServer3D.body_get_direct_state(rigid.get_rid())
	var arm := Vector3.ZERO if state == null else rigid.global_basis * state.center_of_mass_local
	rigid.linear_velocity = velocity[0] + velocity[1].cross(arm)
	rigid.angular_velocity = velocity[1]


func _find_parts() -> void:
	part_names = world.runtime.names(PARTS_LIST, key)
	var imported := Array(part_names).map(
		func(each: String) -> String: return each.validate_node_name()
	)
	var prop_from_world := body.global_transform.affine_inverse()
	_parts.clear()
	for node: Node3D in body.find_children("*", "Node3D", true, false):
		var above := node.get_parent_node_3d()
		# A mesh often has its parent's name, and must not move twice.
		if imported.has(node.name) and above != null and (above == body or above.name != node.name):
			var entry := {"node": node, "index": imported.find(node.name)}
			entry["rest"] = prop_from_world * node.global_transform
			entry["parent_rest"] = prop_from_world * above.global_transform
			_parts.append(entry)


static func _collider_of(shape: Shape3D, place: Transform3D) -> Dictionary:
	var size := place.basis.get_scale().abs()
	if shape is SphereShape3D:
		return {"kind": Collider.SPHERE, "pose": place, "radius": shape.radius * size.x}
	if shape is BoxShape3D:
		return {"kind": Collider.BOX, "pose": place, "half_size": shape.size * size / 2.0}
	if shape is CapsuleShape3D:
		var end: Vector3 = Vector3.UP * (shape.height / 2.0 - shape.radius)
		var ends := place * PackedVector3Array([-end, end])
		return {"kind": Collider.CAPSULE, "points": ends, "radius": shape.radius * size.x}
	var points := PackedVector3Array()
	if shape is ConvexPolygonShape3D:
		points = shape.points
	elif shape is CylinderShape3D:
		for side: int in CYLINDER_SIDES:
			var rim: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, TAU * side / CYLINDER_SIDES)
			for end: float in [-0.5, 0.5]:
				points.append(rim * shape.radius + Vector3.UP * shape.height * end)
	return {} if points.is_empty() else {"kind": Collider.CONVEX_HULL, "points": place * points}
