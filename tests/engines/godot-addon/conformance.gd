extends SceneTree
## Plays a scene of tests/program/conformance through the addon's nodes, and prints its trace.

var world := GripwrightWorld.new()
var hands: Array[GripwrightHand] = []
var props := {}
var watched := []
var lines := PackedStringArray()


func _initialize() -> void:
	await process_frame
	world.pack = load("res://grips/pack.tres")
	root.add_child(world)
	world.set_process(false)
	for side in ["left", "right"]:
		var hand: GripwrightHand = load("res://grips/hands/%s.tscn" % side).instantiate()
		hand.source = GripwrightHand.Source.GAME
		hands.append(hand)
		root.add_child(hand)
	world.step(0.0)
	world.grabbed.connect(func(hand, prop, _grip): say(["grab", hand.number, prop.network_key]))
	world.released.connect(_on_release)
	for line in FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]).split("\n", false):
		var words := line.split(" ")
		var rest := words.slice(2)
		act(words[0], words[1], rest, Array(rest).map(func(word): return float(word)))
	print("\n".join(lines))
	quit()


func _on_release(hand, prop) -> void:
	say(["release", hand.number, prop.network_key] + prop.get_meta("throw", []))
	prop.set_meta("throw", [])


func say(words: Array) -> void:
	lines.append(" ".join(words.map(func(word): return "%.7f" % word if word is float else str(word))))


func flat(vectors: Array, factor := 1.0) -> Array:
	var numbers := []
	for vector in vectors:
		numbers += [vector.x * factor, vector.y * factor, vector.z * factor]
	return numbers


func points(place: Transform3D) -> Array:
	return flat([place.origin, place * Vector3(0.1, 0, 0), place * Vector3(0, 0.1, 0)])


func pose(n: Array, at := 0) -> Transform3D:
	var rotation := Quaternion(n[at + 3], n[at + 4], n[at + 5], n[at + 6]).normalized()
	return Transform3D(Basis(rotation), Vector3(n[at], n[at + 1], n[at + 2]))


func add_prop(key: int, prop_name: String) -> void:
	var is_listed := prop_name != "-"
	var body = load("res://grips/props/%s.glb" % prop_name).instantiate() if is_listed else Node3D.new()
	var prop := GripwrightProp.new()
	prop.prop_name = prop_name if is_listed else ""
	prop.network_key = key
	prop.thrown.connect(func(linear, angular): prop.set_meta("throw", flat([linear, angular], 0.01)))
	prop.detent_reached.connect(func(node, detent): say(["detent", key, node, detent]))
	body.add_child(prop)
	root.add_child(body)
	props[key] = prop


func add_shape(key: int, shape: Shape3D) -> void:
	var node := CollisionShape3D.new()
	node.shape = shape
	props[key].get_parent().add_child(node)


func frame(seconds: float) -> void:
	world.step(seconds)
	for key in props:
		say(["prop", key] + points(props[key].body.global_transform))
	for entry in watched:
		if entry[0] == "node":
			say(entry + points(props[entry[1]].body.find_child(entry[2]).global_transform))
		else:
			var bones := hands[entry[1]].skeleton
			var place := bones.get_bone_global_pose(bones.find_bone(entry[2]))
			say(entry + points(bones.global_transform * place))
	for hand in hands:
		say(["choice", hand.number, hand.choice().key if hand.choice() else 0])


func act(kind: String, subject: String, rest: PackedStringArray, n: Array) -> void:
	var key := int(subject)
	match kind:
		"prop":
			add_prop(key, rest[0])
		"remove":
			root.remove_child(props[key].body)
			props.erase(key)
		"place":
			props[key].get_parent().global_transform = pose(n)
		"box":
			var shape := BoxShape3D.new()
			shape.size = Vector3(n[0], n[1], n[2]) * 2.0
			add_shape(key, shape)
		"capsule":
			var shape := CapsuleShape3D.new()
			shape.radius = n[1]
			shape.height = 2.0 * (n[0] + n[1])
			add_shape(key, shape)
		"physical":
			props[key].physical = true
		"input":
			hands[key].set_controller(pose(n), pose(n, 7), n[14], n[15], int(n[16]) << 3)
		"joints":
			var joints: Array[Transform3D] = []
			for joint in 26:
				joints.append(pose(n, 7 * joint))
			hands[key].set_joints(joints)
		"packet":
			hands[0].read_packet(rest[0].hex_decode())
		"send":
			say(["packet", hands[0].write_packet().hex_encode()])
		"grab":
			hands[key].grab(props[int(n[0])], rest[1])
		"take":
			props[key].take_away()
		"layer":
			hands[key].set_layer(rest[0], n[1])
		"part":
			props[key].set_part(rest[0], n[1])
		"drive":
			var velocity := world.runtime.drive_prop(key, Vector3.ZERO, Vector3.ZERO, n[0])
			say(["drive", key] + flat(velocity, 0.01))
		"bone", "node":
			watched.append([kind, key, rest[0]])
		"frame":
			frame(float(subject))
