extends SceneTree
## Plays the exported demo with Godot's own physics. Its argument is a newer export's pack.

const TABLE := 0.85

var hand: GripwrightHand
var place := Vector3.ZERO
var failures := 0


func check(holds: bool, what: String) -> void:
	print(("ok   " if holds else "FAIL ") + what)
	failures += int(not holds)


func go(to: Vector3, seconds: float, squeeze: float) -> void:
	var from := place
	var frames := roundi(seconds * 90)
	for frame in frames:
		place = from.lerp(to, float(frame + 1) / frames)
		var aim := Transform3D(Basis(), place)
		hand.set_controller(aim.rotated_local(Vector3.RIGHT, PI / 4), aim, squeeze, 0.0)
		await process_frame


func _initialize() -> void:
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	root.add_child(demo)
	await process_frame
	demo.set_process(false)
	hand = demo.get_node("RightHand")
	var bottle: RigidBody3D = demo.get_node("Props/bottle")
	var world: GripwrightWorld = demo.get_node("GripwrightWorld")
	place = bottle.global_position + Vector3(0, 0.3, 0.1)
	await go(place, 0.5, 0.0)
	await go(bottle.global_position, 0.4, 0.0)
	await go(place, 0.5, 1.0)
	check(hand.held() != null and hand.held().body == bottle, "the squeeze takes the bottle")
	var start := place
	await go(start + Vector3.UP * 0.2, 0.4, 1.0)
	await go(place, 0.3, 1.0)
	var on_bottle := bottle.to_local(hand.global_position)
	check(bottle.global_position.distance_to(place) < 0.06, "it follows the hand")

	await go(start + Vector3.DOWN * 0.3, 1.0, 1.0)
	await go(place, 1.0, 1.0)
	var lowest := INF
	for point in bottle.get_node("CollisionShape3D").shape.points:
		lowest = minf(lowest, bottle.to_global(point).y)
	check(absf(lowest - TABLE) < 0.003, "the table stops it: %.1f mm" % ((lowest - TABLE) * 1000))
	var slip := bottle.to_local(hand.global_position).distance_to(on_bottle)
	check(slip < 0.001, "the hand stays on its grip: %.3f mm" % (slip * 1000))

	DirAccess.copy_absolute(OS.get_cmdline_user_args()[0], "res://pack.tres")
	await go(start + Vector3.UP * 0.3, 1.2, 1.0)
	var grip := world.runtime.grip_name(world.runtime.hand_state(hand.number).grip)
	check(grip == "renamed", "a new export is taken, and the hand keeps its prop")

	await go(place + Vector3.UP * 0.4, 0.2, 1.0)
	await go(place + Vector3.UP * 0.044, 0.022, 0.0)
	var speed := bottle.linear_velocity.y
	check(hand.held() == null and absf(speed - 2.0) < 0.4, "it is thrown at %.2f m/s" % speed)
	check(bottle.gravity_scale == 1.0, "it has its gravity back")
	print("passed" if failures == 0 else "failed")
	quit()
